"""QR and Cholesky factorization, in exact square roots wherever they suffice."""

from bisect import bisect_right
from contextlib import suppress
from typing import Any

from matrices.accuracy.symmetry import find_symmetric_part
from matrices.algorithms.cholesky import factor_cholesky
from matrices.algorithms.echelon import find_free_columns
from matrices.explain.formulas import format_fraction, format_products, format_root, format_term
from matrices.explain.projections import build_gram_schmidt_steps
from matrices.explain.prose import Text, create_display, format_math, format_sentence, join_texts
from matrices.explain.roots import (
    FLOAT_FALLBACK_NOTICE,
    InexactRootError,
    RootDomain,
    complete_basis,
    compute_length,
)
from matrices.explain.worked import (
    SolutionBuilder,
    WorkedSolution,
    explain_nonsquare_matrix,
    require_max_size,
    translate_exceptions,
)
from matrices.factorizations import QR, SolverCache
from matrices.matrix import Matrix
from matrices.protocols import Rows, Scalar, Vector
from matrices.scalars.rationals import simplify_fraction


class ExplicitQR(QR[Matrix]):
    def __init__(self, matrix: Matrix, q: Matrix, r: Matrix) -> None:
        self._cache, self.q, self.r = SolverCache(matrix), q, r

    def __reduce__(self) -> tuple[object, ...]:
        return ExplicitQR, (self._cache.matrix, self.q, self.r)


@translate_exceptions
def qr(matrix: Matrix) -> WorkedSolution:
    """Apply Gram-Schmidt to the columns of ``matrix`` for Q, and multiply by its transpose for R.

    >>> print(qr(Matrix([[1, 2], [1, 0]])).result.r)
    [ sqrt(2)  sqrt(2) ]
    [       0  sqrt(2) ]
    """
    _, domain = require_max_size(matrix)._get_finite_rows()
    domain.require_numeric()
    builder, vectors = build_gram_schmidt_steps(matrix)
    missing_count, result = min(matrix.shape) - len(vectors), None
    with suppress(InexactRootError):
        if not domain.is_rounded:
            lengths = list(map(compute_length, vectors))
            unit_vectors = [vector / length for vector, length in zip(vectors, lengths)]
            q = Matrix.from_columns(unit_vectors + complete_basis(matrix, missing_count))
            result = ExplicitQR(
                matrix, q, (q.conjugate_transpose() @ matrix).map(simplify_fraction)
            )
            formulas = [format_math(f"||v{i}|| = %", length) for i, length in enumerate(lengths, 1)]
            builder.add_statement("Find the lengths." * bool(lengths), *create_display(formulas))
    if result is None and not domain.is_rounded:
        builder.add_statement(FLOAT_FALLBACK_NOTICE)
    factors = result or _factor_in_floats(matrix)
    sentence = "Divide each vector by its length, for the columns of $Q$."
    if missing_count:
        sentence += " Complete them with unit vectors that are orthogonal to those and each other."
    builder.add_statement(
        format_sentence(sentence), format_math("Q = %", factors.q), matrix=factors.q
    )
    adjoint_symbol = builder.adjoint_symbol
    ending = format_sentence(f"Since $Q{adjoint_symbol} Q = I$, we get $A = Q R$ with")
    return builder.finish(
        factors, ending, [format_math(f"R = Q{adjoint_symbol} A"), format_math("= %", factors.r)]
    )


def _factor_in_floats(matrix: Matrix) -> QR[Matrix]:
    """Householder's Q is that of Gram-Schmidt only if the dependent columns come last."""
    pivots = matrix._create_solver().basis.pivots
    order = pivots + find_free_columns(pivots, matrix.columns())
    if order == sorted(order):
        return matrix.qr()
    q, r = matrix[:, order].qr()

    def get_entry(row: int, column: int) -> Any:
        entry = r[row, order.index(column)]
        return entry if row < bisect_right(pivots, column) else type(entry)(0)

    return ExplicitQR(matrix, q, Matrix.from_fn(r.shape, get_entry))


@translate_exceptions
def cholesky(matrix: Matrix) -> WorkedSolution:
    """Solve L L^T = ``matrix`` for one entry of L at a time.

    The result is L, or None unless the matrix is symmetric and positive definite.

    >>> print(cholesky(Matrix([[2, 2], [2, 5]])).result)
    [ sqrt(2)        0 ]
    [ sqrt(2)  sqrt(3) ]
    """
    rows, domain = require_max_size(matrix)._get_finite_rows()
    domain.require_numeric()
    if matrix.rows() != matrix.columns():
        return explain_nonsquare_matrix(matrix, "Cholesky factor")
    builder = SolutionBuilder(matrix, domain)
    if find_symmetric_part(rows, domain) is None:
        symmetry_name = "Hermitian" if domain.is_complex else "symmetric"
        return builder.finish(
            None, format_sentence(f"$A$ is not {symmetry_name}, so it has no Cholesky factor.")
        )
    product = f"L L{builder.adjoint_symbol}"
    ending = format_sentence("$A$ is not positive definite, and has no Cholesky factor.")
    lower, states = None, list[tuple[Rows, Vector, Scalar]]()
    try:
        if domain.is_rounded:
            raise InexactRootError
        exact = RootDomain(domain.is_complex)
        lower = factor_cholesky(exact.convert_all(rows), exact, lambda *state: states.append(state))
        known_rows = lower or [*states[-1][0], states[-1][1]]
    except InexactRootError:
        if (result := matrix.cholesky()) is None:
            sentence = (
                f"Solving $A = {product}$ meets the root of a number that is not positive. So %"
            )
            return builder.finish(None, format_sentence(sentence, ending))
        if not domain.is_rounded:
            builder.add_statement(FLOAT_FALLBACK_NOTICE)
        lower = known_rows = result.to_list()
    builder.add_statement(
        format_sentence(f"Each entry of $A = {product}$ gives one new entry of $L$.")
    )
    for i, row in enumerate(known_rows):
        for j in range(min(i + 1, len(row))):
            other = domain.conjugate(known_rows[j][:j])
            remainder = _format_remainder(rows[i][j], row[:j], other)
            formula = (
                format_root(remainder)
                if i == j
                else format_fraction(remainder, format_math("%", known_rows[j][j]))
            )
            name = f"l{i + 1}{j + 1}" if len(rows) < 10 else f"l({i + 1}, {j + 1})"
            value = format_math("%", row[j])
            builder.add_statement(
                "",
                format_math(name),
                *(format_math("= %", x) for x in dict.fromkeys([formula, value])),
            )
    if lower:
        factor = Matrix(lower).map(simplify_fraction)
        return builder.finish(
            factor, format_sentence(f"So $A = {product}$ with"), [format_math("L = %", factor)]
        )
    _, row, pivot = states[-1]
    remainder = _format_remainder(rows[len(row)][len(row)], row, domain.conjugate(row))
    equation = format_math("% = %", remainder, pivot) if row else remainder
    sentence = f"Row {len(row) + 1} needs the root of $%$, which is not positive. So %"
    return builder.finish(None, format_sentence(sentence, equation, ending))


def _format_remainder(entry: Any, row: Vector, other: Vector) -> Text:
    """Return the formula of ``entry`` minus the dot product of ``row`` and ``other``."""
    return join_texts(
        [format_term(entry, None, is_first=True), *format_products(row, other, "- ", "- ")], " "
    )
