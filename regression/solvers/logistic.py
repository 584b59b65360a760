"""A logistic fit: IRLS in floats, and then the same loop on exact sums.

The exact loop usually takes one step. It removes the rounding errors of the floats, and leaves a
weighted linear model of the log odds, which has the covariance of the fit.
"""

import math
from collections.abc import Iterable
from itertools import compress
from operator import mul
from typing import NamedTuple

from matrices import Matrix
from matrices.algorithms.substitution import substitute_back
from matrices.exact_sums import mirror_triangle
from matrices.limits import check_size
from matrices.scalars.floats import FLOAT
from regression.data.columns import Number, convert_to_column
from regression.data.frame import ModelFrame
from regression.data.names import join_names
from regression.data.vectors import Vector, concatenate_vectors
from regression.design.column_matrix import ColumnMatrix
from regression.design.design_matrix import build_design_matrix, multiply_factors
from regression.design.terms import Design
from regression.errors import DataError, UndeterminedError
from regression.solvers.accumulation import accumulate_moments
from regression.solvers.irls import (
    MAX_ITERATIONS,
    Estimate,
    LogisticProblem,
    SeparationError,
    run_irls,
)
from regression.solvers.least_squares import create_too_few_rows_error, solve_least_squares
from regression.solvers.moments import Moments
from regression.solvers.rounding import round_ratios
from regression.solvers.row_products import multiply_rows
from regression.solvers.subspaces import spans_constant

_FLOAT_TOLERANCE = 1e-6  # the remaining error is about its square
_EXACT_TOLERANCE = 1e-10
_RANK_TOLERANCE = 1e-10  # the float loop leaves out a column that is this near the earlier ones


class Likelihood(NamedTuple):
    deviance: float
    null_deviance: float  # of a constant probability, or of even odds if the model has no constant
    case_count: float  # for BIC: the sum of the weights, or for proportions the number of rows
    # -2 log likelihood of the saturated model, which fits each proportion. It is None for labels.
    saturated_loss: float | None = None


def fit_logistic(design: Design, frame: ModelFrame, ridge: Number) -> tuple[Moments, Likelihood]:
    """Return the moments of the last IRLS step. The response of ``frame`` is from 0 to 1."""
    row_count = len(frame.row_indices)
    check_size(row_count, len(design.features))
    if not ridge and row_count < len(design.features):
        raise create_too_few_rows_error(row_count, len(design.features))
    ridges = Vector([float(ridge) if feature else 0.0 for feature in design.features])
    problem = _create_problem(frame, ridges)
    if problem.y.find_range() in ((0, 0), (1, 1)):
        raise UndeterminedError("all rows have the same class")
    exact_solver, columns = _ExactSolver(design, frame, ridge), _build_float_columns(design, frame)
    if (
        not ridge
        and (index := _find_separating_column(design, frame, columns, problem.y)) is not None
    ):
        raise _create_separation_error(design, [index])
    estimate = Estimate(ridges * 0.0, problem.y * 0.0)
    try:
        estimate, _ = run_irls(problem, _FloatSolver(columns, ridges), estimate, _FLOAT_TOLERANCE)
        estimate, has_converged = run_irls(problem, exact_solver, estimate, _EXACT_TOLERANCE)
    except SeparationError as error:
        contributions = abs(error.args[0]) * Vector(columns.compute_norms())
        indices = [
            index
            for index, contribution in enumerate(contributions)
            if contribution >= 1e-6 * max(contributions)
        ]
        raise _create_separation_error(design, indices) from None
    if not has_converged:
        raise UndeterminedError(
            f"IRLS did not converge in {MAX_ITERATIONS} iterations, so the classes may be "
            "separated; set a larger ridge"
        )
    moments, null_log_odds = exact_solver.moments, 0.0
    if design.has_intercept or spans_constant(moments, design.features):
        event_count, failure_count = problem.counts @ problem.y, problem.counts @ (1 - problem.y)
        null_log_odds = math.log(event_count) - math.log(failure_count)
    return moments, compute_likelihood(frame, estimate.log_odds, null_log_odds)


def compute_likelihood(frame: ModelFrame, log_odds: Vector, null_log_odds: float) -> Likelihood:
    """A response of ints is the codes of labels, and one of floats is proportions."""
    problem = _create_problem(frame, Vector([]))
    deviance, null_deviance = map(problem.compute_deviance, [log_odds, Vector([null_log_odds])])
    if frame.response.number_types == {int}:
        return Likelihood(deviance, null_deviance, problem.counts.compute_sum())
    min_deviance, log_coefficients = _compute_saturated_terms(problem.y, problem.counts)
    deviance = max(deviance - min_deviance, 0.0)
    null_deviance = max(null_deviance - min_deviance, 0.0)
    return Likelihood(deviance, null_deviance, len(problem.y), min_deviance - 2 * log_coefficients)


