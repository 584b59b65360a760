"""Adapters for the arrays and data frames of NumPy, pandas, Polars and Arrow, with no import."""

from collections.abc import Iterable, Mapping
from typing import Any

from matrices.errors import DomainError, OperandError
from matrices.scalars.conversion import BUILT_IN_TYPES
from matrices.scalars.float32_adapter import TYPES_BY_FORMAT

_LIST_METHODS = "tolist", "to_list", "to_pylist"


def _has_attribute(value: object, *names: str) -> bool:
    """Inspect the type, because a pandas object exposes each of its labels as an attribute."""
    return any(hasattr(type(value), name) for name in names)


def is_scalar(value: object) -> bool:
    """Return whether ``value`` is one value of any type, and not a sequence of values."""
    if type(value) in BUILT_IN_TYPES or isinstance(value, (str, bytes)):
        return True
    return not (isinstance(value, Iterable) or is_frame(value)) or count_dimensions(value) == 0


def is_missing(value: Any) -> bool:
    """Return whether ``value`` is None, or a missing-value marker of pandas, NumPy or Arrow."""
    is_missing_marker = type(value).__name__ in ("NoneType", "NAType", "NaTType", "MaskedConstant")
    return is_missing_marker or (_has_attribute(value, "as_py") and value.as_py() is None)


def is_time(value: object) -> bool:
    """Return whether ``value`` is a date, a time or a duration, of Python, NumPy or pandas."""
    return type(value).__name__.lower().startswith(("date", "time"))


def is_array(value: object) -> bool:
    return _has_attribute(value, *_LIST_METHODS) and not is_frame(value)


def is_series(value: object) -> bool:
    return _has_attribute(value, "iloc") and not is_frame(value)


def is_frame(value: object) -> bool:
    """Return whether ``value`` is a data frame. Iteration over one does not give its rows."""
    frame_methods = "itertuples", "iter_rows", "column_names", "collect_schema"
    return _has_attribute(value, *frame_methods) and not _has_attribute(value, "dtype")


def is_categorical(column: object) -> bool:
    return get_format_name(column).startswith(("categor", "enum", "dictionary"))


def has_time_values(array: object) -> bool:
    return get_format_name(array).startswith(("date", "time", "duration"))


def count_dimensions(value: Any) -> int | None:
    """Return the number of dimensions of an array, or None for anything else."""
    return len(value.shape) if _has_attribute(value, "shape") else None


def get_format_name(array: object) -> str:
    """Return the name of the element type of an array or a column, in lower case."""
    element_type = getattr(array, "dtype" if _has_attribute(array, "dtype") else "type", "")
    return str(getattr(element_type, "name", element_type)).lower().removesuffix("[pyarrow]")


def get_declared_categories(column: Any) -> list[object]:
    """Return the categories of ``column`` in their declared order, if it has one."""
    name = get_format_name(column)
    if name == "category" or name.startswith("enum"):  # pandas or Polars
        return list(column.dtype.categories)
    if name.startswith("dictionary") and not _has_attribute(column, "to_pylist"):  # in pandas
        column = getattr(column, "array", column).__arrow_array__()
    if name.startswith("dictionary") and column.type.ordered:
        array = column.combine_chunks() if _has_attribute(column, "combine_chunks") else column
        return list(array.dictionary.to_pylist())
    return []


def read_array(array: object, description: str) -> object:
    """Return the numbers of ``array`` as nested lists."""
    if has_time_values(array):  # they might convert to ints
        raise OperandError(
            f"{description} holds dates or times; convert them to numbers, such as days"
        )
    return convert_to_list(array)


def convert_to_list(array: object) -> object:
    """Return the values of ``array``. Low-precision values keep their format as a type."""
    values = getattr(array, next(name for name in _LIST_METHODS if _has_attribute(array, name)))()
    entry_type = TYPES_BY_FORMAT.get(get_format_name(array))
    return _mark_format(values, entry_type) if entry_type else values


def _mark_format(values: object, entry_type: type) -> object:
    if type(values) is not list:
        return entry_type(values) if isinstance(values, (float, complex)) else values
    if set(map(type, values)) == {float}:
        return list(map(entry_type, values))
    return [_mark_format(value, entry_type) for value in values]


def get_frame_columns(frame: Any) -> list[tuple[object, object]]:
    """Return the label of each column of ``frame``, with the column."""
    for method in ("collect", "compute"):
        if _has_attribute(frame, method):
            raise OperandError(f"this data frame is lazy and holds no values; call .{method}()")
    if _has_attribute(frame, "column_names"):  # Arrow
        return list(zip(frame.column_names, frame.columns))
    if _has_attribute(frame, "items"):  # pandas, whose labels may repeat
        return list(frame.items())
    return [(label, frame[label]) for label in frame.columns]


def require_same_index(sources: Mapping[str, Any]) -> None:
    """Reject pandas objects whose rows pair differently by position and by label."""
    indexes = [(name, z.index) for name, z in sources.items() if _has_attribute(z, "iloc")]
    for name, index in indexes[1:]:
        first_name, first = indexes[0]
        if _has_attribute(index, "equals") and len(index) == len(first) and not index.equals(first):
            raise DomainError(
                f"the indexes of {first_name} and {name} differ. Pair their rows by label with "
                ".align() or .reindex(), or by position with .to_numpy()"
            )
