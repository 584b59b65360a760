"""The inverse, the echelon forms, the determinant and LU, by row operations.

Each takes ``pivoting="none"`` or ``"partial"``, and ``digits``, the significant digits of every
step. With either, the result is what that arithmetic gives, with no correction. All but ``lu``
also take ``pivoting="integer"``, which avoids fractions. Each raises LimitError above 20 rows or
columns, and DomainError for an invalid option.
"""

from matrices.algorithms.echelon import find_free_columns
from matrices.errors import DomainError
from matrices.explain.caveats import describe_poles, describe_rank_drops
from matrices.explain.fixed_precision import (
    FixedPrecisionLU,
    FixedPrecisionRecorder,
    create_recorder,
)
from matrices.explain.formulas import format_factor, format_indices
from matrices.explain.operations import Divide, Scale, Swap
from matrices.explain.prose import create_display, format_math, format_sentence, join_texts
from matrices.explain.recording import EliminationRecorder
from matrices.explain.worked import (
    WorkedSolution,
    explain_nonsquare_matrix,
    require_max_size,
    translate_exceptions,
)
from matrices.factorizations import ReducedRowEchelon
from matrices.matrix import Matrix


@translate_exceptions
def inverse(
    matrix: Matrix, *, pivoting: str | None = None, digits: int | None = None
) -> WorkedSolution:
    """Reduce [``matrix`` | I] to [I | inverse].

    ``pivoting`` is "none", "partial" or "integer", and ``digits`` rounds each step to that many
    digits. Raises LimitError for more than 20 rows or columns.

    >>> print(inverse(Matrix([[1, 2], [3, 4]]))[0].operation)
    R2 <- R2 - 3 R1
    """
    rows, domain = require_max_size(matrix)._get_finite_rows()
    if (size := matrix.rows()) != matrix.columns():
        return explain_nonsquare_matrix(matrix, "inverse")
    recorder = create_recorder(rows, domain.create_identity(size), domain, pivoting, digits)
    pivots = recorder.run_gauss_jordan(stop_at_free_column=True)
    if len(pivots) < size:
        reason = describe_free_column(recorder, pivots)
        sentence = f"{reason}, so the matrix is singular and has no inverse."
        return recorder.finish(None, format_sentence(sentence))
    result = (
        recorder.matrix[:, size:]
        if isinstance(recorder, FixedPrecisionRecorder)
        else matrix.inverse()
    )
    ending = format_sentence("The left half is the identity, so the right half is the inverse.")
    return recorder.finish(result, ending, *describe_rank_drops(matrix, "There is none where %."))


@translate_exceptions
def rref(
    matrix: Matrix, *, pivoting: str | None = None, digits: int | None = None
) -> WorkedSolution:
    """Reduce ``matrix``. ``pivoting``, ``digits`` and the errors are as for ``inverse``.

    >>> rref(Matrix([[1, 2], [3, 4]])).result.pivots
    (0, 1)
    """
    rows, domain = require_max_size(matrix)._get_finite_rows()
    result = matrix.rref()  # raises for a composite modulus
    recorder = create_recorder(rows, [], domain, pivoting, digits)
    recorder.set_separator(matrix._separator)
    pivots = recorder.run_gauss_jordan()
    if isinstance(recorder, FixedPrecisionRecorder):
        result = ReducedRowEchelon(recorder.matrix.clone(), tuple(pivots))
    sentence = f"This is the reduced row echelon form. {_describe_pivots(pivots, matrix)}"
    caveats = describe_rank_drops(matrix, "The rank is lower where %.")
    return recorder.finish(
        result, format_sentence(sentence), *caveats, *describe_poles([recorder.matrix])
    )


@translate_exceptions
def echelon(
    matrix: Matrix, *, pivoting: str | None = None, digits: int | None = None
) -> WorkedSolution:
    """Clear below each pivot of ``matrix``. The result is that echelon form.

    ``pivoting``, ``digits`` and the errors are as for ``inverse``.

    >>> echelon(Matrix([[1, 2], [3, 4]])).result.to_list() == [[1, 2], [0, -2]]
    True
    """
    rows, domain = require_max_size(matrix)._get_finite_rows()
    matrix.rank()  # raises for a composite modulus
    recorder = create_recorder(rows, [], domain, pivoting, digits)
    recorder.set_separator(matrix._separator)
    sentence = f"This is an echelon form. {_describe_pivots(recorder.run_echelon(), matrix)}"
    result = recorder.matrix.clone()
    caveats = describe_rank_drops(matrix, "The rank is lower where %.")
    return recorder.finish(result, format_sentence(sentence), *caveats, *describe_poles([result]))


