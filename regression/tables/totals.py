"""Rows that are totals or averages of other rows.

A row is certainly one if it has such a label, agrees with the numbers above it, and closes its
group or the table. Any other row with such a label is ambiguous. So is a named row at either end
whose numbers summarize the rest, since its name may be a word of another language, or a region.
"""

import re
from collections import Counter, deque
from collections.abc import Sequence
from decimal import Context, Decimal, localcontext
from math import isqrt
from typing import Any

from regression.data.arrays import collect_types
from regression.data.fixed_point import FixedPointValues
from regression.data.literals import is_literal
from regression.tables.cells import CellError
from regression.tables.records import Record, get_cells

type Sums = list[tuple[Decimal, int]]  # the sum and the count of each column
type Words = frozenset[str]

_MAX_LABEL_LENGTH = 60
_MAX_GROUPS = 20  # a subtotal may include this many earlier ones
_MAX_DATA_LABELS = 1000


def _create_vocabulary(text: str) -> Words:
    return frozenset(text.casefold().split())


_TOTALS = _create_vocabulary(
    "total totals subtotal subtotals sum totaux totale totali totales totaal subtotaal totalt "
    "summe gesamt insgesamt gesamtsumme gesamtergebnis zwischensumme somme suma summa somma razem "
    "ogółem celkem spolu összesen yhteensä ukupno toplam jumlah tổng σύνολο итого итог всего "
    "сумма разом всього المجموع الإجمالي कुल รวม 合計 小計 総計 總計 合计 小计 总计 합계 소계 총계"
)
_SUMMARIES = _TOTALS | _create_vocabulary(
    "average averages avg mean median all overall minimum maximum stdev stddev dev deviation "
    "mittelwert durchschnitt moyenne media média promedio gemiddelde gemiddeld medel medelvärde "
    "gennemsnit gjennomsnitt keskiarvo średnia průměr átlag ortalama среднее المتوسط 平均 평균"
)
_STATISTICS = _create_vocabulary("min max n sd se sem cv rsd count range variance")
_QUALIFIERS = _create_vocabulary("grand sub sous général general generale standard std weighted")
# Words of scripts without spaces, such as Chinese.
_UNSPACED_WORD_PATTERN = "|".join(word for word in sorted(_SUMMARIES) if word >= "\u3000")
_WORD = re.compile(
    rf"{_UNSPACED_WORD_PATTERN}|(?:(?!{_UNSPACED_WORD_PATTERN})[^\s!-@\[-`{{-~\uff1a])+"
)
_ASCII_WORD = re.compile(r"[a-z]+")


def _split_words(text: str) -> Words:
    words = (_ASCII_WORD if text.isascii() else _WORD).findall(text.casefold())
    return frozenset(words) - _QUALIFIERS


def is_total_label(text: str) -> bool:
    return not _SUMMARIES.isdisjoint(_split_words(text))


