"""The command line."""

import csv
import json
import re
import subprocess
import sys
from collections import Counter
from unittest.mock import ANY

import pytest
import statsmodels.api as sm

from regression import choose_ridge
from regression.__main__ import main
from regression.cli.sample import ReservoirSample
from tests.regression import nist
from tests.regression.support import (
    parse_rows,
)
from tests.support import ROOT, generators

TABLE = "x,y,w\n1,1,1\n2,3,1\n3,2,1\n9,,1\n4,3,1\n5,5,1\n"
FIT = "fit data.csv --x x --y y"


def test_saved_fit_predicts_with_intervals(run_command):
    text = run_command(FIT + " --save model.json")
    assert "y = 0.4 + 0.8 * x" in text
    assert "Left out 1 row with an empty or NA cell: line 5." in text
    header, inside, outside = csv.reader(run_command("predict model.json --at 4 -1e1").splitlines())
    assert header == ["x", "y", "95% low", "95% high", "note"]
    assert list(map(float, inside[:4])) == pytest.approx([4, 3.6, 0.354529, 6.845471], abs=1e-6)
    assert (inside[4], outside[1], outside[4]) == ("", "-7.6", "outside the fitted range")
    run_command(FIT + " --save model.json", "x,y\n1,2.1\n2,3.9\n3,6.1\n4,7.9\n")
    assert run_command("predict model.json --at 5 --inverse").splitlines()[1].startswith("5,2.5,")


def test_model_options_change_the_parameters(run_command):
    def parameters(options, table=TABLE):
        return json.loads(run_command(f"{FIT} --json {options}", table))["parameters"]

    assert parameters("--no-intercept") == [50 / 55]
    assert parameters("--ridge 6") == [1.3, 0.5]
    assert parameters("--weights w", TABLE + "7,99,0\n") == [0.4, 0.8]
    squares = "x,y\n" + "".join(f"{x},{x * x}\n" for x in range(20))
    assert parameters("--degree 2", squares) == parameters("--degree auto", squares) == [0, 0, 1]
    assert json.loads(run_command(FIT + " --json", "x,y\n1,1\n2,3\n"))["standard_errors"] is None


def test_date_model_reads_and_prints_dates(run_command):
    table = "x;y\n01.03.2025;1\n11.03.2025;2,1\n21.03.2025;2,9\n31.03.2025;4\n"
    assert "days since 1970-01-01" in run_command(FIT + " --save model.json --plot fit.png", table)
    assert (
        run_command("predict model.json --at 2025-03-16")
        .splitlines()[1]
        .startswith("2025-03-16,2.5,")
    )
    assert (
        run_command("predict model.json --at 2.5 --inverse")
        .splitlines()[1]
        .startswith("2.5,2025-03-16,")
    )
    assert "fitted as dates" in run_command("predict model.json --at 5", status=1)


@pytest.mark.parametrize("name", nist.DEGREES)
def test_nist_fits_have_the_certified_digits(run_command, name):
    data = nist.read_dataset(name)
    names = [f"x{index}" for index in range(1, len(data.rows[0]))]
    table = "\n".join(map(",".join, [["y", *names], *data.rows]))
    options = f"--x {' '.join(names)} --degree {nist.DEGREES[name]}" + " --no-intercept" * (
        name == "NoInt1"
    )
    assert (
        nist.count_digits(
            json.loads(run_command(f"fit data.csv --y y --json {options}", table))["parameters"],
            data.parameters,
        )
        >= 14
    )


@pytest.mark.parametrize(
    ("command", "table", "words"),
    [
        (FIT + " --save kept.json", TABLE + "a,1,1\n", "line 8"),
        (FIT + " --save kept.json", "x,y\n", "no rows"),
        (FIT + " --save kept.json --weights w", TABLE + "1,1,-2\n", "line 8"),
        (FIT + " --save kept.json --plot fit.gif", TABLE, ".svg"),
        (FIT + " --save kept.json --plot missing/fit.svg", TABLE, "missing/fit.svg"),
        (FIT + " --save data.csv", TABLE, "overwrite"),
        ("fit data.csv --x x --y X", TABLE, "same column"),
        (FIT + " --plot fit.png", "x,y\n2025-01-01,1\n9999-12-31,2\n", "cannot draw"),
        (FIT + " --degree 1000000", TABLE, "0 to 50"),
        ("fit missing.csv --x x --y y", TABLE, "missing.csv: No such file"),
        ("predict data.csv --at 1 --output kept.json", TABLE, "no model file"),
    ],
)
def test_error_leaves_earlier_files_unchanged(run_command, tmp_path, command, table, words):
    (tmp_path / "kept.json").write_text("earlier")
    assert words in run_command(command, table, status=1)
    assert {file.read_text() for file in tmp_path.iterdir()} == {"earlier", table}


