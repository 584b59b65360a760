"""Newton's method refines a fit to full precision, and verifies that it is at a minimum.

A sum of squares is flat at its minimum, so comparing its values finds only half the digits. Its
gradient finds them all. With steps measured by how far they change the curve, the gradient is
-U^T r, and the Hessian is the identity plus the curvature of the curve, weighted by the residuals.

A minimum passes three tests:

- The curve responds to each parameter, and to each combination, as its Jacobian predicts.
- The Hessian is positive definite.
- The gradient is zero, to within rounding.
"""

import math
import sys
from collections.abc import Iterable
from itertools import combinations
from operator import sub
from typing import NamedTuple

from matrices import Matrix
from regression.data.names import join_names
from regression.data.vectors import Vector
from regression.design.column_matrix import ColumnMatrix, convert_columns
from regression.errors import RowError, UndeterminedError
from regression.nonlinear.levenberg_marquardt import EVALUATION_ERRORS
from regression.nonlinear.linearization import Decomposition
from regression.nonlinear.problem import CurveProblem

_MAX_HESSIANS = 5
_MIN_SINGULAR_VALUE = 1e-10  # for columns of norm 1
_GRADIENT_TOLERANCE = 1e-9  # relative to the residuals: far below a standard error
_MAX_BOUNDARY_DISTANCE = 1e-2  # relative to a parameter
_MAX_JACOBIAN_CHANGE = 1e-4  # in a tiny step, relative to the smallest singular value
_ADVICE = "Try a start nearer to the solution, or a curve with fewer parameters"


class Minimum(NamedTuple):
    parameters: Vector
    inverse_root: ColumnMatrix  # T, where T T^T is the inverse of J^T W J
    has_exact_derivatives: bool


def refine_minimum(problem: CurveProblem, p: Vector) -> Minimum:
    """Raise an UndeterminedError, which names the parameters, if there is no minimum near ``p``."""
    linearization = Decomposition(problem.compute_jacobian(p))
    noise = _estimate_noise(problem, p, linearization.scales)
    is_jacobian_stable = False  # the first two tests then still hold
    for attempt in range(_MAX_HESSIANS):
        r = problem.compute_residuals(p)
        # Second differences over this change in the curve are well above the noise.
        radius = math.sqrt(1000 * noise) * math.sqrt(max(r.compute_norm(), 1000 * noise))
        if not is_jacobian_stable:
            _require_linear_response(problem, p, linearization, radius)
        T, gradient = linearization.compute_inverse_root(), linearization.project(r)
        tolerance = _GRADIENT_TOLERANCE * r.compute_norm() + 10 * noise
        minimum = Minimum(p, T, problem.has_exact_derivatives)
        if is_jacobian_stable and gradient.compute_norm() <= tolerance:
            return minimum
        try:
            H = _compute_hessian(problem, p, r, T, radius)
            if H.cholesky() is None or (inverse := H.inverse()) is None:
                break
            if attempt and gradient.compute_norm() <= tolerance:
                return minimum
            p, J = _run_newton(problem, p, linearization.J, T, convert_columns(inverse), noise)
        except EVALUATION_ERRORS:
            break
        changes = ColumnMatrix(list(map(sub, J.columns, linearization.J.columns))).compute_norms()
        change = math.hypot(*Vector(changes) / linearization.scales)
        is_jacobian_stable = change <= _MAX_JACOBIAN_CHANGE * min(linearization.singular_values)
        linearization = Decomposition(J)
    names = _format_parameters(problem, p, linearization.V @ gradient)
    raise UndeterminedError(
        f"no minimum was found: the search ended on a slope, a saddle or a corner, at {names}. "
        + _ADVICE
    )


def _run_newton(
    problem: CurveProblem,
    p: Vector,
    J: ColumnMatrix,
    T: ColumnMatrix,
    inverse_hessian: ColumnMatrix,
    noise: float,
) -> tuple[Vector, ColumnMatrix]:
    """Step while the gradient shrinks. Return the last parameters, with their Jacobian."""
    r, previous_norm = problem.compute_residuals(p), math.inf
    while noise < previous_norm:
        gradient = Vector([(J @ column) @ r for column in T.columns])
        new_p = p + T @ (inverse_hessian @ gradient)
        new_r, norm = problem.compute_residuals(new_p), gradient.compute_norm()
        if norm > previous_norm / 2 or new_r.compute_norm() > r.compute_norm() + 10 * noise:
            break
        p, r, J, previous_norm = new_p, new_r, problem.compute_jacobian(new_p), norm
    return p, J


