"""Binary logistic regression. The algorithm is in ``solvers/irls.py``."""

import math
from fractions import Fraction
from typing import Any, Self

from regression.data.arrays import Array
from regression.data.classes import (
    Label,
    encode_classes,
    find_classes,
    has_proportions,
    read_proportions,
    sort_labels,
)
from regression.data.columns import ColumnType, Number
from regression.data.frame import ModelFrame
from regression.data.frame_builder import build_frame
from regression.data.schema import ColumnTypeSpec, Schema
from regression.design.specs import LinearSpec
from regression.errors import DataError, ModelFileError, RegressionError
from regression.inference.logistic_result import LogisticResult
from regression.models.base import get_result
from regression.models.estimator import create_array
from regression.models.predictor import LinearPredictor, read_ridge
from regression.solvers.accumulation import accumulate_moments
from regression.solvers.logistic import fit_logistic
from regression.solvers.statistics import SufficientStatistics
from regression.storage.statistics import encode_moments
from regression.storage.values import Record
lazy from regression.inference.deviance import DevianceTable

_LABELS = ColumnTypeSpec(ColumnType.CATEGORY | ColumnType.NUMBER, None)


class LogisticRegression(LinearPredictor[LogisticResult]):
    """The log odds of the second class = intercept + a coefficient times each column of x.

    Without ``fit_intercept``, the odds are even at the origin. ``ridge`` adds that multiple of the
    sum of squared coefficients to the deviance. ``predict`` returns the likelier label.

    It has a ``deviance`` in place of sums of squares. So R-squared, the F test, the residual
    standard error and prediction intervals raise UndefinedError.

    >>> answers = ["no", "no", "yes", "no", "yes", "yes"]
    >>> model = LogisticRegression().fit([1, 2, 3, 4, 5, 6], answers)
    >>> model.predict([2, 5]), round(model.probability(3.5), 6)
    (['no', 'yes'], 0.5)
    """

    _kind = "logistic"
    _estimator_type = "classifier"

    def __init__(self, *, fit_intercept: bool = True, ridge: Number = 0) -> None:
        self._spec, self._ridge = LinearSpec(bool(fit_intercept)), read_ridge(ridge)

    def fit(
        self, x: object, y: object, weights: object = None, *, sample_weight: object = None
    ) -> Self:
        """Fit ``y``, which holds any two labels, to ``x``.

        ``weights``, or scikit-learn's ``sample_weight``, count the cases in each row. With them,
        ``y`` may hold proportions. Raise UndeterminedError if columns are collinear or separate
        the classes.
        """
        frame, classes = self._read_training_frame(x, y, weights, sample_weight)
        self._result = self._fit_frame(frame, frame.infer_schema(), classes)
        self._skipped_count = frame.skipped_count
        return self

    def _read_training_frame(
        self, x: object, y: object, weights: object, sample_weight: object = None
    ) -> tuple[ModelFrame, list[Label]]:
        """Return the rows with a numeric response, and the classes."""
        frame = build_frame(self._spec, x, y, weights, has_labels=True, sample_weight=sample_weight)
        if has_proportions(frame.require_rows()):
            return read_proportions(frame), [0, 1]
        return encode_classes(frame, classes := find_classes(frame)), classes

    def _fit_frame(self, frame: ModelFrame, schema: Schema, classes: list[Label]) -> LogisticResult:
        design = self._spec.build_design(schema)
        moments, likelihood = fit_logistic(design, frame, self._ridge)
        statistics = SufficientStatistics(schema._replace(response=_LABELS), moments)
        data_moments, rows = accumulate_moments(design, frame), frame.copy_rows()
        return LogisticResult(
            self._spec, statistics, self._ridge, likelihood, classes, data_moments, rows
        )

    def anova(self, x: object = None, y: object = None, *, weights: object = None) -> DevianceTable:
        """Return a mapping from each term to its type II likelihood-ratio test.

        That refits submodels. So a loaded model needs its fitted ``x``, ``y`` and ``weights``.
        """
        result = get_result(self)
        frame = result.frame if x is None else result.read_frame(x, y, weights)
        if frame is None:
            raise DataError("a loaded model has no rows, so pass the fitted data to anova")
        return DevianceTable(result, frame)

    @property
    def classes(self) -> list[Label] | None:
        """The two labels, or None before a fit. Probabilities and odds are those of the second."""
        return list(self._result.classes) if self._result else None

    @property
    def odds_ratios(self) -> list[float]:
        """exp of each parameter: the factor on the odds for an increase of 1 in its column.

        For the intercept, it is the odds themselves where all columns are 0.
        """
        return get_result(self).compute_odds_ratios()

    @property
    def deviance(self) -> float:
        """-2 log likelihood relative to the saturated model, without the penalty of a ridge."""
        return get_result(self).likelihood.deviance

    @property
    def null_deviance(self) -> float:
        """The deviance of a constant probability, or of even odds if there is no constant."""
        return get_result(self).likelihood.null_deviance

    def probability(self, x: object) -> Any:
        """Return the probability of the second class at one sample ``x``, or a list for several."""
        result = get_result(self)
        values = result.predict(frame := result.read_samples(x)).to_list()
        return values[0] if frame.is_single_sample else values

    def _predict_frame(self, result: LogisticResult, frame: ModelFrame) -> list[Label]:
        """A probability of exactly 0.5 predicts the first class."""
        return [result.classes[log_odds > 0] for log_odds in result.predict_link(frame)]

    def _apply_link(self, y: Number) -> float:
        if not 0 < (probability := Fraction(y)) < 1:
            raise RegressionError(f"the probability must lie between 0 and 1, not {y}")
        numerator, denominator = probability.as_integer_ratio()
        return math.log(numerator) - math.log(denominator - numerator)

    def score(self, x: object, y: object = None, sample_weight: object = None) -> float:
        """Return the accuracy of the predictions for ``x`` against ``y``, by ``sample_weight``."""
        result = get_result(self)
        frame = result.read_frame(x, y, sample_weight).require_rows()
        log_odds = result.predict_link(frame)
        counts = frame.list_weights()
        accuracies = [
            y if value > 0 else 1 - y for value, y in zip(log_odds, frame.response.values)
        ]
        return math.sumprod(counts, accuracies) / math.fsum(counts)

    # scikit-learn takes the classes to be sorted

    @property
    def classes_(self) -> Array:
        """The sorted labels as a NumPy array, for scikit-learn."""
        return create_array(sort_labels(get_result(self).classes))

    def predict_proba(self, x: object) -> Array:
        """Return a NumPy array with the probabilities of ``classes_`` for each row of ``x``."""
        result = get_result(self)
        log_odds, sign = result.predict_link(result.read_samples(x)), _get_sorted_sign(result)
        columns = [result.apply_inverse_link(s * log_odds).values for s in (-sign, sign)]
        return create_array(columns).T

    def _get_parameter_array(self) -> Array:
        return super()._get_parameter_array()[None, :] * _get_sorted_sign(get_result(self))

    def _encode_record(self, result: LogisticResult) -> Record:
        for label in result.classes:
            if not isinstance(label, (str, int, float)):
                raise ModelFileError(
                    f"saved labels must be text, ints, floats or booleans, not {label!r:.60}"
                )
        likelihood = {
            "deviance": result.likelihood.deviance,
            "null_deviance": result.likelihood.null_deviance,
            "cases": result.likelihood.case_count,
            "saturated": result.likelihood.saturated_loss,
        }
        return super()._encode_record(result) | {
            "classes": result.classes,
            "likelihood": likelihood,
            "data_moments": result.data_moments and encode_moments(result.data_moments),
        }


def _get_sorted_sign(result: LogisticResult) -> int:
    """Return -1 if sorting swaps the classes, which negates the log odds."""
    return 1 if sort_labels(result.classes) == result.classes else -1
