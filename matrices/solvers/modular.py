"""The solver modulo a composite number, where determinants and inverses exist, but no rank."""

from functools import cached_property
from typing import NoReturn, cast

from matrices.algorithms import adjugate, lu
from matrices.algorithms.echelon import EchelonForm
from matrices.algorithms.euclid import create_pivot
from matrices.algorithms.pivoting import PivotRule
from matrices.algorithms.product import multiply_matrices
from matrices.errors import DomainError
from matrices.kernels import copy_rows, get_diagonal
from matrices.protocols import Columns, Rows, Scalar
from matrices.scalars.modular import Modular, ModularDomain
from matrices.solvers.generic import Solver


class CompositeModularSolver(Solver):
    domain: ModularDomain

    def create_pivot_rule(self) -> PivotRule:
        return create_unit_pivot

    @cached_property
    def factors(self) -> lu.LUFactors:
        reject_composite_modulus(self.domain)

    def compute_echelon_form(self) -> EchelonForm:
        reject_composite_modulus(self.domain)

    def solve(self, targets: Columns) -> Columns | None:
        """Without an inverse, A x = 0 for some nonzero x, so no solution is unique."""
        if self.row_count != self.column_count:
            reject_composite_modulus(self.domain)
        inverse = self.invert()
        return inverse and multiply_matrices(targets, inverse, self.domain)

    def compute_determinant(self) -> Scalar:
        order, _, upper, _ = lu.factor_lu(copy_rows(self.rows), self.domain, create_pivot)
        determinant: Scalar = lu.multiply_pivots(get_diagonal(upper), order, self.domain)
        return determinant

    def compute_adjugate(self) -> Rows:
        return adjugate.apply_cayley_hamilton(self.rows, self.domain)


def create_unit_pivot(rows: Rows, start: int, column: int) -> int | None:
    row = create_pivot(rows, start, column)
    return row if row is not None and cast(Modular, rows[row][column]).is_unit else None


def reject_composite_modulus(domain: ModularDomain) -> NoReturn:
    raise DomainError(
        f"this operation needs a prime modulus: modulo {domain.modulus}, some nonzero residues "
        "have no reciprocal. determinant, adjugate, inverse and a square solve are still defined"
    )
