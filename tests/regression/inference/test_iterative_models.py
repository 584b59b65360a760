"""Comparisons, diagnostics and cross-validation of logistic and nonlinear fits."""

import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from matplotlib.figure import Figure
from scipy import optimize, stats

import regression
from regression import (
    DataError,
    LinearRegression,
    LogisticFormulaRegression,
    LogisticRegression,
    NonlinearRegression,
    RegressionError,
    UndeterminedError,
    compare,
    cross_validate,
    fit,
    plot,
)
from regression.inference.distributions import compute_chi_squared_tail

RNG = np.random.default_rng(5)
FRAME = pd.DataFrame({"x": RNG.uniform(0, 5, 90), "z": RNG.normal(size=90), "g": list("abc") * 30})
FRAME["n"] = RNG.integers(1, 15, 90)
FRAME["events"] = RNG.binomial(FRAME.n, 1 / (1 + np.exp(2 - FRAME.x + (FRAME.g == "b"))))
FRAME["share"] = FRAME.events / FRAME.n
FRAME["label"] = (RNG.random(90) < FRAME.share).astype(int)
X = FRAME.x.to_numpy()
Y = 4 * np.exp(-0.8 * X) + 0.2 + RNG.normal(0, 0.2, 90)


def fit_glm(terms, has_proportions):
    left = "events + I(n - events)" if has_proportions else "label"
    model = smf.glm(f"{left} ~ {terms}", FRAME, family=sm.families.Binomial())
    return model.fit(tol=1e-13, tol_criterion="params")


def fit_logistic(terms, has_proportions):
    left, weights = ("share", "n") if has_proportions else ("label", None)
    return fit(f"{left} ~ {terms}", FRAME, weights=weights, logistic=True)


def fit_scipy_curve(count, x=X, y=Y):
    """Return the parameters, residuals and Jacobian of a * exp(-k * x), plus c for three."""

    def compute_residuals(p):
        return y - p[0] * np.exp(-p[1] * x) - sum(p[2:])

    def compute_jacobian(p):
        decay = np.exp(-p[1] * x)
        return np.column_stack([decay, -p[0] * x * decay, np.ones(len(x))])[:, :count]

    start = optimize.least_squares(compute_residuals, np.ones(count)).x
    p = optimize.root(lambda p: compute_jacobian(p).T @ compute_residuals(p), start, tol=1e-14).x
    return p, compute_residuals(p), compute_jacobian(p)


def create_curve(count):
    return NonlinearRegression("a * exp(-k * x)" + " + c" * (count == 3), [1] * count)


@pytest.mark.parametrize("df", [1, 2, 3, 10, 51, 999])
def test_chi_squared_tail_matches_scipy(df):
    for statistic in 0, 1e-9, 0.5, df, 2 * df, df + 1000:
        expected = stats.chi2.sf(statistic, df)
        assert compute_chi_squared_tail(statistic, df) == pytest.approx(expected, 1e-10, 0)


def test_proportions_match_statsmodels():
    model, expected = fit_logistic("g + x", True), fit_glm("g + x", True)
    assert model.parameters == pytest.approx(expected.params, rel=1e-8)
    assert model.standard_errors == pytest.approx(expected.bse, rel=1e-8)
    assert [model.deviance, model.null_deviance, model.aic, model.bic] == pytest.approx(
        [expected.deviance, expected.null_deviance, expected.aic, expected.bic_llf], rel=1e-8
    )
    ratio = fit("events / n ~ g + x", FRAME, weights="n", logistic=True)
    assert ratio.parameters == model.parameters


def test_proportions_need_counts_and_a_range_of_0_to_1():
    for y, weights in ([0.1, 0.5, 0.7], None), ([10, 50, 70], [10] * 3):
        with pytest.raises(DataError, match="need their trial counts"):
            LogisticRegression().fit([1, 2, 3], y, weights)
    with pytest.raises(UndeterminedError, match="separated"):
        LogisticRegression().fit([1, 2, 3], [0, 0.5, 1], [10] * 3)
    saturated = LogisticRegression().fit([0, 1], [Fraction(1, 4), 0.5], [8, 10])
    assert [*saturated.odds_ratios, saturated.deviance] == pytest.approx([1 / 3, 3, 0], abs=1e-12)


@pytest.mark.parametrize("has_proportions", [False, True])
def test_likelihood_ratio_tests_match_statsmodels(has_proportions):
    def compute_test(smaller, larger):
        small, large = (fit_glm(terms, has_proportions) for terms in (smaller, larger))
        statistic, df = 2 * (large.llf - small.llf), small.df_resid - large.df_resid
        return pytest.approx((statistic, df, stats.chi2.sf(statistic, df)), rel=1e-8)

    larger = fit_logistic("x * g + z", has_proportions)
    test = compare(fit_logistic("x", has_proportions), larger)
    assert tuple(test) == compute_test("x", "x * g + z")
    assert "Likelihood-ratio test" in test.summary()
    assert dict(larger.anova()) == {
        "x": compute_test("g + z", "x + g + z"),
        "g": compute_test("x + z", "x + g + z"),
        "z": compute_test("x * g", "x * g + z"),
        "x:g": compute_test("x + g + z", "x * g + z"),
    }
    no_intercept = fit_logistic("x - 1", has_proportions)
    assert no_intercept.anova()["x"].chi_squared == pytest.approx(
        no_intercept.null_deviance - no_intercept.deviance
    )


def test_only_the_model_in_memory_keeps_its_rows():
    x, y = X.tolist(), FRAME.label.tolist()
    model = LogisticRegression().fit(x, y)
    restored, expected = pickle.loads(pickle.dumps(model)), dict(model.anova())
    with pytest.raises(DataError, match="pass the fitted data"):
        restored.anova()
    assert dict(restored.anova(x, y)) == expected
    x.reverse()
    assert dict(model.anova()) == expected
    with pytest.raises(DataError, match="not the rows"):
        restored.anova(x, y)


