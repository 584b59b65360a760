"""Floating-point solutions, inverses and determinants of a nonsingular matrix.

Factor the equilibrated matrix in floats, and estimate its condition number. Solutions are then
refined, and so is a large, inaccurate inverse. Every other result that would have fewer than ten
digits is recomputed in Decimals.

>>> from matrices.scalars.floats import FLOAT
>>> LinearSystem([[1.0, 1.0], [1.0, 1.00000000001]], FLOAT).solve([[1.0, 1.0]])
[[1.0, 0.0]]
"""

from bisect import bisect
from collections.abc import Callable
from functools import partial
from itertools import groupby
from operator import truediv

from matrices.accuracy.condition import EquilibratedLU, factor_equilibrated
from matrices.accuracy.precision import (
    MAX_FLOAT_CONDITION,
    check_spread,
    compare_precisions,
    escalate_precision,
    generate_precisions,
    get_tolerance,
    measure_spread,
)
from matrices.accuracy.rank import Basis
from matrices.accuracy.refinement import MAX_SOLVER_ERROR, refine_solution
from matrices.algorithms import gauss_jordan, lu
from matrices.algorithms.echelon import EchelonForm, find_free_columns
from matrices.algorithms.pivoting import find_largest
from matrices.kernels import (
    copy_rows,
    flatten,
    get_diagonal,
    select_submatrix,
    transpose,
)
from matrices.protocols import Columns, Real, Rows, Scalar, Vector
from matrices.scalars.domain import Domain
from matrices.scalars.floats import FLOAT, FloatDomain, get_native_domain
from matrices.scalars.rounded import WorkingDomain


def invert_small_matrix(rows: Rows, domain: FloatDomain) -> tuple[Rows, Real] | None:
    """Return the Gauss-Jordan inverse and its error, if its norm shows good conditioning."""
    if inverse := gauss_jordan.invert_matrix(rows, domain, find_largest):
        norm = domain.compute_norm(flatten(rows))
        condition = norm * domain.compute_norm(flatten(inverse))
        if condition < MAX_FLOAT_CONDITION and domain.is_in_safe_range(norm):
            return inverse, condition * domain.epsilon
    return None


def compute_small_determinant(rows: Rows) -> Scalar | None:
    """Return the product of the pivots, if its magnitude shows good conditioning.

    The determinant is the product of the singular values, and the sum of their squares is the
    squared norm. That bounds the smallest one from below.
    """
    order, _, upper, _ = lu.factor_lu(copy_rows(rows), FLOAT, find_largest)
    size, determinant = len(rows), lu.multiply_pivots(get_diagonal(upper), order, FLOAT)
    norm = float(FLOAT.compute_norm(flatten(rows + upper)))  # U may have grown
    is_well_conditioned = FLOAT.is_in_safe_range(norm, size) and (
        norm**size < MAX_FLOAT_CONDITION * abs(determinant) * (size - 1) ** ((size - 1) / 2)
    )
    return determinant if is_well_conditioned else None


def solve_refined(
    rows: Rows,
    targets: Columns,
    solve: Callable[[Vector], Vector],
    error: Real,
    domain: FloatDomain,
) -> Columns | None:
    """Refine the solutions of a float solver with this relative ``error``, or return None."""

    def compute_correction(b: Vector, x: Vector) -> Vector:
        return solve(domain.compute_residual(rows, x, b))

    solutions = []
    for b in targets:
        if any(b) and not domain.is_in_safe_range(domain.compute_norm(b)):
            return None
        if not (x := refine_solution(solve(b), partial(compute_correction, b), 10 * error, domain)):
            return None
        solutions.append(x)
    return solutions


