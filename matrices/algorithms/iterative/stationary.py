"""The Jacobi and Gauss-Seidel iterations: solve equation i for unknown i, repeatedly.

Jacobi takes the other unknowns from the previous step. Gauss-Seidel uses each new value at once,
and for a tridiagonal matrix needs half as many steps. Both converge if every diagonal entry is
larger than the sum of the other magnitudes in its row.

>>> from matrices.scalars.floats import FLOAT
>>> system = [[2.0, 1.0], [1.0, 2.0]], [3.0, 3.0], [0.0, 0.0], FLOAT
>>> for iterates in iterate_jacobi(*system), iterate_gauss_seidel(*system):
...     print([next(iterates)[0] for _ in range(3)])
[[0.0, 0.0], [1.5, 1.5], [0.75, 0.75]]
[[0.0, 0.0], [1.5, 0.75], [1.125, 0.9375]]

Invariant: each step multiplies the error by I - M^-1 A, where M is the diagonal of A for Jacobi,
and its lower triangle for Gauss-Seidel. The largest eigenvalue of that matrix is the rate.
Cost: n^2 multiplications for each step. Gauss-Seidel takes as many again for its residual.
"""

from collections.abc import Iterator

from matrices.kernels import get_diagonal, subtract_product
from matrices.protocols import Real, Rows, Scalar, Vector
from matrices.scalars.domain import Domain


def iterate_jacobi[T: Scalar](
    rows: Rows[T], b: Vector[T], x: Vector[T], domain: Domain[T]
) -> Iterator[tuple[Vector[T], Real]]:
    diagonal = get_diagonal(rows)
    while True:
        residual = subtract_product(b, rows, x)
        yield x, domain.compute_norm(residual)
        x = [entry + error / pivot for entry, error, pivot in zip(x, residual, diagonal)]


def iterate_gauss_seidel[T: Scalar](
    rows: Rows[T], b: Vector[T], x: Vector[T], domain: Domain[T]
) -> Iterator[tuple[Vector[T], Real]]:
    while True:
        yield x, domain.compute_norm(subtract_product(b, rows, x))
        x = list(x)
        for index, row in enumerate(rows):
            x[index] += (b[index] - domain.dot(row, x)) / row[index]
