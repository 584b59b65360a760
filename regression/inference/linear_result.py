"""The result of a linear fit, from the exact sums of its rows.

The sums are of features that were multiplied by a scale to make them integers, so each result is
scaled back.
"""

import math
from fractions import Fraction
from functools import cached_property
from operator import mul

from matrices import Matrix
from matrices.kernels import dot
from regression.data.columns import Number, Ratios
from regression.data.frame import ModelFrame
from regression.data.vectors import Vector
from regression.design.design_matrix import build_design_matrix
from regression.design.specs import LinearSpec
from regression.design.terms import INTERCEPT, RESPONSE, Design, Feature
from regression.inference.result import Result
from regression.solvers.accumulation import accumulate_moments
from regression.solvers.least_squares import Solution, solve_least_squares
from regression.solvers.rounding import require_consistent_sums, round_ratios
from regression.solvers.row_products import (
    ArrayProducts,
    Estimates,
    create_array_products,
    multiply_rows,
    round_rows,
)
from regression.solvers.statistics import SufficientStatistics
from regression.solvers.subspaces import spans_constant
lazy from regression.design.expressions import Expression

_MAX_KERNEL_FEATURES = 30


class LinearResult(Result):
    """It solves on first use, since the rows so far may be too few."""

    spec: LinearSpec

    def __init__(
        self,
        spec: LinearSpec,
        statistics: SufficientStatistics,
        ridge: Number = 0,
        standardize: bool = False,
        design: Design | None = None,  # if the caller has built it already
    ) -> None:
        self.spec, self.ridge, self.standardize = spec, ridge, standardize
        self.schema, self.moments = statistics
        self.data_moments = self.moments
        self.design = design or spec.build_design(self.schema)
        self.parameter_names = list(self.design.labels.values())

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return LinearResult, (self.spec, self.statistics, self.ridge, self.standardize)

    @property
    def statistics(self) -> SufficientStatistics:
        return SufficientStatistics(self.schema, self.moments)

    @cached_property
    def solution(self) -> Solution:
        row_count = self.schema.row_count
        return solve_least_squares(
            self.design, self.moments, row_count, self.ridge, self.standardize
        )

    @property
    def exact_parameters(self) -> Ratios:
        return self.solution.parameters

    @property
    def exact_residual_sum_of_squares(self) -> Fraction:
        return self.working_residual_sum_of_squares

    @cached_property
    def working_residual_sum_of_squares(self) -> Fraction:
        """The residual sum of squares of the moments. In a logistic fit, they are those of z."""
        if self.solution.is_perfect_fit:
            return Fraction(0)
        total = self.moments.compute_residual_sum_of_squares(
            self.design.features, self.exact_parameters
        )
        require_consistent_sums(total >= 0)
        return total

    @cached_property
    def has_constant(self) -> bool:
        return self.design.has_intercept or spans_constant(self.moments, self.design.features)

    @cached_property
    def total_sum_of_squares(self) -> Fraction:
        total = self.moments.get_product_sum(RESPONSE, RESPONSE)
        total = (
            self.moments.compute_centered_sum_of_squares(RESPONSE) if self.has_constant else total
        )
        require_consistent_sums(total >= 0)
        return total

    @cached_property
    def _scales(self) -> list[int]:
        return self.moments.list_scales(self.design.features)

    def compute_inverse_entry(self, row: int, column: int) -> Fraction:
        inverse, denominator = self.solution.get_inverse()
        scale = self._scales[row] * self._scales[column] * self.moments.weight_scale
        return Fraction(inverse[row, column] * scale, denominator)

    @cached_property
    def integer_inverse(self) -> tuple[Matrix[int], int]:
        """(X^T W X)^-1 as integers over one denominator."""
        inverse, denominator = self.solution.get_inverse()
        factors = [scale * self.moments.weight_scale for scale in self._scales]
        rows = [[a * x for x in map(mul, row, self._scales)] for row, a in zip(inverse, factors)]
        common = math.gcd(denominator, *(entry for row in rows for entry in row))
        return Matrix([[entry // common for entry in row] for row in rows]), denominator // common

    @cached_property
    def relative_error(self) -> float:
        """With many columns, the inverse comes from ``wide_systems.py`` and is not exact."""
        (inverse, denominator), features = self.integer_inverse, self.design.features
        first_row = [self.moments.get_product_sum(features[0], feature) for feature in features]
        return 0.0 if dot(inverse[0], first_row) == denominator else 2.0**-70

    # At samples

    @property
    def response_transform(self) -> Expression | None:
        return self.spec.response_transform if self.has_observation_error else None

    def predict_exactly(self, frame: ModelFrame) -> Ratios:
        """Return X w. Even correctly rounded parameters can cancel badly, so these are exact."""
        return build_design_matrix(self.design, frame).multiply(self.exact_parameters)

    def compute_leverages(self, frame: ModelFrame) -> Ratios:
        inverse, denominator = self.integer_inverse
        X, scale = build_design_matrix(self.design, frame).to_matrix()
        return list(map(dot, X @ inverse, X)), denominator * scale**2  # diag(X @ inverse @ X.T)

    def sum_squared_residuals(self, frame: ModelFrame) -> Fraction:
        """The moments of the rows give the sum faster than their long exact residuals do."""
        moments = accumulate_moments(self.design, frame._replace(weights=None))
        return moments.compute_residual_sum_of_squares(self.design.features, self.exact_parameters)

    def predict_link(self, frame: ModelFrame) -> Vector:
        return multiply_rows(self.design, frame, self.exact_parameters)

    def compute_residuals(self, frame: ModelFrame) -> Vector:
        return multiply_rows(self.design, frame, self.exact_parameters, subtracts_from_y=True)

    def round_leverages(self, frame: ModelFrame) -> Vector:
        def run_kernel(chunk: ModelFrame) -> Estimates | None:
            products = self._create_quadratic_products(chunk, self.design.features)
            return (
                products.compute_quadratic(self.compute_inverse().to_list()) if products else None
            )

        return round_rows(
            frame, run_kernel, lambda rows: round_ratios(self.compute_leverages(rows))
        )

    def compute_standard_deviations(
        self, frame: ModelFrame, variances: list[tuple[int, int]]
    ) -> list[float]:
        compute_exactly = super().compute_standard_deviations
        if not variances or variances.count(variances[0]) < len(variances):
            return compute_exactly(frame, variances)

        def run_kernel(chunk: ModelFrame) -> Estimates | None:
            products = self._create_quadratic_products(chunk, [INTERCEPT, *self.design.features])
            if products is None:
                return None
            M = self.compute_inverse()
            M.insert_row(0, Fraction(0))
            M.insert_column(0, Fraction(0))
            M[0, 0] = Fraction(*variances[0])
            return products.compute_quadratic_root((self.dispersion * M).to_list())

        return round_rows(
            frame, run_kernel, lambda rows: compute_exactly(rows, variances)
        ).to_list()

    def _create_quadratic_products(
        self, frame: ModelFrame, features: list[Feature]
    ) -> ArrayProducts | None:
        """With few rows the setup dominates, and with many features the error bound is too wide."""
        size = len(features)
        if (
            not frame.has_arrays
            or len(frame.row_indices) < 10 * size
            or size > _MAX_KERNEL_FEATURES
        ):
            return None
        return create_array_products(features, self.design.evaluate_variables(frame))

    def list_extreme_points(self) -> list[float]:
        return [x for points in self.moments.extremes.values() for _, x in points]

    # The text of a summary

    def format_equation(self, digits: int) -> list[str]:
        equation_parts: list[str] = []
        pairs = zip(round_ratios(self.exact_parameters), self.design.labels.items())
        for value, (feature, label) in pairs:
            sign = "- " if value < 0 else "+ "
            number = f"{sign}{abs(value):.{digits}g}" if equation_parts else f"{value:.{digits}g}"
            equation_parts.append(number if feature == INTERCEPT else f"{number} * {label}")
        return equation_parts

    def count_display_digits(self) -> int:
        """Return 6, or enough that the printed equation predicts well within the residuals."""
        (numerators, denominator), moments = self.exact_parameters, self.moments
        XtX = moments.get_equations(self.design.features).XtX
        max_term_sum_of_squares = max(
            Fraction(value**2 * XtX[index][index], scale**2)
            for index, (value, scale) in enumerate(zip(numerators, self._scales))
        ) / (denominator**2 * moments.weight_scale)
        squares = max(
            self.working_residual_sum_of_squares,
            moments.compute_centered_sum_of_squares(RESPONSE) / 10**16,
        )
        digits = 6
        while squares and digits < 20 and max_term_sum_of_squares > squares * 100 ** (digits - 2):
            digits += 1
        return digits

    def list_notes(self) -> list[str]:
        notes = super().list_notes()
        if self.standardize and self.ridge:
            notes.append("The ridge acts on standardized columns.")
        return notes + self.design.list_notes()
