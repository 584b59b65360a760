"""Precision escalation, or Ziv's strategy.

Run an algorithm in floats, and bound its error. If the bound is too large, run the same code in
Decimals of 38, 76, ... digits, and round the result once. Where there is no cheap bound, compare
the results of two precisions instead.

>>> from matrices.scalars.floats import FLOAT
>>> def compute_third(working):
...     return [[working.convert(1e30) + working.one / 3 - working.convert(1e30)]]
>>> FLOAT.round_all(compare_precisions(compute_third, FLOAT))
[[0.3333333333333333]]
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, repeat

from matrices.errors import ConvergenceError, LimitError
from matrices.kernels import flatten
from matrices.limits import MAX_SPREAD
from matrices.protocols import Real, Scalar, Vector, Vectors
from matrices.scalars.decimals import ExtendedDomain, estimate_magnitude, get_extended_domain
from matrices.scalars.domain import Domain
from matrices.scalars.floats import EPSILON, get_native_domain
from matrices.scalars.rounded import WorkingDomain

FLOAT_TOLERANCE = 2e-11  # the relative error that is accepted from hardware floats: ten digits
MAX_FLOAT_CONDITION = FLOAT_TOLERANCE / EPSILON  # about 90,000
MAX_WORKING_DIGITS = 40_000
_WORD_DIGITS = 19  # Decimals compute in words of this many digits


def escalate_precision[R](
    compute: Callable[[WorkingDomain], R | None],
    domain: Domain,
    rows: Iterable[Vector] = (),
    *,
    use_native: bool = False,
) -> R:
    """Return the first result of ``compute``, which returns None while its error is too large.

    Hardware floats come first if ``domain`` has their precision, or with ``use_native``.
    """
    native_domain = [get_native_domain(domain)] if use_native or domain.is_native else []
    for working in chain(native_domain, generate_precisions(domain, rows)):
        with working.use_precision():
            if (result := compute(working)) is not None:
                return result
    raise create_precision_error()


def compare_precisions(
    compute: Callable[[WorkingDomain], Vectors | None],
    domain: Domain,
    rows: Iterable[Vector] = (),
    extra_digits: int = 0,
) -> Vectors:
    """Double the digits until each vector from ``compute`` agrees with its previous value."""
    previous = None
    for working in generate_precisions(domain, rows, extra_digits):
        with working.use_precision():
            result, tolerance = compute(working), get_tolerance(working, domain)
            if result and previous and all(map(are_close, result, previous, repeat(tolerance))):
                # An entry that has changed by more than its new magnitude is converging to zero.
                return [
                    [new if abs(new) > abs(new - old) else working.zero for new, old in zip(*pair)]
                    for pair in zip(result, previous)
                ]
        previous = result
    raise create_precision_error()


def are_close(vector: Vector, previous: Vector, tolerance: Real) -> bool:
    """Return whether no entry has changed by more than ``tolerance`` times the largest."""
    max_change = tolerance * max(map(abs, vector))
    return all(abs(new - old) <= max_change for new, old in zip(vector, previous))


def generate_precisions(
    domain: Domain, rows: Iterable[Vector] = (), extra_digits: int = 0
) -> Iterator[ExtendedDomain]:
    """Yield domains of doubling precision. The first covers the exponent range of ``rows``."""
    digits = 2 * (max(domain.digits, _WORD_DIGITS) + check_spread(rows)) + extra_digits
    max_digits = max(MAX_WORKING_DIGITS, 4 * digits)
    while digits <= max_digits:
        yield get_extended_domain(digits, domain.is_complex)
        digits *= 2


def select_working_domain(domain: Domain) -> WorkingDomain:
    """Return the precision for a backward stable algorithm, which needs no escalation."""
    return get_native_domain(domain) if domain.is_native else next(generate_precisions(domain))


def get_tolerance(working: Domain, domain: Domain) -> Real:
    """Return the relative error that is accepted in ``working``, for a result in ``domain``."""
    return FLOAT_TOLERANCE if working.is_native else get_extended_domain(domain.digits + 3).epsilon


def convert_in_range(vectors: Vectors, working: WorkingDomain) -> Vectors | None:
    """Convert ``vectors``. Return None if their norm is outside the range of ``working``."""
    converted = working.try_convert(vectors)
    norm = converted and working.compute_norm(flatten(converted))
    return converted if not norm or working.is_in_safe_range(norm, degree=1) else None


def have_safe_norms(vectors: Iterable[Vector], working: WorkingDomain) -> bool:
    """Return whether each vector is zero, or has a norm in the safe range of ``working``."""
    if not working.is_native:
        return True
    return all(map(working.is_in_safe_range, filter(None, working.compute_norms(vectors))))


def measure_spread(values: Iterable[Scalar]) -> int:
    """Return the number of powers of ten between the nonzero magnitudes of ``values``."""
    exponents = [estimate_magnitude(value).adjusted() for value in values if value]
    return max(exponents, default=0) - min(exponents, default=0)


def check_spread(rows: Iterable[Vector]) -> int:
    """Return ``measure_spread`` of the entries. Raise LimitError if it exceeds the limit."""
    if (spread := measure_spread(flatten(rows))) > MAX_SPREAD:
        raise LimitError(
            f"the entries span {spread:,} powers of ten, which exceeds the limit of {MAX_SPREAD:,}"
        )
    return spread


def create_precision_error() -> ConvergenceError:
    return ConvergenceError(
        f"the error of the result exceeds its tolerance at {MAX_WORKING_DIGITS:,} digits"
    )
