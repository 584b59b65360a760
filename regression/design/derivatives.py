"""Forward-mode differentiation of an expression, a whole column at a time.

Each node carries its values and their derivatives. The chain rule multiplies the derivatives of
each operand by the partial derivative of the operation.

>>> from regression.design.parser import parse_syntax_tree
>>> bindings = {"t": Dual(Vector([0.0, 2.0]), {}), "k": Dual(Vector([3.0]), {0: Vector([1.0])})}
>>> differentiate(Expression(parse_syntax_tree("(k * t)^2")), bindings).derivatives[0].to_list()
[0.0, 24.0]
"""

import math
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from regression.data.vectors import Vector, apply_function
from regression.design.expressions import Expression, Leaf

_ONE = Vector([1.0])
_COMPRESSING_OPERATIONS = {"log", "ln", "log2", "log10", "log1p", "sqrt", "^"}
_sqrt, _power = partial(apply_function, "sqrt"), partial(apply_function, "^")

# The partial derivative for each operand, from the result f and the operands.
_PARTIAL_DERIVATIVES: dict[str, tuple[Callable[..., Vector], ...]] = {
    "+": (lambda f, a, b: _ONE, lambda f, a, b: _ONE),
    "-": (lambda f, a, b: _ONE, lambda f, a, b: -_ONE),
    "*": (lambda f, a, b: b, lambda f, a, b: a),
    "/": (lambda f, a, b: 1 / b, lambda f, a, b: -f / b),
    "^": (
        lambda f, a, b: _multiply_factors(b, _power(a, b - 1)),
        lambda f, a, b: _multiply_factors(f, apply_function("log", a)),
    ),
    "negative": (lambda f, a: -_ONE,),
    "abs": (lambda f, a: _multiply_factors(a, 1 / f),),
    "sqrt": (lambda f, a: 0.5 / f,),
    "exp": (lambda f, a: f,),
    "expm1": (lambda f, a: apply_function("exp", a),),
    "log": (lambda f, a: 1 / a,),
    "ln": (lambda f, a: 1 / a,),
    "log2": (lambda f, a: 1 / (a * math.log(2)),),
    "log10": (lambda f, a: 1 / (a * math.log(10)),),
    "log1p": (lambda f, a: 1 / (1 + a),),
    "sin": (lambda f, a: apply_function("cos", a),),
    "cos": (lambda f, a: -apply_function("sin", a),),
    "tan": (lambda f, a: 1 + f * f,),
    "asin": (lambda f, a: 1 / _sqrt((1 - a) * (1 + a)),),
    "acos": (lambda f, a: -1 / _sqrt((1 - a) * (1 + a)),),
    "atan": (lambda f, a: 1 / (1 + a * a),),
    "sinh": (lambda f, a: apply_function("cosh", a),),
    "cosh": (lambda f, a: apply_function("sinh", a),),
    "tanh": (lambda f, a: _power(apply_function("cosh", a), -2.0),),
}


class Dual(NamedTuple):
    values: Vector
    derivatives: dict[int, Vector]  # by the index of a parameter; an absent one is zero


def differentiate(expression: Expression, bindings: Mapping[str, Dual]) -> Dual:
    """Evaluate ``expression``. Without derivatives in ``bindings``, it costs only the values."""

    def read_leaf(leaf: Leaf) -> Dual:
        if isinstance(leaf, Decimal):
            return Dual(Vector([float(leaf)]), {})
        return bindings[str(leaf)]

    return expression.evaluate(read_leaf, _apply_chain_rule)


def _apply_chain_rule(name: str, operands: list[Dual]) -> Dual:
    arguments = [operand.values for operand in operands]
    if name in _COMPRESSING_OPERATIONS and arguments[0].find_nonfinite() is not None:
        # An overflowed argument represents a finite number, whose logarithm or root may be finite.
        is_expanding = name == "^" and abs(arguments[1]).find_range()[0] >= 1
        arguments[0] = arguments[0] if is_expanding else arguments[0] + arguments[0] * 0.0  # NaN
    result = Dual(apply_function(name, *arguments), {})
    for index, operand in enumerate(operands):
        if operand.derivatives:
            slope = compute_partial(name, index, result.values, arguments)
            for parameter, derivative in operand.derivatives.items():
                term = _multiply_factors(slope, derivative)
                partial_sum = result.derivatives.get(parameter)
                result.derivatives[parameter] = term if partial_sum is None else partial_sum + term
    return result


def compute_partial(name: str, index: int, result: Vector, arguments: list[Vector]) -> Vector:
    """Return the derivative of the operation ``name`` by its argument ``index``."""
    return _PARTIAL_DERIVATIVES[name][index](result, *arguments)


def _multiply_factors(left: Vector, right: Vector) -> Vector:
    """Zero times anything is zero here, so that 1 / (1 + exp(z)) is flat where exp overflows."""
    product = right if left is _ONE else left * right
    if product.find_nonfinite() is None:
        return product
    left_values, right_values = (
        side.to_list() * (len(product) // len(side)) for side in (left, right)
    )
    return Vector([a * b if a and b else 0.0 for a, b in zip(left_values, right_values)])
