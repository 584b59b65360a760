"""The ridge penalty on the normal equations.

A ridge r adds r w_j^2 to the sum of squares for each coefficient, and so r to the diagonal of
X^T X. Dividing column j by its standard deviation s would multiply w_j by s. So a standardized
ridge adds r s^2, and no row has to be read again.
"""

from collections.abc import Sequence
from fractions import Fraction

from regression.data.columns import Number
from regression.design.terms import INTERCEPT, Feature
from regression.solvers.moments import Equations, Moments


def add_ridge(
    equations: Equations,
    features: Sequence[Feature],
    moments: Moments,
    ridge: Number,
    standardize: bool,
) -> Equations:
    """Return the penalized equations, multiplied by the denominator of the penalty."""
    numerator, denominator = ridge.as_integer_ratio()
    [[count, *totals]] = moments.select_block([INTERCEPT], [INTERCEPT, *features])
    unit = count if standardize else 1
    denominator *= unit**2
    XtX = [[entry * denominator for entry in row] for row in equations.XtX]
    for index, (feature, total) in enumerate(zip(features, totals)):
        variance = (unit * moments.scales.get(feature, 1)) ** 2  # s = 1, times unit^2
        if standardize:
            squares = count * equations.XtX[index][index]
            error = sum(power * moments.precisions[key].relative_error for key, power in feature)
            if squares - total**2 > Fraction(error) ** 2 * squares:  # otherwise it is constant
                variance = squares - total**2
        if feature != INTERCEPT:
            XtX[index][index] += numerator * variance * moments.weight_scale
    return Equations(XtX, [b * denominator for b in equations.Xty], equations.yty * denominator)
