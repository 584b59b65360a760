"""The gradient, the Jacobian and the Hessian. Each calls the function once, on a tape.

One pass back along the tape gives a row of the Jacobian, and one pass forward gives a column,
so we take whichever there are fewer of. The Hessian is the Jacobian of the gradient.

>>> print(hessian(lambda v: v[0] ** 2 * v[1], [3, 5]))
[ 10  6 ]
[  6  0 ]

Cost: a small multiple of the computation itself, for each pass.
"""

from collections.abc import Callable, Sequence
from typing import Any

from matrices import inputs
from matrices.differentiation.primitives import (
    Function,
    Value,
    convert_to_real,
    require_finite_derivative,
    validate_output,
)
from matrices.differentiation.reverse import Record, Tape
from matrices.errors import ShapeError
from matrices.kernels import transpose
from matrices.limits import check_size
from matrices.matrix import Matrix
from matrices.protocols import Vector
from matrices.scalars.conversion import convert_to_entry, promote
from matrices.scalars.dual import get_primal_value
from matrices.tensors import Tensor


def gradient(function: Function, matrix: object) -> Any:
    """Return the derivative of the scalar ``function`` by each entry of ``matrix``, in its shape.

    Given a sequence, the function gets a list or an array, and the gradient is a column. Raises
    DomainError where the derivative does not exist, and RangeError where it is not finite.

    >>> gradient(lambda v: v[0] * v[1], [2, 3])
    Matrix([[3], [2]])
    """
    values = _read_entries(matrix, "the point")
    [slopes] = _compute_jacobian_rows(
        lambda variables: _read_scalar(function(_reshape_like(matrix, variables))), values
    )
    if isinstance(matrix, (Matrix, Tensor)):
        return _reshape_like(matrix, slopes)
    return Matrix.column(slopes)


def jacobian(function: Function, column: object) -> Matrix:
    """Return the derivative of output i of ``function`` by input j of ``column``, at (i, j).

    The function gets a matrix, a tensor or an array if ``column`` is one, and else a list. The
    errors are those of ``gradient``.

    >>> jacobian(lambda v: [v[0] * v[1], v[0]], [2, 3])
    Matrix([[3, 2], [1, 0]])
    """

    def compute_outputs(variables: list[Record]) -> Sequence[object]:
        return _read_outputs(function(_reshape_like(column, variables)))

    return Matrix(_compute_jacobian_rows(compute_outputs, _read_vector(column, "the point")))


def hessian(function: Function, column: object) -> Matrix:
    """Return the second derivatives of the scalar ``function`` by the entries of ``column``.

    The errors are those of ``gradient``.

    >>> hessian(lambda v: v[0] ** 2 * v[1], [2, 3])
    Matrix([[6, 4], [4, 0]])
    """
    values = _read_vector(column, "the point")
    check_size(len(values), len(values))

    def compute_gradient(point: list[Record]) -> Sequence[object]:
        return _read_entries(gradient(function, _reshape_like(column, point)), "the gradient")

    rows = _compute_jacobian_rows(compute_gradient, values)
    # The two triangles are equal but for rounding, so mirror the lower one.
    return Matrix.from_fn((len(rows), len(rows)), lambda i, j: rows[max(i, j)][min(i, j)])


def _compute_jacobian_rows(
    function: Callable[[list[Record]], Sequence[object]], values: Vector
) -> list[list[Value]]:
    tape = Tape.create_nested()
    variables = [tape.variable(convert_to_real(value)) for value in promote(values)[1]]
    sources = [variable._index for variable in variables]
    outputs = [validate_output(output, tape) for output in tape.run(function, variables[:])]
    check_size(len(outputs), len(sources))
    zero = 0.0 if any(isinstance(get_primal_value(x), float) for x in variables + outputs) else 0
    # An output that is not on this tape is a constant, and node 0 stands for those.
    targets = [y._index if type(y) is Record and y._level is tape else 0 for y in outputs]

    if len(targets) <= len(sources):
        pass_results = (
            tape.run_backward(target, zero) + [zero] * len(sources) for target in targets
        )
        rows = [
            [total_derivatives[source] for source in sources] for total_derivatives in pass_results
        ]
    else:
        pass_results = (tape.run_forward(source, zero) for source in sources)
        rows = transpose(
            [total_derivatives[target] for target in targets] for total_derivatives in pass_results
        )
    return [list(map(require_finite_derivative, row)) for row in rows]


def _read_entries(source: object, description: str) -> Vector:
    if isinstance(source, Matrix):
        return list(source.row_major_iter())
    if isinstance(source, Tensor):
        return list(source.entries())
    values = inputs.read_sequence(source, description)
    if not values:
        raise ShapeError(f"{description} has no values")
    return inputs.convert_entries(values, lambda index: f"value {index} of {description}")


def _read_vector(source: object, description: str) -> Vector:
    if isinstance(source, (Matrix, Tensor)) and sum(length > 1 for length in source.shape) > 1:
        shape = " x ".join(map(str, source.shape))
        raise ShapeError(f"{description} must be one column or one row, not {shape}")
    return _read_entries(source, description)


def _reshape_like(template: Any, values: Sequence[object]) -> object:
    if isinstance(template, Matrix):
        return template.from_flat_row_major(template.shape, values)
    if isinstance(template, Tensor):
        return template.from_flat(template.sizes, values)
    if hasattr(type(template), "__array__"):  # as a list, 2 * v would repeat it
        array = template.__array__().astype(object)
        array[:] = values
        return array
    return values


def _read_outputs(result: object) -> Sequence[object]:
    if result is None or convert_to_entry(result) is not None:
        return [result]
    return _read_vector(result, "the function's result")


def _read_scalar(result: object) -> Sequence[object]:
    outputs = _read_outputs(result)
    if len(outputs) > 1:
        raise ShapeError(
            f"the function must return one number, not {len(outputs)}; for several, use jacobian"
        )
    return outputs
