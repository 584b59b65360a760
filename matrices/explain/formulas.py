"""Numbers, terms and matrices within a formula."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from matrices.display import format_entry
from matrices.explain.prose import (
    Display,
    Text,
    convert_value,
    create_lazy_text,
    create_text,
    format_math,
    format_sentence,
    join_list,
    join_texts,
    wrap_text,
)
from matrices.grid import Grid
from matrices.protocols import Scalar
from matrices.scalars.exact_number import ExactNumber


def add_parentheses(formula: Text) -> Text:
    return wrap_text(formula, "({})", r"\left({}\right)", "({})")


def format_factor(value: Scalar) -> Text:
    """A number as it stands in a product: in brackets wherever it could be misread."""
    value_text = convert_value(value)
    if re.fullmatch(r"[\w.]+|sqrt\(\d+\)", value_text):
        return value_text
    plain_text = f"({value_text})"

    def render_latex() -> str:
        """LaTeX has a bar for a fraction, and needs no * within a term."""
        latex = value_text.latex
        is_positive = isinstance(value, (Fraction, ExactNumber)) and not latex.startswith("-")
        is_one_term = " " not in value_text or latex.startswith(r"\frac")
        return latex if is_positive and is_one_term else rf"\left({latex}\right)"

    return create_lazy_text(plain_text, render_latex, lambda: f"({value_text.html})")


def format_fraction(numerator: Text, denominator: Text) -> Text:
    """Return ``numerator`` over ``denominator``. Only ASCII and HTML need parentheses."""
    inline_fraction = join_texts(
        [
            add_parentheses(part)
            if re.search("[ /*]", part) or (part is denominator and part.startswith("-"))
            else part
            for part in (numerator, denominator)
        ],
        " / ",
    )
    return create_lazy_text(
        inline_fraction,
        lambda: rf"\frac{{{numerator.latex}}}{{{denominator.latex}}}",
        inline_fraction._render_html,
    )


def split_sign(value: Scalar) -> tuple[bool, Scalar]:
    """Return whether ``value`` is printed with a leading minus sign, and the rest of it."""
    if isinstance(value, Decimal):
        return value < 0, value.copy_abs()
    if isinstance(value, (int, Fraction, float)):
        return value < 0, value.__abs__()
    is_negative = isinstance(value, ExactNumber) and bool(re.match(r"-\S+(/\(.*)?$", str(value)))
    return is_negative, -value if is_negative else value


def format_term(
    value: Scalar, symbol: Text | None, *, is_first: bool = False, is_subtracted: bool = False
) -> Text:
    """A multiple of a symbol with its sign, such as + 2 R1. ``is_subtracted`` subtracts it."""
    is_negative, magnitude = split_sign(value)
    is_negative = is_negative != is_subtracted
    sign = ("-" if is_negative else "") if is_first else ("- " if is_negative else "+ ")
    if symbol is None:
        is_sum = " " in format_entry(magnitude) or type(magnitude) is complex
        return format_math(sign + "%", format_factor(magnitude) if sign and is_sum else magnitude)
    if format_entry(magnitude) == "1":
        return format_math(sign + "%", symbol)
    return format_math(
        "%%%",
        format_math(sign + "%", format_factor(magnitude)),
        create_text(" ", r"\,", " "),
        symbol,
    )


def format_combination(coefficients: Iterable[Scalar], symbols: Iterable[Text | None]) -> Text:
    """A sum of multiples of ``symbols``. The symbol None marks a constant term."""
    terms: list[Text] = []
    for value, symbol in zip(coefficients, symbols):
        if value:
            terms.append(format_term(value, symbol, is_first=not terms))
    return join_texts(terms, " ") if terms else format_math("0")


def format_polynomial(coefficients: Sequence[Scalar]) -> Text:
    """Return the polynomial in lambda with these ``coefficients``, highest power first."""
    powers = [format_math(f"lambda^{power}") for power in range(len(coefficients) - 1, 1, -1)]
    symbols = [*powers, format_math("lambda"), None]
    return format_combination(coefficients, symbols[len(symbols) - len(coefficients) :])


def format_products(
    row: Iterable[Scalar], column: Iterable[Scalar], first_sign: str, sign: str = "+ "
) -> Display:
    """The terms of a dot product, each after its sign."""
    return [
        format_math(f"{sign if index else first_sign}% * %", format_factor(a), format_factor(b))
        for index, (a, b) in enumerate(zip(row, column))
    ]


def format_root(formula: Text) -> Text:
    return wrap_text(formula, "sqrt({})", r"\sqrt{{{}}}", "&radic;({})")


class _FormulaEntry(ExactNumber):
    def __init__(self, formula: Text) -> None:
        self._formula = formula

    def __repr__(self) -> str:
        return str(self._formula)

    def latex(self) -> str:
        return self._formula.latex


def format_formula_matrix(rows: Sequence[Sequence[object]], separator: int = 0) -> Text:
    """A matrix whose entries are formulas or numbers."""
    entries: list[Any] = [
        _FormulaEntry(x) if isinstance(x, Text) else x for row in rows for x in row
    ]
    return convert_value(Grid._from_entries(entries, len(rows[0]), separator=separator))


def format_entries(values: Iterable[Scalar]) -> Text:
    """One number, or several in brackets."""
    entry_texts = list(map(convert_value, values))
    return add_parentheses(join_texts(entry_texts, ", ")) if entry_texts[1:] else entry_texts[0]


def format_indices(noun: str, indices: Sequence[int]) -> Text:
    """Return text such as "columns 1 and 3" for the zero-based ``indices``."""
    numbers = join_list([format_sentence(str(index + 1)) for index in indices])
    return format_sentence(f"{noun}s %" if indices[1:] else f"{noun} %", numbers)
