"""The singular value decomposition A = U diag(values) V^T, by the Golub-Kahan-Reinsch algorithm.

First reduce A to a bidiagonal matrix B. The singular values are the square roots of the eigenvalues
of B^T B, but forming that product would lose the small ones. So each sweep performs one shifted QR
step on B^T B implicitly, by rotating B. The first rotation introduces the shift, and creates one
nonzero entry outside the band: the bulge. The others chase the bulge down and out of the matrix.

    d e .      columns      d e .       rows       d e *      columns      d e .
    . d e     ---------     * d e     --------     . d e     ---------     . d e      and so on
    . . d      0 and 1      . . d      0 and 1     . . d      1 and 2      . * d

>>> from matrices.scalars.floats import FLOAT
>>> u, values, v = factor_svd([[3.0, 4.0], [0.0, 5.0]], FLOAT)
>>> [round(value**2, 10) for value in values]
[45.0, 5.0]

Invariant: A = U B V^T, with U and V orthonormal, at every step.
Cost: 2 m n^2 multiplications for the values, and about 8 n^3 more with the vectors.
"""

from typing import NamedTuple

from matrices.algorithms.bidiagonal import BidiagonalForm, reduce_to_bidiagonal
from matrices.algorithms.deflation import generate_active_blocks
from matrices.algorithms.givens import Rotation
from matrices.algorithms.householder import apply_phase
from matrices.protocols import Columns, Real, Scalar, StepLog
from matrices.scalars.domain import Domain


class SVDFactors[T = Scalar](NamedTuple):
    u: Columns[T]
    values: list[Real]  # in descending order
    v: Columns[T]


def factor_svd[T: Scalar](
    columns: Columns[T], domain: Domain[T], *, with_vectors: bool = True, log: StepLog | None = None
) -> SVDFactors[T]:
    if len(columns[0]) < len(columns):  # the conjugate transpose has U and V exchanged
        columns = domain.conjugate_transpose(columns)
        v, values, u = factor_svd(columns, domain, with_vectors=with_vectors, log=log)
        return SVDFactors(u, values, v)

    bidiagonal_form = reduce_to_bidiagonal(columns, domain, with_vectors=with_vectors)
    u, diagonal, superdiagonal, v = bidiagonal_form
    if log:
        log(diagonal, superdiagonal, False)
    for start, end in generate_active_blocks(diagonal, superdiagonal, domain.real_domain):
        run_golub_kahan_step(bidiagonal_form, start, end, domain.real_domain)
        if log:
            log(diagonal, superdiagonal, True)

    # Sort the values, and move their signs into U.
    order = sorted(range(len(diagonal)), key=lambda index: -abs(diagonal[index]))
    signs = [domain.one if entry >= 0 else -domain.one for entry in diagonal]
    return SVDFactors(
        [apply_phase(u[index], signs[index], domain) for index in order if u],
        [abs(diagonal[index]) for index in order],
        [v[index] for index in order if v],
    )


def run_golub_kahan_step[T: Scalar](
    bidiagonal_form: BidiagonalForm[T], start: int, end: int, domain: Domain[Real]
) -> None:
    """Sweep the block from ``start`` to ``end``: Algorithm 8.6.1 of Golub and Van Loan."""
    u, d, e, v = bidiagonal_form

    # (leading_entry, bulge) is column 0 of B^T B - shift^2 I, divided by d[start]. If that is 0,
    # so is the shift.
    shift = compute_shift(d[start : end + 1], e[start:end], domain)
    leading_entry = (d[start] - shift) * (shift / d[start] + 1) if shift else d[start]
    bulge = e[start]

    for k in range(start, end):
        # Rotate columns k and k + 1. That clears the bulge above the band, and creates one below.
        rotation = Rotation(leading_entry, bulge, domain)
        if k > start:
            e[k - 1] = rotation.norm
        d[k], e[k] = rotation.apply(d[k], e[k])
        bulge, d[k + 1] = rotation.apply(domain.zero, d[k + 1])
        rotation.rotate_basis(v, k)

        # Rotate rows k and k + 1. That clears the bulge below the band, and creates one above.
        rotation = Rotation(d[k], bulge, domain)
        d[k] = rotation.norm
        e[k], d[k + 1] = rotation.apply(e[k], d[k + 1])
        if k + 1 < end:
            bulge, e[k + 1] = rotation.apply(domain.zero, e[k + 1])
        rotation.rotate_basis(u, k)
        leading_entry = e[k]


def compute_shift(diagonal: list[Real], superdiagonal: list[Real], domain: Domain[Real]) -> Real:
    """Return the smaller singular value of the trailing block [[a, b], [0, c]].

    If a diagonal entry is negligible, return zero: an unshifted step then deflates it.
    """
    if min(map(abs, diagonal)) <= domain.epsilon * max(map(abs, diagonal + superdiagonal)):
        return domain.zero
    a, b, c = abs(diagonal[-2]), superdiagonal[-1], abs(diagonal[-1])
    larger_value = (domain.compute_norm([a + c, b]) + domain.compute_norm([a - c, b])) / 2
    smaller_value: Real = a / larger_value * c  # their product is the determinant
    return smaller_value
