"""Linear least squares by the normal equations, X^T X w = X^T y.

In floats they square the condition number, and are best avoided. Here X^T X and X^T y are exact
integers, so the textbook formula is also the most accurate one. With weights, they stand for
X^T W X and X^T W y.

>>> X, y = Matrix([[1, 1], [1, 2], [1, 3]]), Matrix.column([1, 3, 2])
>>> w, inverse = solve_normal_equations(X.T @ X, X.T @ y)
>>> print(w.T)
[ 1  1/2 ]

Cost: rows x columns^2 / 2 multiplications for the sums, and columns^3 for the inverse.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from operator import mul
from typing import NamedTuple

from matrices import Matrix
from matrices.exact_sums import clear_denominators
from regression.data.columns import Number, Ratios
from regression.design.terms import RESPONSE, Design
from regression.errors import UndeterminedError
from regression.solvers import collinearity
from regression.solvers.absorption import absorb_dummies
from regression.solvers.moments import Equations, Moments
from regression.solvers.ridge import add_ridge
from regression.solvers.rounding import require_consistent_sums
from regression.solvers.wide_systems import IntegerInverse, RawSolution, solve_wide_system

_MAX_EXACT_WORK = 12_000  # columns times the bits of the determinant


def solve_normal_equations(XtX: Matrix[int], Xty: Matrix[int]) -> tuple[Matrix, Matrix] | None:
    """Return the parameters w and the inverse of X^T X, or None if columns are collinear."""
    inverse = XtX.inverse()
    return None if inverse is None else (inverse @ Xty, inverse)


class Solution(NamedTuple):
    parameters: Ratios
    is_perfect_fit: bool  # the residuals are 0, whatever the last digits of ``parameters`` are
    get_inverse: Callable[[], IntegerInverse]  # of X^T X in the scaled units of the moments


def solve_least_squares(
    design: Design, moments: Moments, row_count: int, ridge: Number = 0, standardize: bool = False
) -> Solution:
    """Raise UndeterminedError, with the cause, unless the rows determine the parameters."""
    if design.error_message:
        raise UndeterminedError(design.error_message)
    if not (ridge or all(term.labels for term in design.terms)):
        design.require_contrasts()
    equations = moments.get_equations(design.features)
    scales = [moments.scales.get(feature, 1) for feature in design.features]
    try:
        if ridge:
            equations = add_ridge(equations, design.features, moments, ridge, standardize)
        elif row_count < len(scales):
            raise create_too_few_rows_error(row_count, len(scales))
        find_dependency = cache(lambda: next(collinearity.find_dependencies(equations.XtX), []))
        raw_solution = solve_equations(equations, lambda: bool(not ridge and find_dependency()))
        if raw_solution is None:
            raise collinearity.create_collinearity_error(design.labels, find_dependency())
        if design.evaluators:
            collinearity.reject_noise_features(design, moments)
        has_rounded_input = any(map(any, moments.precisions.values()))
        if has_rounded_input and not ridge:
            collinearity.check_rounding(
                design.labels, moments.precisions, equations.XtX, raw_solution
            )
    except UndeterminedError:
        design.explain_singularity(row_count, moments.get_product_sum)
        raise
    numerators, denominator = raw_solution.parameters
    parameters = list(map(mul, numerators, scales)), denominator * moments.scales[RESPONSE]
    return Solution(parameters, raw_solution.is_perfect_fit, raw_solution.get_inverse)


def solve_equations(
    equations: Equations, is_collinear: Callable[[], bool] = lambda: False
) -> RawSolution | None:
    """Exact fractions grow with the number of columns, so a large system uses other solvers."""
    estimated_cost = len(equations.XtX) * sum(
        row[i].bit_length() for i, row in enumerate(equations.XtX)
    )
    absorption = absorb_dummies(equations) if estimated_cost > _MAX_EXACT_WORK else None
    if estimated_cost > _MAX_EXACT_WORK and not absorption:
        return solve_wide_system(equations, is_collinear)
    XtX, Xty, _ = absorption.reduced_equations if absorption else equations
    diagonal_bits = [row[index].bit_length() for index, row in enumerate(XtX)]
    if not (solution := solve_normal_equations(Matrix(XtX), Matrix([[entry] for entry in Xty]))):
        return None
    w, inverse = (matrix.to_list() for matrix in solution)
    condition_bits = max(
        row[index].numerator.bit_length() - row[index].denominator.bit_length() + bits
        for index, (row, bits) in enumerate(zip(inverse, diagonal_bits))
    )
    parameters = clear_denominators([entry for [entry] in w])
    get_inverse = cache(partial(_convert_to_integers, inverse))
    raw_solution = RawSolution(parameters, False, get_inverse, condition_bits)
    return absorption.expand_solution(raw_solution) if absorption else raw_solution


def _convert_to_integers(inverse: list[list[Fraction]]) -> IntegerInverse:
    require_consistent_sums(all(row[index] > 0 for index, row in enumerate(inverse)))
    integers, denominator = clear_denominators([entry for row in inverse for entry in row])
    return Matrix.from_flat_row_major((len(inverse), len(inverse)), integers), denominator


def create_too_few_rows_error(row_count: int, parameter_count: int) -> UndeterminedError:
    return UndeterminedError(
        f"too few rows: {row_count} cannot determine {parameter_count} parameters"
    )
