"""Jacobians, Hessians and nesting, against finite differences, SymPy and mpmath."""

import copy
import math
import operator
import pickle
from fractions import Fraction
from functools import partial

import mpmath
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sympy

from matrices import DomainError, Matrix, OperandError, RangeError, ShapeError, differentiation
from matrices.differentiation import (
    Record,
    Trace,
    WengertList,
    derivative,
    exp,
    gradient,
    hessian,
    jacobian,
    primitive,
    sin,
    sqrt,
)
from tests.matrices.differentiation.expressions import make_expression
from tests.support import floats, fractions, generators

NAMES = "sqrt exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh cosh tanh"


def differentiate_in_reverse(function, x):
    return gradient(lambda v: function(v[0]), [x])[0, 0]


def nest_derivatives(modes, function):
    for mode in modes:
        function = partial(mode, function)
    return function


def perturb_point(point, index, step):
    return point + Matrix.from_fn(point.size(), lambda _, column: step * (column == index))


def compute_central_difference(function, index, step, point):
    ahead, behind = (function(perturb_point(point, index, sign * step)) for sign in (1, -1))
    return (ahead - behind) / (2 * step)


def test_jacobians_and_hessians_match_finite_differences():
    for rng in generators(100):
        parts = [make_expression(rng, 3) for _ in range(rng.randint(1, 5))]
        point = Matrix(floats(rng, 1, 3))
        actual_value = jacobian(lambda m, parts=parts: [part(m) for part in parts], point)
        expected = [
            [compute_central_difference(part, j, 1e-6, point) for j in range(3)] for part in parts
        ]
        assert actual_value.is_close(Matrix(expected), rel_tol=1e-6, abs_tol=1e-8)

        slopes = [partial(compute_central_difference, parts[0], i, 1e-4) for i in range(3)]
        expected = [
            [compute_central_difference(slope, j, 1e-4, point) for j in range(3)]
            for slope in slopes
        ]
        actual_value = hessian(parts[0], point)
        assert actual_value.is_close(Matrix(expected), rel_tol=1e-5, abs_tol=1e-6)
        assert actual_value == actual_value.T


def make_rational_function(rng, depth):
    if depth == 0:
        return operator.itemgetter(rng.randrange(3))
    left, right = make_rational_function(rng, depth - 1), make_rational_function(rng, depth - 1)
    combine = rng.choice(
        [
            operator.add,
            operator.sub,
            operator.mul,
            lambda a, b: a / (1 + b * b),
            lambda a, b: a**2 - 3 * b / 7,
            lambda a, b: (2 + a**2) ** -2 * b,
        ]
    )
    return lambda v: combine(left(v), right(v))


def test_fractions_are_exact_even_at_zeros():
    field, *symbols = sympy.field("a b c", sympy.QQ)
    for rng in generators(40):
        parts = [make_rational_function(rng, 2) for _ in range(rng.randint(1, 5))]
        point = [value * (rng.random() < 0.7) for value in fractions(rng, 1, 3)[0]]

        def at(formula, point=point):
            exact = [sympy.QQ(value.numerator, value.denominator) for value in point]
            return Fraction(str(formula.numer(*exact) / formula.denom(*exact)))

        first = [[field(part(symbols)).diff(x) for x in symbols] for part in parts]
        actual_value = jacobian(lambda v, parts=parts: [part(v) for part in parts], point)
        assert actual_value.to_list() == [list(map(at, row)) for row in first]
        second = hessian(parts[0], point)
        assert second.to_list() == [[at(slope.diff(x)) for x in symbols] for slope in first[0]]
        assert {*map(type, [*actual_value.row_major_iter(), *second.row_major_iter()])} <= {
            int,
            Fraction,
        }


@pytest.mark.parametrize("name", NAMES.split())
def test_third_derivatives_are_correct_in_any_mix_of_modes(name):
    actual = getattr(differentiation, name)
    expected_values = partial(mpmath.log, b=2) if name == "log2" else getattr(mpmath, name)
    numpys = getattr(np, name.replace("a", "arc", 1) if name[0] == "a" else name)
    points = [0.3, 0.9] + [0.0] * (name not in ("sqrt", "log", "log2", "log10"))
    for rng in generators(3):
        for x in points + [2.5] * (name not in ("asin", "acos")):
            for order in range(4):
                modes = rng.choices([derivative, differentiate_in_reverse], k=order)
                expected = pytest.approx(
                    float(mpmath.diff(expected_values, x, order)), rel=1e-12, abs=1e-15
                )
                assert nest_derivatives(modes, actual)(x) == expected
                assert nest_derivatives(modes, numpys)(x) == expected


