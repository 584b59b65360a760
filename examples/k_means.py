"""k-means: find clusters in points that have no labels.

Give each point to the nearest centre, move each centre to the mean of its points, and repeat.
Neither step can increase the sum of squared distances, so the iteration converges. The result
depends on the initial centres, so we choose them far apart.
"""

import random
from math import dist

from examples.clusters import generate_clusters, plot_clusters
from examples.plotting import open_plot, parse_plot_path
from matrices import mean

CENTRES = [(-4, 0), (0, 4), (4, -1)]


def run_k_means(points, k):
    centres = [points[0]]
    while len(centres) < k:
        centres.append(max(points, key=lambda point: min(dist(point, other) for other in centres)))
    labels = None
    while True:
        nearest = [min(range(k), key=lambda index: dist(point, centres[index])) for point in points]
        if nearest == labels:
            return centres, labels
        labels = nearest
        for index in set(labels):
            members = points[[row for row, label in enumerate(labels) if label == index], :]
            centres[index] = tuple(map(mean, members.T))


def main(plot=None):
    points, _ = generate_clusters(random.Random(1), CENTRES, 80)
    centres, labels = run_k_means(points, 3)
    for true_centre, (x, y) in zip(CENTRES, sorted(centres)):
        print(f"found ({x:5.2f}, {y:5.2f}) for the cloud around {true_centre}")

    if plot:
        with open_plot(plot, "first feature", "second feature") as axes:
            plot_clusters(axes, points, labels, "cluster")
            axes.plot(*zip(*centres), "kX", markersize=10, label="centres")
    return sorted(centres)


if __name__ == "__main__":
    main(parse_plot_path(__doc__))