class LinearSystem:
    """A matrix with cached factors for each precision. Results are rounded to ``domain``."""

    def __init__(self, rows: Rows, domain: Domain) -> None:
        self.rows, self.domain = rows, domain
        self.factors_by_digits: dict[int, EquilibratedLU | None] = {}

    def factor(self, working: WorkingDomain) -> EquilibratedLU | None:
        if working.digits not in self.factors_by_digits:
            self.factors_by_digits[working.digits] = factor_equilibrated(self.rows, working)
        return self.factors_by_digits[working.digits]

    def select_factors(self, working: WorkingDomain) -> EquilibratedLU | None:
        """Return the factors in ``working``, if their error bound meets the tolerance."""
        if (factors := self.factor(working)) and factors.error < get_tolerance(
            working, self.domain
        ):
            return factors
        if not working.is_native:
            check_spread(self.rows)  # raises LimitError if no precision is sufficient
        return None

    def solve(self, targets: Columns) -> Columns:
        """Solve to 14 digits: by refinement in floats, or with more digits and one rounding."""
        if self.domain.is_native and (solutions := self.solve_in_floats(targets)):
            return solutions

        def compute_solutions(working: WorkingDomain) -> Columns | None:
            factors = None if working.is_native else self.select_factors(working)
            return list(map(factors.solve, working.convert_all(targets))) if factors else None

        solutions = escalate_precision(compute_solutions, self.domain)
        # An entry that is below the tolerance may be exactly zero. A second precision decides.
        if any(measure_spread(x) > self.domain.digits for x in solutions):
            solutions = compare_precisions(compute_solutions, self.domain)
        return self.domain.round_all(solutions)

    def solve_in_floats(self, targets: Columns) -> Columns | None:
        native_domain = get_native_domain(self.domain)
        factors = self.factor(native_domain)
        if not (factors and 10 * factors.error < MAX_SOLVER_ERROR):
            return None
        rows = native_domain.try_convert(self.rows)
        float_targets = native_domain.try_convert(targets)
        if rows != self.rows or float_targets != targets:  # the residual needs the exact values
            return None
        return solve_refined(rows, float_targets, factors.solve, factors.error, native_domain)

    def invert(self) -> Rows:
        """Refinement in floats is faster than more digits, unless the matrix is small."""
        native_domain, size = get_native_domain(self.domain), len(self.rows)
        may_refine = self.domain.is_native and size > gauss_jordan.MAX_GAUSS_JORDAN_SIZE
        if (
            may_refine
            and not self.select_factors(native_domain)
            and (solutions := self.solve_in_floats(native_domain.create_identity(size)))
        ):
            return transpose(solutions)
        factors = escalate_precision(self.select_factors, self.domain)
        with factors.domain.use_precision():
            columns = factors.invert()
        return transpose(columns if factors.domain.is_native else self.domain.round_all(columns))

    def compute_determinant(self) -> Scalar:
        factors = escalate_precision(self.select_factors, self.domain)
        working, (order, _, upper, _) = factors.domain, factors.factors
        with working.use_precision():
            pivots = list(map(truediv, get_diagonal(upper), [factors.scales[i] for i in order]))
        magnitudes = list(map(abs, pivots))
        if working.is_native and max(*magnitudes, 1 / min(magnitudes)) > 1e290 ** (1 / len(pivots)):
            working = next(generate_precisions(self.domain))  # a partial product might overflow
            [pivots] = working.convert_all([pivots])
        with working.use_precision():
            determinant = lu.multiply_pivots(pivots, order, working)
        return self.domain.round_vector([determinant])[0]


def solve_submatrix(
    rows: Rows, row_indices: list[int], column_indices: list[int], targets: Columns, domain: Domain
) -> Columns:
    """Solve the equations ``row_indices`` for the unknowns ``column_indices``."""
    if not (column_indices and targets):
        return [[] for _ in targets]
    system = LinearSystem(select_submatrix(rows, row_indices, column_indices), domain)
    return system.solve([[b[row] for row in row_indices] for b in targets])


def compute_echelon_form(rows: Rows, basis: Basis, domain: Domain) -> EchelonForm:
    """Express each free column as a combination of the pivot columns to its left."""
    pivots, row_indices = basis.pivots, basis.row_indices
    if pivots != list(range(len(pivots))):
        # In the row order of partial pivoting, every leading submatrix is nonsingular.
        system = LinearSystem(select_submatrix(rows, row_indices, pivots), domain)
        order = escalate_precision(system.select_factors, domain).factors.order
        row_indices = [row_indices[index] for index in order]
    coordinates, free_columns = [], find_free_columns(pivots, len(rows[0]))
    for count, columns in groupby(free_columns, key=partial(bisect, pivots)):
        targets = [[row[column] for row in rows] for column in columns]
        solutions = solve_submatrix(rows, row_indices[:count], pivots[:count], targets, domain)
        coordinates += [x + [domain.zero] * (len(pivots) - count) for x in solutions]
    return EchelonForm(pivots, coordinates)
