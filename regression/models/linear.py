"""Models that are linear in their parameters. A fit takes three steps, as in R's lm:

frame = build_frame(spec, x, y, weights)             # data/frame_builder.py
statistics = accumulate_statistics(spec, frame)      # X^T X and X^T y, in solvers/
solution = solve_least_squares(design, moments)      # XtX.inverse() @ Xty
"""

import copy
from functools import reduce
from threading import Lock
from typing import Self

from regression.data.columns import Number
from regression.data.frame_builder import build_frame
from regression.design.functions import UserFunctions
from regression.design.specs import BasisSpec, LinearSpec, PolynomialSpec
from regression.design.terms import MAX_DEGREE
from regression.errors import DataError, RegressionError
from regression.inference.linear_result import LinearResult
from regression.models.base import get_result
from regression.models.predictor import LinearPredictor, read_ridge
from regression.solvers.accumulation import accumulate_moments
from regression.solvers.least_squares import create_too_few_rows_error
from regression.solvers.rounding import round_fraction
from regression.solvers.statistics import SufficientStatistics, accumulate_statistics
from regression.storage.values import Record
lazy from regression.inference.anova import Anova
lazy from regression.inference.inflation import compute_variance_inflation
lazy from regression.inference.robust import Robust


class LinearModel(LinearPredictor[LinearResult]):
    """A model that can take its rows in any chunks, in any order, and from several threads.

    ``ridge`` adds that multiple of the sum of squared coefficients to the sum of squares. With
    ``standardize``, it acts as if each column had been divided by its standard deviation.

    Without ``fit_intercept``, the fit passes through the origin.
    """

    def __init__(
        self, *, fit_intercept: bool = True, ridge: Number = 0, standardize: bool = False
    ) -> None:
        self._spec = LinearSpec(bool(fit_intercept))
        self._ridge = ridge if ridge is self._ridge else read_ridge(ridge)
        self._standardize, self._lock = bool(standardize), Lock()

    def __getstate__(self) -> Record:
        return {**vars(self), "_lock": None}

    def __setstate__(self, state: Record) -> None:
        vars(self).update(state, _lock=Lock())

    @property
    def standardize(self) -> bool:
        """Whether the ridge acts as if each column had been divided by its standard deviation."""
        return self._standardize

    @property
    def mean_weight(self) -> float:
        """The mean weight of the fitted rows, which is 1.0 if they had none."""
        result = get_result(self)
        return round_fraction(result.moments.total_weight / result.schema.row_count)

    def fit(
        self, x: object, y: object, weights: object = None, *, sample_weight: object = None
    ) -> Self:
        """Fit ``y`` to ``x``, and discard any earlier rows.

        ``weights`` are 1 / variance, or a rule such as "1/x^2". A row of weight 0 counts as absent.
        ``sample_weight`` is scikit-learn's name for them. Raise UndeterminedError if there are too
        few rows or columns are collinear, and DataError for invalid data.
        """
        frame = build_frame(self._spec, x, y, weights, sample_weight=sample_weight)
        schema = frame.infer_schema()
        design = self._spec.build_design(schema)
        if schema.row_count < len(design.features) and not (self._ridge or schema.categories):
            raise create_too_few_rows_error(schema.row_count, len(design.features))
        statistics = SufficientStatistics(schema, accumulate_moments(design, frame))
        result = LinearResult(self._spec, statistics, self._ridge, self._standardize, design)
        result.solution  # noqa: B018 - an undetermined fit raises its error now
        with self._lock:
            self._result, self._skipped_count = result, frame.skipped_count
        return self

    def partial_fit(
        self, x: object, y: object, weights: object = None, *, sample_weight: object = None
    ) -> Self:
        """Add the rows of ``x`` and ``y``, however few. The model solves when it is next used.

        It applies its weighting rule to them. Other ``weights``, or ``sample_weight``, must come
        with each call.
        """
        schema = self._result.schema if self._result else None
        frame = build_frame(self._spec, x, y, weights, schema, sample_weight=sample_weight)
        if frame.row_indices and not frame.weights and schema and schema.common_weight != 1:
            raise DataError("the earlier rows had weights, so pass weights= for these too")
        statistics = accumulate_statistics(self._spec, frame) if frame.row_indices else None
        with self._lock:
            if statistics:
                previous_result = self._result
                self._set_statistics(
                    previous_result.statistics.add(statistics) if previous_result else statistics
                )
            self._skipped_count += frame.skipped_count
        return self

    def merge(self, other: LinearModel) -> Self:
        """Return a new model of our rows and those of ``other``, as one fit to all would give."""
        setting_names = "fit_intercept", "ridge", "standardize"
        if type(other) is not type(self) or any(
            getattr(other, n) != getattr(self, n) for n in setting_names
        ):
            raise RegressionError(
                f"cannot merge {self!r} with {other!r:.80}: their settings differ"
            )
        parts = [result.statistics for result in (self._result, other._result) if result]
        if difference := self._spec.find_difference(other._spec, [part.schema for part in parts]):
            raise RegressionError(f"cannot merge {self!r} with {other!r:.80}: {difference}")
        merged_model = copy.copy(self)
        merged_model._skipped_count += other._skipped_count
        if parts:
            merged_model._set_statistics(reduce(SufficientStatistics.add, parts))
        return merged_model

    def _set_statistics(self, statistics: SufficientStatistics) -> None:
        self._result = LinearResult(self._spec, statistics, self._ridge, self._standardize)

    @property
    def variance_inflation(self) -> list[float]:
        """For each coefficient, the factor by which the other columns raise its variance."""
        return compute_variance_inflation(get_result(self))

    def anova(self) -> Anova:
        """Return a mapping from each term to its F test, with type II sums of squares."""
        return Anova(get_result(self))

    def robust(
        self,
        x: object,
        y: object = None,
        kind: str = "HC3",
        *,
        lags: int | None = None,
        weights: object = None,
    ) -> Robust:
        """Return the parameters with sandwich standard errors.

        ``kind`` is "HC0" to "HC3" for heteroscedasticity, or "HAC" for autocorrelation up to
        ``lags``. ``x`` and ``y`` must be the fitted rows, with their ``weights`` if those were
        unequal.
        """
        if isinstance(y, str):  # a formula has no y, so the kind comes second
            return self.robust(x, None, y, lags=lags, weights=weights)
        frames = [self._read_fitted_rows(x, y, weights)]
        return Robust(get_result(self), frames, kind, lags, self._list_notes())

    def _encode_record(self, result: LinearResult) -> Record:
        terms = self._encode_terms(result)
        return super()._encode_record(result) | {"standardize": self._standardize, "terms": terms}

    def _encode_terms(self, result: LinearResult) -> list[Record]:
        degree = self.get_params().get("degree", 1)
        return [
            {"term": "powers", "column": name, "degree": degree} for name in result.schema.ranges
        ]


