"""Linear least squares: the x that minimizes |b - A x|, and among those the one of least norm.

At the minimum, the residual b - A x is orthogonal to every column: A^T A x = A^T b. These normal
equations are ideal in exact arithmetic, but they square the condition number. In floating point,
it is better to factor A = Q R and solve R x = Q^T b.

>>> from matrices.algorithms.householder_qr import triangularize_columns
>>> from matrices.scalars.floats import FLOAT
>>> factors = triangularize_columns([[1.0, 1.0, 1.0], [0.0, 1.0, 2.0]], FLOAT)
>>> [round(entry, 12) for entry in solve_by_qr(factors, [1.0, 3.0, 5.0], FLOAT)]
[1.0, 2.0]

In this file, ``targets`` of None stand for the identity, and give the pseudo-inverse.

Cost: m n^2 multiplications, then 2 m n for each b.
"""

from collections.abc import Callable

from matrices.algorithms.householder_qr import ImplicitQR
from matrices.algorithms.product import multiply_matrices
from matrices.algorithms.substitution import substitute_back
from matrices.algorithms.svd import SVDFactors
from matrices.kernels import select_submatrix, transpose
from matrices.protocols import Columns, Rows, Scalar, Vector, Vectors
from matrices.scalars.domain import Domain


def solve_by_qr[T: Scalar](factors: ImplicitQR[T], b: Vector[T], domain: Domain[T]) -> Vector[T]:
    """Solve for independent columns. Reflections preserve norms, and so the minimizer."""
    return substitute_back(factors.build_triangle(), apply_reflectors(factors, b), domain)


def apply_reflectors[T: Scalar](factors: ImplicitQR[T], b: Vector[T]) -> Vector[T]:
    """Return Q^T b."""
    b = list(b)
    for reflector in factors.reflectors:
        reflector.apply(b)
    return b


def solve_normal_equations[T: Scalar](
    rows: Rows[T],
    independent_rows: list[int],
    independent_columns: list[int],
    targets: Columns[T] | None,
    solve_system: Callable[[Rows[T], Columns[T]], Columns[T]],
    domain: Domain[T],
) -> Columns[T]:
    """Solve for any rank, given a maximal set of independent rows and one of columns."""
    independent_rows, independent_columns = sorted(independent_rows), sorted(independent_columns)
    if targets is None and len(independent_rows) == len(rows):
        targets = domain.create_identity(len(rows))

    # Project each b on the column space: C^T C w = C^T b, where C holds the independent columns.
    if targets is None or len(independent_rows) < len(rows):
        columns = [[row[index] for row in rows] for index in independent_columns]
        gram = transpose(compute_inner_products(columns, columns, domain))
        weights = solve_system(gram, compute_inner_products(columns, targets, domain))
        if len(columns) == len(rows[0]):
            return weights
        basis_rows = select_submatrix(rows, independent_rows, independent_columns)
        targets = multiply_matrices(weights, basis_rows, domain)

    # Now A x = b is consistent, and the independent rows R determine it. The x of least norm is
    # orthogonal to the null space, so it is a combination of those rows: x = R^T z, R R^T z = b.
    directions = [domain.conjugate(rows[index]) for index in independent_rows]
    gram = transpose(compute_inner_products(directions, directions, domain))
    return multiply_matrices(solve_system(gram, targets), transpose(directions), domain)


def solve_by_svd[T: Scalar](
    factors: SVDFactors[T], rank: int, targets: Columns[T] | None, domain: Domain[T]
) -> Columns[T]:
    """Return V diag(1 / values) U^T b, from the ``rank`` largest singular values."""
    u, values, v = factors
    weights = [
        [component / value for component, value in zip(components, values)]
        for components in compute_inner_products(u[:rank], targets, domain)
    ]
    return multiply_matrices(weights, transpose(v[:rank]), domain)


def compute_inner_products[T: Scalar](
    columns: Columns[T], targets: Columns[T] | None, domain: Domain[T]
) -> Vectors[T]:
    """Return, for each target, its inner product with each column."""
    conjugates = list(map(domain.conjugate, columns))
    if targets is None:
        return transpose(conjugates)
    return multiply_matrices(targets, conjugates, domain)
