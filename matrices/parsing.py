"""Matrix text such as ``1 1/3; 0.1 2``, read exactly."""

import re
from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from matrices.errors import LimitError, MatrixError, OperandError, ParseError
from matrices.expressions import FormulaParser
from matrices.limits import MAX_DIGITS
from matrices.protocols import Rows, Scalar
from matrices.scalars.conversion import convert_to_printed_value
from matrices.scalars.rationals import simplify_fraction

_NUMBER = r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?"


def parse_rows(text: str, names: Mapping[str, object]) -> tuple[Rows, int]:
    """Return the rows, and the number of entries before their |, or 0 if they have none.

    Rows end at a semicolon, a line break or a closing bracket.

    >>> parse_rows("[[1, -2], [0.5, 1/3]]", {})
    ([[1, -2], [Fraction(1, 2), Fraction(1, 3)]], 0)
    """
    if not isinstance(text, str):
        raise OperandError(f"parse reads text, not a {type(text).__name__}")
    text = text.removeprefix("\ufeff").replace("\N{MINUS SIGN}", "-").replace("[", " ")
    lines = [line.strip() for line in re.split(r"[;\r\n]|\]\s*,?", text)]
    rows: Rows = []
    separator_indices = set()
    for row, line in enumerate(filter(None, lines)):
        left, bar, right = line.partition("|")
        cells = _split_cells(left, row)
        separator_indices.add(len(cells) if bar else 0)
        if bar:
            if not cells or not right.strip() or "|" in right:
                raise ParseError(f"row {row} needs one | with numbers on each side: {line!r:.60}")
            cells += _split_cells(right.strip().removeprefix(","), row)
        if len(separator_indices) > 1:
            raise ParseError(
                f"the | must be at the same position in every row, but row {row} differs"
            )
        rows.append(
            [
                _parse_entry(cell, f"row {row}, column {index}", names)
                for index, cell in enumerate(cells)
            ]
        )
    if not rows:
        raise ParseError("the text holds no numbers")
    return rows, separator_indices.pop()


def _split_cells(line: str, row: int) -> list[str]:
    """Between commas or in brackets, a formula may have spaces around its operators."""
    cells = [cell.strip() for cell in line.strip().removesuffix(",").split(",")]
    if len(cells) == 1:
        return _split_tokens(cells[0])
    if any(len(_split_tokens(re.sub(r" ([-+*/^]) ", r"\1", cell))) > 1 for cell in cells):
        raise ParseError(
            f"row {row} mixes commas and spaces between numbers: {line!r:.60}. "
            "Use one or the other, and write decimals with a point"
        )
    return cells


def _split_tokens(text: str) -> list[str]:
    """Split at the spaces that are outside parentheses."""
    if "(" not in text:
        return text.split()
    word_groups: list[list[str]] = []
    depth = 0
    for word in text.split():
        if depth <= 0:
            word_groups.append([])
        word_groups[-1].append(word)
        depth += word.count("(") - word.count(")")
    return list(map(" ".join, word_groups))


def _parse_entry(cell: str, location: str, names: Mapping[str, object]) -> Scalar:
    if match := re.fullmatch(f"({_NUMBER})(?:/({_NUMBER}))?", cell):
        if any(name in cell for name in names):  # the parameter is e, as in 2e-1
            raise ParseError(f"{location} is ambiguous: {cell!r:.60}. Write * for a product")
        return _parse_number(match, cell, location)
    if not re.search("[A-Za-z]", cell):  # 1-2 is more likely a typo than a sum
        is_operator = cell in ("+", "-", "*", "/")
        hint = ". Write k-1 without spaces, or put commas between entries" if is_operator else ""
        raise ParseError(f"{location} is not a number: {cell!r:.60}{hint}")
    if re.fullmatch(r"\(.*[\w)]\s+[-+]?[\w(.].*\)", cell):  # (1 k) is more likely a row than 1 k
        raise ParseError(
            f"{location} is ambiguous: {cell!r:.60}. Put no parentheses around a row, "
            "and no spaces in a formula"
        )
    try:
        entry: Scalar = simplify_fraction(FormulaParser(cell, names).parse())
        return entry
    except ZeroDivisionError:
        raise ParseError(f"{location} divides by zero: {cell!r:.60}") from None
    except LimitError as error:
        raise LimitError(f"{location}: {error}") from None
    except MatrixError as error:
        raise ParseError(f"{location} is not a number: {cell!r:.60} ({error})") from None


def _parse_number(match: re.Match[str], cell: str, location: str) -> Scalar:
    try:
        numerator, denominator = (
            convert_to_printed_value(Decimal(part)) for part in match.groups("1")
        )
    except InvalidOperation, LimitError:
        raise LimitError(
            f"{location} exceeds the limit of {MAX_DIGITS} for digits and exponents: {cell!r:.60}"
        ) from None
    if denominator == 0:
        raise ParseError(f"{location} divides by zero: {cell!r:.60}")
    return simplify_fraction(Fraction(numerator, denominator))
