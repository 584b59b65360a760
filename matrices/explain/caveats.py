"""With a parameter, a result holds for generic values. These functions list the special values."""

from collections.abc import Iterable

from matrices.algorithms.polynomials.factorization import get_sort_key
from matrices.explain.prose import Text, format_sentence, join_texts
from matrices.matrix import Matrix
from matrices.parameter import Parameter, ParameterDomain
from matrices.protocols import Vector

_POLE_TEMPLATE = "These formulas do not hold where %, for they divide by zero."


def describe_rank_drops(matrix: Matrix, template: str) -> list[Text]:
    domain, _ = matrix._promote_entries()
    if not isinstance(domain, ParameterDomain):
        return []
    return _describe_values(template, domain.parameter, matrix.special_values())


def describe_poles(results: Iterable[Matrix], template: str = _POLE_TEMPLATE) -> list[Text]:
    """A formula may divide by zero although the rank stays, as in the reduced form of [k 1]."""
    entries = [entry for result in results for entry in result.row_major_iter()]
    denominators = {entry.denominator for entry in entries if isinstance(entry, Parameter)}
    if not denominators:
        return []
    values = sorted(
        {value for denominator in denominators for value in denominator.roots()}, key=get_sort_key
    )
    parameter = denominators.pop().polynomial([1, 0])
    return _describe_values(template, parameter, values)


def _describe_values(template: str, parameter: Parameter, values: Vector) -> list[Text]:
    equations = [format_sentence("$% = %$", parameter, value) for value in values]
    return [format_sentence(template, join_texts(equations, " or "))] if equations else []
