"""inverse() is accurate or None, and the other eliminations agree with it."""

import math
from decimal import Decimal, FloatOperation, Inexact, localcontext
from fractions import Fraction

import numpy as np
import pytest
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from matrices import DomainError, Matrix, RangeError
from tests.matrices.builders import make_growth_matrix
from tests.support import (
    EPSILON,
    assert_is_inverse,
    assert_near,
    complexes,
    floats,
    generators,
    hilbert,
    integers,
    low_rank,
    rescaled,
    shuffled,
    times,
    true_inverse,
)


def make_low_rank_product(rng, size):
    return low_rank(rng, size, size, rng.randint(1, size - 1))


def make_decimal_entries(rng, size):
    return [[entry / 100 for entry in row] for row in low_rank(rng, size, size, size - 1, integers)]


def make_laplacian(rng, size):
    rows = [[0.0] * size for _ in range(size)]
    for row in range(size):
        for column in range(row):
            if column == row - 1 or rng.random() < 0.4:
                rows[row][column] = rows[column][row] = -(10 ** rng.uniform(-2, 2))
    for index, row in enumerate(rows):
        row[index] = -sum(row)
    return rows


def make_zero_block(rng, size):
    rows, height = floats(rng, size, size), rng.randint(1, size)
    for row in rows[:height]:
        row[: size + 1 - height] = [0.0] * (size + 1 - height)
    return shuffled(rng, rows)


def make_indicator_columns(rng, size):
    groups = rng.randint(1, size - 1)
    x = np.array(
        [
            [1.0, *(float(row % groups == group) for group in range(groups))]
            + [rng.gauss(5, 2) for _ in range(size - 1 - groups)]
            for row in range(40)
        ]
    )
    return (x.T @ x / 40).tolist()


def make_tiny_entries(rng, size):
    scale = 10.0 ** -rng.randint(15, 250)
    return [[entry * scale for entry in row] for row in floats(rng, size, size)]


def make_mixed_units(rng, size):
    return rescaled(rng, floats(rng, size, size), rng.choice([3, 12, 70]))


def make_sparse_mixed_units(rng, size):
    rows = [[entry * (rng.random() < 0.3) for entry in row] for row in floats(rng, size, size)]
    for index, row in enumerate(rows):
        row[index] = rng.uniform(1, 2)
    return rescaled(rng, shuffled(rng, rows), rng.choice([3, 12, 70]))


def make_scaled_hilbert(rng, size):
    return rescaled(rng, hilbert(rng.randint(2, 9)), rng.choice([0, 12]))


def make_calendar_years(rng, size):
    first = rng.randint(1900, 2030)
    x = [[1.0, float(year), float(year**2)] for year in range(first, first + rng.randint(5, 60))]
    return times(list(zip(*x)), x)


def make_triangular(rng, size):
    large = 10.0 ** rng.randint(1, 12)
    rows = [
        [rng.uniform(-large, large) for _ in range(row)] + [1.0] + [0.0] * (size - row - 1)
        for row in range(size)
    ]
    return rng.choice([rows, [list(row) for row in zip(*rows)], shuffled(rng, rows)])


@pytest.mark.parametrize("power", [0, 12])
@pytest.mark.parametrize(
    "make",
    [
        make_low_rank_product,
        make_decimal_entries,
        make_laplacian,
        make_zero_block,
        make_indicator_columns,
    ],
)
def test_singular_matrices_have_no_inverse(make, power):
    for rng in generators(2000):
        rows = rescaled(rng, make(rng, rng.randint(2, 7)), power)
        assert Matrix(rows).inverse() is None, rows


@pytest.mark.parametrize(
    "make",
    [
        make_tiny_entries,
        make_mixed_units,
        make_sparse_mixed_units,
        make_scaled_hilbert,
        make_calendar_years,
        make_triangular,
    ],
)
def test_ill_conditioned_matrices_have_accurate_inverses(make):
    for rng in generators(2000):
        rows = make(rng, rng.randint(2, 6))
        inverse = Matrix(rows).inverse()
        assert inverse is not None, rows
        assert_is_inverse(inverse, rows, 1e-10)


@pytest.mark.parametrize(
    "make", [make_low_rank_product, make_laplacian, make_zero_block, make_indicator_columns]
)
def test_large_singular_matrices_have_no_inverse(make):
    for rng in generators(6):
        assert Matrix(rescaled(rng, make(rng, 30), rng.choice([0, 12]))).inverse() is None


@pytest.mark.parametrize("make", [make_triangular, make_sparse_mixed_units])
def test_large_ill_conditioned_matrices_have_accurate_inverses(make):
    for rng in generators(6):
        rows = make(rng, 16)
        assert_is_inverse(Matrix(rows).inverse(), rows, 1e-10)


