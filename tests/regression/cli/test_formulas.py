"""Formulas in the command, and columns of levels in tables."""

import csv
import io
import json
import shlex
import subprocess
import sys

import pandas as pd
import pytest
import statsmodels.formula.api as smf

import regression
from regression import TableError, read_table
from regression.__main__ import main
from tests.support import ROOT

ROWS = [
    ("old oak", 1.5, 2020, 4.1), ("old oak", 2.5, 2021, 6.3), ("old oak", 4.0, 2020, 8.8),
    ("old oak", 5.5, 2021, 12.4), ("elm", 1.0, 2021, 2.2), ("elm", 3.5, 2020, 4.9),
    ("elm", 4.5, 2021, 5.3), ("elm", 7.0, 2020, 8.4), ("elm", 8.0, 2020, 8.7),
]  # fmt: skip
FRAME = pd.DataFrame(ROWS, columns=["tree", "x", "year", "y"])
TABLE = FRAME.to_csv(index=False)
PEER = smf.ols("y ~ tree * x", FRAME).fit()
FIT = "fit data.csv 'y ~ tree * x'"


def add_subtotals():
    lines = TABLE.splitlines()
    oak, elm = ["old oak Total,13.5,,31.6"], ["elm Total,24,,29.5", "Grand Total,37.5,,61.1"]
    return "\n".join(lines[:5] + oak + lines[5:] + elm)


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        TABLE + "Total,37.5,18184,61.1\n",
        TABLE + "Average,4.17,2020.4,6.79\n",
        TABLE + ",37.5,,61.1\n",
        TABLE + "NA,1,2020,1\n",
        add_subtotals(),
        TABLE.replace("old oak", "old\N{NO-BREAK SPACE}oak", 1),
        "Trees\n" + TABLE.replace("y\n", "y\n,m,,kg\n", 1).replace("elm,1", " elm ,1"),
        TABLE.replace(",", ";").replace(".", ","),
        TABLE.replace(",", "   "),
    ],
)
def test_table_with_levels_matches_statsmodels(run_command, table):
    result = json.loads(run_command(FIT + " --json", table))
    assert result["levels"] == {"tree": ["elm", "old oak"]}
    assert result["parameters"] == pytest.approx(list(PEER.params))
    model = regression.fit("y ~ tree * x", read_table("data.csv", ["y", "tree", "x"]))
    assert (model.parameters, model.skipped) == (result["parameters"], result["skipped"])


@pytest.mark.parametrize("formula", ["y ~ tree", "y ~ C(tree)", "y ~ C(year)"])
def test_a_total_is_never_a_level(run_command, formula):
    command = f"fit data.csv '{formula}' --json"
    clean = json.loads(run_command(command))["parameters"]
    assert (
        json.loads(run_command(command, TABLE + "Total,37.5,Total,61.1\n"))["parameters"] == clean
    )
    assert "may be a total" in run_command(command, TABLE + "Total,37.5,Total,99\n", 1)
    assert "may be a total" in run_command(command, TABLE + "Kokku,37.5,Kokku,61.1\n", 1)


def test_declared_levels_may_be_numbers_in_any_style(run_command):
    table = "dose;y\n0,50;1\n0,5;3\n10;5\n2;7\nnone;9\n"
    command = "fit data.csv 'y ~ C(dose) - 1' --json --save m.json"
    assert "'0,5' and '0.50' are two spellings" in run_command(command, table, 1)
    as_text = json.loads(run_command(f"{command} --levels text", table))
    assert as_text["levels"] == {"dose": ["0.5", "0.50", "2", "10", "none"]}
    result = json.loads(run_command(f"{command} --levels numbers", table))
    assert result["levels"] == {"dose": ["0.5", "2", "10", "none"]}
    assert result["parameters"] == [2, 7, 5, 9]
    assert "or give --levels numbers" in run_command("predict m.json --at 0.500", table, 1)
    assert "\n0.500,2.0," in run_command("predict m.json --at 0.500 none --levels numbers", table)
    levels = read_table("data.csv", "y", categories="dose", levels="numbers")["dose"]
    assert levels[:3] == ["0.5", "0.5", "10"]


def test_predict_matches_a_saved_level_by_its_text(run_command):
    table = "version,y\n3.1,9\n3.1,11\n3.10,29\n3.10,31\n02,15\n"
    run_command("fit data.csv 'y ~ C(version)' --levels text --save m.json", table)
    rows = run_command("predict m.json --at 3.10 3.1 02", table).splitlines()[1:]
    assert [float(row.split(",")[1]) for row in rows] == pytest.approx([30, 10, 15])


def test_number_takes_the_spelling_of_the_fitted_level():
    model = regression.fit("y ~ C(g)", {"g": ["01", "2.0", "3.1", "3.10"], "y": [1, 2, 3, 4]})
    assert model.predict({"g": [1, 2.0]}) == [1, 2]
    with pytest.raises(regression.DataError, match="not fitted"):
        model.predict({"g": ["1"]})


def test_durations_work_in_fit_and_in_both_directions_of_predict(run_command):
    table = "time,y\n0:00:00,1\n6:00:00,2\n36:00:00,7\n"
    assert "y = 1 + 4 * time" in run_command("fit data.csv 'y ~ time' --save m.json", table)
    assert "\n12:00:00,3.0," in run_command("predict m.json --at 12:00:00", table)
    assert "\n6,30:00:00," in run_command("predict m.json --inverse --at 6", table)


