"""The notation of R and statsmodels means what it means there, or is refused by name."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import regression
from regression import FormulaError, FormulaRegression, UndeterminedError, fit
from tests.regression.support import DATA, select_rows

FRAME = pd.DataFrame(DATA).assign(k=lambda frame: frame.z % 3)


@pytest.mark.parametrize(
    ("formula", "statsmodels_formula"),
    [
        ("y ~ .", "y ~ x + z + g + h + k"),
        ("log(y) ~ . - z - g + x:h", "np.log(y) ~ x + h + k + x:h"),
        ("y ~ .^2 - g:k", "y ~ (x + z + g + h + k)**2 - g:k"),
        ("y ~ factor(k) + x", "y ~ C(k) + x"),
        ("y ~ as.factor(k) * x", "y ~ C(k) * x"),
        ("np.log(y) ~ np.sqrt(x) + np.arctan(z) + np.sin(np.pi * x)", None),
        ("y ~ (x + z + g)^2", "y ~ (x + z + g)**2"),
        ("y ~ (x + z + h)**3", None),
        ("y ~ g / x", None),
        ("y ~ C(k) / g", None),
        ("y ~ (z + h) / x", None),
        ("y ~ I(z > 10) * x", None),
        ("y ~ I(z >= 10) - 1", None),
        ("y ~ I((z < 10) * x) + I(g == 'b')", None),
        ("y ~ exp(-I(g == 'a'))", "y ~ np.exp(-1.0 * (g == 'a'))"),
        ("y ~ poly(x, degree=3, raw=TRUE)", "y ~ x + I(x**2) + I(x**3)"),
        ('y ~ C(g, reference="b") * x', 'y ~ C(g, Treatment(reference="b")) * x'),
        ('y ~ C(g, Treatment(reference="c"))', None),
        ('y ~ relevel(factor(k), ref = "2")', "y ~ C(k, Treatment(2))"),
    ],
)
def test_notation_matches_statsmodels(formula, statsmodels_formula):
    model, expected = fit(formula, FRAME), smf.ols(statsmodels_formula or formula, FRAME).fit()
    order, expected_order = np.argsort(model.parameters), np.argsort(expected.params.to_numpy())
    for actual, values in (model.parameters, expected.params), (model.p_values, expected.pvalues):
        assert np.take(actual, order) == pytest.approx(values.to_numpy()[expected_order], rel=1e-8)
    assert model.predict(FRAME) == pytest.approx(expected.fittedvalues, rel=1e-8)


def test_dot_is_expanded_at_the_first_fit_and_saved_expanded(tmp_path):
    data = {"Load (kN)": DATA["x"], "w": DATA["z"], "y": DATA["y"]}
    model = FormulaRegression("y ~ .")
    with pytest.raises(UndeterminedError):
        model.fit({"a": [1], "y": [1]})
    model.partial_fit(data, weights="w").save(tmp_path / "model.json")
    assert model.formula == regression.load(tmp_path / "model.json").formula == "y ~ `Load (kN)`"
    assert model.fit(data | {"extra": DATA["z"]}).parameter_names == ["intercept", "Load (kN)"]
    scores = (regression.cross_validate(FormulaRegression(f), data) for f in ("y ~ .", "y ~ . + w"))
    assert next(scores) == next(scores)


def test_reference_level_may_first_occur_in_a_later_chunk():
    formula = 'y ~ C(g, reference="a")'
    model = FormulaRegression(formula).partial_fit(select_rows(DATA, range(40)))
    with pytest.raises(UndeterminedError, match="level 'a', which is in no row of g"):
        model.summary()
    model.partial_fit(select_rows(DATA, range(40, 60)))
    assert model.parameters == fit(formula, DATA).parameters
    assert fit('y ~ C(g, reference="c")', DATA).levels == {"g": ["c", "a", "b"]}


@pytest.mark.parametrize(
    ("term", "message"),
    [
        ("scale(x)", "no function 'scale'"),
        ("bs(x, df=4)", "no function 'bs'"),
        ("np.cumsum(x)", "no function 'np.cumsum'"),
        ("cut(x, breaks=c(1, 5))", "no function 'cut'"),
        ("C(g, Sum)", "C takes"),
        ("poly(x, 2, raw=FALSE)", "only raw powers"),
        ("relevel(factor(z), ref=2)", "in quotes"),
        ('factor(g, levels=c("b", "a"))', "reference="),
        ("I(!h)", "logical not"),
        ("I(h == TRUE)", 'write "True" in quotes'),
        ("x + (1 | g)", "random effects"),
        ("I(1 < x < 5)", "do not chain"),
    ],
)
def test_unsupported_notation_is_refused_without_advice_on_backticks(term, message):
    with pytest.raises(FormulaError, match=message) as caught:
        fit(f"y ~ {term}", DATA)
    assert "backtick" not in str(caught.value)


def test_comparison_with_an_unknown_level_is_refused():
    with pytest.raises(UndeterminedError, match="level 'A', which is in no row of g"):
        fit('y ~ I((g != "A") * x)', DATA)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_comparison_uses_the_format_of_its_column(dtype):
    x = np.array([0.1, 0.3, 0.5, 0.7], dtype)
    for comparison, expected in ("x > 0.3", x > 0.3), ("x == 0.3", x == 0.3), ("x < 1e300", 1):
        assert fit(f"I({comparison}) ~ 1", {"x": x}).parameters == [np.mean(expected)]


@pytest.mark.parametrize("terms", ["I(x > 3) + g", 'I(g == "a") + x'])
def test_comparison_can_be_drawn(terms):
    axes = regression.plot.fit(fit(f"y ~ {terms}", DATA), DATA)
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["a", "b", "c"]
