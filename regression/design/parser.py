"""One parser, by precedence climbing, for formulas and for arithmetic. No text is run as Python.

It builds a syntax tree. ``formula.py`` and ``expressions.py`` give the operators their meaning.

>>> tree = parse_syntax_tree("y ~ a + b:c")
>>> tree.kind, [operand.kind for operand in tree.operands[1].operands]
('~', ['name', ':'])
"""

from typing import NamedTuple

from regression.design.function_names import normalize_constant, normalize_function
from regression.design.tokens import COMPARISON_SYMBOLS, Token, tokenize
from regression.errors import FormulaError

MAX_DEPTH = 100  # of nested operations
_PRECEDENCE: dict[str | None, int] = {
    "~": 1, **dict.fromkeys(COMPARISON_SYMBOLS, 2), "+": 3, "-": 3, "*": 4, "/": 4, ":": 5, "^": 7
}  # fmt: skip
_SIGN_PRECEDENCE = 6  # -x^2 is -(x^2)
_UNARY_OPERATION_NAMES: dict[str | None, str] = {"+": "positive", "-": "negative"}
_HINTS = {
    "(": "to multiply, write *",
    "=": "a formula has a ~ after its response, and a comparison has ==",
    "|": "random effects are not supported, and (a > 1) + (b > 1) > 0 is a logical or",
    "!": "1 - (a > 1) is a logical not",
    "&": "(a > 1) * (b > 1) is a logical and",
    "%in%": "write a / b for b nested in a",
}


class Node(NamedTuple):
    """``kind`` is a binary operator, or else says what ``token`` is.

    A leaf is "name", "number", "text" or "dot". The others are "call", "keyword" for a named
    argument, "brackets", "positive" and "negative".
    """

    kind: str
    token: Token
    operands: tuple[Node, ...]
    span: slice  # of its tokens
    source: list[Token]

    @property
    def tokens(self) -> list[Token]:
        return self.source[self.span]


def parse_syntax_tree(text: str) -> Node:
    parser = _Parser(tokenize(text))
    tree = parser.parse_operations(1, 0)
    parser.require_symbol(None)
    return tree


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.index = tokens, 0

    def parse_operations(self, min_precedence: int, depth: int) -> Node:
        """Parse an operand, and all that follows it with at least ``min_precedence``."""
        start = self.index
        if depth > MAX_DEPTH:
            raise self.tokens[start].create_error(f"the nesting exceeds the limit of {MAX_DEPTH}")
        left = self.parse_operand(depth)
        while _PRECEDENCE.get((operator := self.tokens[self.index]).symbol, 0) >= min_precedence:
            self.index += 1
            is_left_associative = operator.text != "^"
            precedence = _PRECEDENCE[operator.text] + is_left_associative
            operands = left, self.parse_operations(precedence, depth + 1)
            left = Node(operator.text, operator, operands, slice(start, self.index), self.tokens)
        return left

    def parse_operand(self, depth: int) -> Node:
        start, token = self.index, self.tokens[self.index]
        self.index += 1
        kind, operands = token.kind if token.kind in ("number", "text") else "name", []
        if token.symbol in _UNARY_OPERATION_NAMES:
            kind = _UNARY_OPERATION_NAMES[token.symbol]
            operands.append(self.parse_operations(_SIGN_PRECEDENCE, depth + 1))
        elif token.symbol == "(":
            kind = "brackets"
            operands.append(self.parse_operations(1, depth + 1))
            self.require_symbol(")")
        elif token.symbol == ".":
            kind = "dot"
        elif token.kind == "invalid":
            raise _create_unexpected_error(token)
        elif token.kind in ("symbol", "end"):
            unexpected_token_text = f"unexpected {token.text!r}; " if token.text else ""
            raise token.create_error(
                f"{unexpected_token_text}expected a name, a number or a function here"
            )
        elif token.kind == "name" and self.tokens[self.index].symbol == "(":
            kind, self.tokens[start] = "call", normalize_function(token)
            while not operands or self.tokens[self.index].symbol == ",":
                self.index += 1
                operands.append(self.parse_argument(depth + 1))
            self.require_symbol(")")
        elif token.kind == "name" and "." in token.text:
            self.tokens[start] = normalize_constant(token)
        span = slice(start, self.index)
        return Node(kind, self.tokens[start], tuple(operands), span, self.tokens)

    def parse_argument(self, depth: int) -> Node:
        start, token = self.index, self.tokens[self.index]
        if token.kind != "name" or self.tokens[start + 1].symbol != "=":
            return self.parse_operations(1, depth)
        self.index += 2
        value = self.parse_operations(1, depth)
        return Node("keyword", token, (value,), slice(start, self.index), self.tokens)

    def require_symbol(self, symbol: str | None) -> None:
        """Consume ``symbol``, or for None the end of the text."""
        token = self.tokens[self.index]
        self.index += 1
        if token.kind not in ("symbol", "invalid", "end"):
            raise token.create_error(
                "an operator is missing here; a name with spaces goes between two backticks"
            )
        if token.symbol != symbol or token.kind == "invalid":
            raise _create_unexpected_error(token)


def _create_unexpected_error(token: Token) -> FormulaError:
    hint = _HINTS.get(token.text)
    if token.kind == "invalid":
        hint = hint or "a name with such characters goes between two backticks"
    return token.create_error(f"unexpected {token.text!r}" + (f"; {hint}" if hint else ""))
