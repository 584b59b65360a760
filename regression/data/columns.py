"""A validated column of one type: number, date, duration or category."""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from enum import Flag, auto
from fractions import Fraction
from typing import Any, NamedTuple, cast

from matrices import RangeError, containers
from matrices.exact_sums import as_integers
from matrices.scalars.conversion import convert_to_entry
from matrices.scalars.float32_adapter import Float16, Float32
from regression.data.arrays import ArrayValues, TypedValues
from regression.data.fixed_point import FixedPointValues
from regression.data.precision import Precision, count_rounded_digits
from regression.data.times import Date, Duration, convert_to_days
from regression.data.vectors import Vector
from regression.errors import DataError, NotNumericError

type Number = int | float | Fraction | Decimal
type Ratios = tuple[list[int], int]  # exact numbers: integers over one denominator
type Values = Sequence[Any]
type RowSelection = slice | list[int]

_FINITE_ADVICE = "it must be a finite number"


class ColumnType(Flag):
    NUMBER = auto()
    DATE = auto()
    DURATION = auto()
    CATEGORY = auto()


class UnitValues(list[Any]):
    """Numbers that a table gave with a currency or per cent sign, which is their ``unit``."""

    unit: str


class _LongDouble(Fraction):
    """The exact value of an extended-precision float, such as NumPy's longdouble."""

    __slots__ = ()


EPSILONS: dict[type, float] = {
    **dict.fromkeys((int, Fraction, Decimal, Date, Duration), 0.0),
    # A long double has often been a plain float before, so it gets the same uncertainty.
    **dict.fromkeys((float, _LongDouble), sys.float_info.epsilon),
    Float32: Float32.epsilon,
    Float16: Float16.epsilon,
}
_FLOAT_TYPES = frozenset({float, Float32, Float16})
TIME_TYPES: dict[type, ColumnType] = {Date: ColumnType.DATE, Duration: ColumnType.DURATION}


class Column(NamedTuple):
    values: Values
    number_types: set[type]  # empty for a category
    type: ColumnType = ColumnType.NUMBER
    unit: str | None = None
    declared_order: Values = ()  # of the levels of a category, if the container has one
    estimate_error: Callable[[], float] | None = None  # the largest in the values of a function

    def select_rows(self, rows: RowSelection) -> Column:
        return self._replace(values=select_values(self.values, rows))

    def copy_values(self) -> Column:
        if isinstance(self.values, ArrayValues):
            return self._replace(values=ArrayValues(self.values.array.copy()))
        return self._replace(values=list(self.values))

    def to_ratios(self) -> Ratios:
        if type(self.values) is FixedPointValues:
            return self.values.integers, 10**self.values.decimal_count
        return as_integers(self.values, self.number_types)

    def to_floats(self) -> list[float]:
        if self.number_types == {float} and type(self.values) is list:
            return self.values
        if isinstance(self.values, TypedValues):
            values = self.values
            return values.floats if type(values) is FixedPointValues else self.to_vector().to_list()
        try:
            floats = list(map(float, self.values))
        except OverflowError:
            floats = [math.inf]
        if math.inf in floats or -math.inf in floats:
            raise DataError("a value exceeds the limit of the float range; rescale its column")
        return floats

    def to_vector(self) -> Vector:
        """Return the values as floats, in the caller's kind of array if they came in one."""
        if isinstance(self.values, ArrayValues):
            return Vector(self.values.array.astype(float, copy=False))
        return Vector(self.to_floats())

    def measure_precision(self) -> Precision:
        epsilon = max(map(EPSILONS.__getitem__, self.number_types))
        if self.estimate_error:
            return Precision(
                epsilon, 0, self.estimate_error(), max(map(abs, self.to_vector().find_range()))
            )
        has_decimals = Decimal in self.number_types and type(self.values) is not FixedPointValues
        return Precision(epsilon, count_rounded_digits(self.values) if has_decimals else 0)


def convert_to_column(vector: Vector) -> Column:
    """``vector`` must be finite."""
    values = vector.values
    return Column(values if isinstance(values, list) else ArrayValues(values), {float})


def select_values(values: Values, rows: RowSelection) -> Values:
    if isinstance(rows, slice):
        return values[rows]
    if isinstance(values, ArrayValues):
        return ArrayValues(values.array.take(getattr(rows, "array", rows))) if rows else []
    if type(values) is range and values.start == 0 and values.step == 1:
        return list(rows)
    return list(map(values.__getitem__, rows))


