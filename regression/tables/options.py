"""Options for the settings that cannot be inferred from a table."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from regression.errors import TableError

CHOICES = {
    "decimal": ("point", "comma"),
    "date_order": ("dmy", "mdy", "ymd"),
    "time_format": ("h:m", "m:s"),
    "levels": ("text", "numbers"),
    "totals": ("drop", "keep"),
    "comments": ("drop", "keep"),
}
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


class Options(NamedTuple):
    """Each is also an option of the command, and docs/tables.md describes them."""

    encoding: str = "utf-8"
    sheet: str | None = None
    delimiter: str | None = None
    header: int | None = None  # its line number, or 0 if there is none
    row_names: bool = False
    skip: Sequence[range] = ()  # of line numbers
    missing: Sequence[str] = ()
    decimal: str | None = None
    date_order: str | None = None
    first_year: int | None = None
    time_format: str | None = None
    levels: str | None = None
    totals: str | None = None
    comments: str | None = None

    def is_skipped(self, line: int) -> bool:
        return any(line in lines for lines in self.skip)


def read_options(given_options: dict[str, Any]) -> Options:
    if unknown := given_options.keys() - Options._fields:
        raise TypeError(
            f"there is no table option {min(unknown)!r}; use {', '.join(Options._fields)}"
        )
    options = Options(**given_options)
    for name, choices in CHOICES.items():
        if given_options.get(name) not in (None, *choices):
            raise TableError(
                f"{name} is one of {', '.join(choices)}, not {given_options[name]!r:.60}"
            )
    if options.header is not None and not (type(options.header) is int and options.header >= 0):
        raise TableError("header is the line number of the header, or 0 if there is none")
    if options.first_year not in (None, *range(1000, 9900)):
        raise TableError("first_year is a year of four digits, such as 1950")
    if (delimiter := options.delimiter) is not None:
        delimiter = _DELIMITER_NAMES.get(delimiter, delimiter)
        if not isinstance(delimiter, str) or len(delimiter) != 1 or delimiter in '"\r\n':
            raise TableError('the delimiter is one character, "tab" or "space"')
    skip = [range(n, n + 1) if isinstance(n, int) else n for n in convert_to_list(options.skip)]
    if not all(isinstance(lines, range) for lines in skip):
        raise TableError("skip is a list of line numbers, or of ranges of them")
    missing = list(map(str, convert_to_list(options.missing)))
    return options._replace(delimiter=delimiter, skip=skip, missing=missing)


def convert_to_list(value: Any) -> list[Any]:
    return (
        [value]
        if isinstance(value, (str, int, float, range))
        else list(() if value is None else value)
    )
