"""Exact sums of floats, against Fractions."""

from fractions import Fraction

from matrices.exact_sums import as_integers, gram
from tests.support import generators, integers, times


def test_gram_matrix_is_exact():
    for rng in generators(60):
        count = rng.randint(1, 40)
        columns = [
            integers(rng, 1, count, 2 ** rng.randint(0, 90))[0] for _ in range(rng.randint(1, 12))
        ]
        weights = [rng.randint(0, 1000) for _ in range(count)]
        weighted = [[w * value for w, value in zip(weights, column)] for column in columns]
        assert gram(columns) == times(columns, list(zip(*columns)))
        assert gram(columns, weighted) == times(weighted, list(zip(*columns)))


def test_as_integers_preserves_values():
    for rng in generators(200):
        span = rng.choice([1, 30, 320])
        values = [
            rng.randint(0, 1) * rng.uniform(-1, 1) * 10.0 ** min(rng.randint(-span, span), 308)
            for _ in range(6)
        ]
        integer_valued, denominator = as_integers(values)
        assert [Fraction(value, denominator) for value in integer_valued] == values
