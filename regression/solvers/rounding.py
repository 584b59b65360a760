"""Exact results become floats here, each with a single rounding."""

import math
from fractions import Fraction

from regression.data.columns import Ratios
from regression.errors import DataError, UndefinedError


def round_ratios(ratios: Ratios) -> list[float]:
    """Return the nearest floats. Python divides integers of any length correctly."""
    numerators, denominator = ratios
    try:
        return [numerator / denominator for numerator in numerators]
    except OverflowError:
        raise UndefinedError("the result is too large for a float; rescale x or y") from None


def round_ratio(numerator: int, denominator: int) -> float:
    return round_ratios(([numerator], denominator))[0]


def round_fraction(value: Fraction) -> float:
    return round_ratio(value.numerator, value.denominator)


def round_ratio_root(numerator: int, denominator: int) -> float:
    """Return the square root of a ratio, which may itself be outside the range of floats."""
    require_consistent_sums(numerator >= 0)
    shift = max(0, denominator.bit_length() - numerator.bit_length() + 160) // 2
    return round_ratio(math.isqrt((numerator << 2 * shift) // denominator), 1 << shift)


def round_root(value: Fraction) -> float:
    return round_ratio_root(value.numerator, value.denominator)


def require_consistent_sums(condition: bool) -> None:
    """Check what holds for any real rows, such as that a sum of squares is not negative."""
    if not condition:
        raise DataError("this model's sums are inconsistent; its file must have been altered")
