"""A bounded sample of the rows of a stream, for a plot."""

import random
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

type Chunk = Mapping[str, Sequence[Any]]

_MAX_CELLS = 100_000


class ReservoirSample:
    """Every row, or a seeded random sample if there are too many.

    Every n-th row could be in phase with a cycle, and miss whole levels of x.
    """

    def __init__(self, names: list[str]) -> None:
        self.columns: dict[str, list[Any]] = {name: [] for name in names}
        self.size, self.seen_count = _MAX_CELLS // len(self.columns), 0
        self._generator = random.Random(0)

    def add_rows(self, chunk: Chunk, weights: Sequence[object] | None) -> None:
        """Rows of weight 0 are no part of the fit, so they are skipped."""
        for row in range(len(next(iter(chunk.values())))):
            if weights and not weights[row]:
                continue
            index, self.seen_count = self.seen_count, self.seen_count + 1
            if index >= self.size:
                index = int(self._generator.random() * self.seen_count)
            if index < self.size:
                for name, values in self.columns.items():
                    value = chunk[name][row]
                    values[index : index + 1] = [float(value) if type(value) is Decimal else value]
