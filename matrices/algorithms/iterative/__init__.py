"""Iterative methods. Each is a generator, and its caller decides when to stop.

A solver yields its start, and then each new x, with the residual norm |b - A x|.
"""
