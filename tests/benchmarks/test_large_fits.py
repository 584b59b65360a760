"""Large fits of every kind, with their standard errors, beside the fastest peer."""

import math
import os
import tracemalloc
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.optimize import curve_fit
from sklearn import linear_model, model_selection

import regression
from regression import (
    LinearRegression,
    LogisticRegression,
    NonlinearRegression,
    PolynomialRegression,
    UndeterminedError,
)
from tests.benchmarks.report import MEMORY, Task

SEED = int(os.environ.get("SEED", "0"))
DECAY = "a * exp(-k * x) + c"


def generate_data(row_count, column_count=5):
    rng = np.random.default_rng([SEED, row_count])
    x = rng.normal(size=(row_count, column_count))
    return x, x.sum(axis=1) + rng.normal(size=row_count), rng


def generate_frame(row_count, level_count):
    x, y, rng = generate_data(row_count, 2)
    groups = [f"group {level}" for level in rng.integers(level_count, size=row_count)]
    return pd.DataFrame({"dose": np.exp(x[:, 0]), "x": x[:, 1], "group": groups, "y": y})


def create_formula_fits(terms, row_count, level_count):
    frame = generate_frame(row_count, level_count)
    return (
        lambda: regression.fit(f"y ~ {terms}", frame).standard_errors,
        lambda: smf.ols(f"y ~ {terms}", frame).fit().bse,
    )


def create_polynomial_fits(row_count):
    x, y, _ = generate_data(row_count, 1)
    return (
        lambda: PolynomialRegression(5).fit(x, y).standard_errors,
        lambda: sm.OLS(y, np.vander(x[:, 0], 6)).fit().bse,
    )


def create_weighted_fits(row_count):
    x, y, rng = generate_data(row_count)
    weights = rng.uniform(0.5, 2, row_count)
    return (
        lambda: LinearRegression().fit(x, y, weights).standard_errors,
        lambda: sm.WLS(y, sm.add_constant(x), weights).fit().bse,
    )


def generate_labels(row_count):
    x, _, rng = generate_data(row_count)
    return x, (rng.random(row_count) < 1 / (1 + np.exp(-x.sum(axis=1) / 2))).astype(int)


def create_logistic_fits(row_count):
    x, y = generate_labels(row_count)
    return (
        lambda: LogisticRegression().fit(x, y).standard_errors,
        lambda: sm.Logit(y, sm.add_constant(x)).fit(disp=False).bse,
    )


def create_diagnostics(row_count):
    """statsmodels refits for each externally studentized residual, so it omits those."""
    x, y, _ = generate_data(row_count)
    return (
        lambda: LinearRegression().fit(x, y).diagnostics(x, y).cooks_distance,
        lambda: sm.OLS(y, sm.add_constant(x)).fit().get_influence().cooks_distance,
    )


def create_robust_fits(row_count):
    x, y, _ = generate_data(row_count)
    return (
        lambda: LinearRegression().fit(x, y).robust(x, y).standard_errors,
        lambda: sm.OLS(y, sm.add_constant(x)).fit(cov_type="HC3").bse,
    )


def compute_decay(x, a, k, c):
    return a * np.exp(-k * x) + c


def compute_scalar_decay(x, a, k, c):
    return a * math.exp(-k * x) + c


def generate_decay(row_count):
    rng = np.random.default_rng([SEED, row_count])
    x = rng.uniform(0, 8, row_count)
    return x, compute_decay(x, 5, 0.7, 1) + rng.normal(0, 0.1, row_count)


def create_curve_fits(curve, row_count, convert=np.asarray):
    x, y = map(convert, generate_decay(row_count))
    return (
        lambda: NonlinearRegression(curve, [1, 1, 1]).fit(x, y).standard_errors,
        lambda: np.sqrt(curve_fit(compute_decay, x, y)[1].diagonal()),
    )


def create_predictions(row_count):
    x, y, _ = generate_data(row_count)
    models = LinearRegression(), linear_model.LinearRegression()
    return [partial(model.fit(x, y).predict, x.tolist()) for model in models]


def create_cross_validations(ours, theirs, x, y):
    return partial(regression.cross_validate, ours, x, y), partial(
        model_selection.cross_val_score, theirs, x, y
    )


def create_degree_searches(row_count, max_degree):
    x, y, _ = generate_data(row_count, 1)
    powers, peer = np.vander(x[:, 0], max_degree + 1, True), linear_model.LinearRegression()
    degrees = range(1, max_degree + 1)
    return partial(regression.choose_degree, x, y, degrees), lambda: [
        model_selection.cross_val_score(peer, powers[:, 1 : degree + 1], y) for degree in degrees
    ]


