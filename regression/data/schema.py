"""What a model keeps of its rows besides their sums: columns, types, ranges and weighting."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from operator import methodcaller
from typing import NamedTuple

from regression.data.columns import Column, ColumnType, describe_types
from regression.data.levels import Levels, find_spellings, format_level, parse_level_number
from regression.data.weights import WeightRule
from regression.errors import ColumnTypeError, DataError, RowError

type Interval = tuple[float, float]
type Ranges = dict[str, Interval]

LOG_WEIGHT_SCALE = 2**60  # logarithms of weights are summed as multiples of its reciprocal
_TYPE_ADVICE = {
    ColumnType.DATE: "; pass dates: 2005-01-01 in the command, or datetime.date(2005, 1, 1)",
    ColumnType.DURATION: "; pass durations: 1:30:00 in the command, or datetime.timedelta(days=2)",
}


class ColumnTypeSpec(NamedTuple):
    """The types that a fitted column accepts, and its unit."""

    type: ColumnType
    unit: str | None

    def require_compatible(self, name: str, other: ColumnTypeSpec | Column) -> None:
        """Numbers without a sign are compatible with any unit."""
        if not self.type & other.type:
            raise ColumnTypeError(
                f"{name!r} was fitted as {describe_types(self.type)}, but is given as "
                f"{describe_types(other.type)}{_TYPE_ADVICE.get(self.type, '')}"
            )
        if self.unit and other.unit and self.unit != other.unit:
            raise ColumnTypeError(
                f"{name!r} was fitted in {self.unit}, but is given in {other.unit}"
            )

    def merge(self, other: ColumnTypeSpec, name: str) -> ColumnTypeSpec:
        self.require_compatible(name, other)
        return ColumnTypeSpec(self.type | other.type, self.unit or other.unit)


class NumericColumn(NamedTuple):
    quantity: ColumnTypeSpec
    low: float
    high: float

    def merge(self, other: NumericColumn, name: str) -> NumericColumn:
        low, high = min(self.low, other.low), max(self.high, other.high)
        return NumericColumn(self.quantity.merge(other.quantity, name), low, high)


class Schema(NamedTuple):
    row_count: int
    numeric_columns: dict[str, NumericColumn]
    categories: dict[str, Levels]
    has_names: bool  # if not, the columns are called x, or x0, x1 and so on
    response_name: str | None
    response: ColumnTypeSpec
    rule: WeightRule | None
    common_weight: Fraction | None  # if all rows have the same; it is 1 without weights
    log_weight_sum: int  # for the likelihood

    @property
    def ranges(self) -> Ranges:
        return {name: (column.low, column.high) for name, column in self.numeric_columns.items()}

    @property
    def date_columns(self) -> list[str]:
        columns = self.numeric_columns.items()
        return [name for name, column in columns if ColumnType.DATE in column.quantity.type]

    def require_compatible(self, columns: Mapping[str, Column], rows: Sequence[int]) -> None:
        """Reject ``columns`` with another type, unit or level than the fitted ones."""
        for name, fitted_column in self.numeric_columns.items():
            fitted_column.quantity.require_compatible(name, columns[name])
        for name, levels in self.categories.items():
            if unknown_levels := set(columns[name].values).difference(levels.observed_levels):
                row, level = next(
                    p for p in zip(rows, columns[name].values) if p[1] in unknown_levels
                )
                known_levels_text = ", ".join(map(repr, levels.list_in_order()))
                problem = f"{name} is {level!r:.60}, a level that was not fitted"
                advice = ""
                if equivalent_levels := find_spellings(level, levels.observed_levels):
                    advice = f". If it means {equivalent_levels[0]!r}, write it so"
                    is_canonical = equivalent_levels[0] == format_level(parse_level_number(level))
                    advice += ", or give --levels numbers" * is_canonical
                raise RowError(row, f"{problem}. They are {known_levels_text:.300}{advice}")

    def merge(self, other: Schema) -> Schema:
        """Return the schema of both sets of rows."""
        for first, second in (self, other), (other, self):
            if name := min(first.numeric_columns.keys() & second.categories.keys(), default=None):
                raise DataError(
                    f"the column {name!r} holds numbers in some rows, but levels such as "
                    f"{second.categories[name].observed_levels[0]!r:.40} in others. Correct those "
                    "values, or put it inside C() if they are all levels"
                )
        if self.numeric_columns.keys() != other.numeric_columns.keys():
            raise DataError(
                f"cannot merge rows of the columns {list(self.ranges)} and {list(other.ranges)}"
            )
        if len({self.response_name, other.response_name} - {None}) > 1:
            raise DataError(
                f"cannot merge rows whose y is {self.response_name!r} with rows whose y is "
                f"{other.response_name!r}; if they are the same, rename one"
            )
        if self.rule != other.rule:
            raise DataError(
                f"cannot merge rows that have the weighting rule {self.rule or other.rule} "
                "with rows that are weighted in another way"
            )
        return Schema(
            self.row_count + other.row_count,
            {n: c.merge(other.numeric_columns[n], n) for n, c in self.numeric_columns.items()},
            {n: levels.merge(other.categories[n], n) for n, levels in self.categories.items()},
            self.has_names or other.has_names,
            self.response_name or other.response_name,
            self.response.merge(other.response, self.response_name or "y"),
            self.rule,
            self.common_weight if self.common_weight == other.common_weight else None,
            self.log_weight_sum + other.log_weight_sum,
        )

    def rename_columns(self, names: Mapping[str, str]) -> Schema:
        return self._replace(
            numeric_columns={names[name]: column for name, column in self.numeric_columns.items()},
            has_names=True,
            rule=self.rule and WeightRule(names[self.rule.column], self.rule.power),
        )


def describe_weights(weights: Column) -> tuple[Fraction | None, int]:
    """Return the common weight and the sum of the logarithms.

    Each logarithm is rounded separately, so that the sum does not depend on the order.
    """
    total, get_ratio = 0, methodcaller("as_integer_ratio")
    for numerator, denominator in map(get_ratio, weights.values):
        total += round((math.log(numerator) - math.log(denominator)) * LOG_WEIGHT_SCALE)
    first = get_ratio(next(iter(weights.values)))
    has_common_weight = all(map(first.__eq__, map(get_ratio, weights.values)))
    return Fraction(*first) if has_common_weight else None, total
