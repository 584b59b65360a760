"""Optimized inner loops on plain lists. The tests compare each with an explicit loop.

Interpretation dominates the cost of Python arithmetic. Each kernel therefore passes a whole row to
code that runs in C: ``math.sumprod``, slicing, or the arithmetic of one long integer.
"""

import math
import struct
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, repeat
from operator import sub
from typing import Any

from matrices.protocols import Scalar, Vector, Vectors

_STRUCT_CODES = {2: "h", 4: "i", 8: "q"}

# The sum of left[i] * right[i], for any number type. Plain floats get extended precision.
dot: Callable[..., Any] = math.sumprod


def multiply_vector[T: Scalar](rows: Iterable[Sequence[T]], vector: Sequence[T]) -> Vector[T]:
    """Return the product of a matrix and a vector."""
    return list(map(dot, rows, repeat(vector)))


def subtract_product[T: Scalar](b: Sequence[T], rows: Vectors[T], x: Sequence[T]) -> Vector[T]:
    """Return the residual b - A x."""
    return list(map(sub, b, multiply_vector(rows, x)))


def add_multiple[T: Scalar](target: Sequence[T], factor: Scalar, source: Sequence[T]) -> Vector[T]:
    """Return target + factor * source."""
    return [entry + factor * other for entry, other in zip(target, source)]


def transpose[T](vectors: Iterable[Sequence[T]]) -> Vectors[T]:
    return list(map(list, zip(*vectors)))


def copy_rows[T](rows: Iterable[Sequence[T]]) -> Vectors[T]:
    return list(map(list, rows))


def flatten[T](vectors: Iterable[Iterable[T]]) -> Vector[T]:
    return list(chain.from_iterable(vectors))


def split_rows[T](entries: Vector[T], column_count: int) -> Vectors[T]:
    """Return the rows of a matrix in row-major storage: the inverse of ``flatten``."""
    return [entries[start : start + column_count] for start in range(0, len(entries), column_count)]


def split_columns[T](entries: Vector[T], column_count: int) -> Vectors[T]:
    """Return the columns of a matrix in row-major storage."""
    return [entries[column::column_count] for column in range(column_count)]


def get_diagonal[T](rows: Vectors[T]) -> Vector[T]:
    return [row[index] for index, row in enumerate(rows[: len(rows[0])])]


def select_submatrix[T](
    rows: Vectors[T], row_indices: Iterable[int], column_indices: Sequence[int]
) -> Vectors[T]:
    return [[rows[row][column] for column in column_indices] for row in row_indices]


def shift_diagonal[T: Scalar](rows: Vectors[T], value: Scalar) -> Vectors[T]:
    """Return A - value I."""
    return [[*row[:index], row[index] - value, *row[index + 1 :]] for index, row in enumerate(rows)]


class IntegerPacker:
    """Kronecker substitution: ``count`` integers below 2**``bits``, packed into one integer.

    Write the row (1, 2, 3) as the integer 1_002_003. Multiplication by 4 gives 4_008_012: the
    whole row in one operation. A linear combination of rows is then one dot product.

    >>> packer = IntegerPacker(bits=10, count=2)
    >>> packer.unpack(multiply_vector([[1, 2], [3, -4]], packer.pack([5, 6, 7, 8])))
    [19, 22, -13, -14]
    """

    def __init__(self, bits: int, count: int) -> None:
        # Slots of 2, 4 or 8 bytes are the fastest, because ``struct`` supports them.
        self.slot_bytes = 2 if bits < 16 else 4 if bits < 32 else max(bits // 8 + 1, 8)
        self._struct_code, self._byte_count = (
            _STRUCT_CODES.get(self.slot_bytes),
            count * self.slot_bytes,
        )
        # A negative slot borrows from the next one, and in two's complement it does not.
        # Flipping each sign bit and then subtracting it converts between the two forms.
        self._sign_mask = int.from_bytes((bytes(self.slot_bytes - 1) + b"\x80") * count, "little")

    def pack(self, entries: list[int]) -> list[int]:
        """Return one integer for each run of ``count`` entries, the first in the lowest slot."""
        size, sign_mask = self._byte_count, self._sign_mask
        if self._struct_code:
            data = struct.pack(f"<{len(entries)}{self._struct_code}", *entries)
        else:
            data = b"".join(
                [entry.to_bytes(self.slot_bytes, "little", signed=True) for entry in entries]
            )
        return [
            (int.from_bytes(data[start : start + size], "little") ^ sign_mask) - sign_mask
            for start in range(0, len(data), size)
        ]

    def unpack(self, packed_integers: list[int]) -> list[int]:
        size, sign_mask, step = self._byte_count, self._sign_mask, self.slot_bytes
        data = b"".join(
            [
                ((total + sign_mask) ^ sign_mask).to_bytes(size, "little")
                for total in packed_integers
            ]
        )
        if self._struct_code:
            return list(struct.unpack(f"<{len(data) // step}{self._struct_code}", data))
        return [
            int.from_bytes(data[start : start + step], "little", signed=True)
            for start in range(0, len(data), step)
        ]
