"""Delimited text as records, through the csv module."""

import csv
import io
import re
import sys
from _csv import Reader
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice, repeat
from threading import Lock

from regression.errors import TableError
from regression.tables.options import Options
from regression.tables.records import HEADER_SEARCH_LINES, SPACES, Record, RegularRecords

MAX_LINE_LENGTH = 10_000_000
MAX_CELLS = 100_000  # in one row
_DELIMITERS = (";", "\t", ",", *SPACES)  # so that a lone column of decimal commas stays one
_BLOCK_LENGTH = 65_536
_FIELD_LIMIT_LOCK = Lock()


class TextTable:
    """``samples`` has the first records that are not skipped, for each possible delimiter."""

    def __init__(self, text: io.TextIOWrapper, options: Options) -> None:
        self._text, self.lines, searched_lines = text, list[str](), list[str]()
        end = min((lines.start for lines in options.skip if lines.stop > sys.maxsize), default=0)
        self._end_line, count, length = end, 0, 0  # all lines from ``end`` on are skipped
        while (
            count < HEADER_SEARCH_LINES
            and length < MAX_LINE_LENGTH
            and len(searched_lines) + 1 != end
        ):
            if not (line := self._read_line(number := len(searched_lines) + 1)):
                break
            self.lines.append(line if searched_lines else line.removeprefix("\ufeff"))
            is_searched = not options.is_skipped(number)
            searched_lines.append(self.lines[-1] if is_searched else "\n")
            count, length = count + is_searched, length + len(line) * is_searched
        delimiter = options.delimiter
        if delimiter_declaration := re.fullmatch(
            r'"?sep=([^\r\n"])"?[,;\t]*\s*', "".join(searched_lines[:1]), re.I
        ):
            delimiter, searched_lines[0] = delimiter or delimiter_declaration[1], "\n"
        delimiters = {None: _DELIMITERS, " ": SPACES}.get(delimiter, (delimiter or "",))
        self.samples = {
            delimiter: _split_sample(searched_lines, delimiter) for delimiter in delimiters
        }

    def _read_line(self, number: int) -> str:
        if len(line := self._text.readline(MAX_LINE_LENGTH)) == MAX_LINE_LENGTH:
            raise TableError(f"line {number} exceeds the limit of {MAX_LINE_LENGTH:,} characters")
        return line

    def _read_lines(self, last_number: int) -> list[str]:
        lines = io.StringIO(self._text.read(_BLOCK_LENGTH), newline="").readlines()
        if lines and not lines[-1].endswith("\n"):
            remaining_text = lines.pop() + self._read_line(last_number + len(lines) + 1)
            lines += io.StringIO(
                remaining_text, newline=""
            )  # two lines, if the first ended in a lone \r
        return lines

    def read_blocks(
        self, delimiter: str, start: int, numeric: list[int]
    ) -> Iterator[Sequence[Record]]:
        """Yield the records from line ``start`` on. ``numeric`` columns show an unclosed quote."""
        lines = self.lines[start - 1 :] + self._read_lines(len(self.lines))
        while lines:
            if self._end_line:  # so an unclosed quote among them does not matter
                offset = max(self._end_line - start, 0)
                lines[offset:] = [line.replace('"', "'") for line in lines[offset:]]
            with _allow_long_cells():
                if '"' in (text := "".join(lines)):
                    block: Sequence[Record] = self._split_quoted(lines, start, delimiter, numeric)
                else:
                    block = _split_regular_lines(lines, text, start, delimiter) or list(
                        enumerate(_split_lines(lines, delimiter), start)
                    )
            if max(map(len, lines)) > MAX_CELLS:
                _check_cell_count(block)
            yield block
            start += len(lines)
            lines = self._read_lines(start - 1)

    def _split_quoted(
        self, lines: list[str], start: int, delimiter: str, numeric: list[int]
    ) -> list[Record]:
        """A quoted cell may hold line breaks, so the last record may append to ``lines``."""

        def read_continuation_lines() -> Iterator[str]:
            while line := self._read_line(start + len(lines)):
                lines.append(line)
                yield line

        reader = _split_lines(
            chain(islice(lines, len(lines)), read_continuation_lines()), delimiter
        )
        block, offset = [], 0
        try:
            while offset < len(lines):
                block.append((start + offset, next(reader)))
                if reader.line_num > offset + 1:
                    _require_closed_quote(lines[offset : reader.line_num], delimiter, numeric)
                offset = reader.line_num
        except csv.Error as error:
            problem = f"is not valid CSV; is a quote unclosed? ({error})"
            raise TableError(f"line {start + offset} {problem}") from None
        return block


def _split_regular_lines(
    lines: list[str], text: str, start: int, delimiter: str
) -> RegularRecords | None:
    """Split all ``lines`` at once, if they have equally many cells and no leading spaces."""
    text = text.replace("\r\n", "\n")
    if delimiter in SPACES or "\r" in text or not text.endswith("\n"):
        return None
    [count, *others] = set(map(str.count, lines, repeat(delimiter)))
    joined_text = delimiter + text[:-1].replace("\n", delimiter)
    if others or not count or f"{delimiter} " in joined_text:
        return None
    return RegularRecords(start, joined_text[1:].split(delimiter), count + 1)


def _split_sample(lines: list[str], delimiter: str) -> list[Record]:
    if delimiter in SPACES and max(map(len, lines), default=0) > 40 * MAX_CELLS:
        return []
    records, number = [], 1
    with _allow_long_cells(), suppress(csv.Error):
        for cells in (reader := _split_lines(lines, delimiter)):
            records.append((number, cells))
            number = reader.line_num + 1
    if delimiter in SPACES:  # a long cell of prose has as many words
        return [record for record in records if len(record[1]) <= MAX_CELLS]
    _check_cell_count(records)
    return records


def _check_cell_count(records: Sequence[Record]) -> None:
    for line, cells in records:
        if len(cells) > MAX_CELLS:
            raise TableError(f"line {line} exceeds the limit of {MAX_CELLS:,} cells")


def _split_lines(lines: Iterable[str], delimiter: str, *, strict: bool = False) -> Reader:
    if delimiter in SPACES:
        separator = re.compile(r"[ \t]+" if delimiter == " " else r"[ \t]{2,}|\t")
        lines, delimiter = (separator.sub("\t", line.strip()) + "\n" for line in lines), "\t"
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _require_closed_quote(lines: list[str], delimiter: str, numeric: list[int]) -> None:
    """An unpaired quote is harmless, unless it includes the rows after it."""
    next(_split_lines(lines, delimiter, strict=True))
    if all(
        len(cells) > max(numeric)
        and all(re.fullmatch(r"[\s\d.,:/eE+-]+", cells[i]) for i in numeric)
        for cells in _split_lines([line.replace('"', "'") for line in lines[:2]], delimiter)
    ):
        raise csv.Error("the quoted cell includes the row below")


@contextmanager
def _allow_long_cells() -> Iterator[None]:
    """The csv module has one limit for all threads, so only one at a time changes it."""
    with _FIELD_LIMIT_LOCK:
        previous_limit = csv.field_size_limit(MAX_LINE_LENGTH + _BLOCK_LENGTH)
        try:
            yield
        finally:
            csv.field_size_limit(previous_limit)