@pytest.mark.parametrize(
    ("formula", "table", "message"),
    [
        ("y ~ x", TABLE.replace("3.5", "lost"), "line 7, column 'x': 'lost' is not a number"),
        ("y ~ tree", TABLE + "elm,1,1,2\n" * 200 + "7,1,1,2\n", "line 211, column 'tree': '7' is"),
        ("y ~ tree", TABLE + "7,1,1,2\n", "write C(tree)"),
        ("y ~ log(x)", TABLE.replace("3.5", "-3.5"), "line 7: log(x) has no value at x = -3.5"),
        ("y ~ trees", TABLE, "did you mean 'tree'?"),
        ("tree ~ x", TABLE, "is not a number"),
        ("y ~ x +", TABLE, "y ~ x +\n           ^"),
    ],
)
def test_errors_name_the_line(run_command, formula, table, message):
    assert message in run_command(f"fit data.csv '{formula}'", table, 1)


def test_numbers_can_be_demanded():
    with pytest.raises(TableError, match="'old oak' is not a number"):
        read_table(io.BytesIO(TABLE.encode()), ["y"], numbers=["tree"])


def test_formula_predictions_match_statsmodels(run_command):
    run_command(FIT + " --save m.json")
    _, row = csv.reader(run_command("predict m.json --at 'old oak' 3").splitlines())
    sample = pd.DataFrame({"tree": ["old oak"], "x": [3]})
    expected = PEER.get_prediction(sample).summary_frame().iloc[0]
    assert list(map(float, row[2:5])) == pytest.approx(
        expected[["mean", "obs_ci_lower", "obs_ci_upper"]]
    )
    notes = [
        row[-1]
        for row in csv.reader(
            run_command("predict m.json data.csv", "x,tree\n2,ash\n9,elm\n2,\n").splitlines()
        )
    ]
    assert "'ash', a level that was not fitted" in notes[1]
    assert notes[2:] == ["outside the fitted range", "a value is missing"]
    run_command("fit data.csv 'log(y) ~ tree' --save m.json")
    header, *rows = csv.reader(
        run_command("predict m.json data.csv", "tree\nelm\nold oak\n").splitlines()
    )
    assert header[1] == "log(y)"
    assert [float(row[1]) for row in rows] == pytest.approx([1.67, 1.99], abs=0.01)


def test_robust_errors_and_residuals_match_statsmodels(run_command, tmp_path):
    result = json.loads(
        run_command(FIT + " --json --robust hc3 --residuals r.csv", TABLE + "elm,,,3\n")
    )
    assert result["standard_errors"] == pytest.approx(list(PEER.HC3_se))
    written, influence = pd.read_csv(tmp_path / "r.csv"), PEER.get_influence()
    assert list(written["line"]) == list(range(2, 11))
    assert list(written["residual"]) == pytest.approx(list(PEER.resid))
    assert list(written["Cook's distance"]) == pytest.approx(list(influence.cooks_distance[0]))
    assert "since line 11 has leverage 1" in run_command(
        "fit data.csv y~tree --robust HC3", TABLE + "ash,1,1,3\n", 1
    )
    run_command("fit data.csv --x x --y y --ridge 1 --residuals r.csv")
    assert pd.read_csv(tmp_path / "r.csv")["leverage"].isna().all()


def test_a_pipe_is_read_twice():
    arguments = shlex.split("fit - --y y --x x --weights year --robust HAC --lags 2 --json")
    command = [sys.executable, "-m", "regression", *arguments]
    done = subprocess.run(command, cwd=ROOT, input=TABLE, capture_output=True, text=True)
    peer = smf.wls("y ~ x", FRAME, weights=FRAME.year).fit().get_robustcov_results("HAC", maxlags=2)
    assert json.loads(done.stdout)["p_values"] == pytest.approx(list(peer.pvalues))


def test_formula_supports_formats_plots_and_ridge_search(run_command, tmp_path):
    for kind, mark in (
        ("markdown", "| tree[old oak]"),
        ("latex", r"\begin{tabular}"),
        ("html", "<td"),
    ):
        text = run_command(f"{FIT} --anova --format {kind}", TABLE + "elm,,,3\n")
        assert mark in text and "sum of squares" in text and "Left out 1 row" in text
    run_command(FIT + " --weights 1/x --plot fit.svg --residuals checks.svg")
    assert "old oak: y = " in (tmp_path / "fit.svg").read_text()
    assert "<!-- line " in (tmp_path / "checks.svg").read_text()
    result = json.loads(
        run_command("fit data.csv 'y ~ tree + x' --ridge auto --standardize --lowest --json")
    )
    model = regression.FormulaRegression("y ~ tree + x")
    assert (
        result["ridge"]
        == regression.choose_ridge(FRAME, model=model, standardize=True, lowest=True).best
    )


@pytest.mark.parametrize(
    "arguments", ["", "y~x --x x", "y~x --degree 2", "y~x --json --format html"]
)
def test_incompatible_options_are_a_usage_error(arguments):
    with pytest.raises(SystemExit, match="2"):
        main(["fit", "data.csv", *arguments.split()])


@pytest.mark.parametrize("end", ["", "Total,,6\n"])
def test_levels_are_read_beside_sample_numbers(end):
    text = "id,tree,y\n#1,oak,1\n# a note\n#2,elm,3\n#3,oak,2\n" + end
    table = read_table(io.BytesIO(text.encode()), ["id", "tree", "y"])
    assert (table["id"], table["tree"]) == (["#1", "#2", "#3"], ["oak", "elm", "oak"])
