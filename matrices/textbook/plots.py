"""Plots of convergence histories, and of the entries after each step. They need matplotlib."""

import math
from collections.abc import Sequence, Sized
from importlib import import_module
from typing import Any

from matrices.errors import DomainError, OperandError
from matrices.figures import PLAIN_TEXT, check_image_path, create_figure, save_figure
from matrices.files import FilePath
from matrices.matrix import Matrix
from matrices.scalars.decimals import estimate_magnitude
from matrices.text import escape_unprintable
from matrices.textbook.iteration import Iteration
from matrices.textbook.steps import Result

MAX_PANELS = 12
_MAX_MARKERS = 60
_MAX_ITERATES = 200  # columns of one image


def plot_convergence(
    *results: Iteration[*tuple[Any, ...]],
    labels: Sequence[str] | None = None,
    path: FilePath | None = None,
) -> Any:
    """Draw the history of each of the ``results`` on a logarithmic axis, and return the Axes.

    ``labels`` replace the names of the algorithms. ``path`` is an .svg, .png or .pdf file to write.
    A line falls off the bottom where the residual is exactly zero.
    """
    if not results or not all(isinstance(result, Iteration) for result in results):
        raise OperandError("plot_convergence takes one or more results that have a history")
    labels = [result.algorithm for result in results] if labels is None else labels
    if isinstance(labels, str) or not isinstance(labels, Sized) or len(labels) != len(results):
        raise DomainError(f"labels must be a list of {len(results)}: one for each result")
    ax = create_figure(path).add_subplot(xlabel="iteration", ylabel="residual norm")
    if all(hasattr(result, "values") for result in results):
        ax.set_ylabel("last subdiagonal entry of the active block")
    histories = [result.history for result in results]
    lines = [
        ax.plot(range(1, len(y) + 1), y, marker="o" * (len(y) <= _MAX_MARKERS), markersize=4)[0]
        for y in histories
    ]
    if positive_residuals := [y for history in histories for y in history if y]:
        # matplotlib's own margins and ticks overflow near the ends of the float range.
        low, high = (
            min(max(y, 1e-200), 1e200) for y in (min(positive_residuals), max(positive_residuals))
        )
        ax.set(ylim=(low / 3, high * 3), yscale="log")
    ax.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
    ax.grid(alpha=0.3)
    legend = ax.legend(lines, [escape_unprintable(str(label)) for label in labels])
    for text in legend.get_texts():
        text.set(**PLAIN_TEXT)
    save_figure(ax, path)
    return ax


def plot_steps(result: Result[*tuple[Any, ...]], path: FilePath | None = None) -> Any:
    """Draw the magnitudes of the entries in the steps of ``result``, and return the Figure.

    Zeros are white. Up to 12 evenly spaced matrices get a panel each, and the vectors of an
    iteration share one. ``path`` is an .svg, .png or .pdf file to write.
    """
    if not isinstance(result, Result):
        raise OperandError(f"plot_steps takes a result of textbook, not a {type(result).__name__}")
    if path is not None:
        check_image_path(path)
    step_count = len(result.steps)
    has_vectors = step_count and isinstance(result, Iteration) and not hasattr(result, "values")
    count = min(step_count, _MAX_ITERATES if has_vectors else MAX_PANELS - 1)
    numbers = [-(-step_count * index // count) for index in range(1, count + 1)]
    matrices = [
        step.matrix for step in result.steps._recording.select_steps([n - 1 for n in numbers])
    ]
    if has_vectors:
        panels = {"": Matrix.from_columns(matrices)}
    else:
        panels = {"start": result.steps.start} | {
            f"step {n:,}": m for n, m in zip(numbers, matrices)
        }

    images = [[list(map(_compute_logarithm, row)) for row in m] for m in panels.values()]
    exponents = [x for image in images for row in image for x in row if not math.isnan(x)]
    low, high = math.floor(min(exponents, default=0)), math.ceil(max(exponents, default=0))
    row_count = math.ceil(len(panels) / 4)
    column_count = math.ceil(len(panels) / row_count)
    size = None if has_vectors else (2.1 * column_count + 1.3, 2.2 * row_count + 0.4)
    figure = create_figure(path, size)
    figure.suptitle(result.algorithm)
    for number, (title, image) in enumerate(zip(panels, images), 1):
        ax = figure.add_subplot(row_count, column_count, number, title=title)
        style: dict[str, Any] = {
            "vmin": low,
            "vmax": max(high, low + 1),
            "interpolation": "nearest",
        }
        if has_vectors:
            ax.set(xlabel="iteration", ylabel="entry")
            ax.locator_params(integer=True, min_n_ticks=1)
            style.update(aspect="auto", extent=(0.5, step_count + 0.5, len(image) + 0.5, 0.5))
        else:
            ax.set(xticks=[], yticks=[])
            style.update(aspect="equal" if 0.1 <= len(image) / len(image[0]) <= 10 else "auto")
        axes_image = ax.imshow(image, cmap="viridis", **style)
    ticks = import_module("matplotlib.ticker").MaxNLocator(integer=True)
    figure.colorbar(
        axes_image, ax=figure.axes, ticks=ticks, format="$10^{{{x:.0f}}}$", label="magnitude"
    )
    save_figure(ax, path)
    return figure


def _compute_logarithm(entry: Any) -> float:
    """Return NaN, which is left white, for zero. An exact entry may be outside the float range."""
    if not entry:
        return math.nan
    return (
        math.log10(abs(entry))
        if isinstance(entry, (float, complex))
        else float(estimate_magnitude(entry).log10())
    )
