"""Both modes against each other and against finite differences."""

import math
from fractions import Fraction

import pytest

from matrices import LimitError, Matrix, MatrixError, mean, softmax, variance
from matrices.differentiation import (
    Trace,
    WengertList,
    derivative,
    gradient,
    sin,
)
from tests.matrices.builders import make_growth_matrix
from tests.matrices.differentiation.expressions import make_expression
from tests.support import assert_near, floats, generators, integers, low_rank, times, true_inverse


def check_gradient(function, m):
    def along(row, column):
        unit = Matrix.from_fn(m.size(), lambda r, c: int((r, c) == (row, column)))
        return lambda step: function(m + unit * step)

    reverse = gradient(function, m)
    forward = Matrix.from_fn(m.size(), lambda r, c: derivative(along(r, c), 0.0))
    numeric = Matrix.from_fn(m.size(), lambda r, c: (along(r, c)(1e-6) - along(r, c)(-1e-6)) / 2e-6)
    assert reverse.is_close(forward, rel_tol=1e-11, abs_tol=1e-13)
    assert reverse.is_close(numeric, rel_tol=1e-6, abs_tol=1e-7)


def test_gradients_of_random_expressions_match_finite_differences():
    for rng in generators(300):
        check_gradient(make_expression(rng, 4), Matrix(floats(rng, 1, 3)))


def compute_weighted_sum(m):
    return sum(entry * math.sin(index + 1) for index, entry in enumerate(m.row_major_iter()))


@pytest.mark.parametrize(
    "function",
    [
        lambda m: compute_weighted_sum(m @ m.T),
        lambda m: compute_weighted_sum(m.inverse()),
        lambda m: compute_weighted_sum(m**-2),
        lambda m: m.determinant(),
        lambda m: compute_weighted_sum(m.solve([1.0] * m.rows())),
        lambda m: compute_weighted_sum((Matrix.identity(m.rows()) * 2.0).solve(m)),
        lambda m: compute_weighted_sum((m @ m.T).cholesky()),
        lambda m: compute_weighted_sum((m @ m.T).ldlt().lower),
        lambda m: compute_weighted_sum(m.qr().q) + compute_weighted_sum(m.qr().r),
        lambda m: compute_weighted_sum(m.vstack(m.T).qr().q),
        lambda m: compute_weighted_sum(m.vstack(m.T).least_squares([1] * 2 * m.rows())),
        lambda m: m.norm() + m.trace() + variance(m[0]) + mean(m[0]) + softmax(m[0])[0],
    ],
)
def test_derivatives_flow_through_matrices_even_where_entries_are_zero(function):
    for rng in generators(12):
        size, density = rng.randint(1, 4), rng.choice([0, 0.5, 1])
        m = Matrix(floats(rng, size, size)).map(
            lambda entry, rng=rng, density=density: entry * (rng.random() < density)
        )
        check_gradient(function, m + Matrix.identity(size) * rng.choice([3, -3]))


def test_gradient_of_the_determinant_is_the_cofactor_matrix():
    for rng in generators(100):
        size = rng.randint(1, 5)
        m = Matrix(floats(rng, size, size))
        assert gradient(Matrix.determinant, m).is_close(m.determinant() * m.inverse().T)
        singular = Matrix(low_rank(rng, size, size, max(size - rng.randint(1, 2), 0), integers))
        assert gradient(Matrix.determinant, singular) == singular.adjugate().T
        assert gradient(Matrix.determinant, singular * 0.1).is_close(
            (singular * Fraction(1, 10)).adjugate().T, abs_tol=1e-8
        )


def test_dual_numbers_use_the_float_rank_criterion():
    m = Matrix.parse("1 2 3; 4 5 6; 7 8 9") * 0.1
    assert m.map(Trace.variable).inverse() is m.map(WengertList().variable).inverse() is None


def test_long_chain_does_not_exhaust_the_stack():
    tape = WengertList()
    x = y = tape.variable(1.0)
    for _ in range(200_000):
        y = y + x
    assert y.derivatives()[x] == 200_001
    assert len(tape) == 200_001


def test_comparisons_and_constants_use_the_primal_value():
    x = Trace.variable(2.0)
    assert 1 < x <= Trace.constant(2) < 3.0
    assert (max(x, 1.0) * 3).derivative == 3
    assert derivative(lambda x: 5, 1.0) == 0
    assert derivative(lambda x: x**2, -3) == -6
    assert gradient(lambda m: 5, Matrix([[1.0]])) == Matrix([[0]])


@pytest.mark.parametrize(
    "call",
    [
        lambda: WengertList().variable(1) + WengertList().variable(1),
        lambda: Matrix([[WengertList().variable(1)]]) @ Matrix([[WengertList().variable(1)]]),
        lambda: WengertList().variable(1).derivatives()[WengertList().variable(1)],
        lambda: Trace.variable(1) * WengertList().variable(1),
        lambda: Trace.variable(0.0).sqrt(),
        lambda: Trace.variable(-1.0).ln(),
        lambda: Trace.variable(-1.0) ** 0.5,
        lambda: 1 / Trace.variable(0),
    ],
)
def test_invalid_operations_raise_matrix_error(call):
    with pytest.raises(MatrixError):
        call()


def test_gradient_of_determinant_is_accurate_when_partial_products_overflow():
    actual = gradient(Matrix.determinant, Matrix.from_diagonal([1e200, 1e200, 1e-200, 1e-200]))
    diagonal = [actual[index, index] for index in range(4)]
    assert diagonal == pytest.approx([1e-200, 1e-200, 1e200, 1e200], rel=1e-12, abs=0)


def test_dual_solution_is_accurate_despite_pivot_growth():
    matrix, b = make_growth_matrix(60, 1.0), [math.sin(index) for index in range(60)]
    expected = times(true_inverse(matrix.to_list()), [[entry] for entry in b])
    assert_near(matrix.map(Trace.constant).solve(b).map(lambda x: x.number), expected, 1e-13)


def test_derivatives_nest_up_to_the_limit():
    def differentiate(function, order):
        if order == 0:
            return function
        return lambda x: derivative(differentiate(function, order - 1), x)

    assert differentiate(lambda x: x**10, 10)(1) == math.factorial(10)
    with pytest.raises(LimitError, match="10"):
        differentiate(sin, 20)(1.0)


def test_derivative_of_solve_is_accurate_despite_pivot_growth():
    matrix, b = make_growth_matrix(60, 1.0), Matrix.column(math.sin(i + 1) for i in range(60))
    assert derivative(lambda t: matrix.solve(b * t), 0.0).is_close(matrix.solve(b))


@pytest.mark.parametrize(
    "method",
    [
        Matrix.inverse,
        lambda m: m.solve([0, 1]),
        lambda m: m.hstack(Matrix.column([0, 1])).rref().matrix,
    ],
)
def test_elimination_derivative_does_not_depend_on_row_units(method):
    rows, direction = Matrix([[1e-20, 2e-20], [1.5, 3.5]]), Matrix([[1e-20, 0.0], [0.0, 0.0]])
    expected = derivative(lambda t: method(rows.map(Fraction) + direction.map(Fraction) * t), 0)
    actual = derivative(lambda t: method(rows + direction * t), 0.0)
    assert actual.is_close(expected)
