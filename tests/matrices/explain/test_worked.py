"""The worked solutions past row operations: their answers, their pages, and the command line."""

import pickle
import re
import shutil
import subprocess
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from fractions import Fraction

import numpy as np
import pytest
import sympy

from matrices import DomainError, LimitError, Matrix, OperandError, Parameter, ShapeError, explain
from matrices.__main__ import OPERATIONS, SYSTEM_OPERATIONS, main
from tests.exact_support import as_sympy, with_blocks
from tests.support import Mod7, assert_near, complexes, floats, generators, integers, low_rank

k = Parameter("k")


def assert_steps_replay(worked):
    matrix = worked.start
    for operation, after, _ in worked:
        matrix = operation.apply(matrix)
        assert matrix == after
    return True


def test_exact_answers_agree_with_sympy():
    for rng in generators(15):
        size = rng.randint(1, 4)
        m = Matrix(
            rng.choice([integers(rng, size, size, 2), low_rank(rng, size, size, 1, integers)])
        )
        b = Matrix(integers(rng, size, 1))
        expected_values, side = as_sympy(m), as_sympy(b)
        assert explain.cofactor_expansion(m).result == expected_values.det()
        x = explain.cramer(m, b).result
        assert as_sympy(x) == expected_values.solve(side) if expected_values.det() else x is None
        worked = explain.least_squares(m, b)
        assert assert_steps_replay(worked)
        assert as_sympy(worked.result) == expected_values.pinv() * side
        worked = explain.subspaces(m)
        assert assert_steps_replay(worked)
        assert list(map(as_sympy, worked.result.column_space)) == expected_values.columnspace()
        assert list(map(as_sympy, worked.result.left_null_space)) == expected_values.T.nullspace()
        expected = sympy.GramSchmidt(expected_values.columnspace())
        assert list(map(as_sympy, explain.gram_schmidt(m).result)) == expected


def test_the_steps_lead_to_the_eigenvectors():
    for rng in generators(15):
        rows, blocks = with_blocks(rng, rng.randint(2, 4), quadratic=True, defective=True)
        m = Matrix(rows)
        worked = explain.eigen(m)
        assert assert_steps_replay(worked)
        reduced = [step.matrix for step in worked if "basis of the eigenspace" in step.reason]
        assert len(reduced) == len(worked.result) == len(dict(blocks))
        for matrix, space in zip(reduced, worked.result):
            assert matrix.rref().matrix == matrix
            assert all(matrix @ v == v * 0 and m @ v == v * space.value for v in space.basis)
        worked = explain.diagonalize(m)
        assert ("cannot be" in worked.conclusion) == (len(blocks) < m.rows())
    assert "(lambda - 1)^2 (lambda - 3)" in str(explain.eigen(Matrix.parse("2 1 0; 1 2 0; 0 0 1")))


def test_floats_agree_with_numpy_and_point_to_exact():
    for rng in generators(10):
        entries = rng.choice([floats, complexes])
        m, b = Matrix(entries(rng, 3, 3)), Matrix(entries(rng, 3, 1))
        assert explain.cofactor_expansion(m).result == pytest.approx(np.linalg.det(m))
        assert_near(explain.cramer(m, b).result, np.linalg.solve(m, b), 1e-11)
        assert_near(
            explain.least_squares(m[:, :2], b).result, np.linalg.lstsq(m[:, :2], b)[0], 1e-11
        )
    for name in {*OPERATIONS} - {"jordan_form"}:
        arguments = [b] * (name in (*SYSTEM_OPERATIONS, "product"))
        assert "exact()" in getattr(explain, name)(m, *arguments).conclusion
    singular = Matrix.parse("1 2 3; 4 5 6; 7 8 9") * 0.1
    assert explain.cofactor_expansion(singular).result == 0
    assert explain.cramer(singular, [1, 2, 3]).result is None


def test_augmented_matrix_is_solved():
    assert Matrix.parse("4/5 7/5") == explain.solve(Matrix.parse("2 1 3; 1 3 5")).result.T
    assert explain.solve(Matrix.parse("2 0 | 2 4; 0 1 | 3 5")).result == Matrix.parse("1 2; 3 5")
    assert explain.solve(Matrix.parse("1 2 | 3; 2 4 | 6")).conclusion.endswith(
        "x = [ 3 ] + t [ -2 ]\n    [ 0 ]     [  1 ]"
    )


