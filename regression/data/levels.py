"""The levels of a category, and their order.

A level is text, whatever its input type. So 2020, 2020.0 and "2020" are one level, and a model
that was fitted to a file can predict for a data frame.

>>> create_levels("dose", map(format_level, [10, 2.50, "control"])).list_in_order()
['2.5', '10', 'control']
"""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from matrices.scalars.conversion import convert_to_entry
from matrices.scalars.float32_adapter import Float16, Float32
from regression.data.columns import Values
from regression.data.times import Date, Duration, convert_to_days, format_date
from regression.errors import DataError

MAX_LEVELS = 500


class Levels(NamedTuple):
    observed_levels: tuple[str, ...]  # sorted
    declared_order: tuple[str, ...]  # of a categorical column, unless that is the sorted order

    def merge(self, other: Levels, name: str) -> Levels:
        shorter_order, longer_order = sorted([self.declared_order, other.declared_order], key=len)
        shared_levels = set(shorter_order)
        if tuple(level for level in longer_order if level in shared_levels) != shorter_order:
            raise DataError(
                f"cannot merge rows that order the levels of {name!r} in two ways: "
                f"{list(shorter_order)!r:.100} and {list(longer_order)!r:.100}"
            )
        return create_levels(name, self.observed_levels + other.observed_levels, longer_order)

    def list_in_order(self) -> list[str]:
        """Return the observed levels, with the reference level first."""
        indices = {level: index for index, level in enumerate(self.declared_order)}
        return sorted(self.observed_levels, key=lambda level: indices.get(level, len(indices)))


def create_levels(name: str, observed_levels: Iterable[str], order: Sequence[str] = ()) -> Levels:
    distinct_levels = set(observed_levels)
    if len(distinct_levels) > MAX_LEVELS:
        examples = ", ".join(f"{level!r:.30}" for level in sorted(distinct_levels)[:3])
        raise DataError(
            f"the column {name!r} has more than {MAX_LEVELS} levels, which is the limit: "
            f"{examples} and so on. If it only identifies the rows, leave it out of the formula"
        )
    is_sorted = list(order) == sorted(order, key=_get_sort_key)
    return Levels(
        tuple(sorted(distinct_levels, key=_get_sort_key)), () if is_sorted else tuple(order)
    )


def _get_sort_key(level: str) -> tuple[float, str]:
    """Numbers sort by value, and then words by their characters."""
    number = parse_level_number(level)
    return math.inf if number is None else float(number), level


def parse_level_number(level: str) -> Decimal | None:
    """Return the number that ``level`` spells, as 02 and 2.0 both spell 2, or None."""
    with suppress(ValueError, ArithmeticError):
        return Decimal(level) if math.isfinite(float(level)) else None
    return None


def find_spellings(level: str, levels: Iterable[str]) -> list[str]:
    """Return those of ``levels`` that spell the same number as ``level``."""
    number = parse_level_number(level)
    return [] if number is None else [x for x in levels if parse_level_number(x) == number]


def is_boolean(value: object) -> bool:
    return type(value).__name__ in ("bool", "bool_")  # Python's, or NumPy's


def format_levels(values: Values) -> Sequence[str]:
    types = set(map(type, values))
    if types == {str}:
        return values
    if len(types) == 1 and types <= {int, float, bool, Decimal}:
        return list(map({value: format_level(value) for value in set(values)}.__getitem__, values))
    return list(map(format_level, values))


def format_level(value: object) -> str:
    if isinstance(value, str) or is_boolean(value):
        return str(value)
    value = convert_to_days(value)
    if type(value) is Date:
        return format_date(value)
    number = convert_to_entry(value)
    if type(number) not in (int, float, Float32, Float16, Decimal, Fraction, Duration):
        return str(value)
    if not -(10**100) < number < 10**100:
        raise DataError("a number that serves as a level must be finite, and below 1e100")
    if number == int(number):
        return str(int(number))
    digits = {Float32: 7, Float16: 4}.get(type(number))  # more would show the rounding of 0.1
    return f"{number:.{digits}g}" if digits else repr(float(number))
