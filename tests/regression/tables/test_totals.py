"""A total or an average is left out where that is certain, and stops the run where it is not."""

import pytest

from regression import TableError
from tests.regression.tables.support import read_text
from tests.support import generators

SHOPS = "shop,x,y\nA,1,12\nB,2,13\nC,3,17\nD,4,18\n"
TOWNS = "town,x,y\nLeeds,1,12\nYork,2,13\nHull,3,17\nBath,4,18\n"
PLAIN = "x,y\n1,12\n2,13\n3,17\n4,18\n"
EXPECTED = {"x": [1, 2, 3, 4], "y": [12, 13, 17, 18]}


@pytest.mark.parametrize(
    "label",
    ["Total", "GRAND TOTAL:", "Summe", "Итого", "Yhteensä", "合計", "北海道合計", "कुल", "All"],
)
def test_a_total_in_any_language(label):
    table = read_text(f"{TOWNS}{label},10,60\n", ["x", "y"])
    assert (table, table.notes) == (EXPECTED, ["Left out 1 row of totals or averages: line 6."])


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (SHOPS + "Total,10,60\nAverage,2.5,15\n\nSource: made up\n", [6, 7, 9]),
        (SHOPS + "Total,2.5,60\n", [6]),
        (SHOPS + "Total,11,61\n", [6]),
        (SHOPS + "Total,,60\nMean,2.5,15\n", [6, 7]),
        (SHOPS + "Total for all shops,10,60\n", [6]),
        (
            SHOPS.replace("C,", "North total,3,25\nC,") + "South total,7,35\nTotal,10,60\n",
            [4, 7, 8],
        ),
        ("a,b,x,y\nN,A,1,12\nN,B,2,13\nN,Subtotal,3,25\nS,A,3,17\nS,B,4,18\n", [4]),
        ("x,y,id\n1,12,A\n2,13,B\n3,17,C\n4,18,D\n10,60,Total\n", [6]),
        (PLAIN + "Total,60\n", [6]),
        (PLAIN + "Median,15\n", [6]),
        ("x,y,note\n1,12,\n2,13,\n3,17,\n4,18,\n10,60,sum of rows\n", [6]),
        (SHOPS.replace("C,", "Social media,") + "Total,10,60\n", [6]),
        ("a,b,x,y\nND,A,1,12\nND,B,2,13\nSD,A,3,17\nSD,B,4,18\nSD,Total,10,60\n", [6]),
    ],
)
def test_certain_summaries_are_left_out(text, lines):
    table = read_text(text, ["x", "y"])
    assert (table, table.skipped_lines) == (EXPECTED, lines)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (SHOPS + "Total,10,99\n", 6),
        (SHOPS + "Total for the year,50,99\n", 6),
        (SHOPS + "Jumla,10,60\n", 6),
        (TOWNS + "England,10,60\n", 6),
        (TOWNS + "Wastani,2.5,15\n", 6),
        (SHOPS + ",10,60\n", 6),
        (SHOPS.replace("A,", "Total North,3,25\nA,").replace("C,", "Total South,7,35\nC,"), 2),
        (SHOPS + "Jumla 2024,10,60\n", 6),
        (TOWNS + "England,2.7,60\n", 6),
        (SHOPS + "Min,1,12\nMax,4,18\n", 6),
        (SHOPS.replace("C,", "Average,1.5,12.5\nC,"), 4),
        (PLAIN + "\n10,60\n", 7),
        (SHOPS + "Mean,2.5,15\nSD,1.29,2.94\n", 7),
        (SHOPS.replace("A,", "Total,10,60\nA,"), 2),
        (PLAIN + "Jumla,60\n", 6),
        (SHOPS.replace("C,", "Region total,1.5,25\nC,") + "Region total,3.4,35\n", 4),
        (SHOPS + "National average,3.3,6.1\n", 6),
        (SHOPS.replace("C,", "Total,4,24\nC,"), 4),
        (SHOPS.replace("C,", "East Average,1.5,12.5\nC,"), 4),
        ("a,b,x,y\nE,A,1,12\nE,B,2,13\n,Total East,1.5,25\nW,C,3,17\nW,D,4,18\n", 4),
    ],
)
def test_ambiguous_row_error_names_the_line_and_the_option(text, line):
    with pytest.raises(TableError, match=rf"line {line} .*--totals drop.*--totals keep"):
        read_text(text, ["x", "y"])
    assert read_text(text, ["x", "y"], totals="drop") == EXPECTED
    row_count = len(list(filter(None, text.split("\n")))) - 1
    assert len(read_text(text, ["y"], totals="keep")["y"]) == row_count


