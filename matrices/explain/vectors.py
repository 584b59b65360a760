"""Products, independence and span, and the right-hand sides for which a system is consistent."""

from collections.abc import Iterable
from typing import Any

from matrices.explain.caveats import describe_poles, describe_rank_drops
from matrices.explain.formulas import format_combination, format_formula_matrix, format_products
from matrices.explain.integer_pivoting import create_manual_recorder
from matrices.explain.prose import Text, create_display, format_math, format_sentence, join_list
from matrices.explain.spaces import format_vectors, record_reduction
from matrices.explain.worked import (
    SolutionBuilder,
    WorkedSolution,
    require_max_size,
    translate_exceptions,
)
from matrices.grid import ArrayLike, convert_to_grid
from matrices.kernels import transpose
from matrices.matrix import Matrix
from matrices.results import CompoundResult
from matrices.solvers.exact_spectrum import compute_primitive_vector


@translate_exceptions
def product(a: Matrix, b: ArrayLike) -> WorkedSolution:
    """Multiply each row of ``a`` by each column of ``b``. Raises ShapeError unless they match.

    >>> print(product(Matrix([[1, 2]]), [3, 4])[0].operation)
    c11 = 1 * 3 + 2 * 4 = 11
    """
    right = require_max_size(Matrix(convert_to_grid(b, "b").to_list()))
    result = require_max_size(a) @ right
    factors = create_display([format_math("A = %", a), format_math("B = %", right)])
    builder = SolutionBuilder(a, result._get_finite_rows()[1], *factors)
    for i, row in enumerate(a, 1):
        for j, column in enumerate(right.T, 1):
            name = (
                format_math(f"c{i}{j}") if max(result.shape) < 10 else format_math(f"c({i}, {j})")
            )
            reason = format_sentence(f"Row {i} of $A$ times each column of $B$:") if j == 1 else ""
            display = (
                name,
                *format_products(row, column, "= "),
                format_math("= %", result[i - 1, j - 1]),
            )
            builder.add_statement(reason, *display, matrix=result)
    return builder.finish(result, [format_math("A B = %", result)])


class Independence(CompoundResult[bool, bool, list[Any] | None]):
    """Whether the set of vectors ``is_independent``, and whether it ``is_spanning``.

    ``relation`` has the coefficients of a combination that is zero, if there is one.
    """

    _fields = ("is_independent", "is_spanning", "relation")
    is_independent: bool
    is_spanning: bool
    relation: list[Any] | None


@translate_exceptions
def basis(vectors: Matrix | Iterable[ArrayLike]) -> WorkedSolution:
    """Decide whether ``vectors``, or the columns of a matrix, are independent and span their space.

    >>> basis([[1, 2], [2, 4]]).result
    Independence(is_independent=False, is_spanning=False, relation=[-2, 1])
    """
    matrix = require_max_size(
        vectors if isinstance(vectors, Matrix) else Matrix.from_columns(vectors)
    )
    (rows, domain), null_space = matrix._get_finite_rows(), matrix.null_space()
    builder = SolutionBuilder(
        matrix, domain, *format_vectors(matrix._create_basis(transpose(rows)), "v")
    )
    recorder = create_manual_recorder(rows, [], domain)
    sentence = "Make them the columns of a matrix, and reduce it."
    builder.add_statement(sentence, format_math("%", recorder.start), matrix=recorder.start)
    pivots = record_reduction(builder, recorder)

    relation = None
    independence_sentence = format_sentence(
        "Every column has a pivot, so the vectors are independent."
    )
    if null_space:
        relation = compute_primitive_vector(list(null_space[0].column_iter(0)))
        free_column = min({*range(len(relation))} - {*pivots}) + 1
        symbols = [format_math(f"v{number}") for number in range(1, len(relation) + 1)]
        template = f"Column {free_column} has no pivot, so the vectors are dependent: $% = 0$."
        independence_sentence = format_sentence(template, format_combination(relation, symbols))
    result = Independence(not null_space, len(pivots) == len(rows), relation)
    span_sentence = "Every row has a pivot, so they span the whole space."
    if not result.is_spanning:
        span_sentence = f"Row {len(pivots) + 1} has no pivot, "
        span_sentence += f"so they span only {len(pivots)} of the {len(rows)} dimensions."
    conclusion = f"So they are {'a' if all(result[:2]) else 'not a'} basis of the space."
    caveats = describe_rank_drops(matrix, "The rank is lower where %.")
    caveats += describe_poles([Matrix.row(relation)] if relation else [])
    return builder.finish(
        result, format_sentence(f"% {span_sentence} {conclusion}", independence_sentence), *caveats
    )


@translate_exceptions
def consistency(a: Matrix) -> WorkedSolution:
    """Find the conditions on b1, b2, ... under which ``a @ x == b`` has a solution.

    The result is ``a.left_null_space()``, to which b must be orthogonal.

    >>> consistency(Matrix([[1, 2], [2, 4]])).conclusion
    'A zero row needs a zero on its right. So there is a solution if and only if -2 b1 + b2 = 0.'
    """
    (rows, domain), result = require_max_size(a)._get_finite_rows(), a.left_null_space()
    symbols, width = [format_math(f"b{number}") for number in range(1, len(rows) + 1)], a.columns()

    def substitute_symbols(matrix: Matrix) -> Text:
        """The columns after the separator hold the coefficients of b1, b2, ..."""
        entries = [[*row[:width], format_combination(row[width:], symbols)] for row in matrix]
        return format_formula_matrix(entries, width)

    recorder = create_manual_recorder(rows, domain.create_identity(len(rows)), domain)
    rank = len(recorder.run_echelon())
    builder = SolutionBuilder(recorder.start, domain, substitute_symbols(recorder.start))
    builder.steps = recorder.steps
    for step in builder.steps:
        step._display = substitute_symbols(step.matrix)
    ending = format_sentence("Every row has a pivot, so there is a solution for every $b$.")
    if conditions := [
        format_combination(row[width:], symbols) for row in list(recorder.matrix)[rank:]
    ]:
        template = "A zero row needs a zero on its right. So there is a solution if and only if %."
        ending = format_sentence(
            template, join_list([format_sentence("$% = 0$", c) for c in conditions])
        )
    caveats = describe_rank_drops(a, "There are more conditions where %.")
    return builder.finish(result, ending, *caveats, *describe_poles([recorder.matrix]))
