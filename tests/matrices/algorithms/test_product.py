"""The packed integer product, against the plain loop."""

import pytest

from matrices import Matrix
from tests.support import fractions, generators, integers, times


def test_packed_products_match_plain_loops():
    for rng in generators(400):
        height, inner, width = (rng.randint(1, 9) for _ in range(3))
        left = integers(rng, height, inner, 2 ** rng.randint(0, 40) - 1)
        right = rng.choice(
            [integers(rng, inner, width, 2 ** rng.randint(0, 40) - 1), fractions(rng, inner, width)]
        )
        assert (Matrix(left) @ Matrix(right)).to_list() == times(left, right)


def test_packed_products_of_long_integers_are_exact():
    for rng in generators(6):
        left, right = (integers(rng, 33, 33, 2 ** rng.randint(20, 160)) for _ in range(2))
        assert (Matrix(left) @ Matrix(right)).to_list() == times(left, right)


@pytest.mark.parametrize("edge", [2**15, 2**31, 2**63, 10**400])
def test_packed_products_do_not_overflow_a_slot(edge):
    for value in (edge - 1, edge, -edge, -edge - 1, edge * 99 // 100):
        one = Matrix.from_diagonal([1, 0, 0, 0])
        assert one @ (value * one) == (value * one) @ one == value * one
        assert (0 * one) @ (value * one) == 0 * one
