"""A user's number type, which is known only by its operators."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import combinations
lazy from random import Random

from matrices.errors import OperandError
from matrices.protocols import Scalar, Vector
from matrices.scalars.domain import Domain

_SAMPLE_COUNT = 40


class UserDomain(Domain):
    """Zero and one are derived from ``samples``, the entries of the user's type."""

    def __init__(self, samples: Vector) -> None:
        self.samples, self.zero = samples, samples[0] - samples[0]
        self.has_absolute_value = hasattr(self.zero, "__abs__")

    @cached_property
    def one(self) -> Scalar:  # type: ignore[override]
        unit = next(filter(self._is_divisor, self.samples), None)
        return self.convert(1) if unit is None else unit / unit

    def _is_divisor(self, value: Scalar) -> bool:
        try:
            return not self.is_zero(value) and not self.is_zero(value / value)
        except Exception:  # each library has its own exception for a zero divisor
            return False

    def convert(self, value: Scalar) -> Scalar:
        if any(type(value) is sample_type for sample_type in self._sample_types):
            return value
        with suppress(TypeError, AttributeError):
            return self.zero + value
        if value in (0, 1):  # as in an identity matrix; any other value might need reduction
            with suppress(TypeError, AttributeError):
                constructor: Callable[..., Scalar] = type(self.zero)
                return constructor(value)
        raise OperandError(f"the number {value!r} cannot be converted to a {self.name}")

    @cached_property
    def _sample_types(self) -> set[type]:
        return {type(self.zero), *map(type, self.samples)}

    def is_zero(self, value: Scalar) -> bool:
        return bool(value == self.zero)

    def conjugate(self, values: Vector) -> Vector:
        return [value.conjugate() if hasattr(value, "conjugate") else value for value in values]

    @cached_property
    def has_equality(self) -> bool:
        return self.is_zero(self.zero - self.zero)

    @cached_property
    def is_commutative(self) -> bool:
        """Test every pair of entries or, for many entries, every pair of 40 random subset sums.

        a b - b a is linear in a and in b. So if two entries do not commute, the sums all commute
        with a probability of about 2^-39.
        """
        samples = self.samples
        if len(samples) > _SAMPLE_COUNT:
            rng = Random(0)
            samples = [
                sum((sample for sample in samples if rng.getrandbits(1)), self.zero)
                for _ in range(_SAMPLE_COUNT)
            ]
        return not self.has_equality or all(a * b == b * a for a, b in combinations(samples, 2))

    @cached_property
    def sqrt_epsilon(self) -> Scalar | None:
        """The square root of the precision of a type that rounds, or None for an exact type."""
        with suppress(Exception):  # a type that cannot divide by 2 does not round
            one = self.one
            half = small_power = one / (one + one)
            for _ in range(12):
                small_power = small_power * small_power
            if one + small_power == one and not self.is_zero(half):
                root: Scalar = half
                while one + root * root != one:
                    root = root * half
                return root
        return None
