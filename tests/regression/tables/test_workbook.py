"""A sheet of a workbook reads as its table does in text."""

import io
import subprocess
import sys
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pytest

from regression import TableError, read_table
from tests.regression.tables.support import create_workbook
from tests.support import ROOT

ROWS = [["Run 7"], [], ["id", "x", "y"], [None, "mg", "V"], ["A", 1.234, 12], ["B", "2", 13.5]]
EXPECTED = {"x": [Decimal("1.234"), 2], "y": [12, 13.5]}


def read_workbook(data, columns=("x", "y"), **options):
    return read_table(io.BytesIO(data), columns, **options)


def edit_sheet(data, old, new):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as source,
        zipfile.ZipFile(file := io.BytesIO(), "w") as copy,
    ):
        assert old in source.read("xl/worksheets/sheet1.xml")
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new))
    return file.getvalue()


def test_the_rules_of_text_hold_for_a_sheet():
    rows = [*ROWS, ["C", 3, "#DIV/0!"], ["D", None, 4, "beside the table"], ["Total", 6.234, 29.5]]
    table = read_workbook(create_workbook(Data=rows))
    assert (table, table.skipped_lines) == (EXPECTED, [7, 8, 9])
    assert read_workbook(create_workbook(Data=[[1, 12], [2, 13]]), [1, 2]) == {
        "1": [1, 2],
        "2": [12, 13],
    }
    long = create_workbook(Data=[["x", "y"], *([row, 1] for row in range(700))])
    assert read_workbook(long)["x"] == list(range(700))


def test_stored_numbers_need_no_decimal_mark():
    assert read_workbook(create_workbook(Data=ROWS), decimal="comma") == EXPECTED
    assert (
        read_workbook(create_workbook(Data=[["x"], [1.234], [1.5]]), ["x"], decimal="comma")["x"][1]
        == 1.5
    )
    assert read_workbook(create_workbook(Data=[["x"], ["0,5"], [1.234], [1.2025]]), ["x"])["x"][
        1
    ] == Decimal("1.234")


def test_dates_and_per_cent():
    rows = [["x", "y", "z"], [date(2025, 3, 1), 0.07, 7], [datetime(2025, 3, 13, 12), 0.125, 8]]
    formats = [("B2", "0%"), ("B3", "0%"), ("C2", '0"%"'), ("C3", r"0\%")]
    table = read_workbook(create_workbook(formats, Data=rows), ["x", "y", "z"])
    assert table == {"x": [20148, 20160.5], "y": [7, 12.5], "z": [7, 8]}
    assert (table.date_columns, table.notes) == (["x"], ["y is in %: 12% is read as 12."])


def test_choosing_a_sheet():
    data = create_workbook(About=[["Made up"]], Data=ROWS)
    assert read_workbook(data, sheet="data") == EXPECTED
    assert read_workbook(data) == EXPECTED
    assert (
        read_workbook(data).notes[0]
        == "Read the sheet 'Data'. --sheet chooses among 'About', 'Data'."
    )
    with pytest.raises(TableError, match="sheet 'About': there is no column 'x'"):
        read_workbook(data, sheet="About")
    with pytest.raises(TableError, match=r"sheet 'Data': there is no column 'z'.*'id', 'x', 'y'"):
        read_workbook(data, ["x", "z"])
    with pytest.raises(TableError, match=r"no sheet 'Other'.*'About', 'Data'"):
        read_workbook(data, sheet="Other")


def test_a_wrongly_stated_size_cuts_no_rows():
    assert (
        read_workbook(edit_sheet(create_workbook(Data=ROWS), b'ref="A1:C6"', b'ref="A1:C5"'))
        == EXPECTED
    )


def test_damaged_and_enormous_workbooks_are_refused(monkeypatch):
    data = create_workbook(Data=ROWS)
    for damaged in (data[:500], edit_sheet(data, b"</sheetData>", b"<")):
        with pytest.raises(TableError, match="save the sheet as CSV"):
            read_workbook(damaged)
    monkeypatch.setattr("regression.tables.workbook._MAX_ROWS", 1000)
    with pytest.raises(TableError, match="exceeds the limit"):
        read_workbook(edit_sheet(data, b'<row r="6"', b'<row r="999999999"'))
    monkeypatch.setattr("regression.tables.workbook.MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(TableError, match="unpacks to over"):
        read_workbook(data)


def test_the_command_reads_a_piped_workbook_or_says_what_to_install():
    def fit(*flags):
        command = [sys.executable, *flags, "-m", "regression", "fit", "-", "--x", "x", "--y", "y"]
        data = create_workbook(Data=[["x", "y"], [1, 3], [2, 5]])
        return subprocess.run(command, input=data, capture_output=True, cwd=ROOT)

    assert b"y = 1 + 2 * x" in fit().stdout
    assert fit("-S").stderr.startswith(b"error: workbooks need openpyxl: run pip install")


def test_merged_value_fills_its_rows():
    rows = [["x", "y"], [10, 1], [None, 2], [20, 3], [None, 4], [None, 5], [None, 6]]
    table = read_workbook(create_workbook(merged_ranges=["A2:A3", "A4:A6"], Data=rows))
    assert (table["x"], table.skipped_lines) == ([10, 10, 20, 20, 20], [7])


def test_merged_title_and_header_are_read_once():
    rows = [["x and y"], ["x", "y"], [None, None], [1, 2], [3, 4]]
    data = create_workbook(merged_ranges=["A1:B1", "A2:A3", "B2:B3"], Data=rows)
    assert read_workbook(data) == {"x": [1, 3], "y": [2, 4]}


def test_durations_and_times_of_day_are_durations():
    rows = [["x", "y"], [timedelta(hours=36), time(6)], [timedelta(hours=-3), time(18)]]
    assert read_workbook(create_workbook(Data=rows)) == {"x": [1.5, -0.125], "y": [0.25, 0.75]}


def test_escaped_carriage_return_in_a_header_is_decoded():
    data = create_workbook(Data=[["Load_x000D_\n(kN)", "y"], [1, 2], [2, 5]])
    assert read_workbook(data, ["Load (kN)"]) == {"Load (kN)": [1, 2]}


def test_merged_cells_create_no_observation():
    rows = [["x", "y"], [2023], [1, 2], [], [3, 4]]
    data = create_workbook(merged_ranges=["A2:B2", "A3:A4", "B3:B4"], Data=rows)
    assert read_workbook(data) == {"x": [1, 3], "y": [2, 4]}


def test_time_format_past_24_hours_is_a_duration():
    formats = [("A2", "h:mm:ss"), ("A3", "h:mm:ss")]
    data = create_workbook(formats, Data=[["x", "y"], [0.5, 1], [1.5, 2]])
    assert read_workbook(data)["x"] == [0.5, 1.5]
