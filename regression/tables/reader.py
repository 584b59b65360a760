"""The public readers: they open the file, and report the rows that were skipped."""

import io
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, BinaryIO

from matrices.files import FilePath
from matrices.text import escape_unprintable
from regression.data.columns import ColumnType, append_chunk
from regression.data.names import quote_name
from regression.errors import TableError
from regression.tables.batches import Batch, TablePass
from regression.tables.cells import NEEDS_FIRST_YEAR, NOT_A_NUMBER
from regression.tables.columns import AMONG_WORDS, YEAR_SPAN
from regression.tables.header import Header
from regression.tables.options import convert_to_list, read_options
from regression.tables.records import Reason, SkippedRow, list_lines
from regression.tables.text import TextTable
lazy from regression.tables.workbook import read_sheets

MAX_LISTED_LINES = 1000
_MAX_NOTED_LINES = 50
_CATEGORY_ERROR_SUFFIXES = (
    NOT_A_NUMBER,
    AMONG_WORDS,
    "--time-format m:s",
    NEEDS_FIRST_YEAR,
    YEAR_SPAN,
)
_UNCOUNTED_REASONS = (Reason.BLANK, Reason.COMMENT, Reason.UNITS)  # so they do not count as skipped


class TableReader:
    """Streams the ``columns`` of ``source``, as mappings of names to lists for ``partial_fit``.

    The source is a path or a binary file, of text or an .xlsx workbook. Numbers are exact Decimals,
    and dates and durations exact days. A column of words is read as levels: to set a column's type,
    list it in ``categories`` or in ``numbers``. The ``options`` are those of the command. Without
    ``columns`` it reads all that have a name, and a missing value is None.

    The options are ``encoding``, ``sheet``, ``delimiter``, ``header``, ``row_names``, ``skip``,
    ``missing``, ``decimal``, ``date_order``, ``first_year``, ``time_format``, ``levels``,
    ``totals`` and ``comments``.
    """

    header: Header  # once reading has begun

    def __init__(
        self,
        source: FilePath | BinaryIO,
        columns: Sequence[str] | None = None,
        *,
        categories: Sequence[str] = (),
        numbers: Sequence[str] = (),
        **options: Any,
    ) -> None:
        self._source, self._options = source, read_options(options)
        self._reads_all = columns is None
        self._types: dict[str, ColumnType | None] = dict.fromkeys(_list_names(columns))
        self._types |= dict.fromkeys(_list_names(numbers), ColumnType.NUMBER)
        self._types |= dict.fromkeys(_list_names(categories), ColumnType.CATEGORY)
        if not (self._types or self._reads_all):
            raise TableError("name at least one column to read")
        self.columns = list(self._types)  # all of them, once reading has begun
        self._reset()

    def _reset(self) -> None:
        self.lines: list[int] = []  # the line number of each row of the latest chunk
        self._skipped_counts: Counter[Reason] = Counter()
        self._skipped_lines: dict[Reason, list[int]] = {reason: [] for reason in Reason}
        self._sheet_notes: list[str] = []
        self._table_pass: TablePass | None = None

    @property
    def skipped(self) -> int:
        """The number of rows that were left out."""
        return sum(
            count
            for reason, count in self._skipped_counts.items()
            if reason not in _UNCOUNTED_REASONS
        )

    @property
    def skipped_lines(self) -> list[int]:
        """The line numbers of the first 1,000 of them."""
        groups = (
            lines
            for reason, lines in self._skipped_lines.items()
            if reason not in _UNCOUNTED_REASONS
        )
        return sorted(line for lines in groups for line in lines)[:MAX_LISTED_LINES]

    @property
    def date_columns(self) -> list[str]:
        """The columns that hold dates."""
        readers = self._table_pass.readers if self._table_pass else {}
        return [name for name, reader in readers.items() if reader.type is ColumnType.DATE]

    @property
    def reading_notes(self) -> list[str]:
        """Sentences on how the table was read."""
        if not self._table_pass:
            return []
        notes = list(self._sheet_notes)
        if not self.header.is_in_file:
            notes.append(
                f"The columns are counted from 1, and the data start on line {self.header.line}."
            )
        if self.header.has_row_names:
            notes.append(
                "The header has no name for the first column, which is taken as row names."
            )
        if self._reads_all and (count := self.header.cells.count("") - self.header.has_row_names):
            notes.append(f"Left out {count} column{'s' * (count > 1)} without a name.")
        for name, reader in self._table_pass.readers.items():
            if reader.unit:
                notes.append(
                    f"{name} is in {reader.unit}{': 12% is read as 12' * (reader.unit == '%')}."
                )
            if reader.footnote_example:
                notes.append(
                    f"Ignored the footnote marks of {name}, as in {reader.footnote_example}."
                )
        if line := self._table_pass.block_finder.status_line:
            notes.append(f"Ignored words after the last column, as on line {line}.")
        return list(map(escape_unprintable, notes))

    @property
    def notes(self) -> list[str]:
        """The ``reading_notes``, and a sentence for each kind of row that was left out."""
        notes = self.reading_notes
        for reason, lines in self._skipped_lines.items():
            if lines and reason.value[0]:
                count, listed_lines = self._skipped_counts[reason], lines[:_MAX_NOTED_LINES]
                overflow_note = (
                    f" and {count - len(listed_lines):,} more" if count > len(listed_lines) else ""
                )
                notes.append(
                    f"Left out {count:,} row{'s' * (count > 1)} {reason.value[0]}: "
                    f"line{'s' * (count > 1)} {', '.join(map(str, listed_lines))}{overflow_note}."
                )
        return notes

    def __iter__(self) -> Iterator[dict[str, list[Any]]]:
        for batch in self.read_batches():
            if batch.records:
                columns = batch.columns.items()
                yield {name: x if isinstance(x, list) else list(x) for name, x in columns}

    def read_batches(self, *, strict: bool = True) -> Iterator[Batch]:
        """Yield all records under the header. Unless ``strict``, an invalid row is skipped."""
        with self._open_pass(strict=strict) as table_pass:
            for batch in table_pass.read_batches():
                self.lines = list_lines(batch.records)
                for row in batch.skipped:
                    self._count_skipped_row(row, strict)
                yield batch

    def read_column_names(self) -> list[str]:
        """Return the ``columns``, after finding them in the header."""
        with self._open_pass(strict=False):
            return self.columns

    @contextmanager
    def _open_pass(self, *, strict: bool) -> Iterator[TablePass]:
        self._reset()
        with ExitStack() as stack:
            try:
                self._table_pass = self._start_pass(stack, strict)
                self.header, self.columns = self._table_pass.header, list(self._table_pass.readers)
                yield self._table_pass
            except TableError as error:
                if not (self._table_pass and self._reads_all and self._options.header is None):
                    raise
                advice = f"If line {self.header.line} is not the header, give --header LINE"
                raise TableError(f"{error}. {advice}") from None
            except UnicodeError:
                raise TableError(
                    f"the file is not {self._options.encoding} text. Name its encoding with "
                    "--encoding: try cp1252, or utf-16 for Excel's Unicode Text"
                ) from None

    def _start_pass(self, stack: ExitStack, strict: bool) -> TablePass:
        source: Any = self._source
        options, problems, error_type = self._options, [], TableError
        if isinstance(source, (str, os.PathLike)):
            source = stack.enter_context(open(source, "rb"))  # noqa: SIM115 - the stack closes it
        if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
            raise TableError('pass a path, or a file that was opened in binary mode ("rb")')
        if hasattr(source, "readinto") and not hasattr(source, "peek"):
            source = io.BufferedReader(source)
            stack.callback(source.detach)
        signature = source.peek(4)[:4] if hasattr(source, "peek") else b""
        if signature == b"\xd0\xcf\x11\xe0":
            raise TableError("this is an .xls or a locked workbook; save it as plain .xlsx or CSV")
        if signature == b"PK\x03\x04":
            for sheet in (sheets := read_sheets(source, options)):
                titles = ", ".join(repr(other.title) for other in sheets)
                note = f"Read the sheet {sheet.title!r}. --sheet chooses among {titles}."
                self._sheet_notes = [note] * (len(sheets) > 1)
                try:
                    return TablePass(sheet, self._types, options, strict, self._reads_all)
                except TableError as error:
                    problems.append(f"sheet {sheet.title!r}: {error}")
                    error_type = type(error)
            raise error_type("\n".join(problems))
        if options.sheet is not None:
            raise TableError("--sheet is for .xlsx workbooks, and this is not one")
        try:
            text = io.TextIOWrapper(source, options.encoding, newline="")
        except LookupError:
            raise TableError(f"there is no text encoding named {options.encoding!r}") from None
        stack.callback(text.detach)
        return TablePass(TextTable(text, options), self._types, options, strict, self._reads_all)

    def _count_skipped_row(self, row: SkippedRow, strict: bool) -> None:
        line, _, reason, problem = row
        if strict and problem:
            raise TableError(problem + self._format_advice(line, problem))
        self._skipped_counts[reason] += 1
        self._skipped_lines[reason] += [line] * (self._skipped_counts[reason] <= MAX_LISTED_LINES)

    def _format_advice(self, line: int, problem: str) -> str:
        text = ""
        if not ("Resolve it" in problem or problem.endswith(YEAR_SPAN)):
            text = f". To leave out the row, give --skip {line}"
            if problem.endswith(NOT_A_NUMBER):
                text += ", or --missing and the text if it marks a missing value"
            text += f". If the table ends there, give --skip {line}-"
        for name in self.columns:
            is_in_column = problem.startswith(f"line {line}, column {name!r}")
            if (
                is_in_column
                and not self._types.get(name)
                and problem.endswith(_CATEGORY_ERROR_SUFFIXES)
            ):
                text += (
                    f". If the column holds levels, write C({quote_name(name)}) in the command's "
                    "formula, or list it in the categories of read_table"
                )
        return text