def _describe_pivots(pivots: list[int], matrix: Matrix) -> str:
    sentence = f"The rank is {len(pivots)}"
    sentence += f", with a pivot in {format_indices('column', pivots)}." if pivots else "."
    if pivots and (free_columns := find_free_columns(pivots, matrix.columns())):
        sentence += f" There is no pivot in {format_indices('column', free_columns)}."
    return sentence


@translate_exceptions
def determinant(
    matrix: Matrix, *, pivoting: str | None = None, digits: int | None = None
) -> WorkedSolution:
    """Reduce ``matrix`` to triangular form, and multiply its diagonal.

    ``pivoting``, ``digits`` and the errors are as for ``inverse``.

    >>> determinant(Matrix([[1, 2], [3, 4]])).result
    -2
    """
    rows, domain = require_max_size(matrix)._get_finite_rows()
    if matrix.rows() != matrix.columns():
        return explain_nonsquare_matrix(matrix, "determinant")
    recorder = create_recorder(rows, [], domain, pivoting, digits)
    result: object
    if isinstance(recorder, FixedPrecisionRecorder):
        factors = recorder.run_lu(stop_at_free_column=True)
        pivots, result = factors.pivots, recorder.compute_determinant(factors)
    else:
        pivots, result = recorder.run_echelon(stop_at_free_column=True), matrix.determinant()
    if len(pivots) < matrix.rows():
        sentence = f"{describe_free_column(recorder, pivots)}, so the determinant is 0."
        return recorder.finish(result, format_sentence(sentence))
    formula = format_math(
        " * ".join("%" * len(rows)), *map(format_factor, recorder.matrix.diagonal_iter())
    )
    operations = [step.operation for step in recorder.steps]
    scalings = [
        format_math(" / %", format_factor(operation.factor))
        if isinstance(operation, Scale)
        else format_math(" * %", format_factor(operation.divisor))
        for operation in operations
        if isinstance(operation, (Scale, Divide))
    ]
    formula = join_texts([formula, *scalings])
    swap_count = sum(isinstance(operation, Swap) for operation in operations)
    product = "the product of the pivots" + (
        ", with each scaling of a row undone" if scalings else ""
    )
    sign = "No rows were swapped, so the sign stays."
    if swap_count:
        count = f"{swap_count} swaps" if swap_count > 1 else "1 swap"
        sign_verb = "changes" if swap_count % 2 else "stays"
        sign = f"Each swap changes the sign, so with {count} the sign {sign_verb}."
    if swap_count % 2:
        product, formula = f"minus {product}", format_math("-(%)", formula)
    ending = format_sentence(f"The determinant is {product}: $% = %$. {sign}", formula, result)
    return recorder.finish(result, ending)


@translate_exceptions
def lu(matrix: Matrix, *, pivoting: str | None = None, digits: int | None = None) -> WorkedSolution:
    """Reduce ``matrix`` to U, and collect the multipliers in L.

    ``pivoting``, ``digits`` and the errors are as for ``inverse``.

    >>> lu(Matrix([[1, 2], [3, 4]])).result.lower.to_list() == [[1, 0], [3, 1]]
    True
    """
    rows, domain = require_max_size(matrix)._get_finite_rows()
    if pivoting == "integer":
        raise DomainError('lu takes no pivoting="integer", because L would not be triangular')
    result = matrix.lu() if pivoting is None and digits is None else None
    recorder = create_recorder(rows, [], domain, pivoting, digits, is_lu=True)
    factors = recorder.run_lu()
    if result is None:
        assert isinstance(recorder, FixedPrecisionRecorder)
        result = FixedPrecisionLU(recorder.start, factors, recorder.domain)
    truncation_clause = ", cut to a square" if matrix.rows() > matrix.columns() else ""
    sentence = (
        f"$U$ is what is left{truncation_clause}. "
        "$L$ holds the multipliers under a diagonal of ones. "
    )
    parts = [format_math("L = %", result.lower), format_math("U = %", result.upper)]
    if result.order == sorted(result.order):
        sentence += "No rows were swapped, so $A = L U$."
    else:
        order = ", ".join(str(row + 1) for row in result.order)
        sentence += f"$P$ takes the rows in the order {order}, and $P A = L U$."
        parts.insert(0, format_math("P = %", result.permutation))
    return recorder.finish(
        result,
        format_sentence(sentence),
        create_display(parts),
        *describe_poles([result.lower, result.upper]),
    )


def describe_free_column(recorder: EliminationRecorder, pivots: list[int]) -> str:
    column, domain = len(pivots), recorder.domain  # elimination stopped at the first free column
    if not domain.is_field:
        return f"Column {column + 1} has no pivot that can be divided by"
    reason = "a combination of the columns before it" if column else "all zeros"
    arithmetic_clause = (
        "in this arithmetic "
        if isinstance(recorder, FixedPrecisionRecorder) and domain.is_rounded
        else ""
    )
    return f"Column {column + 1} has no pivot: {arithmetic_clause}it is {reason}"
