"""The result of any fit, and its statistics for independent errors of variance s^2 / weight.

    s^2          the dispersion: residual sum of squares / (rows - parameters)
    covariance   s^2 (X^T W X)^-1, whose diagonal holds the squared standard errors
    leverage     x (X^T W X)^-1 x^T, for the row x of the design matrix that a sample gives

For a nonlinear curve, X is the Jacobian at the solution. Each statistic is an exact ratio until it
is rounded at the end.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import cast

from matrices import Matrix
from matrices.kernels import dot
from regression.data.columns import Column, ColumnType, Number, Ratios
from regression.data.frame import CHUNK_ROWS, FrameSpec, ModelFrame
from regression.data.frame_builder import build_frame
from regression.data.schema import LOG_WEIGHT_SCALE, Schema
from regression.data.vectors import Vector
from regression.errors import UndefinedError
from regression.inference.distributions import Distribution, StudentT, compute_f_tail
from regression.inference.parameters import ParameterTable, require_residual_variance
from regression.inference.report import format_p_value
from regression.solvers.moments import Moments
from regression.solvers.rounding import round_fraction, round_ratio_root, round_ratios, round_root
lazy from regression.design.expressions import Expression

type StatisticLines = dict[
    str, Callable[[], str]
]  # each raises UndefinedError if it does not exist

ITERATIVE_ERROR_BOUND = 2.0**-30
_TIME_UNITS = {
    ColumnType.DATE: "days since 1970-01-01",
    ColumnType.DATE | ColumnType.NUMBER: "days since 1970-01-01",
    ColumnType.DURATION: "days",
}


class Result(ABC):
    """A result is immutable, so threads may share it."""

    spec: FrameSpec
    schema: Schema
    parameter_names: list[str]
    ridge: Number = 0
    data_moments: Moments | None  # of x and y, to identify the rows; format 2 files lack some
    has_labels = False  # y holds two class labels
    has_observation_error = True  # y has an additive error term, so it has prediction intervals

    # What each kind of result supplies

    @property
    @abstractmethod
    def exact_parameters(self) -> Ratios: ...

    @property
    @abstractmethod
    def exact_residual_sum_of_squares(self) -> Fraction:
        """The weighted sum of squared residuals."""

    @cached_property
    def working_residual_sum_of_squares(self) -> Fraction:
        """The same for the residuals of ``linearize_rows``."""
        return self.exact_residual_sum_of_squares

    @property
    @abstractmethod
    def total_sum_of_squares(self) -> Fraction:
        """The weighted sum of squares of y: about its mean if ``has_constant``, or else about 0."""

    @cached_property
    def relative_error(self) -> float:
        """A bound for the leverages and the sum of squares."""
        return ITERATIVE_ERROR_BOUND

    @property
    def has_constant(self) -> bool:
        """Whether the model is compared with the mean of y."""
        return True

    @abstractmethod
    def compute_inverse_entry(self, row: int, column: int) -> Fraction:
        """Return an entry of (X^T W X)^-1."""

    @abstractmethod
    def predict_exactly(self, frame: ModelFrame) -> Ratios:
        """Return the predictions, before any inverse link function."""

    @abstractmethod
    def compute_leverages(self, frame: ModelFrame) -> Ratios: ...

    @abstractmethod
    def format_equation(self, digits: int) -> list[str]:
        """Return the right side of the equation, in pieces between which a line may break."""

    @abstractmethod
    def count_display_digits(self) -> int:
        """Return how many digits of each parameter are needed to predict from the equation."""

    @abstractmethod
    def list_extreme_points(self) -> list[float]:
        """Return values of a single x near which the curve may have a narrow peak."""

    # Predictions

    def read_frame(self, x: object, y: object = None, weights: object = None) -> ModelFrame:
        return build_frame(self.spec, x, y, weights, self.schema, "evaluate")

    def read_samples(self, x: object) -> ModelFrame:
        return build_frame(self.spec, x, schema=self.schema, purpose="predict")

    @property
    def response_transform(self) -> Expression | None:
        """The left side of a formula, if it is arithmetic and the fit predicts it."""
        return None

    def apply_inverse_link(self, values: Vector) -> Vector:
        return values

    def predict_link(self, frame: ModelFrame) -> Vector:
        return _round_chunks(map(self.predict_exactly, frame.split_chunks(CHUNK_ROWS)))

    def predict(self, frame: ModelFrame) -> Vector:
        return self.apply_inverse_link(self.predict_link(frame))

    def compute_residuals(self, frame: ModelFrame) -> Vector:
        return _round_chunks(self.iterate_residuals(frame))

    def round_leverages(self, frame: ModelFrame) -> Vector:
        return _round_chunks(map(self.compute_leverages, frame.split_chunks(CHUNK_ROWS)))

    def sum_squared_residuals(self, frame: ModelFrame) -> Fraction:
        """Return the unweighted sum for any rows."""
        chunks = self.iterate_residuals(frame)
        return sum((Fraction(dot(e, e), scale**2) for e, scale in chunks), Fraction(0))

    def iterate_residuals(self, frame: ModelFrame) -> Iterator[Ratios]:
        for chunk in frame.split_chunks(CHUNK_ROWS):
            yield subtract_ratios(chunk.response.to_ratios(), self.predict_exactly(chunk))

    def linearize_rows(self, frame: ModelFrame) -> tuple[Vector, Column]:
        """Return the residuals and the weights of the weighted rows, seen as a linear fit."""
        return self.compute_residuals(frame), cast(Column, frame.weights)

    def compute_standard_deviations(
        self, frame: ModelFrame, variances: list[tuple[int, int]]
    ) -> list[float]:
        """Return s sqrt(leverage + variance) at each sample, for ``variances`` as ratios."""
        s_numerator, s_denominator = self.dispersion.as_integer_ratio()
        deviations, variance_iterator = [], iter(variances)
        for chunk in frame.split_chunks(CHUNK_ROWS):
            leverages, scale = self.compute_leverages(chunk)
            deviations += [
                round_ratio_root(s_numerator * (h * b + a * scale), s_denominator * b * scale)
                for h, (a, b) in zip(leverages, variance_iterator)
            ]
        return deviations

    # Uncertainty

    def require_no_ridge(self) -> None:
        if self.exact_parameters and self.ridge:  # an undetermined fit raises its own error first
            raise UndefinedError(
                "ridge biases the parameters, so standard errors, tests and intervals do not apply"
            )

    @cached_property
    def residual_degrees_of_freedom(self) -> int:
        self.require_no_ridge()
        if (row_count := self.schema.row_count) <= len(self.parameter_names):
            raise UndefinedError(
                f"{row_count} rows for as many parameters leave zero residual degrees of freedom"
            )
        return row_count - len(self.parameter_names)

    @cached_property
    def dispersion(self) -> Fraction:
        """s^2: the variance of a row of weight 1."""
        return self.exact_residual_sum_of_squares / self.residual_degrees_of_freedom

    @cached_property
    def distribution(self) -> Distribution:
        return StudentT(self.residual_degrees_of_freedom)

    @cached_property
    def parameter_table(self) -> ParameterTable:
        dispersion, indices = self.dispersion, range(len(self.parameter_names))
        variances = [dispersion * self.compute_inverse_entry(index, index) for index in indices]
        return ParameterTable(self.exact_parameters, variances, self.distribution)

    def compute_inverse(self) -> Matrix[Fraction]:
        size = len(self.parameter_names)
        return Matrix.from_fn((size, size), self.compute_inverse_entry)

    # Goodness of fit

    def _require_total_sum_of_squares(self) -> Fraction:
        if not self.total_sum_of_squares:
            raise UndefinedError("y is constant, so there is no variation to explain")
        return self.total_sum_of_squares

    def compute_r_squared(self) -> float:
        return round_fraction(
            1 - self.exact_residual_sum_of_squares / self._require_total_sum_of_squares()
        )

    def compute_adjusted_r_squared(self) -> float:
        total_variance = self.dispersion * (self.schema.row_count - self.has_constant)
        return round_fraction(1 - total_variance / self._require_total_sum_of_squares())

    def run_f_test(self) -> tuple[float, float]:
        """Return the F statistic of all terms together, and its p value."""
        if not (term_count := len(self.exact_parameters[0]) - self.has_constant):
            raise UndefinedError("a model with only an intercept has no terms to test")
        explained_sum_of_squares = (
            self._require_total_sum_of_squares() - self.exact_residual_sum_of_squares
        )
        statistic = (
            explained_sum_of_squares / term_count / require_residual_variance(self.dispersion)
        )
        p_value = compute_f_tail(statistic, term_count, self.residual_degrees_of_freedom)
        return round_fraction(statistic), p_value

    def compute_information_criteria(self) -> tuple[float, float]:
        """Return AIC and BIC: -2 log likelihood, plus a penalty for each parameter."""
        deviance, case_count = self.compute_likelihood()
        count = len(self.parameter_names)
        return deviance + 2 * count, deviance + math.log(case_count) * count

    def compute_likelihood(self) -> tuple[float, float]:
        """Return -2 log likelihood, and the number of cases."""
        require_residual_variance(self.dispersion)
        row_count = self.schema.row_count
        variance = self.exact_residual_sum_of_squares / row_count
        shift = variance.numerator.bit_length() - variance.denominator.bit_length()
        log_variance = math.log(variance / Fraction(2) ** shift) + shift * math.log(2)
        deviance = row_count * (math.log(2 * math.pi) + log_variance + 1)
        return deviance - self.schema.log_weight_sum / LOG_WEIGHT_SCALE, row_count

    # The text of a summary

    @property
    def response_name(self) -> str:
        return self.schema.response_name or "y"

    @property
    def link_name(self) -> str:
        """The left side of the equation."""
        return self.response_name

    @property
    def prediction_name(self) -> str:
        return self.response_name

    def describe_weights(self) -> str:
        """Return a few words on the weighting, or "" if there is none."""
        rule, weight = self.schema.rule, self.schema.common_weight
        if rule or weight is None:
            return f"weighted by {rule}" if rule else "weighted row by row"
        return "" if weight == 1 else f"weighted equally, by {round_fraction(weight):g}"

    def list_statistic_lines(self) -> StatisticLines:
        weight_note = " at weight 1" if self.describe_weights() else ""
        centering_note = "" if self.has_constant else " (uncentered)"

        def format_f_test() -> str:
            statistic, p_value = self.run_f_test()
            return f"F: {statistic:.6g}, p: {format_p_value(p_value)}"

        return {
            "s": lambda: (
                f"residual standard error{weight_note}: {round_root(self.dispersion):.6g} on "
                f"{self.residual_degrees_of_freedom} degrees of freedom"
            ),
            "R-squared": lambda: f"R-squared{centering_note}: {self.compute_r_squared():.8g}",
            "adjusted": lambda: (
                f"adjusted R-squared{centering_note}: {self.compute_adjusted_r_squared():.8g}"
            ),
            "F": format_f_test,
            "AIC": lambda: "AIC: {:.6g}, BIC: {:.6g}".format(*self.compute_information_criteria()),
        }

    def list_notes(self) -> list[str]:
        return self.describe_units()

    def describe_units(self) -> list[str]:
        types = {name: column.quantity.type for name, column in self.schema.numeric_columns.items()}
        types[self.response_name] = self.schema.response.type
        return [
            f"{name} is in {_TIME_UNITS[types[name]]}."
            for name in types
            if types[name] in _TIME_UNITS
        ]


def _round_chunks(chunks: Iterable[Ratios]) -> Vector:
    return Vector([value for chunk in chunks for value in round_ratios(chunk)])


def subtract_ratios(left: Ratios, right: Ratios) -> Ratios:
    (a, a_scale), (b, b_scale) = left, right
    return [x * b_scale - y * a_scale for x, y in zip(a, b)], a_scale * b_scale
