"""Every figure of a formula fit, beside statsmodels on the data sets that it bundles."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import durbin_watson

import regression

CASES = [
    ("grunfeld", "log(invest) ~ log(value) * firm + capital"),
    ("grunfeld", "invest ~ firm + capital:firm - 1"),
    ("grunfeld", "invest ~ C(year) + value"),
    ("stackloss", "STACKLOSS ~ AIRFLOW * WATERTEMP + ACIDCONC"),
    ("statecrime", "murder ~ poverty + I(poverty**2) + sqrt(urban) + I(violent / single)"),
    ("anes96", "age ~ C(vote) * C(PID) + logpopul"),
    ("anes96", "TVnews ~ C(vote):C(PID) + age:C(vote)"),
    ("engel", "foodexp ~ income - 1"),
    ("sunspots", "SUNACTIVITY ~ sin(YEAR * 0.57) + cos(YEAR * 0.57)"),
]
FUNCTIONS = {"log": np.log, "sqrt": np.sqrt, "sin": np.sin, "cos": np.cos}


def close(expected):
    return pytest.approx(np.asarray(expected, float), rel=1e-9, abs=0)


def key(name):
    """A label in either spelling."""
    for old, new in ("C(", ""), (")[", "["), ("[T.", "["), (".0]", "]"), (" ** ", "^"):
        name = name.replace(old, new)
    name = name.replace("I(poverty^2)", "poverty^2").replace("Intercept", "intercept")
    return frozenset(name.split(":"))


class Fits:
    def __init__(self, name, formula):
        self.data = getattr(sm.datasets, name).load_pandas().data
        self.model = regression.fit(formula, self.data)
        self.peer = smf.ols(formula, self.data, eval_env=FUNCTIONS).fit()
        names = list(map(key, self.peer.params.index))
        self.order = [names.index(key(name)) for name in self.model.parameter_names]
        assert len(self.order) == len(names)

    def ordered(self, values):
        return close(np.asarray(values)[self.order])


@pytest.fixture(scope="module", params=CASES, ids=lambda case: case[1])
def fits(request):
    return Fits(*request.param)


def test_fit_matches_statsmodels(fits):
    model, peer = fits.model, fits.peer
    assert model.parameters == fits.ordered(peer.params)
    assert model.standard_errors == fits.ordered(peer.bse)
    assert model.t_values == fits.ordered(peer.tvalues)
    assert model.p_values == fits.ordered(peer.pvalues)
    assert np.array(model.parameter_intervals()) == fits.ordered(peer.conf_int())
    covariance = peer.cov_params().to_numpy()[np.ix_(fits.order, fits.order)]
    errors = np.outer(model.standard_errors, model.standard_errors)  # some covariances are 0
    assert np.array(model.parameter_covariance) / errors == pytest.approx(
        covariance / errors, abs=1e-9
    )
    ours = "r_squared adjusted_r_squared f_statistic f_p_value aic bic residual_sum_of_squares"
    theirs = "rsquared rsquared_adj fvalue f_pvalue aic bic ssr"
    for own, other in zip(ours.split(), theirs.split()):
        assert getattr(model, own) == close(getattr(peer, other)), own
    new = fits.data[::7]
    prediction = peer.get_prediction(new)
    assert model.predict(new) == close(prediction.predicted_mean)
    assert np.array(model.confidence_intervals(new)) == close(prediction.conf_int())
    assert np.array(model.prediction_intervals(new)) == close(prediction.conf_int(obs=True))


def test_variance_inflation_matches_statsmodels(fits):
    X = fits.peer.model.exog
    if fits.model.fit_intercept:
        expected = [variance_inflation_factor(X, index) for index in fits.order[1:]]
    else:
        others = [np.delete(X, index, axis=1) for index in fits.order]
        expected = [
            1 / (1 - sm.OLS(X[:, index], rest).fit().rsquared) if rest.size else 1
            for index, rest in zip(fits.order, others)
        ]
    assert fits.model.variance_inflation == close(expected)


def test_anova_matches_statsmodels(fits):
    table = sm.stats.anova_lm(fits.peer, typ=2)
    expected = {key(name): row for name, row in table[:-1].iterrows()}
    tests = fits.model.anova()
    assert len(tests) == len(expected)
    for name, test in tests.items():
        assert list(test) == close(expected[key(name)][["sum_sq", "df", "F", "PR(>F)"]])


def test_diagnostics_match_statsmodels(fits):
    found, influence = fits.model.diagnostics(fits.data), fits.peer.get_influence()
    assert found.leverage == close(influence.hat_matrix_diag)
    assert found.cooks_distance == close(influence.cooks_distance[0])
    assert found.durbin_watson == close(durbin_watson(fits.peer.resid))
    if len(fits.data) < 250:  # statsmodels fits again without each row
        assert found.studentized_residuals == close(influence.resid_studentized_external)


@pytest.mark.parametrize(("kind", "lags"), [("HC1", None), ("HC3", None), ("HAC", 3)])
def test_robust_errors_match_statsmodels(fits, kind, lags):
    found = fits.model.robust(fits.data, kind=kind, lags=lags)
    peer = fits.peer.get_robustcov_results(kind, **({"maxlags": lags} if lags else {}))
    assert found.standard_errors == fits.ordered(peer.bse)
    assert found.p_values == fits.ordered(peer.pvalues)
    assert np.array(found.parameter_intervals(0.9)) == fits.ordered(peer.conf_int(0.1))


@pytest.mark.parametrize("weights", ["1/value^2", "capital"])
def test_weighted_diagnostics_match_statsmodels(weights):
    data = sm.datasets.grunfeld.load_pandas().data
    listed = data.capital if weights == "capital" else data.value**-2
    model = regression.fit("invest ~ firm + value", data, weights=weights)
    peer = smf.wls("invest ~ firm + value", data, weights=listed).fit()
    again = {"weights": weights} if model.needs_weight else {}
    assert model.parameters == close(peer.params)
    for kind in ("HC0", "HC2", "HC3"):
        errors = peer.get_robustcov_results(kind).bse
        assert model.robust(data, kind, **again).standard_errors == close(errors)
    influence = sm.OLS(peer.model.wendog, peer.model.wexog).fit().get_influence()
    found = model.diagnostics(data, **again)
    assert found.studentized_residuals == close(influence.resid_studentized_external)
    assert found.cooks_distance == close(influence.cooks_distance[0])


@pytest.mark.parametrize(
    ("smaller", "larger"),
    [
        ("1", "value"),
        ("value", "value * firm"),
        ("value + firm", "firm + value:firm - 1"),
        ("year + value", "C(year) + value"),
    ],
)
def test_compare_matches_statsmodels(smaller, larger):
    data = sm.datasets.grunfeld.load_pandas().data
    data["year"] -= 1935
    formulas = [f"invest ~ {terms}" for terms in (smaller, larger)]
    test = regression.compare(*(regression.fit(formula, data) for formula in formulas))
    small, large = (smf.ols(formula, data).fit() for formula in formulas)
    assert [test.f_statistic, test.p_value, test.degrees_of_freedom] == close(
        large.compare_f_test(small)
    )
