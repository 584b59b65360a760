"""Predictions of a transformed response, such as log(y), on the scale of its column.

A back-transformed prediction estimates the median of y, and not its mean. A monotone function
keeps the coverage of an interval.
"""

from regression.data.columns import Number, read_numbers
from regression.data.frame import ModelFrame
from regression.data.schema import Interval
from regression.errors import DataError, RowError
from regression.inference.result import Result
lazy from regression.design.inverse_transform import InverseTransform, get_only_column
lazy from regression.design.transforms import evaluate_transform


def back_transform_values(result: Result, values: list[float]) -> list[float]:
    if (expression := result.response_transform) is None:
        return values
    return list(map(InverseTransform(expression).invert_value, values))


def back_transform_intervals(result: Result, intervals: list[Interval]) -> list[Interval]:
    if (expression := result.response_transform) is None:
        return intervals
    transform = InverseTransform(expression)
    return [transform.invert_interval(low, high) for low, high in intervals]


def transform_observation(result: Result, reading: Number) -> Number:
    """Return the value of the left side for a ``reading`` of its one column."""
    if (expression := result.response_transform) is None:
        return reading
    frame = ModelFrame({get_only_column(expression): read_numbers([reading], str)}, [0])
    try:
        return evaluate_transform(expression, frame).to_floats()[0]
    except RowError as error:
        raise DataError(error.problem) from None
