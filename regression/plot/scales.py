"""When x needs a logarithmic axis: under a log(x) term, or as a dilution series for a curve."""

import math
import re
from itertools import pairwise

from regression.data.names import quote_name
from regression.inference.linear_result import LinearResult
from regression.inference.result import Result
from regression.plot.canvas import Canvas

_MIN_SERIES_LENGTH = 5
_MIN_DILUTION_FACTOR = 1.4
_MIN_SERIES_RANGE, _MIN_LOG_TERM_RANGE = 30, 10  # the highest x over the lowest
_MAX_STEP_RATIO = 1.4  # of the longest step in log(x) to the shortest; 1, 2, 5, 10 has 1.3


def choose_x_scale(canvas: Canvas, result: Result, x: list[float]) -> None:
    """Without a log(x) term, a least-squares linear model keeps its straight lines."""
    [name] = result.schema.numeric_columns
    positive_values = sorted({value for value in x if value > 0})
    if (
        not positive_values
        or min(x) < 0
        or result.schema.date_columns
        or canvas.ax.get_xscale() != "linear"
    ):
        return
    is_linear = type(result) is LinearResult
    has_log_term = positive_values[-1] >= _MIN_LOG_TERM_RANGE * positive_values[
        0
    ] and _has_logarithm(result, name)
    if has_log_term or (not is_linear and _is_dilution_series(positive_values)):
        if min(x) > 0:
            canvas.ax.set_xscale("log")
        else:  # x = 0 lies one step to the left of the lowest power of ten
            lower_limit = 10.0 ** math.floor(math.log10(positive_values[0]))
            canvas.ax.set_xscale("symlog", linthresh=lower_limit, linscale=0.6)


def _has_logarithm(result: Result, name: str) -> bool:
    if not isinstance(result, LinearResult):
        return False
    pattern = rf"(ln|log|log2|log10|log1p)(\((1 \+ )?{re.escape(quote_name(name))}[ )].*)?"
    functions = [key.name for key in result.design.evaluators]
    if not result.spec.is_formula and functions:  # a basis function has only its label
        functions = result.parameter_names
    return any(re.fullmatch(pattern, text) for text in functions)


def _is_dilution_series(positive_values: list[float]) -> bool:
    """That is a nearly geometric sequence, or right-skewed values that span two decades."""
    if (
        positive_values[-1] > 100 * positive_values[0]
        and positive_values[-1] > 20 * positive_values[(len(positive_values) - 1) // 2]
    ):
        return True
    steps = [math.log(b) - math.log(a) for a, b in pairwise(positive_values)]
    return (
        len(positive_values) >= _MIN_SERIES_LENGTH
        and positive_values[-1] >= _MIN_SERIES_RANGE * positive_values[0]
        and min(steps) >= math.log(_MIN_DILUTION_FACTOR)
        and max(steps) <= _MAX_STEP_RATIO * min(steps)
    )
