"""Polynomial arithmetic: Horner's rule, long division, and Euclid's algorithm.

>>> compute_gcd([1, 0, -1], [1, -3, 2])  # (x - 1) (x + 1) and (x - 1) (x - 2)
[1, -1]
"""

from itertools import dropwhile
from math import gcd
from operator import not_
from typing import Any

from matrices.protocols import Rows, Scalar, Vector
from matrices.scalars.rationals import INTEGER

type Polynomial = list[int]
_LARGE_PRIME = 2**61 - 1
_MAX_DIRECT_GCD_LENGTH = 8  # coefficients


def evaluate_polynomial(polynomial: Vector[Any], point: Scalar, modulus: int = 0) -> Any:
    """Apply Horner's rule."""
    total = 0
    for coefficient in polynomial:
        total = total * point + coefficient
        if modulus:
            total %= modulus
    return total


def differentiate_polynomial(polynomial: Polynomial) -> Polynomial:
    return [value * power for value, power in zip(polynomial, range(len(polynomial) - 1, 0, -1))]


def add_polynomials(first: Polynomial, second: Polynomial) -> Polynomial:
    offset = len(first) - len(second)
    return trim_zeros([a + b for a, b in zip([0] * -offset + first, [0] * offset + second)])


def multiply_polynomials(first: Polynomial, second: Polynomial) -> Polynomial:
    if not first or not second:
        return []
    result = [0] * (len(first) + len(second) - 1)
    for start, a in enumerate(first):
        for index, b in enumerate(second, start):
            result[index] += a * b
    return result


def divide_polynomials[T](dividend: Vector[T], divisor: Vector[Any]) -> tuple[Vector[T], Vector[T]]:
    """Return the quotient and the remainder. ``divisor`` is monic, or the quotient is integral."""
    terms, length = list(dividend), max(len(dividend) - len(divisor) + 1, 0)
    for index in range(length):
        if divisor[0] != 1:
            terms[index] //= divisor[0]
        for offset, coefficient in enumerate(divisor[1:], 1):
            terms[index + offset] -= terms[index] * coefficient
    return terms[:length], terms[length:]


def divide_exactly(dividend: Polynomial, divisor: Polynomial) -> Polynomial:
    return divide_polynomials(dividend, divisor)[0]


def compute_gcd(first: Polynomial, second: Polynomial, modulus: int = 0) -> Polynomial:
    """Apply Euclid's algorithm to primitive parts, which keeps the coefficients short.

    With a prime ``modulus``, only the degree of the result is meaningful.
    """
    # A common factor is also one modulo a prime, where the coefficients cannot grow.
    may_grow = not modulus and len(second) > _MAX_DIRECT_GCD_LENGTH and second[0] % _LARGE_PRIME
    if may_grow and len(compute_gcd(first, second, _LARGE_PRIME)) == 1:
        return [1]
    while second := _make_primitive([value % modulus for value in second] if modulus else second):
        while len(first) >= len(second):
            padded_second = second + [0] * (len(first) - len(second))
            first = [a * second[0] - b * first[0] for a, b in zip(first, padded_second)][1:]
        first, second = second, first
    return _make_primitive(first)


def trim_zeros(polynomial: Polynomial) -> Polynomial:
    return list(dropwhile(not_, polynomial))


def _make_primitive(polynomial: Polynomial) -> Polynomial:
    """Divide by the content, and make the leading coefficient positive."""
    polynomial = trim_zeros(polynomial)
    content = -gcd(*polynomial) if polynomial and polynomial[0] < 0 else gcd(*polynomial)
    return [value // content for value in polynomial]


def build_companion_matrix[T: Scalar](polynomial: Vector[T]) -> Rows[T]:
    """Return a matrix whose characteristic polynomial is the monic ``polynomial``.

    >>> build_companion_matrix([1, -3, 2])
    [[3, -2], [1, 0]]
    """
    degree = len(polynomial) - 1
    return [[-value for value in polynomial[1:]], *INTEGER.create_identity(degree, degree - 1)]
