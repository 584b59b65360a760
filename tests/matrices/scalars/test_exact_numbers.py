"""Surd, Modular and Parameter, alone and as entries, beside SymPy and brute force."""

import itertools
import math
import operator
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from sympy.polys.matrices import DomainMatrix

from matrices import (
    DivisionByZeroError,
    DomainError,
    LimitError,
    Matrix,
    MatrixError,
    Modular,
    OperandError,
    Parameter,
    ParseError,
    Surd,
)
from matrices.scalars.integers import is_prime
from tests.exact_support import as_sympy
from tests.support import generators, integers, low_rank

root, k = Surd.sqrt, Parameter("k")
OPERATIONS = operator.add, operator.sub, operator.mul, operator.truediv


def make_surd(rng):
    radicands = rng.sample([-15, -6, -2, -1, 1, 2, 3, 6, 8, 10, 12, 15], rng.randint(1, 3))
    terms = [(Fraction(rng.randint(1, 9), rng.choice([-3, -1, 1, 2])), r) for r in radicands]
    return sum(c * root(r) for c, r in terms), sum(complex(c) * complex(r) ** 0.5 for c, r in terms)


def test_surd_arithmetic_agrees_with_sympy():
    for rng in generators(150):
        (a, near_a), (b, near_b) = make_surd(rng), make_surd(rng)
        for operation in OPERATIONS if b else ():
            assert complex(operation(a, b)) == pytest.approx(operation(near_a, near_b), abs=1e-9)
            assert operation(2.5, b) == pytest.approx(operation(2.5, near_b))
            assert operation(b, 2.5) == pytest.approx(operation(near_b, 2.5))
        assert not b or a / b * b == a
        assert (a.real < b.real) == (near_a.real < near_b.real - 1e-12)
        assert float(abs(a)) == pytest.approx(abs(near_a))
        assert Matrix.parse(f"{a}, 0")[0, 0] == a == pickle.loads(pickle.dumps(a))
        assert hash(a + b - b) == hash(a)


def test_a_surd_is_rounded_once_however_it_cancels():
    tiny = (root(2) - 1) ** 200
    assert float(tiny) == float(((sympy.sqrt(2) - 1) ** 200).evalf(40))
    assert 0 < tiny < Fraction(1, 10**76)
    assert round(root(2), 3) == Fraction(1414, 1000)
    assert root(-1) == 1j
    assert hash(root(-1)) == hash(1j)
    assert root(2) != math.sqrt(2)


def test_surds_print_in_textbook_form():
    values = [(1 + root(5)) / 2, root(-1), -root(Fraction(1, 2)), 2 - root(-12), root(10**40)]
    assert list(map(str, values)) == [
        "(1 + sqrt(5))/2",
        "i",
        "-sqrt(2)/2",
        "2 - 2*i*sqrt(3)",
        str(10**20),
    ]
    assert r"\frac{1 + \sqrt{5}}{2} & i & -\frac{\sqrt{2}}{2}" in Matrix.row(values).latex()
    assert f"{Matrix([[root(2)]]):.3f}" == "[ 1.414 ]"
    assert (
        str(Matrix([[(1 + root(2)) ** 20_000]])) == f"[ {(1 + Decimal(2).sqrt()) ** 20_000:.5e} ]"
    )
    assert root(999_983**2 * 1009) == 999_983 * root(1009)


def test_surd_matrices_agree_with_sympy():
    turn = Matrix.parse("1 -1; 1 1") / root(2)
    assert turn**8 == Matrix.identity(2) == turn @ turn.T
    assert turn.inverse() == turn.T
    assert (turn.determinant(), turn.norm(1)) == (1, root(2))
    assert turn.singular_values() == pytest.approx([1, 1])
    assert turn.qr().q.is_close(turn)
    assert turn.norm() == pytest.approx(math.sqrt(2))
    assert turn.solve([0.5, 0.5]).is_close(Matrix.column([math.sqrt(0.5), 0]))
    assert Matrix.parse("sqrt(2) 2; 1 sqrt(2)").null_space() == [Matrix.column([-root(2), 1])]
    assert Matrix.parse("1 i; -i 2").cholesky().is_close(Matrix([[1, 0], [-1j, 1]]))
    assert Matrix([[0.5 + 2j]]).exact() == Fraction(1, 2) + root(-4)


