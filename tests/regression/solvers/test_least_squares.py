"""Fits: their digits and their refusals."""

import math
import pickle
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from operator import mul

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from matrices import Matrix
from regression import (
    BasisRegression,
    DataError,
    LinearRegression,
    NotFittedError,
    PolynomialRegression,
    RegressionError,
    UndefinedError,
    UndeterminedError,
)
from regression.solvers import least_squares
from tests.regression import nist
from tests.regression.support import (
    generate_linear_data,
    solve_exactly,
)
from tests.support import HARD_CASES, assert_near, floats, generators


@pytest.fixture(params=["by size", "all as wide fits"])
def route(request, monkeypatch):
    """Run a test twice. The second time, check that every fit took the route of the wide ones."""
    if request.param == "by size":
        return
    monkeypatch.setattr(least_squares, "_MAX_EXACT_WORK", -1)
    monkeypatch.delattr(Matrix, "inverse")  # so that no fit can take the exact route


both_routes = pytest.mark.usefixtures("route")


@pytest.mark.parametrize(
    "case", [case for case in HARD_CASES if case["op"] == "fit"], ids=lambda case: case["name"]
)
@both_routes
def test_hard_cases_match_expected_values(case):
    given = case["input"]
    model = (
        PolynomialRegression(given["degree"])
        if "degree" in given
        else LinearRegression(fit_intercept=given.get("intercept", True))
    )
    if "refuse" in case["expect"]:
        with pytest.raises(ValueError, match=r"collinear|constant"):
            model.fit(given["x"], given["y"])
        return
    model.fit(given["x"], given["y"], given.get("weights"))
    for name, expected in case["expect"].items():
        if name == "predictions":
            assert_near(model.predict(given["x"]), expected, case["rtol"])
        else:
            found = getattr(model, name.replace("coefficients", "parameters"))
            assert found == pytest.approx(expected, rel=case["rtol"], abs=0)


@pytest.mark.parametrize(("number", "needed"), [(float, 13), (Decimal, 14.2)])
@pytest.mark.parametrize("name", nist.DEGREES)
@both_routes
def test_nist_fits_have_the_certified_digits(name, number, needed):
    data = nist.read_dataset(name)
    model = (
        PolynomialRegression(nist.DEGREES[name])
        if nist.DEGREES[name] > 1
        else LinearRegression(fit_intercept=name != "NoInt1")
    )
    model.fit(
        [list(map(number, row[1:])) for row in data.rows], [number(row[0]) for row in data.rows]
    )
    assert nist.count_digits(model.parameters, data.parameters) >= needed
    if number is Decimal:
        found = [*model.standard_errors, model.residual_standard_error, model.r_squared]
        assert (
            nist.count_digits(
                found, [*data.standard_errors, data.residual_standard_error, data.r_squared]
            )
            >= 13
        )


@both_routes
def test_parameters_are_correctly_rounded_in_any_units():
    for rng in generators(60):
        width = rng.randint(1, 5)
        x, y = generate_linear_data(rng, width + rng.randint(1, 20), width)
        units = [(10.0 ** rng.randint(-100, 100), rng.choice([0, 1e9])) for _ in range(width)]
        x = [[(value + offset) * unit for value, (unit, offset) in zip(row, units)] for row in x]
        x[0][0] *= rng.choice([1, 1e-200])
        expected = solve_exactly([[1, *row] for row in x], y)
        assert LinearRegression().fit(x, y).parameters == list(map(float, expected))


@both_routes
def test_high_degree_in_calendar_years_is_correctly_rounded():
    for rng in generators(10):
        degree, x = rng.randint(2, 10), [1990 + 30 * rng.random() for _ in range(25)]
        y = [math.sin(value / 4) for value in x]
        design = [[Fraction(value) ** power for power in range(degree + 1)] for value in x]
        expected = solve_exactly(design, y)
        model = PolynomialRegression(degree).fit(x, y)
        assert model.parameters == list(map(float, expected))
        assert model.predict(x) == [
            float(sum(map(Fraction.__mul__, row, expected))) for row in design
        ]


@both_routes
def test_a_perfect_fit_has_exact_zeros():
    x = [[row**power % 17 for power in range(1, 7)] for row in range(30)]
    model = LinearRegression().fit(x, [row[0] / Fraction(3) for row in x])
    assert model.parameters == [0, 1 / 3, 0, 0, 0, 0, 0]
    assert (model.residual_standard_error, model.r_squared) == (0, 1)
    with pytest.raises(UndefinedError, match="perfect"):
        _ = model.p_values


