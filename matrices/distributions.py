"""The Gaussian distribution, of one number and of a vector.

>>> round(Gaussian(0, 4).probability(2), 5)
0.12099
"""

import math
from collections.abc import Iterable
from operator import sub
from random import Random
from statistics import NormalDist
from typing import Self, cast

from matrices import inputs, summaries
from matrices.accuracy.symmetry import find_symmetric_part
from matrices.algorithms.substitution import substitute_forward
from matrices.errors import DomainError, OperandError, RangeError, ShapeError
from matrices.grid import ArrayLike
from matrices.kernels import dot
from matrices.limits import check_size
from matrices.matrix import Matrix
from matrices.protocols import Operand
from matrices.scalars.conversion import require_entry
from matrices.scalars.domain import Domain
from matrices.scalars.floats import FLOAT

__all__ = ["Gaussian", "MultivariateGaussian"]

# The accepted magnitude of a negative eigenvalue, relative to the largest eigenvalue.
_NEGATIVE_TOLERANCE = 1e-8


class Gaussian:
    """The normal distribution with ``mean`` and ``variance`` (not the standard deviation).

    Raises DomainError unless both are finite and the variance is positive.
    """

    def __init__(self, mean: float, variance: float) -> None:
        self._mean = _convert_to_float(mean, "the mean")
        self._variance = _convert_to_float(variance, "the variance")
        if self._variance <= 0:
            raise DomainError(f"the variance must be positive, not {variance}")
        self._normal = NormalDist(self._mean, math.sqrt(self._variance))

    @classmethod
    def approximating(cls, data: Iterable[Operand]) -> Self:
        """Return the Gaussian with the mean and variance of ``data``.

        Raises DomainError if the variance is zero.

        >>> Gaussian.approximating([1, 3])
        Gaussian(2.0, 1.0)
        """
        values = summaries.read_values(data)
        return cls(summaries.mean(values), summaries.variance(values))

    @property
    def mean(self) -> float:
        """The mean."""
        return self._mean

    @property
    def variance(self) -> float:
        """The variance: the square of the standard deviation."""
        return self._variance

    def probability(self, x: float) -> float:
        """Return the probability density at ``x``.

        >>> round(Gaussian(0, 1).probability(0), 4)
        0.3989
        """
        return NormalDist().pdf(self._normal.zscore(_convert_to_float(x, "x"))) / self._normal.stdev

    def log_probability(self, x: float) -> float:
        """Return the logarithm of the density at ``x``, which does not underflow in the tails.

        >>> round(Gaussian(0, 1).log_probability(100), 2)
        -5000.92
        """
        z = self._normal.zscore(_convert_to_float(x, "x"))
        return -(z * z + math.log(math.tau) + math.log(self._variance)) / 2

    def draw(self, rng: Random, n: int) -> list[float]:
        """Return a list of ``n`` samples from the generator ``rng``.

        >>> from random import Random
        >>> len(Gaussian(0, 1).draw(Random(1), 3))
        3
        """
        return [
            rng.gauss(self._mean, self._normal.stdev) for _ in range(_validate_count(rng, n, 1, 0))
        ]

    def __repr__(self) -> str:
        return f"Gaussian({self._mean!r}, {self._variance!r})"


