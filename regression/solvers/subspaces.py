"""Projections on the span of some features, which may be collinear. They need only the moments."""

from collections.abc import Iterable
from fractions import Fraction

from regression.design.terms import INTERCEPT, RESPONSE, Feature
from regression.solvers.collinearity import find_dependencies, list_noise_sources
from regression.solvers.least_squares import solve_equations
from regression.solvers.moments import Moments
from regression.solvers.rounding import require_consistent_sums


def select_basis(moments: Moments, features: Iterable[Feature]) -> list[Feature]:
    """Return the features that do not depend on earlier ones."""
    features = list(features)
    dependent_indices = {
        indices[-1] for indices in find_dependencies(moments.select_block(features, features))
    }
    return [feature for index, feature in enumerate(features) if index not in dependent_indices]


def compute_residual_sum_of_squares(moments: Moments, basis: list[Feature]) -> Fraction:
    """Return the residual sum of squares of y on linearly independent features."""
    if not basis:
        return moments.get_product_sum(RESPONSE, RESPONSE)
    equations = moments.get_equations(basis)
    solution = solve_equations(equations)
    require_consistent_sums(solution is not None)
    if solution is None or solution.is_perfect_fit:
        return Fraction(0)
    scale = solution.parameters[1] * moments.scales[RESPONSE]
    total = equations.compute_residual_sum_of_squares(solution.parameters)
    return Fraction(total, scale**2 * moments.weight_scale)


def spans_constant(moments: Moments, features: Iterable[Feature]) -> bool:
    """Return whether a combination of ``features`` is 1 in every row, to within rounding."""
    if not (basis := select_basis(moments, features)):
        return False
    equations = moments.get_equations(basis, INTERCEPT)
    if (solution := solve_equations(equations)) is None or solution.is_perfect_fit:
        return solution is not None
    w, denominator = solution.parameters
    residual = equations.compute_residual_sum_of_squares(solution.parameters)
    outer_product = [[a * b for b in w] for a in w]
    sources = list_noise_sources(basis, moments.precisions)
    noise = sum(source.multiply_noise(equations.XtX, outer_product) for source in sources)
    return residual <= noise and residual * 10**4 <= equations.yty * denominator**2
