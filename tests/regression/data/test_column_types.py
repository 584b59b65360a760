"""A column has one type and one unit, in the fit and in each later call."""

import datetime
import decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import regression
from regression import (
    DataError,
    LinearRegression,
    LogisticRegression,
    RegressionError,
)


def test_date_model_rejects_numeric_sample():
    dates = [datetime.date(year, 1, 1) for year in range(2000, 2005)]
    model = regression.fit("y ~ date", {"date": dates, "y": [10, 12.1, 13.9, 16, 18.1]})
    with pytest.raises(RegressionError):
        model.predict({"date": 2005})


def test_summary_states_unit_of_date_column():
    dates = [datetime.date(year, 1, 1) for year in range(2000, 2005)]
    model = regression.fit("y ~ date", {"date": dates, "y": [10, 12.1, 13.9, 16, 18.1]})
    assert "days" in str(model.summary())


def test_ordered_arrow_dictionary_in_pandas_keeps_class_order():
    labels = ["low", "low", "high", "low", "high", "high"]
    ordered = pa.array(pd.Categorical(labels, ["low", "high"], ordered=True))
    column = pd.Series(pd.arrays.ArrowExtensionArray(ordered))
    assert LogisticRegression().fit(range(6), column).classes == ["low", "high"]


@pytest.mark.parametrize("make_column", [np.asarray, pl.Series], ids=["numpy", "polars"])
def test_nanosecond_timestamps_are_not_truncated(make_column):
    nanoseconds = [0, 1500, 2900, 4400, 6100, 7700]
    times = np.datetime64("2024-01-01", "ns") + np.array(nanoseconds, "timedelta64[ns]")
    assert regression.fit("y ~ t", {"t": make_column(times), "y": nanoseconds}).r_squared == 1


def test_datetime64_outside_datetime_range_counts_in_days():
    dates = np.array(["-0500-01-01", "-0400-01-01", "-0200-01-01"], "datetime64[D]")
    days = dates.astype("int64").tolist()
    assert regression.fit("y ~ t", {"t": dates, "y": days}).parameters == [0, 1]


def test_decimal_fit_ignores_float_operation_trap():
    x = [decimal.Decimal(text) for text in ("1.5", "2.5", "4.5")]
    with decimal.localcontext() as context:
        context.traps[decimal.FloatOperation] = True
        assert LinearRegression().fit(x, [3, 5, 9]).parameters == [0, 2]


DATES = [datetime.date(2024, 1, day) for day in (1, 3, 4, 9)]
DURATIONS = [datetime.timedelta(hours=hours) for hours in (0, 48, 72, 192)]


@pytest.mark.parametrize("fitted", [DATES, DURATIONS, [0, 2, 3, 8]])
@pytest.mark.parametrize("given", [DATES, DURATIONS, [0, 2, 3, 8]])
@pytest.mark.parametrize(
    "create_model", [LinearRegression, lambda: regression.FormulaRegression("y ~ t")]
)
def test_later_rows_must_have_the_fitted_type(create_model, fitted, given, tmp_path):
    y = [1, 5, 7, 17]
    create_model().fit({"t": fitted}, y).save(tmp_path / "model.json")
    model = regression.load(tmp_path / "model.json")
    if given == fitted:
        assert model.predict({"t": given}) == y
        return
    for call in model.predict, lambda x: model.evaluate(x, y), lambda x: model.partial_fit(x, y):
        with pytest.raises(DataError, match="'t' was fitted as"):
            call({"t": given})


@pytest.mark.parametrize("create_column", [np.asarray, pd.Series, pl.Series, pa.array])
@pytest.mark.parametrize("origin", [np.datetime64("2024-01-01", "ns"), np.timedelta64(0, "ns")])
def test_slope_per_day_is_exact_for_nanoseconds(create_column, origin):
    ticks = [0, 1501, 2903, 4400]
    column = create_column(origin + np.array(ticks, "timedelta64[ns]"))
    assert LinearRegression().fit(column, ticks).coefficient == 86_400 * 10**9


def test_declared_date_column_takes_days_and_dates():
    model = LinearRegression().fit({"t": [1, 3]}, [1, 2])
    model.date_columns = ["t"]
    assert model.predict(5) == model.predict(datetime.date(1970, 1, 6)) == 3


def test_decimal_arguments_ignore_float_operation_trap():
    x = [decimal.Decimal("1.5"), 2.5, decimal.Decimal("4.5"), 6]
    with decimal.localcontext() as context:
        context.traps[decimal.FloatOperation] = True
        model = LinearRegression().fit(x, [3, 5, 9, 12], [1.0, decimal.Decimal(2), 1, 1])
        assert model.confidence_interval(x[0], decimal.Decimal("0.9")) == (3, 3)
        assert LinearRegression(ridge=decimal.Decimal(1)).fit(x, x).rows == 4


def test_unit_of_table_column_must_match_the_fit(tmp_path):
    tables = {}
    for unit in "$", "\N{EURO SIGN}", "":
        (tmp_path / "data.csv").write_text(f"x,y\n{unit}1,3\n{unit}2,5\n", encoding="utf-8")
        tables[unit] = regression.read_table(tmp_path / "data.csv", ["x", "y"])
    model = LinearRegression().fit(tables["$"]["x"], tables["$"]["y"])
    assert model.predict(tables[""]["x"]) == model.predict(tables["$"]["x"]) == [3, 5]
    with pytest.raises(DataError, match=r"fitted in \$, but is given in \N{EURO SIGN}"):
        model.predict(tables["\N{EURO SIGN}"]["x"])


def test_response_keeps_its_type():
    model = LinearRegression().fit([0, 2, 3, 8], DATES)
    assert "y is in days since 1970-01-01." in model.summary()
    assert model.inverse_predict(DATES[1]).x == 2
    for call in (
        lambda: model.inverse_predict(2020),
        lambda: model.evaluate([1], [2005]),
        lambda: model.partial_fit([1], DURATIONS[:1]),
    ):
        with pytest.raises(DataError, match="'y' was fitted as dates"):
            call()


def test_empty_record_is_a_missing_row():
    model = regression.fit("y ~ x", [{"x": 1, "y": 2}, {}, {"x": 2, "y": 3}])
    assert (model.parameters, model.skipped) == ([1, 1], 1)
    assert regression.fit("y ~ 1", {"y": [1, 3]}).predict([{}, {}]) == [2, 2]


def test_rule_follows_an_unnamed_column_to_its_name():
    model = LinearRegression().fit([[1, 2], [2, 1], [4, 4]], [1, 2, 4], "1/x1")
    assert model.partial_fit({"a": [3], "b": [5]}, [2]).weight_rule == "1/b"
