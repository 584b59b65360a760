"""Inputs that invite a wrong result. Under ``allow_refusal``, an error also passes."""

import decimal
import math
import signal
from contextlib import suppress
from decimal import Decimal, localcontext
from fractions import Fraction
from random import Random

import mpmath
import numpy as np
import pytest
import sympy

from matrices import LimitError, Matrix, MatrixError, explain, softmax
from matrices.differentiation import Trace, derivative, gradient
from matrices.distributions import MultivariateGaussian
from regression import DataError, PolynomialRegression
from tests.matrices import families
from tests.support import complexes, integers

TENTHS = [[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]]
k = sympy.Symbol("k")


def allow_refusal():
    return suppress(MatrixError)


def expect_refusal(call):
    with allow_refusal():
        call()
        return False
    return True


def make_kernel_matrix(n, width):
    return Matrix.from_fn((n, n), lambda r, c: math.exp(-((r - c) ** 2) / (2 * width**2)))


# None or an error, although the answer exists


def test_inverse_of_a_positive_definite_matrix_has_a_cholesky_factor():
    inverse = Matrix([[89.0, 61, 115], [61, 42, 79], [115, 79, 149]]).inverse()
    assert inverse == inverse.T
    assert math.isclose(inverse.cholesky()[2, 2], 149**-0.5)


def test_kalman_update_has_a_cholesky_factor():
    prior, one = Matrix([[7.0, 5], [5, 8]]), Matrix.identity(2)
    posterior = (one - prior @ (prior + 0.1 * one).inverse()) @ prior
    assert round(posterior.cholesky()[0, 0], 5) == 0.31226


def test_least_squares_returns_an_exact_zero_component():
    m = Matrix([[1000, 2000, 0], [2, -1, -1]])
    assert m.map(float).least_squares([3, 0]).is_close(m.least_squares([3, 0]).map(float))


def test_float_right_hand_side_keeps_the_rank_of_an_exact_matrix():
    hilbert = Matrix.from_fn((13, 13), lambda r, c: Fraction(1, r + c + 1))
    assert hilbert.solve([1.0] * 13) == hilbert.solve([1] * 13).map(float)


def test_integer_valued_floats_are_exact():
    assert Matrix([[1e7 + 1, 1e7], [1e7, 1e7 - 1]]).determinant() == -1


def test_semidefinite_gaussian_can_be_sampled():
    draws = MultivariateGaussian([0, 0], [[1, 2], [2, 4]]).draw(Random(1), 5)
    assert draws[:, 1].is_close(2 * draws[:, 0]) and draws.norm() > 0


def test_softmax_maps_minus_infinity_to_zero():
    assert softmax([-math.inf, 0.0, 0.0]) == [0, 0.5, 0.5]


# Other number types


def test_float32_rank_uses_its_own_epsilon():
    assert Matrix(np.array(TENTHS, "float32")).T.inverse() is None


def test_float_like_type_rank_uses_its_own_epsilon():
    assert Matrix([[2, 1], [1, 3]]).map(mpmath.mpf).determinant() == 5
    assert Matrix(TENTHS).map(mpmath.mpf).inverse() is None


def test_decimals_at_full_precision_count_as_rounded():
    with decimal.localcontext(prec=10):
        assert Matrix([[Decimal(1) / 3, 1], [1, 3]]).inverse() is None


def test_sympy_numbers_become_python_numbers():
    assert Matrix(sympy.Matrix([[2, 1], [1, 2]])).eigenvalues() == [1, 3]


def test_unsimplified_symbolic_zero_is_not_a_pivot():
    with allow_refusal():
        assert Matrix([[k + 1, 1], [k**2 - 1, k - 1]]).rank() == 1


def test_symbolic_determinant_keeps_its_roots():
    actual_value = Matrix([[1, 1, k], [1, k, 1], [k, 1, 1]]).determinant()
    assert sorted(sympy.solve(actual_value, k)) == [-2, 1]


def test_result_that_depends_on_a_symbol_is_refused():
    with allow_refusal():
        assert "4" in explain.solve(Matrix([[1, 3], [2, 6]]), [2, k]).conclusion


def test_determinant_is_correct_over_a_ring_with_zero_divisors():
    m = Matrix([[2, 3], [13, 5]]).map(sympy.GF(26))
    assert int(m.determinant()) % 26 == 23
    with allow_refusal():
        assert [int(entry) % 26 for entry in m.inverse().row_major_iter()] == [7, 1, 13, 8]


# Plausible, and wrong