def test_a_total_above_its_rows():
    text = TOWNS.replace("Leeds", "England,10,60\nLeeds")
    with pytest.raises(TableError, match=r"line 2 is the sum.*--skip 2"):
        read_text(text, ["x", "y"])
    assert read_text(text, ["x", "y"], skip=[2]) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n0,0\n1,2\n2,4\n3,6\n",
        PLAIN + "10,60\n",
        SHOPS + "E,10,60\n",
        "id,x,y\nS1,1,2\nS2,2,4\nS3,3,6\n",
        "id,x,y\nblank,0,0\nStd 1,1,2\nStd 2,2,4\nStd 3,3,6\n",
        "id,x,y\nblank,0,0\nlow,1,2\nhigh,5,9\n",
        "kind,x,y\nold,1,2\nnew,2,4\nold,3,6\n",
        "x,y,note\n1,2,\n2,4,\n3,6,repeated\n",
        "x,y,note\n1,2,ok\n5,4,mean of two\n8,3,total loss\n9,9,ok\n",
        "id,x,y\nTotal protein 1,1,2\nTotal protein 2,2,4\nTotal protein 3,3,6\n",
        "id,x,y\nStd,1,2\nStd,2,4\nStd,3,6\nQC,2,5\n",
        "group,x,y\nALL,1,2\nALL,5,4\nAML,7,9\n",
        "name,x,y\nAnn,1,2\nBob,2,4\nCyd,3,6\nDee,4,8\n",
        "test,x,y\nTotal P,1,2\nNitrate,5,4\nTotal P,4,7\nNitrate,7,9\n",
        "sex,x,y\nTotal,1,2\nTotal,2,4\nTotal,3,6\n",
        "test,x,y\nTotal protein,1,2\nTotal protein,2,4\nAlbumin,4,7\nTotal protein,7,13\n",
        "name,rating,x,y\nAnn,Good,1,2\nMax,Average,2,4\nSD,Poor,5,6\n",
    ],
)
def test_a_plain_row_is_data(text):
    assert len(read_text(text, ["x", "y"])["x"]) == text.count("\n") - 1


def test_subtotals_are_found_wherever_the_blocks_end(monkeypatch):
    for rng in generators(12):
        monkeypatch.setattr("regression.tables.text._BLOCK_LENGTH", rng.randint(50, 3000))
        lines, rows = ["id,x,y"], []
        for group in range(8):
            part = [(rng.randint(1, 999), rng.randint(1, 999)) for _ in range(rng.randint(2, 90))]
            lines += [f"S{group},{x},{y}" for x, y in part]
            lines.append("Group {} total,{},{}".format(group, *map(sum, zip(*part))))
            rows += part
        lines.append("Total,{},{}".format(*map(sum, zip(*rows))))
        table = read_text("\n".join(lines), ["x", "y"])
        assert (list(zip(table["x"], table["y"])), table.skipped) == (rows, 9)


def test_level_named_average_is_an_error_and_not_dropped():
    text = "rating,y\nPoor,10\nGood,30\nAverage,20\nGood,30\n"
    with pytest.raises(TableError, match=r"line 4 .*--totals keep"):
        read_text(text, ["rating", "y"])
    assert read_text(text, ["rating", "y"], totals="keep")["rating"][2] == "Average"
