"""A symbolic parameter such as k, and the rational functions of it.

Each is kept in lowest terms, so it is zero only if it is zero for every k.

>>> k = Parameter("k")
>>> (k**2 - 1) / (2 * k + 2), (k**3 - 2 * k).roots()
((k - 1)/2, [-sqrt(2), 0, sqrt(2)])
"""

import cmath
import re
from collections.abc import Sequence
from fractions import Fraction
from math import gcd
from typing import Any

from matrices.accuracy.eigenvalues import find_polynomial_roots
from matrices.algorithms.polynomials.arithmetic import (
    Polynomial,
    add_polynomials,
    compute_gcd,
    divide_exactly,
    evaluate_polynomial,
    multiply_polynomials,
    trim_zeros,
)
from matrices.algorithms.polynomials.factorization import (
    factor_polynomial,
    find_exact_roots,
    get_sort_key,
)
from matrices.errors import DivisionByZeroError, DomainError, LimitError, OperandError
from matrices.limits import MAX_DEGREE
from matrices.protocols import Vector
from matrices.scalars.conversion import convert_to_printed_value, require_entry
from matrices.scalars.exact_number import (
    ExactDomain,
    ExactNumber,
    format_quotient,
    format_quotient_latex,
    format_terms,
)
from matrices.scalars.rationals import divide, simplify_fraction

_GREEK_LETTERS = (
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi rho sigma tau phi chi "
    "psi omega"
)


