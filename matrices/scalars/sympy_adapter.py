"""SymPy's numbers and expressions. They are recognized by their attributes, with no import.

Plain numbers are converted to Python's on input. Other expressions are stored as they are.
"""

import math
import sys
from decimal import Decimal, getcontext
from fractions import Fraction
from functools import cached_property
from typing import Any

from matrices.protocols import Scalar
from matrices.scalars.float32_adapter import Float16, Float32
from matrices.scalars.rationals import simplify_fraction
from matrices.scalars.user import UserDomain

_MAX_EXACT_COMPONENT = 2**46  # a complex number with integer parts below this has no uncertainty


class SympyDomain(UserDomain):
    sqrt_epsilon = None

    def convert(self, value: object) -> Scalar:
        sympy = sys.modules["sympy"]
        if isinstance(value, complex):  # integer parts stay exact, as they were in SymPy
            real, imaginary = (int(x) if x.is_integer() else x for x in (value.real, value.imag))
            value = real + imaginary * sympy.I
        return self.zero + value

    def is_finite(self, value: Any) -> bool:
        sympy = sys.modules["sympy"]
        return not value.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo)

    @cached_property
    def is_commutative(self) -> bool:
        return all(getattr(sample, "is_commutative", True) for sample in self.samples)

    def decide_zero(self, value: Any) -> bool | None:
        """Return whether ``value`` is zero, or None if that depends on its symbols."""
        is_zero: bool | None = value.is_zero
        return value.simplify().is_zero if is_zero is None else is_zero

    def decide_identically_zero(self, value: Any) -> bool | None:
        """Return whether ``value`` is zero for all values of its symbols, or None if unknown."""
        is_zero: bool | None = value.equals(0)
        return is_zero

    def has_symbols(self) -> bool:
        return any(getattr(sample, "free_symbols", None) for sample in self.samples)


def is_sympy_expression(value: object) -> bool:
    return hasattr(value, "free_symbols") and "sympy" in sys.modules


def convert_from_sympy(value: Any) -> object:
    """Return a plain SymPy number as a Python number, and any other expression unchanged."""
    if getattr(value, "is_Rational", False):
        return simplify_fraction(Fraction(int(value.p), int(value.q)))
    if getattr(value, "is_Number", False):
        return _convert_float(value) if value.is_Float and not value.is_zero else float(value)
    if getattr(value, "is_number", False):
        parts = value.as_real_imag()
        is_rounded = any(atom.is_Float for atom in value.atoms())
        if is_rounded or all(x.is_Integer and abs(x) < _MAX_EXACT_COMPONENT for x in parts):
            return complex(value) if parts[1] else float(parts[0])
    return value


def _convert_float(value: Any) -> float | Decimal:
    """Choose the type whose precision does not exceed that of ``value``."""
    float_value, digits = float(value), value._prec * 3 // 10
    if not 0 < abs(float_value) < math.inf or digits > getcontext().prec:
        return Decimal(str(value))
    return (
        float_value
        if digits >= 14
        else Float32(float_value)
        if digits >= 6
        else Float16(float_value)
    )
