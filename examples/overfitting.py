"""Over-fitting, and two cures for it.

With 16 noisy points of y = x^2 + sin(x), a polynomial of degree 12 can pass near every one. It
does so by oscillating between them, so it predicts new points badly. Cross-validation finds
that out from the training data alone, by holding back a few points at a time.
"""

import random
from math import sin

from examples.plotting import open_plot, parse_plot_path
from regression import PolynomialRegression, choose_degree, choose_ridge


def generate_samples(rng, count):
    """x is mapped from 0..12 to -1..1, so that a ridge treats all its powers alike."""
    sample_points = sorted([0, 12] + [rng.uniform(0, 12) for _ in range(count - 2)])
    return [x / 6 - 1 for x in sample_points], [
        x**2 + sin(x) + rng.gauss(0, 3) for x in sample_points
    ]


def main(plot=None):
    rng = random.Random(3)
    (x, y), (new_x, new_y) = generate_samples(rng, 16), generate_samples(rng, 200)

    # The first cure is a simpler model. The second keeps degree 12, but penalizes large weights.
    by_degree = choose_degree(x, y)
    by_ridge = choose_ridge(x, y, model=PolynomialRegression(12))
    print(by_degree, by_ridge, sep="\n\n", end="\n\n")
    models = {
        "degree 12": PolynomialRegression(12).fit(x, y),
        f"degree {by_degree.best}": by_degree.model,
        f"degree 12, ridge {by_ridge.best:g}": by_ridge.model,
    }
    errors = [(model.evaluate(x, y), model.evaluate(new_x, new_y)) for model in models.values()]
    for name, (train_error, test_error) in zip(models, errors):
        print(
            f"{name:22} error on its own points {train_error:5.2f}, on new ones {test_error:8.2f}"
        )

    if plot:
        with open_plot(plot, "x / 6 - 1", "y") as axes:
            axes.plot(x, y, "ko", label="training points")
            for name, model in models.items():
                axes.plot(new_x, model.predict(new_x), label=name)
            axes.set_ylim(-30, 170)
    return errors


if __name__ == "__main__":
    main(parse_plot_path(__doc__))
