"""Exact eigenspaces, diagonal and Jordan form beside SymPy, and the exponential beside mpmath."""

import random
from functools import partial

import mpmath
import pytest
import sympy

from matrices import Matrix, exercises, explain
from tests.benchmarks.report import Task
from tests.exact_support import with_blocks
from tests.support import floats, integers

PEER_METHOD_NAMES = {
    "eigenspaces": "eigenvects",
    "diagonalize": "diagonalize",
    "jordan_form": "jordan_form",
}


def create_exact_calls(method, size, quadratic):
    """SymPy keeps its cache between rounds, which can only help it."""
    rng = random.Random(size)
    rows, _ = with_blocks(rng, size, quadratic=quadratic, defective=method != "diagonalize")
    return getattr(Matrix(rows), method), getattr(sympy.Matrix(rows), PEER_METHOD_NAMES[method])


def create_exponential_calls(size, scale):
    m = Matrix(floats(random.Random(size), size, size))
    m = m if scale == 1 else (m - m.T) * scale
    return m.exp, partial(mpmath.expm, mpmath.matrix(m.to_list()))


def create_worked_solution_calls(name, size):
    """Ours includes the printed working. SymPy's cache is cleared, or it would only look up."""
    rng = random.Random(size)
    m = Matrix(integers(rng, size, size))
    if name == "cholesky":
        m = m.T @ m + Matrix.identity(size)
    elif name == "svd":  # with rational eigenvalues of A^T A, as in an exercise
        m = exercises.generate_diagonalizable(size, symmetric=True, seed=size)[::-1, :]
    methods = {"qr": "QRdecomposition", "svd": "singular_value_decomposition"}

    def run_sympy():
        sympy.core.cache.clear_cache()
        return getattr(sympy.Matrix(m.to_list()), methods.get(name, name))()

    return lambda: str(getattr(explain, name)(m)), run_sympy


TASKS = {
    **{
        Task(f"exact {name} with its working, n = {size}", "SymPy", 2): partial(
            create_worked_solution_calls, name, size
        )
        for name in ("qr", "cholesky", "svd")
        for size in (2, 3, 4, 6)
    },
    **{
        Task(f"{method}, {roots} eigenvalues, n = {size}", "SymPy", 5): partial(
            create_exact_calls, method, size, roots == "irrational"
        )
        for method in PEER_METHOD_NAMES
        for roots in ("whole", "irrational")
        for size in (3, 5, 8)
    },
    **{
        Task(f"exp, entries near {scale:,}, n = {size}", "mpmath", 5): partial(
            create_exponential_calls, size, scale
        )
        for scale in (1, 100_000)
        for size in (3, 8, 16)
    },
}


@pytest.mark.parametrize("side", ["ours", "peer"])
@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.work)
def test_course_task(run_benchmark, task, side):
    run_benchmark(task, side, TASKS[task]()[side == "peer"])
