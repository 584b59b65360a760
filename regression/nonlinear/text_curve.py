"""A curve that is text, which is evaluated and differentiated a whole column at a time."""

from regression.data.adapters import Names
from regression.data.columns import convert_to_column
from regression.data.frame import ModelFrame
from regression.data.names import suggest_name
from regression.data.vectors import Vector
from regression.design.column_matrix import ColumnMatrix
from regression.design.derivatives import Dual, differentiate
from regression.design.expressions import Expression
from regression.design.parser import parse_syntax_tree
from regression.design.tokens import require_unambiguous_pi
from regression.design.transforms import bound_rounding_errors, evaluate_transform
from regression.errors import RegressionError, RowError, RowOverflowError
from regression.nonlinear.curve import Curve, CurveSpec, Samples


class TextCurveSpec(CurveSpec):
    """Each name in the text is a parameter or a column of x. A single column is also called x."""

    def __init__(self, text: str, names: Names, count: int) -> None:
        self.expression, self.names, self.count = Expression(parse_syntax_tree(text)), names, count
        for name in names or ():
            if name not in self.expression.names:
                hint = suggest_name(name, self.expression.names)
                raise RegressionError(f"{name!r} has a start, but is not in the curve{hint}")
        if count >= len(self.expression.names):
            raise RegressionError(
                f"start covers every name in {self.expression.text}, so none is x"
            )

    def list_variables(self, column_names: list[str]) -> list[str]:
        """Return the names that are not parameters. If the start has no names, x decides."""
        if self.names:
            return [name for name in self.expression.names if name not in self.names]
        variables = [name for name in self.expression.names if name in column_names]
        return variables or [name for name in self.expression.names if name == "x"]

    def select_predictors(self, available_names: Names) -> Names:
        require_unambiguous_pi(self.expression.tokens, available_names or ())
        variables = self.list_variables(available_names or [])
        if available_names is not None:
            return (
                variables
                if variables and set(variables) <= set(available_names)
                else available_names
            )
        if not variables and "t" in self.expression.names:
            return ["t"]
        return variables if len(variables) == 1 and variables != ["x0"] else None

    def bind_columns(self, column_names: list[str]) -> TextCurve:
        variables = self.list_variables(column_names)
        known_names = (
            [*column_names, "x"] if len(column_names) == len(variables) == 1 else column_names
        )
        for name in variables:
            if name not in known_names:
                hint = suggest_name(name, [*column_names, *(self.names or ())])
                raise self.expression.names[name].create_error(
                    f"{name!r} has no start, and is not among the columns of x, which are "
                    f"{', '.join(column_names):.300}{hint}"
                )
        names = self.names or [name for name in self.expression.names if name not in variables]
        if len(names) != self.count or not variables:
            raise RegressionError(
                f"start has {self.count} values for {', '.join(names)}; name the parameters, as "
                f"in start={{{names[0]!r}: 1, ...}}"
            )
        aliases = variables if len(column_names) == 1 else column_names
        return TextCurve(self.expression, names, column_names, aliases)


class TextCurve(Curve):
    """``aliases`` are the names of the columns in the text.

    An intermediate result may overflow where the value does not depend on it, as in
    1 / (1 + exp(1000)).
    """

    def __init__(
        self, expression: Expression, names: list[str], column_names: list[str], aliases: list[str]
    ) -> None:
        super().__init__(names, column_names, expression.text)
        self._expression, self._aliases = expression, aliases

    def _evaluate_dual(self, samples: Samples, p: Vector, *, with_derivatives: bool) -> Dual:
        bindings = {name: Dual(x, {}) for name, x in zip(self._aliases, samples.vectors.values())}
        for index, (name, value) in enumerate(zip(self.parameter_names, p)):
            seed = {index: Vector([1.0])} if with_derivatives else {}
            bindings[name] = Dual(Vector([value]), seed)
        return differentiate(self._expression, bindings)

    def evaluate(self, samples: Samples, p: Vector) -> Vector:
        values = self._evaluate_dual(samples, p, with_derivatives=False).values
        if (index := values.find_nonfinite()) is None:
            return values
        row, problem = samples.row_indices[index], self.describe_failure(p, samples.points[index])
        try:  # this stops at the first operation that fails
            evaluate_transform(
                self._expression, self._create_frame(samples, p).select_rows([index])
            )
        except RowOverflowError:
            raise RowOverflowError(row, f"{problem}: it overflows") from None
        except RowError:
            pass
        raise RowError(row, f"{problem}: an operation is undefined there, as 1 / 0 and log(0) are")

    def differentiate(self, samples: Samples, p: Vector) -> ColumnMatrix | None:
        values, derivatives = self._evaluate_dual(samples, p, with_derivatives=True)
        zeros = values * 0.0  # a constant derivative has a single entry
        columns = [derivatives[index] + zeros for index in range(len(p))]
        is_finite = all(column.find_nonfinite() is None for column in columns)
        return ColumnMatrix(columns) if is_finite else None

    def estimate_rounding_errors(self, samples: Samples, p: Vector) -> Vector:
        return bound_rounding_errors(self._expression, self._create_frame(samples, p))

    def _create_frame(self, samples: Samples, p: Vector) -> ModelFrame:
        frame = ModelFrame({}, samples.row_indices, has_arrays=samples.has_arrays)
        vectors = [*samples.vectors.values(), *map(frame.create_constant, p)]
        names = [*self._aliases, *self.parameter_names]
        return frame._replace(columns=dict(zip(names, map(convert_to_column, vectors))))
