"""Escaping of users' text, and table layout, for each output format."""

import re
from collections.abc import Sequence
from html import escape

Cells = Sequence[Sequence[str]]
HTML_RULE = "1.5px solid currentColor"
_LATEX_ESCAPES = {
    **{character: "\\" + character for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_GREEK_LETTERS = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "varsigma sigma tau upsilon phi chi psi omega"
)
_LATEX_ESCAPES |= {
    chr(code): rf"\(\{name}\)"
    for code, name in enumerate(_GREEK_LETTERS.split(), ord("\N{GREEK SMALL LETTER ALPHA}"))
    if name != "omicron"
}
# Most of Latin-1 is safe with LaTeX's default fonts, but not eth, thorn or angle quotes.
_LATEX_UNSUPPORTED_CHARACTERS = r"[^ -~£°±²³µ·À-ÏÑ-Ýß-ïñ-ýÿ€\u03b1-\u03be\u03c0-\u03c9]"
# Metacharacters of emphasis, code, HTML, tables and math; list markers; and autolinked URLs.
_MARKDOWN_METACHARACTERS = (
    r"[\\`*_<>|&$#~^@{]|^[-+=](?![0-9])|(?<=\d)[.)](?= )|:(?=//)|(?<=www)\.|(?<=\]):(?= )"
)


def escape_unprintable(text: str) -> str:
    """Replace line breaks and terminal control characters by their escape sequences."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def escape_latex(text: str) -> str:
    """Escape ``text`` for LaTeX's text mode. Characters that it lacks become escape sequences."""
    escaped_text = re.sub(_LATEX_UNSUPPORTED_CHARACTERS, lambda match: ascii(match[0])[1:-1], text)
    return escaped_text.translate(str.maketrans(_LATEX_ESCAPES)).replace("--", "-{}-")


def escape_markdown(text: str) -> str:
    r"""Escape ``text`` for Markdown.

    Brackets stay, since some dialects take \[ for mathematics. They make no link without a "(".

    >>> print(escape_markdown("[a](b) costs $2 | *each*"))
    [a]&#40;b) costs \$2 \| \*each\*
    """
    return re.sub(_MARKDOWN_METACHARACTERS, r"\\\g<0>", escape_unprintable(text).strip()).replace(
        "](", "]&#40;"
    )


def wrap_html_block(body: str) -> str:
    """Wrap ``body`` in a div whose CSS classes stop MathJax from typesetting dollar signs."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def align_cells(cells: Cells, label_count: int = 0) -> list[list[str]]:
    """Pad cells to the width of their column. The first ``label_count`` are left-aligned.

    >>> align_cells([["slope", "2"], ["x", "-10"]], label_count=1)
    [['slope', '  2'], ['x    ', '-10']]
    """
    widths = [max(map(len, column)) for column in zip(*cells)]
    return [
        [
            *map(str.ljust, row, widths[:label_count]),
            *map(str.rjust, row[label_count:], widths[label_count:]),
        ]
        for row in cells
    ]


def format_markdown_table(cells: Cells) -> str:
    """The first row is the header, and the first column holds labels. The rest are values."""
    texts = [list(map(escape_markdown, row)) for row in cells]
    header, *rows = align_cells([[cell or "  " for cell in row] for row in texts], label_count=1)
    rule = ["-" * len(header[0]), *(":".rjust(len(cell), "-") for cell in header[1:])]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def format_latex_table(cells: Cells) -> str:
    """Braces separate a label that starts with [ or * from the preceding line break."""
    texts = [
        [
            f"{{{escape_latex(label)}}}",
            *(re.sub("^-", "$-$", escape_latex(cell)) for cell in values),
        ]
        for label, *values in cells
    ]
    header, *rows = (" & ".join(row) + r" \\" for row in align_cells(texts, label_count=1))
    start = rf"\begin{{tabular}}{{l{'r' * (len(cells[0]) - 1)}}}"
    return "\n".join([start, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"])


def format_html_table(cells: Cells, *, header: bool = False, separator: int | None = None) -> str:
    """Format plain-text cells. ``separator`` is the number of columns left of a vertical line."""

    def format_cell(row: int, column: int) -> str:
        tag = "th" if header and row == 0 else "td"
        border = f";border-left:{HTML_RULE}" if column == separator else ""
        style = f"text-align:right;padding:0.1em 0.6em{border}"
        return f'<{tag} style="{style}">{escape(cells[row][column])}</{tag}>'

    rows = ("".join(format_cell(i, j) for j in range(len(row))) for i, row in enumerate(cells))
    body = "".join(f'<tr style="background:none">{row}</tr>' for row in rows)
    return f'<table style="margin:0;border-collapse:collapse">{body}</table>'
