"""Where a table starts and ends. An option that an error suggests gives the right rows."""

import re
import sys

import pytest

from regression import TableError
from regression.cli.arguments import lines as parse_lines
from tests.regression.tables.support import read_text

ROWS = "x,y\n1,12\n2,13\n4,17\n"
SPACED = ROWS.replace(",", " ")
EXPECTED = {"x": [1, 2, 4], "y": [12, 13, 17]}


def read_with_suggested_skip(text, columns):
    with pytest.raises(TableError) as error:
        read_text(text, columns)
    suggestion = re.search(r"--skip (\d+-?\d*)", str(error.value))[1]
    return read_text(text, columns, skip=parse_lines(suggestion))


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (ROWS + "Source: made up\n", [5]),
        (ROWS + "______\nRevised after the census.\nSource: office, table 3\n", [6, 7]),
        (ROWS + "\n1) provisional,\n2) revised,\n", [6, 7]),
        (ROWS + "Source: ONS, 2023\n", [5]),
        (ROWS + "\nLast updated,2023-05-01\n1 Provisional\n", [6, 7]),
        ("id,x,y\nA,1,12\nB,2,13\nC,4,17\nNotes: data for 2019, 2020, 2021\n", [5]),
        (SPACED + "Updated 12 March 2023\n", [5]),
        ("id,x,y\nA,1,12\nB,2,13\nC,4,17\n\nSource: Eurostat, 2022, 2023\n", [6]),
        (SPACED + "Values after 2020 are estimates\n", [5]),
    ],
)
def test_footer_is_left_out_and_reported(text, lines):
    table = read_text(text, ["x", "y"])
    assert (table, table.skipped_lines) == (EXPECTED, lines)
    assert "of text below the table" in table.notes[0]


def test_second_table_under_a_title_is_left_out_and_reported():
    table = read_text(ROWS + "\nAnnual returns\nx,y\n14,3\n-20,6\n", ["x", "y"])
    assert table == EXPECTED
    assert table.notes[-1] == "Left out 3 rows of a second table: lines 7, 8, 9."


@pytest.mark.parametrize(
    "rest",
    [
        "x,y\n14,3\n",
        "\nAnnual\n14,3\n",
        "\nconc,450\n10,1\n",
        "Page 2\nx,y\n5,6\n",
        'Notes\n5,6\n7,"8\n',
        "\na,b\n14,3\n15,4\n",
    ],
)
def test_values_after_a_possible_end_are_an_error(rest):
    assert read_with_suggested_skip(ROWS + rest, ["x", "y"]) == EXPECTED


def test_skipped_lines_do_not_count_toward_the_header_search():
    text = "cycle,signal\n" + "1,0.5\n" * 500 + ROWS + "9,9\n" * 300
    assert (
        read_text(text, ["x", "y"], skip=[range(1, 502), range(506, sys.maxsize + 1)]) == EXPECTED
    )


@pytest.mark.parametrize(
    "text",
    [
        '"x" "y"\n"1" 1 12\n"2" 2 13\n"3" 4 17\n',
        '"x","y"\n"1",1,12\n"2",2,13\n"3",4,17\n',
        "x\ty\nalpha\t1\t12\nbeta\t2\t13\ngamma\t4\t17\n",
        "  x  y\n1 1 12\n2 2 13\n3 4 17\n",
    ],
)
def test_header_may_omit_the_column_of_row_names(text):
    assert read_text(text, ["x", "y"]) == EXPECTED


def test_preamble_with_numbers_is_not_data():
    text = "HDR Gauge record\nHDR 4 columns, 2010 baseline\nHDR\n1 1 7 12\n2 2 9 13\n3 4 8 17\n"
    assert read_text(text, [2, 4]) == {"2": EXPECTED["x"], "4": EXPECTED["y"]}
    text = "51.5,0.1\nStation,Kew\n1,12\n2,13\n4,17\n"
    assert read_with_suggested_skip(text, [1, 2]) == {"1": EXPECTED["x"], "2": EXPECTED["y"]}


def test_first_row_without_a_header_is_never_taken_for_a_preamble():
    assert read_text("1,12\n# a note\n2,13\n4,17\n", [1, 2])["1"] == [1, 2, 4]
    with pytest.raises(TableError, match="line 2 has 3 cells"):
        read_text("1 12\n2 13 5\n4 17 6\n", [1, 2])


@pytest.mark.parametrize(
    "rows", [ROWS.replace("13", "13,Provisional"), SPACED.replace("13", "13 est")]
)
def test_status_word_is_ignored_and_reported(rows):
    table = read_text(rows, ["x", "y"])
    assert (table, table.notes) == (
        EXPECTED,
        ["Ignored words after the last column, as on line 3."],
    )


@pytest.mark.parametrize("line", [1, 3, 40_000])
def test_row_with_too_many_cells_is_refused(line):
    rows = ["x,y", *["1,2"] * 40_000]
    rows[line - 1] += "," * 2_000_000
    with pytest.raises(TableError, match=f"line {line} exceeds the limit of 100,000 cells"):
        read_text("\n".join(rows), ["x", "y"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,x,y\na,1,2\nb,lost,lost\n", "line 3, column 'x'"),
        ("id,x,y\na,1,2\nNotes\nb,5,<0.1\n", "values follow on line 4"),
        ("x,y\n1,2\nND,ND\nx,y\n5,9\n", "--skip 3-4"),
        ("x,y\n1,2\nx,y\n3,4\nx,y\n5,6\n", "continues, give --skip 3,5$"),
        ("# x y\n1 2\n\n# Table 2: pressure\n# t p\n3 4\n", "line 5 is a header"),
        ("id\tx\ty\nS1\t1\t2\tPass\nS2\t3\t4\tFail\n", "has 4 cells"),
        ('"id","x","y"\n"a",1,2,1\n"b",2,3,9\n', "decimal commas"),
        ('"id","x","y"\n"1","10","21","ok"\n"2","20","39","ok"\n', "has 4 cells"),
        ("x y\n1 1 12\n2 2 13\n", "--row-names"),
    ],
)
def test_record_that_may_be_data_is_never_dropped_or_shifted(text, message):
    with pytest.raises(TableError, match=message):
        read_text(text, ["x", "y"])


def test_row_names_option_shifts_the_header_and_is_reported():
    table = read_text("x y\n1 1 12\n2 2 13\n3 4 17\n", ["x", "y"], row_names=True)
    assert table == EXPECTED
    assert "row names" in table.notes[0]


def test_row_of_missing_values_after_a_blank_line_is_no_title():
    table = read_text("id,x,y\na,1,12\nb,2,13\n\nc,NA,NA\nd,4,17\n", ["x", "y"])
    assert (table, table.skipped_lines) == (EXPECTED, [5])


def test_label_with_a_colon_is_data():
    assert read_text("id,x,y\na,1,12\nb,2,13\n\nControl: blank,4,17\n", ["x", "y"]) == EXPECTED


def test_status_word_may_be_on_the_first_row():
    assert read_text(SPACED.replace("12", "12 prelim"), ["x", "y"]) == EXPECTED


def test_numbered_footnote_does_not_set_the_type_of_a_column():
    assert read_text("g,y\na,1\nb,2\nNotes\n1,Provisional\n", ["g", "y"])["g"] == ["a", "b"]
