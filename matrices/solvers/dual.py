"""The solver for numbers that carry derivatives. It applies derivative rules to whole matrices.

Split A into its primal values A0 and the rest, D = A - A0, and likewise b into b0 and db. The
primal solver gives x0 and the inverse of A0 at full accuracy. Then A x = b becomes

    x = x0 + inverse(A0) (db - D x)

D has no primal value, so each iteration of this equation gains one order of derivative. Likewise
det A = det A0 * det(I + inverse(A0) D), and the last matrix has the identity as its primal value.

Factorizations have no such rule. They run the textbook loop, and need a well-conditioned matrix.
"""

from collections.abc import Callable
from functools import cached_property
from operator import add, sub

from matrices.accuracy.condition import factor_equilibrated
from matrices.accuracy.matrix_functions import count_halvings
from matrices.accuracy.rank import Basis
from matrices.accuracy.singular_values import compute_condition_number
from matrices.algorithms import adjugate, berkowitz, cholesky, ldlt, lu
from matrices.algorithms.echelon import EchelonForm, find_free_columns
from matrices.algorithms.exponential import scale_and_square
from matrices.algorithms.pivoting import PivotRule, find_first_nonzero, find_largest
from matrices.algorithms.product import multiply_matrices
from matrices.errors import DomainError, RangeError
from matrices.kernels import flatten, get_diagonal, select_submatrix, split_rows, transpose
from matrices.protocols import Columns, Rows, Scalar, Vector, Vectors
from matrices.scalars.conversion import promote_system
from matrices.scalars.dual import count_levels, get_primal_value
from matrices.scalars.floats import FLOAT
from matrices.solvers.floating import FloatingSolver
from matrices.solvers.generic import Solver
from matrices.solvers.rational import RationalSolver
from matrices.solvers.square_root import SquareRootSolver

MAX_CONDITION = 1e9  # of a matrix whose derivatives come from a textbook loop in floats


