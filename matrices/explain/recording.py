"""Recording of an elimination: each row operation, and the rows that it leaves."""

from dataclasses import replace
from typing import cast

from matrices.accuracy.condition import compute_row_scales
from matrices.accuracy.precision import select_working_domain
from matrices.algorithms import lu
from matrices.algorithms.euclid import create_pivot
from matrices.algorithms.gauss_jordan import augment_rows, reduce_rows
from matrices.algorithms.pivoting import find_largest
from matrices.explain.operations import Discard, Divide, Operation, Scale, Subtract, Swap
from matrices.explain.prose import Block, format_math, format_sentence
from matrices.explain.worked import Step, WorkedSolution, describe_modulus, describe_rounding
from matrices.kernels import copy_rows, flatten, transpose
from matrices.matrix import Matrix
from matrices.parameter import Parameter
from matrices.protocols import Columns, Rows, Scalar, Vector
from matrices.scalars.conversion import convert_to_stored_values
from matrices.scalars.domain import Domain
from matrices.scalars.modular import Modular
from matrices.scalars.rounded import WorkingDomain
from matrices.solvers.selection import create_solver


class EliminationRecorder:
    """Runs the loops of ``algorithms/`` on [rows | targets], and records their row operations.

    The loops compute in the ``working`` domain, and the steps are rounded to ``domain``.
    """

    def __init__(self, rows: Rows, targets: Columns, domain: Domain, working: Domain) -> None:
        self.domain, self.working, self.column_count = domain, working, len(rows[0])
        self.separator = self.column_count if targets else 0
        rows = augment_rows(rows, transpose(targets)) if targets else rows
        self.start = self._create_matrix(domain.convert_all(rows))
        if working.is_rational:  # in Fractions, as by hand
            self.rows, _ = convert_to_stored_values(rows, working)
        else:
            self.rows = working.convert_all(rows)
        self.opening, self.rounding_notes = describe_modulus(domain), describe_rounding(domain)
        self.steps: list[Step] = []
        self._reason, self._column = "", -1
        self._stop_at_free_column = self._has_free_column = self._must_divide = False
        self._pending_steps: list[tuple[Operation, Rows, str, int]] = []

    @property
    def matrix(self) -> Matrix:
        return self.steps[-1].matrix if self.steps else self.start

    def set_separator(self, separator: int) -> None:
        """Show the separator of an augmented matrix after this many columns, or none for 0."""
        self.separator = self.start._separator = separator

    def run_gauss_jordan(self, *, stop_at_free_column: bool = False) -> list[int]:
        self._stop_at_free_column, self._must_divide = stop_at_free_column, True
        with self.working.use_precision():
            columns = range(self.column_count)
            pivots = reduce_rows(self.rows, columns, self.working, self._select_pivot, self)
        self._flush_steps()
        return pivots

    def run_lu(self, *, stop_at_free_column: bool = False) -> lu.LUFactors:
        self._stop_at_free_column = stop_at_free_column
        with self.working.use_precision():
            factors = lu.factor_lu(self.rows, self.working, self._select_pivot, self)
        self._flush_steps()
        return factors

    def run_echelon(self, *, stop_at_free_column: bool = False) -> list[int]:
        return self.run_lu(stop_at_free_column=stop_at_free_column).pivots

    def finish(self, result: object, *ending: Block) -> WorkedSolution:
        opening = [*self.opening, [format_math("%", self.start)]]
        return WorkedSolution(
            opening, self.start, self.steps, [*self.rounding_notes, *ending], result
        )

    # Callbacks of the loops

    def record_swap(self, row: int, other: int) -> None:
        if row != other:
            self._record_step(Swap(row, other))

    def record_division(self, row: int, pivot: Scalar) -> None:
        if pivot != self.working.one:
            reciprocal = self.working.one / pivot
            if isinstance(pivot, Modular):
                template = "To divide by $%$, multiply by $%$: their product is 1."
                self._reason = format_sentence(template, pivot, reciprocal)
            self._record_step(Scale(row, reciprocal))

    def record_subtraction(self, row: int, factor: Scalar, source: int, column: int) -> None:
        if factor != self.working.zero:
            cleared_column = column if self.domain.is_rounded else None
            self._record_step(Subtract(row, factor, source, cleared_column))

    def _select_pivot(self, rows: Rows, start: int, column: int) -> int | None:
        self._reason, self._column = "", column
        if column >= self.column_count or (self._has_free_column and self._stop_at_free_column):
            return None
        selected_row = self._apply_pivot_rule(rows, start, column)
        self._has_free_column |= selected_row is None
        return selected_row

    def _apply_pivot_rule(self, rows: Rows, start: int, column: int) -> int | None:
        raise NotImplementedError

    def _select_largest_pivot(self, rows: Rows, start: int, column: int) -> int | None:
        if (selected_row := find_largest(rows, start, column)) is not None:
            self._reason = format_sentence(
                f"The pivot of column {column + 1} is $%$ in $R{selected_row + 1}$: "
                "the largest entry left, so that no multiplier is large.",
                *self.round_values([rows[selected_row][column]]),
            )
        return selected_row

    def _explain_swap(self, start: int, selected_row: int | None, column: int) -> None:
        if selected_row not in (start, None) and self.rows[start][column] == self.working.zero:
            self._reason = f"A zero cannot be the pivot of column {column + 1}."

    # Storing the steps

    def _record_step(self, operation: Operation) -> None:
        self._pending_steps.append((operation, copy_rows(self.rows), self._reason, self._column))
        self._reason = ""

    def _flush_steps(self) -> None:
        """Round the recorded steps to the caller's domain, outside the working precision."""
        for operation, rows, reason, column in self._pending_steps:
            if isinstance(operation, (Scale, Subtract)):
                operation = replace(operation, factor=self.round_values([operation.factor])[0])
            elif isinstance(operation, Divide):
                operation = replace(operation, divisor=self.round_values([operation.divisor])[0])
            step = Step(operation, self._create_matrix(list(map(self.round_values, rows))), reason)
            step._column = column
            self.steps.append(step)
        self._pending_steps.clear()

    def _create_matrix(self, rows: Rows) -> Matrix:
        return Matrix._from_values(flatten(rows), len(rows[0]), self.separator)

    def round_values(self, values: Vector) -> Vector:
        return self.domain.round_vector(values)


