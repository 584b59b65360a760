"""Iteratively reweighted least squares (IRLS): Newton's method for logistic regression.

The log odds of the second class are eta = X w, so its probability is p = 1 / (1 + exp(-eta)). The
deviance, -2 log likelihood, is convex. Newton's step towards its minimum is a weighted
least-squares fit of the working response z, with the variances as weights:

    z = eta + (y - p) / (p (1 - p))        W = diag(count p (1 - p))

Here y is 0 or 1, or the proportion of the second class among the cases of a row.

Invariant: after the first step, the deviance plus the ridge penalty never rises.
Cost: rows x columns^2 / 2 multiplications for each step, of which there are about six.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from regression.data.vectors import Vector, apply_function

MAX_ITERATIONS = 100
SEPARATION_TOLERANCE = 1e-11  # relative to the largest change in the log odds
_MIN_VARIANCE = 1e-60  # a smaller one changes nothing but the length of the exact sums


def run_irls(
    problem: LogisticProblem, solve_weighted: WeightedSolver, start: Estimate, tolerance: float
) -> tuple[Estimate, bool]:
    """Return the last estimate, and whether the log odds converged to ``tolerance``."""
    y, estimate, objective = problem.y, start, math.inf
    for iteration in range(MAX_ITERATIONS):
        eta = estimate.log_odds
        working_residuals, variances = linearize_response(y, eta)
        if (
            candidate := solve_weighted(eta + working_residuals, problem.counts * variances)
        ) is None:
            break
        step = candidate.log_odds - eta
        if (abs(step) / (1 + abs(eta))).find_range()[1] <= tolerance:
            return candidate, True
        if iteration and problem.is_separated_by(step):
            raise SeparationError(candidate.parameters - estimate.parameters)
        while (new_objective := problem.compute_objective(candidate)) > objective * (1 + 1e-12):
            candidate = Estimate(*((old + new) / 2 for old, new in zip(estimate, candidate)))
        estimate, objective = candidate, new_objective
    return estimate, False


def linearize_response(y: Vector, eta: Vector) -> tuple[Vector, Vector]:
    """Return (y - p) / (p (1 - p)), and the variances p (1 - p)."""
    p, q = compute_probabilities(eta), compute_probabilities(-eta)  # 1 - p would cancel
    variances = p * q + _MIN_VARIANCE
    return (y * q - (1 - y) * p) / variances, variances


class Estimate(NamedTuple):
    parameters: Vector
    log_odds: Vector


# From a response and weights to their least-squares fit, or None if that needs more precision.
type WeightedSolver = Callable[[Vector, Vector], Estimate | None]


class SeparationError(Exception):
    """The deviance falls without a minimum along a direction, which is the only argument."""


class LogisticProblem(NamedTuple):
    y: Vector  # from 0 to 1
    counts: Vector  # the number of cases in each row
    ridges: Vector  # for each parameter

    def compute_deviance(self, eta: Vector) -> float:
        """-log p is max(-eta, 0) + log(1 + exp(-|eta|)), a form that cannot overflow."""
        magnitudes = abs(eta)
        margins = (magnitudes - (2 * self.y - 1) * eta) / 2
        return 2 * (
            self.counts @ (margins + apply_function("log1p", apply_function("exp", -magnitudes)))
        )

    def compute_objective(self, estimate: Estimate) -> float:
        w = estimate.parameters
        return self.compute_deviance(estimate.log_odds) + (self.ridges * w) @ w

    def is_separated_by(self, step: Vector) -> bool:
        """If ``step`` improves some rows and worsens none, the deviance has no finite minimum."""
        min_gain = min(
            (label_weight * step).find_range()[0] for label_weight in (self.y, self.y - 1)
        )
        threshold = -SEPARATION_TOLERANCE * abs(step).find_range()[1]
        return not any(self.ridges) and min_gain >= threshold


def compute_probabilities(log_odds: Vector) -> Vector:
    return 1 / (1 + apply_function("exp", -log_odds))
