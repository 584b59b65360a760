"""Golub-Kahan bidiagonalization: A = U B V^T, with B zero outside its diagonal and superdiagonal.

A reflector from the left clears the first column below the diagonal. A reflector from the right
clears the first row after the superdiagonal, and leaves that column alone. Repeat on the rest.

>>> from matrices.scalars.floats import FLOAT
>>> form = reduce_to_bidiagonal([[3.0, 4.0], [0.0, 5.0]], FLOAT, with_vectors=False)
>>> form.diagonal, form.superdiagonal
([5.0, 3.0], [4.0])

Invariant: after k pairs of reflections, the first k rows and columns are those of B.
Cost: 2 m n^2 - 2 n^3 / 3 multiplications, and about as many again for U and V.
"""

from typing import NamedTuple

from matrices.algorithms.householder import Reflector, accumulate_reflectors, apply_phase
from matrices.kernels import copy_rows
from matrices.protocols import Columns, Real, Scalar, StepLog
from matrices.scalars.domain import Domain


class BidiagonalForm[T = Scalar](NamedTuple):
    u: Columns[T]
    diagonal: list[Real]
    superdiagonal: list[Real]
    v: Columns[T]


def reduce_to_bidiagonal[T: Scalar](
    columns: Columns[T], domain: Domain[T], *, with_vectors: bool, log: StepLog | None = None
) -> BidiagonalForm[T]:
    """Reduce a matrix with at least as many rows as columns. B is real and nonnegative."""
    # Clear the first column, transpose the other columns, and repeat. Sides alternate.
    reflectors, block = [], copy_rows(columns)
    while block:
        reflector = Reflector(block[0], domain)
        for column in block[1:]:
            reflector.apply(column)
        reflectors.append(reflector)
        block = domain.conjugate_transpose(block[1:])
        if log and reflector.normal:
            log(reflectors, block)
    left, right = reflectors[::2], reflectors[1::2]

    diagonal = [abs(reflector.image) for reflector in left]
    superdiagonal = [abs(reflector.image) for reflector in right]
    if not with_vectors:
        return BidiagonalForm([], diagonal, superdiagonal, [])

    # Move the signs or phases that abs() removed into U and V.
    u = accumulate_reflectors(left, len(columns[0]), len(columns), domain)
    v = accumulate_reflectors(right, len(columns), len(columns), domain)
    phase = domain.one
    for step, reflector in enumerate(reflectors):
        basis, index = (u, step // 2) if step % 2 == 0 else (v, step // 2 + 1)
        phase = domain.compute_phase(phase * domain.compute_phase(reflector.image))
        basis[index] = apply_phase(basis[index], phase, domain)
    return BidiagonalForm(u, diagonal, superdiagonal, v)
