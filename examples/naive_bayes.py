"""Naive Bayes: classify by asking which class would most likely have made a point.

Bayes's rule says P(class | point) is in proportion to P(class) P(point | class). The naive part
is to treat the features as independent, so that P(point | class) is a product of one Gaussian
for each. That is false here, as it mostly is, and the method works well all the same.
"""

import random
from math import log

from examples.clusters import compute_accuracy, generate_clusters, plot_clusters
from examples.plotting import open_plot, parse_plot_path
from matrices import softmax
from matrices.distributions import Gaussian

CENTRES = [(-3, 0), (0, 3), (3, -1)]


def fit_classes(points, labels):
    """For each class, its prior probability and a Gaussian for each feature."""
    classes = []
    for label in sorted(set(labels)):
        members = points[[row for row, point_label in enumerate(labels) if point_label == label], :]
        classes.append(
            (members.rows() / points.rows(), list(map(Gaussian.approximating, members.T)))
        )
    return classes


def predict_proba(classes, point):
    # Add logarithms, because a product of many small densities would underflow.
    return softmax(
        log(prior) + sum(map(Gaussian.log_probability, gaussians, point))
        for prior, gaussians in classes
    )


def main(plot=None):
    rng = random.Random(1)
    classes = fit_classes(*generate_clusters(rng, CENTRES, 50))
    points, labels = generate_clusters(rng, CENTRES, 100)
    predictions = [
        row.index(max(row)) for row in (predict_proba(classes, point) for point in points)
    ]
    score = compute_accuracy(predictions, labels)
    print(f"chances at (-1.5, 1.5): {[round(p, 3) for p in predict_proba(classes, (-1.5, 1.5))]}")
    print(f"right on {score:.1%} of new points")

    if plot:
        with open_plot(plot, "first feature", "second feature") as axes:
            plot_clusters(axes, points, predictions, "guessed class")
    return score


if __name__ == "__main__":
    main(parse_plot_path(__doc__))