def _list_names(names: Sequence[str] | None) -> list[str]:
    return list(map(str, convert_to_list(names)))


class Table(dict[str, list[Any]]):
    """A mapping of names to columns.

    Its ``skipped``, ``skipped_lines``, ``date_columns`` and ``notes`` are those of ``TableReader``.
    """

    skipped: int
    skipped_lines: list[int]
    date_columns: list[str]
    notes: list[str]


def read_table(
    source: FilePath | BinaryIO, columns: Sequence[str] | None = None, **options: Any
) -> Table:
    """Return the rows of the ``columns`` of ``source``. The ``options`` are those of TableReader.

    A row with a missing value is left out. Without ``columns``, it returns all that have a name,
    and such a value is None.

    >>> export = io.BytesIO(b"Run 7\\nDose;Signal\\n0,5;12\\n1,5;\\n")
    >>> table = read_table(export, ["dose", "signal"])
    >>> table, table.skipped_lines
    ({'dose': [Decimal('0.5')], 'signal': [Decimal('12')]}, [4])
    """
    reader = TableReader(source, columns, **options)
    table = Table()
    for batch in reader.read_batches():
        append_chunk(table, batch.columns)
    table.skipped, table.skipped_lines = reader.skipped, reader.skipped_lines
    table.date_columns, table.notes = reader.date_columns, reader.notes
    return table
