"""K-fold cross-validation: the rows of each fold are predicted by a fit to all others.

For a linear model, that costs little more than one fit. The rows of each fold are summed once, and
subtracting that from the total gives exactly the sums of all other rows. Other models are refitted.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property, partial, reduce
from typing import Any, NamedTuple, Self, cast

from matrices import variance
from regression.data.frame import ModelFrame
from regression.data.frame_builder import build_frame
from regression.data.schema import Schema
from regression.errors import DataError, RegressionError, UndeterminedError
from regression.inference.linear_result import LinearResult
from regression.inference.result import Result
from regression.models.base import Model
from regression.models.linear import LinearModel
from regression.models.predictor import LinearPredictor
from regression.selection.folds import FoldSummary, KFold, create_folds
from regression.selection.shuffling import create_generator
from regression.solvers.rounding import round_fraction, round_root
from regression.solvers.statistics import SufficientStatistics, accumulate_statistics
lazy from regression.models.logistic import LogisticRegression
lazy from regression.models.nonlinear import NonlinearRegression

MAX_FOLDS = 100_000
_ERROR_BITS = 100  # sums over many folds would otherwise have ever longer denominators


class CrossValidation(NamedTuple):
    """The ``mean_squared_error`` on held-out rows, its ``standard_error``, and ``fold_errors``."""

    mean_squared_error: float
    standard_error: float
    fold_errors: list[float]


class HeldOutErrors(NamedTuple):
    mean: Fraction
    fold_errors: list[Fraction]

    def compute_variance_of_mean(self) -> Fraction:
        return Fraction(variance(self.fold_errors, sample=True), len(self.fold_errors))

    def round_to_floats(self) -> CrossValidation:
        mean = round_fraction(self.mean)
        standard_error = round_root(self.compute_variance_of_mean())
        return CrossValidation(mean, standard_error, list(map(round_fraction, self.fold_errors)))


class FoldCollector[P: FoldSummary]:
    """Takes a stream of frames, and keeps what ``summarize`` gives for the rows of each fold."""

    def __init__(
        self, summarize: Callable[[ModelFrame], P], fold_count: int, seed: int, spans: bool | None
    ) -> None:
        if not hasattr(fold_count, "__index__") or not 2 <= fold_count <= MAX_FOLDS:
            raise RegressionError(
                f"folds must be an integer from 2 to {MAX_FOLDS:,}, not {fold_count!r}"
            )
        create_generator(seed)
        self._summarize, self._settings = summarize, (int(fold_count), seed, spans)
        self.row_count, self.skipped_count = 0, 0
        self._folds: KFold[P] | None = None

    def add_frame(self, frame: ModelFrame) -> None:
        self.row_count += len(frame.row_indices)
        self.skipped_count += frame.skipped_count
        if frame.row_indices:
            self._folds = self._folds or create_folds(self._summarize, frame, *self._settings)
            self._folds.add_rows(frame)

    @cached_property
    def folds(self) -> list[P]:
        if self._folds is None or self.row_count < self._folds.fold_count:
            raise DataError(f"{self.row_count} rows are too few for {self._settings[0]} folds")
        if len(folds := self._folds.list_folds()) < 2:
            raise DataError("x has too few distinct values to hold any of them out")
        return folds


class CrossValidator(FoldCollector[SufficientStatistics]):
    """Takes a stream of rows, and scores models whose features are among those of ``model``."""

    def __init__(
        self, model: LinearModel, fold_count: int = 5, seed: int = 0, spans: bool | None = None
    ) -> None:
        if not isinstance(model, LinearModel):
            raise RegressionError(f"expected a model such as LinearRegression(), not {model!r:.60}")
        super().__init__(self._accumulate_statistics, fold_count, seed, spans)
        self.model = model
        self._schema: Schema | None = None  # of the first rows

    def _accumulate_statistics(self, frame: ModelFrame) -> SufficientStatistics:
        statistics = accumulate_statistics(self.model._spec, frame)
        self._schema = self._schema or statistics.schema
        return statistics

    def add_rows(self, x: object, y: object = None, weights: object = None) -> Self:
        self.model = _expand_dot(self.model, x, weights)
        self.add_frame(build_frame(self.model._spec, x, y, weights, self._schema))
        return self

    @cached_property
    def total(self) -> SufficientStatistics:
        return reduce(SufficientStatistics.add, self.folds)

    @cached_property
    def _training_sets(self) -> list[SufficientStatistics]:
        return list(map(self.total.subtract, self.folds))

    def compute_errors(self, model: LinearModel) -> HeldOutErrors:
        sums = []
        for training_set, (_, held_out_moments) in zip(self._training_sets, self.folds):
            result = LinearResult(model._spec, training_set, model.ridge, model.standardize)
            with _report_held_out_fold():
                parameters = result.exact_parameters
            squares = held_out_moments.compute_residual_sum_of_squares(
                result.design.features, parameters
            )
            sums.append((squares, held_out_moments.total_weight))
        return _average_errors(sums)


class _RowSet(NamedTuple):
    indices: frozenset[int]  # in the caller's data

    @property
    def row_count(self) -> int:
        return len(self.indices)

    def add(self, other: _RowSet) -> _RowSet:
        return _RowSet(self.indices | other.indices)


def _refit_folds(
    frame: ModelFrame, fit_frame: Callable[[ModelFrame], Result], folds: list[_RowSet]
) -> HeldOutErrors:
    sums = []
    for fold in folds:
        held_out_rows, training_rows = frame.partition_rows(
            [i in fold.indices for i in frame.row_indices]
        )
        with _report_held_out_fold():
            result = fit_frame(training_rows)
        weights = held_out_rows.list_weights()
        pairs = zip(weights, result.compute_residuals(held_out_rows))
        squares = sum((Fraction(w) * Fraction(e) ** 2 for w, e in pairs), Fraction(0))
        sums.append((squares, Fraction(math.fsum(weights))))
    return _average_errors(sums)


def _expand_dot[M: LinearPredictor[Any]](model: M, x: object, weights: object) -> M:
    if (spec := model._spec.expand_dot(x, weights)) is not model._spec:
        model = model._clone()
        model._spec = spec
    return model


@contextmanager
def _report_held_out_fold() -> Iterator[None]:
    try:
        yield
    except UndeterminedError as error:
        raise UndeterminedError(f"with one fold held out, {error}") from None


def _average_errors(sums: list[tuple[Fraction, Fraction]]) -> HeldOutErrors:
    """``sums`` has the weighted sum of squares and the total weight of each fold."""
    squares, weights = zip(*((_truncate_fraction(total), weight) for total, weight in sums))
    fold_errors = [_truncate_fraction(total / weight) for total, weight in zip(squares, weights)]
    return HeldOutErrors(Fraction(sum(squares), sum(weights)), fold_errors)


def _truncate_fraction(value: Fraction) -> Fraction:
    exponent = value.numerator.bit_length() - value.denominator.bit_length()
    unit = Fraction(2) ** (exponent - _ERROR_BITS)
    return value // unit * unit


def cross_validate(
    model: Model,
    x: object,
    y: object = None,
    folds: int = 5,
    *,
    weights: object = None,
    seed: int = 0,
    spans: bool | None = None,
) -> CrossValidation:
    """Return the error of ``model`` on each of the ``folds`` of ``x``, ``y`` and ``weights``.

    Each fold is predicted by a fit to the others, and the model itself is not changed. ``seed``
    shuffles the rows. With ``spans``, the default for dates, each fold is a contiguous range of x.
    For a logistic model, the error is that of the probabilities: the Brier score.
    """
    if isinstance(model, LinearModel) or not isinstance(model, Model):
        validator = CrossValidator(model, folds, seed, spans).add_rows(x, y, weights)
        return validator.compute_errors(validator.model).round_to_floats()
    collector = FoldCollector(lambda rows: _RowSet(frozenset(rows.row_indices)), folds, seed, spans)
    fit_frame: Callable[[ModelFrame], Result]
    if isinstance(model, LogisticRegression):
        model = _expand_dot(model, x, weights)
        frame, classes = model._read_training_frame(x, y, weights)
        fit_frame = partial(model._fit_frame, schema=frame.infer_schema(), classes=classes)
    else:
        curve = cast("NonlinearRegression", model)
        frame, fit_frame = build_frame(curve._spec, x, y, weights), curve._fit_frame
    collector.add_frame(frame)
    return _refit_folds(frame, fit_frame, collector.folds).round_to_floats()
