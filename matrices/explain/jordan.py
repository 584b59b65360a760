"""The Jordan form: eigenspaces, and then chains of generalized eigenvectors."""

from itertools import pairwise

from matrices.errors import LimitError
from matrices.explain.eigenspaces import add_eigenvector_steps
from matrices.explain.prose import create_display, format_math, format_sentence
from matrices.explain.worked import (
    SolutionBuilder,
    WorkedSolution,
    require_max_size,
    translate_exceptions,
)
from matrices.factorizations import JordanForm
from matrices.matrix import Matrix


@translate_exceptions
def jordan_form(matrix: Matrix) -> WorkedSolution:
    """Find the eigenspaces of the exact ``matrix``, and extend those that are too small by chains.

    If square roots cannot express an eigenvalue, a diagonalizable matrix is worked in floats.
    The other errors are those of ``Matrix.jordan_form``.

    >>> print(jordan_form(Matrix([[3, 1], [-1, 1]])).result.j)
    [ 2  1 ]
    [ 0  2 ]
    """
    builder = SolutionBuilder(require_max_size(matrix), matrix._get_finite_rows()[1])
    try:
        result = matrix.jordan_form()
    except LimitError:
        if (diagonalization := matrix.diagonalize()) is None:
            raise
        result = JordanForm(*diagonalization)
    spaces = add_eigenvector_steps(builder, matrix)
    if result is None:
        sentence = "Some eigenvalues are not among these numbers, so $A$ has no Jordan form."
        return builder.finish(None, format_sentence(sentence))
    block_starts = [i for i in range(len(matrix)) if i == 0 or not result.j[i - 1, i]]
    blocks = [range(*bounds) for bounds in pairwise([*block_starts, len(matrix)])]
    for value, multiplicity, basis in spaces:
        if len(basis) < multiplicity:
            sentence = (
                f"$lambda = %$ has multiplicity {multiplicity}, but an eigenspace of dimension "
                f"{len(basis)}. So take powers of $N = A - lambda I$, until the null space has "
                f"dimension {multiplicity}."
            )
            builder.add_statement(format_sentence(sentence, value))
            value_blocks = [block for block in blocks if result.j[block[0], block[0]] == value]
            _add_chain_steps(
                builder, matrix - value * Matrix.identity(len(matrix)), result.p, value_blocks
            )
    sentence = (
        "The chains are the columns of $P$, each from its eigenvector on, and each gives one block "
        "of $J$. Then $A = P J P^-1$."
    )
    if len(blocks) == len(matrix):
        sentence = "There are enough eigenvectors for $P$, so $J$ is diagonal, and $A = P J P^-1$."
    factors = [format_math("P = %", result.p), format_math("J = %", result.j)]
    return builder.finish(result, format_sentence(sentence), create_display(factors))


def _add_chain_steps(
    builder: SolutionBuilder, shifted_matrix: Matrix, p: Matrix, blocks: list[range]
) -> None:
    """Each of the ``blocks`` has the indices of one chain among the columns of ``p``."""
    for exponent in range(2, max(map(len, blocks)) + 1):
        power = shifted_matrix**exponent
        dimension = sum(min(len(block), exponent) for block in blocks)
        sentence = format_sentence(f"The null space of $N^{exponent}$ has dimension {dimension}.")
        builder.add_statement(sentence, format_math(f"N^{exponent} = %", power), matrix=power)
    for number, block in enumerate(blocks):
        last, length = block[-1] + 1, len(block)
        text = f"Take an eigenvector $v{last}$ that is independent of the chains so far."
        if length > 1:
            lower_power_label = f"N^{length - 1}" if length > 2 else "N"
            condition = "is independent of the chains so far" if number else "is not zero"
            text = f"Take $v{last}$ with $N^{length} v{last} = 0$, "
            text += f"such that ${lower_power_label} v{last}$ {condition}."
        vectors = [
            format_math(f"v{i + 1} = {f'N v{i + 2} = ' * (i + 1 < last)}%", p[:, i])
            for i in reversed(block)
        ]
        builder.add_statement(format_sentence(text), *create_display(vectors))
