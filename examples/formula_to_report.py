"""An analysis from start to end: a formula, its diagnostics, a better formula, and a report.

The data are synthetic: the mass of three kinds of fish, which grows as a power of their length,
with multiplicative noise of 8%. One mass has a misplaced decimal point.
"""

import random
from math import exp
from pathlib import Path

import regression
from examples.plotting import parse_plot_path

GROWTH = {"bream": (0.020, 3.0), "perch": (0.008, 3.15), "pike": (0.011, 2.85)}  # a * length^b
OUTLIER_INDEX = 17


def generate_data(count):
    rng = random.Random(5)
    kinds = rng.choices(list(GROWTH), k=count)
    lengths = [round(rng.uniform(12, 45), 1) for _ in kinds]
    masses = [
        round(GROWTH[kind][0] * length ** GROWTH[kind][1] * exp(rng.gauss(0, 0.08)), 1)
        for kind, length in zip(kinds, lengths)
    ]
    masses[OUTLIER_INDEX] /= 10
    return {"kind": kinds, "length": lengths, "mass": masses}


def main(plot=None):
    data = generate_data(120)

    # Straight lines seem to fit well. But the residuals show curvature and heteroscedasticity.
    linear_model = regression.fit("mass ~ length * kind", data)
    print(f"straight lines: R-squared {linear_model.r_squared:.2f}\n")

    # A power law is linear in logarithms, and multiplicative noise gets a constant variance.
    formula = "log(mass) ~ log(length) * kind"
    power_model = regression.fit(formula, data)
    diagnostics_report = power_model.diagnostics(data)
    print(diagnostics_report, end="\n\n")

    # Now one row is an outlier. Inspect it before you drop it: here it is a data entry error.
    outlier_index = diagnostics_report.rows[diagnostics_report.most_influential(1)[0]]
    cleaned = {
        **data,
        "mass": [*data["mass"][:outlier_index], None, *data["mass"][outlier_index + 1 :]],
    }
    model = regression.fit(formula, cleaned)

    # Does each kind need a slope of its own? And would robust errors change the conclusion?
    test = regression.compare(regression.fit("log(mass) ~ log(length) + kind", cleaned), model)
    print(f"one slope for all: F = {test.f_statistic:.1f}, p = {test.p_value:.1g}\n")
    print(
        model.anova().summary().markdown(), model.robust(cleaned).summary().markdown(), sep="\n\n"
    )

    if plot:
        path = Path(plot)
        regression.plot.fit(model, cleaned, path=path)
        for name, fitted, rows in (
            ("lines", linear_model, data),
            ("slip", power_model, data),
            ("final", model, cleaned),
        ):
            regression.plot.diagnostics(fitted, rows, path=path.with_stem(f"{path.stem}-{name}"))
    return outlier_index, model


if __name__ == "__main__":
    main(parse_plot_path(__doc__))
