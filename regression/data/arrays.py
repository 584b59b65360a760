"""Long columns that stay in the caller's NumPy array, so that the array can do their arithmetic.

NumPy is never imported here: a caller who passes such a column has loaded it.
"""

import math
import sys
from abc import abstractmethod
from collections.abc import Iterator, Sequence, Sized
from functools import cached_property
from typing import Any

from matrices import inputs
from matrices.scalars.float32_adapter import Float32

type Array = Any  # numpy.ndarray

MIN_ARRAY_ROWS = 256  # lists are as fast below this
_TRANSPOSE_BLOCK_ROWS = 2048  # a block stays in the processor's cache
_NUMBER_TYPES = {"d": float, "f": Float32}  # by the character code of a dtype


class TypedValues(Sequence[Any]):
    """Finite numbers that are known to have one type, so that no pass need check them."""

    number_type: type

    @property
    @abstractmethod
    def range(self) -> tuple[float, float]: ...


def collect_types(values: Sequence[Any]) -> set[type]:
    return {values.number_type} if isinstance(values, TypedValues) else set(map(type, values))


class ArrayValues(TypedValues):
    """Finite floats, or ints that floats hold exactly, as a sequence of Python's numbers.

    It is a view: copy it into a list to keep the values after the call.
    """

    def __init__(self, array: Array) -> None:
        self.array, self.number_type = array, _NUMBER_TYPES.get(array.dtype.char, int)

    @cached_property
    def _cached_list(self) -> list[float]:
        return inputs.read_sequence(self.array, "a column")

    def __len__(self) -> int:
        return len(self.array)

    def __iter__(self) -> Iterator[float]:
        return iter(self._cached_list)

    def __getitem__(self, index: int | slice | list[int]) -> Any:
        return (
            self._cached_list[index] if isinstance(index, int) else ArrayValues(self.array[index])
        )

    @cached_property
    def range(self) -> tuple[float, float]:
        return float(self.array.min()), float(self.array.max())

    @property
    def exponent(self) -> int:
        """The least e such that no magnitude exceeds 2**e."""
        mantissa, exponent = math.frexp(max(map(abs, self.range)))
        return exponent - (mantissa == 0.5)

    @cached_property
    def fraction_bit_count(self) -> int:
        """The number of bits after the binary point, as ``as_integers`` counts them."""
        if self.number_type is int:
            return 0
        magnitudes = abs(self.array)
        min_magnitude = magnitudes.min() or magnitudes.min(where=magnitudes > 0, initial=2.0**53)
        return max(53 - math.frexp(min_magnitude)[1], 0)


class RowIndices(list[int]):
    """Indices that select rows from several columns, and become an array only once."""

    @cached_property
    def array(self) -> Array:
        return sys.modules["numpy"].array(self)


def wrap_array(source: object) -> ArrayValues | None:
    """Return a view of a long column of finite numbers, or None for anything else."""
    numpy = sys.modules.get("numpy")
    if numpy is None or not (hasattr(source, "__array__") and isinstance(source, Sized)):
        return None
    may_have_mask = isinstance(source, numpy.ndarray) and type(source) is not numpy.ndarray
    if may_have_mask or len(source) < MIN_ARRAY_ROWS:
        return None
    array = numpy.ascontiguousarray(source)
    if array.ndim != 1 or not (array.dtype.char in _NUMBER_TYPES or array.dtype.kind in "iu"):
        return None
    values = ArrayValues(array)
    limit = 2**53 if values.number_type is int else math.inf
    return values if all(abs(end) < limit for end in values.range) else None


def convert_to_array(values: Sequence[Any], number_types: set[type]) -> ArrayValues | None:
    """Return None unless floats hold ``values`` exactly. The caller must have passed an array."""
    if isinstance(values, ArrayValues):
        return values
    numpy = sys.modules["numpy"]
    if number_types == {int} and max(values) < 2**53 > -min(values):
        return ArrayValues(numpy.array(values, "int64"))
    is_float = all(issubclass(number_type, float) for number_type in number_types)
    return ArrayValues(numpy.array(values, float)) if is_float else None


def create_dummy_arrays(values: Sequence[str], levels: Sequence[str]) -> list[ArrayValues]:
    """Return the dummy of each of the ``levels``, among which all ``values`` are."""
    indices = {level: index for index, level in enumerate(levels)}
    codes = sys.modules["numpy"].fromiter(map(indices.__getitem__, values), "int16", len(values))
    return [ArrayValues((codes == index).view("int8")) for index in indices.values()]


def split_array(table: Array) -> list[Array] | None:
    """Return the columns of a tall NumPy array as contiguous arrays, or None for anything else."""
    numpy = sys.modules.get("numpy")
    if numpy is None or type(table) is not numpy.ndarray or len(table) < MIN_ARRAY_ROWS:
        return None
    if table.flags.f_contiguous:
        return list(table.T)
    columns = numpy.empty(table.shape[::-1], table.dtype)
    for start in range(0, len(table), _TRANSPOSE_BLOCK_ROWS):
        block = slice(start, start + _TRANSPOSE_BLOCK_ROWS)
        columns[:, block] = table[block].T
    return list(columns)
