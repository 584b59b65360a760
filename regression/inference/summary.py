"""The summary of a result: its equation, its table of parameters, and its goodness of fit."""

from collections.abc import Callable, Sequence

from regression.data.precision import FLOAT_DIGITS
from regression.errors import UndefinedError
from regression.inference.parameters import ParameterTable
from regression.inference.report import Summary, create_report, format_p_value
from regression.inference.result import Result
from regression.solvers.rounding import round_ratios

_LINE_WIDTH = 90


def summarize_result(
    result: Result,
    level: float,
    notes: Sequence[str] = (),
    robust_table: ParameterTable | None = None,
) -> Summary:
    """With ``robust_table`` there is no F test, since that assumes a constant variance."""
    reasons: dict[str, None] = {}

    def try_statistic[T](compute: Callable[[], T]) -> T | None:
        try:
            return compute()
        except UndefinedError as error:
            reasons[f"Not all statistics exist: {error}."] = None
            return None

    required_digits = result.count_display_digits()
    digits = min(required_digits, FLOAT_DIGITS)
    equation = _wrap_parts([f"{result.link_name} =", *result.format_equation(digits)])
    if required_digits > FLOAT_DIGITS:
        equation.append("In floats, these terms cancel catastrophically. Use predict, or center x.")

    estimates = [f"{value:.{digits}g}" for value in round_ratios(result.exact_parameters)]
    columns = {"": result.parameter_names, "estimate": estimates}
    if table := robust_table or try_statistic(lambda: result.parameter_table):
        if errors := try_statistic(table.compute_standard_errors):
            columns["std error"] = [f"{error:.4g}" for error in errors]
        if t_values := try_statistic(table.compute_t_values):
            columns[table.distribution.symbol] = [f"{t:.4g}" for t in t_values]
            columns["p"] = list(map(format_p_value, table.compute_p_values()))
        intervals = try_statistic(lambda: table.compute_intervals(level)) or []
        for side, bounds in zip(("low", "high"), zip(*intervals)):
            columns[f"{float(level) * 100:g}% {side}"] = [f"{bound:.{digits}g}" for bound in bounds]

    ridge = f"ridge: {result.ridge}" if result.ridge else ""
    settings = [f"rows: {result.schema.row_count}", result.describe_weights(), ridge]
    formatters = (
        line
        for name, line in result.list_statistic_lines().items()
        if name != "F" or not robust_table
    )
    lines = [", ".join(filter(None, settings)), *filter(None, map(try_statistic, formatters))]
    cells = [list(columns), *zip(*columns.values())]
    return create_report(equation, cells, [*lines, *reasons, *notes, *result.list_notes()])


def _wrap_parts(parts: list[str]) -> list[str]:
    lines = [" ".join(parts[:2])]
    for part in parts[2:]:
        if len(lines[-1]) + len(part) > _LINE_WIDTH:
            lines.append("   ")
        lines[-1] += f" {part}"
    return lines
