"""Matrices as aligned text, LaTeX and HTML. The middle of a large one is elided."""

import re
from collections.abc import Callable
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import partial

from matrices.errors import DomainError
from matrices.protocols import Vector
from matrices.scalars.decimals import create_context
from matrices.scalars.exact_number import ExactNumber
from matrices.scalars.rationals import is_rational, simplify_fraction
from matrices.scalars.surd import Surd
from matrices.text import HTML_RULE, align_cells, escape_latex, format_html_table

MAX_VISIBLE_COUNT = 12  # rows, and columns
_EDGE_COUNT = 4  # rows or columns that are kept on each side of an ellipsis
_MAX_PRINTED_BITS = 200  # longer exact numbers are shown rounded
_ELLIPSIS = "..."
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MAX_REPR_BITS = 2000
_MAX_REPR_ENTRIES = 400
_MAX_FORMATTED_BITS = 10_000  # Python converts only shorter integers to text
_FLOAT_FORMAT = re.compile(r"(?:\.(\d+))?([eEfFgG%]?)$")
_NUMERAL = re.compile(r"[ +-]*[\d.,]+(e[+-]?\d+)?([+-][\d.,]+(e[+-]?\d+)?)?j?", re.I | re.A)


def format_entry(value: object, spec: str = "") -> str:
    """Format one entry. Without a format ``spec``, floats get six digits."""
    if not spec and type(value) is int and value.bit_length() <= _MAX_PRINTED_BITS:
        return str(value)
    if not spec and type(value) in (Fraction, Surd) and not exceeds_bit_length(value):
        return str(value)
    if is_rational(value):
        return _format_rational(value, spec or (".5e" if exceeds_bit_length(value) else ""))
    if isinstance(value, Surd) and not spec and exceeds_bit_length(value):
        real, imaginary = (
            _format_rational(part.approximate() if isinstance(part, Surd) else part, ".5e")
            for part in (value.real, value.imag)
        )
        return real if value.is_real else f"{real}+{imaginary}j".replace("+-", "-")
    if isinstance(value, (float, complex)):
        spec = spec or "z.6g"
    elif isinstance(value, Decimal) and not value:
        value = Decimal(0)  # and not 0E-96
    return _apply_format(value, spec)


def _format_rational(value: int | Fraction, spec: str) -> str:
    """Format the exact value. A precision with no type letter means "g", as it does for floats."""
    precision, type_code = next(_FLOAT_FORMAT.finditer(spec)).groups()
    if not (precision or type_code):
        return _apply_format(simplify_fraction(value), spec)
    if not type_code:
        spec, type_code = spec + "g", "g"
    if type_code in "eEgG" and exceeds_bit_length(value, _MAX_FORMATTED_BITS):
        return _apply_format(_approximate_rational(value, int(precision or 6) + 20), spec)
    return _apply_format(Fraction(value), spec)


def _approximate_rational(value: int | Fraction, digits: int) -> Decimal:
    """Convert only the leading bits, because converting a whole integer takes quadratic time."""
    with localcontext(create_context(digits)):
        numerator, denominator = (
            (integer >> shift) * Decimal(2) ** shift
            for integer in value.as_integer_ratio()
            for shift in [max(integer.bit_length() - 4 * digits, 0)]
        )
        return numerator / denominator


def _apply_format(value: object, spec: str) -> str:
    try:
        return " ".join(format(value, spec).splitlines())
    except TypeError, ValueError:
        text = format_entry(value) if spec else "this entry"
        message = f"cannot apply the format {spec!r} to the {type(value).__name__} {text:.60}"
        raise DomainError(message) from None


def is_too_long_for_repr(entries: Vector) -> bool:
    return len(entries) > _MAX_REPR_ENTRIES or any(
        exceeds_bit_length(z, _MAX_REPR_BITS) for z in entries
    )


def exceeds_bit_length(value: object, bits: int = _MAX_PRINTED_BITS) -> bool:
    if type(value) is Surd:
        return value.bit_length() > bits
    if not isinstance(value, (int, Fraction)):
        return False
    numerator, denominator = value.as_integer_ratio()
    return (abs(numerator) | denominator).bit_length() > bits


def convert_to_latex(text: str) -> str:
    r"""Convert the output of ``format_entry`` to LaTeX's math mode.

    >>> print(*map(convert_to_latex, ["-1/3", "2.5e-08", "50% x"]))
    -\frac{1}{3} 2.5 \cdot 10^{-8} \textrm{50\% x}
    """
    if fraction_match := re.fullmatch(r"(-?)(\d+)/(\d+)", text, re.A):
        return r"{}\frac{{{}}}{{{}}}".format(*fraction_match.groups())
    if _NUMERAL.fullmatch(text):
        return re.sub(r"[eE]\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", text)
    return r"\textrm{" + escape_latex(text) + "}"


