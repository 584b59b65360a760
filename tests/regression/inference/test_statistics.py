"""Uncertainty against statsmodels and mpmath, and readings taken backwards."""

import math
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from regression import (
    BasisRegression,
    LinearRegression,
    PolynomialRegression,
    RegressionError,
    UndefinedError,
    load,
)
from regression.inference.distributions import compute_f_tail, compute_t_quantile
from tests.regression.support import (
    generate_linear_data,
)
from tests.support import generators

STATSMODELS = {
    "parameters": "params",
    "standard_errors": "bse",
    "t_values": "tvalues",
    "p_values": "pvalues",
    "r_squared": "rsquared",
    "adjusted_r_squared": "rsquared_adj",
    "f_statistic": "fvalue",
    "f_p_value": "f_pvalue",
    "aic": "aic",
    "bic": "bic",
}


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("fit_intercept", [True, False])
def test_agrees_with_statsmodels(fit_intercept, weighted):
    for rng in generators(15):
        x, y = generate_linear_data(rng, rng.randint(8, 60), rng.randint(1, 4))
        weights = [rng.uniform(0.1, 5) for _ in y] if weighted else None
        model = LinearRegression(fit_intercept=fit_intercept).fit(x, y, weights)
        design = sm.add_constant(np.array(x)) if fit_intercept else np.array(x)
        peer = sm.WLS(y, design, weights or 1.0).fit()
        for ours, theirs in STATSMODELS.items():
            assert getattr(model, ours) == pytest.approx(getattr(peer, theirs), rel=1e-9, abs=0), (
                ours
            )
        assert model.residual_standard_error == pytest.approx(peer.scale**0.5, rel=1e-9)
        assert model.parameter_intervals(0.9) == pytest.approx(peer.conf_int(0.1), rel=1e-9)
        assert np.array(model.parameter_covariance) == pytest.approx(peer.cov_params(), rel=1e-9)
        prediction = peer.get_prediction(design[:1], weights=2.0)
        assert model.confidence_interval(x[0]) == pytest.approx(prediction.conf_int()[0], rel=1e-9)
        assert model.prediction_interval(x[0], weight=2) == pytest.approx(
            prediction.conf_int(obs=True)[0], rel=1e-9
        )


@pytest.mark.parametrize("freedom", [1, 2, 7, 300, 10**4])
def test_tails_keep_their_digits(freedom):
    with mpmath.workdps(50):
        for top in (1, 4):
            for statistic in (Fraction(1, 10**9), 1, 3, 50, 1400, 10**80, 10**590):
                x = freedom / (
                    freedom + top * mpmath.mpf(statistic.numerator) / statistic.denominator
                )
                expected = float(mpmath.betainc(freedom / 2, top / 2, 0, x, regularized=True))
                assert compute_f_tail(Fraction(statistic), top, freedom) == pytest.approx(
                    expected, rel=1e-14, abs=0
                )


@pytest.mark.parametrize("freedom", [1, 2, 30, 5_000_000])
@pytest.mark.parametrize("level", [0.01, 0.5, 0.95, 1 - 1e-12])
def test_t_quantiles_match_scipy(level, freedom):
    assert compute_t_quantile(level, freedom) == pytest.approx(
        stats.t.isf((1 - level) / 2, freedom), rel=1e-10
    )


def test_undefined_statistics_say_why():
    for model, name, words in [
        (LinearRegression().fit([1, 2], [1, 3]), "standard_errors", "degrees of freedom"),
        (LinearRegression().fit([1, 2, 3], [1, 1, 1]), "r_squared", "constant"),
        (LinearRegression(ridge=1).fit([1, 2, 3], [1, 3, 2]), "p_values", "ridge"),
        (PolynomialRegression(0).fit([1, 2, 3], [1, 3, 2]), "f_statistic", "only an intercept"),
    ]:
        with pytest.raises(UndefinedError, match=words):
            getattr(model, name)
        assert words in model.summary()
    with pytest.raises(RegressionError, match="level"):
        model.parameter_intervals(95)


def test_intervals_do_not_depend_on_the_origin_of_x():
    y, start = [20.1, 20.9, 22.2, 22.8, 24.3, 24.9, 26.2], 1_760_000_000_000
    for degree in (1, 2):
        near, far = (
            PolynomialRegression(degree).fit([origin + 1000.0 * step for step in range(7)], y)
            for origin in (0, start)
        )
        assert far.prediction_interval(start + 2500) == near.prediction_interval(2500)
        assert [end - start for end in far.inverse_predict(23).interval] == pytest.approx(
            near.inverse_predict(23).interval, abs=1e-3
        )


