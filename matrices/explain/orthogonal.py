"""Orthogonal diagonalization and the SVD, from orthonormal eigenvectors."""

from itertools import repeat
from typing import Any

from matrices.accuracy.symmetry import find_symmetric_part
from matrices.errors import DomainError, LimitError
from matrices.explain.eigenspaces import add_eigenvector_steps
from matrices.explain.formulas import format_root
from matrices.explain.prose import create_display, format_math, format_sentence
from matrices.explain.roots import (
    FLOAT_FALLBACK_NOTICE,
    InexactRootError,
    complete_basis,
    compute_exact_root,
    normalize_vectors,
)
from matrices.explain.spaces import format_vectors
from matrices.explain.worked import (
    SolutionBuilder,
    WorkedSolution,
    require_max_size,
    translate_exceptions,
)
from matrices.factorizations import SVD, Diagonalization, Eigenspace
from matrices.matrix import Matrix
from matrices.scalars.rationals import simplify_fraction


def diagonalize_orthogonally(matrix: Matrix) -> WorkedSolution:
    rows, domain = require_max_size(matrix)._get_finite_rows()
    matrix._require_square("an eigenvalue")
    domain.require_numeric()
    builder = SolutionBuilder(matrix, domain)
    if (symmetric_rows := find_symmetric_part(rows, domain)) is None:
        if domain.is_complex:
            raise DomainError("with orthogonal=True, a complex matrix must be Hermitian")
        sentence = "$P D P^T$ is always symmetric, and $A$ is not. So no orthogonal $P$ exists."
        return builder.finish(None, format_sentence(sentence))
    matrix = Matrix(symmetric_rows)
    try:
        values, vectors = _add_orthonormal_basis_steps(
            builder, add_eigenvector_steps(builder, matrix)
        )
        p = Matrix.from_columns(vectors)
    except InexactRootError, LimitError:
        builder.add_statement(
            FLOAT_FALLBACK_NOTICE if not domain.is_rounded else "Take orthonormal bases of these."
        )
        values, p = matrix.map(complex if domain.is_complex else float).eigen()
    result = Diagonalization(p, Matrix.from_diagonal(values))
    sentence = (
        "Make the unit vectors the columns of $P$, and put their eigenvalues in the same order in "
        f"$D$. Then $A = P D P{builder.adjoint_symbol}$."
    )
    factors = [format_math("P = %", result.p), format_math("D = %", result.d)]
    return builder.finish(result, format_sentence(sentence), create_display(factors))


def _add_orthonormal_basis_steps(
    builder: SolutionBuilder, spaces: list[Eigenspace[Matrix]]
) -> tuple[list[Any], list[Matrix]]:
    """Return each eigenvalue as often as it occurs, and the unit vectors."""
    values, vectors = list[Any](), list[Matrix]()
    for value, multiplicity, basis in spaces:
        if builder.domain.is_rounded or isinstance(value, (float, complex)):
            raise InexactRootError
        orthogonal_vectors = (
            Matrix.from_columns(basis).orthogonal_basis() if multiplicity > 1 else basis
        )
        if orthogonal_vectors != basis:
            sentence = format_sentence(
                "Gram-Schmidt makes the basis for $lambda = %$ orthogonal.", value
            )
            builder.add_statement(sentence, *format_vectors(orthogonal_vectors))
        values += repeat(value, multiplicity)
        vectors += orthogonal_vectors
    vectors = normalize_vectors(vectors)
    sentence = format_sentence(
        "Eigenvectors of distinct eigenvalues are orthogonal. Divide each by its length."
    )
    builder.add_statement(sentence, *format_vectors(vectors, "v"))
    return values, vectors


@translate_exceptions
def svd(matrix: Matrix) -> WorkedSolution:
    """Find V and the singular values of ``matrix`` from the eigenvectors of A^T A, and U from A V.

    >>> svd(Matrix([[3, 0], [4, 5]])).result.singular_values
    [3*sqrt(5), sqrt(5)]
    """
    _, domain = require_max_size(matrix)._get_finite_rows()
    domain.require_numeric()
    builder = SolutionBuilder(matrix, domain)
    name, result = f"A{builder.adjoint_symbol} A", None
    sentence = f"The columns of $V$ are eigenvectors of ${name}$, "
    sentence += "and the singular values are the roots of its eigenvalues."
    if domain.is_rounded:
        builder.add_statement(
            format_sentence(
                f"{sentence} Rounding would spoil the small ones, "
                "so the QR iteration works on $A$ itself."
            )
        )
    else:
        gram = matrix.conjugate_transpose() @ matrix
        builder.add_statement(
            format_sentence(sentence), format_math(f"{name} = %", gram), matrix=gram
        )
        try:
            spaces = add_eigenvector_steps(builder, gram, name, is_descending=True)
            result = _add_exact_svd_steps(
                builder, matrix, *_add_orthonormal_basis_steps(builder, spaces)
            )
        except InexactRootError, LimitError:
            builder.add_statement(FLOAT_FALLBACK_NOTICE)
    result = result or matrix.svd()
    factors = {"U": result.u, "Sigma": result.sigma, f"V{builder.adjoint_symbol}": result.vt}
    ending = format_sentence(f"So $A = {' '.join(factors)}$ with")
    return builder.finish(
        result, ending, create_display([format_math(f"{k} = %", m) for k, m in factors.items()])
    )


def _add_exact_svd_steps(
    builder: SolutionBuilder, matrix: Matrix, squares: list[Any], v: list[Matrix]
) -> SVD[Matrix]:
    count = min(matrix.shape)
    values = list(map(compute_exact_root, squares[:count]))
    u = [matrix @ vector / value for vector, value in zip(v, values) if value]
    complement = complete_basis(matrix, count - len(u))
    roots = [
        format_math(
            f"sigma{i} = %" + " = %" * (root != str(value)),
            *dict.fromkeys([root, format_math("%", value)]),
        )
        for i, (square, value) in enumerate(zip(squares, values), 1)
        for root in [format_root(format_math("%", square))]
    ]
    builder.add_statement(
        f"Take the roots of the {'largest ' * (count < len(squares))}eigenvalues.",
        *create_display(roots),
    )
    image_formulas = [format_math(f"u{i} = A v{i} / sigma{i} = %", x) for i, x in enumerate(u, 1)]
    builder.add_statement(
        format_sentence("Each $A v$ has the length $sigma$, and gives a column of $U$.")
        if u
        else "",
        *create_display(image_formulas),
    )
    if complement:
        sentence = format_sentence(
            f"Complete $U$ with orthonormal vectors from "
            f"the null space of $A{builder.adjoint_symbol}$."
        )
        builder.add_statement(sentence, *format_vectors(complement))
    u_matrix, v_matrix = (
        Matrix.from_columns(x).map(simplify_fraction) for x in (u + complement, v[:count])
    )
    return SVD(u_matrix, values, v_matrix.conjugate_transpose())
