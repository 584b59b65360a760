"""A dose-response curve: fit it to standards, and read back an unknown, and compare two groups.

The signal of an assay rises from a floor to a ceiling, and is halfway at the dose EC50. No sum of
fixed functions has that shape for every EC50, so the fit cannot be solved in one step. It starts
from a guess, and improves it with the derivatives of the curve by each parameter.

Do two groups share a curve? Fit one curve to both, and then a curve for each. An F test asks
whether the extra parameters reduce the residuals by more than chance would.
"""

import random

import regression
from examples.plotting import open_plot, parse_plot_path
from regression import NonlinearRegression, UndefinedError

TRUE_PARAMETERS = {"floor": 0.08, "ceiling": 2.4, "ec50": 12.0, "hill": 1.3}
UNKNOWN_DOSE = 20.0


def compute_signal(dose, floor, ceiling, ec50, hill):
    """Written with dose / ec50, and not the other way up, it has a value at dose 0 too."""
    return ceiling + (floor - ceiling) / (1 + (dose / ec50) ** hill)


def compute_group_signal(sample, floor, ceiling, ec50, hill, floor2, ceiling2, ec50_2, hill2):
    """With equal parameters for both groups, this is the shared curve. So the models are nested."""
    dose, is_second = sample
    if is_second:
        return compute_signal(dose, floor2, ceiling2, ec50_2, hill2)
    return compute_signal(dose, floor, ceiling, ec50, hill)


def compare_groups(doses, first_signals, second_signals, start):
    x = {"dose": doses * 2, "is_second": [0] * len(doses) + [1] * len(doses)}
    y = first_signals + second_signals
    shared = NonlinearRegression(compute_signal, start).fit({"dose": x["dose"]}, y)
    separate = NonlinearRegression(compute_group_signal, shared.parameters * 2).fit(x, y)
    return regression.compare(shared, separate)


def main(plot=None):
    # Synthetic standards: a blank and a threefold dilution series, each in three wells.
    rng = random.Random(4)
    doses = [0, *(1000 / 3**step for step in range(9))] * 3
    signals = [compute_signal(dose, **TRUE_PARAMETERS) + rng.gauss(0, 0.04) for dose in doses]
    x, y = {"dose": doses}, {"signal": signals}

    # Initial values from the data: the extreme signals, a central dose, and a slope of 1.
    start = {"floor": min(signals), "ceiling": max(signals), "ec50": 10, "hill": 1}
    model = NonlinearRegression(compute_signal, start).fit(x, y)
    print(model.summary(), end="\n\n")

    # The interval contains each dose whose prediction interval includes this observation.
    observation = compute_signal(UNKNOWN_DOSE, **TRUE_PARAMETERS) + rng.gauss(0, 0.04)
    dose, (low, high) = model.inverse_predict(observation)
    print(f"A signal of {observation:.3f} is a dose of {dose:.1f} (95%: {low:.1f} to {high:.1f}).")

    # Near the ceiling, any higher dose would give the same signal. That sample must be diluted.
    try:
        model.inverse_predict(2.36)
    except UndefinedError as error:
        print(f"But {error}.")

    # A second plate of the same standards, and one with an inhibitor that raises EC50 by half.
    tests = {}
    for name, ec50 in ("second plate", 12.0), ("inhibitor", 18.0):
        second_signals = [
            compute_signal(dose, **TRUE_PARAMETERS | {"ec50": ec50}) + rng.gauss(0, 0.04)
            for dose in doses
        ]
        tests[name] = test = compare_groups(doses, signals, second_signals, start)
        conclusion = "needs its own curve" if test.p_value < 0.05 else "may share the curve"
        print(f"\nThe {name} {conclusion}.\n{test.summary()}")

    if plot:
        with open_plot(plot, "dose", "signal") as axes:
            dose_errors = [[dose - low], [high - dose]]
            axes.errorbar(
                dose, observation, xerr=dose_errors, fmt="kD", ms=4, zorder=4, label="the unknown"
            )
            regression.plot.fit(model, x, y, ax=axes)
    return model, (low, high), tests


if __name__ == "__main__":
    main(parse_plot_path(__doc__))
