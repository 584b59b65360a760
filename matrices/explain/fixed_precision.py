"""Elimination with the pivot rule and the precision that the caller chooses, and no correction."""

from decimal import ROUND_HALF_UP, Decimal
from typing import cast

from matrices import inputs
from matrices.algorithms import lu
from matrices.errors import DomainError, OperandError
from matrices.explain.integer_pivoting import IntegerRecorder
from matrices.explain.operations import Divide
from matrices.explain.prose import format_sentence
from matrices.explain.recording import EliminationRecorder, SolverRecorder
from matrices.factorizations import LU
from matrices.grid import ArrayLike
from matrices.kernels import flatten, get_diagonal, transpose
from matrices.matrix import Matrix
from matrices.protocols import Columns, Rows, Scalar, Vector
from matrices.scalars.conversion import convert_to_printed_value, promote
from matrices.scalars.decimals import ExtendedDomain
from matrices.scalars.domain import Domain
from matrices.scalars.exceptions import TranslatedExceptions

MAX_FIXED_PRECISION_DIGITS = 50


def create_recorder(
    rows: Rows,
    targets: Columns,
    domain: Domain,
    pivoting: str | None,
    digits: int | None,
    *,
    is_lu: bool = False,
) -> EliminationRecorder:
    if pivoting is None and digits is None:
        return SolverRecorder(rows, targets, domain, is_lu=is_lu)
    if pivoting == "integer":
        if digits is not None:
            raise DomainError('pivoting="integer" is exact, so it takes no digits')
        return IntegerRecorder(rows, targets, domain)
    pivoting = "partial" if pivoting is None else pivoting
    return FixedPrecisionRecorder(rows, targets, domain, pivoting, digits)


class CalculatorDomain(ExtendedDomain):
    """Decimals that are rounded after every operation, with ties away from zero."""

    def __init__(self, digits: int) -> None:
        super().__init__(digits)
        self.context.rounding = ROUND_HALF_UP

    def convert(self, value: object) -> Scalar:
        """Round the value as it is typed: 2.675 is a tie, although the nearest float is not."""
        return self.round_vector([convert_to_printed_value(value)])[0]

    def round_vector(self, values: Vector) -> Vector:
        """Write 10000, where Decimal would print 1.00E+4."""
        rounded_values = cast(list[Decimal], super().round_vector(values))
        return [Decimal(f"{z:f}") if 0 <= z.adjusted() < 12 else z for z in rounded_values]


class FixedPrecisionRecorder(EliminationRecorder):
    def __init__(
        self, rows: Rows, targets: Columns, domain: Domain, pivoting: str, digits: int | None
    ) -> None:
        if pivoting not in ("none", "partial"):
            raise DomainError(
                f'pivoting must be "none", "partial" or "integer", not {pivoting!r:.60}'
            )
        if pivoting == "partial" and not hasattr(domain.zero, "__abs__"):
            raise OperandError(f"a {domain.name} has no absolute value to pivot or round by")
        if digits is not None:
            digits = inputs.require_integer(digits, "digits")
            if not 1 <= digits <= MAX_FIXED_PRECISION_DIGITS:
                raise DomainError(
                    f"digits must be from 1 to {MAX_FIXED_PRECISION_DIGITS}, not {digits}"
                )
            if not domain.is_numeric or domain.is_complex:
                raise OperandError("only real numbers can be rounded to a number of digits")
            domain = CalculatorDomain(digits)
        super().__init__(rows, targets, domain, domain)
        self.pivoting = pivoting
        if digits is not None:
            self.rounding_notes = []
            count = f"{digits} significant digits" if digits > 1 else "1 significant digit"
            self.opening.append(
                format_sentence(f"Each entry, and each result on the way, is rounded to {count}.")
            )

    def record_division(self, row: int, pivot: Scalar) -> None:
        if not self.domain.is_rounded:
            super().record_division(row, pivot)
        elif pivot != 1:
            self._record_step(Divide(row, pivot))

    def _apply_pivot_rule(self, rows: Rows, start: int, column: int) -> int | None:
        if self.pivoting == "partial":
            return self._select_largest_pivot(rows, start, column)
        nonzero_rows = (i for i in range(start, len(rows)) if rows[i][column] != self.domain.zero)
        selected_row = next(nonzero_rows, None)
        self._explain_swap(start, selected_row, column)
        return selected_row

    def compute_determinant(self, factors: lu.LUFactors) -> Scalar:
        if len(factors.pivots) < self.column_count:
            return self.domain.zero
        with self.domain.use_precision():
            product = lu.multiply_pivots(get_diagonal(factors.upper), factors.order, self.domain)
        return self.round_values([product])[0]


class FixedPrecisionLU(LU[Matrix]):
    """Factors in fixed precision. ``solve`` substitutes in the same arithmetic."""

    def __init__(self, matrix: Matrix, factors: lu.LUFactors, domain: Domain) -> None:
        self._matrix, self._factors, self._domain = matrix, factors, domain
        self.order = factors.order
        self.lower = Matrix(domain.round_all(factors.lower))
        self.upper = Matrix(domain.round_all(factors.upper[: self.lower.columns()]))

    def __reduce__(self) -> tuple[object, ...]:
        return FixedPrecisionLU, (self._matrix, self._factors, self._domain)

    def solve(self, b: ArrayLike) -> Matrix | None:
        """Substitute for ``b``, or return None after a zero pivot. The matrix must be square."""
        self._matrix._require_square("factors to substitute in")
        targets = transpose(self._matrix._convert_right_hand_side(b)._get_finite_rows()[0])
        if len(self._factors.pivots) < self._matrix.rows():
            return None
        domain = self._domain
        if promote(flatten(targets))[0].is_complex and not domain.is_complex:
            raise OperandError("b must be real, because these factors are")
        with TranslatedExceptions([domain.zero], *targets), domain.use_precision():
            solutions = [lu.solve_lu(self._factors, b, domain) for b in domain.convert_all(targets)]
        return Matrix.from_columns(domain.round_all(solutions))