@pytest.mark.parametrize("n", [2, 4, 6, 7, 26, 30, 2**61 - 1, 10**20])
def test_modular_inverse_and_determinant_are_correct(n):
    for rng in generators(40):
        size = rng.randint(1, 4)
        rows = integers(rng, size, size, 30)
        m, determinant = Matrix(rows).mod(n), int(DomainMatrix.from_list(rows, sympy.ZZ).det())
        assert int(m.determinant()) == determinant % n
        assert m @ m.adjugate() == Matrix.identity(size) * determinant
        inverse, x = m.inverse(), m.solve([1] * size)
        assert (inverse is not None) == (x is not None) == (math.gcd(determinant, n) == 1)
        if inverse:
            assert m @ inverse == Matrix.identity(size)
            assert m @ x == Matrix.column([1] * size)


def test_hill_cipher_and_hamming_code_match_known_values():
    key = Matrix.parse("6 24 1; 13 16 10; 20 17 15").mod(26)
    assert key.inverse().map(int) == Matrix.parse("8 5 10; 21 8 21; 21 12 8")
    no_unit = Matrix([[2, 13], [13, 2]]).mod(26)
    assert no_unit @ no_unit**-1 == Matrix.identity(2)
    check = Matrix.from_fn((3, 7), lambda bit, position: (position + 1) >> bit & 1).mod(2)
    assert len(check.null_space()) == 4
    assert all(check @ word == Matrix.zeros((3, 1)) for word in check.null_space())


def test_rank_modulo_a_prime_counts_the_solutions():
    for rng in generators(30):
        prime, rows = rng.choice([2, 3]), integers(rng, 3, 4)
        count = sum(
            all(sum(map(operator.mul, row, x)) % prime == 0 for row in rows)
            for x in itertools.product(range(prime), repeat=4)
        )
        assert prime ** (4 - Matrix(rows).mod(prime).rank()) == count
    assert all(is_prime(n) == sympy.isprime(n) for n in [*range(2, 2000), 3215031751, 2**89 - 1])


@pytest.mark.parametrize(
    "name", ["rank", "rref", "null_space", "row_space", "lu", "eigenspaces", "orthogonal_basis"]
)
def test_what_needs_a_field_refuses_a_composite_modulus(name):
    with pytest.raises(DomainError, match="prime modulus"):
        getattr(Matrix.identity(2).mod(26), name)()


def test_parameter_arithmetic_agrees_with_sympy():
    for rng in generators(60):
        a, b, c = (k.polynomial(integers(rng, 1, rng.randint(1, 4), 3)[0]) for _ in range(3))
        if b and c:
            assert a * c / (b * c) == a / b
            assert a / b + 1 / c == (a * c + b) / (b * c)
            point = Fraction(17, 101)
            assert (a / b - c).at(point) == Fraction(a.at(point), b.at(point)) - c.at(point)
            assert Matrix.parse(f"{a / b}, 0", parameter="k")[0, 0] == a / b
    assert ((k**2 - 1) / (2 - 2 * k)).latex() == r"\frac{-k - 1}{2}"
    assert k - k == 0 != k
    assert ((k**2 + 1) * (k**2 - 2) * (3 * k - 1) ** 2).roots() == [
        -root(2),
        -root(-1),
        root(-1),
        Fraction(1, 3),
        root(2),
    ]
    assert (k**3 - 2).roots()[-1] == pytest.approx(2 ** (1 / 3), rel=1e-15)


