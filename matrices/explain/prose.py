"""Sentences and formulas that are written once, and shown as ASCII, LaTeX or HTML.

In a template, % stands for a value and dollar signs enclose mathematics. Templates come only
from this library. User input is passed as a value, and is escaped.

>>> from fractions import Fraction
>>> sentence = format_sentence("So $x3 = %$.", Fraction(1, 2))
>>> print(sentence, sentence.latex, sep="\\n")
So x3 = 1/2.
So $x_{3} = \\frac{1}{2}$.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from html import escape

from matrices.display import (
    format_entry,
    format_entry_html,
    format_entry_latex,
    join_blocks_horizontally,
)
from matrices.grid import Grid
from matrices.text import escape_latex

_SYMBOLS = {  # in ASCII: in LaTeX, and in HTML
    "<->": (r"\leftrightarrow", "&harr;"),
    "<-": (r"\leftarrow", "&larr;"),
    "!=": (r"\neq", "&ne;"),
    "*": (r"\cdot", "&middot;"),
    " . ": (r" \cdot ", " &middot; "),
    "||": (r"\|", "&Vert;"),
    "lambda": (r"\lambda", "&lambda;"),
    "sigma": (r"\sigma", "&sigma;"),
    "Sigma": (r"\Sigma", "&Sigma;"),
    "det": (r"\det", "det"),
}
_NOTATION_PATTERN = re.compile(
    "|".join(map(re.escape, _SYMBOLS)) + r"|(?<=[A-Za-z])\d+|\^(-?\d+|[TH+])"
)


class Text(str):
    """The ASCII form. The other two are rendered when they are read."""

    __slots__ = ("_render_html", "_render_latex")
    _render_latex: Callable[[], str]
    _render_html: Callable[[], str]

    @property
    def latex(self) -> str:
        return self._render_latex()

    @property
    def html(self) -> str:
        return self._render_html()

    def __reduce__(self) -> tuple[object, ...]:
        return create_text, (str(self), self.latex, self.html)


type Display = list[Text]  # formulas in a row, with a line break allowed between any two
type Block = Text | Display


def create_text(plain: str, latex: str, html: str) -> Text:
    return create_lazy_text(plain, latex.__str__, html.__str__)


def create_lazy_text(plain: str, latex: Callable[[], str], html: Callable[[], str]) -> Text:
    result = Text(plain)
    result._render_latex, result._render_html = latex, html
    return result


def format_math(template: str, *values: object) -> Text:
    """A formula, for math mode. A value is a number, a matrix or another formula."""
    if template == "%":
        return convert_value(*values)
    parts = _fill_template(template, values, _convert_notation, convert_value)
    formula = join_texts(parts)
    if "\n" not in formula:
        return formula
    blocks = [part if "\n" in part else part.strip() for part in parts if part.strip()]
    return create_lazy_text(
        join_blocks_horizontally(blocks), formula._render_latex, formula._render_html
    )


def format_sentence(template: str, *values: object) -> Text:
    """A sentence. Outside dollar signs, a value is another sentence."""
    parts, remaining_values = [], list(values)
    for index, segment in enumerate(template.split("$")):
        segment_values = remaining_values[: segment.count("%")]
        remaining_values = remaining_values[segment.count("%") :]
        if index % 2:
            parts.append(wrap_text(format_math(segment, *segment_values), "{}", "${}$", "{}"))
        else:
            parts += _fill_template(
                segment, segment_values, _convert_plain_text, _convert_plain_text
            )
    return join_texts(parts)


def wrap_text(text: Text, plain: str, latex: str, html: str) -> Text:
    """Put ``text`` into a template for each form."""
    return create_lazy_text(
        plain.format(text), lambda: latex.format(text.latex), lambda: html.format(text.html)
    )


def make_bold(sentence: Text) -> Text:
    return wrap_text(sentence, "{}", r"{{\bfseries\boldmath {}}}", "<b>{}</b>")


def join_texts(parts: Iterable[Text], separator: str = "") -> Text:
    parts = list(parts)
    if len(parts) == 1:
        return parts[0]
    return create_lazy_text(
        separator.join(parts),
        lambda: separator.join([part.latex for part in parts]),
        lambda: separator.join([part.html for part in parts]),
    )


def join_list(parts: Sequence[Text]) -> Text:
    """Join ``parts`` as in "a, b and c"."""
    return join_texts(filter(None, [join_texts(parts[:-1], ", "), parts[-1]]), " and ")


def create_display(formulas: Sequence[Text]) -> Display:
    """Return a display of ``formulas``, separated by commas."""
    return [format_math("% ,", formula) for formula in formulas[:-1]] + list(formulas[-1:])


def _fill_template(
    template: str,
    values: Sequence[object],
    convert_literal: Callable[[str], Text],
    convert_value: Callable[..., Text],
) -> list[Text]:
    first_literal, *remaining_literals = template.split("%")
    parts = [convert_literal(first_literal)]
    for value, segment in zip(values, remaining_literals, strict=True):
        parts += convert_value(value), convert_literal(segment)
    return parts


def _convert_plain_text(sentence: str) -> Text:
    if isinstance(sentence, Text):
        return sentence
    return create_lazy_text(sentence, partial(escape_latex, sentence), partial(escape, sentence))


@lru_cache(maxsize=4096)
def _convert_notation(plain: str) -> Text:
    def translate_match(match: re.Match[str]) -> tuple[str, str]:
        if match[1]:
            return f"^{{{match[1]}}}", f"<sup>{match[1]}</sup>"
        return _SYMBOLS.get(match[0], (f"_{{{match[0]}}}", f"<sub>{match[0]}</sub>"))

    latex = _NOTATION_PATTERN.sub(lambda match: translate_match(match)[0], plain)
    return create_text(
        plain.replace(" ,", ","),
        latex,
        _NOTATION_PATTERN.sub(lambda m: translate_match(m)[1], plain),
    )


def convert_value(value: object) -> Text:
    if isinstance(value, Text):
        return value
    if isinstance(value, Grid):
        formatter = value._create_formatter()
        return create_lazy_text(
            formatter.format_text(), formatter.format_latex, formatter.format_html
        )
    return create_lazy_text(
        format_entry(value),
        partial(format_entry_latex, value),
        lambda: escape(format_entry_html(value)),
    )
