"""Floating-point least squares: QR with refinement, or the normal equations with more digits.

For a tall matrix C, the solution y and the residual r satisfy the augmented system

    r + C y = f        C^T r = g

with f = b and g = 0. With f = 0 and g = b, r is instead the minimum-norm solution for the wide
matrix C^T. Björck's method refines both unknowns, which also removes the error that a large
residual causes.

>>> from matrices.scalars.floats import FLOAT
>>> factor_full_rank([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]], FLOAT).solve([[1.0, 2.0, 4.0]])
[[0.8333333333333334, 1.5]]
"""

from decimal import Decimal
from operator import add, sub

from matrices.accuracy.condition import MAX_UNSCALED_RATIO, estimate_condition, proves_full_rank
from matrices.accuracy.precision import FLOAT_TOLERANCE, compare_precisions, have_safe_norms
from matrices.accuracy.rank import Basis, compute_uncertainties, find_basis
from matrices.accuracy.refinement import MAX_SOLVER_ERROR, refine_solution
from matrices.accuracy.singular_values import is_condition_within_tolerance, try_compute_svd
from matrices.algorithms import least_squares, lu
from matrices.algorithms.householder_qr import build_qr, triangularize_columns
from matrices.algorithms.pivoting import find_largest
from matrices.algorithms.substitution import substitute_back, substitute_forward
from matrices.errors import DomainError
from matrices.kernels import flatten, get_diagonal, multiply_vector, split_rows, transpose
from matrices.protocols import Columns, Real, Rows, Vector, Vectors
from matrices.scalars.decimals import estimate_magnitude, get_extended_domain
from matrices.scalars.domain import Domain
from matrices.scalars.floats import COMPLEX, EPSILON, FloatDomain, get_native_domain
from matrices.scalars.rounded import WorkingDomain


def factor_full_rank(rows: Rows, domain: Domain) -> AugmentedSystem | None:
    """Return the QR factors in floats, if their condition estimate proves full rank."""
    native_domain, is_wide = get_native_domain(domain), len(rows) < len(rows[0])
    float_rows = native_domain.try_convert(rows) if domain.is_native else None
    if float_rows != rows:
        return None
    columns = list(map(native_domain.conjugate, float_rows)) if is_wide else transpose(float_rows)
    if not have_safe_norms(columns, native_domain):
        return None
    system = AugmentedSystem(columns, native_domain, is_wide)
    if not all(get_diagonal(system.upper)):
        return None
    norms = native_domain.compute_norms(columns)
    condition = estimate_condition([system.upper], norms, native_domain)
    system.error = float(condition * native_domain.epsilon * max(norms) / min(norms))
    # The columns of C are the rows of a wide matrix, and scaling those is not allowed.
    unscaled_condition = condition * (max(norms) / min(norms) if is_wide else 1)
    return system if proves_full_rank(unscaled_condition, len(norms), domain.uncertainty) else None


class AugmentedSystem:
    """C = Q R, where C is the matrix if it is tall, and its conjugate transpose if ``is_wide``."""

    error: float  # the relative error of an unrefined solution

    def __init__(self, columns: Columns, domain: FloatDomain, is_wide: bool) -> None:
        self.domain, self.is_wide = domain, is_wide
        self.rows, self.adjoint_rows = transpose(columns), list(map(domain.conjugate, columns))
        self.factors = triangularize_columns(columns, domain)
        self.upper = self.factors.build_triangle()
        self.lower = domain.conjugate_transpose(self.upper)

    def solve(self, targets: Columns | None) -> Columns | None:
        """Return the solutions or the pseudo-inverse, or None if float precision is too low."""
        if targets is None:
            return self.compute_pseudo_inverse() if self.error < FLOAT_TOLERANCE else None
        float_targets = self.domain.try_convert(targets)
        if float_targets != targets or not have_safe_norms(float_targets, self.domain):
            return None
        solutions = [x for b in float_targets if (x := self.solve_refined(b))]
        return solutions if len(solutions) == len(targets) else None

    def solve_unrefined(self, f: Vector, g: Vector) -> tuple[Vector, Vector]:
        """Return r and y. From C^T r = g, the leading entries of Q^T r are R^-T g."""
        leading_entries = substitute_forward(self.lower, g, self.domain)
        reflected_f = least_squares.apply_reflectors(self.factors, f)
        y = substitute_back(self.upper, list(map(sub, reflected_f, leading_entries)), self.domain)
        return list(map(sub, f, multiply_vector(self.rows, y))), y

    def solve_refined(self, b: Vector) -> Vector | None:
        domain, is_wide = self.domain, self.is_wide
        zeros = [domain.zero] * len(self.rows if is_wide else self.upper)
        f, g = (zeros, b) if is_wide else (b, zeros)
        r, y = self.solve_unrefined(f, g)

        def compute_correction(x: Vector) -> Vector:
            nonlocal r, y
            r, y = (x, y) if is_wide else (r, x)
            rows = [[*row, entry] for row, entry in zip(self.rows, r)]
            r_step, y_step = self.solve_unrefined(
                domain.compute_residual(rows, [*y, domain.one], f),
                domain.compute_residual(self.adjoint_rows, r, g),
            )
            r, y = list(map(add, r, r_step)), list(map(add, y, y_step))
            return r_step if is_wide else y_step

        return refine_solution(r if is_wide else y, compute_correction, MAX_SOLVER_ERROR, domain)

    def compute_pseudo_inverse(self) -> Columns:
        """Return R^-1 Q^T."""
        domain = self.domain
        q, r = build_qr(self.factors, len(self.upper), domain)
        upper = transpose(r)
        columns = [substitute_back(upper, row, domain) for row in domain.conjugate_transpose(q)]
        return domain.conjugate_transpose(columns) if self.is_wide else columns


