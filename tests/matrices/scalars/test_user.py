"""Types known only by their operators: correct where zero is decidable, and otherwise refused."""

import operator
from dataclasses import dataclass
from decimal import Decimal

import pytest
import sympy

from matrices import DomainError, Matrix, MatrixError, OperandError, RangeError
from tests.support import assert_near, floats, generators, integers, low_rank, true_inverse

k = sympy.Symbol("k")


def make_wrapper_type(*names):
    """A number type with just these operators."""

    @dataclass(frozen=True)
    class Number:
        value: object

    def method(name):
        def call(*operands):
            result = getattr(operator, name)(*(operand.value for operand in operands))
            return result if isinstance(result, bool) else Number(result)

        return call

    for name in names:
        setattr(Number, f"__{name}__", method(name))
    return Number


Ring = make_wrapper_type("add", "sub", "mul")
Ordered = make_wrapper_type("add", "sub", "mul", "truediv", "abs", "lt")


def test_determinant_and_adjugate_need_no_division():
    for rng in generators(30):
        size = rng.randint(2, 5)
        rows = integers(rng, size, size, rng.choice([1, 9]))
        m, peer = Matrix(rows).map(Ring), sympy.Matrix(rows)
        assert m.determinant() == Ring(peer.det())
        assert m.adjugate() == Matrix(peer.adjugate()).map(Ring)
    with pytest.raises(OperandError, match="needs /"):
        Matrix([[1, 2], [3, 4]]).map(Ring).inverse()


def test_a_ring_with_zero_divisors_has_an_inverse_when_its_determinant_is_a_unit():
    ring = sympy.GF(26)
    for rng in generators(150):
        size = rng.randint(1, 4)
        rows = integers(rng, size, size, 25)
        m, determinant = Matrix(rows).map(ring), sympy.Matrix(rows).det()
        assert m.determinant() == ring(determinant)
        if sympy.gcd(determinant, 26) == 1:
            assert m.inverse() == Matrix(sympy.Matrix(rows).inv_mod(26)).map(ring)
            assert m @ m.solve(m[:, 0]) == m[:, 0]
        else:
            assert m.inverse() is None


@pytest.mark.parametrize("Rounding", [Ordered, make_wrapper_type("add", "sub", "mul", "truediv")])
def test_rounding_type_is_accurate_or_refused(Rounding):
    tiny = Matrix([[1e-20, 1.0], [1.0, 1.0]]).map(Rounding)
    assert tiny.solve([Rounding(1.0), Rounding(2.0)]) == Matrix.column([1.0, 1.0]).map(Rounding)
    with pytest.raises(DomainError, match="rounding error"):
        tiny.ldlt()
    assert Matrix([[1.0, 1e9], [0.0, 1.0]]).map(Rounding).determinant() == Rounding(1.0)
    for rng in generators(100):
        size = rng.randint(2, 5)
        rows = floats(rng, size, size)
        inverse = Matrix(rows).map(Rounding).inverse()
        assert_near(inverse.map(lambda entry: entry.value), true_inverse(rows), 1e-9)
        try:
            assert Matrix(low_rank(rng, size, size, size - 1)).map(Rounding).inverse() is None
        except DomainError as error:
            assert "rounding error" in str(error)


def test_symbolic_entries_give_symbolic_results():
    for rng in generators(4):
        size = rng.randint(2, 3)
        peer = sympy.Matrix(integers(rng, size, size, 2)) + k * sympy.Matrix(
            integers(rng, size, size, 1)
        )
        peer[0, 0] += k**2
        m = Matrix(peer)
        assert sympy.expand(m.determinant() - peer.det()) == 0
        if peer.det() != 0:
            product = sympy.Matrix((m @ m.inverse()).to_list())
            assert sympy.simplify(product) == sympy.eye(size)
    with pytest.raises(DomainError, match="depends on whether"):
        Matrix([[k, 1], [1, k]]).rank()
    root = sympy.sqrt(2)
    assert Matrix([[root + 1, 1], [1, root - 1]]).rank() == 1
    assert Matrix([[k + 1, 1], [k**2 - 1, k - 1]]).inverse() is None


def test_a_product_that_does_not_commute_is_refused():
    i, j = sympy.symbols("i j", commutative=False)
    with pytest.raises(OperandError, match=r"a \* b == b \* a"):
        Matrix([[i, j], [j, i]]).determinant()


@pytest.mark.parametrize("name", ["qr", "cholesky", "norm", "svd", "eigenvalues"])
def test_missing_operation_raises_matrix_error(name):
    with pytest.raises(OperandError, match="Number"):
        getattr(Matrix([[2, 1], [1, 2]]).map(Ring), name)()


@pytest.mark.parametrize("huge", [1e308, complex(1e308, 1), Decimal("9e999999")])
def test_overflow_is_refused(huge):
    m = Matrix([[huge, huge], [huge, huge]])
    for call in (lambda: m + m, lambda: m @ m, lambda: 10 * m, lambda: m**2, m.trace):
        with pytest.raises(RangeError):
            call()
    with pytest.raises(RangeError):
        m / type(huge)("0.1")


def test_quaternion_inverse_is_refused():
    one, i, j, k = (sympy.Quaternion(*row) for row in sympy.eye(4).tolist())
    with pytest.raises(MatrixError, match=r"a \* b == b \* a"):
        Matrix([[one + i, j], [k, one]]).inverse()
