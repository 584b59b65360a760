"""What Surd, Modular and Parameter share: derived operators, a domain, and term formatting."""

from collections.abc import Iterable
from typing import Any, NoReturn, Self

from matrices.errors import DomainError, OperandError
from matrices.protocols import Vector
from matrices.scalars.domain import Domain


class ExactNumber:
    """An immutable number. A subclass defines +, *, unary minus and ``reciprocal``."""

    __slots__ = ()

    def __add__(self, other: object) -> Any:
        raise NotImplementedError

    def __mul__(self, other: object) -> Any:
        raise NotImplementedError

    def __neg__(self) -> Self:
        raise NotImplementedError

    def reciprocal(self) -> Self:
        raise NotImplementedError

    def latex(self) -> str:
        """Return the number in LaTeX's math mode."""
        return str(self)

    def _select_domain(self, values: Vector) -> Domain:
        """Return the domain of a computation on ``values``, which include this number."""
        raise NotImplementedError

    def __pos__(self) -> Self:
        return self

    def __sub__(self, other: object) -> Any:
        negated_difference = (-self).__add__(other)
        return negated_difference if negated_difference is NotImplemented else -negated_difference

    def __rsub__(self, other: object) -> Any:
        return (-self).__add__(other)

    def __rtruediv__(self, other: object) -> Any:
        return self.reciprocal().__mul__(other)

    def __pow__(self, exponent: int) -> Any:
        if not hasattr(exponent, "__index__"):
            name = type(self).__name__
            raise OperandError(f"the exponent of a {name} must be an integer, not {exponent!r}")
        base, result = self if exponent >= 0 else self.reciprocal(), self * 0 + 1
        for digit in f"{abs(exponent):b}":
            result = result * result * base if digit == "1" else result * result
        return result

    def __xor__(self, other: object) -> NoReturn:
        raise OperandError("in Python a power is written **, and not ^")

    def __format__(self, spec: str) -> str:
        try:
            return format(str(self), spec)
        except ValueError:
            raise DomainError(f"{spec!r} is not a valid format for {self}") from None

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"


class ExactDomain(Domain[Any]):
    """A domain of ``ExactNumber`` entries, in which the test for zero is exact."""

    def reject_value(self, value: object) -> NoReturn:
        raise OperandError(
            f"a {self.name} mixes with ints and Fractions, and not with the "
            f"{type(value).__name__} {value!s:.60}"
        )


def format_terms(terms: Iterable[tuple[int, str]], product_sign: str) -> str:
    """Format a sum of integer multiples of symbols.

    >>> format_terms([(-1, "k^2"), (0, "k"), (3, "")], "*")
    '-k^2 + 3'
    """
    text = ""
    for coefficient, symbol in terms:
        if coefficient:
            factors = (
                [symbol] if symbol and abs(coefficient) == 1 else [str(abs(coefficient)), symbol]
            )
            text += (" - " if coefficient < 0 else " + ") + product_sign.join(filter(None, factors))
    return "-" + text[3:] if text.startswith(" - ") else text[3:] or "0"


def format_quotient(numerator: str, denominator: str) -> str:
    if denominator == "1":
        return numerator
    numerator = f"({numerator})" if " " in numerator else numerator
    needs_parentheses = " " in denominator or "*" in denominator
    return f"{numerator}/({denominator})" if needs_parentheses else f"{numerator}/{denominator}"


def format_quotient_latex(numerator: str, denominator: str) -> str:
    if denominator == "1":
        return numerator
    is_negative_term = numerator[0] == "-" and " + " not in numerator and " - " not in numerator
    sign, numerator = ("-", numerator[1:]) if is_negative_term else ("", numerator)
    return rf"{sign}\frac{{{numerator}}}{{{denominator}}}"