def test_ldlt_product_equals_the_matrix():
    for m in make_kernel_matrix(15, 7), Matrix([[math.cos(math.pi / 2), 1], [1, 1.0]]):
        with allow_refusal():
            parts = m.ldlt()
            assert parts is None or (parts.lower @ parts.diagonal @ parts.lower.T).is_close(
                m, rel_tol=1e-12
            )


def test_sensitive_eigenvalues_are_accurate():
    frank = Matrix.from_fn((20, 20), lambda r, c: 20 - max(r, c) if c >= r - 1 else 0)
    assert abs(frank.eigenvalues()[0] - 0.016657438) < 1e-7
    drift = Matrix.from_fn((50, 50), lambda r, c: {1: 0.1, -1: 1.9, 0: 2.0}.get(c - r, 0.0))
    assert abs(drift.eigenvalues()[0] - (2 - 2 * 0.19**0.5 * math.cos(math.pi / 51))) < 1e-7


def test_defective_float_matrices_have_the_right_number_of_eigenvectors():
    assert Matrix([[0.5, 0.5], [0, 0.5]]).eigen().vectors.rank() == 1
    assert (
        np.linalg.matrix_rank(Matrix([[3.0, 1, 1], [0, 3, 0], [0, 0, 3]]).eigen().vectors, 1e-6)
        == 2
    )


def test_eigenspace_uses_the_uncertainty_before_the_shift():
    (steady,) = Matrix([[0.9999, 0.0002], [0.0001, 0.9998]]).eigenspace(1)
    assert math.isclose(steady[0, 0], 2 * steady[1, 0])


def test_overflow_from_finite_input_is_refused():
    assert expect_refusal(lambda: Matrix([[2.0, 1], [1, 2]]) ** 1000)
    with allow_refusal():
        assert (Matrix([[1e200, 1e200]]) @ Matrix([[1e200], [-1e200]])).scalar() == 0


def test_large_power_is_accurate_or_refused():
    with allow_refusal():
        assert math.isclose((Matrix([[0.75, 0.25], [0.375, 0.625]]) ** 10**18)[0, 0], 0.6)


def test_formatting_preserves_the_value():
    for spec in ".3", "06":
        with allow_refusal():
            shown = format(Matrix([[Fraction(1, 30)]]), spec).strip("[] ")
            assert math.isclose(Fraction(shown), 1 / 30, rel_tol=0.01)


def test_rows_do_not_add_like_tuples():
    v = Matrix.column([1, 2])
    assert v[0] == (1,)
    assert expect_refusal(lambda: v[0] + v[1]) and expect_refusal(lambda: v[0] * 2)


def test_derivative_is_correct_at_a_singular_matrix():
    m = Matrix([[1.0, 2], [2, 4 + Trace.variable(0.0)]])
    with allow_refusal():
        assert m.lu().upper[1, 1].derivative == -0.5
    assert expect_refusal(m.pseudo_inverse)


def test_dual_numbers_are_accurate_or_refused():
    v = Matrix.from_fn((7, 7), lambda r, c: (r + 1.0) ** c).map(Trace.constant)
    with allow_refusal():
        assert math.isclose(v.characteristic_polynomial()[-1].number, -24883200, rel_tol=1e-6)


def test_rref_does_not_guess_that_the_last_column_is_a_variable():
    assert "x3 is free" not in explain.rref(Matrix([[1, 1, 3], [1, -1, 1]])).conclusion


def test_failures_raise_matrix_error():
    for call in (
        lambda: Matrix([[mpmath.mpc(1, 1), 2], [3, 4]]).qr(),
        lambda: Matrix([[k, 1], [1, k]]).norm(),
        lambda: Matrix([[Decimal("1e999999")]]) ** 2,
        lambda: Matrix([[1.5e308 + 1.5e308j, 1], [1, 1]]).inverse(),
        lambda: softmax([Decimal(1), 2.0]),
    ):
        with allow_refusal():
            call()


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="it needs a timer signal")
def test_interrupted_assignment_is_atomic():
    def interrupt(*_):
        raise KeyboardInterrupt

    m, earlier = Matrix.zeros((200, 200)), signal.signal(signal.SIGALRM, interrupt)
    try:
        for attempt in range(1, 40):
            with suppress(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, attempt * 1e-4)
                m[:, :] = attempt
                signal.setitimer(signal.ITIMER_REAL, 0)
            assert m[0, 0] == m[-1, -1]
    finally:
        signal.signal(signal.SIGALRM, earlier)


