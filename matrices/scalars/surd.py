"""Exact square roots: sums such as (1 + sqrt(5))/2, with i as the root of -1.

Every radicand is square-free. The roots of distinct square-free integers are linearly independent
over the rationals, so each number has one representation, and ``==`` is exact.

>>> golden = (1 + Surd.sqrt(5)) / 2
>>> golden**2, golden**2 == golden + 1, 1 / golden, Surd.sqrt(-12)
((3 + sqrt(5))/2, True, (-1 + sqrt(5))/2, 2*i*sqrt(3))
"""

import sys
from contextlib import suppress
from fractions import Fraction
from math import floor, gcd, isfinite, isqrt
from typing import Any, TypeIs

from matrices.errors import DivisionByZeroError, LimitError, OperandError
from matrices.limits import MAX_SURD_BITS, MAX_SURD_TERMS
from matrices.protocols import Vector
from matrices.scalars.domain import Domain
from matrices.scalars.exact_number import (
    ExactDomain,
    ExactNumber,
    format_quotient,
    format_quotient_latex,
    format_terms,
)
from matrices.scalars.floats import COMPLEX, FLOAT
from matrices.scalars.integers import extract_square

type Terms = dict[int, int]  # each radicand and its coefficient; radicand 1 is the rational part


class Surd(ExactNumber):
    """A sum of rational multiples of square roots. Start one with ``Surd.sqrt``.

    A result in which all roots cancel is a Fraction. Arithmetic with a float gives a float.
    """

    __slots__ = ("_denominator", "_terms")
    _terms: Terms
    _denominator: int

    def __init__(self, *_: object) -> None:
        raise OperandError("build a Surd from roots, as in (1 + Surd.sqrt(5)) / 2")

    @staticmethod
    def sqrt(value: int | Fraction) -> Any:
        """Return the square root of the int or Fraction ``value``, imaginary if it is negative.

        Raises LimitError if ``value`` is too large to factor.

        >>> Surd.sqrt(8)
        2*sqrt(2)
        """
        if not isinstance(value, (int, Fraction)):
            raise OperandError(f"an exact root needs an int or a Fraction, not {value!r:.60}")
        outer_numerator, radicand = extract_square(abs(value.numerator))
        outer_denominator, other_radicand = extract_square(value.denominator)
        return _create_surd(
            {radicand * other_radicand * (-1 if value < 0 else 1): outer_numerator},
            outer_denominator * other_radicand,
        )

    # Arithmetic

    def __add__(self, other: object) -> Any:
        return self._add_signed(1, other, 1)

    def __sub__(self, other: object) -> Any:
        return self._add_signed(1, other, -1)

    def __rsub__(self, other: object) -> Any:
        return self._add_signed(-1, other, 1)

    def _add_signed(self, sign: int, other: object, other_sign: int) -> Any:
        if isinstance(other, (float, complex)):
            return sign * self.convert_to_float() + other_sign * other
        if not isinstance(other, (Surd, int, Fraction)):
            return NotImplemented
        other_terms, denominator = _get_parts(other)
        terms = {r: sign * coefficient * denominator for r, coefficient in self._terms.items()}
        for r, coefficient in other_terms.items():
            terms[r] = terms.get(r, 0) + other_sign * coefficient * self._denominator
        return _create_surd(terms, self._denominator * denominator)

    def __mul__(self, other: object) -> Any:
        if not isinstance(other, (Surd, int, Fraction)):
            return (
                self.convert_to_float() * other
                if isinstance(other, (float, complex))
                else NotImplemented
            )
        other_terms, denominator = _get_parts(other)
        if self.bit_length() > MAX_SURD_BITS:
            raise LimitError(f"the integers in a Surd exceed the limit of {MAX_SURD_BITS:,} bits")
        terms: Terms = {}
        for first, a in self._terms.items():
            for second, b in other_terms.items():
                # sqrt(6) sqrt(10) = 2 sqrt(15): extract the common factor, and i i = -1.
                common_factor = (
                    -gcd(first, second) if first < 0 and second < 0 else gcd(first, second)
                )
                radicand = first * second // (common_factor * common_factor)
                terms[radicand] = terms.get(radicand, 0) + a * b * common_factor
        return _create_surd(terms, self._denominator * denominator)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return _create_surd({r: -m for r, m in self._terms.items()}, self._denominator)

    def negate_roots(self) -> Any:
        """Return the number with each square root negated.

        >>> (1 + Surd.sqrt(2)).negate_roots()
        1 - sqrt(2)
        """
        return _create_surd(
            {r: m if r == 1 else -m for r, m in self._terms.items()}, self._denominator
        )

    def __truediv__(self, other: object) -> Any:
        if not isinstance(other, (Surd, int, Fraction)):
            return (
                self.convert_to_float() / other
                if isinstance(other, (float, complex))
                else NotImplemented
            )
        if not other:
            raise DivisionByZeroError(f"cannot divide {self} by zero")
        if isinstance(other, Surd):
            return self * other.reciprocal()
        scale = other.denominator if other > 0 else -other.denominator
        terms = {radicand: coefficient * scale for radicand, coefficient in self._terms.items()}
        return _create_surd(terms, self._denominator * abs(other.numerator))

    def reciprocal(self) -> Any:
        """Rationalize: (a + b sqrt(p)) (a - b sqrt(p)) has no sqrt(p). Repeat for other roots.

        >>> (1 + Surd.sqrt(2)).reciprocal()
        -1 + sqrt(2)
        """
        factor = max(map(abs, self._terms))
        for radicand in self._terms:  # until factor divides or is coprime to each radicand
            if gcd(factor, radicand) > 1:
                factor = gcd(factor, radicand)
        if factor == 1:
            conjugate_factor = self.conjugate()
        else:
            terms = {r: m if r % factor else -m for r, m in self._terms.items()}
            conjugate_factor = _create_surd(terms, self._denominator)
        return conjugate_factor / (self * conjugate_factor)

    # Complex parts

    @property
    def is_real(self) -> bool:
        """Whether the imaginary part is zero."""
        return min(self._terms) > 0

    @property
    def real(self) -> Surd | Fraction:
        """The real part."""
        return _create_surd({r: m for r, m in self._terms.items() if r > 0}, self._denominator)

    @property
    def imag(self) -> Surd | Fraction:
        """The imaginary part."""
        return _create_surd({-r: m for r, m in self._terms.items() if r < 0}, self._denominator)

    def conjugate(self) -> Surd | Fraction:
        """Return the complex conjugate.

        >>> (1 + Surd.sqrt(-1)).conjugate()
        1 - i
        """
        return _create_surd(
            {r: m if r > 0 else -m for r, m in self._terms.items()}, self._denominator
        )

    def __abs__(self) -> Any:
        """The result is exact, unless it needs a nested root."""
        if self.is_real:
            return -self if self < 0 else self
        squared_magnitude = self * self.conjugate()
        return (
            abs(complex(self))
            if isinstance(squared_magnitude, Surd)
            else Surd.sqrt(squared_magnitude)
        )

    # Comparing and rounding

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Surd):
            return self._terms == other._terms and self._denominator == other._denominator
        if isinstance(other, complex):
            return bool(self.real == other.real and self.imag == other.imag)
        return NotImplemented

    def __hash__(self) -> int:
        if self._terms.keys() <= {1, -1}:  # it may equal a complex number, so hash as one does
            real, imaginary = self._terms.get(1, 0), self._terms[-1]
            with suppress(OverflowError):
                return hash(complex(real / self._denominator, imaginary / self._denominator))
        return hash((frozenset(self._terms.items()), self._denominator))

    def _compare(self, other: Surd | int | Fraction | float) -> Fraction | float:
        """Return a number with the sign of ``self - other``. A float counts as exact."""
        for value in (self, other):
            if isinstance(value, Surd) and not value.is_real:
                raise OperandError(f"{value} is not real, so it has no order")
        if isinstance(other, float):
            return self._compare(Fraction(other)) if isfinite(other) else -other
        difference: Surd | Fraction = self - other
        return difference.approximate() if isinstance(difference, Surd) else difference

    def __lt__(self, other: object) -> bool:
        return self._compare(other) < 0 if _is_comparable(other) else NotImplemented

    def __le__(self, other: object) -> bool:
        return self._compare(other) <= 0 if _is_comparable(other) else NotImplemented

    def __gt__(self, other: object) -> bool:
        return self._compare(other) > 0 if _is_comparable(other) else NotImplemented

    def __ge__(self, other: object) -> bool:
        return self._compare(other) >= 0 if _is_comparable(other) else NotImplemented

    def approximate(self, digits: int = 20) -> Fraction:
        """Return a Fraction with ``digits`` correct digits, however much the terms cancel."""
        if not self.is_real:
            raise OperandError(f"{self} is not real; use complex()")
        error, scale = sum(map(abs, self._terms.values())), 10 ** (digits + 10)
        while True:
            total = sum(m * isqrt(r * scale * scale) for r, m in self._terms.items())
            if abs(total) > error * 10**digits:
                return Fraction(total, scale * self._denominator)
            scale *= scale

    def convert_to_float(self) -> float | complex:
        """Return the value as a float, or as a complex number if it is not real."""
        return float(self) if self.is_real else complex(self)

    def __float__(self) -> float:
        return float(self.approximate())

    def __complex__(self) -> complex:
        return complex(float(self.real), float(self.imag))

    def __floor__(self) -> int:
        integer_digits = abs(int(self.approximate())).bit_length() // 3 + 1
        nearest_integer = round(self.approximate(integer_digits + 1))
        return nearest_integer if nearest_integer < self else nearest_integer - 1

    def __ceil__(self) -> int:
        return floor(self) + 1  # a Surd is never an integer

    def __int__(self) -> int:
        return floor(self) + 1 if self < 0 else floor(self)

    __trunc__ = __int__

    def __round__(self, digits: int | None = None) -> int | Fraction:
        scale = Fraction(10) ** (digits or 0)
        nearest_integer = floor(self * scale + Fraction(1, 2))  # and there is never a tie
        rounded_value: int | Fraction = (
            nearest_integer if digits is None else nearest_integer / scale
        )
        return rounded_value

    # Formatting

    def bit_length(self) -> int:
        """Return the bit length of the largest coefficient or denominator."""
        return max(self._denominator, *map(abs, self._terms.values())).bit_length()

    def _format_numerator(self, root: str, product_sign: str) -> str:
        def format_symbol(radicand: int) -> str:
            factors = ["i"] if radicand < 0 else []
            return product_sign.join(
                factors + ([root.format(abs(radicand))] if abs(radicand) > 1 else [])
            )

        order = sorted(self._terms, key=lambda radicand: (radicand < 0, abs(radicand)))
        return format_terms([(self._terms[r], format_symbol(r)) for r in order], product_sign)

    def __repr__(self) -> str:
        return format_quotient(self._format_numerator("sqrt({})", "*"), str(self._denominator))

    def latex(self) -> str:
        """Return the number in LaTeX's math mode.

        >>> Surd.sqrt(2).latex() == r"\\sqrt{2}"
        True
        """
        return format_quotient_latex(
            self._format_numerator(r"\sqrt{{{}}}", ""), str(self._denominator)
        )

    def __format__(self, spec: str) -> str:
        """A format for numbers, such as ".3f", shows the value as a float."""
        is_numeric = "." in spec or spec.endswith(tuple("eEfFgG%"))
        return format(self.convert_to_float(), spec) if is_numeric else super().__format__(spec)

    def _sympy_(self) -> object:
        """Return the exact SymPy expression. Only SymPy calls this, so it is already imported."""
        sympy = sys.modules["sympy"]
        terms = (
            coefficient * sympy.sqrt(radicand) for radicand, coefficient in self._terms.items()
        )
        return sympy.Add(*terms) / self._denominator

    def _select_domain(self, values: Vector) -> Domain:
        is_complex = any(
            isinstance(value, complex) or (isinstance(value, Surd) and not value.is_real)
            for value in values
        )
        if any(isinstance(value, (float, complex)) for value in values):
            return COMPLEX if is_complex else FLOAT
        return SurdDomain(is_complex)


