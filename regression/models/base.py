"""What every model can do once it is fitted."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, overload

from matrices import Matrix
from matrices.files import FilePath
from regression.data.adapters import require_same_index
from regression.data.columns import ColumnType, Number, read_number, read_numbers
from regression.data.frame import ModelFrame
from regression.data.schema import ColumnTypeSpec, Interval, Ranges
from regression.design.terms import RESPONSE, Design
from regression.errors import DataError, RegressionError, UndefinedError
from regression.inference.calibration import Calibration, Reading
from regression.inference.intervals import (
    compute_confidence_intervals,
    compute_prediction_intervals,
)
from regression.inference.original_scale import (
    back_transform_intervals,
    back_transform_values,
    transform_observation,
)
from regression.inference.report import Summary
from regression.inference.result import Result
from regression.inference.summary import summarize_result
from regression.models.estimator import Estimator, NotFittedAttributeError, match_container
from regression.solvers.accumulation import accumulate_moments
from regression.solvers.rounding import round_fraction, round_ratios, round_root
from regression.storage.document import write_document
from regression.storage.values import Record
lazy from regression.inference.diagnostics import Diagnostics


def get_result[R: Result](model: Model[R]) -> R:
    """Return the immutable result of ``model``, for the plots and the command."""
    if (result := model._result) is None:
        raise NotFittedAttributeError("the model is not fitted yet; call fit first")
    return result


class Model[R: Result = Any](Estimator, ABC):
    """The base of all models.

    ``x`` is a sequence of numbers, rows or records, a Matrix, an array, a mapping of names to
    columns, or a data frame. A model with a formula takes one ``data`` in place of ``x, y``.
    Before a fit, a statistic raises NotFittedError. One that does not exist raises UndefinedError.
    """

    # A fit replaces this in one step, and each method reads it once. So a thread that reads while
    # another one fits gets the earlier result or the later one, and never a mix.
    _result: R | None = None
    _calibration: Calibration | None = None  # a cache, for the result that it refers to

    # The data

    @property
    def rows(self) -> int:
        """The number of fitted rows of positive weight."""
        return self._result.schema.row_count if self._result else 0

    @property
    def x_range(self) -> Ranges:
        """The lowest and the highest fitted value of each numeric column, by name."""
        return get_result(self).schema.ranges

    @property
    def y_name(self) -> str:
        """The name of the response, or "y" if it had none."""
        return self._result.response_name if self._result else "y"

    @property
    def date_columns(self) -> list[str]:
        """The columns of x that hold dates, which count as days since 1970-01-01.

        Assign a list to declare that fitted numbers are such days. Those columns then take both.
        """
        return self._result.schema.date_columns if self._result else []

    @date_columns.setter
    def date_columns(self, names: Iterable[str]) -> None:
        result, names = copy.copy(get_result(self)), set(names)
        columns = dict(result.schema.numeric_columns)
        if unknown_names := names - columns.keys():
            raise DataError(
                f"there is no column {min(unknown_names)!r}; the model has {list(columns)}"
            )
        for name in names.union(self.date_columns):
            types = ColumnType.NUMBER | ColumnType.DATE if name in names else ColumnType.NUMBER
            columns[name] = columns[name]._replace(
                quantity=ColumnTypeSpec(types, columns[name].quantity.unit)
            )
        result.schema = result.schema._replace(numeric_columns=columns)
        self._result = result

    @property
    def weight_rule(self) -> str | None:
        """The rule that gave the weights, such as "1/dose^2"."""
        rule = self._result and self._result.schema.rule
        return str(rule) if rule else None

    @property
    def needs_weight(self) -> bool:
        """Whether the interval of a new observation needs its weight, as after unequal weights."""
        result = get_result(self)
        is_weight_known = result.schema.rule or result.schema.common_weight
        return result.has_observation_error and not is_weight_known

    @property
    def n_features_in_(self) -> int:
        """The number of columns of x, for scikit-learn."""
        result = get_result(self)
        return len(result.spec.predictors or result.schema.numeric_columns)

    # The parameters

    @property
    def parameters(self) -> list[float] | None:
        """The estimates, with any intercept first, or None before a fit."""
        return round_ratios(self._result.exact_parameters) if self._result else None

    @property
    def parameter_names(self) -> list[str] | None:
        """The name of each parameter, or None before a fit."""
        return list(self._result.parameter_names) if self._result else None

    @property
    def parameter_covariance(self) -> Matrix[float]:
        """The estimated covariance matrix of the parameters."""
        result = get_result(self)
        return (result.dispersion * result.compute_inverse()).map(round_fraction)

    @property
    def standard_errors(self) -> list[float]:
        """The standard error of each parameter."""
        return get_result(self).parameter_table.compute_standard_errors()

    @property
    def t_values(self) -> list[float]:
        """Each parameter over its standard error. For a logistic fit, these are z values."""
        return get_result(self).parameter_table.compute_t_values()

    @property
    def p_values(self) -> list[float]:
        """The two-sided p value of each parameter, for the hypothesis that it is zero."""
        return get_result(self).parameter_table.compute_p_values()

    def parameter_intervals(self, level: float = 0.95) -> list[Interval]:
        """Return the interval of each parameter, at the confidence ``level``."""
        return get_result(self).parameter_table.compute_intervals(level)

    # Goodness of fit

    @property
    def residual_sum_of_squares(self) -> float:
        """The weighted sum of the squared residuals of the fitted rows."""
        return round_fraction(get_result(self).exact_residual_sum_of_squares)

    @property
    def residual_standard_error(self) -> float:
        """The estimated standard deviation of an observation of weight 1."""
        result = get_result(self)
        return round_root(result.exact_residual_sum_of_squares / result.residual_degrees_of_freedom)

    @property
    def r_squared(self) -> float:
        """The explained fraction of the variance of y. It is uncentered without a constant."""
        return get_result(self).compute_r_squared()

    @property
    def adjusted_r_squared(self) -> float:
        """R-squared, corrected for the number of parameters."""
        return get_result(self).compute_adjusted_r_squared()

    @property
    def f_statistic(self) -> float:
        """The statistic of the F test of all terms together."""
        return get_result(self).run_f_test()[0]

    @property
    def f_p_value(self) -> float:
        """The p value of ``f_statistic``."""
        return get_result(self).run_f_test()[1]

    @property
    def aic(self) -> float:
        """Akaike's criterion. As in statsmodels, the variance is no parameter: R's is 2 higher."""
        return get_result(self).compute_information_criteria()[0]

    @property
    def bic(self) -> float:
        """The Bayesian information criterion."""
        return get_result(self).compute_information_criteria()[1]

    def summary(self, level: float = 0.95) -> Summary:
        """Return the equation, the parameters with intervals at ``level``, and statistics."""
        return summarize_result(get_result(self), level, self._list_notes())

    def _list_notes(self) -> list[str]:
        return []

    def _repr_html_(self) -> str | None:
        try:
            return self.summary().html()
        except RegressionError:
            return None

    # Predictions

    @overload
    def predict(self, x: Number, *, original_scale: bool = False) -> float: ...
    @overload
    def predict(self, x: object, *, original_scale: bool = False) -> Any: ...
    def predict(self, x: object, *, original_scale: bool = False) -> Any:
        """Return the prediction for one sample ``x``, or a list for a collection of samples.

        For a NumPy array, a sparse matrix or a pandas object, the list is a NumPy array. With
        ``original_scale``, a prediction of log(y), say, is back-transformed to y. That estimates
        the median of y, and not its mean.
        """
        result = get_result(self)
        frame = result.read_samples(x)
        values = self._predict_frame(result, frame)
        values = back_transform_values(result, values) if original_scale else values
        return values[0] if frame.is_single_sample else match_container(values, x)

    def predict_list(self, samples: object) -> list[Any]:
        """Return a list with the prediction for each of the ``samples``."""
        result = get_result(self)
        return self._predict_frame(result, result.read_samples(samples))

    def _predict_frame(self, result: R, frame: ModelFrame) -> list[Any]:
        return result.predict(frame).to_list()

    def confidence_interval(
        self, sample: object, level: float = 0.95, *, original_scale: bool = False
    ) -> Interval:
        """Return the interval of the mean at one ``sample``, at the confidence ``level``.

        With ``original_scale``, it is that of the back-transformed prediction.
        """
        intervals = self.confidence_intervals(sample, level, original_scale=original_scale)
        return _get_only_interval(intervals)

    def confidence_intervals(
        self, samples: object, level: float = 0.95, *, original_scale: bool = False
    ) -> list[Interval]:
        """Return the interval of the mean at each of the ``samples``, at ``level``.

        With ``original_scale``, each is that of the back-transformed prediction.
        """
        result = get_result(self)
        intervals = compute_confidence_intervals(result, result.read_samples(samples), level)
        return back_transform_intervals(result, intervals) if original_scale else intervals

    def prediction_interval(
        self,
        sample: object,
        level: float = 0.95,
        *,
        weight: Number | None = None,
        original_scale: bool = False,
    ) -> Interval:
        """Return the interval of a new observation at one ``sample``, at the confidence ``level``.

        Its ``weight`` is needed only if ``needs_weight``. ``original_scale`` back-transforms it.
        """
        return _get_only_interval(
            self.prediction_intervals(sample, level, weight=weight, original_scale=original_scale)
        )

    def prediction_intervals(
        self,
        samples: object,
        level: float = 0.95,
        *,
        weight: object = None,
        original_scale: bool = False,
    ) -> list[Interval]:
        """Return the interval of a new observation at each of the ``samples``, at ``level``.

        ``weight`` is one for all samples, or one for each. ``original_scale`` back-transforms them.
        """
        require_same_index([("the samples", samples), ("weight", weight)])
        result = get_result(self)
        frame = result.read_samples(samples)
        intervals = compute_prediction_intervals(result, frame, level, weight)
        return back_transform_intervals(result, intervals) if original_scale else intervals

    def inverse_predict(
        self,
        y: Number,
        level: float = 0.95,
        *,
        weight: Number | None = None,
        original_scale: bool = False,
    ) -> Reading:
        """Return ``x, (low, high)`` for a new observation ``y`` of ``weight``, at ``level``.

        With ``original_scale``, ``y`` is a raw reading, to which the left side of the formula is
        applied. Raise UndefinedError if there is no such x, several, or an unbounded interval. For
        dates and durations, x is a float in days.
        """
        result, calibration = get_result(self), self._calibration
        if calibration is None or calibration.result is not result:
            calibration = self._calibration = Calibration(result)
        value = read_number(y, "the reading")
        value = transform_observation(result, value) if original_scale else value
        if result.has_observation_error:
            result.schema.response.require_compatible(
                result.response_name, read_numbers([value], str)
            )
        return calibration.invert(self._apply_link(value), level, weight, y)

    def _apply_link(self, y: Number) -> Number:
        return y

    # Errors on any rows

    def residuals(self, x: object, y: object = None) -> list[float]:
        """Return ``y`` minus the prediction for each row of ``x``."""
        result = get_result(self)
        return result.compute_residuals(result.read_frame(x, y)).to_list()

    def mean_squared_error(self, x: object, y: object = None) -> float:
        """Return the unweighted mean of the squared residuals of ``x`` and ``y``."""
        return round_fraction(self._compute_mean_square(x, y))

    def evaluate(self, x: object, y: object = None) -> float:
        """Return the root of the mean squared error on ``x`` and ``y``."""
        return round_root(self._compute_mean_square(x, y))

    def _compute_mean_square(self, x: object, y: object) -> Fraction:
        result = get_result(self)
        frame = result.read_frame(x, y).require_rows()
        return result.sum_squared_residuals(frame) / len(frame.row_indices)

    def diagnostics(self, x: object, y: object = None, *, weights: object = None) -> Diagnostics:
        """Return the leverage, studentized residual and Cook's distance of each row.

        ``x`` and ``y`` must be the fitted rows, with their ``weights`` if those were unequal.
        """
        return Diagnostics(get_result(self), [self._read_fitted_rows(x, y, weights)])

    def _read_fitted_rows(self, x: object, y: object, weights: object) -> ModelFrame:
        return get_result(self).read_frame(x, y, self.weight_rule if weights is None else weights)

    def score(self, x: object, y: object = None, sample_weight: object = None) -> float:
        """Return R-squared on ``x`` and ``y``, about their own mean, with any ``sample_weight``."""
        result = get_result(self)
        frame = result.read_frame(x, y, sample_weight).require_rows()
        moments = accumulate_moments(Design([], has_intercept=True), frame._replace(columns={}))
        if not (total := moments.compute_centered_sum_of_squares(RESPONSE)):
            raise UndefinedError("y is constant in these rows, so there is no variation to explain")
        if not frame.weights:
            return round_fraction(1 - result.sum_squared_residuals(frame) / total)
        pairs = zip(frame.weights.values, result.compute_residuals(frame))
        return round_fraction(1 - sum(Fraction(w) * Fraction(e) ** 2 for w, e in pairs) / total)

    # Storage

    def save(self, path: FilePath) -> None:
        """Write the model to ``path`` as JSON. If that fails, an earlier file stays as it was."""
        write_document(self._encode_record(get_result(self)), path)

    @abstractmethod
    def _encode_record(self, result: R) -> Record:
        """Return the record that ``loading.py`` reads."""


def _get_only_interval(intervals: list[Interval]) -> Interval:
    if len(intervals) != 1:
        raise DataError(f"expected one sample, but got {len(intervals)}")
    return intervals[0]
