"""A tensor as text or HTML: its shape, and a matrix for each index of the outer dimensions."""

from collections.abc import Iterator
from html import escape
from math import prod

from matrices.display import MatrixFormatter, format_entry
from matrices.matrix import Matrix
from matrices.tensors.dimensions import Sizes, format_shape
from matrices.tensors.layout import format_position
from matrices.text import wrap_html_block

_MAX_VISIBLE_MATRICES = 6  # past this, only the first two and the last two are shown


def format_text(matrix: Matrix, sizes: Sizes, spec: str) -> str:
    if not sizes:
        return format_entry(matrix.scalar(), spec)
    lines = [format_shape(sizes)]
    for label, formatter in _generate_formatters(matrix, sizes, spec):
        if label:
            lines += ["", label]
        if formatter:
            lines.append(formatter.format_text())
    return "\n".join(lines)


def format_html(matrix: Matrix, sizes: Sizes) -> str:
    parts = [escape(format_shape(sizes))]
    for label, formatter in _generate_formatters(matrix, sizes, ""):
        parts.append(escape(label) + (formatter.format_html() if formatter else ""))
    return wrap_html_block("".join(f"<div>{part}</div>" for part in parts))


def _generate_formatters(
    matrix: Matrix, sizes: Sizes, spec: str
) -> Iterator[tuple[str, MatrixFormatter | None]]:
    outer_sizes = dict(list(sizes.items())[:-2])
    count, entries = prod(outer_sizes.values()), list(matrix.row_major_iter())
    step = len(entries) // count
    for index in (
        range(count) if count <= _MAX_VISIBLE_MATRICES else [0, 1, None, count - 2, count - 1]
    ):
        if index is None:
            yield "...", None
        else:
            formatter = MatrixFormatter(
                entries[index * step : (index + 1) * step], matrix.columns(), spec
            )
            yield f"at {format_position(index, outer_sizes)}" if outer_sizes else "", formatter
