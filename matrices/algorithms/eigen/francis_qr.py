"""Francis's implicit double-shift QR iteration: the Schur form A = Q T Q^T, with T triangular.

The diagonal of T holds the eigenvalues. Start from the Hessenberg form H. A QR step with shift s
factors H - s I = Q R, and replaces H by Q^T H Q. A Francis step performs two of them at once, with
shifts s and its conjugate, so that a real matrix stays real. By the implicit Q theorem, it needs
only the first column of (H - s I)(H - s' I). Rotating that column onto the first axis creates a
bulge below the subdiagonal, and further rotations chase the bulge down and out of the matrix.

    h h h h h        h h h h h        h h h h h        h h h h h
    h h h h h        h h h h h        h h h h h        h h h h h
    * h h h h   ->   . h h h h   ->   . h h h h   ->   . h h h h
    * * h h h        . * h h h        . . h h h        . . h h h
    . . . h h        . * * h h        . . * h h        . . . h h

The last subdiagonal entries shrink quadratically. A complex pair of eigenvalues of a real matrix
remains as a 2 x 2 block on the diagonal.

>>> from matrices.scalars.floats import FLOAT
>>> SchurForm([[0.0, -1.0], [1.0, 0.0]], FLOAT, with_vectors=False).compute_eigenvalues()
[1j, -1j]

Invariant: A = Q T Q^T, with Q orthonormal, at every step.
Cost: about 7 n^3 multiplications for the eigenvalues, and 15 n^3 with Q.
"""

from matrices.algorithms.deflation import MAX_STALLED_SWEEPS, count_sweeps
from matrices.algorithms.eigen.hessenberg import reduce_to_hessenberg
from matrices.algorithms.givens import Rotation
from matrices.algorithms.householder import accumulate_reflectors
from matrices.protocols import Rows, Scalar, StepLog, Vector
from matrices.scalars.rounded import WorkingDomain