def test_summary_keeps_names_as_text():
    summary = LinearRegression().fit({"<b>$x$\x1b": [1, 2, 4]}, [1, 3, 2]).summary()
    assert "\x1b" not in summary
    assert "<b>" not in summary._repr_html_()
    assert repr(summary) == str(summary)


def test_the_printed_equation_can_be_used():
    x = list(range(2000, 2021))
    model = PolynomialRegression(3).fit(x, [math.sin(value / 5) for value in x])
    equation = " ".join(model.summary().split("\n\n")[0].split())
    assert eval(equation.removeprefix("y = ").replace("^", "**"), {"x": 2010}) == pytest.approx(
        model.predict(2010), abs=1e-4
    )


def test_inverse_predict_on_a_line_is_fiellers_interval():
    for rng in generators(30):
        x = np.arange(12.0)
        y = rng.choice([-2, 3]) * x + [rng.gauss(0, 1) for _ in x]
        model, reading = LinearRegression().fit(x, y), rng.uniform(-60, 60)
        slope, spread = np.polyfit(x, y, 1)[0], ((x - x.mean()) ** 2).sum()
        k = (stats.t.ppf(0.975, 10) * model.residual_standard_error) ** 2
        gap = reading - y.mean()
        ends = np.roots([slope**2 - k / spread, -2 * slope * gap, gap**2 - k * 13 / 12]) + x.mean()
        found, interval = model.inverse_predict(reading)
        assert found == pytest.approx(x.mean() + gap / slope)
        assert interval == pytest.approx(sorted(ends))


def test_inverse_prediction_inverts_the_band_of_a_curve():
    x = list(range(1, 11))
    wobble = [0.02 * (-1) ** value for value in x]
    saturating = PolynomialRegression(2).fit(x, [v - v * v / 30 + e for v, e in zip(x, wobble)])
    logarithm = BasisRegression([math.log]).fit(x, [math.log(v) + e for v, e in zip(x, wobble)])
    for model, reading in (
        (saturating, 5),
        (saturating, 7),
        (saturating, -3),
        (logarithm, 1),
        (logarithm, -2),
    ):
        found, (low, high) = model.inverse_predict(reading)
        assert low < found < high < 15
        assert (
            model.predict(found),
            model.prediction_interval(low)[1],
            model.prediction_interval(high)[0],
        ) == pytest.approx([reading] * 3)
    assert LinearRegression().fit(x, x).inverse_predict(1e9) == (1e9, (1e9, 1e9))
    valley = PolynomialRegression(2).fit(x, [(v - 5) ** 2 + e for v, e in zip(x, wobble)])
    for model, reading, words in [
        (saturating, 9, "no solution"),
        (valley, 4, "several solutions"),
        (valley, -1, "no solution"),
        (LinearRegression().fit(x, wobble), 0, "unbounded"),
        (LinearRegression().fit(x, [1] * 10), 1, "flat"),
    ]:
        with pytest.raises(UndefinedError, match=words):
            model.inverse_predict(reading)


def test_an_enormous_exponent_is_refused_wherever_a_number_is_taken():
    model, huge = LinearRegression().fit([1, 2, 3], [1, 2, 4]), Decimal("1e999999999")
    for call in (
        model.predict,
        model.inverse_predict,
        lambda value: model.prediction_interval(1, weight=value),
    ):
        with pytest.raises(ValueError, match="limit"):
            call(huge)


def test_inverse_prediction_finds_both_roots_near_an_extremum():
    for y in ([0, 1, 4, 9, 16, 25], [0.1, 0.9, 4, 9, 16, 25]):
        assert PolynomialRegression(2).fit(range(6), y).inverse_predict(26).x == pytest.approx(
            5.1, abs=0.01
        )
    valley = PolynomialRegression(2).fit(range(11), [(x - 5.02) ** 2 for x in range(11)])
    with pytest.raises(UndefinedError, match=r"several solutions: x = 5.01, 5.03"):
        valley.inverse_predict(1e-4)
    with pytest.raises(UndefinedError, match="several solutions"):
        valley.inverse_predict(100)


def test_the_summary_keeps_the_digits_of_a_precise_fit():
    model = LinearRegression().fit(
        [0, 1000, 2000, 3000], [1e-6, 1234567.89, 2469135.781, 3703703.669]
    )
    assert "1234.5678898 * x" in model.summary()


def test_statistics_follow_a_change_of_units():
    for rng in generators(30):
        x, y = generate_linear_data(rng, 12, 2)
        unit = 2.0 ** rng.randint(-600, 600)
        plain = LinearRegression().fit(x, y)
        scaled = LinearRegression().fit(
            [[a * unit, b * unit] for a, b in x], [value * unit for value in y]
        )
        assert (scaled.p_values, scaled.r_squared) == (plain.p_values, plain.r_squared)
        assert scaled.standard_errors == [
            plain.standard_errors[0] * unit,
            *plain.standard_errors[1:],
        ]


