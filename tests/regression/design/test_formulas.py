"""Formulas: what they mean, the data that they take, and what they refuse."""

import datetime
import math
import pickle
import random
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import pairwise

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import regression
from regression import (
    DataError,
    FormulaError,
    FormulaRegression,
    LinearRegression,
    PolynomialRegression,
    RegressionError,
    UndefinedError,
    UndeterminedError,
    fit,
)
from tests.regression.support import (
    DATA,
    FIXTURES,
    generate_table,
    select_rows,
    solve_exactly,
)
from tests.support import ROOT


@pytest.mark.parametrize(
    ("terms", "names"),
    [
        ("1", "intercept"),
        ("x + z - 1", "x z"),
        ("0 + g + h", "g[a] g[b] g[c] h[True]"),
        ("x:z + x", "intercept x x:z"),
        ("(x + z):h", "intercept x:h[False] x:h[True] z:h[False] z:h[True]"),
        ("x * z * h - x:z:h - z:x", "intercept x z h[True] x:h[True] z:h[True]"),
        ("x + poly(x, 3)", "intercept x x^2 x^3"),
        ("poly(x, 2) + x:h", "intercept x x^2 x:h[True]"),
        ("x**2 + I(z^3) + log(x)^2 + z^-1", "intercept x^2 z^3 log(x)^2 z^-1"),
    ],
)
def test_formula_expands_to_expected_columns(terms, names):
    assert fit(f"y ~ {terms}", DATA).parameter_names == names.split()


def test_the_fit_is_that_of_its_columns():
    model = fit("log(y) ~ g * x + sin(2 * pi * x) + I(x / z)", DATA)
    design = [
        [1, g == "b", g == "c", x, math.sin(2 * math.pi * x), x / z, x * (g == "b"), x * (g == "c")]
        for x, z, g in zip(DATA["x"], DATA["z"], DATA["g"])
    ]
    expected = solve_exactly(design, list(map(math.log, DATA["y"])))
    assert model.parameters == list(map(float, expected))
    assert "Predictions are of log(y), not of y." in model.summary()
    assert "The levels of g are compared with a." in model.summary()


def test_powers_and_differences_are_exact():
    years = {"t": list(range(1990, 2020)), "y": DATA["y"][:30]}
    expected = PolynomialRegression(7).fit(years["t"], years["y"]).parameters
    assert fit("y ~ poly(t, 7)", years).parameters == expected
    stamps = {"t": [Decimal(f"1700000000000000.{n}") for n in range(3)], "y": [1, 2, 3]}
    assert fit("y ~ I(t - 1700000000000000)", stamps).parameters == pytest.approx([1, 10])


@pytest.mark.parametrize("levels", ["bca", [f"n{level}" for level in range(30)]])
def test_neither_order_nor_split_changes_a_bit(levels, tmp_path):
    data, text = generate_table(150, levels), "log(y) ~ x * g + C(h)"
    data["x"][3] = data["g"][149] = None
    whole, rng = fit(text, data), random.Random(1)
    for order in list(range(150)), rng.sample(range(150), 150):
        cuts = [0, 3, 4, *sorted(rng.sample(range(5, 150), 4)), 150]
        chunks = [select_rows(data, order[a:b]) for a, b in pairwise(cuts)]
        streamed = FormulaRegression(text).partial_fit(chunks[0])
        for chunk in chunks[1:]:
            streamed.save(tmp_path / "model.json")
            streamed = regression.load(tmp_path / "model.json").partial_fit(chunk)
        parts = [pickle.loads(pickle.dumps(FormulaRegression(text).partial_fit(c))) for c in chunks]
        for model in streamed, reduce(FormulaRegression.merge, reversed(parts)):
            assert (model.parameters, model.p_values) == (whole.parameters, whole.p_values)
            assert (model.summary(), model.skipped) == (whole.summary(), 2)


