"""A column of short decimal numbers from a table, which becomes integers without any Decimal."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from itertools import repeat
from operator import mul
from typing import Any

from regression.data.arrays import TypedValues
from regression.data.precision import MAX_EXACT_INPUT_DIGITS


class FixedPointValues(TypedValues):
    """A sequence of Decimals. ``floats`` times 10^``decimal_count`` are within 0.5 of integers."""

    number_type = Decimal

    def __init__(self, cells: list[str], floats: list[float], decimal_count: int) -> None:
        self._cells, self.floats, self.decimal_count = cells, floats, decimal_count

    def __len__(self) -> int:
        return len(self._cells)

    def __iter__(self) -> Iterator[Decimal]:
        return map(Decimal, self._cells)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, int):
            return Decimal(self._cells[index])
        if index.indices(len(self)) == (0, len(self), 1):
            return self
        return FixedPointValues(self._cells[index], self.floats[index], self.decimal_count)

    @cached_property
    def range(self) -> tuple[float, float]:
        return min(self.floats), max(self.floats)

    @cached_property
    def integers(self) -> list[int]:
        return list(map(float.__round__, map(mul, self.floats, repeat(10.0**self.decimal_count))))


def parse_decimals(text: str) -> FixedPointValues | list[Decimal]:
    """``text`` is valid numbers with decimal points, separated by white space."""
    cells, decimal_count = text.split(), 0
    while match := re.search(rf"\.[0-9]{{{decimal_count + 1},}}", text):
        decimal_count = len(match[0]) - 1
    if cells and decimal_count <= MAX_EXACT_INPUT_DIGITS and "e" not in text and "E" not in text:
        values = FixedPointValues(cells, list(map(float, cells)), decimal_count)
        if max(map(abs, values.range)) < 10 ** (MAX_EXACT_INPUT_DIGITS - decimal_count):
            return values
    return list(map(Decimal, cells))
