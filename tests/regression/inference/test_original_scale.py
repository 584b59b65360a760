"""Predictions of a transformed response, taken back to its column."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import optimize

from regression import DataError, UndefinedError, fit
from tests.regression.support import generate_noise

FRAME = pd.DataFrame({"x": np.linspace(1, 5, 20)}).assign(
    y=lambda frame: 0.2 + 0.1 * frame.x + generate_noise(20, 0.01)
)
NAMES = {name: getattr(np, name) for name in ["log", "log10", "log2", "log1p", "sqrt", "exp"]}
NAMES |= {name: getattr(np, name) for name in ["expm1", "asin", "acos", "atan", "sinh", "tanh"]}


@pytest.mark.parametrize(
    "left",
    [
        *(f"{name}(y)" for name in NAMES),
        "y", "1 / y", "-log10(y / 100)", "asin(sqrt(y))", "log(y / (1 - y))", "log(2 / y - 1)",
        "(y**0.3 - 1) / 0.3", "(y - 0.5)**3", "y**-1.5", "2**y", "3 - 2 * y", "y + y / 2",
    ],
)  # fmt: skip
def test_back_transform_matches_statsmodels_and_a_root_finder(left):
    def transform(y):
        return eval(left, NAMES | {"y": y})

    def invert(value):
        return optimize.brentq(lambda y: transform(y) - value, 0.01, 0.99, xtol=1e-15)

    model = fit(f"{left} ~ x", FRAME)
    peer = smf.ols("t ~ x", FRAME.assign(t=transform(FRAME.y))).fit()
    [[mean, _, *bounds]] = (
        peer.get_prediction(pd.DataFrame({"x": [2.0]})).summary_frame().to_numpy()
    )
    assert model.predict(2, original_scale=True) == pytest.approx(invert(mean), rel=1e-8)
    for method, ends in (
        (model.confidence_interval, bounds[:2]),
        (model.prediction_interval, bounds[2:]),
    ):
        assert method(2, original_scale=True) == pytest.approx(sorted(map(invert, ends)), rel=1e-8)
    x, interval = model.inverse_predict(0.4, original_scale=True)
    expected = model.inverse_predict(float(transform(0.4)))
    assert [x, *interval] == pytest.approx([expected.x, *expected.interval], rel=1e-8)


@pytest.mark.parametrize(
    "left", ["abs(y)", "y^2", "sin(y)", "y / z", "y + log(y)", "I(y > 0.5)", "y - y + 1"]
)
def test_left_side_without_an_inverse_is_refused(left):
    model = fit(f"{left} ~ x", FRAME.assign(z=2))
    with pytest.raises(UndefinedError, match="no original scale"):
        model.predict(2, original_scale=True)


def test_values_outside_the_range_of_the_transform():
    root, reciprocal = fit("sqrt(y) ~ x", FRAME), fit("1 / y ~ x", FRAME)
    assert root.prediction_interval(root.inverse_predict(0).x, original_scale=True)[0] == 0
    with pytest.raises(UndefinedError, match=r"no y has sqrt\(y\) = -"):
        root.predict(-100, original_scale=True)
    with pytest.raises(UndefinedError, match="y is unbounded"):
        reciprocal.prediction_interval(reciprocal.inverse_predict(0).x, original_scale=True)
    with pytest.raises(DataError, match="no value at y = -1"):
        root.inverse_predict(-1, original_scale=True)
