"""Exact square roots for worked solutions, and the notice of the fallback to floats."""

from typing import Any

from matrices.errors import LimitError
from matrices.matrix import Matrix
from matrices.scalars.rationals import is_rational, simplify_fraction
from matrices.scalars.surd import Surd, SurdDomain

FLOAT_FALLBACK_NOTICE = (
    "A root that is needed has no simple exact form, so the result is in floats."
)


class InexactRootError(Exception):
    """No Surd is the root, or its radicand exceeds the limit."""


def compute_exact_root(value: Any) -> Any:
    """Return the root of a nonnegative ``value``, or raise InexactRootError.

    a + b sqrt(d) has one if a^2 - b^2 d is a square c^2: sqrt((a + c) / 2) +- sqrt((a - c) / 2).

    >>> compute_exact_root(3 + 2 * Surd.sqrt(2))
    1 + sqrt(2)
    """
    try:
        if is_rational(value):
            return simplify_fraction(Surd.sqrt(value))
        if isinstance(value, Surd):
            a, norm = (value + value.negate_roots()) / 2, value * value.negate_roots()
            if is_rational(norm) and is_rational(c := Surd.sqrt(norm)):
                first, second = Surd.sqrt((a + c) / 2), Surd.sqrt((a - c) / 2)
                return first + second if value > a else first - second
    except LimitError:
        pass
    raise InexactRootError


class RootDomain(SurdDomain):
    """Exact arithmetic with ``sqrt``."""

    def sqrt(self, value: Any) -> Any:
        return compute_exact_root(value)


def compute_length(vector: Matrix) -> Any:
    return compute_exact_root((vector.conjugate_transpose() @ vector)[0, 0])


def normalize_vectors(vectors: list[Matrix]) -> list[Matrix]:
    return [vector / compute_length(vector) for vector in vectors]


def complete_basis(matrix: Matrix, count: int) -> list[Matrix]:
    """Return ``count`` orthonormal vectors that are orthogonal to the columns of ``matrix``."""
    null_space = matrix.conjugate_transpose().null_space()[:count] if count else []
    return normalize_vectors(null_space and Matrix.from_columns(null_space).orthogonal_basis())
