"""The solver for floats, complex numbers, Decimals and mpmath's numbers.

A small, well-conditioned matrix needs only Gauss-Jordan elimination. Every other gets its rank from
a certificate or from the rank criterion, and its results from precision escalation. Entries that
were never rounded, such as integer-valued floats, get the rank of exact arithmetic.

The rows may be ints and Fractions, if only the right-hand side is in the rounded domain.
"""

from contextlib import suppress
from functools import cached_property, partial
from typing import cast

from matrices.accuracy import (
    certificates,
    elimination,
    factorizations,
    least_squares,
    matrix_functions,
)
from matrices.accuracy.precision import MAX_FLOAT_CONDITION, escalate_precision, generate_precisions
from matrices.accuracy.rank import Basis, compute_uncertainties, find_basis
from matrices.accuracy.symmetry import find_symmetric_part, preserve_symmetry
from matrices.algorithms import adjugate, ldlt, lu
from matrices.algorithms.echelon import EchelonForm
from matrices.algorithms.gauss_jordan import MAX_GAUSS_JORDAN_SIZE
from matrices.algorithms.leibniz import compute_leibniz_terms
from matrices.algorithms.product import multiply_matrices
from matrices.errors import RangeError
from matrices.kernels import flatten, multiply_vector, select_submatrix, transpose
from matrices.protocols import Columns, Real, Rows, Scalar, Vector
from matrices.scalars.conversion import convert_to_stored_values
from matrices.scalars.domain import Domain
from matrices.scalars.floats import COMPLEX, FLOAT, FloatDomain
from matrices.scalars.rationals import convert_to_fraction, is_rational
from matrices.scalars.surd import IMAGINARY_UNIT
from matrices.solvers.generic import Solver
from matrices.solvers.rational import compute_complex_characteristic_polynomial, create_exact_solver