def test_merging_needs_the_same_formula():
    model = fit("y ~ x + g", DATA)
    assert model.merge(fit("y~x+`g`", DATA)).rows == 120
    with pytest.raises(RegressionError, match="formulas differ"):
        model.merge(fit("y ~ x * g", DATA))


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_frames_skip_missing_values_and_read_dates(frame):
    days = [datetime.date(2024, 1, 1) + datetime.timedelta(z) for z in DATA["z"]]
    data = {name: [*column, None, column[0]] for name, column in {**DATA, "z": days}.items()}
    data["y"][-2:], data["unused"] = [1.0, math.nan], [None] * 62
    model = fit("y ~ x + z + g + h", frame(data))
    expected = fit("y ~ x + z + g + h", {**DATA, "z": [19723 + z for z in DATA["z"]]})
    assert (model.parameters, model.skipped, model.date_columns) == (expected.parameters, 2, ["z"])
    assert model.diagnostics(frame(data)).rows == list(range(60))


def test_every_kind_of_time_counts_as_days():
    times = pd.date_range("1970-01-02", periods=3, freq="12h")
    zoned = times.tz_localize("UTC").tz_convert("Asia/Tokyo")
    spans = times - pd.Timestamp(0)
    for column in times, times.to_numpy(), zoned, pl.Series(times), spans, spans.to_numpy():
        assert fit("y ~ t", {"t": column, "y": [3, 4, 5]}).parameters == [1, 2]


def test_levels_are_sorted_unless_a_categorical_orders_them():
    order = ["c", "unused", "a", "b"]
    for column in (
        pd.Categorical(DATA["g"], order),
        pl.Series(DATA["g"], dtype=pl.Enum(order)),
        pa.array(pd.Categorical(DATA["g"], order, ordered=True)),
    ):
        model = fit("y ~ g", {**DATA, "g": column})
        assert model.levels == fit("y ~ g", DATA).merge(model).levels == {"g": ["c", "a", "b"]}
    with pytest.raises(DataError, match="in two ways"):
        model.partial_fit({**DATA, "g": pd.Categorical(DATA["g"], ["c", "b", "a"])})
    model = fit("y ~ C(dose)", {"dose": [10, 2.0, Decimal("2.00"), 0.1], "y": [1, 2, 4, 5]})
    assert model.levels == {"dose": ["0.1", "2", "10"]}
    assert model.predict({"dose": [2, "10", np.float32(0.1)]}) == [3, 1, 5]


def test_levels_that_differ_only_in_case_need_c():
    assert fit("y ~ C(g)", generate_table(levels=["AA", "Aa", "aa"])).levels == {
        "g": ["AA", "Aa", "aa"]
    }


def test_backticks_quote_any_name(tmp_path):
    data = {"Load\n(kN)": DATA["x"], "pi": DATA["z"], "yield": DATA["y"]}
    fit("yield ~ `Load\n(kN)` + log(`pi`)", data).save(tmp_path / "model.json")
    expected = fit("y ~ x + log(z)", DATA).predict(DATA)
    assert regression.load(tmp_path / "model.json").predict(data) == expected
    with pytest.raises(FormulaError, match="the data have a column pi"):
        fit("yield ~ I(pi * `Load\n(kN)`)", data)


def test_each_form_of_a_sample_gives_the_same_prediction():
    model, frame = fit("y ~ x * g", DATA), pd.DataFrame(DATA)
    expected = model.predict(DATA)
    for sample in frame.iloc[0], next(frame.itertuples()), frame.to_dict("records")[0]:
        assert model.predict(sample) == expected[0]
    assert model.predict(frame.to_dict("records")) == expected
    line = fit("y ~ log(x)", DATA)
    assert line.predict(2) == line.predict([2])[0] == line.predict({"x": 2})
    assert line.inverse_predict(line.predict(2)).x == pytest.approx(2)
    assert fit("y ~ 1", DATA).predict(DATA) == [float(sum(map(Fraction, DATA["y"])) / 60)] * 60
    with pytest.raises(UndefinedError, match="no category"):
        model.inverse_predict(3)


