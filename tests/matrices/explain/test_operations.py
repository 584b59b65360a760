"""Row operations apply to any matrix, and reject invalid arguments."""

import math
from fractions import Fraction

import pytest

from matrices import Matrix, MatrixError, explain
from matrices.explain import Divide, Scale, Subtract, Swap


def test_recorded_subtraction_applied_to_identity_gives_elementary_matrix():
    operation = explain.rref(Matrix([[1, 2], [3, 4]]))[0].operation
    assert str(operation) == "R2 <- R2 - 3 R1"
    assert operation.apply(Matrix.identity(2)) == Matrix([[1, 0], [-3, 1]])


def test_recorded_operations_applied_to_identity_give_inverse():
    result = Matrix.identity(2)
    for step in explain.rref(Matrix([[1, 2], [3, 4]])):
        result = step.operation.apply(result)
    assert result == Matrix.parse("-2 1; 3/2 -1/2")


def test_recorded_scaling_applies_to_matrix_with_zero_in_pivot_column():
    operation = explain.rref(Matrix([[0, 2], [0, 0]]))[0].operation
    assert str(operation) == "R1 <- (1/2) R1"
    assert operation.apply(Matrix.identity(2)) == Matrix.parse("1/2 0; 0 1")


def test_divide_keeps_integer_entries_exact():
    result = Divide(0, 3).apply(Matrix.parse("3 1; 1 2"))
    assert result[0, 1] == Fraction(1, 3)


def test_row_operation_keeps_augmentation_separator():
    assert "|" in str(Swap(0, 1).apply(Matrix.parse("1 2 | 3; 4 5 | 6")))


@pytest.mark.parametrize(
    ("operation_type", "arguments"),
    [(Scale, (0, 0)), (Subtract, (0, 1, 0))],
    ids=["zero_factor", "source_equals_row"],
)
def test_noninvertible_row_operation_is_rejected(operation_type, arguments):
    with pytest.raises(MatrixError):
        operation_type(*arguments).apply(Matrix([[1, 2], [3, 4]]))


def test_row_index_out_of_range_raises_matrix_error():
    with pytest.raises(MatrixError):
        Swap(1, 2).apply(Matrix([[1, 2], [3, 4]]))


@pytest.mark.parametrize(
    ("create_operation", "message"),
    [
        (lambda: Divide(0, math.inf), "finite"),
        (lambda: Scale(0, math.nan), "finite"),
        (lambda: Subtract(1, 2, 0, 1.0), "column"),
        (lambda: Divide(0, 2).apply(Matrix([[1, 2]]).mod(26)), "modulo 26"),
    ],
)
def test_invalid_argument_is_named(create_operation, message):
    with pytest.raises(MatrixError, match=message):
        create_operation()


def test_row_scaling_gives_a_length_near_one():
    step = explain.solve(Matrix([[1e-20, 1.0], [1.0, 1.0]]))[0]
    assert 1 / 3 <= step.matrix[0, 0] <= 10 / 3
