"""Floating-point eigenvectors: a basis for each group of eigenvalues.

The vectors from the QR iteration are used if the space that they span has small residuals.
Otherwise the eigenspace is the null space of A - value I, by the rank criterion. The subtraction
is exact, and the criterion uses the uncertainty that the entries had before it: 1 - 0.9999 has only
twelve correct digits, which the difference alone would not show.

>>> from matrices.scalars.floats import FLOAT
>>> [steady] = find_null_vectors([[0.9999, 0.0002], [0.0001, 0.9998]], FLOAT, 1.0, FLOAT)
>>> round(steady[0] / steady[1], 9)
2.0
"""

from contextlib import suppress
from operator import sub

from matrices.accuracy.elimination import compute_echelon_form
from matrices.accuracy.error_discs import GeneralSpectrum, Spectrum
from matrices.accuracy.rank import find_basis
from matrices.accuracy.singular_values import compute_svd
from matrices.algorithms.householder_qr import build_qr, triangularize_columns
from matrices.errors import RangeError
from matrices.kernels import copy_rows, get_diagonal, multiply_vector, transpose
from matrices.protocols import Columns, Real, Rows, Scalar, Vector
from matrices.scalars.conversion import convert_to_stored_values
from matrices.scalars.decimals import BOUND_CONTEXT, estimate_magnitude, multiply_bounds
from matrices.scalars.domain import Domain
from matrices.scalars.floats import COMPLEX, FLOAT, get_native_domain
from matrices.scalars.rounded import WorkingDomain


def compute_bases(
    rows: Rows,
    domain: Domain,
    spectrum: Spectrum,
    groups: list[list[int]],
    values: Vector,
    errors: list[float],
    working: WorkingDomain,
) -> list[Columns]:
    """Return unit eigenvectors for each group, whose eigenvalue is known within its error."""
    vectors, bases = spectrum.compute_vectors(), []
    for group, value, error in zip(groups, values, errors):
        target = COMPLEX if value.imag else get_native_domain(domain)
        basis = [vectors[index] for index in group]
        is_valid_basis = all(map(any, basis))
        if is_valid_basis:
            basis = [standardize_vector(x, working.extend_to_complex(), target) for x in basis]
        if is_valid_basis and isinstance(spectrum, GeneralSpectrum):
            tolerance = len(rows) * max(float(domain.uncertainty), float(FLOAT.uncertainty))
            if len(group) > 1:
                # Nearly parallel eigenvectors span a space whose other vectors are no eigenvectors.
                q, _ = build_qr(triangularize_columns(basis, target), len(basis), target)
                basis = [standardize_vector(x, COMPLEX, target) for x in q]
                is_valid_basis = _have_small_residuals(rows, value, basis, tolerance)
            elif working.is_native and set(spectrum.balanced_matrix.scales) != {1}:
                # Undoing the balancing can amplify the error of a vector.
                is_valid_basis = _have_small_residuals(rows, value, basis, tolerance / 8)
        if not is_valid_basis:
            basis = _find_eigenspace(rows, domain, value, error, len(group), target)
        bases.append(basis)
    return bases


def _have_small_residuals(rows: Rows, value: Scalar, basis: Columns, tolerance: float) -> bool:
    rows = COMPLEX.convert_all(rows)
    residuals = (list(map(sub, multiply_vector(rows, x), [value * z for z in x])) for x in basis)
    return max(COMPLEX.compute_norms(residuals)) <= tolerance * max(COMPLEX.compute_norms(rows))


def _find_eigenspace(
    rows: Rows, domain: Domain, value: Scalar, error: float, multiplicity: int, target: Domain
) -> Columns:
    """Return between 1 and ``multiplicity`` vectors."""
    basis: Columns = []
    with suppress(RangeError):  # a basis with a 1 at each free variable may overflow
        if multiplicity > 1:
            basis = find_null_vectors(rows, domain, value, target, error)
    if not 1 <= len(basis) <= multiplicity:
        columns = transpose(subtract_exactly(rows, value, target))
        basis = compute_svd(columns, target).v[::-1][: min(len(basis), multiplicity) or 1]
    return [standardize_vector(x, COMPLEX, target) for x in basis]


def find_null_vectors(
    rows: Rows, domain: Domain, value: Scalar, target: Domain, value_error: Real = 0
) -> Columns:
    """Return the null space of A - value I in ``target``, the domain of ``value``."""
    # Among rounded entries, an integer-valued one may be rounded too, as cos(1e-9) is.
    uncertainty = 0 if domain.are_exact(rows) else domain.uncertainty
    uncertainties = [[multiply_bounds(entry, uncertainty) for entry in row] for row in rows]
    value_error = max(
        estimate_magnitude(value_error), multiply_bounds(value, target.get_uncertainty(value))
    )
    for index, row in enumerate(uncertainties):
        row[index] = BOUND_CONTEXT.add(row[index], value_error)
    shifted_rows = subtract_exactly(rows, value, target)
    basis = find_basis(shifted_rows, uncertainties, target)
    return compute_echelon_form(shifted_rows, basis, target).build_null_space(target)


def subtract_exactly(rows: Rows, value: Scalar, domain: Domain) -> Rows:
    """Return A - value I, with exact entries on the diagonal."""
    [[exact_value], diagonal], _ = convert_to_stored_values([[value], get_diagonal(rows)], domain)
    rows = copy_rows(rows)
    for index, entry in enumerate(diagonal):
        rows[index][index] = entry - exact_value
    return rows


def standardize_vector(vector: Vector, working: Domain, target: Domain) -> Vector:
    """Return the multiple in ``target`` with norm 1 whose largest entry is real and positive."""
    vector = COMPLEX.round_vector(working.normalize(vector))
    magnitudes = list(map(abs, vector))
    # Take the first of the entries that tie for largest, so that rounding cannot flip the sign.
    threshold = max(magnitudes) * (1 - 1e-12)
    index = next(index for index, magnitude in enumerate(magnitudes) if magnitude >= threshold)
    phase = COMPLEX.compute_phase(vector[index])
    vector = [entry / phase for entry in vector]
    vector[index] = magnitudes[index]
    if not target.is_complex:
        vector = FLOAT.normalize([entry.real for entry in vector])
    return target.round_vector(vector)
