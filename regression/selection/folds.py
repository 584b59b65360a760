"""Assignment of a stream of rows to folds, of which only a summary is kept.

No assignment depends on how the rows are cut into chunks.
"""

import math
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import cycle
from typing import Protocol, Self

from regression.data.columns import ColumnType
from regression.data.frame import ModelFrame
from regression.errors import DataError
from regression.selection.shuffling import create_generator, draw_permutation

_PATTERN_ROWS = 1009  # the order of the folds repeats after about this many rows
_MAX_TRACKED_VALUES = 20_000  # cells of x, tracked to assign replicates to different folds
_BINS_PER_FOLD = 40


class FoldSummary(Protocol):
    """The summary of some rows: their sums, or their indices."""

    @property
    def row_count(self) -> int: ...
    def add(self, other: Self) -> Self: ...


class KFold[P: FoldSummary](ABC):
    def __init__(self, summarize: Callable[[ModelFrame], P], fold_count: int) -> None:
        self.summarize, self.fold_count = summarize, fold_count
        self.parts: dict[float, P] = {}

    @abstractmethod
    def assign_rows(self, frame: ModelFrame) -> Iterable[float]:
        """Return the key of the fold or bin that each row is assigned to."""

    def add_rows(self, frame: ModelFrame) -> None:
        rows_by_fold: defaultdict[float, list[int]] = defaultdict(list)
        for row, key in enumerate(self.assign_rows(frame)):
            rows_by_fold[key].append(row)
        for key, rows in rows_by_fold.items():
            _add_to_part(self.parts, key, self.summarize(frame.select_rows(rows)))

    def list_folds(self) -> list[P]:
        return [self.parts[key] for key in sorted(self.parts)]


class ShuffledKFold[P: FoldSummary](KFold[P]):
    """Each run of ``fold_count`` rows gives one row to every fold, in a seeded random order.

    So every fold covers the range of sorted data, none is in phase with a cycle in it, and as many
    folds as rows is leave-one-out. A replicate skips the folds that already have its sample, until
    all do. So no training set lacks a value of x that occurs twice. Likewise, a row skips a fold
    that has all the earlier rows of its level.
    """

    def __init__(self, summarize: Callable[[ModelFrame], P], fold_count: int, seed: int) -> None:
        super().__init__(summarize, fold_count)
        generator, folds = create_generator(seed), range(fold_count)
        runs = [
            draw_permutation(fold_count, generator) for _ in range(_PATTERN_ROWS // fold_count | 1)
        ]
        self._pattern = cycle([fold for run in runs for fold in sorted(folds, key=run.__getitem__)])
        self._skipped_folds: list[int] = []  # later rows take these first
        self._used_folds: dict[tuple[object, ...], set[int]] = {}
        self._folds_by_level: defaultdict[tuple[int, object], set[int]] = defaultdict(set)

    def assign_rows(self, frame: ModelFrame) -> Iterable[int]:
        columns = [column.values for column in frame.columns.values()] or [
            [0] * len(frame.row_indices)
        ]
        max_samples = _MAX_TRACKED_VALUES // len(columns)
        categories = [
            i for i, column in enumerate(frame.columns.values()) if not column.number_types
        ]
        for sample in zip(*columns):
            is_tracked = len(self._used_folds) < max_samples or sample in self._used_folds
            if not (is_tracked or categories or self._skipped_folds):  # most rows of a long table
                yield next(self._pattern)
                continue
            excluded_folds = used_folds = self._used_folds.get(sample) or set()
            if is_tracked:
                self._used_folds[sample] = used_folds
            level_folds = [self._folds_by_level[index, sample[index]] for index in categories]
            for folds in level_folds:
                if len(folds) == 1 and len(excluded_folds | folds) < self.fold_count:
                    excluded_folds = excluded_folds | folds
            fold = self._take_fold(excluded_folds)
            for folds in used_folds, *level_folds:
                folds.add(fold)
            if len(used_folds) == self.fold_count:
                used_folds.clear()
            yield fold

    def _take_fold(self, excluded_folds: set[int]) -> int:
        for fold in self._skipped_folds:
            if fold not in excluded_folds:
                self._skipped_folds.remove(fold)
                return fold
        while (fold := next(self._pattern)) in excluded_folds:
            self._skipped_folds.append(fold)
        return fold


class BlockedKFold[P: FoldSummary](KFold[P]):
    """Each fold is a contiguous range of one column, with about as many rows as the others.

    A time series is autocorrelated, so a row must not be scored by a fit to its neighbours. The
    range is not known in advance: rows go into bins, which widen whenever there are too many.
    """

    def __init__(
        self, summarize: Callable[[ModelFrame], P], fold_count: int, column_index: int
    ) -> None:
        super().__init__(summarize, fold_count)
        self._column_index = column_index
        self._exponent = -1074  # a bin is 2^exponent wide, and at first holds a single float

    def assign_rows(self, frame: ModelFrame) -> Iterable[float]:
        values = list(frame.columns.values())[self._column_index].to_floats()
        occupied_values = {*values, *self.parts}

        def has_few_bins(exponent: int) -> bool:
            edges = {_get_bin_edge(value, exponent) for value in occupied_values}
            return len(edges) <= _BINS_PER_FOLD * self.fold_count

        if not has_few_bins(self._exponent):
            self._exponent += bisect_left(range(self._exponent, 1023), True, key=has_few_bins)
            narrow_bins, self.parts = self.parts, {}
            for edge, part in narrow_bins.items():
                _add_to_part(self.parts, _get_bin_edge(edge, self._exponent), part)
        return [_get_bin_edge(value, self._exponent) for value in values]

    def list_folds(self) -> list[P]:
        bins = super().list_folds()
        folds: dict[float, P] = {}
        total, cumulative_count = sum(part.row_count for part in bins), 0
        for part in bins:  # a bin joins the fold in which its middle row falls
            count = part.row_count
            _add_to_part(
                folds, (2 * cumulative_count + count) * self.fold_count // (2 * total), part
            )
            cumulative_count += count
        return list(folds.values())


def create_folds[P: FoldSummary](
    summarize: Callable[[ModelFrame], P],
    frame: ModelFrame,
    count: int,
    seed: int,
    spans: bool | None,
) -> KFold[P]:
    """With ``spans``, which is the default if ``frame`` has dates, the folds are contiguous.

    They are ranges of the dates, or else of the first numeric column.
    """
    types = [column.type for column in frame.columns.values()]
    if not (ColumnType.DATE in types if spans is None else spans):
        return ShuffledKFold(summarize, count, seed)
    numeric = [i for i, column_type in enumerate(types) if column_type is not ColumnType.CATEGORY]
    if not numeric:
        raise DataError("spans=True needs a column of dates or numbers")
    index = types.index(ColumnType.DATE) if ColumnType.DATE in types else numeric[0]
    return BlockedKFold(summarize, count, index)


def _get_bin_edge(value: float, exponent: int) -> float:
    """Return the edge that is nearer to 0."""
    return value - math.fmod(value, 2.0**exponent)


def _add_to_part[P: FoldSummary](parts: dict[float, P], key: float, part: P) -> None:
    parts[key] = parts[key].add(part) if key in parts else part
