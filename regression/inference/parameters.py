"""Wald inference: each estimate over its standard error has the reference distribution."""

import math
from fractions import Fraction
from typing import NamedTuple

from regression.data.columns import Ratios
from regression.data.schema import Interval
from regression.errors import UndefinedError
from regression.inference.distributions import Distribution
from regression.solvers.rounding import round_ratios, round_root


class ParameterTable(NamedTuple):
    estimates: Ratios
    variances: list[Fraction]
    distribution: Distribution

    def compute_standard_errors(self) -> list[float]:
        return list(map(round_root, self.variances))

    def compute_t_values(self) -> list[float]:
        magnitudes = map(round_root, self._compute_squared_t_values())
        return list(map(math.copysign, magnitudes, round_ratios(self.estimates)))

    def compute_p_values(self) -> list[float]:
        return list(map(self.distribution.compute_p_value, self._compute_squared_t_values()))

    def compute_intervals(self, level: float) -> list[Interval]:
        t = self.distribution.compute_critical_value(level)
        pairs = zip(round_ratios(self.estimates), self.compute_standard_errors())
        return [(value - t * error, value + t * error) for value, error in pairs]

    def _compute_squared_t_values(self) -> list[Fraction]:
        numerators, denominator = self.estimates
        return [
            Fraction(value, denominator) ** 2 / require_residual_variance(variance)
            for value, variance in zip(numerators, self.variances)
        ]


def require_residual_variance(variance: Fraction) -> Fraction:
    if not variance:
        raise UndefinedError("the fit is perfect, so the residual variance is zero")
    return variance
