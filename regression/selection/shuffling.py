"""Seeded permutations that are the same in every version of Python."""

import random

from regression.errors import RegressionError


def create_generator(seed: int) -> random.Random:
    if not hasattr(seed, "__index__"):
        raise RegressionError(f"the seed must be an integer, not {seed!r:.60}")
    return random.Random(int(seed))


def draw_permutation(count: int, generator: random.Random) -> list[int]:
    """Of the generator's methods, only ``random`` is guaranteed to stay the same."""
    return sorted(range(count), key=lambda _: generator.random())
