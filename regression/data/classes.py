"""The response of a logistic fit: two class labels, encoded as 0 and 1, or else proportions."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from matrices import containers
from regression.data.arrays import convert_to_array
from regression.data.columns import Column, read_numbers
from regression.data.frame import ModelFrame
from regression.errors import DataError, RowError

type Label = Any

_MAX_LISTED_LABELS = 5


def has_proportions(frame: ModelFrame) -> bool:
    """Return whether there are trial counts, and y has a fraction but nothing outside 0 to 1."""
    values = set(frame.response.values) if frame.weights else set()
    are_proportions = all(_is_number(y) and 0 <= y <= 1 for y in values)
    return are_proportions and not values <= {0, 1} and not frame.response.declared_order


def read_proportions(frame: ModelFrame) -> ModelFrame:
    name, rows = frame.response_name or "y", frame.row_indices
    column = read_numbers(frame.response.values, lambda index: f"{name} in row {rows[index]}")
    for row, y in zip(rows, column.values):
        if not 0 <= y <= 1:
            raise RowError(row, f"{name} is {y}, but a proportion lies from 0 to 1")
    return frame._replace(response=Column(column.to_floats(), {float}))


def _is_number(label: Label) -> bool:
    return isinstance(_normalize_label(label), (int, float, Fraction, Decimal))


def find_classes(frame: ModelFrame) -> list[Label]:
    """Return the two labels, sorted unless a categorical orders them. True and "yes" are second."""
    labels = list(dict.fromkeys(map(_normalize_label, dict.fromkeys(frame.response.values))))
    if len(labels) != 2:
        listed_labels = [format_label(label)[:40] for label in labels[:_MAX_LISTED_LABELS]]
        advice = ". Proportions lie from 0 to 1, and need their trial counts as weights"
        raise DataError(
            f"{frame.response_name or 'y'} must have two different labels, but has "
            f"{len(labels):,}: "
            f"{', '.join(listed_labels + ['...'] * (len(labels) > len(listed_labels)))}"
            + advice
            * (len(labels) > 2 and all(map(_is_number, labels)))
        )
    order = frame.response.declared_order
    is_declared = all(label in order for label in labels)
    return sorted(labels, key=order.index) if is_declared else sort_labels(labels)


def encode_classes(frame: ModelFrame, classes: Sequence[Label]) -> ModelFrame:
    """Return ``frame`` with each label replaced by its index in ``classes``."""
    codes = {}
    for label in dict.fromkeys(frame.response.values):
        if _normalize_label(label) not in classes:
            raise DataError(
                f"{frame.response_name or 'y'} holds {format_label(label):.60}, but the classes "
                f"are {' and '.join(map(format_label, classes))}"
            )
        codes[label] = classes.index(_normalize_label(label))
    y = list(map(codes.__getitem__, frame.response.values))
    array = convert_to_array(y, {int}) if y and frame.has_arrays else None
    return frame._replace(response=Column(array or y, {int}))


def sort_labels(labels: list[Label]) -> list[Label]:
    try:
        return sorted(labels)
    except TypeError:
        return sorted(labels, key=str)


def format_label(label: Label) -> str:
    return repr(str(label)) if isinstance(label, str) else str(label)


def _normalize_label(label: Label) -> Label:
    """Return a NumPy scalar, or a Decimal from a table, in a type that a model file can hold."""
    if isinstance(label, Decimal) and -(2**53) < label < 2**53:
        return int(label) if label == int(label) else float(label)
    return label.item() if hasattr(label, "dtype") and not containers.is_time(label) else label
