"""Berkowitz's algorithm: the characteristic polynomial det(x I - A), without division.

Grow the matrix from its top left corner. Border the leading block M with a column c, a row r and
a corner entry a. The new polynomial is the old one times

    x - a - r c / x - r M c / x^2 - r M^2 c / x^3 - ...

with the negative powers of x dropped.

>>> from matrices.scalars.rationals import INTEGER
>>> compute_characteristic_polynomial([[2, 1], [1, 3]], INTEGER)  # x^2 - 5 x + 5
[-5, 5]

Invariant: after k steps, the coefficients are those of the leading k x k block.
Cost: n^4 / 4 multiplications.
"""

from matrices.protocols import Rows, Scalar, Vector
from matrices.scalars.domain import Domain


def compute_characteristic_polynomial[T: Scalar](rows: Rows[T], domain: Domain[T]) -> Vector[T]:
    """Return the coefficients after the leading 1, from the highest power down."""
    dot = domain.dot
    coefficients: Vector[T] = []
    for size, row in enumerate(rows):
        block = [other[:size] for other in rows[:size]]
        border_row, border_column = row[:size], [other[size] for other in rows[:size]]
        series = [row[size]]  # a, r c, r M c, ...
        for power in range(size):
            if power:
                border_column = [dot(block_row, border_column) for block_row in block]
            series.append(dot(border_row, border_column))
        coefficients = [
            previous - series[index] - dot(series[:index][::-1], coefficients[:index])
            for index, previous in enumerate([*coefficients, domain.zero])
        ]
    return coefficients


def compute_determinant[T: Scalar](rows: Rows[T], domain: Domain[T]) -> T:
    """At x = 0 the polynomial is det(-A), so this serves entries that have no division."""
    constant_term = compute_characteristic_polynomial(rows, domain)[-1]
    return domain.zero - constant_term if len(rows) % 2 else constant_term