@pytest.mark.parametrize("has_proportions", [False, True])
def test_logistic_diagnostics_match_statsmodels(has_proportions):
    expected = fit_glm("x + g", has_proportions)
    model, influence = fit_logistic("x + g", has_proportions), expected.get_influence()
    found = model.diagnostics(FRAME, weights="n" if has_proportions else None)
    assert found.fitted == pytest.approx(expected.fittedvalues, rel=1e-8)
    assert found.weighted_residuals == pytest.approx(expected.resid_pearson, rel=1e-8)
    assert found.leverage == pytest.approx(influence.hat_matrix_diag, rel=1e-8)
    assert found.studentized_residuals == pytest.approx(influence.resid_studentized, rel=1e-8)
    assert found.cooks_distance == pytest.approx(influence.cooks_distance[0], rel=1e-8)


def test_curve_diagnostics_are_those_of_the_linearization():
    _, residuals, J = fit_scipy_curve(3)
    expected = sm.OLS(residuals, J).fit().get_influence()
    model = create_curve(3).fit(X, Y)
    found = model.diagnostics(X, Y)
    assert found.leverage == pytest.approx(expected.hat_matrix_diag, rel=1e-8)
    assert found.studentized_residuals == pytest.approx(expected.resid_studentized_external, 1e-8)
    assert found.cooks_distance == pytest.approx(expected.cooks_distance[0], rel=1e-8)
    assert len(plot.diagnostics(model, X, Y)) == 4
    with pytest.raises(DataError, match="not the rows"):
        model.diagnostics(X, Y[::-1])


def test_curve_f_test_matches_scipy():
    small, large = (np.sum(fit_scipy_curve(count)[1] ** 2) for count in (2, 3))
    statistic = (small - large) / (large / 87)
    test = compare(create_curve(2).fit(X, Y), larger := create_curve(3).fit(X, Y))
    assert tuple(test) == pytest.approx(
        (small - large, 1, statistic, stats.f.sf(statistic, 1, 87)), 1e-8
    )
    assert "Nesting cannot be proved" in test.summary()
    assert compare(fit("y ~ 1", {"y": Y}), larger).degrees_of_freedom == 2
    with pytest.raises(RegressionError, match="larger residual sum of squares"):
        compare(create_curve(2).fit(X, Y), regression.PolynomialRegression(2).fit(X, Y))


def test_compare_refuses_other_rows_for_every_model():
    first, second = FRAME.index[FRAME.label == 1][:2]  # so the counts of both classes agree
    labels = FRAME.label
    for smaller, larger in (
        (fit("label ~ x", FRAME.drop(first), logistic=True),
         fit("label ~ x + z", FRAME.drop(second), logistic=True)),
        (LogisticRegression().fit(X, labels), fit_logistic("x + z", True)),
        (create_curve(2).fit(X, Y), create_curve(3).fit(X, Y + 1)),
        (create_curve(2).fit(X, Y), create_curve(3).fit(X + 1, Y)),
        (create_curve(2).fit(X, Y), create_curve(3).fit(X, Y, [2] * 90)),
        (fit("z ~ x", FRAME), fit("z ~ x + g", FRAME.assign(x=X[::-1]))),
    ):  # fmt: skip
        with pytest.raises(DataError, match="same rows"):
            compare(smaller, larger)
    with pytest.raises(RegressionError, match="another logistic fit"):
        compare(LinearRegression().fit(X, labels), fit_logistic("x + z", False))
    with pytest.raises(RegressionError, match="not nested"):
        compare(fit_logistic("x", False), fit_logistic("z + g", False))


def test_leave_one_out_errors_match_refits_by_the_peers():
    rows, x, y = FRAME[:20], X[:20], Y[:20]
    curve_errors, logistic_errors = [], []
    for row in range(20):
        (a, k), _, _ = fit_scipy_curve(2, np.delete(x, row), np.delete(y, row))
        curve_errors.append((y[row] - a * np.exp(-k * x[row])) ** 2)
        others, family = rows.drop(row), sm.families.Binomial()
        glm = smf.glm("share ~ x", others, family=family, var_weights=others.n).fit(tol=1e-13)
        logistic_errors.append((rows.share[row] - glm.predict(rows)[row]) ** 2)
    found = cross_validate(create_curve(2), x, y, 20)
    assert sorted(found.fold_errors) == pytest.approx(sorted(curve_errors), rel=1e-8)
    model = LogisticFormulaRegression("share ~ .")
    found = cross_validate(model, rows[["x", "n", "share"]], folds=20, weights="n")
    expected = np.average(logistic_errors, weights=rows.n)
    assert (found.mean_squared_error, model.rows) == (pytest.approx(expected, rel=1e-8), 0)
    with pytest.raises(UndeterminedError, match="with one fold held out"):
        cross_validate(LogisticRegression(ridge=1), range(6), [0, 0, 1, 0, 0, 0], 3)


@pytest.mark.parametrize(
    ("x", "y", "counts"),
    [
        ([1, 2, 3], [0.1, 0.5, 0.75], [10, 10, 4]),
        ([1, 2, 3] * 2, [1] * 3 + [0] * 3, [1, 5, 3, 9, 5, 1]),
    ],
)
def test_plot_shows_observed_proportions(x, y, counts):
    model = LogisticRegression().fit(x, y, counts)
    axes = plot.fit(model, x, y, weights=counts, ax=Figure().add_subplot())
    assert list(axes.lines[0].get_ydata()) == pytest.approx([0.1, 0.5, 0.75])
