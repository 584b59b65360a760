"""Iterative solvers of ``m @ x == b``.

Each stops when the residual norm is at most ``tolerance`` times that of b. It also stops, with no
error, after ``max_iterations`` or where x would overflow. The ``start`` is zero by default.
"""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Protocol

from matrices.algorithms.iterative.conjugate_gradient import iterate_conjugate_gradient
from matrices.algorithms.iterative.gmres import iterate_gmres
from matrices.algorithms.iterative.refinement import generate_corrections
from matrices.algorithms.iterative.stationary import iterate_gauss_seidel, iterate_jacobi
from matrices.display import exceeds_bit_length
from matrices.errors import DivisionByZeroError, LimitError, OperandError
from matrices.explain.prose import format_sentence
from matrices.explain.worked import Step
from matrices.grid import ArrayLike
from matrices.kernels import get_diagonal, subtract_product, transpose
from matrices.limits import MAX_ITERATE_BITS
from matrices.matrix import Matrix
from matrices.protocols import Real, Rows, Vector
from matrices.scalars.domain import Domain
from matrices.textbook.iteration import Iteration, StoppingRule
from matrices.textbook.problem import Problem, read_vector
from matrices.textbook.steps import LogFactory, create_result, create_step

type Iterates = Iterator[tuple[Vector, Real]]
type IterativeMethod = Callable[[Rows, Vector, Vector, Domain], Iterates]

_MAX_RELATIVE_RESIDUAL = 1e-10  # of the true residual of a converged x, relative to b


class Solution(Iteration[Matrix, list[float], bool]):
    """The last iterate ``x``. Check ``converged`` before you use it.

    ``history`` has the residual norm of each iteration.
    """

    _fields = ("x", "history", "converged")
    x: Matrix


class _Solver(Protocol):
    def solve(self, b: ArrayLike, /) -> Matrix | None: ...


def solve_jacobi(
    m: Matrix,
    b: ArrayLike,
    *,
    start: ArrayLike | None = None,
    tolerance: float = 1e-12,
    max_iterations: int = 1000,
) -> Solution:
    """Solve ``m @ x == b`` by the Jacobi iteration, from ``start``.

    It stops at ``tolerance`` or ``max_iterations``.
    Raises DivisionByZeroError for a zero on the diagonal.

    >>> print(solve_jacobi(Matrix([[2, 1], [1, 2]]), [3, 3], max_iterations=3).x.T)
    [ 9/8  9/8 ]
    """
    problem = _read_system(m, b, start)
    _require_nonzero_diagonal(problem, "the Jacobi iteration")
    return _run_solver("Jacobi", iterate_jacobi, problem, StoppingRule(tolerance, max_iterations))


def solve_gauss_seidel(
    m: Matrix,
    b: ArrayLike,
    *,
    start: ArrayLike | None = None,
    tolerance: float = 1e-12,
    max_iterations: int = 1000,
) -> Solution:
    """Solve ``m @ x == b`` by the Gauss-Seidel iteration, from ``start``.

    It stops at ``tolerance`` or ``max_iterations``.
    Raises DivisionByZeroError for a zero on the diagonal.

    >>> print(solve_gauss_seidel(Matrix([[2, 1], [1, 2]]), [3, 3], max_iterations=2).x.T)
    [ 9/8  15/16 ]
    """
    problem = _read_system(m, b, start)
    _require_nonzero_diagonal(problem, "the Gauss-Seidel iteration")
    return _run_solver(
        "Gauss-Seidel", iterate_gauss_seidel, problem, StoppingRule(tolerance, max_iterations)
    )


def solve_conjugate_gradient(
    m: Matrix,
    b: ArrayLike,
    *,
    start: ArrayLike | None = None,
    tolerance: float = 1e-12,
    max_iterations: int = 1000,
) -> Solution:
    """Solve ``m @ x == b`` by conjugate gradients, from ``start``.

    It stops at ``tolerance`` or ``max_iterations``.
    Raises DomainError unless m is symmetric. It may fail to converge unless m is positive definite.

    >>> solve_conjugate_gradient(Matrix([[2, 1], [1, 2]]), [3, 0]).history
    [1.5, 0.0]
    """
    problem, rule = _read_system(m, b, start), StoppingRule(tolerance, max_iterations)
    problem.require_symmetric("the conjugate gradient method")
    return _run_solver("conjugate gradients", iterate_conjugate_gradient, problem, rule)


