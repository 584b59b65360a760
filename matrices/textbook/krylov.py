"""The Arnoldi and Lanczos iterations."""

from collections.abc import Callable, Iterator
from itertools import islice, zip_longest

from matrices.algorithms.iterative.arnoldi import iterate_arnoldi, iterate_lanczos
from matrices.explain.prose import format_sentence
from matrices.explain.worked import Step
from matrices.grid import ArrayLike
from matrices.kernels import transpose
from matrices.limits import check_size
from matrices.matrix import Matrix
from matrices.protocols import Columns, Rows, Vector
from matrices.scalars.domain import Domain
from matrices.textbook.iteration import require_count
from matrices.textbook.problem import Problem, read_start
from matrices.textbook.steps import LogFactory, Result, create_result, create_step

type KrylovMethod = Callable[[Rows, Vector, Domain], Iterator[tuple[Columns, Vector]]]


class KrylovBasis(Result[Matrix, Matrix]):
    """``m @ q[:, :-1] == q @ h``, up to rounding.

    After a breakdown, q ``is_invariant``. Then h is square, and ``m @ q == q @ h``.
    """

    _fields = ("q", "h")
    q: Matrix
    h: Matrix
    is_invariant: bool


def run_arnoldi(m: Matrix, start: ArrayLike, step_count: int) -> KrylovBasis:
    """Take up to ``step_count`` steps of Arnoldi's iteration on ``m``, from the vector ``start``.

    >>> print(run_arnoldi(Matrix([[1, 2, 3], [4, 5, 6], [0, 7, 8]]), [1, 0, 0], 2).h)
    [ 1  2 ]
    [ 4  5 ]
    [ 0  7 ]
    """
    problem = Problem(m, read_start(m, start), needs_root=True)
    problem.require_square("Arnoldi's iteration")
    return _build_basis("Arnoldi", iterate_arnoldi, problem, step_count)


def run_lanczos(m: Matrix, start: ArrayLike, step_count: int) -> KrylovBasis:
    """Take up to ``step_count`` Lanczos steps on the symmetric ``m``, from the vector ``start``.

    >>> run_lanczos(Matrix([[2, 1], [1, 2]]), [1, 1], 5).is_invariant
    True
    """
    problem = Problem(m, read_start(m, start), needs_root=True)
    problem.require_symmetric("the Lanczos iteration")
    return _build_basis("Lanczos", iterate_lanczos, problem, step_count)


def _build_basis(
    name: str, generate_basis: KrylovMethod, problem: Problem, step_count: int
) -> KrylovBasis:
    step_count, domain = require_count(step_count, "step_count"), problem.domain
    check_size(max(problem.row_count, step_count), step_count + 1)

    def build_rows(h: Columns, row_count: int) -> Rows:
        return list(map(list, zip_longest(*h, fillvalue=domain.zero)))[:row_count]

    def describe_column(h: Columns, row_count: int) -> Step:
        outcome_clause = (
            "and normalize"
            if row_count > len(h)
            else "which leaves only rounding error: a breakdown"
        )
        reason = format_sentence(f"Orthogonalize $A q{len(h)}$, {outcome_clause}.")
        return create_step(reason, "H", build_rows(h, row_count))

    def run_loop(create_log: LogFactory) -> KrylovBasis:
        h, log = list[Vector](), create_log(describe_column)
        for q, column in islice(
            generate_basis(problem.rows, problem.operands[0], domain), step_count
        ):
            h.append(column)
            if log:
                log(h, len(q))
        result = KrylovBasis(*map(problem.create_matrix, (transpose(q), build_rows(h, len(q)))))
        result.is_invariant = len(q) == len(h)
        return result

    return create_result(name, problem, run_loop, max_step_entries=step_count**2)
