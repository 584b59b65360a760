"""The matrix product: entry (i, j) is row i of the left factor times column j of the right.

>>> from matrices.scalars.floats import FLOAT
>>> multiply_flat([1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0], 2, FLOAT)
[19.0, 22.0, 43.0, 50.0]

Cost: m n k multiplications, for m x k times k x n.
"""

from fractions import Fraction
from math import hypot
from typing import Any

from matrices.exact_sums import clear_denominators
from matrices.kernels import IntegerPacker, flatten, multiply_vector, split_columns, split_rows
from matrices.protocols import Columns, Rows, Scalar, Vector
from matrices.scalars.domain import Domain
from matrices.scalars.rationals import INTEGER, RATIONAL

_MIN_PACKED_SIZE = 4  # rows and columns; below this, packing costs more than it saves
_MIN_SIZE_FOR_LONG_SLOTS = 32
_MAX_PACKED_BITS = 300  # beyond this, the digits dominate the cost, and not the loop


def multiply_flat[T: Scalar](
    left: Vector[T], right: Vector[T], inner_size: int, domain: Domain[T]
) -> Vector[T]:
    """Multiply matrices in row-major storage. The left one has ``inner_size`` columns."""
    may_pack = domain is INTEGER and min(len(left), len(right)) >= _MIN_PACKED_SIZE * inner_size
    if may_pack and (packed_product := _multiply_packed(left, right, inner_size)):
        return packed_product
    rows, columns = split_rows(left, inner_size), split_columns(right, len(right) // inner_size)
    if domain is RATIONAL:
        return _multiply_fractions(rows, columns)
    dot = domain.dot
    return [dot(row, column) for row in rows for column in columns]


def multiply_matrices[T: Scalar](rows: Rows[T], columns: Columns[T], domain: Domain[T]) -> Rows[T]:
    """Multiply the matrix with these ``rows`` by the matrix with these ``columns``."""
    entries = multiply_flat(flatten(rows), flatten(zip(*columns)), len(rows[0]), domain)
    return split_rows(entries, len(columns))


def _multiply_packed(left: Vector[Any], right: Vector[Any], inner_size: int) -> Vector[Any] | None:
    """Pack each row of ``right`` into one integer. Return None where that would be slower."""
    column_count = len(right) // inner_size
    try:  # a dot product is at most the product of the norms
        bits = int(max(hypot(*left), 1) * hypot(*right) * 1.001).bit_length()
    except OverflowError, ValueError:
        return None
    allows_long_slots = min(column_count, inner_size) >= _MIN_SIZE_FOR_LONG_SLOTS
    if bits >= (_MAX_PACKED_BITS if allows_long_slots else 64):
        return None
    packer = IntegerPacker(bits, column_count)
    return packer.unpack(multiply_vector(split_rows(left, inner_size), packer.pack(right)))


def _multiply_fractions[T](rows: Rows[T], columns: Columns[T]) -> Vector[Any]:
    """Each sum of Fractions costs a greatest common divisor, so multiply integers instead."""
    integer_rows, row_scales = zip(*map(clear_denominators, rows))
    integer_columns, column_scales = zip(*map(clear_denominators, columns))
    left, right = flatten(integer_rows), flatten(zip(*integer_columns))
    denominators = [row * column for row in row_scales for column in column_scales]
    return list(map(Fraction, multiply_flat(left, right, len(rows[0]), INTEGER), denominators))
