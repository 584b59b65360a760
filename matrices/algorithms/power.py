"""Exponentiation by squaring: A^13 = ((A^2 A)^2)^2 A, following the binary digits 1101.

>>> from matrices.scalars.rationals import INTEGER
>>> compute_power([[1, 1], [1, 0]], 10, INTEGER)
[[89, 55], [55, 34]]

Invariant: the result so far is A to the power of the binary digits read so far.
Cost: at most 2 log2(k) products.
"""

from collections import deque
from collections.abc import Iterator

from matrices.algorithms.product import multiply_matrices
from matrices.kernels import transpose
from matrices.protocols import Rows, Scalar
from matrices.scalars.domain import Domain


def generate_powers[T: Scalar](
    rows: Rows[T], exponent: int, domain: Domain[T]
) -> Iterator[tuple[int, Rows[T]]]:
    """Yield each intermediate exponent with its power, up to the positive ``exponent``."""
    current_exponent, power = 1, rows
    yield current_exponent, power
    for digit in f"{exponent:b}"[1:]:
        current_exponent *= 2
        power = multiply_matrices(power, transpose(power), domain)
        yield current_exponent, power
        if digit == "1":
            current_exponent += 1
            power = multiply_matrices(power, transpose(rows), domain)
            yield current_exponent, power


def compute_power[T: Scalar](rows: Rows[T], exponent: int, domain: Domain[T]) -> Rows[T]:
    [(_, power)] = deque(generate_powers(rows, exponent, domain), maxlen=1)
    return power
