"""A syntax tree as arithmetic, and the one traversal that evaluates it.

>>> from regression.design.parser import parse_syntax_tree
>>> decay = Expression(parse_syntax_tree("a*exp(-k*t) + t^2"))
>>> list(decay.names), decay.text
(['a', 'k', 't'], 'a * exp(-k * t) + t^2')
"""

import math
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from regression.data.vectors import FUNCTION_NAMES
from regression.design.parser import MAX_DEPTH, Node
from regression.design.tokens import COMPARISON_SYMBOLS, Token, format_tokens

MAX_TOKENS = 500
QUOTED_TEXT_PROBLEM = "text in quotes is a level; the name of a column goes between two backticks"

type Leaf = str | Decimal | Comparison | LevelTest  # a name, a constant, or a 0 or 1
type Tree = Operation | Leaf


class Operation(NamedTuple):
    name: str  # of an operator or a function of ``Vector``
    operands: tuple[Tree, ...]


class Comparison(NamedTuple):
    symbol: str
    left: Tree
    right: Tree


class LevelTest(NamedTuple):
    """column == "level", or with != if it is negated."""

    column: str
    level: str
    is_negated: bool


class Expression:
    """``names`` maps each name, in the order of the text, to its first token.

    ``numeric_names`` has those that are used in another way than a comparison with text.
    """

    def __init__(self, node: Node, *, allows_comparisons: bool = False) -> None:
        self.tokens, self._allows_comparisons = node.tokens, allows_comparisons
        self.numeric_names: set[str] = set()
        self.level_tests: list[LevelTest] = []
        if len(self.tokens) > MAX_TOKENS:
            problem = f"the arithmetic exceeds the limit of {MAX_TOKENS} tokens"
            raise self.tokens[MAX_TOKENS].create_error(problem)
        self.names: dict[str, Token] = {}
        self.tree = self._convert_node(node, 0)
        self.is_comparison = isinstance(self.tree, (Comparison, LevelTest))
        self.text = format_tokens(self.tokens)

    def evaluate[T](self, read_leaf: Callable[[Leaf], T], apply: Callable[[str, list[T]], T]) -> T:
        """Traverse the tree in post-order. The two functions supply the arithmetic."""
        return evaluate_tree(self.tree, read_leaf, apply)

    def _convert_node(self, node: Node, depth: int) -> Tree:
        token = node.token
        if depth > MAX_DEPTH:
            raise token.create_error(f"the nesting exceeds the limit of {MAX_DEPTH}")
        if node.kind == "number":
            return _convert_number(token)
        if node.kind == "name":
            if token.kind == "name" and token.text == "pi":
                return Decimal.from_float(math.pi)
            self.names.setdefault(token.text, token)
            self.numeric_names.add(token.text)
            return token.text
        is_comparison = node.kind in COMPARISON_SYMBOLS
        if is_comparison and not self._allows_comparisons:
            raise token.create_error("a curve cannot have a comparison, which has no derivative")
        if is_comparison and any(operand.kind == "text" for operand in node.operands):
            return self._convert_level_test(node)
        if node.kind == "text":
            raise token.create_error(QUOTED_TEXT_PROBLEM)
        if node.kind in (":", "~", "dot", "keyword"):
            suffix = "=" * (node.kind == "keyword")
            raise token.create_error(f"{token.text + suffix!r} has no meaning in arithmetic")
        name = token.text if node.kind == "call" else node.kind
        if node.kind == "call" and name == "C":
            raise token.create_error(
                "a category is a term of the right side. For the labels of a logistic fit, write "
                "only the name of the column"
            )
        if node.kind == "call" and name not in (*FUNCTION_NAMES, "I"):
            raise token.create_error(f"there is no function {name!r} in arithmetic")
        if node.kind == "call" and len(node.operands) > 1:
            raise token.create_error(f"{name} takes one argument")
        if is_comparison and node.operands[0].kind in COMPARISON_SYMBOLS:
            raise token.create_error("comparisons do not chain; write (1 < x) * (x < 5)")
        operands = tuple(self._convert_node(operand, depth + 1) for operand in node.operands)
        if is_comparison:
            return Comparison(name, *operands)
        return operands[0] if name in ("I", "brackets", "positive") else Operation(name, operands)

    def _convert_level_test(self, node: Node) -> LevelTest:
        column, level = sorted(node.operands, key=lambda operand: operand.kind == "text")
        if column.kind != "name" or node.kind not in ("==", "!="):
            raise node.token.create_error(
                'text can only be compared with a column, by == or !=, as in I(group == "a")'
            )
        self.names.setdefault(column.token.text, column.token)
        self.level_tests.append(
            LevelTest(column.token.text, level.token.text[1:-1], node.kind == "!=")
        )
        return self.level_tests[-1]


def evaluate_tree[T](
    tree: Tree, read_leaf: Callable[[Leaf], T], apply: Callable[[str, list[T]], T]
) -> T:
    if not isinstance(tree, Operation):
        return read_leaf(tree)
    return apply(tree.name, [evaluate_tree(operand, read_leaf, apply) for operand in tree.operands])


def _convert_number(token: Token) -> Decimal:
    digits, _, exponent = token.text.lower().partition("e")
    if len(digits) > 100 or len(exponent) > 4 or not math.isfinite(float(token.text)):
        raise token.create_error("this number exceeds the limit of 100 digits, or the float range")
    return Decimal(token.text)
