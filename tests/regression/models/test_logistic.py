"""Fits of two classes, beside statsmodels and scikit-learn."""

import math
import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
from scipy.optimize import linprog
from sklearn import linear_model, model_selection

import regression
from regression import (
    DataError,
    LogisticRegression,
    ModelFileError,
    RegressionError,
    UndefinedError,
    UndeterminedError,
)
from tests.support import generators

X, Y = [1, 2, 3, 4, 5, 6, 7, 8], [0, 0, 1, 0, 0, 1, 1, 1]


def drawn(rng, rows, width):
    x = [[rng.gauss(0, 1) for _ in range(width)] for _ in range(rows)]
    return x, [int(rng.random() < 1 / (1 + math.exp(0.4 - sum(row) / 2))) for row in x]


def close(expected):
    return pytest.approx(np.asarray(expected).ravel().tolist(), rel=1e-9, abs=0)


def flat(rows):
    return [value for row in rows for value in row]


def assert_as_statsmodels(x, y, fit_intercept=True):
    model = LogisticRegression(fit_intercept=fit_intercept).fit(x, y)
    design = sm.add_constant(np.array(x)) if fit_intercept else np.array(x)
    theirs = sm.Logit(np.array(y), design).fit(disp=False, tol=1e-13)
    assert model.parameters == close(theirs.params)
    assert model.standard_errors == close(theirs.bse)
    assert model.p_values == close(theirs.pvalues)
    assert model.odds_ratios == close(np.exp(theirs.params))
    assert flat(model.parameter_intervals(0.9)) == close(theirs.conf_int(0.1))
    assert flat(model.parameter_covariance) == close(theirs.cov_params())
    assert [model.deviance, model.aic, model.bic] == close(
        [-2 * theirs.llf, theirs.aic, theirs.bic]
    )
    assert model.probability(x) == close(theirs.predict())
    assert flat(model.confidence_intervals(x)) == close(theirs.get_prediction().conf_int())


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_random_fits_match_statsmodels(fit_intercept):
    for rng in generators(5):
        assert_as_statsmodels(*drawn(rng, rng.randint(60, 150), rng.randint(1, 8)), fit_intercept)


def test_spector_data_match_statsmodels():
    data = sm.datasets.spector.load_pandas()
    assert_as_statsmodels(data.exog, data.endog)


def test_a_table_of_counts_has_its_closed_form():
    model = LogisticRegression().fit([0, 0, 1, 1, 9], [0, 1, 0, 1, None], [30, 10, 5, 20, 0])
    assert model.odds_ratios == close([1 / 3, 12])
    assert model.standard_errors[1:] == close(math.sqrt(1 / 30 + 1 / 10 + 1 / 5 + 1 / 20))
    assert [model.null_deviance] == close(-2 * (35 * math.log(35 / 65) + 30 * math.log(30 / 65)))
    assert [model.bic] == close(model.deviance + 2 * math.log(65))


@pytest.mark.parametrize(("rows", "width"), [(50, 3), (6, 10)])
def test_a_ridge_is_scikit_learns(rows, width):
    x, y = drawn(next(generators(1)), rows, width)
    y[:2] = 0, 1
    model = LogisticRegression(ridge=4).fit(x, y)
    theirs = linear_model.LogisticRegression(alpha=4, solver="newton-cholesky", tol=1e-14).fit(x, y)
    assert model.parameters == close([*theirs.intercept_, *theirs.coef_[0]])
    assert model.score(x, y) == theirs.score(x, y)
    assert "ridge biases" in model.summary()


@pytest.mark.parametrize(
    ("scale", "shift"), [(1e-200, 0), (1e200, 0), (1, 1_700_000_000), (Fraction(1, 7), 10**12)]
)
def test_units_do_not_matter(scale, shift):
    plain, x = LogisticRegression().fit(X, Y), [value * scale + shift for value in X]
    model = LogisticRegression().fit(x, Y)
    assert model.probability(x) == close(plain.probability(X))
    assert model.t_values[1:] == close(plain.t_values[1:])


