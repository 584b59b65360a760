"""Logistic regression: a linear decision boundary between two classes.

The score X w can be any number. The logistic function maps it between 0 and 1, to be the
probability of class 1. We maximize the log likelihood of the labels, whose gradient is simply
X^T (labels - probabilities).
"""

import random
from math import exp

from examples.clusters import compute_accuracy, generate_clusters, plot_clusters
from examples.plotting import open_plot, parse_plot_path
from matrices import Matrix

CENTRES = [(-1.5, -1), (1.5, 1)]


def add_intercept(points):
    return Matrix.empty(1.0, (points.rows(), 1)).hstack(points)


def predict_probabilities(points, weights):
    return (add_intercept(points) @ weights).map(lambda score: 1 / (1 + exp(-score)))


def main(plot=None):
    rng = random.Random(1)
    points, labels = generate_clusters(rng, CENTRES, 60)
    weights = Matrix.zeros((3, 1))
    for _ in range(300):
        residuals = Matrix.column(labels) - predict_probabilities(points, weights)
        weights += add_intercept(points).T @ residuals / points.rows()

    new_points, new_labels = generate_clusters(rng, CENTRES, 200)
    score = compute_accuracy(
        [probability > 0.5 for (probability,) in predict_probabilities(new_points, weights)],
        new_labels,
    )
    print(f"weights: {weights.T:.3f}\nright on {score:.1%} of new points")

    if plot:
        with open_plot(plot, "first feature", "second feature") as axes:
            plot_clusters(axes, points, labels, "class")
            bias, x_weight, y_weight = weights.column_iter(0)
            axes.axline(
                (-bias / x_weight, 0), slope=-x_weight / y_weight, color="black", label="even odds"
            )
    return score


if __name__ == "__main__":
    main(parse_plot_path(__doc__))
