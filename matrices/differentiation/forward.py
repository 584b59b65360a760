"""Forward mode: each number carries its derivative by one input, and the chain rule updates it.

>>> x = Trace.variable(3.0)
>>> x * x + 1
Trace(10.0, 6.0)

Cost: a small multiple of the computation itself, for each input.
"""

from collections.abc import Callable, Iterable
from operator import mul
from typing import Any, Self

from matrices.differentiation.levels import Level, get_current_level
from matrices.differentiation.primitives import (
    Differentiable,
    Value,
    require_finite_derivative,
    validate_input,
    validate_output,
)
from matrices.matrix import Matrix
from matrices.tensors import Tensor


class Trace(Differentiable):
    """A ``number`` and its ``derivative``: a dual number."""

    __slots__ = ("derivative",)
    derivative: Any

    def __init__(self, number: Value, derivative: Value) -> None:
        level = get_current_level()
        self._value = validate_input(number, level)
        self.derivative = validate_input(derivative, level)
        is_constant = not any(isinstance(part, Differentiable) for part in (number, derivative))
        self._level = None if is_constant and derivative == 0 else level

    @classmethod
    def variable(cls, number: Value) -> Self:
        """Return ``number`` as the input variable. Raises OperandError unless it is real.

        >>> (Trace.variable(3) ** 2).derivative
        6
        """
        return cls(number, 1)

    @classmethod
    def _create_constant(cls, value: Value) -> Self:
        trace = object.__new__(cls)
        trace._value, trace.derivative, trace._level = value, 0, None
        return trace

    def _apply_chain_rule(
        self, value: Value, slope: Value, other: Self | None = None, other_slope: Value = 0
    ) -> Self:
        result = object.__new__(type(self))
        result._value, result._level = value, self._level
        if other is None or other._level is None:
            result.derivative = slope * self.derivative
        elif self._level is None:
            result.derivative, result._level = other_slope * other.derivative, other._level
        else:
            result.derivative = slope * self.derivative + other_slope * other.derivative
        return result

    def _dot(self, left: Iterable[Value], right: Iterable[Value]) -> Any:
        return sum(map(mul, left, right), self._create_constant(0))

    def __repr__(self) -> str:
        return f"Trace({self._value!r}, {self.derivative!r})"


def derivative(function: Callable[[Trace], object], x: object) -> Any:
    """Return the derivative of ``function`` at ``x``; for a matrix or a tensor, of each entry.

    Raises DomainError where it does not exist, and LimitError for more than 10 nested calls.

    >>> derivative(lambda x: derivative(lambda y: y**3, x), 5)
    30
    """
    level = Level.create_nested()
    variable = Trace._create_constant(validate_input(x, level))
    variable.derivative, variable._level = 1, level

    def get_slope(value: object) -> Value:
        output = validate_output(value, level)
        slope: Value = 0
        if isinstance(output, Trace) and output._level is level:
            slope = require_finite_derivative(output.derivative)
        return slope * 1.0 if isinstance(variable.number, float) else slope

    result = level.run(function, variable)
    return result.map(get_slope) if isinstance(result, (Matrix, Tensor)) else get_slope(result)
