"""Structured and ill-conditioned matrices, and long arrays: the input that people bring."""

import math
import os
import random
from fractions import Fraction
from functools import partial

import mpmath
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn import linear_model

from matrices import Matrix
from regression import LinearRegression, choose_ridge
from tests.benchmarks import peers
from tests.benchmarks.report import Task
from tests.support import floats

MAX_SLOWDOWNS = {
    "solve": 2.5,
    "rank": 2.5,
    "least squares": 4,
    "inverse": 8,
    "determinant": 8,
    "Cholesky": 8,
}


def create_pymatrix_pair(operation, rows):
    b = floats(random.Random(1), len(rows), 1)
    return [make(rows, b, "float")[operation] for make in (peers.ours, peers.create_pymatrix_calls)]


def create_random_calls(operation, size, target_count):
    rng = random.Random(os.environ.get("SEED", ""))
    rows, b = floats(rng, size, size), floats(rng, size, target_count)
    return [make(rows, b, "float")[operation] for make in (peers.ours, peers.create_pymatrix_calls)]


def create_quadratic_plus_sine():
    return [[float(sum(x ** (i + j) for x in range(13))) for j in range(3)] for i in range(3)]


def create_banded_rows(size=70, width=2):
    rng = random.Random(1)
    return [[rng.uniform(-1, 1) * (abs(i - j) <= width) for j in range(size)] for i in range(size)]


def create_kernel_rows(size=45):
    return [
        [math.exp(-((i - j) ** 2) / 72) + 1e-8 * (i == j) for j in range(size)] for i in range(size)
    ]


def create_conditioned_calls(operation, condition):
    """n = 50 at this condition number, and at 10. The determinant is 1."""
    random_numbers, calls = np.random.default_rng(1), []
    height = 100 if operation == "least squares" else 50
    left, right = (np.linalg.qr(random_numbers.normal(size=(n, 50)))[0] for n in (height, 50))
    for ratio in condition, 10:
        array = left * np.geomspace(ratio**0.5, ratio**-0.5, 50)
        array = array @ (left if operation == "Cholesky" else right).T
        array = (array + array.T) / 2 if operation == "Cholesky" else array
        calls.append(peers.ours(array, floats(random.Random(1), height, 1), "float")[operation])
    return calls


def create_markov_eigenvalue_calls():
    rng = random.Random(1)
    counts = [[rng.randint(1, 20) for _ in range(24)] for _ in range(24)]
    m = Matrix([[Fraction(count, sum(row)) for count in row] for row in counts])
    wide = mpmath.matrix(m.map(float).to_list())
    return m.eigenvalues, partial(mpmath.eig, wide, right=False)


def generate_data(rows, width, form):
    random_numbers = np.random.default_rng(rows)
    x = random_numbers.normal(size=(rows, width))
    return form(x), x.sum(axis=1) + random_numbers.normal(size=rows)


def create_linear_fits(rows, form):
    x, y = generate_data(rows, 10, form)
    return (
        lambda: LinearRegression().fit(x, y).standard_errors,
        lambda: sm.OLS(y, sm.add_constant(x)).fit().bse,
    )


def create_predictions(form):
    x, y = generate_data(100_000, 10, form)
    models = LinearRegression(), linear_model.LinearRegression()
    return [partial(model.fit(x, y).predict, x) for model in models]


def create_interval_calls():
    x, y = generate_data(100_000, 10, np.array)
    ours, theirs = LinearRegression().fit(x, y), sm.OLS(y, sm.add_constant(x)).fit()
    return (
        partial(ours.prediction_intervals, x),
        lambda: theirs.get_prediction(sm.add_constant(x)).conf_int(obs=True),
    )


def create_wide_summaries():
    x, y = generate_data(5000, 200, np.array)
    return (
        lambda: LinearRegression().fit(x, y).summary(),
        lambda: str(sm.OLS(y, sm.add_constant(x)).fit().summary()),
    )


def create_ridge_searches():
    x, y = generate_data(2000, 50, np.array)
    theirs = linear_model.RidgeCV(np.logspace(-3, 3, 13), cv=5)
    return partial(choose_ridge, x, y), partial(theirs.fit, x, y)


TASKS = {
    Task("inverse of the quadratic-plus-sine XᵀX", "pymatrix", 1.2): lambda: create_pymatrix_pair(
        "inverse", create_quadratic_plus_sine()
    ),
    **{
        Task(f"{name} of a banded matrix, n = 70", "pymatrix", 2): lambda name=name: (
            create_pymatrix_pair(name, create_banded_rows())
        )
        for name in ("inverse", "solve")
    },
    Task("float solve, 4 x 4", "pymatrix", 0.75): lambda: create_random_calls("solve", 4, 1),
    Task("float solve, 32 x 32 with 32 right-hand sides", "pymatrix", 3): lambda: (
        create_random_calls("solve", 32, 32)
    ),
    Task("float determinant, 4 x 4", "pymatrix", 1): lambda: create_random_calls(
        "determinant", 4, 1
    ),
    Task("scalar product, 4 x 4", "pymatrix", 2): lambda: create_random_calls(
        "scalar product", 4, 1
    ),
    Task("inverse of a Gaussian kernel plus 1e-8, n = 45", "pymatrix", 1): lambda: (
        create_pymatrix_pair("inverse", create_kernel_rows())
    ),
    **{
        Task(
            f"{name} at condition {condition:.0e}, n = 50", "ours at condition 10", 1 / max_slowdown
        ): partial(create_conditioned_calls, name, condition)
        for name, max_slowdown in MAX_SLOWDOWNS.items()
        for condition in (1e7, 1e11)
    },
    Task(
        "eigenvalues of a Markov chain in Fractions, n = 24", "mpmath", 2
    ): create_markov_eigenvalue_calls,
    **{
        Task(f"fit {rows:,} x 10 with standard errors, from {name}", "statsmodels", 2): partial(
            create_linear_fits, rows, form
        )
        for rows in (100_000, 1_000_000)
        for name, form in [("an array", np.array), ("a frame", pd.DataFrame)]
    },
    Task("predict 100,000 x 10 from an array", "scikit-learn", None): partial(
        create_predictions, np.array
    ),
    Task("prediction intervals for the same", "statsmodels", None): create_interval_calls,
    Task(
        "fit 5,000 x 200 with a summary, from an array", "statsmodels", None
    ): create_wide_summaries,
    Task("choose_ridge on 2,000 x 50", "scikit-learn's RidgeCV", None): create_ridge_searches,
}


@pytest.mark.parametrize("side", ["ours", "peer"])
@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.work)
def test_task(run_benchmark, task, side):
    run_benchmark(task, side, TASKS[task]()[side == "peer"], min_rounds=5)
