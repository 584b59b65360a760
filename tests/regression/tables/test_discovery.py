"""``read_table`` without a list of columns."""

import io

import pytest

from regression import TableError, fit, read_table


def read_all(text, **options):
    return read_table(io.BytesIO(text.encode()), **options)


@pytest.mark.parametrize(
    "text",
    [
        "x,Na\n1.5,2\n3,4\n",
        "Run 7\n\nx;Na\n1,5;2\n3;4\n\nSource: a lab\n",
        "x\tNa\n1.5\t2\n3\t4\n",
        "x   Na\n1.5  2\n3    4\n",
        "# x Na\n1.5 2\n3 4\n",
        "# a comment\n# x,Na\n1.5,2\n3,4\n",
        '"x","Na"\n"1",1.5,2\n"2",3,4\n',
        ",x,Na\n0,1.5,2\n1,3,4\n",
        "x,Na,\n1.5,2,\n3,4,\n",
    ],
)
def test_layout_does_not_change_the_columns(text):
    assert read_all(text) == {"x": [1.5, 3], "Na": [2, 4]}


def test_missing_value_costs_only_the_fits_that_use_its_column():
    table = read_all("g,x,y,remark\na,1,NA,\nb,2,4,redo\nc,3,6,\nd,4,8,\n")
    assert (table["y"], table["remark"]) == ([None, 4, 6, 8], [None, "redo", None, None])
    model = fit("y ~ x", table)
    assert (model.parameters, model.skipped) == ([0, 2], 1)


def test_table_may_hold_only_words():
    assert read_all("city,won\nNew York,yes\nRome,no\n") == {
        "city": ["New York", "Rome"],
        "won": ["yes", "no"],
    }


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ("t,d\ns,mg\n1,2\n", 1, {"t": [1], "d": [2]}),
        ("land,2019\nPeru,1\n", 1, {"land": ["Peru"], "2019": [1]}),
        ("Title\nland\t2019\t2020\nPeru\t1\t2\n", 2, {"land": ["Peru"], "2019": [1], "2020": [2]}),
        (",x,y\nid,mm,kg\na,1,2\n", 1, {"x": [1], "y": [2]}),
        ("Operator,Bob\nTemp,25\n\nx,y\n1,2\n", 4, {"x": [1], "y": [2]}),
        ("1,2\n3,4\n", 0, {"1": [1, 3], "2": [2, 4]}),
        ("Sales,,\nland,2019,2020\nPeru,1,2\n", 2, {"land": ["Peru"], "2019": [1], "2020": [2]}),
    ],
)
def test_ambiguous_header_needs_its_line(text, line, expected):
    with pytest.raises(TableError, match="--header"):
        read_all(text)
    assert read_all(text, header=line) == expected
