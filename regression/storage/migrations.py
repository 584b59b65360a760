"""Each function turns a record of one format into a record of the next."""

import math
from fractions import Fraction

from regression.data.frame import MAX_COLUMNS
from regression.data.names import generate_names
from regression.data.schema import LOG_WEIGHT_SCALE
from regression.storage.values import (
    Record,
    decode_integer,
    decode_ratio,
    encode_ratio,
    require_valid,
)


def _migrate_format_1(old: Record) -> Record:
    """Format 1 had the same sums, but indexed features by position, and had no weighting rules."""
    moments = old["moments"]
    names = generate_names(len(moments["low"])) if old["names"] is None else old["names"]
    degree = old["degree"] if old["model"] == "polynomial" else 1
    if old["model"] == "basis":
        count = len(old["functions"])
        keys = [["function", str(index), ""] for index in range(count)]
        terms = [
            {"term": "function", "name": name, "values": old["fingerprint"][index::count]}
            for index, name in enumerate(old["functions"])
        ]
    else:
        keys = [["column", name, ""] for name in names]
        terms = [{"term": "powers", "column": name, "degree": degree} for name in names]
    require_valid(len(keys) * degree + 2 == len(moments["sums"]) and degree <= MAX_COLUMNS, "sums")
    features = [[[key, power]] for key in range(len(keys)) for power in range(1, degree + 1)]
    return {
        **{key: old[key] for key in ("model", "fit_intercept", "ridge")},
        "terms": terms,
        "profile": {
            **{key: old[key] for key in ("response", "date_columns")},
            **{key: moments[key] for key in ("rows", "log_weights")},
            "ranges": list(zip(names, moments["low"], moments["high"], strict=True)),
            "is_named": old["names"] is not None,
            "rule": None,
            "common_weight": _infer_common_weight(moments),
        },
        "moments": {
            **{key: moments[key] for key in ("sums", "scales", "weight_scale")},
            "variables": [
                {"key": key, "epsilon": epsilon, "digits": digits, "extremes": None}
                for key, epsilon, digits in zip(
                    keys, moments["epsilons"], moments["digits"], strict=True
                )
            ],
            "features": [[], *features, [[len(keys), 1]]],
        },
    }


def _infer_common_weight(moments: Record) -> list[str] | None:
    """Weights are all equal exactly when the log of their mean is the mean of their logs."""
    mean = Fraction(decode_ratio([moments["sums"][0][0], moments["weight_scale"]]), moments["rows"])
    log_numerator, log_denominator = math.log(mean.numerator), math.log(mean.denominator)
    mean_log = decode_integer(moments["log_weights"]) / (LOG_WEIGHT_SCALE * moments["rows"])
    tolerance = 1e-15 * (log_numerator + log_denominator)
    has_equal_weights = abs(log_numerator - log_denominator - mean_log) <= tolerance
    return encode_ratio(mean) if has_equal_weights else None


def _migrate_format_2(old: Record) -> Record:
    """Format 2 had no units or proportions, and no moments of the data of an iterative fit.

    It did not record the type of y, or a formula's durations.
    """
    profile = old["profile"]
    other_types = ["number", "duration"] if "formula" in old["model"] else ["number"]
    columns = [
        {
            "name": name,
            "types": ["date"] if name in profile["date_columns"] else other_types,
            "unit": None,
            "low": low,
            "high": high,
        }
        for name, low, high in profile["ranges"]
    ]
    if "moments" in old:
        variables = [{"error": 0.0, "size": 0.0} | entry for entry in old["moments"]["variables"]]
        old = old | {"moments": old["moments"] | {"variables": variables}}
    if "likelihood" in old:
        old = old | {"likelihood": old["likelihood"] | {"saturated": None}}
    response = {"types": ["number", "date", "duration", "category"], "unit": None}
    schema = {"categories": [], **profile, "columns": columns, "response_quantity": response}
    return {"standardize": False, "data_moments": None, **old, "profile": schema}


MIGRATIONS = [_migrate_format_1, _migrate_format_2]
