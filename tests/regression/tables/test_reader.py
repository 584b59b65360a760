"""Tables as people save them give the clean result, or a message that names the cause."""

import csv
from decimal import Decimal
from fractions import Fraction

import pytest

from regression import TableError
from tests.regression.tables.support import read_text
from tests.support import generators

CLEAN = "dose,signal\n0.5,1.25\n1,2.125\n2.5,1234.5\n"
EXPECTED = {"dose": [0.5, 1, 2.5], "signal": [1.25, 2.125, 1234.5]}
SEMICOLONS = CLEAN.replace(",", ";")
FORMS = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "decimal commas with tabs": CLEAN.replace(",", "\t").replace(".", ","),
    "quoted decimal commas": 'dose,signal\n"0,5","1,25"\n1,"2,125"\n"2,5","1234,5"',
    "byte order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title": "Run 7; dose, signal and so on\n\n" + CLEAN,
    "title with quotes": '"Run" 7\n' + CLEAN,
    "title that lists the names": "Run, dose, signal\n" + SEMICOLONS,
    "one trailing separator": CLEAN.replace("2.125", "2.125,"),
    "padded title": "dose;\n" + SEMICOLONS,
    "sep line": "sep=|\n" + CLEAN.replace(",", "|"),
    "empty rows": CLEAN.replace("\n", "\n\n , \n,\n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator on rows only": CLEAN.replace("5\n", "5,\n"),
    "case and spaces": CLEAN.replace("dose,signal", ' DOSE , "Sig nal"'),
    "spaces around cells": CLEAN.replace(",", " , "),
    "unused columns": (
        'id,dose,note,signal\nA,0.5,"a, ""b""\nc",1.25\n=1,1,NA,2.125\n\x00,2.5,5" pipe,1234.5\n'
    ),
    "loose quotes": 'dose,note,signal\n0.5,"big" one,1.25\n1,,2.125\n2.5,,1234.5\n',
    "thousands": SEMICOLONS.replace(".", ",").replace("1234", "1.234"),
    "thousands with spaces": CLEAN.replace("1234", "1\u202f234"),
    "exponents": CLEAN.replace("0.5", "+5.0E-01"),
    "full-width digits": CLEAN.replace("0.5", "\uff10\uff0e\uff15"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": " dose  signal\n----- ------\n  0.5   1.25 \n   1\t2.125\n 2.5 1234.5 # hot\n",
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "spaces and quotes": '"the id" "dose" "signal"\n"a b" 0.5 1.25\nc 1 2.125\nd 2.5 1234.5\n',
    "wide gaps": "Lab name  dose  signal\nLe Mans  0.5  1.25\nA  1  2.125\nB  2.5  1234.5\n",
    "spaces under a title": "signal against dose, run 7\n" + CLEAN.replace(",", " "),
    "tabs and spaces": "a b\tdose\tsignal\n\t0.5\t1.25\n\t1\t2.125\n\t2.5\t1234.5\n",
    "comment lines": "# signal, dose\n" + CLEAN.replace("\n1,", "\n# a, b, c\n  # d\n1,") + "#\n",
    "header after #": "# made by NumPy\n# " + CLEAN,
    "header after # with spaces": "# " + CLEAN.replace(",", " "),
    "# and a tab": "#\tdose\tsignal\tz\n0.5\t1.25\t9\n1\t2.125\t9\n2.5\t1234.5\t9\n",
    "column named #": "# dose signal\n1 0.5 1.25\n2 1 2.125\n3 2.5 1234.5\n",
    "sample numbers": "id,dose,signal\n#1,0.5,1.25\n# a note\n#2,1,2.125\n#3,2.5,1234.5\n",
    "colours": "id dose signal\n#f00 0.5 1.25\n#0f0 1 2.125\n#00f 2.5 1234.5\n",
    "error in the first column": "id,dose,signal\n#REF!,0.5,1.25\na,1,2.125\nb,2.5,1234.5\n",
    "units": CLEAN.replace("signal\n", "signal\n[mg/m3],1/s\n,Avg\n"),
    "units with spaces": CLEAN.replace(",", " ").replace("signal\n", "signal\n(mg / l) (V)\n"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "dollars": 'dose,signal\n$0.50,$1.25\n$ 1,$2.125\n$2.5,"$1,234.50"\n',
    "euros and %": "dose;signal\n0,5 %;1,25 \u20ac\n1%;2,125\u00a0\u20ac\n2,5%;1.234,5\u20ac\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_result(form):
    table = read_text(FORMS[form])
    assert (table, table.skipped) == (EXPECTED, 0)


def test_a_long_cell_is_no_obstacle():
    limit = csv.field_size_limit()
    for note in ("n" * 2_000_000, '"' + "a line\n" * 50_000 + '"'):
        table = read_text(f"dose,note,signal\n0.5,{note},1.25\n1,,2.125\n2.5,{note},1234.5\n")
        assert (table, csv.field_size_limit()) == (EXPECTED, limit)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_lines_are_counted_across_blocks(ending, monkeypatch):
    for rng in generators(8):
        monkeypatch.setattr("regression.tables.text._BLOCK_LENGTH", rng.randint(1, 90))
        lines, doses, gaps = ["dose,signal,note"], [], []
        for dose in range(1000, 1300):
            signal = rng.choice(["7", "7", "7", ""])
            (doses if signal else gaps).append(dose if signal else len(lines) + 1)
            note = rng.choice(["", "a", '"b\nc"', "\n"])
            lines += f"{dose},{signal},{note}".split("\n")
        table = read_text(ending.join(lines))
        assert (table["dose"], table.skipped_lines) == (doses, gaps)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("(1.5)|2|3.5-|\u22124", [-1.5, 2, -3.5, -4]),
        ('"($1,200)"|-$3|$-4|$(5)| $ -  |0', [-1200, -3, -4, -5, 0, 0]),
        ("0|12 %|(3%)|(4)%|-5%", [0, 12, -3, -4, -5]),
        ("R$ 1.5|R$ 2", [1.5, 2]),
    ],
)
def test_signs_and_negatives(cells, values):
    text = "x,y\n" + "".join(f"1,{cell}\n" for cell in cells.split("|"))
    assert read_text(text, ["y"])["y"] == values


def test_notes_say_how_the_table_was_read():
    text = "dose,signal\nmg,%\n1,12%\n#2,90%\n3,\n4,18%\n5,1%\nTotal,31%\n"
    table = read_text(text, skip=[7])
    assert (table, table.skipped_lines) == ({"dose": [1, 4], "signal": [12, 18]}, [4, 5, 7, 8])
    assert table.notes == [
        "signal is in %: 12% is read as 12.",
        "Left out 1 row of units: line 2.",
        "Left out 1 row commented out with #: line 4.",
        "Left out 1 row by --skip: line 7.",
        "Left out 1 row with an empty or NA cell: line 5.",
        "Left out 1 row of totals or averages: line 8.",
    ]


@pytest.mark.parametrize(
    "mark", ["***", "-", "\u2014", "..", "#DIV/0!", "#NAME?", "#WERT!", "Err:502"]
)
def test_marks_for_missing(mark):
    table = read_text(
        CLEAN.replace("signal\n", f"signal\n{mark},{mark}\n") + f"{mark},1\n1,{mark}\n"
    )
    assert (table, table.skipped_lines) == (EXPECTED, [2, 6, 7])


def test_further_marks_for_missing():
    table = read_text(CLEAN + "1,-999.00\n2,nd\n3,-999\n4,-999.000\n", missing=["ND", -999])
    assert (table, table.skipped) == (EXPECTED, 4)
    assert read_text("x\n" + "1\n" * 90_000 + "-999\n", ["x"], missing="-999").skipped == 1


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("id,x\nA,1\n#B,9\nC,2\n", [3]),
        ("id,x\n1,1\n#2,9\n3,2\n", [3]),
        ("id x\nA 1\n# B 9\nC 2\n", [3]),
        ("id,x\n#1,1\n##2,9\n#3,2\nTotal,3\n", [3, 5]),
        ("x,y\n#9,9\n1,1\n2,2\n", [2]),
    ],
)
def test_a_row_that_is_commented_out(text, left_out):
    table = read_text(text, ["x"])
    assert (table["x"], table.skipped_lines) == ([1, 2], left_out)


