"""Householder QR factorization: A = Q R, with Q orthonormal and R upper triangular.

Reflect the first column onto the first axis. Then leave the first row alone, and do the same to
the rest of the second column, and so on. R remains, and Q is the product of the reflectors.

>>> from matrices.scalars.floats import FLOAT
>>> q, r = build_qr(triangularize_columns([[3.0, 4.0], [1.0, 2.0]], FLOAT), 2, FLOAT)
>>> [[round(entry, 12) for entry in column] for column in q + r]
[[0.6, 0.8], [-0.8, 0.6], [5.0, 0.0], [2.2, 0.4]]

Invariant: after k reflections, the first k columns are zero below the diagonal.
Cost: m n^2 - n^3 / 3 multiplications for R, and as many again for a thin Q.
"""

from typing import NamedTuple

from matrices.algorithms.householder import Reflector, accumulate_reflectors, apply_phase
from matrices.kernels import copy_rows, transpose
from matrices.protocols import Columns, Rows, Scalar, StepLog
from matrices.scalars.domain import Domain


def triangularize_columns[T: Scalar](
    columns: Columns[T], domain: Domain[T], log: StepLog | None = None
) -> ImplicitQR[T]:
    columns, row_count = copy_rows(columns), len(columns[0])
    reflectors = []
    for step, column in enumerate(columns[:row_count]):
        reflector = Reflector(column[step:], domain)
        column[step:] = [reflector.image] + [domain.zero] * (row_count - step - 1)
        for later_column in columns[step + 1 :]:
            reflector.apply(later_column)
        reflectors.append(reflector)
        if log and reflector.normal:
            log(step, columns)
    return ImplicitQR(reflectors, columns)


class ImplicitQR[T: Scalar = Scalar](NamedTuple):
    """Q as a list of reflectors, and the columns of R."""

    reflectors: list[Reflector[T]]
    columns: Columns[T]

    def build_triangle(self) -> Rows[T]:
        """Return the square R of a matrix with at least as many rows as columns."""
        return transpose(column[: len(self.columns)] for column in self.columns)


def build_qr[T: Scalar](
    factors: ImplicitQR[T], count: int, domain: Domain[T]
) -> tuple[Columns[T], Columns[T]]:
    """Return the first ``count`` columns of Q, and the columns of R with ``count`` rows."""
    q = accumulate_reflectors(factors.reflectors, len(factors.columns[0]), count, domain)
    r = [column[:count] for column in factors.columns]
    # Move the sign of each diagonal entry into Q, which makes the factors unique.
    for step, reflector in enumerate(factors.reflectors):
        phase = domain.compute_phase(reflector.image)
        if phase != domain.one:
            q[step] = apply_phase(q[step], phase, domain)
            for column in r[step:]:
                column[step] = column[step] / phase + domain.zero
            r[step][step] = domain.convert(abs(reflector.image))
    return q, r
