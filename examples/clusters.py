"""Synthetic Gaussian clusters in the plane, for the classification and clustering lessons."""

from matrices import Matrix
from matrices.distributions import MultivariateGaussian


def generate_clusters(rng, centres, count):
    """A matrix with ``count`` rows around each centre, and the index of each row's centre."""
    covariance = Matrix([[1.0, 0.2], [0.2, 0.6]])
    first, *others = (
        MultivariateGaussian(centre, covariance).draw(rng, count) for centre in centres
    )
    return first.vstack(*others), [label for label in range(len(centres)) for _ in range(count)]


def plot_clusters(axes, points, labels, name):
    for label in sorted(set(labels)):
        members = [point for point, point_label in zip(points, labels) if point_label == label]
        axes.plot(*zip(*members), ".", label=f"{name} {label}")


def compute_accuracy(predictions, labels):
    return sum(prediction == label for prediction, label in zip(predictions, labels)) / len(labels)
