"""The forms that x and y come in. Each is read right, or refused with advice."""

import itertools
import math
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from matrices import Matrix
from regression import (
    BasisRegression,
    DataError,
    LinearRegression,
    RegressionError,
    UndeterminedError,
    train_test_split,
)
from tests.regression.support import (
    solve_exactly,
)
from tests.support import floats, generators


def test_every_input_form_gives_the_same_fit():
    x, y = [[1, 2], [2, 1], [4, 4], [0, 7]], [1, 2, 4, 3]
    columns = {"a": [1, 2, 4, 0], "b": [2, 1, 4, 7]}
    expected = list(map(float, solve_exactly([[1, *row] for row in x], y)))
    forms = [
        x,
        list(map(tuple, x)),
        Matrix(x),
        np.array(x),
        np.array(x, dtype=np.float32),
        list(np.array(x)),
        columns,
        pd.DataFrame(columns),
        pl.DataFrame(columns),
        pa.table(columns),
        np.array(x).view(np.matrix),
        np.array(x, dtype=object),
        np.array(x, dtype=np.longdouble),
        [row for _, row in pd.DataFrame(columns).iterrows()],
        [[Decimal(a), Fraction(b)] for a, b in x],
    ]
    for form in forms:
        for target in (
            y,
            iter(y),
            Matrix.column(y),
            Matrix.row(y),
            np.array(y),
            np.array([y]).T,
            pd.Series(y),
            pl.Series(y),
            pa.array(y),
            pa.chunked_array([y]),
        ):
            model = LinearRegression().fit(form, target)
            assert model.parameters == expected
        assert list(model.predict(form)) == model.predict_list(x)
        assert model.predict(x[0]) == model.predict(np.array(x[0])) == model.predict(x)[0]
    assert model.predict([]) == []
    assert LinearRegression().fit(range(4), y).predict(np.float64(1)) == 2.1


def test_named_columns_are_matched_by_name():
    frame = pd.DataFrame(
        {"a": [1, 2, 4, 0], "b": [2, 1, 4, 7], "y": [12, 21, 44, 7], "note": list("wxyz")}
    )
    model = LinearRegression().fit(frame[["a", "b"]], frame["y"])
    assert model.predict({"b": 1, "a": 3}) == model.predict(pd.Series({"b": 1, "a": 3})) == 31
    assert model.predict_list(frame[["note", "b", "a"]]) == [12, 21, 44, 7]
    assert model.merge(LinearRegression().fit(frame[["b", "a"]], frame["y"])).parameters == [
        0,
        10,
        1,
    ]
    assert model.partial_fit(frame[["b", "a"]], frame["y"]).parameters == [0, 10, 1]
    with pytest.raises(DataError, match="'b' is missing"):
        model.predict({"a": [1]})
    with pytest.raises(DataError, match="'a' is missing"):
        LinearRegression().fit(frame["a"], frame["y"]).predict(frame["b"])
    with pytest.raises(DataError, match="'a' is missing"):
        model.predict(pd.Series({"b": 2, "c": 1}))


def test_float_functions_take_the_decimals_of_a_table():
    model = BasisRegression([lambda value: value**0.5]).fit(map(Decimal, "149"), [2, 4, 6])
    assert model.parameters == [0, 2]


@pytest.mark.parametrize(
    ("x", "words"),
    [
        (pd.DataFrame({"group": pd.Categorical([1, 2, 3])}), "group holds categories"),
        (pd.Categorical([1, 2, 3]), "x holds categories"),
        (pd.Series([1, 2, 3], dtype="category"), "x holds categories"),
        (pa.table({"group": pa.array([1, 2, 3]).dictionary_encode()}), "group holds categories"),
        (pl.DataFrame({"group": pl.Series(list("abc"), dtype=pl.Categorical)}), "holds categories"),
        (pl.LazyFrame({"a": [1, 2, 3]}), r"call \.collect"),
        (pd.Series([1, None, 3], dtype="Int64"), "row 1 is missing; leave that row out"),
        (pa.array([1, None, 3]), "row 1 is missing"),
        (np.ma.array([1, 2, 3], mask=[0, 1, 0]), "row 1 is missing"),
        (pd.Series([1, None, 3]), "row 1 is NaN; leave that row out"),
        ([1, Decimal("sNaN"), 2.5], "row 1 is NaN"),
        (pd.Series(["1", "2", "3"]), "is text: '1'. Convert"),
        ([pd.Timestamp("2020"), 2, 3], "row 1 mixes numbers and dates"),
        (np.zeros((3, 1, 1)), "not a real number"),
        ({1, 2, 3}, "must be a sequence"),
    ],
)
def test_what_is_not_numbers_is_refused_with_advice(x, words):
    with pytest.raises(DataError, match=words):
        LinearRegression().fit(x, [1, 2, 4])


