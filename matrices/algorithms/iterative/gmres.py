"""GMRES: A x = b for any nonsingular A, by the least residual in a growing Krylov space.

Arnoldi's iteration from the first residual r gives A Q[:, :k] = Q H. For x = start + Q[:, :k] y,
the residual norm is then that of |r| e1 - H y. One more Givens rotation for each column keeps this
small least squares problem triangular, and the last entry of its rotated target is the residual.

>>> from matrices.scalars.floats import FLOAT
>>> iterates = iterate_gmres([[0.0, 1.0], [2.0, 0.0]], [1.0, 0.0], [0.0, 0.0], FLOAT)
>>> [residual_norm for _, residual_norm in iterates]
[1.0, 1.0, 0.0]

Invariant: the residual is p(A) r for the best polynomial p of degree k with p(0) = 1. So it never
grows, and falls quickly if the eigenvalues form a few clusters away from zero.
Cost: n^2 + 3 n k multiplications for step k, and memory for k vectors.
"""

from collections.abc import Iterator

from matrices.algorithms.givens import Rotation
from matrices.algorithms.iterative.arnoldi import iterate_arnoldi
from matrices.algorithms.substitution import substitute_back
from matrices.kernels import subtract_product
from matrices.protocols import Real, Rows, Scalar, Vector
from matrices.scalars.domain import Domain


def iterate_gmres[T: Scalar](
    rows: Rows[T], b: Vector[T], start: Vector[T], domain: Domain[T]
) -> Iterator[tuple[Vector[T], Real]]:
    """Yield each x with its residual norm. At a breakdown, x solves a nonsingular system."""
    residual = subtract_product(b, rows, start)
    target = [domain.convert(domain.compute_norm(residual))]
    yield start, abs(target[0])
    rotations, upper = list[Rotation[T]](), list[Vector[T]]()
    for basis, column in iterate_arnoldi(rows, residual, domain):
        # Apply the earlier rotations to the new column, and clear its last entry with a new one.
        for index, rotation in enumerate(rotations):
            column[index : index + 2] = rotation.apply(*column[index : index + 2])
        rotations.append(rotation := Rotation(column[-2], column[-1], domain))
        if not rotation.norm:  # A is singular
            return
        column[-2:] = [domain.convert(rotation.norm)]
        target[-1:] = rotation.apply(target[-1], domain.zero)

        upper.append([domain.zero] * len(upper))
        for row, entry in zip(upper, column):
            row.append(entry)
        y = substitute_back(upper, target, domain)
        x = [entry + domain.dot(row, y) for entry, row in zip(start, zip(*basis[: len(y)]))]
        yield x, abs(target[-1])
