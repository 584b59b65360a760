"""Primality, square factors, and the check that an argument is an integer."""

import operator
from functools import lru_cache
from itertools import chain
from math import isqrt
from typing import Any

from matrices.errors import LimitError, OperandError
from matrices.limits import MAX_RADICAND_DIGITS

_WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)


@lru_cache(maxsize=64)
def is_prime(n: int) -> bool:
    """The Miller-Rabin test. Modulo a prime, a^(n-1) is 1, and only 1 and -1 square to 1.

    A false positive cannot cause a wrong result, because division by a non-unit still raises.
    """
    if any(n % witness == 0 for witness in _WITNESSES):
        return n in _WITNESSES
    odd_part, power_of_two = n - 1, 0
    while odd_part % 2 == 0:
        odd_part, power_of_two = odd_part // 2, power_of_two + 1
    for witness in _WITNESSES:
        powers = [pow(witness, odd_part, n)]
        for _ in range(power_of_two - 1):
            powers.append(powers[-1] ** 2 % n)
        if powers[0] != 1 and n - 1 not in powers:
            return False
    return True


def extract_square(number: int) -> tuple[int, int]:
    """Return a and the square-free b with number = a^2 b.

    After trial division up to its cube root, the cofactor has at most two prime factors. So it is
    a square, or it is square-free.
    """
    coefficient = radicand = 1
    for divisor in chain([2], range(3, 10 ** (MAX_RADICAND_DIGITS // 3) + 2, 2)):
        if divisor * divisor * divisor > number:
            break
        if divisor == 1001 and number >= 10**MAX_RADICAND_DIGITS:
            if isqrt(number) ** 2 == number:
                break
            raise LimitError(
                f"a number under a root exceeds the limit of {MAX_RADICAND_DIGITS} digits; "
                "use floats, as from .map(float)"
            )
        while number % divisor == 0:
            number //= divisor
            if radicand % divisor:
                radicand *= divisor
            else:
                coefficient, radicand = coefficient * divisor, radicand // divisor
    root = isqrt(number)
    return (
        (coefficient * root, radicand)
        if root * root == number
        else (coefficient, radicand * number)
    )


def require_integer(value: Any, description: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise OperandError(f"{description} must be an integer, not {value!r:.60}") from None
