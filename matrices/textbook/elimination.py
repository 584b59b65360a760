"""LU factorization with any pivot rule, and Cholesky factorization."""

from collections.abc import Callable

from matrices import inputs
from matrices.algorithms import cholesky, lu
from matrices.algorithms.pivoting import (
    CompletePivoting,
    PivotRule,
    ScaledPivoting,
    find_largest,
    require_pivots,
    select_diagonal,
)
from matrices.algorithms.substitution import substitute_back, substitute_forward
from matrices.errors import DivisionByZeroError, DomainError
from matrices.explain.operations import Operation, Subtract, Swap
from matrices.explain.prose import format_sentence
from matrices.explain.worked import Step
from matrices.kernels import copy_rows, flatten
from matrices.limits import check_size
from matrices.matrix import Matrix
from matrices.protocols import Real, Rows, Scalar, StepLog, Vector
from matrices.scalars.domain import Domain
from matrices.scalars.rationals import INTEGER
from matrices.textbook.factors import Factors
from matrices.textbook.problem import Problem, select_option
from matrices.textbook.steps import LogFactory, create_result, create_step

_PIVOT_RULES: dict[str, Callable[[Rows], PivotRule]] = {
    "partial": lambda rows: find_largest,
    "none": lambda rows: select_diagonal,
    "scaled": ScaledPivoting,
    "complete": CompletePivoting,
}


class LU(Factors[Matrix, Matrix, Matrix, Matrix]):
    """``row_permutation @ m @ column_permutation == lower @ upper``, up to rounding.

    ``growth_factor`` is the largest magnitude in ``upper``, over the largest in m.
    """

    _fields = ("row_permutation", "column_permutation", "lower", "upper")
    _factor_names = ("lower", "upper")
    row_permutation: Matrix
    column_permutation: Matrix
    lower: Matrix
    upper: Matrix
    growth_factor: Real
    _row_order: list[int]
    _column_order: list[int]

    def _substitute(self, factors: list[Rows], b: Vector, domain: Domain) -> Vector:
        self._problem.require_square("solve")
        y = lu.solve_lu(lu.LUFactors(self._row_order, factors[0], factors[1], []), b, domain)
        return [entry for _, entry in sorted(zip(self._column_order, y))]


def factor_lu(m: Matrix, pivoting: str | PivotRule = "partial") -> LU:
    """Factor ``m`` by Gaussian elimination. Raises DivisionByZeroError for a pivot of exactly zero.

    ``pivoting`` is "partial", "none", "scaled", "complete", or a function ``(rows, start, column)``
    that returns the index of the pivot row, from ``start`` down.

    >>> print(factor_lu(Matrix([[1, 2], [3, 4]])).steps)
    A = [ 1  2 ]
        [ 3  4 ]
    <BLANKLINE>
    R1 <-> R2
    [ 3  4 ]
    [ 1  2 ]
    <BLANKLINE>
    R2 <- R2 - (1/3) R1
    [ 3    4 ]
    [ 0  2/3 ]
    """
    problem = Problem(m)
    check_size(max(m.shape), max(m.shape))  # for the permutations
    if callable(pivoting):
        name, create_rule = "LU", _wrap_user_rule(pivoting)
    else:
        name = f"LU, pivoting: {pivoting}"
        create_rule = select_option(_PIVOT_RULES, pivoting, "pivoting")

    def run_loop(create_log: LogFactory) -> LU:
        rule = create_rule(problem.rows)
        order, lower, upper, pivots = run_elimination(
            problem.rows, problem.domain, rule, create_log
        )
        column_order = getattr(rule, "column_order", list(range(problem.column_count)))
        result = LU(
            _create_permutation(order),
            _create_permutation(column_order).T,
            problem.create_matrix(lower),
            problem.create_matrix(upper[: len(pivots)]),
        )
        result.growth_factor = max(map(abs, flatten(upper))) / max(map(abs, flatten(problem.rows)))
        result._row_order, result._column_order = order, column_order
        return result

    return create_result(name, problem, run_loop)


