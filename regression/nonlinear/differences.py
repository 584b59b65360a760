"""Derivatives by finite differences, for a function that takes only floats.

The central difference (f(p + h) - f(p - h)) / 2h has errors in h^2, h^4 and so on. Richardson
extrapolation combines those for h, 2h and 4h, so that the first two terms cancel. A long step has
a truncation error and a short one magnifies rounding, so the search is for the h at which the
differences agree best. That does not depend on the units of the parameter.

>>> derivative, _ = estimate_derivative(lambda p: Vector([math.exp(p)]), 0.0, None)
>>> round(derivative.to_list()[0], 11)
1.0
"""

import math
import sys
from collections.abc import Callable

from regression.data.vectors import Vector
from regression.nonlinear.levenberg_marquardt import EVALUATION_ERRORS

_INITIAL_TOLERANCE, _REUSE_TOLERANCE, _MAX_ERROR = 1e-13, 1e-11, 1e-3  # relative errors
_STEP_FACTORS = [8.0**power for power in sorted(range(-40, 41), key=abs)]
_MAX_STALLED_TRIALS = 4


def estimate_derivative(
    function: Callable[[float], Vector], p: float, step: float | None
) -> tuple[Vector, float | None]:
    """Return the derivative at ``p``, and the ``step`` to try first in the next call.

    The derivative is zero if no step shows a smooth change.
    """
    initial_step = step or math.ldexp(1, math.frexp(p)[1] - 8)
    tolerance = _REUSE_TOLERANCE if step else _INITIAL_TOLERANCE
    best_derivative, min_error, stalled_count = None, _MAX_ERROR, 0
    for factor in _STEP_FACTORS:
        try:
            derivative, error = _extrapolate_differences(function, p, initial_step * factor)
        except EVALUATION_ERRORS:
            error = math.inf
        stalled_count += 1
        if error < min_error:
            best_derivative = derivative
            min_error = error
            step = initial_step * factor
            stalled_count = 0
        if best_derivative is not None and (
            min_error < tolerance or stalled_count == _MAX_STALLED_TRIALS
        ):
            break
    if best_derivative is not None:
        return best_derivative, step
    return estimate_derivative(function, p, None) if step else (function(p) * 0.0, None)


def _extrapolate_differences(
    function: Callable[[float], Vector], p: float, h: float
) -> tuple[Vector, float]:
    """Return the derivative, and an estimate of its relative error."""
    if p + h == p:
        return Vector([]), math.inf
    central_differences = []
    for step in (h, 2 * h, 4 * h):
        forward_values = function(p + step)
        central_differences.append((forward_values - function(p - step)) / (2 * step))
    fine_estimate, coarse_estimate = (
        (4 * central_differences[i] - central_differences[i + 1]) / 3 for i in (0, 1)
    )
    if not (norm := fine_estimate.compute_norm()):
        return fine_estimate, math.inf
    # The estimates differ by O(h^4), and their extrapolation has an error of O(h^6).
    truncation_error = min((fine_estimate - coarse_estimate).compute_norm() / norm, 1) ** 1.5
    rounding_error = sys.float_info.epsilon * forward_values.compute_norm() / h / norm
    return (16 * fine_estimate - coarse_estimate) / 15, truncation_error + rounding_error
