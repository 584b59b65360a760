"""Each primitive operation beside its derivative. The two modes differ only in the chain rule.

The rules are written with these same operations. So when a value is itself differentiable, the
rule is differentiated too, and that is all there is to second derivatives.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn, Self, cast

from matrices.differentiation.levels import Level
from matrices.errors import DivisionByZeroError, DomainError, MatrixError, OperandError, RangeError
from matrices.scalars.conversion import convert_to_entry
from matrices.scalars.dual import DualNumber, get_primal_value
from matrices.scalars.rationals import divide

type Value = float | Fraction | Differentiable  # a plain number, or one of a shallower level
type Function = Callable[[Any], Any]
_REAL_TYPES = frozenset({float, int, Fraction})
MIXED_LEVELS_MESSAGE = (
    "cannot mix the numbers of two tapes, of a tape before and after clear(), of a tape and a "
    "trace, or of two separate calls"
)


def primitive(function: Function, derivative: Function) -> Function:
    """A function of one number that takes plain numbers and differentiable ones alike.

    ``function`` only ever sees plain numbers. So does ``derivative``, until it is asked for a
    second derivative: then it must be written with the functions of this package.

    >>> from matrices.differentiation import derivative
    >>> erf = primitive(math.erf, lambda x: 2 / sqrt(math.pi) * exp(-x * x))
    >>> round(erf(1), 4), round(derivative(erf, 1), 4)
    (0.8427, 0.4151)
    """
    if not (callable(function) and callable(derivative)):
        raise OperandError("primitive takes two functions: your own, and its derivative")
    name = getattr(function, "__name__", "the function")

    def apply(x: Any) -> Any:
        if not isinstance(x, Differentiable):
            if type(x) not in _REAL_TYPES and convert_to_entry(x) is None:
                raise OperandError(
                    f"{name} takes a number, not a {type(x).__name__}; for each entry, use map"
                )
            return _evaluate(function, x, name)
        value = convert_to_real(apply(x._value))
        if x._level is None:
            return x.constant(value)
        return x._apply_chain_rule(
            value, convert_to_real(_evaluate(derivative, x._value, name, "the derivative of "))
        )

    apply.__name__ = apply.__qualname__ = name
    apply.__doc__ = (
        f"Return {name}(``x``) with its derivatives. Raises DomainError outside its domain."
    )
    return apply


def _evaluate(function: Callable[[Value], Value], x: Value, name: str, prefix: str = "") -> Value:
    try:
        return function(x)
    except OverflowError:
        raise RangeError(
            f"{prefix}{name} at {get_primal_value(x)} is too large for a float"
        ) from None
    except (ValueError, ZeroDivisionError) as error:
        if isinstance(error, MatrixError) and not isinstance(error, DivisionByZeroError):
            raise
        raise DomainError(f"{prefix}{name} is not defined at {get_primal_value(x)}") from error


def _differentiate_tanh(x: Any) -> Any:
    if -1 < x < 1:
        return 1 - tanh(x) ** 2
    decay = exp(-2 * abs(x))  # for large x, 1 - tanh^2 would cancel
    return 4 * decay / (1 + decay) ** 2


sqrt: Function = primitive(math.sqrt, lambda x: 0.5 / sqrt(x))
exp: Function = primitive(math.exp, lambda x: exp(x))
expm1: Function = primitive(math.expm1, lambda x: exp(x))
ln: Function = primitive(math.log, lambda x: 1 / x)
log = ln
log1p: Function = primitive(math.log1p, lambda x: 1 / (1 + x))
log2: Function = primitive(math.log2, lambda x: 1 / math.log(2) / x)
log10: Function = primitive(math.log10, lambda x: 1 / math.log(10) / x)
sin: Function = primitive(math.sin, lambda x: cos(x))
cos: Function = primitive(math.cos, lambda x: -sin(x))
tan: Function = primitive(math.tan, lambda x: 1 + tan(x) ** 2)
asin: Function = primitive(math.asin, lambda x: 1 / sqrt((1 - x) * (1 + x)))
acos: Function = primitive(math.acos, lambda x: -1 / sqrt((1 - x) * (1 + x)))
atan: Function = primitive(math.atan, lambda x: 1 / (1 + x * x))
sinh: Function = primitive(math.sinh, lambda x: cosh(x))
cosh: Function = primitive(math.cosh, lambda x: sinh(x))
tanh: Function = primitive(math.tanh, _differentiate_tanh)


class Differentiable(DualNumber):
    """A real number with the rules of calculus. Comparisons look at the number alone."""

    __slots__ = ("_level", "_value")
    _level: Level | None  # None for a constant
    _value: Any  # a Value

    @property
    def number(self) -> Any:
        """The plain value, without its derivatives at any level."""
        value = self._value
        return value.number if isinstance(value, Differentiable) else value

    def _collect_levels(self) -> set[object]:
        levels = self._value._collect_levels() if isinstance(self._value, Differentiable) else set()
        return levels | {self._level} if self._level else levels

    def _apply_chain_rule(
        self, value: Value, slope: Value, other: Self | None = None, other_slope: Value = 0
    ) -> Self:
        """Return ``value``, with the partial derivatives ``slope`` and ``other_slope``."""
        raise NotImplementedError

    @classmethod
    def _create_constant(cls, value: Value) -> Self:
        """A constant, with no check."""
        raise NotImplementedError

    @classmethod
    def constant(cls, number: Any) -> Self:
        """Return ``number`` with a derivative of zero."""
        if type(number) in _REAL_TYPES:
            return cls._create_constant(number)
        if type(number) is cls:
            raise OperandError(f"this is a {cls.__name__} already; pass its .number for a constant")
        # A matrix of nested numbers may hold both traces and records, which mix as they are.
        if isinstance(number, Differentiable):
            return cast(Self, number)
        return cls._create_constant(convert_to_real(number))

    def __add__(self, other: object) -> Self:
        if type(other) in _REAL_TYPES:
            return self._apply_chain_rule(self._value + other, 1)
        a, b = _align_levels(self, other)
        return NotImplemented if b is None else a._apply_chain_rule(a._value + b._value, 1, b, 1)

    def __sub__(self, other: object) -> Self:
        if type(other) in _REAL_TYPES:
            return self._apply_chain_rule(self._value - other, 1)
        a, b = _align_levels(self, other)
        return NotImplemented if b is None else a._apply_chain_rule(a._value - b._value, 1, b, -1)

    def __mul__(self, other: Any) -> Self:
        if type(other) in _REAL_TYPES and other:
            return self._apply_chain_rule(self._value * other, other)
        a, b = _align_levels(self, other)
        if b is None:
            return NotImplemented
        if a._level is not b._level and (_is_constant_zero(a, b) or _is_constant_zero(b, a)):
            return a._create_constant(a.number * b.number)
        return a._apply_chain_rule(a._value * b._value, b._value, b, a._value)

    def __truediv__(self, other: object) -> Self:
        a, b = _align_levels(self, other)
        if b is None:
            return NotImplemented
        if b._value == 0:
            raise DivisionByZeroError(f"cannot divide {a.number} by zero")
        if _is_constant_zero(a, b):
            return a._create_constant(divide(a.number, b.number))
        quotient = divide(a._value, b._value)
        numerator_slope = 1 / b._value if type(quotient) is float else divide(1, b._value)
        if b._level is None:
            return a._apply_chain_rule(quotient, numerator_slope)
        # (a' - quotient b') / b in two steps. The one slope -a / b^2 would underflow to 0 in
        # 1 / (1 + exp(400)), and a logarithm after it would make that error large.
        return a._apply_chain_rule(quotient, 1, b, -quotient)._apply_chain_rule(
            quotient, numerator_slope
        )

    def __pow__(self, other: object) -> Self:
        a, b = _align_levels(self, other)
        if b is None:
            return NotImplemented
        base, exponent = a._value, b._value
        result = _compute_power(base, exponent)
        base_slope = exponent_slope = 0
        if a._level is not None and not _is_primal_zero(exponent):
            base_slope = exponent * _compute_power(base, exponent - 1)
        if b._level is not None and not (_is_primal_zero(base) and exponent > 0):
            exponent_slope = result * ln(base)
        return a._apply_chain_rule(result, base_slope, b, exponent_slope)

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: object) -> Self:
        b, a = _align_levels(self, other)
        return NotImplemented if a is None else a - b

    def __rtruediv__(self, other: object) -> Self:
        b, a = _align_levels(self, other)
        return NotImplemented if a is None else a / b

    def __rpow__(self, other: object) -> Self:
        b, a = _align_levels(self, other)
        return NotImplemented if a is None else a**b

    def __neg__(self) -> Self:
        return self._apply_chain_rule(-self._value, -1)

    def __pos__(self) -> Self:
        return self

    def __abs__(self) -> Self:
        """At 0 the slope is defined as 0, the mean of the one-sided slopes.

        That would make the second derivative of abs(x) ** 2 zero too. So there the slope is NaN,
        which raises RangeError in a result, and is harmless where magnitudes are only compared.
        """
        value = self._value
        if value == 0 and isinstance(value, Differentiable):
            return self._apply_chain_rule(abs(value), math.nan)
        return self._apply_chain_rule(abs(value), (value > 0) - (value < 0))

    # numpy.exp(x) calls x.exp(), and so on, under NumPy's own names.
    sqrt, exp, expm1 = sqrt, exp, expm1
    ln, log, log1p, log2, log10 = ln, log, log1p, log2, log10
    sin, cos, tan, asin, acos, atan = sin, cos, tan, asin, acos, atan
    arcsin, arccos, arctan = asin, acos, atan
    sinh, cosh, tanh = sinh, cosh, tanh

    def __eq__(self, other: object) -> bool:
        return bool(self._value == get_primal_value(other))

    def __lt__(self, other: object) -> bool:
        return bool(self._value < get_primal_value(other))

    def __le__(self, other: object) -> bool:
        return bool(self._value <= get_primal_value(other))

    def __gt__(self, other: object) -> bool:
        return bool(self._value > get_primal_value(other))

    def __ge__(self, other: object) -> bool:
        return bool(self._value >= get_primal_value(other))

    def __bool__(self) -> bool:
        return bool(self._value)

    def __float__(self) -> NoReturn:
        raise OperandError(
            "a float would lose the derivative. Use the functions of matrices.differentiation in "
            "place of those of math, or take .number for the plain value"
        )

    def __format__(self, spec: str) -> str:
        return format(float(self.number), spec) if spec else repr(self)


def _align_levels[D: Differentiable](a: D, b: object) -> tuple[D, Any]:
    """Both operands as numbers of the deeper level. The second is None if it is no number."""
    if not isinstance(b, Differentiable):
        if type(b) not in _REAL_TYPES and convert_to_entry(b) is None:
            return a, None  # such as a Matrix, whose reflected operator then runs
        return a, a._create_constant(convert_to_real(b))
    if a._level is b._level and type(a) is type(b):
        return a, b
    if b._level is None:
        return a, a._create_constant(b._value)
    if a._level is None:
        return cast(D, b._create_constant(a._value)), b
    if a._level.depth == b._level.depth:
        raise DomainError(MIXED_LEVELS_MESSAGE)
    return (
        (a, a._create_constant(b))
        if a._level.depth > b._level.depth
        else (cast(D, b._create_constant(a)), b)
    )


def _is_constant_zero(factor: Differentiable, other: Differentiable) -> bool:
    """Whether a product is a constant, so that sqrt(rate * time) has a derivative at time 0.

    Numbers that were constructed directly stay on their level, where the caller reads them.
    """
    if factor._level is not None or other._level is None:
        return False
    return _is_primal_zero(factor._value) and not other._level.is_manual


def _is_primal_zero(value: Value) -> bool:
    """A differentiable zero does not count, since it changes with something."""
    return not isinstance(value, Differentiable) and value == 0


def _compute_power(base: Value, exponent: Value) -> Value:
    if isinstance(base, Differentiable):
        return base**exponent
    if isinstance(exponent, Differentiable):
        return exponent.__rpow__(base)  # a Fraction's own ** would make it a float
    if (base < 0 and exponent % 1) or (base == 0 and exponent < 0):
        raise DomainError(f"the power or its derivative does not exist: {base} ** {exponent}")
    try:
        return (Fraction(base) if type(base) is int and exponent < 0 else base) ** exponent
    except OverflowError:
        raise RangeError(f"{base} ** {exponent} is too large for a float") from None


def convert_to_real(value: object) -> Value:
    """An int, a float, a Fraction, or a differentiable number that is not constant."""
    if type(value) in _REAL_TYPES:
        return cast(Value, value)
    if isinstance(value, Differentiable):
        return value._value if value._level is None else value
    number: Value = convert_to_entry(value)
    if type(number) in _REAL_TYPES or isinstance(number, float):
        return number
    raise OperandError(f"derivatives take ints, floats and Fractions, not a {type(value).__name__}")


def validate_input(value: object, level: Level) -> Value:
    """Return ``value`` as a real. Raises DomainError if it belongs to ``level`` or deeper."""
    value = convert_to_real(value)
    if isinstance(value, Differentiable) and value._level and value._level.depth >= level.depth:
        raise DomainError(
            "this number carries derivatives already. Take its .number for a new variable, or nest "
            "derivative() or gradient() for a second derivative"
        )
    return value


def validate_output(value: object, level: Level) -> Value:
    """Return ``value``, an output for inputs of ``level``, if it is real and finite."""
    if value is None:
        raise OperandError("the function returned None, as for a singular matrix, not a number")
    value = convert_to_real(value)
    if isinstance(value, Differentiable):
        value_level = value._level
        if value_level and value_level is not level and value_level.depth >= level.depth:
            raise DomainError(MIXED_LEVELS_MESSAGE)
    number = get_primal_value(value)
    if isinstance(number, float) and not math.isfinite(number):
        raise RangeError(f"the function's value is {number}, so it has no derivative")
    return value


def require_finite_derivative(slope: Value) -> Value:
    number = slope if type(slope) is float else get_primal_value(slope)
    if isinstance(number, float) and not math.isfinite(number):
        raise RangeError(
            "the derivative is not finite: an intermediate value overflowed, or it is a second "
            "derivative through abs at 0"
        )
    return slope
