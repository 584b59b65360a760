"""A column of floats with elementwise arithmetic, in a list or in the caller's kind of array.

Terms, derivatives and iterative solvers are written once on ``Vector``. In both forms, overflow
gives infinity, an undefined result is NaN, and a vector of length 1 acts as a constant.

>>> x = Vector([0.0, 1.0, 1000.0])
>>> (1 / apply_function("exp", x)).to_list()[::2], (1 / x).to_list()
([1.0, 0.0], [nan, 1.0, 0.001])
"""

import math
import operator
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from itertools import chain, compress, repeat

from matrices import RangeError
from regression.data.arrays import Array

FUNCTION_NAMES = (
    "abs", "sqrt", "exp", "expm1", "log", "ln", "log2", "log10", "log1p",
    "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh",
)  # fmt: skip

# Each operation as a function of floats, with the name of NumPy's equivalent.
_OPERATIONS: dict[str, tuple[Callable[..., float], str]] = {
    **{name: (getattr(math, name), name) for name in FUNCTION_NAMES if hasattr(math, name)},
    "abs": (math.fabs, "fabs"),
    "ln": (math.log, "log"),
    "negative": (operator.neg, "negative"),
    "+": (operator.add, "add"),
    "-": (operator.sub, "subtract"),
    "*": (operator.mul, "multiply"),
    "/": (operator.truediv, "divide"),
    "^": (math.pow, "power"),
}
# A sum of squares in this range has no underflow or overflow.
_SAFE_SUM_OF_SQUARES_RANGE = (
    1e-280,
    1e280,
)


class Vector:
    """``values`` is a list of floats or a float64 array. A vector is never modified."""

    __slots__ = ("values",)

    def __init__(self, values: list[float] | Array) -> None:
        self.values = values

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[float]:
        return iter(self.to_list())

    def __add__(self, other: Vector | float) -> Vector:
        return apply_function("+", self, other)

    def __sub__(self, other: Vector | float) -> Vector:
        return apply_function("-", self, other)

    def __rsub__(self, other: float) -> Vector:
        return apply_function("-", other, self)

    def __mul__(self, other: Vector | float) -> Vector:
        return apply_function("*", self, other)

    def __truediv__(self, other: Vector | float) -> Vector:
        return apply_function("/", self, other)

    def __rtruediv__(self, other: float) -> Vector:
        return apply_function("/", other, self)

    def __neg__(self) -> Vector:
        return apply_function("negative", self)

    def __abs__(self) -> Vector:
        return apply_function("abs", self)

    __radd__, __rmul__ = __add__, __mul__

    def __matmul__(self, other: Vector) -> float:
        """Return the dot product. Raise RangeError unless it is finite."""
        if type(self.values) is type(other.values) is list:
            return _require_finite(math.sumprod(self.values, other.values))
        return _require_finite(float(_get_array_function("matmul")(self.values, other.values)))

    def to_list(self) -> list[float]:
        return self.values if isinstance(self.values, list) else list(self.values.tolist())

    def to_array(self) -> Vector:
        """Return the array form. The caller must have passed an array."""
        return Vector(sys.modules["numpy"].asarray(self.values, float))

    def compress(self, selectors: Vector) -> Vector:
        """Return the entries whose selector is not zero."""
        if isinstance(self.values, list):
            return Vector(list(compress(self.values, selectors)))
        return Vector(self.values.compress(selectors.values))

    def replace_entries(self, entries: Mapping[int, float]) -> Vector:
        """Return a vector with these ``entries``, by index."""
        values = self.values.copy()
        for index, value in entries.items():
            values[index] = value
        return Vector(values)

    def compute_sum(self) -> float:
        return sum(self.values) if isinstance(self.values, list) else float(self.values.sum())

    def find_indices_above(self, threshold: float) -> list[int]:
        """Return the indices of the entries that exceed ``threshold``."""
        if isinstance(self.values, list):
            return [index for index, value in enumerate(self.values) if value > threshold]
        return list((self.values > threshold).nonzero()[0].tolist())

    def compute_norm(self) -> float:
        """Return the Euclidean norm. Raise RangeError unless it is finite."""
        if not isinstance(self.values, list):
            sum_of_squares = _get_array_function("matmul")(self.values, self.values)
            if _SAFE_SUM_OF_SQUARES_RANGE[0] < sum_of_squares < _SAFE_SUM_OF_SQUARES_RANGE[1]:
                return math.sqrt(sum_of_squares)
        return _require_finite(math.hypot(*self))

    def find_range(self) -> tuple[float, float]:
        if isinstance(self.values, list):
            return min(self.values), max(self.values)
        return float(self.values.min()), float(self.values.max())

    def find_nonfinite(self) -> int | None:
        """Return the index of the first entry that is infinite or NaN."""
        values = self.values
        if (
            math.isfinite(sum(values))
            if type(values) is list
            else _get_array_function("isfinite")(values).all()
        ):
            return None
        return next((index for index, value in enumerate(self) if not math.isfinite(value)), None)


