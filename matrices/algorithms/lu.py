"""LU factorization, P A = L U: Gaussian elimination, recorded as matrices.

Clear only below each pivot. What remains is U. The multipliers, under a diagonal of ones, form L,
and P holds the swaps. Then A x = b splits into the triangular systems L y = P b and U x = y.

>>> from matrices.algorithms.pivoting import find_largest
>>> from matrices.scalars.floats import FLOAT
>>> factors = factor_lu([[1.0, 3.0], [2.0, 4.0]], FLOAT, find_largest)
>>> factors.order, factors.lower, factors.upper
([1, 0], [[1.0, 0.0], [0.5, 1.0]], [[2.0, 4.0], [0.0, 1.0]])
>>> solve_lu(factors, [7.0, 10.0], FLOAT)
[1.0, 2.0]

Invariant: row i of P A is row i of U, plus the multiples of earlier rows subtracted from it.
Cost: n^3 / 3 multiplications, then n^2 for each right-hand side. An inverse takes n^3 in all.
"""

from functools import reduce
from operator import mul
from typing import NamedTuple

from matrices.algorithms.pivoting import PivotRule, RowOperationLog
from matrices.algorithms.substitution import substitute_back, substitute_forward, substitute_rows
from matrices.kernels import select_submatrix
from matrices.protocols import Columns, Rows, Scalar, Vector
from matrices.scalars.domain import Domain


def factor_lu[T: Scalar](
    rows: Rows[T], domain: Domain[T], select_pivot: PivotRule[T], log: RowOperationLog | None = None
) -> LUFactors[T]:
    """Factor a matrix of any shape. Its ``rows`` become U, in place."""
    row_count, column_count, zero = len(rows), len(rows[0]), domain.zero
    order, pivots = list(range(row_count)), list[int]()
    lower = [[zero] * min(row_count, column_count) for _ in rows]
    for column in range(column_count):
        pivot_row = len(pivots)
        selected_row = select_pivot(rows, pivot_row, column)
        if selected_row is None:
            continue
        pivots.append(column)

        # Swap its row up, together with the multipliers recorded for that row.
        swap_rows(pivot_row, selected_row, rows, lower, order)
        if log:
            log.record_swap(pivot_row, selected_row)

        # Clear below the pivot, and record each multiplier.
        source, later_columns = rows[pivot_row], range(column + 1, column_count)
        for index in range(pivot_row + 1, row_count):
            row = rows[index]
            if not domain.is_zero(row[column]):
                multiplier = lower[index][pivot_row] = row[column] / source[column]
                row[column] = zero
                for j in later_columns:
                    row[j] = row[j] - multiplier * source[j]
                if log:
                    log.record_subtraction(index, multiplier, pivot_row, column)

    for index in range(min(row_count, column_count)):
        lower[index][index] = domain.one
    return LUFactors(order, lower, rows, pivots)


def swap_rows[T](first: int, second: int, rows: Rows[T], lower: Rows[T], order: list[int]) -> None:
    rows[first], rows[second] = rows[second], rows[first]
    lower[first], lower[second] = lower[second], lower[first]
    order[first], order[second] = order[second], order[first]


class LUFactors[T = Scalar](NamedTuple):
    order: list[int]  # row i of P A is row order[i] of A
    lower: Rows[T]
    upper: Rows[T]
    pivots: list[int]  # the columns that hold a pivot

    def select_pivot_block(self) -> LUFactors[T]:
        """Return the factors of the nonsingular submatrix at the pivot rows and columns."""
        rank = len(self.pivots)
        if rank == len(self.upper) == len(self.upper[0]):
            return self
        lower = [row[:rank] for row in self.lower[:rank]]
        upper = select_submatrix(self.upper, range(rank), self.pivots)
        return LUFactors(self.order[:rank], lower, upper, list(range(rank)))


def solve_lu[T: Scalar](factors: LUFactors[T], b: Vector[T], domain: Domain[T]) -> Vector[T]:
    """Return the x with A x = b, for a nonsingular A."""
    y = substitute_forward(factors.lower, [b[row] for row in factors.order], domain)
    return substitute_back(factors.upper, y, domain)


def invert_lu[T: Scalar](factors: LUFactors[T], domain: Domain[T]) -> Columns[T]:
    """Solve for each column of the identity."""
    columns = domain.create_identity(len(factors.order))
    for index, unit_vector in enumerate(list(columns)):
        y = substitute_forward(factors.lower, unit_vector, domain, start=index)
        columns[factors.order[index]] = substitute_back(factors.upper, y, domain)
    return columns


def invert_sparse_lu[T: Scalar](factors: LUFactors[T], domain: Domain[T]) -> Rows[T]:
    """Invert by rows, which is faster where the factors are mostly zeros, as for a band matrix."""
    order = range(len(factors.order))
    identity = domain.create_identity(len(order))
    y = substitute_rows(factors.lower, [identity[row] for row in factors.order], order)
    return substitute_rows(factors.upper, y, order[::-1])


def multiply_pivots[T: Scalar](pivots: Vector[T], order: list[int], domain: Domain[T]) -> T:
    """Return the determinant. A row subtraction preserves it, and a swap negates it."""
    product: T = reduce(mul, pivots)
    return domain.zero - product if is_odd_permutation(order) else product


def is_odd_permutation(order: list[int]) -> bool:
    """Return whether sorting ``order`` takes an odd number of swaps."""
    order, swap_count = list(order), 0
    for index in range(len(order)):
        while (target := order[index]) != index:
            order[index], order[target] = order[target], target
            swap_count += 1
    return swap_count % 2 == 1
