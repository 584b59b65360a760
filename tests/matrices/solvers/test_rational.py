"""Exact input against SymPy, and a finite field against SymPy's."""

import http
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from sympy.polys.matrices import DomainMatrix

from matrices import Matrix
from tests.support import Mod7, assert_near, fractions, generators, integers, low_rank


def make_any_rank(rng, entries, square=False):
    height = rng.randint(1, 7)
    width = height if square else rng.randint(1, 7)
    if rng.random() < 0.5:
        return low_rank(rng, height, width, rng.randint(0, min(height, width)), entries)
    density = rng.choice([0.3, 0.6, 1])
    return [
        [entry * (rng.random() < density) for entry in row] for row in entries(rng, height, width)
    ]


def convert_from_sympy(matrix):
    return Matrix([[Fraction(entry.p, entry.q) for entry in row] for row in matrix.tolist()])


@pytest.mark.parametrize("entries", [integers, fractions])
def test_elimination_agrees_with_sympy(entries):
    for rng in generators(200):
        rows = make_any_rank(rng, entries)
        m, peer = Matrix(rows), sympy.Matrix(rows)
        reduced, pivots = peer.rref()
        assert m.rref() == (convert_from_sympy(reduced), pivots)
        assert m.null_space() == list(map(convert_from_sympy, peer.nullspace()))
        assert m.column_space() == list(map(convert_from_sympy, peer.columnspace()))
        assert m.rank() + len(m.null_space()) == m.columns()
        permutation, lower, upper = m.lu()
        assert permutation @ m == lower @ upper
        b = Matrix(entries(rng, m.rows(), 1))
        solutions = m.solutions(b)
        if peer.row_join(sympy.Matrix(b.to_list())).rank() > len(pivots):
            assert solutions is m.solve(b) is None
        else:
            assert m @ solutions.particular == b
            assert (
                m.solve(b)
                == m.lu().solve(b)
                == (None if solutions.directions else solutions.particular)
            )


@pytest.mark.parametrize("entries", [integers, fractions])
def test_square_matrix_results_agree_with_sympy(entries):
    for rng in generators(200):
        rows = make_any_rank(rng, entries, square=True)
        m, peer = Matrix(rows), sympy.Matrix(rows)
        assert m.determinant() == peer.det()
        assert m.inverse() == (convert_from_sympy(peer.inv()) if peer.det() else None)
        assert m.adjugate() == (
            convert_from_sympy(peer.adjugate()) if len(rows) > 1 else Matrix([[1]])
        )
        assert m.characteristic_polynomial() == peer.charpoly().all_coeffs()


def test_large_integer_matrices_agree_with_sympy():
    for rng in generators(20):
        size = rng.randint(8, 20)
        rows = integers(rng, size, size, rng.choice([1, 9, 10**30]))
        m = Matrix(rows)
        assert m.determinant() == DomainMatrix.from_list(rows, sympy.ZZ).det()
        assert m.determinant() == 0 or m @ m.inverse() == Matrix.identity(size)


def test_results_have_exact_types():
    m = Matrix([[2, 1], [1, 1]])
    assert type(m.determinant()) is int
    assert set(map(type, m.inverse().row_major_iter())) == {Fraction}
    assert set(map(type, Matrix([[2, 1.0], [1, Fraction(1)]]).inverse().row_major_iter())) == {
        float
    }
    assert Matrix([[1, 2, 3]]).inverse() is Matrix([[1, 2, 3]]).determinant() is None


def test_pseudo_inverse_meets_the_four_conditions():
    for rng in generators(100):
        a = Matrix(make_any_rank(rng, fractions))
        x, b = a.pseudo_inverse(), Matrix(integers(rng, a.rows(), 2))
        assert (a @ x @ a, x @ a @ x, (a @ x).T, (x @ a).T) == (a, x, a @ x, x @ a)
        assert a.least_squares(b) == x @ b


def test_finite_field_agrees_with_sympy():
    for rng in generators(300):
        rows = make_any_rank(rng, integers, square=rng.random() < 0.6)
        m = Matrix(rows).map(lambda entry: Mod7(entry % 7))
        peer = DomainMatrix.from_list(rows, sympy.GF(7))
        reduced, pivots = peer.rref()
        assert (
            m.rref()
            == (Matrix([[Mod7(int(x) % 7) for x in row] for row in reduced.to_list()]), pivots)
            if pivots
            else m.rank() == 0
        )
        if pivots:
            for vector in m.null_space():
                assert m @ vector == Matrix.empty(Mod7(0), (m.rows(), 1))
            permutation, lower, upper = m.lu()
            assert permutation @ m == lower @ upper
        if pivots and m.rows() == m.columns():
            assert m.determinant() == Mod7(int(peer.det()) % 7)
            if len(pivots) == m.rows():
                assert m @ m.inverse() == m**0 == Matrix.diagonal(Mod7(1), m.size())
            else:
                assert m.inverse() is None


