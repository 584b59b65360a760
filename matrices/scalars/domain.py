"""``Domain``: everything that an algorithm needs to know about a number type.

The algorithms use the operators of the entries, and get the rest from the domain: zero, one, a dot
product, a square root. The accuracy layer also reads the uncertainty of an entry.
"""

import math
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from operator import mul
from typing import Any, cast

from matrices.errors import DomainError, OperandError
from matrices.kernels import transpose
from matrices.protocols import Real, Scalar, Vector, Vectors


class Domain[T: Scalar = Scalar]:
    """Exact arithmetic through the operators of ``T``. Subclasses override what differs."""

    is_rational = False  # ints and Fractions
    is_rounded = False  # floats, complex numbers, Decimals and mpmath's numbers
    is_native = False  # results are hardware floats or complex numbers
    is_numeric = False  # entries can be converted to floats or complex numbers
    is_complex = False
    is_field = True  # every nonzero entry has a reciprocal
    has_absolute_value = True  # so that residuals can be compared
    is_constant = False  # the domain depends on no context, so a matrix may cache it

    digits = 16  # significant decimal digits of the arithmetic
    epsilon: Real = 0  # the relative spacing of numbers in the arithmetic
    entry_epsilon: Real = 0  # the epsilon of the format of the entries, which may be larger
    uncertainty: Real = 0  # an upper bound on ``get_uncertainty``

    zero: T
    one: T

    @property
    def name(self) -> str:
        return type(self.zero).__name__

    @property
    def real_domain(self) -> Domain[Any]:
        """The domain of the norms and real parts of entries."""
        return self

    @property
    def field(self) -> Domain[T]:
        """The domain of the quotients of entries."""
        return self

    # Conversion

    def convert(self, value: Any) -> T:
        converted: T = value
        return converted

    def convert_all(self, vectors: Iterable[Iterable[object]]) -> Vectors[T]:
        return [list(map(self.convert, vector)) for vector in vectors]

    def convert_real(self, value: object) -> Real:
        """Convert a real ``value``, such as a tolerance, to the type of this domain's norms."""
        return self.get_real_part(self.convert(value))

    def round_vector(self, values: Vector[Any]) -> Vector[T]:
        """Round exact or higher-precision ``values`` once. Raise RangeError if out of range."""
        return values

    def round_all(self, vectors: Iterable[Vector]) -> Vectors[T]:
        return list(map(self.round_vector, vectors))

    def use_precision(self) -> AbstractContextManager[object]:
        """Return a context in which the operators have the precision of this domain."""
        return nullcontext()

    # Validation

    def is_finite(self, value: T) -> bool:
        return True

    def are_finite(self, values: Vector[T]) -> bool:
        return all(map(self.is_finite, values))

    def require_finite(self, entries: Vector[T], column_count: int, suffix: str = "") -> None:
        """Reject NaN and infinity among the row-major ``entries`` of a matrix."""
        if not (self.is_rational or self.are_finite(entries)):
            index = list(map(self.is_finite, entries)).index(False)
            row, column = divmod(index, column_count)
            raise DomainError(
                f"the entry at row {row}, column {column}{suffix} is {entries[index]}; "
                "it must be finite"
            )

    def require_numeric(self) -> None:
        if not self.is_numeric:
            raise OperandError(f"this operation needs real or complex numbers, not {self.name}")

    # Uncertainty

    def get_uncertainty(self, value: T) -> Real:
        """Return the relative error that ``value`` may have from earlier rounding."""
        return 0

    def are_exact(self, vectors: Vectors[T]) -> bool:
        """Return whether no entry has been rounded, so that exact arithmetic applies."""
        return not any(self.get_uncertainty(entry) for vector in vectors for entry in vector)

    def find_literal(self, value: T) -> Scalar | None:
        """Return the short decimal literal that ``value`` represents, or None if there is none."""
        return None if self.get_uncertainty(value) else value

    # Arithmetic

    def is_zero(self, value: T) -> bool:
        return not value

    def dot(self, left: Iterable[T], right: Iterable[T]) -> T:
        total: T = sum(map(mul, left, right), self.zero)
        return total

    def add_all(self, values: Sequence[T]) -> T:
        return sum(values[1:], values[0])

    def conjugate(self, values: Vector[T]) -> Vector[T]:
        return [value.conjugate() for value in values] if self.is_complex else values

    def conjugate_transpose(self, vectors: Vectors[T]) -> Vectors[T]:
        return list(map(self.conjugate, transpose(vectors)))

    def get_real_part(self, value: Scalar) -> Real:
        return cast(Real, value.real if self.is_complex else value)

    def compute_phase(self, value: T) -> T:
        """Return value / |value|, which is the sign of a real number. For zero, return 1."""
        if self.is_complex:
            return self.normalize([value])[0] if value else self.one
        return -self.one if self.get_real_part(value) < self.zero else self.one

    def sqrt(self, value: Any) -> Any:
        return value.sqrt() if hasattr(value, "sqrt") else value**0.5

    def exp(self, value: Any) -> Scalar:
        """Return e to a nonpositive power. An exact number gives a float."""
        has_own_method = hasattr(value, "exp") or not self.is_numeric
        power: Scalar = value.exp() if has_own_method else math.exp(max(value, -800))
        return power

    def compute_norm(self, values: Sequence[T]) -> Real:
        """Return the Euclidean norm. Division by the largest entry keeps the squares in range."""
        magnitudes: list[Real] = list(map(abs, values))
        max_magnitude = max(magnitudes)
        if max_magnitude == self.zero:
            return sum(magnitudes[1:], magnitudes[0])  # a zero may have a derivative
        scaled = [value / max_magnitude for value in values]  # abs() has no second derivative at 0
        root: Real = self.sqrt(self.get_real_part(self.dot(self.conjugate(scaled), scaled)))
        return max_magnitude * root

    def compute_norms(self, vectors: Iterable[Sequence[T]]) -> list[Real]:
        return list(map(self.compute_norm, vectors))

    def normalize(self, values: Vector[T], norm: Real | None = None) -> Vector[T]:
        """Return the unit vector in the direction of ``values``, whose ``norm`` may be given."""
        norm = self.compute_norm(values) if norm is None else norm
        return [value / norm for value in values]

    def create_identity(self, size: int, count: int | None = None) -> Vectors[T]:
        """Return the first ``count`` columns of the identity matrix."""
        columns = []
        for index in range(size if count is None else count):
            columns.append([self.zero] * size)
            columns[index][index] = self.one
        return columns