def test_an_option_settles_what_a_hash_means():
    text = "id,x\nBlank,0\n#1,1\nQC,2\n"
    assert read_text(text, ["x"], comments="keep")["x"] == [0, 1, 2]
    assert read_text(text, ["x"], comments="drop")["x"] == [0, 2]


@pytest.mark.parametrize(
    "text",
    [
        "1,12\n2,13\n1,2\n",
        "1, 12\n2, 13\n1, 2\n",
        " 1  12\n 2  13\n 1   2\n",
        "1,0;12,0\n2,0;13,0\n1,0;2,0\n",
        "1,0 12,0\n2,0 13,0\n1,0 2,0\n",
        "# 3 runs\nA title\n1\t12\n2\t13\n1\t2\n",
        "1,12,a b\n2,13,\n1,2,c\n",
        "x,y\n1,12\n2,13\n1,2\n",
        "May 2004\nSan Diego\n1 12 a\n2 13 b\n1 2 c\n",
    ],
)
def test_without_a_header_the_columns_are_counted(text):
    table = read_text(text, [1, 2])
    assert (table, table.skipped) == ({"1": [1, 2, 1], "2": [12, 13, 2]}, 0)


def test_no_row_vanishes_above_the_first_complete_one():
    assert read_text("1,NA\n2,13\n", ["1", "2"]).skipped_lines == [1]
    assert read_text("A,1,12\nB,2,3\n", ["2", "3"]) == {"2": [1, 2], "3": [12, 3]}
    for text in ("1,<LOD\n2,13\n", "1,<LOD,a note\n2,13\n"):
        with pytest.raises(TableError, match="line 1, column '2'"):
            read_text(text, ["1", "2"])


