"""Rows that arrive in parts: from other models, later chunks and several threads."""

import math
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from regression import (
    BasisRegression,
    DataError,
    LinearRegression,
    PolynomialRegression,
    RegressionError,
)
from regression.data.times import Date


def test_merge_requires_equal_settings():
    line = LinearRegression().fit({"a": [1, 2]}, [1, 2])
    for other in (
        PolynomialRegression(1),
        LinearRegression(ridge=1),
        LinearRegression().fit({"b": [1, 2]}, [1, 2]),
        None,
    ):
        with pytest.raises(RegressionError, match="cannot merge"):
            line.merge(other)
    assert line.merge(line).rows == 2 * line.rows == 4


def test_merge_compares_the_models_even_when_one_is_empty():
    fitted = BasisRegression([math.cos]).fit([0, 1, 2], [3, 2, 0])
    empty = BasisRegression([math.sin])
    for first, second in ((empty, fitted), (fitted, empty), (empty, BasisRegression([math.cos]))):
        with pytest.raises(RegressionError, match="terms differ"):
            first.merge(second)
    assert BasisRegression([math.cos]).merge(fitted).parameters == fitted.parameters
    with pytest.raises(RegressionError, match="terms differ"):
        PolynomialRegression(2).merge(PolynomialRegression(1).fit([1, 2], [1, 2]))


def test_another_response_cannot_join():
    height, weight = (LinearRegression().fit([1, 2], {name: [3, 5]}) for name in ("height", "mass"))
    for join in (lambda: height.merge(weight), lambda: height.partial_fit([3], {"mass": [1]})):
        with pytest.raises(DataError, match=r"'height'.*'mass'"):
            join()
    assert height.partial_fit([3], [7]).y_name == "height"


def test_columns_without_names_take_those_of_later_rows():
    x, y = [1.5, 2, 3, 5, 8], [1, 3, 2, 5, 4]
    whole = PolynomialRegression(2).fit({"dose": x}, y, "1/x")
    first = PolynomialRegression(2).partial_fit(x[:2], y[:2], "1/x")
    second = PolynomialRegression(2).partial_fit({"dose": x[2:]}, y[2:], "1/dose")
    assert first.merge(second).summary() == second.merge(first).summary() == whole.summary()
    assert first.partial_fit({"dose": x[2:]}, y[2:]).summary() == whole.summary()


def test_date_columns_follow_the_rows():
    model = LinearRegression().fit({"t": [Date(1), Date(3)]}, [1, 2])
    assert model.date_columns == LinearRegression().merge(model).date_columns == ["t"]
    assert model.fit({"t": [1, 3]}, [1, 2]).date_columns == []
    model.date_columns = ["t"]
    assert model.partial_fit([4], [4]).date_columns == ["t"]


def test_threads_lose_no_rows_and_read_no_stale_fit():
    model = LinearRegression().fit([0, 1], [0, 1])

    def work(offset):
        for step in range(150):
            model.partial_fit([step, offset], [offset, step * step])
            assert model.parameters

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, range(4)))
    finally:
        sys.setswitchinterval(interval)
    pairs = [(step, offset) for offset in range(4) for step in range(150)]
    rows = [(0, 0), (1, 1), *pairs, *((offset, step * step) for step, offset in pairs)]
    assert (model.rows, model.parameters) == (1202, LinearRegression().fit(*zip(*rows)).parameters)


def test_merge_does_not_mix_columns_in_different_order():
    first = BasisRegression([lambda row: row[0]]).fit({"a": [1, 2, 3], "b": [9, 4, 7]}, [2, 4, 6])
    second = BasisRegression([lambda row: row[0]]).fit(
        {"b": [8, 1, 5], "a": [4, 5, 6]}, [8, 10, 12]
    )
    with pytest.raises(RegressionError):
        first.merge(second)


def test_unweighted_rows_are_not_added_to_weighted_fit():
    model = LinearRegression().fit([1, 2, 3], [1, 3, 2], [100, 200, 300])
    with pytest.raises(RegressionError):
        model.partial_fit([4], [9])
