"""The solver for a positive ``tolerance``: it works on the truncated SVD of the matrix.

Singular values up to ``tolerance`` times the largest count as zero. At full rank, the inverse and
the solutions are those for ``tolerance=0``.
"""

from functools import cached_property
from operator import sub

from matrices.accuracy.least_squares import are_accurate_solutions
from matrices.accuracy.rank import Basis
from matrices.accuracy.singular_values import count_singular_values, truncate_svd
from matrices.algorithms import least_squares
from matrices.algorithms.echelon import EchelonForm, find_free_columns
from matrices.algorithms.gram_schmidt import orthogonalize_columns
from matrices.algorithms.product import multiply_matrices
from matrices.algorithms.substitution import substitute_back
from matrices.algorithms.svd import SVDFactors
from matrices.errors import OperandError
from matrices.kernels import transpose
from matrices.protocols import Columns, Rows
from matrices.scalars.floats import get_result_domain
from matrices.scalars.rounded import WorkingDomain
from matrices.solvers.generic import Solver


class TruncatedSolver(Solver):
    tolerance: float

    def __init__(self, untruncated_solver: Solver, tolerance: float) -> None:
        domain = untruncated_solver.domain
        if not domain.is_numeric:
            raise OperandError(
                f"a positive tolerance needs real or complex numbers, not {domain.name}"
            )
        super().__init__(untruncated_solver.rows, get_result_domain(domain), tolerance)
        self.untruncated_solver = untruncated_solver

    @cached_property
    def rank(self) -> int:
        return count_singular_values(transpose(self.rows), self.tolerance, self.domain)

    @cached_property
    def svd(self) -> tuple[SVDFactors, WorkingDomain]:
        """The truncated factors, which are not yet rounded, and their precision."""
        return truncate_svd(transpose(self.rows), self.rank, self.tolerance, self.domain)

    @cached_property
    def basis(self) -> Basis:
        pivots = self.compute_echelon_form().pivots
        return Basis([], pivots, pivots)

    def invert(self) -> Rows | None:
        return self.untruncated_solver.invert() if self.rank == self.row_count else None

    def solve_least_squares(self, targets: Columns | None) -> Columns:
        if self.rank == min(self.row_count, self.column_count):
            return self.untruncated_solver.solve_least_squares(targets)
        if self.rank == 0:
            return super().solve_least_squares(targets)
        factors, working = self.svd
        solutions = self.apply_factors(factors, targets, working)
        if working.is_native and not are_accurate_solutions(factors.values, targets, solutions):
            factors, working = truncate_svd(
                transpose(self.rows), self.rank, self.tolerance, self.domain, use_native=False
            )
            return self.apply_factors(factors, targets, working)
        return solutions

    def apply_factors(
        self, factors: SVDFactors, targets: Columns | None, working: WorkingDomain
    ) -> Columns:
        with working.use_precision():
            targets = targets and working.convert_all(targets)
            solutions = least_squares.solve_by_svd(factors, self.rank, targets, working)
        return self.domain.round_all(solutions)

    def find_solutions(self, targets: Columns) -> Columns | None:
        """Apply the Rigal-Gaches test of backward error: |b - A x| <= tolerance (|A| |x| + |b|)."""
        solutions = self.solve_least_squares(targets)
        if self.rank == self.row_count:
            return solutions
        if self.rank == 0:
            return None if any(map(any, targets)) else solutions
        (u, values, _), working = self.svd
        with working.use_precision():
            targets, norm = working.convert_all(targets), working.compute_norm
            components = least_squares.compute_inner_products(u, targets, working)
            projections = multiply_matrices(components, transpose(u), working)
            is_consistent = all(
                norm(list(map(sub, b, projection)))
                <= working.convert_real(self.tolerance) * (values[0] * norm(x) + norm(b))
                for b, projection, x in zip(targets, projections, working.convert_all(solutions))
            )
        return solutions if is_consistent else None

    def compute_echelon_form(self) -> EchelonForm:
        """Apply Gram-Schmidt to the columns of diag(values) V^T, which has the same row space.

        A remainder below tolerance / sqrt(n) is dropped. That changes the matrix by less than the
        tolerance, and still leaves as many pivots as the rank.
        """
        if self.rank == self.column_count:
            return self.untruncated_solver.compute_echelon_form()
        (_, values, v), working = self.svd
        with working.use_precision():
            rows = [[z * (s / values[0]) for z in working.conjugate(x)] for s, x in zip(values, v)]
            threshold = working.convert_real(self.tolerance / self.column_count**0.5)
            remainders, coefficients = orthogonalize_columns(
                transpose(rows) or [[working.zero]] * self.column_count,
                working,
                lambda vector: working.compute_norm(vector) <= threshold,
            )
            pivots = [j for j, x in enumerate(remainders) if working.compute_norm(x) > threshold]
            # The coefficients of the pivot columns form a unit upper triangular matrix.
            padding = [working.zero] * len(pivots)
            upper = transpose([*coefficients[j], working.one, *padding] for j in pivots)
            coordinates = [
                substitute_back(upper[: len(pivots)], coefficients[j] + padding, working)
                for j in find_free_columns(pivots, self.column_count)
            ]
        return EchelonForm(pivots, self.domain.round_all(coordinates))
