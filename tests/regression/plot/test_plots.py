"""What the plots draw."""

import math

import numpy as np
import pytest
from matplotlib.figure import Figure

from regression import (
    BasisRegression,
    LinearRegression,
    PolynomialRegression,
    choose_degree,
    choose_ridge,
    plot,
)


def test_plots_take_and_return_axes(tmp_path):
    x = [step / 3 for step in range(30)]
    y = [value**2 + step % 3 for step, value in enumerate(x)]
    model, axes = PolynomialRegression(2).fit(x, y), Figure().add_subplot()
    assert plot.fit(model, x, y, ax=axes) is axes
    points, curve = axes.lines
    assert list(points.get_ydata()) == y
    assert list(curve.get_ydata()) == model.predict_list(curve.get_xdata())
    assert len(axes.collections) == 2
    assert list(
        plot.residuals(model, x, y, path=tmp_path / "a.png").lines[0].get_ydata()
    ) == model.residuals(x, y)
    rows = [[value, value**2] for value in x]
    assert (
        plot.fit(LinearRegression().fit(rows, y), rows, y, path=tmp_path / "b.svg").get_xlabel()
        == "predicted y"
    )
    for choice in (choose_degree(x, y), choose_ridge(x, y)):
        assert plot.validation_curve(choice, path=tmp_path / "c.svg").get_xlabel() == choice.setting


def test_many_points_keep_an_svg_small(tmp_path):
    x = list(range(30_000))
    y = [value + value % 977 for value in x]
    plot.fit(LinearRegression().fit(x, y), x, y, path=tmp_path / "fit.svg")
    assert (tmp_path / "fit.svg").stat().st_size < 300_000


@pytest.mark.parametrize(
    "function",
    [
        lambda day: math.sin(2 * math.pi * day),
        lambda day: math.exp(-(((day - 77.7) / 0.01) ** 2)),
    ],
    ids=["daily cycle", "narrow peak"],
)
def test_the_drawn_line_follows_the_curve(function):
    x = [hour / 24 for hour in range(200 * 24 + 1)]
    y = [function(day) + 0.01 * math.cos(day * day) for day in x]
    model = BasisRegression([function]).fit(x, y)
    _, curve = plot.fit(model, x, y, ax=Figure().add_subplot()).lines
    places = [*x, 77.7]
    assert np.interp(places, *curve.get_data()) == pytest.approx(model.predict(places), abs=0.02)


def test_the_line_breaks_where_a_function_has_no_value():
    x = [-3, -2, -1, 1, 2, 4]
    model = BasisRegression([lambda value: math.sqrt(value**2 - 1)]).fit(x, [3, 2, 0, 0, 2, 4])
    _, curve = plot.fit(model, x, x, ax=Figure().add_subplot()).lines
    assert all(math.isnan(y) == (abs(x) < 1) for x, y in curve.get_xydata())


def test_pole_does_not_stretch_the_y_axis():
    x = [-4, -3, -2, -1, 1, 2, 3, 4]
    y = [1 / value + value % 2 / 50 for value in x]
    model = BasisRegression([lambda value: 1 / value]).fit(x, y)
    assert 1 < plot.fit(model, x, y, ax=Figure().add_subplot()).get_ylim()[1] < 10


def test_plots_of_weighted_fits_use_the_weights():
    x, y = [1, 2, 4, 8, 16], [1.1, 1.9, 4.3, 7.5, 17]
    weights = [value**-2 for value in x]
    by_rule, listed = (LinearRegression().fit(x, y, given) for given in ("1/x^2", weights))
    expected = (y - np.polyval(np.polyfit(x, y, 1, w=1 / np.array(x)), x)) / x
    for model, given in ((by_rule, None), (listed, weights)):
        axes = plot.residuals(model, x, y, weights=given, ax=Figure().add_subplot())
        assert axes.lines[0].get_ydata() == pytest.approx(expected)
        assert axes.get_ylabel() == "weighted residual of y"
        axes = plot.fit(model, x, y, ax=Figure().add_subplot())
        assert len(axes.collections) == (2 if model is by_rule else 1)
        assert "weighted" in axes.lines[1].get_label()
    assert "raw" in plot.residuals(listed, x, y, ax=Figure().add_subplot()).get_ylabel()
