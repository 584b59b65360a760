"""A column that is only rounding error is refused by name."""

import math

import pytest

import regression
from regression import BasisRegression, NonlinearRegression, RegressionError, UndeterminedError
from tests.regression.support import generate_noise


def test_basis_function_of_rounding_error_is_rejected():
    functions = [lambda t: t, lambda t: math.sin(math.pi * t)]
    with pytest.raises(RegressionError):
        model = regression.BasisRegression(functions).fit(range(1, 9), [3, 5, 4, 8, 9, 9, 13, 12])
        model.predict(4.5)


def test_rounding_error_message_names_degenerate_term():
    terms = [f"{name}(2 * pi * {k} * t / 12)" for k in range(1, 7) for name in ("sin", "cos")]
    data = {"t": list(range(48)), "y": generate_noise(48, 1)}
    with pytest.raises(RegressionError) as error:
        regression.fit("y ~ " + " + ".join(terms), data)
    assert "sin(2 * pi * 6 * t / 12)" in str(error.value)


def create_harmonics(period, count, offset):
    return {
        f"{wave.__name__}{k}": lambda t, k=k, wave=wave: wave(
            2 * math.pi * k * (t + offset) / period
        )
        for k in range(1, count + 1)
        for wave in (math.sin, math.cos)
    }


@pytest.mark.parametrize("offset", [0, 24_000])
@pytest.mark.parametrize("period", [4, 12, 24])
def test_full_fourier_basis_of_even_period_names_its_last_sine(period, offset):
    t, y = range(4 * period), generate_noise(4 * period, 1)
    functions = create_harmonics(period, period // 2, offset)
    with pytest.raises(UndeterminedError, match=rf"^'sin{period // 2}' must be left out"):
        BasisRegression(functions).fit(t, y)
    del functions[f"sin{period // 2}"]
    assert abs(BasisRegression(functions).fit(t, y).predict(2.5)) < 10


def test_aliased_harmonics_are_collinear():
    with pytest.raises(UndeterminedError, match="collinear"):
        BasisRegression(create_harmonics(7, 4, 0)).fit(range(28), generate_noise(28, 1))


def test_steps_and_large_offsets_are_not_rounding_errors():
    functions = [lambda t: t - 1.7e9, lambda t: float(t > 1.7e9 + 3), lambda t: float(t == 1.7e9)]
    t = [1.7e9 + step for step in range(8)]
    y = [1 + 2 * step + 3 * (step > 3) + 4 * (step == 0) for step in range(8)]
    assert BasisRegression(functions).fit(t, y).parameters == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "function", ["c + a * sin(pi * t)", lambda t, c, a: c + a * math.sin(math.pi * t)]
)
def test_curve_of_rounding_errors_names_its_parameter(function):
    with pytest.raises(UndeterminedError, match=r"rounding errors.* with a is"):
        NonlinearRegression(function, {"c": 1, "a": 1}).fit(range(1, 9), [3, 5, 4, 8, 9, 9, 13, 12])


def test_ridge_search_does_not_fit_rounding_errors():
    data = {"t": list(range(48)), "y": [t * (1 + 0.3 * (-1) ** t) for t in range(48)]}
    with pytest.raises(UndeterminedError, match=r"'sin\(pi \* t\)' must be left out"):
        regression.choose_ridge(
            data, model=regression.FormulaRegression("y ~ t + cos(pi * t) + sin(pi * t)")
        )


@pytest.mark.parametrize("g", [list("abababab"), [0, 1e6] * 4])
def test_interaction_that_selects_only_rounding_errors_is_named(g):
    with pytest.raises(UndeterminedError, match=r"^'sin\(pi \* x / 2\):g(\[b\])?' must be"):
        regression.fit(
            "y ~ sin(pi * x / 2):g", {"x": range(1, 9), "g": g, "y": generate_noise(8, 1)}
        )


@pytest.mark.parametrize(
    ("function", "x"),
    [
        (lambda t: math.log(t - 2000) if t > 2000 else 0.0, range(1997, 2005)),
        (lambda t: 1 / (t - 3) if t != 3 else 7.0, range(8)),
        (lambda t: (t - 17 * 10**17) / 1e9, range(17 * 10**17, 17 * 10**17 + 800, 100)),
    ],
)
def test_guarded_singularity_and_long_integers_are_fitted(function, x):
    y = [2 * function(value) for value in x]
    assert BasisRegression([function]).fit(x, y).parameters == [0, 2]


def test_rounding_errors_in_a_window_are_found():
    with pytest.raises(UndeterminedError, match="must be left out"):
        BasisRegression([lambda t: math.sin(math.pi * t) * (150 < t < 250)]).fit(
            range(400), generate_noise(400, 1)
        )
