"""The four diagnostic plots of a fit."""

import math
from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from statistics import NormalDist, median

lazy from matplotlib.axes import Axes

from matrices.figures import PLAIN_TEXT
from matrices.files import FilePath
from matrices.text import escape_unprintable
from regression.errors import RegressionError, UndefinedError
from regression.inference.diagnostics import Diagnostics
from regression.inference.result import Result
from regression.models.base import Model, get_result
from regression.plot.canvas import Canvas, Style, create_figure, save_figure

type Panel = tuple[str, str, Sequence[float] | Mapping[int, float], str, dict[int, float]]

_LABELED_ROW_COUNT = 3


def diagnostics(
    model: Model,
    x: object,
    y: object = None,
    *,
    weights: object = None,
    labels: Iterable[object] | None = None,
    axes: Sequence[Axes] | None = None,
    path: FilePath | None = None,
) -> list[Axes]:
    """Draw the residuals of ``model``, their normal QQ plot, their scale, and the leverage.

    ``x``, ``y`` and ``weights`` are the fitted rows. The most influential ones and the worst
    outlier are named by index, or by ``labels``. It draws on four ``axes``, and saves to ``path``,
    if they are given.
    """
    if not isinstance(model, Model):
        raise RegressionError(f"expected a fitted model, not {model!r:.60}")
    row_diagnostics = model.diagnostics(x, y, weights=weights)
    names = range(row_diagnostics.rows[-1] + 1) if labels is None else list(labels)
    if len(names) <= row_diagnostics.rows[-1]:
        raise RegressionError("labels needs a name for each row of the data")
    row_names = [str(names[row]) for row in row_diagnostics.rows]
    return draw_diagnostics(row_diagnostics, get_result(model), row_names, axes, path)


def draw_diagnostics(
    row_diagnostics: Diagnostics,
    result: Result,
    row_names: list[str],
    axes: Sequence[Axes] | None = None,
    path: FilePath | None = None,
) -> list[Axes]:
    pairs = enumerate(row_diagnostics.studentized_residuals)
    t = {row: value for row, value in pairs if value is not None and math.isfinite(value)}
    if not t:
        raise UndefinedError("studentized residuals need two residual degrees of freedom")
    # The expected position of the k-th smallest of n normal values, by Blom's formula.
    ranked_rows, invert_cdf = sorted(t, key=t.__getitem__), NormalDist().inv_cdf
    quantiles = {
        row: invert_cdf((k + 0.625) / (len(t) + 0.25)) for k, row in enumerate(ranked_rows)
    }
    scales = {row: math.sqrt(abs(value)) for row, value in t.items()}
    fitted = f"fitted {result.response_name}"
    residuals = dict(enumerate(row_diagnostics.weighted_residuals))
    residual = "weighted residual" if result.describe_weights() else "residual"
    leverage, studentized_label = "leverage", "studentized residual"
    if not result.has_observation_error:
        fitted, residual = f"fitted {result.prediction_name}", "Pearson residual"
        studentized_label = "standardized Pearson residual"
    if unit_leverage_names := [
        name for name, d in zip(row_names, row_diagnostics.cooks_distance) if d is None
    ]:
        leverage += f" (it is 1 for {', '.join(unit_leverage_names):.25}, not shown)"
    panels: list[Panel] = [
        ("Residuals", fitted, row_diagnostics.fitted, residual, residuals),
        ("Normal QQ", "normal quantile", quantiles, studentized_label, t),
        ("Scale", fitted, row_diagnostics.fitted, f"root of |{studentized_label}|", scales),
        (
            "Leverage, with Cook's distances 0.5 and 1",
            leverage,
            row_diagnostics.leverage,
            studentized_label,
            t,
        ),
    ]
    grid = create_figure(path, size=(9, 7)).subplots(2, 2) if axes is None else axes
    if len(axes := list(getattr(grid, "flat", grid))) != 4:
        raise RegressionError(f"diagnostics need four axes, not {len(axes)}")
    labeled_rows = {
        *row_diagnostics.most_influential(_LABELED_ROW_COUNT),
        max(t, key=scales.__getitem__),
    }
    for ax, (title, x_label, x, y_label, y) in zip(axes, panels):
        canvas = Canvas(ax, None)
        canvas.draw_points([x[row] for row in y], list(y.values()))
        _label_points(ax, [(x[row], y[row], row_names[row]) for row in labeled_rows if row in y])
        if x is row_diagnostics.fitted:
            _draw_trend(ax, [(x[row], y[row]) for row in sorted(y, key=x.__getitem__)])
        ax.set_title(title)
        ax.margins(0.1)
        canvas.finish_plot(x_label, y_label)
    axes[0].axhline(0, color="grey", linewidth=1)
    axes[1].axline((0, 0), slope=1, color="grey", linewidth=1)
    _draw_cook_contours(axes[3], result)
    save_figure(axes[0], path)
    return axes


def _label_points(ax: Axes, points: list[tuple[float, float, str]]) -> None:
    """Adjacent points get their labels on opposite sides."""
    for index, (x, y, name) in enumerate(sorted(points, key=itemgetter(1))):
        ax.plot(x, y, "o", color="C3", markersize=4)
        offset, alignment = ((5, "left"), (-5, "right"))[index % 2]
        style: Style = {"fontsize": "small", "va": "center", "ha": alignment, **PLAIN_TEXT}
        ax.annotate(
            escape_unprintable(name), (x, y), (offset, 0), textcoords="offset points", **style
        )


def _draw_trend(ax: Axes, points: list[tuple[float, float]]) -> None:
    """Connect the medians of a few equal runs of the sorted ``points``."""
    if (count := min(len(points) // 10, 8)) > 2:
        runs = (
            points[k * len(points) // count : (k + 1) * len(points) // count] for k in range(count)
        )
        ax.plot(*zip(*(map(median, zip(*run)) for run in runs)), color="C1")


def _draw_cook_contours(ax: Axes, result: Result) -> None:
    """In the formulas of ``inference/diagnostics.py``, solve Cook's distance for t."""
    right = ax.get_xlim()[1]
    ax.set_xlim(0, right)
    ax.set_ylim(ax.get_ylim())
    leverages = [min(right, 1) * step / 200 for step in range(1, 200)]
    for distance, line_style in (0.5, "--"), (1, "-"):
        squares = [distance * len(result.parameter_names) * (1 - h) / h for h in leverages]
        if result.has_observation_error:
            df = result.residual_degrees_of_freedom
            squares = [(df - 1) * x / (df - x) if x < df else math.nan for x in squares]
        t = list(map(math.sqrt, squares))
        x, y = [*leverages, math.nan, *leverages], [*t, math.nan, *(-value for value in t)]
        ax.plot(x, y, line_style, color="grey", linewidth=1)
