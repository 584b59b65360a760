"""Iterations for one eigenpair, and the QR iteration for all eigenvalues of a symmetric matrix.

The first three stop when the norm of ``m @ vector - value * vector`` is at most ``tolerance`` times
the Frobenius norm of m. All stop, with no error, after ``max_iterations``.
"""

from collections.abc import Callable, Iterator
from typing import Any

from matrices.algorithms.eigen import symmetric_qr
from matrices.algorithms.eigen.tridiagonal import TridiagonalForm, reduce_to_tridiagonal
from matrices.algorithms.iterative.power_iteration import (
    Estimate,
    iterate_inverse,
    iterate_power,
    iterate_rayleigh,
)
from matrices.errors import DivisionByZeroError, DomainError
from matrices.explain.prose import format_sentence
from matrices.explain.worked import Step
from matrices.grid import ArrayLike
from matrices.kernels import flatten, transpose
from matrices.matrix import Matrix
from matrices.protocols import Operand, Real, Rows, Scalar, Vector
from matrices.scalars.conversion import promote, require_entry
from matrices.scalars.domain import Domain
from matrices.textbook.iteration import Iteration, StoppingRule
from matrices.textbook.problem import Problem, read_start, select_option
from matrices.textbook.steps import LogFactory, build_band, create_result, create_step

_SHIFT_RULES: dict[str, symmetric_qr.ShiftRule] = {
    "wilkinson": symmetric_qr.compute_wilkinson_shift,
    "none": lambda a, b, c, domain: domain.zero,
    "rayleigh": lambda a, b, c, domain: c,
}


class Eigenpair(Iteration[Any, Matrix, list[float], bool]):
    """The last estimate of an eigenvalue, ``value``, and its unit ``vector``.

    Check ``converged`` first. ``history`` has the residual norm of each iteration.
    """

    _fields = ("value", "vector", "history", "converged")
    value: Any
    vector: Matrix


def run_power_iteration(
    m: Matrix, start: ArrayLike, *, tolerance: float = 1e-12, max_iterations: int = 1000
) -> Eigenpair:
    """Find the eigenvalue of ``m`` with the largest magnitude, from the vector ``start``.

    It stops at ``tolerance`` or ``max_iterations``.

    >>> round(run_power_iteration(Matrix([[2, 1], [1, 2]]), [1, 0]).value, 12)
    3.0
    """
    problem = Problem(m, read_start(m, start), needs_root=True)
    return _find_eigenpair(
        "power iteration", iterate_power, problem, StoppingRule(tolerance, max_iterations)
    )


def run_inverse_iteration(
    m: Matrix,
    start: ArrayLike,
    shift: Operand,
    *,
    tolerance: float = 1e-12,
    max_iterations: int = 1000,
) -> Eigenpair:
    """Find the eigenvalue of ``m`` that is nearest to ``shift``, from the vector ``start``.

    It stops at ``tolerance`` or ``max_iterations``.
    Raises DivisionByZeroError if the shift is exactly an eigenvalue.

    >>> round(run_inverse_iteration(Matrix([[2, 1], [1, 2]]), [1, 0], 0.9).value, 12)
    1.0
    """
    domain, shifts = promote([require_entry(shift, "shift")])
    if not domain.are_finite(shifts):
        raise DomainError(f"shift must be finite, not {shift}")
    problem = Problem(m, read_start(m, start), shifts, needs_root=True)

    def generate_estimates(
        rows: Rows, vector: Vector, domain: Domain
    ) -> Iterator[Estimate[Scalar]]:
        try:
            yield from iterate_inverse(rows, vector, problem.operands[1][0], domain)
        except DivisionByZeroError as error:
            advice_clause = (
                f"the shift {shift} is an eigenvalue in this arithmetic; change it slightly"
            )
            raise DivisionByZeroError(f"{error}, so {advice_clause}") from None

    return _find_eigenpair(
        "inverse iteration", generate_estimates, problem, StoppingRule(tolerance, max_iterations)
    )


