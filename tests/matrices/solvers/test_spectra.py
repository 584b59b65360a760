"""Eigenspaces, diagonal and Jordan form, and the exponential, exact and in floats."""

import math
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import scipy.linalg
import sympy

from matrices import DomainError, LimitError, Matrix, OperandError, RangeError, Surd
from matrices.algorithms.polynomials.arithmetic import build_companion_matrix, multiply_polynomials
from matrices.algorithms.polynomials.factorization import factor_polynomial
from matrices.differentiation import derivative
from tests.exact_support import as_sympy, scrambled, with_blocks
from tests.support import assert_near, complexes, floats, generators, integers

root = Surd.sqrt


def test_fibonacci_and_rotation_matrices_have_exact_eigenvalues():
    golden = (1 + root(5)) / 2
    fibonacci = Matrix([[1, 1], [1, 0]])
    assert fibonacci.eigenspaces()[1] == (golden, 1, [Matrix.column([golden, 1])])
    assert fibonacci.eigenspace(golden) == [Matrix.column([golden, 1])]
    assert fibonacci.eigenspace(root(5)) == []
    p, d = fibonacci.diagonalize()
    assert (p @ d**30 @ p.inverse())[0, 1] == 832040
    assert [str(space.value) for space in Matrix([[0, -1], [1, 0]]).eigenspaces()] == ["-i", "i"]
    assert Matrix.parse("0.9 0.15; 0.1 0.85").eigenspace(1) == [Matrix.column([3, 2])]


def test_jordan_form_recovers_the_original_blocks():
    for rng in generators(48):
        size = rng.randint(1, 7)
        rows, blocks = with_blocks(
            rng, size, quadratic=rng.random() < 0.5, defective=rng.random() < 0.6
        )
        scale = rng.choice([1, 1, 6])
        m = Matrix(rows) / scale if scale > 1 else Matrix(rows)
        p, j = m.jordan_form()
        assert p @ j @ p.inverse() == m
        expected = sympy.diag(*(sympy.Matrix.jordan_block(n, z / scale) for z, n in blocks))
        assert_near([*np.array(j, dtype=complex).flat, 1], [*map(complex, expected), 1], 1e-15)

        spaces = m.eigenspaces()
        assert len(spaces) == len(dict(blocks))
        for (value, multiplicity, basis), true_value in zip(spaces, dict(blocks)):
            sizes = [length for other, length in blocks if other == true_value]
            assert (multiplicity, len(basis)) == (sum(sizes), len(sizes))
            assert all(m @ vector == vector * value for vector in basis)
            assert Matrix.from_columns(basis).rank() == len(basis)
            assert basis == m.eigenspace(value)
            if true_value.is_rational:
                assert all(math.gcd(*vector.column_iter(0)) == 1 for vector in basis)
        diagonal = m.diagonalize()
        assert (diagonal is None) == (len(blocks) < size)
        assert not diagonal or diagonal.p @ diagonal.d @ diagonal.p.inverse() == m


def test_eigenvalues_agree_with_sympy():
    for rng in generators(12):
        rows = integers(rng, 2, 2, 20)
        actual = {as_sympy(s.value): s.multiplicity for s in Matrix(rows).eigenspaces()}
        assert actual == {z.expand(): count for z, count in sympy.Matrix(rows).eigenvals().items()}


def test_every_quadratic_factor_is_found():
    x = sympy.Symbol("x")
    for rng in generators(40):
        polynomial = [1]
        for _ in range(rng.randint(1, 4)):
            tail = integers(rng, 1, rng.choice([1, 2, 2, 3]), rng.choice([3, 10**6]))[0]
            polynomial = multiply_polynomials(polynomial, [1, *tail])
        expected_values = [
            (f.all_coeffs(), n) for f, n in sympy.Poly(polynomial, x).factor_list()[1]
        ]
        low = [
            sorted(f for f in side if len(f[0]) <= 3)
            for side in (factor_polynomial(polynomial), expected_values)
        ]
        assert low[0] == low[1]


def test_irreducible_cubic_gives_float_eigenvalues():
    rng, cubic = next(generators(1)), [1, 0, -3, 1]
    mixed = Matrix(
        scrambled(rng, build_companion_matrix(multiply_polynomials(cubic, [1, -5, 0, 10, -4])))
    )
    twice = Matrix(
        scrambled(rng, Matrix.identity(2).kronecker(Matrix(build_companion_matrix(cubic))))
    )
    with_two = Matrix(build_companion_matrix(multiply_polynomials(cubic, [1, 0, -2])))
    for m in mixed, twice, with_two, Matrix(integers(rng, 6, 6)):
        p, d = m.diagonalize()
        assert (p @ d @ p.inverse()).is_close(m)
        with pytest.raises(LimitError, match="degree"):
            m.jordan_form()
    assert [(s.multiplicity, len(s.basis)) for s in twice.eigenspaces()] == [(2, 2)] * 3
    assert root(2) in [space.value for space in with_two.eigenspaces()]
    assert Matrix(build_companion_matrix(multiply_polynomials(cubic, cubic))).diagonalize() is None


def test_surd_and_modular_entries_have_eigenspaces():
    for m in (
        Matrix.parse("0 -i; i 0"),
        Matrix.parse("1 -1; 1 1") / root(2),
        Matrix.parse("sqrt(2) 1 0; 0 sqrt(3) 1; 0 0 i"),
        Matrix.parse("1 1; 1 0").mod(11),
    ):
        p, d = m.diagonalize()
        assert p @ d @ p.inverse() == m
    fibonacci = Matrix.parse("1 1; 1 0")
    assert fibonacci.mod(5).jordan_form().j == Matrix.parse("3 1; 0 3")
    assert fibonacci.mod(2).diagonalize() is fibonacci.mod(2).jordan_form() is None
    p, j = (shear := Matrix.parse("sqrt(2) 0; 5 sqrt(2)")).jordan_form()
    assert p @ j @ p.inverse() == shear


