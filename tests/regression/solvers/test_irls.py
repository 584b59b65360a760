"""Step halving, separation and the null deviance of a logistic fit."""

import math

import numpy as np
import pytest
import statsmodels.api as sm

import regression
from regression import LogisticRegression, RegressionError, UndeterminedError
from tests.support import generators


def test_separation_error_names_separating_column():
    data = {
        "site": ["north"] * 4 + ["south"] * 4 + ["west"] * 3,
        "age": [1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 3],
        "y": [0, 1, 0, 1, 1, 0, 1, 0, 0, 0, 0],
    }
    with pytest.raises(RegressionError, match="site"):
        regression.fit("y ~ age + site", data, logistic=True)


def test_step_halving_reaches_the_minimum_where_newton_diverges():
    x = [[2, 0], [-1, 5], [-6, 2], [-2, -9], [-3, 3], [-1, -1]]
    y, counts = [0, 0, 1, 0, 1, 1], [1, 1, 10, 1000, 1000, 1000]
    model = LogisticRegression().fit(x, y, counts)
    gradient = (np.array(counts) * model.residuals(x, y)) @ sm.add_constant(np.array(x))
    assert gradient == pytest.approx([0] * len(gradient), abs=1e-8)


def test_null_deviance_without_an_intercept_is_that_of_even_odds():
    x, y = [1, 2, 3, 4, 5, 6], [1, 0, 1, 1, 0, 1]
    assert LogisticRegression(fit_intercept=False).fit(x, y).null_deviance == pytest.approx(
        12 * math.log(2)
    )
    dummies = regression.fit("y ~ g - 1", {"g": list("aaabbb"), "y": y}, logistic=True)
    assert dummies.null_deviance == pytest.approx(-2 * (4 * math.log(4 / 6) + 2 * math.log(2 / 6)))


def test_separation_by_a_combination_names_only_its_columns():
    """Where a and b differ, the larger one decides the class. Elsewhere it is random."""
    for rng in generators(3):
        x = {name: [rng.randrange(3) for _ in range(200)] for name in ("a", "other", "b")}
        y = [a > b or (a == b and rng.random() < 0.5) for a, b in zip(x["a"], x["b"])]
        with pytest.raises(UndeterminedError, match="separated by 'a' and 'b', "):
            LogisticRegression().fit(x, y)


def test_arrays_and_lists_give_the_same_logistic_fit():
    generator = np.random.default_rng(1)
    x = generator.normal(size=(400, 3))
    y = x.sum(axis=1) + generator.logistic(size=400) > 0
    expected = LogisticRegression().fit(x.tolist(), y.tolist())
    model = LogisticRegression().fit(x, y)
    assert model.parameters == pytest.approx(expected.parameters, rel=1e-10)
    assert model.standard_errors == pytest.approx(expected.standard_errors, rel=1e-10)