def test_distant_row_is_not_separation():
    model = LogisticRegression().fit([*X, 1e7], [*Y, 1])
    assert model.parameters == close(LogisticRegression().fit(X, Y).parameters)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        (X, [0, 0, 0, 0, 1, 1, 1, 1]),
        ([1, 2, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1]),
        ([1, 2, 3, 3 + 1e-9, 4, 5], [0, 0, 0, 1, 1, 1]),
        ([1, 2], [0, 1]),
        ([[value, 0] for value in X] + [[4, 1], [2, 1]], [*Y, 1, 1]),
        ([[value, 0] for value in X * 100] + [[4, 1]], [*Y * 100, 0]),
    ],
)
def test_separated_classes_need_a_ridge(x, y):
    with pytest.raises(UndeterminedError, match=r"separated.*ridge"):
        LogisticRegression().fit(x, y)
    assert max(map(abs, LogisticRegression(ridge=1).fit(x, y).coefficients)) < 3


def test_separation_agrees_with_a_linear_program():
    outcomes = set()
    for rng in generators(40):
        x = [[rng.randint(0, 3) for _ in range(3)] for _ in range(12)]
        y = [0, 1] + [int(sum(row) + rng.gauss(0, 1.5) > 4.5) for row in x[2:]]
        signed = np.array([[1, *row] for row in x]) * (2 * np.array(y) - 1)[:, None]
        is_separated = linprog(-signed.sum(0), -signed, np.zeros(12), bounds=(-1, 1)).fun < -1e-7
        outcomes.add(is_separated)
        if is_separated:
            with pytest.raises(UndeterminedError):
                LogisticRegression().fit(x, y)
        else:
            residuals = LogisticRegression().fit(x, y).residuals(x, y)
            assert np.array(residuals) @ x == pytest.approx([0, 0, 0], abs=1e-12)
    assert outcomes == {True, False}


@pytest.mark.parametrize("labels", [("no", "yes"), (False, True), (-1, 1), (1.5, 2.5)])
@pytest.mark.parametrize("form", [list, iter, np.array, pd.Series, pd.Categorical, pl.Series])
def test_any_two_labels_give_the_same_fit(labels, form, tmp_path):
    model = LogisticRegression().fit(X, form([labels[code] for code in Y]))
    assert model.parameters == LogisticRegression().fit(X, Y).parameters
    model.save(tmp_path / "model.json")
    for twin in model, regression.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model)):
        assert repr(twin.predict([1, 8])) == repr(twin.classes) == repr(list(labels))
        assert twin.summary() == model.summary()


@pytest.mark.parametrize(
    ("x", "y", "weights", "message"),
    [
        (X, [1] * 8, None, "two different labels, but has 1: 1"),
        (X, X, None, "has 8: 1, 2, 3, 4, 5, ..."),
        (X, ["a"] * 7 + [None], None, "row 7, y is missing"),
        (X, [0.0] * 7 + [math.nan], None, "row 7, y is missing"),
        (X, Y[1:], None, "lengths differ"),
        ([], [], None, "no rows"),
        (X, Y, "1/x", "counts"),
        ([[v, 2 * v] for v in X], Y, None, "collinear"),
        (pd.Series(X), pd.Series(Y, index=X), None, "index"),
    ],
)
def test_invalid_input_raises_an_error_with_its_cause(x, y, weights, message):
    with pytest.raises(RegressionError, match=message):
        LogisticRegression().fit(x, y, weights)


def test_least_squares_statistics_are_undefined(tmp_path):
    model = LogisticRegression().fit(X, Y)
    for name in "r_squared", "f_statistic", "residual_standard_error":
        with pytest.raises(UndefinedError):
            getattr(model, name)
    with pytest.raises(UndefinedError):
        model.prediction_interval(3)
    with pytest.raises(DataError, match="the classes are 0 and 1"):
        model.residuals([1], ["yes"])
    with pytest.raises(ModelFileError, match="labels"):
        LogisticRegression().fit(X, [Fraction(code, 3) for code in Y]).save(tmp_path / "m.json")


def test_inverse_prediction_gives_the_effective_dose():
    model = LogisticRegression().fit(X * 10, Y * 10)
    x, (low, high) = model.inverse_predict(0.9)
    assert x == pytest.approx((math.log(9) - model.intercept) / model.coefficient)
    ends = model.confidence_interval(low)[1], model.confidence_interval(high)[0]
    assert ends == pytest.approx((0.9, 0.9))
    with pytest.raises(UndefinedError, match=r"the reading 0\.9 .* unbounded"):
        LogisticRegression().fit(X, Y).inverse_predict(0.9)


