"""Nonlinear fits: certified values, starts that are poor, and refusals."""

import json
import math
import pickle
import random
import warnings
from decimal import Decimal

import mpmath
import numpy as np
import pandas as pd
import pytest
from scipy import optimize

import regression
from matrices.differentiation import exp
from regression import (
    DataError,
    FormulaError,
    LinearRegression,
    ModelFileError,
    NonlinearRegression,
    RegressionError,
    RowError,
    UndefinedError,
    UndeterminedError,
)
from regression.storage.document import compute_checksum
from tests.regression import nist_curves
from tests.regression.nist import count_digits
from tests.support import generators

DECAY = "a * exp(-k * t) + c"
ONES = {"a": 1, "k": 1, "c": 1}
T = [step / 2 for step in range(1, 13)]


def decay(t, a, k, c):
    return a * exp(-k * t) + c


def decay_by_math(t, a, k, c):
    return a * math.exp(-k * t) + c


def decay_by_numpy(t, a, k, c):
    return a * np.exp(-k * t) + c


def add_noise(values, size, seed=0):
    rng = random.Random(seed)
    return [value + rng.gauss(0, size) for value in values]


def space_evenly(low, high, count):
    return np.linspace(low, high, count).tolist()


Y = add_noise([decay(t, 5, 0.7, 1) for t in T], 0.05)


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("name", nist_curves.CURVES)
def test_fit_has_ten_certified_digits(name, start):
    data = nist_curves.read_dataset(name)
    model = NonlinearRegression(nist_curves.CURVES[name], data.starts[start]).fit(data.x, data.y)
    assert model.has_exact_derivatives
    assert count_digits(model.parameters, data.parameters) >= 10
    assert count_digits(model.standard_errors, data.standard_errors) >= 10


@pytest.mark.parametrize("name", ["Bennett5", "BoxBOD", "Eckerle4", "Lanczos3", "MGH10", "Nelson"])
def test_finite_differences_keep_nine_certified_digits(name):
    data = nist_curves.read_dataset(name)
    model = NonlinearRegression(nist_curves.compile_with_math(name), data.starts[0]).fit(
        data.x, data.y
    )
    assert not model.has_exact_derivatives
    assert count_digits(model.parameters, data.parameters) >= 9
    assert count_digits(model.standard_errors, data.standard_errors) >= 9


@pytest.mark.parametrize("function", [DECAY, decay, decay_by_math, decay_by_numpy])
def test_the_gradient_is_zero_in_forty_digits(function):
    def gradient(a, k, c):
        rows = [(t, mpmath.exp(-k * t), y) for t, y in zip(T, readings)]
        parts = [(y - a * e - c, [e, t * e, 1]) for t, e, y in rows]
        return [sum(r * slopes[j] for r, slopes in parts) for j in range(3)]

    for rng in generators(3):
        readings = [decay(t, 5, 0.7, 1) + rng.gauss(0, 0.3) for t in T]
        model = NonlinearRegression(function, ONES).fit(T, readings)
        with mpmath.workdps(40):
            root = list(map(float, mpmath.findroot(gradient, model.parameters)))
        assert model.parameters == pytest.approx(root, rel=1e-10)
        assert ("by differences" in model.summary()) == (function is decay_by_math)


def test_fit_converges_where_gauss_newton_diverges():
    """The example of Dennis and Schnabel. Its minimum solves 3 u^5 + 2 u^3 + 24 u^2 - 7 u = 2."""
    model = NonlinearRegression("exp(k * t)", {"k": 1}).fit([1, 2, 3], [2, 4, -8])
    u = mpmath.findroot(lambda u: 3 * u**5 + 2 * u**3 + 24 * u**2 - 7 * u - 2, 0.45)
    assert model.parameters == pytest.approx([math.log(u)], rel=1e-12)


