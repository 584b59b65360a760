"""Jordan chains: the generalized eigenvectors of a defective eigenvalue.

Let N = A - value I. The null spaces of N, N^2, N^3, ... grow until their dimension is the
multiplicity of the value. A vector v that N^k is the first power to annihilate starts a chain v,
N v, ..., N^(k-1) v, which ends in an eigenvector. In reverse, the chain gives one Jordan block of
size k. Take the longest chains first, and start a new one for each direction outside their span.

>>> from matrices.algorithms.echelon import read_echelon_form
>>> from matrices.algorithms.gauss_jordan import reduce_rows
>>> from matrices.scalars.floats import FLOAT
>>> def reduce(rows):
...     rows = list(rows)
...     return read_echelon_form(rows, reduce_rows(rows, range(len(rows[0])), FLOAT))
>>> find_jordan_chains([[0.0, 3.0], [0.0, 0.0]], 2, reduce, FLOAT)
[[[3.0, 0.0], [0.0, 1.0]]]

Invariant: at level k, the last vectors of the chains and the null space of N^(k-1) are
independent, and together they span the null space of N^k.
Cost: a product and two eliminations for each level.
"""

from collections.abc import Callable

from matrices.algorithms.echelon import EchelonForm
from matrices.algorithms.product import multiply_matrices
from matrices.kernels import transpose
from matrices.protocols import Columns, Rows, Scalar
from matrices.scalars.domain import Domain


def find_jordan_chains[T: Scalar](
    shifted_rows: Rows[T],
    multiplicity: int,
    compute_echelon_form: Callable[[Rows[T]], EchelonForm[T]],
    domain: Domain[T],
) -> list[Columns[T]]:
    """Return the chains of one eigenvalue, longest first. Each starts with its eigenvector."""
    power = shifted_rows
    null_spaces = [[], compute_echelon_form(power).build_null_space(domain)]  # item k: of N^k
    while len(null_spaces[-1]) < multiplicity:
        power = multiply_matrices(power, transpose(shifted_rows), domain)
        null_spaces.append(compute_echelon_form(power).build_null_space(domain))

    chains: list[Columns[T]] = []
    for level in reversed(range(1, len(null_spaces))):
        for chain in chains:
            chain.append([domain.dot(row, chain[-1]) for row in shifted_rows])
        spanned_vectors = null_spaces[level - 1] + [chain[-1] for chain in chains]
        vectors = spanned_vectors + null_spaces[level]
        pivots = (
            compute_echelon_form(transpose(vectors)).pivots
            if spanned_vectors
            else range(len(vectors))
        )
        chains += [[vectors[index]] for index in pivots if index >= len(spanned_vectors)]
    return [chain[::-1] for chain in chains]
