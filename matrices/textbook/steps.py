"""The steps of a result. They are computed lazily, by running its loop again."""

from collections.abc import Callable, Container, Sequence
from functools import cached_property
from typing import Any, overload

from matrices.explain import worked
from matrices.explain.layout import Item
from matrices.explain.operations import Statement
from matrices.explain.prose import Text, format_math, format_sentence
from matrices.explain.worked import Renderable, Step
from matrices.matrix import Matrix
from matrices.protocols import Rows, StepLog, Vector
from matrices.results import CompoundResult
from matrices.scalars.domain import Domain
from matrices.textbook.problem import Problem

# Given a function from the state of a loop to its Step: the log to pass to that loop, if any.
type LogFactory = Callable[[Callable[..., Step]], StepLog | None]

MAX_PRINTED_STEPS = 30
_EDGE_STEP_COUNT = 5  # printed at each end of a longer sequence
_MAX_CACHED_ENTRIES = 400_000  # of the matrices of the steps that one run keeps
_MIN_STEP_ENTRIES = 1000  # the text of a step takes as much memory as these


class Recording:
    """It runs the loop again for the steps that are requested, and caches only those."""

    def __init__(
        self, problem: Problem, run_loop: Callable[[LogFactory], object], max_step_entries: int
    ) -> None:
        self.problem, self._run_loop = problem, run_loop
        self.capacity = max(_MAX_CACHED_ENTRIES // max_step_entries, 1)
        self.cached_steps: dict[int, Step] = {}

    @cached_property
    def step_count(self) -> int:
        return self._record_steps(range(self.capacity))

    def select_steps(
        self, indices: Sequence[int], prefetched_indices: Sequence[int] = ()
    ) -> list[Step]:
        if not all(index in self.cached_steps for index in indices):
            self._record_steps({*indices, *prefetched_indices})
        return [self.cached_steps[index] for index in indices]

    def _record_steps(self, indices: Container[int]) -> int:
        steps, count = {}, 0

        def create_log(describe_step: Callable[..., Step]) -> StepLog:
            def record_step(*state: Any) -> None:
                nonlocal count
                if count in indices:
                    steps[count] = describe_step(*state)
                count += 1

            return record_step

        with self.problem.use_arithmetic():
            self._run_loop(create_log)
        self.cached_steps = steps
        return count


class Steps(Renderable, Sequence[Step]):
    """Each step has a ``matrix``, a ``reason`` and an ``operation``, as in a worked solution."""

    def __init__(self, recording: Recording, selection: range | None = None) -> None:
        self._recording, self._selection = recording, selection

    @property
    def start(self) -> Matrix:
        """The matrix before the first step."""
        return self._recording.problem.create_matrix(self._recording.problem.rows)

    @property
    def _indices(self) -> range:
        return range(self._recording.step_count) if self._selection is None else self._selection

    def __len__(self) -> int:
        return len(self._indices)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> Steps: ...
    def __getitem__(self, index: int | slice) -> Step | Steps:
        if isinstance(index, slice):
            return Steps(self._recording, self._indices[index])
        capacity, index = self._recording.capacity, range(len(self))[index]
        prefetched_indices = self._indices[index - index % capacity :][:capacity]
        return self._recording.select_steps([self._indices[index]], prefetched_indices)[0]

    def __reduce__(self) -> tuple[object, ...]:
        return worked.Steps, (list(self),)

    def _list_items(self) -> list[Item]:
        indices, select_steps = self._indices, self._recording.select_steps
        items: list[Item] = [[format_math("A = %", self.start)]] if self._selection is None else []
        if len(indices) <= MAX_PRINTED_STEPS:
            steps = worked.Steps(select_steps(indices))
            return items + (steps._list_items() or [format_sentence("There are no steps.")])
        count = _EDGE_STEP_COUNT
        edge_steps = select_steps([*indices[:count], *indices[-count:]])
        hidden_count = len(indices) - 2 * count
        omission_notice = (
            f"({hidden_count:,} more steps. A slice of up to {MAX_PRINTED_STEPS} prints in full.)"
        )
        first, last = (
            worked.Steps(part)._list_items() for part in (edge_steps[:count], edge_steps[count:])
        )
        return [*items, *first, format_sentence(omission_notice), *last]

    __repr__ = Renderable.__str__


class Result[*Ts](CompoundResult[*Ts]):
    """The parts of a result, with its ``steps`` and the name of its ``algorithm``."""

    steps: Steps
    algorithm: str
    _problem: Problem


def create_result[R: Result[*tuple[Any, ...]]](
    algorithm: str, problem: Problem, run_loop: Callable[[LogFactory], R], max_step_entries: int = 0
) -> R:
    """Call ``run_loop`` with no log, and attach lazy ``steps`` that rerun it with one."""
    with problem.use_arithmetic():
        result = run_loop(lambda describe_step: None)
    max_step_entries = max(
        max_step_entries, problem.row_count * problem.column_count, _MIN_STEP_ENTRIES
    )
    result.steps = Steps(Recording(problem, run_loop, max_step_entries))
    result.algorithm, result._problem = algorithm, problem
    return result


def create_step(reason: Text | str, name: str, rows: Rows, *, is_transposed: bool = False) -> Step:
    """Return a step that shows ``rows`` under this ``name``. A column may be shown as a row."""
    displayed_matrix: Matrix = Matrix._from_row_lists(rows)
    matrix = displayed_matrix.T if is_transposed else displayed_matrix
    return Step(Statement([format_math(f"{name} = %", displayed_matrix)], matrix), matrix, reason)


def build_band(
    domain: Domain[Any],
    diagonal: Vector[Any],
    superdiagonal: Vector[Any],
    *,
    is_symmetric: bool = False,
) -> Rows:
    """Return the rows of an upper bidiagonal matrix, or of a symmetric tridiagonal one."""
    rows = [[domain.zero] * len(diagonal) for _ in diagonal]
    for index, entry in enumerate(diagonal):
        rows[index][index] = entry
    for index, entry in enumerate(superdiagonal):
        rows[index][index + 1] = entry
        rows[index + 1][index] = entry if is_symmetric else domain.zero
    return rows
