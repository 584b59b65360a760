"""Whole jobs, each beside the tool that people would otherwise use."""

import os
import random
import statistics
import subprocess
import sys
import tracemalloc
from functools import lru_cache, partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from micrograd.engine import Value
from sklearn import linear_model

import regression
from examples import xor_network as xor
from matrices import Matrix
from matrices.kernels import dot
from regression import LinearRegression, PolynomialRegression, UndeterminedError, cross_validate
from tests.benchmarks import peers
from tests.benchmarks.report import MEMORY, Task
from tests.support import ROOT, floats, integers, low_rank

SCRIPT = """
import random
x = [[random.random() for _ in range(5)] for _ in range(1000)]
y = [sum(row) + random.random() for row in x]
"""
PANDAS = """
import sys, pandas, statsmodels.api as sm
table = pandas.read_csv(sys.argv[1])
print(sm.OLS(table["y"], sm.add_constant(table[["a", "b"]])).fit().summary())
"""
STREAM = """
import random, regression
model = regression.LinearRegression()
for _ in range(500):
    x = [random.random() for _ in range(10_000)]
    model.partial_fit(x, [value + random.random() for value in x])
assert model.rows == 5_000_000 and model.standard_errors
"""
FORMULA_STREAM = """
import random, regression
model = regression.FormulaRegression("y ~ x * group")
for _ in range(100):
    x, group = [random.random() for _ in range(10_000)], random.choices("abcde", k=10_000)
    model.partial_fit({"x": x, "group": group, "y": [value + random.random() for value in x]})
assert model.rows == 1_000_000 and model.standard_errors
"""
COMMAND = "from regression.__main__ import main; assert main() == 0"
PEAK = '\nprint(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])'
FIT = ["--y", "y", "--x", "a", "b"]


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("benchmarks")


def python(directory, *arguments):
    """A whole process. Both sides get cached bytecode, as installed packages have."""
    environment = {
        **os.environ,
        "PYTHONPYCACHEPREFIX": str(directory),
        "PYTHONDONTWRITEBYTECODE": "",
    }
    command = [sys.executable, *map(str, arguments)]
    return partial(
        subprocess.run, command, cwd=ROOT, env=environment, capture_output=True, check=True
    )


@lru_cache(maxsize=1)
def data(rows, width):
    rng = random.Random(f"{rows} {os.environ.get('SEED', '')}")
    x = [[rng.gauss(0, 1) for _ in range(width)] for _ in range(rows)]
    return x, [sum(row) + rng.gauss(0, 1) for row in x]


def write_table_file(directory, rows):
    rng, path = random.Random(rows), directory / f"{rows}.csv"
    with path.open("w") as file:
        file.write("a,b,y\n")
        file.writelines(
            f"{rng.random():.5f},{rng.gauss(50, 9):.2f},{rng.random():.4f}\n" for _ in range(rows)
        )
    return path


def write_irregular_table_file(directory, rows):
    """With quoted labels, dates, gaps and a total."""
    rng, path = random.Random(rows), directory / f"untidy {rows}.csv"
    with path.open("w") as file:
        file.write("id,a,b,y\n")
        for row in range(rows):
            day, y = f"2025-03-{row % 28 + 1:02}", "NA" if row % 500 == 0 else f"{rng.random():.4f}"
            file.write(f'"S{row}, top",{day},{rng.gauss(50, 9):.2f},{y}\n')
        file.write("Total,,1,1\n")
    return path


def create_peer_calls(name, library, entries="float", size=100):
    calls = peers.create_library_calls(name, entries, size)
    return calls["ours"], calls[library]


def create_small_integer_products():
    a, b = (integers(random.Random(seed), 128, 128) for seed in (1, 2))
    return [make(a, b, "int")["product"] for make in (peers.ours, peers.create_domain_matrix_calls)]


def create_baseline_loop_calls():
    a, b = (floats(random.Random(seed), 128, 128) for seed in (1, 2))
    columns = Matrix(b).T.to_list()
    return peers.ours(a, b, "float")["product"], lambda: [
        [dot(row, column) for column in columns] for row in a
    ]


def create_ill_conditioned_inverses(rows):
    return Matrix(rows).inverse, peers.create_pymatrix_calls(rows, rows, "float")["inverse"]


def create_linear_fits(rows, width, form=list):
    x, y = map(form, data(rows, width))
    y = y[0] if form is pd.DataFrame else y
    return (
        lambda: LinearRegression().fit(x, y).parameters,
        lambda: linear_model.LinearRegression().fit(x, y),
    )


def create_predictions():
    x, y = data(100_000, 10)
    return [
        partial(model.fit(x, y).predict, x)
        for model in (LinearRegression(), linear_model.LinearRegression())
    ]


