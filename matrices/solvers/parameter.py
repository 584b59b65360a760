"""The solver for matrices with a parameter, and the values at which their rank drops.

The product of the pivots is a minor of the matrix. Wherever it is not zero, the rank is the generic
one. So only its roots are candidates, and each is tested.
"""

import cmath
from collections.abc import Iterator
from math import prod
from typing import Any

from matrices.algorithms import lu
from matrices.algorithms.pivoting import PivotRule
from matrices.algorithms.polynomials.arithmetic import (
    Polynomial,
    compute_gcd,
    divide_exactly,
    multiply_polynomials,
)
from matrices.algorithms.polynomials.factorization import (
    factor_polynomial,
    find_exact_roots,
    get_sort_key,
)
from matrices.errors import LimitError
from matrices.exact_sums import clear_denominators
from matrices.kernels import copy_rows, flatten
from matrices.limits import MAX_ELIMINATION_DEGREE, MAX_PARAMETRIC_MATRIX_SIZE
from matrices.parameter import Parameter, ParameterDomain
from matrices.protocols import Rows, Scalar, Vector
from matrices.solvers.generic import Solver
from matrices.solvers.rational import create_exact_solver

_ROOT_TOLERANCE = 1e-13  # one root, computed from two polynomials, may differ in its last digits


class ParameterSolver(Solver):
    rows: Rows[Any]
    domain: ParameterDomain

    def create_pivot_rule(self) -> PivotRule:
        size = min(self.row_count, self.column_count)
        degree = min(
            sum(sorted(map(self.domain.compute_degree, vectors), reverse=True)[:size])
            for vectors in (self.rows, zip(*self.rows))
        )
        if size > MAX_PARAMETRIC_MATRIX_SIZE or degree > MAX_ELIMINATION_DEGREE:
            raise LimitError(
                f"elimination with a parameter is limited to {MAX_PARAMETRIC_MATRIX_SIZE} rows "
                f"and to determinants of degree {MAX_ELIMINATION_DEGREE}, and this could reach "
                f"{size} rows and degree {degree}; substitute a value with at()"
            )
        return find_lowest_degree

    def find_special_values(self) -> Vector:
        candidates = self.evaluate_candidates(self.column_count)
        return [value for value, pivots in candidates if len(pivots) < self.rank]

    def evaluate_candidates(self, column_count: int) -> list[tuple[Scalar, list[int]]]:
        """Return each value at which the rank may drop, with the pivot columns at that value.

        The rank is that of all columns, or of the first ``column_count``.
        """
        factors: lu.LUFactors[Any] = self.factors
        pivots, one = [row[j] for row, j in zip(factors.upper, factors.pivots)], self.domain.one
        minor = prod(pivots, start=one).coefficients
        if (rank := sum(column < column_count for column in factors.pivots)) < len(pivots):
            minor = multiply_polynomials(minor, prod(pivots[:rank], start=one).coefficients)
        for entry in flatten(self.rows):  # at a pole of an entry, the matrix is undefined
            while len(poles := compute_gcd(minor, entry.denominator.coefficients)) > 1:
                minor = divide_exactly(minor, poles)

        candidates = []
        for factor, _ in factor_polynomial(minor):
            for value in (roots := find_exact_roots(factor)):
                rows = [[entry.at(value) for entry in row] for row in self.rows]
                candidates.append((value, create_exact_solver(rows).basis.pivots))
            if not roots:
                for part, columns in self.find_pivots_at_roots(clear_denominators(factor)[0]):
                    candidates += [(value, columns) for value in one.polynomial(part).roots()]
        return sorted(candidates, key=lambda pair: get_sort_key(pair[0]))

    def find_pivots_at_roots(
        self, polynomial: Polynomial
    ) -> Iterator[tuple[Polynomial, list[int]]]:
        """Yield each factor of ``polynomial``, with the pivot columns at its roots.

        An entry is zero at the roots of its gcd with ``polynomial``. If that gcd is a proper
        factor, split ``polynomial``, and recurse on both factors.
        """
        parts: list[Polynomial] = []

        def select_pivot(rows: Rows[Any], start: int, column: int) -> int | None:
            for row in range(start, len(rows)):
                common_factor = compute_gcd(rows[row][column].coefficients, polynomial)
                if len(common_factor) == 1:
                    return row
                if len(common_factor) < len(polynomial):
                    parts[:] = common_factor, divide_exactly(polynomial, common_factor)
            return None

        pivots = lu.factor_lu(copy_rows(self.rows), self.domain, select_pivot).pivots
        if not parts:
            yield polynomial, pivots
        for part in parts:
            yield from self.find_pivots_at_roots(part)


def find_lowest_degree(rows: Rows[Any], start: int, column: int) -> int | None:
    """A constant is the best pivot, because no value of the parameter makes it zero."""
    nonzero_rows = (row for row in range(start, len(rows)) if rows[row][column])
    return min(nonzero_rows, key=lambda row: rows[row][column].degree, default=None)


def evaluate_at_root(entry: object, value: Scalar) -> object:
    """A float ``value`` stands for a root with no exact form: k^3 - 2 is 0 at 1.2599..."""
    if not isinstance(entry, Parameter):
        return entry
    if isinstance(value, (float, complex)) and entry.numerator.degree >= 3:
        roots = [root for root in entry.roots() if isinstance(root, (float, complex))]
        if any(cmath.isclose(root, value, rel_tol=_ROOT_TOLERANCE) for root in roots):
            return 0.0
    return entry.at(value)
