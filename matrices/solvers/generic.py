"""The solver for an exact field, such as Surds or the integers modulo a prime."""

import math
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Self

from matrices.accuracy import factorizations, matrix_functions, singular_values
from matrices.accuracy.precision import escalate_precision
from matrices.accuracy.rank import Basis
from matrices.accuracy.symmetry import find_symmetric_part
from matrices.algorithms import adjugate, berkowitz, gauss_jordan, ldlt, least_squares, lu, power
from matrices.algorithms.echelon import (
    EchelonForm,
    find_free_columns,
    read_echelon_form,
    scatter_values,
)
from matrices.algorithms.gram_schmidt import orthogonalize_columns
from matrices.algorithms.pivoting import PivotRule, find_first_nonzero
from matrices.algorithms.product import multiply_matrices
from matrices.algorithms.svd import SVDFactors
from matrices.errors import DivisionByZeroError, DomainError, OperandError
from matrices.kernels import copy_rows, flatten, get_diagonal, select_submatrix, transpose
from matrices.limits import check_size
from matrices.protocols import Columns, Rows, Scalar, Vector
from matrices.scalars.domain import Domain
from matrices.scalars.exceptions import raise_translated, require_no_overflow
from matrices.scalars.floats import get_native_domain, get_result_domain
from matrices.scalars.rationals import is_rational, simplify_fraction
from matrices.scalars.surd import Surd


