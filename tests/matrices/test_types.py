"""What a user's type checker accepts and rejects."""

import subprocess
import sys

import pytest

from tests.support import ROOT


@pytest.fixture(scope="module")
def run_mypy(tmp_path_factory):
    cache_directory = tmp_path_factory.mktemp("mypy")

    def check_statements(statements):
        options = ["--follow-imports=silent", "--config-file=", f"--cache-dir={cache_directory}"]
        program = f"from matrices import Matrix\n{statements}"
        command = [sys.executable, "-m", "mypy", *options, "-c", program]
        return subprocess.run(command, capture_output=True, text=True, cwd=ROOT).stdout

    return check_statements


def test_type_checker_accepts_rows_of_ints_and_floats(run_mypy):
    assert "Success" in run_mypy("transition = Matrix([[1, 0.1], [0, 1]])")


def test_type_checker_accepts_documented_calls(run_mypy):
    statements = """
from matrices import Modular, explain, mean
m = Matrix([[1, 2], [2, 4]])
print(mean(m[:, 0]), m.null_space().latex(), explain.inverse(m)[:2].latex())
explain.Scale(0, Modular(2, 7))
"""
    assert "Success" in run_mypy(statements)


@pytest.mark.parametrize(
    "statements",
    [
        "Matrix([[1, 2], [3, 4]]).det()",
        "m = Matrix([[1.0]])\nm @ m.inverse()",
        "q, r = Matrix([[1.0]]).qr()\nq.transposed()",
    ],
)
def test_type_checker_rejects_code_that_can_raise(statements, run_mypy):
    assert "error" in run_mypy(statements)