def test_series_whose_indexes_differ_are_not_paired():
    a, b = pd.Series([1, 2, 3, 5], list("abcd")), pd.Series([10, 6, 4, 2], list("dcba"))
    model = LinearRegression().fit({"a": [1, 2, 4], "b": [1, 0, 1]}, [1, 2, 3])
    for call in (
        lambda: LinearRegression().fit(a, b),
        lambda: LinearRegression().fit(a.astype(object), b),
        lambda: LinearRegression().fit(a.to_frame(), b.to_frame()),
        lambda: LinearRegression().fit(a, a, b),
        lambda: model.predict({"a": a, "b": b}),
        lambda: LinearRegression().fit(a, a).prediction_intervals(a, weight=b),
        lambda: train_test_split(a, b),
    ):
        with pytest.raises(DataError, match=r"indexes of .* differ"):
            call()
    assert LinearRegression().fit(*a.align(b)).coefficient == 2


def test_a_row_of_a_frame_is_read_by_name():
    frame = pd.DataFrame([[1, 1], [2, 0], [3, 4], [5, 2]], columns=[450, 600])
    model = LinearRegression().fit(frame, [11, 2, 43, 25])
    row = pd.DataFrame({600: [1], 450: [2]}).iloc[0]
    assert [model.predict(row), *model.predict([row, frame.iloc[1]])] == [12, 12, 2]
    for other in pd.Series([2, 1]), pd.Series({"a": 2, "b": 1}):
        with pytest.raises(DataError, match="'450' is missing"):
            model.predict(other)
    line = LinearRegression().fit(frame[[450]], [2, 4, 6, 10])
    assert (line.predict(frame[[450]].iloc[1]), line.predict_list(frame[450])) == (4, [2, 4, 6, 10])
    for other in frame[[600]].iloc[1], frame[600]:
        with pytest.raises(DataError, match="'450' is missing"):
            line.predict(other)
    named = LinearRegression().fit(frame.set_axis(["a", "b"], axis=1), [11, 2, 43, 25])
    sample = namedtuple("Sample", ["b", "a"])(1, 2)
    assert [named.predict(sample), *named.predict([sample])] == [12, 12]


@pytest.mark.parametrize("dtype", ["float16", ">f4", "float32"])
def test_collinearity_uses_the_rounding_of_the_format(dtype):
    a, b, y = np.array(floats(next(generators(1)), 3, 12), dtype)
    x = np.column_stack([a, b, a + b]).astype(dtype)
    columns = dict(zip("abc", x.T.astype(x.dtype.newbyteorder("="))))
    for form in x, list(x), Matrix(x), columns, pd.DataFrame(columns), pa.table(columns):
        for rows, target in ((form, y), train_test_split(form, y, seed=np.int64(1))[::2]):
            with pytest.raises(UndeterminedError, match="collinear"):
                LinearRegression().fit(rows, target)


@pytest.mark.skipif(np.finfo(np.longdouble).nmant < 63, reason="long doubles are plain floats here")
def test_long_doubles_are_taken_exactly():
    y = np.longdouble(2**60) + np.array([1, 2, 3])
    assert LinearRegression().fit([1, 2, 3], y).coefficient == 1
    assert LinearRegression().fit([1, 2, 3], list(y)).coefficient == 1


def test_functions_that_fail_or_never_end_get_our_errors():
    with pytest.raises(RegressionError, match="1 to 1,000 functions"):
        BasisRegression(itertools.repeat(math.sin))
    with pytest.raises(DataError, match="f0 has no value at x = 4500: the result is NaN"):
        BasisRegression([lambda x: math.nan if x == 4500 else x]).fit(range(5000), range(5000))
    with pytest.raises(DataError, match=r"f0 has no value at x = \(1, 0\): TypeError"):
        BasisRegression([lambda row: row["a"]]).fit({"a": [1, 2, 3], "b": [0, 1, 0]}, [2, 4, 6])
