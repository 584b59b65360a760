"""Ints and Fractions, whose arithmetic is exact."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from operator import not_
from typing import Any, TypeGuard

from matrices.kernels import dot
from matrices.limits import check_digits
from matrices.protocols import Scalar
from matrices.scalars import mpmath_adapter
from matrices.scalars.domain import Domain


class RationalDomain(Domain):
    is_rational = is_numeric = is_constant = True
    zero, one = 0, 1
    dot = staticmethod(dot)
    is_zero: Callable[..., bool] = staticmethod(not_)

    @property
    def field(self) -> Domain:
        return RATIONAL


INTEGER: Domain[Any] = RationalDomain()
RATIONAL: Domain[Any] = RationalDomain()  # Fractions, possibly mixed with ints


def is_rational(value: object) -> TypeGuard[int | Fraction]:
    return isinstance(value, (int, Fraction))


def divide(numerator: Scalar, denominator: Scalar) -> Any:
    """Return the quotient, which is a Fraction for two ints."""
    if type(numerator) is int and type(denominator) is int:
        return Fraction(numerator, denominator)
    return numerator / denominator


def simplify_fraction[T](value: T) -> T | int:
    """Return a Fraction with denominator 1 as an int, and any other value unchanged."""
    return value.numerator if isinstance(value, Fraction) and value.denominator == 1 else value


def convert_to_fraction(value: Any) -> Fraction:
    """Return the exact value of a real number, as it is stored."""
    if mpmath_adapter.is_mpmath_number(value):
        return mpmath_adapter.convert_to_fraction(value)
    if isinstance(value, Decimal):
        check_digits(value)
    return Fraction(value)
