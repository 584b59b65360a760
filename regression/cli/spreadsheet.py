"""Users' cells, copied into a CSV file so that they stay text."""

import re

from matrices.text import escape_unprintable
from regression.data.literals import is_literal

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")
_FORMULA_START = re.compile(r"(^|[;\t\n])(?=[ \"]*[=+\-@])")
_SPECIAL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f=+\-@]")


def create_header(existing_names: list[str], added_names: list[str], prefix: str) -> list[str]:
    """The table's own columns keep their names, so an added name that collides gets the prefix."""
    names = list(existing_names)
    for name in added_names:
        while name.casefold() in map(str.casefold, names):
            name = f"{prefix} {name}"
        names.append(name)
    return escape_cells(names)


def escape_cells(cells: list[str]) -> list[str]:
    return list(map(_escape_cell, cells)) if _SPECIAL_CHARACTER.search(" ".join(cells)) else cells


def _escape_cell(cell: str) -> str:
    """Escape control codes, and any prefix that a spreadsheet would evaluate as a formula.

    A spreadsheet may also split the cell, at a semicolon or a tab.
    """
    if not cell.isprintable():
        cell = _CONTROL_CHARACTER.sub(lambda match: escape_unprintable(match[0]), cell)
    if _FORMULA_START.search(cell) and cell.strip("- ") and not is_literal(cell):
        return _FORMULA_START.sub(r"\1'", cell)
    return cell
