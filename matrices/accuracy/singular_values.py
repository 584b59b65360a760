"""Singular values in floating point: the SVD, the condition number, and the truncated SVD.

The error of each singular value is about epsilon times the largest. A result that depends on a
small one therefore needs more digits.

>>> from matrices.scalars.floats import FLOAT
>>> compute_condition_number([[1.0, 0.0], [1e20, 1.0]], FLOAT)
1e+40
"""

from matrices.accuracy.precision import convert_in_range, escalate_precision, get_tolerance
from matrices.algorithms.svd import SVDFactors, factor_svd
from matrices.protocols import Columns, Real
from matrices.scalars.domain import Domain
from matrices.scalars.floats import FLOAT, get_native_domain
from matrices.scalars.rounded import WorkingDomain


def try_compute_svd(
    columns: Columns, working: WorkingDomain, *, with_vectors: bool
) -> SVDFactors | None:
    """Return the SVD, or None if the matrix is outside the range of ``working``."""
    converted = convert_in_range(columns, working)
    return factor_svd(converted, working, with_vectors=with_vectors) if converted else None


def compute_svd(columns: Columns, domain: Domain, *, with_vectors: bool = True) -> SVDFactors:
    """Return the SVD in floats, for any numeric ``domain``."""
    native_domain = get_native_domain(domain)
    u, values, v = escalate_precision(
        lambda working: try_compute_svd(columns, working, with_vectors=with_vectors), native_domain
    )
    real_values = list(map(FLOAT.get_real_part, FLOAT.round_vector(values)))
    return SVDFactors(native_domain.round_all(u), real_values, native_domain.round_all(v))


def compute_condition_number(columns: Columns, domain: Domain) -> float:
    """Return the largest singular value over the smallest, for a matrix of full rank."""
    native_domain = get_native_domain(domain)

    def compute_ratio(working: WorkingDomain) -> Real | None:
        factors = try_compute_svd(columns, working, with_vectors=False)
        if not (
            factors and is_condition_within_tolerance(factors.values, 1, working, native_domain)
        ):
            return None
        ratio: Real = factors.values[0] / factors.values[-1]
        return ratio

    return float(
        FLOAT.get_real_part(*FLOAT.round_vector([escalate_precision(compute_ratio, native_domain)]))
    )


def is_condition_within_tolerance(
    values: list[Real], exponent: int, working: Domain, domain: Domain
) -> bool:
    """Return whether the epsilon of ``working`` times condition**exponent is within tolerance."""
    if not values:
        return True
    ratio = values[-1] / values[0] if values[-1] else 0
    return bool(working.epsilon < get_tolerance(working, domain) * ratio**exponent)


def count_singular_values(columns: Columns, tolerance: float, domain: Domain) -> int:
    """Return the number of singular values above ``tolerance`` times the largest."""

    def count_values(working: WorkingDomain) -> int | None:
        if not (
            factors := try_compute_resolved_svd(columns, tolerance, working, with_vectors=False)
        ):
            return None
        threshold = working.convert_real(tolerance) * factors.values[0]
        return sum(value > threshold for value in factors.values)

    return escalate_precision(count_values, domain, use_native=True)


def truncate_svd(
    columns: Columns, rank: int, tolerance: float, domain: Domain, *, use_native: bool = True
) -> tuple[SVDFactors, WorkingDomain]:
    """Return the leading ``rank`` singular values and vectors, and the precision that they need."""

    def truncate_factors(working: WorkingDomain) -> tuple[SVDFactors, WorkingDomain] | None:
        if working.is_native and not use_native:
            return None
        factors = try_compute_resolved_svd(columns, tolerance, working, with_vectors=True)
        # A residual squares the condition number of a least-squares problem.
        if not (
            factors and is_condition_within_tolerance(factors.values[:rank], 2, working, domain)
        ):
            return None
        return SVDFactors(factors.u[:rank], factors.values[:rank], factors.v[:rank]), working

    return escalate_precision(truncate_factors, domain)


def try_compute_resolved_svd(
    columns: Columns, tolerance: float, working: WorkingDomain, *, with_vectors: bool
) -> SVDFactors | None:
    """Return the SVD, or None if ``tolerance`` is below 1000 times the working epsilon."""
    if working.convert_real(tolerance) < 1000 * working.epsilon:
        return None
    return try_compute_svd(columns, working, with_vectors=with_vectors)
