"""Elimination in small integers, for ``pivoting="integer"``."""

from typing import Any

from matrices.algorithms.integer_reduction import (
    create_integer_pivot,
    reduce_downwards,
    reduce_upwards,
)
from matrices.errors import OperandError
from matrices.exact_sums import clear_denominators
from matrices.explain.operations import Divide, Scale
from matrices.explain.recording import EliminationRecorder, SolverRecorder
from matrices.protocols import Columns, Rows, Scalar
from matrices.scalars.domain import Domain

# Sentinel column indices: each groups its steps under one arrow.
_SCALING_COLUMN = -2
_PREPARATION_COLUMN = -3


class IntegerRecorder(EliminationRecorder):
    def __init__(self, rows: Rows, targets: Columns, domain: Domain) -> None:
        if not domain.is_rational:
            raise OperandError(
                f'pivoting="integer" needs ints or Fractions, not {domain.name}; '
                "for floats or Decimals, call exact() first"
            )
        super().__init__(rows, targets, domain, domain)

    def run_echelon(self, *, stop_at_free_column: bool = False) -> list[int]:
        self._stop_at_free_column = stop_at_free_column
        rows: Rows[Any] = self.rows
        for index, (integers, scale) in enumerate(list(map(clear_denominators, rows))):
            rows[index] = integers
            if scale > 1:
                self._reason = "" if self._pending_steps else "Clear the fractions."
                self._record_step(Scale(index, scale))
        pivots = reduce_downwards(rows, self._select_pivot, self)
        self._flush_steps()
        return pivots

    def run_gauss_jordan(self, *, stop_at_free_column: bool = False) -> list[int]:
        pivots = self.run_echelon(stop_at_free_column=stop_at_free_column)
        if not (stop_at_free_column and self._has_free_column):
            self._reason = "Now work upwards from the last pivot." if pivots[1:] else ""
            reduce_upwards(self.rows, pivots, self)
            self._flush_steps()
        return pivots

    def record_division(self, row: int, pivot: Any) -> None:
        self._column, is_multiplication = _SCALING_COLUMN, abs(pivot.numerator) == 1
        self._record_step(
            Scale(row, pivot.numerator * pivot.denominator)
            if is_multiplication
            else Divide(row, pivot)
        )

    def record_subtraction(self, row: int, factor: Scalar, source: int, column: int) -> None:
        if self._column != _PREPARATION_COLUMN:
            self._column = column
        super().record_subtraction(row, factor, source, column)

    def _apply_pivot_rule(self, rows: Rows, start: int, column: int) -> int | None:
        self._column = _PREPARATION_COLUMN
        self._reason = (
            f"No entry left in column {column + 1} divides the others, so make one that does."
        )
        row = create_integer_pivot(rows, start, column, self)
        self._reason, self._column = "", column
        return row


def create_manual_recorder(rows: Rows, targets: Columns, domain: Domain) -> EliminationRecorder:
    """Return the recorder whose steps are the easiest to follow by hand."""
    return (IntegerRecorder if domain.is_rational else SolverRecorder)(rows, targets, domain)