def count_free_variables(system, width):
    """By SymPy's ranks: the number of free variables, or None."""
    rank = system[:, :width].rank(simplify=True)
    return width - rank if system.rank(simplify=True) == rank else None


def test_each_case_agrees_with_solving_at_that_value():
    seen = set()
    for rng in generators(40):
        height, width = rng.randint(1, 3), rng.randint(1, 3)
        both = Matrix(integers(rng, height, width + 1, 1))
        for _ in range(rng.randint(1, 2)):
            both[rng.randrange(height), rng.randrange(width + 1)] += rng.choice([k, 2 * k, k * k])
        *special, general = explain.solve(both).cases
        assert general.value is None
        assert assert_steps_replay(general)
        usual = general.result and len(general.result.directions)
        cases = {case.value: case for case in special}
        for value in dict.fromkeys([*cases, -2, -1, 0, Fraction(1, 2), 1, 2]):
            system = both.at(value)
            actual_value = system[:, :width].solutions(system[:, width])
            if isinstance(value, (int, Fraction)):
                assert (actual_value and len(actual_value.directions)) == count_free_variables(
                    as_sympy(system), width
                )
            assert (value in cases) == ((actual_value and len(actual_value.directions)) != usual)
            if value in cases:
                assert cases[value].result == actual_value
                assert cases[value].start == system
                seen.add(actual_value and bool(actual_value.directions))
    assert seen == {None, False, True}


def test_parameter_cases_cover_each_outcome():
    def solve(text):
        return explain.solve(Matrix.parse(text, parameter="k"))

    assert [case.value for case in solve("1 1 k 1; 1 k 1 1; k 1 1 1").cases] == [-2, 1, None]
    worked = solve("k 1 | 1")
    assert [case.value for case in worked.cases] == [None]
    assert "At k = 0 the answer is of the same kind" in str(worked)
    assert "k = 0 the system is not defined" in solve("1/k | 1").conclusion
    cases = solve("k 1 0 | 1; 0 k 1 | 0; 2 0 k | 0").cases  # the determinant is k^3 + 2
    assert cases[0].value == pytest.approx(-(2 ** (1 / 3)))
    assert [case.result is None for case in cases] == [True, True, True, False]
    assert "k = 2" in explain.inverse(Matrix.parse("1 k; 4 8", parameter="k")).conclusion


def test_three_digit_elimination_needs_pivoting():
    system = Matrix.parse("0.0001 1 | 1; 1 1 | 2")
    assert explain.solve(system, digits=3, pivoting="none").result == Matrix.column([0, 1])
    assert explain.solve(system, digits=3, pivoting="partial").result == Matrix.column([1, 1])
    tiny = Matrix([[1e-20, 1.0], [1.0, 1.0]])
    assert explain.solve(tiny, [1, 2], pivoting="none").result == Matrix.column([0, 1])
    assert explain.lu(tiny, pivoting="none").result.solve([1, 2]) == Matrix.column([0, 1])
    assert explain.lu(Matrix([[1, 2], [3, 4]]), pivoting="partial").result.order == [1, 0]
    # 2.675 is keyed in as 2.68, 1 / 2.68 = 0.373, and 2.68 * (1 - 0.373) = 1.68.
    assert explain.determinant(Matrix([[2.675, 1], [1, 1]]), digits=3).result == Decimal("1.68")
    assert explain.inverse(Matrix([[1, 1], [1, 1.001]]), digits=3).result is None


def test_every_step_can_be_checked_on_a_calculator():
    for rng in generators(30):
        m, digits = Matrix(floats(rng, 3, 3)) * 100, rng.randint(2, 5)
        for solver in explain.inverse, explain.rref, explain.determinant, explain.lu:
            worked = solver(m, digits=digits, pivoting=rng.choice(["none", "partial"]))
            with localcontext(Context(digits, ROUND_HALF_UP)):
                assert worked.start[:, :3] == m.map(lambda entry: +Decimal(repr(entry)))
                assert assert_steps_replay(worked)


