"""Einstein summation: multiply tensors, and sum over every name that the result does not keep.

Taken literally, that is one loop for each name: n^4 steps for a chain of three matrices. But
products distribute over sums, so we can contract two tensors at a time. Each name of a pair is

    a batch name    in both, and still needed afterwards
    an inner name   in both, and summed over now
    a row name      in the left alone
    a column name   in the right alone

Merge the names of each sort into one dimension, and what is left is a matrix product for each
index of the batch. We take the cheapest pair first, which is called the greedy order.

>>> a = Tensor([[1, 2], [3, 4]], ("i", "j"))
>>> einsum(a, a.rename(i="j", j="k"), to=("i", "k"))
Tensor([[7, 10], [15, 22]], ('i', 'k'))

Cost: for each pair, the product of the lengths of all its names. So the chain takes 2 n^3.
"""

import operator
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache, partial, reduce
from itertools import combinations
from math import prod
from typing import NamedTuple

from matrices.errors import LimitError, OperandError
from matrices.kernels import flatten, split_rows
from matrices.limits import MAX_ENTRIES
from matrices.matrix import Matrix
from matrices.protocols import Vector
from matrices.tensors.dimensions import (
    Names,
    Sizes,
    create_sizes,
    merge_sizes,
    require_known_names,
    validate_names,
)
from matrices.tensors.tensor import Tensor, require_tensor

MAX_OPERANDS = 64  # choosing the order takes time in the cube of their number
_MAX_VECTORIZED_TERMS = 64  # a matrix product with no more terms than this is mostly overhead


class ContractionStep(NamedTuple):
    """One contraction. Its result replaces the left operand."""

    left: int
    right: int
    left_order: Names  # batch, rows, inner
    right_order: Names  # batch, inner, columns
    lengths: tuple[int, int, int, int]  # of the merged batch, rows, inner and columns
    result: Sizes  # batch, rows, columns


def einsum(*tensors: Tensor, to: Iterable[str]) -> Tensor:
    """Multiply ``tensors``, and sum over every name that is not in ``to``, the result's names.

    Raises ShapeError if a name has two lengths.

    >>> v = Tensor([1, 2], "x")
    >>> einsum(v, v, to=()).scalar()
    5
    """
    if tensors and isinstance(tensors[0], str):
        raise OperandError("einsum takes no subscripts: the tensors' own names are matched")
    names = validate_names(to)
    shapes = tuple([tuple(require_tensor(tensor)._sizes.items()) for tensor in tensors])
    unshared_names, steps = plan_contractions(shapes, names)
    operands = list(tensors)
    for index, names_to_sum in unshared_names:
        operands[index] = operands[index].sum(*names_to_sum)
    for step in steps:
        operands[step.left] = _contract_pair(operands[step.left], operands.pop(step.right), step)
    [result] = operands
    return result if steps and result.names == names else result.reorder(*names)


def _contract_pair(left: Tensor, right: Tensor, step: ContractionStep) -> Tensor:
    batch, rows, inner, columns = step.lengths
    if batch == 1:
        matrix = left._unfold_entries(step.left_order, inner) @ right._unfold_entries(
            step.right_order, columns
        )
        return Tensor._wrap_matrix(matrix, step.result)
    left_entries = left._order_entries(step.left_order)
    right_entries = right._order_entries(step.right_order)
    is_vectorized = rows * inner * columns <= min(batch, _MAX_VECTORIZED_TERMS)
    multiply_batch = _multiply_vectorized if is_vectorized else _multiply_sequentially
    return Tensor._from_entries(
        multiply_batch(left_entries, right_entries, rows, inner, columns), step.result
    )


