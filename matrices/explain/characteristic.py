"""The characteristic polynomial: its determinant, the expansion of that, and its factors."""

from fractions import Fraction
from typing import Any

from matrices.algorithms.laplace import expand_determinant
from matrices.explain.formulas import (
    add_parentheses,
    format_factor,
    format_formula_matrix,
    format_polynomial,
)
from matrices.explain.prose import Display, Text, format_math, join_texts
from matrices.explain.worked import SolutionBuilder
from matrices.parameter import Parameter, ParameterDomain
from matrices.protocols import Rows
from matrices.scalars.modular import ModularDomain
from matrices.solvers.exact_spectrum import ExactSpectrum

_MAX_EXPANDED_SIZE = 4  # rows; the working of a larger determinant omits the expansion


def add_polynomial_steps(builder: SolutionBuilder, spectrum: ExactSpectrum, name: str) -> None:
    """Add the steps for the characteristic polynomial of the matrix called ``name``."""
    entries = [
        [format_polynomial([int(i == j), -entry]) for j, entry in enumerate(row)]
        for i, row in enumerate(spectrum.rows)
    ]
    display = [
        format_math(f"det(lambda I - {name})"),
        format_math("= det %", format_formula_matrix(entries)),
    ]
    if spectrum.domain.is_rational and 2 <= len(entries) <= _MAX_EXPANDED_SIZE:
        display += _format_expansion(spectrum.rows)
    display.append(format_math("= %", format_polynomial(spectrum.polynomial)))
    factors = []
    for factor, count in spectrum.factors:
        formula = format_polynomial(factor)
        formula = add_parentheses(formula) if " " in formula else formula
        factors.append(format_math(f"%^{count}", formula) if count > 1 else formula)
    factored_form = format_math("= %", join_texts(factors, " "))
    if [count for _, count in spectrum.factors] != [1] and factored_form != display[-1]:
        display.append(factored_form)
    builder.add_statement(
        "The eigenvalues are the roots of the characteristic polynomial.", *display
    )
    if isinstance(spectrum.domain, ModularDomain):
        return
    if any(
        len(f) == 3 and (f, count) not in spectrum.unsolved_factors for f, count in spectrum.factors
    ):
        builder.add_statement("The quadratic formula gives the roots of a factor of degree 2.")
    if spectrum.unsolved_factors:
        builder.add_statement(
            "We have no exact form for some of the roots, so we find those in floats."
        )


def _format_expansion(rows: Rows[Any]) -> Display:
    """Expand along the row or column with the most zeros. For three rows, show the minors too."""
    variable = Parameter("lambda")
    zero = variable * 0
    shifted_rows = [
        [(variable if i == j else zero) - x for j, x in enumerate(row)]
        for i, row in enumerate(rows)
    ]
    determinants, products = list[Text](), list[Text]()
    for is_negative, entry, minor in expand_determinant(
        shifted_rows, ParameterDomain(variable)
    ).terms:
        sign = (("+ ", "- ") if products else ("= ", "= -"))[is_negative]
        factor = _format_factor(entry)
        products.append(
            format_math(
                f"{sign}% {'* ' * (not (entry.degree or minor.value.degree))}%",
                factor,
                _format_factor(minor.value),
            )
        )
        if len(rows) == 3:
            block = format_formula_matrix([list(map(_format_entry, row)) for row in minor.rows])
            determinants.append(format_math(f"{sign}% det %", factor, block))
    return determinants + products


def _format_entry(polynomial: Parameter) -> Text:
    [denominator] = polynomial.denominator.coefficients
    return format_polynomial([Fraction(c, denominator) for c in polynomial.coefficients])


def _format_factor(polynomial: Parameter) -> Text:
    if not polynomial.degree:
        return format_factor(polynomial.at(0))
    formula = _format_entry(polynomial)
    return formula if formula == "lambda" else add_parentheses(formula)
