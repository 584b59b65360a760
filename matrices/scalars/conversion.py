"""Conversion of external values to entries, and of entries to their common domain.

Mixed entries are promoted to the first of these that occurs among them:
a user's type, Parameter or Modular, complex, float, Surd, Decimal, Fraction, int.
"""

import sys
from collections.abc import Set
from decimal import Decimal, getcontext
from fractions import Fraction
from typing import Any

from matrices.errors import OperandError, RangeError
from matrices.kernels import flatten, split_rows
from matrices.limits import check_digits
from matrices.protocols import Vector, Vectors
from matrices.scalars.decimals import DecimalDomain
from matrices.scalars.domain import Domain
from matrices.scalars.dual import DualDomain, DualNumber
from matrices.scalars.exact_number import ExactNumber
from matrices.scalars.float32_adapter import (
    LOW_PRECISION_TYPES,
    TYPES_BY_FORMAT,
    Complex64,
    Float16,
    Float32,
    LowPrecisionComplexDomain,
    LowPrecisionDomain,
)
from matrices.scalars.floats import COMPLEX, FLOAT
from matrices.scalars.mpmath_adapter import MpmathDomain, is_mpmath_number
from matrices.scalars.rationals import (
    INTEGER,
    RATIONAL,
    convert_to_fraction,
    is_rational,
    simplify_fraction,
)
from matrices.scalars.surd import IMAGINARY_UNIT, SurdDomain
from matrices.scalars.sympy_adapter import SympyDomain, convert_from_sympy, is_sympy_expression
from matrices.scalars.user import UserDomain

CONSTANT_DOMAINS: dict[type, Domain] = {
    complex: COMPLEX,
    float: FLOAT,
    Fraction: RATIONAL,
    int: INTEGER,
}
BUILT_IN_TYPES = frozenset({*CONSTANT_DOMAINS, Decimal, *LOW_PRECISION_TYPES})
_TYPES_BY_NUMPY_KIND: dict[str, type] = {"b": int, "i": int, "u": int, "f": float, "c": complex}


def convert_to_entry(value: object) -> Any:
    """Return ``value`` in the type that a matrix stores, or None if it is not a number."""
    if type(value) in BUILT_IN_TYPES or isinstance(value, DualNumber):
        return value
    if hasattr(value, "dtype"):
        return _convert_from_numpy(value)
    if hasattr(value, "as_py"):  # an Arrow scalar
        number, entry_type = value.as_py(), TYPES_BY_FORMAT.get(str(getattr(value, "type", "")))
        return entry_type(number) if entry_type and number is not None else convert_to_entry(number)
    if type(value).__module__.startswith("sympy.core"):
        return convert_from_sympy(value)
    for base in (int, float):  # bool, and other subclasses with no arithmetic of their own
        if isinstance(value, base) and type(value).__add__ is base.__add__:
            return base(value)
    if hasattr(value, "shape") or type(value).__module__.startswith(("pandas", "datetime")):
        return None
    return value if hasattr(value, "__sub__") and hasattr(value, "__mul__") else None


def require_entry(value: object, description: str) -> Any:
    """Return ``value`` as an entry, or raise an OperandError that starts with ``description``."""
    if (entry := convert_to_entry(value)) is None:
        actual = "text" if isinstance(value, (str, bytes)) else f"a {type(value).__name__}"
        raise OperandError(f"{description} is {actual}, not a number: {value!r:.60}")
    return entry


def _convert_from_numpy(value: Any) -> object:
    """NumPy's integers would overflow at 64 bits, and its long doubles exceed the float range."""
    python_type = _TYPES_BY_NUMPY_KIND.get(getattr(value.dtype, "kind", ""))
    if not python_type or value.shape != ():
        return None
    number = TYPES_BY_FORMAT.get(value.dtype.type.__name__, python_type)(value)
    is_rounded = number != value and value == value
    if is_rounded and not sys.float_info.min <= abs(number) <= sys.float_info.max:
        raise RangeError(f"{value!s} is outside the range of floats; convert it to a Decimal")
    return number


