"""The containers that callers pass, split into columns. ``frame_builder.py`` validates them."""

from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import Any

from matrices import Matrix, MatrixError, containers, inputs
from matrices.limits import MAX_ENTRIES, check_size
from regression.data.arrays import TypedValues, split_array, wrap_array
from regression.data.columns import UnitValues, Values
from regression.data.times import list_times
from regression.errors import DataError, NotNumericError

type Names = list[str] | None
type SplitData = tuple[Names, list[Any]]  # the names, if there are any, and the columns


def split_columns(data: Any, expected_names: Names = None) -> SplitData:
    """Split a table, a sequence of rows or one column. Named tuples need ``expected_names``."""
    if type(data) is not list:
        if isinstance(data, Matrix):
            return None, data.transpose().to_list()
        if isinstance(data, Mapping) or containers.is_frame(data):
            return _split_named_columns(data)
        if is_sparse(data):
            check_size(*data.shape)
            data = data.toarray()
        dimension_count = containers.count_dimensions(data)
        if dimension_count == 2 and containers.is_array(data):
            return None, split_array(data) or list(list_values(data.T, "x"))
        if dimension_count == 1:
            name = getattr(data, "name", None)
            if name not in (None, "") and (expected_names or isinstance(name, str)):
                return [str(name)], [data]
            if containers.get_format_name(data) != "object":
                return None, [data]
        source, data = data, list_values(data, "x")
        has_metadata = isinstance(source, UnitValues) or containers.is_series(source)
        if has_metadata and (not data or containers.is_scalar(data[0])):
            return None, [source]
    if not data or containers.is_scalar(data[0]):
        return None, [data]
    return _split_rows(data, expected_names)


def _split_named_columns(data: object) -> SplitData:
    try:
        pairs = data.items() if isinstance(data, Mapping) else containers.get_frame_columns(data)
    except MatrixError as error:
        raise DataError(str(error)) from None
    return [str(name) for name, _ in pairs], [column for _, column in pairs]


def _split_rows(rows: Values, expected_names: Names) -> SplitData:
    if not {list, tuple}.issuperset(map(type, rows)):
        records = [_convert_record(row, expected_names) for row in rows]
        if None not in records:
            mappings = [record or {} for record in records]
            names = dict.fromkeys(name for mapping in mappings for name in mapping)
            columns = [[mapping.get(name) for mapping in mappings] for name in names]
            return list(map(str, names)), columns
        rows = [list_values(row, f"row {index} of x") for index, row in enumerate(rows)]
    width = len(rows[0])
    if len(set(map(len, rows))) > 1:
        index = next(index for index, row in enumerate(rows) if len(row) != width)
        raise DataError(f"row {index} of x has {len(rows[index])} values, but row 0 has {width}")
    return None, [list(map(itemgetter(index), rows)) for index in range(width)]


def _convert_record(row: Any, expected_names: Names) -> Mapping[object, object] | None:
    """Return a row that names its values as a mapping, and None for any other row."""
    if isinstance(row, Mapping):
        return row
    if containers.is_series(row):
        record = dict(zip(row.index, list_values(row, "a row of x")))
        if len(record) < len(row):
            raise DataError("a row of x has the same label twice")
        return record
    fields = getattr(row, "_fields", ()) if isinstance(row, tuple) else ()
    is_record = fields and expected_names is not None and set(expected_names) <= set(fields)
    return dict(zip(fields, row)) if is_record else None


def wrap_single_sample(x: Any, names: Names, column_count: int) -> tuple[object, bool]:
    """Return ``x`` as a collection of samples, and whether it was a single one."""
    if containers.is_scalar(x):
        return [x], True
    if names is not None and not _is_column(x, names):
        x = _convert_record(x, names) or x
    if isinstance(x, Mapping):
        used_values = [value for name, value in x.items() if not names or str(name) in names]
        if all(map(containers.is_scalar, used_values)):
            return {name: [value] for name, value in x.items()}, True
    elif column_count > 1 and not _is_table(x):
        x = list_values(x, "x")
        if x and containers.is_scalar(x[0]):
            return [x], True
    return x, False


def _is_column(x: Any, names: list[str]) -> bool:
    """For a model of one column, a series is that column unless its index has the name."""
    if len(names) != 1 or not containers.is_series(x):
        return False
    is_row = names[0] in x.index or names == list(map(str, x.index[:2]))
    return not is_row or (len(x) > 1 and str(x.name) == names[0])


def _is_table(data: object) -> bool:
    is_matrix = isinstance(data, Matrix) or containers.count_dimensions(data) == 2
    return is_matrix or containers.is_frame(data)


def is_sparse(data: object) -> bool:
    """Return whether ``data`` is a sparse matrix of SciPy."""
    return hasattr(type(data), "toarray")


def get_single_column(source: object, label: str) -> tuple[str | None, object]:
    """Return the name, if it has one, and the column of y or of the weights."""
    if isinstance(source, Matrix) and source.rows() == 1:
        source = source.transpose()
    elif not (
        isinstance(source, (list, Mapping))
        or _is_table(source)
        or containers.count_dimensions(source)
    ):
        source = list_values(source, label)
    names, columns = split_columns(source)
    if len(columns) != 1:
        raise DataError(f"{label} must be one column, not {len(columns)}")
    return names[0] if names else None, columns[0]


def list_values(source: object, label: str) -> Values:
    """Return the values of any sequence, which ``label`` names in an error."""
    if type(source) is list or isinstance(source, TypedValues):
        return source
    if containers.is_scalar(source):
        raise NotNumericError(f"{label} must be a sequence of numbers, not {source!r:.60}")
    if containers.has_time_values(source):
        return list_times(source)
    try:
        values = wrap_array(source) or inputs.read_sequence(source, label)
    except MatrixError as error:
        raise NotNumericError(str(error)) from None
    if len(values) > MAX_ENTRIES:
        raise DataError(f"{label} exceeds the limit of {MAX_ENTRIES:,} rows; use partial_fit")
    return values


def require_same_index(sources: Iterable[tuple[str, object]]) -> None:
    """Reject pandas objects whose rows pair differently by position and by label."""
    try:
        containers.require_same_index(dict(sources))
    except MatrixError as error:
        raise DataError(str(error)) from None
