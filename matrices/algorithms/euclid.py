"""Euclid's algorithm on rows, which creates a pivot modulo a composite number.

Modulo 26 neither 2 nor 13 is a unit, and yet a matrix with those two in a column may be
invertible. Subtract the row of the smallest entry from the others as often as possible, and repeat.
The entries shrink to their greatest common divisor, here 13 - 6 * 2 = 1.

>>> from matrices.scalars.modular import Modular
>>> rows = [[Modular(entry, 26) for entry in row] for row in [[2, 1], [13, 7]]]
>>> create_pivot(rows, 0, 0), [list(map(int, row)) for row in rows]
(1, [[2, 1], [1, 1]])

Invariant: row subtraction preserves the determinant, and the common divisors of the column.
Cost: at most about log n rounds, modulo n.
"""

from typing import Any

from matrices.algorithms.pivoting import RowOperationLog
from matrices.protocols import Rows


def create_pivot(
    rows: Rows[Any], start: int, column: int, log: RowOperationLog | None = None
) -> int | None:
    """Return the row of a unit if one can be created, or else of the last nonzero entry, if any."""
    while True:
        nonzero_rows = [row for row in range(start, len(rows)) if rows[row][column]]
        unit_rows = [row for row in nonzero_rows if rows[row][column].is_unit]
        if unit_rows or len(nonzero_rows) <= 1:
            return next(iter(unit_rows or nonzero_rows), None)
        source = min(nonzero_rows, key=lambda row: int(rows[row][column]))
        for row in nonzero_rows:
            if row != source:
                quotient = int(rows[row][column]) // int(rows[source][column])
                rows[row] = [a - quotient * b for a, b in zip(rows[row], rows[source])]
                if log:
                    log.record_subtraction(row, quotient, source, column)