class SchurForm:
    """``rows`` holds T. ``basis`` holds the columns of Q, and is empty unless ``with_vectors``."""

    def __init__(
        self,
        rows: Rows,
        domain: WorkingDomain,
        *,
        with_vectors: bool,
        logs: tuple[StepLog | None, StepLog | None] = (None, None),
    ) -> None:
        """The ``logs`` are those of the reduction and of the sweeps."""
        self.domain, size, (reduction_log, log) = domain, len(rows), logs
        self.rows, reflectors = reduce_to_hessenberg(rows, domain, reduction_log)
        self.basis = accumulate_reflectors(reflectors, size, size, domain) if with_vectors else []

        # Sweep the trailing block until a 1 x 1 or 2 x 2 block splits off. Then move up.
        end = size - 1
        while end > 0:
            for sweep_count in count_sweeps(domain):
                start = self.deflate_block(end, is_stalled=sweep_count > 3 * MAX_STALLED_SWEEPS)
                if end - start < 2:
                    break
                use_exceptional_shift = (sweep_count + 1) % MAX_STALLED_SWEEPS == 0
                shift = self.select_shift(end, use_exceptional_shift)
                self.run_francis_step(start, end, *shift)
                if log:
                    log(start, end, shift, self.rows)
            end = start - 1

    def run_francis_step(self, start: int, end: int, center: Scalar, offset: Scalar) -> None:
        """Sweep the block from ``start`` to ``end``, with the shifts center +- i offset."""
        h = self.rows
        for k in range(start, end):
            if k == start:
                bulge = self.compute_shifted_column(start, center, offset)
            else:
                bulge = [row[k - 1] for row in h[k : min(k + 3, end + 1)]]

            # Rotate the bulge into its first entry, from the bottom up.
            for index in reversed(range(1, len(bulge))):
                rotation = Rotation(bulge[index - 1], bulge[index], self.domain)
                bulge[index - 1] = rotation.norm
                self.apply_similarity(rotation, k + index - 1, start, end)
                if k > start:
                    h[k + index][k - 1] = self.domain.zero

    def compute_shifted_column(self, start: int, center: Scalar, offset: Scalar) -> Vector:
        """Return a multiple of the first column of (H - center I)^2 + offset^2 I.

        H is Hessenberg, so only three entries are nonzero. The scale keeps them in range.
        """
        h, k = self.rows, start
        shifted_entry, subdiagonal = h[k][k] - center, h[k + 1][k]
        scale = abs(shifted_entry) + abs(offset) + abs(subdiagonal)
        return [
            shifted_entry / scale * shifted_entry
            + offset / scale * offset
            + subdiagonal / scale * h[k][k + 1],
            subdiagonal / scale * (shifted_entry + (h[k + 1][k + 1] - center)),
            subdiagonal / scale * h[k + 2][k + 1],
        ]

    def select_shift(self, end: int, use_exceptional_shift: bool) -> tuple[Scalar, Scalar]:
        """Return the center and the offset of the shifts, from the trailing 2 x 2 block."""
        h = self.rows
        if use_exceptional_shift:  # the standard shift stalls on some matrices, as on cyclic ones
            scale = abs(h[end][end - 1]) + abs(h[end - 1][end - 2])
            return h[end][end] + scale * 3 / 4, scale * 2 / 3
        nearer_value, _, imaginary_part = self.solve_block(end - 1)
        return nearer_value, imaginary_part

    def apply_similarity(self, rotation: Rotation, index: int, start: int, end: int) -> None:
        """Replace H by G^T H G and Q by Q G. The ranges skip entries that are zero."""
        rotation.rotate_rows(self.rows, index, range(max(index - 2, start), len(self.rows)))
        rotation.rotate_columns(self.rows[: min(index + 4, end + 1)], index)
        rotation.rotate_basis(self.basis, index)

    def deflate_block(self, end: int, *, is_stalled: bool) -> int:
        """Set the last negligible subdiagonal entry up to ``end`` to zero, and return its row."""
        h = self.rows
        min_scale = max(max(map(abs, row[: end + 1])) for row in h[: end + 1]) if is_stalled else 0
        for k in range(end, 0, -1):
            scale = max(abs(h[k - 1][k - 1]) + abs(h[k][k]), min_scale)
            if abs(h[k][k - 1]) <= self.domain.epsilon * scale:
                h[k][k - 1] = self.domain.zero
                return k
        return 0

    def solve_block(self, index: int) -> tuple[Scalar, Scalar, Scalar]:
        """Apply the quadratic formula to the block [[a, b], [c, d]] at ``index``.

        Return the eigenvalue nearer to d, the other one, and zero. For a complex pair of a real
        matrix, return the real part twice, and the imaginary part.
        """
        domain = self.domain
        (a, b), (c, d) = (row[index : index + 2] for row in self.rows[index : index + 2])
        if not (b and c):
            return d, a, domain.zero

        # The eigenvalues are d + half_gap +- sqrt(half_gap^2 + b c). The scale avoids overflow.
        half_gap, coupling = (a - d) / 2, domain.sqrt(abs(b)) * domain.sqrt(abs(c))
        scale = max(abs(half_gap), coupling)
        phase = domain.compute_phase(b) * domain.compute_phase(c)
        discriminant = half_gap / scale * (half_gap / scale) + phase * (coupling / scale) ** 2
        if not domain.is_complex and discriminant < 0:
            return d + half_gap, d + half_gap, scale * domain.sqrt(-discriminant)

        # Take the sign that does not cancel. The other root follows from their product, -b c.
        root = scale * domain.sqrt(domain.convert(discriminant))
        smaller_entry, larger_entry = sorted((b, c), key=abs)
        correction = larger_entry / max(half_gap + root, half_gap - root, key=abs) * smaller_entry
        return d - correction, a + correction, domain.zero

    def compute_eigenvalues(self) -> Vector:
        """Return the eigenvalues in the order of the diagonal."""
        values: Vector = []
        while (index := len(values)) < len(self.rows):
            if index + 1 == len(self.rows) or not self.rows[index + 1][index]:
                values.append(self.rows[index][index])
                continue
            second, first, imaginary_part = self.solve_block(index)
            if imaginary_part:
                first = self.domain.create_complex(first, imaginary_part)
                second = first.conjugate()
            values += first, second
        return values

    def split_blocks(self, values: Vector) -> None:
        """Make T triangular, in complex numbers."""
        self.domain = self.domain.extend_to_complex()
        for index, value in enumerate(values[:-1]):
            if self.rows[index + 1][index]:
                self.split_block(index, value)

    def split_block(self, index: int, value: Scalar) -> None:
        """Rotate the eigenvector of the 2 x 2 block for this ``value`` onto the first axis."""
        (a, b), (c, d) = (row[index : index + 2] for row in self.rows[index : index + 2])
        first, second = max([value - d, c], [b, value - a], key=self.domain.compute_norm)
        self.apply_similarity(Rotation(first, second, self.domain), index, index, index + 1)
        self.rows[index + 1][index] = self.domain.zero
