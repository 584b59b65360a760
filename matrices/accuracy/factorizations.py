"""Floating-point factorizations. Each has a small residual, or raises an error.

LU with partial pivoting, QR and Cholesky are backward stable, so one precision suffices. LDL^T
swaps no rows, so its residual is checked. Gram-Schmidt needs well-conditioned columns.

>>> from matrices.scalars.floats import FLOAT
>>> factor_ldlt([[1e-20, 1.0], [1.0, 1.0]], FLOAT, lambda: [0, 1])
Traceback (most recent call last):
matrices.errors.RangeError: ldlt: after a tiny pivot, the relative residual 1e+0 exceeds...
"""

from collections.abc import Callable
from operator import mul, sub

from matrices.accuracy.precision import (
    MAX_FLOAT_CONDITION,
    compare_precisions,
    generate_precisions,
    have_safe_norms,
    select_working_domain,
)
from matrices.accuracy.singular_values import compute_svd
from matrices.algorithms import cholesky, householder_qr, ldlt, lu
from matrices.algorithms.gram_schmidt import orthogonalize_columns
from matrices.algorithms.pivoting import find_largest
from matrices.algorithms.product import multiply_matrices
from matrices.errors import RangeError
from matrices.kernels import copy_rows, flatten, get_diagonal
from matrices.protocols import Columns, Real, Rows, Vector, Vectors
from matrices.scalars.decimals import estimate_magnitude
from matrices.scalars.domain import Domain
from matrices.scalars.floats import get_result_domain
from matrices.scalars.rounded import WorkingDomain

_MAX_PIVOT_RATIO = 10_000  # a pivot this much smaller than its entry may be rounding error
_MAX_ACCEPTED_GROWTH = 100
_MAX_REMAINDER_FACTOR = 20  # times the uncertainty: the maximum remainder of a dependent column
_MAX_RESIDUAL_FACTOR = 10_000  # times the uncertainty of the entries: ten digits in floats


def convert_to_working(vectors: Vectors, domain: Domain) -> tuple[Vectors, WorkingDomain]:
    """Return a copy in the precision for a backward stable algorithm."""
    working = select_working_domain(get_result_domain(domain))
    if working is domain:
        return copy_rows(vectors), working
    convert = working.round_all if working.is_native else working.convert_all
    return convert(vectors), working


def factor_lu(rows: Rows, domain: Domain) -> lu.LUFactors:
    rows, working = convert_to_working(rows, domain)
    with working.use_precision():
        order, lower, upper, pivots = lu.factor_lu(rows, working, find_largest)
    return lu.LUFactors(order, domain.round_all(lower), domain.round_all(upper), pivots)


def factor_qr(columns: Columns, count: int, domain: Domain) -> tuple[Columns, Columns]:
    columns, working = convert_to_working(columns, domain)
    with working.use_precision():
        factors = householder_qr.triangularize_columns(columns, working)
        q, r = householder_qr.build_qr(factors, count, working)
    return get_result_domain(domain).round_all(q), get_result_domain(domain).round_all(r)


def complete_basis(basis: Columns, domain: Domain) -> Columns:
    """Extend orthonormal columns to a square matrix."""
    size = len(basis[0])
    return basis + factor_qr(basis, size, domain)[0][len(basis) :] if len(basis) < size else basis


def factor_cholesky(rows: Rows, domain: Domain) -> tuple[Rows | None, bool]:
    """Return the factor, and whether its pivots are much larger than their rounding errors."""
    result_domain = get_result_domain(domain)
    rows, working = convert_to_working(rows, domain)
    with working.use_precision():
        if (lower := cholesky.factor_cholesky(rows, working)) is None:
            return None, False
        pivots = [entry * entry for entry in get_diagonal(lower)]
        has_sufficient_precision = float(result_domain.uncertainty) * _MAX_PIVOT_RATIO < 1e-3
        return result_domain.round_all(
            lower
        ), has_sufficient_precision and _have_significant_pivots(pivots, rows)


