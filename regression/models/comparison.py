"""The comparison of two fitted models. The tests are in ``inference/comparison.py``."""

from regression.errors import RegressionError
from regression.inference.comparison import FComparison, LikelihoodRatioComparison, compare_results
from regression.models.base import Model, get_result


def compare(smaller: Model, larger: Model) -> FComparison | LikelihoodRatioComparison:
    """Return the test of the parameters that ``larger`` has beyond those of ``smaller``.

    It is an F test, or for logistic fits a likelihood-ratio test. Both models must fit the same
    rows, and ``larger`` must contain ``smaller``. For a nonlinear curve, that cannot be proved.
    """
    if not (isinstance(smaller, Model) and isinstance(larger, Model)):
        raise RegressionError("compare takes two fitted models")
    return compare_results(get_result(smaller), get_result(larger))
