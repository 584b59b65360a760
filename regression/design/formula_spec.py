"""The specification of a model that is written as a formula."""

from typing import Self

from regression.data.adapters import Names, split_columns
from regression.data.columns import Column, ColumnType
from regression.data.frame import ModelFrame
from regression.data.names import suggest_name
from regression.data.schema import Schema
from regression.design.contrasts import FormulaDesign
from regression.design.formula import Formula
from regression.design.specs import LinearSpec
from regression.design.terms import Variable
from regression.design.tokens import require_unambiguous_pi
from regression.design.transforms import evaluate_transform
from regression.errors import DataError, RegressionError


class FormulaSpec(LinearSpec):
    is_formula = True
    predictors: list[str]

    def __init__(self, text: str) -> None:
        self.formula = formula = Formula(text)
        self.has_intercept, self.response_name = formula.has_intercept, formula.response.name
        factors = dict.fromkeys(factor for term in formula.terms for factor in term)
        self.predictors = formula.list_columns(factors)
        self.response_columns = formula.list_columns([formula.response])
        direct_columns = formula.list_columns(f for f in factors if f.kind != "category")
        numeric = {f.name for f in factors if f.powers != (1,)}.union(
            *(formula.expressions[f.name].numeric_names for f in factors if f.is_computed)
        )
        if formula.response.is_computed:
            self.response_transform = transform = formula.expressions[formula.response.name]
            self.response_categories = set(self.response_columns) - transform.numeric_names
        # A column may serve both as numbers and as levels, and then needs two keys in the frame.
        self.keys = {
            f: str(f) if f.kind == "category" and f.name in direct_columns else f.name
            for f in factors
        }
        self.roles = {
            **{
                name: (name, ColumnType.NUMBER if name in numeric else None)
                for name in direct_columns
            },
            **{
                k: (f.name, ColumnType.CATEGORY)
                for f, k in self.keys.items()
                if f.kind == "category"
            },
        }

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return FormulaSpec, (self.formula.text,)

    def expand_dot(self, data: object, weights: object) -> Self:
        if not self.formula.has_dot:
            return self
        if (names := split_columns(data)[0]) is None:
            raise DataError("a formula with a dot needs named columns, such as a data frame")
        excluded_names = set(self.response_columns)
        if isinstance(weights, str) and weights not in self.formula.column_tokens:
            excluded_names.add(weights)
        return type(self)(self.formula.expand_dot([n for n in names if n not in excluded_names]))

    def select_predictors(self, available_names: Names) -> Names:
        require_unambiguous_pi(self.formula.tokens, available_names or ())
        return self.predictors

    def create_missing_column_error(self, name: str, available_names: list[str]) -> RegressionError:
        names_text = ", ".join(map(repr, available_names))
        hint = suggest_name(name, available_names) or f"; the data have {names_text:.300}"
        if name.title() in ("True", "False"):
            hint = f'; for a level, write "{name.title()}" in quotes'
        return self.formula.column_tokens[name].create_error(f"there is no column {name!r}{hint}")

    def evaluate_response(self, frame: ModelFrame) -> Column:
        if (expression := self.response_transform) is None:
            return frame.columns[self.formula.response.name]
        column = evaluate_transform(expression, frame)
        return Column(list(map(int, column.values)), {int}) if expression.is_comparison else column

    def build_design(self, schema: Schema) -> FormulaDesign:
        levels = {key: category.list_in_order() for key, category in schema.categories.items()}
        design = FormulaDesign(self.formula, self.keys, levels)
        for name, column in schema.numeric_columns.items():
            design.magnitudes[Variable("column", name)] = max(-column.low, column.high)
        return design

    def find_difference(self, other: LinearSpec, schemas: list[Schema]) -> str | None:
        signatures = [
            (spec.formula.response, spec.formula.terms, spec.has_intercept, spec.formula.references)
            for spec in (self, other)
            if isinstance(spec, FormulaSpec)
        ]
        return None if signatures[:1] == signatures[1:] else "their formulas differ"
