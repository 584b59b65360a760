"""Integer pivoting, echelon forms and back substitution, against SymPy."""

import math
import random
import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy

from matrices import DomainError, Matrix, OperandError, exercises, explain
from tests.support import floats, fractions, generators, integers, low_rank


def draw_matrix(rng):
    row_count, column_count = rng.randint(1, 4), rng.randint(2, 5)
    rank, entries = rng.randint(1, min(row_count, column_count)), rng.choice([integers, fractions])
    return Matrix(low_rank(rng, row_count, column_count, rank, entries))


def assert_steps_follow(worked):
    matrix = worked.start
    for step in worked:
        assert (matrix := step.operation.apply(matrix)) == step.matrix


def test_unimodular_inverses_have_no_fraction_and_stay_small():
    for rng in generators(200):
        m = exercises.generate_invertible(rng.randint(2, 4), seed=rng.randrange(10**6))
        worked = explain.inverse(m, pivoting="integer")
        assert "/" not in str(worked)
        assert worked[-1].matrix[:, len(m) :] == Matrix(sympy.Matrix(m.to_list()).inv().tolist())
        assert max(abs(x) for step in worked for row in step.matrix for x in row) < 200


def test_integer_pivoting_reaches_the_reduced_form_and_divides_last():
    for rng in generators(60):
        m = draw_matrix(rng)
        worked = explain.rref(m, pivoting="integer")
        assert_steps_follow(worked)
        last = worked[-1].matrix if worked else m
        assert last == Matrix(sympy.Matrix(m.to_list()).rref()[0].tolist())
        for step in worked:
            if isinstance(step.operation, explain.Subtract):
                assert all(x.denominator == 1 for row in step.matrix for x in row)


def test_integer_pivoting_keeps_the_determinant():
    for rng in generators(30):
        rows = rng.choice([integers, fractions])(rng, 3, 3)
        worked, expected = (
            explain.determinant(Matrix(rows), pivoting="integer"),
            sympy.Matrix(rows).det(),
        )
        assert worked.result == expected
        if expected:
            formula = re.search(r": (.*) = ", worked.conclusion)[1]
            assert sympy.sympify(formula) == expected


@pytest.mark.parametrize("pivoting", [None, "none", "partial", "integer"])
def test_echelon_form_and_back_substitution(pivoting):
    for rng in generators(30):
        m = draw_matrix(rng)
        expected, form = sympy.Matrix(m.to_list()), explain.echelon(m, pivoting=pivoting).result
        assert sympy.Matrix(form.to_list()).is_echelon
        assert sympy.Matrix(form.to_list()).rref() == expected.rref()
        worked = explain.solve(m, method="back_substitution", pivoting=pivoting)
        assert_steps_follow(worked)
        reference = explain.solve(m)
        assert worked.result == reference.result
        if "inconsistent" in reference.conclusion:
            assert "inconsistent" in worked.conclusion
        else:
            assert worked.conclusion == reference.conclusion


def test_each_printed_substitution_is_true():
    for rng in generators(20):
        m = exercises.generate_system(3, 3, seed=rng.randrange(10**6)) / rng.choice([1, 3])
        worked = explain.solve(m, method="back_substitution")
        equations = [str(step.operation) for step in worked if "gives" in step.reason]
        assert len(equations) == 3
        values = {f"x{i}": sympy.Rational(x) for i, [x] in enumerate(worked.result, 1)}
        for equation in equations:
            sides = re.sub(r"(?<=[\d)]) x", " * x", equation).split(" = ")
            assert len({sympy.sympify(side, values) for side in sides}) == 1, equation


def test_four_digit_back_substitution_gives_the_textbook_answer():
    system = Matrix.parse("0.003 59.14 | 59.17; 5.291 -6.130 | 46.78")
    worked = explain.solve(system, method="back_substitution", pivoting="none", digits=4)
    assert worked.result == Matrix.column([-10, Decimal("1.001")])
    assert str(worked[-1].operation).endswith("= (59.17 - 59.14 * 1.001) / 0.003 = -10")


def test_back_substitution_in_floats_and_with_a_parameter():
    for rng in generators(10):
        a, b = floats(rng, 4, 4), floats(rng, 4, 2)
        result = explain.solve(Matrix(a), b, method="back_substitution").result
        np.testing.assert_allclose(np.array(result), np.linalg.solve(a, b), rtol=1e-9)
    worked = explain.solve(
        Matrix.parse("1 k | 3; 4 8 | 12", parameter="k"), method="back_substitution"
    )
    assert "x1 = 3 - 2 x2 = 3 - 2 t" in str(worked.cases[0])


@pytest.mark.parametrize(
    ("function", "entry", "options", "error_type"),
    [
        (explain.rref, 0.5, {"pivoting": "integer"}, OperandError),
        (explain.rref, 1, {"pivoting": "integer", "digits": 3}, DomainError),
        (explain.lu, Fraction(1), {"pivoting": "integer"}, DomainError),
        (explain.solve, 1, {"method": "cramer"}, DomainError),
    ],
)
def test_invalid_option_is_named(function, entry, options, error_type):
    with pytest.raises(error_type, match=next(iter(options))):
        function(Matrix([[entry, 2]]), **options)


@pytest.mark.parametrize("size", [6, 12, 20])
def test_integer_entries_stay_within_the_square_of_a_minor(size):
    rng = random.Random(size)
    matrix = Matrix([[rng.randint(-9, 9) for _ in range(size)] for _ in range(size)])
    squared_hadamard_bound = math.prod(sum(entry**2 for entry in row) for row in matrix)
    steps = explain.rref(matrix, pivoting="integer")
    assert len(steps) <= 3 * size**2
    assert all(
        abs(entry) <= squared_hadamard_bound
        for step in steps
        for entry in step.matrix.row_major_iter()
    )
