"""The iterations agree with NumPy and SciPy, and converge at the rates of the theory."""

import math
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
import scipy.sparse.linalg

from matrices import Matrix, textbook
from tests.matrices.textbook.support import (
    assert_close,
    create_hermitian,
    create_random,
    create_second_difference,
)
from tests.support import generators

SOLVERS = [
    textbook.solve_jacobi,
    textbook.solve_gauss_seidel,
    textbook.solve_conjugate_gradient,
    textbook.solve_gmres,
]
both_fields = pytest.mark.parametrize("is_complex", [False, True])


@both_fields
@pytest.mark.parametrize("solve", SOLVERS)
def test_solver_agrees_with_numpy(solve, is_complex):
    for rng in generators(8):
        size = rng.randint(1, 12)
        a = create_hermitian(rng, [rng.uniform(2, 3) for _ in range(size)], is_complex)
        b, start = (create_random(rng, size, 1, is_complex) for _ in range(2))
        result = solve(Matrix(a), b, start=rng.choice([None, start]))
        assert result.converged
        assert len(result.steps) == len(result.history)
        assert_close(result.x, np.linalg.solve(a, b))


@pytest.mark.parametrize("solve", SOLVERS)
def test_history_has_the_residual_norm_of_each_step(solve):
    m, b = create_second_difference(9), Matrix.column(range(9))
    result = solve(m, b, max_iterations=4)
    expected = [np.linalg.norm(np.array(b - m @ step.matrix)) for step in result.steps]
    assert (result.history, result.converged) == (pytest.approx(expected), False)
    assert len(expected) == 4


@pytest.mark.parametrize("solve", SOLVERS)
def test_zero_right_hand_side_needs_no_iteration(solve):
    assert tuple(solve(create_second_difference(2), [0, 0])) == (Matrix.zeros((2, 1)), [], True)


def test_krylov_solvers_take_scipys_steps():
    for rng in generators(5):
        a, b = create_hermitian(rng, range(1, 21)), create_random(rng, 20, 1)
        iterates = []
        scipy.sparse.linalg.cg(
            a, b, maxiter=8, callback=lambda x, seen=iterates: seen.append(x.copy())
        )
        steps = textbook.solve_conjugate_gradient(Matrix(a), b, max_iterations=8).steps
        assert_close([step.matrix.T[0] for step in steps], iterates)
        a, norms = a + create_random(rng, 20, 20), []
        options = {"restart": 8, "maxiter": 1, "callback_type": "pr_norm"}
        scipy.sparse.linalg.gmres(a, b, callback=norms.append, **options)
        history = textbook.solve_gmres(Matrix(a), b, max_iterations=8).history
        assert_close(history, np.array(norms) * np.linalg.norm(b))


def test_stationary_rates_are_those_of_the_theory():
    m, b, rate = create_second_difference(10), range(1, 11), math.cos(math.pi / 11)
    for solve, expected in (textbook.solve_jacobi, rate), (textbook.solve_gauss_seidel, rate**2):
        history = solve(m, b, max_iterations=100).history
        assert history[-1] / history[-2] == pytest.approx(expected, rel=1e-4)


def test_exact_conjugate_gradients_end_after_one_step_for_each_distinct_eigenvalue():
    result = textbook.solve_conjugate_gradient(Matrix.from_diagonal([1, 2, 2, 7, 7]), [1] * 5)
    assert list(result.x.T[0]) == [Fraction(1, value) for value in (1, 2, 2, 7, 7)]
    assert (len(result.history), result.history[-1]) == (3, 0)


@pytest.mark.parametrize("convert", [float, Decimal, Fraction])
def test_divergence_is_no_error(convert):
    result = textbook.solve_jacobi(Matrix([[1, 30], [30, 1]]).map(convert), [1, 1])
    assert not result.converged
    assert all(b == pytest.approx(30 * a) for a, b in pairwise(result.history))


def test_updated_residual_alone_is_not_convergence():
    with localcontext(prec=4):
        m = Matrix([[3, 1], [1, 7]]).map(Decimal)
        assert not textbook.solve_conjugate_gradient(m, [1, Decimal("1.001")]).converged
    assert not textbook.solve_gmres(Matrix([[0.1, 0.2], [0.3, 0.6]]), [1, 1]).converged
    singular = Matrix([[1.0, 2, 3], [4, 5, 6], [7, 8, 9]])
    assert not textbook.solve_gmres(singular, [1, 0, 0], tolerance=1e-2).converged
    exact = textbook.solve_jacobi(Matrix([[9, 1], [1, 9]]), [1, 2], tolerance=0)
    assert not exact.converged


@pytest.mark.parametrize("solve", SOLVERS[2:])
def test_second_difference_system_converges_by_default(solve):
    assert solve(create_second_difference(100), [math.sin(i) + 1 for i in range(100)]).converged


