"""Cramer's rule: x_j = det(A_j) / det(A), where A_j is A with b in place of column j.

It holds because b is x_1 times the first column, plus x_2 times the second, and so on. In det(A_j)
every one of those terms but one repeats a column, and so contributes zero.

>>> compute_numerators([[2, 1], [1, 3]], [3, 5], lambda m: m[0][0] * m[1][1] - m[0][1] * m[1][0])
[([[3, 1], [5, 3]], 4), ([[2, 3], [1, 5]], 7)]

Cost: n + 1 determinants, so n times that of elimination.
"""

from collections.abc import Callable

from matrices.protocols import Rows, Vector


def compute_numerators[T](
    rows: Rows[T], b: Vector[T], compute_determinant: Callable[[Rows[T]], T]
) -> list[tuple[Rows[T], T]]:
    """Return each A_j with its determinant."""
    numerators = []
    for column in range(len(rows)):
        replaced_rows = [[*row[:column], entry, *row[column + 1 :]] for row, entry in zip(rows, b)]
        numerators.append((replaced_rows, compute_determinant(replaced_rows)))
    return numerators
