"""Curves and two classes on the command line, in plots, and in files that were saved earlier."""

import csv
import json
import math

import numpy as np
import pytest
import statsmodels.api as sm
from matplotlib.figure import Figure
from scipy import optimize

import regression
from regression import LinearRegression, LogisticRegression, NonlinearRegression, plot
from regression.cli import progress
from tests.regression.support import FIXTURES

T, Y = [0, 1, 2, 3, 4, 6], [6.1, 3.4, 2.3, 1.6, 1.3, 1.1]
TABLE = "t,y,w\n" + "".join(f"{t},{y},{t + 1}\n" for t, y in zip(T, Y))
CURVE = 'fit data.csv --y y --curve "a * exp(-k * t) + c" --start a=1 k=1 c=-1e-3'
DOSES, DIED, GROUPS = [1, 2, 3, 4, 5, 6, 7, 8], [0, 0, 1, 0, 1, 0, 1, 1], "aabbaabb"


def format_trial(first="no", second="yes"):
    rows = zip(DOSES, GROUPS, DIED)
    return "dose,group,died\n" + "".join(f"{x},{g},{(first, second)[y]}\n" for x, g, y in rows)


def decay(t, a, k, c):
    return a * np.exp(-k * t) + c


@pytest.mark.parametrize(("option", "sigma"), [("", None), ("--weights w", np.add(T, 1) ** -0.5)])
def test_curve_matches_scipy(run_command, option, sigma):
    found = json.loads(run_command(f"{CURVE} {option} --json --save m.json --residuals r.csv"))
    (a, k, c), covariance = optimize.curve_fit(decay, T, Y, sigma=sigma, ftol=1e-14)
    assert found["parameters"] == pytest.approx([a, k, c], rel=1e-6)
    assert found["standard_errors"] == pytest.approx(np.sqrt(covariance.diagonal()), rel=1e-5)
    _, row = csv.reader(run_command("predict m.json --inverse --at 3 --weight 1").splitlines())
    assert float(row[1]) == pytest.approx(-math.log((3 - c) / a) / k)
    with open("r.csv") as file:
        fitted = [float(row["fitted"]) for row in csv.DictReader(file)]
    assert fitted == pytest.approx(decay(np.array(T), a, k, c))


def test_the_file_may_follow_the_start_and_x_may_name_a_column(run_command):
    text = run_command('fit --y y --x t --curve "a * exp(-k * x) + c" --start a=1 k=1 c=0 data.csv')
    assert text.splitlines()[1:] == run_command(CURVE).splitlines()[1:]


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        (CURVE.removesuffix("c=-1e-3"), 1, "needs a --start"),
        (CURVE + " a=2", 2, "'a' twice"),
        (CURVE + " 3", 2, "NAME=VALUE"),
        (CURVE + " b=1,5", 2, "NAME=VALUE"),
        (CURVE + " --ridge 1", 1, "--ridge conflicts with --curve"),
        (CURVE + " --robust HC3", 1, "--robust conflicts"),
        ("fit data.csv --y y --curve a*t", 2, "needs all of"),
        ("fit data.csv --y y --x t --start a=1", 2, "needs all of"),
        ("fit data.csv --y y --curve a*y --start a=1", 1, "twice"),
        ("fit data.csv --y y --curve a/(t-3) --start a=1", 1, "line 5: the curve has no value"),
        ("fit data.csv --y y --curve a*t --start a=1 --weights 1/t", 1, "line 2: the rule"),
        ("fit data.csv --y y --x t --logistic", 1, "two different labels"),
        ("fit data.csv --y y --x t --logistic --degree 2", 1, "--degree conflicts"),
    ],
)
def test_invalid_input_raises_an_error_with_its_cause(run_command, command, status, message):
    assert message in run_command(command, status=status)


def test_a_long_fit_shows_progress(run_command, monkeypatch):
    shown = []
    monkeypatch.setattr(progress.Progress, "__exit__", lambda self, *_: shown.append(self.status))
    run_command(CURVE)
    assert shown == ["solving for 6 rows"]


@pytest.mark.parametrize("labels", [("no", "yes"), (0, 1), (0.1, 0.2), ("FALSE", "TRUE")])
@pytest.mark.parametrize("model", ["--y died --x dose", '"died ~ dose"'])
def test_logistic_fit_matches_statsmodels(run_command, labels, model):
    options = "--logistic --json --save m.json --residuals r.csv"
    found = json.loads(run_command(f"fit data.csv {model} {options}", format_trial(*labels)))
    theirs = sm.Logit(DIED, sm.add_constant(DOSES)).fit(disp=False)
    assert found["classes"] == list(labels)
    assert found["parameters"] == pytest.approx(theirs.params, rel=1e-9)
    assert found["deviance"] == pytest.approx(-2 * theirs.llf, rel=1e-9)
    header, row = csv.reader(run_command("predict m.json --at 7").splitlines())
    assert header[1:] == [
        f"probability of died = {labels[1]}",
        "95% low",
        "95% high",
        "died",
        "note",
    ]
    expected = theirs.get_prediction([1, 7])
    assert list(map(float, row[1:4])) == pytest.approx(
        [*expected.predicted, *expected.conf_int()[0]]
    )
    assert row[4] == str(labels[1])


