"""One pass over a table: its records go through the three stages, a batch at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress
from operator import itemgetter
from typing import Any, NamedTuple

from regression.data.arrays import collect_types
from regression.data.columns import ColumnType, attach_unit
from regression.data.levels import format_level
from regression.errors import TableError
from regression.tables.block import BlockFinder
from regression.tables.cells import AmbiguousCell, CellError, CellParser
from regression.tables.columns import ValueReader, create_reader
from regression.tables.discovery import discover_names
from regression.tables.header import HeaderFinder, normalize_name
from regression.tables.options import Options
from regression.tables.records import Reason, Record, SkippedRow, get_cells
from regression.tables.text import TextTable
from regression.tables.totals import TotalFinder
lazy from regression.tables.workbook import Sheet

_MAX_PENDING_CELLS = 30_000  # cells to buffer until a later one resolves an ambiguous one
_TAIL_ROWS = 20  # the last batch has at least these, to hold any total above a footer


class Batch(NamedTuple):
    """A part of a table: its complete rows, their values, and every other record in it."""

    records: Sequence[Record]
    columns: dict[str, Sequence[Any]]
    skipped: list[SkippedRow]


class TablePass:
    """``types`` has the columns to read. Where a type is None, the cells decide it.

    With ``reads_all`` it reads every other column too, and keeps the rows with a missing value.
    Unless ``strict``, an invalid row is skipped, and an ambiguous one is data.
    """

    def __init__(
        self,
        table: TextTable | Sheet,
        types: dict[str, ColumnType | None],
        options: Options,
        strict: bool,
        reads_all: bool,
    ) -> None:
        if reads_all:
            names, line = discover_names(table.samples, options.header)
            declared_names = {normalize_name(name): name for name in types}
            names = [declared_names.get(normalize_name(name), name) for name in names]
            types, options = dict.fromkeys(names) | types, options._replace(header=line)
        self._table, self._options, self._strict = table, options, strict
        self._keeps_missing = reads_all  # a sparse column would otherwise remove most rows
        numeric_names = [name for name in types if types[name] is ColumnType.NUMBER]
        finder = HeaderFinder(table.samples, table.lines, list(types), numeric_names, options)
        self.header = header = finder.find_header()
        self._indices = {name: header.find_column(name) for name in types}
        if len(set(self._indices.values())) < len(types):
            raise TableError(f"two of the names {list(types)} mean the same column")
        start = header.line + header.is_in_file
        rows = [cells for line, cells in table.samples[header.delimiter] if line >= start]
        self._parser = CellParser(options, has_comma_locale=self._has_comma_locale(rows))
        self.readers = {
            name: create_reader(self._parser, types[name], rows, index, strict)
            for name, index in self._indices.items()
        }
        self._value_names = [name for name in types if isinstance(self.readers[name], ValueReader)]
        self._numeric_indices = [self._indices[name] for name in self._value_names]
        self.block_finder = BlockFinder(header, rows, self._numeric_indices, options, strict)
        self._total_finder = TotalFinder(self._numeric_indices)
        self._resolved_cells: dict[str, tuple[int, str, AmbiguousCell, object]] = {}

    def _has_comma_locale(self, rows: list[list[str]]) -> bool:
        """Return whether the table appears to use a locale with decimal commas."""
        if self.header.delimiter in (";", ","):
            return self.header.delimiter == ";" and len(self.header.cells) > 1
        pattern = re.compile(r"-?[0-9.]+,(?![0-9]{3}$)[0-9]+")
        return any(map(pattern.fullmatch, chain.from_iterable(rows)))

    def read_batches(self) -> Iterator[Batch]:
        header = self.header
        batch: Batch | None = None
        indices = self._numeric_indices or list(self._indices.values())
        blocks = self._table.read_blocks(header.delimiter, header.line, indices)
        for block, is_last in _mark_last(chain([next(blocks)[header.is_in_file :]], blocks)):
            records, skipped = self.block_finder.split_block(block, is_last)
            columns = {
                name: reader.read_cells(get_cells(records, self._indices[name]))
                for name, reader in self.readers.items()
            }
            if batch:  # it has an ambiguous cell, which this block may resolve
                records, skipped = [*batch.records, *records], batch.skipped + skipped
                columns = {name: [*batch.columns[name], *columns[name]] for name in columns}
            batch = Batch(records, columns, skipped)
            try:
                columns = self._resolve_columns(batch)
            except TableError:
                if is_last or len(batch.records) * len(self.readers) > _MAX_PENDING_CELLS:
                    raise
                continue
            yield self._remove_rows(batch._replace(columns=columns), is_last)
            batch = None
        if self._strict and (line := self._total_finder.find_leading_total()):
            raise TableError(
                f"line {line} is the sum of the rows below it. If it is a total, leave it out "
                f"with --skip {line}. If it is data, give --totals keep"
            )

    def _resolve_columns(self, batch: Batch) -> dict[str, Sequence[Any]]:
        for line, name, cell, value in list(self._resolved_cells.values()):
            if self._resolve_cell(line, name, cell) != value:  # later cells contradict it
                raise TableError(
                    _format_cell_error(line, name, cell.text, "is ambiguous; give --decimal")
                )
        columns = dict(batch.columns)
        for name, column in columns.items():
            if AmbiguousCell in collect_types(column):
                columns[name] = [
                    self._resolve_cell(line, name, value) if type(value) is AmbiguousCell else value
                    for (line, _), value in zip(batch.records, column)
                ]
        return columns

    def _resolve_cell(self, line: int, name: str, cell: AmbiguousCell) -> object:
        try:
            value: object = self._parser.resolve_cell(cell)
        except CellError as error:
            raise TableError(_format_cell_error(line, name, cell.text, error)) from None
        value = value if value is None or name in self._value_names else format_level(value)
        ambiguity = "date" if cell.is_date else cell.text[-4]
        self._resolved_cells.setdefault(ambiguity, (line, name, cell, value))
        return value

    def _remove_rows(self, batch: Batch, is_last: bool) -> Batch:
        """Move incomplete rows, invalid rows and totals to ``skipped``."""
        removed_rows: dict[int, SkippedRow] = {}
        for name, column in batch.columns.items():
            if {CellError, type(None)}.isdisjoint(collect_types(column)):
                continue
            for index, ((line, cells), value) in enumerate(zip(batch.records, column)):
                if value is None and not self._keeps_missing:
                    removed_rows.setdefault(index, SkippedRow(line, cells, Reason.MISSING))
                elif type(value) is CellError and not (
                    index in removed_rows and removed_rows[index].problem
                ):
                    problem = _format_cell_error(line, name, cells[self._indices[name]], value)
                    removed_rows[index] = SkippedRow(line, cells, Reason.INVALID, problem)
        if self._options.totals != "keep" and self._value_names:
            removed_rows |= self._find_totals(batch, removed_rows, is_last)
        records, columns, skipped = batch
        if removed_rows:
            flags = [index not in removed_rows for index in range(len(records))]
            columns = {name: list(compress(column, flags)) for name, column in columns.items()}
            records, skipped = list(compress(records, flags)), [*skipped, *removed_rows.values()]
        columns = {
            name: attach_unit(column, self.readers[name].unit) for name, column in columns.items()
        }
        return Batch(records, columns, sorted(skipped, key=itemgetter(0)))

    def _find_totals(
        self, batch: Batch, removed_rows: dict[int, SkippedRow], is_last: bool
    ) -> dict[int, SkippedRow]:
        columns, totals = [batch.columns[name] for name in self._value_names], {}
        candidates = self._total_finder.find_totals(batch.records, columns, is_last)
        for index, is_certain in candidates.items():
            line, cells = batch.records[index]
            is_incomplete = index in removed_rows and not removed_rows[index].problem
            if is_certain or is_incomplete or self._options.totals == "drop":
                totals[index] = SkippedRow(line, cells, Reason.TOTAL)
            elif self._strict:
                raise TableError(
                    f"line {line} may be a total or an average of other rows: "
                    f"{', '.join(filter(None, cells))!r:.80}. Leave out such rows with "
                    "--totals drop, or fit them with --totals keep"
                )
        return totals


def _mark_last(blocks: Iterable[Sequence[Record]]) -> Iterator[tuple[Sequence[Record], bool]]:
    """The last two blocks come as one, so that it holds any total above a footer."""
    buffered_blocks: list[Sequence[Record]] = []
    for block in blocks:
        buffered_blocks.append(block)
        if len(buffered_blocks) > 2 and sum(map(len, buffered_blocks[1:-1])) >= _TAIL_ROWS:
            yield buffered_blocks.pop(0), False
    yield list(chain.from_iterable(buffered_blocks)), True


def _format_cell_error(line: int, name: str, text: str, problem: object) -> str:
    return f"line {line}, column {name!r}: {text.strip()!r:.60} {problem}"
