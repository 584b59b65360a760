"""The Leibniz formula for the determinant of a 2 x 2 or 3 x 3 matrix.

Add the products along the diagonals, and subtract those along the antidiagonals. For three
rows this is the rule of Sarrus. It does not extend further: four rows have 24 terms.

>>> compute_leibniz_terms([[1, 2], [3, 4]])
[4, -6]
"""

from matrices.protocols import Rows, Scalar, Vector


def compute_leibniz_terms[T: Scalar](rows: Rows[T]) -> Vector[T]:
    """Return the signed products whose sum is the determinant."""
    if len(rows) == 2:
        (a, b), (c, d) = rows
        return [a * d, -b * c]
    (a, b, c), (d, e, f), (g, h, i) = rows
    return [a * e * i, b * f * g, c * d * h, -c * e * g, -a * f * h, -b * d * i]