def test_a_label_stays_text(run_command):
    run_command(
        'fit data.csv "died ~ dose + group" --logistic --save m.json --plot p.svg',
        format_trial("=A1", "b"),
    )
    assert ",'=A1," in run_command("predict m.json --at 1 a")


def test_separated_classes_need_a_ridge(run_command):
    table, command = "x,y\n1,a\n2,a\n3,b\n4,b\n", "fit data.csv --y y --x x --logistic"
    assert "separated" in run_command(command, table, status=1)
    assert "ridge: 1" in run_command(command + " --ridge 1", table)


@pytest.mark.parametrize(("blank", "scale"), [([], "log"), ([0], "symlog")])
def test_doses_get_a_logarithmic_axis(blank, scale):
    x = [*blank, *(10.0**power for power in range(-9, -3))]
    y = [dose / (dose + 1e-7) + step % 2 / 50 for step, dose in enumerate(x)]
    model = NonlinearRegression("a * x / (x + k)", {"a": 1, "k": 1e-6}).fit(x, y)
    axes = plot.fit(model, x, y, ax=Figure().add_subplot())
    assert axes.get_xscale() == scale
    across, heights = axes.lines[1].get_data()
    assert list(heights) == model.predict_list(across)
    assert np.diff(np.log10(across[across >= 1e-9])).max() < 0.05
    assert f"k={model.parameters[1]:.4g}" in axes.get_legend().get_title().get_text()
    assert plot.residuals(model, x, y, ax=Figure().add_subplot()).get_xscale() == scale
    line = LinearRegression().fit(x, y)
    assert plot.fit(line, x, y, ax=Figure().add_subplot()).get_xscale() == "linear"


@pytest.mark.parametrize("right_side", ["dose", "dose + group", "group", "dose + other"])
def test_logistic_fit_is_drawn_as_probabilities(right_side):
    data = {"dose": DOSES, "group": list(GROUPS), "died": DIED, "other": [3, 1, 2, 2, 1, 3, 3, 1]}
    data = {
        name: [*values, *values[1:], values[0]] if name == "died" else values * 2
        for name, values in data.items()
    }
    axes = plot.fit(
        regression.fit(f"died ~ {right_side}", data, logistic=True), data, ax=Figure().add_subplot()
    )
    assert axes.get_ylabel() == "probability of died = 1"
    assert (axes.dataLim.ymin, axes.dataLim.ymax) == (0, 1)


def test_format_2_files_match_a_new_fit():
    curve, classes = (
        regression.load(FIXTURES / "format_2" / f"{kind}.json") for kind in ("decay", "doses")
    )
    fresh = NonlinearRegression("a * exp(-k * t) + c", [1, 1, 1]).fit({"t": T}, Y)
    assert curve.prediction_interval(2.5) == pytest.approx(fresh.prediction_interval(2.5))
    fresh = LogisticRegression().fit(DOSES, DIED)
    assert classes.confidence_interval(2.5) == pytest.approx(fresh.confidence_interval(2.5))


@pytest.mark.parametrize("model", ["'y ~ I(x - pi)'", "--y y --curve 'a * (x - pi)' --start a=1"])
def test_a_column_named_pi_is_not_taken_for_the_constant(run_command, model):
    assert "a column pi" in run_command(
        f"fit data.csv {model}", "x,pi,y\n1,2,1\n2,1,3\n4,3,4\n", status=1
    )


def test_proportions_have_anova_residuals_and_plots(run_command, tmp_path):
    table = "dose,dead,n\n1,1,10\n2,4,10\n3,7,12\n4,9,10\n"
    command = 'fit data.csv "dead / n ~ dose" --logistic --weights n --anova'
    found = json.loads(run_command(f"{command} --json --residuals r.csv --plot fit.png", table))
    counts, design = [[1, 9], [4, 6], [7, 5], [9, 1]], sm.add_constant([1, 2, 3, 4])
    expected = sm.GLM(counts, design, sm.families.Binomial()).fit(tol=1e-13)
    statistic = expected.null_deviance - expected.deviance
    assert found["anova"]["dose"]["chi_squared"] == pytest.approx(statistic, rel=1e-8)
    rows = csv.DictReader((tmp_path / "r.csv").read_text().splitlines())
    leverages = [float(row["leverage"]) for row in rows]
    assert leverages == pytest.approx(expected.get_hat_matrix_diag(), rel=1e-7)
    assert "Analysis of deviance" in run_command(f"{command} --residuals logistic.svg", table)
    run_command(f"{command} --save m.json", table)
    assert run_command("predict m.json --at 2").startswith("dose,dead / n,95% low,95% high,note\n")
    run_command(f"{CURVE} --residuals curve.svg")
    assert "Pearson residual" in (tmp_path / "logistic.svg").read_text()
    assert "studentized residual" in (tmp_path / "curve.svg").read_text()
