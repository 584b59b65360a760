"""The reduced row echelon form, and the null space that is read from it.

A column without a pivot is free. Its entries in the reduced form are its coordinates: the
multiples of the pivot columns that sum to it. So that column minus that combination is zero.

>>> from matrices.scalars.rationals import INTEGER
>>> echelon = EchelonForm(pivots=[0, 2], coordinates=[[5, 0]])  # the rows are 1 5 0 and 0 0 1
>>> echelon.build_columns(2, INTEGER)
[[1, 0], [5, 0], [0, 1]]
>>> echelon.build_null_space(INTEGER)
[[-5, 1, 0]]
"""

from collections.abc import Iterator
from typing import NamedTuple

from matrices.protocols import Columns, Rows, Scalar, Vector
from matrices.scalars.domain import Domain


class EchelonForm[T: Scalar = Scalar](NamedTuple):
    pivots: list[int]  # the columns that hold a pivot
    coordinates: Columns[T]  # of each free column

    def build_null_space(self, domain: Domain[T]) -> Columns[T]:
        """Return one basis vector for each free column."""
        basis, column_count = [], len(self.pivots) + len(self.coordinates)
        for column, multiples in self._enumerate_free_columns():
            negated_multiples = [domain.zero - multiple for multiple in multiples]
            vector = scatter_values(negated_multiples, self.pivots, column_count, domain)
            vector[column] = domain.one
            basis.append(vector)
        return basis

    def build_columns(self, row_count: int, domain: Domain[T]) -> Columns[T]:
        """Return the reduced form: columns of the identity at the pivots, coordinates between."""
        rank = len(self.pivots)
        columns = dict(zip(self.pivots, domain.create_identity(row_count, rank)))
        for column, multiples in self._enumerate_free_columns():
            columns[column] = multiples + [domain.zero] * (row_count - rank)
        return [columns[index] for index in range(len(columns))]

    def _enumerate_free_columns(self) -> Iterator[tuple[int, Vector[T]]]:
        column_count = len(self.pivots) + len(self.coordinates)
        return zip(find_free_columns(self.pivots, column_count), self.coordinates)


def read_echelon_form[T: Scalar](reduced_rows: Rows[T], pivots: list[int]) -> EchelonForm[T]:
    free_columns = find_free_columns(pivots, len(reduced_rows[0]))
    pivot_rows = reduced_rows[: len(pivots)]
    return EchelonForm(pivots, [[row[column] for row in pivot_rows] for column in free_columns])


def find_free_columns(pivots: list[int], column_count: int) -> list[int]:
    return sorted(set(range(column_count)).difference(pivots))


def scatter_values[T: Scalar](
    values: Vector[T], indices: list[int], length: int, domain: Domain[T]
) -> Vector[T]:
    """Return a vector with ``values`` at ``indices``, and zeros elsewhere."""
    vector = [domain.zero] * length
    for index, value in zip(indices, values):
        vector[index] = value
    return vector
