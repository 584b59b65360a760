"""Exact sums, computed in the caller's own array. The results are those of lists, bit for bit.

Floats add and multiply integers exactly, as long as all stay below 2**53. So cut each value
into limbs (digits in base 2**21), sum their products with ``@``, and recombine the sums.
"""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from regression.data.arrays import Array, ArrayValues, convert_to_array
from regression.data.columns import Column
from regression.design.design_matrix import multiply_factors
from regression.design.terms import Feature, Variable

BLOCK_ROWS = 8192  # a sum of so many products of limbs has at most 53 bits
MAX_EXPONENT = 900  # near the end of the range of floats
_MAX_VARIABLE_BITS = 167  # from the first bit of the largest value to the last of the smallest
_LIMB_BITS = 21  # with the sign, so that a product has at most 40
_MAX_FEATURE_BITS = 1200  # Python's long integers are as fast beyond this
_MAX_LIMB_COUNT = 5100  # if all features were as long as the longest; memory grows with its square


class Limbs(NamedTuple):
    """Integers of at most 2**bit_count. Row i of ``digits`` has their digit i in base 2**21."""

    digits: Array
    bit_count: int


def read_arrays(columns: Mapping[Variable, Column]) -> dict[Variable, ArrayValues] | None:
    """Return None unless floats hold all ``columns`` exactly, well inside their range."""
    arrays = {}
    for key, column in columns.items():
        values = convert_to_array(column.values, column.number_types)
        if (
            values is None
            or abs(values.exponent) > MAX_EXPONENT
            or not math.isfinite(sum(values.range))
        ):
            return None
        arrays[key] = values
    return arrays


def flag_tiny_rows(arrays: Iterable[ArrayValues]) -> list[bool]:
    """Flag the rows whose value makes the integers of the widest column too long."""
    widest_array = max(arrays, key=_count_bits)
    min_exponent = widest_array.exponent - _MAX_VARIABLE_BITS + sys.float_info.mant_dig
    threshold = 2.0**min_exponent  # the last bit of any larger value is within the limit
    return list(((abs(widest_array.array) < threshold) & (widest_array.array != 0)).tolist())


def _count_bits(values: ArrayValues) -> int:
    """Return the length of the integers in which ``values`` are exact."""
    return max(values.exponent + values.fraction_bit_count, 0)


def sum_products(
    features: Sequence[Feature], arrays: Mapping[Variable, ArrayValues], weight: Variable | None
) -> tuple[list[list[int]], list[int], int] | None:
    """Return the Gram matrix as integers, with the scales of the ``features`` and the ``weight``.

    Return None if the integers are too long for limbs.
    """
    bits = {key: _count_bits(values) for key, values in arrays.items()}
    lengths = [sum(bits[key] * power for key, power in feature) for feature in features]
    if (
        max(bits.values()) > _MAX_VARIABLE_BITS
        or max(values.fraction_bit_count for values in arrays.values()) > MAX_EXPONENT
        or max(lengths) > _MAX_FEATURE_BITS
        or len(features) * _count_limbs(max(lengths)) > _MAX_LIMB_COUNT
    ):
        return None
    numpy, row_count, total = sys.modules["numpy"], len(next(iter(arrays.values()))), 0
    # Products have many limbs, and a block of them must stay in the processor's cache.
    size = BLOCK_ROWS // 4 if max(lengths) > max(bits.values()) else BLOCK_ROWS
    for start in range(0, row_count, size):
        rows = slice(start, start + size)
        variables = {key: _split_values(values, rows, bits[key]) for key, values in arrays.items()}
        one = Limbs(numpy.ones((1, min(size, row_count - start))), 0)
        zero = Limbs(0 * one.digits, 0)
        columns = weighted_columns = multiply_factors(
            features, variables, one, zero, _multiply_limbs
        )
        left = right = numpy.concatenate([column.digits for column in columns])
        if weight:
            weighted_columns = [_multiply_limbs(column, variables[weight]) for column in columns]
            left = numpy.concatenate([column.digits for column in weighted_columns])
        total += (left @ right.T).astype("int64")
    sums = _join_limbs(total, weighted_columns, columns)
    shifts = (sum(arrays[key].fraction_bit_count * power for key, power in f) for f in features)
    weight_scale = 1 << arrays[weight].fraction_bit_count if weight else 1
    return sums.tolist(), [1 << shift for shift in shifts], weight_scale


def _count_limbs(bits: int) -> int:
    return bits // _LIMB_BITS + 1


def _split_values(values: ArrayValues, rows: slice, bits: int) -> Limbs:
    """Scale a block so that its top limb is the integer part, and extract each limb in turn."""
    numpy, block = sys.modules["numpy"], values.array[rows]
    digits = numpy.empty((_count_limbs(bits), len(block)))
    remainder = digits[0]
    remainder[:] = block
    remainder *= 2.0 ** (values.fraction_bit_count - _LIMB_BITS * (len(digits) - 1))
    for digit in digits[:0:-1]:
        numpy.rint(remainder, out=digit)
        remainder -= digit
        remainder *= 2.0**_LIMB_BITS
    return Limbs(digits, bits)


def _multiply_limbs(left: Limbs, right: Limbs) -> Limbs:
    """Long multiplication: add up the shifted partial products, and then carry."""
    numpy, bits = sys.modules["numpy"], left.bit_count + right.bit_count
    if not (left.bit_count and right.bit_count):  # a dummy
        return Limbs(left.digits * right.digits, bits)
    digits = numpy.zeros((_count_limbs(bits), left.digits.shape[1]))
    product = numpy.empty_like(left.digits)
    for index, digit in enumerate(right.digits):
        digits[index : index + len(product)] += numpy.multiply(left.digits, digit, out=product)
    carry, offset = product[0], 1.5 * 2.0 ** (52 + _LIMB_BITS)
    for digit, next_digit in pairwise(digits):
        numpy.add(digit, offset, out=carry)  # this rounds off the last 21 bits
        carry -= offset
        digit -= carry
        carry *= 2.0**-_LIMB_BITS
        next_digit += carry
    return Limbs(digits, bits)


def _join_limbs(sums: Array, left: list[Limbs], right: list[Limbs]) -> Array:
    """Turn the sum for each pair of limbs into one for each pair of columns."""
    numpy = sys.modules["numpy"]
    sums, rows, columns = numpy.pad(sums, (0, 1)), _index_limbs(left), _index_limbs(right)
    sums_by_rank = numpy.zeros((len(rows) + len(columns) - 1, len(left), len(right)), "int64")
    for rank, indices in enumerate(rows):
        sums_by_rank[rank : rank + len(columns)] += sums[indices][:, columns].swapaxes(0, 1)
    total = 0
    for digits in sums_by_rank[::-1]:
        total = (total << _LIMB_BITS) + digits.astype(object)
    return total


def _index_limbs(columns: list[Limbs]) -> list[list[int]]:
    """For each rank, return the index of that limb of each column, or -1 if it has none."""
    counts = [len(column.digits) for column in columns]
    pairs = list(zip(accumulate(counts, initial=0), counts))
    return [[start + rank if rank < n else -1 for start, n in pairs] for rank in range(max(counts))]
