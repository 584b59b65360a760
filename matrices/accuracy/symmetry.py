"""Whether a matrix equals its conjugate transpose, up to rounding.

A covariance matrix that has passed through an inverse or a Kalman update is symmetric to fewer
digits than it holds. Two short decimal literals have no rounding error, and must be equal.

>>> from matrices.scalars.floats import FLOAT
>>> find_symmetric_part([[1.0, 1 / 3], [1 / 3 + 1e-12, 1.0]], FLOAT)[0]
[1.0, 0.3333333333338333]
>>> print(find_symmetric_part([[1.0, 0.5], [0.50000001, 1.0]], FLOAT))
None
"""

from itertools import combinations_with_replacement

from matrices.accuracy.precision import select_working_domain
from matrices.kernels import get_diagonal
from matrices.protocols import Real, Rows
from matrices.scalars.decimals import BOUND_CONTEXT, estimate_magnitude
from matrices.scalars.domain import Domain


def find_symmetric_part(rows: Rows, domain: Domain) -> Rows | None:
    """Return (A + A^H) / 2 if A is Hermitian to half the digits of its entries, or else None."""
    if rows == domain.conjugate_transpose(rows):
        return rows
    tolerance = estimate_magnitude(domain.uncertainty).sqrt(BOUND_CONTEXT)
    return symmetrize(rows, domain) if is_nearly_hermitian(rows, tolerance, domain) else None


def is_nearly_hermitian(rows: Rows, tolerance: Real, domain: Domain) -> bool:
    """Compare entries (i, j) and (j, i), relative to the diagonal entries i and j.

    An entry of B B^T is a sum of terms no larger than the geometric mean of those two, so that
    mean is the scale of its rounding error, in any units.
    """
    if not domain.is_rounded or len(rows) != len(rows[0]):
        return False
    working = select_working_domain(domain)
    with working.use_precision():
        entries, tolerance = working.convert_all(rows), working.convert_real(tolerance)
        roots = [working.sqrt(abs(entry)) for entry in get_diagonal(entries)]
        for i, j in combinations_with_replacement(range(len(rows)), 2):
            if difference := abs(entries[i][j] - entries[j][i].conjugate()):
                if difference > tolerance * max(abs(entries[i][j]), roots[i] * roots[j]):
                    return False
                if None not in map(domain.find_literal, (rows[i][j], rows[j][i])):
                    return False
    return True


def symmetrize(rows: Rows, domain: Domain) -> Rows:
    """Return (A + A^H) / 2, which is exactly Hermitian."""
    return [
        [a if a == b else a / 2 + b / 2 for a, b in zip(row, mirrored_row)]
        for row, mirrored_row in zip(rows, domain.conjugate_transpose(rows))
    ]


def preserve_symmetry(rows: Rows, inverse: Rows, domain: Domain) -> Rows:
    """The inverse of a Hermitian matrix is Hermitian. Make it so in its last digits too."""
    if rows[-1][0] != rows[0][-1].conjugate() or rows != domain.conjugate_transpose(rows):
        return inverse
    return symmetrize(inverse, domain)
