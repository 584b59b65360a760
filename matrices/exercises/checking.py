"""A student's row reduction: the first wrong step, and the row operations of each right one."""

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from itertools import pairwise

from matrices import inputs
from matrices.errors import DomainError, LimitError, OperandError, ShapeError
from matrices.exercises.row_operations import find_operations, measure_complexity
from matrices.explain.caveats import describe_poles
from matrices.explain.formulas import format_indices
from matrices.explain.layout import Item
from matrices.explain.operations import Operation, Scale, Subtract
from matrices.explain.prose import Text, format_sentence, join_texts
from matrices.explain.worked import Renderable
from matrices.kernels import flatten
from matrices.matrix import Matrix
from matrices.scalars.rationals import divide, simplify_fraction

MAX_CHECKED_SIZE = 10  # rows; there may be twice as many columns
MAX_CHECKED_MATRICES = 200


class ReductionReport(Renderable):
    """The result of ``check_reduction``.

    ``first_error`` is the index of the first matrix that is not row equivalent to its predecessor,
    and ``message`` describes the error. ``operations[i]`` turns matrix i into matrix i + 1, for
    each step before that one. ``is_reduced`` says whether the last matrix is in reduced row echelon
    form.
    """

    def __init__(
        self,
        first_error: int | None,
        is_reduced: bool,
        message: Text,
        operations: list[list[Operation]],
    ) -> None:
        self.first_error, self.is_reduced, self.message = first_error, is_reduced, message
        self.operations = operations

    def _list_items(self) -> list[Item]:
        steps = [
            format_sentence(f"Step {number}: %", _format_operations(operations))
            for number, operations in enumerate(self.operations, 1)
        ]
        return [*steps, self.message]

    __repr__ = Renderable.__str__


def check_reduction(
    matrices: Iterable[Matrix | str | Iterable[Iterable[object]]],
) -> ReductionReport:
    """Check that each of the ``matrices`` is row equivalent to the one before it.

    Each is a Matrix, its rows, or text for ``Matrix.parse``. Floats count as the decimals that they
    print as. Raises ShapeError if the shapes differ, and OperandError for rounded entries.

    >>> report = check_reduction(["1 2; 3 4", "1 2; 0 -2", "1 2; 0 1"])
    >>> report.first_error, report.is_reduced, str(report.operations[0][0])
    (None, False, 'R2 <- R2 - 3 R1')
    """
    steps = _read_matrices(matrices)
    reduced_forms = [matrix.rref().matrix for matrix in steps]
    is_reduced = steps[-1] == reduced_forms[-1]
    errors = (i for i, (old, new) in enumerate(pairwise(reduced_forms), 1) if old != new)
    first_error = next(errors, None)
    operations = [find_operations(*pair) for pair in pairwise(steps[:first_error])]
    if first_error is not None:
        description = _describe_error(steps[first_error - 1], steps[first_error])
        return ReductionReport(
            first_error,
            is_reduced,
            format_sentence(f"Step {first_error} is wrong %", description),
            operations,
        )
    text = (
        "Each matrix is row equivalent to the one before it. "
        f"The last is {'' if is_reduced else 'not yet '}in reduced row echelon form."
    )
    if steps[0].rank() == steps[0].columns():
        text += (
            " All matrices of this shape and rank are row equivalent, so an arithmetic error shows "
            "only as an unexpected row operation."
        )
    message = join_texts([format_sentence(text), *_describe_invalid_values(operations)], " ")
    return ReductionReport(None, is_reduced, message, operations)


def _read_matrices(matrices: object) -> list[Matrix]:
    if isinstance(matrices, (Matrix, str)):
        raise OperandError("matrices must be a list, with the matrix after each step")
    items = inputs.read_sequence(matrices, "matrices", MAX_CHECKED_MATRICES)
    if not items:
        raise DomainError("matrices is empty")
    if len(items) > MAX_CHECKED_MATRICES:
        raise LimitError(f"the number of matrices exceeds the limit of {MAX_CHECKED_MATRICES}")
    steps: list[Matrix] = []
    for index, item in enumerate(items):
        matrix = Matrix.parse(item) if isinstance(item, str) else Matrix(item)
        if matrix.rows() > MAX_CHECKED_SIZE or matrix.columns() > 2 * MAX_CHECKED_SIZE:
            raise LimitError(
                f"the matrix of step {index} is {matrix._format_shape()}, which exceeds the limit "
                f"of {MAX_CHECKED_SIZE} x {2 * MAX_CHECKED_SIZE}"
            )
        if steps and matrix.shape != steps[0].shape:
            raise ShapeError(
                f"the matrix of step {index} is {matrix._format_shape()}, but the first is "
                f"{steps[0]._format_shape()}; keep every row and column, even one of zeros"
            )
        rows, domain = matrix._get_finite_rows()
        if domain.is_rounded and None in map(domain.find_literal, flatten(rows)):
            raise OperandError(
                f"the matrix of step {index} has rounded entries, so an arithmetic error cannot be "
                "distinguished from a rounding error; write fractions, such as 1/3"
            )
        steps.append(matrix.exact() if domain.is_rounded else matrix)
    return steps


