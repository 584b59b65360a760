"""The four fundamental subspaces."""

from matrices.algorithms.echelon import find_free_columns
from matrices.explain.caveats import describe_poles, describe_rank_drops
from matrices.explain.formulas import format_indices
from matrices.explain.integer_pivoting import create_manual_recorder
from matrices.explain.prose import (
    Display,
    create_display,
    format_math,
    format_sentence,
    join_list,
)
from matrices.explain.recording import EliminationRecorder
from matrices.explain.worked import (
    SolutionBuilder,
    WorkedSolution,
    require_max_size,
    translate_exceptions,
)
from matrices.factorizations import Subspaces
from matrices.kernels import flatten, transpose
from matrices.matrix import Matrix


@translate_exceptions
def subspaces(matrix: Matrix) -> WorkedSolution:
    """Reduce ``matrix`` for its column, row and null spaces, and its transpose for the fourth.

    Raises LimitError for more than 20 rows or columns.

    >>> print(subspaces(Matrix([[1, 2]])).result.null_space[0].T)
    [ -2  1 ]
    """
    rows, domain = require_max_size(matrix)._get_finite_rows()
    result: Subspaces[Matrix] = Subspaces(
        matrix.column_space(), matrix.row_space(), matrix.null_space(), matrix.left_null_space()
    )
    builder = SolutionBuilder(matrix, domain)
    pivots = record_reduction(builder, create_manual_recorder(rows, [], domain))
    if pivots:
        pivot_columns_text = format_indices("column", pivots)
        sentence = (
            f"There is a pivot in {pivot_columns_text}. "
            "Such columns of $A$ itself span the column space."
        )
        builder.add_statement(format_sentence(sentence), *format_vectors(result.column_space))
        builder.add_statement(
            "The rows that are not zero span the row space.", *format_vectors(result.row_space)
        )
    add_null_space_steps(builder, pivots, result.null_space, "null space")
    recorder = create_manual_recorder(transpose(rows), [], domain)
    sentence = "The left null space is the null space of the transpose."
    builder.add_statement(sentence, format_math("A^T = %", recorder.start), matrix=recorder.start)
    add_null_space_steps(
        builder, record_reduction(builder, recorder), result.left_null_space, "left null space"
    )
    ending = format_sentence(
        f"The rank is {len(pivots)}, and that is the dimension of the column space and of the row "
        f"space. The null space has dimension {len(result.null_space)}, and the left null space "
        f"{len(result.left_null_space)}."
    )
    caveats = describe_rank_drops(matrix, "The rank is lower where %.")
    return builder.finish(result, ending, *caveats, *describe_poles(flatten(result)))


def record_reduction(builder: SolutionBuilder, recorder: EliminationRecorder) -> list[int]:
    pivots = recorder.run_gauss_jordan()
    builder.steps += recorder.steps
    return pivots


def add_null_space_steps(
    builder: SolutionBuilder, pivots: list[int], basis: list[Matrix], name: str
) -> None:
    if not basis:
        builder.add_statement(
            f"Every column has a pivot, so the {name} holds only the zero vector."
        )
        return
    free_columns = find_free_columns(pivots, basis[0].rows())
    names = join_list([format_sentence(f"$x{index + 1}$") for index in free_columns])
    instruction = "% is free. Set it to 1, and read off the rest"
    if free_columns[1:]:
        instruction = "% are free. Set each in turn to 1 and the others to 0, and read off the rest"
    if any(vector[index, 0] != 1 for vector, index in zip(basis, free_columns)):
        instruction += ". Then scale to whole numbers"
    builder.add_statement(
        format_sentence(f"{instruction}. That gives a basis of the {name}.", names),
        *format_vectors(basis),
    )


def format_vectors(basis: list[Matrix], letter: str = "") -> Display:
    names = [f"{letter}{index} = " if letter else "" for index in range(1, len(basis) + 1)]
    return create_display([format_math(f"{name}%", vector) for name, vector in zip(names, basis)])
