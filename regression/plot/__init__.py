"""Plots of a fit, with matplotlib. Each draws on ``ax`` or on a new figure, and returns the Axes.

With ``path``, the figure is also saved, in the format of its extension: .svg, .png or .pdf.
"""

from regression.plot.fits import fit
from regression.plot.influence import diagnostics
from regression.plot.residual_plot import residuals
from regression.plot.validation import validation_curve

__all__ = ["diagnostics", "fit", "residuals", "validation_curve"]
