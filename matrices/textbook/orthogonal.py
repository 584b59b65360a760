"""QR factorization in four ways, and least squares in three."""

from collections.abc import Callable
from functools import partial
from itertools import zip_longest

from matrices.algorithms import least_squares, lu
from matrices.algorithms.givens import Rotation
from matrices.algorithms.givens_qr import factor_givens
from matrices.algorithms.gram_schmidt import orthogonalize_columns
from matrices.algorithms.householder import apply_phase
from matrices.algorithms.householder_qr import ImplicitQR, build_qr, triangularize_columns
from matrices.algorithms.pivoting import find_largest
from matrices.algorithms.substitution import substitute_back
from matrices.algorithms.svd import factor_svd
from matrices.errors import DivisionByZeroError
from matrices.explain.prose import format_sentence
from matrices.explain.worked import Step
from matrices.grid import ArrayLike
from matrices.kernels import get_diagonal, transpose
from matrices.matrix import Matrix
from matrices.protocols import Columns, Rows, Vector
from matrices.scalars.domain import Domain
from matrices.textbook.elimination import run_elimination
from matrices.textbook.factors import Factors
from matrices.textbook.problem import Problem, read_vector, select_option
from matrices.textbook.steps import LogFactory, Result, build_band, create_result, create_step

_SIGN_REASON = "Move the signs of the diagonal into Q."


class QR(Factors[Matrix, Matrix]):
    """``q @ r == m``, up to rounding. ``solve`` gives the least squares solution of r x = q^T b."""

    _fields = _factor_names = ("q", "r")
    q: Matrix
    r: Matrix

    def _substitute(self, factors: list[Rows], b: Vector, domain: Domain) -> Vector:
        self._problem.require_tall("solve")
        q, r = factors
        _require_nonzero(get_diagonal(r), "diagonal entry {} of R")
        [components] = least_squares.compute_inner_products(transpose(q), [b], domain)
        return substitute_back(r, components, domain)


def factor_qr(m: Matrix, method: str = "householder") -> QR:
    """Factor ``m`` into a thin q, and an r with a nonnegative diagonal.

    ``method`` is "householder", "givens", or Gram-Schmidt as "classical" or "modified".
    Gram-Schmidt raises DivisionByZeroError if the remainder of a column is exactly zero.

    >>> print(factor_qr(Matrix([[3, 1], [4, 2]]), "givens").r)
    [ 5  2.2 ]
    [ 0  0.4 ]
    """
    name, factor = select_option(_QR_METHODS, method, "method")
    problem = Problem(m, needs_root=True)
    return create_result(
        name,
        problem,
        lambda create_log: QR(*map(problem.create_matrix, factor(problem, create_log))),
    )


def _run_reflections(problem: Problem, create_log: LogFactory) -> ImplicitQR:
    def describe_reflection(step: int, columns: Columns) -> Step:
        reason = f"Reflect column {step + 1} onto the axis, from row {step + 1} down."
        return create_step(reason, "R", transpose(columns))

    log = create_log(describe_reflection)
    return triangularize_columns(transpose(problem.rows), problem.domain, log)


def _factor_by_reflections(problem: Problem, create_log: LogFactory) -> tuple[Rows, Rows]:
    count = min(problem.row_count, problem.column_count)
    factors = _run_reflections(problem, create_log)
    q, r = build_qr(factors, count, problem.domain)
    if (log := create_log(create_step)) and get_diagonal(r) != get_diagonal(factors.columns):
        log(_SIGN_REASON, "R", transpose(r))
    return transpose(q), transpose(r)


def _factor_by_rotations(problem: Problem, create_log: LogFactory) -> tuple[Rows, Rows]:
    def describe_rotation(row: int, column: int, rotation: Rotation, rows: Rows) -> Step:
        template = f"Rotate rows {row + 1} and {row + 2} with $c = %$ and $s = %$."
        return create_step(format_sentence(template, rotation.cosine, rotation.sine), "R", rows)

    domain = problem.domain
    q, r = factor_givens(problem.rows, domain, create_log(describe_rotation))
    phases = list(map(domain.compute_phase, get_diagonal(r)))  # of rows that needed no rotation
    q = transpose(apply_phase(column, phase, domain) for column, phase in zip(transpose(q), phases))
    r = [apply_phase(row, phase, domain) for row, phase in zip(r, domain.conjugate(phases))]
    if (log := create_log(create_step)) and any(phase != 1 for phase in phases):
        log(_SIGN_REASON, "R", r)
    return q, r


