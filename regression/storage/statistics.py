"""The records of a schema and of moments. Every key of the file format is spelled out here."""

from functools import reduce
from operator import or_

from matrices.exact_sums import mirror_triangle
from regression.data.columns import ColumnType
from regression.data.frame import MAX_COLUMNS
from regression.data.levels import create_levels
from regression.data.names import generate_names
from regression.data.precision import Precision
from regression.data.schema import ColumnTypeSpec, NumericColumn, Schema
from regression.data.weights import WeightRule
from regression.design.terms import INTERCEPT, RESPONSE, RESPONSE_VARIABLE, Variable
from regression.solvers.moments import Moments
from regression.storage.values import (
    Record,
    decode_float,
    decode_integer,
    decode_ratio,
    decode_texts,
    encode_ratio,
    require_valid,
)

_COLUMN_TYPES = {
    "number": ColumnType.NUMBER,
    "date": ColumnType.DATE,
    "duration": ColumnType.DURATION,
    "category": ColumnType.CATEGORY,
}


def encode_schema(schema: Schema) -> Record:
    return {
        "rows": schema.row_count,
        "columns": [
            {
                "name": name,
                **_encode_quantity(column.quantity),
                "low": column.low,
                "high": column.high,
            }
            for name, column in schema.numeric_columns.items()
        ],
        "categories": [
            [name, levels.observed_levels, levels.declared_order]
            for name, levels in schema.categories.items()
        ],
        "is_named": schema.has_names,
        "response": schema.response_name,
        "response_quantity": _encode_quantity(schema.response),
        "rule": schema.rule and [schema.rule.column, schema.rule.power],
        "common_weight": schema.common_weight and encode_ratio(schema.common_weight),
        "log_weights": hex(schema.log_weight_sum),
    }


def decode_schema(record: Record) -> Schema:
    columns, categories = {}, {}
    for column in record["columns"]:
        low, high = decode_float(column["low"]), decode_float(column["high"])
        require_valid(type(column["name"]) is str and low <= high, "columns")
        columns[column["name"]] = NumericColumn(_decode_quantity(column), low, high)
    for name, observed_levels, order in record["categories"]:
        require_valid(
            type(name) is str and decode_texts(observed_levels, "categories"), "categories"
        )
        categories[name] = create_levels(name, observed_levels, decode_texts(order, "categories"))
    rule, weight = record["rule"], record["common_weight"]
    schema = Schema(
        record["rows"],
        columns,
        categories,
        record["is_named"] is True,
        _decode_name(record["response"]),
        _decode_quantity(record["response_quantity"]),
        None if rule is None else WeightRule(*rule),
        None if weight is None else decode_ratio(weight),
        decode_integer(record["log_weights"]),
    )
    require_valid(type(schema.row_count) is int and 0 < schema.row_count < 2**53, "rows")
    require_valid(len(columns) == len(record["columns"]) <= MAX_COLUMNS, "columns")
    require_valid(schema.has_names or list(columns) == generate_names(len(columns)), "is_named")
    require_valid(rule is None or (rule[0] in columns and repr(rule[1]) in ("1", "2")), "rule")
    require_valid(schema.common_weight is None or schema.common_weight > 0, "common_weight")
    require_valid(schema.log_weight_sum.bit_length() < 200, "log_weights")
    return schema


def _encode_quantity(quantity: ColumnTypeSpec) -> Record:
    types = [key for key, member in _COLUMN_TYPES.items() if member in quantity.type]
    return {"types": types, "unit": quantity.unit}


def _decode_quantity(record: Record) -> ColumnTypeSpec:
    column_type = reduce(or_, map(_COLUMN_TYPES.__getitem__, record["types"]))
    return ColumnTypeSpec(column_type, _decode_name(record["unit"]))


def _decode_name(value: str | None) -> str | None:
    require_valid(value is None or type(value) is str, "a name")
    return value


def encode_moments(moments: Moments) -> Record:
    indices = {key: index for index, key in enumerate([*moments.precisions, RESPONSE_VARIABLE])}
    return {
        "variables": [
            {
                "key": [key.kind, key.name, key.level],
                "epsilon": precision.epsilon,
                "digits": precision.digits,
                "error": precision.error,
                "size": precision.magnitude,
                "extremes": moments.extremes.get(key),
            }
            for key, precision in moments.precisions.items()
        ],
        "features": [[[indices[key], power] for key, power in f] for f in moments.scales],
        "scales": list(map(hex, moments.scales.values())),
        "weight_scale": hex(moments.weight_scale),
        "sums": [list(map(hex, row[: index + 1])) for index, row in enumerate(moments.sums)],
    }


def decode_moments(record: Record) -> Moments:
    precisions, extremes = {}, {}
    for variable in record["variables"]:
        kind, name, level = decode_texts(variable["key"], "key")
        key, digits = Variable(kind, name, level), variable["digits"]
        epsilon, error, size = (
            decode_float(variable[field]) for field in ("epsilon", "error", "size")
        )
        require_valid(0 <= epsilon < 1 and type(digits) is int and 0 <= digits < 10**4, "digits")
        precisions[key] = Precision(epsilon, digits, error, size)
        if variable["extremes"] is not None:
            min_point, max_point = (
                (decode_float(y), decode_float(x)) for y, x in variable["extremes"]
            )
            extremes[key] = min_point, max_point
    keys, lower = [*precisions, RESPONSE_VARIABLE], record["sums"]
    features = [
        tuple((keys[index], power) for index, power in pairs) for pairs in record["features"]
    ]
    scales = dict(zip(features, map(decode_integer, record["scales"]), strict=True))
    weight_scale = decode_integer(record["weight_scale"])
    require_valid(len(scales) == len(features) == len(lower) and RESPONSE in scales, "features")
    require_valid(scales.get(INTERCEPT) == 1 and min(*scales.values(), weight_scale) > 0, "scales")
    require_valid(all(len(decode_texts(r, "sums")) == i for i, r in enumerate(lower, 1)), "sums")
    sums = mirror_triangle([list(map(decode_integer, row)) for row in lower])
    moments = Moments(sums, scales, weight_scale, precisions, extremes)
    require_valid(moments.total_weight > 0 and all(r[i] >= 0 for i, r in enumerate(sums)), "sums")
    return moments
