"""The residual plot of any fit."""

import math

lazy from matplotlib.axes import Axes

from matrices.files import FilePath
from regression.models.base import Model, get_result
from regression.plot.canvas import Canvas
from regression.plot.groups import draw_groups, group_rows
from regression.plot.scales import choose_x_scale
from regression.solvers.rounding import round_fraction


def residuals(
    model: Model,
    x: object,
    y: object = None,
    *,
    weights: object = None,
    ax: Axes | None = None,
    path: FilePath | None = None,
) -> Axes:
    """Draw the residuals of ``model`` on ``x`` and ``y``, against x or the prediction.

    After a weighted fit, each is multiplied by the root of its weight: pass the ``weights`` again
    if ``needs_weight``. It draws on ``ax``, and saves to ``path``, if they are given.
    """
    result = get_result(model)
    frame = result.read_frame(x, y, model.weight_rule if weights is None else weights)
    values, label = result.compute_residuals(frame).to_list(), f"residual of {result.response_name}"
    common, is_weighted = result.schema.common_weight, bool(result.describe_weights())
    factors = frame.weights.to_floats() if frame.weights else None
    if not factors and common and is_weighted:
        factors = [round_fraction(common)] * len(values)
    if factors:
        values = [value * math.sqrt(factor) for value, factor in zip(values, factors)]
        label = f"weighted {label}"
    elif is_weighted:
        label = f"raw {label} (a weighted fit: pass weights=)"
    names, groups = list(result.schema.numeric_columns), group_rows(result, frame)
    canvas = Canvas(ax, path, has_dates=len(names) == 1 and bool(model.date_columns))
    if len(names) == 1:
        x_label, positions = names[0], frame.columns[names[0]].to_floats()
        choose_x_scale(canvas, result, positions)
    else:
        x_label, positions = f"predicted {result.prediction_name}", result.predict(frame).to_list()
    draw_groups(canvas, groups, positions, values, None)
    canvas.ax.axhline(0, color="C3" if len(groups) == 1 else "black", linewidth=1)
    return canvas.finish_plot(x_label, label)
