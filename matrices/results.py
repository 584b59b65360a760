"""The display of results: lists of vectors, and results with several parts."""

from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING, ClassVar, Self

from matrices.display import (
    format_entry,
    format_entry_html,
    format_entry_latex,
    join_blocks_horizontally,
)
from matrices.grid import Grid
from matrices.text import escape_latex, wrap_html_block


class Displayable:
    """A result that a notebook can display."""

    def latex(self) -> str:
        raise NotImplementedError

    def _format_html(self) -> str:
        raise NotImplementedError

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"

    def _repr_html_(self) -> str:
        return wrap_html_block(self._format_html())


class Basis[M: Grid](Displayable, list[M]):
    """A list of columns, which prints them side by side."""

    def __str__(self) -> str:
        texts = [vector._create_formatter().format_text() for vector in self]
        return (
            join_blocks_horizontally([text + "," for text in texts[:-1]] + texts[-1:])
            or "no vectors"
        )

    def latex(self) -> str:
        """Return the set of vectors in LaTeX's math mode."""
        vectors = r",\ ".join(vector._create_formatter().format_latex() for vector in self)
        return rf"\left\{{ {vectors} \right\}}"

    def _format_html(self) -> str:
        return (
            ", ".join(vector._create_formatter().format_html() for vector in self) or "no vectors"
        )


class Listing[R: Displayable](Displayable, list[R]):
    """A list of results, which prints them one below the other."""

    def __str__(self) -> str:
        return "\n\n".join(map(str, self)) or "none"

    def latex(self) -> str:
        """Return the results in LaTeX's math mode."""
        lines = r" \\ \\ ".join(item.latex() for item in self)
        return rf"\begin{{array}}{{l}} {lines} \end{{array}}"

    def _format_html(self) -> str:
        return "<hr>".join(item._format_html() for item in self) or "none"


if TYPE_CHECKING:  # a type checker then knows the type of each unpacked part

    class _Unpackable[*Ts](tuple[*Ts]): ...

else:

    class _Unpackable[*Ts]:
        def __iter__(self):
            return (getattr(self, name) for name in self._fields)

        def __len__(self):
            return len(self._fields)

        def __getitem__(self, index):
            return tuple(self)[index]


class CompoundResult[*Ts](Displayable, _Unpackable[*Ts]):
    """A result with named parts, which unpacks like a tuple."""

    _fields: ClassVar[tuple[str, ...]]

    if TYPE_CHECKING:

        def __new__(cls, *parts: object) -> Self: ...

    def __init__(self, *parts: *Ts) -> None:
        vars(self).update(zip(self._fields, list[object](parts)))

    def _get_parts(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self._fields}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (type(self), tuple)) and (*self,) == (*other,)

    def __repr__(self) -> str:
        parts = ", ".join(f"{name}={part!r}" for name, part in self._get_parts().items())
        return f"{type(self).__name__}({parts})"

    def _format_parts(self) -> Iterator[tuple[str, str, str, str]]:
        """Yield the name, text, LaTeX and HTML of each part. A list of numbers is a row."""
        for name, part in self._get_parts().items():
            if isinstance(part, Basis):
                yield name, f"\n{part}", part.latex(), part._format_html()
            elif not isinstance(part, (Grid, list, tuple)):
                html = escape(format_entry_html(part))
                yield name, f" {format_entry(part)}", format_entry_latex(part), html
            elif part:
                grid = part if isinstance(part, Grid) else Grid._from_row_lists([list(part)])
                formatter = grid._create_formatter()
                text = f"\n{formatter.format_text()}"
                yield name, text, formatter.format_latex(), formatter.format_html()

    def __str__(self) -> str:
        return "\n".join(f"{name} ={text}" for name, text, _, _ in self._format_parts())

    def latex(self) -> str:
        """Return the parts, one below the other, in LaTeX's math mode."""
        lines = [
            rf"\textrm{{{escape_latex(name.replace('_', ' '))}}} & = & {latex}"
            for name, _, latex, _ in self._format_parts()
        ]
        return r"\begin{array}{rcl} " + r" \\ \\ ".join(lines) + r" \end{array}"

    def _format_html(self) -> str:
        return "".join(f"<div>{name} = {html}</div>" for name, _, _, html in self._format_parts())
