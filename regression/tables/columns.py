"""Each column has one type: number, date, duration or category. An invalid cell is a CellError."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import dropwhile, takewhile
from typing import Any, cast

from regression.data.columns import TIME_TYPES, ColumnType, describe_types
from regression.data.levels import format_level, parse_level_number
from regression.data.literals import DATE, is_literal, remove_footnote_mark
from regression.tables.cells import AmbiguousCell, CellError, CellParser, Value, is_missing_cell
from regression.tables.totals import is_total_label

AMONG_WORDS = "is a number or a date among words"
YEAR_SPAN = "may be a season or a fiscal year. For a month, write the date of its first day"
_MIN_BULK_CELLS = 16
_DECIMAL_COMMA = re.compile(r"-?(0,[0-9]+|[0-9]+,(?![0-9]{3}$)[0-9]+)")
_YEAR_SPAN = re.compile(r"([0-9]{4})[-/]([0-9]{2})")


class ValueReader:
    """The first cell that has a ``type`` and a ``unit`` sets them for the column."""

    def __init__(self, parser: CellParser) -> None:
        self._parser, self.footnote_example = parser, ""  # an example with a footnote mark
        self.type: ColumnType | None = None
        self.unit: str | None = None
        self._year_spans: set[str] | None = set()  # while all cells are like 2009-10

    def read_cells(self, cells: Sequence[str]) -> Sequence[Any]:
        if self.type in (None, ColumnType.NUMBER) and not self.unit:
            if values := self._parser.parse_plain_cells(cells):
                self.type, self.unit = ColumnType.NUMBER, "" if any(values) else self.unit
                return values
            if len(cells) > _MIN_BULK_CELLS:  # one unusual cell need not slow down the rest
                middle_index = len(cells) // 2
                return [
                    *self.read_cells(cells[:middle_index]),
                    *self.read_cells(cells[middle_index:]),
                ]
        return _map_distinct(self._read_cell, cells)

    def _read_cell(self, cell: str) -> object:
        try:
            value, unit = self._parser.parse_cell(cell)
        except CellError as error:
            return error.with_traceback(None)
        if value is None:
            return None
        example = next(iter(value.readings.values())) if isinstance(value, AmbiguousCell) else value
        cell_type = TIME_TYPES.get(type(example), ColumnType.NUMBER)
        if cell_type is not (column_type := self.type or cell_type):
            return CellError(
                f"is a {describe_types(cell_type)[:-1]} among {describe_types(column_type)}"
            )
        self.type = cell_type
        if self.unit is None and (unit or value):
            self.unit = unit
        if unit != self.unit and value:  # zero is zero in any unit
            unit_description = f"are in {self.unit}" if self.unit else "have no such sign"
            return CellError(f"differs in unit from the cells above it, which {unit_description}")
        text = cell.strip()
        if not self.footnote_example and remove_footnote_mark(text) != text:
            self.footnote_example = text
        if self._year_spans is not None:
            span = _YEAR_SPAN.fullmatch(text)
            is_year_span = span and (int(span[1]) + 1) % 100 == int(span[2])
            self._year_spans = self._year_spans | {text} if is_year_span else None
        return CellError(YEAR_SPAN) if len(self._year_spans or ()) > 1 else value


class LevelReader:
    """A level is its text as typed, but for spacing and a decimal comma. A date is its day.

    Unless the column ``is_declared`` to hold levels, a number among them may show misread values.
    """

    type, unit, footnote_example = ColumnType.CATEGORY, None, ""

    def __init__(self, parser: CellParser, *, is_declared: bool, strict: bool = False) -> None:
        self._parser, self._is_declared = parser, is_declared
        self._checks_spellings = strict and parser.options.levels is None
        self._spellings: dict[Decimal, str] = {}

    def read_cells(self, cells: Sequence[str]) -> list[Any]:
        return _map_distinct(self.read_cell, cells)

    def read_cell(self, cell: str) -> Any:
        text, options = " ".join(unicodedata.normalize("NFC", cell).split()), self._parser.options
        if is_missing_cell(cell, options.missing):
            return None
        if not is_literal(text):
            return text
        if not self._is_declared:
            return CellError(AMONG_WORDS)
        with suppress(CellError):
            value, unit = self._parser.parse_cell(cell)
            if (
                value is None
                or (options.levels == "numbers" and not unit)
                or DATE.fullmatch(text.upper())
            ):
                return (
                    value if value is None or type(value) is AmbiguousCell else format_level(value)
                )
            if type(value) is AmbiguousCell and "," in text and not unit:  # 1,500 keeps its zeros
                return value._replace(
                    readings={k: cast(Value, str(x)) for k, x in value.readings.items()}
                )
        text = text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text
        number = parse_level_number(text) if self._checks_spellings else None
        if number is not None and (other := self._spellings.setdefault(number, text)) != text:
            return CellError(
                f"and {other!r} are two spellings of one number. Resolve it with --levels text "
                "for two levels, or --levels numbers for one"
            )
        return text


def _map_distinct(read_cell: Callable[[str], object], cells: Sequence[str]) -> list[Any]:
    """Read each distinct cell once. A workbook's stored number differs from the same text."""
    keys = list(zip(cells, map(type, cells)))
    values = {key: read_cell(key[0]) for key in dict.fromkeys(keys)}
    return list(map(values.__getitem__, keys))


def create_reader(
    parser: CellParser,
    column_type: ColumnType | None,
    rows: list[list[str]],
    index: int,
    strict: bool,
) -> ValueReader | LevelReader:
    """If ``column_type`` is None, the first ``rows`` decide it."""
    is_declared = column_type is ColumnType.CATEGORY
    if is_declared or (
        column_type is None and _is_text_column(rows, index, parser.options.missing)
    ):
        return LevelReader(parser, is_declared=is_declared, strict=strict)
    return ValueReader(parser)


def _is_text_column(rows: list[list[str]], index: int, missing_marks: Sequence[str]) -> bool:
    """Return whether the column has words beside the values of others, and no value of its own."""
    if not any(is_literal(cell) for cells in rows for cell in cells):  # a table of only words
        return any(not is_missing_cell(c[index], missing_marks) for c in rows if len(c) > index)
    rows = list(dropwhile(lambda cells: not any(map(is_literal, cells)), rows))
    block = takewhile(
        lambda cells: len(cells) != 1 or is_literal(cells[0]) or "#" in cells[0], rows
    )
    rows = [cells for cells in block if len(cells) > index and any(map(is_literal, cells))]
    rows = [cells for cells in rows if not is_total_label(cells[0])] or rows
    rows = [cells for cells in rows if not cells[0].startswith("#")] or rows
    cells = [c[index].strip() for c in rows if not is_missing_cell(c[index], missing_marks)]
    # If every number has a mark, as in 4* and 5*, it is no footnote.
    return bool(cells) and not any(is_literal(x) and remove_footnote_mark(x) == x for x in cells)
