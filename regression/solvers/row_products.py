"""Sums along each row x of a design matrix, rounded correctly: x w, and x M x^T.

A kernel computes each sum in floats, with extra digits and an error bound. Where both ends of the
bound round to the same float, that is the result. The few other rows are computed exactly, so the
results are the same from lists and from arrays.
"""

import math
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import compress, repeat
from operator import ne

from regression.data.arrays import Array, ArrayValues
from regression.data.columns import Column, Ratios
from regression.data.frame import CHUNK_ROWS, ModelFrame
from regression.data.vectors import Vector, concatenate_vectors
from regression.design.design_matrix import multiply_factors, multiply_variables
from regression.design.terms import (
    INTERCEPT,
    RESPONSE,
    RESPONSE_VARIABLE,
    Design,
    Feature,
    Variable,
)
from regression.solvers.array_kernels import BLOCK_ROWS, MAX_EXPONENT, read_arrays
from regression.solvers.rounding import round_ratios

type SplitArray = tuple[Array, Array]  # a leading limb, and the remainder
type Estimates = tuple[Vector, list[int]]  # with the indices of the undecided ones
type BoundedSum = tuple[Array, Array, Array | float]  # an exact part, the remainder, and its error

_MIN_KERNEL_ROWS = 32
_MAX_BLOCK_ENTRIES = 2**18
_SPLIT_ERROR = Fraction(1, 2**103)  # two floats err by at most 2**-106, relatively; 8 times that
_MIN_MAGNITUDE = Fraction(1, 2**500)  # far inside the range of floats


def multiply_rows(
    design: Design, frame: ModelFrame, w: Ratios, *, subtracts_from_y: bool = False
) -> Vector:
    """Return X w, or else y - X w."""
    features = design.features
    if subtracts_from_y:
        features, w = [*features, RESPONSE], ([*(-value for value in w[0]), w[1]], w[1])

    def evaluate_variables(rows: ModelFrame) -> dict[Variable, Column]:
        response = {RESPONSE_VARIABLE: rows.response} if subtracts_from_y else {}
        return design.evaluate_variables(rows) | response

    def compute_exactly(rows: ModelFrame) -> list[float]:
        variables = {key: column.to_ratios() for key, column in evaluate_variables(rows).items()}
        return round_ratios(
            multiply_variables(features, variables, len(rows.row_indices)).multiply(w)
        )

    def run_kernel(chunk: ModelFrame) -> Estimates | None:
        variables = evaluate_variables(chunk)
        if not chunk.has_arrays:
            return _multiply_lists(features, variables, w)
        products = create_array_products(features, variables)
        return products.compute_linear([Fraction(x, w[1]) for x in w[0]]) if products else None

    return round_rows(frame, run_kernel, compute_exactly)


def round_rows(
    frame: ModelFrame,
    run_kernel: Callable[[ModelFrame], Estimates | None],
    compute_exactly: Callable[[ModelFrame], list[float]],
) -> Vector:
    """``run_kernel`` returns None for unsupported types or magnitudes."""
    results = []
    for chunk in frame.split_chunks():
        estimates = run_kernel(chunk) if len(chunk.row_indices) >= _MIN_KERNEL_ROWS else None
        undecided_rows = chunk.select_rows(estimates[1]) if estimates else chunk
        exact = [
            x for rows in undecided_rows.split_chunks(CHUNK_ROWS) for x in compute_exactly(rows)
        ]
        results.append(
            estimates[0].replace_entries(dict(zip(estimates[1], exact)))
            if estimates
            else Vector(exact)
        )
    return concatenate_vectors(results)


def _multiply_lists(
    features: Sequence[Feature], variables: Mapping[Variable, Column], w: Ratios
) -> Estimates | None:
    """Split each coefficient into two floats. ``math.sumprod`` works with the digits of three."""
    columns, parts, bound = [], [], Fraction(0)
    coefficients = dict(zip(features, (Fraction(value, w[1]) for value in w[0])))
    intercept = coefficients.pop(INTERCEPT, Fraction(0))
    for ((key, power), *others), value in coefficients.items():
        if (column := variables.get(key)) is None or not value:  # a level may be absent
            continue
        if power > 1 or others or not column.number_types <= {int, float}:
            return None
        if int in column.number_types and max(map(abs, column.values)) > 2**53:
            return None
        if not _MIN_MAGNITUDE < abs(value) < 1 / _MIN_MAGNITUDE:
            return None
        columns.append(column.to_floats())
        parts.append(_split_fraction(value))
        bound += abs(value) * Fraction(min(math.hypot(*columns[-1]), sys.float_info.max))
    if not (columns and _MIN_MAGNITUDE < (bound := bound + abs(intercept)) < 1 / _MIN_MAGNITUDE):
        return None
    factors = *columns, *columns, repeat(1.0), repeat(1.0)
    leading_parts, trailing_parts = zip(*parts)
    low, high = (
        list(
            map(
                math.sumprod,
                zip(*factors),
                repeat((*leading_parts, *trailing_parts, *_split_fraction(constant))),
            )
        )
        for constant in (intercept - bound * _SPLIT_ERROR, intercept + bound * _SPLIT_ERROR)
    )
    return Vector(low), [] if low == high else list(compress(range(len(low)), map(ne, low, high)))


def _split_fraction(value: Fraction) -> tuple[float, float]:
    return (leading := float(value)), float(value - Fraction(leading))


def create_array_products(
    features: Sequence[Feature], variables: Mapping[Variable, Column]
) -> ArrayProducts | None:
    arrays = read_arrays(variables)
    return ArrayProducts(features, arrays) if arrays else None