class TotalFinder:
    """Keeps running sums of the columns at ``numeric_indices`` across blocks."""

    def __init__(self, numeric_indices: list[int]) -> None:
        self._numeric_indices = numeric_indices
        self._sums: Sums = [(Decimal(0), 0)] * len(numeric_indices)
        self._table_start, self._group_starts = self._sums, deque[Sums](maxlen=_MAX_GROUPS)
        self._data_labels: set[Words] = set()  # such as Total protein
        self._total_labels = deque[Words](maxlen=_MAX_GROUPS)
        self._first_row: tuple[Record, list[Any]] | None = None

    def find_totals(
        self, rows: Sequence[Record], columns: list[Sequence[Any]], is_last: bool
    ) -> dict[int, bool]:
        """Map the index of each candidate to whether it is certainly a total or an average."""
        texts = self._find_labels(rows, columns)
        counts, end = Counter(texts.values()), len(rows)
        labels = {index: _split_words(text) for index, text in texts.items()}
        labels = {
            i: words for i, words in labels.items() if words & _SUMMARIES or counts[texts[i]] < 2
        }
        while is_last and end and (end - 1 in labels or all(c[end - 1] is None for c in columns)):
            end -= 1  # the rows from here on close the table
        # Max and SD could be names, except among the closing rows beside a Min or a summary.
        has_statistics = any(i >= end and w & {"min", *_SUMMARIES} for i, w in labels.items())
        labels = {
            i: w for i, w in labels.items() if w & _SUMMARIES or (has_statistics and i >= end)
        }
        if rows and not self._first_row:
            self._first_row = rows[0], [column[0] for column in columns]
            self._data_labels = {labels[0]} if 0 in labels and labels.get(1) == labels[0] else set()
        if is_last and end > 2 and _has_distinct_last_row(rows[:end]):
            labels = dict(sorted({**labels, end - 1: frozenset[str]()}.items()))
        totals, start = {}, 0
        with localcontext(Context(prec=40)):
            for index, words in labels.items():
                self._add_rows([column[start:index] for column in columns])
                values, start = [column[index] for column in columns], index
                is_candidate = words or self._is_sum_or_mean(values, self._table_start, min_count=3)
                if words in self._data_labels or not is_candidate:
                    continue
                is_certain_total = self._matches_group(values, words, is_table_end=index >= end)
                is_standard_label = words <= _SUMMARIES | _STATISTICS or words in self._total_labels
                # A longer label may be a name, such as Total protein, or a note beside the numbers.
                is_unique = is_standard_label or (
                    counts[texts[index]] == 1
                    and words not in (labels.get(index - 1), labels.get(index + 1))
                    and rows[index][1].index(texts[index]) < max(self._numeric_indices)
                )
                is_likely_total = is_standard_label or (
                    is_unique and (words & _TOTALS or index >= end)
                )
                group_start = self._group_starts[-1] if self._group_starts else self._table_start
                if (
                    is_certain_total
                    or is_likely_total
                    or self._is_sum_or_mean(values, group_start, min_count=2)
                ):
                    totals[index], start = is_certain_total, index + 1
                    self._group_starts.append(self._sums)
                    self._total_labels.append(words)
                elif len(self._data_labels) < _MAX_DATA_LABELS:
                    self._data_labels.add(words)
            self._add_rows([column[start:] for column in columns])
        return totals

    def find_leading_total(self) -> int | None:
        """At the end, return the line of a named first row that is the sum of the others."""
        (line, cells), values = self._first_row or ((0, []), [])
        is_sum = all(
            type(value) is Decimal and 2 * value == total != 0 and count > 3
            for value, (total, count) in zip(values, self._sums)
        )
        return line if is_sum and any(map(_is_name, cells)) else None

    def _find_labels(self, rows: Sequence[Record], columns: list[Sequence[Any]]) -> dict[int, str]:
        """Words for an average are also ordinary values, so they count only as the first text."""
        indices = [
            i for i in range(len(rows[0][1]) if rows else 0) if i not in self._numeric_indices
        ]
        indices += [
            i
            for i, column in zip(self._numeric_indices, columns)
            if CellError in collect_types(column)
        ]
        distinct_cells = set[str]().union(*(get_cells(rows, index) for index in indices))
        texts = {text for text in distinct_cells if len(text) <= _MAX_LABEL_LENGTH}
        if (_SUMMARIES | _STATISTICS).isdisjoint(_split_words("\n".join(texts))):
            return {}
        words = dict(zip(texts, map(_split_words, texts)))
        words = {text: w for text, w in words.items() if w & _SUMMARIES or (w and w <= _STATISTICS)}
        labels = {}
        for index, (_, cells) in enumerate(rows):
            for cell in filter(words.__contains__, reversed(cells)):
                first = next((c for c in cells if _split_words(c) and not is_literal(c)), "")
                is_label = cell == first and (index not in labels or words[cell] & _SUMMARIES)
                if is_label or words[cell] & _TOTALS:
                    labels[index] = cell
        return labels

    def _add_rows(self, columns: list[Sequence[Any]]) -> None:
        pairs = zip(self._sums, map(_sum_numbers, columns))
        self._sums = [
            (total + added_sum, count + added_count)
            for (total, count), (added_sum, added_count) in pairs
        ]

    def _compare_with_group(
        self, values: list[Any], start: Sums, *, allows_coarse_rounding: bool = False
    ) -> list[tuple[bool, bool]]:
        """Return whether each number is the sum, and the mean, of its column since ``start``."""
        groups = ((a - b, m - n) for (a, m), (b, n) in zip(self._sums, start))
        return [
            (
                _is_close(value, total, count, allows_coarse_rounding),
                _is_close(value, total / count, 0, allows_coarse_rounding),
            )
            for value, (total, count) in zip(values, groups)
            if type(value) is Decimal and count
        ]

    def _matches_group(self, values: list[Any], words: Words, *, is_table_end: bool) -> bool:
        """A mean must close the table. So must a total that is rounded to two digits."""
        if not (
            words & _TOTALS
            or (is_table_end and words & _SUMMARIES and _has_multiple_digits(values))
        ):
            return False
        for start in (*reversed(self._group_starts), self._table_start):
            comparisons = self._compare_with_group(
                values, start, allows_coarse_rounding=is_table_end and words <= _TOTALS
            )
            if comparisons and all(
                is_sum or (is_mean and is_table_end) for is_sum, is_mean in comparisons
            ):
                return True
        return False

    def _is_sum_or_mean(self, values: list[Any], start: Sums, min_count: int) -> bool:
        """Return whether one number is the sum of the rows since ``start``, or all are means."""
        comparisons = self._compare_with_group(values, start)
        row_count = min(m - n for (_, m), (_, n) in zip(self._sums, start))
        if not (comparisons and _has_multiple_digits(values) and row_count >= min_count):
            return False
        long_values = [value if _has_multiple_digits([value]) else None for value in values]
        has_sum = any(is_sum for is_sum, _ in self._compare_with_group(long_values, start))
        return has_sum or all(is_mean for _, is_mean in comparisons)


