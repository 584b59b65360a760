"""The names of all columns, for a caller who gives none: those of the row above the data."""

from statistics import mode
from typing import NamedTuple

from regression.data.literals import is_literal
from regression.errors import TableError
from regression.tables.cells import is_missing_cell
from regression.tables.header import SAMPLE_ROWS, Splits, strip_records
from regression.tables.records import SPACES, Record


class _Layout(NamedTuple):
    score: tuple[bool, bool, int, int]  # of its delimiter
    width: int
    first_line: int  # of the data
    header_candidates: list[Record]  # the rows that could be the header


def discover_names(splits: Splits, header_line: int | None) -> tuple[list[str], int]:
    """Return the names, and the line of the header. ``header_line`` is 0 if there is none."""
    layouts = (
        _infer_layout(delimiter, records, header_line)
        for delimiter, records in strip_records(splits).items()
        if records
    )
    _, width, first_line, header_candidates = max(layouts, key=lambda layout: layout.score)
    if header_line == 0:
        return [str(number) for number in range(1, width + 1)], 0
    if len(header_candidates) > 1:
        raise TableError(
            f"line {header_candidates[0][0]} or line {header_candidates[-1][0]} "
            "could be the header. "
            "Resolve it with --header LINE"
        )
    if not header_candidates:
        raise TableError(
            f"--header {header_line}: that line is empty, or far below the start"
            if header_line
            else f"no row of names comes before the values on line {first_line}. "
            "Resolve it with --header LINE, or --header 0 for none"
        )
    [(line, [first, *others])] = header_candidates
    names = [first.removeprefix("#").strip(), *others]  # NumPy writes # before a header
    return list(filter(None, names)), line


def _infer_layout(delimiter: str, records: list[Record], header_line: int | None) -> _Layout:
    """The data start at the first row of the usual width with a value, or under a row of words."""
    rows = [record for record in records if record[0] > (header_line or 0)] or records[-1:]
    sample = [cells for _, cells in rows[-SAMPLE_ROWS:]]
    width = mode(map(len, sample))
    full_rows = [(line, cells) for line, cells in rows if len(cells) == width]
    first_line, first_row = next(
        (row for index, row in enumerate(full_rows) if _is_data(row[1], is_first=not index)),
        (full_rows[0][0] + 1, full_rows[0][1]),
    )
    if header_line:
        above = header_candidates = [record for record in records if record[0] == header_line]
    else:  # R has no name for the first column, and NumPy's # may be a cell
        above = [(n, cells) for n, cells in records if n < first_line and len(cells) <= width + 1]
        counts = [sum(map(bool, cells)) for _, cells in above]
        required_count = max([sum(map(bool, first_row)) - 1, *counts])
        header_candidates = [
            record for record, count in zip(above, counts) if count == required_count
        ]
        # With an unnamed index, as pandas writes it, a row of units may be fuller than the header.
        header_candidates[:0] = [
            (n, cells)
            for (n, cells), count in zip(above, counts)
            if header_candidates
            and n < header_candidates[0][0]
            and not cells[0]
            and count == required_count - 1
        ]
    value_count = sum(is_literal(cell) for cells in sample for cell in cells)
    has_names = header_line == 0 or not above or any(len(cells) > 1 for _, cells in above)
    if is_delimited := delimiter not in SPACES:  # under a single name, 1,5 is one number
        is_consistent = has_names or not all(is_literal(delimiter.join(cells)) for cells in sample)
    else:
        is_consistent = has_names and value_count > 0
    is_consistent &= width > 1
    score = is_consistent, is_delimited, value_count * is_consistent, -width
    return _Layout(score, width, first_line, header_candidates)


def _is_data(cells: list[str], *, is_first: bool) -> bool:
    """In the first row, Na is a name and no missing value."""
    has_missing = not is_first and any(map(is_missing_cell, filter(None, cells)))
    return (has_missing or any(map(is_literal, cells))) and not cells[0].startswith("#")
