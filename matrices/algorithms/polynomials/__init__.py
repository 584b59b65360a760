"""Polynomials with exact coefficients, listed from the highest power down. Zero is []."""
