"""The Givens rotation: the plane rotation that makes the second of two numbers zero.

>>> from matrices.scalars.floats import FLOAT
>>> rotation = Rotation(3.0, 4.0, FLOAT)
>>> rotation.cosine, rotation.sine, rotation.norm
(0.6, 0.8, 5.0)

A reflector clears a whole column, while a rotation clears one entry and changes two rows. The QR
iterations use rotations, because they preserve a nearly diagonal or nearly triangular form.

Cost: 4 n multiplications to rotate two vectors.
"""

from typing import Any

from matrices.protocols import Columns, Rows, Scalar
from matrices.scalars.domain import Domain


class Rotation[T: Scalar = Scalar]:
    """The unitary matrix G = [[c, -s'], [s, c']] with G^H (first, second) = (norm, 0).

    A prime marks the complex conjugate, which leaves a real number unchanged.
    """

    def __init__(self, first: T, second: T, domain: Domain[T]) -> None:
        norm = domain.compute_norm([first, second])
        pair = domain.normalize([first, second], norm) if norm else [domain.one, domain.zero]
        self.norm, (self.cosine, self.sine) = norm, pair
        self.conjugate_cosine, self.conjugate_sine = domain.conjugate(pair)

    def apply(self, a: T, b: T) -> tuple[T, T]:
        """Return G^H (a, b)."""
        return self.conjugate_cosine * a + self.conjugate_sine * b, self.cosine * b - self.sine * a

    def rotate_rows(self, rows: Rows[T], index: int, columns: range) -> None:
        """Multiply rows ``index`` and ``index`` + 1 by G^H from the left, in these ``columns``."""
        c, s, c_bar, s_bar = self.cosine, self.sine, self.conjugate_cosine, self.conjugate_sine
        upper, lower = rows[index], rows[index + 1]
        for column in columns:
            a, b = upper[column], lower[column]
            upper[column], lower[column] = c_bar * a + s_bar * b, c * b - s * a

    def rotate_columns(self, rows: Rows[T], index: int) -> None:
        """Multiply columns ``index`` and ``index`` + 1 of ``rows`` by G from the right."""
        c, s, c_bar, s_bar = self.cosine, self.sine, self.conjugate_cosine, self.conjugate_sine
        next_index = index + 1
        for row in rows:
            a, b = row[index], row[next_index]
            row[index], row[next_index] = c * a + s * b, c_bar * b - s_bar * a

    def rotate_basis(self, basis: Columns[Any], index: int) -> None:
        """Do the same to a matrix that is stored by columns. An empty ``basis`` is skipped."""
        if basis:
            c, s, c_bar, s_bar = self.cosine, self.sine, self.conjugate_cosine, self.conjugate_sine
            first, second = basis[index], basis[index + 1]
            basis[index] = [c * a + s * b for a, b in zip(first, second)]
            basis[index + 1] = [c_bar * b - s_bar * a for a, b in zip(first, second)]
