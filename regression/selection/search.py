"""The choice of a degree or a ridge, by the one-standard-error rule."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from regression.data.adapters import list_values
from regression.data.columns import Number, read_numbers
from regression.design.terms import INTERCEPT, RESPONSE
from regression.errors import RegressionError, UndeterminedError
from regression.inference.report import Reportable, Summary, create_report
from regression.models.linear import LinearModel, LinearRegression, PolynomialRegression
from regression.selection.cross_validation import CrossValidation, CrossValidator
from regression.solvers.moments import Moments

DEFAULT_DEGREES = range(1, 11)
_TIE_TOLERANCE = Fraction(1, 2**100)  # of the mean square of y: errors within it count as equal


class Choice(Reportable):
    """``best`` is the chosen value of the ``setting``, and ``model`` its fit to all rows.

    ``scores`` maps each value to its cross-validation.
    """

    def __init__(
        self, setting: str, best: Any, model: LinearModel, scores: dict[Number, CrossValidation]
    ) -> None:
        self.setting, self.best, self.model, self.scores = setting, best, model, scores

    def summary(self) -> Summary:
        """Return the table of the scores."""
        table = [[self.setting, "held-out MSE", "std error", ""]]
        for value, (error, standard_error, _) in self.scores.items():
            selection_marker = "<- chosen" if value == self.best else ""
            table.append(
                [f"{float(value):g}", f"{error:.6g}", f"{standard_error:.3g}", selection_marker]
            )
        return create_report([], table, [])


def choose_setting(
    validator: CrossValidator, setting: str, values: Iterable[Number], *, lowest: bool
) -> Choice:
    """Return the first of ``values`` whose error is within one standard error of the least.

    With ``lowest``, it is the first with the least error.
    """
    models = {value: validator.model._clone(**{setting: value}) for value in values}
    if not models:
        raise RegressionError(f"there is no {setting} to choose from")
    errors, failures = {}, []
    for value, model in models.items():
        try:
            errors[value] = validator.compute_errors(model)
        except UndeterminedError as failure:
            failures.append(failure)
    if not errors:
        raise failures[0]
    min_errors, (_, moments) = min(errors.values()), validator.total
    mean_square = moments.get_product_sum(RESPONSE, RESPONSE) / moments.total_weight
    threshold = min_errors.mean + _TIE_TOLERANCE * mean_square
    variance = 0 if lowest else min_errors.compute_variance_of_mean()
    best = next(
        v
        for v, error in errors.items()
        if max(error.mean - threshold, Fraction(0)) ** 2 <= variance
    )

    model = models[best]
    features = model._spec.build_design(validator.total.schema).list_summed_features(
        moments.precisions
    )
    model._set_statistics(validator.total._replace(moments=moments.select_features(features)))
    model._skipped_count = validator.skipped_count
    scores = {value: errors[value].round_to_floats() for value in sorted(errors, key=Fraction)}
    return Choice(setting, best, model, scores)


def list_default_ridges(moments: Moments, standardize: bool) -> list[Number]:
    """Return powers of ten around the sums of squares of the features, descending, and then 0."""
    features = moments.scales.keys() - {INTERCEPT, RESPONSE}
    squares = (
        [moments.total_weight]
        if standardize
        else map(moments.compute_centered_sum_of_squares, features)
    )
    exponents = [
        round(math.log10(value.numerator) - math.log10(value.denominator))
        for value in squares
        if value
    ] or [0]
    low, high = max(min(exponents) - 6, -300), min(max(exponents) + 2, 300)
    step = max(high - low, 0) // 30 + 1
    return [*(float(f"1e{exponent}") for exponent in reversed(range(low, high + 1, step))), 0]


def choose_degree(
    x: object,
    y: object,
    degrees: Iterable[int] = DEFAULT_DEGREES,
    *,
    folds: int = 5,
    weights: object = None,
    fit_intercept: bool = True,
    seed: int = 0,
    spans: bool | None = None,
    lowest: bool = False,
) -> Choice:
    """Choose the lowest of the ``degrees`` whose error is within one standard error of the least.

    With ``lowest``, choose the one with the least error. A degree that the rows of ``x`` and ``y``
    cannot determine is left out. ``fit_intercept`` is that of the polynomial, and ``folds``,
    ``weights``, ``seed`` and ``spans`` are as in ``cross_validate``.

    >>> choose_degree(range(20), [value**2 + value % 3 for value in range(20)]).best
    2
    """
    candidates = sorted(
        PolynomialRegression(degree).degree for degree in list_values(degrees, "degrees")
    )
    model = PolynomialRegression(max(candidates, default=1), fit_intercept=fit_intercept)
    validator = CrossValidator(model, folds, seed, spans).add_rows(x, y, weights)
    return choose_setting(validator, "degree", candidates, lowest=lowest)


def choose_ridge(
    x: object,
    y: object = None,
    ridges: Iterable[Number] | None = None,
    *,
    model: LinearModel | None = None,
    folds: int = 5,
    weights: object = None,
    seed: int = 0,
    spans: bool | None = None,
    standardize: bool = False,
    lowest: bool = False,
) -> Choice:
    """Choose the largest of the ``ridges`` whose error is within one standard error of the least.

    With ``lowest``, choose the one with the least error. By default, it tries 0 and powers of ten
    that suit ``x``, for a ``model`` that is linear. ``standardize`` makes the ridge ignore units.
    ``y``, ``folds``, ``weights``, ``seed`` and ``spans`` are as in ``cross_validate``.
    """
    validator = CrossValidator(model or LinearRegression(), folds, seed, spans)
    if standardize:
        validator.model = validator.model._clone(standardize=True)
    validator.add_rows(x, y, weights)
    if ridges is None:
        candidates = list_default_ridges(validator.total.moments, validator.model.standardize)
    else:
        column = read_numbers(list_values(ridges, "ridges"), lambda index: f"ridge {index}")
        candidates = sorted(column.values, reverse=True)
    return choose_setting(validator, "ridge", candidates, lowest=lowest)
