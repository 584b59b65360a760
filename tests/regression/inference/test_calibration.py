"""An inverse prediction's interval ends at the boundary of the domain, and nowhere else."""

import math

import pytest

import regression
from regression import NonlinearRegression, UndefinedError
from tests.regression.support import generate_noise


def test_inverse_prediction_near_zero_dose_returns_estimate():
    """The curve is steepest at dose 0, and the domain bounds the interval there."""
    doses = [12.8 / 2**step for step in range(9) for _ in range(2)]
    y = [2.4 * dose / (4 + dose) + error for dose, error in zip(doses, generate_noise(18, 0.06))]
    model = regression.NonlinearRegression(
        "d + (a - d) / (1 + (x / c)^b)", {"a": 0, "d": 2, "c": 4, "b": 1}
    ).fit(doses, y)
    estimate, (low, high) = model.inverse_predict(model.predict(0.1))
    assert estimate == pytest.approx(0.1)
    assert 0 <= low < estimate < high < 1


def compute_sigmoid(x, k, m):
    return 1 / (1 + math.exp(-k * (x - m)))


@pytest.mark.parametrize(
    "function", ["a + b * sqrt(x - 2)", lambda x, a, b: a + b * math.sqrt(x - 2)]
)
def test_interval_ends_at_the_boundary_of_the_domain(function):
    x = [2.5, 3, 4, 6, 9, 13]
    y = [math.sqrt(value - 2) + error for value, error in zip(x, generate_noise(6, 0.2))]
    model = NonlinearRegression(function, {"a": 0, "b": 1}).fit(x, y)
    assert model.inverse_predict(model.predict(2.001)).interval[0] == pytest.approx(2, abs=1e-12)


@pytest.mark.parametrize("function", ["1 / (1 + exp(-k * (x - m)))", compute_sigmoid])
def test_overflow_on_a_plateau_does_not_bound_the_interval(function):
    y = [compute_sigmoid(x, 1, 5) + error for x, error in enumerate(generate_noise(11, 0.05))]
    model = NonlinearRegression(function, {"k": 1, "m": 5}).fit(range(11), y)
    with pytest.raises(UndefinedError, match=r"unbounded.* lower x"):
        model.inverse_predict(0.02)