def test_names_stay_text(run_command, tmp_path):
    run_command(
        r"fit data.csv --x =1+1 --y '$\bad<b>$' --save model.json --plot fit.svg",
        TABLE.replace("x,y", r"=1+1,$\bad<b>$"),
    )
    assert "<b>" not in (tmp_path / "fit.svg").read_text()
    run_command("predict model.json --at 1 --output out.csv")
    assert (tmp_path / "out.csv").read_text().startswith("'=1+1,")


def test_without_matplotlib_the_error_says_how_to_install_it(tmp_path):
    command = f"-S -m regression fit - --x x --y y --plot {tmp_path}/fit.svg"
    done = subprocess.run(
        [sys.executable, *command.split()], input=TABLE, capture_output=True, text=True, cwd=ROOT
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("error: plots need matplotlib: run pip install")


def test_intervals_do_not_depend_on_the_scale_of_the_weights(run_command):
    run_command(FIT + " --save model.json")
    plain = run_command("predict model.json --at 4")
    run_command(FIT + " --weights w --save model.json", TABLE.replace(",1\n", ",10000\n"))
    assert (
        run_command("predict model.json --at 4")
        == plain
        != run_command("predict model.json --at 4 --weight 1")
    )


def test_reading_without_interval_or_answer_gets_a_note(run_command):
    run_command(FIT + " --save model.json", "x,y\n0,1\n2,5\n")
    assert run_command("predict model.json --inverse --at 3").splitlines()[1].startswith("3,1.0,,,")
    run_command(FIT + " --save model.json --degree 2", "x,y\n0,0\n1,1\n2,4\n3,9\n")
    assert "no solution" in run_command("predict model.json --inverse --at -1", status=1)
    _, bad, good = run_command("predict model.json data.csv --inverse", "y\n-1\n4\n").splitlines()
    assert ("no solution" in bad, good) == (True, "4,2.0,2.0,2.0,")


def test_predict_keeps_every_row_and_column(run_command):
    run_command(FIT + " --save model.json", "x,y\n1,12\n2,13\n3,17\n4,18\n")
    table = (
        'sample,y,note\n,mV,\nS1,13.9,"a, b\nc"\nS2,,\n\nS3,<LOD,007\n#S4,15,\n'
        "S5,1,2,3\nS6,16.1,-5\nTotal,30,\n\n\n"
    )
    header, *rows = parse_rows(run_command("predict model.json --inverse data.csv", table))
    assert header == ["sample", "y", "note", "x", "95% low", "95% high", "predicted note"]
    assert [(*row[:4], row[-1]) for row in rows] == [
        ("", "mV", "", "", "taken as units"),
        ("S1", "13.9", "a, b\nc", "2.0", ""),
        ("S2", "", "", "", "a value is missing"),
        ("", "", "", "", "empty row"),
        ("S3", "<LOD", "007", "", "line 7, column 'y': '<LOD' is not a number"),
        ("#S4", "15", "", "", "commented out"),
        ("S5", "1", "2 3", "", ANY),
        ("S6", "16.1", "-5", "3.0", ""),
        ("Total", "30", "", "", "a total or an average"),
    ]
    assert run_command("predict model.json data.csv", "x,y\n1,5\n").startswith("x,y,predicted y,")
    rows = parse_rows(run_command("predict model.json data.csv", "x\n<1\n\n0\n1e400\n"))
    assert [row[1] for row in rows] == ["y", "", "", "9.5", ""]


def test_predict_keeps_the_order_of_a_long_file(run_command):
    run_command(FIT + " --save model.json")
    cells = [[f"sample number {row:>40}", "" if row % 7 else str(row)] for row in range(4000)]
    text = run_command("predict model.json data.csv", "id,x\n" + "\n".join(map(",".join, cells)))
    rows = parse_rows(text)[1:]
    assert [row[:2] for row in rows] == cells
    assert [float(row[2]) for row in rows[::7]] == pytest.approx(
        [0.4 + 0.8 * x for x in range(0, 4000, 7)]
    )


def test_copied_cells_stay_text(run_command):
    run_command(FIT + " --save model.json")
    cells = ["=1+1", "@a", "-2+3", "a;=b", "\x1b[31m", "-2.5", "-", "caf\xe9\xa0"]
    text = run_command(
        "predict model.json data.csv", "x,id\n" + "".join(f"1,{cell}\n" for cell in cells)
    )
    expected = ["'=1+1", "'@a", "'-2+3", "a;'=b", r"\x1b[31m", *cells[5:]]
    assert [row[1] for row in parse_rows(text)[1:]] == expected


def test_times_within_a_second_print_apart(run_command):
    table = "x,y\n" + "".join(f"2025-03-01 12:00:00.{step},{step}\n" for step in (1, 2, 3, 4))
    run_command(FIT + " --save model.json", table)
    assert [
        row[1] for row in parse_rows(run_command("predict model.json --inverse --at 2 2.5"))[1:]
    ] == [
        "2025-03-01 12:00:00.2",
        "2025-03-01 12:00:00.25",
    ]


@pytest.mark.parametrize(
    "command",
    [
        "fit --x x w data.csv --y y",
        "fit --y y --x x w data.csv",
        "fit --x x data.csv --y y --x w",
        "fit --x x w --y y data.csv",
        "fit --y y data.csv --x x --x w",
        "fit --y y --x x w -- data.csv",
    ],
)
def test_options_come_before_or_after_the_file(run_command, command):
    assert "y = 1 + 2 * x + 3 * w" in run_command(command, "x,w,y\n0,0,1\n1,0,3\n0,1,4\n")


def test_options_of_predict_come_anywhere(run_command):
    run_command(FIT + " --save model.json")
    assert run_command("predict --at 1 -2 model.json") == run_command(
        "predict model.json --at 1 -2 --output -"
    )
    assert run_command("predict --level 0.9 model.json --output - data.csv") == run_command(
        "predict model.json data.csv --level 0.9"
    )


def test_options_for_the_table_reach_the_reader(run_command):
    table = "1|2\n1|12\n2|13\n5|-9,9\n3|17\n4|18\nThe end\nof it\n"
    command = "fit data.csv --x 1 --y 2 --json --delimiter | --header 1 --missing -9,9 --skip 7-"
    record = json.loads(run_command(command, table))
    assert (record["parameters"], record["skipped_lines"]) == ([9.5, 2.2], [4, 7, 8])


@pytest.mark.parametrize("path", ["", ".", "new/"])
def test_empty_path_or_directory_is_an_error(run_command, tmp_path, capsys, path):
    run_command(FIT + " --save model.json")
    for command in [
        f"{FIT} --save",
        f"{FIT} --plot",
        "fit --x x --y y",
        "predict model.json --at 1 --output",
        "predict model.json",
    ]:
        assert main([*command.split(), path]) == 1
        output = capsys.readouterr()
        assert not output.out
        assert re.search("empty|directory|No such file", output.err)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["data.csv", "model.json"]


def test_the_plotted_sample_keeps_every_level_of_x():
    sample = ReservoirSample(["x", "y"])
    for _ in range(30):
        sample.add_rows({"x": [0, 1, 2, 3, 4] * 1000, "y": [1] * 5000}, [1, 1, 1, 1, 0] * 1000)
    counts = Counter(sample.columns["x"])
    assert counts == pytest.approx(dict.fromkeys([0, 1, 2, 3], 12_500), rel=0.03)


DOSES, SIGNALS = [1, 3, 10, 30, 100, 1000], [1.1, 2.8, 9.6, 31, 104, 970]
WEIGHTED = "x,y,1/var\n" + "".join(f"{x},{y},{x**-2}\n" for x, y in zip(DOSES, SIGNALS))


def fit_weighted_reference():
    return sm.WLS(SIGNALS, sm.add_constant(DOSES), [x**-2 for x in DOSES]).fit()


@pytest.mark.parametrize("weights", ["1/x^2", "1/var"])
def test_json_has_the_intervals_and_the_p_value_of_f(run_command, weights):
    record = json.loads(run_command(f"{FIT} --json --level 0.9 --weights {weights}", WEIGHTED))
    reference = fit_weighted_reference()
    assert record["intervals"] == pytest.approx(reference.conf_int(0.1), rel=1e-9)
    assert record["f_p_value"] == pytest.approx(reference.f_pvalue, rel=1e-9)
    assert "90% low" in run_command(f"{FIT} --level 0.9")


def test_weighted_intervals_match_statsmodels(run_command):
    def last_row(arguments, table=WEIGHTED):
        return parse_rows(run_command(f"predict model.json {arguments}", table))[-1]

    prediction = fit_weighted_reference().get_prediction([1, 800], weights=800**-2)
    expected = pytest.approx(prediction.conf_int(obs=True)[0], rel=1e-9)
    run_command(FIT + " --weights 1/x^2 --save model.json --plot fit.svg", WEIGHTED)
    assert list(map(float, last_row("--at 800")[2:4])) == expected
    low, high = last_row("--inverse --at 800")[2:4]
    assert float(last_row(f"--at {low}")[3]) == pytest.approx(800)
    assert float(last_row(f"--at {high}")[2]) == pytest.approx(800)

    run_command(FIT + " --weights 1/var --save model.json", WEIGHTED)
    for arguments in ("--at 800", "--inverse --at 800"):
        _, answer, low, high, note = last_row(arguments)
        assert (bool(answer), low, high, "--weight" in note) == (True, "", "", True)
    assert list(map(float, last_row(f"--at 800 --weight {800**-2}")[2:4])) == expected
    table = f"x,w\n5,1\n6,-1\n800,{800**-2}\n"
    assert list(map(float, last_row("data.csv --weights w", table)[3:5])) == expected


def test_a_row_that_a_rule_cannot_weigh_is_named(run_command):
    assert "line 4: the rule 1/x" in run_command(
        FIT + " --weights 1/x", "x,y\n1,\n2,2\n0,1\n", status=1
    )


def test_ridge_auto_is_the_choice_of_the_library(run_command):
    [rng] = generators(1)
    columns = {name: [rng.randint(-99, 99) for _ in range(30)] for name in "abcy"}
    table = "a,b,c,y\n" + "\n".join(",".join(map(str, row)) for row in zip(*columns.values()))
    record = json.loads(run_command("fit data.csv --x a b c --y y --ridge auto --json", table))
    y = columns.pop("y")
    choice = choose_ridge(columns, y)
    assert (record["ridge"], record["parameters"]) == (choice.best, choice.model.parameters)
    assert record["ridge"] > 0  # y is noise
    assert "only one" in run_command(FIT + " --ridge auto --degree auto", status=1)


def test_degree_auto_holds_out_unbroken_spans_of_dates(run_command):
    """Scattered folds choose degree 8 for this series, and forecast a negative amount of CO2."""
    series = sm.datasets.co2.load_pandas().data["co2"]
    table = "x,y\n" + "".join(f"{day:%Y-%m-%d},{value}\n" for day, value in series.items())
    record = json.loads(run_command(FIT + " --degree auto --json --save model.json", table))
    assert (record["degree"], record["date_columns"]) == (3, ["x"])
    assert 370 < float(parse_rows(run_command("predict model.json --at 2020-01-01"))[1][1]) < 420


def test_unreachable_at_value_does_not_discard_other_values(run_command):
    run_command(FIT + " --save model.json --degree 2", "x,y\n0,0\n1,1\n2,4\n3,9\n")
    _, unreachable, reachable = parse_rows(run_command("predict model.json --inverse --at -1 4"))
    assert "no solution" in unreachable[-1]
    assert reachable[:2] == ["4", "2.0"]


def test_json_degree_is_the_highest_power(run_command):
    assert json.loads(run_command("fit data.csv 'y ~ poly(x, 3)' --json"))["degree"] == 3


@pytest.mark.parametrize("arguments", ["data.csv", "data.csv --inverse", "--at \N{EURO SIGN}2"])
def test_other_currency_than_the_fitted_one_is_an_error(run_command, arguments):
    table = "x,y\n$1,$3\n$2,$5\n$4,$8\n"
    run_command(FIT + " --save model.json", table)
    assert run_command("predict model.json --at $2 2")
    error = run_command(f"predict model.json {arguments}", table.replace("$", "\N{EURO SIGN}"), 1)
    assert "was fitted in $, but is given in \N{EURO SIGN}" in error
