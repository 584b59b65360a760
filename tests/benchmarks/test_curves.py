"""Curves beside SciPy's curve_fit, and two classes beside statsmodels."""

import math
import random
from functools import partial

import numpy as np
import pytest
import statsmodels.api as sm

from regression import LogisticRegression
from tests.benchmarks.report import Task
from tests.benchmarks.test_tasks import data, python

POINTS = """
import math, random
rng = random.Random(1)
x = [8 * rng.random() for _ in range({rows})]
y = [5 * math.exp(-0.7 * t) + 1 + rng.gauss(0, 0.1) for t in x]
"""
OURS = "from regression import NonlinearRegression\n"
CURVES = {
    "text": '"a * exp(-k * x) + c"',
    "a function on math": "lambda t, a, k, c: a * math.exp(-k * t) + c",
}
FIT = "found = NonlinearRegression({}, [1, 1, 1]).fit(x, y).standard_errors"
SCIPY = "import numpy\nfrom scipy.optimize import curve_fit\n"
CURVE_FIT = """
covariance = curve_fit(lambda t, a, k, c: a * numpy.exp(-k * t) + c, x, y)[1]
found = numpy.sqrt(covariance.diagonal())
"""


def create_script_calls(curve, directory):
    points = POINTS.format(rows=50)
    sides = OURS + FIT.format(curve), SCIPY + CURVE_FIT
    return [python(directory, "-c", points + side) for side in sides]


def create_curve_fits(curve, rows, _):
    names, calls, results = {}, [], []
    exec(POINTS.format(rows=rows) + OURS + SCIPY, names)
    for code in FIT.format(curve), CURVE_FIT:
        calls.append(partial(exec, compile(code, "fit", "exec"), names))
        calls[-1]()
        results.append(list(names["found"]))
    assert results[0] == pytest.approx(results[1], rel=1e-3)
    return calls


def create_logistic_fits(rows, width, _):
    x, rng = data(rows, width)[0], random.Random(1)
    y = [int(rng.random() < 1 / (1 + math.exp(-sum(row) / 2))) for row in x]
    return (
        lambda: LogisticRegression().fit(x, y).standard_errors,
        lambda: sm.Logit(np.array(y), sm.add_constant(np.array(x))).fit(disp=False).bse,
    )


TASKS = {
    **{
        Task(f"script that fits a curve to 50 points, as {form}", "SciPy", 3): partial(
            create_script_calls, f
        )
        for form, f in CURVES.items()
    },
    **{
        Task(f"curve through 50 points, as {form}", "SciPy", None): partial(
            create_curve_fits, f, 50
        )
        for form, f in CURVES.items()
    },
    **{
        Task(f"logistic fit {rows:,} x {width}", "statsmodels", None): partial(
            create_logistic_fits, rows, width
        )
        for rows, width in [(100, 3), (10_000, 5)]
    },
}


@pytest.mark.parametrize("side", ["ours", "peer"])
@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.work)
def test_curve_task(run_benchmark, tmp_path, task, side):
    run_benchmark(task, side, TASKS[task](tmp_path)[side == "peer"], min_rounds=5)