class ArrayProducts:
    """Only the leading limb of each factor is summed exactly.

    The remainder is so small that its rounding errors rarely reach the last bit.
    """

    def __init__(self, features: Sequence[Feature], arrays: Mapping[Variable, ArrayValues]) -> None:
        self._numpy, self._features, self._arrays = sys.modules["numpy"], features, arrays
        exponents = {key: values.exponent for key, values in arrays.items()}
        self._exponents = [sum(exponents.get(k, 0) * power for k, power in f) for f in features]
        self._limb_bits = (53 - len(features).bit_length()) // 2
        degree = max(sum(power for _, power in feature) for feature in features)
        # In units of one rounding error of a remainder, a sum of n has an error below (n + 2)^2,
        # and each multiplication within a feature adds fewer than 16.
        self._error_bound = ((len(features) + 2) ** 2 + 16 * degree) * 2.0 ** (
            -53 - self._limb_bits
        )

    def compute_linear(self, w: list[Fraction]) -> Estimates | None:
        """Return x w for each row."""
        return self._round_sums([w], [0], lambda x, z: (z[0][0], z[1][0], self._error_bound), 1)

    def compute_quadratic(self, M: list[list[Fraction]]) -> Estimates | None:
        """Return x M x^T for each row."""
        return self._round_sums(M, self._exponents, self._finish_quadratic, 1)

    def compute_quadratic_root(self, M: list[list[Fraction]]) -> Estimates | None:
        return self._round_sums(M, self._exponents, self._finish_root, 2)

    def _round_sums(
        self,
        M: list[list[Fraction]],
        row_exponents: list[int],
        finish_sum: Callable[[SplitArray, SplitArray], BoundedSum],
        root_degree: int,
    ) -> Estimates | None:
        """Powers of two bring x, M and M x within 1 of 0. ``finish_sum`` gets x and M x."""
        numpy, two = self._numpy, Fraction(2)
        scaled = [
            [value * two ** (row_exponent + e) for value, e in zip(row, self._exponents)]
            for row, row_exponent in zip(M, row_exponents)
        ]
        max_row_sum = max(sum(map(abs, row)) for row in scaled)
        exponent = max_row_sum.numerator.bit_length() - max_row_sum.denominator.bit_length() + 2
        if abs(exponent := exponent - exponent % 2) > MAX_EXPONENT:
            return None
        parts = numpy.array([[_split_fraction(x / two**exponent) for x in row] for row in scaled])
        m1 = self._round_to_limb(parts[..., 0])
        m2, lower_bounds, upper_bounds = parts[..., 0] - m1 + parts[..., 1], [], []
        with numpy.errstate(all="ignore"):
            for x1, x2 in self._iterate_blocks():
                exact, remainder, error = finish_sum((x1, x2), (m1 @ x1, m1 @ x2 + m2 @ (x1 + x2)))
                lower_bounds.append(exact + (remainder - error))
                upper_bounds.append(exact + (remainder + error))
        low = numpy.concatenate(lower_bounds)
        undecided_indices = (low != numpy.concatenate(upper_bounds)).nonzero()[0].tolist()
        return Vector(low * 2.0 ** (exponent // root_degree)), undecided_indices

    def _iterate_blocks(self) -> Iterator[SplitArray]:
        """Yield the features of blocks of rows, transposed."""
        numpy, row_count = self._numpy, len(next(iter(self._arrays.values())))
        size = min(BLOCK_ROWS, _MAX_BLOCK_ENTRIES // len(self._features))
        for start in range(0, row_count, size):
            variables = {}
            for key, values in self._arrays.items():
                x = numpy.multiply(
                    values.array[start : start + size], 2.0**-values.exponent, dtype=float
                )
                variables[key] = (leading := self._round_to_limb(x)), x - leading
            zeros = numpy.zeros(len(x))
            columns = multiply_factors(
                self._features, variables, (zeros + 1, zeros), (zeros, zeros), self._multiply_splits
            )
            yield numpy.array([x1 for x1, _ in columns]), numpy.array([x2 for _, x2 in columns])

    def _round_to_limb(self, values: Array) -> Array:
        """Adding a large number and subtracting it again rounds off the last bits."""
        offset = 1.5 * 2.0 ** (52 - self._limb_bits)
        return (values + offset) - offset

    def _multiply_splits(self, left: SplitArray, right: SplitArray) -> SplitArray:
        exact, remainder = left[0] * right[0], left[0] * right[1] + left[1] * (right[0] + right[1])
        return (leading := self._round_to_limb(exact + remainder)), exact - leading + remainder

    def _finish_quadratic(self, x: SplitArray, z: SplitArray) -> BoundedSum:
        z1 = self._round_to_limb(z[0])
        remainder = (x[0] * (z[0] - z1 + z[1]) + x[1] * (z[0] + z[1])).sum(axis=0)
        # Each of the n terms has the errors of its x, its z and their product, and one of the sum.
        return (x[0] * z1).sum(axis=0), remainder, 4 * (len(z1) + 2) * self._error_bound

    def _finish_root(self, x: SplitArray, z: SplitArray) -> BoundedSum:
        """Take the root, and correct it by one step of Newton's method."""
        square, remainder, error = self._finish_quadratic(x, z)
        root = self._numpy.sqrt(square + remainder)
        short_root = root.astype("float32").astype(float)  # so that its square is exact
        residual = (
            (square - short_root * short_root)
            + remainder
            - (root - short_root) * (root + short_root)
        )
        return root, residual / (2 * root), error / (2 * root)
