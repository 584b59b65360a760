"""Bayesian linear regression: the posterior distribution of a line, updated by each point.

The prior of the intercept and the slope is a Gaussian. With Gaussian noise, the posterior is
again a Gaussian. Precisions, the inverses of covariances, simply add up:

    precision = prior precision + X^T X / noise variance
    mean      = precision^-1 X^T y / noise variance      (for a prior mean of zero)
"""

import random

from examples.plotting import open_plot, parse_plot_path
from matrices import Matrix
from matrices.distributions import Gaussian, MultivariateGaussian

NOISE = Gaussian(0, 0.04)
PRIOR_VARIANCE = 1.0


def compute_posterior(x, y):
    precision = Matrix.identity(2) / PRIOR_VARIANCE + x.T @ x / NOISE.variance
    covariance = precision.inverse()
    return MultivariateGaussian(covariance @ x.T @ y / NOISE.variance, covariance)


def main(plot=None):
    rng = random.Random(2)
    x = Matrix([[1.0, rng.uniform(-1, 1)] for _ in range(50)])
    y = x @ Matrix.column([-0.3, 0.5]) + Matrix.column(NOISE.draw(rng, x.rows()))

    posteriors = {count: compute_posterior(x[:count], y[:count]) for count in (2, 10, 50)}
    print("the truth is intercept -0.3, slope 0.5")
    for count, posterior in posteriors.items():
        deviations = Matrix.row(posterior.covariance.diagonal_iter()).map(lambda value: value**0.5)
        print(f"after {count:2} points: {posterior.mean.T:6.3f} give or take {deviations:.3f}")

    if plot:
        with open_plot(plot, "x", "y") as axes:
            axes.plot(list(x.column_iter(1)), list(y.column_iter(0)), "k.", label="data")
            for count, colour in ((2, "C1"), (50, "C0")):
                endpoints = posteriors[count].draw(rng, 15) @ Matrix([[1, 1], [-1, 1]])
                lines = axes.plot([-1, 1], endpoints.T.to_list(), color=colour, alpha=0.4)
                lines[0].set_label(f"plausible lines after {count} points")
    return posteriors


if __name__ == "__main__":
    main(parse_plot_path(__doc__))
