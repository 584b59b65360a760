"""Vectors, blocks, the four subspaces, Gram-Schmidt and projections, and how they are shown."""

import copy
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import scipy.linalg
import sympy

from matrices import DomainError, Matrix, OperandError, PositionError, RangeError, ShapeError
from matrices.differentiation import derivative
from tests.exact_support import as_sympy
from tests.support import assert_near, complexes, floats, fractions, generators, integers, low_rank


def test_products_and_submatrices_agree_with_numpy():
    for rng in generators(20):
        entries = rng.choice([integers, floats, complexes])
        (u, v), a, b = entries(rng, 2, 3), entries(rng, 3, 3), entries(rng, 2, 4)
        m = Matrix(a)
        assert Matrix.row(u).dot(v) == Matrix.column(u).dot(Matrix.row(v))
        assert Matrix.row(u).dot(v) == pytest.approx(np.vdot(u, v))
        assert_near(Matrix.column(u).cross(v).T, [np.cross(u, v)], 1e-14)
        assert_near((m @ u).T, [np.array(a) @ u], 1e-14)
        assert_near(m.kronecker(Matrix(b)), np.kron(a, b), 1e-15)
        assert Matrix(b).reshape((4, 2)) == Matrix(np.reshape(b, (4, 2)))
        assert Matrix.block([[m, m[:, 0]], [Matrix(b)]]) == Matrix(
            np.block([[np.array(a), np.array(a)[:, :1]], [np.array(b)]])
        )
        assert Matrix.from_columns([u, Matrix.row(v)]) == Matrix([u, v]).T
        assert_near(abs(m), np.abs(a), 1e-15)
        assert_near(round(m, 2), np.round(a, 2), 1e-15)
        minor = np.linalg.det(np.array(a)[1:, ::2])
        assert m.minor(0, 1) == -m.cofactor(0, -2) == pytest.approx(minor)


def test_convenience_methods_give_expected_results():
    m = Matrix([[1, 2], [3, 4]])
    assert (3 in m, 5 in m, (1, 2) in m) == (True, False, True)
    assert Matrix([[3]]) == 3 == Matrix([[3]]) != 4
    assert m != 1
    assert float(Matrix([[Fraction(1, 2)]])) == 0.5
    assert Matrix([[7]]).minor(0, 0) == 1


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (AttributeError, "determinant", lambda m: m.det()),
        (AttributeError, "inverse", lambda m: m.inv()),
        (AttributeError, "eigenspaces", lambda m: m.eig()),
        (AttributeError, "identity", lambda m: Matrix.eye(2)),
        (OperandError, r"zeros\(\(2, 3\)\)", lambda m: Matrix.zeros(2, 3)),
        (OperandError, r"\*\* 2", lambda m: m ^ 2),
        (OperandError, "Matrix.row", lambda m: [1, 2] @ m),
        (OperandError, "rows of matrices", lambda m: Matrix.block([m, m])),
        (ShapeError, "product is @", lambda m: m.dot(m)),
        (ShapeError, "3 entries", lambda m: m[0, :].cross([1, 2])),
        (ShapeError, "one length", lambda m: m[0, :].dot([1, 2, 3])),
        (ShapeError, "column 1", lambda m: Matrix.from_columns([[1], [1, 2]])),
        (ShapeError, "at least one", lambda m: Matrix.from_columns([])),
        (ShapeError, "reshape", lambda m: m.reshape((3, 1))),
        (ShapeError, "1 x 1", float),
        (PositionError, "row 2", lambda m: m.minor(2, 0)),
        (RangeError, "range", lambda m: (m * 1e200).kronecker(m * 1e200)),
        (DomainError, "length zero", lambda m: Matrix([[1, 1], [1, 0]]).mod(2).orthogonal_basis()),
    ],
)
def test_errors_suggest_the_supported_method(error, words, call):
    with pytest.raises(error, match=words):
        call(Matrix([[1, 2], [3, 4]]))
    assert "det" not in dir(Matrix([[1]]))


