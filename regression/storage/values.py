"""Numbers in a model file. Long integers are hexadecimal text, which no JSON reader rounds."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from regression.design.design_matrix import MAX_SUM_BITS

type Record = dict[str, Any]


def require_valid(condition: object, key: str) -> None:
    if not condition:
        raise ValueError(f"the value of {key!r} is invalid")


def encode_ratio(value: Fraction) -> list[str]:
    return [hex(value.numerator), hex(value.denominator)]


def decode_ratio(pair: Sequence[str]) -> Fraction:
    numerator, denominator = map(decode_integer, pair)
    return Fraction(numerator, denominator)


def decode_integer(text: str) -> int:
    require_valid(len(text) <= MAX_SUM_BITS // 4 + 100, "an integer")
    return int(text, 16)


def decode_float(value: float) -> float:
    require_valid(type(value) in (int, float) and math.isfinite(value), "a number")
    return float(value)


def decode_texts(values: object, key: str) -> list[str]:
    if not (isinstance(values, list) and all(type(value) is str for value in values)):
        raise ValueError(f"the value of {key!r} is not a list of strings")
    return values
