"""Exact eigenvalues and eigenvectors, from the factors of the characteristic polynomial.

entries                  eigenvalues
ints, Fractions, Surds   the roots of linear and quadratic factors
modulo a prime           the residues that are roots
"""

from math import gcd

from matrices.algorithms.eigen.conjugate_eigenvectors import (
    find_conjugate_eigenvectors,
    negate_root,
)
from matrices.algorithms.eigen.jordan_chains import find_jordan_chains
from matrices.algorithms.polynomials.arithmetic import evaluate_polynomial
from matrices.algorithms.polynomials.factorization import (
    Factors,
    factor_by_trial,
    factor_polynomial,
    find_exact_roots,
    get_sort_key,
)
from matrices.algorithms.product import multiply_matrices
from matrices.errors import LimitError
from matrices.exact_sums import clear_denominators
from matrices.kernels import flatten, get_diagonal, shift_diagonal, split_rows, transpose
from matrices.limits import MAX_EIGEN_MODULUS, MAX_EXACT_EIGEN_SIZE
from matrices.protocols import Columns, Rows, Scalar, Vector
from matrices.scalars.modular import ModularDomain
from matrices.scalars.rationals import is_rational, simplify_fraction
from matrices.scalars.surd import Surd
from matrices.solvers.generic import Solver
from matrices.solvers.modular import reject_composite_modulus
from matrices.solvers.rational import create_exact_solver


class ExactSpectrum:
    """``multiplicities`` maps the exact eigenvalues, ascending; ``unsolved_factors`` the rest."""

    def __init__(self, solver: Solver, *, with_quadratics: bool = True) -> None:
        if solver.row_count > MAX_EXACT_EIGEN_SIZE:
            raise LimitError(
                f"exact eigenvalues are limited to {MAX_EXACT_EIGEN_SIZE} rows, and this matrix "
                f"has {solver.row_count}; use floats, as from .map(float)"
            )
        self.rows, self.domain = solver.rows, solver.domain
        self.polynomial = solver.compute_characteristic_polynomial()
        self.factors = self.find_factors(with_quadratics)
        self.unsolved_factors: Factors = []
        self.conjugate_bases: dict[Scalar, Columns] = {}

        roots: dict[Scalar, int] = {}
        for factor, multiplicity in self.factors:
            is_solvable = len(factor) == 2 or (with_quadratics and self.domain.is_numeric)
            if not (values := find_exact_roots(factor) if is_solvable else []):
                self.unsolved_factors.append((factor, multiplicity))
            for value in values:
                roots[value] = roots.get(value, 0) + multiplicity
        self.multiplicities = {value: roots[value] for value in sorted(roots, key=get_sort_key)}

    def find_factors(self, with_quadratics: bool) -> Factors:
        domain, polynomial = self.domain, self.polynomial
        if isinstance(domain, ModularDomain):
            if not domain.is_field:
                reject_composite_modulus(domain)
            if (prime := domain.modulus) > MAX_EIGEN_MODULUS:
                raise LimitError(f"eigenvalues need a modulus of at most {MAX_EIGEN_MODULUS:,}")
            integers = [int(domain.convert(coefficient)) for coefficient in polynomial]
            roots = (x for x in range(prime) if not evaluate_polynomial(integers, x, prime))
            return factor_by_trial(polynomial, domain.convert_all([roots])[0])
        if all(map(is_rational, polynomial)):
            return factor_polynomial(polynomial, with_quadratics=with_quadratics)
        *factors, (last, multiplicity) = factor_by_trial(polynomial, [0, *get_diagonal(self.rows)])
        if multiplicity == 1 and all(map(is_rational, last)):
            return factors + factor_polynomial(last)
        return [*factors, (last, multiplicity)]

    def compute_basis(self, value: Scalar) -> Columns:
        """Return the eigenvectors of an exact eigenvalue."""
        if not (self.domain.is_rational and isinstance(value, Surd)):
            return find_primitive_null_space(create_exact_solver(shift_diagonal(self.rows, value)))
        if value not in self.conjugate_bases:
            other = negate_root(value)
            null_space = self.compute_null_space([1, -value - other, value * other])
            basis = find_conjugate_eigenvectors(self.rows, other, null_space)
            self.conjugate_bases[value] = basis = list(map(compute_primitive_vector, basis))
            self.conjugate_bases[other] = [list(map(negate_root, vector)) for vector in basis]
        return self.conjugate_bases[value]

    def compute_null_space(self, factor: Vector) -> Columns:
        """Return the null space of factor(A), which the eigenvectors of its roots span."""
        _, *coefficients = map(simplify_fraction, factor)
        rows = shift_diagonal(self.rows, -coefficients[0])
        for coefficient in coefficients[1:]:
            product = multiply_matrices(rows, transpose(self.rows), self.domain.field)
            rows = shift_diagonal(product, -coefficient)
        return find_primitive_null_space(create_exact_solver(rows))

    def compute_jordan_form(self) -> tuple[Columns, Rows] | None:
        """Return the columns of P and the rows of J. Modulo a prime, they may not exist."""
        if self.unsolved_factors:
            if not self.domain.is_numeric:
                return None
            raise LimitError(
                "the Jordan form needs exact eigenvalues, and the characteristic polynomial has a "
                f"factor of degree {len(self.unsolved_factors[0][0]) - 1} "
                "that square roots do not solve; "
                "diagonalize() and eigenspaces() use floats"
            )
        size, columns = len(self.rows), list[Vector]()
        zero, one = map(simplify_fraction, (self.domain.zero, self.domain.one))
        jordan_rows = [[zero] * size for _ in self.rows]
        for value, multiplicity in self.multiplicities.items():
            for chain in self.find_chains(value, multiplicity):
                vectors = split_rows(compute_primitive_vector(flatten(chain)), size)
                for position, vector in enumerate(vectors):
                    index = len(columns)
                    columns.append(vector)
                    jordan_rows[index][index] = value
                    if position:
                        jordan_rows[index - 1][index] = one
        return columns, jordan_rows

    def find_chains(self, value: Scalar, multiplicity: int) -> list[Columns]:
        if len(basis := self.compute_basis(value)) == multiplicity:
            return [[vector] for vector in basis]
        solver = create_exact_solver(shift_diagonal(self.rows, value))
        return find_jordan_chains(
            solver.rows,
            multiplicity,
            lambda rows: create_exact_solver(rows).compute_echelon_form(),
            solver.domain.field,
        )


def find_primitive_null_space(solver: Solver) -> Columns:
    return list(map(compute_primitive_vector, solver.compute_null_space()))


def compute_primitive_vector(vector: Vector) -> Vector:
    """Scale a rational vector to coprime integers. Other vectors keep their scale."""
    if not all(map(is_rational, vector)):
        return list(map(simplify_fraction, vector))
    integers, _ = clear_denominators(vector)
    common_factor = gcd(*integers)
    return [entry // common_factor for entry in integers]
