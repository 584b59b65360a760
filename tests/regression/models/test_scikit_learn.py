"""The models inside scikit-learn's tools, and ridges beside its own."""

import math

import numpy as np
import pandas as pd
import pytest
from sklearn import linear_model
from sklearn.base import clone, is_regressor
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import regression
from regression import (
    BasisRegression,
    DataError,
    FormulaRegression,
    LinearRegression,
    PolynomialRegression,
    RegressionError,
    choose_degree,
    choose_ridge,
    cross_validate,
)
from tests.regression.support import (
    DATA,
)

FRAME = pd.DataFrame(DATA).sample(frac=1, random_state=0)
X, Y = FRAME[["x", "z"]] * [1, 1000], FRAME["y"]


@pytest.mark.parametrize("form", [pd.DataFrame, np.array])
def test_pipelines_match_scikit_learn(form):
    ours, theirs = (
        make_pipeline(StandardScaler(), model)
        for model in (LinearRegression(ridge=2), linear_model.Ridge(2))
    )
    for tool in cross_val_score, cross_val_predict:
        assert tool(ours, form(X), Y) == pytest.approx(tool(theirs, form(X), Y))
        expected = tool(linear_model.LinearRegression(), form(X), Y)
        assert tool(LinearRegression(), form(X), Y) == pytest.approx(expected)
    weights = FRAME["z"]
    assert ours.fit(X, Y).score(X, Y, weights) == pytest.approx(
        theirs.fit(X, Y).score(X, Y, weights)
    )


def test_grid_search_selects_the_true_model():
    grid = {"degree": np.arange(1, 4), "ridge": np.array([0, 1e4])}
    search = GridSearchCV(PolynomialRegression(1), grid).fit(FRAME[["x"]], Y + FRAME["x"] ** 2)
    assert search.best_params_ in ({"degree": 2, "ridge": 0}, {"degree": 3, "ridge": 0})
    assert search.best_estimator_.degree == search.best_params_["degree"]
    search = GridSearchCV(FormulaRegression("y ~ 1"), {"formula": ["y ~ z", "y ~ x + g"]})
    assert search.fit(FRAME).best_estimator_.formula == "y ~ x + g"


def test_a_formula_takes_y_from_the_data_or_beside_it():
    model, logs = FormulaRegression("log(y) ~ x + g"), np.log(Y)
    dummies = pd.get_dummies(FRAME[["x", "g"]], drop_first=True, dtype=float)
    expected = pytest.approx(cross_val_score(linear_model.LinearRegression(), dummies, logs))
    for arguments in [FRAME], [FRAME, logs], [FRAME.drop(columns="y"), logs]:
        assert cross_val_score(make_pipeline(model), *arguments) == expected
    with pytest.raises(DataError, match=r"differs from log\(y\)"):
        model.fit(FRAME, Y)


def test_set_params_validates_and_resets_the_model():
    model = BasisRegression({"wave": math.sin}, ridge=1).fit(DATA["x"], DATA["y"])
    twin = clone(model)
    assert is_regressor(twin) and twin.parameters is None
    assert twin.fit(DATA["x"], DATA["y"]).summary() == model.summary()
    for settings in {"alpha": 1}, {"ridge": -1}:
        with pytest.raises(RegressionError):
            model.set_params(**settings)
    assert (model.ridge, model.rows) == (1, 60)
    assert (model.set_params(ridge=2).ridge, model.rows) == (2, 0)


@pytest.mark.parametrize("weights", [None, FRAME["z"] / 7])
def test_standardized_ridge_matches_scikit_learn(weights, tmp_path):
    x = X.assign(constant=0.5, nearly=np.resize([0.3, 0.1 + 0.2], len(X)))
    scaled = StandardScaler().fit_transform(x, sample_weight=weights)
    expected = linear_model.Ridge(30).fit(scaled, Y, weights).predict(scaled)
    LinearRegression(ridge=30, standardize=True).fit(x, Y, weights).save(tmp_path / "model.json")
    model = regression.load(tmp_path / "model.json")
    assert model.predict(x) == pytest.approx(expected, rel=1e-12)
    with pytest.raises(RegressionError, match="settings differ"):
        model.merge(LinearRegression(ridge=30))


def test_choosers_honor_standardize_and_lowest():
    first, second = (choose_ridge(X * units, Y, standardize=True) for units in (1, [2**20, 2**-9]))
    assert first.scores == second.scores
    assert first.model.standardize
    for choose, x in (choose_ridge, X), (choose_degree, FRAME["z"]):
        choice = choose(x, Y, lowest=True)
        assert choice.scores[choice.best] == min(choice.scores.values())
    assert choose_ridge(X, Y, lowest=True).best < choose_ridge(X, Y).best


@pytest.mark.parametrize("terms", ["x + g", "g"])
def test_our_own_cross_validation_takes_a_formula(terms):
    dummies = pd.get_dummies(FRAME[terms.split(" + ")], drop_first=True, dtype=float)
    model = FormulaRegression(f"y ~ {terms}")
    assert cross_validate(model, FRAME) == cross_validate(LinearRegression(), dummies, Y)
    chosen = choose_ridge({**DATA, "y": [None, *DATA["y"][1:]]}, model=model).model
    assert (chosen.levels, chosen.skipped) == ({"g": ["a", "b", "c"]}, 1)


@pytest.mark.parametrize("columns", [["x", "passed"], ["x"]])
def test_a_logistic_formula_takes_its_labels_beside_the_data(columns):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"x": rng.normal(size=40)})
    frame["passed"] = np.where(frame.x + rng.logistic(size=40) > 0, "yes", "no")
    ours = regression.LogisticFormulaRegression("passed ~ x", ridge=1)
    theirs, settings = linear_model.LogisticRegression(tol=1e-10), {"scoring": "neg_log_loss"}
    expected = cross_val_score(theirs, frame[["x"]], frame.passed, cv=2, **settings)
    found = cross_val_score(ours, frame[columns], frame.passed, cv=2, **settings)
    assert found == pytest.approx(expected, rel=1e-6)
    with pytest.raises(DataError, match="differs from passed"):
        ours.fit(frame, list(reversed(frame.passed)))
