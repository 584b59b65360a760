"""The result of a nonlinear fit. Its uncertainty is that of the linearization at the minimum."""

import math
from fractions import Fraction
from typing import NamedTuple, NoReturn

from matrices import RangeError
from matrices.exact_sums import as_integers
from matrices.kernels import dot
from regression.data.columns import Ratios
from regression.data.frame import ModelFrame
from regression.data.schema import Schema
from regression.data.vectors import Vector, find_extreme_points
from regression.errors import UndefinedError
from regression.inference.result import Result, StatisticLines
from regression.nonlinear.convergence import Minimum
from regression.nonlinear.curve import CurveSpec, Samples
from regression.nonlinear.problem import CurveProblem
from regression.solvers.moments import Moments

_MAX_DISPLAY_DIGITS = 12  # a perfect fit may have rounding errors in the rest


class CurveSolution(NamedTuple):
    parameters: list[float]
    inverse_root: list[list[float]]  # the rows of T, where T T^T is the inverse of J^T W J
    residual_norm: float
    centered_norm: float  # of y about its mean
    has_exact_derivatives: bool
    extreme_points: list[float]  # the fitted x at which the curve is lowest and highest


def describe_minimum(problem: CurveProblem, minimum: Minimum) -> CurveSolution:
    p, samples = minimum.parameters, problem.samples
    extreme_points = []
    if len(samples.vectors) == 1:
        [x] = samples.vectors.values()
        extreme_points = [
            point for _, point in find_extreme_points(problem.curve.evaluate(samples, p), x)
        ]
    return CurveSolution(
        p.to_list(),
        list(map(list, zip(*minimum.inverse_root.columns))),
        problem.compute_residuals(p).compute_norm(),
        problem.compute_centered_norm(),
        minimum.has_exact_derivatives,
        extreme_points,
    )


class CurveResult(Result):
    spec: CurveSpec

    def __init__(
        self, spec: CurveSpec, schema: Schema, solution: CurveSolution, data_moments: Moments | None
    ) -> None:
        self.data_moments = data_moments
        self.spec, self.schema, self.solution = spec, schema, solution
        self.curve = spec.bind_columns(list(schema.numeric_columns))
        self.parameter_names, self._p = self.curve.parameter_names, Vector(solution.parameters)

    @property
    def exact_parameters(self) -> Ratios:
        return as_integers(self.solution.parameters)

    @property
    def exact_residual_sum_of_squares(self) -> Fraction:
        return Fraction(self.solution.residual_norm) ** 2

    @property
    def total_sum_of_squares(self) -> Fraction:
        return Fraction(self.solution.centered_norm) ** 2

    def compute_inverse_entry(self, row: int, column: int) -> Fraction:
        (a, a_scale), (b, b_scale) = (
            as_integers(self.solution.inverse_root[i]) for i in (row, column)
        )
        return Fraction(dot(a, b), a_scale * b_scale)

    def predict_exactly(self, frame: ModelFrame) -> Ratios:
        return as_integers(self.curve.evaluate(Samples(frame), self._p).to_list())

    def compute_leverages(self, frame: ModelFrame) -> Ratios:
        """Return the squared norm of each row of J T."""
        samples, p = Samples(frame), self._p
        try:
            J = self.curve.differentiate(samples, p)
            J = J or self.curve.estimate_jacobian(samples, p, [None] * len(p))
            columns = [J @ column for column in zip(*self.solution.inverse_root)]
            norms = Vector(list(map(math.hypot, *columns)))
            norms.compute_norm()
        except RangeError:
            raise UndefinedError("the interval is too wide for a float") from None
        integers, scale = as_integers(norms.to_list())
        return [norm**2 for norm in integers], scale**2

    def run_f_test(self) -> NoReturn:
        raise UndefinedError("the F test against a constant does not hold for a nonlinear curve")

    def list_extreme_points(self) -> list[float]:
        return self.solution.extreme_points

    def format_equation(self, digits: int) -> list[str]:
        return self.curve.text.split(" ")

    def count_display_digits(self) -> int:
        """Return 6, or enough to show each parameter to well within its standard error."""
        deviation, digits = self.solution.residual_norm / math.sqrt(self.schema.row_count), 6
        for value, row in zip(self.solution.parameters, self.solution.inverse_root):
            error = deviation * math.hypot(*row)
            while digits < _MAX_DISPLAY_DIGITS and abs(value) > error * 10 ** (digits - 2):
                digits += 1
        return digits

    def list_statistic_lines(self) -> StatisticLines:
        return {name: line for name, line in super().list_statistic_lines().items() if name != "F"}

    def list_notes(self) -> list[str]:
        note = "Derivatives are by differences, since exact ones cannot pass through the function."
        return super().list_notes() + [note] * (not self.solution.has_exact_derivatives)
