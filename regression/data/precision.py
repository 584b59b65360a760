"""The precision of input numbers, which decides whether columns differ only by rounding."""

import sys
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple, cast

from matrices.scalars.decimals import create_context

FLOAT_DIGITS = 17
MAX_EXACT_INPUT_DIGITS = 14  # a longer Decimal counts as a rounded result, and not as exact input
_ROUNDING_COUNT = 4  # a computed input may have this many rounding errors


class Precision(NamedTuple):
    epsilon: float  # of the coarsest binary format, or 0
    digits: int  # of the longest Decimal, or 0 if all count as exact
    # A function can magnify rounding errors. These are its largest error and its largest value.
    error: float = 0.0
    magnitude: float = 0.0

    @property
    def relative_error(self) -> float:
        # A Decimal of up to 17 digits is probably a printed float.
        float_error = sys.float_info.epsilon if 0 < self.digits <= FLOAT_DIGITS else 0.0
        last_digit = 5 * 10.0**-self.digits if self.digits else 0.0
        propagated_error = min(self.error / self.magnitude, 1.0) if self.magnitude else 0.0
        return max(_ROUNDING_COUNT * max(self.epsilon, float_error), last_digit, propagated_error)


def count_rounded_digits(values: Iterable[object]) -> int:
    """Return the digit count of the longest Decimal that exceeds MAX_EXACT_INPUT_DIGITS, or 0."""
    count, round_decimal = 0, create_context(MAX_EXACT_INPUT_DIGITS).plus
    for value in values:
        has_excess_digits = type(value) is Decimal and round_decimal(value) != value
        if has_excess_digits and (digit_count := _count_digits(cast(Decimal, value))) > count:
            count, round_decimal = digit_count, create_context(digit_count).plus
    return count


def _count_digits(value: Decimal) -> int:
    """A float that was printed in full, as by "%.18e", has only the precision of a float."""
    count = len(bytes(value.as_tuple().digits).rstrip(b"\0"))
    is_float = create_context(count).create_decimal_from_float(float(value)) == value
    return min(count, FLOAT_DIGITS) if is_float else count