def test_weights_may_be_a_column_or_a_rule():
    expected = LinearRegression().fit(DATA["x"], DATA["y"], DATA["z"]).summary().table
    assert fit("y ~ x", DATA, weights="z").summary().table == expected
    assert FormulaRegression("y ~ x").fit(DATA, "z").summary().table == expected
    with pytest.raises(DataError, match="pass it as weights="):  # it might be scikit-learn's y
        FormulaRegression("y ~ x").fit(DATA, DATA["z"])
    ruled = fit("y ~ x + g", DATA, weights="1/x^2")
    assert (ruled.weight_rule, ruled.partial_fit(DATA).needs_weight) == ("1/x^2", False)
    absent = fit("y ~ g", DATA, weights=[g != "a" for g in DATA["g"]])
    assert (absent.levels, absent.skipped) == ({"g": ["b", "c"]}, 0)


def replace_value(name, row, value):
    return {
        **DATA,
        "y": [None, *DATA["y"][1:]],
        name: [*DATA[name][:row], value, *DATA[name][row + 1 :]],
    }


@pytest.mark.parametrize(
    ("text", "data", "message"),
    [
        ("y ~ log(x)", replace_value("x", 7, -1), r"row 7, log\(x\) has no value at x = -1"),
        ("log(z) ~ y", replace_value("z", 7, 0), r"row 7, log\(z\) has no value at z = 0"),
        ("y ~ I(x / z)", replace_value("z", 7, 0), "row 7, .* no value at x = .*, z = 0"),
        ("y ~ exp(x)", replace_value("x", 7, 1e5), "row 7, .* too large"),
        ("y ~ x", replace_value("x", 7, "n/a"), "'x' mixes words and numbers: 'n/a' in row 7"),
        ("y ~ x", {"x": ["1.5", "2", "?"], "y": [1, 2, 3]}, r"'\?' in row 2.*write C\(x\)"),
        ("y ~ x", {"x": ["1.5", "2", "4"], "y": [1, 2, 3]}, "numbers or dates as text"),
        ("y ~ x", replace_value("x", 7, math.inf), "x in row 7 is infinite"),
        ("y ~ g", replace_value("g", 7, "B "), r"both 'B ' and 'b'.*write C\(g\)"),
        ("y ~ x * g", replace_value("g", 7, "B2"), "x has a single value where g = 'B2'"),
        ("y ~ log(g)", DATA, "g in row 0 is text"),
        ("g ~ x", DATA, "g in row 0 is text"),
        ("y ~ g * h", {**DATA, "h": [g == "a" or h for g, h in zip(DATA["g"], DATA["h"])]},
         "no row has g = 'a' and h = 'False'"),
        ("y ~ x + g", generate_table(3000, [f"id{n}" for n in range(3000)]),
         "'g' has more than 500"),
        ("y ~ x + g", generate_table(60, [f"id{n}" for n in range(60)]),
         "g has 60 levels in 60 rows"),
        ("y ~ x + g", generate_table(levels="a"), "g is 'a' in every row"),
        ("y ~ g * C(z)", generate_table(300, [f"n{n}" for n in range(99)]),
         r"g:C\(z\), the formula exceeds"),
        ("y ~ x + I(2 * x)", DATA, "collinear"),
        ("y ~ x", {"x": [None], "y": [1]}, "1 have a missing value"),
        ("y ~ x", {"x": [1, 2], "y": [1]}, "lengths differ"),
        ("y ~ x", [[1, 2]], "named columns"),
    ],
)  # fmt: skip
def test_invalid_data_raise_an_error_with_the_cause(text, data, message):
    with pytest.raises(DataError, match=message):
        fit(text, data)


def test_bad_later_rows_change_nothing():
    model = fit("y ~ x + g", DATA)
    before = model.summary()
    with pytest.raises(DataError, match="'x' holds numbers in some rows, but levels such as 'n/a'"):
        model.partial_fit({"x": ["n/a"], "g": ["a"], "y": [1]})
    with pytest.raises(DataError, match=r"row 1, g is 'd', a level .* They are 'a', 'b', 'c'"):
        model.predict({"x": [1, 2], "g": ["a", "d"]})
    with pytest.raises(DataError, match="g is 'd', a level that was not"):
        model.evaluate({"x": [1], "g": ["d"], "y": [1]})
    with pytest.raises(DataError, match="x is missing"):
        model.predict({"x": None, "g": "a"})
    assert model.summary() == before


