"""Float factorizations: their products, their agreement with NumPy, and extreme input."""

import copy
import math
import pickle
import tracemalloc
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from matrices import ConvergenceError, Matrix, OperandError, RangeError, ShapeError
from matrices.algorithms import deflation
from tests.matrices.builders import select_tolerance
from tests.support import (
    EPSILON,
    HARD_CASES,
    Mod7,
    assert_near,
    complexes,
    floats,
    generators,
    hilbert,
    integers,
    low_rank,
    rescaled,
)


def generate_samples(count, square=False):
    """Arrays of every shape and rank: dense, sparse, repetitive, graded, huge and tiny."""
    for rng in generators(count):
        height = rng.randint(1, 9)
        width = height if square else rng.randint(1, 9)
        entries = rng.choice([floats, complexes])
        sparse = np.array(floats(rng, height, width)) > 0.3
        array = rng.choice(
            [
                entries(rng, height, width),
                low_rank(rng, height, width, rng.randint(0, min(height, width)), entries),
                entries(rng, height, width) * sparse,
                1.0 * sparse,
                np.ones((height, width)),
                1.0 * np.array(integers(rng, height, width, 1)),
                rescaled(rng, entries(rng, height, width) * sparse, 20),
                rescaled(rng, entries(rng, height, width), 8),
            ]
        )
        yield np.array(array) * rng.choice([1, 1, 1e200, 1e-200])


def assert_orthonormal(matrix):
    array = np.array(matrix)
    assert_near(array.conj().T @ array, np.eye(array.shape[1]), 8 * max(array.shape) * EPSILON)


def assert_product_equals(actual_value, array):
    assert_near(actual_value, array, 16 * max(array.shape) * EPSILON)


def assert_same_values(actual_value, expected, tolerance):
    distances = abs(np.array(actual_value, dtype=complex)[:, None] - np.array(expected)[None, :])
    assert distances[linear_sum_assignment(distances)].max() <= tolerance * max(map(abs, expected))


@pytest.mark.parametrize(
    "case", [case for case in HARD_CASES if case["op"] != "fit"], ids=lambda case: case["name"]
)
@pytest.mark.parametrize("as_floats", [False, True])
def test_ill_conditioned_cases_match_reference_values(case, as_floats):
    m = Matrix(case["input"]["rows"])
    actual_value, expected = getattr(m.map(float) if as_floats else m, case["op"])(), case["expect"]
    if expected is None:
        assert actual_value is None
    elif case["op"] == "eigenvalues":
        assert_same_values(actual_value, [complex(*pair) for pair in expected], case["rtol"])
    else:
        assert_near(actual_value, expected, case["rtol"])


def test_lu_product_equals_the_permuted_matrix():
    for array in generate_samples(600):
        permutation, lower, upper = map(np.array, Matrix(array).lu())
        assert_product_equals(lower @ upper, permutation @ array)
        assert not np.triu(lower, 1).any()
        assert not np.tril(upper, -1).any()
        assert (np.diag(lower) == 1).all()


@pytest.mark.parametrize("full", [False, True])
def test_qr_product_equals_the_matrix(full):
    for array in generate_samples(600):
        q, r = Matrix(array).qr(full=full)
        assert q.shape == (len(array), len(array) if full else min(array.shape))
        assert_orthonormal(q)
        assert_product_equals(q @ r, array)
        assert not np.tril(r, -1).any()
        assert all(entry == abs(entry) for entry in r.diagonal_iter())


def test_svd_agrees_with_numpy():
    for array in generate_samples(1500):
        u, values, vt = Matrix(array).svd()
        assert values == sorted(values, reverse=True) == Matrix(array).singular_values()
        assert_orthonormal(u)
        assert_orthonormal(vt.T)
        assert_product_equals(u @ Matrix.from_diagonal(values) @ vt, array)
        assert_near(values, np.linalg.svd(array)[1], 1e-14)