@pytest.mark.parametrize(
    ("spec", "expected"),
    [(".3", "-0.0333"), ("07.3f", "-00.033"), ("*>7", "**-1/30"), ("+", "-1/30"), (".1%", "-3.3%")],
)
def test_fraction_follows_the_format_specification(spec, expected):
    assert format(Matrix([[Fraction(-1, 30)]]), spec) == f"[ {expected} ]"


def test_short_inputs_with_huge_results_hit_a_limit():
    tiny = Fraction(1, 10**3999)
    assert Matrix.parse("1e3999 1; 1 1e-3999").eigenvalues() == [0, 1 / tiny + tiny]
    with pytest.raises(LimitError, match="bits"):
        Matrix(integers(Random(1), 30, 30)) ** 10**6
    projection = Matrix([[1, 10**900], [0, 0]])
    assert projection**10**6 == projection
    with pytest.raises(LimitError, match="4000 digits"):
        Matrix([[Decimal("1e99999"), 1], [Decimal("3e99999"), 3]]).least_squares([1, 2])
    x = [10.0**power for power in range(-300, 300, 6)]
    with pytest.raises(DataError, match="exceeds the limit of 48 for degree 50"):
        PolynomialRegression(50).fit(x, x)


def test_cholesky_of_integer_valued_floats_decides_definiteness_exactly():
    for n in range(10**8, 10**10, 10**8):
        assert Matrix([[n + 1, n], [n, n - 1]]).map(float).cholesky() is None
        assert Matrix([[n + 1, n], [n, n]]).map(float).cholesky() is not None


def test_integer_valued_float32_entries_are_exact():
    x = Matrix(np.array([[1, year, year * year] for year in range(2000, 2011)], "float32"))
    assert x.least_squares([i * i for i in range(11)]).is_close(Matrix.column([4e6, -4000, 1]))


def test_decimal_uncertainty_is_one_unit_in_the_last_digit():
    with decimal.localcontext(prec=3):
        m = Matrix([[911, 901], [901, 911]]) / Decimal(100)
        assert m.determinant() == Decimal("1.81")


@pytest.mark.parametrize("digits", [4, 6, 15, 18, 20, 30, 50])
def test_sympy_float_rank_uses_its_own_precision(digits):
    assert Matrix([[sympy.N(sympy.Rational(1, 3), digits), 1], [1, 3]]).inverse() is None


def test_exact_sympy_entries_stay_exact():
    root, i = sympy.sqrt(2), sympy.I
    assert Matrix([[root, i / 3], [-i, 1]]).determinant() == root - sympy.Rational(1, 3)
    assert Matrix([[root * 0.1, root * 0.3], [0.7, 2.1]]).inverse() is None
    with pytest.raises(MatrixError, match="real=True"):
        Matrix([[k, 1], [1, k]]).ldlt()


def test_multiple_of_float32_keeps_its_uncertainty():
    m = Matrix(np.array(TENTHS, "float32"))
    assert {n.rank() for n in (-m, 2 * m, m * 0.3, m / 7)} == {2}


def test_low_precision_defective_matrix_is_recognized():
    values, vectors = Matrix(np.array([[0.4, -0.1], [0.9, -0.2]], "float32")).eigen()
    assert values == pytest.approx([0.1, 0.1], rel=1e-6)
    assert vectors[:, 0] == vectors[:, 1]
    for rng in map(Random, range(40)):
        matrix, _, count = families.defective(rng, rng.randint(2, 5))
        vectors = Matrix(np.array(matrix.tolist(), "float32")).eigen().vectors
        assert np.linalg.matrix_rank(np.array(vectors), 1e-9) == count


def test_close_low_precision_eigenvalues_are_not_merged():
    for n in 11, 12, 13:
        frank = np.array([[(n - max(r, c)) * (c >= r - 1) for c in range(n)] for r in range(n)])
        values = Matrix((0.37 * frank).astype("float32")).eigenvalues()
        assert values[0] * values[-1] == pytest.approx(0.37**2, rel=1e-3)  # they are reciprocal


def test_a_repeated_eigenvalue_keeps_its_whole_eigenspace():
    for seed in range(40):
        q = Matrix(np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0])
        assert len((q @ Matrix.from_diagonal([0.7, 0.7, 0.7]) @ q.T).eigenspace(0.7)) == 3
        assert len((q @ Matrix.from_diagonal([0.7, 0.7, 0.2]) @ q.T).eigenspace(0.7)) == 2