def _multiply_sequentially(
    left_entries: Vector, right_entries: Vector, rows: int, inner: int, columns: int
) -> Vector:
    """A batch of matrix products, with each matrix after the one before in a flat list."""
    matrices = zip(
        map(
            partial(Matrix.from_flat_row_major, (rows, inner)),
            split_rows(left_entries, rows * inner),
        ),
        map(
            partial(Matrix.from_flat_row_major, (inner, columns)),
            split_rows(right_entries, inner * columns),
        ),
    )
    return flatten((a @ b).row_major_iter() for a, b in matrices)


def _multiply_vectorized(
    left_entries: Vector, right_entries: Vector, rows: int, inner: int, columns: int
) -> Vector:
    """The same as one product, in which each entry is a vector that runs across the batch."""
    a = [Matrix.row(left_entries[start :: rows * inner]) for start in range(rows * inner)]
    b = [Matrix.row(right_entries[start :: inner * columns]) for start in range(inner * columns)]
    entries = [
        reduce(operator.add, map(Matrix.hadamard, row, b[column::columns])).row_major_iter()
        for row in split_rows(a, inner)
        for column in range(columns)
    ]
    return flatten(zip(*entries))


@lru_cache(maxsize=128)
def plan_contractions(
    shapes: tuple[tuple[tuple[str, int], ...], ...], to: Names
) -> tuple[list[tuple[int, Names]], list[ContractionStep]]:
    """The names that an operand can sum over alone, by its index, and then the contractions.

    It needs only the shapes, so every error is raised before any arithmetic.
    """
    if not shapes:
        raise OperandError("einsum needs at least one tensor")
    if len(shapes) > MAX_OPERANDS:
        raise LimitError(f"einsum is limited to {MAX_OPERANDS} tensors, not {len(shapes)}")
    operand_sizes = list(map(dict, shapes))
    lengths = merge_sizes(*operand_sizes)
    create_sizes(
        require_known_names(to, *operand_sizes), [lengths[name] for name in to], *operand_sizes
    )

    use_counts = _count_uses(operand_sizes, to)
    unshared_names = [
        tuple(name for name in sizes if use_counts[name] == 1) for sizes in operand_sizes
    ]
    operands = [
        {name: sizes[name] for name in sizes if use_counts[name] > 1} for sizes in operand_sizes
    ]
    steps = []
    while len(operands) > 1:
        use_counts = _count_uses(operands, to)
        pairs = combinations(range(len(operands)), 2)
        step = min((_plan_step(operands, *pair, use_counts) for pair in pairs), key=_estimate_cost)
        right = operands.pop(step.right)
        operands[step.left] = create_sizes(
            tuple(step.result), step.result.values(), operands[step.left], right
        )
        steps.append(step)
    return [
        (index, names_to_sum) for index, names_to_sum in enumerate(unshared_names) if names_to_sum
    ], steps


def _count_uses(operands: list[Sizes], to: Names) -> Counter[str]:
    return Counter(flatten([*operands, to]))


def _plan_step(
    operands: list[Sizes], first: int, second: int, use_counts: Counter[str]
) -> ContractionStep:
    left, right = operands[first], operands[second]
    lengths = left | right
    batch = [name for name in left if name in right and use_counts[name] > 2]
    inner = [name for name in left if name in right and use_counts[name] == 2]
    rows = [name for name in left if name not in right]
    columns = [name for name in right if name not in left]

    def multiply_lengths(names: list[str]) -> int:
        return prod(lengths[name] for name in names)

    return ContractionStep(
        first,
        second,
        (*batch, *rows, *inner),
        (*batch, *inner, *columns),
        (
            multiply_lengths(batch),
            multiply_lengths(rows),
            multiply_lengths(inner),
            multiply_lengths(columns),
        ),
        {name: lengths[name] for name in batch + rows + columns},
    )


def _estimate_cost(step: ContractionStep) -> tuple[bool, bool, int, int]:
    """Order by multiplication count, with outer products last: they make later steps larger."""
    size = prod(step.result.values())
    is_outer = set(step.left_order).isdisjoint(step.right_order)
    return size > MAX_ENTRIES, is_outer, prod(step.lengths), size
