"""mpmath's real and complex numbers. They are recognized by their attributes, with no import."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from matrices.errors import LimitError, OperandError
from matrices.limits import MAX_DIGITS
from matrices.protocols import Real, Scalar, Vector
from matrices.scalars.rounded import RoundedDomain, estimate_uncertainty, get_max_uncertainty


class MpmathDomain(RoundedDomain):
    """Arithmetic at the precision of the mpmath context of ``sample``."""

    def __init__(self, sample: Any, values: Vector) -> None:
        self.context = sample.context
        self.is_complex = any(isinstance(z, complex) or hasattr(z, "_mpc_") for z in values)
        self.zero, self.one = self.convert(0), self.convert(1)
        self.digits = int(self.context.dps) + 1
        self.epsilon = self.entry_epsilon = Decimal((0, (1,), 1 - self.digits))
        self.uncertainty = get_max_uncertainty(self.epsilon)

    def convert(self, value: object) -> Scalar:
        if not (
            isinstance(value, (int, Fraction, float, complex, Decimal)) or is_mpmath_number(value)
        ):
            raise OperandError(f"mpmath's numbers do not mix with a {type(value).__name__}")
        number: Scalar = self.context.convert(value)
        return self.context.mpc(number) if self.is_complex else number

    def round_vector(self, values: Vector) -> Vector:
        if self.is_complex:
            return [self.context.mpc(*map(self._round_real, (z.real, z.imag))) for z in values]
        return list(map(self._round_real, values))

    def _round_real(self, value: object) -> Scalar:
        rounded_value: Scalar = (
            self.context.fdiv(*value.as_integer_ratio())
            if isinstance(value, (int, Fraction))
            else +self.context.convert(value)
        )
        return rounded_value

    def is_finite(self, value: Scalar) -> bool:
        return bool(self.context.isfinite(value))

    def get_uncertainty(self, value: Scalar) -> Real:
        return estimate_uncertainty(value, self.epsilon) if is_mpmath_number(value) else 0

    def exp(self, value: Scalar) -> Scalar:
        power: Scalar = self.context.exp(value)
        return power

    def add_all(self, values: Sequence[Scalar]) -> Scalar:
        total: Scalar = self.context.fsum(values)
        return total


def is_mpmath_number(value: object) -> bool:
    return hasattr(value, "context") and (hasattr(value, "_mpf_") or hasattr(value, "_mpc_"))


def convert_to_fraction(value: Any) -> Fraction:
    is_negative, mantissa, exponent, _ = value._mpf_
    if abs(exponent) > 8 * MAX_DIGITS:
        raise LimitError(f"{value} exceeds the limit of {MAX_DIGITS} for digits and exponents")
    return int(-mantissa if is_negative else mantissa) * Fraction(2) ** int(exponent)