def run_rayleigh_iteration(
    m: Matrix, start: ArrayLike, *, tolerance: float = 1e-12, max_iterations: int = 1000
) -> Eigenpair:
    """Find an eigenvalue of ``m`` from the vector ``start``, with each estimate as the next shift.

    It stops at ``tolerance`` or ``max_iterations``.

    >>> len(run_rayleigh_iteration(Matrix([[2, 1], [1, 2]]), [3, 1]).history)
    4
    """
    problem = Problem(m, read_start(m, start), needs_root=True)
    rule = StoppingRule(tolerance, max_iterations)
    return _find_eigenpair("Rayleigh quotient iteration", iterate_rayleigh, problem, rule)


def _find_eigenpair(
    name: str,
    generate_estimates: Callable[[Rows, Vector, Domain], Iterator[Estimate[Scalar]]],
    problem: Problem,
    rule: StoppingRule,
) -> Eigenpair:
    problem.require_square(f"the {name}")
    rows, domain = problem.rows, problem.domain

    def describe_estimate(number: int, estimate: tuple[Scalar, Vector], residual: float) -> Step:
        template = f"Iteration {number} gives $lambda = %$, with a residual of $%$."
        reason = format_sentence(template, estimate[0], residual)
        return create_step(reason, "v^T", [estimate[1]], is_transposed=True)

    def run_loop(create_log: LogFactory) -> Eigenpair:
        iterates = generate_estimates(rows, problem.operands[0], domain)
        scale = domain.compute_norm(flatten(rows))
        (value, vector), history, converged = rule.run_iteration(
            iterates, scale, create_log(describe_estimate)
        )
        return Eigenpair(value, problem.create_matrix(transpose([vector])), history, converged)

    return create_result(name, problem, run_loop)


class Eigenvalues(Iteration[list[Any], list[float], bool]):
    """``values`` is the sorted diagonal. ``history`` has the last active subdiagonal entry.

    Check ``converged`` first.
    """

    _fields = ("values", "history", "converged")
    values: list[Any]


def run_qr_iteration(
    m: Matrix, shift: str = "wilkinson", *, tolerance: float = 1e-12, max_iterations: int = 1000
) -> Eigenvalues:
    """Make the symmetric ``m`` tridiagonal, and run up to ``max_iterations`` QR steps on it.

    ``shift`` is "wilkinson", "none" or "rayleigh". A subdiagonal entry deflates at ``tolerance``,
    or one rounding error, times the geometric mean of its neighbours on the diagonal.

    >>> [round(value, 12) for value in run_qr_iteration(Matrix([[2, 1], [1, 2]]), "none").values]
    [1.0, 3.0]
    """
    select_shift = select_option(_SHIFT_RULES, shift, "shift")
    rule = StoppingRule(tolerance, max_iterations)
    problem = Problem(m, needs_root=True)
    problem.require_symmetric("the symmetric QR iteration")
    domain = problem.domain.real_domain

    def describe_sweep(start: int, end: int, shift: Real, form: TridiagonalForm) -> Step:
        reason = format_sentence(f"Sweep rows {start + 1} to {end + 1} with the shift $%$.", shift)
        return create_step(
            reason, "T", build_band(domain, form.diagonal, form.off_diagonal, is_symmetric=True)
        )

    def run_loop(create_log: LogFactory) -> Eigenvalues:
        form = reduce_to_tridiagonal(transpose(problem.rows), problem.domain, with_vectors=False)
        epsilon = max(domain.convert(rule.tolerance), domain.convert(domain.epsilon))
        if log := create_log(create_step):
            rows = build_band(domain, form.diagonal, form.off_diagonal, is_symmetric=True)
            log("Start from the tridiagonal form, which has the same eigenvalues.", "T", rows)
        log = create_log(describe_sweep)
        history = symmetric_qr.run_qr_sweeps(
            form, domain, select_shift, epsilon, rule.max_iterations, log
        )
        problem.create_matrix([[*form.diagonal, *form.off_diagonal]])  # it rejects an overflow
        return Eigenvalues(
            sorted(form.diagonal), list(map(float, history)), not any(form.off_diagonal)
        )

    return create_result(f"QR iteration, shift: {shift}", problem, run_loop)
