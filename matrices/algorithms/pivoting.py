"""Pivot rules: each selects a pivot among the entries of a column, from row ``start`` down.

In exact arithmetic any nonzero entry will do. In floating point a tiny pivot gives huge
multipliers, which amplify rounding errors, so partial pivoting selects the largest entry.

>>> rows = [[1e-20, 1.0], [1.0, 1.0]]
>>> find_first_nonzero(rows, 0, 0), find_largest(rows, 0, 0)
(0, 1)
"""

from collections.abc import Callable
from typing import Any, Protocol

from matrices.errors import DivisionByZeroError
from matrices.protocols import Rows, Scalar, StepLog

# Given the rows, the first row without a pivot, and a column: the row of the pivot, if any.
type PivotRule[T = Scalar] = Callable[[Rows[T], int, int], int | None]


def find_first_nonzero[T](rows: Rows[T], start: int, column: int) -> int | None:
    for row in range(start, len(rows)):
        if rows[row][column]:
            return row
    return None


def find_largest[T: Scalar](rows: Rows[T], start: int, column: int) -> int | None:
    selected_row, max_magnitude = None, 0
    for row in range(start, len(rows)):
        magnitude = abs(rows[row][column])
        if magnitude > max_magnitude:
            selected_row, max_magnitude = row, magnitude
    return selected_row


def select_diagonal[T](rows: Rows[T], start: int, column: int) -> int | None:
    """No pivoting: take the diagonal entry."""
    return start


class ScaledPivoting[T: Scalar]:
    """Select the entry that is largest relative to the largest of its original row."""

    def __init__(self, rows: Rows[T]) -> None:
        self.scales = [max(map(abs, row)) or 1 for row in rows]

    def __call__(self, rows: Rows[T], start: int, column: int) -> int:
        scales = self.scales
        row = max(range(start, len(rows)), key=lambda row: abs(rows[row][column]) / scales[row])
        scales[start], scales[row] = scales[row], scales[start]  # the caller swaps the rows
        return row


class CompletePivoting[T: Scalar]:
    """Select the largest entry of the remaining block, and make its column the pivot column."""

    log: StepLog | None = None

    def __init__(self, rows: Rows[T]) -> None:
        self.column_order = list(range(len(rows[0])))

    def __call__(self, rows: Rows[T], start: int, column: int) -> int:
        row = max(range(start, len(rows)), key=lambda row: max(map(abs, rows[row][column:])))
        other = max(range(column, len(rows[0])), key=lambda index: abs(rows[row][index]))
        if other != column:
            for entries in list[list[Any]]([*rows, self.column_order]):
                entries[column], entries[other] = entries[other], entries[column]
            if self.log:
                self.log(column, other)
        return row


def require_pivots[T](rule: PivotRule[T]) -> PivotRule[T]:
    """Return a rule that raises an error where ``rule`` selects no pivot, or a zero."""

    def select_pivot(rows: Rows[T], start: int, column: int) -> int | None:
        if start == len(rows):  # every row of a wide matrix has its pivot
            return None
        if (row := rule(rows, start, column)) is None or not rows[row][column]:
            raise DivisionByZeroError(f"the pivot of column {column + 1} is exactly zero")
        return row

    return select_pivot


class RowOperationLog(Protocol):
    """Receives each row operation just after it is applied. ``matrices.explain`` shows them."""

    def record_swap(self, row: int, other: int) -> None: ...
    def record_division(self, row: int, pivot: Scalar) -> None: ...
    def record_subtraction(self, row: int, factor: Scalar, source: int, column: int) -> None: ...
