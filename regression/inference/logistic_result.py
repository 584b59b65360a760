"""The result of a logistic fit: a weighted linear model of the log odds.

With many rows the parameters are nearly normal, with the covariance (X^T W X)^-1 of the last IRLS
step. So the dispersion is 1, and the normal distribution replaces Student's t.
"""

from fractions import Fraction
from functools import cached_property
from typing import NoReturn, cast

from regression.data.classes import Label, encode_classes, format_label, read_proportions
from regression.data.columns import Column, Number, convert_to_column
from regression.data.frame import ModelFrame
from regression.data.frame_builder import build_frame
from regression.data.vectors import Vector, apply_function
from regression.design.specs import LinearSpec
from regression.errors import UndefinedError
from regression.inference.distributions import Distribution, StandardNormal
from regression.inference.linear_result import LinearResult
from regression.inference.result import ITERATIVE_ERROR_BOUND, StatisticLines
from regression.solvers.irls import compute_probabilities, linearize_response
from regression.solvers.logistic import Likelihood
from regression.solvers.moments import Moments
from regression.solvers.rounding import round_ratios
from regression.solvers.statistics import SufficientStatistics


class LogisticResult(LinearResult):
    """``frame`` has the fitted rows, for refits. No file or pickle holds them."""

    has_observation_error = False

    def __init__(
        self,
        spec: LinearSpec,
        statistics: SufficientStatistics,
        ridge: Number,
        likelihood: Likelihood,
        classes: list[Label],
        data_moments: Moments | None,
        frame: ModelFrame | None = None,
    ) -> None:
        super().__init__(spec, statistics, ridge)
        self.likelihood, self.classes = likelihood, classes
        self.data_moments, self.frame = data_moments, frame
        self.has_labels = likelihood.saturated_loss is None

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        arguments = self.spec, self.statistics, self.ridge, self.likelihood, self.classes
        return LogisticResult, (*arguments, self.data_moments)

    @cached_property
    def dispersion(self) -> Fraction:
        self.require_no_ridge()
        return Fraction(1)

    @cached_property
    def distribution(self) -> Distribution:
        return StandardNormal()

    @property
    def exact_residual_sum_of_squares(self) -> NoReturn:
        raise UndefinedError("a logistic fit has a deviance in place of sums of squares")

    total_sum_of_squares = exact_residual_sum_of_squares

    def compute_likelihood(self) -> tuple[float, float]:
        self.require_no_ridge()
        deviance, _, case_count, saturated_loss = self.likelihood
        return deviance + (saturated_loss or 0.0), case_count

    def compute_odds_ratios(self) -> list[float]:
        """An intercept far from the data can overflow, and then gives infinity."""
        return apply_function("exp", Vector(round_ratios(self.exact_parameters))).to_list()

    def read_frame(self, x: object, y: object = None, weights: object = None) -> ModelFrame:
        """y becomes 0 or 1, so that a residual is that minus the probability."""
        frame = build_frame(self.spec, x, y, weights, self.schema, "evaluate", has_labels=True)
        return encode_classes(frame, self.classes) if self.has_labels else read_proportions(frame)

    @cached_property
    def relative_error(self) -> float:
        return ITERATIVE_ERROR_BOUND  # the weights of the last step are those of the one before

    def linearize_rows(self, frame: ModelFrame) -> tuple[Vector, Column]:
        y, counts = map(frame.create_vector, (frame.response, cast(Column, frame.weights)))
        working_residuals, variances = linearize_response(y, self.predict_link(frame))
        return working_residuals, convert_to_column(counts * variances)

    def apply_inverse_link(self, values: Vector) -> Vector:
        return compute_probabilities(values)

    def compute_residuals(self, frame: ModelFrame) -> Vector:
        return frame.response.to_vector() - self.predict(frame)

    def sum_squared_residuals(self, frame: ModelFrame) -> Fraction:
        return Fraction((residuals := self.compute_residuals(frame)) @ residuals)

    @property
    def link_name(self) -> str:
        return f"log odds of {self.response_name}"

    @property
    def prediction_name(self) -> str:
        if not self.has_labels:
            return self.response_name
        return f"probability of {self.response_name} = {self.classes[1]}"

    def list_statistic_lines(self) -> StatisticLines:
        first, second = map(format_label, self.classes)
        pairs = zip(self.design.labels.items(), self.compute_odds_ratios())
        odds_ratios_text = ", ".join(
            f"{name} {ratio:.6g}" for (feature, name), ratio in pairs if feature
        )
        odds_note = f"odds are of {second} against {first}"
        proportions_note = (
            f"{self.response_name} holds proportions, and the weights are trial counts"
        )
        return {
            "classes": lambda: odds_note if self.has_labels else proportions_note,
            "odds ratios": lambda: odds_ratios_text and f"odds ratios: {odds_ratios_text}",
            "deviance": lambda: "deviance: {:.6g}, null deviance: {:.6g}".format(*self.likelihood),
            "AIC": super().list_statistic_lines()["AIC"],
        }
