"""Roots of a function of one float. NaN stands for a point with no value."""

import math
import sys
from collections.abc import Callable

type RealFunction = Callable[[float], float]
type Bracket = tuple[float, float]

_MAX_STEPS = 3000


def find_bracket(
    function: RealFunction, start: float, step: float, *, must_approach: bool = False
) -> Bracket | None:
    """Advance with growing steps until the sign changes, or the function has no value.

    Return the last point before that and the first one after, or None if neither happens. With
    ``must_approach``, it also stops where the function turns away from zero.
    """
    value, initial_step, growth_factor, outside_x = function(start), step, 2.0, None
    for _ in range(_MAX_STEPS):
        x = start + step
        if growth_factor == 1 and start * x < 0:  # the boundary of a domain is most often 0
            x, step = 0.0, -start
        if abs(x) > sys.float_info.max:
            break
        new_value = function(x)
        if new_value == 0 or (not math.isnan(new_value) and (new_value < 0) != (value < 0)):
            return start, x
        if math.isnan(new_value) or (must_approach and abs(new_value) > abs(value)):
            # Bisect towards the boundary or extremum.
            step = step / 2
            growth_factor = 1.0
            outside_x = x
            if start + step in (start, x) or (start == 0 and abs(step / initial_step) < 1e-17):
                return None if must_approach else (start, outside_x)
        else:
            start, value = x, new_value
            step *= growth_factor if abs(step / initial_step) < 1e6 else growth_factor**8
    return None


def narrow_bracket(function: RealFunction, a: float, b: float) -> Bracket:
    """Return two adjacent floats between which the sign changes, with the nearer to zero first.

    This is regula falsi in the Illinois variant. It stops early at a zero, or at a NaN.

    >>> narrow_bracket(lambda x: x * x - 2, 0.0, 2.0)[0]
    1.41421356237309...
    """
    f_a, f_b, weight = function(a), function(b), 1.0
    while f_a and f_b and math.nextafter(a, b) != b:
        x = b + (a - b) / (1 - weight * f_a / f_b)
        if weight < 0.1:  # secants converge slowly near a discontinuity or a pole
            x = a / 2 + b / 2
        if not min(a, b) < x < max(a, b):
            x = math.nextafter(b, a) if abs(x - b) < abs(x - a) else a / 2 + b / 2
        value = function(x)
        if math.isnan(value):
            return x, b
        if (value < 0) == (f_b < 0):
            weight /= 2  # a is kept again, so move the next point towards it
        else:
            a, f_a, weight = b, f_b, 1.0
        b, f_b = x, value
    return (a, b) if abs(f_a) < abs(f_b) else (b, a)


def has_root(function: RealFunction, bracket: Bracket, distance: float) -> bool:
    """Return whether a narrowed ``bracket`` holds a root, and not a discontinuity or a pole.

    From one float to the next, a continuous function changes far less than over ``distance``.
    """
    a, b = bracket
    f_a, f_b = function(a), function(b)
    offset = math.copysign(max(distance, 1024 * abs(b - a)), b - a)
    changes = abs(function(a - offset) - f_a), abs(function(b + offset) - f_b)
    return f_a == 0 or any(16 * abs(f_b - f_a) <= change for change in changes)
