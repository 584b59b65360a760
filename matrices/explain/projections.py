"""Gram-Schmidt: the projections that are subtracted from each column."""

from matrices.accuracy.precision import generate_precisions
from matrices.algorithms.gram_schmidt import orthogonalize_columns
from matrices.explain.caveats import describe_poles, describe_rank_drops
from matrices.explain.formulas import format_fraction, format_term
from matrices.explain.prose import (
    Display,
    Text,
    format_math,
    format_sentence,
)
from matrices.explain.spaces import format_vectors
from matrices.explain.worked import (
    SolutionBuilder,
    WorkedSolution,
    require_max_size,
    translate_exceptions,
)
from matrices.kernels import transpose
from matrices.matrix import Matrix
from matrices.protocols import Vector
from matrices.scalars.domain import Domain


@translate_exceptions
def gram_schmidt(matrix: Matrix, normalize: bool = False) -> WorkedSolution:
    """From each column of ``matrix``, subtract its projections on the vectors before it.

    With ``normalize``, end with unit vectors. The errors are those of ``orthogonal_basis``.

    >>> print(gram_schmidt(Matrix([[1, 1], [0, 1]])).result[1].T)
    [ 0  1 ]
    """
    builder, basis = build_gram_schmidt_steps(matrix)
    if not basis:
        return builder.finish(
            basis, format_sentence("The columns are all zero, so the basis is empty.")
        )
    if not normalize:
        caveats = (
            *describe_rank_drops(matrix, "There are fewer vectors where %."),
            *describe_poles(basis),
        )
        return builder.finish(
            basis, format_sentence("An orthogonal basis is"), format_vectors(basis, "v"), *caveats
        )
    unit_vectors = matrix.orthogonal_basis(normalize=True)
    sentence = "Divide each vector by its length. An orthonormal basis is"
    return builder.finish(
        unit_vectors, format_sentence(sentence), format_vectors(unit_vectors, "q")
    )


def build_gram_schmidt_steps(matrix: Matrix) -> tuple[SolutionBuilder, list[Matrix]]:
    """Return the steps of Gram-Schmidt, and the orthogonal vectors."""
    rows, domain = require_max_size(matrix)._get_finite_rows()
    pivots, basis = matrix._create_solver().basis.pivots, matrix.orthogonal_basis()
    columns = matrix._create_basis(transpose(rows))
    builder = SolutionBuilder(matrix, domain, *format_vectors(columns, "a"))
    for index, column in enumerate(columns):
        count = sum(pivot < index for pivot in pivots)
        if index in pivots:
            display = _format_subtraction(index, column, basis[:count], domain)
            sentence = f"Take from $a{index + 1}$ its projection on each vector so far."
            builder.add_statement(
                format_sentence(sentence if count else "The first vector stays as it is."),
                format_math(f"v{count + 1} ="),
                *display,
                format_math("= %", basis[count]),
                matrix=basis[count],
            )
            continue
        if count and not domain.is_rounded:
            builder.add_statement(
                "", *_format_subtraction(index, column, basis[:count], domain), format_math("= 0")
            )
        builder.add_statement(
            format_sentence(f"$a{index + 1}$ brings no new direction, so it is left out.")
        )
    return builder, basis


def _compute_coefficients(columns: list[Matrix], domain: Domain) -> Vector:
    """Return the coefficients of the projections of the last of ``columns`` on the others."""
    working = next(generate_precisions(domain)) if domain.is_rounded else domain
    with working.use_precision():
        converted = working.convert_all(column.column_iter(0) for column in columns)
        _, coefficients = orthogonalize_columns(converted, working)
    return domain.round_vector(coefficients[-1])


def _format_subtraction(index: int, column: Matrix, basis: list[Matrix], domain: Domain) -> Display:
    """Return ``column`` minus its projections on ``basis``, in symbols and then in numbers."""
    name, symbols, numbers = f"a{index + 1}", list[Text](), list[Text]()
    for position, (coefficient, vector) in enumerate(
        zip(_compute_coefficients([*basis, column], domain), basis), 1
    ):
        ratio = format_fraction(
            format_math(f"v{position} . {name}"), format_math(f"v{position} . v{position}")
        )
        symbols.append(format_math(f"- % v{position}", ratio))
        numbers.append(format_term(coefficient, format_math("%", vector), is_subtracted=True))
    return (
        [format_math(name), *symbols, format_math("= %", column), *numbers]
        if symbols
        else [format_math(name)]
    )
