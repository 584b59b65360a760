"""Back substitution in an echelon form, one unknown at a time."""

from matrices.algorithms.echelon import find_free_columns
from matrices.explain.formulas import (
    format_combination,
    format_factor,
    format_fraction,
    format_term,
)
from matrices.explain.operations import Statement
from matrices.explain.prose import Text, format_math, format_sentence, join_list, join_texts
from matrices.explain.worked import Step
from matrices.factorizations import Solutions
from matrices.matrix import Matrix
from matrices.parameter import Parameter
from matrices.protocols import Scalar


def name_free_variables(solutions: Solutions[Matrix]) -> list[str]:
    """Return t, or t1, t2 and so on. Use s if a parameter name starts with t."""
    entries, count = solutions.particular.row_major_iter(), len(solutions.directions)
    has_name_conflict = any(
        type(entry) is Parameter and entry.name.startswith("t") for entry in entries
    )
    letter = "s" if has_name_conflict else "t"
    return [letter] if count == 1 else [f"{letter}{number}" for number in range(1, count + 1)]


def list_substitutions(
    echelon_matrix: Matrix, pivots: list[int], solutions: Solutions[Matrix]
) -> list[Step]:
    """Return the steps from the augmented ``echelon_matrix`` to its ``solutions``."""
    x, directions = solutions
    names = list(map(format_math, name_free_variables(solutions)))
    steps: list[Step] = []

    def add_step(reason: Text, *display: Text) -> None:
        steps.append(Step(Statement(list(display), echelon_matrix), echelon_matrix, reason))

    if free_columns := find_free_columns(pivots, x.rows()):
        equations = [
            format_sentence(f"$x{i + 1} = %$", name) for i, name in zip(free_columns, names)
        ]
        add_step(
            format_sentence("An unknown with no pivot is free, so let %.", join_list(equations))
        )
    for target in range(x.columns()):
        for index, pivot in reversed(list(enumerate(pivots))):
            row = echelon_matrix[index]
            terms = [(column, row[column]) for column in range(pivot + 1, x.rows()) if row[column]]
            symbols = {column: format_math(f"x{column + 1}") for column, _ in terms}
            formulas = [_format_solved_row(row[x.rows() + target], terms, symbols, row[pivot])]
            if terms and not free_columns:
                values = {i: format_math("* %", format_factor(x[i, target])) for i in symbols}
                formulas.append(
                    _format_solved_row(
                        row[x.rows() + target], terms, values, row[pivot], is_numeric=True
                    )
                )
            coefficients = [x[pivot, target], *(direction[pivot, 0] for direction in directions)]
            formulas.append(format_combination(coefficients, [None, *names]))
            source = f"Row {index + 1}" + f", for right-hand side {target + 1}," * (x.columns() > 1)
            display = [format_math("= %", formula) for formula in dict.fromkeys(formulas)]
            add_step(
                format_sentence(f"{source} gives $x{pivot + 1}$."),
                format_math(f"x{pivot + 1}"),
                *display,
            )
    return steps


def _format_solved_row(
    target: Scalar,
    terms: list[tuple[int, Scalar]],
    unknowns: dict[int, Text],
    pivot: Scalar,
    *,
    is_numeric: bool = False,
) -> Text:
    """Return the formula (``target`` - ``terms``) / ``pivot``."""
    parts = [format_term(target, None, is_first=True)]
    for column, entry in terms:
        if is_numeric:
            parts += format_term(entry, None, is_subtracted=True), unknowns[column]
        else:
            parts.append(format_term(entry, unknowns[column], is_subtracted=True))
    numerator = join_texts(parts, " ")
    return numerator if pivot == 1 else format_fraction(numerator, format_math("%", pivot))