def survey():
    return (
        sm.datasets.fair.load_pandas()
        .data[::20]
        .assign(
            any=lambda table: np.where(table.affairs > 0, "yes", "no"),
            faith=lambda table: np.where(table.religious > 2, "much", "little"),
        )
    )


def test_a_formula_is_statsmodels(tmp_path):
    data = survey()
    data.loc[data.index[3], "age"] = None
    model = regression.fit("any ~ log(age) * faith + C(rate_marriage)", data, logistic=True)
    coded = data.assign(any=(data["any"] == "yes") * 1)
    theirs = sm.Logit.from_formula("any ~ np.log(age) * faith + C(rate_marriage)", coded)
    theirs = theirs.fit(disp=False, tol=1e-13)
    assert sorted(model.parameters) == close(sorted(theirs.params))
    assert sorted(model.standard_errors) == close(sorted(theirs.bse))
    assert model.residuals(data) == close(theirs.resid_response)
    assert [model.null_deviance] == close(-2 * theirs.llnull)
    assert "Left out 1 row" in model.summary()
    model.save(tmp_path / "model.json")
    for twin in regression.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model)):
        assert twin.summary() == model.summary()
        assert twin.probability(data[:3]) == close(theirs.predict(data[:3]))
        assert twin.predict({"age": 22, "faith": "much", "rate_marriage": 5}) == "no"


def test_cubic_does_not_depend_on_the_origin_of_x():
    data = {"t": X * 2, "y": [*Y, *Y[1:], 0]}
    plain = regression.fit("y ~ poly(t, 3)", data, logistic=True)
    for shift in 2000, 10**9:
        shifted = {**data, "t": [t + shift for t in data["t"]]}
        model = regression.fit("y ~ poly(t, 3)", shifted, logistic=True)
        assert model.probability(shifted) == close(plain.probability(data))


def test_a_categorical_orders_the_classes():
    y = pd.Categorical([("well", "ill")[code] for code in Y], ["well", "ill"])
    formula = regression.fit("y ~ x", {"x": X, "y": y}, logistic=True)
    for model in LogisticRegression().fit(X, y), formula:
        assert model.classes == ["well", "ill"]
        assert model.parameters == LogisticRegression().fit(X, Y).parameters
        assert list(model.classes_) == ["ill", "well"]
        assert list(model.predict_proba(X)[:, 0]) == model.probability(X)


@pytest.mark.parametrize("scoring", [None, "roc_auc", "neg_log_loss"])
def test_cross_validation_scores_match_scikit_learn(scoring):
    x, y = map(np.array, drawn(next(generators(1)), 60, 2))
    theirs = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-14)
    ours, expected = (
        model_selection.cross_val_score(model, x, y, scoring=scoring, cv=3)
        for model in (LogisticRegression(ridge=1), theirs)
    )
    assert list(ours) == close(expected)


@pytest.mark.parametrize("far", [1e8, 1e9, 1e10])
def test_a_far_row_on_its_own_side_changes_nothing(far):
    x, y = [1, 2, 3, 4, 5, 6, 7, 8], [0, 0, 1, 0, 0, 1, 1, 1]
    near, model = LogisticRegression().fit(x, y), LogisticRegression().fit([*x, far], [*y, 1])
    assert model.parameters == pytest.approx(near.parameters, rel=1e-10)
    assert model.standard_errors == pytest.approx(near.standard_errors, rel=1e-9)


def test_arrays_and_lists_give_the_same_fit():
    random = np.random.default_rng(8)
    data = {"x": random.normal(size=900), "g": random.choice(["a", "b", "c"], 900)}
    data |= {"y": random.random(900) < 1 / (1 + np.exp(-8 * data["x"])), "n": np.arange(900) % 3}
    models = [
        regression.fit("y ~ poly(x, 2) + g", table, weights="n", logistic=True)
        for table in (data, {name: column.tolist() for name, column in data.items()})
    ]
    actual, expected = ([*m.parameters, *m.standard_errors, m.deviance] for m in models)
    assert actual == pytest.approx(expected, rel=1e-10)
