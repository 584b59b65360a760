"""What a step can do: an elementary row operation, the removal of rounding errors, or a statement.

Fields count rows from 0, as Python does. The text counts from 1, as textbooks do.

>>> operation = Subtract(row=1, factor=4, source=0)
>>> print(operation, operation.apply(Matrix.identity(2)), sep="\\n")
R2 <- R2 - 4 R1
[  1  0 ]
[ -4  1 ]
"""

from dataclasses import dataclass
from operator import mul, sub
from typing import Any

from matrices import inputs
from matrices.elementwise import combine_entries, divide_entries
from matrices.errors import DomainError, OperandError, PositionError
from matrices.explain import formulas, prose
from matrices.explain.prose import Display, Text, format_math
from matrices.kernels import flatten
from matrices.matrix import Matrix
from matrices.protocols import Rows, Scalar
from matrices.scalars.conversion import promote, require_entry
from matrices.scalars.exceptions import TranslatedExceptions
from matrices.scalars.rationals import divide


class Operation:
    """The base class. It validates the indices and the number that a subclass has as fields."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name in ("factor", "divisor"):
                domain, [entry] = promote([require_entry(value, name)])
                if not domain.is_finite(entry):
                    raise DomainError(f"{name} must be finite, and is {entry}")
                object.__setattr__(self, name, entry)
        for name, index in self._get_indices().items():
            if inputs.require_integer(index, name) < 0:
                raise PositionError(f"{name} must not be negative, and is {index}")
        if (column := vars(self).get("column")) is not None:
            inputs.require_integer(column, "column")

    def _get_indices(self) -> dict[str, int]:
        return {name: z for name, z in vars(self).items() if name in ("row", "other", "source")}

    def apply(self, matrix: Matrix) -> Matrix:
        """Return ``matrix`` after this operation. For the identity, that is the elementary matrix.

        Raises PositionError if ``matrix`` has too few rows.
        """
        if not isinstance(matrix, Matrix):
            raise OperandError(f"apply takes a Matrix, not a {type(matrix).__name__}")
        for index in self._get_indices().values():
            inputs.validate_index(index, matrix.rows(), "row")
        rows = matrix.to_list()
        with TranslatedExceptions(matrix._entries):
            self.apply_to_rows(rows)
        result: Matrix = Matrix._from_values(flatten(rows), matrix.columns(), matrix._separator)
        return result._check_range(matrix._entries)

    def apply_to_rows(self, rows: Rows) -> None:
        """Apply the operation to a list of ``rows``, in place."""
        raise NotImplementedError

    def format_formula(self) -> Text:
        """Return the operation in symbols, for text, LaTeX and HTML."""
        raise NotImplementedError

    def __str__(self) -> str:
        return str(self.format_formula())

    def latex(self) -> str:
        """Return the operation in LaTeX's math mode."""
        return self.format_formula().latex


@dataclass(frozen=True)
class Swap(Operation):
    """Exchange ``row`` and ``other``."""

    row: int
    other: int

    def apply_to_rows(self, rows: Rows) -> None:
        rows[self.row], rows[self.other] = rows[self.other], rows[self.row]

    def format_formula(self) -> Text:
        return format_math(f"R{self.row + 1} <-> R{self.other + 1}")


@dataclass(frozen=True)
class Scale(Operation):
    """Multiply ``row`` by ``factor``. Raises DomainError unless the factor has a reciprocal."""

    row: int
    factor: Any

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_nonzero(self.factor, "factor")

    def apply_to_rows(self, rows: Rows) -> None:
        row = rows[self.row]
        domain, (factor, *_) = promote([self.factor, *row])
        if not domain.is_field or domain.is_zero(factor):
            divide(domain.one, factor)  # raises if it is zero or a zero divisor for these entries
        rows[self.row] = combine_entries(mul, row, [self.factor] * len(row))

    def format_formula(self) -> Text:
        row = format_math(f"R{self.row + 1}")
        return format_math("% <- %", row, formulas.format_term(self.factor, row, is_first=True))


@dataclass(frozen=True)
class Divide(Operation):
    """Divide ``row`` by ``divisor``. With few digits, that differs from scaling by a reciprocal.

    Raises DomainError if the divisor is zero.
    """

    row: int
    divisor: Any

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_nonzero(self.divisor, "divisor")

    def apply_to_rows(self, rows: Rows) -> None:
        rows[self.row] = divide_entries(rows[self.row], self.divisor)

    def format_formula(self) -> Text:
        row = f"R{self.row + 1}"
        return format_math(f"{row} <- {row} / %", formulas.format_factor(self.divisor))


@dataclass(frozen=True)
class Subtract(Operation):
    """Subtract ``factor`` times row ``source`` from ``row``. Raises DomainError if they are equal.

    Where the factor is the rounded quotient of their entries in ``column``, that entry becomes 0.
    """

    row: int
    factor: Any
    source: int
    column: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.row == self.source:
            raise DomainError(f"source must differ from row, and both are {self.row}; use Scale")

    def apply_to_rows(self, rows: Rows) -> None:
        row, source = rows[self.row], rows[self.source]
        multiples = combine_entries(mul, source, [self.factor] * len(row))
        rows[self.row] = result = combine_entries(sub, row, multiples)
        if self.column is not None and self.column in range(len(row)):
            domain, (factor, a, b) = promote([self.factor, row[self.column], source[self.column]])
            if domain.is_rounded and b and a / b == factor:
                result[self.column] = domain.zero

    def format_formula(self) -> Text:
        source = format_math(f"R{self.source + 1}")
        term = formulas.format_term(self.factor, source, is_subtracted=True)
        return format_math(f"R{self.row + 1} <- R{self.row + 1} %", term)


@dataclass(frozen=True)
class Discard(Operation):
    """Set ``column`` to zero from ``row`` down. Only rounded numbers need this."""

    row: int
    column: int

    def apply_to_rows(self, rows: Rows) -> None:
        column = inputs.validate_index(self.column, len(rows[0]), "column")
        for row in rows[self.row :]:
            row[column] = row[column] - row[column]

    def format_formula(self) -> Text:
        sentence = prose.format_sentence(
            f"column {self.column + 1} $<- 0$, from $R{self.row + 1}$ down"
        )
        return prose.create_text(sentence, rf"\textrm{{{sentence.latex}}}", sentence.html)


@dataclass(frozen=True)
class Statement(Operation):
    """A step that is not a row operation. It shows ``display``, and continues with ``matrix``."""

    display: Display
    matrix: Matrix

    def apply(self, matrix: Matrix) -> Matrix:
        """Return a copy of this statement's own matrix, whatever ``matrix`` is."""
        return self.matrix.clone()

    def format_formula(self) -> Text:
        return format_math(" ".join("%" * len(self.display)), *self.display)


def _require_nonzero(value: Scalar, name: str) -> None:
    if value == value - value:
        raise DomainError(f"{name} must not be zero, because a row operation is invertible")
