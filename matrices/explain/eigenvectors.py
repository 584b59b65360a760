"""Eigenvalues from the characteristic polynomial, eigenvectors by elimination, and P D P^-1."""

from matrices.explain.eigenspaces import add_eigenvector_steps
from matrices.explain.formulas import format_entries
from matrices.explain.orthogonal import diagonalize_orthogonally
from matrices.explain.prose import (
    create_display,
    format_math,
    format_sentence,
    join_list,
    join_texts,
)
from matrices.explain.worked import (
    SolutionBuilder,
    WorkedSolution,
    require_max_size,
    translate_exceptions,
)
from matrices.factorizations import Eigenspace
from matrices.matrix import Matrix


@translate_exceptions
def eigen(matrix: Matrix) -> WorkedSolution:
    """Find the roots of the characteristic polynomial of ``matrix``, and a null space for each.

    The result and the errors are those of ``Matrix.eigenspaces``.

    >>> [space.value for space in eigen(Matrix([[2, 1], [1, 2]])).result]
    [1, 3]
    """
    builder, result = _find_eigenspaces(matrix)
    if not result:
        return builder.finish(
            result, format_sentence("So the matrix has no eigenvalue among these numbers.")
        )
    sentences = [
        format_sentence(
            f"$lambda = %$ has multiplicity {space.multiplicity}, and "
            f"{'the eigenvectors' if space.basis[1:] else 'the eigenvector'} %.",
            space.value,
            join_list(
                [
                    format_sentence("$%$", format_entries(vector.column_iter(0)))
                    for vector in space.basis
                ]
            ),
        )
        for space in result
    ]
    return builder.finish(result, join_texts(sentences, " "))


@translate_exceptions
def diagonalize(matrix: Matrix, *, orthogonal: bool = False) -> WorkedSolution:
    """Find the eigenspaces of ``matrix``, and join their bases, as ``Matrix.diagonalize`` does.

    With ``orthogonal``, p is orthogonal, and the result is None unless the matrix is symmetric.

    >>> print(diagonalize(Matrix([[2, 1], [1, 2]])).result.d)
    [ 1  0 ]
    [ 0  3 ]
    """
    if orthogonal:
        return diagonalize_orthogonally(matrix)
    builder, spaces = _find_eigenspaces(matrix)
    if result := matrix.diagonalize():
        sentence = (
            "There are enough eigenvectors. Make them the columns of $P$, and put their "
            "eigenvalues in the same order in $D$. Then $A = P D P^-1$."
        )
        factors = [format_math("P = %", result.p), format_math("D = %", result.d)]
        return builder.finish(result, format_sentence(sentence), create_display(factors))
    reasons = [
        format_sentence(
            f"$lambda = %$ has multiplicity {count}, but an eigenspace of dimension {len(basis)}.",
            value,
        )
        for value, count, basis in spaces
        if len(basis) < count
    ] or [
        format_sentence("Some roots of the characteristic polynomial are not among these numbers.")
    ]
    ending = format_sentence("So there are too few eigenvectors, and $A$ cannot be diagonalized.")
    return builder.finish(None, join_texts([*reasons, ending], " "))


def _find_eigenspaces(matrix: Matrix) -> tuple[SolutionBuilder, list[Eigenspace[Matrix]]]:
    require_max_size(matrix)._require_square("an eigenvalue")
    builder = SolutionBuilder(matrix, matrix._get_finite_rows()[1])
    return builder, add_eigenvector_steps(builder, matrix)