@pytest.mark.parametrize("run", [textbook.run_arnoldi, textbook.run_lanczos])
def test_small_remainder_is_no_breakdown(run):
    with localcontext(prec=4):
        assert run(Matrix([[200, 1], [1, 200]]).map(Decimal), [1, 0], 1).h == Matrix([[200], [1]])
    assert not run(Matrix.from_diagonal([1e13, 1, 2, 3]), [0, 1, 1, 1], 2).is_invariant


@pytest.mark.parametrize(
    "factor", [textbook.factor_lu, textbook.factor_qr, textbook.factor_cholesky]
)
def test_refinement_recovers_the_digits_of_four_digit_factors(factor):
    a = create_hermitian(next(generators(1)), [1, 2, 5, 9])
    with localcontext(prec=4):
        factors = factor(Matrix(a).map(lambda entry: +Decimal(entry)))
    result = textbook.refine_solution(Matrix(a), [1, 2, 3, 4], factors)
    assert result.converged
    assert result.history[0] > 1e-6
    assert all(after < before / 50 for before, after in pairwise(result.history))
    assert_close(result.x.T[0], np.linalg.solve(a, [1, 2, 3, 4]))


@both_fields
def test_vector_iterations_find_their_eigenpairs(is_complex):
    for rng in generators(8):
        a = create_hermitian(rng, [-9, 1, 2, 4, 6], is_complex)
        m, start = Matrix(a), create_random(rng, 5, 1)
        results = [
            (textbook.run_power_iteration(m, start), [-9]),
            (textbook.run_inverse_iteration(m, start, 3.5), [4]),
            (textbook.run_rayleigh_iteration(m, start), [-9, 1, 2, 4, 6]),
        ]
        for (value, vector, _, converged), expected in results:
            assert converged
            assert min(abs(value - x) for x in expected) < 1e-10
            assert_close(a @ np.array(vector), value * np.array(vector))
        history = results[0][0].history
        assert history[40] / history[39] == pytest.approx(6 / 9, rel=1e-3)


def test_rayleigh_iteration_triples_its_digits():
    with localcontext(prec=300):
        m = Matrix([[2, 1, 1], [1, 3, 1], [1, 1, 4]]).map(Decimal)
        history = textbook.run_rayleigh_iteration(m, [1, 1, 1], tolerance=1e-100).history
    assert math.log(history[-1]) / math.log(history[-2]) == pytest.approx(3, abs=0.1)


def test_rayleigh_iteration_continues_past_an_exact_shift():
    result = textbook.run_rayleigh_iteration(Matrix.from_diagonal([1, 2, 3]), [1, 1, 1])
    assert (result.value, result.converged) == (pytest.approx(2), True)


@both_fields
@pytest.mark.parametrize("shift", ["wilkinson", "rayleigh", "none"])
def test_qr_iteration_agrees_with_numpy(shift, is_complex):
    for rng in generators(5):
        a = create_hermitian(rng, [-7, 1, 2, 4, 12], is_complex)
        result = textbook.run_qr_iteration(Matrix(a), shift)
        assert result.converged
        assert_close(result.values, np.linalg.eigvalsh(a))


def test_unshifted_step_is_the_product_r_q():
    m = create_second_difference(5)
    t = np.array(m)
    for step in textbook.run_qr_iteration(m, "none", max_iterations=5).steps[1:]:
        q, r = np.linalg.qr(t)
        assert_close(abs(np.array(step.matrix)), abs(t := r @ q))


def test_only_wilkinsons_shift_breaks_a_tie():
    m = Matrix([[0, 1], [1, 0]])
    for shift in "none", "rayleigh":
        result = textbook.run_qr_iteration(m, shift, max_iterations=400)
        assert (result.history, result.converged) == ([1] * 400, False)
    assert textbook.run_qr_iteration(m, max_iterations=1).converged


@both_fields
@pytest.mark.parametrize("run", [textbook.run_arnoldi, textbook.run_lanczos])
def test_krylov_basis_is_that_of_qr(run, is_complex):
    for rng in generators(5):
        a = create_hermitian(rng, np.linspace(-1, 1, 9), is_complex)
        a = a if run is textbook.run_lanczos else a + create_random(rng, 9, 9) / 9
        start = create_random(rng, 9, 1, is_complex)
        q, h = map(np.array, run(Matrix(a), start, 4))
        powers = np.hstack([np.linalg.matrix_power(a, k) @ start for k in range(5)])
        expected, r = np.linalg.qr(powers)
        assert_close(q, expected * np.sign(np.diag(r)))
        assert_close(a @ q[:, :-1], q @ h)


@pytest.mark.parametrize("run", [textbook.run_arnoldi, textbook.run_lanczos])
def test_breakdown_returns_the_invariant_subspace(run):
    for rng in generators(5):
        a = create_hermitian(rng, [1, 2, 5] * 4)
        result = run(Matrix(a), create_random(rng, 12, 1), 8)
        q, h = map(np.array, result)
        assert result.is_invariant
        assert_close(a @ q, q @ h)
        assert_close(np.sort(np.linalg.eigvals(h).real), [1, 2, 5])
