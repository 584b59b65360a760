"""Intervals at samples.

The fitted mean has the variance s^2 leverage, and a new observation s^2 (leverage + 1 / weight).
"""

from matrices import containers
from regression.data.adapters import list_values
from regression.data.columns import read_number
from regression.data.frame import ModelFrame
from regression.data.schema import Interval
from regression.data.vectors import Vector
from regression.errors import DataError, MissingWeightError, RegressionError, UndefinedError
from regression.inference.result import Result


def compute_confidence_intervals(result: Result, frame: ModelFrame, level: float) -> list[Interval]:
    return _center_intervals(result, frame, compute_confidence_margins(result, frame, level))


def compute_prediction_intervals(
    result: Result, frame: ModelFrame, level: float, weight: object = None
) -> list[Interval]:
    if not result.has_observation_error:
        raise UndefinedError("a logistic fit has no prediction interval; use confidence_interval")
    return _center_intervals(
        result, frame, compute_prediction_margins(result, frame, level, weight)
    )


def compute_confidence_margins(result: Result, frame: ModelFrame, level: float) -> list[float]:
    """Return half the width of each interval."""
    t, zeros = result.distribution.compute_critical_value(level), [(0, 1)] * len(frame.row_indices)
    return [t * deviation for deviation in result.compute_standard_deviations(frame, zeros)]


def compute_prediction_margins(
    result: Result, frame: ModelFrame, level: float, weight: object
) -> list[float]:
    t = result.distribution.compute_critical_value(level)
    variances = _list_observation_variances(result, frame, weight)
    return [t * deviation for deviation in result.compute_standard_deviations(frame, variances)]


def _center_intervals(result: Result, frame: ModelFrame, margins: list[float]) -> list[Interval]:
    centers, offsets = result.predict_link(frame), Vector(margins)
    return list(zip(*map(result.apply_inverse_link, (centers - offsets, centers + offsets))))


def _list_observation_variances(
    result: Result, frame: ModelFrame, weight: object
) -> list[tuple[int, int]]:
    """Return 1 / weight at each sample, as a numerator and a denominator."""
    schema, count = result.schema, len(frame.row_indices)
    if weight is None and schema.rule:
        variances, denominator = schema.rule.compute_variances(frame.columns[schema.rule.column])
        return [(variance, denominator) for variance in variances]
    if weight is None and (weight := schema.common_weight) is None:
        raise MissingWeightError(
            "the fitted rows have unequal weights, so a new observation needs its own. Give its "
            "weight on their scale, or fit with a rule such as '1/x^2'"
        )
    if containers.is_scalar(weight):
        return [_invert_weight(weight)] * count
    if len(weights := list_values(weight, "weight")) != count:
        raise DataError(f"weight has {len(weights)} values for {count} samples")
    return list(map(_invert_weight, weights))


def _invert_weight(weight: object) -> tuple[int, int]:
    numerator, denominator = read_number(weight, "weight").as_integer_ratio()
    if numerator <= 0:
        raise RegressionError(f"the weight of an observation must be positive, not {weight}")
    return denominator, numerator
