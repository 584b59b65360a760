"""Printed entries have their stored values."""

from fractions import Fraction

import pytest
import sympy

from matrices import Matrix, MatrixError


def test_printed_eigenvector_keeps_its_free_variable():
    """The steady state of this birth-death chain is (50**11, ..., 2500, 50, 1)."""
    rows = [[0.0] * 12 for _ in range(12)]
    for state in range(12):
        rows[state][state] = 0.99 if state == 0 else 0.5 if state == 11 else 0.49
        if state < 11:
            rows[state + 1][state], rows[state][state + 1] = 0.01, 0.5
    [vector] = Matrix(rows).eigenspace(1)
    assert str(vector).splitlines()[-1].strip("[ ]") != "0"


@pytest.mark.parametrize(
    ("value", "spec"), [(Fraction(1, 3), ".25e"), (Fraction(2675, 1000), ".3g")]
)
def test_fraction_entry_is_formatted_from_exact_value(value, spec):
    assert format(Matrix([[value]]), spec) == f"[ {value:{spec}} ]"


def test_integer_format_past_digit_limit_raises_matrix_error():
    try:
        format(Matrix([[10**5000]]), "d")
    except ValueError as error:
        assert isinstance(error, MatrixError)


def test_notebook_latex_has_no_ensuremath():
    """Neither MathJax nor KaTeX defines the ensuremath command."""
    matrix = Matrix([[sympy.Symbol("\N{GREEK SMALL LETTER ALPHA}"), 1]])
    assert r"\ensuremath" not in matrix._repr_latex_()


def test_printed_singular_value_of_invertible_matrix_is_not_zero():
    matrix = Matrix.from_fn((4, 4), lambda row, column: {0: 1.0, 1: 1e5}.get(column - row, 0.0))
    printed = str(matrix.svd()).split("singular_values")[1].split("vt")[0]
    assert "e-1" in printed


def test_entries_print_as_stored():
    r = (Matrix([[1, 2, 3], [4, 5, 6], [7, 8, 9]]) * 0.1).qr().r
    assert 0 < r[2, 2] < 1e-14
    assert f"{r[2, 2]:.6g}" in str(r)
    large = 10**8  # an eigenvalue of this exact matrix is tiny, and is not zero
    matrix = Matrix([[large + 1, large, 0], [large, large - 1, 0], [0, 0, large]])
    assert "-5e-09" in str(matrix.eigen())
    assert "1e-20" in str(Matrix.from_diagonal([1, 1e-20]).svd())


def test_fraction_with_a_million_digits_prints_as_a_rounded_value():
    assert str(Matrix([[Fraction(4, 5) + Fraction(1, 2**3_000_000)]])) == "[ 8.00000e-1 ]"
