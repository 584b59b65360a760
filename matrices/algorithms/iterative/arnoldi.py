"""The Arnoldi and Lanczos iterations: an orthonormal basis for the Krylov vectors v, A v, A^2 v.

Multiply the newest basis vector by A, and orthogonalize the product against the basis. The
coefficients form a Hessenberg matrix H, whose eigenvalues approach the extreme ones of A. If
nothing remains of the product, the basis spans an invariant subspace: that is a breakdown.

For a symmetric A, H is tridiagonal, so Lanczos orthogonalizes against only the last two vectors.
Rounding then destroys the orthogonality, and H acquires ghost copies of converged eigenvalues.

>>> from matrices.scalars.floats import FLOAT
>>> rows = [[2.0, 1.0], [1.0, 3.0]]
>>> [column for _, column in iterate_arnoldi(rows, [1.0, 0.0], FLOAT)]
[[2.0, 1.0], [1.0, 3.0, 0.0]]

Invariant: after k steps, A Q[:, :k] = Q H, where Q has k + 1 columns.
Cost: n^2 multiplications for each step, and 2 n k more for Arnoldi's step k.
"""

from collections.abc import Iterator

from matrices.kernels import add_multiple, multiply_vector
from matrices.protocols import Columns, Rows, Scalar, Vector
from matrices.scalars.domain import Domain


def iterate_arnoldi[T: Scalar](
    rows: Rows[T], start: Vector[T], domain: Domain[T]
) -> Iterator[tuple[Columns[T], Vector[T]]]:
    """Yield the basis and the new column of H. At a breakdown, the basis does not grow."""
    basis = [domain.normalize(start)]
    while True:
        vector, column = multiply_vector(rows, basis[-1]), []
        for basis_vector in basis:
            column.append(domain.dot(domain.conjugate(basis_vector), vector))
            vector = add_multiple(vector, -column[-1], basis_vector)
        column.append(domain.convert(domain.compute_norm(vector)))
        if is_breakdown(column, domain):
            break
        basis.append(domain.normalize(vector))
        yield basis, column
    yield basis, column


def iterate_lanczos[T: Scalar](
    rows: Rows[T], start: Vector[T], domain: Domain[T]
) -> Iterator[tuple[Columns[T], Vector[T]]]:
    """Yield as ``iterate_arnoldi`` does. H has alpha on its diagonal, and beta on both sides."""
    basis, above_diagonal = [domain.normalize(start)], list[T]()
    vector = multiply_vector(rows, basis[0])
    while True:
        alpha = domain.convert(domain.dot(domain.conjugate(basis[-1]), vector).real)
        vector = add_multiple(vector, -alpha, basis[-1])
        beta = domain.convert(domain.compute_norm(vector))
        if is_breakdown(column := [*above_diagonal, alpha, beta], domain):
            break
        basis.append(domain.normalize(vector))
        yield basis, column
        above_diagonal = [domain.zero] * len(above_diagonal) + [beta]
        vector = add_multiple(multiply_vector(rows, basis[-1]), -beta, basis[-2])
    yield basis, column


def is_breakdown[T: Scalar](column: Vector[T], domain: Domain[T]) -> bool:
    """Return whether the remainder, which ends the ``column``, is only rounding error."""
    rounding_count = 1 if domain.digits < 10 else 1000  # no safety factor at low precision
    error = domain.convert_real(domain.epsilon) * rounding_count * domain.compute_norm(column)
    return bool(abs(column[-1]) <= error)
