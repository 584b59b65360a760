"""Linear regression by gradient descent.

The gradient of the mean squared error points to where the error grows fastest, so many small
steps the other way lead to its minimum. Here we can check the result against the direct solution.
For most other models there is none, so they need an iterative method.
"""

import random

from examples.plotting import open_plot, parse_plot_path
from matrices import Matrix
from matrices.differentiation import gradient

LEARNING_RATE = 0.3  # too small a rate converges slowly, and too large a rate diverges


def main(plot=None):
    rng = random.Random(1)
    x = Matrix([[1.0, rng.uniform(-2, 2)] for _ in range(30)])
    y = x @ Matrix.column([1.0, 2.0]) + Matrix.column([rng.gauss(0, 0.3) for _ in x])

    def compute_loss(weights):
        errors = x @ weights - y
        return (errors.T @ errors).scalar() / x.rows()

    weights, losses = Matrix.column([0.0, 0.0]), []
    for _ in range(40):
        losses.append(compute_loss(weights))
        weights -= LEARNING_RATE * gradient(compute_loss, weights)

    direct = x.least_squares(y)
    print(f"by descent: {weights.T}\ndirectly:   {direct.T}")
    if plot:
        with open_plot(plot, "step", "mean squared error") as axes:
            axes.semilogy(losses, "o-", label="descent")
            axes.axhline(compute_loss(direct), color="grey", linestyle="--", label="least possible")
    return weights, direct


if __name__ == "__main__":
    main(parse_plot_path(__doc__))
