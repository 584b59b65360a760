"""The cells that ``predict`` adds to each row: the estimate, its interval, and a note."""

import math
from argparse import Namespace
from collections.abc import Callable, Iterable
from itertools import repeat

from regression.cli.sample import Chunk
from regression.cli.spreadsheet import escape_cells
from regression.data.columns import ColumnType, Number
from regression.data.sources import Source
from regression.data.times import format_date, format_duration
from regression.errors import (
    ColumnTypeError,
    MissingWeightError,
    NoIntervalError,
    RegressionError,
    RowError,
    UndefinedError,
)
from regression.inference.original_scale import back_transform_intervals, back_transform_values
from regression.models.base import Model, get_result
lazy from regression.design.inverse_transform import get_only_column

type Cells = list[object]

_OUTSIDE_NOTE = "outside the fitted range"


class Predictor:
    """``column_types`` has the columns that it reads, and ``names`` those that it adds."""

    def __init__(self, model: Model, options: Namespace) -> None:
        self._model, self._options, self._result = model, options, get_result(model)
        result, self._ranges = self._result, model.x_range
        x_names = result.spec.predictors if result.spec.is_formula else list(self._ranges)
        if not x_names:
            raise RegressionError("this model has no x to predict from")
        if options.inverse and (len(x_names) > 1 or result.schema.categories):
            raise RegressionError("--inverse needs a model of one x column, and no category")
        if options.weight is not None and not 0 < options.weight < math.inf:
            raise RegressionError(f"--weight must be positive, not {options.weight:g}")
        y_name, self.scale_note = result.prediction_name, ""
        if options.original_scale and result.response_transform:
            y_name = get_only_column(result.response_transform)
            if not options.inverse:
                back_transform_values(result, [])  # this rejects a transform with no inverse
                self.scale_note = f"back-transformed from {result.response_name}, not the mean"
        self._inputs = [y_name] if options.inverse else x_names
        self.column_types = {
            name: ColumnType.NUMBER
            if options.inverse or name in self._ranges
            else ColumnType.CATEGORY
            for name in self._inputs
        }
        if options.weights is not None:
            self.column_types[options.weights] = ColumnType.NUMBER
        self._adds_label = result.has_labels and not options.inverse
        bound_names = [f"{options.level * 100:g}% {end}" for end in ("low", "high")]
        output_name = x_names[0] if options.inverse else y_name
        self.names = [output_name, *bound_names, *[model.y_name] * self._adds_label, "note"]

    def create_empty_row(self, note: str) -> Cells:
        return [*[""] * (len(self.names) - 1), note]

    def predict_samples(self, columns: Chunk) -> list[Cells]:
        """A sample that raises an error gets a note, and does not affect the others."""
        count = len(columns[self._inputs[0]])
        try:
            return (
                self._invert_observations(columns)
                if self._options.inverse
                else self._predict_responses(columns)
            )
        except ColumnTypeError:
            raise
        except RegressionError as error:
            if count == 1:
                note = error.problem if isinstance(error, RowError) else str(error)
                return [self.create_empty_row(note)]
        samples = (
            {name: [column[row]] for name, column in columns.items()} for row in range(count)
        )
        return [self.predict_samples(sample)[0] for sample in samples]

    def _predict_responses(self, columns: Chunk) -> list[Cells]:
        model, options, result = self._model, self._options, self._result
        samples = {name: columns[name] for name in self._inputs}
        predictions = result.predict(result.read_samples(samples)).to_list()
        intervals: Iterable[Iterable[object]] = repeat(("", ""))
        notes, bounds = [self.scale_note], None
        try:
            if not result.has_observation_error:
                bounds = model.confidence_intervals(samples, options.level)
            else:
                weight = columns.get(options.weights, options.weight)
                bounds = model.prediction_intervals(samples, options.level, weight=weight)
            intervals = back_transform_intervals(result, bounds) if self.scale_note else bounds
        except UndefinedError as error:
            if bounds and len(bounds) > 1:  # the back-transform fails for only some samples
                raise
            notes.append(_describe_missing_interval(error))
        predictions = back_transform_values(result, predictions) if self.scale_note else predictions
        labels: Iterable[list[str]] = repeat([])
        if self._adds_label:
            labels = ([x] for x in escape_cells(list(map(str, model.predict_list(samples)))))
        points = zip(*map(samples.__getitem__, self._ranges)) if self._ranges else repeat(())
        note, outside_note = (". ".join(filter(None, [x, *notes])) for x in ("", _OUTSIDE_NOTE))
        return [
            [prediction, *interval, *label, note if self._is_in_range(point) else outside_note]
            for point, prediction, interval, label in zip(points, predictions, intervals, labels)
        ]

    def _invert_observations(self, columns: Chunk) -> list[Cells]:
        model, options, [name] = self._model, self._options, self._inputs
        readings = Source(name, columns[name]).read_numbers()
        if self._result.has_observation_error:
            self._result.schema.response.require_compatible(name, readings)
        [x_column] = self._result.schema.numeric_columns.values()
        format_x: Callable[[float], object] = format_date if model.date_columns else float
        if x_column.quantity.type is ColumnType.DURATION:
            format_x = format_duration
        rows: list[Cells] = []
        for y, weight in zip(
            readings.values, columns.get(options.weights) or repeat(options.weight)
        ):
            try:
                x, interval = model.inverse_predict(
                    y, options.level, weight=weight, original_scale=options.original_scale
                )
                note = "" if self._is_in_range([x]) else _OUTSIDE_NOTE
                rows.append([*map(format_x, (x, *interval)), note])
            except NoIntervalError as error:
                rows.append([format_x(error.x or 0.0), "", "", _describe_missing_interval(error)])
        return rows

    def _is_in_range(self, point: Iterable[Number]) -> bool:
        return all(low <= float(x) <= high for x, (low, high) in zip(point, self._ranges.values()))


def _describe_missing_interval(error: UndefinedError) -> str:
    if isinstance(error, MissingWeightError):
        return "no interval: the fit was weighted, so give --weight W or --weights NAME"
    return f"no interval: {error}"