@pytest.mark.parametrize(
    ("x", "y", "weights", "words"),
    [
        ([1, 2, 3], [1, 2], None, "x has 3 rows, but y has 2"),
        ([], [], None, "no rows"),
        ([1, 2], [1, 2], [0, 0], "no rows"),
        ([1], [1], None, "too few rows"),
        ([1, math.nan], [1, 2], None, "x in row 1 is NaN"),
        ({"dose": [1, 2]}, [math.inf, 2], None, "y in row 0 is infinite"),
        ({"dose": [1, "2"]}, [1, 2], None, "dose in row 1 is text"),
        ([1, None], [1, 2], None, "row 1 is missing; leave that row out"),
        ([1, 2j], [1, 2], None, "complex"),
        ("12", [1, 2], None, "sequence of numbers"),
        ([[1, 2], [3]], [1, 2], None, "row 1 of x has 1"),
        ([1, 2], [1, 2], [1, -1], "row 1, the weight -1 is negative"),
        ([1, 2], [1, 2], [1], "weights has 1"),
        ([1, Decimal("1e999999999")], [1, 2], None, "limit"),
        ([0.3, 0.1 + 0.2, 0.3], [1, 2, 3], None, "constant"),
        ({"a": [1, 2, 3, 5], "b": [0, 0, 0, 0]}, [1, 2, 3, 4], None, "'b' is constant"),
        (
            {"a": [1, 2, 3, 5], "b": [1, 0, 0, 1], "c": [2, 4, 6, 10]},
            [1, 2, 3, 4],
            None,
            "^'a' and 'c' are collinear",
        ),
    ],
)
@both_routes
def test_bad_data_names_the_cause_and_changes_nothing(x, y, weights, words):
    model = LinearRegression().fit([0, 1], [0, 2])
    with pytest.raises(ValueError, match=words):
        model.fit(x, y, weights)
    assert model.parameters == [0, 2]


@pytest.mark.parametrize(
    "store",
    [
        list,
        lambda values: np.array(values, dtype=np.float32),
        lambda values: [Decimal(f"{v:.15g}") for v in values],
        lambda values: [Decimal(repr(v)) for v in values],
        lambda values: [Decimal(f"{v:.18e}") for v in values],
    ],
)
@both_routes
def test_a_total_beside_its_parts_is_collinear_despite_rounding(store):
    for rng in generators(40):
        a, b, other, y = floats(rng, 4, rng.randint(6, 40))
        x = {"a": a, "other": other, "b": b, "total": [p + q for p, q in zip(a, b)]}
        with pytest.raises(UndeterminedError, match=r"^'a', 'b' and 'total' are collinear"):
            LinearRegression().fit({name: store(values) for name, values in x.items()}, y)


@both_routes
def test_exact_input_is_not_mistaken_for_rounding():
    assert LinearRegression().fit([10**30 + step for step in range(3)], [0, 1, 2]).coefficient == 1
    assert (
        LinearRegression()
        .fit([Decimal(10**20) + Decimal(step) / 10 for step in range(9)], range(9))
        .coefficient
        == 10
    )


@both_routes
def test_too_few_distinct_values_raise_an_error():
    for x in ([1, 1, 2, 2], [0.3, 0.1 + 0.2, 2, 2]):
        with pytest.raises(UndeterminedError, match="too few distinct values"):
            PolynomialRegression(2).fit(x, [1, 2, 3, 4])


@pytest.mark.parametrize(
    "make",
    [
        lambda: PolynomialRegression(10**6),
        lambda: PolynomialRegression(-1),
        lambda: PolynomialRegression(1.5),
        lambda: LinearRegression(ridge=-1),
        lambda: LinearRegression(ridge=math.nan),
        lambda: BasisRegression([1]),
    ],
)
def test_invalid_setting_raises_an_error(make):
    with pytest.raises(RegressionError):
        make()


def test_unfitted_model_has_no_parameters_and_raises():
    model = LinearRegression()
    assert model.intercept is model.coefficient is model.coefficients is model.parameters is None
    for call in (
        lambda: model.predict(1),
        lambda: model.evaluate([1], [1]),
        model.summary,
        lambda: model.r_squared,
    ):
        with pytest.raises(NotFittedError):
            call()


@pytest.mark.parametrize("fit_intercept", [True, False])
@both_routes
def test_ridge_agrees_with_scikit_learn(fit_intercept):
    for rng in generators(20):
        x, y = generate_linear_data(rng, rng.randint(2, 30), 4)
        x, ridge, weights = (
            [[*row, row[0]] for row in x],
            10 ** rng.uniform(-2, 2),
            [rng.random() for _ in y],
        )
        model = LinearRegression(ridge=ridge, fit_intercept=fit_intercept).fit(x, y, weights)
        peer = Ridge(ridge, fit_intercept=fit_intercept).fit(x, y, weights)
        assert_near([model.intercept, *model.coefficients], [peer.intercept_, *peer.coef_], 1e-9)


