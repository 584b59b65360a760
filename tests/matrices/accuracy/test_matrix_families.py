"""Every method, on structured matrices in each element type, against mpmath with 120 digits.

No call here may raise, except where the test says why. ROUNDS=10 runs larger matrices too.
"""

import math
import os
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import mpmath
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from matrices import Matrix, RangeError
from matrices.differentiation import Trace, gradient
from matrices.distributions import MultivariateGaussian
from tests.matrices import families
from tests.matrices.builders import select_tolerance
from tests.matrices.families import FAMILIES, exact
from tests.support import assert_near, generators

MAX_SIZE = 12 if "ROUNDS" in os.environ else 6


class Format(NamedTuple):
    convert: Any
    epsilon: float  # of its entries


FORMATS = {
    "float": Format(float, 2e-16),
    "complex": Format(lambda x: complex(x * exact.mpc(3, 4) / 5), 2e-16),
    "float32": Format(np.float32, 1e-7),
    "Decimal": Format(lambda x: +Decimal(exact.nstr(x, 40)), 1e-27),
    "mpf": Format(lambda x: +mpmath.mpf(x), 2e-16),
    "Fraction": Format(lambda x: Fraction(exact.nstr(x, 8)), 0),
}


def get_stored_value(value):
    if isinstance(value, (Decimal, Fraction)):
        return exact.fdiv(*value.as_integer_ratio())
    return exact.convert(value)


def convert_to_mpmath(m):
    return exact.matrix([list(map(get_stored_value, row)) for row in m])


def round_to_format(matrix, name):
    return Matrix([list(map(FORMATS[name].convert, row)) for row in matrix.tolist()])


def assert_digits(actual_value, expected, tolerance):
    actual_value = (
        convert_to_mpmath(actual_value) if isinstance(actual_value, Matrix) else actual_value
    )
    assert exact.norm(actual_value - expected, "inf") <= tolerance * exact.norm(expected, "inf")


def assert_same_values(actual_value, expected, tolerance):
    actual_value, expected = (
        np.array(list(map(complex, values))) for values in (actual_value, expected)
    )
    distances = abs(actual_value[:, None] - expected)
    assert distances[linear_sum_assignment(distances)].max() <= tolerance * abs(expected).max()


def generate_cases(family, name, count=2):
    for rng in generators(count):
        rng.seed(f"{family.__name__} {name} {rng.random()}")
        m = round_to_format(family(rng, rng.randint(2, MAX_SIZE)), name)
        yield rng, m, convert_to_mpmath(m)


def compute_sensitivity(a, inverse):
    """The condition number in the best units: the spectral radius of |inverse| |A|."""
    product = inverse.apply(abs) * a.apply(abs)
    vector = exact.ones(a.rows, 1)
    for _ in range(8):
        vector = product * (vector / max(vector))
    return max(vector)


every_format = pytest.mark.parametrize("name", FORMATS)
every_family = pytest.mark.parametrize("family", FAMILIES)


@every_format
@every_family
def test_elimination_results_match_mpmath(family, name):
    for rng, m, a in generate_cases(family, name):
        size, inverse = m.rows(), m.inverse()
        b = round_to_format(families.dense(rng, size, 1), name)
        assert (inverse is not None) == (m.rank() == size) == (m.determinant() != 0)
        assert (inverse is not None) == (m.solve(b) is not None) == (not m.null_space())
        if family is families.low_rank and name != "Fraction":
            assert inverse is None
            assert m.rank() == m.T.rank() == np.linalg.matrix_rank(np.array(m, complex), rtol=1e-6)
            assert_digits(
                a * convert_to_mpmath(m.pseudo_inverse()) * a, a, 1e6 * FORMATS[name].epsilon
            )
            assert m.solutions(m[:, 0]) is not None
            assert m.solutions(b) is None
        elif inverse is None:
            assert not exact.det(a) or compute_sensitivity(a, a**-1) * FORMATS[name].epsilon > 1e-3
        else:
            assert_digits(inverse, a**-1, 1e-10)
            assert_digits(m.adjugate(), exact.det(a) * a**-1, 1e-10)
            assert abs(get_stored_value(m.determinant()) / exact.det(a) - 1) < 1e-10
            fit = m.least_squares(b, tolerance=select_tolerance(m))
            for x in m.solve(b), m.lu().solve(b), m.qr().solve(b), fit:
                assert_digits(x, a**-1 * convert_to_mpmath(b), 1e-14)
            assert_digits(m.hstack(b).rref().matrix[:, size], a**-1 * convert_to_mpmath(b), 1e-10)


@every_format
@every_family
def test_least_squares_matches_mpmath(family, name):
    for rng, m, a in generate_cases(family, name):
        width = rng.randint(1, m.rows() - 1)
        tall, columns = m[:, :width], a[:, :width]
        if tall.rank() < width or tall.T.rank() < width:
            continue
        expected = (columns.H * columns) ** -1 * columns.H
        for actual, inverse in (tall, expected), (tall.conjugate_transpose(), expected.H):
            b = round_to_format(families.dense(rng, actual.rows(), 1), name)
            tolerance = select_tolerance(actual)
            assert_digits(actual.pseudo_inverse(tolerance=tolerance), inverse, 1e-10)
            assert_digits(
                actual.least_squares(b, tolerance=tolerance), inverse * convert_to_mpmath(b), 1e-14
            )


