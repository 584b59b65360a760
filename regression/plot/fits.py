"""The plot of a fitted model with its data and its interval bands."""

import math
import textwrap
from collections.abc import Callable
from contextlib import suppress

lazy from matplotlib.axes import Axes

from matrices.figures import PLAIN_TEXT
from matrices.files import FilePath
from matrices.text import escape_unprintable
from regression.data.frame import ModelFrame
from regression.data.interpolation import interpolate
from regression.data.schema import Interval
from regression.data.vectors import Vector
from regression.errors import UndefinedError
from regression.inference.fitted_curve import FittedCurve
from regression.inference.intervals import (
    compute_confidence_intervals,
    compute_prediction_intervals,
)
from regression.inference.result import Result
from regression.models.base import Model, get_result
from regression.plot.canvas import MAX_MARKERS, Canvas, Style
from regression.plot.equations import LINE_WIDTH, format_equation, format_group_equation
from regression.plot.groups import (
    COLORS,
    Groups,
    draw_groups,
    format_legend_label,
    group_rows,
    pool_proportions,
)
from regression.plot.scales import choose_x_scale
from regression.plot.tracing import INITIAL_STEP_COUNT, trace_curve
from regression.selection.shuffling import create_generator

_MAX_GROUPS = 40  # side by side


def fit(
    model: Model,
    x: object,
    y: object = None,
    *,
    weights: object = None,
    level: float = 0.95,
    ax: Axes | None = None,
    path: FilePath | None = None,
) -> Axes:
    """Draw ``x`` and ``y`` with the curve of ``model``, its bands at ``level``, and its equation.

    With categories, each level gets a curve. With several numeric columns, it draws y against its
    prediction or its log odds. Rows whose ``weights`` are 0 are not drawn, and the prediction band
    is left out if ``needs_weight``. It draws on ``ax``, and saves to ``path``, if they are given.
    For class labels, ``weights`` pool the rows of each sample into its observed proportion.
    """
    result = get_result(model)
    frame, names = result.read_frame(x, y, weights), list(result.schema.numeric_columns)
    if frame.weights and result.has_labels:
        frame = pool_proportions(frame)
    groups, categories = group_rows(result, frame), result.schema.categories
    if not names and len(groups) <= _MAX_GROUPS:
        _draw_group_means(canvas := Canvas(ax, path), result, frame, groups, level)
        return canvas.finish_plot(", ".join(categories), result.prediction_name)
    # A column that also serves as levels has no values between those.
    has_one_x = len(names) == 1 and f"C({names[0]})" not in categories
    if not has_one_x or len(groups) > len(COLORS) or (() in groups and categories):
        return _draw_against_predictions(Canvas(ax, path), result, frame, groups)

    canvas = Canvas(ax, path, has_dates=bool(model.date_columns))
    choose_x_scale(canvas, result, frame.columns[names[0]].to_floats())
    for (levels, rows), color in zip(groups.items(), COLORS):
        curve = FittedCurve(result, dict(zip(categories, levels)))
        _draw_curve(canvas, curve, frame.select_rows(rows), level, color)
    title = escape_unprintable(", ".join(categories)) or format_equation(result)
    if categories and canvas.ax.collections:
        title += f", with a {level * 100:g}% confidence band for each curve"
    return canvas.finish_plot(names[0], result.prediction_name, title)


def _draw_curve(
    canvas: Canvas, curve: FittedCurve, frame: ModelFrame, level: float, color: str
) -> None:
    result, x, y = curve.result, frame.columns[curve.name].to_floats(), frame.response.to_floats()
    line = trace_curve(curve, x, y, canvas.ax.get_xscale() != "linear")
    points = [point for point, value in line.items() if not math.isnan(value)]

    def fill_band(
        compute_intervals: Callable[[Result, ModelFrame, float], list[Interval]], style: Style
    ) -> None:
        with suppress(UndefinedError):
            bounds = dict(zip(points, compute_intervals(result, curve.create_frame(points), level)))
            lower_bounds, upper_bounds = zip(
                *(bounds.get(point, (math.nan, math.nan)) for point in line)
            )
            style |= {"linewidth": 0, "rasterized": len(line) > MAX_MARKERS}
            canvas.ax.fill_between(canvas.shift_x(list(line)), lower_bounds, upper_bounds, **style)

    if curve.levels:
        canvas.draw_points(x, y, None, color, result.schema.row_count)
        parts = ", ".join(curve.levels.values()), format_group_equation(result, curve.levels)
        label = format_legend_label(": ".join(filter(None, parts)))
        canvas.draw_line(line, color, "\n".join(textwrap.wrap(label, LINE_WIDTH - 5)))
        fill_band(compute_confidence_intervals, {"color": color, "alpha": 0.2})
        return
    canvas.draw_points(x, y, "data")
    weights_description = escape_unprintable(result.describe_weights())
    canvas.draw_line(line, "C3", f"fit, {weights_description}" if weights_description else "fit")
    for name, compute_intervals, alpha in (
        ("confidence", compute_confidence_intervals, 0.3),
        ("prediction", compute_prediction_intervals, 0.12),
    ):
        fill_band(
            compute_intervals,
            {"color": "C3", "alpha": alpha, "label": f"{level * 100:g}% {name} band"},
        )


def _draw_against_predictions(
    canvas: Canvas, result: Result, frame: ModelFrame, groups: Groups
) -> Axes:
    """Whatever the columns, the mean is the inverse link function of one prediction."""
    x, has_identity_link = result.predict_link(frame).to_list(), result.has_observation_error
    draw_groups(canvas, groups, x, frame.response.to_floats(), "data")
    low, high = min(x, default=0), max(x, default=0)
    points = [low, high]
    if not has_identity_link:
        uniform_points = (
            interpolate(low, high, i / INITIAL_STEP_COUNT) for i in range(INITIAL_STEP_COUNT + 1)
        )
        points = sorted({*uniform_points, *(i / 10 for i in range(-80, 81) if low < i / 10 < high)})
    line = dict(zip(points, result.apply_inverse_link(Vector(points))))
    canvas.draw_line(
        line, "C3" if len(groups) == 1 else "black", "perfect fit" if has_identity_link else "fit"
    )
    x_label = f"predicted {result.response_name}" if has_identity_link else "fitted log odds"
    return canvas.finish_plot(x_label, result.prediction_name, format_equation(result))


def _draw_group_means(
    canvas: Canvas, result: Result, frame: ModelFrame, groups: Groups, level: float
) -> None:
    """Draw the rows of each group side by side, and its fitted value with an interval."""
    ax, jitter, y = canvas.ax, create_generator(0).uniform, frame.response.to_floats()
    x = [index + jitter(-0.2, 0.2) for index, rows in enumerate(groups.values()) for _ in rows]
    canvas.draw_points(x, [y[row] for rows in groups.values() for row in rows], "data")
    samples = frame.select_rows([rows[0] for rows in groups.values() if rows])
    positions = range(len(samples.row_indices))
    ax.plot(
        positions, result.predict(samples).to_list(), "_", color="C3", markersize=25, label="fit"
    )
    with suppress(UndefinedError):
        if intervals := compute_confidence_intervals(result, samples, level):
            ax.vlines(positions, *zip(*intervals), color="C3", label=f"{level * 100:g}% interval")
    names = [escape_unprintable(", ".join(levels)) for levels in groups]
    label_style: Style = {"rotation": 45, "ha": "right"} if len("".join(names)) > 50 else {}
    ax.set_xticks(range(len(names)), names, **PLAIN_TEXT, **label_style)