class SolverRecorder(EliminationRecorder):
    """Uses the pivots, the scales and the precision of the matrix's solver.

    With ``is_lu``, rows are not scaled and any nonzero pivot is accepted, as in ``Matrix.lu``.
    """

    def __init__(
        self, rows: Rows, targets: Columns, domain: Domain, *, is_lu: bool = False
    ) -> None:
        self.is_lu, self.solver = is_lu, create_solver(rows, domain)
        self.pivot_rule = self.solver.create_pivot_rule()
        needs_working_domain = is_lu and domain.is_rounded
        working = (
            select_working_domain(domain)
            if needs_working_domain
            else self.solver.select_step_domain()
        )
        super().__init__(rows, targets, domain, working)
        if isinstance(working, WorkingDomain) and not is_lu:
            with working.use_precision():
                self._equilibrate_rows(working)

    def discard_column(self, row: int, column: int) -> None:
        self._record_discard(row, column)
        self._flush_steps()

    def _apply_pivot_rule(self, rows: Rows, start: int, column: int) -> int | None:
        if not self.domain.is_field:
            return self._create_unit_pivot(rows, start, column)
        if self.domain.is_rounded:
            if self.is_lu or column in self.solver.basis.pivots:
                return self._select_largest_pivot(rows, start, column)
            self._record_discard(start, column)
            return None
        selected_row = self.pivot_rule(rows, start, column)
        self._explain_swap(start, selected_row, column)
        if selected_row is not None and isinstance(pivot := rows[selected_row][column], Parameter):
            if pivot.numerator.degree:
                template = f"The pivot of column {column + 1} is $%$. Suppose that it is not 0."
                self._reason = format_sentence(template, pivot)
            elif selected_row != start:
                self._reason = f"Take a pivot for column {column + 1} that is never 0."
        return selected_row

    def _create_unit_pivot(self, rows: Rows, start: int, column: int) -> int | None:
        self._reason = (
            f"No entry left in column {column + 1} can be divided by, so subtract rows from one "
            "another, as in Euclid's algorithm."
        )
        row = create_pivot(rows, start, column, self)
        is_unit = row is not None and cast(Modular, rows[row][column]).is_unit
        self._reason = "Take a pivot that can be divided by." if is_unit and row != start else ""
        return row if is_unit or not self._must_divide else None

    def _equilibrate_rows(self, working: WorkingDomain) -> None:
        scales = compute_row_scales([row[: self.column_count] for row in self.rows], working)
        if set(scales) != {1}:
            self._reason = (
                "The rows differ much in size, so scale each to a length near 1. "
                "Then their entries compete fairly to be the pivot."
            )
            for row, scale in enumerate(scales):
                if scale != 1:
                    self.rows[row] = [entry * scale for entry in self.rows[row]]
                    self._record_step(Scale(row, scale))

    def _record_discard(self, row: int, column: int) -> None:
        if self.domain.is_rounded and any(entries[column] for entries in self.rows[row:]):
            self._reason = f"What is left of column {column + 1} is within rounding error of zero."
            operation = Discard(row, column)
            operation.apply_to_rows(self.rows)
            self._record_step(operation)
