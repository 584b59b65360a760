"""Gauss-Jordan elimination: row operations turn [A | I] into [I | inverse of A].

Take the columns from left to right. In each, select a pivot, swap its row up, scale that row so
that the pivot is 1, and subtract multiples of it to clear the rest of the column. The same steps
turn [A | b] into [I | x], and any matrix into its reduced row echelon form.

>>> from matrices.scalars.floats import FLOAT
>>> invert_matrix([[2.0, 1.0], [4.0, 4.0]], FLOAT, find_largest)
[[1.0, -0.25], [-1.0, 0.5]]

Invariant: a row operation is invertible, so it preserves the solutions of the system.
Cost: 2 n^3 multiplications for an inverse. LU needs half as many, and is used for large matrices.
"""

from collections.abc import Iterable

from matrices.algorithms.pivoting import (
    PivotRule,
    RowOperationLog,
    find_first_nonzero,
    find_largest,
)
from matrices.protocols import Rows, Scalar
from matrices.scalars.domain import Domain

MAX_GAUSS_JORDAN_SIZE = 8  # rows; up to here, no factorization is faster


def reduce_rows[T: Scalar](
    rows: Rows[T],
    columns: Iterable[int],
    domain: Domain[T],
    select_pivot: PivotRule[T] = find_largest,
    log: RowOperationLog | None = None,
) -> list[int]:
    """Reduce ``rows`` in place. Return those of the ``columns`` that have a pivot."""
    pivots: list[int] = []
    for column in columns:
        pivot_row = len(pivots)  # the rows above this one already have their pivots

        # Select a pivot. If only zeros remain in this column, it has none.
        selected_row = select_pivot(rows, pivot_row, column)
        if selected_row is None:
            continue
        pivots.append(column)

        # Swap its row up.
        rows[pivot_row], rows[selected_row] = rows[selected_row], rows[pivot_row]
        if log:
            log.record_swap(pivot_row, selected_row)

        # Scale the row, so that the pivot is 1.
        pivot = rows[pivot_row][column]
        rows[pivot_row] = [entry / pivot for entry in rows[pivot_row]]
        rows[pivot_row][column] = domain.one
        if log:
            log.record_division(pivot_row, pivot)

        # Clear the column, above the pivot and below it.
        for index, row in enumerate(rows):
            factor = row[column]
            if index != pivot_row and not domain.is_zero(factor):
                rows[index] = [a - factor * b for a, b in zip(row, rows[pivot_row])]
                if log:
                    log.record_subtraction(index, factor, pivot_row, column)
    return pivots


def invert_matrix[T: Scalar](
    rows: Rows[T], domain: Domain[T], select_pivot: PivotRule[T]
) -> Rows[T] | None:
    """Augment, reduce, and read off the right half. A column without a pivot means no inverse."""
    size = len(rows)
    augmented_rows = augment_rows(rows, domain.create_identity(size))
    if len(reduce_rows(augmented_rows, range(size), domain, select_pivot)) < size:
        return None
    return [row[size:] for row in augmented_rows]


def augment_rows[T](left: Rows[T], right: Rows[T]) -> Rows[T]:
    """Return [left | right], as new rows."""
    return [first + second for first, second in zip(left, right)]


def reduce_fraction_free(rows: Rows[int], columns: Iterable[int]) -> tuple[list[int], int]:
    """Reduce integers in place, keeping every entry multiplied by the latest pivot.

    Return the pivot columns, and the common denominator of the reduced rows.

    >>> rows = [[2, 1, 1, 0], [4, 4, 0, 1]]
    >>> reduce_fraction_free(rows, range(2)), rows
    (([0, 1], 4), [[4, 0, 4, -1], [0, 4, -4, 2]])
    """
    pivots: list[int] = []
    denominator = 1
    for column in columns:
        pivot_row = len(pivots)

        # Select a pivot.
        selected_row = find_first_nonzero(rows, pivot_row, column)
        if selected_row is None:
            continue
        pivots.append(column)

        # Swap its row up.
        rows[pivot_row], rows[selected_row] = rows[selected_row], rows[pivot_row]

        # Scale the row: leave it as it is, and make the pivot the new denominator.
        pivot = rows[pivot_row][column]
        previous, denominator = denominator, pivot

        # Clear the column. The division is exact; bareiss.py explains why.
        for index, row in enumerate(rows):
            factor = row[column]
            if index != pivot_row:
                rows[index] = [
                    (pivot * a - factor * b) // previous for a, b in zip(row, rows[pivot_row])
                ]
    return pivots, denominator
