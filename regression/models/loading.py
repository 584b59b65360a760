"""From a model file to a model. Decoding builds only numbers and strings, and validates them."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction

from matrices.files import FilePath
from regression.data.columns import ColumnType, Number
from regression.data.schema import Schema
from regression.design.functions import UserFunctions, are_same_fingerprints
from regression.errors import ModelFileError
from regression.inference.linear_result import LinearResult
from regression.models.base import Model
from regression.models.linear import (
    BasisRegression,
    LinearModel,
    LinearRegression,
    PolynomialRegression,
)
from regression.solvers.moments import Moments
from regression.solvers.statistics import SufficientStatistics
from regression.storage.document import open_document
from regression.storage.statistics import decode_moments, decode_schema
from regression.storage.values import Record, decode_float, decode_ratio, require_valid
lazy from regression.inference.curve_result import CurveResult, CurveSolution
lazy from regression.inference.logistic_result import LogisticResult
lazy from regression.models.formula import FormulaRegression, LogisticFormulaRegression
lazy from regression.models.logistic import LogisticRegression
lazy from regression.models.nonlinear import NonlinearRegression, fingerprint_curve
lazy from regression.solvers.logistic import Likelihood


def load(path: FilePath, *, functions: UserFunctions | None = None) -> Model:
    """Read the model that was saved at ``path``. Raise ModelFileError if the file is damaged.

    A file holds no code, so pass any Python ``functions`` of the model again.
    """
    with open_document(path) as record:
        kind, schema = record["model"], decode_schema(record["profile"])
        needs_functions = kind == "basis" or isinstance(record.get("curve"), dict)
        if functions is not None and not needs_functions:
            raise ModelFileError(f"this {kind} model takes no functions")
        if kind == "nonlinear":
            return _decode_curve(record, schema, functions)
        model = _create_linear_predictor(record, schema, functions)
        statistics = SufficientStatistics(schema, decode_moments(record["moments"]))
        if model._spec.is_formula:
            _decode_formula_state(model, record, schema)
        if isinstance(model, LinearModel):
            model._result = result = LinearResult(
                model._spec, statistics, model.ridge, model.standardize
            )
        else:
            model._result = result = _decode_logistic_result(model, record, statistics)
        # A pair of levels that no chunk had together has no sums, since they are all 0.
        features, moments = result.design.features, statistics.moments
        require_valid(all(key in moments.precisions for f in features for key, _ in f), "terms")
        require_valid(model._spec.is_formula or set(features) <= moments.scales.keys(), "terms")
        return model


def _create_linear_predictor(
    record: Record, schema: Schema, functions: UserFunctions | None
) -> LinearModel | LogisticRegression:
    require_valid(type(fit_intercept := record["fit_intercept"]) is bool, "fit_intercept")
    ridge = _simplify_number(decode_ratio(record["ridge"]))
    settings: Record = {"ridge": ridge, "standardize": record.get("standardize") is True}
    match record["model"]:
        case "linear":
            return LinearRegression(fit_intercept=fit_intercept, **settings)
        case "polynomial":
            degree = record["terms"][0]["degree"]
            return PolynomialRegression(degree, fit_intercept=fit_intercept, **settings)
        case "basis":
            return _create_basis_model(record, schema, functions, settings)
        case "formula":
            return FormulaRegression(record["terms"][0]["text"], **settings)
        case "logistic":
            return LogisticRegression(fit_intercept=fit_intercept, ridge=ridge)
        case "logistic formula":
            return LogisticFormulaRegression(record["formula"], ridge=ridge)
    raise ValueError("the value of 'model' is invalid")


def _simplify_number(value: Fraction) -> Number:
    if value.denominator == 1:
        return value.numerator
    return float(value) if value < 2**53 and float(value) == value else value


def _create_basis_model(
    record: Record, schema: Schema, functions: UserFunctions | None, settings: Record
) -> BasisRegression:
    names = [str(term["name"]) for term in record["terms"]]
    if functions is None:
        raise ModelFileError(f"a basis model needs functions= for {names}")
    model = BasisRegression(functions, fit_intercept=record["fit_intercept"], **settings)
    if not model._spec.has_fingerprints(
        [term["values"] for term in record["terms"]], schema.ranges
    ):
        raise ModelFileError(f"these are not the functions that were fitted: {names}")
    if not isinstance(functions, Mapping):
        model._spec.names = names
    return model


def _decode_formula_state(
    model: LinearModel | LogisticRegression, record: Record, schema: Schema
) -> None:
    roles, skipped_count = model._spec.roles, record["skipped"]
    require_valid(roles.keys() == {*schema.numeric_columns, *schema.categories}, "profile")
    for key, (_, required_type) in roles.items():
        is_category = key in schema.categories
        require_valid(
            required_type in (None, ColumnType.CATEGORY if is_category else ColumnType.NUMBER),
            "profile",
        )
    require_valid(type(skipped_count) is int and skipped_count >= 0, "skipped")
    model._skipped_count = skipped_count


def _decode_logistic_result(
    model: LogisticRegression, record: Record, statistics: SufficientStatistics
) -> LogisticResult:
    first, second = record["classes"]
    require_valid(len({first, second}) == 2, "classes")
    keys = "deviance", "null_deviance", "cases"
    deviance, null_deviance, case_count = (decode_float(record["likelihood"][key]) for key in keys)
    saturated_loss = record["likelihood"]["saturated"]
    likelihood = Likelihood(
        deviance, null_deviance, case_count, saturated_loss and decode_float(saturated_loss)
    )
    require_valid(likelihood.case_count > 0, "likelihood")
    return LogisticResult(
        model._spec,
        statistics,
        model.ridge,
        likelihood,
        [first, second],
        _decode_data_moments(record),
    )


def _decode_data_moments(record: Record) -> Moments | None:
    return None if record["data_moments"] is None else decode_moments(record["data_moments"])


def _decode_curve(
    record: Record, schema: Schema, functions: UserFunctions | None
) -> NonlinearRegression:
    curve, values = record["curve"], record["solution"]
    start = dict(zip(record["names"], map(decode_float, record["start"]), strict=True))
    root = [list(map(decode_float, row)) for row in values["inverse_root"]]
    solution = CurveSolution(
        list(map(decode_float, values["parameters"])),
        root,
        decode_float(values["residual_length"]),
        decode_float(values["spread"]),
        values["exact_derivatives"] is True,
        list(map(decode_float, values["landmarks"][:2])),
    )
    lengths = {len(solution.parameters), len(root), *map(len, root)}
    require_valid(lengths == {len(start)} and all(map(any, root)), "solution")
    if isinstance(curve, str):
        model = NonlinearRegression(curve, start)
        model._result = CurveResult(model._spec, schema, solution, _decode_data_moments(record))
        return model
    if functions is None:
        raise ModelFileError(f"a file holds no code, so pass functions=[...] with {curve['name']}")
    with suppress(TypeError, ValueError):
        functions = functions.values() if isinstance(functions, Mapping) else functions
        [function] = [functions] if callable(functions) else functions
        model = NonlinearRegression(function, start)
        model._result = result = CurveResult(
            model._spec, schema, solution, _decode_data_moments(record)
        )
        if are_same_fingerprints(fingerprint_curve(result), curve["values"]):
            return model
    raise ModelFileError(f"this is not the function that was fitted: {curve['name']}")
