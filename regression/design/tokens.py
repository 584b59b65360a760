"""The tokens of a formula or a curve. Each has its position, so that an error can mark it.

>>> [token.text for token in tokenize("log(`Load (kN)`) ~ x**2")]
['log', '(', 'Load (kN)', ')', '~', 'x', '^', '2', '']
"""

import math
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from matrices.text import escape_unprintable
from regression.data.names import NAME_PATTERN, quote_name
from regression.errors import FormulaError

MAX_CHARACTERS = 20_000
MAX_BRACKET_DEPTH = 30
_CONTEXT_LENGTH = 40  # characters that an error shows on each side
COMPARISON_SYMBOLS = ("<", "<=", ">", ">=", "==", "!=")
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
    rf"|(?P<name>{NAME_PATTERN})|`(?P<quoted>(?:[^`]|``)+)`|(?P<text>\"[^\"]*\"|'[^']*')"
    r"|(?P<symbol>\*\*|[<>=!]=|[-+*/^(),:~.<>=])|%in%|\S"
)


class Token(NamedTuple):
    """``kind`` is "number", "name", "quoted" in backticks, "text", "symbol", "invalid" or "end"."""

    kind: str
    text: str
    start: int
    source: str

    @property
    def symbol(self) -> str | None:
        return self.text if self.kind == "symbol" else None

    def create_error(self, problem: str) -> FormulaError:
        """Return an error that shows the source under ``problem``, with a mark at this token."""
        preceding_text = escape_unprintable(
            self.source[max(self.start - _CONTEXT_LENGTH, 0) : self.start]
        )
        following_text = escape_unprintable(self.source[self.start : self.start + _CONTEXT_LENGTH])
        return FormulaError(
            f"{problem}\n    {preceding_text}{following_text}\n    {' ' * len(preceding_text)}^"
        )


def tokenize(source: str) -> list[Token]:
    """Return the tokens, with balanced brackets, followed by an end token."""
    if not isinstance(source, str) or not source.strip():
        raise FormulaError(f"a formula must be text, and not empty; got {source!r:.60}")
    if len(source) > MAX_CHARACTERS:
        raise FormulaError(f"the formula exceeds the limit of {MAX_CHARACTERS:,} characters")
    tokens, open_brackets = [], []
    for match in _TOKEN.finditer(source):
        kind = match.lastgroup or "invalid"
        text = match[kind].replace("``", "`") if kind == "quoted" else match[0]
        tokens.append(
            token := Token(kind, "^" if match[0] == "**" else text, match.start(), source)
        )
        if token.symbol == "(":
            open_brackets.append(token)
            if len(open_brackets) > MAX_BRACKET_DEPTH:
                raise token.create_error(f"the brackets exceed the limit of {MAX_BRACKET_DEPTH}")
        elif token.symbol == ")":
            if not open_brackets:
                raise token.create_error("this bracket was never opened")
            open_brackets.pop()
    if open_brackets:
        raise open_brackets[-1].create_error("this bracket is never closed")
    return [*tokens, Token("end", "", len(source.rstrip()), source)]


def format_tokens(tokens: Iterable[Token]) -> str:
    """Return the text with uniform spacing. Model files identify an expression by this text."""
    token_texts, follows_operand = [], False
    for token in tokens:
        text = quote_name(token.text) if token.kind == "quoted" else token.text
        is_spaced = follows_operand and token.symbol in ("+", "-", "*", "/", *COMPARISON_SYMBOLS)
        token_texts.append(f" {text} " if is_spaced else text)
        follows_operand = token.symbol in (None, ")")
    return "".join(token_texts)


def require_unambiguous_pi(tokens: list[Token], column_names: Collection[str]) -> None:
    """Beside a column of that name, pi is ambiguous unless the text also has `pi`."""
    spellings = {token.kind: token for token in reversed(tokens) if token.text == "pi"}
    if "pi" in column_names and spellings.keys() == {"name"}:
        raise spellings["name"].create_error(
            f"the data have a column pi. Write `pi` for that, or {math.pi} for the constant"
        )