@every_format
@every_family
def test_product_of_factors_equals_the_matrix(family, name):
    for _, m, a in generate_cases(family, name):
        permutation, lower, upper = map(convert_to_mpmath, m.lu())
        assert_digits(lower * upper, permutation * a, 1e-14)
        q, r = map(convert_to_mpmath, m.qr())
        assert_digits(q * r, a, 1e-14)
        u, values, vt = m.svd()
        assert_digits(convert_to_mpmath(u) * exact.diag(values) * convert_to_mpmath(vt), a, 1e-14)
        assert_digits(m**5, a**5, 1e-10)
        if m != m.conjugate_transpose():
            continue
        if (lower := m.cholesky()) is not None:
            assert_digits(convert_to_mpmath(lower) * convert_to_mpmath(lower).H, a, 1e-14)
        elif m.rank() == m.rows():
            assert min(exact.eigh(a, eigvals_only=True)) < 0
        lower, diagonal = map(convert_to_mpmath, m.ldlt())
        assert_digits(lower * diagonal * lower.H, a, max(1e-10, 1000 * FORMATS[name].epsilon))


@every_format
@every_family
def test_eigenvalues_match_mpmath(family, name):
    for _, m, a in generate_cases(family, name, count=1):
        values, vectors = m.eigen()
        assert values == m.eigenvalues()
        expected = exact.eig(a, left=False, right=False)
        assert_same_values(values, expected, max(1e-8, 100 * FORMATS[name].epsilon))
        v = convert_to_mpmath(vectors)
        residual = a * v - v * exact.diag(list(map(get_stored_value, values)))
        assert exact.norm(residual, "inf") <= max(1e-13, 100 * FORMATS[name].epsilon) * exact.norm(
            a, "inf"
        )
        assert m.eigenspace(max(values, key=abs))
        last = get_stored_value(m.characteristic_polynomial()[-1])
        assert abs(last - exact.det(-a)) <= 1e-15 * abs(last) + 1e-100


@pytest.mark.parametrize("name", ["float", "complex", "Decimal", "mpf"])
def test_defective_matrices_have_the_right_number_of_eigenvectors(name):
    for rng in generators(25):
        matrix, values, count = families.defective(rng, rng.randint(2, min(MAX_SIZE, 7)))
        m, values = round_to_format(matrix, name), list(map(FORMATS[name].convert, values))
        actual_value, vectors = m.eigen()
        assert_same_values(
            [value + 1 for value in actual_value], [value + 1 for value in values], 1e-8
        )
        assert np.linalg.matrix_rank(np.array(vectors), 1e-9) == count
        assert sum(len(m.eigenspace(value)) for value in set(values)) == count


@pytest.mark.parametrize("name", ["float", "float32", "Decimal", "mpf"])
def test_steady_states_and_rotation_axes_are_found(name):
    for rng in generators(20):
        size = rng.randint(3, MAX_SIZE)
        chain = families.markov(rng, size)
        if name != "float32":  # which cannot hold 1 - 1e-7
            [steady] = round_to_format(chain, name).eigenspace(1)
            change = chain * convert_to_mpmath(steady) - convert_to_mpmath(steady)
            assert exact.norm(change) < 1e-8 * chain[1, 0] * steady.norm()
        turn = families.rotation(rng, size)
        assert len(round_to_format(turn, name).eigenspace(1)) == size - 2
        assert round_to_format(turn, name).eigenspace(1.001) == []


def test_product_of_rotations_has_an_axis():
    for rng in generators(200):
        m = Matrix.identity(3)
        for plane in [rng.sample(range(3), 2) for _ in range(rng.randint(1, 6))]:
            angle, turn = rng.choice([rng.uniform(0.01, 3), np.pi / 2, np.pi]), np.eye(3)
            turn[np.ix_(plane, plane)] = [
                [np.cos(angle), -np.sin(angle)],
                [np.sin(angle), np.cos(angle)],
            ]
            m = m @ Matrix(turn)
        axes = m.eigenspace(1)
        assert axes
        assert all((m @ axis).is_close(axis, rel_tol=1e-12) for axis in axes)


