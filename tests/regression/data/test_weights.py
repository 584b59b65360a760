"""Weighted fits: rules, the weight of a new reading, and how often intervals hold the truth."""

import numpy as np
import pytest
import statsmodels.api as sm

from regression import (
    DataError,
    LinearRegression,
    MissingWeightError,
    RegressionError,
    RowError,
    cross_validate,
)
from tests.support import generators

X, Y = [1, 3, 10, 30, 100, 1000], [1.1, 2.8, 9.6, 31, 104, 970]


def test_equal_weights_change_no_interval():
    x, y = [0, 1, 2, 3, 4], [0.001, 0.102, 0.199, 0.302, 0.399]
    weighted, plain = LinearRegression().fit(x, y, [250000] * 5), LinearRegression().fit(x, y)
    assert weighted.inverse_predict(0.2) == plain.inverse_predict(0.2)
    assert weighted.prediction_interval(2) == plain.prediction_interval(2)
    assert "weighted equally, by 250000" in weighted.summary()
    assert "weight" not in plain.summary()
    assert weighted.merge(plain).needs_weight


def test_unequal_weights_need_the_weight_of_the_new_reading():
    model = LinearRegression().fit(X, Y, [1 / value**2 for value in X])
    with pytest.raises(MissingWeightError, match="needs its own"):
        model.prediction_interval(800)
    with pytest.raises(MissingWeightError) as caught:
        model.inverse_predict(800)
    assert model.predict(caught.value.x) == pytest.approx(800)
    assert "weighted row by row" in model.summary()
    each = [model.prediction_interval(value, weight=1 / value) for value in (2, 8)]
    assert model.prediction_intervals([2, 8], weight=np.array([1 / 2, 1 / 8])) == each
    with pytest.raises(DataError, match="1 values for 2 samples"):
        model.prediction_intervals([2, 8], weight=[1])


@pytest.mark.parametrize(
    ("rule", "power"), [("1/dose", 1), ("1/dose^2", 2), ("1 / `dose`**2", 2), ("1/dose²", 2)]
)
def test_a_rule_agrees_with_statsmodels(rule, power):
    x = {"age": [5, 1, 4, 2, 8, 3], "dose": X}
    model = LinearRegression().partial_fit({name: x[name][:2] for name in x}, Y[:2], rule)
    model.partial_fit({name: x[name][2:] for name in x}, Y[2:])  # it has kept the rule
    weights = np.array(X, float) ** -power
    peer = sm.WLS(Y, sm.add_constant(np.array([*x.values()]).T), weights).fit()
    expected = peer.get_prediction([[1, 2, 800]], weights=800.0**-power).conf_int(obs=True)[0]
    assert model.prediction_interval([2, 800]) == pytest.approx(expected, rel=1e-9)
    assert model.aic == pytest.approx(peer.aic, rel=1e-9)
    assert f"weighted by {model.weight_rule}\n" in model.summary()
    by_rule, listed = (cross_validate(model, x, Y, 3, weights=w) for w in (rule, weights))
    assert by_rule.fold_errors == pytest.approx(listed.fold_errors)
    assert model.fit(x, Y).weight_rule is None


def test_bad_rules_name_the_cause():
    for x, rule in ((X, "x^2"), (X, "1/y"), (X, "1/x^3"), ({"a": X, "b": Y}, "1/x")):
        with pytest.raises(RegressionError, match="no weighting rule"):
            LinearRegression().fit(x, Y, rule)
    for value, rule in ((0, "1/x^2"), (-1, "1/x"), (1e-200, "1/x^2"), (1e200, "1/x^2")):
        with pytest.raises(RowError, match="in row 1, the rule") as caught:
            LinearRegression().fit([1, value, 3], [1, 2, 3], rule)
        assert caught.value.row == 1
    model = LinearRegression().fit(X, Y, "1/x")
    for weights in ("1/x^2", [1] * 6):
        with pytest.raises(DataError, match="weighted in another way"):
            model.partial_fit(X, Y, weights)


@pytest.mark.parametrize(
    ("weights", "power"),
    [(None, 0), ([250_000] * 6, 0), ("1/x", 1), ("1/x^2", 2), ([value**-2 for value in X], 2)],
    ids=["none", "equal", "1/x", "1/x^2", "listed"],
)
def test_intervals_cover_95_per_cent(weights, power):
    def reading(rng, x):
        return 2 + 3 * x + rng.gauss(0, 0.05 * x ** (power / 2))

    covered = []
    for rng in generators(1000):
        model = LinearRegression().fit(X, [reading(rng, x) for x in X], weights)
        x = 10 ** rng.uniform(0, 3)
        weight, new = x**-2 if model.needs_weight else None, reading(rng, x)
        cases = [
            (new, model.prediction_interval(x, weight=weight)),
            (2 + 3 * x, model.confidence_interval(x)),
            (3, model.parameter_intervals()[1]),
        ]
        covered.append([low <= truth <= high for truth, (low, high) in cases])
        if len(covered) % 100 == 0:  # read backwards, the same band covers in the same cases
            low, high = model.inverse_predict(new, weight=weight).interval
            assert (low <= x <= high) == covered[-1][0]
    assert np.mean(covered, axis=0) == pytest.approx(0.95, abs=0.021)  # three standard errors
