"""A syntax tree as a formula, in the Wilkinson-Rogers notation of R and statsmodels.

    a + b   both terms          a:b     their interaction     (a + b + c)^2   up to order 2
    a - b   a without b         a * b   a + b + a:b           .               all other columns
    a / b   a + a:b

>>> formula = Formula("log(mass) ~ species * poly(age,2) - 1")
>>> [format_term(term) for term in formula.terms], formula.has_intercept
(['species', 'poly(age, 2)', 'species:poly(age, 2)'], False)
"""

from collections.abc import Iterable
from itertools import chain, combinations, islice
from typing import NamedTuple

from regression.data.frame import MAX_COLUMNS
from regression.data.names import quote_name
from regression.data.vectors import FUNCTION_NAMES
from regression.design.arguments import read_category_call, read_degree, read_poly_call
from regression.design.expressions import QUOTED_TEXT_PROBLEM, Expression, Operation
from regression.design.parser import Node, parse_syntax_tree
from regression.design.terms import format_power
from regression.design.tokens import Token

MAX_FACTORS = 8  # of one interaction
_ARITHMETIC_HINT = "arithmetic and comparisons go inside I(), as in I(a / b)"


class Factor(NamedTuple):
    kind: str  # "column", "expression", "comparison", or "category" for a column inside C()
    name: str  # of the column, or the text of the expression
    powers: tuple[int, ...] = (1,)

    @property
    def is_computed(self) -> bool:
        return self.kind in ("expression", "comparison")

    def __str__(self) -> str:
        if len(self.powers) > 1:
            return f"poly({self.name}, {len(self.powers)})"
        if self.kind == "category":
            return f"C({self.name})"
        return format_power(self.name, self.powers[0])


type Interaction = tuple[Factor, ...]  # a term: one factor, or the product of several


def format_term(term: Interaction) -> str:
    return ":".join(map(str, term))


class Formula:
    """``terms`` has the main effects first, then the interactions of two factors, and so on.

    ``column_tokens`` has the first token of each column, and ``expressions`` those of the factors.
    ``references`` has the reference level of each column that is given one. A formula that
    ``has_dot`` is only validated: ``expand_dot`` gives the text of the one to fit.
    """

    def __init__(self, text: str) -> None:
        tree = parse_syntax_tree(text)
        self.text, self.tokens, self.has_intercept = text.strip(), tree.tokens, True
        self.column_tokens: dict[str, Token] = {}
        self.expressions: dict[str, Expression] = {}
        self.references: dict[str, str] = {}
        self.has_dot = "." in [token.symbol for token in self.tokens]
        if tree.kind != "~":
            problem = "a formula starts with the response and a ~, as in y ~ a + b"
            raise self.tokens[0].create_error(problem)
        left, right = tree.operands
        if left.kind == "~":
            raise tree.token.create_error("unexpected '~'")
        self.response = self._read_variable(left, is_response=True)
        self.terms = sorted(self._expand_terms(right, is_outermost=True), key=len)
        if not (self.terms or self.has_intercept):
            raise right.tokens[0].create_error("this leaves nothing to fit")

    def list_columns(self, factors: Iterable[Factor]) -> list[str]:
        groups = (self.expressions[f.name].names if f.is_computed else [f.name] for f in factors)
        return list(dict.fromkeys(name for names in groups for name in names))

    def expand_dot(self, names: list[str]) -> str:
        """Return the text with the sum of ``names`` in place of each dot."""
        text, symbols = self.tokens[0].source, [token.symbol for token in self.tokens] + ["+"]
        for index, token in reversed(list(enumerate(self.tokens))):
            if token.symbol == ".":
                if not names or "" in names:
                    problem = "a column has no name" if names else "the data have no other column"
                    raise token.create_error(f"the dot cannot be expanded, because {problem}")
                total = " + ".join(map(quote_name, names))
                is_summand = symbols[index - 1] in ("~", "+") and symbols[index + 1] in ("+", "-")
                total = total if is_summand else f"({total})"
                text = text[: token.start] + total + text[token.start + 1 :]
        return text

    def _expand_terms(self, node: Node, *, is_outermost: bool = False) -> list[Interaction]:
        """A long sum is a deep tree, so this descends to its first operand in a loop."""
        operations = []
        terms: list[Interaction] = []
        while node.kind in ("+", "-", "*", "/", ":"):
            operations.append(node)
            node = node.operands[0]
        if node.kind in ("positive", "negative"):  # as if an empty sum came before the sign
            kind = "+" if node.kind == "positive" else "-"
            operations.append(node._replace(kind=kind))
        elif is_outermost and all(op.kind in "+-" for op in operations) and _is_intercept(node):
            self.has_intercept = node.token.text == "1"
        else:
            terms = self._read_term(node)
        for operation in reversed(operations):
            right = operation.operands[-1]
            if is_outermost and operation.kind in "+-" and _is_intercept(right):
                self.has_intercept = (right.token.text == "1") == (operation.kind == "+")
            else:
                right_terms = self._expand_terms(right)
                if not (self.has_dot and operation.kind == "-"):
                    terms = _combine_terms(operation, terms, right_terms)
        return terms

    def _read_term(self, node: Node) -> list[Interaction]:
        start = node.tokens[0]
        base = node.operands[0] if node.kind == "^" else node
        if node.kind == "brackets":
            return self._expand_terms(node.operands[0])
        if node.kind == "dot":
            return [(Factor("column", "."),)]
        if base.kind in ("brackets", "dot"):
            return self._expand_interactions(node)
        if base.kind == "text":
            raise start.create_error(QUOTED_TEXT_PROBLEM)
        if node.kind == "^" and node.operands[1].kind == "^":
            raise node.operands[1].token.create_error(f"unexpected '^'; {_ARITHMETIC_HINT}")
        if base.kind == "number":
            raise start.create_error(
                f"a number is no term; {_ARITHMETIC_HINT}, and a name that starts with a digit "
                "between two backticks"
            )
        if base.kind not in ("name", "call"):
            raise node.token.create_error(f"unexpected {node.token.text!r}; {_ARITHMETIC_HINT}")
        factor = self._read_factor(node)
        if factor.name == self.response.name:
            raise start.create_error(f"{factor.name!r} cannot be on both sides")
        return [(factor,)]

    def _expand_interactions(self, power: Node) -> list[Interaction]:
        terms, order = self._expand_terms(power.operands[0]), read_degree(power.operands[1])
        if not order or (len(terms) < 2 and not self.has_dot):
            raise power.token.create_error(
                "(a + b + c)^2 is the interactions of several terms, up to an integer order. "
                "For a square, write x^2 or I(a + b)^2"
            )
        groups = chain.from_iterable(combinations(terms, size) for size in range(1, order + 1))
        products = [_multiply_terms(group) for group in islice(groups, MAX_COLUMNS + 1)]
        return _list_distinct_terms(products, len(products), power.token)

    def _read_factor(self, node: Node) -> Factor:
        """An integer power of a variable is exact. Any other power is arithmetic."""
        function, operands = node.token.text if node.kind == "call" else None, node.operands
        if function == "C":
            column, level = read_category_call(node)
            self.column_tokens.setdefault(column.text, column)
            if level is not None and self.references.setdefault(column.text, level) != level:
                raise column.create_error(f"{column.text} has two different reference levels")
            return Factor("category", column.text)
        if function == "poly":
            variable, degree = read_poly_call(node)
            return self._read_variable(variable)._replace(powers=tuple(range(1, degree + 1)))
        is_wrapped_power = function == "I" and len(node.tokens) == 6  # I(x^2), as R writes it
        power = operands[0] if is_wrapped_power else node
        if power.kind == "^" and (exponent := read_degree(power.operands[1])):
            return self._read_variable(power.operands[0])._replace(powers=(exponent,))
        factor = self._read_variable(node)
        is_comparison = factor.kind == "expression" and self.expressions[factor.name].is_comparison
        return factor._replace(kind="comparison") if is_comparison else factor

    def _read_variable(self, node: Node, *, is_response: bool = False) -> Factor:
        expression = Expression(node, allows_comparisons=True)
        if not expression.names:
            raise node.tokens[0].create_error(
                "this is a constant; a column with such a name goes between two backticks"
            )
        self.column_tokens = expression.names | self.column_tokens
        if isinstance(tree := expression.tree, str):
            return Factor("column", tree)
        text = expression.text
        if not (is_response or (type(tree) is Operation and tree.name in (*FUNCTION_NAMES, "^"))):
            text = text if text.startswith("I(") else f"I({text})"
        self.expressions[text] = expression
        return Factor("expression", text)


