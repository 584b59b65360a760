"""Nonlinear least squares. Read ``levenberg_marquardt.py`` first.

levenberg_marquardt           the descent
convergence                   Newton's method for the last digits, and the tests of a minimum
restarts, projection, scan    further attempts, for a start that leads to no good minimum
text_curve, python_curve      the two forms of a curve; tracing turns the second into the first
curve, problem, differences   its values, residuals and Jacobian
"""
