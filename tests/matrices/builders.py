"""Test matrices that several modules use."""

import numpy as np

from matrices import DomainError, Matrix


def make_float32_matrix(rows):
    return Matrix(np.array(rows, dtype=np.float32))


def make_growth_matrix(size, scale):
    """Return the matrix whose growth factor under partial pivoting is 2**(size - 1)."""
    return Matrix.from_fn(
        (size, size),
        lambda row, column: scale if column in (row, size - 1) else -scale * (column < row),
    )


def select_tolerance(matrix):
    """Return None, or 0 if least squares refuses ``matrix`` because of the scales of its rows."""
    try:
        matrix.pseudo_inverse()
    except DomainError as error:
        assert "tolerance=0" in str(error)
        return 0
    return None