def format_entry_latex(value: object, spec: str = "") -> str:
    if isinstance(value, ExactNumber) and not spec and not exceeds_bit_length(value):
        return value.latex()
    return convert_to_latex(format_entry(value, spec))


def format_entry_html(value: object) -> str:
    """Return unescaped text for a notebook, with Unicode roots and superscripts."""
    text = format_entry(value)
    if not isinstance(value, ExactNumber):
        return text
    text = re.sub(r"\blambda\b", "\N{GREEK SMALL LETTER LAMDA}", text)
    text = re.sub(r"sqrt\((\d+)\)", "\N{SQUARE ROOT}\\1", text).replace("*", "")
    return re.sub(r"\^(\d+)", lambda power: power[1].translate(_SUPERSCRIPTS), text)


class MatrixFormatter:
    """The visible cells of a matrix. ``separator`` is the column count left of a bar."""

    def __init__(
        self, entries: Vector, column_count: int, spec: str = "", separator: int = 0
    ) -> None:
        row_count = len(entries) // column_count
        rows, left = _select_visible(range(row_count)), _select_visible(range(separator))
        columns = left + _select_visible(range(separator, column_count))
        self.spec = spec
        self.values = [
            [
                None if row is None or column is None else entries[row * column_count + column]
                for column in columns
            ]
            for row in rows
        ]
        self.ellipsis_row = rows.index(None) if None in rows else None
        self.separator = len(left) or None
        self.size = f"{row_count} x {column_count}" if None in rows + columns else ""

    def _format_cells(self, format_cell: Callable[[object], str], ellipsis: str) -> list[list[str]]:
        return [
            [ellipsis if value is None else format_cell(value) for value in row]
            for row in self.values
        ]

    def format_text(self) -> str:
        lines = []
        for padded_cells in align_cells(
            self._format_cells(partial(format_entry, spec=self.spec), _ELLIPSIS)
        ):
            parts = (
                [padded_cells]
                if self.separator is None
                else [padded_cells[: self.separator], padded_cells[self.separator :]]
            )
            lines.append("[ " + " | ".join(map("  ".join, parts)) + " ]")
        return "\n".join(lines + [f"({self.size})"] * bool(self.size))

    def format_latex(self) -> str:
        """Return math-mode LaTeX that needs no package."""
        cells = self._format_cells(partial(format_entry_latex, spec=self.spec), r"\cdots")
        column_spec = "".join(
            "|r" if index == self.separator else "r" for index in range(len(cells[0]))
        )
        if self.ellipsis_row is not None:
            cells[self.ellipsis_row] = [r"\vdots"] * len(cells[0])
        rows = list(map(" & ".join, cells))
        row_break = r" \\[0.5ex] " if any(r"\frac" in row for row in rows) else r" \\ "
        return (
            rf"\left[\begin{{array}}{{{column_spec}}} {row_break.join(rows)} \end{{array}}\right]"
        )

    def format_html(self) -> str:
        table = format_html_table(
            self._format_cells(format_entry_html, "\N{HORIZONTAL ELLIPSIS}"),
            separator=self.separator,
        )
        return (
            '<div style="display:inline-block;vertical-align:middle;margin:0.3em;border-radius:6px;'
            f'border-left:{HTML_RULE};border-right:{HTML_RULE}">{table}</div>{self.size}'
        )


def _select_visible(indices: range) -> list[int | None]:
    if len(indices) <= MAX_VISIBLE_COUNT:
        return list(indices)
    return [*indices[:_EDGE_COUNT], None, *indices[-_EDGE_COUNT:]]


def join_blocks_horizontally(blocks: list[str]) -> str:
    """Join multiline ``blocks`` horizontally, each centered vertically."""
    columns = [block.split("\n") for block in blocks]
    row_count = max(map(len, columns), default=0)
    for lines in columns:
        width, top_margin = max(map(len, lines)), (row_count - 1) // 2 - (len(lines) - 1) // 2
        padded_lines = [""] * top_margin + lines + [""] * (row_count - len(lines) - top_margin)
        lines[:] = [line.ljust(width) for line in padded_lines]
    return "\n".join(" ".join(parts).rstrip() for parts in zip(*columns))