def convert_ldlt_to_cholesky(factors: ldlt.LDLTFactors | None, domain: Domain) -> Rows | None:
    """Return L sqrt(D) for exact ``factors``, whose signs decide definiteness exactly."""
    if factors is None or not all(pivot.real > 0 for pivot in factors[1]):
        return None
    working = next(generate_precisions(domain))
    with working.use_precision():
        roots = [working.sqrt(working.convert_real(pivot)) for pivot in factors[1]]
        rows = [list(map(mul, row, roots)) for row in working.convert_all(factors[0])]
    return get_result_domain(domain).round_all(rows)


def _have_significant_pivots(pivots: Vector, rows: Rows) -> bool:
    return all(_MAX_PIVOT_RATIO * abs(p) > abs(a) for p, a in zip(pivots, get_diagonal(rows)))


def factor_ldlt(
    rows: Rows, domain: Domain, find_pivots: Callable[[], list[int]]
) -> ldlt.LDLTFactors | None:
    """``find_pivots`` returns the columns that hold a pivot by the rank criterion."""
    rows, working = convert_to_working(rows, domain)
    with working.use_precision():
        norm, uncertainty = max(map(abs, flatten(rows))), working.convert_real(domain.uncertainty)
        factors = ldlt.factor_ldlt(rows, working, lambda column: not any(column))
    if factors is None or not _have_significant_pivots(factors[1], rows):
        pivots = find_pivots()

        def is_zero_column(column: Vector) -> bool:
            """A dependent column leaves rounding error, which is dropped if it is small."""
            is_dependent_column = len(rows) - len(column) not in pivots
            return bool(
                max(map(abs, column))
                <= (_MAX_REMAINDER_FACTOR * uncertainty * norm if is_dependent_column else 0)
            )

        with working.use_precision():
            factors = ldlt.factor_ldlt(rows, working, is_zero_column)
    if factors is None:
        return None
    lower = domain.round_all(factors[0])
    diagonal = flatten(domain.round_all([d] for d in factors[1]))
    with working.use_precision():
        tolerance = min(
            _MAX_RESIDUAL_FACTOR * uncertainty,
            _MAX_REMAINDER_FACTOR * uncertainty + working.sqrt(uncertainty),
        )
        stored_diagonal, *stored_lower = working.convert_all([diagonal, *lower])
        _check_ldlt_residual((stored_lower, stored_diagonal), rows, tolerance, working)
    return lower, diagonal


def _check_ldlt_residual(
    factors: ldlt.LDLTFactors, rows: Rows, tolerance: Real, working: Domain
) -> None:
    """Terms that are much larger than the entries cancel in the product, and cost digits."""
    (lower, diagonal), norm = factors, max(map(abs, flatten(rows)))
    scaled = [list(map(mul, row, diagonal)) for row in lower]
    max_term = max(sum(map(abs, map(mul, row, other))) for row, other in zip(lower, scaled))
    if max_term / _MAX_ACCEPTED_GROWTH <= norm:
        return
    product = multiply_matrices(scaled, list(map(working.conjugate, lower)), working)
    residual = working.compute_norm(list(map(sub, flatten(product), flatten(rows)))) / norm
    if not residual <= tolerance:
        raise RangeError(
            f"ldlt: after a tiny pivot, the relative residual {estimate_magnitude(residual):.0e} "
            f"exceeds {estimate_magnitude(tolerance):.0e}; use lu(), or the .exact() form"
        )


def orthogonalize(columns: Columns, domain: Domain, *, normalize: bool) -> Columns:
    """Apply Gram-Schmidt to independent ``columns``.

    If they are well conditioned, a second pass makes the vectors orthogonal to the last digit.
    """

    def compute_vectors(working: WorkingDomain, pass_count: int = 1) -> Columns | None:
        vectors = working.convert_all(columns)
        for _ in range(pass_count):
            vectors, _ = orthogonalize_columns(vectors, working)
        if not all(map(any, vectors)):
            return None
        return list(map(working.normalize, vectors)) if normalize else vectors

    working = select_working_domain(domain)
    if working.is_native and have_safe_norms(columns, working):
        unit_columns = list(map(working.normalize, columns))
        values = compute_svd(unit_columns, working, with_vectors=False).values
        if values[0] < MAX_FLOAT_CONDITION * values[-1] and (
            vectors := compute_vectors(working, 2)
        ):
            return vectors
    return domain.round_all(compare_precisions(compute_vectors, domain, columns))