def test_hermitian_eigenvectors_are_orthonormal():
    for array in generate_samples(1500, square=True):
        array = array + array.conj().T
        values, vectors = Matrix(array).eigen()
        assert values == sorted(values) == Matrix(array).eigenvalues()
        assert set(map(type, values)) == {float}
        assert_orthonormal(vectors)
        assert_product_equals(np.array(vectors) * values @ np.array(vectors).conj().T, array)
        assert_near(values, np.linalg.eigvalsh(array), 1e-14)


def test_general_eigenvectors_have_small_residuals():
    for array in generate_samples(1500, square=True):
        values, vectors = Matrix(array).eigen()
        vectors = np.array(vectors)
        assert_near(np.linalg.norm(vectors, axis=0), np.ones(len(array)), 1e-14)
        residual = abs(array @ vectors - vectors * values).max()
        assert residual <= 32 * len(array) * EPSILON * abs(array).max(), array.tolist()
        if np.isrealobj(array):
            assert set(values) == {value.conjugate() for value in values}


@pytest.mark.parametrize("entries", [floats, complexes])
def test_eigenvalues_of_unbalanced_matrices_are_accurate(entries):
    for rng in generators(200):
        size = rng.randint(1, 12)
        array = np.array(entries(rng, size, size))
        units = np.array([2.0 ** rng.randint(-300, 300) for _ in range(size)]) ** rng.randint(0, 1)
        assert_same_values(
            Matrix(array * units / units[:, None]).eigenvalues(), np.linalg.eigvals(array), 1e-11
        )


@pytest.mark.parametrize("size", range(2, 16))
def test_cyclic_and_triangular_eigenvalues_are_accurate(size):
    cycle = np.roll(np.eye(size), 1, axis=0)
    assert_same_values(
        Matrix(cycle).eigenvalues(), np.exp(2j * np.pi * np.arange(size) / size), 1e-13
    )
    assert Matrix(np.tril(np.ones((size, size)))).eigenvalues() == [1.0] * size


@pytest.mark.parametrize("coupling", [1e-3, 1e-6, 1e-9, 1e-12])
def test_weakly_coupled_swaps_converge(coupling):
    h = coupling
    rows = [[0, 1, 0, 0], [1, 0, h, 0], [0, -h, 0, 1], [0, 0, 1, 0]]
    real = math.sqrt(1 - h * h / 4)
    expected = [complex(a * real, b * h / 2) for a in (1, -1) for b in (1, -1)]
    assert_same_values(Matrix(rows).eigenvalues(), expected, 1e-14)


def test_entries_of_extreme_magnitudes_are_factored():
    m = Matrix([[1e-200, 0], [0, 1e200]])
    assert (
        m.eigenvalues()
        == m.singular_values()[::-1]
        == list(m.qr().r.diagonal_iter())
        == [1e-200, 1e200]
    )
    assert m.cholesky() == Matrix([[1e-100, 0], [0, 1e100]])
    assert m.pseudo_inverse() == m.inverse()
    assert Matrix([[3e200, 4e200]]).norm() == pytest.approx(5e200)
    assert Matrix([[0, 1e200], [-1e-200, 0]]).eigenvalues() == pytest.approx([-1j, 1j])


def test_large_matrix_of_ones_is_factored():
    ones = Matrix.empty(1.0, (60, 60))
    assert_orthonormal(ones.eigen().vectors)
    assert_orthonormal(ones.svd().u)
    assert_orthonormal(ones.qr().q)


def test_iterations_are_capped(monkeypatch):
    monkeypatch.setattr(deflation, "MAX_SWEEPS", 1)
    m = Matrix(floats(next(generators(1)), 5, 5))
    for call in (m.svd, m.eigenvalues, (m + m.T).eigenvalues):
        with pytest.raises(ConvergenceError):
            call()


