"""Givens QR factorization: A = Q R, one zero at a time.

In each column, from the bottom up, rotate two adjacent rows so that the lower entry becomes zero.
R remains, and Q is the product of the rotations. An entry that is already zero needs no rotation.

>>> from matrices.scalars.floats import FLOAT
>>> q, r = factor_givens([[3.0, 1.0], [4.0, 2.0]], FLOAT)
>>> [[round(entry, 12) for entry in row] for row in q + r]
[[0.6, -0.8], [0.8, 0.6], [5.0, 2.2], [0.0, 0.4]]

Invariant: the two rotated rows are zero in every earlier column, so no zero is lost.
Cost: 2 m n^2 - 2 n^3 / 3 multiplications for R, which is twice the cost of reflections.
"""

from matrices.algorithms.givens import Rotation
from matrices.kernels import copy_rows, transpose
from matrices.protocols import Rows, Scalar, StepLog
from matrices.scalars.domain import Domain


def factor_givens[T: Scalar](
    rows: Rows[T], domain: Domain[T], log: StepLog | None = None
) -> tuple[Rows[T], Rows[T]]:
    """Return the rows of a thin Q, and those of R."""
    rows, row_count, column_count = copy_rows(rows), len(rows), len(rows[0])
    rotations = []
    for column in range(column_count):
        for row in reversed(range(column, row_count - 1)):
            if not domain.is_zero(rows[row + 1][column]):
                rotation = Rotation(rows[row][column], rows[row + 1][column], domain)
                rotation.rotate_rows(rows, row, range(column, column_count))
                rows[row + 1][column] = domain.zero
                rotations.append((row, column, rotation))
                if log:
                    log(row, column, rotation, rows)

    # Undo the rotations on the first columns of the identity, the last one first.
    count = min(row_count, column_count)
    q = transpose(domain.create_identity(row_count, count))
    for row, column, rotation in reversed(rotations):
        inverse = Rotation(rotation.conjugate_cosine, -rotation.sine, domain)
        inverse.rotate_rows(q, row, range(column, count))
    return q, rows[:count]
