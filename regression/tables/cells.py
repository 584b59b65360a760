"""The text of a cell as a value: a Decimal, a date or a duration.

1,234 and 01/03/2025 are ambiguous. Such a cell is resolved by the format of the other cells. If
they show none, or conflicting ones, the error names the option that resolves it.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import NamedTuple

from regression.data import literals
from regression.data.fixed_point import parse_decimals
from regression.data.literals import MAX_LITERAL_LENGTH, NUMBER, normalize_text
from regression.tables.dates import create_date, create_duration
from regression.tables.options import Options

type Value = Decimal | Fraction

NOT_A_NUMBER = "is not a number"
SPREADSHEET_ERROR = re.compile(r"#(?:N/[ABD]|NV|[\u00a1\u00bf]?[^\W\d][\w/]*[!?])|Err:5\d\d", re.I)
_MISSING_CELL = re.compile(
    rf"|na|n/a|n\.a\.|<na>|-?nan|nat|null|\*+|-+|\.+|{SPREADSHEET_ERROR.pattern}", re.I
)
NEEDS_FIRST_YEAR = "Resolve it with --first-year and the earliest year that two digits can mean"
_OTHER_MARK = {".": ",", ",": "."}
_MONTH_DOT_YEAR = re.compile(r"0[1-9]\.(?:19|20)[0-9]{2}")
_AMBIGUOUS_NUMBER = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_GROUP_MARKS = {mark: re.compile(rf"[^0-9eE+\-{mark}]") for mark in _OTHER_MARK}  # by decimal mark
_UNITS_WITH_THOUSANDS_COMMAS = ("$", "\N{POUND SIGN}", "\N{YEN SIGN}")


class CellError(Exception):
    """Why a cell cannot be read. The reader adds its position."""


class StoredNumber(str):
    """The text of a number that a workbook holds as a number. Its decimal mark is a point."""

    __slots__ = ()


class AmbiguousCell(NamedTuple):
    """A cell with two readings: by decimal mark, or by the order of day and month."""

    text: str
    readings: Mapping[str, Value]

    @property
    def is_date(self) -> bool:
        return "dmy" in self.readings


def is_missing_cell(cell: str, missing_marks: Collection[str] = ()) -> bool:
    text = normalize_text(cell).casefold()
    return bool(_MISSING_CELL.fullmatch(text)) or any(
        text == normalize_text(m).casefold() for m in missing_marks
    )


class CellParser:
    """Parses cells, and infers the table's number and date formats from them."""

    def __init__(self, options: Options, *, has_comma_locale: bool = False) -> None:
        self.options = options
        self._declared_mark = options.decimal and {"point": ".", "comma": ","}[options.decimal]
        self._default_mark = None if has_comma_locale else "."  # 1.234 may then mean 1234
        self._decimal_marks, self._date_orders, self._has_groups = set[str](), set[str](), False
        self._missing_numbers = {  # so that -999 also stands for -999.00
            Decimal(mark.replace(",", "."))
            for mark in map(normalize_text, options.missing)
            if re.fullmatch(r"[+-]?[0-9]+(?:[.,][0-9]+)?(?:[eE][+-]?[0-9]{1,3})?", mark)
        }

    def parse_cell(self, cell: str) -> tuple[Value | AmbiguousCell | None, str]:
        """Return the value, which is None if it is missing, and its currency or per cent sign."""
        if is_missing_cell(cell, self.options.missing):
            return None, ""
        if len(text := literals.remove_footnote_mark(normalize_text(cell))) > MAX_LITERAL_LENGTH:
            raise CellError(f"exceeds the limit of {MAX_LITERAL_LENGTH} characters")
        unit = ""
        if not NUMBER.fullmatch(text):
            if (time := self._parse_time(text)) is not None:
                return time, ""
            text, unit = literals.split_unit(text)
        value = Decimal(text) if type(cell) is StoredNumber else self._parse_number(text, unit)
        return (
            (None, "")
            if type(value) is Decimal and value in self._missing_numbers
            else (value, unit)
        )

    def parse_plain_cells(self, cells: Sequence[str]) -> Sequence[Decimal] | None:
        """Parse many cells at once, if all are plain numbers in the known style of the table."""
        mark = self._choose_mark(".") or self._choose_mark(",") or "."
        text = "\n".join(cells) + "\n"
        if mark in text and not (
            (self._declared_mark or self._decimal_marks) and self._choose_mark(mark) == mark
        ):
            return None
        integer_pattern, exponent_pattern = "(?!0[0-9])[0-9]{1,40}+", "(?:[eE][+-]?[0-9]{1,2}+)?+"
        pattern = rf"(?: ?-?{integer_pattern}(?:[{mark}][0-9]{{1,40}}+)?+{exponent_pattern}\n)*+"
        if text.count("\n") != len(cells) or not re.fullmatch(pattern, text):
            return None
        values = parse_decimals(text.replace(mark, "."))
        return None if self._missing_numbers and self._missing_numbers & set(values) else values

    def _parse_number(self, text: str, unit: str) -> Decimal | AmbiguousCell:
        if _MONTH_DOT_YEAR.fullmatch(text):
            raise CellError("looks like a month and a year; write it as in 2025-01")
        if _AMBIGUOUS_NUMBER.fullmatch(text):
            # Money seldom has three decimals: $1,234 shows thousands, and so may 1.234 euros.
            if unit == "\N{EURO SIGN}":
                self._default_mark = None
            elif unit in _UNITS_WITH_THOUSANDS_COMMAS and "," in text and self._default_mark:
                self._decimal_marks.add(".")
                self._has_groups = True
            return AmbiguousCell(text, {mark: _create_decimal(text, mark) for mark in _OTHER_MARK})
        if match := NUMBER.fullmatch(text):
            mark = match[1] or match[2]
        elif match := literals.GROUPED_NUMBER.fullmatch(text):
            self._has_groups |= match[1] in _OTHER_MARK
            mark = match[2] or _OTHER_MARK.get(match[1])
        else:
            raise CellError(NOT_A_NUMBER)
        if mark and self._declared_mark and mark != self._declared_mark:
            raise CellError(f"is not a number with the decimal mark {self._declared_mark!r}")
        self._decimal_marks.update(mark or "")
        return _create_decimal(text, mark or ".")

    def _parse_time(self, text: str) -> Fraction | AmbiguousCell | None:
        if match := literals.DATE.fullmatch(text.upper()):
            return self._parse_date(text, *match.groups(""))
        if match := literals.YEAR_MONTH.fullmatch(text.upper()):
            month, year = list(filter(None, match.groups()))[:: -1 if match[1] else 1]
            if len(year) == 2 and self.options.first_year is None:
                raise CellError(f"could end in a day or a year. {NEEDS_FIRST_YEAR}")
            return create_date(self._expand_year(year), month, "1")
        if not (match := literals.DURATION.fullmatch(text.upper())):
            return None
        days, sign, first, second, third, decimals, meridiem = match.groups("")
        format_code = (
            "h:m" if third or meridiem or days else "m:s" if decimals else self.options.time_format
        )
        if format_code is None:
            raise CellError("is ambiguous. Resolve it with --time-format h:m or --time-format m:s")
        parts = (first, second, third) if format_code == "h:m" else ("", first, second)
        with suppress(ValueError):
            return create_duration(days, sign, *parts, decimals, meridiem)
        raise CellError("is not a valid time")

    def _parse_date(
        self, text: str, first: str, second: str, third: str, *time: str
    ) -> Fraction | AmbiguousCell:
        order = self.options.date_order
        if (len(first) == 4 and first.isdigit()) or (
            order == "ymd" and len(first) == len(third) == 2
        ):
            layouts = {"": (self._expand_year(first), second, third)}
        elif len(third) != 4 and not (len(third) == 2 and order):
            raise CellError("needs a year of four digits, or --date-order dmy, mdy or ymd")
        else:
            year = self._expand_year(third)
            layouts = {"dmy": (year, second, first), "mdy": (year, first, second)}
            if first.isalpha() or second.isalpha() or int(first) == int(second):
                layouts = {"": layouts["mdy" if first.isalpha() else "dmy"]}
            elif order:
                layouts = {"": layouts[order]} if order in layouts else {}
        dates = {key: create_date(*parts, *time) for key, parts in layouts.items()}
        readings = {key: date for key, date in dates.items() if date is not None}
        if not readings:
            raise CellError(f"is not a valid date{f' in the order {order}' if order else ''}")
        if len(readings) == 2:
            return AmbiguousCell(text, readings)
        [(key, date)] = readings.items()
        if key and self._date_orders - {key}:
            raise CellError("has a different day-month order from an earlier date")
        self._date_orders.update([key] if key else [])
        return date

    def _expand_year(self, year: str) -> str:
        if len(year) != 2 or not year.isdigit():
            return year
        if (first_year := self.options.first_year) is None and 40 <= int(year) <= 68:
            raise CellError(f"could be in 19{year} or 20{year}. {NEEDS_FIRST_YEAR}")
        first_year = first_year or 1969
        return str(first_year + (int(year) - first_year) % 100)

    def _choose_mark(self, mark: str) -> str | None:
        """Return the decimal mark by which to read an ambiguous number that has ``mark``."""
        if (
            self._declared_mark
            or self._decimal_marks == {mark}
            or (not self._decimal_marks and mark == self._default_mark)
        ):
            return self._declared_mark or mark
        # A lone 1,234 among plain 1.5s could be a typing error, so it needs more evidence.
        return (
            _OTHER_MARK[mark]
            if self._decimal_marks == {_OTHER_MARK[mark]} and self._has_groups
            else None
        )

    def resolve_cell(self, cell: AmbiguousCell) -> Value | None:
        """Return the reading that the evidence so far supports."""
        if cell.is_date:
            if not self._date_orders:
                raise CellError(
                    "is ambiguous: day and month could be in either order. "
                    "Resolve it with --date-order dmy or --date-order mdy"
                )
            return cell.readings[min(self._date_orders)]
        if mark := self._choose_mark(cell.text[-4]):
            return None if cell.readings[mark] in self._missing_numbers else cell.readings[mark]
        raise CellError(
            f"is ambiguous: it could be {cell.readings[',']} or {cell.readings['.']}. "
            "Resolve it with --decimal comma or --decimal point"
        )


def _create_decimal(text: str, mark: str) -> Decimal:
    with suppress(InvalidOperation):
        value = Decimal(_GROUP_MARKS[mark].sub("", text).replace(mark, "."))
        if abs(value.adjusted()) <= MAX_LITERAL_LENGTH:
            return value
    raise CellError(f"has an exponent that exceeds the limit of {MAX_LITERAL_LENGTH}")
