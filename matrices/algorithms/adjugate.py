"""The adjugate: the transposed matrix of cofactors, with A adj(A) = det(A) I.

Its definition takes n^2 determinants. If A is invertible, it is det(A) times the inverse. The
Cayley-Hamilton theorem gives a third way, which needs no division.

>>> from matrices.scalars.rationals import INTEGER
>>> apply_cayley_hamilton([[1, 2], [3, 4]], INTEGER)
[[4, -2], [-3, 1]]
"""

from collections.abc import Callable

from matrices.algorithms.berkowitz import compute_characteristic_polynomial
from matrices.algorithms.product import multiply_matrices
from matrices.kernels import copy_rows, transpose
from matrices.protocols import Rows, Scalar
from matrices.scalars.domain import Domain


def delete_row_and_column[T](rows: Rows[T], row: int, column: int) -> Rows[T]:
    return [entries[:column] + entries[column + 1 :] for entries in rows[:row] + rows[row + 1 :]]


def expand_cofactors[T](size: int, compute_cofactor: Callable[[int, int], T]) -> Rows[T]:
    """Apply the definition. Cost: n^5 / 3 multiplications."""
    return [[compute_cofactor(row, column) for row in range(size)] for column in range(size)]


def apply_cayley_hamilton[T: Scalar](rows: Rows[T], domain: Domain[T]) -> Rows[T]:
    """By the Cayley-Hamilton theorem, A^n + c1 A^(n-1) + ... + cn I = 0.

    So A times A^(n-1) + c1 A^(n-2) + ... + c(n-1) I is -cn I, which is det(A) I up to its sign.
    Cost: n^4 multiplications.
    """
    if len(rows) == 1:
        return [[domain.one]]
    result = copy_rows(rows)
    for step, coefficient in enumerate(compute_characteristic_polynomial(rows, domain)[:-1]):
        if step:
            result = multiply_matrices(rows, transpose(result), domain)
        for index, row in enumerate(result):
            row[index] = row[index] + coefficient
    return result if len(rows) % 2 else [[domain.zero - entry for entry in row] for row in result]