@pytest.mark.parametrize("outer", [derivative, differentiate_in_reverse])
@pytest.mark.parametrize("inner", [derivative, differentiate_in_reverse])
def test_levels_are_not_confused(outer, inner):
    assert outer(lambda x: x * inner(lambda y: x + y, 1), 1) == 1
    assert outer(lambda x: x * inner(lambda y: x * y, 2), 3) == 6
    assert outer(lambda x: inner(lambda y: x, x), 3) == 0
    assert outer(lambda x: inner(lambda y: x / y - y**x, 1), 3) == -2
    assert outer(lambda x: inner(lambda y: y**x, 2.0), 0.0) == 0.5
    assert outer(lambda x: inner(lambda y: (x * y).number * y, x), 3) == 0

    def through_matrices(x, y):
        m = Matrix([[x, y], [1, x * y]])
        return (m @ m).trace() + m.inverse()[0, 0]

    a, b = sympy.symbols("a b")
    formula = a**2 + 2 * b + (a * b) ** 2 + a * b / (a * a * b - b) + a * b
    actual_value = outer(lambda x: inner(lambda y: through_matrices(x, y) + x * y, 5), 3)
    assert actual_value == formula.diff(a, b).subs({a: 3, b: 5})


def test_constructed_variables_nest_with_calls():
    def on_a_tape(x):
        y = WengertList().variable(x)
        return (x * y * y).derivatives()[y]

    assert derivative(on_a_tape, 3) == 12
    assert derivative(lambda x: (x * Trace.variable(x) ** 2).derivative, 3) == 12
    both = derivative(lambda x: x**3, Trace.variable(2))
    assert (both.number, both.derivative) == (12, 12)
    weight = WengertList().variable(2)
    assert derivative(lambda x: (weight * x) ** 2, 3).derivatives()[weight] == 24


def test_primal_value_is_available_through_every_level():
    seen = []
    nest_derivatives(
        [derivative, differentiate_in_reverse, derivative],
        lambda x: seen.append((x * x).number) or x,
    )(3)
    assert seen == [9] and type(seen[0]) is int


def test_second_derivatives_pass_through_matrix_methods():
    def with_matrix(function):
        return lambda v: function(Matrix.from_flat_row_major((2, 2), v.row_major_iter()))

    swap = [[0, 0, 0, 1], [0, 0, -1, 0], [0, -1, 0, 0], [1, 0, 0, 0]]
    for singular in ([0, 0, 0, 0], [1, 2, 2, 4]):
        assert hessian(with_matrix(Matrix.determinant), Matrix.row(singular)) == Matrix(swap)
    point = Matrix.row([3.0, 0.0, 0.5, 2.0])
    for method in (
        lambda m: m.solve([1, 2]).norm(),
        lambda m: (m @ m.T).cholesky()[1, 1],
        lambda m: m.qr().r[1, 1],
        lambda m: m.lu().upper[1, 1] * m.characteristic_polynomial()[-1],
        lambda m: m.vstack(m.T).pseudo_inverse()[0, 1],
        lambda m: m.vstack(m.T).least_squares([1, 2, 3, 4])[0, 0],
    ):
        slopes = partial(gradient, with_matrix(method))
        expected = [
            compute_central_difference(slopes, index, 1e-5, point).to_list()[0]
            for index in range(4)
        ]
        assert hessian(with_matrix(method), point).is_close(Matrix(expected), rel_tol=1e-6)


def test_points_and_results_may_have_any_supported_form():
    expected = Matrix([[3, 2], [0, 0], [1, 0]])
    for point in ([2, 3], (2, 3), np.array([2, 3]), iter([2, 3]), np.float32([2, 3])):
        assert jacobian(lambda v: (v[0] * v[1], 7, v[0]), point) == expected
    for array in (np.array([2, 3]), pd.Series([2, 3]), pl.Series([2, 3]), pa.array([2, 3])):
        assert jacobian(lambda v: 2 * v + v, array) == 3 * Matrix.identity(2)
        assert hessian(lambda v: v @ v, array) == 2 * Matrix.identity(2)
    a = Matrix([[1, 2], [3, 4], [5, 6]])
    assert jacobian(lambda v: a @ v, Matrix.column([0, 0])) == a
    assert jacobian(lambda v: np.exp(v[0] * np.arange(3.0)), [0.0]) == Matrix.column([0, 1, 2])
    assert jacobian(lambda v: v[0], [1, 2, 3]) == Matrix.row([1, 0, 0])
    assert gradient(lambda v: v.pop() * v.pop(), [2, 3]) == Matrix.column([3, 2])
    assert hessian(lambda v: v.T @ a.T @ a @ v, Matrix.column([1, 1])) == 2 * a.T @ a
    assert hessian(lambda v: 5, [1, 2]) == hessian(sum, [1, 2]) == Matrix.zeros((2, 2))


def test_a_curve_has_derivatives_where_its_data_is_zero():
    def curves(v):
        return [(0 / v[0]) ** v[1], (0.0 * v[0]) ** v[1], sqrt(v[0] * 0 * v[1]), 0 ** v[1]]

    assert jacobian(curves, [2.0, 0.5]) == Matrix.zeros((4, 2))
    assert hessian(lambda v: sum(curves(v)), [2.0, 0.5]) == Matrix.zeros((2, 2))
    y = WengertList().variable(2.0) * 0
    assert (3 * y).derivatives()[y] == 3


