"""Where a table starts: at the row with its names, or else at the first run of equal width."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from itertools import groupby
from statistics import mode
from typing import NamedTuple

from regression.data.literals import is_literal
from regression.data.names import suggest_name
from regression.errors import MissingColumnError, TableError
from regression.tables.cells import is_missing_cell
from regression.tables.options import Options
from regression.tables.records import HEADER_SEARCH_LINES, SPACES, Record

type Splits = dict[str, list[Record]]  # the first records, for each possible delimiter

SAMPLE_ROWS = 30


class Header(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]
    is_in_file: bool = True  # if not, the cells are 1, 2, ... and ``line`` is the first row of data
    is_comment: bool = False  # it follows a #
    has_row_names: bool = False  # the file has no name for the first column

    def match_name(self, name: str) -> list[int]:
        """Return the columns with exactly this name, or else with it in another case or spacing."""
        exact = [index for index, cell in enumerate(self.cells) if cell == name.strip()]
        key = normalize_name(name)
        return exact or [i for i, cell in enumerate(self.cells) if normalize_name(cell) == key]

    def find_column(self, name: str) -> int:
        if len(indices := self.match_name(name)) > 1:
            raise TableError(f"line {self.line}: more than one column is named {name!r}")
        if indices:
            return indices[0]
        if not self.is_in_file:
            raise MissingColumnError(
                f"there is no column {name!r}. Line {self.line} is taken as data, so the columns "
                f"are 1 to {len(self.cells)}. If it is the header, give --header {self.line}"
            )
        names = ", ".join(f"{cell!r:.60}" for cell in self.cells[:100] if cell)
        hint = suggest_name(name, self.cells[:1000]) or "."
        raise MissingColumnError(f"there is no column {name!r}{hint} The columns are: {names}")


class _Candidate(NamedTuple):
    header: Header
    indices: list[int]  # of the names that it has
    data_lines: list[int]  # of the rows below it that have values there


class HeaderFinder:
    """``lines`` are the first lines of text. The columns of ``numeric_names`` hold no words."""

    def __init__(
        self,
        splits: Splits,
        lines: list[str],
        names: Sequence[str],
        numeric_names: Collection[str],
        options: Options,
    ) -> None:
        self._options = options
        self._lines, self._names, self._numeric_names = lines, names, numeric_names
        self._splits = strip_records(splits)

    def find_header(self) -> Header:
        line = self._options.header  # 0 if there is none, and None if it is not known
        if line == 0 or (line is None and all(map(is_literal, self._names))):
            return self._find_first_run(may_have_header=line is None)
        return self._find_named_row(line)

    def _find_named_row(self, line: int | None) -> Header:
        """Take the row with the most names and, of several, the one that the data follow."""
        keys = {normalize_name(name) for name in self._names if not is_literal(name)}
        records = [record for records in self._splits.values() for record in records]
        lines = (
            {line} if line else {n for n, cells in records if keys & {*map(normalize_name, cells)}}
        )
        candidates_by_line: dict[int, list[_Candidate]] = {}
        for delimiter, records in self._splits.items():
            for index, (number, cells) in enumerate(records, 1):
                if number in lines:
                    header = Header(number, delimiter, cells)
                    following_records = records[index:][:SAMPLE_ROWS]
                    candidates_by_line.setdefault(number, []).append(
                        self._score_header(header, following_records)
                    )
        if line and not candidates_by_line:
            raise TableError(
                f"--header {line}: that line is empty, or not among the first {HEADER_SEARCH_LINES}"
            )
        candidates = [
            _choose_split(candidates_by_line[number]) for number in sorted(candidates_by_line)
        ]
        if not any(candidate.indices for candidate in candidates):
            return candidates[0].header if line else self._find_fallback_header()

        def get_rank(candidate: _Candidate) -> tuple[int, float, bool]:
            first_data_line = min(candidate.data_lines, default=float("inf"))
            return len(candidate.indices), -first_data_line, candidate.header.cells[0][:1] != "#"

        best_candidate = max(candidates, key=get_rank)
        for other in candidates if len(best_candidate.indices) == len(self._names) else ():
            if (
                get_rank(other) == get_rank(best_candidate)
                and other.indices != best_candidate.indices
            ):
                raise TableError(
                    f"line {best_candidate.header.line} or line {other.header.line} "
                    "could be the header. "
                    "Resolve it with --header LINE"
                )
        return best_candidate.header

    def _score_header(self, header: Header, following_records: list[Record]) -> _Candidate:
        following_records = [
            (line, cells)
            for line, cells in following_records
            if len(cells) > 1 or cells[0][0] != "#"
        ]
        widths = [len(cells) for _, cells in following_records if cells[0] != "#"]
        header = header._replace(is_comment=header.cells[0].startswith("#"))
        if header.cells[0] == "#" and widths.count(len(header.cells) - 1) > len(widths) / 2:
            header = header._replace(cells=header.cells[1:])  # NumPy's mark, and no column
        elif self._has_row_names(
            header, [row for row in following_records if any(map(is_literal, row[1]))]
        ):
            header = header._replace(cells=["", *header.cells], has_row_names=True)
        columns = {name: indices[0] for name in self._names if (indices := header.match_name(name))}
        numeric = [
            index
            for name, index in columns.items()
            if name in self._numeric_names
            or any(_has_values(cells, [index]) for _, cells in following_records)
        ]
        data_lines = [
            line
            for line, cells in following_records
            if (header.delimiter not in SPACES or len(cells) == len(header.cells))
            and len(cells) > max(columns.values(), default=0)
            and _has_values(cells, numeric)
        ]
        return _Candidate(header, list(columns.values()), data_lines)

    def _has_row_names(self, header: Header, rows: list[Record]) -> bool:
        """R writes no name for its first column, whose cells are quoted, aligned left or words."""
        names = {cells[0] for _, cells in rows if len(cells) == len(header.cells) + 1}
        if self._options.row_names or not (self._lines and rows and len(names) == len(rows)):
            return self._options.row_names
        line, cells = rows[0]
        text, row = self._lines[header.line - 1], self._lines[line - 1]
        if text[0] == row[0] == '"':  # with commas, the extra cell may be half of a number
            has_quoted_number = re.search(
                r'"[-0-9.,]+"', row[len(cells[0]) + 2 :].replace('","', '" "')
            )
            return (
                bool(cells[-1])
                and not has_quoted_number
                and (header.delimiter != "," or all(map(str.isdigit, names)))
            )
        if header.delimiter == "\t":
            return not any(map(is_literal, names)) and is_literal(cells[-1])
        return text.startswith(" " * (row.find(cells[0]) + len(cells[0]) + 1))

    def _find_first_run(self, *, may_have_header: bool) -> Header:
        """Names that are all numbers count the columns, unless a row of words has them."""
        names = [name for name in self._names if name in self._numeric_names] or self._names
        indices = [int(name) - 1 for name in names if re.fullmatch(r"\s*[1-9][0-9]{0,5}\s*", name)]
        delimiter = max(self._splits, key=lambda d: _score_split(self._splits[d], indices))
        records = self._splits[delimiter]
        runs = _find_runs(records, indices, delimiter) if len(indices) == len(names) else []
        for line, cells in records if may_have_header else ():
            is_header_candidate = not _has_values(cells, range(len(cells))) and not (
                runs and line > runs[0][0][0]
            )
            if is_header_candidate and all(map(Header(line, delimiter, cells).match_name, names)):
                if not runs:  # they are not the numbers of any columns
                    return self._find_named_row(line)
                raise TableError(
                    f"line {line} could be the header, or data. "
                    f"Resolve it with --header {line}, or --header 0 for none"
                )
        if not runs:
            return self._find_fallback_header()
        line, text = runs[0][0][0], ",".join(runs[0][0][1])
        if start := len(runs[0]) == 1 and next((run[0][0] for run in runs if len(run) > 1), 0):
            raise TableError(
                f"line {line} could be a title, or data. If the table starts on line {start}, "
                f"give --skip 1-{start - 1}. If not, skip only the lines that are no data"
            )
        is_single_cell = len(self._splits) > 1 and (line, [text]) in self._splits.get(";", [])
        if indices == [0] and "," in text and is_single_cell and _is_value(text):
            raise TableError(
                f"line {line} could be one number or two. "
                "Resolve it with --delimiter ';' for one, or --delimiter ',' for two"
            )
        return _number_columns(runs[0][0], delimiter)

    def _find_fallback_header(self) -> Header:
        """No row has any of the names, so return the one whose cells an error should list."""
        delimiter = max(self._splits, key=lambda d: _score_split(self._splits[d], []))
        records = self._splits[delimiter]
        are_data = [2 * sum(map(is_literal, cells)) > len(cells) for _, cells in records]
        if (start := [*are_data, True].index(True)) == 0:
            return _number_columns(records[0], delimiter)
        line, cells = max(records[:start], key=lambda record: sum(map(bool, record[1])))
        return Header(line, delimiter, cells)


def strip_records(splits: Splits) -> Splits:
    """Remove blank records, and the spaces around each cell."""
    stripped_splits = {
        delimiter: [(n, [*map(str.strip, cells)]) for n, cells in records if "".join(cells).strip()]
        for delimiter, records in splits.items()
    }
    if not any(stripped_splits.values()):
        raise TableError("the file is empty")
    return stripped_splits


def _find_runs(records: list[Record], indices: list[int], delimiter: str) -> list[list[Record]]:
    """Return the runs of rows that have a value, or the mark of a missing one, at ``indices``."""
    widths = [len(cells) for _, cells in records if _has_values(cells, indices)]
    width = mode(widths or [0])

    def is_row(record: Record) -> bool:
        cells = record[1]
        is_prose = delimiter in SPACES and len(cells) != width and not all(map(is_literal, cells))
        values = [cells[i] for i in indices if cells[i]] if len(cells) > max(indices) else []
        return not is_prose and any(is_literal(cell) or is_missing_cell(cell) for cell in values)

    records = [
        record for record in records if record[1][0][:1] != "#" or _has_values(record[1], indices)
    ]
    return [list(run) for is_data, run in groupby(records, is_row) if is_data and widths]


def _choose_split(splits: list[_Candidate]) -> _Candidate:
    """Spaces are the last choice of delimiter, since names may hold them."""
    delimited_splits = [split for split in splits if split.header.delimiter not in SPACES]
    space_delimited_splits = [split for split in splits if split.header.delimiter in SPACES]
    if any(len(split.header.cells) > 1 for split in delimited_splits):
        space_delimited_splits = [split for split in space_delimited_splits if split.data_lines]
    delimited_splits.sort(key=lambda split: -len(split.header.cells))
    space_delimited_splits.sort(key=lambda split: (-len(split.data_lines), len(split.header.cells)))
    return max(delimited_splits + space_delimited_splits, key=lambda split: len(split.indices))


def _number_columns(first: Record, delimiter: str) -> Header:
    return Header(first[0], delimiter, [str(n) for n in range(1, len(first[1]) + 1)], False)


def _has_values(cells: list[str], indices: Sequence[int]) -> bool:
    return all(index < len(cells) and _is_value(cells[index]) for index in indices)


def _is_value(cell: str) -> bool:
    """Reject fragments from a wrong delimiter: "1," from 1, 2 and "5 200" from 1,5 200,5."""
    return is_literal(cell) and not re.fullmatch(r".*,|[0-9]+ [0-9]+", cell)


def _score_split(records: list[Record], indices: list[int]) -> tuple[int, int]:
    """Count the rows with values at ``indices``, then the values less the other cells."""
    sample = [cell for _, cells in records[-SAMPLE_ROWS:] for cell in cells]
    row_count = sum(_has_values(cells, indices) for _, cells in records)
    return row_count if indices else bool(records), 2 * sum(map(_is_value, sample)) - len(sample)


def normalize_name(name: str) -> str:
    """Remove case, spacing, and the # that NumPy writes before a header."""
    key = "".join(unicodedata.normalize("NFKC", name).casefold().split())
    return key.removeprefix("#") or key
