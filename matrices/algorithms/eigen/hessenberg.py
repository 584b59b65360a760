"""Householder reduction to Hessenberg form: A = Q H Q^T, with H zero below its subdiagonal.

A reflector that cleared a whole column would be undone by the multiplication from the right, which
a similarity transformation needs. One that excludes the diagonal entry is not undone.

>>> from matrices.scalars.floats import FLOAT
>>> rows, _ = reduce_to_hessenberg([[1.0, 0.0, 0.0], [3.0, 1.0, 0.0], [4.0, 0.0, 1.0]], FLOAT)
>>> [row[0] for row in rows]
[1.0, -5.0, 0.0]

Invariant: after k steps, the first k columns are zero below the subdiagonal.
Cost: 5 n^3 / 3 multiplications.
"""

from matrices.algorithms.householder import Reflector
from matrices.kernels import copy_rows, transpose
from matrices.protocols import Rows, Scalar, StepLog
from matrices.scalars.domain import Domain


def reduce_to_hessenberg[T: Scalar](
    rows: Rows[T], domain: Domain[T], log: StepLog | None = None
) -> tuple[Rows[T], list[Reflector[T]]]:
    """Return the rows of H, and the reflectors whose product is Q."""
    rows, reflectors = copy_rows(rows), []
    for step in range(len(rows) - 2):
        # Reflect from the left.
        columns = transpose(rows)
        reflector = Reflector(columns[step][step + 1 :], domain)
        columns[step][step + 1 :] = [reflector.image] + [domain.zero] * (len(rows) - step - 2)
        for column in columns[step + 1 :]:
            reflector.apply(column)

        # Reflect from the right.
        conjugate_rows = domain.conjugate_transpose(columns)
        for row in conjugate_rows:
            reflector.apply(row)
        rows = list(map(domain.conjugate, conjugate_rows))
        reflectors.append(reflector)
        if log and reflector.normal:
            log(step, rows)
    return rows, reflectors
