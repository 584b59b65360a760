"""The power, inverse and Rayleigh quotient iterations: one eigenvalue with its eigenvector.

Multiplication by A scales each eigenvector in v by its eigenvalue, so the largest comes to
dominate. Multiplication by the inverse of A - shift I favours the eigenvalue nearest to the shift
instead. The Rayleigh quotient v^T A v estimates the eigenvalue of a unit vector v. As the shift of
each step, it triples the number of correct digits if A is symmetric.

>>> from itertools import islice
>>> from matrices.scalars.floats import FLOAT
>>> for iterate in iterate_power, iterate_rayleigh:
...     estimates = iterate([[2.0, 1.0], [1.0, 2.0]], [3.0, 1.0], FLOAT)
...     print([round(value, 6) for (value, _), _ in islice(estimates, 4)])
[2.6, 2.945946, 2.993846, 2.999314]
[2.6, 2.969231, 2.999992, 3.0]

Invariant: each power step multiplies the error of v by the ratio of the two largest eigenvalues.
Cost: n^2 multiplications for each step, or n^3 / 3 if it needs a new factorization.
"""

from collections.abc import Iterator

from matrices.algorithms.lu import factor_lu, solve_lu
from matrices.algorithms.pivoting import find_largest, require_pivots
from matrices.kernels import add_multiple, flatten, multiply_vector, shift_diagonal
from matrices.protocols import Real, Rows, Scalar, Vector
from matrices.scalars.domain import Domain

type Estimate[T] = tuple[tuple[T, Vector[T]], Real]  # (value, v), and the norm of A v - value v


def iterate_power[T: Scalar](
    rows: Rows[T], vector: Vector[T], domain: Domain[T]
) -> Iterator[Estimate[T]]:
    while True:
        vector = domain.normalize(vector)
        image = multiply_vector(rows, vector)
        yield estimate_eigenvalue(vector, image, domain)
        vector = image


def iterate_inverse[T: Scalar](
    rows: Rows[T], vector: Vector[T], shift: T, domain: Domain[T]
) -> Iterator[Estimate[T]]:
    factors = factor_lu(shift_diagonal(rows, shift), domain, require_pivots(find_largest))
    while True:
        vector = domain.normalize(vector)
        yield estimate_eigenvalue(vector, multiply_vector(rows, vector), domain)
        vector = solve_lu(factors, vector, domain)


def iterate_rayleigh[T: Scalar](
    rows: Rows[T], vector: Vector[T], domain: Domain[T]
) -> Iterator[Estimate[T]]:
    while True:
        vector = domain.normalize(vector)
        estimate = estimate_eigenvalue(vector, multiply_vector(rows, vector), domain)
        yield estimate
        (shift, _), _ = estimate
        factors = factor_lu(shift_diagonal(rows, shift), domain, find_largest)
        if len(factors.pivots) < len(rows):  # the shift is exact, so perturb it by epsilon |A|
            shift += domain.convert(domain.epsilon) * domain.compute_norm(flatten(rows))
            factors = factor_lu(shift_diagonal(rows, shift), domain, require_pivots(find_largest))
        vector = solve_lu(factors, vector, domain)


def estimate_eigenvalue[T: Scalar](
    vector: Vector[T], image: Vector[T], domain: Domain[T]
) -> Estimate[T]:
    """Return the Rayleigh quotient of a unit ``vector`` with this ``image``, and its residual."""
    value = domain.dot(domain.conjugate(vector), image)
    return (value, vector), domain.compute_norm(add_multiple(image, -value, vector))
