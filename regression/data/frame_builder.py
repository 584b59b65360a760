"""From the caller's containers to a model frame.

``build_frame`` splits the caller's container into columns, selects those that the model uses,
drops rows of weight 0, gives each column its type, and compares it with the schema of the fit.

>>> frame = build_frame(FrameSpec(), {"dose": [1, 2, None]}, [3, 5, 7], weights=[1, 2, 0])
>>> frame.columns["dose"].values, frame.response.values, frame.row_indices
([1, 2], [3, 5], [0, 1])
"""

import math
from collections.abc import Mapping, Sized
from typing import Literal, cast

from regression.data.adapters import get_single_column, split_columns, wrap_single_sample
from regression.data.arrays import ArrayValues, TypedValues
from regression.data.columns import Column, ColumnType
from regression.data.frame import MAX_COLUMNS, NO_RESPONSE, FrameSpec, ModelFrame
from regression.data.names import generate_names
from regression.data.schema import Schema
from regression.data.sources import Source, drop_rows, require_aligned
from regression.data.weights import WeightRule, parse_rule
from regression.errors import DataError, RegressionError, RowError

# To fit, the values decide the types. Otherwise the schema does, and to predict there is no y.
type Purpose = Literal["fit", "evaluate", "predict"]


def build_frame(
    spec: FrameSpec,
    x: object,
    y: object = None,
    weights: object = None,
    schema: Schema | None = None,
    purpose: Purpose = "fit",
    *,
    has_labels: bool = False,
    sample_weight: object = None,
) -> ModelFrame:
    """Validate the data of one call. ``schema`` is that of the rows that were fitted before.

    With ``has_labels``, y holds class labels and the weights are counts. ``sample_weight`` is
    scikit-learn's name for the ``weights``. Without any, rows to fit get the schema's rule.
    """
    if weights is None:
        weights = sample_weight
    elif sample_weight is not None:
        raise RegressionError("give either weights or sample_weight")
    table = _Table(spec, x, schema, purpose)
    predictors = {name: table.create_source(name) for name in table.predictor_names}
    given_y, responses, response_name = None, {}, spec.response_name
    if y is not None:
        y_name, y = get_single_column(y, "y")
        response_name = response_name or y_name
        given_y = Source(y_name or "y", y)
    elif purpose != "predict" and not spec.is_formula:
        raise DataError("y is missing: only a formula finds it among the data")
    if purpose != "predict" and (y is None or table.columns.keys() >= set(spec.response_columns)):
        responses = {name: table.create_source(name) for name in spec.response_columns}
    weight_source = None if weights is None else table.create_weight_source(weights)

    sources = list(
        filter(None, [*predictors.values(), *responses.values(), weight_source, given_y])
    )
    sources = sources or [Source("x", next(iter(table.columns.values()))[0])]
    require_aligned(sources)
    skipped_count = 0
    if weight_source or spec.is_formula:
        skipped_count = _drop_excluded_rows(spec, sources, weight_source, purpose)
    rows = sources[0].row_indices

    if spec.is_formula:
        columns = _read_formula_columns(spec, predictors, schema, purpose)
    else:
        columns = {name: source.read_numbers() for name, source in predictors.items()}
    response = NO_RESPONSE
    if given_y:
        response = given_y.read_labels() if has_labels else given_y.read_numbers()
    if responses:
        response = _read_response(spec, responses, response, has_labels)
    if schema and rows and purpose != "fit":
        schema.require_compatible(columns, rows)
        if response.values:
            schema.response.require_compatible(response_name or "y", response)

    rule, weight_column = None, weight_source.read_numbers() if weight_source else None
    if weights is None and schema and schema.rule and purpose == "fit":
        index = list(schema.numeric_columns).index(schema.rule.column)
        rule = (
            schema.rule if schema.has_names else WeightRule(list(columns)[index], schema.rule.power)
        )
    elif isinstance(weights, str) and not weight_source and rows:
        if has_labels:
            raise RegressionError("the weights of a logistic fit are counts, and cannot be a rule")
        rule = parse_rule(weights, [name for name, c in columns.items() if c.number_types])
    if rule and rows:
        weight_column = rule.compute_weights(columns[rule.column], rows)
    return ModelFrame(
        columns,
        rows,
        response,
        weight_column,
        rule,
        table.has_names,
        response_name,
        skipped_count + table.skipped_count,
        table.is_single_sample,
        ArrayValues in [type(source.values) for source in sources],
    )


