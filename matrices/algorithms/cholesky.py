"""Cholesky factorization: A = L L^T, for a symmetric positive definite matrix.

Entry (i, j) of L L^T is row i of L times row j. In row-major order, each of these equations has
only one new unknown:

    L[i][j] = (A[i][j] - L[i][:j] . L[j][:j]) / L[j][j]
    L[i][i] = sqrt(A[i][i] - L[i][:i] . L[i][:i])

>>> from matrices.scalars.floats import FLOAT
>>> factor_cholesky([[4.0, 2.0], [2.0, 10.0]], FLOAT)
[[2.0, 0.0], [1.0, 3.0]]

Invariant: the first k rows of L are the factor of the leading k x k block.
Cost: n^3 / 6 multiplications and n square roots.
"""

from matrices.protocols import Rows, Scalar, StepLog, Vector
from matrices.scalars.domain import Domain


def factor_cholesky[T: Scalar](
    rows: Rows[T], domain: Domain[T], log: StepLog | None = None
) -> Rows[T] | None:
    """Return the rows of L, or None if the matrix is not positive definite."""
    dot = domain.dot
    lower: Rows[T] = []
    earlier_rows: list[tuple[Vector[T], T]] = []  # L[j][:j], conjugated, and L[j][j]
    for index, row in enumerate(rows):
        new_row: Vector[T] = []
        for entry, (earlier_row, diagonal_entry) in zip(row, earlier_rows):
            new_row.append((entry - dot(new_row, earlier_row)) / diagonal_entry)
        conjugate_row = domain.conjugate(new_row)
        pivot = domain.get_real_part(row[index] - dot(new_row, conjugate_row))
        if log:
            log(lower, new_row, pivot)
        if not pivot > domain.get_real_part(domain.zero):
            return None
        diagonal_entry = domain.convert(domain.sqrt(pivot))
        earlier_rows.append((conjugate_row, diagonal_entry))
        lower.append([*new_row, diagonal_entry] + [domain.zero] * (len(rows) - index - 1))
    return lower
