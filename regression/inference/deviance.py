"""Likelihood-ratio tests of the terms of a logistic fit.

To test some columns, fit with and without them. If they have no effect, the drop in the deviance
has nearly a chi-squared distribution, with their rank as its degrees of freedom.
"""

from fractions import Fraction
from typing import NamedTuple

from regression.data.frame import ModelFrame
from regression.data.vectors import Vector
from regression.design.terms import Feature
from regression.inference.anova import TermTests
from regression.inference.distributions import compute_chi_squared_tail
from regression.inference.influence import compute_fitted_influences, get_fitted_weights
from regression.inference.logistic_result import LogisticResult
from regression.inference.report import Summary, create_report, format_p_value
from regression.solvers.logistic import compute_likelihood, fit_logistic


class LikelihoodRatioTest(NamedTuple):
    """A likelihood-ratio test of some columns.

    ``chi_squared`` is the drop in the deviance, with its ``degrees_of_freedom`` and ``p_value``.
    """

    chi_squared: float  # the drop in the deviance
    degrees_of_freedom: int
    p_value: float


def run_likelihood_ratio_test(deviance_reduction: Fraction, rank: int) -> LikelihoodRatioTest:
    statistic = max(float(deviance_reduction), 0.0)  # rounding can take a drop of 0 below that
    return LikelihoodRatioTest(statistic, rank, compute_chi_squared_tail(statistic, rank))


class DevianceTable(TermTests[LikelihoodRatioTest]):
    """The analysis of deviance: a mapping from each term to its type II likelihood-ratio test."""

    def __init__(self, result: LogisticResult, frame: ModelFrame) -> None:
        result.require_no_ridge()
        if frame is not result.frame:
            list(compute_fitted_influences(result, [frame]))  # this rejects other rows
            frame = frame._replace(weights=get_fitted_weights(result, frame))

        def compute_deviance(features: list[Feature]) -> Fraction:
            if not features:
                return Fraction(compute_likelihood(frame, Vector([0.0]), 0.0).deviance)
            _, likelihood = fit_logistic(result.design.select_features(features), frame, 0)
            return Fraction(likelihood.deviance)

        deviance = Fraction(result.likelihood.deviance)
        super().__init__(result, deviance, compute_deviance, run_likelihood_ratio_test)

    def summary(self) -> Summary:
        """Return the table of the tests."""
        table = [["", "chi-squared", "df", "p"]]
        for name, (statistic, rank, p_value) in self.items():
            table.append([name, f"{statistic:.6g}", str(rank), format_p_value(p_value)])
        title = "Analysis of deviance, with type II likelihood-ratio tests:"
        return create_report([title], table, [])
