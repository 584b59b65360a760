"""Principal components and image compression: the best approximation of a lower rank.

The SVD writes a matrix as a sum of rank-one terms: a singular value times a column times a row.
The first k terms are the nearest matrix of rank k, and the error is the norm of the discarded
singular values.

Do that to centred data, and the rows of vt are the directions in which the data vary most: the
eigenvectors of their covariance. Do it to an image, and a few terms keep most of the picture.
"""

import math
import random

from examples.plotting import open_plot, parse_plot_path
from matrices import Matrix, mean
from matrices.distributions import MultivariateGaussian

SIZE, SHADES = 24, " .:-=+*#"


def compute_principal_components(points):
    """The directions, as rows, and the variance along each."""
    centre = Matrix.row(map(mean, points.T))
    centred = points - Matrix.empty(1, (len(points), 1)) @ centre
    _, values, directions = centred.svd()
    return directions, [value**2 / len(points) for value in values]


def compute_face_pixel(row, column):
    x, y = 2 * column / (SIZE - 1) - 1, 2 * row / (SIZE - 1) - 1
    is_eye = math.hypot(abs(x) - 0.35, y + 0.3) < 0.17
    is_mouth = y > 0.2 and 0.45 < math.hypot(x, y) < 0.65
    return float(math.hypot(x, y) < 1 and not is_eye and not is_mouth)


def truncate_svd(svd, rank):
    return svd.u[:, :rank] @ svd.sigma[:rank, :rank] @ svd.vt[:rank, :]


def render_row(row):
    return "".join(SHADES[round(min(max(value, 0), 1) * (len(SHADES) - 1))] for value in row)


def main(plot=None):
    points = MultivariateGaussian([0, 0], [[5, 4], [4, 5]]).draw(random.Random(1), 400)
    directions, variances = compute_principal_components(points)
    print(f"directions:\n{directions:.3f}\nvariances: {Matrix.row(variances):.3f}")
    eigenvalues = points.covariance_column_features().eigenvalues()
    print(f"eigenvalues of the covariance: {Matrix.row(eigenvalues):.3f}\n")

    image = Matrix.from_fn((SIZE, SIZE), compute_face_pixel)
    svd, ranks = image.svd(), (1, 3, 6)
    approximations = [truncate_svd(svd, rank) for rank in ranks]
    for rows in zip(*approximations):
        print("  ".join(map(render_row, rows)))
    errors = [(image - approximation).norm() for approximation in approximations]
    expected_errors = [math.hypot(*svd.singular_values[rank:]) for rank in ranks]
    for rank, error, expected in zip(ranks, errors, expected_errors):
        print(
            f"rank {rank}: {rank * (2 * SIZE + 1)} numbers in place of {SIZE**2}, "
            f"error {error:.3f}, singular values left out {expected:.3f}"
        )

    if plot:
        with open_plot(plot, "first feature", "second feature") as axes:
            axes.plot(*points.T, ".", alpha=0.4, label="data")
            for index, ((x, y), variance) in enumerate(zip(directions, variances), 1):
                length = 2 * math.sqrt(variance)
                axes.plot([0, length * x], [0, length * y], linewidth=3, label=f"component {index}")
            axes.set_aspect("equal")
    return variances, errors, expected_errors


if __name__ == "__main__":
    main(parse_plot_path(__doc__))
