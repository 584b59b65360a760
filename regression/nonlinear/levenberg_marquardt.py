"""The Levenberg-Marquardt method, with geodesic acceleration.

Near the parameters p, a curve is almost linear in them: f(p + step) = f(p) + J step, where J is
the Jacobian. The Gauss-Newton step fits the residuals r best. Far from the minimum it can
overshoot, so a damping term penalizes its length:

    (J^T J + damping I) step = J^T r

The damping falls after an accepted step, and rises after a rejected one. The acceleration, due to
Transtrum and Sethna, corrects the step for the curvature of f along it.

Invariant: the sum of squared residuals never rises.
Cost: for each step, one Jacobian, J^T J or an SVD, and two values of the curve at each row.
"""

from typing import Protocol

from matrices import RangeError
from regression.data.vectors import Vector
from regression.design.column_matrix import ColumnMatrix
from regression.errors import RowError
from regression.nonlinear.linearization import Linearization, linearize_curve

MAX_ITERATIONS = 200
EVALUATION_ERRORS = RowError, RangeError  # the curve has no value at some row, or a sum overflows
CONVERGENCE_TOLERANCE = 1e-5  # of the residuals; Newton's method gets the remaining digits faster
_MIN_DAMPING, _MAX_DAMPING = 1e-26, 1e16
_PROBE_LENGTH = 0.1  # of a step, for the second derivative along it
_MAX_ACCELERATION = 0.75  # relative to the step


def run_levenberg_marquardt(problem: Problem, p: Vector) -> Vector:
    """Return where the descent from ``p`` ends. That may be a plateau, and not a minimum."""
    r, damping, scales = problem.compute_residuals(p), 1e-3, [0.0] * len(p)
    for _ in range(MAX_ITERATIONS):
        J = problem.compute_jacobian(p)
        scales = list(map(max, scales, J.compute_norms()))
        linearization = linearize_curve(J, scales)
        projected_residuals = J @ linearization.solve(
            r, _MIN_DAMPING
        )  # the part of r that a step could still fit
        if (
            projected_residuals.compute_norm()
            <= CONVERGENCE_TOLERANCE * r.compute_norm() + problem.noise_floor
        ):
            break
        while not (accepted_step := try_damped_step(problem, linearization, p, r, damping)):
            damping *= 4
            if damping > _MAX_DAMPING:
                return p
        p, r = accepted_step
        damping = max(damping / 10, _MIN_DAMPING)
    return p


def try_damped_step(
    problem: Problem, linearization: Linearization, p: Vector, r: Vector, damping: float
) -> tuple[Vector, Vector] | None:
    """Return the parameters after one step and their residuals, or None to reject the step."""
    try:
        velocity = linearization.solve(r, damping)
        slope = (r - problem.compute_residuals(p + _PROBE_LENGTH * velocity)) / _PROBE_LENGTH
        curvature = (slope - linearization.J @ velocity) * (2 / _PROBE_LENGTH)
        acceleration = -linearization.solve(curvature, damping)
        max_length = _MAX_ACCELERATION * linearization.measure_step(velocity)
        if linearization.measure_step(acceleration) > max_length:
            return None
        new_p = p + velocity + acceleration / 2
        new_r = problem.compute_residuals(new_p)
        return (new_p, new_r) if new_r.compute_norm() < r.compute_norm() else None
    except EVALUATION_ERRORS:
        return None


class Problem(Protocol):
    noise_floor: float  # residuals of this norm count as zero

    def compute_residuals(self, p: Vector) -> Vector: ...
    def compute_jacobian(self, p: Vector) -> ColumnMatrix: ...
