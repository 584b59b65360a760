"""Which records under the header are rows of the table, and where it ends.

It ends at a footer: text that no values follow, or a title with the header repeated under it.
Text or a repeated header that values follow is ambiguous.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import batched

from regression.data.literals import is_literal
from regression.errors import TableError
from regression.tables.cells import is_missing_cell
from regression.tables.comments import CommentFinder
from regression.tables.header import Header, normalize_name
from regression.tables.options import Options
from regression.tables.records import (
    SPACES,
    Reason,
    Record,
    SkippedRow,
    collect_widths,
    get_cells,
    list_lines,
)
from regression.tables.totals import is_total_label

_BATCH_ROWS = 32  # one unusual record need not slow down the rest of its block
_MAX_UNIT_ROWS = 3
_MAX_PENDING_RECORDS = 1000
_CAPTION_WORD = r"(?:source|note|quelle|fuente|fonte)s?\s*:"
_CAPTION = re.compile(rf"\s*{_CAPTION_WORD}", re.I)
_MARKED_LINE = re.compile(rf"\n[^\S\n]*+(?:#|{_CAPTION_WORD})", re.I)
_HORIZONTAL_RULE = re.compile(r"[-=_+`~\s]*")
_PLAIN_VALUES = re.compile(r"(?:[-+.$0-9][^\0]*+(?<=[0-9])\0)*+")
# <0.1 and 5 mg, but not the unit 1/s or the footnote "1) revised"
_MEASUREMENT = re.compile(r"\s*(?:[<>]|(?!1/|10\^)[-+.]?[0-9][^\s)]*+(?: +\S+)?\s*$)")
_UNNAMED_COLUMN_ADVICE = (
    ". If the first column has no name, give --row-names. If another has none, give the columns "
    "by number, as in --x 2 --y 3"
)


class BlockFinder:
    """``numeric_indices`` are the columns of values. Unless ``strict``, it never raises."""

    def __init__(
        self,
        header: Header,
        sample: list[list[str]],
        numeric_indices: list[int],
        options: Options,
        strict: bool,
    ) -> None:
        self._header = header
        self._numeric_indices = numeric_indices
        self._options = options
        self._strict = strict
        self._width, self._is_space_delimited = len(header.cells), header.delimiter in SPACES
        self._header_keys = _list_keys(header.cells) if header.is_in_file else None
        self._ends_in_value = any(len(c) == self._width and is_literal(c[-1]) for c in sample)
        self._comment_finder = CommentFinder(
            hashes_are_data=options.comments == "keep", strict=strict
        )
        self._remaining_unit_rows = _MAX_UNIT_ROWS if header.is_in_file and numeric_indices else 0
        self._first_row: list[str] = []
        self._previous_reason: Reason | None = Reason.UNITS  # why the previous record was left out
        self._first_text_record: SkippedRow | None = (
            None  # the first record of text since the last row
        )
        self._pending_records: list[SkippedRow] = []  # the records from there on
        self._is_footer = self._follows_blank_line = self._has_ended = False  # of that text
        self._interruptions: list[tuple[SkippedRow, int]] = []  # text, and the line of the next row
        self.status_line = 0  # the first with an ignored word after the last column

    def split_block(
        self, block: Sequence[Record], is_last: bool
    ) -> tuple[Sequence[Record], list[SkippedRow]]:
        """Return the rows, each as long as the header, and the other records."""
        self._rows, self._skipped_rows = list[Record](), list[SkippedRow]()
        if (
            self._options.comments is None
            and 0 not in self._numeric_indices
            and not self._has_ended
        ):
            self._count_hashes(block)
        if not is_last and self._are_plain_rows(block):
            return block, []
        for batch in batched(block, _BATCH_ROWS, strict=False):
            if self._are_plain_rows(batch):
                self._rows += batch
            else:
                for line, cells in batch:
                    self._add_record(line, cells)
        if self._interruptions and self._strict:
            raise self._create_interruption_error()
        if is_last or len(self._pending_records) > _MAX_PENDING_RECORDS:
            self._flush_records(as_rows=not (self._is_footer and self._first_row))
        self._interruptions = []
        return self._rows, self._skipped_rows

    def _are_plain_rows(self, records: Sequence[Record]) -> bool:
        """Nearly all records are rows of numbers under another row, and need no other test."""
        if (
            not self._numeric_indices
            or self._previous_reason is not None
            or collect_widths(records) != {self._width}
        ):
            return False
        if self._options.skip and any(map(self._options.is_skipped, list_lines(records))):
            return False
        key = min(self._numeric_indices)
        is_marked = key and _MARKED_LINE.search("\n" + "\n".join(get_cells(records, 0)))
        return not is_marked and bool(
            _PLAIN_VALUES.fullmatch("\0".join(get_cells(records, key)) + "\0")
        )

    def _count_hashes(self, block: Sequence[Record]) -> None:
        comment_finder = self._comment_finder
        is_plain = comment_finder.plain_count and not comment_finder.hashed_count
        if is_plain and not _may_have_hashes(block):
            comment_finder.plain_count += len(block)
        else:
            comment_finder.count_rows(
                [row for row in block if row[1] and self._is_complete(row[1])]
            )

    def _add_record(self, line: int, cells: list[str]) -> None:
        reason = self._classify_record(line, cells)
        if reason is None:
            self._interruptions += (
                [(self._first_text_record, line)] if self._first_text_record else []
            )
            self._flush_records(as_rows=True)
            self._first_text_record = None
            self._add_row(line, cells)
        else:
            row = SkippedRow(line, cells, reason)
            if reason in (Reason.FOOTER, Reason.HEADER) and not self._first_text_record:
                self._first_text_record, self._follows_blank_line = (
                    row,
                    self._previous_reason is Reason.BLANK,
                )
                self._is_footer = self._follows_blank_line or self._is_title(cells)
            (self._pending_records if self._first_text_record else self._skipped_rows).append(row)
        self._previous_reason = reason

    def _classify_record(self, line: int, cells: list[str]) -> Reason | None:
        """Return why the record is no row of the table, or None if it is one."""
        text = "".join(cells).strip()
        if not text or (_HORIZONTAL_RULE.fullmatch(text) and max(map(len, cells)) > 2):
            return Reason.BLANK
        if self._options.is_skipped(line):
            return Reason.SKIPPED
        if self._has_ended:
            return Reason.SECOND_TABLE
        keys = None if self._numeric_indices and self._is_complete(cells) else _list_keys(cells)
        if keys and keys == self._header_keys:
            if not self._first_row:
                return Reason.UNITS
            has_title = (
                self._first_text_record
                and self._first_text_record.reason is Reason.FOOTER
                and self._follows_blank_line
            )
            self._has_ended = bool(has_title) and self._strict
            return Reason.SECOND_TABLE if self._has_ended else Reason.HEADER
        if self._comment_finder.is_comment(cells):
            if self._is_complete(cells):
                return Reason.COMMENTED_OUT
            follows_blank_line = self._first_row and self._previous_reason in (
                Reason.BLANK,
                Reason.COMMENT,
            )
            is_header = (
                follows_blank_line and self._header.is_comment and len(keys or ()) == self._width
            )
            return Reason.HEADER if is_header else Reason.COMMENT
        if keys is None:  # it has all its values
            return Reason.FOOTER if _CAPTION.match(cells[0]) else None
        has_no_value = self._has_words(cells) and not any(map(is_literal, cells))
        if has_no_value and self._remaining_unit_rows:
            self._remaining_unit_rows -= 1
            return Reason.UNITS
        starts_text = has_no_value and len(cells) > min(self._numeric_indices, default=len(cells))
        continues_text = (
            self._first_text_record
            and self._is_footer
            and self._numeric_indices
            and self._has_words(cells, any)
        )
        return Reason.FOOTER if starts_text or continues_text or self._is_title(cells) else None

    def _has_words(
        self, cells: list[str], quantifier: Callable[[Iterable[bool]], bool] = all
    ) -> bool:
        """Return whether all, or any, of the values that are not missing are words."""
        values = [cells[index] for index in self._numeric_indices if index < len(cells)]
        values = values if any(values) or (values and not self._first_text_record) else cells
        values = [cell for cell in values if not is_missing_cell(cell, self._options.missing)]
        are_words = [not (is_literal(cell) or _MEASUREMENT.match(cell)) for cell in values]
        return bool(values) and quantifier(are_words)

    def _is_title(self, cells: list[str]) -> bool:
        """Return whether the shape of the record shows that it is prose, and no invalid row."""
        nonempty_cells = [cell for cell in cells if cell.strip()]
        follows_blank_line = self._previous_reason is Reason.BLANK
        if is_literal(nonempty_cells[0]) or is_missing_cell(
            nonempty_cells[0], self._options.missing
        ):
            return (
                self._is_space_delimited
                and len(cells) > self._width + 1
                and not any(map(is_literal, cells[1:]))
            )
        if len(nonempty_cells) == 1 < self._width:
            return follows_blank_line or bool(len(cells) == 1 and self._header.delimiter)
        if is_total_label(nonempty_cells[0]) and len(cells) == self._width:
            return False
        has_wrong_width = self._is_space_delimited and len(cells) != self._width
        if 0 in self._numeric_indices and (follows_blank_line or has_wrong_width):
            return not _MEASUREMENT.match(nonempty_cells[0])
        return bool(_CAPTION.match(nonempty_cells[0])) or (
            has_wrong_width and self._has_words(cells)
        )

    def _flush_records(self, *, as_rows: bool) -> None:
        """``as_rows`` emits the pending text as rows, so that the columns report it as invalid."""
        for row in self._pending_records:
            if as_rows and row.reason is Reason.FOOTER:
                self._add_row(row.line, row.cells)
            else:
                self._skipped_rows.append(row)
        self._pending_records = []

    def _create_interruption_error(self) -> TableError:
        (start, cells, reason, _), line = self._interruptions[0]
        spans = [(text.line, line - 1) for text, line in self._interruptions]
        lines = ",".join(f"{first}-{last}" if last > first else str(first) for first, last in spans)
        problem, advice = "is a header", ""
        if reason is Reason.FOOTER:
            problem, advice = "is text", ", or --missing and a text that marks a missing value"
        return TableError(
            f"line {start} {problem}, {' '.join(filter(None, cells))!r:.60}, but values follow on "
            f"line {line}. If the table ends there, give --skip {start}-. If it continues, give "
            f"--skip {lines}{advice}"
        )

    def _is_complete(self, cells: list[str]) -> bool:
        """Return whether the record is a row of values, but for any # in front."""
        cells = cells[1:] if self._is_space_delimited and cells[0] == "#" else cells
        has_enough_cells = len(cells) > max(self._numeric_indices, default=self._width - 2)
        return has_enough_cells and all(
            is_literal(cells[index].lstrip("# ")) for index in self._numeric_indices
        )

    def _add_row(self, line: int, cells: list[str]) -> None:
        width = self._width
        if len(cells) != width and (advice := self._check_width(line, cells)) is not None:
            source = "the header" if self._header.is_in_file else "the first row"
            problem = f"line {line} has {len(cells)} cells, but {source} has {width}{advice}"
            self._skipped_rows.append(SkippedRow(line, cells, Reason.INVALID, problem))
        else:
            self._rows.append((line, cells[:width] + [""] * (width - len(cells))))
            self._first_row, self._remaining_unit_rows = self._first_row or cells, 0

    def _check_width(self, line: int, cells: list[str]) -> str | None:
        """Return advice if the width is an error. An extra cell may be half of a number."""
        width, first, delimiter = self._width, self._first_row, self._header.delimiter
        extra = " ".join(cells[width:]).strip()
        if not delimiter or (extra[:1] == "#" if self._is_space_delimited else len(cells) < width):
            return None
        is_status = extra[:1].isalpha() and not re.search(r"\d", extra)
        if is_status and self._ends_in_value and is_literal(cells[width - 1]):
            self.status_line = self.status_line or line
            return None
        has_extra_column = self._header.is_in_file and len(cells) == width + 1 and not first
        advice = _UNNAMED_COLUMN_ADVICE * has_extra_column
        if self._is_space_delimited:
            return f"; with spaces between cells, none may be empty or hold a space{advice}"
        if delimiter != ",":
            return advice if extra else None
        # A split number shifts digits into the last column, which hides it if that is mostly empty.
        is_longer_than_first_row = (
            0 < len(first) < len(cells) and width - 1 not in self._numeric_indices
        )
        is_shifted = (is_longer_than_first_row or not self._header.cells[-1]) and cells[
            width - 1
        ].isdigit()
        advice = f"; decimal commas need quotes, or semicolons between cells{advice}"
        return advice if is_shifted or extra else None


def _may_have_hashes(block: Sequence[Record]) -> bool:
    return 0 in collect_widths(block) or "#" in "".join(get_cells(block, 0))


def _list_keys(cells: list[str]) -> list[str]:
    return [key for key in map(normalize_name, cells) if key not in ("", "#")]
