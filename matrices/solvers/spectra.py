"""Eigenvalues and eigenspaces for every domain: exact where possible, and otherwise in floats.

Entries that were never rounded have an exact characteristic polynomial, up to 32 rows. It gives
every multiplicity, and the QR iteration supplies only the eigenvalues that have no exact form.
"""

import cmath
from fractions import Fraction
from operator import sub
from typing import cast

from matrices.accuracy.eigenvalues import EigenvalueGroup, find_eigenvalues
from matrices.accuracy.eigenvectors import find_null_vectors, standardize_vector
from matrices.algorithms.gram_schmidt import orthogonalize_columns
from matrices.algorithms.polynomials.factorization import get_sort_key
from matrices.algorithms.product import multiply_matrices
from matrices.errors import DomainError, OperandError
from matrices.kernels import flatten, shift_diagonal, split_rows, transpose
from matrices.limits import MAX_EXACT_EIGEN_SIZE
from matrices.parameter import ParameterDomain
from matrices.protocols import Columns, Rows, Scalar, Vector
from matrices.scalars.conversion import promote, promote_rows, promote_system
from matrices.scalars.decimals import estimate_magnitude
from matrices.scalars.floats import FLOAT, get_native_domain
from matrices.scalars.modular import ModularDomain
from matrices.scalars.rationals import divide
from matrices.solvers.exact_spectrum import ExactSpectrum, find_primitive_null_space
from matrices.solvers.floating import FloatingSolver
from matrices.solvers.generic import Solver
from matrices.solvers.selection import create_solver

_RELATIVE_TOLERANCE = 1e-9  # of an irrational eigenvalue of an exact matrix
_RESIDUAL_TOLERANCE = 1e-10  # of P D P^-1, relative to the largest entry


def find_eigenvalue_groups(solver: Solver, *, with_vectors: bool) -> list[EigenvalueGroup]:
    """Return the eigenvalues, with unit eigenvectors in floats. Only rational values are exact."""
    rows, domain = solver.rows, solver.domain
    if not (domain.is_rational or domain.is_rounded):
        domain = get_native_domain(domain)
        return find_eigenvalues(domain.round_all(rows), domain, with_vectors=with_vectors)
    if domain.is_complex or len(rows) > MAX_EXACT_EIGEN_SIZE or not domain.are_exact(rows):
        return find_eigenvalues(rows, domain, with_vectors=with_vectors)

    exact_solver = solver.exact_solver if isinstance(solver, FloatingSolver) else solver
    spectrum = ExactSpectrum(exact_solver, with_quadratics=False)
    matches, groups = match_groups(spectrum, with_vectors=with_vectors)
    # For a symmetric matrix, take all vectors from the QR iteration, so that they are orthogonal.
    use_matches = bool(groups) and rows == transpose(rows)
    for value, multiplicity in spectrum.multiplicities.items():
        basis = matches[value].basis if use_matches else []
        if with_vectors and not use_matches:
            vectors, _ = orthogonalize_columns(spectrum.compute_basis(value), exact_solver.domain)
            basis = [standardize_vector(scale_to_floats(x), FLOAT, FLOAT) for x in vectors]
        if domain.is_rounded:
            [value] = FLOAT.round_vector([value])
        error = abs(value) * FLOAT.uncertainty if domain.is_rounded else 0.0
        groups.append(EigenvalueGroup(value, multiplicity, basis, error))
    return sorted(groups, key=lambda group: get_sort_key(group.value))


def match_groups(
    spectrum: ExactSpectrum, *, with_vectors: bool
) -> tuple[dict[Scalar, EigenvalueGroup], list[EigenvalueGroup]]:
    """Run the QR iteration if it is needed. Return the groups of the exact values, and the rest."""
    if not spectrum.unsolved_factors:
        return {}, []
    multiplicities = [count for factor, count in spectrum.unsolved_factors for _ in factor[1:]]
    matches = {}
    for use_native in True, False:
        groups = find_eigenvalues(
            spectrum.rows,
            spectrum.domain,
            with_vectors=with_vectors,
            multiplicities=sorted([*multiplicities, *spectrum.multiplicities.values()]),
            use_native=use_native,
        )
        for value, multiplicity in spectrum.multiplicities.items():
            candidates = (group for group in groups if group.multiplicity == multiplicity)
            matches[value] = min(candidates, key=lambda group: abs(group.value - value))
            groups.remove(matches[value])
        # The remaining values are not zero, so each can meet a relative tolerance.
        if all(group.error < _RELATIVE_TOLERANCE * abs(group.value) for group in groups):
            break
    if with_vectors and max(multiplicities) > 1:
        dimension = sum(
            len(spectrum.compute_null_space(factor)) for factor, _ in spectrum.unsolved_factors
        )
        if sum(len(group.basis) for group in groups) != dimension:
            raise DomainError("some eigenvectors are too close together to distinguish in floats")
    return matches, groups


