"""Nonlinear least squares. The algorithm is in ``nonlinear/levenberg_marquardt.py``."""

from collections.abc import Mapping, Sequence
from typing import Any, Self, cast

from matrices import RangeError, containers
from matrices.limits import check_size
from regression.data.adapters import Names, list_values
from regression.data.columns import Number, read_numbers
from regression.data.frame import ModelFrame
from regression.data.frame_builder import build_frame
from regression.data.vectors import Vector
from regression.design.functions import Fingerprint, UserFunction, compute_fingerprint
from regression.design.specs import LinearSpec
from regression.errors import DataError, RegressionError
from regression.inference.curve_result import CurveResult, CurveSolution, describe_minimum
from regression.models.base import Model, get_result
from regression.nonlinear.curve import Curve, CurveSpec
from regression.nonlinear.problem import CurveProblem
from regression.nonlinear.restarts import find_minimum
from regression.solvers.accumulation import accumulate_data_moments
from regression.solvers.least_squares import create_too_few_rows_error
from regression.storage.statistics import encode_moments, encode_schema
from regression.storage.values import Record
lazy from regression.nonlinear.python_curve import PythonCurve, PythonCurveSpec
lazy from regression.nonlinear.text_curve import TextCurveSpec

MAX_PARAMETERS = 100


class NonlinearRegression(Model[CurveResult]):
    """``y = function(x, *parameters)``. The search for the parameters begins at ``start``.

    The function gets a float, or a tuple if x has several columns. It may also be text. The start
    is a list, or a mapping that names the parameters.

    There is no overall F test, so ``f_statistic`` and ``f_p_value`` raise UndefinedError.

    >>> model = NonlinearRegression("a * exp(-k * t)", {"a": 1, "k": 1})
    >>> [round(value, 6) for value in model.fit([0, 1, 2, 3], [80, 40, 20, 10]).parameters]
    [80.0, 0.693147]
    """

    _spec: CurveSpec

    def __init__(
        self, function: UserFunction | str, start: Sequence[Number] | Mapping[str, Number]
    ) -> None:
        self._function, (self._names, self._start) = function, _read_start(start)
        if isinstance(function, str):
            self._spec = TextCurveSpec(function, self._names, len(self._start))
        else:
            self._spec = PythonCurveSpec(function, self._names, len(self._start))

    def __repr__(self) -> str:
        name = getattr(self._function, "__name__", repr(self._function))
        return f"NonlinearRegression({name}, {self.start})"

    @property
    def function(self) -> UserFunction | str:
        """The curve, as it was given."""
        return self._function

    @property
    def start(self) -> list[float] | dict[str, float]:
        """The initial values of the parameters."""
        return dict(zip(self._names, self._start)) if self._names else list(self._start)

    @property
    def has_exact_derivatives(self) -> bool:
        """False if automatic differentiation failed, so that finite differences were used."""
        return get_result(self).solution.has_exact_derivatives

    def fit(
        self, x: object, y: object, weights: object = None, *, sample_weight: object = None
    ) -> Self:
        """Fit ``y`` to ``x``. Raise UndeterminedError if there is no minimum.

        ``weights``, or scikit-learn's ``sample_weight``, are 1 / variance or a rule.
        """
        frame = build_frame(self._spec, x, y, weights, sample_weight=sample_weight)
        self._result = self._fit_frame(frame)
        return self

    def _fit_frame(self, frame: ModelFrame) -> CurveResult:
        curve, row_count = self._spec.bind_columns(list(frame.columns)), len(frame.row_indices)
        if row_count < len(self._start):
            raise create_too_few_rows_error(row_count, len(self._start))
        check_size(row_count, len(self._start))
        try:
            solution = _solve_curve(curve, frame, Vector(self._start))
        except RangeError:
            raise DataError("y or its residuals are too large for floats; rescale y") from None
        design = LinearSpec(has_intercept=True).build_design(schema := frame.infer_schema())
        return CurveResult(self._spec, schema, solution, accumulate_data_moments(design, frame))

    def _encode_record(self, result: CurveResult) -> Record:
        solution, curve = result.solution, self._function
        return {
            "model": "nonlinear",
            "curve": curve
            if isinstance(curve, str)
            else {
                "term": "function",
                "name": result.curve.text,
                "values": fingerprint_curve(result),
            },
            "names": result.parameter_names,
            "start": self._start,
            "profile": encode_schema(result.schema),
            "data_moments": result.data_moments and encode_moments(result.data_moments),
            "solution": {
                "parameters": solution.parameters,
                "inverse_root": solution.inverse_root,
                "residual_length": solution.residual_norm,
                "spread": solution.centered_norm,
                "exact_derivatives": solution.has_exact_derivatives,
                "landmarks": solution.extreme_points,
            },
        }


def _solve_curve(curve: Curve, frame: ModelFrame, start: Vector) -> CurveSolution:
    """A traced Python function is used if its values agree at the start and at the minimum."""
    problem = CurveProblem(curve, frame)
    if text := curve.convert_to_text():
        traced_problem = CurveProblem(text, frame)
        if traced_problem.has_values_of(problem, start):
            minimum = find_minimum(traced_problem, start)
            if traced_problem.has_values_of(problem, minimum.parameters):
                return describe_minimum(traced_problem, minimum)
    return describe_minimum(problem, find_minimum(problem, start))


def fingerprint_curve(result: CurveResult) -> Fingerprint:
    """Return values of a fitted Python function, which a file can keep and compare."""
    curve = cast("PythonCurve", result.curve)
    return compute_fingerprint(
        curve.bind_parameters(result.solution.parameters), result.schema.ranges
    )


def _read_start(start: Any) -> tuple[Names, list[float]]:
    names, values = None, start
    if isinstance(start, Mapping) or containers.is_series(start):
        items = dict(start)
        names = list(items) if all(isinstance(key, str) for key in items) else None
        values = list(items.values())
    values = list_values(values, "start")
    if not 1 <= len(values) <= MAX_PARAMETERS:
        raise RegressionError(f"start must have 1 to {MAX_PARAMETERS} values, not {len(values)}")
    labels = names or [f"parameter {index}" for index in range(len(values))]
    return names, list(read_numbers(values, lambda i: f"the start of {labels[i]}").to_floats())
