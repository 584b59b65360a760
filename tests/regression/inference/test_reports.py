"""Summaries as Markdown, LaTeX and HTML. Users' text stays text."""

import re
from html.parser import HTMLParser

import pytest

from matrices.text import escape_latex, escape_markdown
from regression import FormulaRegression, fit

LEVELS = ["<script>x</script>", r"\input{x} 5% & $a_b$", "a|b *c* [d](e)\n# f", "Größe µg"]
DATA = {"g": LEVELS * 3, "[<i>]": [row * row % 7 for row in range(12)], "y": list(range(12))}
MODEL = fit("y ~ `[<i>]` + g - 1", DATA)
REPORTS = [MODEL, MODEL.robust(DATA), MODEL.anova(), MODEL.diagnostics(DATA)]


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, text):
        self.texts.append(text)


@pytest.mark.parametrize("result", REPORTS, ids=lambda result: type(result).__name__)
def test_each_format_has_the_whole_table(result):
    summary = result.summary()
    page = Page(result._repr_html_())
    assert page.tags <= {"div", "p", "br", "table", "tr", "th", "td"}
    assert {cell for row in summary.table for cell in row if cell} <= set(page.texts)
    rows = [line for line in summary.markdown().splitlines() if line.startswith("|")]
    assert {len(re.findall(r"(?<!\\)\|", row)) for row in rows} == {len(summary.table[0]) + 1}
    assert len(rows) == len(summary.table) + 1
    assert not re.search(r"(?<!\\)[<$*]|\]\(", summary.markdown())
    assert len(re.findall(r"(?<!\\)&", summary.latex())) == len(summary.table) * (
        len(summary.table[0]) - 1
    )
    assert not re.search(r"\\input|(?<!\\)[%_#]|^\[", summary.latex(), re.M)


def test_a_model_without_a_fit_shows_its_repr():
    model = FormulaRegression("y ~ g - 1", ridge=2)
    assert (model._repr_html_(), repr(model)) == (None, "FormulaRegression('y ~ g - 1', ridge=2)")
    assert FormulaRegression("y ~ g").partial_fit({"g": ["a"], "y": [1]})._repr_html_() is None


def test_special_characters_are_escaped():
    assert escape_markdown("1. www.a.b - http://c") == r"1\. www\.a.b - http\://c"
    assert escape_markdown("- a_b") == r"\- a\_b"
    assert (
        escape_latex("é -- \N{GREEK SMALL LETTER BETA}\n") == r"é -{}- \(\beta\)\textbackslash{}n"
    )


def test_summary_states_that_poly_is_not_orthogonal():
    data = {"x": [1, 2, 3, 4, 5, 6], "y": [1, 3, 8, 17, 24, 37]}
    summary = str(fit("y ~ poly(x, 2)", data).summary())
    assert "raw" in summary or "orthogonal" in summary


def test_printed_equation_parenthesizes_power_of_power():
    model = fit("y ~ poly(x^0.5, 2)", {"x": [1, 2, 3, 4, 5], "y": [1, 3, 2, 5, 7]})
    assert "* (x^0.5)^2" in str(model.summary())
