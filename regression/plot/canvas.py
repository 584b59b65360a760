"""What all plots share: the figure, the x axis, points, labels and saving."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from importlib import import_module
from typing import Any

lazy from matplotlib.axes import Axes

from matrices import figures
from matrices.figures import PLAIN_TEXT
from matrices.files import FilePath
from matrices.text import escape_unprintable
from regression.errors import MissingExtraError, RegressionError

type Style = dict[str, Any]

MAX_MARKERS = 5000  # more points become one bitmap, which keeps an SVG file small


class Canvas:
    """One Axes. ``has_dates`` says that x is in days since 1970, whatever matplotlib's epoch."""

    def __init__(self, ax: Axes | None, path: FilePath | None, *, has_dates: bool = False) -> None:
        self.ax: Axes = create_figure(path).add_subplot() if ax is None else ax
        self._path, self._x_offset = path, 0.0
        if has_dates:
            dates = import_module("matplotlib.dates")
            self._x_offset = float(dates.date2num(datetime(1970, 1, 1)))
            self.ax.xaxis.set_major_locator(locator := dates.AutoDateLocator())
            self.ax.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))

    def shift_x(self, x: Sequence[float]) -> list[float]:
        return [value + self._x_offset for value in x]

    def draw_points(
        self,
        x: Sequence[float],
        y: Sequence[float],
        label: str | None = None,
        color: str = "C0",
        total_count: int = 0,
    ) -> None:
        """``total_count`` is that of the whole plot, if these points are only a part."""
        style: Style = {"markersize": 4, "markeredgewidth": 0}
        if max(len(x), total_count) > MAX_MARKERS:
            style.update(markersize=1.5, alpha=0.4, rasterized=True, zorder=0.5)
        self.ax.plot(self.shift_x(x), y, "o", color=color, label=label, **style)

    def draw_line(self, line: dict[float, float], color: str, label: str) -> None:
        width = 0.3 if len(line) > MAX_MARKERS else None  # a full line would hide the data
        x, y = self.shift_x(list(line)), list(line.values())
        self.ax.plot(x, y, color=color, linewidth=width, label=label, zorder=3)

    def finish_plot(self, x_label: str, y_label: str, title: str = "") -> Axes:
        """Add the labels and the legend, whose ``title`` is above it, and save the figure."""
        ax = self.ax
        ax.set_xlabel(escape_unprintable(x_label), **PLAIN_TEXT)
        ax.set_ylabel(escape_unprintable(y_label), **PLAIN_TEXT)
        if labels := ax.get_legend_handles_labels()[1]:
            # Above the plot it hides no point, and needs no slow search for a free position.
            width = max(map(len, labels))
            legend = ax.legend(
                loc="lower left",
                bbox_to_anchor=(0, 1),
                ncols=1 if width > 30 else 2 if width > 11 or len(labels) < 5 else 4,
                frameon=False,
                title=title,
                alignment="left",
            )
            for text in (legend.get_title(), *legend.get_texts()):
                text.set(**PLAIN_TEXT)
        save_figure(ax, self._path)
        return ax


create_figure = partial(figures.create_figure, error_type=MissingExtraError)
check_image_path = partial(figures.check_image_path, error_type=RegressionError)
save_figure = partial(figures.save_figure, error_type=RegressionError)