def _compute_hessian(
    problem: CurveProblem, p: Vector, r: Vector, T: ColumnMatrix, radius: float
) -> Matrix[float]:
    """Return the Hessian of half the sum of squares, along the columns of ``T``."""
    weights = r / radius

    def compute_curvature(direction: Vector) -> float:
        forward_residuals, backward_residuals = (
            problem.compute_residuals(p + direction * h) for h in (radius, -radius)
        )
        return weights @ (forward_residuals - r + (backward_residuals - r)) / radius

    diagonal = list(map(compute_curvature, T.columns))
    H = Matrix.from_diagonal(1 + curvature for curvature in diagonal)
    for i, j in combinations(range(len(p)), 2):
        mixed_curvature = compute_curvature(T.columns[i] + T.columns[j])
        H[i, j] = H[j, i] = (mixed_curvature - diagonal[i] - diagonal[j]) / 2
    return H


def _require_linear_response(
    problem: CurveProblem, p: Vector, linearization: Decomposition, radius: float
) -> None:
    """On a plateau the derivatives are tiny, and a step that should change the curve is too long.

    No threshold on the derivatives could distinguish that from a parameter in very small units.
    """

    def responds_linearly(direction: Vector) -> bool:
        step = direction / linearization.scales * radius
        try:
            change = (problem.compute_residuals(p - step) - problem.compute_residuals(p + step)) / 2
            predicted_change = linearization.J @ step
            return (
                predicted_change.compute_norm()
                > radius / 2
                > 5 * (change - predicted_change).compute_norm()
            )
        except EVALUATION_ERRORS as error:
            is_small_step = all(abs(h) <= _MAX_BOUNDARY_DISTANCE * abs(x) for h, x in zip(step, p))
            if is_small_step and isinstance(error, RowError):
                raise UndeterminedError(
                    f"the search ended at a boundary, beyond which {error.problem}. Rewrite the "
                    "curve so that it has a value there, or replace a parameter with a number"
                ) from error
            return False

    axes = convert_columns(Matrix.from_diagonal([1.0] * len(p))).columns
    if any(flags := [not responds_linearly(axis) for axis in axes]):
        raise UndeterminedError(
            "the search ended on a plateau or at a boundary: at "
            f"{_format_parameters(problem, p, flags)}, a small change has no smooth effect on the "
            f"curve. {_ADVICE}"
        )
    for value, direction in reversed(
        [*zip(linearization.singular_values, linearization.V.columns)]
    ):
        if value < _MIN_SINGULAR_VALUE or not responds_linearly(direction / value):
            raise UndeterminedError(
                f"the data cannot distinguish {_format_parameters(problem, p, direction)}: "
                f"a change in one compensates for a change in another. {_ADVICE}"
            )


def _estimate_noise(problem: CurveProblem, p: Vector, scales: Vector) -> float:
    """Return the norm of the rounding errors in the residuals.

    A function may have cancellation, as 1 - exp(-x) does. So they are also measured: over tiny
    steps, the fourth difference of a smooth curve is only noise.
    """
    epsilon = sys.float_info.epsilon
    min_noise = max(problem.rounding_error, epsilon * (p * scales).compute_norm())
    step = 1e-6 * Vector(list(map(min, abs(p), problem.rounding_error / epsilon / scales)))
    try:
        r = [problem.compute_residuals(p + count * step) for count in range(-4, 5)]
        # A nondifferentiable point affects the differences on one side only.
        fourth_differences = (a - 4 * b + 6 * c - 4 * d + e for a, b, c, d, e in (r[:5], r[4:]))
        return max(
            min_noise, min(difference.compute_norm() for difference in fourth_differences) / 8
        )
    except EVALUATION_ERRORS:
        return min_noise


def _format_parameters(problem: CurveProblem, p: Vector, direction: Iterable[float]) -> str:
    """Return the parameters that have a large component in ``direction``, with their values."""
    magnitudes = list(map(abs, direction))
    entries = zip(problem.curve.parameter_names, p, magnitudes)
    threshold = max(magnitudes) / 100
    return join_names(
        [f"{name} = {x:.6g}" for name, x, magnitude in entries if not magnitude < threshold]
    )