SHAPES = {
    "decay to zero": (DECAY, {"a": 5, "k": 0.7, "c": 0}, T),
    "large units": (DECAY, {"a": 5e9, "k": 3e-6, "c": 1e9}, space_evenly(1e4, 2e6, 12)),
    "small units": ("a * exp(-t / k)", {"a": 5e-12, "k": 3e-9}, space_evenly(0, 2e-8, 12)),
    "huge y": (DECAY, {"a": 5e200, "k": 0.7, "c": 1e200}, T),
    "tiny y": (DECAY, {"a": 5e-200, "k": 0.7, "c": 1e-200}, T),
    "saturation": ("v * t / (k + t)", {"v": 200, "k": 0.06}, [0.02, 0.06, 0.11, 0.22, 0.56, 1.1]),
    "dose": (
        "d + (a - d) / (1 + (t / c)^b)",
        {"a": 0.1, "d": 2.5, "c": 3e-8, "b": 1.2},
        [0, *(10**power for power in space_evenly(-10, -5, 11))],
    ),
    "peak at zero": ("a / (1 + (t - m)^2) + c", {"a": 10, "m": 0, "c": 0}, space_evenly(-6, 6, 13)),
    "far peak": (
        "a / (1 + (t - m)^2 / w)",
        {"a": 10, "m": 532, "w": 64},
        space_evenly(480, 600, 16),
    ),
    "hinge": ("a * t + b * abs(t - m)", {"a": 0.5, "b": 2, "m": 4.13}, T),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_start_of_ones_recovers_exact_parameters(shape):
    text, truth, x = SHAPES[shape]
    names = {"exp": math.exp, **truth}
    y = [eval(text.replace("^", "**"), {"t": t, **names}) for t in x]
    model = NonlinearRegression(text, dict.fromkeys(truth, 1)).fit(x, y)
    for found, expected in zip(model.parameters, truth.values()):
        assert found == pytest.approx(expected, rel=1e-11, abs=0 if expected else 1e-12)


def test_differences_follow_a_parameter_across_all_sizes():
    y = [decay(t, 5e200, 0.7, 1e200) for t in T]
    found = NonlinearRegression(decay_by_math, ONES).fit(T, y).parameters
    assert found == pytest.approx([5e200, 0.7, 1e200], rel=1e-11)


def test_a_wave_is_not_fitted_by_its_alias():
    x = space_evenly(0, 12, 20)
    y = [2 * math.sin(1.3 * t) for t in x]
    found = NonlinearRegression("a * sin(w * t)", {"a": 1, "w": 0.04}).fit(x, y).parameters
    assert list(map(abs, found)) == pytest.approx([2, 1.3])


def test_low_precision_function_is_fitted():
    def coarse(t, a, k, c):
        return float(np.float32(decay_by_math(t, a, k, c)))

    expected = NonlinearRegression(decay, ONES).fit(T, Y).parameters
    assert NonlinearRegression(coarse, ONES).fit(T, Y).parameters == pytest.approx(expected, 1e-4)


def test_a_function_that_hides_our_error_is_differenced():
    def guarded(t, a, k, c):
        try:
            return a * math.exp(-k * t) + c
        except Exception:
            return c

    model = NonlinearRegression(guarded, ONES).fit(T, Y)
    assert model.parameters == pytest.approx(NonlinearRegression(decay, ONES).fit(T, Y).parameters)


def test_overflow_in_a_trial_step_gives_no_warning():
    x = space_evenly(0, 900, 10)
    with warnings.catch_warnings(action="error"):
        model = NonlinearRegression(decay_by_numpy, ONES)
        model.fit(x, [decay(t, 3, -0.002, 4) for t in x])
    assert model.parameters == pytest.approx([3, -0.002, 4])


@pytest.mark.parametrize(
    ("text", "y", "message"),
    [
        ("a * b * t", Y, "cannot distinguish a = .* and b = "),
        ("a + b + k * t", Y, r"cannot distinguish a = \S+ and b = \S+:"),
        ("a * exp(b - k * t)", Y, "cannot distinguish a = .* and b = "),
        ("a * t + 0 * b", Y, "plateau.* at b = 1,"),
        (DECAY, [2.0] * len(T), "plateau.* k = "),
        ("a * (1 - exp(-k * t))", [3.1, 2.9] * 6, "plateau.* k = "),
        ("1 / (1 + exp(k * (3.2 - t)))", [0] * 6 + [1] * 6, "k = "),
        (DECAY, [2 * t + 1 for t in T], "a = "),
        ("sqrt(k) * t", [-t for t in T], "k = "),
    ],
)
def test_missing_minimum_names_the_parameters(text, y, message):
    model = NonlinearRegression(
        text, {name: 1 for name in "abkc" if name in text.replace("ex", "")}
    )
    with pytest.raises(UndeterminedError, match=message):
        model.fit(T, y)
    assert model.parameters is None


def test_maximum_is_not_returned():
    """The point (0, 2) is farthest from the parabola (p, p^2) at p = 0, among the points nearby."""
    model = NonlinearRegression(lambda x, p: p * p if x else p, [0]).fit([0, 1], [0, 2])
    assert abs(model.parameters[0]) == pytest.approx(math.sqrt(1.5))


@pytest.mark.parametrize(
    "function",
    [
        "a * log(4 - t)",
        lambda t, a: a * math.log(4 - t),
        lambda t, a: a * np.log(4 - t),
        lambda t, a: a * (3.9 - t) ** 0.5,
        lambda t, a: a if t < 4 else None,
    ],
)
def test_a_start_that_fails_names_its_row(function):
    with pytest.raises(RowError, match=r"row 7, the curve has no value at . = 4, with a = 1"):
        NonlinearRegression(function, {"a": 1}).fit(T, Y)


def test_row_index_counts_rows_of_zero_weight():
    with pytest.raises(RowError, match="row 7"):
        NonlinearRegression("a * log(4 - t)", {"a": 1}).fit(T, Y, [0] + [1] * 11)


@pytest.mark.parametrize("weights", [None, "1/x", "1/x^2"])
@pytest.mark.parametrize("function", ["a + b * x", lambda x, a, b: math.fsum([a, b * x])])
def test_a_line_has_the_inference_of_a_linear_model(function, weights):
    y = add_noise([1 + 2 * t for t in T], 0.3)
    curve = NonlinearRegression(function, [1, 1]).fit(T, y, weights)
    line = LinearRegression().fit(T, y, weights)
    for name in ("parameters", "standard_errors", "p_values", "r_squared", "aic"):
        assert getattr(curve, name) == pytest.approx(getattr(line, name), rel=1e-9)
    for name in ("confidence_interval", "prediction_interval"):
        assert getattr(curve, name)(2.2) == pytest.approx(getattr(line, name)(2.2), rel=1e-9)
    assert curve.inverse_predict(6).interval == pytest.approx(line.inverse_predict(6).interval)


def test_the_covariance_of_a_weighted_fit_is_scipys():
    weights = [1 / t for t in T]
    model = NonlinearRegression(DECAY, ONES).fit(T, Y, weights)
    sigma = np.sqrt(T)
    covariance = optimize.curve_fit(decay_by_numpy, T, Y, model.parameters, sigma=sigma)[1]
    assert np.allclose(model.parameter_covariance.to_list(), covariance, rtol=1e-5, atol=0)
    with pytest.raises(UndefinedError):
        model.f_statistic  # noqa: B018


def test_inverse_prediction_matches_closed_form():
    model = NonlinearRegression(DECAY, ONES).fit(T, Y)
    (a, k, c), (x, (low, high)) = model.parameters, model.inverse_predict(3)
    assert x == pytest.approx(-math.log((3 - c) / a) / k, rel=1e-12)
    ends = model.prediction_interval(low)[0], model.prediction_interval(high)[1]
    assert ends == pytest.approx((3, 3))
    with pytest.raises(UndefinedError, match="no solution"):
        model.inverse_predict(0.5)


def test_parameters_and_columns_match_by_name():
    expected = NonlinearRegression(decay, [1, 1, 1]).fit(T, Y)
    assert expected.parameter_names == ["a", "k", "c"]
    shuffled = NonlinearRegression(decay, {"c": 1, "a": 1, "k": 1}).fit(T, Y)
    assert shuffled.parameters == pytest.approx([expected.parameters[i] for i in (2, 0, 1)])
    frame = pd.DataFrame({"note": "text", "t": T, "y": Y})
    for model in (
        NonlinearRegression(DECAY, ONES).fit(frame, frame.y),
        NonlinearRegression(DECAY, [1, 1, 1]).fit(frame, frame.y),
        NonlinearRegression("a * exp(-k * x) + c", pd.Series(ONES)).fit(frame.t, frame.y),
        NonlinearRegression(decay, {"height": 1, "rate": 1, "floor": 1}).fit(frame.t, Y),
        NonlinearRegression(decay_by_math, np.ones(3)).fit(list(map(Decimal, T)), np.array(Y)),
    ):
        assert model.predict(frame.t) == pytest.approx(expected.predict(T))


def test_curve_of_several_columns_recovers_its_parameters():
    x = {"s": [1, 2, 4, 8] * 2, "i": [0] * 4 + [3] * 4}
    y = [9 * s / (2 * (1 + i / 5) + s) for s, i in zip(*x.values())]
    text = NonlinearRegression("v * s / (k * (1 + i / j) + s)", dict.fromkeys("vkj", 1))
    rows = NonlinearRegression(lambda r, v, k, j: v * r[0] / (k + k * r[1] / j + r[0]), [1, 1, 1])
    for model in (text, rows):
        assert model.fit(x, y).parameters == pytest.approx([9, 2, 5])
        assert model.predict({"i": 5, "s": 4}) == pytest.approx(4.5)


@pytest.mark.parametrize(
    ("function", "start", "x", "kind", "message"),
    [
        (decay, [1, 1], T, RegressionError, "does not match"),
        (decay, {"k": 1, "rate": 1, "c": 1}, T, RegressionError, "does not match"),
        (decay, [], T, RegressionError, "1 to 100"),
        (decay, {"a": 1, "k": math.nan, "c": 1}, T, DataError, "start of k is NaN"),
        (5, [1], T, RegressionError, "function or text"),
        (DECAY, {**ONES, "K": 1}, T, RegressionError, "not in the curve; did you mean 'k'"),
        (DECAY, {"a": 1, "k": 1}, {"t": T}, FormulaError, "'c' has no start"),
        (DECAY, {"a": 1, "k": 1}, T, FormulaError, "no start"),
        (DECAY, ONES, {"time": T}, FormulaError, "'t' has no start"),
        ("a * exp(-k * u) + c", [1, 1, 1], T, RegressionError, "name the parameters"),
        ("a * pi * t", [1], {"t": T, "pi": T}, FormulaError, "a column pi"),
        ("a * sin(pi * t) + c", [1, 1], range(len(Y)), UndeterminedError, "rounding errors"),
        (DECAY, ONES, T[:2], UndeterminedError, "too few rows"),
        (DECAY, ONES, [], DataError, "too few rows"),
    ],
)
def test_invalid_input_raises_an_error_with_its_cause(function, start, x, kind, message):
    with pytest.raises(kind, match=message):
        NonlinearRegression(function, start).fit(x, Y if isinstance(x, dict) else Y[: len(x)])


@pytest.mark.parametrize("function", [DECAY, decay_by_math])
def test_saved_and_pickled_curves_are_unchanged(function, tmp_path):
    model, path = NonlinearRegression(function, ONES).fit(T, Y, "1/x"), tmp_path / "curve.json"
    model.save(path)
    functions = None if function is DECAY else [function]
    for twin in regression.load(path, functions=functions), pickle.loads(pickle.dumps(model)):
        assert twin.summary() == model.summary()
        assert twin.inverse_predict(3) == model.inverse_predict(3)
    for wrong in (lambda t, a, k, c: a / (k + t) + c), abs:
        with pytest.raises(ModelFileError):
            regression.load(path, functions=[wrong])
    saved = json.loads(path.read_text())
    for key, value in ("parameters", [1]), ("inverse_root", [[0] * 3] * 3), ("spread", "1"):
        damaged = {**saved, "solution": {**saved["solution"], key: value}}
        path.write_text(json.dumps({**damaged, "checksum": compute_checksum(damaged)}))
        with pytest.raises(ModelFileError, match="damaged"):
            regression.load(path, functions=functions)


def test_a_list_starts_a_curve_of_t():
    listed, named = (NonlinearRegression(DECAY, start).fit(T, Y) for start in ([1, 1, 1], ONES))
    assert listed.summary() == named.summary()


@pytest.mark.parametrize("convert", [np.array, list])
def test_each_form_of_a_curve_gives_the_same_fit(convert):
    x = np.linspace(0, 8, 400)
    y = 5 * np.exp(-0.7 * x) + 1 + np.sin(x * x * 1e3) / 10
    expected = NonlinearRegression("a * exp(-k * x) + c", [1, 1, 1]).fit(x.tolist(), y.tolist())
    for curve in (
        "a * exp(-k * x) + c",
        lambda x, a, k, c: np.float64(1) * a / np.power(np.e, k * x) + c,
        lambda x, a, k, c: a * math.exp(-k * x) + c,
    ):
        model = NonlinearRegression(curve, [1, 1, 1]).fit(convert(x), convert(y))
        assert model.parameters == pytest.approx(expected.parameters, rel=1e-10)
        assert model.standard_errors == pytest.approx(expected.standard_errors, rel=1e-10)


@pytest.mark.parametrize(
    "curve",
    [
        lambda x, a: a * x if x > 2 else 0.0 * a,
        lambda x, a: a * x * (x != 1) * (x != 2),
        lambda x, a: 0.0 * a if isinstance(x, float) and x <= 2 else a * x,
    ],
)
@pytest.mark.parametrize("start", [0, 1])
def test_function_that_branches_is_not_replaced_by_its_trace(curve, start):
    model = NonlinearRegression(curve, [start]).fit([1, 2, 3, 4], [1, -5, 6, 8])
    assert model.parameters == pytest.approx([2])
