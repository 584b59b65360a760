"""Models that are written as a formula, and take their columns from one table by name."""

from collections.abc import Callable
from typing import Literal, Self, overload

from regression.data.columns import Number
from regression.design.formula_spec import FormulaSpec
from regression.inference.linear_result import LinearResult
from regression.inference.logistic_result import LogisticResult
from regression.models.base import get_result
from regression.models.linear import LinearModel
from regression.models.logistic import LogisticRegression
from regression.models.predictor import LinearPredictor
from regression.storage.values import Record


@overload
def fit(
    formula: str,
    data: object,
    *,
    weights: object = None,
    ridge: Number = 0,
    logistic: Literal[False] = False,
) -> FormulaRegression: ...
@overload
def fit(
    formula: str,
    data: object,
    *,
    weights: object = None,
    ridge: Number = 0,
    logistic: Literal[True],
) -> LogisticFormulaRegression: ...
def fit(
    formula: str, data: object, *, weights: object = None, ridge: Number = 0, logistic: bool = False
) -> FormulaRegression | LogisticFormulaRegression:
    """Fit ``formula`` to ``data``: a mapping of names to columns, records, or a data frame.

    ``weights`` is a sequence, the name of a column, or a rule. ``ridge`` penalizes the squared
    coefficients. With ``logistic``, the left side is a column of two labels.

    >>> data = {"y": [1, 2, 4, 7], "x": [0, 1, 0, 3], "group": ["a", "a", "b", "b"]}
    >>> model = fit("y ~ x + group", data)
    >>> model.parameter_names, model.parameters
    (['intercept', 'x', 'group[b]'], [1.0, 1.0, 3.0])
    """
    model_type = LogisticFormulaRegression if logistic else FormulaRegression
    return model_type(formula, ridge=ridge).fit(data, weights=weights)


class FormulaModel[R: LinearResult](LinearPredictor[R]):
    _spec: FormulaSpec

    @property
    def formula(self) -> str:
        """The text of the formula. The first fit replaces a dot by the columns."""
        return self._spec.formula.text

    @property
    def levels(self) -> dict[str, list[str]]:
        """The levels of each category, with the reference level first."""
        return {name: list(levels) for name, levels in get_result(self).design.levels.items()}

    @property
    def skipped(self) -> int:
        """The number of rows that were left out for a missing value."""
        return self._skipped_count

    def _run_fit(
        self,
        fit_rows: Callable[..., Self],
        data: object,
        y: object,
        weights: object,
        sample_weight: object,
    ) -> Self:
        """If the fit fails, restore the formula with its dot unexpanded."""
        if isinstance(y, str) and weights is None:  # a rule or a column, which cannot be y
            y, weights = None, y
        spec = self._spec
        self._spec = spec.expand_dot(data, sample_weight if weights is None else weights)
        try:
            return fit_rows(data, y, weights, sample_weight=sample_weight)
        finally:
            if self._result is None:
                self._spec = spec

    def _encode_record(self, result: R) -> Record:
        return super()._encode_record(result) | {
            "formula": self.formula,
            "skipped": self._skipped_count,
        }


class FormulaRegression(FormulaModel[LinearResult], LinearModel):
    """A linear model that is written as a ``formula``, with one ``data`` in place of ``x, y``.

    ``ridge`` and ``standardize`` are as in ``LinearRegression``.
    """

    _kind = "formula"

    def __init__(self, formula: str, *, ridge: Number = 0, standardize: bool = False) -> None:
        super().__init__(ridge=ridge, standardize=standardize)
        self._spec = FormulaSpec(formula)

    def fit(
        self,
        data: object,
        y: object = None,
        weights: object = None,
        *,
        sample_weight: object = None,
    ) -> Self:
        """Fit the rows of ``data`` that have no missing value, and discard any earlier rows.

        A ``y`` beside them, as scikit-learn passes it, gives the values of the left side.
        ``weights``, or ``sample_weight``, is a sequence, the name of a column, or a rule.
        """
        return self._run_fit(super().fit, data, y, weights, sample_weight)

    def partial_fit(
        self,
        data: object,
        y: object = None,
        weights: object = None,
        *,
        sample_weight: object = None,
    ) -> Self:
        """Add the rows of ``data``, in which a level may occur for the first time.

        ``y``, ``weights`` and ``sample_weight`` are as in ``fit``.
        """
        return self._run_fit(super().partial_fit, data, y, weights, sample_weight)

    def _encode_terms(self, result: LinearResult) -> list[Record]:
        return [{"term": "formula", "text": self.formula}]


class LogisticFormulaRegression(FormulaModel[LogisticResult], LogisticRegression):
    """A logistic model that is written as a ``formula``, with one ``data`` in place of ``x, y``.

    ``ridge`` is as in ``LogisticRegression``.

    It has a ``deviance`` in place of sums of squares. So R-squared, the F test, the residual
    standard error and prediction intervals raise UndefinedError.
    """

    _kind = "logistic formula"

    def __init__(self, formula: str, *, ridge: Number = 0) -> None:
        super().__init__(ridge=ridge)
        self._spec = FormulaSpec(formula)

    def fit(
        self,
        data: object,
        y: object = None,
        weights: object = None,
        *,
        sample_weight: object = None,
    ) -> Self:
        """Fit the rows of ``data`` that have no missing value.

        A ``y`` beside them, as scikit-learn passes it, gives the labels of the left side.
        ``weights``, or ``sample_weight``, are counts of cases, or the name of a column of them.
        """
        return self._run_fit(super().fit, data, y, weights, sample_weight)