def test_rational_eigenvalues_are_exact_with_their_multiplicities():
    for rng in generators(100):
        size = rng.randint(1, 7)
        values = sorted(rng.choice([1, -2, Fraction(1, 3), 0, 10**20]) for _ in range(size))
        jordan = Matrix.from_fn(
            (size, size),
            lambda r, c, values=values, rng=rng: (
                values[r] if r == c else rng.randint(0, 1) * (c == r + 1)
            ),
        )
        basis = Matrix(integers(rng, size, size, 3)) + Matrix.identity(size) * 30
        m = basis @ jordan @ basis.inverse()
        actual_value, vectors = m.eigen()
        assert actual_value == m.eigenvalues() == values
        assert not any(isinstance(value, float) for value in actual_value)
        assert (
            m @ vectors - vectors @ Matrix.from_diagonal(actual_value)
        ).norm() <= 1e-14 * m.norm()


def test_repeated_irrational_eigenvalues_keep_their_digits():
    # The companion matrix of (x^2 - 2)^2 (x^2 + 1)^2 (x - 3), which is far from diagonalizable.
    x = sympy.Symbol("x")
    polynomial = sympy.Poly((x**2 - 2) ** 2 * (x**2 + 1) ** 2 * (x - 3))
    m = convert_from_sympy(sympy.Matrix.companion(polynomial))
    root = 2**0.5
    values, vectors = m.eigen()
    assert values == [-root, -root, -1j, -1j, 1j, 1j, root, root, 3]
    assert_near(m @ vectors, np.array(vectors) * np.array(values), 1e-13)


def test_eigenvalues_of_random_exact_matrices_are_accurate():
    for rng in generators(100):
        rows = make_any_rank(rng, integers, square=True)
        m = Matrix(rows)
        values, vectors = m.eigen()
        exact = sorted(value for value in values if isinstance(value, (int, Fraction)))
        roots = sympy.Matrix(rows).charpoly().ground_roots()
        assert exact == sorted(root for root, count in roots.items() for _ in range(count))
        assert_near(np.poly(np.array(values, dtype=complex)), m.characteristic_polynomial(), 1e-11)
        assert (m @ vectors - vectors @ Matrix.from_diagonal(values)).norm() <= 1e-13 * m.norm()


def test_definiteness_is_decided_exactly():
    assert Matrix([[1, 1], [1, 1]]).cholesky() is None
    assert Matrix([[1, 1], [1, 1 + Fraction(1, 10**40)]]).cholesky() == Matrix(
        [[1.0, 0.0], [1.0, 1e-20]]
    )
    assert Matrix([[1, 1], [1, 1]]).ldlt() == (Matrix([[1, 0], [1, 1]]), Matrix([[1, 0], [0, 0]]))
    assert Matrix([[0, 1], [1, 0]]).ldlt() is None
    for rng in generators(50):
        b = Matrix(make_any_rank(rng, fractions))
        lower, diagonal = (b @ b.T).ldlt()
        assert lower @ diagonal @ lower.T == b @ b.T


def test_symmetric_eigenvectors_follow_their_exact_values():
    assert Matrix.from_diagonal([10**17 + 1, 10**17]).eigen().vectors == Matrix([[0, 1], [1, 0]])
    for rng in generators(100):
        half = Matrix(make_any_rank(rng, integers))
        m = half @ half.T
        values, vectors = m.eigen()
        assert_near(vectors.T @ vectors, np.eye(m.rows()), 1e-14)
        assert_near(vectors @ Matrix.from_diagonal(values) @ vectors.T, m, 1e-13)


def test_third_party_number_types_are_accepted():
    x, y = sympy.symbols("x y")
    assert sympy.expand(Matrix([[x, y], [1, x]]).determinant()) == x**2 - y
    assert Matrix([[mpmath.mpc(0, 3)], [4]]).norm() == 5
    assert Matrix.empty(Mod7(0), (2, 2)).determinant() == Mod7(0)
    assert Matrix([[http.HTTPStatus.OK]]).inverse().scalar() == Fraction(1, 200)