def apply_function(name: str, *operands: Vector | float) -> Vector:
    """Apply the operator or function ``name`` to the entries of ``operands``."""
    function, array_name = _OPERATIONS[name]
    columns = [operand.values if type(operand) is Vector else [operand] for operand in operands]
    if not (type(columns[0]) is type(columns[-1]) is list):
        try:
            return Vector(
                _get_array_function(array_name)(
                    *[x[0] if type(x) is list and len(x) == 1 else x for x in columns]
                )
            )
        except FloatingPointError:  # NumPy would make 1 / 0 infinite, but it is undefined
            columns = [Vector(column).to_list() for column in columns]
    length = max(map(len, columns))
    columns = [column * length if len(column) == 1 else column for column in columns]
    try:
        return Vector(list(map(function, *columns)))
    except ValueError, ArithmeticError:
        return Vector(list(map(_apply_without_raising, repeat(function), *columns)))


@cache
def _get_array_function(name: str) -> Callable[..., Array]:
    """NumPy would warn of each overflow, even in a trial step that is then rejected."""
    numpy = sys.modules["numpy"]
    function: Callable[..., Array] = numpy.errstate(all="ignore", divide="raise")(
        getattr(numpy, name)
    )
    return function


def _apply_without_raising(function: Callable[..., float], *arguments: float) -> float:
    try:
        return function(*arguments)
    except OverflowError:  # the result has the sign that it has for a first argument of 1 or -1
        sign = function(math.copysign(1, arguments[0]), *arguments[1:])
        return math.copysign(math.inf, sign)
    except ValueError, ZeroDivisionError:
        return math.nan


def combine_vectors(vectors: Sequence[Vector], coefficients: Sequence[float]) -> Vector:
    """Return the linear combination of at least one vector. All have the same length."""
    columns = [vector.values for vector in vectors]
    if set(map(type, columns)) == {list}:
        return Vector(list(map(math.sumprod, zip(*columns), repeat(coefficients))))
    return Vector(_get_array_function("matmul")(coefficients, columns))


def find_extreme_points(y: Vector, x: Vector) -> tuple[tuple[float, float], tuple[float, float]]:
    """Return the least and the greatest pair (y, x), whatever the order of the entries."""
    low, high = y.find_range()
    if isinstance(y.values, list):
        return min(points := list(zip(y, x))), max(points)
    x_values = x.to_array().values
    return (low, float(x_values[y.values == low].min())), (
        high,
        float(x_values[y.values == high].max()),
    )


def concatenate_vectors(vectors: Iterable[Vector]) -> Vector:
    parts = [vector.values for vector in vectors]
    if all(type(part) is list for part in parts):
        return Vector(list(chain.from_iterable(parts)))
    return Vector(sys.modules["numpy"].concatenate(parts))


def suppress_array_warnings() -> AbstractContextManager[object]:
    """For a user's function, which may call NumPy."""
    numpy = sys.modules.get("numpy")
    return numpy.errstate(all="ignore") if numpy else nullcontext()


def _require_finite(value: float) -> float:
    if not math.isfinite(value):
        raise RangeError("a sum over the rows exceeds the range of floats")
    return value
