"""Inverse prediction (calibration): estimate x from an observed y.

The estimate is where the curve crosses y. Its interval is the range around it in which y stays
inside the prediction band, up to the boundary of the curve's domain. For a line, that is Fieller's
interval.
"""

import math
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from matrices import containers
from regression.data.columns import Number
from regression.data.interpolation import interpolate
from regression.data.schema import Interval
from regression.errors import (
    DataError,
    MissingWeightError,
    NoIntervalError,
    RowError,
    RowOverflowError,
    UndefinedError,
)
from regression.inference.fitted_curve import FittedCurve
from regression.inference.intervals import compute_confidence_margins, compute_prediction_margins
from regression.inference.result import Result
from regression.inference.roots import RealFunction, find_bracket, has_root, narrow_bracket
from regression.solvers.rounding import round_ratio

_STEP_COUNT = 1024  # over the fitted range
_MAX_LISTED_ROOTS = 10


class Reading(NamedTuple):
    """An inverse prediction: the estimate ``x``, and its ``interval`` as (low, high)."""

    x: float
    interval: Interval


class Calibration:
    def __init__(self, result: Result) -> None:
        if len(result.schema.numeric_columns) != 1 or result.schema.categories:
            raise UndefinedError("inverse_predict needs a model of one x column, and no category")
        self.result, self.curve = result, FittedCurve(result)
        low, high = self.curve.low, self.curve.high
        self.step = high / _STEP_COUNT - low / _STEP_COUNT or abs(high) / _STEP_COUNT or 1.0
        if low == high:  # a line through the origin and one standard
            low, high = low - self.step, high + self.step
        self.knots = _find_monotone_knots(self.curve, low, high)

    def invert(self, value: Number, level: float, weight: object, description: object) -> Reading:
        """``value`` is on the scale of the link, and ``description`` is what the caller gave."""
        if not containers.is_scalar(weight):
            raise DataError("one reading takes one weight")
        result, target = self.result, Fraction(value)

        @cache
        def compute_difference(x: float) -> float:
            try:
                [y], scale = result.predict_exactly(self.curve.create_frame([x]))
                numerator, denominator = target.as_integer_ratio()
                return round_ratio(y * denominator - numerator * scale, scale * denominator)
            except DataError, UndefinedError:
                return math.nan

        def compute_margin(x: float) -> float:
            frame = self.curve.create_frame([x])
            if result.has_observation_error:
                return compute_prediction_margins(result, frame, level, weight)[0]
            return compute_confidence_margins(result, frame, level)[0]

        @cache
        def compute_excess(x: float) -> float:
            try:
                difference = compute_difference(x)
                return difference if math.isnan(difference) else abs(difference) - compute_margin(x)
            except DataError, UndefinedError:
                return math.nan

        x = self._find_crossing(compute_difference, target, f"the reading {description}")
        prefix = f"the reading {description} gives x = "
        try:
            if compute_margin(x) <= abs(compute_difference(x)):  # below the rounding error
                return Reading(x, (x, x))
        except UndefinedError as error:
            error_type = (
                MissingWeightError if type(error) is MissingWeightError else NoIntervalError
            )
            raise error_type(f"{prefix}{x!r}, but no interval: {error}", x) from None
        low, high = (self._find_bound(compute_excess, x, step) for step in (-self.step, self.step))
        if low is None or high is None:
            raise UndefinedError(
                f"{prefix}{x:.6g}, but its interval is unbounded: the band contains the reading "
                f"for all {'lower' if low is None else 'higher'} x"
            )
        return Reading(x, (low, high))

    def _find_bound(self, compute_excess: RealFunction, x: float, step: float) -> float | None:
        """Return where the reading leaves the band or the domain ends, or None if neither does."""
        if (bracket := find_bracket(compute_excess, x, step)) is None:
            return None
        inside_x, outside_x = bracket
        if not math.isnan(compute_excess(outside_x)):
            return narrow_bracket(compute_excess, inside_x, outside_x)[0]
        try:
            self.result.predict_exactly(self.curve.create_frame([outside_x]))
        except RowError as error:
            return None if isinstance(error, RowOverflowError) else inside_x
        return None

    def _find_crossing(
        self, compute_difference: RealFunction, target: Fraction, subject: str
    ) -> float:
        roots = [x for x, y in self.knots if y == target]
        discontinuities: list[float] = []

        def examine_bracket(left: float, right: float) -> None:
            bracket = narrow_bracket(compute_difference, left, right)
            (
                roots if has_root(compute_difference, bracket, self.step / 10) else discontinuities
            ).append(bracket[0])

        for (left, a), (right, b) in pairwise((x, y > target) for x, y in self.knots):
            if (
                a != b
                and left not in roots
                and right not in roots
                and len(roots) < _MAX_LISTED_ROOTS
            ):
                examine_bracket(left, right)
        if not roots:
            # Follow the curve beyond each end that is on the side of the target.
            distances = [abs(y - target) for _, y in self.knots]
            middle_distance = (min(distances) + max(distances)) / 2
            for end, step in ((0, -self.step), (-1, self.step)):
                if distances[end] <= middle_distance and (
                    bracket := find_bracket(
                        compute_difference, self.knots[end][0], step, must_approach=True
                    )
                ):
                    examine_bracket(*bracket)
        if len(roots) > 1:
            roots_text = ", ".join(f"{x:.6g}" for x in sorted(roots)[:_MAX_LISTED_ROOTS])
            raise UndefinedError(f"{subject} has several solutions: x = {roots_text}")
        if not roots:
            cause = "does not reach it within the fitted range, nor beyond it without turning"
            cause = f"jumps past it at x = {discontinuities[0]:.6g}" if discontinuities else cause
            raise UndefinedError(f"{subject} has no solution: the curve {cause}")
        return roots[0]


def _find_monotone_knots(
    curve: FittedCurve, low: float, high: float
) -> list[tuple[float, Fraction]]:
    """Return points of the curve, such that it is monotone from each to the next."""
    values = curve.evaluate(curve.create_grid(low, high, _STEP_COUNT))
    slope_signs = [(b > a) - (b < a) for a, b in pairwise(values.values())]
    if not any(slope_signs):
        raise UndefinedError("the fitted curve is flat, so a reading does not determine x")
    grid = list(values)
    knots, extrema = {*grid[::32], grid[-1]}, []
    for index, (left_slope, right_slope) in enumerate(pairwise(slope_signs)):
        if left_slope != right_slope:
            knots.add(grid[index + 1])
        if left_slope and left_slope != right_slope:
            extrema.append((grid[index : index + 3], max if left_slope > 0 else min))
    # Two crossings can lie within one step, but only around an extremum. So locate each one: halve
    # the steps on both sides, and keep the three points around the highest or the lowest.
    for _ in range(40):
        midpoints = [[interpolate(*pair, 0.5) for pair in pairwise(x)] for x, _ in extrema]
        values |= curve.evaluate([x for pair in midpoints for x in pair])
        for (bracket, select_extremum), (left, right) in zip(extrema, midpoints):
            points = [bracket[0], left, bracket[1], right, bracket[2]]
            inner_indices = (index for index in (2, 1, 3) if points[index] in values)
            extremum_index = select_extremum(inner_indices, key=lambda index: values[points[index]])
            bracket[:] = points[extremum_index - 1 : extremum_index + 2]
    knots.update(bracket[1] for bracket, _ in extrema)
    return [(x, values[x]) for x in sorted(knots)]
