"""The residuals and leverages of the fitted rows, for diagnostics and robust errors.

Each is exact until it is rounded to a float. A nonlinear or logistic fit has those of the weighted
linear fit that is its last step.
"""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from regression.data.columns import Column, convert_to_column
from regression.data.frame import ModelFrame
from regression.data.vectors import Vector, apply_function
from regression.design.terms import RESPONSE
from regression.errors import DataError, MissingWeightError
from regression.inference.parameters import require_residual_variance
from regression.inference.result import Result
from regression.solvers.rounding import round_fraction, round_root

CANCELLATION_THRESHOLD = 0.5  # above it, 1 - x would magnify the rounding error of x
_MIN_COMPLEMENT = 2.0**-200  # a smaller 1 - leverage counts as 0: quotients by it would overflow
_TOLERANCE = 1e-6  # rows that were fitted as Decimals may come back as floats


class Influence(NamedTuple):
    """A chunk of rows."""

    frame: ModelFrame  # with the weights of the linear fit
    weighted_residuals: Vector  # times the root of the weight
    scaled_residuals: Vector  # the same over s
    leverages: Vector
    complements: Vector  # 1 - leverage
    unit_leverage_rows: list[int]  # the fit must pass through these


def compute_influence(result: Result, frame: ModelFrame) -> Influence:
    s = round_root(require_residual_variance(result.dispersion))
    residuals, weights = result.linearize_rows(
        frame._replace(weights=get_fitted_weights(result, frame))
    )
    frame, w = frame._replace(weights=weights), frame.create_vector(weights)
    leverages = w * result.round_leverages(frame)
    rows = leverages.find_indices_above(CANCELLATION_THRESHOLD)
    exact = dict(zip(rows, compute_exact_complements(result, frame.select_rows(rows))))
    complements = (1 - leverages).replace_entries({i: round_fraction(c) for i, c in exact.items()})
    leverages = leverages.replace_entries({i: round_fraction(1 - c) for i, c in exact.items()})
    weighted_residuals = residuals * apply_function("sqrt", w)
    return Influence(
        frame,
        weighted_residuals,
        weighted_residuals / s,
        leverages,
        complements,
        [i for i in rows if not exact[i]],
    )


def compute_exact_complements(result: Result, frame: ModelFrame) -> list[Fraction]:
    """Return 1 - leverage for each row."""
    if not frame.row_indices:
        return []
    leverages, scale = result.compute_leverages(frame)
    pairs = zip(leverages, get_fitted_weights(result, frame).values)
    complements = (subtract_from_one(result, Fraction(h, scale) * Fraction(w)) for h, w in pairs)
    return [value if value > _MIN_COMPLEMENT else Fraction(0) for value in complements]


def subtract_from_one(result: Result, value: Fraction) -> Fraction:
    """Return 0 if the difference is within the error of ``result``."""
    return 1 - value if 1 - value > result.relative_error else Fraction(0)


def compute_fitted_influences(result: Result, frames: Iterable[ModelFrame]) -> Iterator[Influence]:
    """Other rows than the fitted ones would give plausible values, so they raise an error.

    The fitted rows reproduce the sums of squares of y and of the residuals, and their leverages add
    up to the number of parameters.
    """
    row_count, sum_of_squares, trace, y_norm = 0, 0.0, 0.0, 0.0
    for chunk in (chunk for frame in frames for chunk in frame.split_chunks()):
        influence = compute_influence(result, chunk)
        row_count += len(chunk.row_indices)
        sum_of_squares += (influence.scaled_residuals * influence.scaled_residuals).compute_sum()
        trace += influence.leverages.compute_sum()
        roots = apply_function("sqrt", get_fitted_weights(result, chunk).to_vector())
        y_norm = math.hypot(y_norm, (roots * chunk.response.to_vector()).compute_norm())
        yield influence
    if row_count != result.schema.row_count:
        raise DataError(
            f"this needs the {result.schema.row_count:,} fitted rows, but got {row_count:,}"
        )
    expected_sum_of_squares = round_fraction(
        result.working_residual_sum_of_squares / result.dispersion
    )
    y_sum_of_squares = result.data_moments and result.data_moments.get_product_sum(
        RESPONSE, RESPONSE
    )
    if not (
        math.isclose(
            y_norm, round_root(y_sum_of_squares) if y_sum_of_squares else y_norm, rel_tol=_TOLERANCE
        )
        and abs(sum_of_squares - expected_sum_of_squares)
        <= _TOLERANCE * max(expected_sum_of_squares, 1)
        and abs(trace - len(result.parameter_names)) <= _TOLERANCE + 1e6 * result.relative_error
    ):
        raise DataError("these are not the rows and weights that were fitted: their sums differ")


def get_fitted_weights(result: Result, frame: ModelFrame) -> Column:
    if frame.weights:
        return frame.weights
    if (common := result.schema.common_weight) is None:
        raise MissingWeightError("the fitted rows have unequal weights; pass them as weights=")
    weight = common.numerator if common.denominator == 1 else common
    if weight == 1 and frame.has_arrays:
        return convert_to_column(frame.create_constant(1.0))
    return Column([weight] * len(frame.row_indices), {type(weight)})
