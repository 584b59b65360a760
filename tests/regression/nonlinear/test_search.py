"""The descent, its acceleration, and the further attempts."""

import math

import numpy as np
import pytest

import regression
from regression import DataError, NonlinearRegression, UndeterminedError
from regression.data.frame import FrameSpec
from regression.data.frame_builder import build_frame
from regression.data.vectors import Vector
from regression.nonlinear.levenberg_marquardt import try_damped_step
from regression.nonlinear.linearization import linearize_curve
from regression.nonlinear.problem import CurveProblem
from regression.nonlinear.text_curve import TextCurveSpec
from tests.regression.support import generate_noise
from tests.support import generators


def test_sinusoid_start_within_ten_percent_avoids_side_lobe():
    y = [50 + 10 * math.sin(2 * math.pi * x / 12) + e for x, e in enumerate(generate_noise(120, 1))]
    model = regression.NonlinearRegression(
        "c + a * sin(2 * pi * x / period + phase)", {"c": 50, "a": 10, "period": 10.9, "phase": 0}
    )
    assert model.fit(range(120), y).r_squared > 0.9


def test_curve_fits_sigmoid_whose_exponential_overflows():
    """At x = 0, exp(-k * (x - m)) overflows, but the value of the curve is a = 2."""
    x = [0, 200, *(398 + index / 2 for index in range(9)), 600]
    y = [
        4.5 + 2.5 * math.tanh(1.25 * (value - 400)) + 0.001 * (-1) ** index
        for index, value in enumerate(x)
    ]
    start = {"a": 2, "b": 5, "k": 1, "m": 400}
    model = regression.NonlinearRegression("a + b / (1 + exp(-k * (x - m)))", start).fit(x, y)
    assert model.parameters == pytest.approx([2, 5, 2.5, 400], rel=0.01)


@pytest.mark.parametrize("trend", [0, 20])
def test_noisy_sinusoid_finds_its_period_from_ten_percent_away(trend):
    for rng in generators(5):
        period, phase = rng.uniform(5, 20), rng.uniform(-3, 3)
        y = [
            trend * x + math.sin(2 * math.pi * x / period + phase) + rng.gauss(0, 0.8)
            for x in range(200)
        ]
        start = {"c": 0, "b": 1, "a": 1, "period": period * rng.choice([0.9, 1.1]), "phase": 0}
        model = NonlinearRegression("c + b * x + a * sin(2 * pi * x / period + phase)", start)
        assert abs(model.fit(range(200), y).parameters[3]) == pytest.approx(period, rel=0.02)


def test_overflow_in_python_function_is_named():
    x = [0, *(398 + index / 2 for index in range(9))]
    y = [1 / (1 + math.exp(min(-2.5 * (value - 400), 700))) for value in x]
    model = NonlinearRegression(lambda x, k, m: 1 / (1 + math.exp(-k * (x - m))), [1, 400])
    with pytest.raises(UndeterminedError, match=r"boundary.* x = 0, .*OverflowError"):
        model.fit(x, y)


def test_geodesic_acceleration_corrects_the_step_to_second_order():
    """To solve exp(p) = 1.1 from 0, Gauss-Newton gives 0.1, and its correction -0.1^2 / 2."""
    frame = build_frame(FrameSpec(), [1], [1.1])
    problem = CurveProblem(TextCurveSpec("exp(p * x)", ["p"], 1).bind_columns(["x"]), frame)
    p = Vector([0.0])
    linearization = linearize_curve(problem.compute_jacobian(p))
    new_p, _ = try_damped_step(problem, linearization, p, problem.compute_residuals(p), 1e-20)
    assert new_p.to_list() == pytest.approx([0.095], abs=1e-4)


def test_arrays_and_lists_give_the_same_curve():
    for rng in generators(3):
        x = np.linspace(0, 8, 400)
        y = 5 * np.exp(-0.7 * x) + 1 + [rng.gauss(0, 0.2) for _ in x]
        model = NonlinearRegression("a * exp(-k * x) + c", {"a": 1, "k": 1, "c": 0})
        model.fit(x.tolist(), y.tolist(), (1 + x).tolist())
        expected = [*model.parameters, *model.standard_errors]
        model.fit(x, y, 1 + x)
        assert [*model.parameters, *model.standard_errors] == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize(
    "text", ["a / (1 + exp(x))^0.005", "a / (1 + log(1 + exp(x)))", "a * x / sqrt(exp(x) + x^2)"]
)
def test_overflow_under_a_logarithm_or_a_root_is_refused(text):
    model = NonlinearRegression(text, {"a": 1}).fit([1, 2, 3], [1, 0.9, 0.8])
    with pytest.raises(DataError, match="overflows"):
        model.predict(825)


@pytest.mark.parametrize("start", [{"c": 0, "w": 0.91}, {"w": 0.91, "c": 0}])
def test_bounded_term_is_not_taken_as_linear(start):
    model = NonlinearRegression("c + sin(w * x)", start).fit(range(100), np.sin(range(100)))
    assert dict(zip(start, model.parameters)) == pytest.approx({"c": 0, "w": 1})


@pytest.mark.parametrize("period", [2.18, 2.25, 2.3])
def test_scan_prefers_the_nearer_of_two_aliases(period):
    t = np.arange(100.0)
    y = np.sin(2 * np.pi * t / 2.4 + 1) + 0.1 * np.cos(t * t)
    model = NonlinearRegression("a * sin(2 * pi * x / p + f)", {"a": 1, "p": period, "f": 0})
    assert model.fit(t, y).parameters[1] == pytest.approx(2.4, rel=1e-3)