class _Table:
    """The columns of x by name. A name has several columns if the caller repeats it."""

    def __init__(self, spec: FrameSpec, x: object, schema: Schema | None, purpose: Purpose) -> None:
        self.spec, self.is_single_sample = spec, False
        is_from_file = spec.is_formula and isinstance(
            x, dict
        )  # read_table counts the rows it skips
        self.skipped_count: int = getattr(x, "skipped", 0) if is_from_file else 0
        names = spec.predictors
        if names is None and schema and schema.has_names:
            names = list(schema.numeric_columns)
        count = len(names) if names is not None else len(schema.numeric_columns) if schema else 0
        if purpose == "predict":
            x, self.is_single_sample = wrap_single_sample(x, names, count)
        available_names, columns = split_columns(x, names)
        if spec.is_formula and available_names is None and (purpose != "predict" or count != 1):
            raise DataError(
                "a formula needs named columns, such as a mapping or a data frame, "
                f"not a {type(x).__name__}"
            )
        if schema is None:
            names = spec.select_predictors(available_names)
        elif names is None:  # the fitted columns have no names, so these match by position
            names = available_names = available_names if purpose == "fit" else None
        if available_names is None:
            if count and len(columns) == 1 and not len(columns[0]):
                columns *= count
            names = names if names and len(names) == len(columns) else None
            available_names = names or generate_names(len(columns))

        self.has_names = names is not None
        self.predictor_names = available_names if names is None else names
        self.columns: dict[str, list[object]] = {}
        for name, column in zip(available_names, columns):
            self.columns.setdefault(name, []).append(column)
        actual_count = len(self.predictor_names)
        if not self.columns and names == []:  # an empty sample, for a model of only an intercept
            self.columns[""] = [[0] * (1 if self.is_single_sample else len(cast(Sized, x)))]
        if count and actual_count != count:
            raise DataError(f"x has {actual_count} columns, but the model takes {count}")
        if not spec.is_formula and not 1 <= actual_count <= MAX_COLUMNS:
            raise DataError(f"x has {actual_count:,} columns; the limit is 1 to {MAX_COLUMNS:,}")

    def create_source(self, name: str) -> Source:
        if name not in self.columns:
            raise self.spec.create_missing_column_error(name, list(self.columns))
        if len(self.columns[name]) > 1:
            raise DataError(f"the data have two columns named {name!r}")
        return Source(name, self.columns[name][0])

    def create_weight_source(self, weights: object) -> Source | None:
        """Return None if ``weights`` is a rule."""
        if not isinstance(weights, str):
            return Source("weights", get_single_column(weights, "weights")[1])
        is_column = self.spec.is_formula and weights in self.columns
        return self.create_source(weights) if is_column else None


def _drop_excluded_rows(
    spec: FrameSpec, sources: list[Source], weights: Source | None, purpose: Purpose
) -> int:
    """Drop rows of weight 0 and a formula's incomplete rows. Return the number of the latter."""
    skipped_count = 0
    if weights:
        if spec.is_formula:
            skipped_count = drop_rows(sources, weights.find_missing_rows())
        column = weights.read_numbers()
        if column.type is ColumnType.DATE:
            raise DataError(f"{weights.name} holds dates, but weights must be numbers")
        values = column.values
        if not (
            values.range[0] > 0 if isinstance(values, TypedValues) else all(x > 0 for x in values)
        ):
            for row, weight in zip(weights.row_indices, values):
                if weight < 0:
                    raise RowError(row, f"the weight {weight} is negative")
            drop_rows(sources, [index for index, weight in enumerate(values) if not weight])
    if not spec.is_formula or (purpose == "predict" and not spec.predictors):
        return 0
    missing_cells = [(row, source.name) for source in sources for row in source.find_missing_rows()]
    if missing_cells and purpose == "predict":
        raise RowError(
            missing_cells[0][0], f"{missing_cells[0][1]} is missing, so there is no prediction"
        )
    return skipped_count + drop_rows(sources, [row for row, _ in missing_cells])


def _read_formula_columns(
    spec: FrameSpec, sources: Mapping[str, Source], schema: Schema | None, purpose: Purpose
) -> dict[str, Column]:
    columns = {}
    for key, (name, required_type) in spec.roles.items():
        source, is_category = sources[name], required_type is ColumnType.CATEGORY
        fitted_levels = (
            schema.categories[key].observed_levels if schema and key in schema.categories else ()
        )
        if required_type is None:
            is_category = (
                bool(fitted_levels) if schema and purpose != "fit" else source.is_category()
            )
        columns[key] = source.read_levels(fitted_levels) if is_category else source.read_numbers()
    return columns


def _read_response(
    spec: FrameSpec, sources: Mapping[str, Source], given_response: Column, has_labels: bool
) -> Column:
    """Return the left side of a formula. It must agree with ``given_response``, if there is one."""
    first = next(iter(sources.values()))
    if has_labels and first.name == spec.response_name:
        response = first.read_labels()
    else:
        columns = {
            name: source.read_levels()
            if name in spec.response_categories
            else source.read_numbers()
            for name, source in sources.items()
        }
        response = spec.evaluate_response(ModelFrame(columns, first.row_indices))
        response = response._replace(unit=columns[first.name].unit)
    if response.number_types and given_response.number_types:
        pairs = zip(response.to_floats(), given_response.to_floats())
        is_consistent = all(math.isclose(a, b, rel_tol=1e-6) for a, b in pairs)
    else:
        is_consistent = all(a == b for a, b in zip(response.values, given_response.values))
    if not is_consistent:
        raise DataError(
            f"the y beside the data differs from {spec.response_name}, the left side of the "
            "formula. Leave it out or, if it is the weights, pass it as weights="
        )
    return response
