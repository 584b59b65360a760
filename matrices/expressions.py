"""The parser for an entry that is a formula, such as ``2k - 1`` or ``(1 + sqrt(5))/2``.

It uses recursive descent, with one method for each rule. Python never evaluates the text.

    sum      product, then any more after + or -
    product  power, then any more after * or /, or after nothing, as in 2k
    power    any signs, an atom, and perhaps ^ and an integer
    atom     a number, the parameter, i, sqrt(sum) or (sum)

>>> FormulaParser("(1 + sqrt(-3))^3/4", {}).parse()
Fraction(-2, 1)
"""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import cast

from matrices.errors import LimitError, ParseError
from matrices.limits import MAX_FORMULA_LENGTH, MAX_FORMULA_POWER
from matrices.protocols import Scalar
from matrices.scalars.surd import Surd


class FormulaParser:
    def __init__(self, text: str, names: Mapping[str, object]) -> None:
        if len(text) > MAX_FORMULA_LENGTH:
            raise LimitError(f"a formula is limited to {MAX_FORMULA_LENGTH} characters")
        self.names: dict[str, object] = {"i": Surd.sqrt(-1), **names}
        pattern = r"\d+\.?\d*|\.\d+|[A-Za-z]\w*|\S"
        self.tokens = re.findall(pattern, text.replace("**", "^"), re.A)[::-1]
        self.power = 1  # the highest exponent in the current atom; nested exponents multiply

    def parse(self) -> Scalar:
        result = self._parse_sum()
        if self.tokens:
            raise ParseError(f"{self.tokens[-1]!r} is unexpected here")
        return result

    def _peek_token(self) -> str:
        return str(self.tokens[-1]) if self.tokens else ""

    def _accept_token(self, token: str) -> bool:
        return self._peek_token() == token and bool(self.tokens.pop())

    def _parse_sum(self) -> Scalar:
        result = self._parse_product()
        while self._peek_token() in ("+", "-"):
            result = result + self._parse_product()  # the sign goes with the term
        return result

    def _parse_product(self) -> Scalar:
        result, has_divided = self._parse_power(), False
        while True:
            if self._accept_token("/"):
                result, has_divided = result / self._parse_power(), True
            elif self._accept_token("*"):
                result, has_divided = result * self._parse_power(), False
            elif self._peek_token() == "(" or self._peek_token()[:1].isalpha():
                if has_divided:
                    raise ParseError("a form like 1/2k is ambiguous; write k/2 or 1/(2k)")
                result = result * self._parse_power()
            else:
                return result

    def _parse_power(self) -> Scalar:
        if self._peek_token() in ("+", "-"):
            return self._parse_power() if self.tokens.pop() == "+" else -self._parse_power()
        outer_power, self.power = self.power, 1
        result = self._parse_atom()
        if self._accept_token("^"):
            sign = -1 if self._accept_token("-") else 1
            if not re.fullmatch("[0-9]+", self._peek_token()):
                raise ParseError("a power must be an integer")
            exponent = int(self.tokens.pop())
            self.power *= max(exponent, 1)
            if self.power > MAX_FORMULA_POWER:
                raise LimitError(f"a power in a formula is limited to {MAX_FORMULA_POWER}")
            result = cast(Fraction, result) ** (sign * exponent)
        self.power = max(self.power, outer_power)
        return result

    def _parse_atom(self) -> Scalar:
        if not self.tokens:
            raise ParseError("the formula ends unexpectedly")
        token = self.tokens.pop()
        if token == "(" or (token == "sqrt" and self._accept_token("(")):
            operand = self._parse_sum()
            if not self._accept_token(")"):
                raise ParseError("a bracket is not closed")
            if token == "sqrt" and not isinstance(operand, Fraction):
                raise ParseError("sqrt takes an integer or a fraction")
            return operand if token == "(" else Surd.sqrt(cast(Fraction, operand))
        if token in self.names:
            return cast(Scalar, self.names[token])
        if re.match(r"\.?[0-9]", token):
            return Fraction(token)
        if token.isalpha() and token != "sqrt":
            raise ParseError(f"the name {token!r} is not the parameter, i or sqrt")
        raise ParseError(f"{token!r} is unexpected here")
