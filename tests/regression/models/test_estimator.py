"""The estimator protocol, as the documentation of scikit-learn describes it."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import linear_model
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import BaggingRegressor, StackingRegressor
from sklearn.feature_selection import RFE
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from regression import LinearRegression, LogisticRegression
from tests.regression.support import run_python

X = np.arange(20.0).reshape(-1, 1)
Y = 3 * X[:, 0] + np.arange(20) % 3


@pytest.mark.parametrize(
    "estimator",
    [
        TransformedTargetRegressor(LinearRegression(), transformer=StandardScaler()),
        BaggingRegressor(LinearRegression(), n_estimators=2, random_state=0),
        StackingRegressor([("plain", LinearRegression()), ("ridge", LinearRegression(ridge=1))]),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_meta_estimator_accepts_predictions(estimator):
    assert len(estimator.fit(X, Y).predict(X)) == len(Y)


def test_grid_search_passes_sample_weight():
    search = GridSearchCV(LinearRegression(), {"ridge": [0, 1]}, error_score="raise")
    search.fit(X, Y, sample_weight=np.arange(1.0, 21))
    expected = linear_model.Ridge(search.best_params_["ridge"]).fit(X, Y, np.arange(1.0, 21))
    assert search.best_estimator_.coef_ == pytest.approx(expected.coef_)


def test_pipeline_accepts_one_hot_encoder_output():
    groups = np.array([["a"], ["b"], ["c"], ["d"]] * 5)
    pipeline = make_pipeline(OneHotEncoder(drop="first"), LinearRegression())
    assert len(pipeline.fit(groups, Y).predict(groups)) == len(Y)


def test_unfitted_classifier_has_no_classes_attribute():
    assert not hasattr(LogisticRegression(), "classes_")


def test_predict_proba_type_does_not_depend_on_numpy_import():
    output = run_python(
        "from regression import LogisticRegression\n"
        "model = LogisticRegression().fit([1, 2, 3, 4], [0, 1, 0, 1])\n"
        "print(type(model.predict_proba([1, 2])).__name__)\n"
        "import numpy\n"
        "print(type(model.predict_proba([1, 2])).__name__)\n"
    )
    type_before, type_after = output.split()
    assert type_before == type_after


@pytest.mark.parametrize("container", [np.array, pd.DataFrame, sparse.csr_array])
def test_fitted_attributes_have_the_documented_shapes(container):
    x = np.c_[X, X % 3]
    labels = pd.Categorical(np.where(np.arange(20) * 7 % 5 < X[:, 0] / 5, "a", "b"), ["b", "a"])
    for ours, theirs, y in (
        (LinearRegression(ridge=1), linear_model.Ridge(1), Y),
        (
            LogisticRegression(ridge=1),
            linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-12),
            labels,
        ),
    ):
        ours.fit(container(x), y), theirs.fit(x, y)
        for name in "coef_", "intercept_", "n_features_in_":
            assert np.shape(getattr(ours, name)) == np.shape(getattr(theirs, name))
            assert getattr(ours, name) == pytest.approx(getattr(theirs, name))
        assert ours.predict(container(x)).shape == (20,)
    assert list(RFE(LinearRegression(), n_features_to_select=1).fit(x, Y).support_) == [True, False]
