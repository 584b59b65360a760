"""The matrix exponential I + A + A^2 / 2! + A^3 / 3! + ..., by scaling and squaring.

For a large A the terms grow huge before they shrink, and then cancel. So halve A until its norm is
at most 1, where the Taylor series converges quickly. Then square once for each halving, because
exp(A) = exp(A / 2)^2.

>>> from matrices.scalars.floats import FLOAT
>>> list(scale_and_square([[0.0, 3.0], [0.0, 0.0]], 2, FLOAT))[-1]
(4, [[1.0, 3.0], [0.0, 1.0]])

Cost: 18 products for the series in floats, and one for each halving.
"""

from collections.abc import Iterator
from math import factorial

from matrices.algorithms.power import generate_powers
from matrices.algorithms.product import multiply_matrices
from matrices.kernels import transpose
from matrices.protocols import Rows, Scalar
from matrices.scalars.domain import Domain


def scale_and_square[T: Scalar](
    rows: Rows[T], halving_count: int, domain: Domain[T]
) -> Iterator[tuple[int, Rows[T]]]:
    """Yield each intermediate power, as ``generate_powers`` does. The last is exp(A)."""
    scale = domain.convert(2**halving_count)
    scaled_rows = [[entry / scale for entry in row] for row in rows]
    return generate_powers(sum_taylor_series(scaled_rows, domain), 2**halving_count, domain)


def sum_taylor_series[T: Scalar](rows: Rows[T], domain: Domain[T]) -> Rows[T]:
    """Use Horner's rule: I + A (I + A/2 (I + A/3 (...))). The norm of A must be at most 1."""
    term_count = 1
    while factorial(term_count + 1) < 10 ** (domain.digits + 1):  # until a term is negligible
        term_count += 1
    columns, total = transpose(rows), domain.create_identity(len(rows))
    for divisor in map(domain.convert, range(term_count, 0, -1)):
        product = multiply_matrices(total, columns, domain)
        total = [[entry / divisor for entry in row] for row in product]
        for index, row in enumerate(total):
            row[index] = row[index] + domain.one
    return total