@pytest.mark.parametrize("entries", [floats, complexes])
def test_cholesky_and_ldlt_products_equal_the_matrix(entries):
    for rng in generators(200):
        size = rng.randint(1, 8)
        b = np.array(entries(rng, size, size + 2)) * rng.choice([1, 1e100, 1e-100])
        array = b @ b.conj().T
        assert_near(Matrix(array).cholesky(), np.linalg.cholesky(array), 1e-12)
        square = np.array(entries(rng, size, size))
        thin = b[:, : size - 1]
        for symmetric in (array, square + square.conj().T):
            lower, diagonal = Matrix(symmetric).ldlt()
            assert_near(lower @ diagonal @ lower.conjugate_transpose(), symmetric, 1e-11)
        assert Matrix(thin @ thin.conj().T).cholesky() is None
        assert Matrix(-array).cholesky() is None


def test_symmetric_factorizations_need_symmetry():
    for rows in ([[4.0, 1], [2, 4]], [[1, 2, 3]], [[1, 1j], [1j, 3]], [[1e-30, 1e-20], [2e-20, 1]]):
        assert Matrix(rows).cholesky() is Matrix(rows).ldlt() is None
    assert Matrix([[0.0, 1], [1, 0]]).ldlt() is None


def test_ldlt_with_a_tiny_pivot_is_refused():
    m = Matrix([[1e-20, 1, 2], [1, 1, 1], [2, 1, 5]])
    with pytest.raises(RangeError, match="tiny pivot"):
        m.ldlt()
    lower, diagonal = m.exact().ldlt()
    assert lower @ diagonal @ lower.T == m.exact()


def test_decimals_keep_their_precision():
    with localcontext(prec=60):
        a = Matrix(integers(next(generators(1)), 6, 4)).map(lambda entry: Decimal(entry) / 7)
        s, tolerance = a.T @ a, 1e-57
        permutation, lower, upper = a.lu()
        assert (lower @ upper).is_close(permutation @ a, rel_tol=tolerance)
        q, r = a.qr()
        assert (q @ r).is_close(a, rel_tol=tolerance)
        assert s.cholesky().is_close(r.T, rel_tol=tolerance)
        lower, diagonal = s.ldlt()
        assert (lower @ diagonal @ lower.T).is_close(s, rel_tol=tolerance)
        assert (a.pseudo_inverse() @ a).is_close(Matrix.identity(4), rel_tol=tolerance)
        assert s.lu().solve([1, 2, 3, 4]) == s.solve([1, 2, 3, 4])
        assert {
            type(entry) for part in (q, r, upper, lower) for entry in part.row_major_iter()
        } == {Decimal}


@pytest.mark.parametrize("entries", [floats, complexes])
def test_norms_and_condition_numbers_agree_with_numpy(entries):
    for rng in generators(300):
        height, width = rng.randint(1, 8), rng.randint(1, 8)
        rank = rng.randint(1, min(height, width))
        array = np.array(low_rank(rng, height, width, rank, entries)) * rng.choice(
            [1, 1e100, 1e-100]
        )
        m, b = Matrix(array), np.array(entries(rng, height, 2))
        expected = np.linalg.pinv(array, rcond=1e-13)
        assert_near(m.pseudo_inverse(), expected, 1e-9)
        assert_near(m.least_squares(b), expected @ b, 1e-8)
        for order in ("fro", 1, 2, math.inf):
            assert m.norm(order) == pytest.approx(np.linalg.norm(array, order), rel=1e-13, abs=0)
        full = rank == min(height, width)
        assert m.condition_number() == (pytest.approx(np.linalg.cond(array)) if full else math.inf)
        assert_near(
            m.covariance_row_features(), np.cov(array, bias=True).reshape(height, height), 1e-12
        )
        square = np.array(entries(rng, height, height))
        assert_near(Matrix(square).characteristic_polynomial(), np.poly(square), 1e-12)
        assert Matrix(square).determinant() == pytest.approx(np.linalg.det(square), rel=1e-9)
        assert_near(Matrix(square).solve(b), np.linalg.solve(square, b), 1e-9)
        assert Matrix(square).trace() == pytest.approx(np.trace(square))


