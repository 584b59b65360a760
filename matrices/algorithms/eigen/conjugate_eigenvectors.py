"""Eigenvectors for the conjugate roots a and b of a quadratic factor, mostly in rational numbers.

The product (A - a I) (A - b I) is rational, and so is its null space. For a w in that null space,
A - a I annihilates (A - b I) w, which is therefore an eigenvector for a. Negating the square root
then gives the eigenvectors for b.

>>> find_conjugate_eigenvectors([[0, 2], [1, 0]], -Surd.sqrt(2), [[0, 1], [1, 0]])
[[sqrt(2), Fraction(1, 1)]]

Cost: one product and one elimination in rational numbers, and then n^2 for each vector.
"""

from matrices.algorithms.gauss_jordan import reduce_rows
from matrices.algorithms.pivoting import find_first_nonzero
from matrices.kernels import dot
from matrices.protocols import Columns, Rows, Scalar
from matrices.scalars.surd import Surd, SurdDomain


def find_conjugate_eigenvectors(rows: Rows, b: Scalar, null_space: Columns) -> Columns:
    """Return the basis for a that reducing A - a I would give."""
    if len(null_space) == 2:  # each root has one eigenvector, so any one w suffices
        null_space = null_space[:1]
    vectors = [[dot(row, w) - b * entry for row, entry in zip(rows, w)] for w in null_space]

    # In that basis each vector ends in a 1, where the others are 0: a reduced form in reverse.
    reversed_vectors = [vector[::-1] for vector in vectors]
    domain = SurdDomain(is_complex=True)
    rank = len(reduce_rows(reversed_vectors, range(len(rows)), domain, find_first_nonzero))
    return [vector[::-1] for vector in reversed(reversed_vectors[:rank])]


def negate_root(value: Scalar) -> Scalar:
    """Return p - q sqrt(d), for p + q sqrt(d)."""
    return value.negate_roots() if isinstance(value, Surd) else value
