"""A worked solution and its steps."""

from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any, NamedTuple, overload

from matrices.errors import LimitError, OperandError
from matrices.explain import layout
from matrices.explain.layout import Arrow, Item
from matrices.explain.operations import Operation, Statement
from matrices.explain.prose import Block, Text, format_math, format_sentence
from matrices.matrix import Matrix
from matrices.scalars.conversion import BUILT_IN_TYPES
from matrices.scalars.domain import Domain
from matrices.scalars.exceptions import TranslatedExceptions
from matrices.scalars.modular import ModularDomain

MAX_EXPLAINED_SIZE = 20  # rows, and columns; a 20 x 20 inverse already takes 400 steps


class Renderable:
    """The base class of what renders as text, LaTeX and HTML."""

    def _list_items(self) -> list[Item]:
        raise NotImplementedError

    def __str__(self) -> str:
        return layout.render_text(self._list_items())

    def latex(self) -> str:
        """Paragraphs and displays for the body of a document. No package is needed."""
        return layout.render_latex(self._list_items())

    def _repr_html_(self) -> str:
        return layout.render_html(self._list_items())


class _StepFields(NamedTuple):
    operation: Operation
    matrix: Matrix
    reason: str = ""


class Step(Renderable, _StepFields):
    """An ``operation``, the ``matrix`` after it, and the ``reason`` where one is needed."""

    _column: int | None = None  # the pivot column of this step
    _display: Text | None = None  # rendered instead of the matrix

    def _list_items(self) -> list[Item]:
        operation, matrix, reason = self
        items: list[Item] = [format_sentence("%", reason)] if reason else []
        if isinstance(operation, Statement):
            return [*items, operation.display] if operation.display else items
        display = self._display or format_math("%", matrix)
        return [*items, Arrow([operation.format_formula()], display, self._column)]


class Steps(Renderable, list[Step]):
    """A slice of a worked solution."""

    def _list_items(self) -> list[Item]:
        return [item for step in self for item in step._list_items()]


class WorkedSolution(Renderable, Sequence[Step]):
    """The ``steps`` from the matrix ``start``, and the method's own ``result``.

    The statement ``opening`` comes before them, and ``ending`` after. Only a system with a
    parameter has ``cases``.
    """

    def __init__(
        self,
        opening: Sequence[Block],
        start: Matrix,
        steps: Iterable[Step],
        ending: Sequence[Block],
        result: Any,
    ) -> None:
        self.start, self.steps, self.result = start, Steps(steps), result
        self._opening, self._ending = list(opening), list(ending)
        self.cases: list[Case] = []

    @property
    def conclusion(self) -> str:
        """The closing statement, as plain text."""
        return "\n".join(map(layout.render_unwrapped, self._ending))

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> Steps: ...
    def __getitem__(self, index: int | slice) -> Step | Steps:
        return Steps(self.steps[index]) if isinstance(index, slice) else self.steps[index]

    def __len__(self) -> int:
        return len(self.steps)

    def _list_items(self) -> list[Item]:
        if self.cases:  # the general case comes first, because the others derive from it
            *special_cases, general_case = self.cases
            return [
                item for case in (general_case, *special_cases) for item in case._list_items()
            ] + [*self._ending]
        return [*self._opening, *self.steps._list_items(), *self._ending]

    __repr__ = Renderable.__str__


class Case(WorkedSolution):
    """A system at one ``value`` of its parameter, or at every other if that is None.

    ``opening``, ``start``, ``steps`` and ``ending`` are as in ``WorkedSolution``. Its ``result`` is
    what ``Matrix.solutions`` gives.
    """

    value: object


class SolutionBuilder:
    """A worked solution under construction, for a matrix called A."""

    def __init__(self, start: Matrix, domain: Domain, *premises: Text) -> None:
        self.start, self.domain = start.clone(), domain
        self.opening: list[Block] = [
            *describe_modulus(domain),
            list(premises) or [format_math("A = %", start)],
        ]
        self.steps: list[Step] = []
        # The mark of a conjugate transpose.
        self.adjoint_symbol = "^H" if domain.is_complex else "^T"

    def add_statement(self, reason: str, *display: Text, matrix: Matrix | None = None) -> None:
        if matrix is None:
            matrix = self.steps[-1].matrix if self.steps else self.start
        self.steps.append(Step(Statement(list(display), matrix), matrix, reason))

    def finish(self, result: object, *ending: Block) -> WorkedSolution:
        ending = (*describe_rounding(self.domain), *ending)
        return WorkedSolution(self.opening, self.start, self.steps, ending, result)


def describe_modulus(domain: Domain) -> list[Block]:
    if isinstance(domain, ModularDomain):
        return [format_sentence("All arithmetic is modulo $%$.", domain.modulus)]
    return []


def describe_rounding(domain: Domain) -> list[Block]:
    if domain.is_rounded and type(domain.zero) in BUILT_IN_TYPES:
        return [
            format_sentence(
                "These numbers are rounded. For working in fractions, call exact() on them."
            )
        ]
    return []


def translate_exceptions[**P](solve: Callable[P, WorkedSolution]) -> Callable[P, WorkedSolution]:
    """Make ``solve`` raise only this library's errors, whatever the entries raise."""

    @wraps(solve)
    def call_with_translated_exceptions(*arguments: P.args, **options: P.kwargs) -> WorkedSolution:
        values = *arguments, *options.values()
        with TranslatedExceptions(*(z._entries for z in values if isinstance(z, Matrix))):
            return solve(*arguments, **options)

    return call_with_translated_exceptions


def require_max_size(matrix: Matrix, max_size: int = MAX_EXPLAINED_SIZE) -> Matrix:
    if not isinstance(matrix, Matrix):
        raise OperandError(f"explain takes a Matrix, not a {type(matrix).__name__}")
    if max(matrix.shape) > max_size:
        raise LimitError(
            f"a {matrix._format_shape()} matrix is too large to explain this way: "
            f"the limit is {max_size} x {max_size}"
        )
    return matrix


def explain_nonsquare_matrix(matrix: Matrix, result_name: str) -> WorkedSolution:
    ending = format_sentence(
        f"The matrix is {matrix._format_shape()}, not square, so it has no {result_name}."
    )
    return WorkedSolution([[format_math("%", matrix)]], matrix.clone(), [], [ending], None)
