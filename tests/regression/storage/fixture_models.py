"""One model of each kind, and the results that a saved copy must reproduce.

``python -m tests.regression.storage.fixture_models DIRECTORY`` saves them in the current format.
"""

import json
import math
import sys
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import regression

DOSE = [0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 9.5, 12.0]
AGE = list(map(Decimal, ["31.5", "22", "47.25", "35", "28", "52", "41.5", "26", "38", "44"]))
SIGNAL = [5.61, 4.52, 3.81, 3.12, 2.31, 1.74, 1.28, 1.09, 1.07, 0.98]
COUNTS = [1, 2, 1, 3, 1, 2, 2, 1, 3, 1]
DATA = {
    "dose": DOSE,
    "age": AGE,
    "site": ["west", "east"] * 5,
    "batch": [2, 2, 10, 10, 2, 10, 2, 10, 10, None],
    "day": [date(2024, 1, 1) + timedelta(index**2) for index in range(10)],
    "delay": [timedelta(hours=index * 7 % 10) for index in range(10)],
    "signal": SIGNAL,
    "outcome": ["no", "yes", "no", "no", "no", "yes", "yes", "no", "yes", "yes"],
}
COLUMNS = {"dose": DOSE, "age": AGE}
SAMPLE = {
    "dose": 2.5,
    "age": 30,
    "site": "west",
    "batch": 10,
    "day": date(2024, 2, 1),
    "delay": timedelta(hours=2),
}
STATISTICS = [
    "parameter_names",
    "parameters",
    "standard_errors",
    "p_values",
    "r_squared",
    "f_statistic",
    "aic",
    "rows",
    "x_range",
    "y_name",
    "date_columns",
    "weight_rule",
    "needs_weight",
    "levels",
    "skipped",
    "classes",
    "deviance",
    "null_deviance",
    "has_exact_derivatives",
]


def compute_decay(dose, a, k, c):
    return a * math.exp(-k * dose) + c


FUNCTIONS = {"basis": [math.log, math.sqrt], "function_curve": [compute_decay]}


def fit_models():
    response = {"signal": SIGNAL}
    curve = regression.NonlinearRegression("a * exp(-k * dose) + c", {"a": 5, "k": 1, "c": 1})
    return {
        "linear": regression.LinearRegression().fit(COLUMNS, response, COUNTS),
        "polynomial": regression.PolynomialRegression(3, fit_intercept=False).fit(DOSE, SIGNAL),
        "ridge": regression.LinearRegression(ridge=0.3, standardize=True).fit(COLUMNS, response),
        "basis": regression.BasisRegression(FUNCTIONS["basis"]).fit(DOSE, SIGNAL, "1/x"),
        "formula": regression.fit(
            "log(signal) ~ poly(log(dose), 2) + site:I(age / 10) + C(batch)",
            DATA,
            weights="1/dose^2",
        ),
        "times": regression.fit("signal ~ day + delay", DATA),
        "logistic": regression.LogisticRegression().fit(COLUMNS, DATA["outcome"], COUNTS),
        "logistic_formula": regression.fit("outcome ~ log(dose) + site", DATA, logistic=True),
        "text_curve": curve.fit(COLUMNS, response, "1/dose"),
        "function_curve": regression.NonlinearRegression(compute_decay, [5, 1, 1]).fit(
            DOSE, SIGNAL
        ),
    }


def fit_format_3_models():
    """These use notation and data that format 2 did not have."""
    table = {name: DATA[name] for name in ("dose", "age", "site", "signal")}
    notation = 'np.log(signal) ~ . - site + factor(site, reference="west") / I(dose > 2)'
    trials = {"dose": DOSE, "share": [0, 0.1, 0.25, 0.2, 0.5, 0.5, 0.8, 0.75, 1, 0.9]}
    return {
        "notation": regression.fit(notation, table),
        "proportions": regression.fit("share ~ .", trials, weights=[20] * 10, logistic=True),
    }


def collect_results(model):
    """Return the statistics that ``model`` has, as JSON values."""
    sample = 2.5 if list(model.x_range) == ["x"] else SAMPLE
    getters = {name: lambda name=name: getattr(model, name) for name in STATISTICS}
    getters["prediction"] = lambda: model.predict(sample)
    getters["confidence_interval"] = lambda: model.confidence_interval(sample)
    getters["prediction_interval"] = lambda: model.prediction_interval(sample)
    results = {}
    for name, get_value in getters.items():
        try:
            results[name] = get_value()
        except AttributeError, regression.UndefinedError:
            continue
    return json.loads(json.dumps(results))


if __name__ == "__main__":
    directory, models = Path(sys.argv[1]), fit_models() | fit_format_3_models()
    for name, model in models.items():
        model.save(directory / f"{name}.json")
    results = {name: collect_results(model) for name, model in models.items()}
    (directory / "results.json").write_text(json.dumps(results, indent=1) + "\n")
