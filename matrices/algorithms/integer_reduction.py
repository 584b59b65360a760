"""Row reduction in the integers, as in hand calculation, to avoid fractions.

Cancel the common factor of each row. Take as the pivot an entry that divides the rest of its
column, at best 1 or -1, or make one by a subtraction, as in Euclid's algorithm. If the pivot does
not divide an entry, multiply that row first. Divide by the pivots last.

>>> rows = [[3, 1, 5], [5, 2, 9]]
>>> create_integer_pivot(rows, 0, 0), rows
(1, [[3, 1, 5], [-1, 0, -1]])

Invariant: every entry is an integer until the last divisions, which are exact if the reduced form
has only integers.
Cost: that of Gauss-Jordan elimination. Cancelling keeps the entries within about the square of a
minor, as in Bareiss's algorithm.
"""

from collections.abc import Iterable
from fractions import Fraction
from itertools import permutations
from math import gcd
from typing import Any

from matrices.algorithms.pivoting import PivotRule, RowOperationLog
from matrices.kernels import add_multiple
from matrices.protocols import Rows
from matrices.scalars.rationals import simplify_fraction

# Euclid's algorithm on whole rows makes their digits grow exponentially, so only small rows use it.
_MAX_EUCLID_ENTRY = 30


def create_integer_pivot(
    rows: Rows[Any], start: int, column: int, log: RowOperationLog | None = None
) -> int | None:
    """Return the row from ``start`` down with the smallest entry in ``column`` other than 0."""
    entries = {i: rows[i][column] for i in range(start, len(rows)) if rows[i][column]}
    if not entries:
        return None
    min_entry_row, divisor = min(entries, key=lambda i: abs(entries[i])), gcd(*entries.values())
    results = {}
    if abs(entries[min_entry_row]) != divisor:
        for row, source in permutations(entries, 2):
            quotient = (2 * entries[row] + entries[source]) // (2 * entries[source])  # the nearest
            result = add_multiple(rows[row], -quotient, rows[source])
            if abs(result[column]) == divisor and max(map(abs, result)) <= _MAX_EUCLID_ENTRY:
                results[row, source, quotient] = result
    if not results:
        return min_entry_row
    best_operation = min(results, key=lambda k: (max(map(abs, results[k])), results[k][column] < 0))
    row, source, quotient = best_operation
    rows[row] = results[best_operation]
    if log:
        log.record_subtraction(row, quotient, source, column)
    return row


def reduce_downwards(
    rows: Rows[int], select_pivot: PivotRule[Any], log: RowOperationLog
) -> list[int]:
    """Make an echelon form in place, and return the pivot columns."""
    pivots: list[int] = []
    for column in range(len(rows[0])):
        source = len(pivots)
        for row in range(source, len(rows)):
            if rows[row][column] and (factor := gcd(*rows[row])) > 1:
                _divide_row(rows, row, factor if rows[row][column] > 0 else -factor, log)
        if (selected_row := select_pivot(rows, source, column)) is not None:
            pivots.append(column)
            rows[source], rows[selected_row] = rows[selected_row], rows[source]
            log.record_swap(source, selected_row)
            _clear_column(rows, range(source + 1, len(rows)), source, column, log)
    return pivots


def reduce_upwards(rows: Rows[Any], pivots: list[int], log: RowOperationLog) -> None:
    """Turn an integer echelon form into the reduced form, in place."""
    for source, column in reversed(list(enumerate(pivots))):
        _divide_row(rows, source, gcd(*rows[source]) * (1 if rows[source][column] > 0 else -1), log)
        _clear_column(rows, reversed(range(source)), source, column, log)
    for row, column in enumerate(pivots):
        _divide_row(rows, row, rows[row][column], log)


def _clear_column(
    rows: Rows[Any], targets: Iterable[int], source: int, column: int, log: RowOperationLog
) -> None:
    pivot = rows[source][column]
    multipliers = {row: Fraction(rows[row][column], pivot) for row in targets if rows[row][column]}
    for row, multiplier in multipliers.items():
        _divide_row(rows, row, Fraction(1, multiplier.denominator), log)
    for row, multiplier in multipliers.items():
        rows[row] = add_multiple(rows[row], -multiplier.numerator, rows[source])
        log.record_subtraction(row, multiplier.numerator, source, column)


def _divide_row(rows: Rows[Any], row: int, divisor: int | Fraction, log: RowOperationLog) -> None:
    if divisor != 1:
        rows[row] = [simplify_fraction(Fraction(entry, divisor)) for entry in rows[row]]
        log.record_division(row, divisor)
