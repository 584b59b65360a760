"""What matrix operations need to know about the numbers of ``matrices.differentiation``."""

import math
from collections.abc import Iterable
from typing import Any, Self

from matrices.protocols import Scalar
from matrices.scalars.domain import Domain


class DualNumber:
    """A number that carries derivatives. Its primal value is ``number``."""

    __slots__ = ()

    @property
    def number(self) -> Any:
        raise NotImplementedError

    @classmethod
    def constant(cls, number: object) -> Self:
        raise NotImplementedError

    def _collect_levels(self) -> set[object]:
        """Return the nested differentiation calls on which this number depends."""
        raise NotImplementedError

    def _dot(self, left: Iterable[Any], right: Iterable[Any]) -> Scalar:
        raise NotImplementedError


class DualDomain(Domain[Any]):
    def __init__(self, sample: DualNumber) -> None:
        self.sample, self.zero, self.one = sample, sample.constant(0), sample.constant(1)

    def convert(self, value: object) -> DualNumber:
        sample = self.sample
        return value if isinstance(value, type(sample)) else sample.constant(value)

    def is_finite(self, value: Scalar) -> bool:
        number = get_primal_value(value)
        return bool(number == number and abs(number) != math.inf)

    def is_zero(self, value: Scalar) -> bool:
        return False  # a zero may have a nonzero derivative

    def dot(self, left: Iterable[Scalar], right: Iterable[Scalar]) -> Scalar:
        return self.sample._dot(left, right)


def get_primal_value(value: object) -> Any:
    return value.number if isinstance(value, DualNumber) else value


def count_levels(values: Iterable[object]) -> int:
    """Return the highest order of derivative that arithmetic on ``values`` can produce."""
    return len({*value._collect_levels() for value in values if isinstance(value, DualNumber)})
