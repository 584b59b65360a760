"""einsum beside the same Matrix products, and rearranging beside a loop over index tuples."""

import itertools
import operator
import random
from functools import partial, reduce

import pytest

from matrices import Matrix
from matrices.tensors import Tensor, concat, einsum
from tests.benchmarks.report import Task
from tests.support import floats, fractions, integers

ENTRIES = {"float": floats, "int": integers, "Fraction": fractions}
SIZES = {"a": 30, "b": 40, "c": 50, "d": 2}


def create_chain_products(entries, size, count):
    matrices = [Matrix(ENTRIES[entries](random.Random(seed), size, size)) for seed in range(count)]
    names = "ijkl"[: count + 1]
    tensors = list(map(Tensor.from_matrix, matrices, itertools.pairwise(names)))
    ours = partial(einsum, *tensors, to=(names[0], names[-1]))
    theirs = partial(reduce, operator.matmul, matrices)
    assert ours().to_matrix() == theirs()
    return ours, theirs


def create_batch_products(count, size):
    rng = random.Random(size)
    left, right = ([Matrix(floats(rng, size, size)) for _ in range(count)] for _ in range(2))
    tensors = Tensor(left, ("n", "i", "j")), Tensor(right, ("n", "j", "k"))
    return partial(einsum, *tensors, to=("n", "i", "k")), lambda: list(
        map(operator.matmul, left, right)
    )


def create_rearrangement_calls(method, position):
    """``position`` finds an entry of the result in the flat list, from its indices."""
    rng = random.Random(1)
    tensor = Tensor.from_fn(SIZES, lambda *_: rng.random())
    entries, ranges = list(tensor.entries()), list(map(range, method(tensor).shape))

    def run_loop():
        return [entries[position(*indices)] for indices in itertools.product(*ranges)]

    assert list(method(tensor).entries()) == run_loop()
    return partial(method, tensor), run_loop


REARRANGEMENTS = {
    "reorder": (
        lambda t: t.reorder("c", "a", "d", "b"),
        lambda c, a, d, b: 4000 * a + 100 * b + 2 * c + d,
    ),
    "select": (lambda t: t.select(d=1), lambda a, b, c: 4000 * a + 100 * b + 2 * c + 1),
    "drop": (lambda t: t.drop(b=7), lambda a, b, c, d: 4000 * a + 100 * (b + (b > 6)) + 2 * c + d),
    "reverse": (lambda t: t.reverse("d"), lambda a, b, c, d: 4000 * a + 100 * b + 2 * c + 1 - d),
    "concat": (
        lambda t: concat([t, t], "c"),
        lambda a, b, c, d: 4000 * a + 100 * b + 2 * (c % 50) + d,
    ),
}
TASKS = {
    **{
        Task(f"einsum of {count} {entries} matrices, n = {size}", "our own @", 1 / 1.2): partial(
            create_chain_products, entries, size, count
        )
        for entries in ENTRIES
        for size in (4, 8, 16, 64)
        for count in (2, 3)
    },
    **{
        Task(f"einsum of {count} pairs, n = {size}", "a loop over our own @", None): partial(
            create_batch_products, count, size
        )
        for count, size in [(2000, 2), (200, 6), (8, 32)]
    },
    **{
        Task(f"{name} of 30 x 40 x 50 x 2", "a bare loop over indices", 1): partial(
            create_rearrangement_calls, *both
        )
        for name, both in REARRANGEMENTS.items()
    },
}


@pytest.mark.parametrize("side", ["ours", "peer"])
@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.work)
def test_tensor_task(run_benchmark, task, side):
    run_benchmark(task, side, TASKS[task]()[side == "peer"], min_rounds=7)
