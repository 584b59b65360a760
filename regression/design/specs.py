"""Specifications of linear predictors. Each builds the design for the columns of a schema."""

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import compress, islice

from regression.data.columns import Column
from regression.data.frame import MAX_COLUMNS, FrameSpec, ModelFrame
from regression.data.schema import Ranges, Schema
from regression.design.functions import (
    Fingerprint,
    UserFunction,
    UserFunctions,
    are_same_fingerprints,
    compute_fingerprint,
    estimate_function_errors,
    evaluate_function,
    zip_samples,
)
from regression.design.terms import Design, Feature, Term, Variable, create_power_term
from regression.errors import DataError, RegressionError
lazy from regression.design.expressions import Expression

_PROBED_ROWS = 50  # at each end of a chunk, for the rounding error of a basis function
_MAX_TO_MEDIAN_ERROR = 4


class LinearSpec(FrameSpec):
    """One coefficient for each column."""

    response_transform: Expression | None = None

    def __init__(self, has_intercept: bool) -> None:
        self.has_intercept = has_intercept

    def build_design(self, schema: Schema) -> Design:
        terms = [create_power_term(name, 1) for name in schema.numeric_columns]
        return Design(terms, self.has_intercept)

    def find_difference(self, other: LinearSpec, schemas: list[Schema]) -> str | None:
        """Return why the sums of ``other`` do not add to ours, for fits with these ``schemas``."""
        return None


class PolynomialSpec(LinearSpec):
    def __init__(self, has_intercept: bool, degree: int) -> None:
        self.has_intercept, self.degree = has_intercept, degree

    def build_design(self, schema: Schema) -> Design:
        if len(names := list(schema.numeric_columns)) != 1:
            raise DataError(f"x has {len(names)} columns, but the model takes 1")
        return Design([create_power_term(names[0], self.degree)], self.has_intercept)

    def find_difference(self, other: LinearSpec, schemas: list[Schema]) -> str | None:
        return None if vars(other) == vars(self) else "their terms differ"


class BasisSpec(LinearSpec):
    """One coefficient for each function, which gets the columns by position."""

    def __init__(self, has_intercept: bool, functions: UserFunctions) -> None:
        if not isinstance(functions, Iterable):
            raise RegressionError("pass a list of functions, or a mapping of names to functions")
        source = functions.values() if isinstance(functions, Mapping) else functions
        self.has_intercept, self.functions = has_intercept, list(islice(source, MAX_COLUMNS + 1))
        if not 1 <= len(self.functions) <= MAX_COLUMNS or not all(map(callable, self.functions)):
            raise RegressionError(f"a basis is 1 to {MAX_COLUMNS:,} functions")
        names = [getattr(function, "__name__", "") for function in self.functions]
        self.names = [
            name if name.isidentifier() and names.count(name) == 1 else f"f{index}"
            for index, name in enumerate(names)
        ]
        if isinstance(functions, Mapping):
            self.names = list(map(str, functions))

    def build_design(self, schema: Schema) -> Design:
        terms, evaluators = [], {}
        for index, (name, function) in enumerate(zip(self.names, self.functions)):
            variable = Variable("function", str(index))  # so that merged models may differ in names
            feature: Feature = ((variable, 1),)
            terms.append(Term(name, {feature: name}, [feature], [frozenset(feature)]))
            evaluators[variable] = partial(_evaluate_basis_function, name, function)
        return Design(terms, self.has_intercept, evaluators)

    def compute_fingerprints(self, ranges: Ranges) -> list[Fingerprint]:
        return [compute_fingerprint(function, ranges) for function in self.functions]

    def has_fingerprints(self, fingerprints: list[Fingerprint], ranges: Ranges) -> bool:
        computed_fingerprints = self.compute_fingerprints(ranges)
        return len(computed_fingerprints) == len(fingerprints) and all(
            map(are_same_fingerprints, computed_fingerprints, fingerprints)
        )

    def find_difference(self, other: LinearSpec, schemas: list[Schema]) -> str | None:
        column_orders = {
            tuple(schema.numeric_columns): None for schema in schemas if schema.has_names
        }
        if len(column_orders) > 1:
            first, second = map(list, column_orders)
            return f"the functions get a row by position, but the columns are {first} and {second}"
        has_same_functions = isinstance(other, BasisSpec) and all(
            self.has_fingerprints(other.compute_fingerprints(ranges), ranges)
            for ranges in [schema.ranges for schema in schemas] or [{"x": (0.5, 2.0)}]
        )
        return None if has_same_functions else "their terms differ"


def _evaluate_basis_function(name: str, function: UserFunction, frame: ModelFrame) -> Column:
    def call_function(sample: tuple[float, ...] | float) -> object:
        try:
            return function(sample)
        except TypeError:  # a table gives Decimals, which do not mix with floats
            return function(
                tuple(map(float, sample)) if isinstance(sample, tuple) else float(sample)
            )

    def estimate_error() -> float:
        """The median ignores a few rows beside a singularity, where a function is often guarded."""
        nonzero_samples = list(compress(samples, column.values))
        probed_samples = (
            nonzero_samples[:_PROBED_ROWS] + nonzero_samples[_PROBED_ROWS:][-_PROBED_ROWS:]
        )
        errors = sorted(estimate_function_errors(function, probed_samples))
        return _MAX_TO_MEDIAN_ERROR * errors[(len(errors) - 1) // 2] if errors else 0.0

    samples = zip_samples([column.values for column in frame.columns.values()])
    column = evaluate_function(
        call_function,
        samples,
        frame.row_indices,
        lambda sample: f"{name} has no value at x = {sample}",
    )
    is_rounded = any(issubclass(number_type, float) for number_type in column.number_types)
    return column._replace(estimate_error=estimate_error) if is_rounded else column
