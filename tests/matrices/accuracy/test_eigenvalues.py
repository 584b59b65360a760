"""Floating-point eigenvalues and their multiplicities, against exact arithmetic and mpmath."""

from itertools import combinations, product

import mpmath
import numpy as np
import pytest
import sympy
from scipy.sparse.csgraph import connected_components

from matrices import Matrix
from tests.matrices.builders import make_float32_matrix
from tests.support import assert_near, generators


def test_eigenspaces_of_integer_valued_floats_have_exact_multiplicities():
    """Wilkinson's W21+ is unreduced, symmetric and tridiagonal, so each eigenvalue is simple."""
    matrix = Matrix.from_fn(
        (21, 21),
        lambda row, column: float(abs(10 - row) if row == column else abs(row - column) == 1),
    )
    assert len(set(matrix.eigenvalues())) == 21
    assert [space.multiplicity for space in matrix.eigenspaces()] == [1] * 21


def test_defective_zero_eigenvalue_is_listed_once():
    matrix = Matrix([[0.0, 1.0, 0.0], [0.0, -3.0, 3.0], [0.0, 3.0, -3.0]])
    counts = [(space.multiplicity, len(space.basis)) for space in matrix.eigenspaces()]
    assert counts == [(1, 1), (2, 1)]
    assert matrix.diagonalize() is None


def test_eigenspace_has_the_dimension_that_eigenspaces_reports():
    """The Laplacian of one edge and an isolated vertex has a null space of dimension 2."""
    laplacian = Matrix([[0.7, -0.7, 0.0], [-0.7, 0.7, 0.0], [0.0, 0.0, 0.0]])
    zero_space = laplacian.eigenspaces()[0]
    assert len(laplacian.eigenspace(zero_space.value)) == len(zero_space.basis) == 2


def test_distinct_float32_eigenvalues_are_not_merged():
    """The stored companion matrix has eigenvalues within 3e-4 of 0.95, 0.97 and 0.99."""
    companion = make_float32_matrix([[0, 1, 0], [0, 0, 1], [0.912285, -2.8223, 2.91]])
    assert companion.eigenvalues() == pytest.approx([0.95, 0.97, 0.99], abs=2e-3)


def test_symmetric_float32_matrix_with_a_repeated_eigenvalue_is_diagonalized():
    matrix = make_float32_matrix(np.outer([0.1, 0.2, 0.7], [0.1, 0.2, 0.7]))
    p, d = matrix.diagonalize()
    assert (p @ d @ p.inverse()).is_close(matrix, rel_tol=1e-5)


FORMATS = pytest.mark.parametrize("dtype", [np.float64, np.float32])


def make_laplacian(rng, size):
    """Return the exact Laplacian of a graph with decimal weights, and its component count."""
    weights = np.zeros((size, size), dtype=int)
    for row, column in combinations(range(size), 2):
        if rng.random() < 0.3:
            weights[row, column] = weights[column, row] = rng.randint(1, 30)
    return (np.diag(weights.sum(axis=1)) - weights) / 10, connected_components(weights)[0]


def make_damped_system(rng, mass_count):
    """Return the state matrix of unanchored masses that springs and dampers join in a chain."""
    stiffness, damping = sympy.zeros(mass_count), sympy.zeros(mass_count)
    for matrix, index in product([stiffness, damping], range(mass_count - 1)):
        coupling = sympy.Rational(rng.randint(1, 50), 10) * sympy.Matrix([[1, -1], [-1, 1]])
        matrix[index : index + 2, index : index + 2] += coupling
    inverse_mass = sympy.diag(*[sympy.Rational(10, rng.randint(5, 30)) for _ in range(mass_count)])
    top = sympy.zeros(mass_count).row_join(sympy.eye(mass_count))
    return top.col_join(-inverse_mass * stiffness.row_join(damping))


def assert_eigenspaces_are_consistent(matrix, epsilon):
    spaces = matrix.eigenspaces()
    values = [space.value for space in spaces for _ in range(space.multiplicity)]
    assert values == matrix.eigenvalues()
    is_complete = all(len(space.basis) == space.multiplicity for space in spaces)
    assert (matrix.diagonalize() is not None) == is_complete
    for value, _, basis in spaces:
        assert len(matrix.eigenspace(value)) == len(basis)
        for x in basis:
            assert (matrix @ x - value * x).norm() <= 1e4 * epsilon * matrix.norm() * x.norm()


