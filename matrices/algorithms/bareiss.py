"""Bareiss's algorithm: Gaussian elimination on integers, without fractions.

Keep every entry multiplied by the latest pivot. Clearing below a pivot then becomes

    entry <- (pivot * entry - factor * entry above) / previous pivot

and the division is always exact: by Sylvester's identity, each entry is a minor of the input. The
last pivot is the determinant, up to the sign of the swaps. No fraction is formed until the end, so
no time is spent on greatest common divisors.

>>> factor_bareiss([[2, 4, 2], [1, 3, 2], [1, 1, 5]]).upper
[[2, 4, 2], [0, 2, 2], [0, 0, 10]]

Invariant: after k pivots, each entry below them is a (k + 1) x (k + 1) minor of the input.
Cost: n^3 / 3 steps, on integers that grow to n times the length of the input's.
"""

from operator import floordiv

from matrices.algorithms.lu import LUFactors, swap_rows
from matrices.algorithms.pivoting import find_first_nonzero
from matrices.algorithms.substitution import substitute_back
from matrices.protocols import Rows
from matrices.scalars.rationals import INTEGER


def factor_bareiss(rows: Rows[int]) -> LUFactors[int]:
    """Clear below the pivots, in place. ``lower`` records each cleared entry."""
    row_count, column_count = len(rows), len(rows[0])
    order, pivots, previous = list(range(row_count)), list[int](), 1
    lower: Rows[int] = [[] for _ in rows]
    for column in range(column_count):
        pivot_row = len(pivots)
        selected_row = find_first_nonzero(rows, pivot_row, column)
        if selected_row is None:
            continue
        pivots.append(column)
        swap_rows(pivot_row, selected_row, rows, lower, order)

        source, later_columns = rows[pivot_row], range(column + 1, column_count)
        pivot = source[column]
        for index in range(pivot_row + 1, row_count):
            row = rows[index]
            factor, row[column] = row[column], 0
            lower[index].append(factor)
            for j in later_columns:
                row[j] = (pivot * row[j] - factor * source[j]) // previous
        previous = pivot
    return LUFactors(order, lower, rows, pivots)


def eliminate_target(factors: LUFactors[int], b: list[int]) -> list[int]:
    """Apply the same swaps and steps to a right-hand side."""
    b, previous = [b[row] for row in factors.order], 1
    is_leading_zero = True
    for pivot_row, column in enumerate(factors.pivots):
        pivot, b_pivot = factors.upper[pivot_row][column], b[pivot_row]
        if is_leading_zero and b_pivot:
            # A step with b[pivot_row] == 0 only multiplies by pivot / previous. Those steps were
            # skipped, and the product of their factors is the latest pivot.
            b = [previous * entry for entry in b]
            b_pivot = previous * b_pivot
            is_leading_zero = False
        if not is_leading_zero:
            for index in range(pivot_row + 1, len(b)):
                b[index] = (
                    pivot * b[index] - factors.lower[index][pivot_row] * b_pivot
                ) // previous
        previous = pivot
    return b


def solve_scaled(upper: Rows[int], b: list[int]) -> list[int]:
    """Return the solution times the last pivot. By Cramer's rule, its entries are integers."""
    scaled = [upper[-1][-1] * entry for entry in b[: len(upper)]]
    return substitute_back(upper, scaled, INTEGER, floordiv)