def _describe_error(old: Matrix, new: Matrix) -> Text:
    """Complete "Step 1 is wrong ..."."""
    # A row is a combination of the old rows if and only if it annihilates their null space.
    null_space = old.null_space()
    residuals = list(new @ Matrix.from_columns(null_space)) if null_space else []
    wrong_rows = [index for index, residual in enumerate(residuals) if any(residual)]
    rank_drop_clause = ""
    if not wrong_rows:
        indices = range(len(new))
        dependent_rows = {i for vector in new.left_null_space() for i in indices if vector[i, 0]}
        wrong_rows = [min(dependent_rows, key=lambda i: (new[i] == old[i], -i))]
        rank_drop_clause = (
            f" The rank falls from {old.rank()} to {new.rank()}, so the step cannot be undone."
        )
    location_clause = f"in {format_indices('row', wrong_rows)}"
    if len(wrong_rows) == 1 and (corrections := _list_corrections(old, new, wrong_rows[0])):
        return format_sentence(
            f"{location_clause}: %.{rank_drop_clause}", join_texts(corrections, "; or ")
        )
    if rank_drop_clause:
        return format_sentence(f"{location_clause}, which depends on the others.{rank_drop_clause}")
    verb_phrase = "are no combinations" if wrong_rows[1:] else "is no combination"
    return format_sentence(f"{location_clause}, which {verb_phrase} of the rows before the step.")


def _list_corrections(old: Matrix, new: Matrix, row: int) -> list[Text]:
    """Return the changes of one entry that make the step right with the simplest operations.

    For each column, find the operations from the other columns, and apply them to that one.
    """
    candidates = []
    for column in range(new.columns()):
        others = [index for index in range(new.columns()) if index != column]
        if not others or old[:, others].rref() != new[:, others].rref():
            continue
        operations = find_operations(old[:, others], new[:, others])
        corrected_matrix = reduce(
            lambda matrix, operation: operation.apply(matrix), operations, old
        )
        if [index for index in range(len(new)) if corrected_matrix[index] != new[index]] != [row]:
            continue
        expected, actual = (simplify_fraction(m[row, column]) for m in (corrected_matrix, new))
        text = format_sentence(
            f"its entry in column {column + 1} should be $%$, not $%$", expected, actual
        )
        if operations:
            text = format_sentence("with %, %", _format_operations(operations), text)
        # A new zero is usually the purpose of the step, and so a less likely error.
        is_new_zero = bool(old[row, column]) and not actual and any(new[row][column:])
        cost, scaling_count = measure_complexity(operations)
        is_new_fraction = type(expected) is Fraction and type(actual) is int
        candidates.append(((max(cost, 1) + is_new_zero, scaling_count, is_new_fraction), text))
    return [text for complexity, text in candidates if complexity == min(candidates)[0]]


def _describe_invalid_values(operations: list[list[Operation]]) -> list[Text]:
    """With a parameter, a multiplier may have a pole, and a scale factor a zero."""
    sentences = []
    for number, step in enumerate(operations, 1):
        factors = [item.factor for item in step if isinstance(item, (Scale, Subtract))]
        factors += [divide(1, item.factor) for item in step if isinstance(item, Scale)]
        template = f"Step {number} is invalid where %, for it multiplies or divides by zero."
        sentences += describe_poles((Matrix([[factor]]) for factor in factors), template)
    return sentences


def _format_operations(operations: list[Operation]) -> Text:
    formulas = [format_sentence("$%$", operation.format_formula()) for operation in operations]
    return join_texts(formulas, ", ") if formulas else format_sentence("no change")
