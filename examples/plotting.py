"""The --plot option that the lessons share. Only using it needs matplotlib."""

import argparse
from contextlib import contextmanager


def parse_plot_path(description):
    """Return the path given to --plot, or None."""
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("--plot", metavar="FILE", help="write the plot to an .svg or .png file")
    return parser.parse_args().plot


@contextmanager
def open_plot(path, x_label, y_label):
    """Axes to draw on. The figure is saved at the end."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise SystemExit('--plot needs matplotlib: pip install ".[plot]"') from None
    axes = Figure(layout="constrained").add_subplot(xlabel=x_label, ylabel=y_label)
    yield axes
    axes.legend()
    axes.figure.savefig(path)