@FORMATS
def test_laplacian_has_one_null_vector_for_each_component(dtype):
    for rng in generators(60):
        rows, component_count = make_laplacian(rng, rng.randint(3, 8))
        matrix, epsilon = Matrix(rows.astype(dtype)), float(np.finfo(dtype).eps)
        zero_space = matrix.eigenspaces()[0]
        assert zero_space.multiplicity == len(zero_space.basis) == component_count
        assert_near(matrix.eigenvalues(), np.linalg.eigvalsh(rows), 100 * epsilon)
        assert_eigenspaces_are_consistent(matrix, epsilon)


@FORMATS
def test_damped_system_has_one_defective_zero_eigenvalue(dtype):
    for rng in generators(30):
        exact = make_damped_system(rng, rng.randint(2, 4))
        matrix, epsilon = Matrix(np.array(exact, dtype=dtype)), float(np.finfo(dtype).eps)
        zero_space = min(matrix.eigenspaces(), key=lambda space: abs(space.value))
        expected = exact.rows - (exact**2).rank(), exact.rows - exact.rank()
        assert (zero_space.multiplicity, len(zero_space.basis)) == expected == (2, 1)
        assert abs(zero_space.value) < 100 * epsilon * matrix.norm()
        assert_eigenspaces_are_consistent(matrix, epsilon)


@FORMATS
def test_companion_matrix_has_the_roots_of_its_polynomial(dtype):
    for rng in generators(40):
        roots = [numerator / 10 for numerator in rng.sample(range(-19, 20, 2), rng.randint(2, 5))]
        coefficients = np.poly(roots).astype(dtype)
        rows = np.eye(len(roots), k=1, dtype=dtype)
        rows[-1] = -coefficients[:0:-1]
        with mpmath.workdps(50):
            expected = sorted(mpmath.eig(mpmath.matrix(rows.tolist()))[0], key=mpmath.re)
        assert_near(Matrix(rows).eigenvalues(), expected, 1e-8)
        assert_eigenspaces_are_consistent(Matrix(rows), float(np.finfo(dtype).eps))


@pytest.mark.parametrize(
    ("rows", "value", "dimension"),
    [
        ([[1e6, 0], [0, 1e-10]], 0, 0),
        ([[1e6, 0], [0, 1e-10]], 1e-10, 1),
        ([[1e16, 0], [0, 1.5]], 1, 0),
        ([[-1e8, 1.5], [1.5, -1e-7]], 0, 0),
        ([[3e10, -20], [1e-17, -3e-14]], 0, 0),
        ([[1, 1e-12], [0, 1]], 1, 1),
    ],
)
def test_eigenspace_of_a_graded_matrix_has_the_exact_dimension(rows, value, dimension):
    assert len(Matrix(rows).eigenspace(value)) == dimension


def test_large_symmetric_matrix_reports_its_repeated_eigenvalues():
    """The Laplacian of a ring has the eigenvalues 2 - 2 cos(2 pi k / n), most of them twice."""
    ring = Matrix.from_fn((40, 40), lambda i, j: {0: 2.0, 1: -1.0, 39: -1.0}.get(abs(i - j), 0.0))
    spaces = ring.eigenspaces()
    assert [space.multiplicity for space in spaces] == [1, *[2] * 19, 1]
    assert_near(
        [space.value for space in spaces], 2 - 2 * np.cos(np.arange(21) * np.pi / 20), 1e-14
    )


@pytest.mark.parametrize("large", [1e15, 1e17])
def test_large_block_does_not_merge_small_eigenvalues(large):
    matrix = Matrix([[large, large, 0, 0], [large, large, 0, 0], [0, 0, 1.5, 0], [0, 0, 0, 2.5]])
    assert matrix.eigenvalues() == pytest.approx([0, 1.5, 2.5, 2 * large])
    assert len(matrix.eigenspace(2.5)) == 1


def test_duplicated_large_float32_feature_keeps_small_eigenvalue():
    matrix = Matrix(np.array([[4e8, 4e8, 0], [4e8, 4e8, 0], [0, 0, 0.9]], np.float32))
    assert matrix.eigenvalues() == pytest.approx([0, 0.9, 8e8], abs=1e-6)
    assert len(matrix.eigenspace(0)) == 3 - matrix.rank() == 1