class FloatingSolver(Solver):
    # Small matrices

    def solve(self, targets: Columns) -> Columns | None:
        if self.small_inverse:
            (inverse, error), domain = self.small_inverse, cast(FloatDomain, self.domain)
            solve = partial(multiply_vector, inverse)
            if solutions := elimination.solve_refined(self.rows, targets, solve, error, domain):
                return solutions
        return super().solve(targets)

    @cached_property
    def small_inverse(self) -> tuple[Rows, Real] | None:
        """The Gauss-Jordan inverse of a small, well-conditioned float matrix, and its error."""
        domain = self.domain
        is_small_square = self.row_count == self.column_count <= MAX_GAUSS_JORDAN_SIZE
        if (
            is_small_square
            and domain in (FLOAT, COMPLEX)
            and type(self.rows[0][0]) is type(domain.zero)
        ):
            return elimination.invert_small_matrix(self.rows, domain)
        return None

    # The rank

    @cached_property
    def system(self) -> elimination.LinearSystem:
        return elimination.LinearSystem(self.rows, self.domain)

    @cached_property
    def has_exact_entries(self) -> bool:
        return self.tolerance == 0 or self.domain.are_exact(self.rows)

    @property
    def is_small_and_exact(self) -> bool:
        """Whether exact elimination is as fast as any, and gives correctly rounded results."""
        return self.row_count <= MAX_GAUSS_JORDAN_SIZE and self.has_exact_entries

    @cached_property
    def exact_solver(self) -> Solver:
        return create_exact_solver(convert_to_stored_values(self.rows, self.domain)[0])

    @cached_property
    def basis(self) -> Basis:
        if basis := certificates.certify_full_rank(self.system):
            return basis
        if self.has_exact_entries:
            return self.exact_solver.basis
        return certificates.certify_low_rank(self.rows, self.domain) or find_basis(
            self.rows, compute_uncertainties(self.rows, self.domain), self.domain
        )

    # Elimination

    def select_step_domain(self) -> Domain:
        if self.has_exact_entries and not self.domain.is_complex:
            return self.exact_solver.domain
        if self.rank == self.row_count == self.column_count:
            return escalate_precision(self.system.select_factors, self.domain).domain
        return next(generate_precisions(self.domain, self.rows, 2 * self.domain.digits))

    def compute_echelon_form(self) -> EchelonForm:
        return elimination.compute_echelon_form(self.rows, self.basis, self.domain)

    def find_solutions(self, targets: Columns) -> Columns | None:
        row_indices, column_indices, _ = self.basis
        if self.rank == self.row_count == self.column_count:
            return self.system.solve(targets)
        # The Rouche-Capelli theorem: a solution exists if b does not raise the rank.
        columns = select_submatrix(self.rows, range(self.row_count), column_indices)
        for b in targets if self.rank < self.row_count else []:
            if (
                self.create_solver([[*row, entry] for row, entry in zip(columns, b)]).rank
                > self.rank
            ):
                return None
        return self.expand_solutions(
            elimination.solve_submatrix(
                self.rows, row_indices, column_indices, targets, self.domain
            )
        )

    def invert(self) -> Rows | None:
        if self.small_inverse:
            inverse = self.small_inverse[0]
        elif self.is_small_and_exact:
            exact_inverse = self.exact_solver.invert()
            return exact_inverse and self.domain.round_all(exact_inverse)
        elif self.rank == self.row_count:
            inverse = self.system.invert()
        else:
            return None
        return preserve_symmetry(self.rows, inverse, self.domain)

    def compute_determinant(self) -> Scalar:
        if self.domain is FLOAT and 2 <= self.row_count <= 3:
            terms = compute_leibniz_terms(self.rows)
            magnitude, norm = abs(sum(terms[1:], terms[0])), FLOAT.compute_norm(flatten(self.rows))
            is_in_range = FLOAT.is_in_safe_range(norm) and FLOAT.is_in_safe_range(magnitude)
            if is_in_range and sum(map(abs, terms)) < MAX_FLOAT_CONDITION * magnitude:
                return FLOAT.add_all(terms)
        if self.is_small_and_exact:
            return self.domain.round_vector([self.exact_solver.compute_determinant()])[0]
        is_small_square = self.domain is FLOAT and 3 < self.row_count <= MAX_GAUSS_JORDAN_SIZE
        if is_small_square and (determinant := elimination.compute_small_determinant(self.rows)):
            return determinant
        return (
            self.system.compute_determinant() if self.rank == self.row_count else self.domain.zero
        )

    def compute_adjugate(self) -> Rows:
        if self.is_small_and_exact:
            return self.domain.round_all(self.exact_solver.compute_adjugate())
        with suppress(RangeError):  # the determinant may be out of range where cofactors are not
            return self.domain.round_all(super().compute_adjugate())
        return adjugate.expand_cofactors(self.row_count, self.compute_cofactor)

    # Least squares and orthogonality

    @cached_property
    def qr_system(self) -> least_squares.AugmentedSystem | None:
        is_square = self.row_count == self.column_count
        return None if is_square else least_squares.factor_full_rank(self.rows, self.domain)

    def solve_least_squares(self, targets: Columns | None) -> Columns:
        if self.qr_system and (solutions := self.qr_system.solve(targets)):
            return solutions
        if not (self.qr_system or self.small_inverse or self.has_exact_entries):
            least_squares.check_row_scaling(self.rows, self.rank, self.domain)
        return super().solve_least_squares(targets)

    def solve_normal_equations(self, targets: Columns | None) -> Columns:
        rows, domain = self.rows, self.domain
        is_rank_deficient = self.rank < min(self.row_count, self.column_count)
        if is_rank_deficient and (
            solutions := least_squares.solve_by_svd(rows, self.rank, targets, domain)
        ):
            return solutions
        if not domain.is_complex and domain.are_exact(rows):
            exact_targets = targets and convert_to_stored_values(targets, domain)[0]
            return domain.round_all(self.exact_solver.solve_least_squares(exact_targets))
        if targets and all(is_rational(entry) for row in rows for entry in row):
            # 1/3 has no finite expansion, so solve exactly for the real and the imaginary parts.
            parts = [[z.real for z in b] for b in targets] + [[z.imag for z in b] for b in targets]
            exact_parts: Columns = [list(map(convert_to_fraction, part)) for part in parts]
            x = create_exact_solver(rows).solve_least_squares(exact_parts)
            return domain.round_all(
                [a + b * IMAGINARY_UNIT for a, b in zip(*pair)]
                for pair in zip(x, x[len(targets) :])
            )
        return least_squares.solve_extended(rows, self.basis, targets, domain)

    def orthogonalize(self, *, normalize: bool) -> Columns:
        columns = self.select_columns(self.basis.pivots)
        return columns and factorizations.orthogonalize(columns, self.domain, normalize=normalize)

    def project_on_columns(self) -> Rows:
        """Return Q Q^T."""
        q = transpose(
            factorizations.orthogonalize(transpose(self.rows), self.domain, normalize=True)
        )
        return multiply_matrices(q, list(map(self.domain.conjugate, q)), self.domain)

    # Factorizations and matrix functions

    def factor_lu(self) -> lu.LUFactors:
        return factorizations.factor_lu(self.rows, self.domain)

    def factor_cholesky(self) -> Rows | None:
        if (rows := find_symmetric_part(self.rows, self.domain)) is None:
            return None
        lower, has_significant_pivots = factorizations.factor_cholesky(rows, self.domain)
        if not has_significant_pivots and self.has_exact_entries:
            factors = self.exact_solver.factor_ldlt()
            return factorizations.convert_ldlt_to_cholesky(factors, self.domain)
        return (
            lower
            if lower and (has_significant_pivots or self.create_solver(rows).rank == len(rows))
            else None
        )

    def factor_ldlt(self) -> ldlt.LDLTFactors | None:
        if (rows := find_symmetric_part(self.rows, self.domain)) is None:
            return None
        solver = self.create_solver(rows)
        return factorizations.factor_ldlt(rows, self.domain, lambda: solver.basis.pivots)

    def compute_characteristic_polynomial(self) -> Vector:
        """Its sums cancel heavily, so compute it exactly and round each coefficient once."""
        if self.domain.is_complex:
            coefficients = compute_complex_characteristic_polynomial(self.rows)
        else:
            coefficients = self.exact_solver.compute_characteristic_polynomial()
        return flatten(self.domain.round_all([value] for value in coefficients))

    def compute_power(self, exponent: int) -> Rows:
        if exponent < -1 and self.rank == self.row_count:
            return matrix_functions.compute_power(self.rows, exponent, self.domain)
        return super().compute_power(exponent)

    def compute_positive_power(self, exponent: int) -> Rows:
        if exponent > 1 and self.domain.are_finite(flatten(self.rows)):
            return matrix_functions.compute_power(self.rows, exponent, self.domain)
        return super().compute_positive_power(exponent)