class LinearRegression(LinearModel):
    """y = intercept + a coefficient times each column of x.

    Without ``fit_intercept``, the fit passes through the origin. ``ridge`` penalizes the squared
    coefficients, and with ``standardize`` it does so whatever their units.

    >>> model = LinearRegression().fit([1, 2, 3, 4, 5], [1, 3, 2, 3, 5])
    >>> model.intercept, model.coefficient, model.predict(4)
    (0.4, 0.8, 3.6)
    """

    _kind = "linear"


class PolynomialRegression(LinearModel):
    """y = a polynomial of ``degree`` in one column x.

    ``fit_intercept``, ``ridge`` and ``standardize`` are as in ``LinearRegression``.

    >>> PolynomialRegression(2).fit([0, 1, 2, 3], [1, 2, 5, 10]).parameters
    [1.0, 0.0, 1.0]
    """

    _kind = "polynomial"
    _spec: PolynomialSpec

    def __init__(
        self,
        degree: int,
        *,
        fit_intercept: bool = True,
        ridge: Number = 0,
        standardize: bool = False,
    ) -> None:
        if isinstance(degree, bool) or not hasattr(degree, "__index__"):
            raise RegressionError(f"the degree must be an integer, not {degree!r:.60}")
        if not 0 <= degree <= MAX_DEGREE:
            raise RegressionError(f"the degree is outside the limit of 0 to {MAX_DEGREE}")
        if not (degree or fit_intercept):
            raise RegressionError("degree 0 without an intercept leaves nothing to fit")
        super().__init__(ridge=ridge, standardize=standardize)
        self._spec = PolynomialSpec(bool(fit_intercept), int(degree))

    @property
    def degree(self) -> int:
        """The highest power of x."""
        return self._spec.degree


class BasisRegression(LinearModel):
    """y = intercept + a coefficient times each of the ``functions`` of x.

    They are a list, or a mapping that names them. Each gets a number, or a tuple if x has several
    columns. ``fit_intercept``, ``ridge`` and ``standardize`` are as in ``LinearRegression``.

    >>> BasisRegression([abs]).fit([-2, -1, 3], [5, 3, 7]).parameters
    [1.0, 2.0]
    """

    _kind = "basis"
    _spec: BasisSpec

    def __init__(
        self,
        functions: UserFunctions,
        *,
        fit_intercept: bool = True,
        ridge: Number = 0,
        standardize: bool = False,
    ) -> None:
        super().__init__(ridge=ridge, standardize=standardize)
        self._spec = BasisSpec(bool(fit_intercept), functions)

    @property
    def functions(self) -> UserFunctions:
        """The functions by name."""
        return dict(zip(self._spec.names, self._spec.functions))

    def _encode_terms(self, result: LinearResult) -> list[Record]:
        pairs = zip(self._spec.names, self._spec.compute_fingerprints(result.schema.ranges))
        return [{"term": "function", "name": name, "values": values} for name, values in pairs]
