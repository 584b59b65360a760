"""Model choice, against plain refitting."""

import math

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from regression import (
    DataError,
    LinearRegression,
    PolynomialRegression,
    choose_degree,
    choose_ridge,
    cross_validate,
    train_test_split,
)
from regression.data.times import Date
from regression.selection.cross_validation import CrossValidator
from tests.regression.support import (
    generate_linear_data,
)
from tests.support import generators


def score_validator(validator):
    return validator.compute_errors(validator.model).round_to_floats()


def test_cross_validation_equals_refitting():
    x, y = generate_linear_data(next(generators(1)), 12, 2)
    errors = [
        LinearRegression(ridge=0.5)
        .fit(x[:row] + x[row + 1 :], y[:row] + y[row + 1 :])
        .mean_squared_error([x[row]], [y[row]])
        for row in range(12)
    ]
    model = LinearRegression(ridge=0.5)
    score = cross_validate(model, x, y, folds=12)
    assert sorted(score.fold_errors) == pytest.approx(sorted(errors), rel=1e-14)
    assert (score.mean_squared_error, score.standard_error) == pytest.approx(
        (np.mean(errors), stats.sem(errors))
    )
    assert model.parameters is None
    with pytest.raises(DataError, match="too few"):
        cross_validate(model, x, y, folds=13)


def test_folds_are_independent_of_chunks_and_cycles():
    x = [row % 5 + row / 10**4 for row in range(2500)]
    y = [value + math.sin(row) for row, value in enumerate(x)]
    folds = CrossValidator(PolynomialRegression(4))
    for start in range(0, 2500, 333):
        folds.add_rows(x[start : start + 333], y[start : start + 333])
    assert score_validator(folds) == cross_validate(PolynomialRegression(4), x, y)
    assert score_validator(folds).mean_squared_error == pytest.approx(0.5, rel=0.02)


def test_choosers_find_the_true_model_in_sorted_rows():
    found = []
    for rng in generators(20):
        x = sorted(rng.uniform(-3, 3) for _ in range(80))
        choice = choose_degree(x, [value**3 + rng.gauss(0, 1) for value in x])
        assert (choice.model.degree, list(choice.scores)) == (choice.best, list(range(1, 11)))
        assert choose_degree(x, [0.1 * value + 0.7 for value in x]).best == 1
        found.append(choice.best)
    assert min(found) == 3
    assert found.count(3) >= 0.95 * len(found)  # noise does sometimes look like a higher power
    assert list(choose_degree(range(5), [1, 3, 2, 5, 4]).scores) == [1, 2, 3]
    x, y = generate_linear_data(next(generators(1)), 20, 18)
    choice = choose_ridge(x, y)
    assert choice.best > 0
    assert choice.model.parameters == LinearRegression(ridge=choice.best).fit(x, y).parameters
    assert choice.scores[choice.best] == cross_validate(choice.model, x, y)


def test_train_test_split_is_a_seeded_partition():
    x = list(range(20))
    x_train, x_test, y_train, y_test = split = train_test_split(x, [-value for value in x])
    assert (
        split
        == train_test_split(x, [-value for value in x])
        != train_test_split(x, [-value for value in x], seed=1)
    )
    assert (len(x_test), sorted(x_train + x_test)) == (5, x)
    assert y_train + y_test == [-value for value in x_train + x_test]
    assert list(train_test_split({"a": x}, x, 3)[1]) == ["a"]
    with pytest.raises(DataError):
        train_test_split(x, x, 1.0)


def compute_held_out_errors(x, y, groups):
    """Of a line, by NumPy."""
    x, y = np.array(x, float), np.array(y)
    lines = [np.polyfit(x[~group], y[~group], 1) for group in groups]
    return [np.mean((np.polyval(line, x[g]) - y[g]) ** 2) for line, g in zip(lines, groups)]


def test_each_training_set_has_every_dummy():
    x = [[row % 3 == 1, row % 3 == 2] for row in range(60)]
    y = [10 * (row % 3) + math.sin(row * row) for row in range(60)]
    assert cross_validate(LinearRegression(), x, y).mean_squared_error < 1


def test_dates_are_held_out_in_unbroken_spans():
    rng = next(generators(1))
    for days in (100, 1280):
        x = list(map(Date, rng.sample(range(days), days)))
        y = [math.sqrt(day) for day in x]
        spans = [np.array(x) * 5 // days == span for span in range(5)]
        score = cross_validate(LinearRegression(), x, y)
        assert score.fold_errors == pytest.approx(compute_held_out_errors(x, y, spans))
        assert score == cross_validate(LinearRegression(), list(map(float, x)), y, spans=True)
        assert score != cross_validate(LinearRegression(), x, y, spans=False)
        streamed = CrossValidator(LinearRegression())
        for start in range(0, days, 70):
            streamed.add_rows(x[start : start + 70], y[start : start + 70])
        assert score_validator(streamed) == score


def test_the_mauna_loa_series_gets_a_low_degree():
    series = sm.datasets.co2.load_pandas().data["co2"].dropna()
    days = [Date(int(time.timestamp()), 86400) for time in series.index]
    choice = choose_degree({"date": days}, series.to_numpy())
    assert (choice.best, choice.model.date_columns) == (3, ["date"])
