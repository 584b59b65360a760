"""Other libraries' numbers and containers, as input."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sympy

from matrices import DomainError, Matrix, OperandError, covariance
from matrices.scalars.float32_adapter import Complex64, Float16, Float32

VALUES = [0.5, 0.25]
LOW_PRECISION_COLUMNS = [
    (np.array(VALUES, "float32"), Float32),
    (np.array(VALUES, ">f4"), Float32),
    (np.array(VALUES, ">f2"), Float16),
    (np.array(VALUES, ">c8"), Complex64),
    (np.array(VALUES, ">f8"), float),
    (pd.Series(VALUES, dtype="float32"), Float32),
    (pd.Series(VALUES, dtype="Float32"), Float32),
    (pd.Series(VALUES, dtype="Sparse[float32]"), Float32),
    (pd.Series(VALUES, dtype="float32[pyarrow]"), Float32),
    (pd.Series(VALUES, dtype="halffloat[pyarrow]"), Float16),
    (pd.Series(VALUES, dtype="float64[pyarrow]"), float),
    (pl.Series(VALUES, dtype=pl.Float32), Float32),
    (pl.Series(VALUES), float),
    (pa.array(VALUES, pa.float32()), Float32),
    (pa.chunked_array([VALUES], pa.float32()), Float32),
    (pa.array(VALUES), float),
]


def get_entry_types(matrix):
    return list(map(type, matrix.row_major_iter()))


@pytest.mark.parametrize(("column", "expected"), LOW_PRECISION_COLUMNS)
def test_entries_keep_their_format(column, expected):
    for matrix in Matrix.row(column), Matrix([column]), Matrix.column(column).T:
        assert (matrix.to_list(), get_entry_types(matrix)) == ([VALUES], [expected] * 2)


def test_arrays_and_array_scalars_keep_their_format():
    array = np.array([VALUES], "float32")
    scalars = [list(array[0])], [list(pa.array(array[0]))], [[np.array(0.5, ">f4")] * 2]
    for rows in array, array.view(np.matrix), *scalars:
        assert get_entry_types(Matrix(rows)) == [Float32] * 2


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table, pa.record_batch])
def test_each_column_of_a_frame_keeps_its_own_type(frame):
    matrix = Matrix(frame({"tolist": np.array(VALUES, "float32"), "dtype": [1, 2], "c": VALUES}))
    assert matrix.to_list() == [[0.5, 1, 0.5], [0.25, 2, 0.25]]
    assert get_entry_types(matrix) == [Float32, int, float] * 2


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (pl.LazyFrame({"a": VALUES}), "collect"),
        (pa.table({"a": [1.0, None]}), "row 1"),
        (pd.DataFrame({"a": pd.array([1, None], "Float32")}), "row 1"),
        (np.array([[1]], "datetime64[ns]"), "dates"),
    ],
)
def test_nonnumeric_containers_are_refused(rows, words):
    with pytest.raises(OperandError, match=words):
        Matrix(rows)


def test_sympy_numbers_become_python_numbers():
    long, k = "0." + "1234567890" * 3, sympy.Symbol("k")
    for given, expected in [
        (sympy.Integer(2), 2),
        (sympy.Rational(1, 3), Fraction(1, 3)),
        (sympy.Float(0.1), 0.1),
        (sympy.Float(0), 0.0),
        (sympy.Float(long, 30), Decimal(long)),
        (sympy.Float("1e400", 15), Decimal("1e400")),
        (sympy.oo, float("inf")),
        (sympy.I, 1j),
        (0.5 - 3 * sympy.I, 0.5 - 3j),
        (sympy.I / 3, sympy.I / 3),
        *((kept, kept) for kept in (k, k + sympy.I, sympy.sqrt(2), sympy.sqrt(2) * sympy.I)),
    ]:
        actual_value = Matrix([[given]]).scalar()
        assert (actual_value, type(actual_value)) == (expected, type(expected))


def test_series_are_paired_only_if_their_indexes_agree():
    x, y = pd.Series([1, 2, 3, 4], list("abcd")), pd.Series([8, 6, 4, 2], list("dcba"))
    with pytest.raises(DomainError, match="indexes of x and y differ"):
        covariance(x, y)
    assert (covariance(*x.align(y)), covariance(x, y.to_numpy())) == (2.5, -2.5)