class Parameter(ExactNumber):
    """A ratio of polynomials in the unknown ``name``. It mixes with ints and Fractions."""

    __slots__ = ("_denominator", "_name", "_numerator")

    def __init__(self, name: str) -> None:
        if not isinstance(name, str):
            raise OperandError(f'a parameter needs a name, such as "k", and not {name!r:.60}')
        if name == "sqrt" or not re.fullmatch(r"[A-Za-z]{1,20}(_?[0-9]{1,3})?", name):
            raise DomainError(
                f"{name!r:.60} cannot name a parameter; use ASCII letters, as in k, a1 or lambda"
            )
        self._name, self._numerator, self._denominator = name, [1, 0], [1]

    @property
    def name(self) -> str:
        """The name of the unknown."""
        return self._name

    @property
    def numerator(self) -> Parameter:
        """The numerator, in lowest terms."""
        return self.polynomial(self._numerator)

    @property
    def denominator(self) -> Parameter:
        """The denominator, in lowest terms."""
        return self.polynomial(self._denominator)

    @property
    def coefficients(self) -> Polynomial:
        """The integer coefficients of the numerator, from the highest power down."""
        return list(self._numerator)

    @property
    def degree(self) -> int:
        """The degree of the numerator or of the denominator, whichever is higher."""
        return max(len(self._numerator), len(self._denominator)) - 1

    def polynomial(self, coefficients: Polynomial) -> Parameter:
        """Return the polynomial in this parameter with integer ``coefficients``, highest first."""
        return self._create_ratio(trim_zeros(coefficients), [1])

    def at(self, value: object) -> Any:
        """Return the number that results from substituting ``value`` for the parameter.

        Raise DivisionByZeroError at a pole, and DomainError unless ``value`` is finite.

        >>> (Parameter("k") ** 2 + 1).at(3)
        10
        """
        value = require_entry(value, "the value of the parameter")
        if isinstance(value, (float, complex)):  # evaluate exactly, because the terms may cancel
            if not cmath.isfinite(value):
                raise DomainError(f"{self._name} needs a finite value, not {value}")
            number_type = complex if isinstance(value, complex) else float
            return number_type(self.at(convert_to_printed_value(value)))
        denominator = evaluate_polynomial(self._denominator, value)
        if not denominator:
            raise DivisionByZeroError(f"{self} is not defined at {self._name} = {value}")
        return simplify_fraction(divide(evaluate_polynomial(self._numerator, value), denominator))

    def roots(self) -> list[Any]:
        """Return the distinct roots, ascending by real part and then by imaginary part.

        They are exact, except for the roots of a factor of degree 3 or more, which are floats.

        >>> (Parameter("k") ** 2 - 4).roots()
        [-2, 2]
        """
        if not self:
            raise DomainError(f"this is zero for every {self._name}")
        roots: Vector = []
        for factor, _ in factor_polynomial(self._numerator):
            roots += find_exact_roots(factor) or find_polynomial_roots(factor)
        return sorted(roots, key=get_sort_key)

    # Arithmetic

    def _create_ratio(self, numerator: Polynomial, denominator: Polynomial) -> Parameter:
        if len(denominator) > 1 and len(numerator) != 1:
            common_factor = compute_gcd(numerator, denominator)
            numerator = divide_exactly(numerator, common_factor)
            denominator = divide_exactly(denominator, common_factor)
        if max(len(numerator), len(denominator)) - 1 > MAX_DEGREE:
            raise LimitError(f"a polynomial exceeds the limit of degree {MAX_DEGREE}")
        content = gcd(*numerator, *denominator) * (1 if denominator[0] > 0 else -1)
        result = object.__new__(Parameter)
        result._name = self._name
        result._numerator = [c // content for c in numerator]
        result._denominator = [c // content for c in denominator]
        return result

    def _get_operand(self, other: object) -> tuple[Polynomial, Polynomial] | None:
        if isinstance(other, Parameter):
            if other._name != self._name:
                raise OperandError(
                    f"only one parameter can be used at a time, not {self._name} and {other._name}"
                )
            return other._numerator, other._denominator
        if isinstance(other, (int, Fraction)):
            return [other.numerator] if other else [], [other.denominator]
        if isinstance(other, (float, complex, ExactNumber)):
            ParameterDomain(self).reject_value(other)
        return None

    def __add__(self, other: object) -> Parameter:
        if (parts := self._get_operand(other)) is None:
            return NotImplemented
        numerator, denominator = parts
        if denominator == self._denominator:
            return self._create_ratio(add_polynomials(self._numerator, numerator), denominator)
        total = add_polynomials(
            multiply_polynomials(self._numerator, denominator),
            multiply_polynomials(numerator, self._denominator),
        )
        return self._create_ratio(total, multiply_polynomials(self._denominator, denominator))

    def __mul__(self, other: object) -> Parameter:
        if (parts := self._get_operand(other)) is None:
            return NotImplemented
        return self._create_ratio(
            multiply_polynomials(self._numerator, parts[0]),
            multiply_polynomials(self._denominator, parts[1]),
        )

    def __truediv__(self, other: object) -> Parameter:
        if (parts := self._get_operand(other)) is None:
            return NotImplemented
        if not other:
            raise DivisionByZeroError(f"cannot divide {self} by zero")
        return self._create_ratio(
            multiply_polynomials(self._numerator, parts[1]),
            multiply_polynomials(self._denominator, parts[0]),
        )

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Parameter:
        result = self._create_ratio([], [1])
        result._numerator = [-value for value in self._numerator]
        result._denominator = self._denominator
        return result

    def reciprocal(self) -> Parameter:
        """Return the reciprocal. Raises DivisionByZeroError for zero.

        >>> Parameter("k").reciprocal()
        1/k
        """
        return self.polynomial([1]) / self

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Parameter):
            is_comparable = self._name == other._name or self.degree == 0
            return is_comparable and (self._numerator, self._denominator) == (
                other._numerator,
                other._denominator,
            )
        return bool(self.at(0) == other) if self.degree == 0 else NotImplemented

    def __hash__(self) -> int:
        return hash((*self._numerator, None, *self._denominator) if self.degree else self.at(0))

    def __bool__(self) -> bool:
        return bool(self._numerator)

    # Formatting

    def _format_parts(self, name: str, power: str, product_sign: str) -> list[str]:
        symbols = ["", name, *(name + power.format(n) for n in range(2, self.degree + 1))]
        parts = [
            list(zip(part[::-1], symbols))[::-1] for part in (self._numerator, self._denominator)
        ]
        if len(self._numerator) > 1 and self._numerator[0] < 0 < self._numerator[-1]:
            parts[0].reverse()  # 1 - k, and not -k + 1
        return [format_terms(terms, product_sign) for terms in parts]

    def __repr__(self) -> str:
        return format_quotient(*self._format_parts(self._name, "^{}", "*"))

    def latex(self) -> str:
        """Return the expression in LaTeX's math mode.

        >>> (Parameter("k") + 1).latex()
        'k + 1'
        """
        letters = self._name.rstrip("_0123456789")
        subscript = self._name[len(letters) :].lstrip("_")
        if len(letters) > 1:
            letters = (
                f"\\{letters}" if letters in _GREEK_LETTERS.split() else rf"\mathit{{{letters}}}"
            )
        return format_quotient_latex(
            *self._format_parts(letters + (subscript and f"_{{{subscript}}}"), "^{{{}}}", "")
        )

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        """Pickles of earlier releases have other names for the two polynomials."""
        slots = state[1]
        self._name = slots["_name"]
        self._numerator = slots["_above" if "_above" in slots else "_numerator"]
        self._denominator = slots["_below" if "_below" in slots else "_denominator"]

    def _select_domain(self, values: Vector) -> ParameterDomain:
        return ParameterDomain(self)


class ParameterDomain(ExactDomain):
    def __init__(self, sample: Parameter) -> None:
        self.zero, self.one = sample.polynomial([]), sample.polynomial([1])
        self.parameter = sample.polynomial([1, 0])

    def convert(self, value: object) -> Parameter:
        parts = self.parameter._get_operand(value) or self.reject_value(value)
        return value if isinstance(value, Parameter) else self.parameter._create_ratio(*parts)

    def compute_degree(self, values: Sequence[Parameter]) -> int:
        """Return the highest degree among ``values``, once they are cleared of denominators."""
        denominators = {tuple(value._denominator) for value in values}
        max_degree = max(len(value._numerator) - len(value._denominator) for value in values)
        return max(max_degree, 0) + sum(len(denominator) - 1 for denominator in denominators)
