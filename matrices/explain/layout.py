"""Paragraphs, displays and row operations on a page.

A terminal shows the matrix after every operation. On paper and in a notebook, the operations on
one column share an arrow, and the arrows follow one another along the line.
"""

import re
import textwrap
from collections.abc import Iterable
from typing import NamedTuple

from matrices.display import join_blocks_horizontally
from matrices.explain.prose import Block, Display, Text, create_text
from matrices.text import HTML_RULE, wrap_html_block

_LINE_WIDTH = 90  # characters


class Arrow(NamedTuple):
    operations: list[Text]
    matrix: Text
    column: int | None


type Item = Block | Arrow


def render_text(items: Iterable[Item]) -> str:
    parts, follows_paragraph = [], False
    for item in items:
        if isinstance(item, Arrow):
            item_text = "\n".join([*item.operations, item.matrix])
        else:
            item_text = _wrap_paragraph(item) if isinstance(item, Text) else _wrap_display(item)
        is_paragraph = isinstance(item, Text)
        parts += ["\n" if follows_paragraph and not is_paragraph else "\n\n", item_text]
        follows_paragraph = is_paragraph
    return "".join(parts[1:])


def render_unwrapped(block: Block) -> str:
    return str(block) if isinstance(block, Text) else join_blocks_horizontally(list(block))


def _wrap_paragraph(sentence: str) -> str:
    """Lines break between words, and not within a sum or an equation."""
    nonbreaking_text = re.sub(r" ([-+=]) ", "\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", sentence)
    nonbreaking_text = re.sub(r"(?<=[\d)]) (?=[A-Za-z]\d)", "\N{NO-BREAK SPACE}", nonbreaking_text)
    wrapped_text = textwrap.fill(
        nonbreaking_text, _LINE_WIDTH, break_on_hyphens=False, break_long_words=False
    )
    return wrapped_text.replace("\N{NO-BREAK SPACE}", " ")


def _wrap_display(display: Display) -> str:
    """Break before an equals sign where there is one."""
    lines: list[list[str]] = [[]]
    for formula in display:
        line = lines[-1]
        if line and _measure_width([*line, formula]) > _LINE_WIDTH:
            equals_indices = [
                i for i, part in enumerate([*line, formula]) if i and part.startswith("= ")
            ]
            start = max(equals_indices, default=len(line))
            start = start if _measure_width([*line[start:], formula]) <= _LINE_WIDTH else len(line)
            lines[-1:] = line[:start], line[start:]
        lines[-1].append(formula)
    texts = list(map(join_blocks_horizontally, lines))
    return ("\n\n" if any("\n" in line for line in texts) else "\n").join(texts)


def _measure_width(formulas: list[str]) -> int:
    return sum(max(map(len, formula.split("\n"))) + 1 for formula in formulas) - 1


def render_latex(items: Iterable[Item]) -> str:
    """A display is a ragged paragraph of formulas, so that TeX breaks it to fit the page."""
    lines, follows_paragraph = [], False
    for block in _merge_arrows(items):
        if isinstance(block, Text):
            lines.append(rf"\par\medskip\noindent {block.latex}")
        else:
            lines.append(r"\par\nobreak\medskip" if follows_paragraph else r"\par\medskip")
            lines.append(r"{\raggedright \leftskip=1.5em \lineskiplimit=1ex \lineskip=1.5ex")
            lines += [rf"$\displaystyle {_add_spacing(formula.latex)}$" for formula in block]
            lines.append(r"\par}")
        follows_paragraph = isinstance(block, Text)
    return "\n".join([*lines, r"\par\medskip"])


def _add_spacing(latex: str) -> str:
    """A sign at the start joins two terms, and a comma at the end separates two statements."""
    prefix = "{}" if latex.startswith(("+ ", "- ")) else ""
    return prefix + latex + (r"\quad" if latex.endswith(",") else "")


def render_html(items: Iterable[Item]) -> str:
    lines = []
    for block in _merge_arrows(items):
        if isinstance(block, Text):
            lines.append(f"<p>{block.html}</p>")
        else:
            style = "display:inline-block;vertical-align:middle;margin-right:0.3em"
            formulas = "".join(f'<div style="{style}">{formula.html}</div>' for formula in block)
            lines.append(f'<div style="margin:0.5em 0 0.5em 1.5em">{formulas}</div>')
    return wrap_html_block("".join(lines))


def _merge_arrows(items: Iterable[Item]) -> list[Block]:
    merged_items: list[Item] = []
    for item in items:
        last = merged_items[-1] if merged_items else None
        if isinstance(item, Arrow) and isinstance(last, Arrow) and item.column == last.column:
            merged_items[-1] = item._replace(operations=last.operations + item.operations)
        else:
            merged_items.append(item)
    blocks: list[Block] = []
    for item in merged_items:
        if not isinstance(item, Arrow):
            blocks.append(item)
        elif blocks and isinstance(blocks[-1], list):
            blocks[-1] = [*blocks[-1], _render_arrow(item)]
        else:
            blocks.append([_render_arrow(item)])
    return blocks


def _render_arrow(arrow: Arrow) -> Text:
    """The operations in order, above an arrow that leads to their result."""
    labels = r" \\ ".join(rf"\scriptstyle {operation.latex}" for operation in arrow.operations)
    latex = rf"\begin{{array}}{{c}} {labels} \\ \longrightarrow \end{{array}} {arrow.matrix.latex}"
    labels = "<br>".join(operation.html for operation in arrow.operations)
    style = "display:inline-block;vertical-align:middle;margin:0.3em;font-size:0.9em"
    html = (
        f'<div style="{style}"><div style="border-bottom:{HTML_RULE}">{labels}</div>'
        f'<div style="text-align:center">&rarr;</div></div>{arrow.matrix.html}'
    )
    return create_text(arrow.matrix, latex, html)
