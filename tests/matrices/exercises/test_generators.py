"""Generated exercises have the requested properties, as computed by SymPy."""

import shutil
import subprocess

import pytest
import sympy

from matrices import DomainError, LimitError, OperandError
from matrices.__main__ import main
from matrices.exercises import generate_diagonalizable, generate_invertible, generate_system
from tests.support import generators


def convert_small(matrix):
    assert all(type(entry) is int and abs(entry) <= 99 for row in matrix for entry in row)
    return sympy.Matrix(matrix.to_list())


@pytest.mark.parametrize("row_count", range(1, 5))
def test_system_has_its_rank_and_an_integer_reduced_form(row_count):
    for seed, _ in enumerate(generators(2)):
        for column_count in range(1, 6):
            for rank in range(min(row_count, column_count) + 1):
                for consistent in (True, False)[: 1 + (rank < row_count)]:
                    size = row_count, column_count
                    m = convert_small(generate_system(size, rank, consistent=consistent, seed=seed))
                    assert m.shape == (row_count, column_count + 1)
                    assert (m[:, :-1].rank(), m.rank()) == (rank, rank + (not consistent))
                    assert all(entry.is_integer for entry in m.rref()[0])


@pytest.mark.parametrize("size", range(2, 6))
def test_square_exercises_have_integer_answers(size):
    for seed, _ in enumerate(generators(5)):
        assert abs(convert_small(generate_invertible(size, seed=seed)).det()) == 1
        for symmetric in False, True:
            m = convert_small(generate_diagonalizable(size, symmetric=symmetric, seed=seed))
            assert all(value.is_integer for value in m.eigenvals())
            assert m.is_diagonalizable() and not (m.is_upper or m.is_lower)
            assert m.is_symmetric() or not symmetric


def test_seed_decides_the_exercise():
    matrices = [generate_invertible(3, seed=seed) for seed in (1, 1, -1, 2, "week 2")]
    assert len({str(matrix) for matrix in matrices}) == 4
    assert matrices[0] == matrices[1]


@pytest.mark.parametrize(
    ("call", "error_type", "message"),
    [
        (lambda: generate_system((2, 3), 3, seed=1), DomainError, "from 0 to 2, not 3"),
        (lambda: generate_system(2, 2, consistent=False, seed=1), DomainError, "more than 2 rows"),
        (lambda: generate_invertible(9, seed=1), LimitError, "limit of 8"),
        (lambda: generate_invertible(0, seed=1), DomainError, "at least 1"),
        (lambda: generate_invertible(2, seed=None), OperandError, "seed"),
        (lambda: generate_diagonalizable(1, seed=1), DomainError, "triangular"),
    ],
)
def test_impossible_request_is_refused(call, error_type, message):
    with pytest.raises(error_type, match=message):
        call()


@pytest.mark.parametrize(
    "arguments",
    ["system --size 3 4 --rank 2", "invertible", "diagonalizable", "diagonalizable --symmetric"],
)
def test_sheet_has_ten_problems_with_solutions_and_compiles(arguments, tmp_path, capsys):
    assert main(f"generate {arguments} --count 10 --seed 1 --latex".split()) == 0
    document = capsys.readouterr().out
    assert "Problem 10" in document and "Solution 10" in document and "Problem 11" not in document
    if shutil.which("pdflatex"):
        (tmp_path / "sheet.tex").write_text(document)
        command = ["pdflatex", "-halt-on-error", "-draftmode", "sheet.tex"]
        process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert (process.returncode, "Overfull" in process.stdout) == (0, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("system --count 101", "from 1 to 100"), ("invertible --size 1 --count 3", "only 2 distinct")],
)
def test_command_refuses_an_impossible_sheet(arguments, message, capsys):
    assert main(f"generate {arguments}".split()) == 1
    assert message in capsys.readouterr().err
