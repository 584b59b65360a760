"""Each training set covers the range of x, and the choosers follow the one-standard-error rule."""

import numpy as np
import pytest
import statsmodels.api as sm

import regression
from regression import LinearRegression
from tests.regression.support import generate_noise
from tests.support import generators


def test_cross_validation_ranks_strong_predictor_above_intercept():
    """The leave-one-out mean squared error is 8.2 for y ~ dose and 48.2 for y ~ 1."""
    means = {0.5: 10, 1: 20, 2: 26}
    doses = [dose for dose in means for _ in range(10)]
    y = [means[dose] + error for dose, error in zip(doses, generate_noise(30, 4))]
    errors = [
        regression.cross_validate(regression.FormulaRegression(formula), {"dose": doses, "y": y})
        for formula in ("y ~ dose", "y ~ 1")
    ]
    assert errors[0].mean_squared_error < errors[1].mean_squared_error


def test_choose_degree_detects_curvature_in_replicated_dilutions():
    doses = [12.8 / 2**step for step in range(8) for _ in range(6)]
    y = [2.4 * dose / (4 + dose) + error for dose, error in zip(doses, generate_noise(48, 0.03))]
    assert regression.choose_degree(doses, y).best > 1


def test_as_many_folds_as_rows_is_leave_one_out_with_replicates():
    x, y = np.repeat([0.5, 1, 2], 4), np.array(generate_noise(12, 4)) + np.repeat([10, 20, 26], 4)
    expected = sm.OLS(y, sm.add_constant(x)).fit().get_influence().resid_press ** 2
    score = regression.cross_validate(LinearRegression(), x, y, folds=12)
    assert sorted(score.fold_errors) == pytest.approx(sorted(expected))


def test_every_training_set_has_each_replicated_value():
    """A quintic needs all six doses, so a training set that lacked one would be undetermined."""
    for rng in generators(30):
        x = rng.sample([*range(6)] * 2, 12)
        model = regression.PolynomialRegression(5)
        score = regression.cross_validate(model, x, [dose**2 for dose in x], seed=rng.randrange(99))
        assert score.fold_errors == [0] * 5


def test_choosers_take_the_simplest_model_within_one_standard_error():
    outcomes = set()
    for rng in generators(25):
        x = [rng.uniform(-2, 2) for _ in range(40)]
        y = [value + 0.25 * value**2 + rng.gauss(0, 1) for value in x]
        for choice, select in (
            (regression.choose_degree(x, y, [1, 2, 3]), min),
            (regression.choose_ridge(x, y), max),
        ):
            least = min(choice.scores.values())
            limit = least.mean_squared_error + least.standard_error
            assert choice.best == select(v for v, own in choice.scores.items() if own[0] <= limit)
            outcomes.add(choice.scores[choice.best] == least)
    assert outcomes == {True, False}


def test_every_training_set_has_each_level_that_occurs_twice():
    for rng in generators(30):
        levels = rng.sample("abcdefghij" * 2, 20)
        data = {"g": levels, "x": [rng.random() for _ in levels], "y": list(map(ord, levels))}
        assert (
            regression.cross_validate(regression.FormulaRegression("y ~ x + g"), data).fold_errors
            == [0] * 5
        )
