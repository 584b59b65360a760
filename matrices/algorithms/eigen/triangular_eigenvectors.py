"""Eigenvectors by back substitution in the Schur form A = Q T Q^T.

For a triangular T, the eigenvector of diagonal entry k is zero after index k. Back substitution in
(T - value I) x = 0 gives the other entries, and Q x is then an eigenvector of A.

>>> from matrices.scalars.floats import FLOAT
>>> find_right_eigenvector([[2.0, 3.0], [0.0, 6.0]], [2.0, 6.0], 1, 1e-16, FLOAT)
[0.75, 1.0]

Cost: n^3 / 6 multiplications for all the vectors of T.
"""

from matrices.kernels import transpose
from matrices.protocols import Columns, Real, Rows, Vector
from matrices.scalars.domain import Domain


def find_right_eigenvector(
    rows: Rows, values: Vector, index: int, min_gap: Real, domain: Domain
) -> Vector:
    """Return the entries up to ``index``. Equal eigenvalues count as ``min_gap`` apart."""
    x = [domain.one]
    for row in reversed(range(index)):
        total, gap = domain.dot(rows[row][row + 1 : index + 1], x), values[index] - values[row]
        if abs(gap) < min_gap:
            gap = min_gap
        if abs(total) > abs(gap):  # scale the other entries down, so that this one cannot overflow
            scale = abs(gap) / abs(total)
            x = [total / abs(total) / (gap / abs(gap)), *(entry * scale for entry in x)]
        else:
            x.insert(0, total / gap)
    return x


def find_left_eigenvectors(rows: Rows, values: Vector, min_gap: Real, domain: Domain) -> Columns:
    """Return each y with y^T T = value y^T, from its own index on.

    They are the right eigenvectors of T^T, which is upper triangular in reverse order.
    """
    reversed_rows = [column[::-1] for column in reversed(transpose(rows))]
    return [
        find_right_eigenvector(reversed_rows, values[::-1], index, min_gap, domain)[::-1]
        for index in reversed(range(len(rows)))
    ]