def _factor_by_projections(
    problem: Problem, create_log: LogFactory, *, is_classical: bool
) -> tuple[Rows, Rows]:
    problem.require_tall("Gram-Schmidt")
    domain, columns = problem.domain, transpose(problem.rows)

    def describe_projection(remainders: Columns) -> Step:
        count, norm = len(remainders), domain.compute_norm(remainders[-1])
        start = f"Subtract its projections from column {count}" if count > 1 else "Take column 1"
        reason = format_sentence(f"{start}, and divide by the norm $%$.", norm)
        return create_step(
            reason, "Q", transpose([*map(domain.normalize, remainders), *columns[count:]])
        )

    log = create_log(describe_projection)
    remainders, coefficients = orthogonalize_columns(
        columns, domain, is_classical=is_classical, log=log
    )
    norms = domain.compute_norms(remainders)
    _require_nonzero(list(norms), "the remainder of column {}")
    r = [[c * norm for c, norm in zip([*column, domain.one], norms)] for column in coefficients]
    q = transpose(map(domain.normalize, remainders, norms))
    return q, list(map(list, zip_longest(*r, fillvalue=domain.zero)))


_QR_METHODS: dict[str, tuple[str, Callable[[Problem, LogFactory], tuple[Rows, Rows]]]] = {
    "householder": ("Householder QR", _factor_by_reflections),
    "givens": ("Givens QR", _factor_by_rotations),
    "classical": ("classical Gram-Schmidt", partial(_factor_by_projections, is_classical=True)),
    "modified": ("modified Gram-Schmidt", partial(_factor_by_projections, is_classical=False)),
}


def _require_nonzero(values: Vector, description: str) -> None:
    for number, value in enumerate(values, 1):
        if not value:
            raise DivisionByZeroError(
                f"{description.format(number)} is exactly zero: the columns are dependent"
            )


class LeastSquares(Result[Matrix]):
    """``x`` minimizes the norm of ``b - m @ x``, up to rounding."""

    _fields = ("x",)
    x: Matrix


def solve_least_squares(m: Matrix, b: ArrayLike, method: str = "qr") -> LeastSquares:
    """Fit the vector ``b`` with the independent columns of ``m``.

    ``method`` is "qr" for Householder QR, "normal" for LU on the normal equations, or "svd".
    Raises DivisionByZeroError for a pivot or a singular value of exactly zero.

    >>> print(solve_least_squares(Matrix([[1, 0], [1, 1], [1, 2]]), [1, 2, 4], "normal").x.T)
    [ 5/6  3/2 ]
    """
    name, solve = select_option(_LEAST_SQUARES_METHODS, method, "method")
    problem = Problem(m, read_vector(m, b, "b"), needs_root=method != "normal")
    problem.require_tall("least squares")

    def run_loop(create_log: LogFactory) -> LeastSquares:
        x = transpose([solve(problem, problem.operands[0], create_log)])
        if log := create_log(create_step):
            log("Solve for x.", "x", x)
        return LeastSquares(problem.create_matrix(x))

    return create_result(name, problem, run_loop)


def _solve_by_qr(problem: Problem, b: Vector, create_log: LogFactory) -> Vector:
    factors = _run_reflections(problem, create_log)
    _require_nonzero(get_diagonal(factors.build_triangle()), "diagonal entry {} of R")
    return least_squares.solve_by_qr(factors, b, problem.domain)


def _solve_normal_equations(problem: Problem, b: Vector, create_log: LogFactory) -> Vector:
    domain, columns = problem.domain, transpose(problem.rows)
    *gram_columns, target = least_squares.compute_inner_products(columns, [*columns, b], domain)
    gram = problem.create_matrix(transpose(gram_columns)).to_list()  # it rejects an overflow
    adjoint_symbol = "A^H" if domain.is_complex else "A^T"
    if log := create_log(create_step):
        log(
            "Form the right side of the normal equations.",
            f"{adjoint_symbol} b",
            transpose([target]),
        )
        log("Form their matrix, and factor it.", f"{adjoint_symbol} A", gram)
    return lu.solve_lu(run_elimination(gram, domain, find_largest, create_log), target, domain)


def _solve_by_svd(problem: Problem, b: Vector, create_log: LogFactory) -> Vector:
    def describe_sweep(diagonal: Vector, superdiagonal: Vector, is_sweep: bool) -> Step:
        rows = build_band(problem.domain, diagonal, superdiagonal)
        reason = "Sweep with a shifted QR step." if is_sweep else "Reflect to the bidiagonal form."
        return create_step(reason, "B", rows)

    factors = factor_svd(transpose(problem.rows), problem.domain, log=create_log(describe_sweep))
    _require_nonzero(list(factors.values), "singular value {}")
    return least_squares.solve_by_svd(factors, problem.column_count, [b], problem.domain)[0]


_LEAST_SQUARES_METHODS = {
    "qr": ("least squares by QR", _solve_by_qr),
    "normal": ("normal equations", _solve_normal_equations),
    "svd": ("least squares by SVD", _solve_by_svd),
}