def test_names_that_are_numbers():
    assert read_text("id,450,600\nA,1,2\n", ["450", "600"]) == {"450": [1], "600": [2]}
    assert read_text("dose,450\n1,2\n", ["dose", "450"]) == {"dose": [1], "450": [2]}
    assert read_text("450,600\n1,2\n", ["600"], header=1) == {"600": [2]}
    assert read_text("2,1\n5,6\n", ["1"], header=1) == {"1": [6]}
    assert read_text("A,2,3\nB,4,5\n", ["2", "3"], header=0) == {"2": [2, 4], "3": [3, 5]}
    assert read_text("1,5\n2,5\n", ["1"], delimiter=";") == {"1": [1.5, 2.5]}
    for text, names, words in [
        ("450,600\n1,2\n", ["450", "600"], "--header 1"),
        ("A,2,3\nB,4,5\n", ["2", "3"], "--header 1, or --header 0"),
        (",0,1,2\n0,5,6,7\n", ["1", "2"], "--header 1, or --header 0"),
        ("1,5\n2,5\n", ["1"], "--delimiter"),
    ]:
        with pytest.raises(TableError, match=words):
            read_text(text, names)


def test_options_for_the_layout():
    assert read_text(CLEAN.replace(",", "|"), delimiter="|") == EXPECTED
    assert read_text(CLEAN.replace(",", " "), delimiter="space") == EXPECTED
    assert read_text("signal,dose\n" + CLEAN, header=2) == EXPECTED
    assert read_text("signal,dose\n" + CLEAN + "a\nb\n", skip=[1, range(6, 99)]) == EXPECTED
    for options in [
        {"header": True},
        {"header": 99},
        {"delimiter": "ab"},
        {"skip": "3"},
        {"totals": "yes"},
        {"sheet": "a"},
    ]:
        with pytest.raises(TableError, match=next(iter(options))):
            read_text(CLEAN, **options)


