"""The solvers for a user's number type and for SymPy's expressions. Both must recognize zero.

In a field, such as GF(256), ``==`` decides that. Three kinds of type need more:

    rings, such as the integers modulo 26   a pivot must have a reciprocal
    types that round                        a pivot may be only rounding error
    SymPy's expressions                     zero may be unsimplified, or depend on a symbol

Where zero cannot be recognized, a solver uses a formula without pivots, or raises DomainError.
"""

from collections.abc import Iterable
from contextlib import suppress

from matrices.algorithms import adjugate, berkowitz, cholesky, ldlt
from matrices.algorithms.pivoting import PivotRule
from matrices.algorithms.product import multiply_matrices
from matrices.errors import DomainError, OperandError
from matrices.kernels import transpose
from matrices.protocols import Columns, Rows, Scalar, Vector
from matrices.scalars.sympy_adapter import SympyDomain
from matrices.scalars.user import UserDomain
from matrices.solvers.square_root import SquareRootSolver


class NoPivotError(DomainError):
    """A column is not zero, but none of its entries is certainly a valid divisor."""


class UserSolver(SquareRootSolver):
    domain: UserDomain

    def __init__(self, rows: Rows, domain: UserDomain, tolerance: float | None = None) -> None:
        super().__init__(rows, domain, tolerance)
        with self:
            if not domain.is_commutative:
                raise OperandError(f"this needs a * b == b * a, which fails for {domain.name}")

    # Recognizing zero

    def decide_zero(self, value: Scalar) -> bool | None:
        """Return whether ``value`` is zero, or None if that is unknown."""
        return self.domain.is_zero(value)

    def is_identically_zero(self, value: Scalar) -> bool:
        return self.domain.is_zero(value)

    def describe_undecided(self, value: Scalar) -> str:
        return (
            f"a {self.domain.name} rounds, and the remaining entry may be rounding error; "
            "use floats, Decimals or Fractions, whose rounding is known"
        )

    def is_negligible(self, value: Scalar, others: Iterable[Scalar]) -> bool:
        """Return whether |value| < sqrt(epsilon) |other| for one of ``others``, without ``<``."""
        sqrt_epsilon, zero = self.domain.sqrt_epsilon, self.domain.zero
        return sqrt_epsilon is not None and any(
            other + value * sqrt_epsilon == other != zero for other in others
        )

    def has_cancelled(self, value: Scalar, row: int, column: int) -> bool:
        """Return whether ``value``, which remains at this index, may be only rounding error."""
        return (
            self.is_negligible(value, self.rows[row])
            and self.is_negligible(value, (other[column] for other in self.rows))
            and value != self.rows[row][column]
        )

    def has_reciprocal(self, value: Scalar) -> bool:
        one = self.domain.one
        try:
            return self.domain.sqrt_epsilon is not None or bool(one / value * value == one)
        except Exception:  # each library has its own exception for a zero divisor
            return False

    def are_equal(self, first: Scalar, second: Scalar) -> bool:
        is_zero = self.decide_zero(difference := first - second)
        if is_zero is None or (not is_zero and self.is_negligible(difference, [first])):
            raise DomainError(self.describe_undecided(difference))
        return is_zero

    def is_zero_column(self, column: Vector) -> bool:
        """LDL^T divides by the first entry of ``column``, unless that is zero."""
        index, pivot = self.row_count - len(column), column[0]
        if self.is_identically_zero(pivot):
            column[0] = self.domain.zero
        elif self.is_negligible(pivot, column) or self.has_cancelled(pivot, index, index):
            raise DomainError(self.describe_undecided(pivot))
        return all(map(self.is_identically_zero, column))

    # Elimination

    def create_pivot_rule(self) -> PivotRule:
        if not self.domain.has_equality:
            raise OperandError(f"elimination needs == on {self.domain.name}, to recognize zero")
        order = list(range(self.row_count))  # the original index of each row

        def select_pivot(rows: Rows, start: int, column: int) -> int | None:
            candidates, reason = list(range(start, len(rows))), ""
            with suppress(TypeError):  # not every type has magnitudes to compare
                candidates = sorted(candidates, key=lambda i: abs(rows[i][column]), reverse=True)
            for row in candidates:
                entry, others = rows[row][column], (other[column] for other in rows[start:])
                if (is_zero := self.decide_zero(entry)) or self.is_negligible(entry, others):
                    continue
                if is_zero is None or self.has_cancelled(entry, order[row], column):
                    reason = self.describe_undecided(entry)
                elif self.has_reciprocal(entry):
                    order[start], order[row] = order[row], order[start]
                    return row
                else:
                    reason = f"{entry!s:.60} is not zero, but has no reciprocal"
            if reason:
                raise NoPivotError(f"column {column} has no reliable pivot: {reason}")
            for row in candidates:
                rows[row] = [*rows[row][:column], self.domain.zero, *rows[row][column + 1 :]]
            return None

        return select_pivot

    def can_eliminate(self) -> bool:
        with suppress(NoPivotError):
            return self.domain.has_equality and bool(self.factors)
        return False

    def compute_determinant(self) -> Scalar:
        if self.domain.sqrt_epsilon is not None or self.can_eliminate():
            return super().compute_determinant()
        return berkowitz.compute_determinant(self.rows, self.domain)

    def compute_adjugate(self) -> Rows:
        if self.can_eliminate() and self.rank == self.row_count:
            return super().compute_adjugate()
        return adjugate.apply_cayley_hamilton(self.rows, self.domain)

    def invert(self) -> Rows | None:
        try:
            return super().invert()
        except NoPivotError:
            if self.domain.sqrt_epsilon is not None:
                raise
        # The adjugate over the determinant is the inverse wherever one exists.
        determinant = berkowitz.compute_determinant(self.rows, self.domain)
        if not hasattr(determinant, "__truediv__"):
            raise OperandError(f"an inverse needs / on {self.domain.name}")
        if self.is_identically_zero(determinant) or not self.has_reciprocal(determinant):
            return None
        rows = adjugate.apply_cayley_hamilton(self.rows, self.domain)
        return [[entry / determinant for entry in row] for row in rows]

    def solve(self, targets: Columns) -> Columns | None:
        try:
            return super().solve(targets)
        except NoPivotError:
            if self.row_count != self.column_count or not (inverse := self.invert()):
                raise
            return multiply_matrices(targets, inverse, self.domain)

    # Operations that use the type's own square root

    def factor_cholesky(self) -> Rows | None:
        return cholesky.factor_cholesky(self.rows, self.domain) if self.is_hermitian() else None

    def factor_ldlt(self) -> ldlt.LDLTFactors | None:
        return super().factor_ldlt() if self.is_hermitian() else None

    def is_hermitian(self) -> bool:
        return self.rows == self.domain.conjugate_transpose(self.rows)


class SympySolver(UserSolver):
    domain: SympyDomain

    def decide_zero(self, value: Scalar) -> bool | None:
        return self.domain.decide_zero(value)

    def is_identically_zero(self, value: Scalar) -> bool:
        if (is_zero := self.domain.decide_identically_zero(value)) is None:
            raise NoPivotError(f"SymPy cannot decide whether {value!s:.60} is zero")
        return is_zero

    def describe_undecided(self, value: Scalar) -> str:
        return f"the result depends on whether {value!s:.60} is zero"

    def has_reciprocal(self, value: Scalar) -> bool:
        return True

    def can_eliminate(self) -> bool:
        """Division would leave unsimplified quotients, which hide the roots of a determinant."""
        return False

    def is_hermitian(self) -> bool:
        is_hermitian = super().is_hermitian()
        if not is_hermitian and self.domain.has_symbols() and self.rows == transpose(self.rows):
            raise DomainError("this depends on whether its symbols are real; use real=True")
        return is_hermitian
