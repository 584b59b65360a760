"""Cofactor expansion and Cramer's rule."""

from matrices.algorithms.cramer import compute_numerators
from matrices.algorithms.laplace import Expansion, expand_determinant
from matrices.errors import ShapeError
from matrices.explain.caveats import describe_rank_drops
from matrices.explain.formulas import format_factor, format_fraction
from matrices.explain.prose import Text, create_display, format_math, format_sentence, join_texts
from matrices.explain.systems import split_system
from matrices.explain.worked import (
    SolutionBuilder,
    WorkedSolution,
    explain_nonsquare_matrix,
    require_max_size,
    translate_exceptions,
)
from matrices.grid import ArrayLike
from matrices.matrix import Matrix
from matrices.protocols import Rows, Scalar
from matrices.scalars.conversion import convert_to_stored_values
from matrices.scalars.domain import Domain
from matrices.scalars.modular import Modular
from matrices.scalars.rationals import divide
from matrices.solvers.selection import create_solver

MAX_EXPANSION_SIZE = 6  # rows; without zeros, that already takes 360 minors of two rows


@translate_exceptions
def cofactor_expansion(matrix: Matrix) -> WorkedSolution:
    """Expand ``matrix`` along the row or column with the most zeros, and likewise each minor.

    Raises LimitError for more than 6 rows.

    >>> cofactor_expansion(Matrix([[1, 2], [3, 4]])).result
    -2
    """
    rows, domain = require_max_size(matrix, MAX_EXPANSION_SIZE)._get_finite_rows()
    if matrix.rows() != matrix.columns():
        return explain_nonsquare_matrix(matrix, "determinant")
    expansion = expand_determinant(*_convert_to_exact(rows, domain))
    builder = SolutionBuilder(matrix, domain)
    _add_expansion_steps(builder, expansion, format_math("det A"))
    result = _round_value(expansion.value, domain)
    if domain.is_rounded and result and not matrix.determinant():
        sentence = format_sentence("That is within rounding error of zero, so $det A = 0$.")
        return builder.finish(domain.zero, sentence)
    return builder.finish(result, format_sentence("So $det A = %$.", result))


def _add_expansion_steps(builder: SolutionBuilder, expansion: Expansion, name: Text) -> None:
    domain, (axis, index) = builder.domain, expansion.line
    if len(expansion.rows) <= 2:
        if len(expansion.rows) == 2:
            builder.add_statement(
                format_sentence("With two rows, it is $a d - b c$."),
                _format_2x2_determinant(expansion, name, domain),
            )
        return
    matrix = _round_matrix(expansion, domain)
    if not expansion.terms:
        builder.add_statement(
            f"{axis.title()} {index + 1} is all zeros.", format_math("% = 0", name), matrix=matrix
        )
        return

    minors = [minor for _, _, minor in expansion.terms]
    names = [format_math("det %", _round_matrix(minor, domain)) for minor in minors]
    display, products = [format_math("% =", name)], []
    for position, (is_negative, entry, minor) in enumerate(expansion.terms):
        signs = ("+ ", "- ") if position else ("", "-")
        entry, sign = _round_value(entry, domain), signs[is_negative]
        display.append(format_math(f"{sign}% %", format_factor(entry), names[position]))
        products.append(
            format_math(
                f"{sign}% * %",
                format_factor(entry),
                format_factor(_round_value(minor.value, domain)),
            )
        )
    has_zeros = len(minors) < len(expansion.rows)
    sentence = f"Expand along {axis} {index + 1}" + (
        ", which has the most zeros." if has_zeros else "."
    )
    builder.add_statement(sentence, *display, matrix=matrix)
    if len(expansion.rows) == 3:
        formulas = [
            _format_2x2_determinant(minor, minor_name, domain)
            for minor, minor_name in zip(minors, names)
        ]
        builder.add_statement("", *create_display(formulas))
    else:
        for minor, minor_name in zip(minors, names):
            _add_expansion_steps(builder, minor, minor_name)
    total = format_math("= %", _round_value(expansion.value, domain))
    builder.add_statement("", display[0], *products, total, matrix=matrix)


def _format_2x2_determinant(expansion: Expansion, name: Text, domain: Domain) -> Text:
    a, b, c, d = map(format_factor, _round_matrix(expansion, domain).row_major_iter())
    return format_math(
        "% = % * % - % * % = %", name, a, d, b, c, _round_value(expansion.value, domain)
    )


def _round_matrix(expansion: Expansion, domain: Domain) -> Matrix:
    return Matrix([_round_value(entry, domain) for entry in row] for row in expansion.rows)


def _convert_to_exact(rows: Rows, domain: Domain) -> tuple[Rows, Domain]:
    """The terms may cancel, so compute with the exact values, and round only what is shown."""
    return convert_to_stored_values(rows, domain) if domain.is_rounded else (rows, domain)


def _round_value(value: Scalar, domain: Domain) -> Scalar:
    return domain.round_vector([value])[0]


@translate_exceptions
def cramer(matrix: Matrix, b: ArrayLike | None = None) -> WorkedSolution:
    """Solve ``matrix`` x = ``b``, with each unknown as a quotient of two determinants.

    Raises ShapeError unless the matrix is square and ``b`` is one column.

    >>> print(cramer(Matrix([[1, 2], [3, 4]]), [5, 11]).result.T)
    [ 1  2 ]
    """
    a, b = split_system(matrix, b)
    if a.rows() != a.columns() or b.columns() != 1:
        raise ShapeError(
            f"Cramer's rule needs a square matrix and one column, not {a._format_shape()} and "
            f"{b._format_shape()}; use explain.solve"
        )
    rows, [target], domain = a._get_system(b)
    [*rows, target], exact_domain = _convert_to_exact([*rows, target], domain)
    builder = SolutionBuilder(
        a, domain, *create_display([format_math("A = %", a), format_math("b = %", b)])
    )
    denominator = (
        0
        if domain.is_rounded and a.rank() < len(rows)
        else create_solver(rows, exact_domain).compute_determinant()
    )
    builder.add_statement("", format_math("det A = %", _round_value(denominator, domain)))
    if denominator == exact_domain.zero or (
        isinstance(denominator, Modular) and not denominator.is_unit
    ):
        sentence = "We cannot divide by that, so Cramer's rule fails: there is no unique solution."
        return builder.finish(None, format_sentence(sentence))

    numerators = compute_numerators(
        rows, target, lambda block: create_solver(block, exact_domain).compute_determinant()
    )
    x = [_round_value(divide(numerator, denominator), domain) for _, numerator in numerators]
    for index, ((block, numerator), value) in enumerate(zip(numerators, x), 1):
        replaced_matrix = Matrix([_round_value(entry, domain) for entry in row] for row in block)
        ratio = format_fraction(format_math(f"det A{index}"), format_math("det A"))
        equation = format_math(
            f"det A{index} = det % = %", replaced_matrix, _round_value(numerator, domain)
        )
        display = create_display([equation, format_math(f"x{index} = % = %", ratio, value)])
        builder.add_statement(
            format_sentence(f"Put $b$ in place of column {index}."),
            *display,
            matrix=replaced_matrix,
        )
    values = join_texts(
        [format_sentence(f"$x{index} = %$", value) for index, value in enumerate(x, 1)], ", "
    )
    ending = format_sentence("So there is one solution: %.", values)
    return builder.finish(
        Matrix.column(x), ending, *describe_rank_drops(a, "The rule fails where %.")
    )