class MultivariateGaussian:
    """The distribution of ``mean`` + L z, for standard normal z and ``covariance`` = L L^T.

    Raises DomainError unless the covariance is symmetric and positive semidefinite.
    """

    def __init__(self, mean: ArrayLike, covariance: ArrayLike) -> None:
        self._mean = _convert_to_floats(mean, "the mean")
        self._covariance: Matrix = Matrix(covariance)
        size = len(self._mean)
        if self._covariance.shape != (size, size):
            raise ShapeError(
                f"a mean of {size} values needs a {size} x {size} covariance, "
                f"not {self._covariance._format_shape()}"
            )
        lower = self._covariance.cholesky()
        self._has_density = lower is not None
        root = _factor_semidefinite(self._covariance) if lower is None else lower
        self._lower = [_convert_to_floats(row, "the covariance") for row in root]

    @property
    def mean(self) -> Matrix[float]:
        """The mean vector."""
        return Matrix.column(self._mean)

    @property
    def covariance(self) -> Matrix:
        """The covariance matrix."""
        return self._covariance.clone()

    def log_probability(self, x: ArrayLike) -> float:
        """Return the logarithm of the density at the vector ``x``.

        Raises ShapeError for the wrong length, and DomainError if the covariance is singular.

        >>> round(MultivariateGaussian([0], [[1]]).log_probability([2]), 4)
        -2.9189
        """
        point = _convert_to_floats(x, "x")
        if len(point) != len(self._mean):
            raise ShapeError(f"x needs {len(self._mean)} values, not {len(point)}")
        if not self._has_density:
            raise DomainError("the covariance is singular, so it has no density; use draw()")
        z = substitute_forward(
            self._lower, list(map(sub, point, self._mean)), cast(Domain[float], FLOAT)
        )
        log_determinant = 2 * sum(math.log(row[index]) for index, row in enumerate(self._lower))
        distance = math.hypot(*z)
        return -(distance * distance + len(z) * math.log(math.tau) + log_determinant) / 2

    def probability(self, x: ArrayLike) -> float:
        """Return the probability density at ``x``, with the errors of ``log_probability``.

        >>> round(MultivariateGaussian([0], [[1]]).probability([0]), 4)
        0.3989
        """
        try:
            return math.exp(self.log_probability(x))
        except OverflowError:
            raise RangeError("the density is too large for a float; use log_probability") from None

    def draw(self, rng: Random, n: int) -> Matrix[float]:
        """Return a matrix with one sample from the generator ``rng`` in each of its ``n`` rows.

        >>> from random import Random
        >>> MultivariateGaussian([0], [[1]]).draw(Random(1), 3).shape
        (3, 1)
        """
        draws = (
            [rng.gauss() for _ in self._mean]
            for _ in range(_validate_count(rng, n, len(self._mean), 1))
        )
        return Matrix(
            [[center + dot(row, z) for center, row in zip(self._mean, self._lower)] for z in draws]
        )

    def __repr__(self) -> str:
        return f"MultivariateGaussian({self._mean!r}, {self._covariance!r})"


def _factor_semidefinite(covariance: Matrix) -> Matrix[float]:
    """Return V sqrt(values) for the correlation matrix, so that units do not matter."""
    error = DomainError("the covariance must be symmetric, and positive definite or semidefinite")
    symmetric_part = find_symmetric_part(*covariance._get_finite_rows())
    if symmetric_part is None:
        raise error
    rows = [_convert_to_floats(row, "the covariance") for row in symmetric_part]
    # A variance that is zero, or negative by rounding, is measured against the largest.
    variances = [row[index] for index, row in enumerate(rows)]
    fallback_variance = max(*variances, 0.0) or 1.0
    scales = [math.sqrt(variance if variance > 0 else fallback_variance) for variance in variances]
    uncertainty = len(rows) * float(
        max(covariance._promote_entries()[0].uncertainty, FLOAT.uncertainty, key=float)
    )
    for candidate_scales in scales, [math.sqrt(fallback_variance)] * len(rows):
        if root := _factor_scaled(rows, candidate_scales, uncertainty):
            return root
    raise error


def _factor_scaled(
    rows: list[list[float]], scales: list[float], uncertainty: float
) -> Matrix[float] | None:
    values, vectors = Matrix(rows).map_with_index(lambda x, i, j: x / scales[i] / scales[j]).eigen()
    if values[0] < -max(_NEGATIVE_TOLERANCE, uncertainty) * values[-1]:
        return None
    threshold = uncertainty / 8 * values[-1]
    roots = [math.sqrt(value) if value > threshold else 0.0 for value in values]
    return Matrix.from_fn(vectors.shape, lambda i, j: scales[i] * vectors[i, j] * roots[j])


def _convert_to_float(value: object, description: str) -> float:
    try:
        number = float(FLOAT.convert_real(require_entry(value, description)))
    except TypeError:
        raise OperandError(f"{description} must be a real number, not {value!r:.60}") from None
    if not math.isfinite(number):
        raise DomainError(f"{description} must be finite, not {value}")
    return number


def _convert_to_floats(values: object, description: str) -> list[float]:
    return [_convert_to_float(value, description) for value in summaries.read_values(values)]


def _validate_count(rng: Random, n: int, width: int, min_count: int) -> int:
    if not isinstance(rng, Random):
        raise OperandError(f"rng must be a random.Random, not a {type(rng).__name__}")
    if inputs.require_integer(n, "the number of samples") < min_count:
        raise DomainError(f"cannot draw {n} samples")
    check_size(max(n, 1), width)
    return n
