"""Entries from a low-precision format: NumPy's and Arrow's float32, float16 and complex64.

The float32 nearest to 0.1 is 0.10000000149, and as a plain float all those digits count. Each
entry records its own format, so slicing, transposition and stacking preserve it. Arithmetic on
these entries gives plain floats.

>>> Float32(0.5).epsilon, Float32(0.5) + 1
(1.1920928955078125e-07, 1.5)
"""

from collections.abc import Iterable
from typing import Any, cast

from matrices.kernels import dot
from matrices.protocols import Scalar, Vector
from matrices.scalars.floats import ComplexDomain, FloatDomain
from matrices.scalars.rounded import get_max_uncertainty


class Float32(float):
    __slots__ = ()
    epsilon = 2.0**-23


class Float16(float):
    __slots__ = ()
    epsilon = 2.0**-10


class Complex64(complex):
    __slots__ = ()
    epsilon = Float32.epsilon


LOW_PRECISION_TYPES = frozenset[type]({Float32, Float16, Complex64})
TYPES_BY_FORMAT: dict[str, type] = {
    "float32": Float32,
    "float16": Float16,
    "complex64": Complex64,
    "float": Float32,  # this name and the next are Arrow's
    "halffloat": Float16,
}


class LowPrecisionDomain(FloatDomain):
    """Float arithmetic on entries whose format has the spacing ``entry_epsilon``."""

    is_constant = False

    def __init__(self, entry_epsilon: float) -> None:
        self.entry_epsilon = entry_epsilon
        self.uncertainty = get_max_uncertainty(entry_epsilon)

    def convert(self, value: Scalar) -> Scalar:
        return value if type(value) in LOW_PRECISION_TYPES else super().convert(value)

    @staticmethod
    def dot(left: Iterable[Any], right: Iterable[Any]) -> Any:
        """``math.sumprod`` uses extended precision only for plain floats."""
        return dot(map(float, left), map(float, right))


class LowPrecisionComplexDomain(LowPrecisionDomain, ComplexDomain):
    dot = staticmethod(dot)

    def convert(self, value: Any) -> Scalar:
        is_low_precision = type(value) in LOW_PRECISION_TYPES
        return cast(complex, Complex64(value)) if is_low_precision else super().convert(value)


def preserve_format(products: Vector, factors: Vector) -> Vector:
    """Mark each product with the format of its factor: scaling adds no significant digits."""
    if LOW_PRECISION_TYPES.isdisjoint(map(type, factors)):
        return products
    return [
        entry_type(product)
        if entry_type in LOW_PRECISION_TYPES and type(product) is entry_type.__base__
        else product
        for product, entry_type in zip(products, list[type](map(type, factors)))
    ]