class DualSolver(SquareRootSolver):
    # Primal values

    @cached_property
    def primal_solver(self) -> Solver:
        return self.create_primal_system([])[0]

    def create_primal_system(self, targets: Columns) -> tuple[Solver, Columns]:
        """Return the solver and the targets without derivatives, in the domain of both."""
        entries, right_hand_sides = (
            list(map(get_primal_value, flatten(z))) for z in (self.rows, targets)
        )
        domain, entries, right_hand_sides = promote_system(entries, right_hand_sides or [0])
        solver_type = RationalSolver if domain.is_rational else FloatingSolver
        solver = solver_type(split_rows(entries, self.column_count), domain, self.tolerance)
        return solver, split_rows(right_hand_sides, self.row_count) if targets else []

    @cached_property
    def basis(self) -> Basis:
        return self.primal_solver.basis

    @cached_property
    def primal_inverse(self) -> Columns:
        """The inverse or the pseudo-inverse of A0. Only the second depends on the row units."""
        if self.row_count == self.column_count and (rows := self.primal_solver.invert()):
            return transpose(rows)
        return self.primal_solver.solve_least_squares(None)

    # Derivative rules

    def differentiate_solutions(self, primal_solutions: Columns, targets: Columns) -> Columns:
        """Attach derivatives to the least-squares solutions, for independent columns."""
        domain, rows, perturbation = self.domain, self.rows, remove_primal_values(self.rows)
        inverse_columns = domain.convert_all(self.primal_inverse)
        x = x0 = domain.convert_all(primal_solutions)
        db = remove_primal_values(targets)
        for _ in range(count_levels(flatten(rows + targets))):
            right_hand_sides = combine_vectors(sub, db, multiply_matrices(x, perturbation, domain))
            if self.row_count > self.column_count:
                # The normal equations add a term for the residual r: inverse(A0)^T D^T r.
                residuals = combine_vectors(sub, targets, multiply_matrices(x, rows, domain))
                gradients = multiply_matrices(residuals, transpose(perturbation), domain)
                terms = multiply_matrices(gradients, inverse_columns, domain)
                right_hand_sides = combine_vectors(add, right_hand_sides, terms)
            x = combine_vectors(
                add, x0, multiply_matrices(right_hand_sides, transpose(inverse_columns), domain)
            )
        return x

    def solve_submatrix(self, columns: list[int], solutions: Columns, targets: Columns) -> Columns:
        """Differentiate ``solutions`` of the basis rows, for the unknowns ``columns``."""
        if not (columns and targets):
            return [[] for _ in targets]
        rows = self.basis.row_indices
        solver = self.create_solver(select_submatrix(self.rows, rows, columns))
        return solver.differentiate_solutions(solutions, [[b[i] for i in rows] for b in targets])

    def find_solutions(self, targets: Columns) -> Columns | None:
        primal_solver, primal_targets = self.create_primal_system(targets)
        if (solutions := primal_solver.find_solutions(primal_targets)) is None:
            return None
        columns = self.basis.column_indices
        solutions = [[x[column] for column in columns] for x in solutions]
        return self.expand_solutions(self.solve_submatrix(columns, solutions, targets))

    def compute_echelon_form(self) -> EchelonForm:
        pivots, coordinates = self.primal_solver.compute_echelon_form()
        targets = self.select_columns(find_free_columns(pivots, self.column_count))
        return EchelonForm(pivots, self.solve_submatrix(pivots, coordinates, targets))

    def invert(self) -> Rows | None:
        if self.rank < self.row_count:
            return None
        identity = self.domain.create_identity(self.row_count)
        return transpose(self.differentiate_solutions(self.primal_inverse, identity))

    def solve_least_squares(self, targets: Columns | None) -> Columns:
        if self.rank < min(self.row_count, self.column_count):
            raise create_discontinuity_error("the least-squares solution")
        if self.row_count < self.column_count:
            inverse_rows = self.create_solver(transpose(self.rows)).solve_least_squares(None)
            if targets is None:
                return transpose(inverse_rows)
            return multiply_matrices(targets, inverse_rows, self.domain)
        primal_solver, primal_targets = self.create_primal_system(targets or [])
        solutions = primal_solver.solve_least_squares(primal_targets or None)
        identity = self.domain.create_identity
        return self.differentiate_solutions(solutions, targets or identity(self.row_count))

    def compute_determinant(self) -> Scalar:
        domain, size = self.domain, self.row_count
        if self.rank < size:
            return self.compute_singular_determinant()
        if count_levels(flatten(self.rows)) > 1:  # the terms of higher derivatives cancel
            self.require_well_conditioned()
        inverse = domain.convert_all(transpose(self.primal_inverse))
        product = multiply_matrices(inverse, transpose(remove_primal_values(self.rows)), domain)
        rows = combine_vectors(add, domain.create_identity(size), product)
        order, _, upper, _ = lu.factor_lu(rows, domain, find_first_nonzero)
        determinant_ratio = lu.multiply_pivots(get_diagonal(upper), order, domain)
        return determinant_ratio * self.primal_solver.compute_determinant()

    def compute_singular_determinant(self) -> Scalar:
        """Return det(B) det(S), for the basis submatrix B and its Schur complement S.

        The primal value of S is zero, so its determinant must be computed without division.
        """
        domain, (rows, columns, _) = self.domain, self.basis
        other_rows, other_columns = (find_free_columns(z, self.row_count) for z in (rows, columns))
        schur_complement = select_submatrix(self.rows, other_rows, other_columns)
        determinant = domain.one
        if rows:
            solver = self.create_solver(select_submatrix(self.rows, rows, columns))
            solutions = solver.solve(transpose(select_submatrix(self.rows, rows, other_columns)))
            lower_left = select_submatrix(self.rows, other_rows, columns)
            product = multiply_matrices(lower_left, solutions or [], domain)
            schur_complement = combine_vectors(sub, schur_complement, product)
            determinant = solver.compute_determinant()
        determinant *= berkowitz.compute_determinant(remove_primal_values(schur_complement), domain)
        has_odd_parity = lu.is_odd_permutation(rows + other_rows) != lu.is_odd_permutation(
            columns + other_columns
        )
        return domain.zero - determinant if has_odd_parity else determinant

    def compute_adjugate(self) -> Rows:
        """The derivative of det(A) inverse(A) cancels unless A is well conditioned."""
        if self.rank == self.row_count and self.is_well_conditioned():
            return super().compute_adjugate()
        return adjugate.expand_cofactors(self.row_count, self.compute_cofactor)

    def compute_projection(self) -> Rows:
        if self.rank < min(self.row_count, self.column_count):
            raise create_discontinuity_error("the projection")
        return super().compute_projection()

    # Textbook loops

    def create_pivot_rule(self) -> PivotRule:
        rule = find_first_nonzero if self.primal_solver.domain.is_rational else find_largest
        pivots = self.basis.pivots
        return lambda rows, start, column: rule(rows, start, column) if column in pivots else None

    def factor_lu(self) -> lu.LUFactors:
        self.require_leading_pivots("LU")
        self.require_well_conditioned()
        return self.factors

    def factor_qr(self, count: int) -> tuple[Columns, Columns]:
        self.require_independent_columns("QR")
        return super().factor_qr(count)

    def orthogonalize(self, *, normalize: bool) -> Columns:
        if normalize or self.primal_solver.domain.is_rounded:
            self.require_independent_columns("Gram-Schmidt")
        self.require_leading_pivots("Gram-Schmidt")
        return super().orthogonalize(normalize=normalize)

    def factor_cholesky(self) -> Rows | None:
        if self.primal_solver.factor_cholesky() is None:
            return None
        require_condition(self.estimate_condition())
        return cholesky.factor_cholesky(self.compute_symmetric_part(), self.domain)

    def factor_ldlt(self) -> ldlt.LDLTFactors | None:
        if (factors := self.primal_solver.factor_ldlt()) is None:
            return None
        if not all(factors[1]):
            raise create_discontinuity_error("LDL^T")
        self.require_well_conditioned()
        return ldlt.factor_ldlt(self.compute_symmetric_part(), self.domain, self.is_zero_column)

    def compute_symmetric_part(self) -> Rows:
        """Share each derivative evenly between the two triangles."""
        sums = combine_vectors(add, self.rows, transpose(self.rows))
        return [[entry / 2 for entry in row] for row in sums]

    def compute_characteristic_polynomial(self) -> Vector:
        """A coefficient may be nearly zero by chance, so its neighbours also set its scale."""
        coefficients = super().compute_characteristic_polynomial()
        expected = self.primal_solver.compute_characteristic_polynomial()
        scales = list(map(abs, expected))
        for k in range(1, len(scales)):
            if k + 1 < len(scales):
                scale = min(scales[k - 1], scales[k + 1])
            else:  # the last has one neighbour, so continue the ratio of the two before it
                scale = scales[-2] * scales[-2] / scales[-3] if k > 1 and scales[-3] else 0
            if expected[k]:
                check_primal_values([[coefficients[k]]], [[expected[k]]], scale)
        return coefficients

    def compute_positive_power(self, exponent: int) -> Rows:
        expected = self.primal_solver.compute_positive_power(exponent)
        return check_primal_values(super().compute_positive_power(exponent), expected)

    def compute_exponential(self) -> Rows:
        expected = self.primal_solver.compute_exponential()
        halving_count = count_halvings(self.primal_solver.rows)
        *_, (_, result) = scale_and_square(self.rows, halving_count, self.domain)
        return check_primal_values(result, expected)

    # Conditions for the textbook loops

    def require_leading_pivots(self, operation: str) -> None:
        if self.basis.pivots != list(range(min(self.row_count, self.column_count))):
            raise create_discontinuity_error(operation)

    def require_independent_columns(self, operation: str) -> None:
        self.require_leading_pivots(operation)
        columns = FLOAT.round_all(self.primal_solver.select_columns(self.basis.pivots))
        require_condition(compute_condition_number(list(map(FLOAT.normalize, columns)), FLOAT))

    def estimate_condition(self) -> float:
        """Return the condition estimate of the primal values, times their growth factor."""
        factors = factor_equilibrated(self.primal_solver.rows, FLOAT)
        return float(factors.condition) if factors else float("inf")

    def is_well_conditioned(self) -> bool:
        return self.primal_solver.domain.is_rational or self.estimate_condition() <= MAX_CONDITION

    def require_well_conditioned(self) -> None:
        if not self.is_well_conditioned():
            require_condition(self.estimate_condition())


