"""Adaptive sampling of a fitted curve, so that straight lines between its points look the same."""

import math
from itertools import pairwise

from regression.data.interpolation import interpolate
from regression.data.vectors import Vector
from regression.inference.fitted_curve import FittedCurve
from regression.selection.shuffling import create_generator
from regression.solvers.rounding import round_fraction

INITIAL_STEP_COUNT = 200
_MAX_POINTS = 20_000
_SPLIT_FRACTIONS = 0.3249, 0.6913  # one point, or evenly spaced ones, could be collinear by chance
_MAX_DEVIATION = 0.01  # from a straight line, relative to the plot; a split leaves a ninth of it


def trace_curve(
    curve: FittedCurve, x: list[float], y: list[float], is_logarithmic: bool
) -> dict[float, float]:
    """Return points of the curve over the data. NaN marks a gap: no value, or a pole."""

    def evaluate(points: list[float]) -> dict[float, float]:
        exact = {at: v for at, v in curve.evaluate(points).items() if -(10**308) < v < 10**308}
        return dict(
            zip(
                exact,
                curve.result.apply_inverse_link(Vector([*map(round_fraction, exact.values())])),
            )
        )

    low, high = min(x, default=curve.low), max(x, default=curve.high)
    extra_points = create_generator(0).sample(x, min(len(x), INITIAL_STEP_COUNT)) or [low, high]
    visible_values = [*y, *evaluate(extra_points).values()]
    bottom, top = min(visible_values, default=0), max(visible_values, default=0)
    height = top - bottom or math.inf

    def evaluate_masked_points(points: list[float]) -> dict[float, float]:
        values_in_range = {
            at: v for at, v in evaluate(points).items() if -3 * height < v - bottom < 4 * height
        }
        return {point: values_in_range.get(point, math.nan) for point in points}

    if is_logarithmic and high > 0:
        first = math.log(min((value for value in x if value > 0), default=high)) - 3
        fractions = (step / INITIAL_STEP_COUNT for step in range(INITIAL_STEP_COUNT))
        extra_points += [
            math.exp(interpolate(first, math.log(high), fraction)) for fraction in fractions
        ]
    line = evaluate_masked_points(curve.create_grid(low, high, INITIAL_STEP_COUNT, extra_points))
    steps = list(pairwise(line))
    for _ in range(8):
        if len(line) + 2 * len(steps) > _MAX_POINTS:
            break
        split_points = [
            [interpolate(*step, fraction) for fraction in _SPLIT_FRACTIONS] for step in steps
        ]
        line |= evaluate_masked_points([point for pair in split_points for point in pair])
        steps = [
            part
            for (left, right), pair in zip(steps, split_points)
            if any(
                abs(line[point] - interpolate(line[left], line[right], fraction))
                > _MAX_DEVIATION * height
                for point, fraction in zip(pair, _SPLIT_FRACTIONS)
            )
            for part in pairwise([left, *pair, right])
        ]
    return dict(sorted(line.items()))
