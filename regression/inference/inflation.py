"""Variance inflation factors, which measure collinearity."""

from regression.design.terms import INTERCEPT
from regression.errors import UndefinedError
from regression.inference.linear_result import LinearResult
from regression.solvers.rounding import round_fraction
from regression.solvers.subspaces import spans_constant


def compute_variance_inflation(result: LinearResult) -> list[float]:
    """Return 1 / (1 - R^2) for each column, as the other columns fit it."""
    if result.ridge:
        raise UndefinedError("variance inflation is that of a fit without a ridge")
    moments, features, factors = result.moments, result.design.features, []
    for index, feature in enumerate(features):
        inverse = result.compute_inverse_entry(index, index)  # 1 / its residual sum of squares
        others = features[:index] + features[index + 1 :]
        if INTERCEPT in others or (result.has_constant and spans_constant(moments, others)):
            factors.append(
                round_fraction(moments.compute_centered_sum_of_squares(feature) * inverse)
            )
        elif feature != INTERCEPT:
            factors.append(round_fraction(moments.get_product_sum(feature, feature) * inverse))
    return factors