def create_summaries():
    x, y = data(100, 3)
    return lambda: LinearRegression().fit(x, y).summary(), lambda: str(
        sm.OLS(y, sm.add_constant(x)).fit().summary()
    )


def generate_grouped_frame(rows, levels):
    rng = random.Random(rows)
    x = [round(rng.gauss(200, 14), 1) for _ in range(rows)]
    groups = [f"group {rng.randrange(levels)}" for _ in x]
    return pd.DataFrame({"x": x, "group": groups, "y": [v * rng.uniform(18, 22) for v in x]})


def write_grouped_file(directory, rows):
    generate_grouped_frame(rows, 5).round(2).to_csv(
        path := directory / f"grouped {rows}.csv", index=False
    )
    return path


def create_formula_fits(rows, levels, terms):
    frame = generate_grouped_frame(rows, levels)
    return lambda: regression.fit(f"log(y) ~ {terms}", frame).summary(), lambda: str(
        smf.ols(f"np.log(y) ~ {terms}", frame).fit().summary()
    )


def create_small_fits(degree=1):
    x, y = data(100_000, 1)
    x = [value for [value] in x]
    if degree > 1:
        return partial(PolynomialRegression(degree).fit, x, y), partial(np.polyfit, x, y, degree)
    return lambda: LinearRegression().fit(x, y).parameters, partial(
        statistics.linear_regression, x, y
    )


def create_cross_validations():
    x, y = data(100_000, 3)
    return partial(cross_validate, LinearRegression(), x, y, 10), partial(
        LinearRegression().fit, x, y
    )


def create_wide_fits():
    (x, y), m = data(2000, 100), Matrix(floats(random.Random(1), 200, 200))
    return lambda: LinearRegression().fit(x, y).standard_errors, lambda: m @ m


def create_dummy_fits():
    x = [[int(row % 200 == group) for group in range(200)] for row in range(1000)]
    y = data(1000, 1)[1]
    return partial(pytest.raises, UndeterminedError, LinearRegression().fit, x, y), partial(
        LinearRegression().fit, [row[1:] for row in x], y
    )


def create_degree_searches():
    x, y = data(500, 1)
    return [
        lambda degree=degree: PolynomialRegression(degree).fit(x, y).standard_errors
        for degree in (30, 20)
    ]


def train_on_micrograd():
    """The network of the lesson, from the same weights."""
    layers = [
        [list(map(Value, column)) for column in matrix.T] for matrix in xor.generate_weights()
    ]
    weights = [
        weight for layer in layers for evaluate_neuron in layer for weight in evaluate_neuron
    ]

    def evaluate_neuron(neuron_weights, inputs):
        return sum(
            (weight * value for weight, value in zip(neuron_weights, inputs)), neuron_weights[-1]
        )

    for _ in range(xor.STEPS):
        outputs = [
            evaluate_neuron(
                layers[1][0],
                [evaluate_neuron(neuron_weights, row).relu() for neuron_weights in layers[0]],
            )
            for row in xor.INPUTS
        ]
        loss = sum((output - target) ** 2 for output, (target,) in zip(outputs, xor.TARGETS))
        loss.backward()
        for weight in weights:
            weight.data, weight.grad = weight.data - xor.LEARNING_RATE * weight.grad, 0
    return loss.data


def create_training_calls():
    def ours():
        return xor.train_weights(xor.generate_weights())[1][-1]

    assert ours() == pytest.approx(train_on_micrograd())
    return ours, train_on_micrograd


def create_script_calls(directory):
    ours = "import regression; regression.LinearRegression().fit(x, y).parameters"
    theirs = "import numpy; numpy.linalg.lstsq(numpy.c_[numpy.ones(1000), x], y, rcond=None)"
    return [python(directory, "-c", SCRIPT + code) for code in (ours, theirs)]


def write_long_floats(directory, rows):
    values = np.random.default_rng(rows).normal(size=(rows, 3))
    pd.DataFrame(values, columns=list("aby")).to_csv(path := directory / "long.csv", index=False)
    return path


def create_command_calls(directory, rows, write_table=write_table_file):
    path = write_table(directory, rows)
    return python(directory, "-m", "regression", "fit", path, *FIT), python(
        directory, "-c", PANDAS, path
    )


def create_kernel_matrix():
    return [[1 / (1 + ((row - column) / 9) ** 2) for column in range(50)] for row in range(50)]


