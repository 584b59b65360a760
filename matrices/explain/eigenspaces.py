"""The first steps of every eigenvalue problem: the roots, and a null space for each."""

from matrices.explain.characteristic import add_polynomial_steps
from matrices.explain.integer_pivoting import create_manual_recorder
from matrices.explain.prose import format_math, format_sentence, join_list
from matrices.explain.spaces import add_null_space_steps, format_vectors, record_reduction
from matrices.explain.worked import SolutionBuilder
from matrices.factorizations import Eigenspace
from matrices.kernels import shift_diagonal
from matrices.matrix import Matrix
from matrices.scalars.conversion import promote_rows
from matrices.solvers.exact_spectrum import ExactSpectrum
from matrices.solvers.spectra import has_exact_spectrum


def add_eigenvector_steps(
    builder: SolutionBuilder, matrix: Matrix, name: str = "A", *, is_descending: bool = False
) -> list[Eigenspace[Matrix]]:
    """Add the steps for the eigenspaces of ``matrix``, which the text calls ``name``."""
    solver, spaces = matrix._create_solver(), matrix.eigenspaces()
    if is_descending:
        spaces.reverse()
    if has_exact_spectrum(solver):
        add_polynomial_steps(builder, ExactSpectrum(solver), name)
    else:
        builder.add_statement(
            "Rounding would spoil the characteristic polynomial, so we use the QR iteration."
        )
    if spaces:
        values = [format_sentence("$%$", space.value) for space in spaces]
        sentence = "The eigenvalues are %." if values[1:] else "The only eigenvalue is %."
        builder.add_statement(format_sentence(sentence, join_list(values)))
    for space in spaces:
        _add_eigenspace_steps(builder, matrix, space, name)
    return spaces


def _add_eigenspace_steps(
    builder: SolutionBuilder, matrix: Matrix, space: Eigenspace[Matrix], name: str
) -> None:
    if isinstance(space.value, (float, complex)):
        sentence = format_sentence("For $lambda = %$, the eigenspace has the basis", space.value)
        builder.add_statement(
            sentence, *format_vectors(space.basis), matrix=Matrix.from_columns(space.basis)
        )
        return
    rows, domain = promote_rows(shift_diagonal(matrix._get_finite_rows()[0], space.value))
    recorder = create_manual_recorder(rows, [], domain)
    sentence = format_sentence(f"For $lambda = %$, solve $({name} - lambda I) x = 0$.", space.value)
    builder.add_statement(
        sentence, format_math(f"{name} - lambda I = %", recorder.start), matrix=recorder.start
    )
    add_null_space_steps(builder, record_reduction(builder, recorder), space.basis, "eigenspace")