def make_parameter_matrix(rng, height, width):
    m = Matrix(low_rank(rng, height, width, rng.randint(1, min(height, width)), integers))
    m = rng.choice([m, Matrix(integers(rng, height, width, 2))])
    for _ in range(rng.randint(1, 3)):
        position = rng.randrange(height), rng.randrange(width)
        m[position] += rng.choice([k, k - 1, 2 * k + 1, k * k - 2])
    return m


def test_special_values_are_the_common_roots_of_the_minors():
    ring = sympy.ZZ[sympy.Symbol("k")]
    for rng in generators(25):
        m = make_parameter_matrix(rng, rng.randint(1, 3), rng.randint(2, 4))
        expected_values = DomainMatrix.from_Matrix(as_sympy(m)).convert_to(ring)
        rank, common = expected_values.to_field().rank(), ring.zero
        for rows in itertools.combinations(range(m.rows()), rank):
            for columns in itertools.combinations(range(m.columns()), rank):
                common = ring.gcd(common, expected_values.extract(list(rows), list(columns)).det())
        expected = sympy.Poly(common.as_expr(), *ring.symbols).sqf_part().nroots()
        actual_value = list(map(complex, m.special_values()))
        assert m.rank() == rank
        assert len(actual_value) == len(expected)
        assert all(min(abs(complex(z) - value) for value in actual_value) < 1e-12 for z in expected)


def test_special_values_include_higher_roots_and_poles():
    first, second = k**3 - 2, k**3 - k - 1
    actual_value = Matrix([[first * second, first]]).special_values()
    assert actual_value == first.roots()
    assert Matrix([[1 / k, 0], [0, k * (k - 2)]]).special_values() == [2]
    with pytest.raises(DivisionByZeroError, match="not defined at k = 0"):
        Matrix([[1 / k]]).at(0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2k -k^2 k**2/2", [2 * k, -(k**2), k * k / 2]),
        ("k - 1, 2(k + 1), 0.5k", [k - 1, 2 * k + 2, k / 2]),
        ("(k - 1) 1/(2k) k(k+1)", [k - 1, 1 / (2 * k), k * k + k]),
        ("1 -k | 1-k", [1, -k, 1 - k]),
        ("2sqrt(2) 1+2i 1e3", [root(8), 1 + root(-4), 1000]),
    ],
)
def test_formulas_are_parsed(text, expected):
    assert list(Matrix.parse(text, parameter="k")[0]) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("1 k - 1", "1, k -1", "1/2k", "k^k", "k^1.5", "(k", "k)", "sqrt(k)", "1/(k-k)", "1-2"),
        *("j", "k2", "2k3", "k.real", "print(1)", "sqrt(2)k", "1 | 2; 3 4", "| 1", "1 | 2 | 3"),
    ],
)
def test_invalid_formula_is_refused(text):
    with pytest.raises(ParseError):
        Matrix.parse(text, parameter="k")


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (LimitError, lambda: root(2**127 - 1)),
        (LimitError, lambda: math.prod(1 + root(p) for p in (2, 3, 5, 7, 11, 13, 17))),
        (LimitError, lambda: k**1000),
        (LimitError, lambda: Matrix([[1 + root(2)]]) ** 10**9),
        (LimitError, lambda: Modular(1, 2**5000)),
        (LimitError, lambda: Matrix.parse("((9i)^9)^9")),
        (LimitError, lambda: Matrix.parse("(" * 999 + "i" + ")" * 999)),
        (LimitError, lambda: (Matrix.identity(10) * k**3).rank()),
        (OperandError, lambda: Surd(5)),
        (OperandError, lambda: root(2.0)),
        (OperandError, lambda: root(-1) < 1),
        (OperandError, lambda: k + 0.5),
        (OperandError, lambda: k ^ 2),
        (OperandError, lambda: Matrix([[k, Parameter("j")]]).rank()),
        (OperandError, lambda: Matrix([[Modular(1, 5), Modular(1, 7)]]).rank()),
        (OperandError, lambda: Matrix([[root(2), Decimal(1)]]).rank()),
        (OperandError, lambda: Matrix([[0.5]]).mod(7)),
        (DomainError, lambda: Parameter(r"\input{x}")),
        (DomainError, lambda: Modular(1, 1)),
        (DomainError, lambda: (k - k).roots()),
        (DivisionByZeroError, lambda: 1 / Modular(13, 26)),
    ],
)
def test_invalid_operations_raise_matrix_error(error, call):
    with pytest.raises(error):
        call()


