"""The rank criterion: an entry counts as zero if the uncertainty of the input can account for it.

The entries of a float matrix were rounded before the call. An entry that remains during
elimination, an entry of the Schur complement, is

    s = u A v

where u holds the row multipliers that produced it, and v the column multipliers. If the entries of
A are uncertain by E, then s is uncertain by |u| E |v|. Rescaling a row or a column scales
both alike. Gauss-Jordan elimination on [A | I] provides both vectors: v is the column above s, and
u is the right half of its row.

The criterion only selects a nonsingular submatrix. ``elimination.py`` then solves with that.

>>> from matrices.scalars.floats import FLOAT
>>> rows = [[1.0, 0.1], [3.0, 0.1 + 0.2]]
>>> find_basis(rows, compute_uncertainties(rows, FLOAT), FLOAT).pivots
[0]

Cost: about 4 n^3 multiplications, in Decimals.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, cast

from matrices.algorithms.gauss_jordan import reduce_rows
from matrices.kernels import copy_rows, dot, select_submatrix
from matrices.protocols import Real, Rows, Scalar, Vector
from matrices.scalars.conversion import convert_to_stored_values
from matrices.scalars.decimals import get_extended_domain, multiply_bounds
from matrices.scalars.domain import Domain

_NEGLIGIBLE_FACTOR = 1000  # of the uncertainty; for floats, this leaves eleven digits


class Basis(NamedTuple):
    row_indices: list[int]  # with column_indices, a nonsingular submatrix of maximal size
    column_indices: list[int]
    pivots: list[int]  # the pivot columns of the echelon form


class InsufficientPrecisionError(ArithmeticError):
    """The rounding error of the working precision could change the rank."""


def compute_uncertainties(rows: Rows, domain: Domain) -> Rows[Decimal]:
    """Return E, the absolute uncertainty of each entry."""
    return [
        [multiply_bounds(entry, domain.get_uncertainty(entry)) for entry in row] for row in rows
    ]


def find_basis(rows: Rows, uncertainties: Rows[Decimal], domain: Domain) -> Basis:
    """Apply the criterion in two extended precisions if necessary, and finally without rounding."""
    for factor in 4, 16:
        working = get_extended_domain(factor * max(domain.digits, 19), domain.is_complex)
        with suppress(InsufficientPrecisionError), working.use_precision():
            return Tableau(working.convert_all(rows), uncertainties, working).find_basis()
    exact_rows, exact_domain = convert_to_stored_values(rows, domain)
    return Tableau(exact_rows, uncertainties, exact_domain).find_basis()


class Tableau:
    """[A | I] during elimination. A column of I is appended when its row becomes a pivot row."""

    def __init__(self, rows: Rows, uncertainties: Rows[Decimal], domain: Domain) -> None:
        self.domain, self.column_count = domain, len(rows[0])
        self.compute_magnitude: Callable[[Scalar], Real] = (
            compute_complex_magnitude if domain.is_complex else abs
        )
        self.matrix, self.rows = rows, copy_rows(rows)
        self.magnitudes: Rows = [list(map(self.compute_magnitude, row)) for row in rows]
        self.uncertainties: Rows = [
            [*row] if domain.is_rounded else [*map(Fraction, row)] for row in uncertainties
        ]
        self.order = list(range(len(rows)))  # the original index of each row
        self.basis: list[int] = []  # the pivot column of each pivot row

    def find_basis(self) -> Basis:
        """Complete pivoting determines the rank. Pivot exchanges then give the echelon form.

        Left-to-right elimination fails: after a pivot near its uncertainty, v is large, and
        clearly independent columns would count as zero.
        """
        rank, column_indices = self.find_rank(), sorted(self.basis)
        del self.rows[rank:]
        pivots = column_indices
        if pivots != list(range(rank)):
            columns = range(self.column_count)
            pivots = reduce_rows(self.rows, columns, self.domain, self.exchange_pivot)
        return Basis(self.order[:rank], column_indices, pivots)

    def find_rank(self) -> int:
        return len(reduce_rows(self.rows, self.generate_columns(), self.domain, self.add_pivot))

    def generate_columns(self) -> Iterator[int]:
        """Yield each column in turn, starting with the one that elimination has reduced least."""
        norms = {j: max(column) for j, column in enumerate(zip(*self.magnitudes)) if any(column)}
        while norms and (rows := self.rows[len(self.basis) :]):
            column = max(
                norms, key=lambda j: max(self.compute_magnitude(row[j]) for row in rows) / norms[j]
            )
            del norms[column]
            yield column

    def add_pivot(self, rows: Rows, rank: int, column: int) -> int | None:
        if (pivot_row := self.find_significant_row(rank, column)) is not None:
            self.order[rank], self.order[pivot_row] = self.order[pivot_row], self.order[rank]
            self.basis.append(column)
            for index, row in enumerate(rows):
                row.append(self.domain.one if index == pivot_row else self.domain.zero)
        return pivot_row

    def exchange_pivot(self, rows: Rows, start: int, column: int) -> int | None:
        pivot_row: int | None
        if column in self.basis[start:]:
            pivot_row = self.basis.index(column, start)
        elif (pivot_row := self.find_significant_row(start, column)) is None:
            if self.depends_on_leading_pivots(start, column):
                return None
            pivot_row = max(
                range(start, len(rows)), key=lambda i: self.compute_magnitude(rows[i][column])
            )
        self.basis[pivot_row], self.basis[start] = self.basis[start], column
        return pivot_row

    def depends_on_leading_pivots(self, count: int, column: int) -> bool:
        """Return whether ``column`` is a combination of the first ``count`` pivot columns.

        Its later coordinates may each be insignificant while their combination is significant. So
        unless that combination is negligible, apply the criterion to the leading columns alone.
        """
        columns, v = [*self.basis[:count], column], [row[column] for row in self.rows]
        weights: Vector = [*map(self.compute_magnitude, v[:count]), 1]
        if all(
            self.compute_magnitude(dot([row[j] for j in self.basis[count:]], v[count:]))
            <= _NEGLIGIBLE_FACTOR * dot([errors[j] for j in columns], weights)
            for row, errors in zip(self.matrix, self.uncertainties)
        ):
            return True
        rows, uncertainties = (
            select_submatrix(matrix, range(len(matrix)), columns)
            for matrix in (self.matrix, self.uncertainties)
        )
        return Tableau(rows, cast(Rows[Decimal], uncertainties), self.domain).find_rank() <= count

    def find_significant_row(self, start: int, column: int) -> int | None:
        """Return the row, from ``start`` down, of the largest entry with |s| > |u| E |v|."""
        rows, rank, compute_magnitude = self.rows, len(self.basis), self.compute_magnitude
        if start == len(rows):
            return None
        v = [-row[column] for row in rows[:rank]] + [self.domain.one]
        v_magnitudes: Vector = list(map(compute_magnitude, v))
        columns = [*self.basis, column]

        def multiply_by_v(matrix: Rows, vector: Vector) -> list[Real]:
            return [dot([matrix[i][j] for j in columns], vector) for i in self.order]

        # For each row: E |v|, and the error of the working precision, which A v reveals.
        input_errors = multiply_by_v(self.uncertainties, v_magnitudes)
        residuals, epsilon = multiply_by_v(self.matrix, v), 100 * self.domain.epsilon
        errors = [epsilon * total for total in multiply_by_v(self.magnitudes, v_magnitudes)]
        errors[:rank] = [
            error + 2 * compute_magnitude(r) for error, r in zip(errors[:rank], residuals)
        ]

        has_undecided_entry = False
        for index in sorted(
            range(start, len(rows)), key=lambda i: -compute_magnitude(rows[i][column])
        ):
            entry = rows[index][column]
            u = list(map(compute_magnitude, rows[index][self.column_count :]))
            threshold, error = dot(u, input_errors[:rank]), dot(u, errors[:rank])
            if index >= rank:  # u has an implicit 1 for this row
                threshold += input_errors[index]
                error += errors[index] + 2 * compute_magnitude(residuals[index] - entry)
            if compute_magnitude(entry) > threshold + error:
                return index
            has_undecided_entry |= compute_magnitude(entry) + error > threshold
        if has_undecided_entry:
            raise InsufficientPrecisionError
        return None


def compute_complex_magnitude(value: Scalar) -> Real:
    """Return a magnitude that needs no square root."""
    magnitude: Real = abs(value.real) + abs(value.imag)
    return magnitude