def check_row_scaling(rows: Rows, rank: int, domain: Domain) -> None:
    """Raise DomainError if the rank is below ``rank`` without row scaling.

    Row scaling is valid in elimination, but not in least squares. So repeat the rank
    criterion with the uncertainty that each row would have at the scale of the largest.
    """
    with get_extended_domain(9).use_precision():
        magnitudes = [list(map(estimate_magnitude, row)) for row in rows]
        column_scales = [max(column) or 1 for column in zip(*magnitudes)]
        row_scales = [
            max(entry / scale for entry, scale in zip(row, column_scales)) or Decimal(1)
            for row in magnitudes
        ]
    if min(row_scales) * MAX_UNSCALED_RATIO >= 1:
        return
    uncertainties = compute_uncertainties(rows, domain)
    with get_extended_domain(9).use_precision():
        uncertainties = [[e / scale for e in row] for row, scale in zip(uncertainties, row_scales)]
    if (unscaled_rank := len(find_basis(rows, uncertainties, domain).pivots)) < rank:
        raise DomainError(
            f"the rank is {rank} if the smallest rows are data, and {unscaled_rank} if they are "
            "rounding error; call least_squares or pseudo_inverse with tolerance=0 to keep them, "
            "or with a tolerance such as 1e-12 to drop them"
        )


def solve_by_svd(rows: Rows, rank: int, targets: Columns | None, domain: Domain) -> Columns | None:
    """Keep ``rank`` singular values. Return None if they span too wide a range for floats."""
    native_domain = get_native_domain(domain)
    factors = (
        try_compute_svd(transpose(rows), native_domain, with_vectors=True)
        if domain.is_native
        else None
    )
    # A residual squares the condition number.
    if not (
        factors
        and is_condition_within_tolerance(
            factors.values[:rank], 2 if targets else 1, native_domain, domain
        )
    ):
        return None
    if targets and not have_safe_norms(targets, native_domain):
        return None
    targets = targets and native_domain.convert_all(targets)
    solutions = least_squares.solve_by_svd(factors, rank, targets, native_domain)
    return solutions if are_accurate_solutions(factors.values[:rank], targets, solutions) else None


def are_accurate_solutions(values: list[Real], targets: Columns | None, solutions: Columns) -> bool:
    """The error in floats is epsilon |b| times the condition number, over the smallest value."""
    return not values or all(
        EPSILON * (values[0] / values[-1]) * COMPLEX.compute_norm(b)
        <= FLOAT_TOLERANCE * values[-1] * COMPLEX.compute_norm(x)
        for b, x in zip(targets or [], solutions)
    )


def solve_extended(rows: Rows, basis: Basis, targets: Columns | None, domain: Domain) -> Columns:
    """Solve the normal equations, with as many digits as they need."""

    def compute_solutions(working: WorkingDomain) -> Vectors | None:
        def solve_system(gram: Rows, right_hand_sides: Columns) -> Columns:
            factors = lu.factor_lu(gram, working, find_largest)
            if len(factors.pivots) < len(gram):
                raise ZeroDivisionError
            return [lu.solve_lu(factors, b, working) for b in right_hand_sides]

        try:
            solutions = least_squares.solve_normal_equations(
                working.convert_all(rows),
                basis.row_indices,
                basis.column_indices,
                targets and working.convert_all(targets),
                solve_system,
                working,
            )
        except ZeroDivisionError:
            return None
        return solutions if targets else [flatten(solutions)]

    entries = flatten(domain.round_all(compare_precisions(compute_solutions, domain, rows)))
    return split_rows(entries, len(rows[0]))
