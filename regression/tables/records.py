"""A record is a row of cells with its line number. One that is not used has a reason."""

from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import batched
from operator import itemgetter
from typing import Any, NamedTuple

type Record = tuple[int, list[str]]

HEADER_SEARCH_LINES = 200
SPACES = (" ", "  ")  # as delimiters: any number of spaces, or two and more


class RegularRecords(Sequence[Record]):
    """Records of consecutive lines with ``width`` cells each. A list for each row would be slow."""

    def __init__(self, start: int, cells: list[str], width: int) -> None:
        self.lines, self.cells, self.width = range(start, start + len(cells) // width), cells, width

    def __len__(self) -> int:
        return len(self.lines)

    def __iter__(self) -> Iterator[Record]:
        return zip(self.lines, map(list, batched(self.cells, self.width, strict=True)))

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        offset = (self.lines[index] - self.lines.start) * self.width
        return self.lines[index], self.cells[offset : offset + self.width]


def get_cells(records: Sequence[Record], index: int) -> list[str]:
    """Return one column."""
    if isinstance(records, RegularRecords):
        return records.cells[index :: records.width]
    return [cells[index] for _, cells in records]


def collect_widths(records: Sequence[Record]) -> set[int]:
    if isinstance(records, RegularRecords):
        return {records.width}
    return set(map(len, map(itemgetter(1), records)))


def list_lines(records: Sequence[Record]) -> list[int]:
    return list(
        records.lines if isinstance(records, RegularRecords) else map(itemgetter(0), records)
    )


class Reason(Enum):
    """Each value completes "Left out 2 rows ...", and is the note of ``predict``."""

    BLANK = "", "empty row"
    COMMENT = "", "comment"
    UNITS = "of units", "taken as units"
    COMMENTED_OUT = "commented out with #", "commented out"
    SKIPPED = "by --skip", "left out by --skip"
    MISSING = "with an empty or NA cell", "a value is missing"
    TOTAL = "of totals or averages", "a total or an average"
    FOOTER = "of text below the table", "text below the table"
    HEADER = "that repeat the header", "a header"
    SECOND_TABLE = "of a second table", "a second table"
    INVALID = "that cannot be read", ""


class SkippedRow(NamedTuple):
    line: int
    cells: list[str]
    reason: Reason
    problem: str = ""  # the whole message, for an invalid row
