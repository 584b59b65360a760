"""Parlett-Reinsch balancing: a similarity transformation that reduces the effect of rounding.

The errors of the QR iteration are proportional to the norm of the matrix. Multiplying column i by
d and dividing row i by d preserves the eigenvalues, and the norm is least when each row has the
norm of its column. A row or column that is zero off the diagonal isolates its eigenvalue. It is
permuted to the border, where the iteration never changes it.

>>> from matrices.scalars.floats import FLOAT
>>> balance_matrix([[0.0, 1024.0], [1 / 1024, 0.0]], FLOAT).rows
[[0.0, 1.0], [1.0, 0.0]]

Invariant: the matrix is D^-1 P A P^T D. D holds powers of the radix, so nothing is rounded.
Cost: a few passes of n^2.
"""

from typing import NamedTuple

from matrices.kernels import select_submatrix
from matrices.protocols import Real, Rows
from matrices.scalars.rounded import WorkingDomain

_MAX_PASSES = 200  # stopping early is safe: every step preserves the eigenvalues


class BalancedMatrix(NamedTuple):
    rows: Rows
    order: list[int]  # the original index of each row
    scales: list[Real]  # the diagonal of D
    active_indices: range  # outside these rows, the diagonal holds isolated eigenvalues


def balance_matrix(rows: Rows, domain: WorkingDomain) -> BalancedMatrix:
    leading_indices, active_indices, trailing_indices = isolate_eigenvalues(rows)
    order = leading_indices + active_indices + trailing_indices
    rows = select_submatrix(rows, order, order)
    scales = [domain.convert_real(1)] * len(rows)
    start, stop = len(leading_indices), len(leading_indices) + len(active_indices)
    for _ in range(_MAX_PASSES):
        previous_scales = list(scales)
        for index in range(start, stop):
            row_norm = domain.compute_norm(rows[index][start:stop])
            column_norm = domain.compute_norm([row[index] for row in rows[start:stop]])
            # The best factor is sqrt(row_norm / column_norm). Take a power of the radix near it.
            row_scale, column_scale = (
                domain.compute_scale(domain.sqrt(norm)) for norm in (row_norm, column_norm)
            )
            factor = column_scale / row_scale
            reduces_norm = (
                column_norm * factor + row_norm / factor < (column_norm + row_norm) * 19 / 20
            )
            if reduces_norm and is_safe_to_scale(rows, index, scales[index], factor, domain):
                diagonal_entry = rows[index][index]
                rows[index] = [entry / factor for entry in rows[index]]
                for row in rows:
                    row[index] *= factor
                rows[index][index] = diagonal_entry
                scales[index] *= factor
        if scales == previous_scales:
            break
    return BalancedMatrix(rows, order, scales, range(start, stop))


def is_safe_to_scale(
    rows: Rows, index: int, scale: Real, factor: Real, domain: WorkingDomain
) -> bool:
    """The entries outside the active block are scaled too, and must stay in range."""
    row_norm, column_norm = domain.compute_norms([rows[index], [row[index] for row in rows]])
    magnitudes = row_norm / factor, column_norm * factor, scale * factor
    return all(domain.is_in_safe_range(magnitude, degree=1) for magnitude in magnitudes)


def isolate_eigenvalues(rows: Rows) -> tuple[list[int], list[int], list[int]]:
    """Return the indices that can come first, those that cannot be isolated, and the last ones."""
    leading_indices = list[int]()
    active_indices = list(range(len(rows)))
    trailing_indices = list[int]()
    while True:
        active_count = len(active_indices)
        for index in list(active_indices):
            others = [other for other in active_indices if other != index]
            if not any(rows[other][index] for other in others):
                leading_indices.append(index)
                active_indices = others
            elif not any(rows[index][other] for other in others):
                trailing_indices.insert(0, index)
                active_indices = others
        if len(active_indices) == active_count:
            return leading_indices, active_indices, trailing_indices
