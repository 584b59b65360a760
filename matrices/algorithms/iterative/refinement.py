"""Iterative refinement: solve, compute the residual, and solve again for the error.

If x is wrong by e, then the residual b - A x is A e. So the factors that gave x also give e, with
the same relative accuracy. Each step gains as many digits as the first solve had, up to the
precision of the residual.

>>> corrections = generate_corrections([0.33], lambda x: [0.33 * (1 - 3 * x[0])])  # for 3 x = 1
>>> [round(next(corrections)[0][0], 12) for _ in range(3)]
[0.3333, 0.333333, 0.33333333]

Invariant: each step multiplies the error by I - F^-1 A, where F is the product of the factors.
Cost: n^2 multiplications and one solve for each step.
"""

from collections.abc import Callable, Iterator
from operator import add

from matrices.protocols import Scalar, Vector


def generate_corrections[T: Scalar](
    x: Vector[T], compute_correction: Callable[[Vector[T]], Vector[T]]
) -> Iterator[tuple[Vector[T], Vector[T]]]:
    """Yield each new x with its correction. ``compute_correction`` solves A e = b - A x."""
    while True:
        correction = compute_correction(x)
        x = list(map(add, x, correction))
        yield x, correction