@pytest.mark.parametrize("size", [20, 21, 33])
def test_sensitive_eigenvalues_match_mpmath(size):
    drift = Matrix.from_fn((size, size), lambda r, c: {1: 0.01, -1: 1.9, 0: 2.0}.get(c - r, 0.0))
    cosines = np.cos(np.pi * np.arange(1, size + 1) / (size + 1))
    assert_same_values(drift.eigenvalues(), 2 + 2 * 0.019**0.5 * cosines, 1e-8)
    assert drift.eigenspace(2.01) == []
    # The eigenvalues of Frank's matrix come in pairs whose product is 1.
    frank = Matrix.from_fn((size, size), lambda r, c: size - max(r, c) if c >= r - 1 else 0)
    for m in frank, frank.map(float):
        values = m.eigenvalues()
        assert_same_values(values[: size // 2], [1 / z for z in values[-(size // 2) :]], 1e-8)


@pytest.mark.parametrize("shape", [(9, 9), (4, 4), (12, 5), (5, 12)])
@pytest.mark.parametrize("condition", [1e3, 1e7, 1e10, 1e12])
def test_solutions_have_fourteen_digits_at_any_condition(shape, condition):
    for rng in generators(2):
        m = round_to_format(families.with_condition(rng, *shape, condition), "float")
        a = convert_to_mpmath(m)
        inverse = (a.T * a) ** -1 * a.T if shape[0] >= shape[1] else a.T * (a * a.T) ** -1
        consistent = m @ round_to_format(families.dense(rng, shape[1], 1), "float")
        for b in consistent, round_to_format(families.dense(rng, shape[0], 1), "float"):
            assert_digits(m.least_squares(b), inverse * convert_to_mpmath(b), 1e-14)


def test_zero_component_of_a_solution_is_exact():
    for rng in generators(100):
        width = rng.randint(2, 4)
        m = Matrix.from_fn(
            (rng.randint(2, 5), width), lambda *_, r=rng: r.choice([0, 0, 1, -1, 2000])
        )
        m, b = m / rng.choice([1, 4, 4096]), [rng.choice([0, 3]) for _ in range(m.rows())]
        floats = m.map(float)
        assert floats.least_squares(b).is_close(m.least_squares(b).map(float), abs_tol=1e-12)
        assert floats.pseudo_inverse().is_close(m.pseudo_inverse().map(float))


def test_computed_covariances_count_as_symmetric():
    for rng in generators(60):
        size = rng.randint(2, MAX_SIZE)
        root = families.with_condition(rng, size, size, 10 ** rng.uniform(0, 3))
        prior, one = round_to_format(root * root.T, "float"), Matrix.identity(size)
        assert prior.inverse() == prior.inverse().T
        gain = prior @ (prior + 10 ** rng.uniform(-4, 0) * one).inverse()
        points = [rng.uniform(0, 5) for _ in range(2 * size)]
        k = Matrix([[np.exp(-((p - q) ** 2)) for q in points] for p in points])
        cross, noisy = k[:size, size:], k[:size, :size] + 1e-4 * one
        process = k[size:, size:] + 1e-4 * one - cross.T @ noisy.inverse() @ cross
        # The posteriors are differences of larger terms, and show it, so they are allowed more.
        for m, excessive in (prior.inverse(), 1e-5), ((one - gain) @ prior, 0.02), (process, 0.02):
            assert_near(m.cholesky(), np.linalg.cholesky(np.array(m + m.T) / 2), 1e-9)
            assert m.ldlt() is not None
            MultivariateGaussian([0] * size, m)
            m[0, 1] += excessive * (m[0, 0] * m[1, 1]) ** 0.5
            assert m.cholesky() is m.ldlt() is None


def test_powers_of_markov_matrices_and_rotations_are_accurate():
    for rng in generators(10):
        stay, leave = rng.randint(1, 99), rng.randint(1, 99)
        chain = Matrix([[stay, 100 - stay], [leave, 100 - leave]]).map(lambda x: x / 100)
        share = leave / (100 - stay + leave)
        assert_near(chain**10 ** rng.randint(5, 30), [[share, 1 - share]] * 2, 1e-14)
        turn = round_to_format(families.rotation(rng, 3), "float")
        exponent = 10 ** rng.randint(1, 10)
        assert_digits(turn**exponent, convert_to_mpmath(turn) ** exponent, 1e-10)
        with pytest.raises(RangeError, match="rounding"):
            turn**10**14
    assert Matrix([[0.5, 0.1], [0.1, 0.5]]) ** 5000 == Matrix.zeros((2, 2))


@pytest.mark.parametrize(
    "function",
    [
        lambda m: m.determinant(),
        lambda m: m.inverse()[0, 1],
        lambda m: abs(math.prod(m.lu().upper.diagonal_iter())),
        lambda m: m[:, 1:].pseudo_inverse()[0, 1],
        lambda m: m.characteristic_polynomial()[-1],
        lambda m: (m + m.T).ldlt().diagonal[-1, -1],
    ],
)
@pytest.mark.parametrize("family", [families.kernel, families.vandermonde, families.graded])
def test_float_derivatives_match_exact_ones_or_are_refused(family, function):
    answered_count = 0
    for _, m, _ in generate_cases(family, "float", count=6):
        m = m[:6, :6]
        try:
            actual_value = gradient(function, m)
        except RangeError:
            continue
        answered_count += 1
        assert_near(actual_value, gradient(function, m.map(Fraction)), 1e-6)
    assert answered_count


def test_cholesky_has_a_derivative_by_both_triangles():
    def corner(step):
        return Matrix([[4.0, 2 + step], [2.0, 10.0]]).cholesky()[1, 0]

    # L[1][0] is the mean of the two entries off the diagonal, over 2.
    assert corner(Trace.variable(0.0)).derivative == 0.25
