"""Gram-Schmidt orthogonalization: orthogonal vectors with the span of the columns.

Take the columns in turn. From each, subtract its projection on every vector found so far. The
remainder is orthogonal to them all. If it is zero, the column depends on the earlier ones.

>>> from matrices.scalars.floats import FLOAT
>>> orthogonalize_columns([[1.0, 1.0], [3.0, 1.0]], FLOAT)
([[1.0, 1.0], [1.0, -1.0]], [[], [2.0]])

The classical form takes each projection of the original column, and the modified form of the
remainder so far. They agree in exact arithmetic. In floating point, the loss of orthogonality is
proportional to the condition number for the modified form, and to its square for the classical.

Invariant: the vectors so far are orthogonal, and span the columns so far.
Cost: m n^2 multiplications.
"""

from collections.abc import Callable

from matrices.protocols import Columns, Scalar, StepLog, Vector, Vectors
from matrices.scalars.domain import Domain
from matrices.scalars.rationals import divide


def orthogonalize_columns[T: Scalar](
    columns: Columns[T],
    domain: Domain[T],
    is_negligible: Callable[[Vector[T]], bool] | None = None,
    *,
    is_classical: bool = False,
    log: StepLog | None = None,
) -> tuple[Columns[T], Vectors[T]]:
    """Return the remainder of each column, and the coefficients of its projections."""
    remainders, all_coefficients = [], []
    basis: list[tuple[Vector[T], Vector[T], T]] = []
    for column in columns:
        vector, coefficients = column, []
        for basis_vector, conjugate, squared_norm in basis:
            coefficient = divide(
                domain.dot(conjugate, column if is_classical else vector), squared_norm
            )
            vector = [a - coefficient * b for a, b in zip(vector, basis_vector)]
            coefficients.append(coefficient)
        if not (is_negligible(vector) if is_negligible else all(map(domain.is_zero, vector))):
            conjugate = domain.conjugate(vector)
            basis.append((vector, conjugate, domain.dot(conjugate, vector)))
        remainders.append(vector)
        all_coefficients.append(coefficients)
        if log:
            log(remainders)
    return remainders, all_coefficients
