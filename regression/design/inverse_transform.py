"""The inverse of a formula's left side, which takes a prediction back to the original scale.

The operations are inverted, the outermost first. Each is monotone on either side of any pole, so
the endpoints of an interval map to the endpoints of its image.

>>> from regression.design.parser import parse_syntax_tree
>>> InverseTransform(Expression(parse_syntax_tree("sqrt(y + 1)"))).invert_interval(-1.0, 3.0)
(-1.0, 8.0)
"""

import math
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from regression.data.schema import Interval
from regression.data.vectors import apply_function
from regression.design.expressions import Expression, Operation, Tree, evaluate_tree
from regression.errors import UndefinedError


class _Step(NamedTuple):
    """The inverse of one operation, whose values lie from ``low`` to ``high``."""

    invert: Callable[[float], float]
    low: float = -math.inf
    high: float = math.inf
    pole: float = math.nan


_VARIABLE = "y"
_FUNCTION_STEPS = {
    "negative": _Step(float.__neg__),
    "sqrt": _Step(lambda t: t * t, 0.0),
    "exp": _Step(math.log, 0.0),
    "expm1": _Step(math.log1p, -1.0),
    "log": _Step(math.exp),
    "ln": _Step(math.exp),
    "log2": _Step(math.exp2),
    "log10": _Step(lambda t: 10.0**t),
    "log1p": _Step(math.expm1),
    "asin": _Step(math.sin, -math.pi / 2, math.pi / 2),
    "acos": _Step(math.cos, 0.0, math.pi),
    "atan": _Step(
        lambda t: math.tan(t) if abs(t) < math.pi / 2 else math.inf, -math.pi / 2, math.pi / 2
    ),
    "sinh": _Step(math.asinh),
    "tanh": _Step(math.atanh, -1.0, 1.0),
}


class InverseTransform:
    """Raise UndefinedError unless ``expression`` is an invertible function of one column."""

    def __init__(self, expression: Expression) -> None:
        self.expression, self._steps = expression, list[_Step]()
        self.column = get_only_column(expression)
        tree = expression.tree
        with suppress(_NotInvertibleError):
            while isinstance(tree, Operation):
                step, tree = _invert_operation(tree)
                self._steps.append(step)
        if not isinstance(tree, str):
            raise UndefinedError(
                f"there is no original scale: {expression.text} has no known inverse, as "
                "log(y), sqrt(y), 1 / y and log(y / (1 - y)) have"
            )

    def invert_value(self, value: float) -> float:
        return self.invert_interval(value, value)[0]

    def invert_interval(self, low: float, high: float) -> Interval:
        """Return the values of the column at which the expression lies in this interval."""
        interval_text = f"= {low:.6g}" if low == high else f"from {low:.6g} to {high:.6g}"
        for step in self._steps:
            if high < step.low or low > step.high:
                raise UndefinedError(f"no {self.column} has {self.expression.text} {interval_text}")
            bounds = [math.inf]
            with suppress(ValueError, ArithmeticError):
                bounds = list(map(step.invert, (max(low, step.low), min(high, step.high))))
            if low <= step.pole <= high or not all(map(math.isfinite, bounds)):
                raise UndefinedError(
                    f"{self.column} is unbounded for {self.expression.text} {interval_text}"
                )
            low, high = sorted(bounds)
        return low, high


def get_only_column(expression: Expression) -> str:
    if len(expression.names) > 1:
        raise UndefinedError(f"there is no original scale: {expression.text} has several columns")
    return next(iter(expression.names))


class _NotInvertibleError(Exception):
    pass


def _invert_operation(operation: Operation) -> tuple[_Step, Tree]:
    """Return the inverse of the outermost ``operation``, and the operand that has the column."""
    name, operands = operation
    if len(operands) == 1 and name in _FUNCTION_STEPS:
        return _FUNCTION_STEPS[name], operands[0]
    if len(operands) == 1:
        raise _NotInvertibleError
    left, right = map(_evaluate_constant, operands)
    operand: Tree = _VARIABLE  # if the column is on both sides, as in y / (1 - y)
    if left is not None:
        operand, operands = operands[1], (operands[0], _VARIABLE)
    elif right is not None:
        operand, operands = operands[0], (_VARIABLE, operands[1])
    if name == "^":
        return _create_power_step(left, right), operand
    numerator, denominator = operands if name == "/" else (Operation(name, operands), Decimal(1))
    coefficients = *_find_coefficients(numerator), *_find_coefficients(denominator)
    return _create_fractional_step(*coefficients), operand


def _create_fractional_step(a: float, b: float, c: float, d: float) -> _Step:
    """Solve t = (a y + b) / (c y + d) for y."""
    if not abs(a * d - b * c) > 0:
        raise _NotInvertibleError
    return _Step(lambda t: (d * t - b) / (a - c * t), pole=a / c if c else math.nan)


def _create_power_step(base: float | None, exponent: float | None) -> _Step:
    """An even power has two inverses. A power that is no integer has only positive arguments."""
    if base is not None and 0 < base != 1:
        return _Step(lambda t: math.log(t, base), 0.0)
    if exponent is None or exponent % 2 == 0:
        raise _NotInvertibleError
    low, pole = -math.inf if exponent % 2 == 1 else 0.0, 0.0 if exponent < 0 else math.nan
    return _Step(lambda t: math.copysign(abs(t) ** (1 / exponent), t), low, pole=pole)


def _find_coefficients(tree: Tree) -> tuple[float, float]:
    """Return a and b, for a ``tree`` that is a y + b."""
    if isinstance(tree, str):
        return 1.0, 0.0
    if (constant := _evaluate_constant(tree)) is not None:
        return 0.0, constant
    if isinstance(tree, Operation):
        match tree.name, [_find_coefficients(operand) for operand in tree.operands]:
            case "negative", [(a, b)]:
                return -a, -b
            case "+", [(a, b), (c, d)]:
                return a + c, b + d
            case "-", [(a, b), (c, d)]:
                return a - c, b - d
            case "*", [(a, b), (c, d)] if not (a and c):
                return a * d + b * c, b * d
            case "/", [(a, b), (c, d)] if d and not c:
                return a / d, b / d
    raise _NotInvertibleError


def _evaluate_constant(tree: Tree) -> float | None:
    """Return None if ``tree`` has a column."""

    def apply(name: str, operands: list[float | None]) -> float | None:
        constants = [operand for operand in operands if operand is not None]
        return apply_function(name, *constants).to_list()[0] if constants == operands else None

    return evaluate_tree(tree, lambda leaf: float(leaf) if type(leaf) is Decimal else None, apply)