def create_failing_fits(invalid_fit, valid_fit):
    def run_invalid_fit():
        with suppress(UndeterminedError):
            invalid_fit()
            pytest.fail("the fit was not refused")

    return run_invalid_fit, valid_fit


def create_failing_curve_fits():
    x, y = generate_decay(2000)
    model = NonlinearRegression("a * b * exp(-k * x) + c", [1, 1, 1, 1])
    return create_failing_fits(partial(model.fit, x, y), create_curve_fits(DECAY, 2000)[0])


def create_separated_fits():
    x, _ = generate_labels(20_000)
    fit = partial(LogisticRegression().fit, x, x.sum(axis=1) > 0)
    return create_failing_fits(fit, create_logistic_fits(20_000)[0])


SCALED_TASKS = {
    ("formula with a category and a transform, {:,}-row frame", "statsmodels", 1, 100_000): partial(
        create_formula_fits, "np.log(dose) + x + group", level_count=5
    ),
    ("degree 5, {:,}-row array", "statsmodels", 0.55, 100_000): create_polynomial_fits,
    ("weighted, {:,} x 5 array", "statsmodels", 0.25, 100_000): create_weighted_fits,
    ("logistic, {:,} x 5 array", "statsmodels", 0.2, 20_000): create_logistic_fits,
    ("fit and diagnostics, {:,} x 5 array", "statsmodels", 0.25, 20_000): create_diagnostics,
    ("fit and HC3, {:,} x 5 array", "statsmodels", 0.19, 20_000): create_robust_fits,
    ("curve as text, {:,} points from arrays", "SciPy", 0.3, 2000): partial(
        create_curve_fits, DECAY
    ),
    ("curve as text, {:,} points from lists", "SciPy", 0.03, 2000): partial(
        create_curve_fits, DECAY, convert=np.ndarray.tolist
    ),
    ("curve as a function on NumPy, {:,} points", "SciPy", None, 2000): partial(
        create_curve_fits, compute_decay
    ),
    ("curve as a function on math, {:,} points", "SciPy", None, 2000): partial(
        create_curve_fits, compute_scalar_decay
    ),
    ("predict, {:,} x 5 lists", "scikit-learn", 0.45, 100_000): create_predictions,
}
TASKS = {
    **{
        Task(work.format(row_count * factor), peer, target if factor == 1 else None): partial(
            create_calls, row_count * factor
        )
        for (work, peer, target, row_count), create_calls in SCALED_TASKS.items()
        for factor in (1, 10)
    },
    Task("formula with 300 levels, 20,000-row frame", "statsmodels", None): partial(
        create_formula_fits, "x + group", 20_000, 300
    ),
    Task("formula with a slope for each of 50 levels, 20,000 rows", "statsmodels", None): partial(
        create_formula_fits, "x * group", 20_000, 50
    ),
    Task("cross_validate, 100,000 x 5 array", "scikit-learn", None): lambda: (
        create_cross_validations(
            LinearRegression(), linear_model.LinearRegression(), *generate_data(100_000)[:2]
        )
    ),
    Task("cross_validate, logistic, 20,000 x 5 array", "scikit-learn", None): lambda: (
        create_cross_validations(
            LogisticRegression(), linear_model.LogisticRegression(), *generate_labels(20_000)
        )
    ),
    Task("choose_degree up to 10, 20,000 rows", "scikit-learn", None): partial(
        create_degree_searches, 20_000, 10
    ),
    Task(
        "choose_degree up to 50, 2,000 rows", "scikit-learn, with no correct digit", None
    ): partial(create_degree_searches, 2000, 50),
    Task("refuse a curve with a redundant parameter", "a valid fit of ours", None): (
        create_failing_curve_fits
    ),
    Task("refuse separated classes", "a valid fit of ours", None): create_separated_fits,
}


@pytest.mark.parametrize("side", ["ours", "peer"])
@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.work)
def test_large_fit(run_benchmark, task, side):
    run_benchmark(task, side, TASKS[task]()[side == "peer"], min_rounds=5)


@pytest.mark.parametrize("task", SCALED_TASKS, ids=lambda task: task[0].format(10 * task[3]))
def test_memory_at_ten_times_the_size(task):
    """The peer's peak stands in the place of a target. The input is not counted."""
    work, *_, row_count = task
    peaks = []
    for call in SCALED_TASKS[task](10 * row_count):
        tracemalloc.start()
        call()
        peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
        tracemalloc.stop()
    MEMORY.append((work.format(10 * row_count), peaks[0], round(peaks[1])))
    assert peaks[0] < 500
