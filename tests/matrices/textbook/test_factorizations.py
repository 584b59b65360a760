"""The factorizations agree with SciPy and SymPy, and fail where the theory says that they do."""

from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import pytest
import scipy.linalg
import sympy

from matrices import Matrix, textbook
from tests.matrices.textbook.support import assert_close, create_hermitian, create_random
from tests.support import generators, integers

PIVOT_RULES = ["partial", "none", "scaled", "complete"]
QR_METHODS = ["householder", "givens", "classical", "modified"]
both_fields = pytest.mark.parametrize("is_complex", [False, True])


def test_partial_pivoting_gives_scipys_factors():
    for rng in generators(20):
        a = create_random(rng, rng.randint(1, 8), rng.randint(1, 8))
        permutation, lower, upper = scipy.linalg.lu(a)
        factors = textbook.factor_lu(Matrix(a))
        assert factors.row_permutation == Matrix(permutation.T)
        assert_close(factors.lower, lower)
        assert_close(factors.upper, upper)
        assert factors.growth_factor == pytest.approx(abs(upper).max() / abs(a).max())


@pytest.mark.parametrize("pivoting", PIVOT_RULES)
def test_lu_of_ints_is_exact(pivoting):
    for rng in generators(10):
        size = rng.randint(1, 6)
        m = Matrix(integers(rng, size, size)) + 1000 * Matrix.identity(size)
        m, b = (m[::-1, :] if pivoting != "none" else m), Matrix(integers(rng, size, 2))
        p, q, lower, upper = factors = textbook.factor_lu(m, pivoting)
        assert p @ m @ q == lower @ upper
        expected = sympy.Matrix(m.to_list()).solve(sympy.Matrix(b.to_list()))
        assert factors.solve(b) == Matrix(expected.tolist())
        assert type(upper[0, 0]) is Fraction


def test_complete_pivoting_gives_lapacks_factors():
    for rng in generators(10):
        a = create_random(rng, 6, 6)
        packed, *_ = scipy.linalg.lapack.dgetc2(a)
        assert_close(textbook.factor_lu(Matrix(a), "complete").upper, np.triu(packed))


def test_scaled_pivoting_keeps_each_scale_with_its_row():
    """The ratios are 1/100, 2/3 and 2/5 in column 1, and then 0.5/100 and 2/5 in column 2."""
    m = Matrix([[1, 2, 100], [2, 3, 1], [1, Fraction(5, 2), 0]])
    order = textbook.factor_lu(m, "scaled").row_permutation @ [0, 1, 2]
    assert list(order.T[0]) == [1, 2, 0]


def test_users_pivot_rule_is_called_once_for_each_column():
    calls = []

    def select_last_row(rows, start, column):
        calls.append(column)
        return len(rows) - 1

    factors = textbook.factor_lu(Matrix([[1, 2, 3], [4, 5, 7], [7, 8, 8]]), select_last_row)
    assert list(factors.upper[0]) == [7, 8, 8]
    assert factors.steps[-1].matrix == factors.upper
    assert calls == [0, 1, 2]


def test_decimal_factors_keep_their_context():
    m = Matrix([[0.003, 59.14], [5.291, -6.130]]).map(lambda entry: Decimal(str(entry)))
    with localcontext(prec=4):
        factors = textbook.factor_lu(m, "none")
    assert factors.solve([59.17, 46.78]) == Matrix.column([-10, Decimal("1.001")])
    assert factors.steps[-1].matrix[1, 1] == -104_300


def test_solve_widens_the_type_for_b():
    factors = textbook.factor_lu(Matrix([[2, 1], [1, 3]]))
    assert_close(factors.solve([1.5, 2j]).T, [np.linalg.solve([[2, 1], [1, 3]], [1.5, 2j])])


