"""Least squares: by the normal equations, or for floats by QR."""

from matrices.explain.caveats import describe_rank_drops
from matrices.explain.prose import (
    create_display,
    format_math,
    format_sentence,
)
from matrices.explain.systems import format_general_solution, reduce_system, split_system
from matrices.explain.worked import (
    SolutionBuilder,
    WorkedSolution,
    translate_exceptions,
)
from matrices.grid import ArrayLike
from matrices.matrix import Matrix


@translate_exceptions
def least_squares(
    matrix: Matrix, b: ArrayLike | None = None, *, tolerance: float | None = None
) -> WorkedSolution:
    """Solve the normal equations of ``matrix`` and ``b``. Floats use QR, as the method does.

    ``tolerance`` and the errors are those of ``Matrix.least_squares``.

    >>> print(least_squares(Matrix([[1], [1]]), [1, 2]).result)
    [ 3/2 ]
    """
    a, b = split_system(matrix, b)
    result, (_, _, domain) = a.least_squares(b, tolerance=tolerance), a._get_system(b)
    builder = SolutionBuilder(
        a, domain, *create_display([format_math("A = %", a), format_math("b = %", b)])
    )
    adjoint_symbol = builder.adjoint_symbol
    if domain.is_rounded or tolerance:
        _add_qr_steps(builder, a, b, adjoint_symbol, tolerance)
    else:
        _add_normal_equation_steps(builder, a, b, adjoint_symbol)
    residual = b - a @ result
    sentence = "So the best $x$, and the residual that it leaves, are"
    if not domain.has_absolute_value:
        sentence = "These numbers have no size, but the system is consistent. " + sentence
    ending = create_display([format_math("x = %", result), format_math("b - A x = %", residual)])
    return builder.finish(
        result,
        format_sentence(sentence),
        ending,
        *describe_rank_drops(a, "This does not hold where %."),
    )


def _add_normal_equation_steps(
    builder: SolutionBuilder, a: Matrix, b: Matrix, adjoint_symbol: str
) -> None:
    gram, right_hand_side = a.conjugate_transpose() @ a, a.conjugate_transpose() @ b
    sentence = (
        "At the best $x$ the residual is at right angles to every column. "
        f"That gives the normal equations $A{adjoint_symbol} A x = A{adjoint_symbol} b$."
    )
    products = [
        format_math(f"A{adjoint_symbol} A = %", gram),
        format_math(f"A{adjoint_symbol} b = %", right_hand_side),
    ]
    builder.add_statement(format_sentence(sentence), *create_display(products), matrix=gram)
    recorder, solutions, _ = reduce_system(gram, right_hand_side)
    builder.add_statement("Solve them.", format_math("%", recorder.start), matrix=recorder.start)
    builder.steps += recorder.steps
    if solutions and solutions.directions:
        sentence = "The columns are dependent, so all of these fit equally well."
        builder.add_statement(sentence, *format_general_solution(solutions))
        builder.add_statement(
            "We take the shortest, which is at right angles to each free direction."
        )


def _add_qr_steps(
    builder: SolutionBuilder, a: Matrix, b: Matrix, adjoint_symbol: str, tolerance: float | None
) -> None:
    if a.rank(tolerance=tolerance) < a.columns():
        inverse = a.pseudo_inverse(tolerance=tolerance)
        sentence = (
            "The columns are dependent. The shortest best fit is the pseudo-inverse times $b$."
        )
        builder.add_statement(
            format_sentence(sentence), format_math("A^+ = %", inverse), matrix=inverse
        )
        return
    q, r = a.qr()
    sentence = "The normal equations would lose twice as many digits, so factor $A = Q R$."
    builder.add_statement(
        format_sentence(sentence),
        *create_display([format_math("Q = %", q), format_math("R = %", r)]),
        matrix=r,
    )
    right_hand_side = q.conjugate_transpose() @ b
    sentence = (
        f"Solve $R x = Q{adjoint_symbol} b$ from the last row up, and refine it with the residual."
    )
    builder.add_statement(
        format_sentence(sentence),
        format_math(f"Q{adjoint_symbol} b = %", right_hand_side),
        matrix=right_hand_side,
    )
