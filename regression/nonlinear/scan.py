"""A fine scan of the parameters in which the sum of squares may have side lobes (local minima).

The period of a sinusoid is one: with many cycles in the data, a descent from a start that is a
few per cent off ends at a local minimum, where the amplitude is small. Such a parameter has two
properties. The curve is linear in it only over a small part of its value, and the part of the curve
that it affects is smaller than the residuals.
"""

import math
from contextlib import suppress

from regression.data.vectors import Vector
from regression.nonlinear.levenberg_marquardt import EVALUATION_ERRORS
from regression.nonlinear.problem import CurveProblem
from regression.nonlinear.projection import ProjectedProblem

_SCAN_RANGE = 0.3  # on each side, relative to the parameter
_MIN_STEPS, _MAX_STEPS = 4, 1000  # on each side
_DESCENT_COUNT = 3
_DIFFERENCE_STEP = 1e-6  # relative to the parameter


def scan_side_lobes(problem: CurveProblem, p: Vector) -> Vector | None:
    """Return where the descent from the best scanned point ends, or None if none needs a scan."""
    step_counts = [_count_scan_steps(problem, p, index) for index in range(len(p))]
    if max(step_counts) < _MIN_STEPS:
        return None
    projected_problem = ProjectedProblem(problem, p)
    for index, count in enumerate(step_counts):
        if count >= _MIN_STEPS:
            p = _scan_parameter(projected_problem, p, index, count)
    return p


def _scan_parameter(
    projected_problem: ProjectedProblem, p: Vector, index: int, count: int
) -> Vector:
    """Descend from the lowest local minima. Aliases fit equally well, so prefer the nearest."""
    center = p.to_list()[index]
    values = [center * (1 + _SCAN_RANGE * step / count) for step in range(-count, count + 1)]
    norms = [math.inf] * (len(values) + 1)
    for step, value in enumerate(values):
        with suppress(*EVALUATION_ERRORS):
            norms[step] = projected_problem.compute_residuals(
                p.replace_entries({index: value})
            ).compute_norm()
    lobe_indices = [i for i in range(len(values)) if norms[i - 1] > norms[i] <= norms[i + 1]]
    minima = {}
    for step in sorted(lobe_indices, key=norms.__getitem__)[:_DESCENT_COUNT]:
        with suppress(*EVALUATION_ERRORS):
            minimum = projected_problem.run_descent(p.replace_entries({index: values[step]}))
            minima[minimum] = projected_problem.problem.compute_residuals(minimum).compute_norm()
    threshold = min(minima.values(), default=0) * (1 + 1e-6) + 10 * projected_problem.noise_floor
    tied_minima = (minimum for minimum, norm in minima.items() if norm <= threshold)
    return min(tied_minima, key=lambda minimum: abs(minimum.to_list()[index] - center), default=p)


def _count_scan_steps(problem: CurveProblem, p: Vector, index: int) -> int:
    """For a sin(w x), the first and second differences in w give the amplitude and 1 / x."""
    value = p.to_list()[index]
    try:
        backward_residuals, r, forward_residuals = (
            problem.compute_residuals(p.replace_entries({index: value * (1 + h)}))
            for h in (-_DIFFERENCE_STEP, 0, _DIFFERENCE_STEP)
        )
        first = (forward_residuals - backward_residuals).compute_norm() / 2
        second = (forward_residuals - r - (r - backward_residuals)).compute_norm()
    except EVALUATION_ERRORS:
        return 0
    if min(first, second) <= problem.noise_floor or first * (first / second) > r.compute_norm():
        return 0
    linear_range = _DIFFERENCE_STEP * first / second
    return min(int(_SCAN_RANGE / (linear_range / 2)), _MAX_STEPS)
