"""Two cheap proofs of the rank, which make the criterion of ``rank.py`` unnecessary.

A condition estimate proves full rank. A small backward error proves that a column is dependent.

>>> from matrices.scalars.floats import FLOAT
>>> certify_low_rank([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]], FLOAT).pivots
[0, 1]
"""

from matrices.accuracy.condition import factor_equilibrated, proves_full_rank
from matrices.accuracy.elimination import LinearSystem
from matrices.accuracy.precision import select_working_domain
from matrices.accuracy.rank import Basis
from matrices.algorithms.echelon import find_free_columns
from matrices.algorithms.lu import factor_lu
from matrices.algorithms.pivoting import find_largest
from matrices.kernels import copy_rows, multiply_vector, select_submatrix
from matrices.protocols import Rows
from matrices.scalars.domain import Domain
from matrices.scalars.floats import get_native_domain

_MIN_RELATIVE_PIVOT = 1e-11


def certify_full_rank(system: LinearSystem) -> Basis | None:
    """Return the leading columns, if the condition estimate proves them independent."""
    working = select_working_domain(system.domain)
    with working.use_precision():
        if factors := system.factor(working):
            pivots, uncertainty = factors.factors.pivots, system.domain.uncertainty
            if proves_full_rank(factors.condition, len(pivots), working.convert_real(uncertainty)):
                return Basis(factors.factors.order, pivots, pivots)
    return None


def certify_low_rank(rows: Rows, domain: Domain) -> Basis | None:
    """Find pivots with a threshold, and apply the Oettli-Prager test to each other column b:

        |b - A x| <= E |x| + E(b), in every row

    It holds exactly if some change within the uncertainty E makes b a combination of the pivots.
    """
    native_domain = get_native_domain(domain)
    float_rows = native_domain.try_convert(rows) if domain.is_native else None
    if float_rows != rows or not all(
        native_domain.is_in_safe_range(abs(entry)) for row in float_rows for entry in row if entry
    ):
        return None
    threshold = max(_MIN_RELATIVE_PIVOT, 64 * domain.uncertainty)
    min_pivots = [threshold * norm for norm in native_domain.compute_norms(zip(*float_rows))]

    def select_pivot(rows: Rows, start: int, column: int) -> int | None:
        row = find_largest(rows, start, column)
        return None if row is None or abs(rows[row][column]) < min_pivots[column] else row

    order, _, _, pivots = factor_lu(copy_rows(float_rows), native_domain, select_pivot)
    order, all_rows = order[: len(pivots)], range(len(rows))
    factors = pivots and factor_equilibrated(
        select_submatrix(float_rows, order, pivots), native_domain
    )
    if not (factors and proves_full_rank(factors.condition, len(pivots), domain.uncertainty)):
        return None

    uncertainties = [[abs(entry) * domain.get_uncertainty(entry) for entry in row] for row in rows]
    basis_rows = select_submatrix(float_rows, all_rows, pivots)
    basis_uncertainties = select_submatrix(uncertainties, all_rows, pivots)
    for column in find_free_columns(pivots, len(rows[0])):
        x = factors.solve([float_rows[row][column] for row in order])
        x = [entry if pivot < column else native_domain.zero for entry, pivot in zip(x, pivots)]
        residuals = native_domain.compute_residual(
            basis_rows, x, [row[column] for row in float_rows]
        )
        bounds = multiply_vector(basis_uncertainties, list(map(abs, x)))
        if any(abs(r) > bound + e[column] for r, bound, e in zip(residuals, bounds, uncertainties)):
            return None
    return Basis(order, pivots, pivots)
