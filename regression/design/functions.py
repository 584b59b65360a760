"""A user's Python function of a sample: its values, its rounding errors and its fingerprint.

A sample is a number, or a tuple if x has several columns.
"""

import math
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from matrices import MatrixError, RangeError
from regression.data.columns import Column, Values, read_number, read_numbers
from regression.data.interpolation import interpolate
from regression.data.schema import Ranges
from regression.data.vectors import suppress_array_warnings
from regression.errors import RowError, RowOverflowError

type UserFunction = Callable[..., Any]
type UserFunctions = Iterable[UserFunction] | Mapping[str, UserFunction]
type Fingerprint = list[float | None]

# Relative to a sample. The longer step is for a function that first adds a large offset to it.
_PROBE_STEPS = 2.0**-45 * math.e, 2.0**-37 * math.e
_FINGERPRINT_POSITIONS = 0.0, 0.37, 1.0  # in the fitted range; model files depend on these


def zip_samples(columns: Sequence[Values]) -> Values:
    return columns[0] if len(columns) == 1 else list(zip(*columns))


def evaluate_function(
    function: UserFunction,
    samples: Values,
    row_indices: Sequence[int],
    describe_sample: Callable[[Any], str],
) -> Column:
    """Raise a RowError, which ``describe(sample)`` starts, at a sample with no finite value."""
    results: list[object] = []
    with suppress_array_warnings():
        try:
            results.extend(map(function, samples))  # after an error, it has the earlier results
            return read_numbers(results, str)
        except Exception as error:
            failure = error
    for index, result in enumerate(results):
        try:
            read_numbers([result], lambda _: "the result")
        except MatrixError as error:
            results, failure = results[:index], error
            break
    index = min(len(results), len(samples) - 1)
    is_overflow = isinstance(failure, (OverflowError, RangeError))
    cause = failure if isinstance(failure, MatrixError) else f"{type(failure).__name__}: {failure}"
    error_type = RowOverflowError if is_overflow else RowError
    raise error_type(row_indices[index], f"{describe_sample(samples[index])}: {cause}") from failure


def estimate_function_errors(function: UserFunction, samples: Values) -> list[float]:
    """Estimate the rounding error at each sample from three slightly perturbed samples.

    Their slope says how the function magnifies the rounding of the sample. Their second difference
    is the function's own rounding. The sample itself is excluded: it may be a discontinuity.
    """

    def perturb_value(x: float, step: float) -> float:
        """A dummy, or an int that is too long for a float, has no rounding error."""
        is_exact = type(x) is int and abs(x) > 2**53
        return x if is_exact else float(x) * (1 + step * (x != 1))

    def evaluate_perturbed(sample: Any, step: float) -> float:
        if type(sample) is not tuple:
            return float(function(perturb_value(sample, step)))
        return float(function(tuple(perturb_value(x, i * step) for i, x in enumerate(sample, 1))))

    errors = [0.0] * len(samples)
    with suppress_array_warnings():
        for index, sample in enumerate(samples):
            with suppress(Exception):  # the function need not have a value there
                for step in _PROBE_STEPS:
                    a, b, c = (evaluate_perturbed(sample, count * step) for count in (1, 2, 3))
                    if a != c:
                        break
                error = sys.float_info.epsilon * abs(c - a) / step + 4 * abs(c - b - (b - a))
                errors[index] = error if error < math.inf else 0.0
    return errors


def compute_fingerprint(function: UserFunction, ranges: Ranges) -> Fingerprint:
    """Return the values at three points. Code cannot be saved or compared, but these can."""
    values: Fingerprint = []
    for position in _FINGERPRINT_POSITIONS:
        sample = tuple(interpolate(low, high, position) for low, high in ranges.values())
        try:
            value = function(sample if len(sample) > 1 else sample[0])
            values.append(float(read_number(value, "the result")))
        except Exception:
            values.append(None)
    return values


def are_same_fingerprints(first: Fingerprint, second: Fingerprint) -> bool:
    pairs = zip(first, second, strict=True)
    return all(a is b if a is None or b is None else math.isclose(a, b) for a, b in pairs)
