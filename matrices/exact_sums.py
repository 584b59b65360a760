"""Sums of products without rounding, for the statistics functions and ``regression``.

A float is an integer times a power of two, and a Decimal is an integer times a power of ten. A
column of numbers is therefore a column of integers over one denominator, and Python adds and
multiplies integers exactly.

>>> integers, denominator = as_integers([Decimal("0.5"), 2, Fraction(1, 3)])
>>> integers, denominator
([3, 12, 2], 6)
>>> gram([[1, 1, 1], integers])
[[3, 17], [17, 157]]
"""

from collections.abc import Sequence
from decimal import Clamped, Context, Decimal, DecimalException, Rounded
from fractions import Fraction
from functools import reduce
from itertools import repeat, starmap
from math import frexp, gcd, hypot, isqrt, lcm
from typing import Any, cast

from matrices.errors import LimitError
from matrices.kernels import IntegerPacker, dot
from matrices.limits import MAX_DENOMINATOR_BITS, check_digits

__all__ = ["as_integers", "clear_denominators", "gram", "mirror_triangle"]

type IntegerColumns = Sequence[Sequence[int]]
_MIN_PACKED_COLUMNS = 8
_MAX_SCALED_DIGITS = 90


def clear_denominators(values: Sequence[Any]) -> tuple[list[int], int]:
    """Return ``values`` as integers over their least common denominator."""
    ratios = [value.as_integer_ratio() for value in values]
    common = lcm(*{denominator for _, denominator in ratios})
    return [numerator * (common // denominator) for numerator, denominator in ratios], common


def as_integers(values: Sequence[Any], types: set[type] | None = None) -> tuple[list[int], int]:
    """Return finite ints, Fractions, floats and Decimals as integers over a common denominator.

    Passing the set of their ``types`` saves a pass over ``values``.
    """
    types = types or set(map(type, values))
    if types == {int}:
        return list(values), 1
    if all(issubclass(value_type, float) for value_type in types):
        # Multiplication by a power of two is exact, and this one makes every value an integer.
        shift = max(53 - frexp(_find_min_magnitude(values))[1], 0)
        try:
            scale = 2.0**shift
            return [(value * scale).__trunc__() for value in values], 1 << shift
        except OverflowError:  # the values span more than the range of floats
            pass
    if types == {Decimal} and (result := _scale_decimals(values)):
        return result
    if Decimal in types:
        for value in values:
            if type(value) is Decimal:
                check_digits(value)
    if Fraction in types:
        _check_common_denominator(values)
    return clear_denominators(values)


def _scale_decimals(values: Sequence[Decimal]) -> tuple[list[int], int] | None:
    """Scale by the least exponent, which an exact sum has. Return None for too many digits."""
    context = Context(prec=_MAX_SCALED_DIGITS, Emax=99, traps=[Rounded, Clamped])
    try:
        total = reduce(context.add, values, Decimal(0))
        if (decimal_places := -cast(int, total.as_tuple().exponent)) > _MAX_SCALED_DIGITS // 2:
            return None
        integers = list(
            map(int, map(context.multiply, values, repeat(Decimal(f"1e{decimal_places}"))))
        )
    except DecimalException:
        return None
    common = gcd(10**decimal_places, *integers)  # trailing zeros would lengthen every product
    return [
        value // common for value in integers
    ] if common > 1 else integers, 10**decimal_places // common


def _find_min_magnitude(values: Sequence[float]) -> float:
    """Return the least nonzero magnitude, in half the time of min(filter(None, map(abs)))."""
    upper, lower = 2.0**53, -(2.0**53)
    for value in values:
        if value < upper and value > lower and value:
            upper = abs(value)
            lower = -upper
    return upper


def _check_common_denominator(values: Sequence[object]) -> None:
    common_denominator = 1
    for denominator in {value.denominator for value in values if type(value) is Fraction}:
        common_denominator = lcm(common_denominator, denominator)
        if common_denominator.bit_length() > MAX_DENOMINATOR_BITS:
            raise LimitError(
                "the common denominator of these fractions exceeds the limit of "
                f"{MAX_DENOMINATOR_BITS:,} bits; pass them as floats"
            )


def gram(
    columns: IntegerColumns, weighted_columns: IntegerColumns | None = None
) -> list[list[int]]:
    """Return the Gram matrix X^T X of integer ``columns``.

    For X^T W X, ``weighted_columns`` holds the columns multiplied by nonnegative weights.
    """
    weighted_columns = weighted_columns or columns
    if len(columns) < _MIN_PACKED_COLUMNS or len(columns[0]) < 16:
        lower = [
            [dot(column, other) for other in columns[: index + 1]]
            for index, column in enumerate(weighted_columns)
        ]
    else:
        lower = _compute_packed_triangle(columns, weighted_columns)
    return mirror_triangle(lower)


def mirror_triangle[T](lower: list[list[T]]) -> list[list[T]]:
    """Return the rows of the symmetric matrix with the lower triangle ``lower``."""
    return [row + [other[index] for other in lower[index + 1 :]] for index, row in enumerate(lower)]


def _compute_packed_triangle(
    columns: IntegerColumns, weighted_columns: IntegerColumns
) -> list[list[int]]:
    """Pack the leading columns into one integer for each row.

    One dot product with a column then gives a whole row of the triangle. Columns are appended in
    blocks, because each append copies the packed integers.
    """
    bits = _count_norm_bits(columns)
    bits += bits if weighted_columns is columns else _count_norm_bits(weighted_columns)
    slot_bits, block_size = 8 * IntegerPacker(bits, 1).slot_bytes, isqrt(len(columns)) // 2 + 1
    lower: list[list[int]] = []
    packed_rows: Sequence[int] = ()
    for start in range(0, len(columns), block_size):
        block, *others = columns[start : start + block_size]
        for column in others:
            block = [(prefix << slot_bits) + value for prefix, value in zip(block, column)]
        count = len(others) + 1
        shift = slot_bits * count
        packed_rows = [
            (prefix << shift) + value for prefix, value in zip(packed_rows, block)
        ] or block
        packer = IntegerPacker(bits, start + count)
        for index in range(start, start + count):
            lower.append(
                packer.unpack([dot(weighted_columns[index], packed_rows)])[::-1][: index + 1]
            )
    return lower


def _count_norm_bits(columns: IntegerColumns) -> int:
    """Return the bit length of the largest norm. The product of two bounds a dot product."""
    try:
        return int(max(starmap(hypot, columns)) * 1.001 + 1).bit_length()
    except OverflowError:
        return isqrt(max(map(dot, columns, columns))).bit_length()