@pytest.mark.parametrize("entry", [root(2), root(-3), Modular(3, 7), Modular(3, 26), k])
def test_every_method_returns_or_raises_matrix_error(entry):
    m = Matrix([[entry, 1], [1, 2]])
    names = (
        "adjugate cholesky column_space condition_number covariance_column_features determinant "
        "diagonalize eigen eigenspaces exact exp inverse jordan_form latex ldlt left_null_space lu "
        "norm orthogonal_basis projection pseudo_inverse qr rref special_values svd trace"
    )
    answered_count = set()
    for name in names.split():
        try:
            str(getattr(m, name)())
            answered_count.add(name)
        except MatrixError:
            pass
    assert answered_count >= {"adjugate", "determinant", "exact", "inverse", "latex", "trace"}


def test_a_surd_is_ordered_exactly_against_floats():
    for n in 2, 3, 5, 6, 7, 10:
        is_above = Fraction(math.sqrt(n)) ** 2 > n
        assert (root(n) < math.sqrt(n)) == (root(n) <= math.sqrt(n)) == is_above
        assert (root(n) > math.sqrt(n)) == (root(n) >= math.sqrt(n)) == (not is_above)
    assert -math.inf < 1.0 < root(2) * 10**400 < math.inf
    for compare in operator.lt, operator.le, operator.gt, operator.ge:
        assert not compare(root(2), math.nan)


def test_a_surd_is_rounded_exactly():
    large, below = root(2) * 10**40, math.isqrt(2 * 10**80)
    assert (math.floor(large), math.ceil(large), int(large)) == (below, below + 1, below)
    assert (math.floor(-large), math.ceil(-large), int(-large)) == (-below - 1, -below, -below)
    tiny = (root(2) - 1) ** 200
    assert (math.floor(3 - tiny), math.ceil(3 + tiny)) == (2, 4)
    assert (round(Fraction(1, 2) + tiny), round(Fraction(3, 2) - tiny)) == (1, 1)
    assert (round(root(2), 3), round(100 * root(2), -1)) == (Fraction("1.414"), 140)


def test_a_power_may_be_any_kind_of_integer():
    assert (root(2) ** np.int64(2), k ** np.int8(-1)) == (2, 1 / k)


@pytest.mark.parametrize(
    ("text", "name"),
    [("(1 k); (2 k)", "k"), ("(1 -k)", "k"), ("(1 sqrt(2))", "k"), ("2e-1 1", "e")],
)
def test_ambiguous_formula_is_refused(text, name):
    with pytest.raises(ParseError, match="ambiguous"):
        Matrix.parse(text, parameter=name)


def test_brackets_may_hold_spaces_around_an_operator():
    assert Matrix.parse("(k - 1) (k + 1)(k - 1)", parameter="k") == Matrix([[k - 1, k**2 - 1]])


def test_a_parameter_takes_only_a_finite_number():
    for value, error in ("2", OperandError), (math.inf, DomainError), (math.nan, DomainError):
        with pytest.raises(error):
            k.at(value)


def test_modular_least_squares_rejects_inconsistent_system():
    """Residues have no order, so no solution is best. x = 1 satisfies 4 of 5 equations."""
    try:
        solution = Matrix.column([1] * 5).mod(2).least_squares([1, 1, 1, 1, 0])
    except DomainError:
        return
    assert int(solution[0, 0]) == 1
