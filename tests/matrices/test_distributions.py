"""The Gaussian distributions against SciPy."""

import random

import numpy as np
import pytest
from scipy import stats

from matrices import DomainError, Matrix
from matrices.distributions import Gaussian, MultivariateGaussian
from tests.support import assert_near


def test_gaussian_agrees_with_scipy():
    for variance_ in (4, 1e-6, 1e300):
        x = 1 + 2 * variance_**0.5
        expected = stats.norm(1, variance_**0.5)
        assert Gaussian(1, variance_).probability(x) == pytest.approx(
            expected.pdf(x), rel=1e-12, abs=0
        )
        assert Gaussian(1, variance_).log_probability(x) == pytest.approx(expected.logpdf(x))
    actual_value = Gaussian.approximating(Gaussian(3, 4).draw(random.Random(0), 20_000))
    assert (actual_value.mean, actual_value.variance) == pytest.approx((3, 4), rel=0.03)
    with pytest.raises(DomainError):
        Gaussian(0, 0)


def test_multivariate_gaussian_agrees_with_scipy():
    centre, spread = [1, -2], [[2, 1.2], [1.2, 1]]
    gaussian = MultivariateGaussian(Matrix.column(centre), Matrix(spread))
    assert gaussian.probability([0, -1]) == pytest.approx(
        stats.multivariate_normal(centre, spread).pdf([0, -1]), rel=1e-12
    )
    samples = gaussian.draw(random.Random(0), 10_000)
    assert_near(np.mean(np.array(samples), axis=0), centre, 0.03)
    assert_near(samples.covariance_column_features(), spread, 0.04)
    for singular in ([[1, 1], [1, 1]], [[0.1, 0.3], [0.3, 0.9]], [[0, 0], [0, 1e-30]]):
        flat = MultivariateGaussian([0, 0], singular)
        assert_near(flat.draw(random.Random(0), 5000).covariance_column_features(), singular, 0.05)
        with pytest.raises(DomainError, match="no density"):
            flat.probability(centre)
    for bad in ([[1, 2], [2, 1]], [[1, 0.5], [0, 1]], [[1, 0], [0, -1e-3]]):
        with pytest.raises(DomainError, match="positive definite"):
            MultivariateGaussian(centre, bad)
