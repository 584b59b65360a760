"""A 100 x 100 experiment beside its bare loop on lists, and the memory of reading all its steps."""

import random
import subprocess
import sys
from collections import deque
from functools import partial
from itertools import islice

import pytest

from matrices import Matrix, textbook
from matrices.algorithms import cholesky, gram_schmidt, householder_qr, lu
from matrices.algorithms.bidiagonal import reduce_to_bidiagonal
from matrices.algorithms.eigen.francis_qr import SchurForm
from matrices.algorithms.eigen.symmetric_qr import diagonalize_symmetric
from matrices.algorithms.givens_qr import factor_givens
from matrices.algorithms.iterative import (
    arnoldi,
    conjugate_gradient,
    gmres,
    power_iteration,
    stationary,
)
from matrices.algorithms.pivoting import find_largest
from matrices.kernels import copy_rows
from matrices.scalars.floats import FLOAT
from tests.benchmarks import report
from tests.benchmarks.report import Task
from tests.support import ROOT, floats

SIZE = 100
GENERAL = Matrix(floats(random.Random(1), SIZE, SIZE))
DEFINITE = GENERAL.T @ GENERAL + 60 * Matrix.identity(SIZE)
GENERAL_ROWS, DEFINITE_ROWS = GENERAL.to_list(), DEFINITE.to_list()
ONES, ZEROS = [1.0] * SIZE, [0.0] * SIZE


def create_iteration_calls(function, iterate, m, *arguments):
    """The bare loop takes as many steps as the experiment."""
    step_count, rows = len(function(m, ONES).history), m.to_list()
    return (
        partial(function, m, ONES),
        lambda: deque(islice(iterate(rows, *arguments, FLOAT), step_count + 1), 0),
    )


EXPERIMENTS = {
    "LU": lambda: (
        partial(textbook.factor_lu, GENERAL),
        lambda: lu.factor_lu(copy_rows(GENERAL_ROWS), FLOAT, find_largest),
    ),
    "Cholesky": lambda: (
        partial(textbook.factor_cholesky, DEFINITE),
        partial(cholesky.factor_cholesky, DEFINITE_ROWS, FLOAT),
    ),
    "Householder QR": lambda: (
        partial(textbook.factor_qr, GENERAL),
        lambda: householder_qr.build_qr(
            householder_qr.triangularize_columns(GENERAL_ROWS, FLOAT), SIZE, FLOAT
        ),
    ),
    "Givens QR": lambda: (
        partial(textbook.factor_qr, GENERAL, "givens"),
        partial(factor_givens, GENERAL_ROWS, FLOAT),
    ),
    "Gram-Schmidt": lambda: (
        partial(textbook.factor_qr, GENERAL, "modified"),
        partial(gram_schmidt.orthogonalize_columns, GENERAL_ROWS, FLOAT),
    ),
    "Schur form": lambda: (
        partial(textbook.compute_schur, GENERAL),
        partial(SchurForm, GENERAL_ROWS, FLOAT, with_vectors=True),
    ),
    "bidiagonal form": lambda: (
        partial(textbook.reduce_to_bidiagonal, GENERAL),
        partial(reduce_to_bidiagonal, GENERAL_ROWS, FLOAT, with_vectors=True),
    ),
    "QR iteration": lambda: (
        partial(textbook.run_qr_iteration, DEFINITE),
        partial(diagonalize_symmetric, DEFINITE_ROWS, FLOAT, with_vectors=False),
    ),
    "Lanczos": lambda: (
        partial(textbook.run_lanczos, DEFINITE, ONES, 60),
        lambda: deque(islice(arnoldi.iterate_lanczos(DEFINITE_ROWS, ONES, FLOAT), 60), 0),
    ),
    "power iteration": partial(
        create_iteration_calls,
        textbook.run_power_iteration,
        power_iteration.iterate_power,
        DEFINITE,
        ONES,
    ),
    "Rayleigh iteration": partial(
        create_iteration_calls,
        textbook.run_rayleigh_iteration,
        power_iteration.iterate_rayleigh,
        DEFINITE,
        ONES,
    ),
    "Jacobi": partial(
        create_iteration_calls,
        textbook.solve_jacobi,
        stationary.iterate_jacobi,
        DEFINITE,
        ONES,
        ZEROS,
    ),
    "Gauss-Seidel": partial(
        create_iteration_calls,
        textbook.solve_gauss_seidel,
        stationary.iterate_gauss_seidel,
        DEFINITE,
        ONES,
        ZEROS,
    ),
    "conjugate gradients": partial(
        create_iteration_calls,
        textbook.solve_conjugate_gradient,
        conjugate_gradient.iterate_conjugate_gradient,
        DEFINITE,
        ONES,
        ZEROS,
    ),
    "GMRES": partial(
        create_iteration_calls, textbook.solve_gmres, gmres.iterate_gmres, GENERAL, ONES, ZEROS
    ),
}


@pytest.mark.parametrize("side", ["ours", "peer"])
@pytest.mark.parametrize("name", EXPERIMENTS)
def test_experiment(run_benchmark, name, side):
    task = Task(f"textbook {name}, n = {SIZE}", "the bare loop", round(1 / 1.5, 2))
    run_benchmark(task, side, EXPERIMENTS[name]()[side == "peer"])


@pytest.mark.skipif(sys.platform != "linux", reason="peak memory is read from /proc")
@pytest.mark.parametrize(
    "call", ["factor_lu(m)", "compute_schur(m)", "run_qr_iteration(m + m.T, 'none')"]
)
def test_memory_of_reading_steps(call):
    code = f"""if True:
        import random, re
        from matrices import Matrix, textbook
        m = Matrix.from_fn(({SIZE}, {SIZE}), lambda row, column: random.random())
        steps = textbook.{call}.steps
        text, count = str(steps), sum(1 for step in steps)
        print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
    """
    output = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, check=True)
    report.MEMORY.append(
        (f"every step of textbook.{call}, n = {SIZE}", int(output.stdout) * 1024 / 1e6, 100)
    )
    assert report.MEMORY[-1][1] < 100
