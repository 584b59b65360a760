"""Diagnostics, robust errors and comparisons where statsmodels is no guide, and their plots."""

import math
from fractions import Fraction

import numpy as np
import pytest
from matplotlib.figure import Figure

import regression
from matrices import Matrix
from regression import (
    DataError,
    LinearRegression,
    MissingWeightError,
    PolynomialRegression,
    RegressionError,
    UndefinedError,
    compare,
    fit,
    plot,
)
from tests.regression.support import (
    DATA,
    generate_table,
    select_rows,
)

X, Y = DATA["x"], DATA["y"]


def test_a_polynomial_in_calendar_years_loses_no_digit():
    """Shifting x changes none of these figures, and near 0 the fit is an easy one."""
    near, far = ([start + step for step in range(60)] for start in (-30, 1990))
    easy, hard = (PolynomialRegression(6).fit(x, Y) for x in (near, far))
    assert vars(hard.diagnostics(far, Y)) == vars(easy.diagnostics(near, Y))
    for options in {"kind": "HC3"}, {"kind": "HAC", "lags": 4}:
        highest = easy.robust(near, Y, **options).standard_errors[-1]
        assert hard.robust(far, Y, **options).standard_errors[-1] == pytest.approx(highest, 1e-14)


@pytest.mark.parametrize("scale", [2.0**-700, 2.0**700])
def test_units_do_not_matter(scale):
    y = [value * scale for value in Y]
    plain, scaled = LinearRegression().fit(X, Y), LinearRegression().fit(X, y)
    assert scaled.robust(X, y).t_values == plain.robust(X, Y).t_values
    assert scaled.diagnostics(X, y).cooks_distance == plain.diagnostics(X, Y).cooks_distance


def test_a_huge_outlier_is_measured_by_the_fit_without_it():
    y = [1e12, *Y[1:]]
    others = LinearRegression().fit(X[1:], y[1:])
    low, high = others.prediction_interval(X[0])
    t = (
        others.t_values[1]
        / others.parameters[1]
        * (others.parameter_intervals()[1][1] - others.parameters[1])
    )
    expected = (y[0] - others.predict(X[0])) / ((high - low) / 2 / t)
    found = LinearRegression().fit(X, y).diagnostics(X, y)
    assert found.studentized_residuals[0] == pytest.approx(expected, 1e-12)
    x, y = [1, 2, 3, 4], [1, 2, 3, 9]
    assert LinearRegression().fit(x, y).diagnostics(x, y).studentized_residuals[3] == math.inf


def test_lags_reach_across_chunks():
    y = [row * row % 11 for row in range(1100)]
    e = [value - Fraction(sum(y), 1100) for value in y]
    lagged = [(Matrix.row(e[k:]) @ Matrix.column(e[: 1100 - k])).scalar() for k in range(3)]
    expected = math.sqrt(lagged[0] + 4 * lagged[1] / 3 + 2 * lagged[2] / 3) / 1100
    robust = fit("y ~ 1", {"y": y}).robust({"y": y}, kind="HAC", lags=2)
    assert robust.standard_errors == [pytest.approx(expected, 1e-14)]


@pytest.mark.parametrize(
    "levels", ["ab", [f"n{level}" for level in range(40)]], ids=["narrow", "wide"]
)
def test_only_row_of_a_level_has_leverage_one(levels):
    data = generate_table(120, levels)
    data["g"][5] = "alone"
    model = fit("y ~ x * z + g - 1" if len(levels) == 2 else "y ~ x * g - x:g + poly(x, 9)", data)
    found = model.diagnostics(data)
    assert (found.leverage[5], found.studentized_residuals[5], found.cooks_distance[5]) == (
        1,
        None,
        None,
    )
    assert "must pass through: 5" in found.summary()
    with pytest.raises(UndefinedError, match="row 5 has leverage 1"):
        model.robust(data)
    with pytest.raises(UndefinedError, match=r"'g\[alone\]' zero variance"):
        fit("y ~ g - 1", data).robust(data, "HC1")


def test_diagnostics_require_the_fitted_rows():
    model, weighted = LinearRegression().fit(X, Y), LinearRegression().fit(X, Y, DATA["z"])
    for check in "diagnostics", "robust":
        with pytest.raises(DataError, match="the 60 fitted rows, but got 59"):
            getattr(model, check)(X[1:], Y[1:])
        with pytest.raises(DataError, match="not the rows"):
            getattr(model, check)(X, Y[::-1])
        with pytest.raises(MissingWeightError):
            getattr(weighted, check)(X, Y)
        with pytest.raises(UndefinedError, match="ridge"):
            getattr(LinearRegression(ridge=1).fit(X, Y), check)(X, Y)
        with pytest.raises(UndefinedError, match="perfect"):
            getattr(LinearRegression().fit(X, X), check)(X, X)
    for options in {"kind": "HC9"}, {"kind": "HAC"}, {"lags": 1}, {"kind": "HAC", "lags": 60}:
        with pytest.raises(RegressionError, match=r"HC3|lags"):
            model.robust(X, Y, **options)


