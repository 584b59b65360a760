"""Deflation, for the QR iterations on tridiagonal and bidiagonal matrices.

Each sweep shrinks the off-diagonal entries. Once one is negligible relative to its neighbours on
the diagonal, it is set to zero, and the matrix splits into two smaller ones: it deflates.

>>> from matrices.scalars.floats import FLOAT
>>> next(generate_active_blocks([5.0, 4.0, 3.0, 2.0], [0.0, 1.0, 1e-30], FLOAT))
(1, 2)
"""

from collections.abc import Iterator
from itertools import count

from matrices.errors import ConvergenceError
from matrices.protocols import Real, Scalar, Vector
from matrices.scalars.domain import Domain

MAX_SWEEPS = 300  # for one value, for every 16 digits; two or three are typical
MAX_STALLED_SWEEPS = 10  # after these, "negligible" is relative to the whole block


def generate_active_blocks[T: Scalar](
    diagonal: Vector[T], off_diagonal: Vector[T], domain: Domain[T], tolerance: Real | None = None
) -> Iterator[tuple[int, int]]:
    """Yield the first and last index of the next block to sweep, until the matrix is diagonal.

    A caller that passes its own ``tolerance`` also limits the number of sweeps.
    """
    epsilon, sqrt = tolerance or domain.epsilon, domain.sqrt
    for end in range(len(off_diagonal), 0, -1):
        min_scale = 0
        for sweep_count in count() if tolerance else count_sweeps(domain):
            start = end
            while start and abs(off_diagonal[start - 1]) > epsilon * max(
                min_scale, sqrt(abs(diagonal[start - 1])) * sqrt(abs(diagonal[start]))
            ):
                start -= 1
            if start:
                off_diagonal[start - 1] = domain.zero
            if start == end:
                break
            if sweep_count >= MAX_STALLED_SWEEPS:
                min_scale = max(map(abs, diagonal[start : end + 1] + off_diagonal[start:end]))
            yield start, end


def count_sweeps[T: Scalar](domain: Domain[T]) -> Iterator[int]:
    """Yield 0, 1, 2, ..., and raise ConvergenceError at the limit."""
    max_sweeps = MAX_SWEEPS * max(domain.digits, 16) // 16
    yield from range(max_sweeps)
    raise ConvergenceError(f"the QR iteration did not converge in {max_sweeps} sweeps")