def _combine_terms(
    operation: Node, left: list[Interaction], right: list[Interaction]
) -> list[Interaction]:
    if operation.kind == "-":
        removed_terms = set(map(frozenset, right))
        if removed_terms.isdisjoint(map(frozenset, left)):
            problem = f"there is no such term to remove; {_ARITHMETIC_HINT}"
            raise operation.operands[-1].tokens[0].create_error(problem)
        return [term for term in left if frozenset(term) not in removed_terms]
    terms = {":": [], "/": list(left)}.get(operation.kind, left + right)
    if operation.kind == "/":  # right is nested in all the factors of left together
        left = [_multiply_terms(left)]
    pair_count = 0 if operation.kind == "+" else len(left) * len(right)
    if 0 < pair_count <= MAX_COLUMNS:
        terms += [_multiply_terms([a, b]) for a in left for b in right]
    return _list_distinct_terms(terms, pair_count, operation.token)


def _multiply_terms(terms: Iterable[Interaction]) -> Interaction:
    return tuple(dict.fromkeys(chain.from_iterable(terms)))


def _list_distinct_terms(
    terms: list[Interaction], product_count: int, token: Token
) -> list[Interaction]:
    """The order of the factors does not matter: a:b and b:a are one term."""
    distinct_terms: dict[frozenset[Factor], Interaction] = {}
    for term in terms:
        distinct_terms.setdefault(frozenset(term), term)
    if max(product_count, len(distinct_terms)) > MAX_COLUMNS:
        raise token.create_error(f"the formula exceeds the limit of {MAX_COLUMNS:,} terms")
    if max(map(len, distinct_terms), default=0) > MAX_FACTORS:
        raise token.create_error(f"an interaction exceeds the limit of {MAX_FACTORS} factors")
    return list(distinct_terms.values())


def _is_intercept(node: Node) -> bool:
    return node.kind == "number" and node.token.text in ("0", "1")