def remove_primal_values(vectors: Vectors) -> Vectors:
    return [[entry - get_primal_value(entry) for entry in vector] for vector in vectors]


def combine_vectors(
    operation: Callable[[Scalar, Scalar], Scalar], left: Vectors, right: Vectors
) -> Vectors:
    return [list(map(operation, first, second)) for first, second in zip(left, right)]


def require_condition(condition: float) -> None:
    if condition > MAX_CONDITION:
        raise RangeError(
            f"the condition estimate {condition:.0e} exceeds {MAX_CONDITION:.0e}, the limit for "
            "this derivative in floats; use Fractions, as from .exact()"
        )


def check_primal_values(result: Vectors, expected: Vectors, min_scale: float = 0) -> Vectors:
    """Return ``result``, if its primal values have eight digits of the largest expected value."""
    tolerance = max([min_scale, *map(abs, flatten(expected))]) / 10**8
    errors = map(sub, map(get_primal_value, flatten(result)), flatten(expected))
    if not all(abs(error) <= tolerance for error in errors):
        raise RangeError(
            "rounding leaves this derivative fewer than 8 digits in floats; use Fractions, as "
            "from .exact()"
        )
    return result


def create_discontinuity_error(operation: str) -> DomainError:
    return DomainError(
        f"{operation} has no derivative at this matrix: it is discontinuous where columns are "
        "dependent"
    )