def scale_to_floats(vector: Vector) -> Vector:
    """Divide an exact vector by about its largest entry, so that it is in the range of floats."""
    scale = Fraction(max(map(estimate_magnitude, vector)))
    scaled = [divide(entry, scale) for entry in vector]
    return get_native_domain(promote(scaled)[0]).round_vector(scaled)


def has_exact_spectrum(solver: Solver) -> bool:
    domain = solver.domain
    return isinstance(domain, ModularDomain) or (domain.is_numeric and not domain.is_rounded)


def find_eigenspaces(solver: Solver) -> list[EigenvalueGroup]:
    """Return the eigenvalues with their eigenvectors, exact wherever square roots suffice."""
    if isinstance(solver.domain, ParameterDomain):
        raise OperandError(
            "eigenvalues need a value for the parameter; substitute one with at(value), or use "
            "characteristic_polynomial()"
        )
    if not has_exact_spectrum(solver):
        return find_eigenvalue_groups(solver, with_vectors=True)
    spectrum = ExactSpectrum(solver)
    if spectrum.unsolved_factors and solver.domain.is_numeric and not solver.domain.is_rational:
        return find_eigenvalue_groups(solver, with_vectors=True)
    groups = match_groups(spectrum, with_vectors=True)[1] if solver.domain.is_rational else []
    for value, multiplicity in spectrum.multiplicities.items():
        groups.append(EigenvalueGroup(value, multiplicity, spectrum.compute_basis(value)))
    return sorted(groups, key=lambda group: get_sort_key(group.value))


def find_eigenspace(solver: Solver, value: Scalar) -> Columns:
    """Return a basis of the null space of A - value I, with the dimension of the nearest group."""
    domain, entries, [value] = promote_system(flatten(solver.rows), [value])
    domain.require_finite([value], 1, " of the eigenvalue")
    if not domain.is_rounded:
        rows = shift_diagonal(split_rows(entries, solver.column_count), value)
        return find_primitive_null_space(create_solver(*promote_rows(rows)))

    if not (solver.domain.is_rational or solver.domain.is_rounded):
        solver = FloatingSolver(split_rows(entries, solver.column_count), domain)
    native_domain = get_native_domain(domain)
    [approximation] = native_domain.convert_all([[value]])[0]
    groups = find_eigenvalue_groups(solver, with_vectors=True)
    group = min(groups, key=lambda group: abs(group.value - approximation))
    # A value that this library reported has the error of the QR iteration. Others are as given.
    is_computed_eigenvalue = domain.is_native and cmath.isclose(
        cast(complex, group.value), cast(complex, approximation), rel_tol=float(FLOAT.uncertainty)
    )
    basis = find_null_vectors(
        solver.rows, solver.domain, value, domain, group.error * is_computed_eigenvalue
    )
    if (basis or is_computed_eigenvalue) and len(basis) != len(group.basis):
        return group.basis
    return basis


def diagonalize(solver: Solver) -> tuple[Columns, Vector] | None:
    """Return the columns of P and the diagonal of D, or None if there are too few eigenvectors."""
    groups = find_eigenspaces(solver)
    columns = [vector for group in groups for vector in group.basis]
    values = [group.value for group in groups for _ in group.basis]
    if len(columns) < solver.row_count:
        return None
    if not promote(values)[0].is_rounded:
        return columns, values

    columns = [x if promote(x)[0].is_rounded else scale_to_floats(x) for x in columns]
    [values, *columns], native_domain = promote_rows([values, *columns])
    rows = native_domain.round_all(solver.rows)
    if inverse := FloatingSolver(transpose(columns), native_domain).invert():
        scaled_columns = [[entry * value for entry in x] for x, value in zip(columns, values)]
        product = multiply_matrices(transpose(scaled_columns), transpose(inverse), native_domain)
        residual = max(map(abs, map(sub, flatten(product), flatten(rows))))
        # Grouping moves an eigenvalue by up to the uncertainty of the entries.
        tolerance = max(_RESIDUAL_TOLERANCE, len(rows) * float(solver.domain.uncertainty))
        if residual <= tolerance * max(map(abs, flatten(rows))):
            return columns, values
    raise DomainError(
        "the eigenvectors are so nearly dependent that P D P^-1 does not reproduce the matrix in "
        "floats; eigenspaces() still lists them"
    )


def compute_jordan_form(solver: Solver) -> tuple[Columns, Rows] | None:
    if not has_exact_spectrum(solver):
        raise OperandError(
            "the Jordan form needs exact entries, because any rounding can change it; "
            "use .exact(), or .at(value) for a parameter"
        )
    return ExactSpectrum(solver).compute_jordan_form()
