"""The design matrix X in exact numbers. Fits, predictions and diagnostics all build it here.

>>> from regression.data.columns import Column
>>> from regression.design.terms import create_power_term
>>> frame = ModelFrame({"t": Column([1, 2, 3], {int})}, range(3))
>>> design = Design([create_power_term("t", 2)], has_intercept=True)
>>> X, denominator = build_design_matrix(design, frame).to_matrix()
>>> X.to_list(), denominator
([[1, 1, 1], [1, 2, 4], [1, 3, 9]], 1)
"""

import math
from collections.abc import Callable, Iterable, Mapping
from operator import add, mul
from typing import NamedTuple

from matrices import Matrix
from matrices.kernels import dot
from regression.data.columns import Ratios
from regression.data.frame import ModelFrame
from regression.design.terms import Design, Feature, Variable
from regression.errors import DataError

MAX_SUM_BITS = 250_000


class DesignMatrix(NamedTuple):
    """Column j of X is ``columns[j]`` divided by ``scales[j]``."""

    columns: list[list[int]]
    scales: list[int]

    def to_matrix(self) -> tuple[Matrix[int], int]:
        """Return X as integers over one denominator."""
        common = math.lcm(*self.scales)
        factors = [common // scale for scale in self.scales]
        return Matrix([list(map(mul, row, factors)) for row in zip(*self.columns)]), common

    def append_rows(self, other: DesignMatrix) -> DesignMatrix:
        scales = list(map(math.lcm, self.scales, other.scales))
        parts = (
            [[x * (new // old) for x in column] for column, old, new in zip(*matrix, scales)]
            for matrix in (self, other)
        )
        return DesignMatrix(list(map(add, *parts)), scales)

    def multiply(self, parameters: Ratios) -> Ratios:
        """Return X w."""
        numerators, denominator = parameters
        common = math.lcm(*self.scales)
        w = [value * (common // scale) for value, scale in zip(numerators, self.scales)]
        return [dot(row, w) for row in zip(*self.columns)], denominator * common


def build_design_matrix(design: Design, frame: ModelFrame) -> DesignMatrix:
    variables = {
        key: column.to_ratios() for key, column in design.evaluate_variables(frame).items()
    }
    return multiply_variables(design.features, variables, len(frame.row_indices))


def multiply_variables(
    features: Iterable[Feature], variables: Mapping[Variable, Ratios], row_count: int
) -> DesignMatrix:
    def multiply_columns(left: Ratios, right: Ratios) -> Ratios:
        check_sum_bits(2 * (scale := left[1] * right[1]).bit_length())
        return list(map(mul, left[0], right[0])), scale

    one, zero = ([1] * row_count, 1), ([0] * row_count, 1)
    products = multiply_factors(features, variables, one, zero, multiply_columns)
    return DesignMatrix([column for column, _ in products], [scale for _, scale in products])


def multiply_factors[C](
    features: Iterable[Feature],
    variables: Mapping[Variable, C],
    one: C,
    zero: C,
    multiply: Callable[[C, C], C],
) -> list[C]:
    """Return the column of each feature, in any form. Products are shared: x^3 is x^2 times x."""
    products: dict[Feature, C] = {((key, 1),): column for key, column in variables.items()}
    products[()], columns = one, []
    for feature in features:
        if not all(variable in variables for variable, _ in feature):
            columns.append(zero)
            continue
        prefix: Feature = ()
        for index, (variable, power) in enumerate(feature):
            for exponent in range(1, power + 1):
                left, prefix = products[prefix], (*feature[:index], (variable, exponent))
                if prefix not in products:
                    products[prefix] = multiply(left, variables[variable])
        columns.append(products[feature])
    return columns


def check_sum_bits(bit_count: int) -> None:
    if bit_count > MAX_SUM_BITS:
        raise DataError(
            f"the exact sums would exceed the limit of {MAX_SUM_BITS:,} bits; "
            "rescale extreme values, or pass fractions as floats"
        )
