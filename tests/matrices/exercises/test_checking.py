"""The checker finds a planted error, and never faults a correct step."""

from fractions import Fraction
from functools import reduce

import pytest
import sympy

from matrices import DomainError, LimitError, Matrix, OperandError, Parameter, ShapeError, explain
from matrices.__main__ import main
from matrices.exercises import check_reduction, generate_system
from tests.support import generators, integers


def draw_reduction(rng):
    """Return a correct reduction in which a step may combine several operations."""
    size = rng.randint(2, 4), rng.randint(2, 4)
    system = generate_system(size, rng.randint(1, min(size)), seed=rng.randrange(10**6))
    worked = explain.rref(system, pivoting=rng.choice([None, "partial", "integer"]))
    matrices = [step.matrix for step in worked]
    return [system, *(m for m in matrices[:-1] if rng.random() < 0.5), *matrices[-1:]]


def test_operations_of_a_correct_reduction_reproduce_each_step():
    for rng in generators(40):
        matrices = draw_reduction(rng)
        report = check_reduction(matrices)
        assert (report.first_error, report.is_reduced) == (None, True)
        for old, new, operations in zip(
            matrices[:-1], matrices[1:], report.operations, strict=True
        ):
            assert reduce(lambda m, operation: operation.apply(m), operations, old) == new


def test_any_invertible_combination_is_accepted():
    for rng in generators(40):
        old, e = Matrix(integers(rng, 4, rng.randint(1, 5), 1)), Matrix(integers(rng, 4, 4, 1))
        if e.determinant():
            [operations] = check_reduction([old, e @ old]).operations
            assert reduce(lambda m, operation: operation.apply(m), operations, old) == e @ old


def test_planted_entry_is_found_if_it_changes_the_row_space():
    for rng in generators(80):
        matrices = draw_reduction(rng)
        if len(matrices) == 1:
            continue
        index = rng.randrange(1, len(matrices))
        old = sympy.Matrix(matrices[index].to_list())
        matrices[index] = wrong = matrices[index].clone()
        wrong[rng.randrange(wrong.rows()), rng.randrange(wrong.columns())] += rng.choice([-2, 1, 3])
        is_changed = sympy.Matrix(wrong.to_list()).rref() != old.rref()
        assert check_reduction(matrices).first_error == (index if is_changed else None)


def test_arithmetic_error_in_one_subtraction_is_corrected():
    for rng in generators(40):
        old = generate_system(3, 3, seed=rng.randrange(10**6))
        new, column = explain.Subtract(2, rng.choice([-2, 1, 3]), 0).apply(old), rng.randrange(4)
        expected = new[2, column]
        new[2, column] += 1
        report = check_reduction([old, new])
        if report.first_error:
            assert "row 3" in report.message
            assert f"column {column + 1} should be {expected}, not {expected + 1}" in report.message


@pytest.mark.parametrize(
    ("matrices", "expected"),
    [
        (["1 2; 3 4", "1 2; 0 -3"], "R2 <- (3/2) R2, R2 <- R2 - (9/2) R1"),
        (["1 2; 3 4", "3 4; 1 2", "3 4; 1 2"], "Step 1: R1 <-> R2 Step 2: no change"),
        (
            ["1 2 3; 3 4 7; 0 0 1", "1 2 3; 0 0 0; 0 0 0"],
            "row 3, which depends on the others. The rank falls from 3 to 1",
        ),
        (["1 2 3; 2 4 6", "1 0 0; 0 1 0"], "rows 1 and 2, which are no combinations"),
        ([[[0.1, 0.3], [0.2, 0.6]], [[1, 3], [0, 0]]], "is in reduced row echelon form"),
    ],
)
def test_report_text(matrices, expected):
    assert expected in " ".join(str(check_reduction(matrices)).split())


@pytest.mark.parametrize(
    ("matrices", "error_type", "message"),
    [
        ([], DomainError, "empty"),
        (Matrix([[1]]), OperandError, "a list"),
        (["1 2; 2 4", "1 2"], ShapeError, "step 1"),
        ([[[3, 1]], [[1, 1 / 3]]], OperandError, "rounded"),
        ([Matrix.identity(11)], LimitError, "10 x 20"),
        ([[[Fraction(1)]]] * 201, LimitError, "200"),
    ],
)
def test_invalid_input_is_refused(matrices, error_type, message):
    with pytest.raises(error_type, match=message):
        check_reduction(matrices)


def test_command_checks_negative_and_modular_matrices(capsys):
    assert main(["check", "-1 2; 3 4", "-1 2; 0 3", "--mod", "7"]) == 0
    assert "Step 1: R2 <- R2 - 4 R1" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "1 -3 -1 1; 0 0 -1 1; 0 0 -1 1",
            "1 -3 -1 1; 0 0 -1 1; 0 0 0 1",
            "with R3 <- R3 - R2, its entry in column 4 should be 0, not 1.",
        ),
        (
            "1 0 -3/2 -1; 0 1 0 0; 0 0 1 2",
            "1 0 0 1; 0 1 0 0; 0 0 1 2",
            "with R1 <- R1 + (3/2) R3, its entry in column 4 should be 2, not 1.",
        ),
        ("1 2 3; 2 4 7", "1 2 3; 0 0 0", "R2 - 2 R1, its entry in column 3 should be 1, not 0."),
    ],
)
def test_correction_keeps_the_purpose_of_the_step(old, new, expected):
    assert expected in check_reduction([old, new]).message


def test_parallel_rows_are_reported_as_scaled():
    [operations] = check_reduction(["2 4 6; 3 6 9", "1 2 3; 1 2 3"]).operations
    assert list(map(str, operations)) == ["R1 <- (1/2) R1", "R2 <- (1/3) R2"]


def test_division_by_an_expression_names_its_zero():
    k = Parameter("k")
    report = check_reduction([[[1, k], [4, 8]], [[1, k], [0, 8 - 4 * k]], [[1, k], [0, 1]]])
    assert report.first_error is None
    assert "Step 2 is invalid where k = 2" in report.message
