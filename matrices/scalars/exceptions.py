"""Translation of the exceptions that entries raise into those of this library."""

import decimal
from collections.abc import Iterable
from itertools import chain

from matrices.errors import DivisionByZeroError, DomainError, MatrixError, OperandError, RangeError
from matrices.protocols import Vector
from matrices.scalars.conversion import BUILT_IN_TYPES, promote
from matrices.scalars.domain import Domain

_OUT_OF_RANGE = "the result or an intermediate value is outside the range of its number type"


def raise_translated(error: BaseException, entries: Iterable[object]) -> None:
    """Raise the MatrixError that corresponds to ``error``. Return if there is none."""
    if isinstance(error, MatrixError) or not isinstance(error, Exception):
        return
    if isinstance(error, (OverflowError, decimal.Overflow, decimal.Underflow)):
        raise RangeError(f"{_OUT_OF_RANGE}; rescale the matrix") from error
    if isinstance(error, ZeroDivisionError):
        raise DivisionByZeroError("a step divides by zero or by a zero divisor") from error
    if isinstance(error, decimal.InvalidOperation):
        raise DomainError("a step is not defined for these Decimals") from error
    for entry in entries:
        if type(entry) not in BUILT_IN_TYPES:
            message = f"this operation failed for a {type(entry).__name__}: {error!s:.200}"
            raise OperandError(message) from error


class TranslatedExceptions:
    """A context that applies ``raise_translated`` to arithmetic on the given lists of entries."""

    __slots__ = ("operands",)

    def __init__(self, *operands: Iterable[object]) -> None:
        self.operands = operands

    def __enter__(self) -> None:
        pass

    def __exit__(self, error_type: object, error: BaseException | None, traceback: object) -> None:
        if error is not None:
            raise_translated(error, chain(*self.operands))


def require_no_overflow(result: Vector, domain: Domain, *operands: Vector) -> None:
    """Reject infinity and NaN in ``result``, unless one of the ``operands`` contains them."""
    if domain.is_rational or domain.are_finite(result):
        return
    if all(operand_domain.are_finite(values) for operand_domain, values in map(promote, operands)):
        raise RangeError(f"{_OUT_OF_RANGE}; rescale the matrix, or use its .exact() form")
