"""The arithmetic in a formula, evaluated on the columns of a frame.

Sums and differences are exact, since that is where digits cancel: t - 1700000000.1 keeps all that
was typed. Every other operation is rounded to floats by ``math``, so that lists and arrays give
the same bits.

>>> from regression.design.parser import parse_syntax_tree
>>> frame = ModelFrame({"a": Column([1, 4], {int}), "b": Column([0.5, 3.0], {float})}, range(2))
>>> evaluate_transform(Expression(parse_syntax_tree("sqrt(a) / (b - 1)")), frame).values
[-2.0, 1.0]

A fit also needs a bound on the rounding errors. At integer t, sin(pi * t) is only such an error.
"""

import math
import operator
import sys
from array import array
from contextlib import suppress
from functools import partial

from matrices.scalars.float32_adapter import Float16, Float32
from regression.data.columns import EPSILONS, Column, Ratios, convert_to_column
from regression.data.frame import ModelFrame
from regression.data.levels import format_levels
from regression.data.vectors import Vector, apply_function
from regression.design.derivatives import compute_partial
from regression.design.expressions import (
    Comparison,
    Expression,
    Leaf,
    LevelTest,
    evaluate_tree,
)
from regression.errors import RowError, RowOverflowError

type Operand = Column | Ratios
type BoundedOperand = tuple[Operand, Vector]  # with a bound on the error of each value

_EPSILON = sys.float_info.epsilon
_EXACT_OPERATIONS = {"+": operator.add, "-": operator.sub}
_FORMAT_CODES = {frozenset[type]({Float32}): "f", frozenset[type]({Float16}): "e"}
_COMPARISONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "==": operator.eq, "!=": operator.ne,
}  # fmt: skip


class _NonfiniteError(Exception):
    """Its arguments are the index of the first such row, and the infinity or NaN."""


def evaluate_transform(expression: Expression, frame: ModelFrame) -> Column:
    """Raise a RowError if ``expression`` has no finite value at some row."""
    try:
        result = expression.evaluate(partial(_read_leaf, frame), _apply_operation)
        values = _require_finite(_convert_to_vector(result)).to_list()
    except _NonfiniteError as error:
        index, value = error.args
        sample = ", ".join(f"{n} = {frame.columns[n].values[index]}" for n in expression.names)
        row, text = frame.row_indices[index], expression.text
        if math.isnan(value):
            raise RowError(row, f"{text} has no value at {sample}") from None
        raise RowOverflowError(row, f"{text} is too large for a float at {sample}") from None
    # The result is no more precise than its coarsest input.
    input_types = set().union(*(frame.columns[name].number_types for name in expression.names))
    return Column(
        values,
        {float, *(input_types & {Float16, Float32})},
        estimate_error=lambda: bound_rounding_errors(expression, frame).find_range()[1],
    )


def bound_rounding_errors(expression: Expression, frame: ModelFrame) -> Vector:
    """Return a first-order running error bound for each row, or zeros if an operation overflows."""
    zeros = frame.create_constant(0.0)

    def read_leaf(leaf: Leaf) -> BoundedOperand:
        operand = _read_leaf(frame, leaf)
        if not isinstance(operand, Column):
            return operand, zeros
        values = operand.values[:1] if len(operand.number_types) == 1 else operand.values
        epsilons = Vector([EPSILONS[type(value)] for value in values])
        return operand, epsilons * abs(frame.create_vector(operand))

    try:
        return expression.evaluate(read_leaf, _propagate_errors)[1]
    except _NonfiniteError:
        return zeros


def _propagate_errors(name: str, operands: list[BoundedOperand]) -> BoundedOperand:
    inputs, input_errors = zip(*operands)
    if name in _EXACT_OPERATIONS and not all(map(_holds_floats, inputs)):
        return _apply_operation(name, list(inputs)), input_errors[0] + input_errors[1]
    arguments = list(map(_convert_to_vector, inputs))
    if type(input_errors[0].values) is not list:  # an estimate need not have the bits of lists
        arguments = list(map(Vector.to_array, arguments))
    values = _require_finite(apply_function(name, *arguments))
    if name in _EXACT_OPERATIONS:
        return convert_to_column(values), input_errors[0] + input_errors[1]
    errors = _EPSILON * abs(values)
    for index, (argument, bounds) in enumerate(zip(arguments, input_errors)):
        error_contributions = abs(compute_partial(name, index, values, arguments)) * (
            _EPSILON * abs(argument) + bounds
        )
        if (
            error_contributions.find_nonfinite() is not None
        ):  # the boundary of a domain has no derivative
            error_contributions = Vector(
                [
                    contribution if contribution < math.inf else 0.0
                    for contribution in error_contributions
                ]
            )
        errors += error_contributions
    return convert_to_column(values), errors


def _holds_floats(operand: Operand) -> bool:
    return isinstance(operand, Column) and operand.number_types == {float}


def _read_leaf(frame: ModelFrame, leaf: Leaf) -> Operand:
    if isinstance(leaf, str):
        return frame.columns[leaf]
    if isinstance(leaf, LevelTest):
        levels = format_levels(frame.columns[leaf.column].values)
        return Column([int((level == leaf.level) != leaf.is_negated) for level in levels], {int})
    if isinstance(leaf, Comparison):
        return _evaluate_comparison(frame, leaf)
    numerator, denominator = leaf.as_integer_ratio()
    return [numerator] * len(frame.row_indices), denominator


def _evaluate_comparison(frame: ModelFrame, comparison: Comparison) -> Column:
    """Exact numbers would find the float 0.1 greater than the constant 0.1, so it uses floats.

    For the same reason, it rounds both sides to float32 if the columns have that format.
    """
    types = set[type]()

    def read_floats(leaf: Leaf) -> Vector:
        types.update(frame.columns[leaf].number_types if isinstance(leaf, str) else ())
        return Vector(_convert_to_vector(_read_leaf(frame, leaf)).to_list())

    def apply(name: str, operands: list[Vector]) -> Vector:
        return _require_finite(apply_function(name, *operands))

    sides = [evaluate_tree(tree, read_floats, apply).to_list() for tree in comparison[1:]]
    if format_code := _FORMAT_CODES.get(frozenset(types)):
        with suppress(OverflowError):
            sides = [array(format_code, side).tolist() for side in sides]
    return Column(list(map(int, map(_COMPARISONS[comparison.symbol], *sides))), {int})


def _apply_operation(name: str, operands: list[Operand]) -> Operand:
    if name not in _EXACT_OPERATIONS:
        result = apply_function(name, *(Vector(_convert_to_vector(x).to_list()) for x in operands))
        return Column(_require_finite(result).to_list(), {float})
    (left, a), (right, b) = (x.to_ratios() if isinstance(x, Column) else x for x in operands)
    common, exact_operation = math.lcm(a, b), _EXACT_OPERATIONS[name]
    a, b = common // a, common // b
    return [exact_operation(first * a, second * b) for first, second in zip(left, right)], common


def _convert_to_vector(operand: Operand) -> Vector:
    if isinstance(operand, Column):
        return operand.to_vector()
    numerators, denominator = operand
    try:
        return Vector([numerator / denominator for numerator in numerators])
    except OverflowError:
        raise _NonfiniteError(numerators.index(max(numerators, key=abs)), math.inf) from None


def _require_finite(vector: Vector) -> Vector:
    if (index := vector.find_nonfinite()) is not None:
        raise _NonfiniteError(index, vector.to_list()[index])
    return vector