def test_least_squares_on_hard_input_matches_exact_arithmetic():
    for rng in generators(150):
        height, width = rng.randint(1, 7), rng.randint(1, 7)
        rows = rng.choice(
            [floats(rng, height, width), [row[:width] for row in hilbert(7)[:height]]]
        )
        m, b = Matrix(rescaled(rng, rows, rng.choice([0, 12]))), Matrix(floats(rng, height, 1))
        exact = m.map(Fraction).pseudo_inverse()
        tolerance = select_tolerance(m)
        assert_near(m.pseudo_inverse(tolerance=tolerance), exact, 1e-9)
        assert_near(m.least_squares(b, tolerance=tolerance), exact @ b.map(Fraction), 1e-9)


def test_condition_number_is_accurate_past_float_precision():
    assert Matrix([[1.0, 1e20], [0.0, 1.0]]).condition_number() == pytest.approx(1e40)


def test_factors_are_reusable_after_the_matrix_changes():
    m = Matrix([[2.0, 1.0], [1.0, 3.0]])
    results = [m.lu(), m.qr()]
    m[0, 0] = 99
    for factors in results + pickle.loads(pickle.dumps(results)) + copy.deepcopy(results):
        assert_near(factors.solve([3, 4]), [[1], [1]], 1e-15)
        assert_near(factors.solve([3j, 4j]), [[1j], [1j]], 1e-15)
    assert_near(Matrix([[1, 0], [1, 1], [1, 2]]).qr().solve([1, 2, 4]), [[5 / 6], [1.5]], 1e-14)


def test_tall_matrix_needs_linear_memory():
    m = Matrix(floats(next(generators(1)), 3000, 3))
    tracemalloc.start()
    m.qr(), m.lu(), m.least_squares(m[:, 0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000 * 3000  # a square factor would take eight times this


def test_invalid_arguments_raise_matrix_error():
    wide = Matrix([[1, 2, 3]])
    for call in (
        wide.eigen,
        wide.eigenvalues,
        wide.trace,
        lambda: wide.solve([1, 2]),
        Matrix.identity(2).euclidean_length,
    ):
        with pytest.raises(ShapeError):
            call()
    with pytest.raises(OperandError, match="Mod7"):
        Matrix([[Mod7(1)]]).svd()


def test_a_repeated_eigenvalue_gets_independent_vectors_where_it_has_them():
    for rng in generators(300):
        size = rng.randint(3, 6)
        array = np.outer(*(abs(np.array(integers(rng, 2, size))) + 1.0)) + rng.randint(
            0, 3
        ) * np.eye(size)
        assert np.linalg.cond(np.array(Matrix(array).eigen().vectors)) < 1e4


def test_eigenvalues_are_accurate_for_sparse_extreme_entries():
    for rng in generators(150):
        size = rng.randint(2, 8)
        scales = [
            [rng.choice([0, 0, 0, 1, 1e200, 1e-200]) for _ in range(size)] for _ in range(size)
        ]
        array = np.array(integers(rng, size, size, 3)) * np.array(scales, dtype=float)
        values, vectors = Matrix(array).eigen()
        assert (
            abs(array @ np.array(vectors) - np.array(vectors) * values).max()
            <= 1e-13 * abs(array).max()
        ), array.tolist()


def test_the_adjugate_needs_no_determinant_in_range():
    for scale in (1e200, 1e-200):
        assert Matrix.diagonal(scale, (2, 2)).adjugate() == Matrix.diagonal(scale, (2, 2))


def test_cholesky_rejects_asymmetric_entries_converted_from_float32():
    rows = np.array([[100, 0.3], [-0.4, 100]], dtype=np.float32).tolist()
    assert Matrix(rows).cholesky() is None