def test_a_constant_among_the_columns_counts_as_an_intercept():
    x, y = {"one": [1] * 5, "x": [1, 2, 3, 4, 5]}, [101, 99, 102, 98, 100]
    model = LinearRegression(fit_intercept=False).fit(x, y)
    assert (model.r_squared, model.f_statistic) == (0.09, 27 / 91)
    assert "uncentered" not in model.summary()
    assert (
        "R-squared (uncentered)" in LinearRegression(fit_intercept=False).fit(x["x"], y).summary()
    )


@pytest.mark.parametrize("width", [3, 20])
def test_columns_that_sum_to_a_constant_count_as_an_intercept(width):
    for rng in generators(4):
        y = [100 + rng.gauss(0, 1) for _ in range(3 * width)]
        dummies = [[int(row % width == group) for group in range(width)] for row in range(len(y))]
        amounts = np.array([[rng.random() for _ in range(width)] for _ in y])
        shares = amounts / amounts.sum(axis=1, keepdims=True)
        for x in dummies, shares, amounts:
            model, peer = LinearRegression(fit_intercept=False).fit(x, y), sm.OLS(y, x).fit()
            assert (model.r_squared, model.adjusted_r_squared, model.f_statistic) == pytest.approx(
                (peer.rsquared, peer.rsquared_adj, peer.fvalue), rel=1e-7
            )
        twice = [row + row for row in dummies]
        ridge = LinearRegression(fit_intercept=False, ridge=1e-9).fit(twice, y)
        assert ridge.r_squared == pytest.approx(sm.OLS(y, dummies).fit().rsquared)


@pytest.mark.parametrize(
    ("function", "place"),
    [
        (lambda x: float(x > 5), 5),
        (lambda x: float(x > 0), 0),
        (lambda x: math.copysign(1, x - 4.5), 4.5),
    ],
)
def test_a_jump_is_not_a_crossing(function, place):
    x = range(-3, 10)
    y = [value + 10 * function(value) + 0.1 * (value % 2) for value in x]
    model = BasisRegression([lambda value: value, function]).fit(x, y)
    with pytest.raises(UndefinedError, match=f"jumps past it at x = {place}"):
        model.inverse_predict(place + 5)
    assert model.inverse_predict(18).x == pytest.approx(8, abs=0.1)


@pytest.mark.parametrize("pole", [0, 0.5, 1 / 3])
def test_a_pole_is_not_a_crossing(pole):
    x = [-4, -3, -2, -1, 1, 2, 3, 4]
    y = [1 / (value - pole) + 0.001 * (value % 2) for value in x]
    model = BasisRegression([lambda value: 1 / (value - pole)]).fit(x, y)
    for reading in (0.6, -0.5, 30, 0.1):
        found, (low, high) = model.inverse_predict(reading)
        assert low < found < high
        assert found == pytest.approx(pole + 1 / reading, rel=0.01)


def test_a_steep_rise_is_a_crossing():
    for function in (math.cbrt, lambda value: math.tanh(1e9 * value)):
        x = [-2, -1, -1e-10, 2e-10, 1, 3]
        model = BasisRegression([function], fit_intercept=False).fit(x, list(map(function, x)))
        assert model.inverse_predict(function(1e-11)).x == pytest.approx(1e-11)


def test_the_steps_of_rounding_are_no_jumps():
    x = [step / 7 for step in range(8)]
    model = BasisRegression([np.float32]).fit(x, [v + 0.001 * math.sin(99 * v) for v in x])
    assert model.inverse_predict(0.3).x == pytest.approx(0.3, abs=0.002)


def test_narrow_peaks_are_found(tmp_path):
    for rng in generators(8):
        centre, width = rng.uniform(100, 900), 10 ** rng.uniform(-6, -1)
        functions = [lambda x: x, lambda x, c=centre, w=width: math.exp(-(((x - c) / w) ** 2))]
        x = [*range(0, 1001, 100), centre + 0.9 * width, centre - 1.3 * width]
        y = [value / 1000 + 5 * functions[1](value) + rng.gauss(0, 0.001) for value in x]
        BasisRegression(functions).fit(x, y).save(tmp_path / "peak.json")
        with pytest.raises(UndefinedError, match="several solutions"):
            load(tmp_path / "peak.json", functions=functions).inverse_predict(4.5)


def test_high_frequency_cycle_has_several_answers():
    x = [step * 0.37 for step in range(2768)]  # 1,024 cycles, one for each step of the search
    model = BasisRegression([lambda day: math.sin(2 * math.pi * day)])
    with pytest.raises(UndefinedError, match="several solutions"):
        model.fit(x, [math.sin(2 * math.pi * day) for day in x]).inverse_predict(0.9)