class SurdDomain(ExactDomain):
    name = "Surd"
    is_numeric = True
    zero, one = Fraction(0), Fraction(1)

    def __init__(self, is_complex: bool) -> None:
        self.is_complex = is_complex

    def convert(self, value: object) -> Surd | Fraction:
        if isinstance(value, (Surd, Fraction)):
            return value
        return Fraction(value) if isinstance(value, int) else self.reject_value(value)


def _is_comparable(value: object) -> TypeIs[Surd | int | Fraction | float]:
    return isinstance(value, (Surd, int, Fraction, float))


def _get_parts(value: Surd | int | Fraction) -> tuple[Terms, int]:
    if isinstance(value, Surd):
        return value._terms, value._denominator
    return {1: value.numerator}, value.denominator


def _create_surd(terms: Terms, denominator: int) -> Surd | Fraction:
    """Reduce to lowest terms. Return a Fraction if no root remains."""
    if (common := gcd(denominator, *terms.values())) > 1 or 0 in terms.values():
        terms = {
            radicand: coefficient // common
            for radicand, coefficient in terms.items()
            if coefficient
        }
    if terms.keys() <= {1}:
        return Fraction(terms.get(1, 0), denominator // common)
    if len(terms) > MAX_SURD_TERMS:
        raise LimitError(f"a sum of roots exceeds the limit of {MAX_SURD_TERMS} terms; use floats")
    result = object.__new__(Surd)
    result._terms, result._denominator = terms, denominator // common
    return result


IMAGINARY_UNIT: Surd = Surd.sqrt(-1)
