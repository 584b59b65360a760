"""The rows of each combination of levels, and their points in one color each."""

from statistics import fmean

from matrices.text import escape_unprintable
from regression.data.columns import Column, select_values
from regression.data.frame import ModelFrame
from regression.inference.linear_result import LinearResult
from regression.inference.result import Result
from regression.plot.canvas import Canvas

type Groups = dict[tuple[str, ...], list[int]]

COLORS = [f"C{index}" for index in range(10)]  # matplotlib's cycle


def group_rows(result: Result, frame: ModelFrame) -> Groups:
    """Return the groups in the order of the levels. Without categories there is one, under ()."""
    categories = result.schema.categories
    if not (categories and frame.row_indices):
        return {(): list(range(len(frame.row_indices)))}
    groups: Groups = {}
    for row, levels in enumerate(zip(*(frame.columns[name].values for name in categories))):
        groups.setdefault(levels, []).append(row)
    levels_by_name = result.design.levels if isinstance(result, LinearResult) else {}
    level_orders = [levels_by_name.get(name) or x.list_in_order() for name, x in categories.items()]
    return dict(
        sorted(groups.items(), key=lambda group: list(map(list.index, level_orders, group[0])))
    )


def pool_proportions(frame: ModelFrame) -> ModelFrame:
    """Return one row for each sample of a logistic fit, whose y is the proportion of events."""
    columns = [column.values for column in frame.columns.values()]
    rows_by_sample: dict[tuple[object, ...], list[int]] = {}
    for row in range(len(frame.row_indices)):
        rows_by_sample.setdefault(tuple(column[row] for column in columns), []).append(row)
    y, counts = frame.response.to_floats(), frame.list_weights()
    proportions = [
        fmean(select_values(y, rows), select_values(counts, rows))
        for rows in rows_by_sample.values()
    ]
    pooled_frame = frame.select_rows([rows[0] for rows in rows_by_sample.values()])
    return pooled_frame._replace(response=Column(proportions, {float}))


def draw_groups(
    canvas: Canvas, groups: Groups, x: list[float], y: list[float], label: str | None
) -> None:
    """If there are no levels, or too many for the colors, all points have ``label``."""
    if () in groups or len(groups) > len(COLORS):
        canvas.draw_points(x, y, label)
        return
    for (levels, rows), color in zip(groups.items(), COLORS):
        name = format_legend_label(", ".join(levels))
        canvas.draw_points(select_values(x, rows), select_values(y, rows), name, color, len(x))


def format_legend_label(text: str) -> str:
    """matplotlib leaves out a label that starts with an underscore."""
    return " " * text.startswith("_") + escape_unprintable(text)
