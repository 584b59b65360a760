"""Conjugate gradients: A x = b, for a symmetric positive definite A.

The solution minimizes x^T A x / 2 - b^T x, whose negative gradient is the residual. Each step goes
to the minimum along one direction. The next direction is the new residual, made conjugate to the
last: p^T A q = 0. Then no step undoes an earlier one, so exact arithmetic needs at most as many
steps as A has distinct eigenvalues.

>>> from matrices.scalars.floats import FLOAT
>>> iterates = iterate_conjugate_gradient([[2.0, 1.0], [1.0, 2.0]], [3.0, 0.0], [0.0, 0.0], FLOAT)
>>> [x for x, _ in iterates]
[[0.0, 0.0], [1.5, 0.0], [2.0, -1.0]]

Invariant: the residuals are orthogonal to each other, and the directions are conjugate.
Cost: n^2 multiplications for each step. A digit takes about sqrt(condition number) steps.
"""

from collections.abc import Iterator

from matrices.kernels import add_multiple, multiply_vector, subtract_product
from matrices.protocols import Real, Rows, Scalar, Vector
from matrices.scalars.domain import Domain


def iterate_conjugate_gradient[T: Scalar](
    rows: Rows[T], b: Vector[T], x: Vector[T], domain: Domain[T]
) -> Iterator[tuple[Vector[T], Real]]:
    """Yield each x with its residual norm. Stop if the curvature or the residual is zero."""
    direction = residual = subtract_product(b, rows, x)
    squared_norm = domain.dot(domain.conjugate(residual), residual)
    while True:
        yield x, domain.compute_norm(residual)
        image = multiply_vector(rows, direction)
        curvature = domain.dot(domain.conjugate(direction), image)
        if not (curvature and squared_norm):
            return
        step_length = squared_norm / curvature
        x = add_multiple(x, step_length, direction)
        residual = add_multiple(residual, -step_length, image)
        previous, squared_norm = squared_norm, domain.dot(domain.conjugate(residual), residual)
        direction = add_multiple(residual, squared_norm / previous, direction)
