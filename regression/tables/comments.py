"""A # before a few rows makes them comments. Before every row, it is part of their names."""

import re

from regression.data.literals import is_literal
from regression.errors import TableError
from regression.tables.cells import SPREADSHEET_ERROR
from regression.tables.records import Record
from regression.tables.totals import is_total_label


def starts_with_hash(cells: list[str]) -> bool:
    first = cells[0].strip() if cells else ""
    return first.startswith("#") and not SPREADSHEET_ERROR.fullmatch(first)


class CommentFinder:
    """It counts the first cells of the rows, with a # and without."""

    def __init__(self, *, hashes_are_data: bool, strict: bool) -> None:
        self._hashes_are_data, self._strict = hashes_are_data, strict
        self.hashed_count = self.plain_count = 0
        self._has_number = {True: False, False: False}  # with a #, and without

    def is_comment(self, cells: list[str]) -> bool:
        """Even among sample numbers, ``# a note`` and ``##3`` are comments."""
        is_name = self._hashes_are_data and len(cells) > 1 and re.match(r"\s*#(\w| \d)", cells[0])
        return starts_with_hash(cells) and not is_name

    def count_rows(self, rows: list[Record]) -> None:
        """``rows`` have all their values, but for any # in front."""
        hashed_lines = [line for line, cells in rows if starts_with_hash(cells)]
        for _, cells in rows:
            if cells[0].strip() and not is_total_label(cells[0]):
                is_hashed = starts_with_hash(cells)
                self.hashed_count += is_hashed
                self.plain_count += not is_hashed
                self._has_number[is_hashed] |= is_literal(cells[0].strip("# "))
        has_sample_numbers = self._has_number[True] and not self._has_number[False]
        self._hashes_are_data |= has_sample_numbers or self.hashed_count > self.plain_count
        if self._hashes_are_data and self.plain_count and self._strict:
            raise TableError(
                f"line {min(hashed_lines, default=rows[0][0])}: some rows start with a #, which "
                "could make them comments or be part of their names. Resolve it with "
                "--comments drop or --comments keep"
            )
