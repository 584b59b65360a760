"""The exceptions. Each reports an invalid call, or a result that cannot be computed accurately.

Where the mathematical object does not exist, a method returns ``None`` instead.
"""


class MatrixError(Exception):
    """The base of every exception that this library raises."""


class ShapeError(MatrixError, ValueError):
    """The shapes of the operands are incompatible."""


class PositionError(MatrixError, IndexError):
    """A row or column index is out of range."""


class OperandError(MatrixError, TypeError):
    """A value has the wrong type, such as text in place of a number."""


class DomainError(MatrixError, ValueError):
    """A value has the right type, but the operation is not defined for it."""


class DivisionByZeroError(DomainError, ZeroDivisionError):
    """A division by zero, or a negative power of a singular matrix."""


class RangeError(MatrixError, ValueError, OverflowError):
    """The result exists, but exceeds the range or the precision of its number type."""


class ParseError(MatrixError, ValueError):
    """Text is not a valid matrix."""


class LimitError(MatrixError, ValueError):
    """The input exceeds a stated limit."""


class ConvergenceError(MatrixError, ValueError):
    """An iteration reached its limit without converging."""


class MissingExtraError(MatrixError, ImportError):
    """A plot needs a library that is not installed."""
