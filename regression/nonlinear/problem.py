"""The residuals of a curve on a frame. Each row is multiplied by the square root of its weight."""

import sys

from matrices import RangeError
from regression.data.frame import ModelFrame
from regression.data.vectors import Vector, apply_function
from regression.design.column_matrix import ColumnMatrix
from regression.errors import RowError
from regression.nonlinear.curve import Curve, Samples

_SAME_VALUES_TOLERANCE = 1e-13  # math and NumPy may round a function differently


class CurveProblem:
    def __init__(self, curve: Curve, frame: ModelFrame) -> None:
        self.curve, self.samples = curve, Samples(frame)
        self._root_weights = frame.weights and apply_function(
            "sqrt", frame.create_vector(frame.weights)
        )
        self._response = frame.create_vector(frame.response)
        self.y = self._apply_weights(self._response)
        self.rounding_error = max(
            sys.float_info.epsilon * self.y.compute_norm(), sys.float_info.min
        )
        self.noise_floor = 1000 * self.rounding_error
        self.has_exact_derivatives = True  # in the last Jacobian
        self._steps: list[float | None] = [None] * len(curve.parameter_names)

    def _apply_weights(self, vector: Vector) -> Vector:
        return vector * self._root_weights if self._root_weights else vector

    def evaluate_curve(self, p: Vector) -> Vector:
        return self._apply_weights(self.curve.evaluate(self.samples, p))

    def compute_residuals(self, p: Vector) -> Vector:
        p.compute_norm()  # raises RangeError if a step has overflowed
        return self._apply_weights(self._response - self.curve.evaluate(self.samples, p))

    def has_values_of(self, other: CurveProblem, p: Vector) -> bool:
        try:
            values = other.evaluate_curve(p)
            return (
                self.evaluate_curve(p) - values
            ).compute_norm() <= _SAME_VALUES_TOLERANCE * values.compute_norm()
        except RowError, RangeError:
            return False

    def compute_jacobian(self, p: Vector) -> ColumnMatrix:
        J = self.curve.differentiate(self.samples, p)
        self.has_exact_derivatives = J is not None
        J = J or self.curve.estimate_jacobian(self.samples, p, self._steps)
        return ColumnMatrix(list(map(self._apply_weights, J.columns)))

    def estimate_rounding_norm(self, p: Vector) -> float:
        errors = self.curve.estimate_rounding_errors(self.samples, p)
        return self._apply_weights(errors).compute_norm()

    def compute_centered_norm(self) -> float:
        """Return the norm of the residuals of the best constant."""
        ones = self._apply_weights(self._response * 0.0 + 1.0)
        unit = ones / ones.compute_norm()
        return (self.y - unit * (unit @ self.y)).compute_norm()
