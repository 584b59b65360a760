"""A curve that is a Python function, which is called for one sample at a time."""

import inspect
import math
from collections.abc import Sequence
from functools import Placeholder, partial
from itertools import batched

from matrices.differentiation import jacobian
from regression.data.columns import Values
from regression.data.frame import CHUNK_ROWS
from regression.data.vectors import Vector, suppress_array_warnings
from regression.design.column_matrix import ColumnMatrix, convert_columns
from regression.design.expressions import Expression
from regression.design.functions import UserFunction, estimate_function_errors, evaluate_function
from regression.design.parser import parse_syntax_tree
from regression.errors import DataError, RegressionError
from regression.nonlinear.curve import Curve, CurveSpec, Samples
from regression.nonlinear.text_curve import TextCurve
from regression.nonlinear.tracing import trace_function


class PythonCurveSpec(CurveSpec):
    """Named parameters are passed by name if the function has those names, or else by position."""

    def __init__(self, function: UserFunction, names: list[str] | None, count: int) -> None:
        if not callable(function):
            raise RegressionError(f"a curve is a function or text, not {function!r:.60}")
        try:
            signature = inspect.signature(function)
        except TypeError, ValueError:  # as for some built-in functions
            signature = inspect.signature(lambda x, *parameters: None)
        declared_parameters = signature.parameters.values()
        positional_names = [
            p.name for p in declared_parameters if p.kind <= p.POSITIONAL_OR_KEYWORD
        ][1 : count + 1]
        self.function = function
        self.names = names or [
            *positional_names,
            *(f"p{i}" for i in range(len(positional_names), count)),
        ]
        self.uses_keywords = self.names != positional_names and _can_bind(signature, [], self.names)
        has_misplaced_parameter = any(
            name in positional_names and positional_names.index(name) != i
            for i, name in enumerate(self.names)
        )
        if not self.uses_keywords and (
            has_misplaced_parameter or not _can_bind(signature, self.names, [])
        ):
            raise RegressionError(
                f"the function takes {signature}, which does not match x and a start for "
                + ", ".join(self.names)
            )

    def bind_columns(self, column_names: list[str]) -> PythonCurve:
        return PythonCurve(self, column_names)


class PythonCurve(Curve):
    def __init__(self, spec: PythonCurveSpec, column_names: list[str]) -> None:
        name, arguments = getattr(spec.function, "__name__", ""), [*column_names, *spec.names]
        text = f"{name if name.isidentifier() else 'f'}({', '.join(arguments)})"
        super().__init__(spec.names, column_names, text)
        self._spec = spec

    def bind_parameters(self, p: Sequence[object]) -> UserFunction:
        """Return the curve as a function of the sample alone."""
        function = self._spec.function
        if self._spec.uses_keywords:
            return partial(function, **dict(zip(self.parameter_names, p)))
        return partial(function, Placeholder, *p)

    def convert_to_text(self) -> TextCurve | None:
        """Return the same curve as text, if a trace shows one. The caller must check its values."""
        aliases = [f"column {index}" for index in range(len(self.column_names))]
        names, count = [*aliases, *self.parameter_names], len(aliases)

        def call_function(*symbols: object) -> object:
            return self.bind_parameters(symbols[count:])(
                symbols[:count] if count > 1 else symbols[0]
            )

        try:
            expression = Expression(parse_syntax_tree(trace_function(call_function, names)))
        except Exception:
            return None
        uses_all_parameters = expression.names.keys() > set(self.parameter_names)
        return (
            TextCurve(expression, self.parameter_names, self.column_names, aliases)
            if uses_all_parameters
            else None
        )

    def evaluate(self, samples: Samples, p: Vector) -> Vector:
        function = self.bind_parameters(p.to_list())
        describe_sample = partial(self.describe_failure, p)
        column = evaluate_function(function, samples.points, samples.row_indices, describe_sample)
        values = Vector(column.to_floats())
        return values.to_array() if samples.has_arrays else values

    def differentiate(self, samples: Samples, p: Vector) -> ColumnMatrix | None:
        def evaluate_chunk(points: Values, variables: Values) -> Values:
            results = list(map(self.bind_parameters(variables), points))
            # A function that catches errors, or tests types, may have taken another branch.
            values = (getattr(result, "number", result) for result in results)
            if not all(map(math.isclose, values, map(self.bind_parameters(p.to_list()), points))):
                raise DataError("the function treats differentiable numbers differently")
            return results

        chunks = batched(samples.points, CHUNK_ROWS, strict=False)
        try:
            with suppress_array_warnings():
                first, *others = (jacobian(partial(evaluate_chunk, x), p.to_list()) for x in chunks)
        except Exception:
            return None
        J = convert_columns(first.vstack(*others) if others else first)
        return ColumnMatrix(list(map(Vector.to_array, J.columns))) if samples.has_arrays else J

    def estimate_rounding_errors(self, samples: Samples, p: Vector) -> Vector:
        return Vector(estimate_function_errors(self.bind_parameters(p.to_list()), samples.points))


def _can_bind(
    signature: inspect.Signature, positional_names: list[str], keywords: list[str]
) -> bool:
    try:
        signature.bind("x", *positional_names, **dict.fromkeys(keywords))
    except TypeError:
        return False
    return True
