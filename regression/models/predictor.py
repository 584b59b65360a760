"""What linear and logistic models share: an intercept, coefficients and a ridge."""

from fractions import Fraction
from typing import ClassVar

from regression.data.arrays import Array
from regression.data.columns import Number, read_number
from regression.design.specs import LinearSpec
from regression.errors import RegressionError, UndefinedError
from regression.inference.linear_result import LinearResult
from regression.models.base import Model, get_result
from regression.models.estimator import create_array
from regression.solvers.rounding import round_ratios
from regression.storage.statistics import encode_moments, encode_schema
from regression.storage.values import Record, encode_ratio

_RIDGE_RANGE = Fraction(1e-300), Fraction(1e300)


class LinearPredictor[R: LinearResult](Model[R]):
    """A sum of coefficients times terms, which predicts y or its log odds."""

    _kind: ClassVar[str]  # its name in a model file
    _spec: LinearSpec
    _ridge: Number = 0
    _skipped_count = 0  # rows with a missing value, which only a formula leaves out

    def __repr__(self) -> str:
        defaults = type(self).__init__.__kwdefaults__ or {}
        arguments = [
            f"{name}={value!r}"
            if name in defaults
            else repr(list(value) if isinstance(value, dict) else value)
            for name, value in self.get_params().items()
            if name not in defaults or value != defaults[name]
        ]
        return f"{type(self).__name__}({', '.join(arguments)})"

    @property
    def fit_intercept(self) -> bool:
        """Whether the model has an intercept."""
        return self._spec.has_intercept

    @property
    def ridge(self) -> Number:
        """The multiple of the sum of squared coefficients that the fit adds to its objective."""
        return self._ridge

    @property
    def intercept(self) -> float | None:
        """The intercept, 0.0 if none is fitted, or None before a fit."""
        parameters = self.parameters
        return None if parameters is None else parameters[0] if self.fit_intercept else 0.0

    @property
    def coefficients(self) -> list[float] | None:
        """The parameters but the intercept, or None before a fit."""
        parameters = self.parameters
        return parameters and parameters[self.fit_intercept :]

    @property
    def coefficient(self) -> float | None:
        """The only coefficient, such as the slope of a line, or None before a fit."""
        coefficients = self.coefficients
        if coefficients is not None and len(coefficients) != 1:
            raise UndefinedError(
                f"this model has {len(coefficients)} coefficients; use .coefficients"
            )
        return coefficients[0] if coefficients else None

    @property
    def coef_(self) -> Array:
        """The coefficients as a NumPy array, for scikit-learn."""
        return self._get_parameter_array()[..., 1:]

    @property
    def intercept_(self) -> Array:
        """The intercept in the shape that scikit-learn documents."""
        return self._get_parameter_array().T[0]

    def _get_parameter_array(self) -> Array:
        parameters = round_ratios(get_result(self).exact_parameters)
        return create_array([0.0] * (not self.fit_intercept) + parameters)

    def _list_notes(self) -> list[str]:
        count = self._skipped_count
        return [f"Left out {count:,} row{'s' * (count > 1)} with a missing value."] * (count > 0)

    def _encode_record(self, result: R) -> Record:
        return {
            "model": self._kind,
            "fit_intercept": self.fit_intercept,
            "ridge": encode_ratio(Fraction(self._ridge)),
            "profile": encode_schema(result.schema),
            "moments": encode_moments(result.moments),
        }


def read_ridge(ridge: object) -> Number:
    value = read_number(ridge, "ridge")
    if value and not _RIDGE_RANGE[0] <= Fraction(value) <= _RIDGE_RANGE[1]:
        raise RegressionError(f"ridge must be 0, or positive within 1e-300 to 1e300, not {ridge}")
    return value