@pytest.mark.parametrize("entries", [floats, complexes])
def test_rank_does_not_depend_on_units(entries):
    for rng in generators(400):
        height, width = rng.randint(1, 7), rng.randint(1, 7)
        rank = rng.randint(0, min(height, width))
        m = Matrix(
            rescaled(rng, low_rank(rng, height, width, rank, entries), rng.choice([0, 12, 60]))
        )
        assert m.rank() == len(m.rref().pivots) == len(m.column_space()) == rank
        assert len(m.null_space()) == width - rank
        for vector in m.null_space():
            assert (
                abs(np.array(m @ vector)) <= 1e-9 * abs(np.array(m)) @ abs(np.array(vector))
            ).all()


def test_eliminations_agree_on_nearly_singular_matrices():
    outcomes = set()
    for rng in generators(300):
        size, gap = rng.randint(2, 6), 10 ** rng.uniform(-17, -3)
        m = Matrix(low_rank(rng, size, size, size - 1)) + gap * Matrix(floats(rng, size, size))
        invertible = m.inverse() is not None
        assert invertible == (m.rank() == size) == (m.determinant() != 0) == (not m.null_space())
        assert (
            invertible
            == (m.solve([1] * size) is not None)
            == (m.lu().solve([1] * size) is not None)
        )
        assert (
            invertible
            == (m.qr().solve([1] * size) is not None)
            == (m.condition_number() < math.inf)
        )
        outcomes.add(invertible)
    assert outcomes == {True, False}


def test_float_systems_have_solutions_only_if_consistent():
    for rng in generators(300):
        size = rng.randint(2, 6)
        rank = rng.randint(1, size - 1)
        both = Matrix(rescaled(rng, low_rank(rng, size, size + 1, rank), rng.choice([0, 12])))
        a, b = both[:, :size], both[:, size]
        particular, directions = a.solutions(b)
        assert len(directions) == size - rank
        assert (a @ particular).is_close(b)
        assert a.solutions(b.map(lambda entry, rng=rng: entry * rng.uniform(1, 1.001))) is None


def test_an_exact_matrix_stays_exact_beside_any_right_hand_side():
    for rng in generators(60):
        size = rng.choice([2, 4, 10])
        singular = Matrix(low_rank(rng, size, size, size - 1, integers))
        hard = Matrix.from_fn((13, 13), lambda r, c: Fraction(1, r + c + 1))
        entries = rng.choice([floats, complexes])
        b = singular @ Matrix(entries(rng, size, 1))
        assert (singular @ singular.solutions(b).particular).is_close(b)
        assert singular.solutions(b + Matrix(entries(rng, size, 1)) / 1000) is None
    assert_near(hard.solve([1j] * 13), 1j * hard.solve([1] * 13), 1e-15)


def test_pivot_growth_does_not_reduce_accuracy():
    size = 60
    m = Matrix.from_fn((size, size), lambda r, c: 1.0 if c in (r, size - 1) else -1.0 * (c < r))
    x = Matrix.column([math.sin(index + 1) for index in range(size)])
    assert m.solve(m @ x).is_close(x, rel_tol=1e-12)


def test_banded_matrices_have_accurate_inverses():
    for rng in generators(6):
        size, width = rng.randint(20, 30), rng.randint(0, 2)
        rows = [
            [rng.uniform(-1, 1) * (abs(r - c) <= width) for c in range(size)] for r in range(size)
        ]
        assert_is_inverse(Matrix(rows).inverse(), rows, 1e-10)


def test_small_entry_is_preserved_by_large_cancellation():
    rows = [[1.0, 1.0, 1.0], [1.0, 1e-200, 0.0], [1.0, 0.0, 1e-200]]
    assert_near(Matrix(rows).inverse(), true_inverse(rows), 1e-14)


def test_decimal_rank_uses_the_context_precision():
    with localcontext(prec=50):
        third = Decimal(1) / 3
        assert Matrix([[third, 1], [1, 3]]).inverse() is None
        m = Matrix.from_fn((20, 20), lambda r, c: Decimal(1) / (r + c + 1))
        assert abs(m.inverse()[0, 0] - 400) < Decimal("1e-18")
        expected = [[Decimal(3) / 7, Decimal(-1) / 7], [Decimal(-2) / 7, Decimal(3) / 7]]
        assert Matrix([[Decimal(3), 1], [2, 3]]).inverse().to_list() == expected


@pytest.mark.parametrize("bad", [math.nan, math.inf, Decimal("NaN"), complex(0, math.inf)])
@pytest.mark.parametrize(
    "name",
    [
        "inverse",
        "determinant",
        "rank",
        "rref",
        "null_space",
        "lu",
        "qr",
        "cholesky",
        "ldlt",
        "svd",
        "eigen",
        "norm",
        "trace",
        "pseudo_inverse",
        "exact",
        "characteristic_polynomial",
    ],
)
def test_nan_and_infinity_are_refused_with_their_position(name, bad):
    with pytest.raises(DomainError, match="row 1, column 0"):
        getattr(Matrix([[1, 2], [bad, 4]]), name)()


