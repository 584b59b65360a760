"""The ``tolerance`` keyword, against NumPy and exact arithmetic."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy

from matrices import Matrix, MatrixError, explain
from tests.support import assert_near, floats, generators


def test_least_squares_rank_does_not_depend_on_row_of_rounding_error():
    """The Jacobian of a folded two-link arm. Its first row is the rounding error of sin(pi)."""
    sine = math.sin(math.pi)
    jacobian = Matrix([[-sine / 2, -sine / 2], [0.5, -0.5]])
    try:
        assert jacobian.least_squares([1, 1]).is_close(Matrix.column([1.0, -1.0]))
    except MatrixError as error:
        assert "tolerance" in str(error)
    assert jacobian.pseudo_inverse(tolerance=1e-12).is_close(Matrix([[0.0, 1.0], [0.0, -1.0]]))
    assert jacobian.rank(tolerance=1e-12) == 1


def test_zero_tolerance_takes_entries_as_stored():
    hilbert = Matrix.from_fn((13, 13), lambda row, column: 1 / (row + column + 1))
    expected = hilbert.map(Fraction).solve([1] * 13).map(float)
    assert hilbert.solve([1] * 13, tolerance=0).is_close(expected, rel_tol=1e-13)


def make_noisy_low_rank(rng):
    """Return a matrix with singular values of at least 0.1 or at most 1e-9, and its rank."""
    shape = rng.randint(1, 6), rng.randint(1, 6)
    rank = rng.randint(1, min(shape))
    u, _, vt = np.linalg.svd(floats(rng, *shape), full_matrices=False)
    values = [rng.uniform(0.1, 1) * (1 if index < rank else 1e-9) for index in range(len(vt))]
    return u * values @ vt, rank


def test_positive_tolerance_agrees_with_numpy():
    for rng in generators(100):
        array, rank = make_noisy_low_rank(rng)
        matrix, b = Matrix(array), floats(rng, len(array), 1)
        expected = np.linalg.pinv(array, rtol=1e-6)
        assert matrix.rank(tolerance=1e-6) == rank
        assert_near(matrix.pseudo_inverse(tolerance=1e-6), expected, 1e-10)
        assert_near(matrix.least_squares(b, tolerance=1e-6), expected @ b, 1e-10)


def test_all_methods_agree_on_the_truncated_rank():
    for rng in generators(100):
        array, rank = make_noisy_low_rank(rng)
        matrix, (row_count, column_count) = Matrix(array), array.shape
        assert len(matrix.rref(tolerance=1e-6).pivots) == rank
        assert len(matrix.column_space(tolerance=1e-6)) == rank
        assert len(matrix.row_space(tolerance=1e-6)) == rank
        assert len(matrix.left_null_space(tolerance=1e-6)) == row_count - rank
        null_space = matrix.null_space(tolerance=1e-6)
        assert len(null_space) == column_count - rank
        assert all((matrix @ x).norm() < 1e-6 * x.norm() for x in null_space)
        is_invertible = rank == row_count == column_count
        assert (matrix.inverse(tolerance=1e-6) is not None) == is_invertible

        b = matrix @ Matrix(floats(rng, column_count, 1))
        particular, _ = matrix.solutions(b, tolerance=1e-6)
        assert (matrix @ particular - b).norm() < 1e-6 * (1 + particular.norm())
        assert (matrix.solve(b, tolerance=1e-6) is not None) == (rank == column_count)
        if rank < row_count:
            assert matrix.solutions(floats(rng, row_count, 1), tolerance=1e-6) is None


@pytest.mark.parametrize("tolerance", [-1e-9, 1, 10**400, math.nan, "0.1", True, 1j])
def test_invalid_tolerance_is_refused(tolerance):
    with pytest.raises(MatrixError, match="tolerance"):
        Matrix([[1.0]]).rank(tolerance=tolerance)


def test_each_least_squares_interface_takes_a_tolerance():
    matrix, b = Matrix([[1e10, 2e10], [3e-5, 1e-5], [1e-5, 1e-5]]), [1, 2, 3]
    expected = Matrix(sympy.Matrix(matrix.map(Fraction).to_list()).pinv().tolist()) @ b
    assert matrix.least_squares(b, tolerance=0).is_close(expected)
    assert matrix.qr().solve(b, tolerance=0).is_close(expected)
    assert explain.least_squares(matrix, b, tolerance=0).result.is_close(expected)
    assert matrix.qr().solve(b, tolerance=1e-9) is None
