"""Decimals: as entries in the caller's context, and as extended precision in a private one.

The algorithms are generic, so they run unchanged in extended precision.

>>> from matrices.scalars.floats import FLOAT
>>> working = get_extended_domain(40)
>>> with working.use_precision():
...     difference = (working.one + working.convert(1e-30)) - working.one
>>> FLOAT.round_vector([difference])
[1e-30]
"""

import decimal
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from operator import not_
from typing import cast

from matrices.kernels import dot
from matrices.limits import MAX_DIGITS
from matrices.protocols import Real, Scalar, Vector, Vectors
from matrices.scalars.complex_pair import ComplexPair
from matrices.scalars.rationals import convert_to_fraction
from matrices.scalars.rounded import (
    LOW_PRECISION_THRESHOLD,
    ROUNDING_COUNT,
    RoundedDomain,
    WorkingDomain,
)
from matrices.scalars.surd import Surd


def create_context(digits: int) -> Context:
    """Return a context with the maximum exponent range, independent of the caller's context."""
    traps: list[type[decimal.DecimalException]] = [
        decimal.DivisionByZero,
        decimal.InvalidOperation,
        decimal.Overflow,
    ]
    return Context(digits, decimal.ROUND_HALF_EVEN, decimal.MIN_EMIN, decimal.MAX_EMAX, traps=traps)


BOUND_CONTEXT = create_context(9)  # error bounds need few digits


class DecimalDomain(RoundedDomain):
    """Decimal entries, at the precision of ``context``."""

    name = "the Decimal context"
    zero: Scalar = Decimal(0)
    one: Scalar = Decimal(1)

    dot = staticmethod(dot)
    is_zero: Callable[..., bool] = staticmethod(not_)

    def __init__(self, context: Context) -> None:
        self.context, self.digits = context, context.prec
        self.epsilon = self.entry_epsilon = Decimal((0, (1,), 1 - self.digits))
        self.is_low_precision = float(self.epsilon) > LOW_PRECISION_THRESHOLD
        rounding_count = 1 if self.is_low_precision else ROUNDING_COUNT
        self.uncertainty = BOUND_CONTEXT.multiply(self.epsilon, rounding_count)

    def convert(self, value: Scalar) -> Scalar:
        if isinstance(value, Fraction):
            return self.context.divide(value.numerator, value.denominator)
        return Decimal(cast(float, value))

    def round_vector(self, values: Vector) -> Vector:
        try:
            result: Vector = [self._round_real(value) if value else self.zero for value in values]
        except decimal.Overflow:
            raise self.create_range_error() from None
        if any(values) and not any(result):
            raise self.create_range_error()
        return result

    def _round_real(self, value: object) -> Decimal:
        if isinstance(value, (float, int, Decimal)):
            return self.context.create_decimal(value)
        fraction = (
            value.approximate(self.digits + 5)
            if isinstance(value, Surd)
            else convert_to_fraction(value)
        )
        return self.context.divide(fraction.numerator, fraction.denominator)

    def use_precision(self) -> AbstractContextManager[object]:
        return localcontext(self.context)

    def is_finite(self, value: Scalar) -> bool:
        return not isinstance(value, Decimal) or value.is_finite()

    def get_uncertainty(self, value: Scalar) -> Real:
        """Treat ``value`` as rounded if it has at least 3/4 of the digits of the context."""
        digits = value.as_tuple().digits if value and isinstance(value, Decimal) else ()
        if len(digits) < self.digits - self.digits // 4:
            return 0
        if not self.is_low_precision:
            return self.uncertainty
        # One unit in the last digit is a smaller fraction of 9.9 than of 1.1.
        return BOUND_CONTEXT.divide(Decimal((0, (1,), 1 - self.digits)), digits[0])

    def are_exact(self, vectors: Vectors) -> bool:
        """An extreme exponent would make the exact fraction too long."""
        return super().are_exact(vectors) and all(
            abs(entry.adjusted()) < MAX_DIGITS // 4
            for vector in vectors
            for entry in vector
            if isinstance(entry, Decimal)
        )

    def add_all(self, values: Sequence[Scalar]) -> Scalar:
        with localcontext(create_context(2 * self.digits)):
            total = super().add_all(values)
        return self.round_vector([total])[0]

    def compute_norm(self, values: Sequence[Scalar]) -> Real:
        if self.is_complex:
            values = [value.real for value in values] + [value.imag for value in values]
        return Decimal(dot(values, values)).sqrt()


class ExtendedDomain(DecimalDomain, WorkingDomain):
    """Real or complex arithmetic with ``digits`` digits, in a private context."""

    def __init__(self, digits: int, is_complex: bool = False) -> None:
        super().__init__(create_context(digits))
        self.is_complex = is_complex
        self.zero, self.one = self.convert(0), self.convert(1)

    @property
    def real_domain(self) -> ExtendedDomain:
        return get_extended_domain(self.digits)

    def convert(self, value: Scalar) -> Scalar:
        if self.is_complex:
            return ComplexPair(self._round_real(value.real), self._round_real(value.imag))
        return self._round_real(value)

    def is_finite(self, value: Scalar) -> bool:
        return True

    def is_in_safe_range(self, magnitude: Real, degree: int = 4) -> bool:
        return bool(magnitude)

    def compute_scale(self, magnitude: Real) -> Real:
        return Decimal(1).scaleb(-(3 * cast(Decimal, magnitude)).adjusted() if magnitude else 0)

    def extend_to_complex(self) -> WorkingDomain:
        return get_extended_domain(self.digits, True)

    def create_complex(self, real: Scalar, imaginary: Scalar) -> Scalar:
        return ComplexPair(cast(Decimal, real), cast(Decimal, imaginary))


@lru_cache(maxsize=64)
def get_extended_domain(digits: int, is_complex: bool = False) -> ExtendedDomain:
    return ExtendedDomain(digits, is_complex)


def estimate_magnitude(value: Scalar) -> Decimal:
    """Return max(|real part|, |imaginary part|) to 9 digits, for any numeric type and range."""
    round_real = get_extended_domain(9)._round_real
    return max(round_real(value.real).copy_abs(), round_real(value.imag).copy_abs())


def multiply_bounds(first: Scalar, second: Scalar) -> Decimal:
    """Return the product of two magnitudes to 9 digits."""
    return BOUND_CONTEXT.multiply(estimate_magnitude(first), estimate_magnitude(second))