@both_routes
def test_basis_functions_recover_their_coefficients():
    x = [0.5 * step for step in range(1, 12)]
    model = BasisRegression([math.sin, math.log]).fit(
        x, [1 + 2 * math.sin(v) - math.log(v) for v in x]
    )
    assert model.parameters == pytest.approx([1, 2, -1])
    assert model.parameter_names == ["intercept", "sin", "log"]
    with pytest.raises(DataError, match="log has no value at x = -1"):
        model.predict(-1)
    area = BasisRegression({"area": math.prod}, fit_intercept=False).fit([[1, 2], [3, 4]], [4, 24])
    assert area.predict([5, 5]) == 50
    with pytest.raises(RegressionError, match="differ"):
        model.merge(BasisRegression([math.cos, math.log]).fit(x, x))


@pytest.mark.parametrize("width", [1, 9])
@both_routes
def test_order_and_chunks_change_no_bit(width):
    for rng in generators(3):
        x, y = generate_linear_data(rng, 200, width)
        y[3], x[7][0] = 1e-300, 5
        rows = [(row, value, rng.choice([0, 1, rng.random()])) for row, value in zip(x, y)]
        whole = LinearRegression().fit(*zip(*rows))
        rng.shuffle(rows)
        cuts = [0, 1, *sorted(rng.sample(range(2, 200), 5)), 200]
        chunks = [list(zip(*rows[start:stop])) for start, stop in pairwise(cuts)]
        streamed = LinearRegression().partial_fit([], [])
        for chunk in chunks:
            streamed.partial_fit(*chunk).partial_fit([], [])
        parts = [
            pickle.loads(pickle.dumps(LinearRegression().partial_fit(*chunk))) for chunk in chunks
        ]
        for model in (streamed, reduce(LinearRegression.merge, parts)):
            assert (model.parameters, model.standard_errors, model.aic, model.rows) == (
                whole.parameters,
                whole.standard_errors,
                whole.aic,
                whole.rows,
            )


@both_routes
def test_large_fits_match_numpy():
    rng = next(generators(1))
    for rows, width in ((9000, 2), (120, 40)):
        x, y = generate_linear_data(rng, rows, width)
        model = LinearRegression().fit(x, y)
        design = np.c_[np.ones(rows), x]
        expected = np.linalg.lstsq(design, y, rcond=None)[0]
        assert_near(model.parameters, expected, 1e-12)
        assert_near(model.residuals(x, y), y - design @ expected, 1e-12)
    for extra in (lambda row: row[3] + row[30], lambda row: 2 * row[3]):
        with pytest.raises(UndeterminedError, match=r"^'x3'.*'x40' are collinear"):
            LinearRegression().fit([[*row, extra(row)] for row in x], y)


@both_routes
def test_tiny_parameters_and_residuals_keep_their_digits():
    for rng in generators(10):
        x = floats(rng, 12, 3)
        tiny = Fraction(1, 10 ** rng.randint(10, 250))
        y = [Fraction(a) / 3 + tiny * (Fraction(b) + rng.randint(-9, 9)) for a, b, _ in x]
        design = [[1, *map(Fraction, row)] for row in x]
        expected = solve_exactly(design, y)
        residuals = [value - sum(map(mul, row, expected)) for row, value in zip(design, y)]
        model = LinearRegression().fit(x, y)
        assert model.parameters == list(map(float, expected))
        assert model.residuals(x, y) == list(map(float, residuals))
        assert model.residual_standard_error == pytest.approx(
            math.hypot(*residuals) / 8**0.5, rel=1e-14, abs=0
        )


def test_wide_fits_have_the_same_uncertainty_as_exact_ones(monkeypatch):
    for rng in generators(15):
        x = [rng.choice([0, 2000]) + 30 * rng.random()]
        x += [x[0] + 30 * rng.random() for _ in range(20)]
        y, weights = floats(rng, 1, 21)[0], [rng.random() for _ in x]
        degree, results = rng.randint(1, 6), []
        for max_work in (math.inf, -1):
            monkeypatch.setattr(least_squares, "_MAX_EXACT_WORK", max_work)
            model = PolynomialRegression(degree).fit(x, y, weights)
            results.append((model.standard_errors, model.confidence_intervals(x), model.summary()))
        assert results[0] == results[1]


def test_a_full_set_of_dummies_is_named():
    x = {f"d{group}": [int(row % 40 == group) for row in range(120)] for group in range(40)}
    with pytest.raises(UndeterminedError, match=r"^the intercept, 'd0', .* 32 more and 'd39' are"):
        LinearRegression().fit({"t": [math.sin(row) for row in range(120)], **x}, range(120))
