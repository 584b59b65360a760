"""The caller's columns while a frame is built: rows are dropped, and each column gets its type."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import compress

from matrices import containers
from regression.data.adapters import list_values, require_same_index
from regression.data.arrays import TypedValues
from regression.data.columns import (
    Column,
    ColumnType,
    UnitValues,
    Values,
    is_missing,
    read_numbers,
    select_values,
)
from regression.data.levels import find_spellings, format_level, format_levels, is_boolean
from regression.data.names import quote_name
from regression.data.times import Date
from regression.errors import DataError, NotNumericError, RowError
lazy from regression.data.literals import is_literal

_MISSING_ADVICE = "leave that row out, as dropna() does, or give it a weight of 0"


class Source:
    """One column of the caller. ``row_indices`` are those of its remaining values."""

    def __init__(self, name: str, container: object) -> None:
        self.name, self.container = name, container
        self.values: Values = container if type(container) is list else list_values(container, name)
        self.is_categorical = container is not self.values and containers.is_categorical(container)
        self.row_indices: Sequence[int] = range(len(self.values))

    def find_missing_rows(self) -> list[int]:
        values = self.values
        types = set() if isinstance(values, TypedValues) else set(map(type, values))
        if types <= {int, bool, Date} or (types == {str} and all(map(str.strip, set(values)))):
            return []
        predicate: Callable[..., bool] = is_missing
        if types == {float} or types == {Decimal}:
            predicate = math.isnan if float in types else Decimal.is_nan
        return list(compress(range(len(values)), map(predicate, values)))

    def is_category(self) -> bool:
        """Text among numbers is an error, because one "n/a" would make each number a level."""
        if self.is_categorical:
            return True
        values = self.values[:1] if isinstance(self.values, TypedValues) else self.values
        examples = dict(zip(map(type, values), values)).values()
        are_levels = [isinstance(value, str) or is_boolean(value) for value in examples]
        if any(are_levels) and (not all(are_levels) or any(map(_is_numeric, set(values)))):
            advice = f", or write C({quote_name(self.name)}) if they are all levels"
            raise NotNumericError(self._describe_text() + advice)
        return any(are_levels)

    def read_numbers(self) -> Column:
        container = self.container
        if self.is_categorical:
            raise NotNumericError(
                f"{self.name} holds categories, but must hold numbers. Fit it as a term of a "
                "formula, or convert it to numbers if they are amounts"
            )
        column = read_numbers(
            self.values, lambda i: f"{self.name} in row {self.row_indices[i]}", _MISSING_ADVICE
        )
        return column._replace(unit=container.unit) if type(container) is UnitValues else column

    def read_levels(self, fitted_levels: Sequence[str] = ()) -> Column:
        """A number has no spelling of its own, so it takes that of ``fitted_levels``."""
        order = list(map(format_level, containers.get_declared_categories(self.container)))
        levels = format_levels(self.values)
        if fitted_levels and not any(isinstance(value, str) for value in self.values):
            spellings = {level: find_spellings(level, fitted_levels) for level in {*levels, *order}}
            level_replacements = {
                old: new[0] if len(new) == 1 else old for old, new in spellings.items()
            }
            levels = [level_replacements[level] for level in levels]
            order = [level_replacements[x] for x in order]
        return Column(levels, set(), ColumnType.CATEGORY, None, order)

    def read_labels(self) -> Column:
        """Return class labels, which keep their types."""
        labels = list(self.values)
        if not {int, float, bool, str}.issuperset(map(type, labels)):
            for row, label in zip(self.row_indices, labels):
                if not containers.is_scalar(label):
                    raise RowError(row, f"{self.name} must be one label, not {label!r:.60}")
        if missing_rows := self.find_missing_rows():
            raise RowError(
                self.row_indices[missing_rows[0]], f"{self.name} is missing; {_MISSING_ADVICE}"
            )
        order = containers.get_declared_categories(self.container)
        return Column(labels, set(), ColumnType.CATEGORY, None, order)

    def _describe_text(self) -> str:
        def find_example(predicate: Callable[[object], bool]) -> str:
            rows = zip(self.row_indices, self.values)
            return next(
                (f"{value!r:.40} in row {row}" for row, value in rows if predicate(value)), ""
            )

        if word := find_example(lambda value: not _is_numeric(value)):
            problem = f"mixes words and numbers: {word}, but {find_example(_is_numeric)}. Correct"
        else:
            text = find_example(lambda value: isinstance(value, str))
            problem = f"holds numbers or dates as text, such as {text}. Convert"
        return f"the column {self.name!r} {problem} those values"


def _is_numeric(value: object) -> bool:
    """Return whether ``value`` is a number or a time, or the text of one."""
    if not isinstance(value, str):
        return not is_boolean(value)
    return any(map(str.isdigit, value)) and is_literal(value)


def require_aligned(sources: Sequence[Source]) -> None:
    last = sources[-1]
    for source in sources:
        if len(source.values) != len(last.values):
            raise DataError(
                f"the lengths differ: {source.name} has {len(source.values)} rows, "
                f"but {last.name} has {len(last.values)}"
            )
    if others := [source for source in sources if type(source.container) is not list]:
        require_same_index((f"{s.name} (column {i})", s.container) for i, s in enumerate(others))


def drop_rows(sources: Sequence[Source], rows: Values) -> int:
    """Remove ``rows`` from all ``sources``, and return their number."""
    if dropped_indices := set(rows):
        kept_indices = [row for row in range(len(sources[0].values)) if row not in dropped_indices]
        row_indices = select_values(sources[0].row_indices, kept_indices)
        for source in sources:
            source.values = select_values(source.values, kept_indices)
            source.row_indices = row_indices
    return len(dropped_indices)