@pytest.mark.parametrize("mode", [derivative, differentiate_in_reverse])
def test_a_quotient_keeps_its_slope_where_the_square_of_the_divisor_overflows(mode):
    for x in (-50.0, -400.0, -700.0):
        assert mode(lambda x: differentiation.log(1 / (1 + exp(-x))), x) == pytest.approx(1)


def test_custom_primitive_is_differentiated():
    softplus = primitive(lambda x: math.log1p(math.exp(x)), lambda x: 1 / (1 + exp(-x)))
    assert softplus(0) == math.log(2)
    assert jacobian(lambda v: softplus(2 * v[0]), [0.0])[0, 0] == 1
    assert hessian(lambda v: softplus(2 * v[0]), [0.0])[0, 0] == 1
    single_use = primitive(math.sin, math.cos)
    assert derivative(single_use, 0.0) == 1
    with pytest.raises(OperandError, match="lose the derivative"):
        hessian(lambda v: single_use(v[0]), [1.0])


def test_cleared_tape_rejects_old_records():
    tape = WengertList()
    old = tape.variable(3)
    square = old * old
    tape.clear()
    assert len(tape) == 0
    new = tape.variable(old.number)
    assert (new**3).derivatives()[new] == 27
    assert square.derivatives()[old] == 6
    for call in (lambda: old * new, lambda: new.derivatives()[old], lambda: tape.variable(old)):
        with pytest.raises(DomainError):
            call()


def test_copies_of_a_trace_mix_with_it():
    x = Trace.variable(3)
    assert (copy.deepcopy(x) * pickle.loads(pickle.dumps(x)) * x).derivative == 27


def leak_variable():
    numbers = []
    derivative(lambda x: numbers.append(x) or x, 1.0)
    return numbers[0]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: hessian(lambda v: abs(v[0]) ** 2, [0.0]), RangeError, "abs at 0"),
        (lambda: hessian(lambda v: v.norm() ** 2, Matrix.row([0, 0])), RangeError, "abs at 0"),
        (
            lambda: nest_derivatives([derivative] * 2, lambda x: abs(x) ** 2)(0),
            RangeError,
            "abs at 0",
        ),
        (lambda: hessian(lambda v: v[0] ** 1.5, [0.0]), DomainError, "does not exist"),
        (lambda: hessian(lambda v: v[0] ** v[1], [0.0, 1.0]), DomainError, "not defined"),
        (lambda: derivative(lambda x: sqrt(x * x), 0.0), DomainError, "derivative of sqrt"),
        (lambda: derivative(differentiation.asin, 1), DomainError, "derivative of asin"),
        (lambda: derivative(lambda x: differentiation.ln(x * x), 1e200), RangeError, "inf"),
        (lambda: jacobian(lambda v: [exp(v[0])], [1e3]), RangeError, "too large"),
        (lambda: jacobian(lambda v: v, [math.nan]), RangeError, "nan"),
        (lambda: derivative(math.sin, 1.0), OperandError, "in place of those of math"),
        (lambda: derivative(lambda x: leak_variable(), 1.0), DomainError, "separate calls"),
        (lambda: derivative(Trace.variable, 1.0), DomainError, "separate calls"),
        (lambda: Trace.variable(Trace.variable(1)), DomainError, "nest"),
        (lambda: Record.constant(WengertList().variable(1)), OperandError, ".number"),
        (lambda: hessian(lambda v: v, [1, 2]), ShapeError, "jacobian"),
        (lambda: jacobian(lambda m: m, Matrix.identity(2)), ShapeError, "2 x 2"),
        (lambda: jacobian(lambda v: v @ v.T, Matrix.column([1, 2])), ShapeError, "2 x 2"),
        (lambda: jacobian(lambda v: [], [1]), ShapeError, "no values"),
        (lambda: jacobian(lambda v: None, [1]), OperandError, "None"),
        (lambda: jacobian(lambda v: v, [1j]), OperandError, "complex"),
        (lambda: jacobian(lambda v: v, ["1"]), OperandError, "text"),
        (lambda: sin(Matrix([[1, 2]])), OperandError, "use map"),
        (lambda: primitive(sin, 1), OperandError, "two functions"),
    ],
)
def test_invalid_operations_raise_matrix_error(call, error, words):
    with pytest.raises(error, match=words):
        call()
    assert (Trace.variable(1) * Trace.variable(1)).derivative == 2  # no level was left open


def test_norm_has_second_derivatives_where_an_entry_is_zero():
    """The Hessian of |v| is (I - v v^T / |v|^2) / |v|."""
    v = Matrix.column([3.0, 0.0, 4.0])
    expected = (Matrix.identity(3) - v @ v.T / 25) / 5
    assert hessian(Matrix.euclidean_length, v).is_close(expected)
    assert hessian(lambda x: x.qr().r[0, 0], v).is_close(expected)
