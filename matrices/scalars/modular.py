"""The integers modulo n.

A residue has a reciprocal exactly when it is coprime to n, and is then called a unit. If n is
prime, every nonzero residue is a unit: the residues form a field, and all of linear algebra holds.

>>> Modular(7, 26) * 15, 1 / Modular(7, 26)
(Modular(1, 26), Modular(15, 26))
"""

import operator
from collections.abc import Iterable
from fractions import Fraction
from math import gcd
from typing import Any

from matrices.errors import DivisionByZeroError, DomainError, LimitError, OperandError
from matrices.kernels import dot
from matrices.limits import MAX_MODULUS_BITS
from matrices.protocols import Vector
from matrices.scalars.exact_number import ExactDomain, ExactNumber
from matrices.scalars.integers import is_prime, require_integer

_allocate = object.__new__


class Modular(ExactNumber):
    """``value`` modulo ``n``. It mixes with ints, and equals each int that is congruent to it."""

    __slots__ = ("_modulus", "_value")

    def __init__(self, value: int | Fraction, n: int) -> None:
        self._modulus = n = require_integer(n, "a modulus")
        if n < 2:
            raise DomainError(f"a modulus must be at least 2, not {n}")
        if n.bit_length() > MAX_MODULUS_BITS:
            raise LimitError(f"the modulus exceeds the limit of {MAX_MODULUS_BITS} bits")
        residue = self._get_residue(value)
        if residue is None:
            residue = require_integer(value, f"a value modulo {n} that is no Fraction")
        self._value: int = residue % n

    @property
    def modulus(self) -> int:
        """The n of arithmetic modulo n."""
        return self._modulus

    @property
    def is_unit(self) -> bool:
        """Whether it has a reciprocal."""
        return gcd(self._value, self._modulus) == 1

    def _create_residue(self, value: int) -> Modular:
        result = _allocate(Modular)
        result._value, result._modulus = value % self._modulus, self._modulus
        return result

    def _get_residue(self, other: object) -> int | None:
        if type(other) is Modular:
            if other._modulus != self._modulus:
                raise OperandError(
                    f"numbers modulo {self._modulus} and {other._modulus} do not mix"
                )
            return other._value
        if isinstance(other, Fraction):
            return other.numerator * self._invert_residue(other.denominator)
        return other if isinstance(other, int) else None

    def _invert_residue(self, value: int) -> int:
        try:
            return pow(value, -1, self._modulus)
        except ValueError:
            raise DivisionByZeroError(f"cannot divide by {value} modulo {self._modulus}") from None

    def __add__(self, other: object) -> Modular:
        value = self._get_residue(other)
        return NotImplemented if value is None else self._create_residue(self._value + value)

    # These two dominate the cost of elimination, so they construct their result inline.

    def __sub__(self, other: object) -> Any:
        if type(other) is not Modular or other._modulus != self._modulus:
            return super().__sub__(other)
        result = _allocate(Modular)
        result._modulus = self._modulus
        result._value = (self._value - other._value) % self._modulus
        return result

    def __mul__(self, other: object) -> Modular:
        if type(other) is not Modular or other._modulus != self._modulus:
            value = self._get_residue(other)
            return NotImplemented if value is None else self._create_residue(self._value * value)
        result = _allocate(Modular)
        result._modulus = self._modulus
        result._value = self._value * other._value % self._modulus
        return result

    def __truediv__(self, other: object) -> Modular:
        value = self._get_residue(other)
        return (
            NotImplemented
            if value is None
            else self._create_residue(self._value * self._invert_residue(value))
        )

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Modular:
        return self._create_residue(-self._value)

    def reciprocal(self) -> Modular:
        """Return the reciprocal. Raises DivisionByZeroError unless this is a unit.

        >>> Modular(3, 7).reciprocal()
        Modular(5, 7)
        """
        return self._create_residue(self._invert_residue(self._value))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Modular):
            return self._value == other._value and self._modulus == other._modulus
        if isinstance(other, (int, Fraction)):
            return (self._value * other.denominator - other.numerator) % self._modulus == 0
        return NotImplemented

    def __hash__(self) -> int:
        return hash(self._value)

    def __bool__(self) -> bool:
        return self._value != 0

    def __int__(self) -> int:
        return self._value

    def __repr__(self) -> str:
        return f"Modular({self._value}, {self._modulus})"

    def __str__(self) -> str:
        return str(self._value)

    def __format__(self, spec: str) -> str:
        return format(self._value, spec)

    def _select_domain(self, values: Vector) -> ModularDomain:
        return ModularDomain(self) if is_prime(self._modulus) else CompositeModularDomain(self)


class ModularDomain(ExactDomain):
    has_absolute_value = False

    def __init__(self, sample: Modular) -> None:
        self.zero = sample._create_residue(0)
        self.one = sample._create_residue(1)
        self.modulus = sample.modulus

    def convert(self, value: object) -> Modular:
        zero: Modular = self.zero
        if (residue := zero._get_residue(value)) is None:
            self.reject_value(value)
        return zero._create_residue(residue)

    def dot(self, left: Iterable[Modular], right: Iterable[Modular]) -> Modular:
        """Reduce once, after the whole sum."""
        zero: Modular = self.zero
        get_value = operator.attrgetter("_value")
        return zero._create_residue(dot(map(get_value, left), map(get_value, right)))


class CompositeModularDomain(ModularDomain):
    is_field = False
