"""Structured matrices of the kinds that people bring. Each maker gives mpmath's numbers.

They are made with far more digits than any element type holds, so each type rounds them once.
"""

import mpmath

exact = mpmath.mp.clone()
exact.dps = 120


def uniform(rng, low=-1, high=1):
    return exact.mpf(rng.uniform(low, high)) * (1 + exact.pi / 1000)


def dense(rng, height, width=None):
    return exact.matrix([[uniform(rng) for _ in range(width or height)] for _ in range(height)])


def from_function(size, function):
    return exact.matrix([[function(row, column) for column in range(size)] for row in range(size)])


def orthogonal(rng, size):
    return exact.qr(dense(rng, size))[0]


def with_condition(rng, height, width, condition):
    count = min(height, width)
    values = [exact.mpf(condition) ** (-exact.mpf(index) / (count - 1)) for index in range(count)]
    left, right = orthogonal(rng, height)[:, :count], orthogonal(rng, width)[:count, :]
    return left * exact.diag(values) * right


def kernel(rng, size):
    width = uniform(rng, 0.5, 6)
    return from_function(size, lambda row, column: exact.exp(-(((row - column) / width) ** 2)))


def vandermonde(rng, size):
    start, step = rng.choice([0, 1, 20]), uniform(rng, 0.05, 2)
    return from_function(size, lambda row, column: (start + row * step) ** column)


def banded(rng, size):
    bands = {-1: uniform(rng, 0.01, 2), 0: uniform(rng, -2, 2), 1: uniform(rng, -2, 2)}
    return from_function(size, lambda row, column: bands.get(column - row, 0))


def markov(rng, size):
    """Its columns add up to 1."""
    rate = exact.mpf(10) ** -rng.randint(1, 6) / size
    chain = from_function(size, lambda row, column: rate * uniform(rng, 0.1, 1) * (row != column))
    for index in range(size):
        chain[index, index] = 1 - sum(chain[:, index])
    return chain


def rotation(rng, size):
    """A turn in one plane, through an angle that may be tiny or nearly a half turn."""
    angle = rng.choice([uniform(rng, 0.1, 3), uniform(rng, 1e-4, 1e-3), exact.pi - 1e-3])
    turn, basis = exact.eye(size), orthogonal(rng, size)
    turn[0, 0] = turn[1, 1] = exact.cos(angle)
    turn[0, 1], turn[1, 0] = -exact.sin(angle), exact.sin(angle)
    return basis * turn * basis.T


def covariance(rng, size):
    units = exact.diag([exact.mpf(10) ** rng.randint(-4, 4) for _ in range(size)])
    root = units * with_condition(rng, size, size, 10 ** rng.uniform(0, 4))
    return root * root.T


def graded(rng, size):
    ratio = exact.mpf(10) ** (-uniform(rng, 4, 16) / size)
    return from_function(size, lambda row, column: uniform(rng) * ratio ** (row + column))


def frank(rng, size):
    scale = rng.choice([1, uniform(rng, 0.1, 1)])
    return from_function(size, lambda r, c: scale * (size - max(r, c)) * (c >= r - 1))


def low_rank(rng, size):
    rank = rng.randint(1, size - 1)
    return dense(rng, size, rank) * dense(rng, rank, size)


def defective(rng, size):
    """The matrix, its eigenvalues, and the number of its independent eigenvectors."""
    values = sorted(rng.choice([0, 2, 2, exact.mpf(-7) / 10]) for _ in range(size))
    jordan = exact.diag(values)
    links = [index for index in range(size - 1) if values[index] == values[index + 1]]
    links = [index for index in links if rng.random() < 0.7]
    for index in links:
        jordan[index, index + 1] = 1
    if rng.random() < 0.5:
        basis = with_condition(rng, size, size, 5)
    else:  # whole, with a whole inverse
        triangle = from_function(size, lambda r, c: 1 if r == c else rng.randint(-1, 1) * (r > c))
        basis = triangle * triangle.T
    return (basis * jordan * basis**-1).apply(exact.chop), values, size - len(links)


FAMILIES = [kernel, vandermonde, banded, markov, rotation, covariance, graded, frank, low_rank]
