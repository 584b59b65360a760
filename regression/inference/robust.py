"""Standard errors that allow for heteroscedasticity or autocorrelation.

The error of the parameters is a sum over the rows. Let row i of U be row i of X, times its weight
and its residual. Then the covariance is White's sandwich estimator, C M C with C = (X^T W X)^-1:

    HC0   M = U^T U
    HC1   the same, times n / (n - p)
    HC2   the same, with each residual over sqrt(1 - leverage)
    HC3   the same, with each residual over 1 - leverage
    HAC   M = S^T S / (lags + 1), where each row of S is the sum of lags + 1 successive rows of U

The last is Newey and West's: two rows that lie k apart share lags + 1 - k of those sums, which
gives their product the weight 1 - k / (lags + 1). The factor of each row is rounded, and the rest
is exact.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import accumulate, chain
from operator import mul, sub

from matrices import Matrix
from matrices.exact_sums import as_integers, gram
from regression.data.columns import convert_to_column
from regression.data.frame import ModelFrame
from regression.data.schema import Interval
from regression.data.vectors import Vector, apply_function
from regression.design.design_matrix import DesignMatrix, build_design_matrix
from regression.design.terms import Design
from regression.errors import RegressionError, UndefinedError
from regression.inference.influence import compute_fitted_influences, get_fitted_weights
from regression.inference.linear_result import LinearResult
from regression.inference.report import Reportable, Summary
from regression.inference.summary import summarize_result
from regression.solvers.accumulation import accumulate_moments
from regression.solvers.moments import Moments
from regression.solvers.rounding import round_fraction, round_ratios, round_root

type Scores = Iterable[tuple[ModelFrame, Vector]]  # chunks, with the factor of each row of U

KINDS = ("HC0", "HC1", "HC2", "HC3", "HAC")
MAX_LAGS = 10_000
_MIN_VARIANCE_RATIO = Fraction(1, 2**150)  # robust over classical; less is rounding error


def check_robust_settings(kind: str, lags: int | None) -> None:
    if kind not in KINDS:
        raise RegressionError(f"robust errors are one of {', '.join(KINDS)}, not {kind!r:.60}")
    if (kind == "HAC") != (lags is not None):
        raise RegressionError("HAC errors need a number of lags, and the others take none")
    if lags is not None and not (hasattr(lags, "__index__") and 0 <= lags <= MAX_LAGS):
        raise RegressionError(f"lags must be an integer from 0 to {MAX_LAGS:,}, not {lags!r}")


def compute_sandwich(
    result: LinearResult, frames: Iterable[ModelFrame], kind: str, lags: int
) -> Matrix[Fraction]:
    """Return the covariance of the parameters."""
    variances, row_count = result.parameter_table.variances, result.schema.row_count
    if lags >= row_count:
        raise RegressionError(f"{lags} lags are too many for {row_count} rows")
    root_weight = round_root(result.moments.total_weight / row_count)
    scores, design = _compute_scores(result, frames, kind, root_weight), result.design
    M = _sum_moving_products(design, scores, lags) if lags else _sum_products(design, scores)
    correction = Fraction(row_count, result.residual_degrees_of_freedom) if kind == "HC1" else 1
    unit = Fraction(round_root(result.dispersion)) * Fraction(root_weight)
    C, denominator = result.integer_inverse
    covariance = (C @ M @ C) * (correction * (unit / denominator) ** 2)
    for name, robust_variance, classical_variance in zip(
        result.parameter_names, covariance.diagonal_iter(), variances
    ):
        if robust_variance < row_count * _MIN_VARIANCE_RATIO * classical_variance:
            raise UndefinedError(
                f"{kind} gives {name!r} zero variance, since the rows that determine it have "
                "no residual"
            )
    return covariance


def _compute_scores(
    result: LinearResult, frames: Iterable[ModelFrame], kind: str, root_weight: float
) -> Scores:
    """The factors are in units of s times ``root_weight``, so that their squares stay in range."""
    for frame, _, residuals, _, complements, unit_leverage_rows in compute_fitted_influences(
        result, frames
    ):
        if kind in ("HC2", "HC3"):
            for index in unit_leverage_rows:
                raise UndefinedError(
                    f"{kind} errors do not exist, since row {frame.row_indices[index]} has "
                    "leverage 1, as the only row of a level does. Leave it out, or use HC1"
                )
            residuals /= complements if kind == "HC3" else apply_function("sqrt", complements)
        roots = apply_function("sqrt", get_fitted_weights(result, frame).to_vector())
        yield frame, residuals * (roots / root_weight)


def _sum_products(design: Design, scores: Scores) -> Matrix[Fraction]:
    """Return U^T U, which is the moments with the squared factors as weights."""
    frames = (frame._replace(weights=convert_to_column(f * f)) for frame, f in scores)
    moments = reduce(Moments.add, (accumulate_moments(design, frame) for frame in frames))
    scales = moments.list_scales(design.features)
    sums = moments.select_block(design.features, design.features)
    return _divide_by_scales(sums, scales) / moments.weight_scale


def _sum_moving_products(design: Design, scores: Scores, lags: int) -> Matrix[Fraction]:
    """Return S^T S / (lags + 1). U has rows of zeros beyond both ends."""
    size = len(design.features)
    previous_rows = zeros = DesignMatrix([[0] * lags] * size, [1] * size)
    total = Matrix.from_diagonal([Fraction(0)] * size)
    for U in chain(_multiply_rows(design, scores), [zeros]):
        columns, scales = previous_rows.append_rows(U)
        prefix_sums = ([0, *accumulate(column)] for column in columns)
        S = [list(map(sub, sums[lags + 1 :], sums)) for sums in prefix_sums]
        total += _divide_by_scales(gram(S, S), scales)
        previous_rows = DesignMatrix([column[-lags:] for column in columns], scales)
    return total / (lags + 1)


def _multiply_rows(design: Design, scores: Scores) -> Iterator[DesignMatrix]:
    for frame, factors in scores:
        X = build_design_matrix(design, frame)
        integers, scale = as_integers(factors.to_list())
        columns = [list(map(mul, column, integers)) for column in X.columns]
        yield DesignMatrix(columns, [scale * column_scale for column_scale in X.scales])


def _divide_by_scales(sums: list[list[int]], scales: list[int]) -> Matrix[Fraction]:
    return Matrix(
        [[Fraction(x, a * b) for x, b in zip(row, scales)] for row, a in zip(sums, scales)]
    )


class Robust(Reportable):
    """The parameters of a fit with robust errors. Tests and intervals use Student's t.

    It has ``kind``, ``lags``, ``parameter_names``, ``parameters``, ``standard_errors``,
    ``t_values`` and ``p_values``.
    """

    def __init__(
        self,
        result: LinearResult,
        frames: Iterable[ModelFrame],
        kind: str,
        lags: int | None,
        notes: Sequence[str] = (),
    ) -> None:
        check_robust_settings(kind, lags)
        self.kind, self.lags, self._result, self._notes = kind, lags, result, notes
        self._covariance = compute_sandwich(result, frames, kind, int(lags or 0))
        variances = list(self._covariance.diagonal_iter())
        self._table = table = result.parameter_table._replace(variances=variances)
        self.parameter_names = list(result.parameter_names)
        self.parameters = round_ratios(table.estimates)
        self.standard_errors = table.compute_standard_errors()
        self.t_values, self.p_values = table.compute_t_values(), table.compute_p_values()

    @property
    def parameter_covariance(self) -> Matrix[float]:
        """The sandwich estimate of the covariance of the parameters."""
        return self._covariance.map(round_fraction)

    def parameter_intervals(self, level: float = 0.95) -> list[Interval]:
        """Return the interval of each parameter, at the confidence ``level``."""
        return self._table.compute_intervals(level)

    def summary(self, level: float = 0.95) -> Summary:
        """Return the summary of the fit, with robust intervals at the confidence ``level``."""
        kind = self.kind if self.lags is None else f"{self.kind}, lags: {self.lags}"
        notes = [f"The standard errors are robust ({kind}).", *self._notes]
        return summarize_result(self._result, level, notes, self._table)
