"""Laplace expansion: a determinant from determinants that are one size smaller.

Choose any row or column. Multiply each entry by its minor, the determinant without its row and
column, and by the sign (-1)^(i + j). A zero entry needs no minor, so choose the line with the most
zeros.

>>> from matrices.scalars.rationals import INTEGER
>>> expansion = expand_determinant([[1, 2, 3], [0, 4, 0], [5, 6, 7]], INTEGER)
>>> expansion.line, expansion.value
(('row', 1), -32)

Cost: up to n! multiplications, which is why ``Matrix.determinant`` uses elimination.
"""

from typing import NamedTuple

from matrices.algorithms.adjugate import delete_row_and_column
from matrices.protocols import Rows, Scalar
from matrices.scalars.domain import Domain


def expand_determinant[T: Scalar](rows: Rows[T], domain: Domain[T]) -> Expansion[T]:
    if len(rows) == 1:
        return Expansion(rows, ("row", 0), [], rows[0][0])
    indices = range(len(rows))
    lines = {("row", i): [(i, j) for j in indices] for i in indices}
    lines |= {("column", j): [(i, j) for i in indices] for j in indices}
    line = max(lines, key=lambda line: sum(domain.is_zero(rows[i][j]) for i, j in lines[line]))

    terms, total = [], domain.zero
    for i, j in lines[line]:
        if not domain.is_zero(entry := rows[i][j]):
            minor = expand_determinant(delete_row_and_column(rows, i, j), domain)
            has_negative_sign = (i + j) % 2 == 1
            total = (
                total - entry * minor.value if has_negative_sign else total + entry * minor.value
            )
            terms.append((has_negative_sign, entry, minor))
    return Expansion(rows, line, terms, total)


class Expansion[T = Scalar](NamedTuple):
    rows: Rows[T]
    line: tuple[str, int]
    terms: list[tuple[bool, T, Expansion[T]]]  # whether it is subtracted, the entry, its minor
    value: T
