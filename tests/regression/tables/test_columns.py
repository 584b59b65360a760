"""Each column has one type: number, date, duration or category."""

from datetime import date, timedelta
from fractions import Fraction

import pytest

import regression
from regression import TableError
from tests.regression.tables.support import read_text


def read_column(cells, **options):
    text = "t;y\n" + "".join(f"{cell};1\n" for cell in cells.split("|"))
    return read_text(text, ["t"], **options)


def count_days(*parts):
    return (date(*parts) - date(1970, 1, 1)).days


@pytest.mark.parametrize(
    ("cells", "options", "seconds"),
    [
        ("0:00:00|0:30:00|36:00:01", {}, [0, 1800, 129_601]),
        ("-0:00:01.5|00:00:02,25", {}, [-1.5, 2.25]),
        (
            "1 day, 2:00:00|0 days 00:30:00|-1 day, 23:00:00|-1 days +23:00:00",
            {},
            [93_600, 1800, -3600, -3600],
        ),
        ("12:15 AM|1:30 pm", {}, [900, 48_600]),
        ("1:30|12:05", {"time_format": "h:m"}, [5400, 43_500]),
        ("1:30|1:00:05", {"time_format": "m:s"}, [90, 3605]),
        ("1:30.5", {}, [90.5]),
    ],
)
def test_times_are_durations_in_days(cells, options, seconds):
    table = read_column(cells, **options)
    assert table["t"] == [Fraction(value) / 86_400 for value in seconds]
    assert table.date_columns == []


def test_duration_model_predicts_from_timedelta():
    table = read_text("t,y\n0:00:00,1\n6:00:00,2\n12:00:00,3\n", ["t", "y"])
    assert regression.fit("y ~ t", table).predict({"t": timedelta(days=1)}) == 5


@pytest.mark.parametrize(
    "cells",
    [
        "1958-03|2023-11",
        "Mar 1958|November 2023",
        "1958M03|2023M11",
        "3/1958|11/2023",
        "1958 Mar|Nov-2023",
    ],
)
def test_month_is_the_date_of_its_first_day(cells):
    table = read_column(cells)
    assert table["t"] == [count_days(1958, 3, 1), count_days(2023, 11, 1)]
    assert table.date_columns == ["t"]


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        ("23/05/14", {"date_order": "ymd"}, (2023, 5, 14)),
        ("06/15/58", {"date_order": "mdy", "first_year": 1950}, (1958, 6, 15)),
        ("15.06.49", {"date_order": "dmy", "first_year": 1950}, (2049, 6, 15)),
        ("15.06.05", {"date_order": "dmy", "first_year": 1900}, (1905, 6, 15)),
        ("15.06.69", {"date_order": "dmy"}, (1969, 6, 15)),
        ("15.06.39", {"date_order": "dmy"}, (2039, 6, 15)),
        ("13 Januar 2020", {}, (2020, 1, 13)),
        ("Nov-23", {"first_year": 1950}, (2023, 11, 1)),
    ],
)
def test_two_digit_years(cells, options, expected):
    assert read_column(cells, **options)["t"] == [count_days(*expected)]


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        ("06/15/40", {"date_order": "mdy"}, "1940 or 2040.*--first-year"),
        ("06/15/68", {"date_order": "mdy"}, "--first-year"),
        ("Nov-23", {}, "a day or a year.*--first-year"),
        ("1:30", {}, r"--time-format h:m or --time-format m:s.*C\(t\)"),
        ("2009-10|" * 250 + "2010-11", {}, r"line 252.*a season.*C\(t\)"),
        ("4*|5*", {}, r"C\(t\)"),
        ("13:30 PM", {}, "not a valid time"),
        ("0:30:00|5", {}, "a number among durations"),
        ("2024-01-05|0:30:00", {}, "a duration among dates"),
        ("1", {"first_year": 50}, "four digits"),
    ],
)
def test_ambiguous_or_mixed_times_are_refused(cells, options, message):
    with pytest.raises(TableError, match=message):
        read_column(cells, **options)


@pytest.mark.parametrize("cells", ["2012/13|2013/14", "Mar|Mayo 20|Market"])
def test_seasons_and_month_names_are_levels(cells):
    assert read_column(cells)["t"] == cells.split("|")


@pytest.mark.parametrize("cells", ["01|02|2.50|1e3", "2024-01|Nov 2023|0:30:00|12%"])
def test_declared_level_is_its_text(cells):
    assert read_column(cells, categories=["t"])["t"] == cells.split("|")


@pytest.mark.parametrize(
    "values", [["2024-01", "2024-02", "2024-03"], ["0:10:00", "0:20:00", "0:40:00"]]
)
def test_formula_refuses_times_as_text(values):
    with pytest.raises(regression.DataError, match="as text"):
        regression.fit("y ~ t", {"t": values, "y": [1, 2, 4]})


def test_level_with_a_decimal_comma_keeps_its_digits():
    assert read_column("1,500|2,5", categories=["t"])["t"] == ["1.500", "2.5"]


def test_footnote_marks_are_ignored_and_reported():
    table = read_column("1,5|35,5*|2 **|4\N{DAGGER}|5[p]")
    assert table["t"] == [1.5, 35.5, 2, 4, 5]
    assert table.notes == ["Ignored the footnote marks of t, as in 35,5*."]