def run_elimination(
    rows: Rows, domain: Domain, rule: PivotRule, create_log: LogFactory
) -> lu.LUFactors:
    rows = copy_rows(rows)

    def describe_operation(create_operation: Callable[[], Operation], column: int) -> Step:
        step = Step(create_operation(), Matrix._from_row_lists(rows))
        step._column = column
        return step

    def describe_column_swap(column: int, other: int) -> Step:
        return create_step(f"Swap columns {column + 1} and {other + 1}.", "A", rows)

    if isinstance(rule, CompletePivoting):
        rule.log = create_log(describe_column_swap)
    log = create_log(describe_operation)
    return lu.factor_lu(rows, domain, require_pivots(rule), _OperationLog(log) if log else None)


class _OperationLog:
    """An operation is created only for a step that is kept."""

    def __init__(self, log: StepLog) -> None:
        self._log = log

    def record_swap(self, row: int, other: int) -> None:
        if row != other:
            self._log(lambda: Swap(row, other), row)

    def record_division(self, row: int, pivot: Scalar) -> None:
        """LU factorization divides no row."""

    def record_subtraction(self, row: int, factor: Scalar, source: int, column: int) -> None:
        self._log(lambda: Subtract(row, factor, source, column), column)


def _create_permutation(order: list[int]) -> Matrix:
    identity = INTEGER.create_identity(len(order))
    return Matrix._from_row_lists([identity[index] for index in order])


def _wrap_user_rule(rule: PivotRule) -> Callable[[Rows], PivotRule]:
    """Call ``rule`` once for each column, so that the steps repeat even a random choice."""
    pivot_row_by_column: dict[int, int | None] = {}

    def select_pivot(rows: Rows, start: int, column: int) -> int | None:
        if column not in pivot_row_by_column:
            if (row := rule(copy_rows(rows), start, column)) is not None:
                row = inputs.require_integer(row, "the result of the pivot rule")
                if not start <= row < len(rows):
                    problem = f"a row from {start} to {len(rows) - 1}, not {row}"
                    raise DomainError(f"the pivot rule must return {problem}")
            pivot_row_by_column[column] = row
        return pivot_row_by_column[column]

    return lambda rows: select_pivot


class Cholesky(Factors[Matrix]):
    """``lower @ lower.T == m``, up to rounding."""

    _fields = _factor_names = ("lower",)
    lower: Matrix

    def _substitute(self, factors: list[Rows], b: Vector, domain: Domain) -> Vector:
        y = substitute_forward(factors[0], b, domain)
        return substitute_back(domain.conjugate_transpose(factors[0]), y, domain)


def factor_cholesky(m: Matrix) -> Cholesky:
    """Factor the symmetric matrix ``m``, one row of L at a time.

    Raises DomainError if a pivot is negative, and DivisionByZeroError if one is exactly zero.

    >>> print(factor_cholesky(Matrix([[4, 2], [2, 10]])).lower)
    [ 2  0 ]
    [ 1  3 ]
    """
    problem = Problem(m, needs_root=True)
    problem.require_symmetric("Cholesky factorization")
    size, domain = problem.row_count, problem.domain

    def describe_row(lower: Rows, new_row: Vector, pivot: Real) -> Step:
        reason = format_sentence(f"Row {len(lower) + 1} ends in the root of the pivot $%$.", pivot)
        rows = [*lower, [*new_row, domain.sqrt(pivot)], *[[]] * (size - len(lower) - 1)]
        return create_step(reason, "L", [row + [domain.zero] * (size - len(row)) for row in rows])

    def check_pivot(lower: Rows, new_row: Vector, pivot: Real) -> None:
        if not pivot > 0:
            error_type = DomainError if pivot else DivisionByZeroError
            raise error_type(
                f"the pivot of row {len(lower) + 1} is {pivot}, so the matrix is not positive "
                "definite in this arithmetic"
            )

    def run_loop(create_log: LogFactory) -> Cholesky:
        log = create_log(describe_row) or check_pivot
        return Cholesky(
            problem.create_matrix(cholesky.factor_cholesky(problem.rows, domain, log) or [])
        )

    return create_result("Cholesky", problem, run_loop)