def _create_problem(frame: ModelFrame, ridges: Vector) -> LogisticProblem:
    y = frame.create_vector(frame.response)
    return LogisticProblem(
        y,
        frame.create_vector(frame.weights) if frame.weights else frame.create_constant(1.0),
        ridges,
    )


def _compute_saturated_terms(y: Vector, counts: Vector) -> tuple[float, float]:
    """Return the deviance of the cases at p = y, and the logs of the binomial coefficients."""
    parts = [
        (count * proportion, proportion)
        for p, count in zip(y, counts)
        for proportion in (p, 1 - p)
        if proportion
    ]
    log_coefficients = math.fsum(math.lgamma(count + 1) for count in counts)
    log_coefficients -= math.fsum(math.lgamma(case_count + 1) for case_count, _ in parts)
    return -2 * math.fsum(
        case_count * math.log(proportion) for case_count, proportion in parts
    ), log_coefficients


def _build_float_columns(design: Design, frame: ModelFrame) -> ColumnMatrix:
    variables = {key: frame.create_vector(x) for key, x in design.evaluate_variables(frame).items()}
    one, zero = map(frame.create_constant, (1.0, 0.0))
    columns = multiply_factors(design.features, variables, one, zero, mul)
    for label, column in zip(design.labels.values(), columns):
        if column.find_nonfinite() is not None:
            raise DataError(f"the term {label!r} exceeds the range of floats; rescale its columns")
    return ColumnMatrix(columns)


class _FloatSolver:
    """Weighted least squares on Q in place of X = Q R. A ridge acts as extra rows of X.

    Q gives the same log odds, and its columns are orthonormal. So neither the units of the columns
    nor their correlation costs any digits.
    """

    def __init__(self, X: ColumnMatrix, ridges: Vector) -> None:
        row_count = len(X.columns[0])
        extra_rows = Matrix.from_diagonal(map(math.sqrt, ridges)).to_list()
        augmented_columns = (
            concatenate_vectors([x, Vector(row)]) for x, row in zip(X.columns, extra_rows)
        )
        Q, R = ColumnMatrix(list(augmented_columns)).factor_qr(_RANK_TOLERANCE)
        self.Q = ColumnMatrix([Vector(column.values[:row_count]) for column in Q.columns])
        extra = Matrix([Vector(column.values[row_count:]).to_list() for column in Q.columns])
        omitted_column_mask = Matrix.from_diagonal(float(not entry) for entry in R.diagonal_iter())
        self.penalty = extra @ extra.T + omitted_column_mask
        self.R = (R + omitted_column_mask).to_list()

    def __call__(self, z: Vector, weights: Vector) -> Estimate | None:
        columns = self.Q.columns
        weighted_columns = enumerate(weights * column for column in columns)
        QtWQ = Matrix(
            mirror_triangle(
                [[weighted_q @ q for q in columns[: i + 1]] for i, weighted_q in weighted_columns]
            )
        )
        solution = (QtWQ + self.penalty).solve(self.Q.multiply_transposed(weights * z).to_list())
        if solution is None:
            return None
        coordinates = list(solution.column_iter(0))
        return Estimate(Vector(substitute_back(self.R, coordinates, FLOAT)), self.Q @ coordinates)


class _ExactSolver:
    moments: Moments  # of the last step

    def __init__(self, design: Design, frame: ModelFrame, ridge: Number) -> None:
        self.design, self.frame, self.ridge = design, frame, ridge

    def __call__(self, z: Vector, weights: Vector) -> Estimate:
        frame = self.frame._replace(
            response=convert_to_column(z), weights=convert_to_column(weights)
        )
        self.moments = accumulate_moments(self.design, frame)
        w = solve_least_squares(self.design, self.moments, len(z), self.ridge).parameters
        return Estimate(Vector(round_ratios(w)), multiply_rows(self.design, frame, w))


def _find_separating_column(
    design: Design, frame: ModelFrame, X: ColumnMatrix, y: Vector
) -> int | None:
    """Return a column with a threshold that has one class on each side. IRLS finds other cases."""
    selectors = y, 1 - y

    def is_separating(ranges: Iterable[tuple[float, float]]) -> bool:
        (low, end), (start, high) = sorted(ranges)
        return low < high and (end <= start if design.has_intercept else end <= 0 <= start)

    for index, (feature, column) in enumerate(zip(design.features, X.columns)):
        if is_separating(column.compress(flags).find_range() for flags in selectors):
            [exact], _ = build_design_matrix(design.select_features([feature]), frame)
            classes = (list(compress(exact, flags)) for flags in selectors)
            if is_separating((min(values), max(values)) for values in classes):
                return index
    return None


def _create_separation_error(design: Design, indices: list[int]) -> UndeterminedError:
    labels = list(design.labels.items())
    names = [repr(labels[index][1]) for index in indices if labels[index][0]]
    return UndeterminedError(
        f"the classes are separated by {join_names(names)}, in all rows or "
        "in a subset, so the maximum likelihood estimate is infinite; leave out such a column, or "
        "set ridge > 0"
    )
