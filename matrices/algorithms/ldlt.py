"""LDL^T factorization of a symmetric matrix: Cholesky factorization without square roots.

L has ones on its diagonal, and D is diagonal. So the factors are exact for exact input, and D may
have any signs. Column by column, each entry of A gives one new unknown:

    L[i][j] D[j] = A[i][j] - sum of L[i][k] D[k] L[j][k] over k < j

It is elimination without swaps, so it does not exist if a zero pivot has a nonzero entry below it.

>>> from matrices.scalars.floats import FLOAT
>>> factor_ldlt([[4.0, 2.0], [2.0, -8.0]], FLOAT, lambda column: not any(column))
([[1.0, 0.0], [0.5, 1.0]], [4.0, -9.0])

Invariant: the first k columns of L and entries of D are final.
Cost: n^3 / 6 multiplications.
"""

from collections.abc import Callable

from matrices.protocols import Rows, Scalar, Vector
from matrices.scalars.domain import Domain
from matrices.scalars.rationals import divide

type LDLTFactors[T = Scalar] = tuple[Rows[T], Vector[T]]  # the rows of L, the diagonal of D


def factor_ldlt[T: Scalar](
    rows: Rows[T], domain: Domain[T], is_zero_column: Callable[[Vector[T]], bool]
) -> LDLTFactors[T] | None:
    """Return the factors, or None if they do not exist."""
    lower: Rows[T] = [[] for _ in rows]
    diagonal: Vector[T] = []
    for index in range(len(rows)):
        scaled = [entry * pivot for entry, pivot in zip(domain.conjugate(lower[index]), diagonal)]
        column = [  # of L D, from the diagonal down
            row[index] - domain.dot(lower_row, scaled)
            for row, lower_row in zip(rows[index:], lower[index:])
        ]
        if is_zero_column(column):
            pivot, multipliers = domain.zero, [domain.zero] * (len(column) - 1)
        elif (pivot := domain.convert(domain.get_real_part(column[0]))) == domain.zero:
            return None
        else:
            multipliers = [divide(entry, pivot) for entry in column[1:]]
        diagonal.append(pivot)
        for row, entry in zip(lower, [domain.zero] * index + [domain.one] + multipliers):
            row.append(entry)
    return lower, diagonal