def solve_gmres(
    m: Matrix,
    b: ArrayLike,
    *,
    start: ArrayLike | None = None,
    tolerance: float = 1e-12,
    max_iterations: int = 1000,
) -> Solution:
    """Solve ``m @ x == b`` by GMRES, from ``start``.

    It stops at ``tolerance`` or ``max_iterations``, and never restarts.

    >>> solve_gmres(Matrix([[0, 1], [2, 0]]), [1, 0]).history
    [1.0, 0.0]
    """
    problem = _read_system(m, b, start, needs_root=True)
    problem.require_square("GMRES")
    return _run_solver("GMRES", iterate_gmres, problem, StoppingRule(tolerance, max_iterations))


def refine_solution(
    m: Matrix,
    b: ArrayLike,
    factors: _Solver,
    *,
    tolerance: float = 1e-12,
    max_iterations: int = 1000,
) -> Solution:
    """Solve with ``factors`` of ``m``, and refine to ``tolerance`` or ``max_iterations``.

    The first iteration is the plain solve. The residuals are in the arithmetic of m and ``b``,
    which may have more digits than the factors.

    >>> from matrices.textbook import factor_lu
    >>> m = Matrix([[1e-20, 1.0], [1.0, 1.0]])
    >>> refine_solution(m, [1, 2], factor_lu(m, "none")).history
    [1.0, 0.0]
    """
    problem = _read_system(m, b, None)
    problem.require_square("refinement")
    if isinstance(factors, Matrix) or not hasattr(factors, "solve"):
        raise OperandError(f"factors must be a factorization of m, not a {type(factors).__name__}")

    def iterate_refinement(rows: Rows, b: Vector, x: Vector, domain: Domain) -> Iterates:
        def compute_correction(x: Vector) -> Vector:
            if (correction := factors.solve(subtract_product(b, rows, x))) is None:
                raise DivisionByZeroError("the factors are those of a singular matrix")
            return problem.convert_vector(read_vector(m, correction, "the solution of the factors"))

        for iterate, _ in chain([(x, x)], generate_corrections(x, compute_correction)):
            yield iterate, domain.compute_norm(subtract_product(b, rows, iterate))

    rule = StoppingRule(tolerance, max_iterations)
    return _run_solver("iterative refinement", iterate_refinement, problem, rule)


def _read_system(
    m: Matrix, b: ArrayLike, start: ArrayLike | None, *, needs_root: bool = False
) -> Problem:
    target = read_vector(m, b, "b")
    x: Vector = [0] * len(target) if start is None else read_vector(m, start, "start")
    return Problem(m, target, x, needs_root=needs_root)


def _require_nonzero_diagonal(problem: Problem, algorithm: str) -> None:
    problem.require_square(algorithm)
    for number, entry in enumerate(get_diagonal(problem.rows), 1):
        if not entry:
            raise DivisionByZeroError(
                f"{algorithm} divides by the diagonal, which is zero in row {number}; "
                "reorder the equations"
            )


def _run_solver(
    name: str, generate_iterates: IterativeMethod, problem: Problem, rule: StoppingRule
) -> Solution:
    rows, domain, (b, start) = problem.rows, problem.domain, problem.operands

    def describe_iterate(number: int, x: Vector, residual: float) -> Step:
        reason = format_sentence(f"Iteration {number} leaves a residual of $%$.", residual)
        return create_step(reason, "x^T", [x], is_transposed=True)

    def run_loop(create_log: LogFactory) -> Solution:
        iterates, scale = generate_iterates(rows, b, start, domain), domain.compute_norm(b)
        iterates = _limit_bits(iterates) if domain.is_rational else iterates
        scale = scale or domain.compute_norm(subtract_product(b, rows, start))
        x, history, converged = rule.run_iteration(iterates, scale, create_log(describe_iterate))
        # Conjugate gradients and GMRES update their residual, which can drift from the true one.
        if converged and any(residual := subtract_product(b, rows, x)):
            residual_limit = max(
                2 * rule.tolerance, min(_MAX_RELATIVE_RESIDUAL, 1e6 * float(domain.epsilon))
            )
            converged = bool(
                residual_limit and domain.compute_norm(residual) <= residual_limit * float(scale)
            )
        return Solution(problem.create_matrix(transpose([x])), history, converged)

    return create_result(name, problem, run_loop)


def _limit_bits(iterates: Iterates) -> Iterates:
    for x, residual in iterates:
        if any(exceeds_bit_length(entry, MAX_ITERATE_BITS) for entry in x):
            raise LimitError(
                f"the exact iterates exceed the limit of {MAX_ITERATE_BITS:,} bits; "
                "use m.map(float), or lower max_iterations"
            )
        yield x, residual
