"""The exceptions of ``regression``. Each is a ``ValueError`` whose message names the cause."""

from matrices import MatrixError


class RegressionError(MatrixError, ValueError):
    """The base of them all, and the error for an invalid setting."""


class FormulaError(RegressionError):
    """The text of a formula or a curve is invalid. The message marks the position."""


class DataError(RegressionError):
    """The rows cannot be used as they are."""


class NotNumericError(DataError, TypeError):
    """A value is not a real number."""


class ColumnTypeError(DataError):
    """A column has another type or unit than it had in the fit."""


class RowError(DataError):
    """One row cannot be used. ``row`` is its index in the data, and ``problem`` the cause."""

    def __init__(self, row: int, problem: str) -> None:
        super().__init__(row, problem)
        self.row, self.problem = row, problem

    def __str__(self) -> str:
        return f"in row {self.row}, {self.problem}"


class RowOverflowError(RowError):
    """A function overflows at one row, which may well be inside its domain."""


class UndeterminedError(DataError):
    """The rows do not determine one fit: there are too few, or columns are collinear."""


class NotFittedError(RegressionError):
    """The model has no rows yet."""


class UndefinedError(RegressionError):
    """The statistic or the inverse prediction does not exist for this fit."""


class NoIntervalError(UndefinedError):
    """An inverse prediction has the estimate ``x``, but no interval. The ``message`` says why."""

    def __init__(self, message: str, x: float | None = None) -> None:
        super().__init__(message)
        self.x = x


class MissingWeightError(NoIntervalError):
    """The rows had unequal weights, so the interval of a new observation needs its weight.

    ``message`` and ``x`` are as in ``NoIntervalError``.
    """


class ModelFileError(RegressionError):
    """A file is not a model that this version can load."""


class TableError(RegressionError):
    """A table cannot be read, or is ambiguous."""


class MissingColumnError(TableError):
    """A table has no column of a requested name."""


class MissingExtraError(RegressionError, ImportError):
    """A plot or a workbook needs a library that is not installed."""
