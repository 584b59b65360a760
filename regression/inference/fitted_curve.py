"""A fit as a function of its one numeric column, and a grid on which to examine it."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from regression.data.columns import Column, ColumnType
from regression.data.frame import ModelFrame
from regression.data.interpolation import interpolate
from regression.errors import RowError
from regression.inference.result import Result

_GOLDEN_RATIO = (5**0.5 - 1) / 2  # its multiples are never in phase with a cycle


class FittedCurve:
    """``levels`` has a level for each category of a formula."""

    def __init__(self, result: Result, levels: Mapping[str, str] | None = None) -> None:
        self.result, self.levels = result, levels or {}
        [(self.name, (self.low, self.high))] = result.schema.ranges.items()

    def create_frame(self, x: list[float]) -> ModelFrame:
        columns = {self.name: Column(x, {float})}
        for name, level in self.levels.items():
            columns[name] = Column([level] * len(x), set(), ColumnType.CATEGORY)
        return ModelFrame(columns, range(len(x)))

    def evaluate(self, x: list[float]) -> dict[float, Fraction]:
        """Return the exact value before any inverse link, for each ``x`` that has a value."""
        if not x:
            return {}
        try:
            numerators, denominator = self.result.predict_exactly(self.create_frame(x))
        except RowError:
            middle_index = len(x) // 2
            return (
                self.evaluate(x[:middle_index]) | self.evaluate(x[middle_index:])
                if middle_index
                else {}
            )
        return {point: Fraction(value, denominator) for point, value in zip(x, numerators)}

    def create_grid(
        self, low: float, high: float, step_count: int, extra: Iterable[float] = ()
    ) -> list[float]:
        """Return a nonuniform grid, refined around each endpoint and each extreme point."""
        grid_fractions = ((i + i * _GOLDEN_RATIO % 1 / 2) / step_count for i in range(step_count))
        points = {
            low,
            high,
            *extra,
            *(interpolate(low, high, fraction) for fraction in grid_fractions),
        }
        step = high / step_count - low / step_count
        offsets = [0, *(sign * step / 3**power for power in range(20) for sign in (-1, 1))]
        for extreme_point in {low, high, *self.result.list_extreme_points()}:
            points.update(extreme_point + offset for offset in offsets)
        return sorted(x for x in points if low <= x <= high)