TASKS = {
    **{
        Task(f"float {name}, n = 100", "pymatrix", 5): lambda _, name=name: create_peer_calls(
            name, "pymatrix"
        )
        for name in ("product", "inverse", "determinant")
    },
    Task("product of small ints, n = 128", "DomainMatrix", 8): lambda _: (
        create_small_integer_products()
    ),
    Task("float product, n = 128", "a bare loop over dot", 1 / 1.1): lambda _: (
        create_baseline_loop_calls()
    ),
    Task(
        "inverse of a singular float matrix, n = 50", "pymatrix, which inverts it", None
    ): lambda _: create_ill_conditioned_inverses(low_rank(random.Random(1), 50, 50, 49)),
    Task("inverse at condition 1e11, n = 50", "pymatrix, with fewer digits", None): lambda _: (
        create_ill_conditioned_inverses(create_kernel_matrix())
    ),
    Task("fit 20 x 2", "scikit-learn", 4): lambda _: create_linear_fits(20, 2),
    Task("fit 100 x 3", "scikit-learn", 2): lambda _: create_linear_fits(100, 3),
    Task("fit 100 x 3 from arrays", "scikit-learn", None): lambda _: create_linear_fits(
        100, 3, np.array
    ),
    Task("fit 100 x 3 from a frame", "scikit-learn", None): lambda _: create_linear_fits(
        100, 3, pd.DataFrame
    ),
    Task("fit 100 x 3 with a summary", "statsmodels", None): lambda _: create_summaries(),
    Task("formula with a summary, 300 rows", "statsmodels.formula", 2): lambda _: (
        create_formula_fits(300, 3, "x * group")
    ),
    Task(
        "formula with a summary, 100,000 rows, 50 levels", "statsmodels.formula", None
    ): lambda _: create_formula_fits(100_000, 50, "x + group"),
    Task("fit 100,000 x 10", "scikit-learn", 1 / 8): lambda _: create_linear_fits(100_000, 10),
    Task("predict 100,000 x 10", "scikit-learn", None): lambda _: create_predictions(),
    Task("line through 100,000 points", "statistics.linear_regression", 1 / 1.5): lambda _: (
        create_small_fits()
    ),
    Task("degree 5 through 100,000 points", "numpy.polyfit", None): lambda _: create_small_fits(5),
    Task("10-fold cross_validate, 100,000 x 3", "one fit of ours", 1 / 2): lambda _: (
        create_cross_validations()
    ),
    Task(
        "fit 2,000 x 100 with standard errors", "one 200 x 200 product of ours", 1 / 5
    ): lambda _: create_wide_fits(),
    Task("refuse 200 collinear dummies", "a good fit of ours", 1 / 2): lambda _: (
        create_dummy_fits()
    ),
    Task("degree 30 through 500 points", "degree 20 of ours", 1 / 8): lambda _: (
        create_degree_searches()
    ),
    Task("train the XOR network", "micrograd", 2): lambda _: create_training_calls(),
    Task("script that imports and fits 1,000 x 5", "NumPy", 2): create_script_calls,
    Task("command line, 1,000 rows", "pandas and statsmodels", 10): partial(
        create_command_calls, rows=1000
    ),
    Task("command line, 1,000,000 rows", "pandas and statsmodels", 1.5): partial(
        create_command_calls, rows=10**6
    ),
    Task("command line, 1,000,000 rows of 17 digits", "pandas and statsmodels", None): partial(
        create_command_calls, rows=10**6, write_table=write_long_floats
    ),
}


@pytest.mark.parametrize("side", ["ours", "peer"])
@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.work)
def test_task(run_benchmark, directory, task, side):
    run_benchmark(task, side, TASKS[task](directory)[side == "peer"], min_rounds=7)


@pytest.mark.skipif(sys.platform != "linux", reason="peak memory is read from /proc")
def test_memory_of_whole_processes(directory):
    for work, arguments in [
        ("stream 5,000,000 rows", [STREAM + PEAK]),
        ("stream 1,000,000 rows with a category", [FORMULA_STREAM + PEAK]),
        (
            "command line, 1,000,000 rows with a category",
            [COMMAND + PEAK, "fit", write_grouped_file(directory, 10**6), "log(y) ~ x * group"],
        ),
        (
            "command line, 1,000,000 rows of 3 columns",
            [COMMAND + PEAK, "fit", write_table_file(directory, 10**6), *FIT],
        ),
        (
            "command line, 1,000,000 rows with labels, dates and gaps",
            [COMMAND + PEAK, "fit", write_irregular_table_file(directory, 10**6), *FIT],
        ),
    ]:
        kilobytes = int(python(directory, "-c", *arguments)().stdout.split()[-1])
        MEMORY.append((work, kilobytes * 1024 / 1e6, 60))
        assert MEMORY[-1][1] < 60


def test_memory_of_a_tall_qr():
    m = Matrix(floats(random.Random(1), 10_000, 5))
    tracemalloc.start()
    m.qr()
    MEMORY.append(
        ("QR of 10,000 x 5, whose input takes 1.6 MB", tracemalloc.get_traced_memory()[1] / 1e6, 16)
    )
    tracemalloc.stop()
    assert MEMORY[-1][1] < 16
