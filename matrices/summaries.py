"""Summary statistics: mean, variance, covariance, softmax and the F1 score.

Sums are exact and rounded once, so a large common offset in the data costs no digits. As in
Python's ``statistics``, ints and floats give a float, while Fractions and Decimals keep their type.
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from matrices import inputs
from matrices.containers import require_same_index
from matrices.errors import DomainError, LimitError, ShapeError
from matrices.exact_sums import as_integers, gram
from matrices.grid import Grid
from matrices.kernels import dot, flatten, split_rows
from matrices.limits import MAX_ENTRIES, check_size
from matrices.protocols import Operand, Rows, Vector, Vectors
from matrices.scalars.conversion import BUILT_IN_TYPES, promote
from matrices.scalars.domain import Domain
from matrices.scalars.dual import get_primal_value
from matrices.scalars.exceptions import TranslatedExceptions, require_no_overflow
from matrices.scalars.floats import FLOAT
from matrices.scalars.rationals import INTEGER

type Values = Iterable[Operand] | Grid  # a matrix must be one row or one column


def mean(values: Values) -> Any:
    """Return the arithmetic mean of ``values``.

    Raises ShapeError if there are none, and DomainError for NaN or infinity.

    >>> mean([1, 2, 3, 4])
    2.5
    """
    [data], domain = _read_data(values)
    with TranslatedExceptions(data):
        if domain.is_complex and domain.is_native:
            return complex(mean(z.real for z in data), mean(z.imag for z in data))
        if not _has_exact_sums([data], domain):
            return domain.add_all(data) / len(data)
        integers, denominator = as_integers(data)
        return domain.convert(Fraction(sum(integers), denominator * len(data)))


def variance(values: Values, *, sample: bool = False) -> Any:
    """Return the mean squared deviation of ``values``. ``sample`` divides by n - 1, not n.

    Raises the errors of ``mean``, and DomainError for ``sample`` with one value.

    >>> variance([1e9 + 1, 1e9 + 2, 1e9 + 3], sample=True)
    1.0
    """
    columns, domain = _read_data(values)
    return domain.get_real_part(compute_covariances(columns, domain, sample)[0][0])


def covariance(x: Values, y: Values, *, sample: bool = False) -> Any:
    """Return the mean product of the deviations of ``x`` and ``y``. ``sample`` divides by n - 1.

    Raises the errors of ``variance``, and ShapeError if the lengths differ.

    >>> covariance([1, 2, 3, 4, 5], [1, 3, 2, 3, 5])
    1.6
    """
    require_same_index({"x": x, "y": y})
    return compute_covariances(*_read_data(x, y), sample, is_pair=True)[0][0]


def compute_covariances(
    features: Vectors, domain: Domain, sample: bool, *, is_pair: bool = False
) -> Rows:
    """Return the covariance of every pair of ``features``, or with ``is_pair`` of just the two."""
    check_size(len(features), len(features))
    count = len(features[0])
    if (divisor := count - bool(sample)) == 0:
        raise DomainError("a sample variance needs at least two values")
    rows, columns = ([0], [1]) if is_pair else [list(range(len(features)))] * 2

    with TranslatedExceptions(*features):
        if not _has_exact_sums(features, domain):
            deviations = [
                [z - m for z in values] for values, m in zip(features, map(mean, features))
            ]
            result = [
                [
                    domain.dot(deviations[i], domain.conjugate(deviations[j])) / divisor
                    for j in columns
                ]
                for i in rows
            ]
            require_no_overflow(flatten(result), domain)
            return result

        # The formula n sum(x y) - sum(x) sum(y) cancels badly, except in exact arithmetic.
        integers, scales = zip(*map(as_integers, features))
        totals = list(map(sum, integers))
        products = [[0, dot(*integers)]] if is_pair else gram(integers)
        return domain.convert_all(
            [
                Fraction(
                    count * products[i][j] - totals[i] * totals[j],
                    count * divisor * scales[i] * scales[j],
                )
                for j in columns
            ]
            for i in rows
        )


def softmax(values: Values) -> list[Any]:
    """Return the exponentials of ``values``, scaled to sum to 1. Minus infinity gives 0.

    Raises ShapeError if there are no values, and DomainError for complex numbers or NaN.

    >>> softmax([1000, 1000])
    [0.5, 0.5]
    """
    data = read_values(values)
    unmasked_entries = [value for value in data if value != -math.inf]
    if unmasked_entries and len(unmasked_entries) < len(data):
        weights = softmax(unmasked_entries)[::-1]
        zero = weights[0] - weights[0]
        return [zero if value == -math.inf else weights.pop() for value in data]
    [data], domain = _read_data(data)
    if domain.is_complex:
        raise DomainError("softmax needs real numbers")
    with TranslatedExceptions(data):
        entries: list[Any] = promote(data)[1]
        max_entry = max(entries)  # subtracting it changes no ratio, and prevents overflow
        exponentials = [domain.exp(entry - max_entry) for entry in entries]
        total = sum(exponentials[1:], exponentials[0])
        return [exponential / total for exponential in exponentials]


def f1_score(precision: Operand, recall: Operand) -> Any:
    """Return the harmonic mean of ``precision`` and ``recall``, or 0 if both are 0.

    Raises DomainError unless both are between 0 and 1.

    >>> f1_score(1.0, 0.25)
    0.4
    """
    [data], domain = _read_data([precision, recall])
    with TranslatedExceptions(data):
        if domain.is_complex or not all(0 <= get_primal_value(value) <= 1 for value in data):
            raise DomainError(
                f"precision and recall must be between 0 and 1, not {precision} and {recall}"
            )
        first, second = promote(data)[1]
        total = first + second
        return total if total == 0 else 2 * first * (second / total)


def _read_data(*sources: Iterable[object]) -> tuple[Vectors, Domain]:
    """Return finite columns of equal length, and the domain of a result.

    Real numbers keep their own types, so that they can be summed exactly.
    """
    columns = list(map(read_values, sources))
    if len(columns[0]) != len(columns[-1]):
        raise ShapeError(f"x has {len(columns[0])} values, but y has {len(columns[-1])}")
    with TranslatedExceptions(*columns):
        domain, entries = promote(flatten(columns))
    if not (domain.is_rational or domain.are_finite(entries)):
        index = list(map(domain.is_finite, entries)).index(False)
        raise DomainError(f"value {index % len(columns[0])} is {entries[index]}; it must be finite")
    if not _has_exact_sums(columns, domain):
        columns = split_rows(entries, len(columns[0]))
    return columns, FLOAT if domain is INTEGER else domain


def read_values(source: object) -> Vector:
    if isinstance(source, Grid):
        if 1 not in source.shape:
            raise ShapeError(f"expected one row or column, not a {source._format_shape()} matrix")
        source = source.row_major_iter()
    values = inputs.read_sequence(source, "the data")
    if not values:
        raise ShapeError("there are no values")
    if len(values) > MAX_ENTRIES:
        raise LimitError(f"the data exceeds the limit of {MAX_ENTRIES:,} values")
    return inputs.convert_entries(values, "value {}".format)


def _has_exact_sums(columns: Vectors, domain: Domain) -> bool:
    return not domain.is_complex and all(BUILT_IN_TYPES.issuperset(map(type, z)) for z in columns)
