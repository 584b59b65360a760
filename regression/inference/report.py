"""A report of lines around a table, as text, Markdown, LaTeX and HTML. Names stay text."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from html import escape

from matrices.text import (
    Cells,
    align_cells,
    escape_latex,
    escape_markdown,
    escape_unprintable,
    format_html_table,
    format_latex_table,
    format_markdown_table,
    wrap_html_block,
)


class Summary(str):
    """Text that shows itself without quotes at a prompt, and as a table in a notebook."""

    header_lines: Sequence[str] = ()
    table: Cells = ()
    footer_lines: Sequence[str] = ()

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return self.html()

    def html(self) -> str:
        """Return a fragment for a page."""
        above, footer_text = (
            f"<p>{'<br>'.join(map(escape, lines))}</p>" if lines else ""
            for lines in (self.header_lines, self.footer_lines)
        )
        return wrap_html_block(
            above + self._format_table(partial(format_html_table, header=True)) + footer_text
        )

    def markdown(self) -> str:
        """Return paragraphs, a table with pipes, and a list."""
        footer_text = "\n".join(f"- {escape_markdown(line)}" for line in self.footer_lines)
        blocks = [
            *map(escape_markdown, self._list_paragraphs()),
            self._format_table(format_markdown_table),
            footer_text,
        ]
        return "\n\n".join(filter(None, blocks))

    def latex(self) -> str:
        """Return a fragment for a document. It needs no package."""
        footer_text = "\\\\{}\n".join(map(escape_latex, self.footer_lines))
        blocks = [
            *map(escape_latex, self._list_paragraphs()),
            self._format_table(format_latex_table),
            footer_text,
        ]
        return "\n\n\\medskip\n".join(f"\\noindent {block}" for block in blocks if block)

    def _format_table(self, format_cells: Callable[[Cells], str]) -> str:
        return format_cells(self.table) if self.table else ""

    def _list_paragraphs(self) -> list[str]:
        """Return the lines above the table, with a wrapped equation joined again."""
        return re.sub("\n +", " ", "\n".join(self.header_lines)).splitlines()


def create_report(
    header_lines: Sequence[str], table: Cells, footer_lines: Sequence[str]
) -> Summary:
    """Return lines of text around a table whose first row is its header."""
    header_lines = list(map(escape_unprintable, header_lines))
    footer_lines = list(map(escape_unprintable, footer_lines))
    table = [list(map(escape_unprintable, row)) for row in table]
    lines = ["  ".join(row).rstrip() for row in align_cells(table, label_count=1)]
    summary = Summary(
        "\n\n".join("\n".join(block) for block in (header_lines, lines, footer_lines) if block)
    )
    summary.header_lines, summary.table, summary.footer_lines = header_lines, table, footer_lines
    return summary


class Reportable(ABC):
    """A result that shows its summary at a prompt and in a notebook."""

    @abstractmethod
    def summary(self) -> Summary: ...

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return self.summary().html()


def format_p_value(value: float) -> str:
    return "<1e-300" if value < 1e-300 else f"{value:.3g}"
