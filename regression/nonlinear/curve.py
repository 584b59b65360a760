"""A curve as the solver uses it: its values and its Jacobian at many samples."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import pairwise

from regression.data.columns import Column, Values
from regression.data.frame import FrameSpec, ModelFrame
from regression.data.interpolation import interpolate
from regression.data.vectors import Vector
from regression.design.column_matrix import ColumnMatrix
from regression.design.functions import zip_samples
from regression.nonlinear.differences import estimate_derivative


class Samples:
    """The columns of a frame as floats."""

    def __init__(self, frame: ModelFrame) -> None:
        self.row_indices, self.has_arrays = frame.row_indices, frame.has_arrays
        self.vectors = {name: frame.create_vector(column) for name, column in frame.columns.items()}

    @cached_property
    def points(self) -> Values:
        """A float for each row, or a tuple if there are several columns."""
        return zip_samples([vector.to_list() for vector in self.vectors.values()])

    @cached_property
    def refined(self) -> Samples:
        """The distinct samples in order, with one more at an uneven position between each two."""
        points, columns = sorted(set(zip(*self.vectors.values()))), {}
        for name, values in zip(self.vectors, zip(*points)):
            refined = [values[0]]
            for count, (a, b) in enumerate(pairwise(values), start=1):
                fraction = count * math.sqrt(2) % 1
                refined += [interpolate(a, b, fraction), b]
            columns[name] = Column(refined, {float})
        return Samples(ModelFrame(columns, range(2 * len(points) - 1), has_arrays=self.has_arrays))


class CurveSpec(FrameSpec, ABC):
    @abstractmethod
    def bind_columns(self, column_names: list[str]) -> Curve:
        """Return the curve for an x with these columns."""


class Curve(ABC):
    """``text`` shows it in a summary."""

    def __init__(self, parameter_names: list[str], column_names: list[str], text: str) -> None:
        self.parameter_names, self.column_names, self.text = parameter_names, column_names, text

    @abstractmethod
    def evaluate(self, samples: Samples, p: Vector) -> Vector:
        """Raise a RowError for the first sample at which there is no finite value."""

    @abstractmethod
    def differentiate(self, samples: Samples, p: Vector) -> ColumnMatrix | None:
        """Return the exact Jacobian, or None if automatic differentiation fails."""

    @abstractmethod
    def estimate_rounding_errors(self, samples: Samples, p: Vector) -> Vector: ...

    def convert_to_text(self) -> Curve | None:
        """Return a faster form, which may have the same values."""
        return None

    def estimate_jacobian(
        self, samples: Samples, p: Vector, steps: list[float | None]
    ) -> ColumnMatrix:
        """Use finite differences. ``steps`` has the last step of each parameter, and is updated."""

        def evaluate_at(index: int, value: float) -> Vector:
            return self.evaluate(samples, p.replace_entries({index: value}))

        J = ColumnMatrix([])
        for index, value in enumerate(p):
            column, steps[index] = estimate_derivative(
                partial(evaluate_at, index), value, steps[index]
            )
            J.columns.append(column)
        return J

    def describe_failure(self, p: Vector, point: float | Sequence[float]) -> str:
        x = point if isinstance(point, Sequence) else [point]
        sample, parameters = (
            ", ".join(f"{name} = {value:.6g}" for name, value in pairs)
            for pairs in (zip(self.column_names, x), zip(self.parameter_names, p))
        )
        return f"the curve has no value at {sample}, with {parameters}"
