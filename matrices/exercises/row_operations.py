"""The elementary row operations that turn a matrix into a row equivalent one.

Rows are finished one at a time, the one with the simplest operations first. The Steinitz exchange
lemma ensures that a row which is not finished can always be replaced.

>>> print(*find_operations(Matrix([[2, 4], [3, 4]]), Matrix([[1, 2], [0, -2]])), sep=", ")
R1 <- (1/2) R1, R2 <- R2 - 3 R1
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from matrices.explain.operations import Operation, Scale, Subtract, Swap
from matrices.matrix import Matrix
from matrices.scalars.rationals import simplify_fraction

type Combination = dict[int, Any]  # the coefficient of each row


def find_operations(matrix: Matrix, target: Matrix) -> list[Operation]:
    operations: list[Operation] = []
    while pending_rows := [index for index, row in enumerate(matrix) if row != target[index]]:
        candidates = (
            _find_row_operations(matrix, target, row, pending_rows) for row in pending_rows
        )
        for operation in min(filter(None, candidates), key=measure_complexity):
            matrix = operation.apply(matrix)
            operations.append(operation)
    return operations


def measure_complexity(operations: list[Operation]) -> tuple[int, int]:
    """Return the operation count, with fractional multipliers twice, and the scaling count."""
    factors = [operation.factor for operation in operations if isinstance(operation, Subtract)]
    scaling_count = sum(isinstance(operation, Scale) for operation in operations)
    return len(operations) + sum(type(factor) is Fraction for factor in factors), scaling_count


def _find_row_operations(
    matrix: Matrix, target: Matrix, row: int, pending_rows: list[int]
) -> list[Operation]:
    """A row that becomes a multiple of itself was scaled, even if a subtraction gives it too."""
    candidates = (
        _convert_to_operations(row, combination, pending_rows)
        for combination in _list_combinations(matrix, target[row, :].T, row, pending_rows)
    )
    return min(
        filter(None, candidates),
        key=lambda candidate: (
            list(map(type, candidate)) != [Scale],
            measure_complexity(candidate),
        ),
        default=[],
    )


def _list_combinations(
    matrix: Matrix, target_row: Matrix, row: int, pending_rows: list[int]
) -> Iterator[Combination]:
    """Yield ``target_row`` in terms of one pending row, of ``row`` and another, or of all rows."""
    indices = list(range(len(matrix)))
    subsets = [[other] for other in pending_rows] + [
        [row, other] for other in indices if other != row
    ]
    for subset in [*subsets, indices]:
        if solutions := matrix[subset, :].T.solutions(target_row):
            particular_solution, directions = solutions
            yield dict(zip(subset, particular_solution.column_iter(0)))
            for direction in directions:  # shift it so that the coefficient of a pending row is 1
                for position in (
                    i for i, k in enumerate(subset) if k in pending_rows and direction[i, 0]
                ):
                    shift = (
                        direction * (1 - particular_solution[position, 0]) / direction[position, 0]
                    )
                    yield dict(zip(subset, (particular_solution + shift).column_iter(0)))


def _convert_to_operations(
    row: int, combination: Combination, pending_rows: list[int]
) -> list[Operation]:
    """Return no operations if the combination uses no pending row, since it could not be undone."""
    terms = {index: simplify_fraction(c) for index, c in combination.items() if c}
    operations: list[Operation] = []
    if row not in terms:
        if (other := next((index for index in terms if index in pending_rows), None)) is None:
            return []
        operations.append(Swap(*sorted([row, other])))
        terms[row] = terms.pop(other)
    if (scale := terms.pop(row)) != 1:
        operations.append(Scale(row, scale))
    return operations + [Subtract(row, -factor, source) for source, factor in terms.items()]