def test_compare_needs_nested_models_of_the_same_rows():
    line, parabola = LinearRegression().fit(X, Y), PolynomialRegression(2).fit(X, Y)
    assert compare(line, parabola).p_value == pytest.approx(parabola.p_values[2])
    assert compare(line, fit("y ~ x + z", DATA)) == fit("y ~ x + z", DATA).anova()["z"]
    assert line.anova()["x"].f_statistic == line.f_statistic
    for larger, message in (
        (line, "more parameters"),
        (fit("y ~ z + g", DATA), "not nested"),
        (fit("y ~ x + z + x:z - 1", DATA), "lacks 'intercept'"),
        (fit("log(y) ~ x + g", DATA), "same y"),
        (fit("y ~ x + g", DATA, weights="z"), "same weights"),
        (fit("y ~ x + g", select_rows(DATA, range(59))), "60 and 59 rows"),
    ):
        with pytest.raises(RegressionError, match=message):
            compare(line, larger)


def test_the_plots_name_the_influential_rows(tmp_path):
    data = {**DATA, "y": [None, *Y[1:9], 50, *Y[10:]]}
    model = fit("y ~ x + g", data)
    axes = plot.diagnostics(model, data, path=tmp_path / "checks.png")
    assert all("9" in [text.get_text() for text in ax.texts] for ax in axes)
    quantiles, residuals = axes[1].lines[0].get_data()
    assert list(residuals) == model.diagnostics(data).studentized_residuals
    assert max(quantiles) == quantiles[8] == pytest.approx(2.3, abs=0.02)
    names = [f"${row}$" for row in range(60)]
    axes = plot.diagnostics(model, data, labels=names, axes=Figure().subplots(2, 2))
    assert {text.get_text(): text.get_parse_math() for text in axes[3].texts}["$9$"] is False


def test_a_plot_has_a_curve_and_an_equation_for_each_level():
    data = {"x": [0, 1, 2, 0, 1, 2], "g": ["_a"] * 3 + ["b"] * 3, "y": [1, 3, 5, 9, 8, 7]}
    axes = plot.fit(regression.fit("y ~ x * g", data), data, ax=Figure().add_subplot())
    labels = [text.get_text().strip() for text in axes.get_legend().get_texts()]
    assert labels == ["_a: y = 1 + 2 * x", "b: y = 9 - 1 * x"]
    for curve, (intercept, slope) in zip(axes.lines[1::2], [(1, 2), (9, -1)], strict=True):
        assert curve.get_ydata() == pytest.approx(intercept + slope * curve.get_xdata())
    axes = plot.fit(fit("y ~ x", data), data, ax=Figure().add_subplot())
    assert axes.get_legend().get_title().get_text() == "y = 5 + 0.5 * x"
    axes = plot.fit(fit("y ~ g", data), data, ax=Figure().add_subplot())
    assert list(axes.lines[1].get_ydata()) == [3, 8]


@pytest.mark.parametrize("terms", ["1", "x + z + g", "z + C(z):x", "x + C(z)", "C(z) + g"])
def test_any_formula_can_be_drawn(terms):
    data = generate_table(300)
    model = fit(f"y ~ {terms}", data, ridge=1)
    for draw in plot.fit, plot.residuals:
        lines = draw(model, data, ax=Figure().add_subplot()).lines
        assert sum(len(line.get_xdata()) for line in lines if line.get_marker() == "o") == 300


def test_diagnostics_reject_rows_that_were_not_fitted():
    model = LinearRegression().fit([1, 2, 3, 4, 5], [1, 3, 2, 3, 5])
    with pytest.raises(RegressionError):
        model.diagnostics([11, 12, 13, 14, 15], [9, 11, 10, 11, 13])
    groups = {"g": list("aabb"), "y": [1, 3, 10, 12]}
    with pytest.raises(DataError, match="not the rows"):
        fit("y ~ g", groups).diagnostics(groups | {"y": [3, 3, 12, 12]})


def test_compare_checks_a_column_against_its_levels():
    data = {"x": [1, 1, 2, 2, 3, 3], "y": [1, 2, 4, 3, 7, 9]}
    larger = fit("y ~ C(x)", data)
    assert compare(fit("y ~ I(x > 1)", data), larger).degrees_of_freedom == 1
    with pytest.raises(DataError, match="same rows"):
        compare(fit("y ~ x", data | {"x": [1, 2, 3] * 2}), larger)


@pytest.mark.parametrize("convert", [list, np.array])
def test_leverage_within_1e_60_of_one_counts_as_one(convert):
    x, y = convert([1e200, *range(299)]), convert([math.cos(row) for row in range(300)])
    model = LinearRegression().fit(x, y)
    assert model.diagnostics(x, y).cooks_distance[0] is None
    with pytest.raises(UndefinedError, match="row 0 has leverage 1"):
        model.robust(x, y)
