"""The equation of a fit, for a legend. It is left out if it would fill the plot."""

import textwrap
from collections.abc import Mapping

from matrices.text import escape_unprintable
from regression.design.terms import format_power
from regression.inference.linear_result import LinearResult
from regression.inference.result import Result
from regression.inference.summary import summarize_result
from regression.solvers.rounding import round_ratios

LINE_WIDTH = 70
_MAX_TERMS = 12


def format_equation(result: Result) -> str:
    if len(result.parameter_names) > _MAX_TERMS:
        return ""
    lines = textwrap.wrap(
        " ".join(" ".join(summarize_result(result, 0.95).header_lines).split()), LINE_WIDTH
    )
    if not isinstance(result, LinearResult):  # the equation of a curve has only the names
        digits = result.count_display_digits() - 2
        pairs = zip(result.parameter_names, round_ratios(result.exact_parameters))
        values = ", ".join(f"{escape_unprintable(name)}={x:.{digits}g}" for name, x in pairs)
        lines += textwrap.wrap(values, LINE_WIDTH)
    return "\n".join(lines) if len(lines) <= 3 else ""


def format_group_equation(result: Result, levels: Mapping[str, str]) -> str:
    """At given ``levels`` each dummy is 0 or 1, and like terms are then combined.

    With a comparison, such as I(x > 3), a group has no single equation.
    """
    if type(result) is not LinearResult or result.design.levels.keys() - levels.keys():
        return ""
    totals: dict[str, float] = {}
    for feature, value in zip(result.design.features, round_ratios(result.exact_parameters)):
        if all(levels[key.name] == key.level for key, _ in feature if key.kind == "level"):
            powers = (format_power(key.name, n) for key, n in feature if key.kind != "level")
            factors = "".join(f" * {power}" for power in powers)
            totals[factors] = totals.get(factors, 0) + value
    digits = result.count_display_digits() - 2
    terms = (f"{value:.{digits}g}{factors}" for factors, value in sorted(totals.items()))
    equation = f"{result.response_name} = " + " + ".join(terms).replace("+ -", "- ")
    return equation if len(equation) <= 2 * LINE_WIDTH and digits < 15 else ""