def promote(values: Vector) -> tuple[Domain, Vector]:
    """Return the domain of a computation on ``values``, and the values in that domain.

    >>> promote([1, Fraction(1, 2), 0.25])[1]
    [1.0, 0.5, 0.25]
    """
    types = set(map(type, values))
    if types <= BUILT_IN_TYPES:
        domain = _select_built_in_domain(types)
    else:
        domain = _select_other_domain(values)
    if domain.is_rational or (len(types) == 1 and not isinstance(values[0], ExactNumber)):
        return domain, values
    return domain, list(map(domain.convert, values))


def promote_pair(left: Vector, right: Vector) -> tuple[Domain, Vector, Vector]:
    domain, values = promote(left + right)
    return domain, values[: len(left)], values[len(left) :]


def promote_system(entries: Vector, targets: Vector) -> tuple[Domain, Vector, Vector]:
    """Promote the two sides of a system. Exact ``entries`` stay exact with rounded ``targets``,
    because rounding could make the matrix singular.
    """
    if all(map(is_rational, entries)):
        domain, promoted_targets = promote(targets)
        if domain.is_rounded:
            return domain, entries, promoted_targets
    return promote_pair(entries, targets)


def promote_rows(rows: Vectors) -> tuple[Vectors, Domain]:
    domain, entries = promote(flatten(rows))
    return split_rows(entries, len(rows[0])), domain


def _select_built_in_domain(types: Set[type]) -> Domain:
    if not LOW_PRECISION_TYPES.isdisjoint(types):
        epsilon = Float16.epsilon if Float16 in types else Float32.epsilon
        is_complex = complex in types or Complex64 in types
        return LowPrecisionComplexDomain(epsilon) if is_complex else LowPrecisionDomain(epsilon)
    if Decimal in types and float not in types and complex not in types:
        return DecimalDomain(getcontext().copy())
    return next(domain for entry_type, domain in CONSTANT_DOMAINS.items() if entry_type in types)


def _select_other_domain(values: Vector) -> Domain:
    samples = [value for value in values if type(value) not in BUILT_IN_TYPES]
    first: object = samples[0]
    if isinstance(first, DualNumber):
        return DualDomain(first)
    if isinstance(first, ExactNumber) and all(isinstance(z, ExactNumber) for z in samples):
        return first._select_domain(values)
    if all(map(is_mpmath_number, samples)):
        return MpmathDomain(first, values)
    if expressions := list(filter(is_sympy_expression, samples)):
        return SympyDomain(expressions)
    return UserDomain(samples)


def convert_to_stored_values(vectors: Vectors, domain: Domain) -> tuple[Vectors, Domain]:
    """Return the exact binary or decimal values of rounded entries, with their exact domain."""
    if not domain.is_complex:
        return [list(map(convert_to_fraction, vector)) for vector in vectors], RATIONAL
    return [
        [convert_to_fraction(z.real) + convert_to_fraction(z.imag) * IMAGINARY_UNIT for z in vector]
        for vector in vectors
    ], SurdDomain(is_complex=True)


def convert_to_printed_value(value: object) -> Any:
    """Return the exact number that ``value`` prints as: 0.1 gives 1/10, and 2j gives 2 i."""
    if isinstance(value, ExactNumber):
        return value
    if isinstance(value, complex):
        real, imaginary = map(convert_to_printed_value, (value.real, value.imag))
        return simplify_fraction(real + imaginary * IMAGINARY_UNIT)
    if isinstance(value, float):
        value = Decimal(repr(value))
    if isinstance(value, Decimal):
        check_digits(value)
    elif not isinstance(value, (int, Fraction)):
        raise OperandError(f"a {type(value).__name__} cannot be converted to a fraction")
    return simplify_fraction(Fraction(value))
