"""Logarithmic and date axes, and the contours of the leverage plot."""

import math

import numpy as np
import pytest
import statsmodels.api as sm
from matplotlib.figure import Figure
from scipy import optimize

import regression
from regression import LinearRegression, NonlinearRegression
from tests.regression.support import generate_noise, run_python


def test_twofold_dilution_series_uses_logarithmic_axis():
    doses = [12.8 / 2**step for step in range(8)]
    y = [2.4 * dose / (4 + dose) + error for dose, error in zip(doses, generate_noise(8, 0.01))]
    model = regression.NonlinearRegression("v * x / (k + x)", {"v": 2, "k": 4}).fit(doses, y)
    assert regression.plot.fit(model, doses, y, ax=Figure().add_subplot()).get_xscale() == "log"


def test_log_log_fit_uses_logarithmic_axis():
    data = {"body": [0.1, 1, 10, 100, 1000, 10000], "brain": [1, 7, 30, 190, 900, 6000]}
    axes = regression.plot.fit(
        regression.fit("log(brain) ~ log(body)", data), data, ax=Figure().add_subplot()
    )
    assert axes.get_xscale() == "log"


def test_date_axis_follows_matplotlib_epoch(tmp_path):
    output = run_python(
        "import datetime, matplotlib.dates, regression\n"
        "matplotlib.dates.set_epoch('0000-12-31')\n"
        "data = {'t': [datetime.date(2024, 6, day) for day in (3, 9, 20)], 'y': [1, 3, 4]}\n"
        "model = regression.fit('y ~ t', data)\n"
        f"axes = regression.plot.fit(model, data, path={str(tmp_path / 'fit.svg')!r})\n"
        "print(axes.xaxis.get_offset_text().get_text())\n"
    )
    assert "2024" in output


def test_cook_contours_agree_with_statsmodels():
    """For each row, a contour at its own distance would pass through its studentized residual."""
    x, y = [1, 2, 3, 4, 5, 6, 7, 20], [1.2, 1.9, 3.3, 3.8, 5.4, 5.7, 7.1, 19.8]
    axes = regression.plot.diagnostics(
        LinearRegression().fit(x, y), x, y, axes=Figure().subplots(2, 2)
    )
    for line, distance in zip(axes[3].lines[-2:], [0.5, 1], strict=True):

        def compute_influence(last_y):
            return sm.OLS([*y[:-1], last_y], sm.add_constant(x)).fit().get_influence()

        root = optimize.brentq(
            lambda v, d=distance: compute_influence(v).cooks_distance[0][-1] - d, 19.72, 40
        )
        influence, (leverages, t) = compute_influence(root), np.array(line.get_data())[:, :199]
        actual = np.interp(influence.hat_matrix_diag[-1], leverages, t)
        assert actual == pytest.approx(influence.resid_studentized_external[-1], rel=1e-3)


@pytest.mark.parametrize("t", [[0, 1, 2, 4, 8, 12, 24], [0, 5, 10, 20, 30, 60]])
def test_time_course_keeps_a_linear_axis(t):
    y = [math.exp(-value / 10) + error for value, error in zip(t, generate_noise(7, 0.01))]
    model = NonlinearRegression("a * exp(-k * t)", [1, 1]).fit(t, y)
    assert regression.plot.fit(model, t, y, ax=Figure().add_subplot()).get_xscale() == "linear"


@pytest.mark.parametrize(
    ("term", "x", "scale"),
    [
        ("log(x + 1)", [0, 1, 4, 16], "symlog"),
        ("log(x / 10)", [1, 4, 16, 64], "log"),
        ("log(x)", [2000, 2001, 2002, 2003], "linear"),
    ],
)
def test_log_term_sets_the_axis_of_a_wide_range(term, x, scale):
    data = {"x": x, "y": [1, 3, 4, 7]}
    axes = regression.plot.fit(regression.fit(f"y ~ {term}", data), data, ax=Figure().add_subplot())
    assert axes.get_xscale() == scale
