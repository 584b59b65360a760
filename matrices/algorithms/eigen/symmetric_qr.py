"""The symmetric QR algorithm with Wilkinson shifts: A = V diag(values) V^T.

Reflections from both sides make a symmetric or Hermitian matrix tridiagonal, and preserve its
eigenvalues. Each sweep then does the work of "factor T - shift I as Q R, and form R Q + shift I"
with rotations. With a shift near an eigenvalue, the last off-diagonal entry vanishes cubically.

>>> from matrices.scalars.floats import FLOAT
>>> values, vectors = diagonalize_symmetric([[2.0, 1.0], [1.0, 2.0]], FLOAT)
>>> [round(value, 12) for value in values]
[1.0, 3.0]

Invariant: A = V T V^T, with V orthonormal, at every step.
Cost: n^3 multiplications for the values, and about 5 n^3 with the vectors.
"""

from collections.abc import Callable

from matrices.algorithms.deflation import generate_active_blocks
from matrices.algorithms.eigen.tridiagonal import TridiagonalForm, reduce_to_tridiagonal
from matrices.algorithms.givens import Rotation
from matrices.protocols import Columns, Real, Scalar, StepLog
from matrices.scalars.domain import Domain

type ShiftRule = Callable[[Real, Real, Real, Domain[Real]], Real]  # of the block [[a, b], [b, c]]


def diagonalize_symmetric[T: Scalar](
    columns: Columns[T], domain: Domain[T], *, with_vectors: bool = True
) -> tuple[list[Real], Columns[T]]:
    """Return the eigenvalues in ascending order, and an orthonormal eigenvector for each."""
    diagonal, _, basis = tridiagonal_form = reduce_to_tridiagonal(
        columns, domain, with_vectors=with_vectors
    )
    run_qr_sweeps(tridiagonal_form, domain.real_domain, compute_wilkinson_shift)
    order = sorted(range(len(diagonal)), key=diagonal.__getitem__)
    return [diagonal[index] for index in order], [basis[index] for index in order if basis]


def run_qr_sweeps[T: Scalar](
    tridiagonal_form: TridiagonalForm[T],
    domain: Domain[Real],
    select_shift: ShiftRule,
    tolerance: Real | None = None,
    max_sweeps: int | None = None,
    log: StepLog | None = None,
) -> list[Real]:
    """Return the size of the last off-diagonal entry of the active block after each sweep."""
    (d, e, _), off_diagonal_history = tridiagonal_form, list[Real]()
    for start, end in generate_active_blocks(d, e, domain, tolerance):
        if len(off_diagonal_history) == max_sweeps:
            break
        shift = select_shift(d[end - 1], e[end - 1], d[end], domain)
        run_implicit_qr_step(tridiagonal_form, start, end, shift, domain)
        off_diagonal_history.append(abs(e[end - 1]))
        if log:
            log(start, end, shift, tridiagonal_form)
    return off_diagonal_history


def run_implicit_qr_step[T: Scalar](
    tridiagonal_form: TridiagonalForm[T], start: int, end: int, shift: Real, domain: Domain[Real]
) -> None:
    """The first rotation introduces the shift and a bulge. The others chase the bulge out."""
    d, e, basis = tridiagonal_form
    leading_entry = d[start] - shift
    bulge = e[start]
    for k in range(start, end):
        rotation = Rotation(leading_entry, bulge, domain)
        if k > start:
            e[k - 1] = rotation.norm

        # Rotate the block [[d[k], e[k]], [e[k], d[k + 1]]] from both sides. Its trace is constant.
        coupling = rotation.sine * (d[k + 1] - d[k]) + 2 * rotation.cosine * e[k]
        d[k] += rotation.sine * coupling
        d[k + 1] -= rotation.sine * coupling
        leading_entry = e[k] = rotation.cosine * coupling - e[k]

        if k + 1 < end:
            bulge, e[k + 1] = rotation.apply(domain.zero, e[k + 1])
        rotation.rotate_basis(basis, k)


def compute_wilkinson_shift(a: Real, b: Real, c: Real, domain: Domain[Real]) -> Real:
    """Return the eigenvalue of [[a, b], [b, c]] that is nearer to c."""
    half_gap = (a - c) / 2
    root = domain.compute_phase(half_gap) * domain.compute_norm([half_gap, b])
    shift: Real = c - b * (b / (half_gap + root))
    return shift
