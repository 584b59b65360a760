"""Eigenvalues in one precision, each with the radius of a disc that bounds its error.

To first order, a perturbation E moves an eigenvalue by y^T E x / y^T x, where x and y are its right
and left eigenvectors. That gives two radii. The error of the QR iteration is a perturbation of
norm epsilon |A|. The rounding of the entries is a perturbation of each entry in proportion to
itself, which may have a much smaller effect.

>>> from matrices.scalars.floats import FLOAT
>>> GeneralSpectrum([[2.0, 1.0], [1.0, 3.0]], FLOAT, with_vectors=False).errors
[3.4...e-15, 3.4...e-15]
"""

from functools import reduce
from math import isqrt
from operator import mul

from matrices.accuracy.symmetry import symmetrize
from matrices.algorithms.eigen.balancing import balance_matrix
from matrices.algorithms.eigen.francis_qr import SchurForm
from matrices.algorithms.eigen.symmetric_qr import diagonalize_symmetric
from matrices.algorithms.eigen.triangular_eigenvectors import (
    find_left_eigenvectors,
    find_right_eigenvector,
)
from matrices.kernels import dot, flatten, multiply_vector, select_submatrix, transpose
from matrices.protocols import Columns, Real, Rows, Vector
from matrices.scalars.rounded import WorkingDomain


class HermitianSpectrum:
    """Left and right eigenvectors are the same, so every eigenvalue is well conditioned."""

    def __init__(self, rows: Rows, working: WorkingDomain, *, with_vectors: bool) -> None:
        columns = transpose(symmetrize(rows, working))
        values, self.vectors = diagonalize_symmetric(columns, working, with_vectors=with_vectors)
        self.values: Vector = list(values)
        self.norm, self.active_indices = working.compute_norm(flatten(rows)), range(len(rows))
        error = 2 * (isqrt(len(rows)) + 1) * working.epsilon * max(map(abs, values))
        self.errors: list[Real] = [error] * len(rows)
        self.sensitivities = [self.norm] * len(rows)

    def compute_radii(self, perturbation: Rows) -> list[Real]:
        """Return how far each eigenvalue moves under a ``perturbation`` of these magnitudes."""
        return [apply_bilinear_form(x, perturbation, x) for x in self.vectors]

    def compute_vectors(self) -> Columns:
        return self.vectors


class GeneralSpectrum:
    """The same interface, from the Schur form of the balanced matrix."""

    def __init__(self, rows: Rows, working: WorkingDomain, *, with_vectors: bool) -> None:
        self.balanced_matrix = balance_matrix(rows, working)
        self.schur_form = SchurForm(self.balanced_matrix.rows, working, with_vectors=with_vectors)
        self.values = self.schur_form.compute_eigenvalues()
        self.schur_form.split_blocks(self.values)

        # An isolated eigenvalue is a diagonal entry, and depends on no other entry.
        self.active_indices = active_indices = self.balanced_matrix.active_indices
        self.norm = working.compute_norm(
            flatten(select_submatrix(self.balanced_matrix.rows, active_indices, active_indices))
        )
        self.sensitivities: list[Real] = list(map(abs, self.values))

        domain = self.schur_form.domain
        block = select_submatrix(self.schur_form.rows, active_indices, active_indices)
        values = self.values[active_indices.start : active_indices.stop]
        min_gap = working.epsilon * self.norm
        self.right_vectors = [
            find_right_eigenvector(block, values, k, min_gap, domain) for k in range(len(block))
        ]
        self.left_vectors = find_left_eigenvectors(block, values, min_gap, domain)
        # x and y are both nonzero only at the index of their eigenvalue, so y^T x is one product.
        self.inner_products = [
            abs(x[-1] * y[0]) for x, y in zip(self.right_vectors, self.left_vectors)
        ]
        for index, x, y, product in zip(
            active_indices, self.right_vectors, self.left_vectors, self.inner_products
        ):
            cosine = product / domain.compute_norm(x) / domain.compute_norm(y)
            self.sensitivities[index] = (
                self.norm / cosine if cosine else self.norm / working.epsilon
            )
        self.errors = [4 * working.epsilon * sensitivity for sensitivity in self.sensitivities]

    def compute_radii(self, perturbation: Rows) -> list[Real]:
        _, order, scales, active_indices = self.balanced_matrix
        radii = [abs(perturbation[index][index]) for index in order]
        block = [
            [perturbation[order[i]][order[j]] * scales[j] / scales[i] for j in active_indices]
            for i in active_indices
        ]
        q = transpose(select_submatrix(self.schur_form.basis, active_indices, active_indices))
        conjugate_q = list(map(self.schur_form.domain.conjugate, q))
        for k, (x, y) in enumerate(zip(self.right_vectors, self.left_vectors)):
            x, y = [dot(row[: k + 1], x) for row in q], [dot(row[k:], y) for row in conjugate_q]
            radii[active_indices[k]] = apply_bilinear_form(y, block, x) / self.inner_products[k]
        return radii

    def compute_vectors(self) -> Columns:
        """Substitute back in T, multiply by Q, and undo the balancing."""
        domain, q, vectors = self.schur_form.domain, transpose(self.schur_form.basis), []
        _, order, scales, _ = self.balanced_matrix
        fallback_gap = reduce(mul, [domain.epsilon] * 18)  # about the smallest normal float
        for index, value in enumerate(self.values):
            min_gap = domain.epsilon * abs(value) or fallback_gap
            x = find_right_eigenvector(self.schur_form.rows, self.values, index, min_gap, domain)
            x = [dot(row[: index + 1], x) * scale for row, scale in zip(q, scales)]
            vectors.append(
                [x[position] for position in sorted(range(len(x)), key=order.__getitem__)]
            )
        return vectors


type Spectrum = HermitianSpectrum | GeneralSpectrum


def apply_bilinear_form(y: Vector, magnitudes: Rows, x: Vector) -> Real:
    """Return |y|^T E |x|."""
    total: Real = dot(map(abs, y), multiply_vector(magnitudes, list(map(abs, x))))
    return total