def test_times_keep_their_fractions_of_a_second():
    [day] = read_text("t\n1970-01-01 00:00:00.000000001\n", ["t"])["t"]
    assert day == Fraction(1, 86_400 * 10**9)


def test_numbers_are_taken_as_typed():
    assert read_text("x\n0.1\n12345678901234567890.123", ["x"])["x"] == [
        Fraction(1, 10),
        Decimal("12345678901234567890.123"),
    ]
    assert read_text("x\n0,1\n\u22122,5", ["x"])["x"] == [Fraction(1, 10), -2.5]


def test_incomplete_rows_are_left_out_and_listed():
    table = read_text("Title\n" + CLEAN + "3,\nNA,4\n\n5\n6,#N/A\n")
    assert (table, table.skipped, table.skipped_lines) == (EXPECTED, 4, [6, 7, 9, 10])


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        ("2025-03-01;2025-03-13 12:00", {}),
        ("01.03.2025;13.03.2025 12:00:00", {}),
        ("3/1/2025;3/13/2025 12:00 PM", {}),
        ("1 Mar 2025;March 13, 2025 12:00", {}),
        ("2025-03-01T01:00+01:00;2025/03/13 12:00", {}),
        ("3/1/25;13-Mar-25 12:00", {"date_order": "mdy"}),
        ("01/03/2025;2025-03-13T12:00Z", {"date_order": "dmy"}),
    ],
)
def test_dates_are_days(cells, options):
    table = read_text("day;y\n" + cells.replace(";", ";1\n") + ";1", ["day"], **options)
    assert (table["day"], table.date_columns) == ([20148, 20160.5], ["day"])


