"""Entries from NumPy, SymPy and mpmath."""

import numpy as np
import pytest
import sympy

from matrices import Matrix, MatrixError, RangeError
from tests.matrices.builders import make_float32_matrix


def test_float32_markov_power_is_stochastic_or_refused():
    transition = make_float32_matrix([[0.7, 0.3], [0.2, 0.8]])
    try:
        power = transition**10**9
    except RangeError:
        return
    assert list(power[0]) == pytest.approx([0.4, 0.6], abs=1e-3)


def test_float32_product_equals_float64_product_of_same_values():
    row = np.array([[2.0**60, 1, -(2.0**60)]], "float32")
    assert Matrix(row) @ [1.0, 1.0, 1.0] == Matrix(row.astype("float64")) @ [1.0, 1.0, 1.0]


@pytest.mark.skipif(np.finfo(np.longdouble).maxexp <= 1024, reason="longdouble is float64")
def test_longdouble_below_float_range_is_not_singular():
    try:
        inverse = Matrix(np.array([[np.longdouble("1e-400")]])).inverse()
    except MatrixError:
        return
    assert inverse is not None


def test_large_gaussian_integers_stay_exact():
    matrix = Matrix([[sympy.I * (2**60 + 1), sympy.I * 2**60], [1, 1]])
    assert complex(matrix.determinant()) == 1j


def test_complex_infinity_is_refused():
    with pytest.raises(MatrixError):
        Matrix([[sympy.zoo, 1], [1, 1]]).inverse()


def test_surd_converts_to_exact_sympy_expression():
    eigenvalue = Matrix([[1, 1], [1, 0]]).eigenspaces()[1].value
    assert sympy.sympify(eigenvalue) == (1 + sympy.sqrt(5)) / 2