def attach_unit[V: Values](values: V, unit: str | None) -> V | UnitValues:
    if not unit:
        return values
    result = UnitValues(values)
    result.unit = unit
    return result


def append_chunk[T](table: dict[str, list[T]], chunk: Mapping[str, Sequence[T]]) -> None:
    """Extend each column of ``table``, which takes the unit of the chunk if it has none."""
    for name, values in chunk.items():
        table.setdefault(name, []).extend(values)
        if type(table[name]) is list:
            table[name] = attach_unit(table[name], getattr(values, "unit", None))


def read_number(value: object, description: str) -> Number:
    """Return one finite real number. ``description`` names it in an error."""
    column = read_numbers([value], lambda _: description)
    column.to_ratios()  # raises an error for a number whose exact value would exhaust the memory
    number: Number = column.values[0]
    return number


def read_numbers(
    values: Values, describe_value: Callable[[int], str], missing_value_hint: str = _FINITE_ADVICE
) -> Column:
    """Return a column of finite numbers, dates or durations.

    ``describe_value`` names the value at an index, for an error.
    """
    if isinstance(values, TypedValues):
        return Column(values, {values.number_type})
    types = set(map(type, values))
    if not types <= EPSILONS.keys():
        numbers = list(map(_convert_number, values))
        for index, number in enumerate(numbers):
            if number is None:
                problem = _describe_non_number(values[index], missing_value_hint)
                raise NotNumericError(f"{describe_value(index)} is {problem}")
        values, types = numbers, set(map(type, numbers))
    if types & {Decimal, *_FLOAT_TYPES} and not _are_finite(values, types):
        index = next(i for i, value in enumerate(values) if not _are_finite([value], {type(value)}))
        if is_missing(values[index]):
            raise DataError(f"{describe_value(index)} is NaN; {missing_value_hint}")
        raise DataError(f"{describe_value(index)} is infinite; {_FINITE_ADVICE}")
    column_types = [TIME_TYPES.get(number_type, ColumnType.NUMBER) for number_type in types]
    if len(set(column_types)) > 1:
        first_type = TIME_TYPES.get(type(values[0]))
        index = next(i for i, v in enumerate(values) if TIME_TYPES.get(type(v)) != first_type)
        raise DataError(
            f"{describe_value(index)} mixes {describe_types(*column_types)} in one column"
        )
    return Column(values, types, column_types[0] if column_types else ColumnType.NUMBER)


def describe_types(*column_types: ColumnType) -> str:
    """Return the plural names of ``column_types``, as in "numbers and dates"."""
    members = (member for member in ColumnType if any(member in flags for flags in column_types))
    return " and ".join(f"{member.name}s".lower() for member in members)


def is_missing(value: object) -> bool:
    """Return whether ``value`` is None, NaN, NaT, blank text, or a library's missing marker."""
    if isinstance(value, str):
        return not value.strip()
    number = _convert_number(value)
    if isinstance(number, Decimal):
        return number.is_nan()
    return containers.is_missing(convert_to_days(value)) if number is None else number != number


def _are_finite(values: Values, types: set[type]) -> bool:
    if types == {Decimal}:
        return all(map(Decimal.is_finite, values))
    if types <= _FLOAT_TYPES:
        return math.isfinite(sum(values)) or all(map(math.isfinite, values))
    return all(
        _are_finite([value for value in values if type(value) is number_type], {number_type})
        for number_type in types & {Decimal, *_FLOAT_TYPES}
    )


def _convert_number(value: Any) -> Number | None:
    """Return ``value`` in one of the types that a fit takes exactly, or None."""
    try:
        number = convert_to_entry(convert_to_days(value))
    except RangeError:  # a long double outside the range of floats
        return _LongDouble(*value.as_integer_ratio()) if value.dtype.kind == "f" else None
    if type(number) is float and number != value and math.isfinite(number):
        return _LongDouble(*value.as_integer_ratio()) if hasattr(value, "dtype") else number
    if type(number) in EPSILONS:
        return cast(Number, number)
    base_types: tuple[type[Any], ...] = (Date, Fraction, Decimal, float, int)
    return next((base(number) for base in base_types if isinstance(number, base)), None)


def _describe_non_number(value: object, missing_value_hint: str) -> str:
    if isinstance(value, (str, bytes)):
        return (
            f"text: {value!r:.60}. Convert numbers with float() or read_table, "
            "and use a category as a term on the right side of a formula"
        )
    if is_missing(value):
        return f"missing; {missing_value_hint}"
    return f"a {type(value).__name__}, not a real number: {value!r:.60}"