def test_floats_find_the_multiplicities_of_their_exact_form():
    for rng in generators(40):
        size = rng.randint(2, 5)
        rows, blocks = with_blocks(rng, size, quadratic=True, defective=rng.random() < 0.5)
        m = Matrix(rows) * 0.1
        expected = [(s.multiplicity, len(s.basis)) for s in Matrix(rows).eigenspaces()]
        assert sorted((s.multiplicity, len(s.basis)) for s in m.eigenspaces()) == sorted(expected)
        diagonal = m.diagonalize()
        assert (diagonal is None) == (len(blocks) < size)
        assert not diagonal or (diagonal.p @ diagonal.d @ diagonal.p.inverse()).is_close(m)


def test_symmetric_floats_report_repeated_eigenvalues():
    for rng in generators(20):
        q, values = Matrix(floats(rng, 6, 6)).qr().q, [0, 0, 1, 1, 1, 1e4]
        spaces = (q @ Matrix.from_diagonal(values) @ q.T).eigenspaces()
        assert [(s.multiplicity, len(s.basis)) for s in spaces] == [(2, 2), (3, 3), (1, 1)]
    assert len(Matrix.from_diagonal([1.0, 1e-20, 2e-20]).eigenspaces()) == 3


def test_nearly_defective_floats_are_diagonalized_or_refused():
    outcomes = set()
    for rng in generators(60):
        q, gap = Matrix(floats(rng, 3, 3)).qr().q, 10 ** rng.uniform(-10, -1)
        m = q @ Matrix([[1, 1, 0], [0, 1 + gap, 1], [0, 0, rng.choice([3, 1 - gap])]]) @ q.T
        try:
            diagonal = m.diagonalize()
        except DomainError:
            outcomes.add("refused")
            assert gap < 1e-2
            continue
        outcomes.add(diagonal is None)
        if diagonal:
            assert (diagonal.p @ diagonal.d @ diagonal.p.inverse()).is_close(m)
        else:
            assert gap < 1e-4
    assert outcomes == {True, False, "refused"}


def test_exact_eigenvalues_past_a_limit_are_refused():
    with pytest.raises(OperandError, match=r"exact\(\)"):
        Matrix([[0.5]]).jordan_form()
    with pytest.raises(LimitError, match="32 rows"):
        Matrix.identity(33).eigenspaces()
    with pytest.raises(LimitError, match="under a root"):
        Matrix([[0, 2**127 - 1], [1, 0]]).eigenspaces()


def test_exp_agrees_with_scipy():
    for rng in generators(30):
        size = rng.randint(1, 6)
        rows = rng.choice([floats, complexes, integers])(rng, size, size)
        assert_near(Matrix(rows).exp(), scipy.linalg.expm(np.array(rows)), 1e-11)


def generate_difficult_matrices(rng):
    size = rng.randint(2, 4)
    m, q = Matrix(floats(rng, size, size)), Matrix(floats(rng, size, size)).qr().q
    rates = abs(m) - Matrix.from_diagonal(map(sum, abs(m)))
    height = 10 ** rng.uniform(0, 5)
    upper = m.map_with_index(lambda x, r, c: x * height if c > r else -5 * abs(x) * (c == r))
    yield (m - m.T) * 10 ** rng.uniform(0, 9)
    yield rates * 10 ** rng.uniform(0, 9)
    yield upper * 10
    yield q @ upper @ q.T
    yield m * 100


def test_exp_is_accurate_for_large_and_nonnormal_matrices():
    for rng in generators(6):
        for m in generate_difficult_matrices(rng):
            with mpmath.workdps(80):
                assert_near(m.exp(), mpmath.expm(mpmath.matrix(m.to_list())).tolist(), 1e-10)


def test_exp_handles_extreme_values_and_other_domains():
    assert Matrix.zeros((2, 2)).exp() == Matrix.identity(2)
    assert Matrix([[-1000]]).exp() == 0
    for size in 1000, 1e300:
        with pytest.raises(RangeError):
            Matrix([[size]]).exp()
    assert Matrix([[Decimal(1)]]).exp() == Decimal(1).exp()
    turn = Matrix([[10**9 * root(-2)]]).exp().scalar()
    with mpmath.workdps(40):
        assert turn == pytest.approx(complex(mpmath.expj(10**9 * mpmath.sqrt(2))), abs=1e-14)
    slope = derivative(lambda t: Matrix([[0, -t], [t, 0]]).exp()[1, 0], Fraction(3) + 0.0)
    assert slope == pytest.approx(math.cos(3))


@pytest.mark.parametrize("scale", [1.0, 1 + 1j])
@pytest.mark.parametrize("text", ["1 -1 3; 1 -2 3; 0 -1 0", "0 0 2 0; 3 2 2 1; 2 0 0 2; 1 0 -1 1"])
def test_zero_eigenvalue_with_rounding_error_has_its_eigenspace(text, scale):
    m = Matrix.parse(text) * scale
    for value in [*m.eigenvalues(), *m.eigen().values, *(s.value for s in m.eigenspaces())]:
        [vector] = m.eigenspace(value)
        assert (m @ vector - vector * value).norm() < 1e-12 * vector.norm()
    assert m.eigenspace(1e-9) == Matrix([[0.0, 0], [0, 1]]).eigenspace(1e-20) == []


def test_eigenspaces_with_a_parameter_suggest_an_alternative():
    with pytest.raises(OperandError, match=r"at\(value\)"):
        Matrix.parse("1 k; k 1", parameter="k").diagonalize()