def of_any_rank(rng, entries):
    height, width = rng.randint(1, 5), rng.randint(1, 5)
    return low_rank(rng, height, width, rng.randint(0, min(height, width)), entries)


def test_exact_spaces_agree_with_sympy():
    for rng in generators(25):
        m = Matrix(of_any_rank(rng, rng.choice([integers, fractions])))
        expected_values = as_sympy(m)
        reduced, pivots = expected_values.rref()
        assert [as_sympy(v).T for v in m.row_space()] == [reduced[r, :] for r in range(len(pivots))]
        assert list(map(as_sympy, m.left_null_space())) == expected_values.T.nullspace()
        columns = expected_values.columnspace()
        assert list(map(as_sympy, m.orthogonal_basis())) == sympy.GramSchmidt(columns)
        p = m.projection()
        assert p @ p == p == p.T
        assert (p @ m, p.trace()) == (m, len(pivots))


def test_unit_vectors_are_exact():
    for rng in generators(20):
        m = Matrix(integers(rng, 4, 3))
        q = Matrix.from_columns(m.orthogonal_basis(normalize=True))
        assert q.T @ q == Matrix.identity(3)
        assert q.is_close(m.qr().q)


def test_floats_agree_with_scipy():
    for rng in generators(40):
        m = Matrix(of_any_rank(rng, rng.choice([floats, complexes])))
        basis = scipy.linalg.orth(np.array(m), 1e-12)
        assert np.allclose(np.array(m.projection()), basis @ basis.conj().T, atol=1e-10)
        assert len(m.orthogonal_basis()) == basis.shape[1]
        full = m.svd(full=True)
        assert (full.u @ full.sigma @ full.vt).is_close(m, rel_tol=1e-13)
        for factor, size in zip((full.u, full.vt), m.shape):
            assert (factor @ factor.conjugate_transpose()).is_close(Matrix.identity(size))


def test_nearly_dependent_floats_agree_with_exact_arithmetic():
    for rng in generators(30):
        perturbation = Matrix(floats(rng, 5, 3)) * 10 ** rng.uniform(-12, 0)
        units = Matrix.from_diagonal([10 ** rng.choice([0, 0, 150, -150]) for _ in range(3)])
        m = (Matrix(low_rank(rng, 5, 3, rng.randint(1, 2))) + perturbation) @ units
        exact = m.map(Fraction)
        assert_near(m.projection(), exact.projection(), 1e-10)
        for actual_value, expected in zip(
            m.orthogonal_basis(), exact.orthogonal_basis(), strict=True
        ):
            assert_near(actual_value, expected, 1e-10)
        q = Matrix.from_columns(m.orthogonal_basis(normalize=True))
        assert_near(q.T @ q, np.eye(3), 1e-14)


def test_subspaces_work_in_other_domains():
    m = Matrix([[1, 1], [1, 0], [0, 1]])
    assert m.map(Decimal).projection().is_close(m.projection(), rel_tol=1e-26)
    assert derivative(lambda t: Matrix.column([1, t]).projection()[0, 0], 2) == Fraction(-4, 25)
    slope = derivative(lambda t: Matrix([[t, 0], [4, 1]]).orthogonal_basis(True)[0][0, 0], 3)
    assert slope == pytest.approx(16 / 125)


def test_basis_is_a_list_with_its_own_display():
    basis = Matrix([[1, 1, 1]]).null_space()
    assert basis == [Matrix.column([-1, 1, 0]), Matrix.column([-1, 0, 1])]
    assert str(basis).splitlines()[0] == "[ -1 ]  [ -1 ]"
    assert basis._repr_html_().count("<table") == basis.latex().count(r"\left[") == 2
    assert str(Matrix.identity(2).null_space()) == "no vectors"


def test_separator_remains_until_the_columns_change():
    m = Matrix.parse("1 2 | 3; 4 5 | 6")
    assert m == Matrix([[1, 2, 3], [4, 5, 6]])
    assert all("|" in str(other) for other in (m, m.clone(), m.mod(7), copy.deepcopy(m)))
    m.remove_column(0)
    assert "|" not in str(m)
