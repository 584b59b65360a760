"""Complex numbers with Decimal parts. Python's own ``complex`` holds only floats."""

from decimal import Decimal

from matrices.protocols import Scalar


class ComplexPair:
    """real + i imag. It mixes with Decimals and ints."""

    __slots__ = ("imag", "real")

    def __init__(self, real: Decimal, imag: Decimal) -> None:
        self.real, self.imag = real, imag

    def __add__(self, other: Scalar) -> ComplexPair:
        return ComplexPair(self.real + other.real, self.imag + other.imag)

    def __sub__(self, other: Scalar) -> ComplexPair:
        return ComplexPair(self.real - other.real, self.imag - other.imag)

    def __mul__(self, other: Scalar) -> ComplexPair:
        a, b, c, d = self.real, self.imag, other.real, other.imag
        return ComplexPair(a * c - b * d, a * d + b * c)

    def __truediv__(self, other: Scalar) -> ComplexPair:
        squared_norm = other.real * other.real + other.imag * other.imag
        product = self * other.conjugate()
        return ComplexPair(product.real / squared_norm, product.imag / squared_norm)

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: Scalar) -> ComplexPair:
        return ComplexPair(other.real - self.real, other.imag - self.imag)

    def __rtruediv__(self, other: Scalar) -> ComplexPair:
        return ComplexPair(other.real, other.imag) / self

    def __neg__(self) -> ComplexPair:
        return ComplexPair(-self.real, -self.imag)

    def __abs__(self) -> Decimal:
        return Decimal(self.real * self.real + self.imag * self.imag).sqrt()

    def __eq__(self, other: object) -> bool:
        return (self.real, self.imag) == (getattr(other, "real", None), getattr(other, "imag", 0))

    def __bool__(self) -> bool:
        return bool(self.real or self.imag)

    def conjugate(self) -> ComplexPair:
        return ComplexPair(self.real, -self.imag)

    def sqrt(self) -> ComplexPair:
        """Return one of the two roots. Computing its larger part first avoids cancellation."""
        larger_part = ((abs(self) + abs(self.real)) / 2).sqrt()
        smaller_part = self.imag / (2 * larger_part) if larger_part else larger_part
        return (
            ComplexPair(larger_part, smaller_part)
            if self.real >= 0
            else ComplexPair(smaller_part, larger_part)
        )
