"""Outliers and influential rows.

With n rows, p parameters, and r for each weighted residual over s:

    leverage h             the diagonal of the hat matrix W X (X^T W X)^-1 X^T
    relative drop          d = r^2 / (1 - h) / (n - p): the relative drop in the residual sum of
                           squares if the row is deleted
    studentized residual   t = r / sqrt(1 - h) * sqrt((n - p - 1) / (n - p) / (1 - d))
    Cook's distance        r^2 / p * h / (1 - h)^2
    Durbin-Watson          the sum of (r[i] - r[i - 1])^2, over the sum of r^2

In a logistic fit, r is Pearson's residual. There s is 1, and so t = r / sqrt(1 - h).
1 - h and 1 - d suffer cancellation for influential rows, so there they are computed exactly.
"""

import math
from collections.abc import Iterable
from fractions import Fraction

from regression.data.frame import ModelFrame
from regression.data.vectors import Vector, apply_function
from regression.inference.influence import (
    CANCELLATION_THRESHOLD,
    Influence,
    compute_exact_complements,
    compute_fitted_influences,
    get_fitted_weights,
    subtract_from_one,
)
from regression.inference.report import Reportable, Summary, create_report
from regression.inference.result import Result
from regression.solvers.rounding import round_root

type OptionalFloats = list[float | None]

_MAX_LISTED_ROWS = 5


def diagnose_rows(result: Result, influence: Influence) -> tuple[OptionalFloats, OptionalFloats]:
    """Return the studentized residuals and Cook's distances."""
    _, _, r, leverages, complements, unit_leverage_rows = influence
    complements = complements.replace_entries(dict.fromkeys(unit_leverage_rows, math.inf))
    standardized_residuals = t = r / apply_function("sqrt", complements)
    squares = standardized_residuals * standardized_residuals
    distances = squares * leverages / complements / len(result.parameter_names)
    rows_without_t: Iterable[int] = unit_leverage_rows
    if result.has_observation_error and (df := result.residual_degrees_of_freedom) == 1:
        rows_without_t = range(len(r))
    elif result.has_observation_error:
        relative_reductions = squares / df
        factors = apply_function("sqrt", (df - 1) / df / (1 - relative_reductions))
        rows = relative_reductions.find_indices_above(CANCELLATION_THRESHOLD)
        exact_factors = _compute_deletion_factors(result, influence.frame.select_rows(rows))
        t = standardized_residuals * factors.replace_entries(dict(zip(rows, exact_factors)))
    return _mask_rows(t, rows_without_t), _mask_rows(distances, unit_leverage_rows)


def _compute_deletion_factors(result: Result, frame: ModelFrame) -> list[float]:
    """Return s over the s of the other rows. That is infinite if those fit perfectly."""
    df, factors = result.residual_degrees_of_freedom, []
    chunks = result.iterate_residuals(frame)
    residuals = [Fraction(e, scale) for numerators, scale in chunks for e in numerators]
    weights = get_fitted_weights(result, frame).values
    for e, weight, complement in zip(residuals, weights, compute_exact_complements(result, frame)):
        relative_reduction = (
            Fraction(weight) * e**2 / complement / result.exact_residual_sum_of_squares
        )
        remainder = subtract_from_one(result, relative_reduction)
        factors.append(round_root(Fraction(df - 1, df) / remainder) if remainder else math.inf)
    return factors


def _mask_rows(vector: Vector, rows: Iterable[int]) -> OptionalFloats:
    values: OptionalFloats = list(vector.to_list())
    for row in rows:
        values[row] = None
    return values


class Diagnostics(Reportable):
    """Outliers and influential rows.

    ``fitted``, ``residuals``, ``weighted_residuals``, ``leverage``, ``studentized_residuals`` and
    ``cooks_distance`` have a value for each fitted row, and ``rows`` has its index in the data. The
    last two are None for a row of leverage 1, such as the only one of its level.
    """

    def __init__(self, result: Result, frames: Iterable[ModelFrame]) -> None:
        self.rows: list[int] = []
        self.fitted: list[float] = []
        self.residuals: list[float] = []
        self.weighted_residuals: list[float] = []
        self.leverage: list[float] = []
        self.studentized_residuals: OptionalFloats = []
        self.cooks_distance: OptionalFloats = []
        for influence in list(compute_fitted_influences(result, frames)):
            t, distances = diagnose_rows(result, influence)
            self.rows += influence.frame.row_indices
            self.fitted += result.predict(influence.frame).to_list()
            self.residuals += result.compute_residuals(influence.frame).to_list()
            self.weighted_residuals += influence.weighted_residuals.to_list()
            self.leverage += influence.leverages.to_list()
            self.studentized_residuals += t
            self.cooks_distance += distances

    @property
    def durbin_watson(self) -> float:
        """Near 2 without autocorrelation, and lower if successive residuals are correlated."""
        e = self.weighted_residuals
        return (math.dist(e[1:], e[:-1]) / (math.hypot(*e) or math.nan)) ** 2

    def most_influential(self, count: int) -> list[int]:
        """Return the ``count`` indices into the lists with the highest Cook's distances."""
        distances = {i: d for i, d in enumerate(self.cooks_distance) if d is not None}
        return sorted(distances, key=distances.__getitem__, reverse=True)[:count]

    def summary(self) -> Summary:
        """Return a table of the most influential rows."""
        columns = self.residuals, self.leverage, self.studentized_residuals, self.cooks_distance
        table = [["row", "residual", "leverage", "studentized", "Cook's distance"]]
        for index in self.most_influential(_MAX_LISTED_ROWS):
            cells = ("" if column[index] is None else f"{column[index]:.4g}" for column in columns)
            table.append([str(self.rows[index]), *cells])
        notes = [f"Durbin-Watson: {self.durbin_watson:.4g}"]
        if rows := [row for row, value in zip(self.rows, self.cooks_distance) if value is None]:
            rows_text = ", ".join(map(str, rows[:20]))
            notes.append(f"Rows of leverage 1, which the fit must pass through: {rows_text}")
        return create_report(["The most influential rows:"], table, notes)
