"""The validation curve of a model search."""

lazy from matplotlib.axes import Axes

from matrices.files import FilePath
from regression.plot.canvas import Canvas
from regression.selection.search import Choice


def validation_curve(
    choice: Choice, *, ax: Axes | None = None, path: FilePath | None = None
) -> Axes:
    """Draw the held-out error of each candidate in the ``choice`` of a degree or a ridge.

    It draws on ``ax``, and saves to ``path``, if they are given.
    """
    canvas = Canvas(ax, path)
    ax, values, scores = canvas.ax, list(map(float, choice.scores)), choice.scores.values()
    errors = [score.mean_squared_error for score in scores]
    # A bar that reached zero could not be drawn on a logarithmic axis.
    lower_errors = [min(score.standard_error, 0.9 * score.mean_squared_error) for score in scores]
    upper_errors, best = [score.standard_error for score in scores], float(choice.best)
    label = "held out, with standard error"
    ax.errorbar(values, errors, [lower_errors, upper_errors], marker="o", capsize=3, label=label)
    ax.axvline(best, color="C3", linestyle="--", label=f"chosen: {best:g}")
    if min(errors) > 0:
        ax.set_yscale("log")
    if choice.setting == "degree":
        ax.set_xticks(values)
    elif any(values):
        ax.set_xscale("symlog", linthresh=min(filter(None, values)))
        ax.set_xlim(min(values) / 3 or -min(filter(None, values)) / 2, max(values) * 3)
        ax.set_xticks(values[:: len(values) // 8 + 1])
    return canvas.finish_plot(choice.setting, "mean squared error")
