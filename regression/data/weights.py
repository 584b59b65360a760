"""Weighting rules, for a variance that grows with x. A weight is 1 / variance.

>>> rule = parse_rule("1/x^2", ["dose"])
>>> str(rule), rule.compute_weights(Column([1, 2, 10], {int}), range(3)).values
('1/dose^2', [1.0, 0.25, 0.01])
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from regression.data.columns import Column, Ratios
from regression.errors import RegressionError, RowError


class WeightRule(NamedTuple):
    """The weight is 1 / column^power."""

    column: str
    power: int

    def __str__(self) -> str:
        return f"1/{self.column}" if self.power == 1 else f"1/{self.column}^{self.power}"

    def compute_variances(self, column: Column) -> Ratios:
        """Return 1 / weight. This takes any x, since a new observation may lie at 0 or below."""
        integers, denominator = column.to_ratios()
        return [abs(value) ** self.power for value in integers], denominator**self.power

    def compute_weights(self, column: Column, row_indices: Sequence[int]) -> Column:
        """Return floats, because the common denominator of exact weights grows without bound."""
        variances, denominator = self.compute_variances(column)
        weights = []
        for row, value, variance in zip(row_indices, column.values, variances):
            try:
                weight = denominator / variance
            except ArithmeticError:
                weight = math.inf
            if not 1e-305 < weight < math.inf or (value < 0 and self.power % 2):
                raise RowError(
                    row,
                    f"the rule {self} gives no usable weight for {self.column} = {value}; "
                    "leave that row out, or give each row its weight",
                )
            weights.append(weight)
        return Column(weights, {float})


def parse_rule(text: str, names: Sequence[str]) -> WeightRule:
    """``names`` are those of the numeric columns. A single column is also called x."""
    columns = {"x": names[0]} if len(names) == 1 else {}
    columns |= {spelling: name for name in names for spelling in (name.strip(), f"`{name}`")}
    if text.replace(" ", "").startswith("1/"):
        divisor = text.partition("/")[2].strip()
        if divisor in columns:
            return WeightRule(columns[divisor], 1)
        for square_suffix in ("^2", "**2", "²"):
            if (base := divisor.removesuffix(square_suffix).strip()) in columns:
                return WeightRule(columns[base], 2)
    if not names:
        raise RegressionError(f"{text!r:.60} is no column, and a rule needs a numeric term")
    example = "x" if len(names) == 1 else names[0]
    raise RegressionError(
        f"{text!r:.60} is no weighting rule. Write '1/{example}' or '1/{example}^2', "
        f"with one of the columns {', '.join(map(repr, names))}"
    )
