"""Householder tridiagonalization of a symmetric or Hermitian matrix: A = V T V^T.

This is the reduction to Hessenberg form. Symmetry makes the result tridiagonal, and lets the
reflections from both sides be combined into one update of rank 2.

>>> from matrices.scalars.floats import FLOAT
>>> columns = [[1.0, 3.0, 4.0], [3.0, 1.0, 0.0], [4.0, 0.0, 1.0]]
>>> reduce_to_tridiagonal(columns, FLOAT, with_vectors=False).off_diagonal[0]
5.0

Invariant: after k steps, the first k rows and columns are those of T.
Cost: n^3 multiplications, and 2 n^3 / 3 more for V.
"""

from typing import NamedTuple

from matrices.algorithms.householder import Reflector, accumulate_reflectors, apply_phase
from matrices.kernels import add_multiple
from matrices.protocols import Columns, Real, Scalar
from matrices.scalars.domain import Domain


class TridiagonalForm[T = Scalar](NamedTuple):
    diagonal: list[Real]
    off_diagonal: list[Real]
    basis: Columns[T]  # V


def reduce_to_tridiagonal[T: Scalar](
    columns: Columns[T], domain: Domain[T], *, with_vectors: bool
) -> TridiagonalForm[T]:
    """Return a real T with a nonnegative off-diagonal."""
    block, diagonal, reflectors = columns, [columns[0][0].real], []
    while len(block) > 1:
        reflector = Reflector(block[0][1:], domain)
        block = [column[1:] for column in block[1:]]
        if v := reflector.normal:
            # Reflection from both sides gives B + v w^T + w v^T. A bar marks the conjugate.
            v_bar, factor = reflector.conjugate_normal, reflector.factor
            p_bar = [domain.dot(column, v_bar) * factor for column in block]
            w_bar = add_multiple(p_bar, factor * domain.dot(p_bar, v).real / 2, v_bar)
            w = domain.conjugate(w_bar)
            block = [
                [entry + a * first + b * second for entry, a, b in zip(column, v, w)]
                for column, first, second in zip(block, w_bar, v_bar)
            ]
        diagonal.append(block[0][0].real)
        reflectors.append(reflector)

    off_diagonal = [abs(reflector.image) for reflector in reflectors]
    if not with_vectors:
        return TridiagonalForm(diagonal, off_diagonal, [])

    # Move the signs or phases that abs() removed into V.
    basis, phase = accumulate_reflectors(reflectors, len(columns), len(columns), domain), domain.one
    for index, reflector in enumerate(reflectors, 1):
        phase = domain.compute_phase(phase * domain.compute_phase(reflector.image))
        basis[index] = apply_phase(basis[index], phase, domain)
    return TridiagonalForm(diagonal, off_diagonal, basis)