def test_large_negative_power_is_accurate():
    with mpmath.workdps(40):
        expected = float(mpmath.mpf("1.00000001") ** -(10**10))
    actual_value = (Matrix([[1.00000001]]) ** -(10**10)).scalar()
    assert math.isclose(actual_value, expected, rel_tol=1e-10)
    assert expect_refusal(lambda: Matrix([[0.9, 0.1], [0.4, 0.6]]) ** 10**5000)


def test_low_noise_gaussian_process_posterior_is_accepted():
    for rng in map(Random, range(30)):
        points = [rng.uniform(0, 3) for _ in range(20)]
        both = Matrix([[math.exp(-((p - q) ** 2) / 2) for q in points] for p in points])
        cross, noise = both[:10, 10:], 1e-6 * Matrix.identity(10)
        posterior = both[10:, 10:] - cross.T @ (both[:10, :10] + noise).inverse() @ cross
        assert (posterior + noise).cholesky() is not None


def test_singular_float32_covariance_can_be_sampled():
    for seed in range(20):
        root = np.random.default_rng(seed).normal(size=(6, 3)).astype("float32")
        assert MultivariateGaussian([0] * 6, root @ root.T).draw(Random(1), 2).norm() > 0


def test_zero_entries_keep_their_derivatives():
    line = Matrix([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]])
    slope = derivative(lambda t: line.least_squares([t, -2.0, 1.0])[1, 0], 1.0)
    assert slope == pytest.approx(-0.5)
    m = Matrix.from_diagonal([0.1, 0.2, -0.3])
    assert gradient(lambda m: m.characteristic_polynomial()[1], m) == -Matrix.identity(3)


@pytest.mark.parametrize("exponent", [-2, -3, -10, -12])
def test_negative_power_is_accurate_despite_cancellation(exponent):
    matrix = Matrix([[1e6 + 0.1, 1e6], [-1e6 - 0.200001, -1e6 - 0.1]])
    assert (matrix**exponent).is_close(matrix.map(Fraction) ** exponent, rel_tol=1e-10)


@pytest.mark.parametrize("tolerance", [None, 1e-12])
@pytest.mark.parametrize("scale", [1e5, 1e9, 1e15])
def test_rank_deficient_least_squares_is_accurate_despite_a_large_residual(scale, tolerance):
    actual = Matrix([[1, 2], [2, 4]]).least_squares([scale + 1, 2 - scale / 2], tolerance=tolerance)
    assert actual.is_close(Matrix.column([0.2, 0.4]), rel_tol=1e-10)


def test_rational_least_squares_with_a_complex_target_can_be_zero():
    matrix = Matrix.column([1, 1, 2]) / 3
    assert matrix.least_squares([1j, 1j, -1j]) == Matrix([[0j]])
    assert matrix.least_squares([1 + 1j, 1 + 1j, 2 - 1j]) == Matrix([[3 + 0j]])


def test_decimal_power_is_computed_in_a_short_context():
    with localcontext(prec=4):
        assert (Matrix([[Decimal("1.005")]]) ** 360).scalar() == Decimal("1.005") ** 360


def test_complex_characteristic_polynomial_is_rounded_once():
    rows = complexes(Random(0), 4, 4)
    exact = sympy.Matrix(
        [[sympy.Rational(z.real) + sympy.I * sympy.Rational(z.imag) for z in row] for row in rows]
    )
    parts = [sympy.expand(z).as_real_imag() for z in exact.charpoly().all_coeffs()]
    assert Matrix(rows).characteristic_polynomial() == [
        complex(a.p / a.q, b.p / b.q) for a, b in parts
    ]


@pytest.mark.parametrize("size", [4, 6, 8, 12])
def test_determinant_and_inverse_have_ten_digits_at_any_condition(size):
    random = np.random.default_rng(size)
    for condition in 10.0 ** np.arange(1, 12):
        left, right = (np.linalg.qr(random.normal(size=(size, size)))[0] for _ in range(2))
        values = np.where(np.arange(size) < random.integers(1, size), 1, 1 / condition)
        array = left * values @ right * 10.0 ** random.integers(-8, 9)
        with mpmath.workdps(60):
            expected = mpmath.matrix(array.tolist())
            determinant, inverse = mpmath.det(expected), np.array((expected**-1).tolist(), float)
        assert Matrix(array).determinant() == pytest.approx(float(determinant), 1e-10, 0)
        error = abs(np.array(Matrix(array).inverse()) - inverse).max()
        assert error <= 1e-10 * abs(inverse).max()