def test_composite_modulus_steps_give_the_result():
    for rng in generators(60):
        rows = integers(rng, 3, 3, 30)
        m, determinant = Matrix(rows).mod(30), round(np.linalg.det(rows))
        worked = explain.inverse(m)
        assert assert_steps_replay(worked)
        assert (worked.result is None) == (np.gcd(determinant, 30) > 1)
        assert not worked.result or worked[-1].matrix[:, 3:] == worked.result
        for solver in explain.determinant, explain.cofactor_expansion:
            assert solver(m).result == determinant
        assert explain.solve(m, [1, 2, 3]).result == explain.cramer(m, [1, 2, 3]).result
    assert "Euclid" in str(explain.inverse(Matrix.parse("2 13; 13 2").mod(26)))


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (DomainError, lambda m: explain.rref(m, pivoting="full")),
        (DomainError, lambda m: explain.rref(m, digits=0)),
        (DomainError, lambda m: explain.rref(m.mod(26))),
        (OperandError, lambda m: explain.rref(m * k, digits=3)),
        (OperandError, lambda m: explain.rref(m.mod(7), pivoting="partial")),
        (OperandError, lambda m: explain.solve([[1, 2]])),
        (ShapeError, lambda m: explain.solve(m[:, 0])),
        (ShapeError, lambda m: explain.cramer(m[:, 0], [1, 2])),
        (ShapeError, lambda m: explain.eigen(m[:, 0])),
        (LimitError, lambda m: explain.cofactor_expansion(Matrix.identity(7))),
    ],
)
def test_invalid_arguments_raise_matrix_error(error, call):
    with pytest.raises(error):
        call(Matrix([[1, 2], [3, 4]]))


class Tagged(Mod7):
    def __str__(self):
        return r"<b>$\x%"


def generate_worked_solutions():
    m, singular = Matrix.parse("0 2 1; 3 1 4; 6 5 2"), Matrix.parse("1 2 3; 2 4 6; 0 0 0")
    for matrix in (
        *(m, singular, m * 0, m[:1, :1], m / 3e7, singular * 0.1, m * (1 + 2j), m.map(Decimal)),
        *(m.mod(7), Matrix.parse("sqrt(2) i; -i 1/2"), Matrix.parse("2 1; 0 2"), m.map(Tagged)),
        Matrix.parse("-lambda 1; 2 1-lambda", parameter="lambda"),
        Matrix.parse("t_1^2 1/t_1; 2 1", parameter="t_1"),
    ):
        is_number = not isinstance(matrix[0, 0], (Parameter, Mod7))
        unsupported = set() if is_number else {"eigen", "diagonalize", "jordan_form"}
        domain, _ = matrix._promote_entries()
        unsupported |= {"jordan_form"} if domain.is_rounded else set()
        unsupported |= set() if domain.is_numeric else {"qr", "cholesky", "svd"}
        for name in sorted({*OPERATIONS} - unsupported):
            yield getattr(explain, name)(
                matrix, *[matrix[:, 0]] * (name in (*SYSTEM_OPERATIONS, "product"))
            )
        yield explain.solve(matrix, matrix[:, 0], method="back_substitution")


