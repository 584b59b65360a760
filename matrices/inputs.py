"""Validation and conversion of arguments to plain lists of entries.

A ``description`` names the argument in an error message.
"""

import operator
from collections.abc import Callable, Iterable, Mapping, Set
from itertools import islice
from typing import Any

from matrices.containers import get_frame_columns, is_array, is_frame, read_array
from matrices.errors import LimitError, OperandError, PositionError, ShapeError
from matrices.limits import MAX_ENTRIES, check_size
from matrices.protocols import Vector
from matrices.scalars.conversion import BUILT_IN_TYPES, convert_to_entry, require_entry
from matrices.scalars.integers import require_integer as require_integer


def convert_entries(values: list[Any], describe_index: Callable[[int], str]) -> Vector:
    if BUILT_IN_TYPES.issuperset(map(type, values)):
        return values
    entries = list(map(convert_to_entry, values))
    for index, entry in enumerate(entries):
        if entry is None:
            require_entry(values[index], describe_index(index))
    return entries


def read_sequence(values: object, description: str, max_count: int = MAX_ENTRIES) -> list[Any]:
    """Return a new list of ``values``. An iterator is read no further than ``max_count`` + 1."""
    if type(values) is list:
        return values[: max_count + 1]
    if isinstance(values, (str, bytes)):
        raise OperandError(f"{description} must hold numbers, not text: {values!r:.60}")
    if is_frame(values):
        raise OperandError(f"{description} must be a sequence, not a data frame; select a column")
    if is_array(values):
        values = read_array(values, description)
    if isinstance(values, (Mapping, Set)) or not isinstance(values, Iterable):
        raise OperandError(f"{description} must be a sequence, not a {type(values).__name__}")
    if operator.length_hint(values) > MAX_ENTRIES:
        raise LimitError(f"{description} exceeds the limit of {MAX_ENTRIES:,} entries")
    return list(islice(values, max_count + 1))


def read_entries(values: object, count: int, description: str) -> Vector:
    """Return exactly ``count`` entries."""
    items = read_sequence(values, description, count)
    if len(items) != count:
        actual = "more" if len(items) > count else len(items)
        raise ShapeError(f"{description} needs {count} values, but got {actual}")
    return convert_entries(items, lambda index: f"value {index} of {description}")


def read_rows(rows: Any) -> tuple[list[object], int]:
    """Return the unconverted values of a table in row-major order, and its column count."""
    if type(rows) is not list:
        rows = _iterate_rows(rows)
    values: list[object] = []
    column_count = -1
    for row in rows:
        if type(row) is not list:
            row = read_sequence(row, f"row {len(values) // column_count} (see also Matrix.column)")
        if len(row) != column_count:
            if values:
                index = len(values) // column_count
                raise ShapeError(
                    f"row {index} has {len(row)} entries, but row 0 has {column_count}"
                )
            column_count = len(row)
            check_size(operator.length_hint(rows) or 1, column_count)
        elif len(values) >= MAX_ENTRIES:
            check_size(len(values) // column_count + 1, column_count)
        values += row
    if not values:
        check_size(0, 0)
    return values, column_count


def _iterate_rows(source: Any) -> object:
    if is_frame(source):
        columns = get_frame_columns(source)
        check_size(len(source), len(columns))
        return zip(*(read_sequence(column, f"the column {label!r}") for label, column in columns))
    if isinstance(source, str):
        raise OperandError("the rows are text; read text with Matrix.parse")
    if is_array(source) and len(getattr(source, "shape", ())) == 2:
        check_size(*source.shape)
        return read_array(source, "the array")
    if isinstance(source, (Mapping, Set)) or not isinstance(source, Iterable):
        raise OperandError(f"expected a sequence of rows, not a {type(source).__name__}")
    return source


def validate_size(size: object) -> tuple[int, int]:
    if not isinstance(size, (tuple, list)) or len(size) != 2:
        raise OperandError(f"size must be a pair (rows, columns), not {size!r:.60}")
    row_count, column_count = (require_integer(count, "each part of size") for count in size)
    check_size(row_count, column_count)
    return row_count, column_count


def validate_index(index: object, count: int, axis: str, *, allow_end: bool = False) -> int:
    """Return an index among ``count`` rows or columns. A negative one counts from the end."""
    number = require_integer(index, f"a {axis} index")
    if not -count <= number < count + allow_end:
        raise PositionError(f"{axis} {number} is outside a matrix with {count} {axis}s")
    return number + count if number < 0 else number


def select_indices(selector: object, count: int, axis: str) -> list[int]:
    """Return the indices that an index, a slice or a list of indices selects."""
    if isinstance(selector, slice):
        try:
            return list(range(count)[selector])
        except TypeError, ValueError:
            raise OperandError(f"{selector} does not select {axis}s") from None
    if not isinstance(selector, Iterable):
        return [validate_index(selector, count, axis)]
    indices = read_sequence(selector, f"a list of {axis}s")
    if bool in map(type, indices):  # True and False would silently select 1 and 0
        raise OperandError(f"select {axis}s by their indices, not by True and False")
    return [validate_index(index, count, axis) for index in indices]
