"""Entry-by-entry arithmetic, and comparison within a tolerance."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from matrices.errors import DivisionByZeroError, DomainError, OperandError
from matrices.protocols import Real, Scalar, Vector
from matrices.scalars.conversion import convert_to_entry, promote_pair
from matrices.scalars.rationals import divide
from matrices.scalars.surd import IMAGINARY_UNIT, Surd

type BinaryOperator = Callable[[Scalar, Scalar], Scalar]


def combine_entries(operation: BinaryOperator, left: Vector, right: Vector) -> Vector:
    """Use Python's arithmetic where it is defined. Otherwise promote, as for Decimal + float."""
    try:
        return list(map(operation, left, right))
    except TypeError, AttributeError, OverflowError:
        _, left, right = promote_pair(left, right)
    return list(map(operation, left, right))


def divide_entries(entries: Vector, divisor: Scalar) -> Vector:
    operation = divide if type(divisor) is int else operator.truediv
    try:
        if divisor != divisor - divisor:
            return combine_entries(operation, entries, [divisor] * len(entries))
    except DivisionByZeroError:
        raise
    except ZeroDivisionError:
        pass
    raise DivisionByZeroError("cannot divide a matrix by zero")


def round_entry(value: Any, digits: int | None) -> Scalar:
    """Round each part of a complex number. Adding 0 turns -0.0 into 0.0."""
    if isinstance(value, complex) or (isinstance(value, Surd) and not value.is_real):
        unit = 1j if isinstance(value, complex) else IMAGINARY_UNIT
        return round_entry(value.real, digits) + round_entry(value.imag, digits) * unit
    return round(value, digits) + 0 if isinstance(value, float) else round(value, digits)


def are_close(left: Vector, right: Vector, rel_tol: float, abs_tol: float) -> bool:
    if not all(hasattr(value, "__float__") and value >= 0 for value in (rel_tol, abs_tol)):
        raise DomainError(f"rel_tol and abs_tol must be at least 0, not {rel_tol} and {abs_tol}")
    domain, left, right = promote_pair(left, right)
    if not hasattr(domain.zero, "__abs__") or not domain.are_finite(left + right):
        return all(map(operator.eq, left, right))
    if math.inf in (rel_tol, abs_tol):
        return True
    convert: Callable[[float], Real] = float
    if domain.is_numeric:
        convert = domain.convert_real if domain.is_rounded else Fraction
    tolerance = max(convert(rel_tol) * max(map(abs, left + right)), convert(abs_tol))
    return all(abs(a - b) <= tolerance for a, b in zip(left, right))


def require_scalar(value: object, expected_description: str = "a Matrix or a number") -> Scalar:
    entry: Scalar | None = convert_to_entry(value)
    if entry is None:
        raise create_operand_error(value, expected_description)
    return entry


def create_operand_error(operand: object, expected_description: str) -> OperandError:
    if operand is None:
        return OperandError(
            "the other operand is None, most likely from inverse() or solve() of a singular matrix"
        )
    return OperandError(
        f"the other operand must be {expected_description}, not a {type(operand).__name__}"
    )
