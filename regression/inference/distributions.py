"""The reference distributions of tests and intervals: Student's t, F, chi-squared, the normal.

The tails of t and F are values of the regularized incomplete beta function. It is computed in
Decimals, and never as one minus something near one, so a probability of 1e-300 keeps its digits.

>>> round(compute_t_quantile(0.95, 10), 6)
2.228139
>>> compute_f_tail(Fraction(1), 1, 1)
0.5
"""

import math
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import NamedTuple
lazy from statistics import NormalDist

from matrices.scalars.decimals import create_context
from regression.data.columns import read_number
from regression.errors import RegressionError
from regression.solvers.rounding import round_root

type Distribution = StudentT | StandardNormal

_CONTEXT = create_context(45)
_TOLERANCE, _TINY = Decimal("1e-22"), Decimal("1e-66")
_LOG_ROOT_TWO_PI = Decimal("0.918938533204672741780329736405617639861")


class StudentT(NamedTuple):
    df: int
    symbol: str = "t"

    def compute_p_value(self, squared_statistic: Fraction) -> float:
        return compute_f_tail(squared_statistic, 1, self.df)

    def compute_critical_value(self, level: float) -> float:
        return compute_t_quantile(_read_level(level), self.df)


class StandardNormal(NamedTuple):
    symbol: str = "z"

    def compute_p_value(self, squared_statistic: Fraction) -> float:
        return math.erfc(round_root(squared_statistic) / math.sqrt(2))

    def compute_critical_value(self, level: float) -> float:
        return -NormalDist().inv_cdf((1 - _read_level(level)) / 2)


def _read_level(level: float) -> float:
    value = read_number(level, "level")
    if not 0 < value < 1 or not 1e-9 < float(value) < 1:
        raise RegressionError(f"level must lie between 0 and 1, such as 0.95, not {level}")
    return float(value)


def compute_f_tail(statistic: Fraction, numerator_df: int, denominator_df: int) -> float:
    """Return P(F > statistic). A two-sided t test is F = t^2, with ``numerator_df`` 1."""
    with localcontext(_CONTEXT):
        return float(
            _evaluate_f_tail(
                Decimal(statistic.numerator) / statistic.denominator, numerator_df, denominator_df
            )[0]
        )


def compute_chi_squared_tail(statistic: float, df: int) -> float:
    """Return P(chi-squared > statistic). With x = statistic / 2, that is the function Q(df / 2, x).

    Q(a + 1, x) = Q(a, x) + x^a e^-x / Gamma(a + 1), from Q(0, x) = 0 or Q(1/2, x) = erfc(sqrt(x)).

    >>> round(compute_chi_squared_tail(7.815, 3), 4)
    0.05
    """
    if not (x := statistic / 2):
        return 1.0
    shapes = (doubled_shape / 2 for doubled_shape in range(df % 2, df, 2))
    terms = (math.exp(a * math.log(x) - x - math.lgamma(a + 1)) for a in shapes)
    return min(math.fsum(terms) + df % 2 * math.erfc(math.sqrt(x)), 1.0)


@lru_cache(maxsize=256)
def compute_t_quantile(level: float, df: int) -> float:
    """Return the t with P(|T| < t) = level, by Newton's method on the logarithm of the tail."""
    with localcontext(_CONTEXT):
        t, target = Decimal.from_float(level), (1 - Decimal.from_float(level)).ln()
        for _ in range(200):
            tail, prefactor = _evaluate_f_tail(t * t, 1, df)
            step = (tail.ln() - target) * tail / (2 * prefactor)  # a step in ln(t)
            t *= min(step, Decimal(1)).exp()
            if abs(step) < Decimal("1e-17"):
                break
        return float(t)


def _evaluate_f_tail(
    statistic: Decimal, numerator_df: int, denominator_df: int
) -> tuple[Decimal, Decimal]:
    """Return the tail I(x; a, b), and the factor x^a (1 - x)^b / B(a, b)."""
    if not statistic:
        return Decimal(1), Decimal(0)
    a = Decimal(denominator_df) / 2
    b = Decimal(numerator_df) / 2
    total = denominator_df + numerator_df * statistic
    x, complement = denominator_df / total, numerator_df * statistic / total
    prefactor = (a * x.ln() + b * complement.ln() - _compute_log_beta(a, b)).exp()
    if x < (a + 1) / (a + b + 2):
        return prefactor / a / _evaluate_continued_fraction(a, b, x), prefactor
    return 1 - prefactor / b / _evaluate_continued_fraction(
        b, a, complement
    ), prefactor  # here the tail is large


def _evaluate_continued_fraction(a: Decimal, b: Decimal, x: Decimal) -> Decimal:
    """Return 1 + d1 / (1 + d2 / (1 + ...)), from the top down by Lentz's method."""
    value, upper, lower = Decimal(1), Decimal(1), Decimal(0)
    for index in count(1):
        half_index = index // 2
        factor = (
            -(a + half_index) * (a + b + half_index) if index % 2 else half_index * (b - half_index)
        )
        term = factor * x / ((a + index - 1) * (a + index))
        upper = 1 + term / upper or _TINY
        lower = 1 / (1 + term * lower or _TINY)
        value *= upper * lower
        if index % 2 and abs(upper * lower - 1) < _TOLERANCE:
            break
    return value


@lru_cache(maxsize=256)
def _compute_log_beta(a: Decimal, b: Decimal) -> Decimal:
    return _compute_log_gamma(a) + _compute_log_gamma(b) - _compute_log_gamma(a + b)


def _compute_log_gamma(z: Decimal) -> Decimal:
    """Stirling's series, after shifting ``z`` to at least 100 for 20 accurate digits."""
    steps = max(0, 100 - int(z))
    product = math.prod((z + step for step in range(steps)), start=Decimal(1))
    z += steps
    series = 1 / (12 * z) - 1 / (360 * z**3) + 1 / (1260 * z**5) - 1 / (1680 * z**7)
    return (z - Decimal("0.5")) * z.ln() - z + _LOG_ROOT_TWO_PI + series - product.ln()
