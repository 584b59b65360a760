"""The sheets of an .xlsx workbook as records, through openpyxl. A line is a row of the sheet."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import Any, BinaryIO, cast
from zipfile import ZipFile

lazy import openpyxl
lazy from openpyxl.utils.cell import range_boundaries
lazy from openpyxl.utils.datetime import to_excel
lazy from openpyxl.utils.escape import unescape

from regression.data.times import Duration, convert_to_days, format_duration
from regression.errors import MissingExtraError, TableError
from regression.tables.cells import StoredNumber
from regression.tables.options import Options
from regression.tables.records import HEADER_SEARCH_LINES, Record

MAX_UNPACKED_BYTES = 1_000_000_000
_MAX_ROWS = 1_048_576  # as in Excel
_MERGED_RANGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})["']""")


def read_sheets(file: BinaryIO, options: Options) -> list[Sheet]:
    """Return the sheet that ``options`` name, or else all that are not hidden."""
    file = file if file.seekable() else io.BytesIO(file.read())
    with _translate_exceptions():
        if sum(part.file_size for part in ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
            raise TableError(f"the workbook unpacks to over {MAX_UNPACKED_BYTES:,} bytes")
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    if (name := options.sheet) is not None:
        sheets = [
            sheet for sheet in workbook.worksheets if sheet.title.lower() == str(name).lower()
        ]
    if not sheets:
        titles = ", ".join(repr(sheet.title) for sheet in workbook.worksheets)
        raise TableError(f"there is no sheet {name!r}. The sheets are: {titles}")
    return [Sheet(sheet, options) for sheet in sheets]


class Sheet:
    """It is read as a ``TextTable`` is, with the empty string as its only delimiter."""

    def __init__(self, sheet: Any, options: Options) -> None:
        sheet.reset_dimensions()  # some programs state too small a size, which would cut rows
        self.title, self.lines = str(sheet.title), list[str]()
        self._options, self._first_records = options, list[Record]()
        self._records = _read_records(sheet)

    @cached_property
    def samples(self) -> dict[str, list[Record]]:
        searched_records: list[Record] = []
        while len(searched_records) < HEADER_SEARCH_LINES and (record := next(self._records, None)):
            self._first_records.append(record)
            searched_records += [] if self._options.is_skipped(record[0]) else [record]
        return {"": searched_records}

    def read_blocks(self, delimiter: str, start: int, numeric: list[int]) -> Iterator[list[Record]]:
        yield self._first_records[start - 1 :]
        yield from iter(lambda: list(islice(self._records, 1000)), [])


def _read_records(sheet: Any) -> Iterator[Record]:
    """A merged value fills its first column in each row that has cells of its own."""
    with _translate_exceptions():
        merged_ranges, active_ranges = _find_merged_ranges(sheet), list[tuple[int, int, str]]()
        for line, row in enumerate(sheet.iter_rows(), 1):
            if line > _MAX_ROWS:
                raise TableError(f"the sheet exceeds the limit of {_MAX_ROWS:,} rows")
            cells = list(map(_format_cell, row))
            active_ranges = [entry for entry in active_ranges if entry[0] >= line]
            for column, bottom in merged_ranges.get(line, ()):
                active_ranges.append((bottom, column, cells[column] if column < len(cells) else ""))
            for _, column, value in active_ranges if any(cells) else ():
                cells += [""] * (column + 1 - len(cells))
                cells[column] = value
            while cells and not cells[-1]:  # cells that have only a style
                cells.pop()
            yield line, cells


def _find_merged_ranges(sheet: Any) -> dict[int, set[tuple[int, int]]]:
    """Map a top row to (column index, bottom row). openpyxl omits these when it streams a sheet."""
    ranges: dict[int, set[tuple[int, int]]] = {}
    with sheet._get_source() as source:
        overlap = b""
        while data := source.read(1 << 20):
            for reference in _MERGED_RANGE.findall(overlap + data):
                left, top, _, bottom = (n or 1 for n in range_boundaries(reference.decode()))
                ranges.setdefault(top, set()).add((left - 1, bottom))
            overlap = data[-100:]
    return ranges


def _format_cell(cell: Any) -> str:
    """A number has all its stored digits. Only a per cent format changes it, as on the screen."""
    if (value := cell.value) is None or isinstance(value, str):
        return unescape(value or "")
    if (
        isinstance(value, datetime)
        and value.year < 1905
        and not {*"dy"} & {*cell.number_format.lower()}
    ):
        value = timedelta(cast(Any, to_excel)(value, cell.parent.parent.epoch))  # past 24 hours
    if isinstance(value, timedelta):
        return format_duration(cast(Duration, convert_to_days(value)))
    if type(value) not in (int, float):
        return str(value).removesuffix(" 00:00:00")
    if "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^]]*\]', "", cell.number_format):  # less its literals
        return StoredNumber(f"{Decimal(repr(value)):%}")
    return StoredNumber(repr(value))


@contextmanager
def _translate_exceptions() -> Iterator[None]:
    try:
        yield
    except TableError:
        raise
    except ImportError:
        raise MissingExtraError(
            "workbooks need openpyxl: run pip install openpyxl, or save the sheet as CSV"
        ) from None
    except Exception as error:  # a damaged file raises whatever the zip or XML parser does
        raise TableError(
            f"this is not an .xlsx workbook that can be read; save the sheet as CSV ({error})"
        ) from None
