"""From a start to a minimum, with further attempts if the descent finds no good one.

1. Levenberg-Marquardt from the start.
2. The same with variable projection, which needs no start for the linear parameters.
3. The same again, after trying other magnitudes and signs for each of the rest. That corrects a
   start in the wrong units, or a peak that starts outside the data.
4. The same after a fine scan of each parameter that may be at a side lobe.

A minimum is never returned if another attempt has shown that it is far from the least.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from operator import itemgetter

from matrices import RangeError
from regression.data.vectors import Vector
from regression.errors import DataError, UndeterminedError
from regression.nonlinear.convergence import Minimum, refine_minimum
from regression.nonlinear.levenberg_marquardt import EVALUATION_ERRORS, run_levenberg_marquardt
from regression.nonlinear.problem import CurveProblem
from regression.nonlinear.projection import ProjectedProblem
from regression.nonlinear.scan import scan_side_lobes

_GOOD_FIT_RATIO = 0.1  # of the residuals to the centered y: an R-squared of 0.99
_MIN_ROWS_FOR_NOISE = 20
_IMPROVEMENT_RATIO = 0.7  # of residual norms: half the sum of squares
_SIGNIFICANT_REDUCTION = 10  # in the sum of squares, as a multiple of the residual variance
_SCALE_FACTORS = [10 ** (power / 2) for power in sorted(range(-24, 25), key=abs)]
_SCALE_FACTORS += [-(10.0**power) for power in sorted(range(-12, 13), key=abs)]
_LOCATION_COUNT = 16  # values of x to try, for a parameter that may be a location or a width


def find_minimum(problem: CurveProblem, start: Vector) -> Minimum:
    problem.compute_residuals(start)  # a start at which the curve has no value is an error
    search = _Search(problem)
    for count, p in enumerate(_generate_attempts(problem, start), start=1):
        search.update_best_minimum(p, _IMPROVEMENT_RATIO)
        if search.minimum and (count >= 3 or _is_good_fit(problem, search.minimum.parameters)):
            break
    with suppress(*EVALUATION_ERRORS):
        center = search.minimum.parameters if search.minimum else start
        if (scanned_parameters := scan_side_lobes(problem, center)) is not None:
            degrees_of_freedom = len(problem.y) - len(start)
            ratio = math.sqrt(degrees_of_freedom / (degrees_of_freedom + _SIGNIFICANT_REDUCTION))
            search.update_best_minimum(scanned_parameters, max(ratio, _IMPROVEMENT_RATIO))
    if search.minimum is None:
        raise search.error
    _reject_rounding_noise_fit(problem, search.minimum.parameters)
    return search.minimum


class _Search:
    """The best result so far: a minimum, or the reason why a lower point is none."""

    def __init__(self, problem: CurveProblem) -> None:
        self.problem, self.lowest_norm = problem, math.inf
        self.minimum: Minimum | None = None
        self.error = DataError(
            "the curve or its derivatives overflow at the start; rescale x or y, or try another "
            "start"
        )

    def update_best_minimum(self, p: Vector, max_ratio: float) -> None:
        """An earlier minimum is nearer to the start, so ``p`` must improve it by ``max_ratio``."""
        norm, lowest_norm = self.problem.compute_residuals(p).compute_norm(), self.lowest_norm
        margin = 1e-6 * norm + self.problem.noise_floor
        if norm > (max_ratio * lowest_norm if self.minimum else lowest_norm + margin):
            return
        try:
            self.minimum = refine_minimum(self.problem, p)
        except UndeterminedError as error:
            if norm < lowest_norm - margin:
                self.minimum, self.error = None, error
        except RangeError:
            return
        self.lowest_norm = norm


def _generate_attempts(problem: CurveProblem, start: Vector) -> Iterator[Vector]:
    with suppress(*EVALUATION_ERRORS):
        yield run_levenberg_marquardt(problem, start)
    projected_problem = ProjectedProblem(problem, start)
    nonlinear_indices = [
        index for index in range(len(start)) if index not in projected_problem.linear_indices
    ]
    if projected_problem.linear_indices:
        with suppress(*EVALUATION_ERRORS):
            yield projected_problem.run_descent(start)
    for order in (
        (nonlinear_indices, nonlinear_indices[::-1] * 2)
        if len(nonlinear_indices) > 1
        else (nonlinear_indices,)
    ):
        with suppress(*EVALUATION_ERRORS):
            p = projected_problem.run_descent(_sweep_magnitudes(projected_problem, start, order))
            if not _is_aliased(problem, p):
                yield p


def _sweep_magnitudes(projected_problem: ProjectedProblem, p: Vector, order: list[int]) -> Vector:
    """Each parameter in turn takes the value that fits best, among many of all magnitudes."""
    problem = projected_problem.problem
    points = sorted(problem.samples.points) if len(problem.samples.vectors) == 1 else []
    locations = points[:: len(points) // _LOCATION_COUNT + 1]
    for index in order:
        value, lowest_norm = p.to_list()[index] or 1.0, math.inf
        for candidate in [*(value * factor for factor in _SCALE_FACTORS), *locations]:
            trial_parameters = p.replace_entries({index: candidate})
            with suppress(*EVALUATION_ERRORS):
                solved_parameters = projected_problem.solve_linear(trial_parameters)
                norm = problem.compute_residuals(solved_parameters).compute_norm()
                if norm < lowest_norm * (1 - 1e-9) and not _is_aliased(problem, solved_parameters):
                    p, lowest_norm = trial_parameters, norm
    return p


def _is_good_fit(problem: CurveProblem, p: Vector) -> bool:
    """Return whether the residuals are tiny, or mostly noise.

    From one x to the next, noise changes by sqrt(2) times its magnitude, and a misfit by far less.
    """
    r = problem.compute_residuals(p)
    norm = r.compute_norm()
    if norm <= _GOOD_FIT_RATIO * problem.compute_centered_norm() + problem.noise_floor:
        return True
    ordered_residuals = [
        value for _, value in sorted(zip(problem.samples.points, r), key=itemgetter(0))
    ]
    noise = math.dist(ordered_residuals[1:], ordered_residuals[:-1]) / math.sqrt(2)
    return len(r) >= _MIN_ROWS_FOR_NOISE and noise > _IMPROVEMENT_RATIO * norm


def _is_aliased(problem: CurveProblem, p: Vector) -> bool:
    """Return whether the curve varies much more between the samples than it does at them.

    A wave of a far higher frequency can fit evenly spaced rows just as well as the true one.
    """
    y = problem.curve.evaluate(problem.samples.refined, p).values
    refined_variation, sample_variation = (
        abs(Vector(y[step::step]) - Vector(y[:-step:step])).compute_sum() for step in (1, 2)
    )
    return refined_variation > 1.5 * sample_variation


def _reject_rounding_noise_fit(problem: CurveProblem, p: Vector) -> None:
    threshold = problem.compute_centered_norm() / 100 + problem.noise_floor
    if problem.estimate_rounding_norm(p) > threshold:
        # The parameter that multiplies the errors removes the most of them when it is halved.
        halved_parameters = (p.replace_entries({index: value / 2}) for index, value in enumerate(p))
        errors = dict(
            zip(
                problem.curve.parameter_names,
                map(problem.estimate_rounding_norm, halved_parameters),
            )
        )
        name = min(errors, key=errors.__getitem__)
        raise UndeterminedError(
            f"the best fit is only rounding errors: the part of the curve with {name} is "
            "constant at these x to within rounding, as sin(pi * t) is at integer t. Leave it out"
        )
