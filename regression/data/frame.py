"""The model frame: the validated rows of one call, and what a model asks of them."""

import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import compress
from operator import not_
from typing import NamedTuple, Self

from regression.data.adapters import Names
from regression.data.arrays import RowIndices, TypedValues
from regression.data.columns import Column, ColumnType, RowSelection, select_values
from regression.data.levels import create_levels
from regression.data.schema import ColumnTypeSpec, NumericColumn, Schema, describe_weights
from regression.data.vectors import Vector
from regression.data.weights import WeightRule
from regression.errors import DataError, RegressionError

MAX_COLUMNS = 1000
CHUNK_ROWS = 4096  # their integers stay in the processor's cache
ARRAY_CHUNK_ROWS = 2**17  # sums in solvers/array_kernels.py then fit in 64 bits
NO_RESPONSE = Column((), set())


class ModelFrame(NamedTuple):
    columns: dict[str, Column]
    row_indices: Sequence[int]  # of each row in the caller's data
    response: Column = NO_RESPONSE
    weights: Column | None = None  # all positive
    rule: WeightRule | None = None  # which gave the weights
    has_names: bool = True
    response_name: str | None = None
    skipped_count: int = 0  # rows with a missing value
    is_single_sample: bool = False  # the caller passed one sample, and not a collection
    has_arrays: bool = False  # the caller passed a NumPy array, so all columns may use NumPy

    def create_vector(self, column: Column) -> Vector:
        """Return the floats of ``column``, in an array if this frame has any."""
        vector = column.to_vector()
        return vector.to_array() if self.has_arrays else vector

    def create_constant(self, value: float) -> Vector:
        """Return ``value`` for each row."""
        if self.has_arrays:
            return Vector(sys.modules["numpy"].full(len(self.row_indices), value))
        return Vector([value] * len(self.row_indices))

    def select_rows(self, rows: RowSelection) -> ModelFrame:
        rows = RowIndices(rows) if self.has_arrays and isinstance(rows, list) else rows
        return self._replace(
            columns={name: column.select_rows(rows) for name, column in self.columns.items()},
            row_indices=select_values(self.row_indices, rows),
            response=self.response.select_rows(rows) if self.response.values else self.response,
            weights=self.weights and self.weights.select_rows(rows),
        )

    def list_weights(self) -> list[float]:
        return self.weights.to_floats() if self.weights else [1.0] * len(self.row_indices)

    def partition_rows(self, flags: Sequence[bool]) -> list[ModelFrame]:
        """Return the rows whose flag is true, and the others."""
        groups = (compress(range(len(flags)), selectors) for selectors in (flags, map(not_, flags)))
        return [self.select_rows(list(rows)) for rows in groups]

    def copy_rows(self) -> ModelFrame:
        """Return a frame that shares no list or array with the caller."""
        return self._replace(
            columns={name: column.copy_values() for name, column in self.columns.items()},
            response=self.response.copy_values(),
            weights=self.weights and self.weights.copy_values(),
        )

    def split_chunks(self, size: int | None = None) -> Iterator[ModelFrame]:
        size = size or (ARRAY_CHUNK_ROWS if self.has_arrays else CHUNK_ROWS)
        if 0 < len(self.row_indices) <= size:
            return iter([self])
        start_indices = range(0, len(self.row_indices), size)
        return (self.select_rows(slice(start, start + size)) for start in start_indices)

    def require_rows(self) -> ModelFrame:
        if not self.row_indices:
            weight_qualifier, count = " of positive weight" * bool(self.weights), self.skipped_count
            skipped_note = f"; {count:,} have a missing value" if count else ""
            raise DataError(f"there are no rows{weight_qualifier}{skipped_note}")
        return self

    def infer_schema(self) -> Schema:
        """Raise a DataError if there are no rows."""
        if not self.row_indices:
            self.require_rows()
        numeric_columns, categories = {}, {}
        for name, column in self.columns.items():
            if column.type is ColumnType.CATEGORY:
                categories[name] = create_levels(name, column.values, column.declared_order)
            else:
                values = column.values
                if isinstance(values, TypedValues):
                    values = values.range
                elif column.number_types == {Decimal}:  # they compare faster than they convert
                    values = min(values), max(values)
                floats = Column(values, column.number_types).to_floats()
                numeric_columns[name] = NumericColumn(
                    ColumnTypeSpec(column.type, column.unit), min(floats), max(floats)
                )
        return Schema(
            len(self.row_indices),
            numeric_columns,
            categories,
            self.has_names,
            self.response_name,
            ColumnTypeSpec(self.response.type, self.response.unit),
            self.rule,
            *(describe_weights(self.weights) if self.weights else (Fraction(1), 0)),
        )


class FrameSpec:
    """The data that a model requires. By default: all columns of x as numbers, and a separate y."""

    # A formula selects columns by name, finds y and the weights among them, and skips rows with
    # a missing value. Each role is a key of the frame, with its column and its required type.
    is_formula = False
    predictors: Names = None
    roles: Mapping[str, tuple[str, ColumnType | None]] = {}
    response_name: str | None = None
    response_columns: Sequence[str] = ()
    response_categories: Collection[str] = ()  # those that are only compared with text

    def expand_dot(self, data: object, weights: object) -> Self:
        """Return the specification with the columns of ``data`` in place of a formula's dot."""
        return self

    def select_predictors(self, available_names: Names) -> Names:
        """Return the names of the columns to use. If x has none, its columns get these."""
        return available_names

    def create_missing_column_error(self, name: str, available_names: list[str]) -> RegressionError:
        names_text = ", ".join(map(repr, available_names))
        return DataError(f"the column {name!r} is missing; x has {names_text:.300}")

    def evaluate_response(self, frame: ModelFrame) -> Column:
        """Return y from a ``frame`` of the ``response_columns``."""
        return frame.columns[self.response_columns[0]]
