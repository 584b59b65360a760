"""From a model frame to its moments, Z^T W Z, a chunk of rows at a time."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from operator import mul

from matrices.exact_sums import gram, mirror_triangle
from matrices.kernels import dot
from regression.data.arrays import MIN_ARRAY_ROWS, ArrayValues
from regression.data.columns import Column, Ratios
from regression.data.frame import CHUNK_ROWS, ModelFrame
from regression.data.vectors import find_extreme_points
from regression.design.design_matrix import check_sum_bits, multiply_variables
from regression.design.terms import (
    INTERCEPT,
    RESPONSE,
    RESPONSE_VARIABLE,
    Design,
    Variable,
)
from regression.errors import DataError
from regression.solvers.array_kernels import (
    flag_tiny_rows,
    read_arrays,
    sum_products,
)
from regression.solvers.moments import Moments

_WEIGHT = Variable("weight", "")
_MAX_LIST_LEVELS, _MAX_ARRAY_LEVELS = 12, 64
_LARGE_DENOMINATOR = 2**160  # a larger denominator may be due to a few tiny values
_MAX_POWER_WORK = 400_000  # the bits that a column spans, times the square of its degree


def accumulate_moments(design: Design, frame: ModelFrame) -> Moments:
    """Return the moments of at least one row."""
    max_levels = _MAX_ARRAY_LEVELS if frame.has_arrays else _MAX_LIST_LEVELS
    for column in frame.columns.values():
        # Dummies are mostly 0, so halve the levels until each part has only a few.
        levels = [] if column.number_types else sorted(set(column.values))
        if len(levels) > max_levels:
            middle_level = levels[len(levels) // 2]
            first, second = frame.partition_rows([level < middle_level for level in column.values])
            return accumulate_moments(design, first).add(accumulate_moments(design, second))
    chunks = frame.split_chunks() if len(frame.row_indices) > CHUNK_ROWS else [frame]
    return reduce(Moments.add, (_accumulate_chunk(design, chunk) for chunk in chunks))


def accumulate_data_moments(design: Design, frame: ModelFrame) -> Moments:
    """Return moments that identify the rows of a nonlinear fit.

    It takes Fractions as floats, since their common denominator can grow without bound.
    """

    def round_column(column: Column) -> Column:
        return Column(column.to_floats(), {float}) if Fraction in column.number_types else column

    columns = {name: round_column(column) for name, column in frame.columns.items()}
    weights = frame.weights and round_column(frame.weights)
    return accumulate_moments(
        design,
        frame._replace(columns=columns, response=round_column(frame.response), weights=weights),
    )


def _accumulate_chunk(design: Design, frame: ModelFrame, *, may_split: bool = True) -> Moments:
    variables, row_count = design.evaluate_variables(frame), len(frame.row_indices)
    features = [*design.list_summed_features(variables), RESPONSE]
    inputs = variables | {RESPONSE_VARIABLE: frame.response}
    inputs |= {_WEIGHT: frame.weights} if frame.weights else {}
    if frame.has_arrays:
        arrays = read_arrays(inputs) if row_count >= MIN_ARRAY_ROWS else None
        weight = _WEIGHT if frame.weights else None
        if not (arrays and (result := sum_products([INTERCEPT, *features], arrays, weight))):
            return _accumulate_parts(design, frame, arrays)
        sums, (_, *scales), weight_scale = result
    else:
        exact = {key: column.to_ratios() for key, column in inputs.items()}
        long_columns = [
            integers for integers, scale in exact.values() if scale > _LARGE_DENOMINATOR
        ]
        if may_split and long_columns and (flags := _select_short_rows(long_columns)):
            parts = frame.partition_rows(flags)
            return reduce(
                Moments.add, (_accumulate_chunk(design, p, may_split=False) for p in parts)
            )
        if degrees := {key: power for feature in features for key, power in feature if power > 4}:
            _check_power_work(degrees, exact)
        weights, weight_scale = exact.get(_WEIGHT, ([], 1))
        columns, scales = multiply_variables(features, exact, row_count)
        weighted_columns = (
            [list(map(mul, weights, column)) for column in columns] if weights else columns
        )
        is_polynomial = len(features) > 3 and all(
            feature == ((features[0][0][0], power),)
            for power, feature in enumerate(features[:-1], 1)
        )
        products = (_sum_powers if is_polynomial else gram)(columns, weighted_columns)
        totals = list(map(sum, weighted_columns))  # the products with the column of ones
        first_row = [sum(weights) if weights else row_count, *totals]
        sums = [first_row, *([total, *row] for total, row in zip(totals, products))]
        check_sum_bits(max(row[index] for index, row in enumerate(sums)).bit_length())

    extremes = {}
    if len(frame.columns) == 1 and (x := next(iter(frame.columns.values()))).number_types:
        for key in design.evaluators:
            extremes[key] = find_extreme_points(*map(frame.create_vector, (variables[key], x)))
    precisions = {key: column.measure_precision() for key, column in variables.items()}
    all_scales = {INTERCEPT: 1, **dict(zip(features, scales))}
    return Moments(sums, all_scales, weight_scale, precisions, extremes)


def _accumulate_parts(
    design: Design, frame: ModelFrame, arrays: Mapping[Variable, ArrayValues] | None
) -> Moments:
    """Sum rows that limbs cannot hold: those with a tiny value separately, or else as lists."""
    parts: Iterable[ModelFrame] = frame._replace(has_arrays=False).split_chunks()
    if arrays and any(flags := flag_tiny_rows(arrays.values())):
        parts = frame.partition_rows(flags)
    return reduce(Moments.add, (_accumulate_chunk(design, part) for part in parts))


def _select_short_rows(columns: list[list[int]]) -> list[bool] | None:
    """One value of 1e-300 makes all integers of its column long, so such rows are summed apart."""
    flags = [True] * len(columns[0])
    for integers in columns:
        lengths = list(map(int.bit_length, integers))
        min_length = sorted(filter(None, lengths))[sum(map(bool, lengths)) // 2] - 100
        flags = [flag and not 0 < length < min_length for flag, length in zip(flags, lengths)]
    return flags if any(flags) and not all(flags) else None


def _check_power_work(degrees: Mapping[Variable, int], exact: Mapping[Variable, Ratios]) -> None:
    """High powers of values that span hundreds of digits would take minutes to sum."""
    for variable, degree in degrees.items():
        bits = max(map(int.bit_length, exact[variable][0]))
        if bits * degree**2 > _MAX_POWER_WORK:
            raise DataError(
                f"the values of {variable.name!r} span {bits * 3 // 10:,} digits, which exceeds "
                f"the limit of {_MAX_POWER_WORK // degree**2 * 3 // 10:,} for degree {degree}; "
                "fit their logarithm, or lower the degree"
            )


def _sum_powers(
    columns: Sequence[Sequence[int]], weighted_columns: Sequence[Sequence[int]]
) -> list[list[int]]:
    """Return the Gram matrix of x, x^2, ... and y. The sum of x^i x^j depends only on i + j."""
    degree = len(columns) - 1
    sums = [dot(weighted_columns[k // 2], columns[(k + 1) // 2]) for k in range(2 * degree - 1)]
    lower = [sums[row : 2 * row + 1] for row in range(degree)]
    return mirror_triangle([*lower, [dot(weighted_columns[-1], column) for column in columns]])
