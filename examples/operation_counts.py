"""Count the arithmetic of each algorithm, and compare it with the textbook.

The algorithms take any type with + - * /, so a number that counts its own multiplications and
divisions can be sent through the very functions that floats go through. The textbook's formulas
give the leading term alone, so the ratios approach 1 as n grows. The accuracy checks are not
counted: on a well-conditioned matrix they add a few multiples of n^2.
"""

import operator
import random

from matrices import Matrix
from matrices.algorithms import gauss_jordan, lu
from matrices.algorithms.cholesky import factor_cholesky
from matrices.algorithms.householder_qr import build_qr, triangularize_columns
from matrices.algorithms.ldlt import factor_ldlt
from matrices.algorithms.least_squares import solve_by_qr
from matrices.algorithms.pivoting import find_largest
from matrices.algorithms.product import multiply_matrices
from matrices.scalars.user import UserDomain


class CountingFloat:
    """A float that counts how often any instance is multiplied or divided."""

    total = 0

    def __init__(self, value):
        self.value = value

    def _apply_operator(self, operation, other, cost=0):
        CountingFloat.total += cost
        return CountingFloat(operation(self.value, getattr(other, "value", other)))

    def __add__(self, other):
        return self._apply_operator(operator.add, other)

    def __sub__(self, other):
        return self._apply_operator(operator.sub, other)

    def __mul__(self, other):
        return self._apply_operator(operator.mul, other, cost=1)

    def __truediv__(self, other):
        return self._apply_operator(operator.truediv, other, cost=1)

    # Pivoting compares sizes, and Cholesky and QR take roots.

    def __eq__(self, other):
        return self.value == other.value

    def __lt__(self, other):
        return self.value < getattr(other, "value", other)

    def __gt__(self, other):
        return self.value > getattr(other, "value", other)

    def __neg__(self):
        return CountingFloat(-self.value)

    def __abs__(self):
        return CountingFloat(abs(self.value))

    def sqrt(self):
        return CountingFloat(self.value**0.5)


def main(n=70):
    rng = random.Random(1)
    matrix = Matrix.from_fn((n, n), lambda row, column: rng.uniform(-1, 1))
    a, symmetric = (
        matrix.map(CountingFloat).to_list(),
        (matrix.T @ matrix).map(CountingFloat).to_list(),
    )
    b, domain = a[0], UserDomain(a[0])

    def factor_matrix():
        return lu.factor_lu([list(row) for row in a], domain, find_largest)

    factors = factor_matrix()
    experiments = [
        ("product", lambda: multiply_matrices(a, a, domain), "n^3", n**3),
        (
            "inverse, small",
            lambda: gauss_jordan.invert_matrix(a, domain, find_largest),
            "2 n^3",
            2 * n**3,
        ),
        ("inverse, large", lambda: lu.invert_lu(factor_matrix(), domain), "n^3", n**3),
        ("LU, determinant", factor_matrix, "n^3 / 3", n**3 / 3),
        ("solve", lambda: lu.solve_lu(factor_matrix(), b, domain), "n^3 / 3", n**3 / 3),
        ("solve again", lambda: lu.solve_lu(factors, b, domain), "n^2", n**2),
        ("Cholesky", lambda: factor_cholesky(symmetric, domain), "n^3 / 6", n**3 / 6),
        (
            "LDL^T",
            lambda: factor_ldlt(symmetric, domain, lambda column: False),
            "n^3 / 6",
            n**3 / 6,
        ),
        (
            "QR, with Q",
            lambda: build_qr(triangularize_columns(a, domain), n, domain),
            "4 n^3 / 3",
            4 * n**3 / 3,
        ),
        (
            "least squares",
            lambda: solve_by_qr(triangularize_columns(a, domain), b, domain),
            "2 n^3 / 3",
            2 * n**3 / 3,
        ),
    ]
    print(f"{f'n = {n}':16} {'counted':>9} {'formula':>10} {'textbook':>9} {'ratio':>6}")
    ratios = {}
    for name, run, formula, expected in experiments:
        CountingFloat.total = 0
        run()
        ratios[name] = CountingFloat.total / expected
        print(
            f"{name:16} {CountingFloat.total:9,} {formula:>10} {expected:9,.0f} {ratios[name]:6.2f}"
        )
    return ratios


if __name__ == "__main__":
    main()