class Solver(AbstractContextManager["Solver"]):
    """Every operation on one matrix. Its factors are cached, so all results agree on the rank.

    As a context manager, it translates the exceptions that the entries raise.
    """

    def __init__(self, rows: Rows, domain: Domain, tolerance: float | None = None) -> None:
        self.rows, self.domain, self.tolerance = rows, domain, tolerance
        self.row_count, self.column_count = len(rows), len(rows[0])

    def __exit__(self, error_type: object, error: BaseException | None, traceback: object) -> None:
        if error is not None:
            raise_translated(error, flatten(self.rows))

    def create_solver(self, rows: Rows) -> Self:
        """Return a solver for another matrix in the same domain."""
        return type(self)(rows, self.domain, self.tolerance)

    # Elimination

    def create_pivot_rule(self) -> PivotRule:
        """Return the rule for one elimination."""
        return find_first_nonzero

    def select_step_domain(self) -> Domain:
        """Return the domain in which plain row operations reproduce this solver's results."""
        return self.domain

    @cached_property
    def factors(self) -> lu.LUFactors:
        return lu.factor_lu(copy_rows(self.rows), self.domain, self.create_pivot_rule())

    @cached_property
    def basis(self) -> Basis:
        order, _, _, pivots = self.factors
        return Basis(order[: len(pivots)], pivots, pivots)

    @property
    def rank(self) -> int:
        return len(self.basis.pivots)

    def compute_echelon_form(self) -> EchelonForm:
        rows, columns = list(self.rows), range(self.column_count)
        pivots = gauss_jordan.reduce_rows(rows, columns, self.domain, self.create_pivot_rule())
        return read_echelon_form(rows, pivots)

    def compute_null_space(self) -> Columns:
        echelon_form = self.compute_echelon_form()
        check_size(self.column_count, max(len(echelon_form.coordinates), 1))
        return echelon_form.build_null_space(self.domain)

    def solve(self, targets: Columns) -> Columns | None:
        """Return the x with A x = b for each b, or None unless each has exactly one."""
        return self.find_solutions(targets) if self.rank == self.column_count else None

    def find_solutions(self, targets: Columns) -> Columns | None:
        """Return one x with A x = b for each b, or None if some b has none."""
        factors = self.factors.select_pivot_block()
        solutions = self.expand_solutions([lu.solve_lu(factors, b, self.domain) for b in targets])
        # The pivot rows determine x. Each other row either agrees with it or contradicts it.
        is_consistent = all(
            self.are_equal(self.domain.dot(self.rows[row], x), b[row])
            for x, b in zip(solutions, targets)
            for row in self.factors.order[self.rank :]
        )
        return solutions if is_consistent else None

    def expand_solutions(self, solutions: Columns) -> Columns:
        """Insert a zero for each unknown outside the basis."""
        indices = self.basis.column_indices
        return [scatter_values(x, indices, self.column_count, self.domain) for x in solutions]

    def are_equal(self, first: Scalar, second: Scalar) -> bool:
        return first == second

    def invert(self) -> Rows | None:
        return gauss_jordan.invert_matrix(self.rows, self.domain, self.create_pivot_rule())

    def compute_determinant(self) -> Scalar:
        order, _, upper, _ = self.factors
        return lu.multiply_pivots(get_diagonal(upper), order, self.domain)

    def compute_minor(self, row: int, column: int) -> Scalar:
        rows = adjugate.delete_row_and_column(self.rows, row, column)
        return self.create_solver(rows).compute_determinant() if rows else self.domain.one

    def compute_cofactor(self, row: int, column: int) -> Scalar:
        minor = self.compute_minor(row, column)
        return self.domain.zero - minor if (row + column) % 2 else minor

    def compute_adjugate(self) -> Rows:
        size = self.row_count
        if inverse := self.invert():
            determinant = self.compute_determinant()
            return [[determinant * entry for entry in row] for row in inverse]
        if self.rank < size - 1:
            return [[self.domain.zero] * size for _ in self.rows]
        transpose_solver = self.create_solver(transpose(self.rows))
        if (
            transpose_solver.rank != self.rank
        ):  # possible for floats at the boundary of another rank
            return adjugate.expand_cofactors(size, self.compute_cofactor)
        # A adj(A) = adj(A) A = 0, so adj(A) is a null vector of A times one of A^T. Each has a 1
        # at its free index, so the cofactor at those indices is the remaining factor.
        [row], [column] = (
            find_free_columns(s.basis.pivots, size) for s in (transpose_solver, self)
        )
        [left], [right] = transpose_solver.compute_null_space(), self.compute_null_space()
        cofactor = self.compute_cofactor(row, column)
        return [[cofactor * a * b for b in left] for a in right]

    # Least squares and orthogonality

    def solve_least_squares(self, targets: Columns | None) -> Columns:
        """Return one solution for each target. None stands for the identity."""
        if targets and not self.domain.has_absolute_value and self.find_solutions(targets) is None:
            raise DomainError(
                f"the system is inconsistent, and a {self.domain.name} has no absolute value by "
                "which one residual is smaller than another"
            )
        if self.rank == 0:
            return [[self.domain.zero] * self.column_count for _ in targets or self.rows]
        if self.rank == self.row_count == self.column_count:
            return (self.solve(targets) if targets else transpose(self.invert() or [])) or []
        return self.solve_normal_equations(targets)

    def solve_normal_equations(self, targets: Columns | None) -> Columns:
        def solve_system(gram: Rows, right_hand_sides: Columns) -> Columns:
            if (solutions := self.create_solver(gram).solve(right_hand_sides)) is None:
                raise create_zero_norm_error("least squares")
            return solutions

        row_indices, column_indices, _ = self.basis
        return least_squares.solve_normal_equations(
            self.rows, row_indices, column_indices, targets, solve_system, self.domain.field
        )

    def select_columns(self, indices: list[int]) -> Columns:
        return [[row[index] for row in self.rows] for index in indices]

    def orthogonalize(self, *, normalize: bool) -> Columns:
        """Apply Gram-Schmidt to the pivot columns."""
        try:
            vectors, _ = orthogonalize_columns(self.select_columns(self.basis.pivots), self.domain)
        except ZeroDivisionError:
            raise create_zero_norm_error("Gram-Schmidt") from None
        vectors = list(map(self.normalize_vector, vectors)) if normalize else vectors
        return [list(map(simplify_fraction, vector)) for vector in vectors]

    def normalize_vector(self, vector: Vector) -> Vector:
        squared_norm = self.domain.dot(self.domain.conjugate(vector), vector)
        if not is_rational(squared_norm):
            raise OperandError(
                f"the squared norm is the {type(squared_norm).__name__} {squared_norm!s:.60}, and "
                "only a fraction has an exact square root; use floats, or normalize=False"
            )
        return self.domain.normalize(vector, Surd.sqrt(squared_norm))

    def compute_projection(self) -> Rows:
        """Return C C^+, where C holds the independent columns."""
        if self.rank == self.row_count:
            return self.domain.create_identity(self.row_count)
        if self.rank == 0:
            return [[self.domain.zero] * self.row_count for _ in self.rows]
        rows = select_submatrix(self.rows, range(self.row_count), self.basis.column_indices)
        return self.create_solver(rows).project_on_columns()

    def project_on_columns(self) -> Rows:
        return multiply_matrices(self.rows, self.solve_least_squares(None), self.domain.field)

    # Factorizations

    def factor_lu(self) -> lu.LUFactors:
        return self.factors

    def factor_qr(self, count: int) -> tuple[Columns, Columns]:
        """Return the first ``count`` columns of Q, and the columns of R."""
        return factorizations.factor_qr(transpose(self.rows), count, self.domain)

    def factor_cholesky(self) -> Rows | None:
        """Factor in floats. If a pivot is near its rounding error, test definiteness exactly."""
        self.domain.require_numeric()
        if find_symmetric_part(self.rows, self.domain) is None:
            return None
        lower, has_significant_pivots = factorizations.factor_cholesky(self.rows, self.domain)
        if has_significant_pivots:
            return lower
        return factorizations.convert_ldlt_to_cholesky(self.factor_ldlt(), self.domain)

    def factor_ldlt(self) -> ldlt.LDLTFactors | None:
        if find_symmetric_part(self.rows, self.domain) is None:
            return None
        return ldlt.factor_ldlt(self.rows, self.domain, self.is_zero_column)

    def is_zero_column(self, column: Vector) -> bool:
        return all(map(self.domain.is_zero, column))

    def compute_svd(self, *, with_vectors: bool, full: bool = False) -> SVDFactors:
        columns, native_domain = transpose(self.rows), get_native_domain(self.domain)
        u, values, v = singular_values.compute_svd(columns, self.domain, with_vectors=with_vectors)
        if full:
            u, v = (factorizations.complete_basis(basis, native_domain) for basis in (u, v))
        return SVDFactors(u, values, v)

    # Norms and matrix functions

    def compute_frobenius_norm(self) -> Scalar:
        domain, entries = get_result_domain(self.domain), flatten(self.rows)
        norm = escalate_precision(
            lambda working: (
                (rows := working.try_convert([entries])) and working.compute_norm(*rows)
            ),
            domain,
        )
        return domain.get_real_part(*domain.round_vector([norm]))

    def compute_max_sum(self, vectors: Columns) -> Scalar:
        """Return the largest sum of magnitudes: the 1-norm for columns, the max-norm for rows."""
        sums = [self.domain.add_all(list(map(abs, vector))) for vector in vectors]
        require_no_overflow(sums, self.domain)
        return max(map(self.domain.get_real_part, sums))

    def compute_condition_number(self) -> float:
        self.domain.require_numeric()
        if self.rank < min(self.row_count, self.column_count):
            return math.inf
        return singular_values.compute_condition_number(transpose(self.rows), self.domain)

    def compute_characteristic_polynomial(self) -> Vector:
        coefficients = berkowitz.compute_characteristic_polynomial(self.rows, self.domain)
        return [self.domain.one, *coefficients]

    def compute_power(self, exponent: int) -> Rows:
        if exponent == 0:
            return self.domain.create_identity(self.row_count)
        if exponent > 0:
            return self.compute_positive_power(exponent)
        if (inverse := self.invert()) is None:
            raise DivisionByZeroError("a singular matrix has no negative powers")
        return self.create_solver(inverse).compute_positive_power(-exponent)

    def compute_positive_power(self, exponent: int) -> Rows:
        return power.compute_power(self.rows, exponent, self.domain)

    def compute_exponential(self) -> Rows:
        return matrix_functions.compute_exponential(self.rows, self.domain)

    def find_special_values(self) -> Vector:
        """Return the values of the parameter at which the rank drops."""
        if not self.domain.is_numeric:
            raise OperandError(f"special values need a Parameter, not a {self.domain.name}")
        return []


def create_zero_norm_error(operation: str) -> DomainError:
    return DomainError(
        f"{operation} is not defined here: in this number type, a nonzero vector has length zero"
    )