def test_answers_outside_the_range_of_floats_are_refused():
    for scale in (1e200, 1e-200):
        with pytest.raises(RangeError, match="outside the range"):
            Matrix.diagonal(scale, (2, 2)).determinant()
    with pytest.raises(RangeError):
        Matrix([[1e-320]]).inverse()
    assert Matrix.diagonal(1e200, (2, 2)).exact().determinant() == Fraction(10) ** 400


@pytest.mark.parametrize(
    "m",
    [
        Matrix([[1 + 2e-14, 1 + 3e-14, 2, -2], [1 + 2e-14, 1, 0, -1], [1, 1, 0, -2]]),
        Matrix.from_fn((8, 200), lambda row, column: (1 + column / 199) ** row),
        Matrix.from_fn((9, 100), lambda row, column: (column / 99) ** row),
        Matrix.from_fn(
            (20, 120), lambda row, column: math.exp(-((row / 19 - column / 119) ** 2) / 0.02)
        ),
        Matrix([[0, 3e-9, 3e7, 1e9], [3e-9, 0.01, 1e-4, 0]]),
        Matrix([[0, 1, 0], [1, 1e70, 0]]),
    ],
    ids=lambda m: str(m.shape),
)
def test_nearly_dependent_leading_columns_do_not_reduce_rank(m):
    assert (
        m.rank()
        == m.T.rank()
        == len(m.rref().pivots)
        == m.columns() - len(m.null_space())
        == m.rows()
    )
    b = Matrix.column(math.sin(row + 1) for row in range(m.rows()))
    exact = m.map(Fraction).pseudo_inverse()
    assert_near(m.pseudo_inverse(), exact, 1e-9)
    assert_near(m.T.pseudo_inverse(), exact.T, 1e-9)
    assert_near(m.least_squares(b), exact @ b.map(Fraction), 1e-9)
    particular = m.solutions(b).particular
    residual = m.map(Fraction) @ particular.map(Fraction) - b.map(Fraction)
    # Rounding x to floats moves each term of a row by its last digit, and no more.
    terms = np.array(m.map(abs) @ particular.map(abs))
    assert (abs(np.array(residual.map(float))) <= EPSILON * terms).all()


def test_decimal_traps_do_not_affect_float_results():
    rows = [[1, 1], [1, 1 + 1e-10]]
    with localcontext(prec=3, traps=[FloatOperation, Inexact]):
        inverse, factors = Matrix(rows).inverse(), Matrix(rows).ldlt()
    assert_near(inverse, true_inverse(rows), 1e-15)
    assert factors.diagonal[1, 1] == rows[1][1] - 1


def test_decimal_determinant_does_not_underflow():
    with pytest.raises(RangeError):
        Matrix.diagonal(Decimal("1e-999999"), (2, 2)).determinant()


def test_determinant_is_accurate_when_partial_products_overflow():
    for rng in generators(300):
        count = rng.randint(1, 6)
        # Rows within 1e100 of 1 are eliminated in floats, and four such pivots overflow.
        powers = [rng.randint(*rng.choice([(80, 99), (100, 250)])) for _ in range(count)]
        powers = rng.choice([powers, [rng.randint(90, 99) for _ in range(4)]])
        scales = [10.0**power for power in powers] + [10.0**-power for power in powers]
        m = Matrix.from_diagonal(scales) @ (
            Matrix(floats(rng, len(scales), len(scales))) + 9 * Matrix.identity(len(scales))
        )
        exact = DomainMatrix.from_list([[x.as_integer_ratio() for x in row] for row in m], QQ).det()
        assert (m.determinant(), m.T.determinant()) == pytest.approx(
            [int(exact.numerator) / int(exact.denominator)] * 2, rel=1e-10, abs=0
        )


def test_inverse_is_accurate_when_a_pivot_would_overflow():
    inverse = make_growth_matrix(8, 2e306).inverse()
    assert inverse[7, 0] == pytest.approx(2.5e-307, rel=1e-9, abs=0)


def test_null_space_has_small_residuals_beside_a_barely_significant_pivot():
    for rng in generators(200):
        size = rng.randint(3, 6)
        rows = low_rank(rng, size, size, 1)
        for index, row in enumerate(rows):
            row[index] += 6e-16
        matrix = Matrix(rows)
        for vector in matrix.null_space():
            assert (matrix @ vector).norm() <= 1e-13 * matrix.norm() * vector.norm()


def test_null_space_has_small_residuals_when_a_singular_value_is_near_the_threshold():
    for rng in generators(300):
        size = rng.randint(4, 7)
        u, values, vt = np.linalg.svd(floats(rng, size, size))
        values[-2:] = 10 ** rng.uniform(-14.5, -12.5), 0
        matrix = Matrix(u * values @ vt)
        for vector in matrix.null_space():
            assert (matrix @ vector).norm() <= 1e-10 * vector.norm()