def test_a_pair_of_levels_may_come_last_or_never(tmp_path):
    model = FormulaRegression("y ~ g * h")
    for g, h in ("a", "u"), ("b", "v"), ("a", "v"):
        model.partial_fit({"g": [g], "h": [h], "y": [1]}).save(tmp_path / "model.json")
    model = regression.load(tmp_path / "model.json")
    with pytest.raises(UndeterminedError, match="no row has g = 'b' and h = 'u'"):
        model.summary()
    assert model.partial_fit({"g": ["b"], "h": ["u"], "y": [3]}).parameters == [1, 2, 0, -2]


@pytest.mark.parametrize(
    ("text", "problem", "place"),
    [
        ("y ~ x + zz", "no column 'zz'; did you mean 'z'", 8),
        ("log(Y) ~ x", "did you mean 'y'", 4),
        ("y ~ x +", "expected a name", 7),
        ("y ~ x z", "backticks", 6),
        ("y = x", "unexpected '='", 2),
        ("y + x", "and a ~", 0),
        ("y ~ x ~ z", "unexpected '~'", 6),
        ("y ~ x > z", r"inside I\(\)", 6),
        ("y ~ x - z", "no such term", 8),
        ("y ~ 2 * x", "a number is no term", 4),
        ("y ~ (x + z)^0.5", "integer order", 11),
        ("y ~ polly(x, 2)", "did you mean 'poly'", 4),
        ("y ~ poly(x, 51)", "degree from 1 to 50", 4),
        ("y ~ C(x + z)", "one column", 4),
        ("y ~ x + y", "both sides", 8),
        ("y ~ 0", "nothing to fit", 4),
        ("y ~ I(exec(x))", "no function 'exec'", 6),
    ],
)
def test_error_marks_its_position(text, problem, place):
    with pytest.raises(FormulaError, match=problem) as caught:
        fit(text, DATA)
    assert str(caught.value).splitlines()[-2:] == ["    " + text, " " * (4 + place) + "^"]


def test_a_formula_cannot_grow_without_limit():
    wide = "(" + " + ".join(f"x{n}" for n in range(40)) + ")"
    for terms in "*".join("abcdefghijklmnopqrstuvwx"), f"{wide}:{wide}":
        with pytest.raises(FormulaError, match="exceeds the limit"):
            FormulaRegression(f"y ~ {terms}")


WORDS = """x z g h y pi C I poly log exp sqrt np.log factor scale Treatment reference raw
TRUE 'a' "b" . `x` `a b` 0 1 2 3 0.5 1e308 1e-9999 99999999999"""
MARKS = [*"+-*/^:(),~`'[.=\\\0\né²", "**", " ", "<", "==", ">=", "%in%", "|", '"']


def generate_formula(rng):
    """A well-formed formula, and then a few slips."""

    def part(depth):
        if depth == 0 or rng.random() < 0.3:
            return rng.choice(WORDS.split()[: rng.choice([2, 4, 4, 99])])
        shape = rng.choice(
            ["{} + {}", "{} * {}", "{}:{}", "{} - {}", "({})", "log({})", "I({} / {})", "C({})",
             "poly({}, 2)", "{}^2", "I({}^{})", "exp(-{})", "{} / {}", "({} + {})^2", ". - {}",
             "I({} > {})", "I({} == 'a')", "C({}, reference='b')", "poly({}, degree=2, raw=T)"]
        )  # fmt: skip
        return shape.format(part(depth - 1), part(depth - 1))

    text = f"{rng.choice(['y', 'log(y)', part(1)])} ~ {part(3)}"
    for _ in range(rng.choice([0, 0, 1, 3])):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice([*MARKS, *WORDS.split(), ""]) + text[at + rng.randrange(3) :]
    return text


