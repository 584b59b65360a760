"""Eigenvalues and eigenvectors: by the QR iteration, or exactly."""
