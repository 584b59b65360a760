"""Hardware floats and complex numbers."""

import cmath
import math
import sys
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import starmap
from operator import not_
from typing import Any, cast

from matrices.errors import RangeError
from matrices.kernels import dot, flatten
from matrices.protocols import Real, Scalar, Vector, Vectors
from matrices.scalars.complex_pair import ComplexPair
from matrices.scalars.domain import Domain
from matrices.scalars.rounded import WorkingDomain, estimate_uncertainty, get_max_uncertainty

EPSILON = sys.float_info.epsilon
MAX_SAFE_PRODUCT = 1e260  # a few factors of epsilon away from the ends of the range
MIN_RESULT_NORM = 1e-310  # a subnormal result below this has lost digits


class FloatDomain(WorkingDomain):
    is_native = is_constant = True
    name = "floats"
    zero: Scalar = 0.0
    one: Scalar = 1.0
    epsilon = entry_epsilon = EPSILON
    uncertainty = get_max_uncertainty(EPSILON)

    dot = staticmethod(dot)
    is_zero: Callable[..., bool] = staticmethod(not_)

    def convert(self, value: Any) -> Scalar:
        try:
            result = float(value)
        except OverflowError:
            raise RangeError("an exact number is too large to convert to a float") from None
        if math.isinf(result) and value != result:
            raise RangeError(f"{value!s:.60} is too large to convert to a float")
        return result

    def try_convert(self, vectors: Vectors) -> Vectors | None:
        number_type: type = type(self.zero)
        try:
            converted: Vectors = [list(map(number_type, vector)) for vector in vectors]
        except OverflowError:
            return None
        if converted != vectors:
            entries, results = flatten(vectors), flatten(converted)
            if list(map(bool, entries)) != list(map(bool, results)) or not self.are_finite(results):
                return None
        return converted

    def round_vector(self, values: Sequence[Scalar]) -> Vector:
        try:
            result = self._round_values(values)
        except OverflowError:
            raise self.create_range_error() from None
        has_underflowed = self.compute_norm(result) < MIN_RESULT_NORM and result != values
        if has_underflowed or not self.are_finite(result):
            raise self.create_range_error()
        return result

    def _round_values(self, values: Sequence[Any]) -> Vector:
        return [float(value) + 0 for value in values]  # adding 0 turns -0.0 into 0.0

    def is_finite(self, value: Scalar) -> bool:
        return cmath.isfinite(cast(complex, value))

    def are_finite(self, values: Vector[Any]) -> bool:
        return cmath.isfinite(sum(values)) or all(map(cmath.isfinite, values))

    def get_uncertainty(self, value: Scalar) -> Real:
        if type(value) is float and not value.is_integer():
            return FloatDomain.uncertainty
        if isinstance(value, (int, Fraction)):
            return 0
        return estimate_uncertainty(value, getattr(value, "epsilon", EPSILON))

    def find_literal(self, value: Scalar) -> Scalar | None:
        """A literal has at most two thirds of the digits of its format: 10 for a float."""
        if not self.get_uncertainty(value):
            return value
        epsilon = getattr(value, "epsilon", EPSILON)
        digits = int(-math.log10(epsilon) * 2 / 3)
        real, imaginary = (f"{part:.{digits}g}" for part in (value.real, value.imag))
        if abs(value - complex(float(real), float(imaginary))) >= abs(value) * epsilon / 2:
            return None
        return ComplexPair(Decimal(real), Decimal(imaginary)) if value.imag else Decimal(real)

    def add_all(self, values: Sequence[Any]) -> Scalar:
        """Return the correctly rounded sum."""
        try:
            return math.fsum(values)
        except OverflowError, ValueError:  # a partial sum overflows, or inf - inf occurs
            nonfinite_values = [value for value in values if not math.isfinite(value)]
            return sum(nonfinite_values) or FLOAT.round_vector([sum(map(Fraction, values))])[0]

    def sqrt(self, value: Any) -> float | complex:
        return cmath.sqrt(value) if isinstance(value, complex) else math.sqrt(value)

    def compute_norm(self, values: Sequence[Any]) -> Real:
        return math.hypot(*values)

    def compute_norms(self, vectors: Iterable[Sequence[Any]]) -> list[Real]:
        return list(
            map(self.compute_norm, vectors) if self.is_complex else starmap(math.hypot, vectors)
        )

    def normalize(self, values: Vector, norm: Real | None = None) -> Vector:
        norm = self.compute_norm(values) if norm is None else norm
        if norm < 1e-290:  # near underflow, the norm has too few digits to divide by
            values = [value * 2.0**200 for value in values]
            norm = self.compute_norm(values)
        return [value / norm for value in values]

    def compute_residual(self, rows: Vectors, x: Vector, b: Vector) -> Vector:
        """Return b - A x, accumulated in extended precision and rounded once."""
        coefficients = [1.0, *[-entry for entry in x]]
        return [dot([entry, *row], coefficients) for entry, row in zip(b, rows)]

    def is_in_safe_range(self, magnitude: Real, degree: int = 4) -> bool:
        max_magnitude: float = MAX_SAFE_PRODUCT ** (1 / degree)
        return 1 / max_magnitude < magnitude < max_magnitude

    def compute_scale(self, magnitude: Real) -> Real:
        return math.ldexp(1.0, min(-math.frexp(magnitude)[1], 1023))

    def extend_to_complex(self) -> WorkingDomain:
        return COMPLEX

    def create_complex(self, real: Scalar, imaginary: Scalar) -> Scalar:
        return complex(cast(float, real), cast(float, imaginary))


class ComplexDomain(FloatDomain):
    is_complex = True
    zero, one = 0j, 1 + 0j

    @property
    def real_domain(self) -> Domain:
        return FLOAT

    def convert(self, value: Scalar) -> Scalar:
        return self.create_complex(FLOAT.convert(value.real), FLOAT.convert(value.imag))

    def _round_values(self, values: Sequence[Any]) -> Vector:
        return [complex(float(value.real) + 0, float(value.imag) + 0) for value in values]

    def add_all(self, values: Sequence[Scalar]) -> Scalar:
        real_parts, imaginary_parts = [z.real for z in values], [z.imag for z in values]
        return self.create_complex(FLOAT.add_all(real_parts), FLOAT.add_all(imaginary_parts))

    def compute_norm(self, values: Sequence[Scalar]) -> Real:
        try:
            return math.hypot(*map(abs, values))
        except OverflowError:  # abs() raises where hypot returns infinity
            return math.inf

    def compute_residual(self, rows: Vectors, x: Vector, b: Vector) -> Vector:
        """Extended precision is available only for real floats, so compute each part alone."""
        real_rows = [[z.real for z in row] + [z.imag for z in row] for row in rows]
        real_x, imaginary_x = [z.real for z in x], [z.imag for z in x]
        real_parts = FLOAT.compute_residual(
            real_rows, real_x + [-part for part in imaginary_x], [z.real for z in b]
        )
        imaginary_parts = FLOAT.compute_residual(
            real_rows, imaginary_x + real_x, [z.imag for z in b]
        )
        return list(map(self.create_complex, real_parts, imaginary_parts))


FLOAT = FloatDomain()
COMPLEX = ComplexDomain()


def get_native_domain(domain: Domain) -> FloatDomain:
    """Return the hardware domain that approximates the numeric ``domain``."""
    domain.require_numeric()
    return COMPLEX if domain.is_complex else FLOAT


def get_result_domain(domain: Domain) -> Domain:
    """Return the domain of an inexact result, such as a square root. Exact input gives floats."""
    return domain if domain.is_rounded else get_native_domain(domain)
