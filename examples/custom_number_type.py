"""A matrix of your own numbers: bytes as the field GF(256), and the MixColumns step of AES.

A Matrix needs only + - * / and == of its elements. Here a byte stands for a polynomial whose
coefficients are its bits. Adding is exclusive or, and a product is reduced by x^8 + x^4 + x^3 +
x + 1. Every byte but zero then has a reciprocal, so elimination works just as it does for
fractions. For the integers modulo n you need no class: see ``Matrix.mod``.
"""

from dataclasses import dataclass

from matrices import Matrix

IRREDUCIBLE_POLYNOMIAL = 0b1_0001_1011


@dataclass(frozen=True)
class Byte:
    bits: int

    def __add__(self, other):
        return Byte(self.bits ^ other.bits)

    __sub__ = __add__

    def __mul__(self, other):
        product, shifted = 0, self.bits
        for bit_index in range(8):
            if other.bits >> bit_index & 1:
                product ^= shifted
            shifted = shifted << 1 ^ (IRREDUCIBLE_POLYNOMIAL if shifted & 0x80 else 0)
        return Byte(product)

    def __truediv__(self, other):
        for quotient in map(Byte, range(256) if other.bits else ()):
            if quotient * other == self:
                return quotient
        raise ZeroDivisionError("zero has no reciprocal")

    def __str__(self):
        return f"{self.bits:02x}"


def convert_to_matrix(data):
    return Matrix.from_flat_row_major((4, 4), map(Byte, data))


def convert_to_bytes(matrix):
    return bytes(entry.bits for entry in matrix.row_major_iter())


def main():
    mix = Matrix.from_fn((4, 4), lambda row, column: Byte([2, 3, 1, 1][column - row]))
    message = convert_to_matrix(b"rows and columns")
    mixed = mix @ message
    restored = convert_to_bytes(mix.inverse() @ mixed)
    print(f"MixColumns:\n{mix}\nits inverse:\n{mix.inverse()}")
    print(f"mixed:    {convert_to_bytes(mixed).hex()}\nrestored: {restored.decode()}")
    return restored, convert_to_bytes(mix.inverse())[:4]


if __name__ == "__main__":
    main()