def test_only_our_errors_come_out_of_random_formulas(count=2000, seed=0):
    rng, data, fitted = random.Random(seed), generate_table(18), 0
    for _ in range(count):
        text = generate_formula(rng)
        try:
            model = fit(text, data)
            assert FormulaRegression(model.formula).fit(data).predict(data) == model.predict(data)
            fitted += 1
        except RegressionError:
            pass
        except Exception as error:
            pytest.fail(f"{text!r}: {error!r}")
    assert fitted > count / 20


def test_formulas_and_checks_load_on_first_use():
    script = "import sys, regression; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    loaded = {name.rpartition(".")[2] for name in done.stdout.split()}
    assert "linear" in loaded
    assert not loaded & {"formula", "anova", "robust", "diagnostics", "sklearn"}


def test_a_saved_formula_of_format_2_opens():
    """Its rows lie on 1 + 2 (x - 1), and 3 higher for the level a."""
    model = regression.load(FIXTURES / "format_2" / "declared_levels.json")
    assert (model.parameters, model.levels, model.skipped) == ([1, 2, 3], {"g": ["b", "a"]}, 1)
    assert model.partial_fit({"x": [0], "g": ["c"], "y": [6]}).parameters == [1, 2, 3, 7]


@pytest.mark.parametrize(
    "right_side",
    [
        "sin(2 * pi * t)",
        "sin(pi * t) + cos(pi * t)",
        "sin(2 * pi * t / 12) + sin(2 * pi * 13 * t / 12)",
        "log(a) + log(b) + log(a * b)",
        "I(a - b) + gap",
    ],
)
def test_arithmetic_that_magnifies_rounding_is_not_fitted(right_side):
    rng = random.Random(1)
    a, b = ([rng.randrange(1000) for _ in range(40)] for _ in range(2))
    data = {"t": range(40), "y": [rng.random() for _ in a]}
    data |= {"a": [1 + v / 1e6 for v in a], "b": [1 + v / 1e6 for v in b]}
    data["gap"] = [(u - v) / 1e6 for u, v in zip(a, b)]
    streamed = FormulaRegression(f"y ~ {right_side}")
    for row in range(40):
        streamed.partial_fit({name: [column[row]] for name, column in data.items()})
    for result in lambda: fit(streamed.formula, data), lambda: streamed.parameters:
        with pytest.raises(UndeterminedError, match="within the rounding"):
            result()


def test_a_few_rows_of_pure_rounding_do_not_cost_the_fit():
    t = [Fraction(month, 12) for month in range(24_000, 24_036)]
    stamps = [1_700_000_000 * 10**9 + step for step in range(36)]
    y = [3 * math.sin(2 * math.pi * step / 12) + 2 * step for step in range(36)]
    model = fit("y ~ sin(2 * pi * t) + I(ns - 1.7e18)", {"t": t, "ns": stamps, "y": y})
    assert model.parameters == pytest.approx([0, 3, 2], abs=1e-9)


def test_too_few_rows_are_refused_before_any_sums(monkeypatch):
    monkeypatch.delattr("regression.models.linear.accumulate_moments")
    with pytest.raises(UndeterminedError, match="3 cannot determine 961"):
        fit("y ~ poly(x, 30) * poly(z, 30)", {"x": [1, 2, 3], "y": [1, 0, 2], "z": [4, 1, 2]})


def test_later_rows_do_not_lose_their_weights_in_silence():
    data = {"x": [1, 2, 3, 4], "y": [1, 3, 2, 5], "w": [1, 2, 3, 4]}
    model = regression.fit("y ~ x", data, weights="w")
    with pytest.raises(regression.DataError, match="weights="):
        model.partial_fit(data)
    assert model.partial_fit(data, weights="w").rows == 8


@pytest.mark.skipif(np.finfo(np.longdouble).maxexp <= 1024, reason="longdouble is float64")
def test_long_double_below_the_float_range_is_data():
    x = [np.longdouble("1e-400"), *map(np.longdouble, [1, 2, 3, 5])]
    assert fit("y ~ x", {"x": x, "y": [1, 2, 3, 4, 6]}).parameters == pytest.approx([1, 1])
