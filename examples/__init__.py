"""Lessons. Run one from the top of the repository: python -m examples.quadratic_plus_sine"""