@both_fields
def test_cholesky_agrees_with_numpy(is_complex):
    for rng in generators(10):
        a = create_hermitian(rng, [rng.uniform(1, 9) for _ in range(5)], is_complex)
        b, factors = create_random(rng, 5, 2), textbook.factor_cholesky(Matrix(a))
        assert_close(factors.lower, np.linalg.cholesky(a))
        assert_close(factors.solve(b), np.linalg.solve(a, b))


@both_fields
@pytest.mark.parametrize("method", QR_METHODS)
def test_qr_agrees_with_numpy(method, is_complex):
    for rng in generators(10):
        column_count = rng.randint(1, 6)
        row_count = rng.randint(1 if method in QR_METHODS[:2] else column_count, 9)
        a = create_random(rng, row_count, column_count, is_complex)
        q, r = np.linalg.qr(a)
        signs = np.sign(np.diag(r))
        factors = textbook.factor_qr(Matrix(a), method)
        assert_close(factors.q, q * signs)
        assert_close(factors.r, r / signs[:, None])
        if row_count >= column_count:
            b = create_random(rng, row_count, 1)
            assert_close(factors.solve(b), np.linalg.lstsq(a, b)[0], 1e-8)


def test_lauchli_matrix_separates_the_forms_of_gram_schmidt():
    """Björck's example: the products are 1/2 for the classical form, and 0 for the modified."""
    m = Matrix([[1, 1, 1], [1e-8, 0, 0], [0, 1e-8, 0], [0, 0, 1e-8]])
    for method, expected in ("classical", 0.5), ("modified", 0), ("givens", 0):
        q = textbook.factor_qr(m, method).q
        assert q[:, 1].dot(q[:, 2]) == pytest.approx(expected, abs=1e-12)


@both_fields
@pytest.mark.parametrize("method", ["qr", "normal", "svd"])
def test_least_squares_agrees_with_numpy(method, is_complex):
    for rng in generators(10):
        a = create_random(rng, 9, rng.randint(1, 4), is_complex)
        b = create_random(rng, 9, 1, is_complex)
        assert_close(textbook.solve_least_squares(Matrix(a), b, method).x, np.linalg.lstsq(a, b)[0])


def test_normal_equations_of_ints_are_exact():
    for rng in generators(5):
        rows, b = integers(rng, 7, 3), integers(rng, 7, 1)
        expected = sympy.Matrix(rows).solve_least_squares(sympy.Matrix(b))
        assert textbook.solve_least_squares(Matrix(rows), b, "normal").x == Matrix(
            expected.tolist()
        )


@both_fields
def test_hessenberg_and_schur_forms(is_complex):
    for rng in generators(20):
        size = rng.randint(1, 8)
        a = create_random(rng, size, size, is_complex)
        q, h = map(np.array, textbook.reduce_to_hessenberg(Matrix(a)))
        assert_close(q @ h @ q.conj().T, a)
        assert_close(abs(h), abs(scipy.linalg.hessenberg(a)))
        q, t = map(np.array, textbook.compute_schur(Matrix(a)))
        assert_close(q @ t @ q.conj().T, a)
        assert_close(q @ q.conj().T, np.eye(size))
        expected = scipy.linalg.schur(a)[0]  # it has one subdiagonal entry for each complex pair
        assert np.count_nonzero(np.tril(t, -1)) == np.count_nonzero(np.tril(expected, -1))


@both_fields
def test_bidiagonal_form_and_each_step_keep_the_singular_values(is_complex):
    for rng in generators(20):
        a = create_random(rng, rng.randint(1, 6), rng.randint(1, 6), is_complex)
        result = textbook.reduce_to_bidiagonal(Matrix(a))
        u, b, vt = map(np.array, result)
        assert_close(u @ b @ vt, a)
        upper = b if len(a) >= len(a.T) else b.T
        assert not (np.tril(upper, -1).any() or np.triu(upper, 2).any())
        for matrix in [b, *(np.array(step.matrix) for step in result.steps)]:
            assert_close(np.linalg.svdvals(matrix), np.linalg.svdvals(a))