def test_every_solution_renders_in_every_format(tmp_path):
    pages = list(generate_worked_solutions())
    for worked in pages:
        assert str(worked).isascii()
        assert worked.latex().isascii()
        assert "<b>$" not in worked._repr_html_()
        prose = re.sub(r"(?<!\\)\$.*?(?<!\\)\$", "", worked.latex().replace(r"\textrm", ""))
        assert not re.search(r"x\d|\[|lambda|sqrt", prose)
    assert str(pickle.loads(pickle.dumps(pages[0]))) == str(pages[0])
    if shutil.which("pdflatex"):
        body = "\n".join(worked.latex() for worked in pages)
        (tmp_path / "all.tex").write_text(
            f"\\documentclass{{article}}\\begin{{document}}\n{body}\n\\end{{document}}"
        )
        command = ["pdflatex", "-halt-on-error", "-draftmode", "all.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-800:]


def test_operations_on_one_column_share_a_display():
    worked = explain.inverse(Matrix.parse("2 1 1; 1 3 2; 1 0 0"))
    assert (len(worked), worked.latex().count(r"\left[")) == (9, 4)
    assert worked._repr_html_().count("<table") == 4
    assert str(worked[1]).startswith("R2 <- R2 - R1\n[ 1  1/2  1/2 |")
    assert worked[1]._repr_html_().count("<table") == worked[:3]._repr_html_().count("<table") == 1


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["inverse", "1 2; 3 4"], "[ 0  1 | 3/2  -1/2 ]"),
        (["solve", "-1,2;3,4", "-1,3"], "x1 = 1, x2 = 0"),
        (["solve", "--parameter", "k", "1 k; 4 8", "3; 12"], "For k = 2 there are many"),
        (["inverse", "3 3; 2 5", "--mod", "26"], "[ 1  0 | 15  17 ]"),
        (["solve", "0.0001 1 1; 1 1 2", "--digits", "3", "--pivoting", "none"], "x1 = 0, x2 = 1"),
        (["gram-schmidt", "1; 1", "--normalize", "--latex"], r"\frac{\sqrt{2}}{2}"),
    ],
)
def test_command_prints_the_worked_solution(arguments, expected, capsys):
    assert main(arguments) == 0
    assert expected in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["inverse", "1 k; 2 3"], "--parameter"),
        (["inverse", "1", "2", "3"], "quote"),
        (["eigen", "1", "--digits", "3"], "is for solve"),
        (["rref", "1", "--mod", "26"], "prime"),
        (["det", "1"], "determinant"),
    ],
)
def test_command_reports_invalid_input(arguments, words, capsys):
    try:
        status = main(arguments)
    except SystemExit as stop:
        status = stop.code
    assert status in (1, 2)
    assert words in capsys.readouterr().err


@pytest.mark.parametrize("name", SYSTEM_OPERATIONS)
def test_two_right_hand_sides_are_refused(name):
    with pytest.raises(ShapeError, match="omit b"):
        getattr(explain, name)(Matrix.parse("1 2 | 3; 4 5 | 6"), [1, 2])


def test_the_reduced_form_keeps_a_typed_bar():
    worked = explain.rref(Matrix.parse("1 2 | 3; 2 4 | 7"))
    assert str(worked).startswith("[ 1  2 | 3 ]")
    assert str(worked[-1].matrix) == "[ 1  2 | 0 ]\n[ 0  0 | 1 ]"


def test_a_general_answer_names_the_values_that_it_leaves_out():
    for solver in explain.rref, explain.subspaces:
        assert "do not hold where k = 0," in solver(Matrix([[k, 1]])).conclusion
        assert "do not hold" not in solver(Matrix([[1, k]])).conclusion
    assert "do not hold where k = 0," in explain.lu(Matrix([[k, 1], [k + 1, 1]])).conclusion
    dependent = explain.gram_schmidt(Matrix([[1, k], [k, 1]])).conclusion
    assert "fewer vectors where k = -1 or k = 1." in dependent


def test_conclusions_make_no_false_claim():
    assert "exact()" not in str(explain.solve(Matrix([[k**3 - 2, 1]])))
    # Its eigenvalues are the sums of plus or minus sqrt(2) and plus or minus sqrt(3).
    quartic = Matrix.parse("0 1 0 0; 0 0 1 0; 0 0 0 1; -1 0 10 0")
    assert "We have no exact form" in str(explain.eigen(quartic))
    assert "no size" in explain.least_squares(Matrix([[1], [1]]).mod(5), [2, 2]).conclusion
    with pytest.raises(DomainError, match="inconsistent"):
        explain.least_squares(Matrix([[1], [1]]).mod(5), [1, 2])
    assert "e-16" not in explain.least_squares(Matrix([[1.0, 2, 3]]), [1]).conclusion


def test_entry_that_vanishes_at_cubic_roots_gives_a_case():
    cubic = k**3 - 2
    *special, general = explain.solve(Matrix([[cubic, 1]])).cases
    assert [case.result for case in special] == [None] * 3
    assert general.result.particular == 1 / cubic
    *special, _ = explain.solve(Matrix([[cubic, 1, 1], [0, cubic * k, 0]])).cases
    assert [len(case.result.directions) for case in special] == [1] * 4
