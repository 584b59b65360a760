"""Floating-point eigenvalues with their multiplicities, to eight digits of the largest.

The QR iteration runs in floats. It is repeated with more digits if an error disc is too large, or
if two discs overlap only because of the iteration's own rounding. Discs that still overlap are
then grouped. Every eigenvalue method of ``Matrix`` reports these same groups.

>>> from matrices.scalars.floats import FLOAT
>>> [group[:2] for group in find_eigenvalues([[0.4, -0.1], [0.9, -0.2]], FLOAT, with_vectors=False)]
[(0.1, 2)]
"""

from decimal import Decimal
from operator import add
from typing import NamedTuple

from matrices.accuracy.eigenvectors import compute_bases
from matrices.accuracy.error_discs import GeneralSpectrum, HermitianSpectrum, Spectrum
from matrices.accuracy.grouping import compute_mean, find_overlapping, group_eigenvalues
from matrices.accuracy.precision import convert_in_range, escalate_precision, get_tolerance
from matrices.accuracy.symmetry import is_nearly_hermitian
from matrices.algorithms.polynomials.arithmetic import build_companion_matrix
from matrices.algorithms.polynomials.factorization import get_sort_key
from matrices.limits import MAX_EXACT_EIGEN_SIZE
from matrices.protocols import Columns, Real, Rows, Scalar, Vector
from matrices.scalars.decimals import multiply_bounds
from matrices.scalars.domain import Domain
from matrices.scalars.floats import COMPLEX, FLOAT
from matrices.scalars.rationals import RATIONAL
from matrices.scalars.rounded import WorkingDomain

_MIN_VALUE_TO_ERROR_RATIO = 10**9  # the largest eigenvalue divided by the maximum accepted error
_MAX_ERROR_RATIO = 100  # of the iteration's error to the effect of rounding the entries
# In extended precision, a value below this many epsilons of the norm counts as zero.
_ZERO_THRESHOLD_FACTOR = 10**6


class EigenvalueGroup(NamedTuple):
    value: Scalar
    multiplicity: int
    basis: Columns  # empty unless vectors were requested
    error: float = 0.0  # the absolute error of ``value``


def find_eigenvalues(
    rows: Rows,
    domain: Domain,
    *,
    with_vectors: bool,
    multiplicities: list[int] | None = None,
    use_native: bool = True,
) -> list[EigenvalueGroup]:
    """Return the groups in ascending order. The sorted ``multiplicities`` may be known exactly."""
    problem = EigenvalueProblem(rows, domain, with_vectors, multiplicities)
    groups = escalate_precision(problem.solve, domain, rows, use_native=use_native)
    return sorted(groups, key=lambda group: get_sort_key(group.value))


def find_polynomial_roots(polynomial: Vector) -> Vector:
    """Return the roots of a monic, square-free, rational polynomial, each rounded once."""
    rows, multiplicities = build_companion_matrix(polynomial), [1] * (len(polynomial) - 1)
    groups = find_eigenvalues(
        rows, RATIONAL, with_vectors=False, multiplicities=multiplicities, use_native=False
    )
    return [group.value for group in groups]