def _sum_numbers(column: Sequence[Any]) -> tuple[Decimal, int]:
    if isinstance(column, FixedPointValues):
        return Decimal(sum(column.integers)).scaleb(-column.decimal_count), len(column)
    numbers = [value for value in column if type(value) is Decimal]
    return sum(numbers, Decimal(0)), len(numbers)


def _is_close(
    value: Decimal, expected: Decimal, term_count: int, allows_coarse_rounding: bool
) -> bool:
    """``expected`` is a sum of ``term_count`` numbers, which may be rounded as ``value`` is."""
    if term_count and value == int(value):  # a sum of integers may be shown as 2486.00
        value = value.to_integral()
    _, digits, exponent = value.as_tuple()
    rounding_error = Decimal("0.5").scaleb(int(exponent)) * (1 + isqrt(term_count))
    tolerance = rounding_error * (allows_coarse_rounding or len(digits) > 2) + abs(value) / 10**12
    return abs(value - expected) <= tolerance


def _has_multiple_digits(values: list[Any]) -> bool:
    """Numbers of one digit often agree by chance."""
    return any(type(value) is Decimal and len(value.as_tuple().digits) > 1 for value in values)


def _is_name(cell: str) -> bool:
    """The labels of a series, such as A, B, C or S1, S2, S3, are no names."""
    return not is_literal(cell) and any(len(w) > 2 or not w.isascii() for w in _split_words(cell))


def _has_distinct_last_row(rows: Sequence[Record]) -> bool:
    """Return whether the last row follows a gap, or starts with an empty cell or a new name."""
    (line_before, _), (line_above, above), (line, [label, *_]) = rows[-3:]
    is_new_label = all(_split_words(cells[0]) != _split_words(label) for _, cells in rows[:-1])
    has_gap = line - line_above > line_above - line_before
    return has_gap or (_is_name(label) and is_new_label) or (bool(above[0]) and not label.strip())
