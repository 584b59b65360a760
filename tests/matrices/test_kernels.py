"""Each tuned kernel beside the plain loop that it stands for."""

from matrices.kernels import add_multiple, dot, multiply_vector
from tests.support import generators, integers


def test_vector_kernels_match_plain_loops():
    for rng in generators(100):
        left, right = integers(rng, 2, rng.randint(0, 12))
        total = 0
        for index in range(len(left)):
            total += left[index] * right[index]
        assert dot(left, right) == total
        assert multiply_vector([left, left], right) == [total, total]
        assert add_multiple(left, 3, right) == [left[i] + 3 * right[i] for i in range(len(left))]