class EigenvalueProblem:
    def __init__(
        self, rows: Rows, domain: Domain, with_vectors: bool, multiplicities: list[int] | None
    ) -> None:
        self.rows, self.domain = rows, domain
        self.with_vectors, self.multiplicities = with_vectors, multiplicities
        # The tolerance is the rounding error of one dot product.
        self.is_hermitian = rows == domain.conjugate_transpose(rows) or is_nearly_hermitian(
            rows, multiply_bounds(len(rows), domain.uncertainty), domain
        )
        self.previous_values: Vector = []
        self.entry_epsilon = 0 if domain.are_exact(rows) else domain.entry_epsilon
        if self.is_hermitian and len(rows) > MAX_EXACT_EIGEN_SIZE:
            # These have no exact multiplicities, and rounding their entries costs no digits.
            self.entry_epsilon = domain.entry_epsilon or FLOAT.entry_epsilon

    def solve(self, working: WorkingDomain) -> list[EigenvalueGroup] | None:
        """Return the groups, or None if ``working`` has too few digits."""
        if (rows := convert_in_range(self.rows, working)) is None:
            return None
        spectrum_type = HermitianSpectrum if self.is_hermitian else GeneralSpectrum
        spectrum = spectrum_type(rows, working, with_vectors=self.with_vectors)
        max_value = max(map(abs, spectrum.values))
        has_small_errors = max(spectrum.errors) * _MIN_VALUE_TO_ERROR_RATIO <= max_value
        if working.is_native and not has_small_errors:
            return None

        groups = [[index] for index in range(len(rows))]
        input_radii: list[Real] = [0] * len(rows)
        if self.may_have_overlaps(spectrum, working):
            perturbation = working.real_domain.convert_all(self.compute_perturbation())
            if any(map(any, perturbation)):
                if not self.with_vectors:
                    spectrum = spectrum_type(rows, working, with_vectors=True)
                input_radii = spectrum.compute_radii(perturbation)
            if not (groups := self.group_discs(spectrum, input_radii, working)):
                return None

        radii = list(map(add, spectrum.errors, input_radii))
        values = [self.merge_group(spectrum, group, radii, working) for group in groups]
        if not working.is_native and not self.has_converged(spectrum, values, working):
            return None
        if self.multiplicities not in (None, sorted(map(len, groups))):
            return None
        return self.build_groups(spectrum, groups, values, working)

    def may_have_overlaps(self, spectrum: Spectrum, working: WorkingDomain) -> bool:
        """Most matrices have disjoint discs even by a normwise bound, which needs no vectors."""
        epsilon = working.convert_real(self.entry_epsilon) + 4 * working.epsilon
        bounds = [len(self.rows) * epsilon * sensitivity for sensitivity in spectrum.sensitivities]
        return bool(find_overlapping(spectrum.values, list(map(add, bounds, spectrum.errors))))

    def compute_perturbation(self) -> Rows[Decimal]:
        """Return one rounding error for each entry."""
        return [[multiply_bounds(entry, self.entry_epsilon) for entry in row] for row in self.rows]

    def group_discs(
        self, spectrum: Spectrum, input_radii: list[Real], working: WorkingDomain
    ) -> list[list[int]]:
        """Return the groups, or an empty list if more digits could separate two discs."""
        values, errors = spectrum.values, spectrum.errors
        radii = list(map(add, errors, input_radii))
        epsilon = working.convert_real(self.entry_epsilon)
        relative_error = 2 * len(values) * epsilon + working.sqrt(working.epsilon)
        groups = group_eigenvalues(
            values, radii, spectrum.norm, relative_error, may_be_defective=not self.is_hermitian
        )
        overlapping_indices = find_overlapping(values, radii) if working.is_native else set()
        for group in groups:
            max_error = _MAX_ERROR_RATIO * min(input_radii[index] for index in group)
            if any(errors[index] > max_error for index in overlapping_indices.intersection(group)):
                return []
        return groups

    def merge_group(
        self, spectrum: Spectrum, group: list[int], radii: list[Real], working: WorkingDomain
    ) -> Scalar:
        """Return an isolated member, which is exact, or else the mean."""
        if isolated_indices := [index for index in group if index not in spectrum.active_indices]:
            return spectrum.values[isolated_indices[0]]
        mean = compute_mean([spectrum.values[index] for index in group])
        best_index = min(group, key=radii.__getitem__)
        if self.is_hermitian and abs(mean - spectrum.values[best_index]) > radii[best_index]:
            mean = spectrum.values[best_index]  # the common value lies in the smallest disc
        if working.is_native:
            return mean
        zero_threshold = _ZERO_THRESHOLD_FACTOR * working.epsilon * spectrum.norm
        real, imaginary = (
            part if abs(part) > zero_threshold else 0 * zero_threshold
            for part in (mean.real, mean.imag)
        )
        return working.create_complex(real, imaginary)

    def has_converged(self, spectrum: Spectrum, values: Vector, working: WorkingDomain) -> bool:
        """A defective eigenvalue has no small disc, so also accept two precisions that agree."""
        previous, self.previous_values = self.previous_values, values
        max_value = max(map(abs, values))
        if max(spectrum.errors) <= get_tolerance(working, FLOAT) * max_value:
            return True
        return len(previous) == len(values) and all(
            min(abs(value - other) for other in others) * _MIN_VALUE_TO_ERROR_RATIO <= max_value
            for sources, others in [(values, previous), (previous, values)]
            for value in sources
        )

    def build_groups(
        self, spectrum: Spectrum, groups: list[list[int]], values: Vector, working: WorkingDomain
    ) -> list[EigenvalueGroup]:
        """Round the values to floats, and attach the eigenvectors."""
        is_complex = self.domain.is_complex and not self.is_hermitian
        values = [z if is_complex or z.imag else z.real for z in COMPLEX.round_vector(values)]
        errors = [
            abs(value) * FLOAT.uncertainty
            + (max(spectrum.errors[index] for index in group) if working.is_native else 0)
            for group, value in zip(groups, values)
        ]
        bases: list[Columns] = [[] for _ in groups]
        if self.with_vectors:
            bases = compute_bases(self.rows, self.domain, spectrum, groups, values, errors, working)
        return list(map(EigenvalueGroup, values, map(len, groups), bases, errors))
