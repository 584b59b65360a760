"""Equilibration and condition estimation: how much a matrix can amplify a relative error.

The condition number is the norm of A times the norm of its inverse. One of 10^k costs about k
digits, and one far below 1 / uncertainty proves that the matrix has full rank. Scaling the rows
and columns first makes it independent of their units.

>>> from matrices.scalars.floats import FLOAT
>>> estimate_condition([[[1.0, 1.0], [0.0, 1e-8]]], [1.0, 1.0], FLOAT)
141421356.2...
"""

from math import prod
from operator import mul, truediv

from matrices.accuracy.precision import MAX_FLOAT_CONDITION, have_safe_norms
from matrices.algorithms import gauss_jordan, lu
from matrices.algorithms.pivoting import find_largest
from matrices.algorithms.substitution import substitute_back, substitute_forward
from matrices.kernels import copy_rows, flatten, get_diagonal, transpose
from matrices.protocols import Columns, Real, Rows, Vector
from matrices.scalars.domain import Domain
from matrices.scalars.rounded import WorkingDomain

MAX_UNSCALED_RATIO = 64  # rows whose norms are within this factor need no scaling
_MAX_SIZE_FOR_BOUND = 32  # beyond this, the determinant bound is loose, and an estimate is cheap


def estimate_condition(factors: list[Rows], column_norms: list[Real], domain: Domain) -> Real:
    """Estimate the condition number of L U or of U, for unit columns, times the growth factor."""
    *lower_factors, upper = factors
    upper_transpose = transpose(upper)
    pivot_ratios = list(map(truediv, column_norms, map(abs, get_diagonal(upper))))
    # Entries can grow during elimination, and their rounding errors grow with them.
    growth_factor = max(1, *map(truediv, domain.compute_norms(upper_transpose), column_norms))

    # For unit columns, the inverse has a norm below sqrt(e) / |determinant|, and sqrt(e) < 5/3.
    condition_bound: Real = 5 * growth_factor * prod(pivot_ratios) / 3
    is_bound_sufficient = (
        condition_bound * max(column_norms) / min(column_norms) < MAX_FLOAT_CONDITION
    )
    if is_bound_sufficient and len(upper) <= _MAX_SIZE_FOR_BOUND:
        return condition_bound

    # One step of inverse iteration. A^-T turns a pseudorandom vector towards the direction that
    # A^-1 amplifies most, and the second solve measures that amplification.
    x = [
        domain.one * ((index + 17) ** 3 * 7919 % 2003 - 1001) * norm
        for index, norm in enumerate(column_norms)
    ]
    x = substitute_forward(upper_transpose, x, domain)
    for lower in lower_factors:
        x = substitute_back(transpose(lower), x, domain)
    x = domain.normalize(domain.conjugate(x))
    for lower in lower_factors:
        x = substitute_forward(lower, x, domain)
    x = substitute_back(upper, x, domain)
    condition_estimate: Real = max(
        domain.compute_norm(list(map(mul, x, column_norms))), *pivot_ratios
    )
    return condition_estimate * growth_factor


def proves_full_rank(condition: Real, rank: int, uncertainty: Real) -> bool:
    """The distance to singularity is 1 / condition. 10 + rank allows for an underestimate."""
    return (10 + rank) * condition * uncertainty < 1


def compute_row_scales(rows: Rows, domain: WorkingDomain) -> list[Real]:
    """Return exact factors that bring the rows to similar norms, so that pivots are comparable."""
    norms = domain.compute_norms(rows)
    if max(norms) <= MAX_UNSCALED_RATIO * min(norms):
        return [1] * len(rows)
    return list(map(domain.compute_scale, norms))


class EquilibratedLU:
    """P D A = L U for the leading columns of A, where the diagonal matrix D scales the rows."""

    def __init__(self, rows: Rows, domain: WorkingDomain) -> None:
        self.domain, self.scales, size = domain, compute_row_scales(rows, domain), len(rows)
        self.rows = [
            row[:size] if scale == 1 else [entry * scale for entry in row[:size]]
            for row, scale in zip(rows, self.scales)
        ]
        norms = domain.compute_norms(zip(*self.rows))
        factors = lu.factor_lu(copy_rows(self.rows), domain, find_largest)
        self.factors = factors.select_pivot_block()
        self.has_full_rank = len(factors.pivots) == len(norms) and domain.is_in_safe_range(
            min(norms)
        )
        if self.has_full_rank:
            self.condition = estimate_condition([*self.factors[1:3]], norms, domain)
            # In the original units, the unknown of the smallest column has the largest error.
            self.error: Real = self.condition * domain.epsilon * max(norms) / min(norms)

    def solve(self, b: Vector) -> Vector:
        return lu.solve_lu(self.factors, list(map(mul, b, self.scales)), self.domain)

    def invert(self) -> Columns:
        size, (_, lower, upper, _) = len(self.rows), self.factors
        if size <= gauss_jordan.MAX_GAUSS_JORDAN_SIZE:
            inverse = gauss_jordan.invert_matrix(self.rows, self.domain, find_largest)
            columns = transpose(inverse or [])
        elif 3 * sum(map(bool, flatten(lower + upper))) < size * size:
            columns = transpose(lu.invert_sparse_lu(self.factors, self.domain))
        else:
            columns = lu.invert_lu(self.factors, self.domain)
        return [
            column if scale == 1 else [entry * scale for entry in column]
            for column, scale in zip(columns, self.scales)
        ]


def factor_equilibrated(rows: Rows, working: WorkingDomain) -> EquilibratedLU | None:
    """Return the factors, or None after a zero pivot or outside the range of ``working``."""
    converted = working.try_convert(rows)
    if converted is None or not have_safe_norms(converted, working):
        return None
    factors = EquilibratedLU(converted, working)
    return factors if factors.has_full_rank else None
