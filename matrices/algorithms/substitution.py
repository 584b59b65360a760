"""Forward and back substitution. In the right order, each equation has only one new unknown.

>>> from matrices.scalars.floats import FLOAT
>>> substitute_forward([[2.0, 0.0], [1.0, 4.0]], [2.0, 9.0], FLOAT)
[1.0, 2.0]
>>> substitute_back([[2.0, 1.0], [0.0, 4.0]], [4.0, 8.0], FLOAT)
[1.0, 2.0]

Cost: n^2 / 2 multiplications.
"""

from collections.abc import Callable
from operator import truediv

from matrices.protocols import Rows, Scalar, Vector
from matrices.scalars.domain import Domain


def substitute_forward[T: Scalar](
    lower: Rows[T], b: Vector[T], domain: Domain[T], start: int = 0
) -> Vector[T]:
    """Solve L x = b from the first row down. If b is zero above row ``start``, so is x."""
    dot = domain.dot
    x: Vector[T] = []
    for index in range(start, len(lower)):
        row = lower[index]
        x.append((b[index] - dot(row[start:index], x)) / row[index])
    return b[:start] + x


def substitute_back[T: Scalar](
    upper: Rows[T], b: Vector[T], domain: Domain[T], divide: Callable[[T, T], T] = truediv
) -> Vector[T]:
    """Solve U x = b from the last row up."""
    dot = domain.dot
    x: Vector[T] = []
    for index in reversed(range(len(upper))):
        row = upper[index]
        x.insert(0, divide(b[index] - dot(row[index + 1 :], x), row[index]))
    return x


def substitute_rows[T: Scalar](triangle: Rows[T], b: Rows[T], order: range) -> Rows[T]:
    """Solve T X = B for all columns at once, by row operations. Each zero of T saves one."""
    x = list(b)
    for index in order:
        for other, factor in enumerate(triangle[index]):
            if factor and other != index:
                x[index] = [
                    entry - factor * solved_entry for entry, solved_entry in zip(x[index], x[other])
                ]
        pivot = triangle[index][index]
        x[index] = [entry / pivot for entry in x[index]]
    return x
