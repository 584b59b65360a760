"""Floating-point powers and exponentials, to ten digits of their largest entry.

Each squaring doubles the error, so A^k loses log10(k) digits, and more where a product cancels.

>>> from matrices.scalars.floats import FLOAT
>>> compute_power([[0.9, 0.1], [0.4, 0.6]], 10**18, FLOAT)
[[0.8, 0.2], [0.8, 0.2]]
"""

import math
from collections import deque
from collections.abc import Callable, Iterable
from decimal import Decimal

from matrices.accuracy.condition import factor_equilibrated
from matrices.accuracy.precision import MAX_FLOAT_CONDITION, compare_precisions
from matrices.algorithms import power
from matrices.algorithms.exponential import scale_and_square
from matrices.algorithms.gauss_jordan import invert_matrix
from matrices.algorithms.pivoting import find_largest
from matrices.errors import LimitError, RangeError
from matrices.kernels import flatten, split_rows, transpose
from matrices.limits import MAX_ROUNDED_EXPONENT
from matrices.protocols import Rows, Vectors
from matrices.scalars.decimals import estimate_magnitude, get_extended_domain
from matrices.scalars.domain import Domain
from matrices.scalars.floats import EPSILON, get_native_domain, get_result_domain
from matrices.scalars.rounded import WorkingDomain

_MAX_FLOAT_EXPONENT = 10**10  # for entries that are not short decimal literals
_SERIES_ERROR = 4  # of the Taylor series, in units of epsilon
_MIN_FLOAT_NORM = Decimal("1e-310")  # a smaller result underflows to zero, as floats do


def compute_power(rows: Rows, exponent: int, domain: Domain) -> Rows:
    """Raise a matrix to a nonzero ``exponent``. For a negative one, it must be nonsingular."""
    count = abs(exponent)
    if count > MAX_ROUNDED_EXPONENT:
        raise LimitError("the exponent of a floating-point matrix exceeds the limit of 10**100")
    # The power amplifies the rounding of the entries. It must leave 6 digits, or a third of them.
    digits = -estimate_magnitude(domain.entry_epsilon).adjusted() + (not domain.is_native)
    max_count = 10 ** max(digits - 6, 2 * digits // 3)
    if not domain.is_native:  # a low Decimal precision does not lower the limit
        max_count = max(max_count, _MAX_FLOAT_EXPONENT)
    elif count < min(max_count, MAX_FLOAT_CONDITION) and (
        result := compute_float_power(rows, exponent, domain)
    ):
        return result

    # A row of decimal literals in a Markov matrix sums to 1, but the nearest floats may not.
    literals = [z for z in map(domain.find_literal, flatten(rows)) if z is not None]
    use_literals = count >= min(max_count, MAX_FLOAT_CONDITION) and len(literals) == len(rows) ** 2
    base = split_rows(literals, len(rows)) if use_literals else rows

    def compute_result(working: WorkingDomain) -> Rows | None:
        converted: Rows | None = working.convert_all(base)
        if converted and exponent < 0:
            converted = invert_matrix(converted, working, find_largest)
        return converted and power.compute_power(converted, count, working)

    result = compute_extended(compute_result, rows, count.bit_length(), domain)
    if count > max_count and not use_literals and any(flatten(result)):
        raise RangeError(
            f"the rounding of the entries determines a power above {max_count:,}; use exact "
            "entries, or eigenspace(1) for a steady state"
        )
    return result


def compute_float_power(rows: Rows, exponent: int, domain: Domain) -> Rows | None:
    """Return the power in floats, or None if its estimated error is too large."""
    error_factor = 1.0
    if exponent < 0:  # the power amplifies the error of the inverse
        if not (factors := factor_equilibrated(rows, get_native_domain(domain))):
            return None
        rows, error_factor = transpose(factors.invert()), 2 * float(factors.error) / EPSILON
    steps = power.generate_powers(rows, abs(exponent), domain)
    return select_accurate_power(steps, error_factor, domain)


def compute_exponential(rows: Rows, domain: Domain) -> Rows:
    result_domain, native_domain = get_result_domain(domain), get_native_domain(domain)
    halving_count = count_halvings(rows)
    if result_domain.is_native and 2**halving_count < MAX_FLOAT_CONDITION:
        steps = scale_and_square(native_domain.convert_all(rows), halving_count, native_domain)
        if result := select_accurate_power(steps, _SERIES_ERROR, native_domain):
            return result

    def compute_result(working: WorkingDomain) -> Rows:
        steps = scale_and_square(working.convert_all(rows), halving_count, working)
        return deque(steps, maxlen=1)[0][1]

    return compute_extended(compute_result, rows, halving_count, result_domain)


def count_halvings(rows: Rows) -> int:
    """Return enough halvings to bring the sum of the magnitudes in each row below 1."""
    working = get_extended_domain(9, True)
    with working.use_precision():
        norm = max(sum(map(abs, row)) for row in working.convert_all(rows))
    if norm > 10**309:
        raise RangeError(f"the norm of the matrix, {norm:.3e}, is too large for its exponential")
    return int(norm).bit_length()


def select_accurate_power(
    steps: Iterable[tuple[int, Rows]], error_factor: float, domain: Domain
) -> Rows | None:
    """Return the last of the float powers in ``steps``, if its estimated error is small enough."""
    (exponent, rows), *_ = steps = list(steps)
    base_norm = norm = float(domain.compute_norm(flatten(rows)))
    error = 0.0  # in units of epsilon
    for next_exponent, rows in steps[1:]:
        if not 1e-150 < norm < 1e150:
            return None
        is_squaring_step = next_exponent == 2 * exponent
        # A product is typically smaller than its bound by sqrt(n). A larger ratio is cancellation.
        expected_norm = norm * (norm if is_squaring_step else base_norm) / math.sqrt(len(rows))
        exponent, norm = next_exponent, float(domain.compute_norm(flatten(rows)))
        cancellation = expected_norm / norm if norm else math.inf
        error = ((2 * error if is_squaring_step else error) + 1) * max(1, cancellation)
    return rows if error * error_factor < MAX_FLOAT_CONDITION and 1e-290 < norm < math.inf else None


def compute_extended(
    compute_result: Callable[[WorkingDomain], Rows | None],
    rows: Rows,
    squaring_count: int,
    domain: Domain,
) -> Rows:
    """Compare precisions, with one more digit for every three squarings."""

    def compute_entries(working: WorkingDomain) -> Vectors | None:
        if (result := compute_result(working)) is None:
            return None
        entries = flatten(result)
        has_underflowed = domain.is_native and working.compute_norm(entries) < _MIN_FLOAT_NORM
        return [[working.zero] * len(entries) if has_underflowed else entries]

    [entries] = compare_precisions(compute_entries, domain, rows, squaring_count // 3)
    return split_rows(domain.round_vector(entries), len(rows))