def test_options_and_other_cells_settle_two_way_numbers():
    text = "dose;signal\n1,234;5\n"
    assert read_text(text, decimal="comma")["dose"] == [Decimal("1.234")]
    assert read_text(text, decimal="point")["dose"] == [1234]
    assert read_text(text + "2;1,234,567\n")["dose"] == [1234, 2]
    assert read_text(text + "1,234;5\n" * 9000 + "2;0,5\n")["dose"][0] == Decimal("1.234")
    assert (
        read_text("dose\n1.234\n", ["dose"])["dose"]
        == read_text("dose,signal\n1.234,5\n")["dose"]
        == [Decimal("1.234")]
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        ("Title\nmass;signal\n1;2\n", "no column 'dose'. The columns are: 'mass', 'signal'"),
        ("Title\nmass;size\n1;2\n", "The columns are: 'mass', 'size'"),
        ("dose,dose,signal\n1,2,3\n", "more than one column"),
        (CLEAN + "3,<0.1\n", "line 5, column 'signal': '<0.1' is not a number"),
        (CLEAN + "3,inf\n", "not a number"),
        (CLEAN + "3,1_0\n", "not a number"),
        (CLEAN + "3,1e999999999\n", "limit"),
        (CLEAN + "3,5,4,5\n", "line 5 has 4 cells"),
        ("dose,signal,\n1,5,2,\n", "line 2 has 4 cells"),
        ("dose,signal,note\n1,2,\n1,5,2,\n", "line 3 has 4 cells"),
        ('dose,signal,note\n1,2,"open\n3,4,\n', "line 2.*quote"),
        (CLEAN + "2025-01-01,1\n", "a date among numbers"),
        ("dose;signal\n1,234;5\n", "1.234 or 1234.*--decimal"),
        ("dose;signal\n1.234;5\n", "--decimal"),
        ("dose;signal\n1.5;5\n1,234;6\n", "--decimal"),
        ("dose\tsignal\n" + "1.234\t5\n" * 9000 + "1,5\t6\n", "line 2.*--decimal"),
        ("dose;signal\n01.03.2025;5\n", "--date-order"),
        ("dose;signal\n13/03/2025;5\n03/13/2025;5\n", "different day-month order"),
        ("dose;signal\n31.02.2025;5\n", "not a valid date"),
        ('dose,signal,note\n1,2,"\n3,4,"\n', "line 2.*row below"),
        ("dose\tsignal\theat\n1\t500\t20,5\n2\t1.000\t21\n", "--decimal"),
        ("dose;signal\n12.2024;5\n01.2025;6\n", "month and a year"),
        ("dose;signal\n01.03.25;5\n", "four digits"),
        ("dose;signal;\xb5\n".encode("cp1252"), "cp1252"),
        (b"PK\x03\x04rest", "save the sheet as CSV"),
        (b"\xd0\xcf\x11\xe0rest", "an .xls or a locked workbook"),
        ("x" * 10_000_001, "line 1 exceeds the limit"),
        (CLEAN + "3,1\n" * 30_000 + "x" * 10_100_000, "line 30005 exceeds the limit"),
        ("1,12\n2,13\n", "the columns are 1 to 2.*--header 1"),
        ("signal,dose\n" + CLEAN, "line 1 or line 2 could be the header"),
        ("dose signal note\n1 2 a\n3 b\n", "line 3 has 2 cells.*none may be empty"),
        ("dose signal\nA 1 2\nB 3 4\n", "line 2 has 3 cells"),
        ("dose,signal\n1,$2\n3,\u20ac4\n", r"line 3.*which are in \$"),
        ("dose,signal\n1,2%\n3,0.04\n", "line 3.*which are in %"),
        ("dose,signal\n1,0.02\n3,4%\n", "line 3.*no such sign"),
        ("dose\tsignal\n1\t1.234 \u20ac\n", "--decimal"),
        (CLEAN + "3,(-4)\n", "not a number"),
        (CLEAN + "3,(4\n", "not a number"),
        (CLEAN + "3,$4%\n", "not a number"),
        (CLEAN + "3,10\u00b2\n", "not a number"),
        (CLEAN + "3,####\n", "not a number"),
        (CLEAN + "4,lost\n", "--skip 5, or --missing"),
        ("dose,signal\n<1,<2\n3,4\n", "line 2"),
        ("dose,signal\n1 mg,2 V\n3,4\n", "line 2"),
        ("dose,signal\n1,2\nmg,V\n3,4\n", "line 3"),
        ("id,dose,signal\nBlank,0,0\n#1,1,2\nQC,2,5\n", "line 3.*--comments"),
        ("id,dose,signal\n#a,0,0\n#b,1,2\nc,2,5\n", "line 2.*--comments"),
        ("id,dose,signal\n" + "#a,1,2\n" * 30_000 + "b,2,5\n" * 40_000, "--comments"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refusals_name_the_cause(text, words):
    with pytest.raises(TableError, match=words):
        read_text(text)


def test_encodings():
    for encoding in ("cp1252", "utf-16"):
        assert read_text(("\xb5g\n" + CLEAN).encode(encoding), encoding=encoding) == EXPECTED
    with pytest.raises(TableError, match="no text encoding"):
        read_text(CLEAN, encoding="rot13")


def test_mangled_tables_raise_only_our_error():
    pieces = [
        *',;\t\n\r"\x00 .-e9/:#$%()',
        "Total",
        "dose",
        "01.03.2025",
        "1,234",
        "NA",
        "\u0663",
        "sep=",
        "e999",
        "12:61",
        "Mar",
    ]
    outcomes = set()
    for rng in generators(2000):
        text = rng.choice(list(FORMS.values()))
        for _ in range(rng.randint(1, 4)):
            place = rng.randrange(len(text) + 1)
            text = text[:place] + rng.choice(pieces) + text[place + rng.randint(0, 4) :]
        try:
            first, second = read_text(
                text, rng.choice([("dose", "signal")] * 3 + [(1, 2)])
            ).values()
            outcomes.add(len(first) == len(second))
        except TableError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
