"""A seeded split of the rows into a training set and a test set."""

from typing import Any

from matrices import containers
from regression.data.adapters import is_sparse
from regression.data.columns import Column, attach_unit, read_number, select_values
from regression.data.frame import FrameSpec, ModelFrame
from regression.data.frame_builder import build_frame
from regression.errors import DataError
from regression.selection.shuffling import create_generator, draw_permutation


def train_test_split(
    x: object, y: object, test_size: float = 0.25, *, seed: int = 0
) -> tuple[Any, Any, list[Any], list[Any]]:
    """Return ``x_train, x_test, y_train, y_test``, drawn from ``x`` and ``y`` with ``seed``.

    ``test_size`` is a fraction of the rows or, as an int, their number. Columns keep their names.
    """
    frame = build_frame(FrameSpec(), x, y)
    count, size = len(frame.row_indices), read_number(test_size, "test_size")
    test_count = size if isinstance(size, int) else max(1, round(count * size)) * (0 < size < 1)
    if not 0 < test_count < count:
        raise DataError(f"test_size {test_size} of {count} rows leaves one side of the split empty")
    order = draw_permutation(count, create_generator(seed))
    parts = sorted(order[test_count:]), sorted(order[:test_count])
    x_train, x_test = (_select_samples(x, frame, rows) for rows in parts)
    y_train, y_test = (_list_values(frame.response, rows) for rows in parts)
    return x_train, x_test, y_train, y_test


def _list_values(column: Column, rows: list[int]) -> list[Any]:
    return attach_unit(list(select_values(column.values, rows)), column.unit)


def _select_samples(x: Any, frame: ModelFrame, rows: list[int]) -> object:
    """Arrays, frames and matrices keep their type, and so their names and their precision."""
    if hasattr(x, "to_pylist"):  # Arrow
        return x.take(rows)
    if is_sparse(x):
        return x.tocsr()[rows]
    if containers.count_dimensions(x) and not isinstance(x, memoryview):
        return getattr(x, "iloc", x)[rows]
    columns = [_list_values(column, rows) for column in frame.columns.values()]
    if frame.has_names:
        return dict(zip(frame.columns, columns))
    return columns[0] if len(columns) == 1 else list(map(list, zip(*columns)))
