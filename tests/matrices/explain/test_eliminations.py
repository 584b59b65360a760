"""Worked solutions replay to the method's own result, and say why."""

from decimal import Decimal

import numpy as np
import pytest

from matrices import LimitError, Matrix, explain
from tests.support import (
    Mod7,
    assert_near,
    complexes,
    floats,
    fractions,
    generators,
    hilbert,
    integers,
    low_rank,
    rescaled,
)


def generate_problems(rng, entries):
    height = rng.randint(1, 5)
    width = rng.choice([height, height, rng.randint(1, 5)])
    rows = rng.choice(
        [
            entries(rng, height, width),
            low_rank(rng, height, width, rng.randint(1, min(height, width)), entries),
        ]
    )
    m = Matrix(rescaled(rng, rows, rng.choice([0, 6])) if entries is floats else rows)
    b = rng.choice([m @ Matrix(entries(rng, width, 1)), Matrix(entries(rng, height, 2))])
    return m, b


def make_sparse(rng, height, width):
    return integers(rng, height, width, 1)


def make_decimals(rng, height, width):
    return [[Decimal(entry) / 7 for entry in row] for row in integers(rng, height, width)]


@pytest.mark.parametrize("entries", [make_sparse, fractions, floats, complexes, make_decimals])
def test_replaying_the_steps_gives_the_result(entries):
    exact = entries in (make_sparse, fractions)

    def same(first, second):
        return first == second if exact else first.is_close(second, rel_tol=1e-9, abs_tol=1e-25)

    def replayed(worked):
        matrix = worked.start
        for step in worked:
            before, matrix = matrix, step.operation.apply(matrix)
            if exact:
                assert before != matrix == step.matrix
                assert not isinstance(step.operation, explain.Discard)
            else:  # each step holds to within rounding, and may have been done with more digits
                assert matrix.is_close(
                    step.matrix, rel_tol=1e-12, abs_tol=1e-12 * float(before.norm())
                )
                matrix = step.matrix
        assert str(worked).isascii()
        return matrix

    for rng in generators(150):
        m, b = generate_problems(rng, entries)
        width = m.columns()
        # What the steps must reach comes from NumPy, and not from the method that they explain.
        array, sides = np.array(m, dtype=complex), np.array(b, dtype=complex)
        units = abs(array).max(axis=1, keepdims=True) + (array == 0).all(axis=1, keepdims=True)
        array, sides = array / units, sides / units
        lengths = np.linalg.norm(array, axis=0) + (array == 0).all(axis=0)
        rank = np.linalg.matrix_rank(array / lengths, 1e-13)

        worked = explain.rref(m)
        reduced, pivots = worked.result
        assert same(replayed(worked), reduced)
        assert len(pivots) == rank
        assert_near(array[:, pivots] @ np.array(reduced, dtype=complex)[:rank], array, 1e-9)
        worked = explain.inverse(m)
        assert (worked.result is not None) == (m.shape == (rank, rank))
        if worked.result is not None:
            assert same(replayed(worked)[:, width:], worked.result)
            assert_near(worked.result, np.linalg.inv(array) / units.T, 1e-9)
        worked = explain.solve(m, b)
        if worked.result is not None:
            assert same(replayed(worked)[:width, width:], worked.result)
            assert_near(array @ np.array(worked.result, dtype=complex), sides, 1e-6)
        assert ("inconsistent" in worked.conclusion) == (m.solutions(b) is None)
        worked = explain.lu(m)
        permutation, lower, upper = worked.result
        assert same(replayed(worked)[: min(m.shape)], upper)
        assert same(lower @ upper, permutation @ m)
        worked = explain.determinant(m)
        if worked.result:
            assert_near([worked.result], [np.linalg.det(array) * units.prod()], 1e-9)
            product = 1
            for entry in replayed(worked).diagonal_iter():
                product *= entry
            for operation, _, _ in worked:
                product = -product if isinstance(operation, explain.Swap) else product
                product = (
                    product / operation.factor if isinstance(operation, explain.Scale) else product
                )
            assert same(Matrix([[product]]), Matrix([[worked.result]]))


def test_exact_steps_are_those_of_a_textbook():
    worked = explain.rref(Matrix.parse("0 2 4; 1 1 1; 5 2 -1"))
    assert [str(step.operation) for step in worked] == [
        "R1 <-> R2",
        "R3 <- R3 - 5 R1",
        "R2 <- (1/2) R2",
        "R1 <- R1 - R2",
        "R3 <- R3 + 3 R2",
    ]
    # The last column may be a right-hand side, so it is not called a variable.
    assert "no pivot in column 3" in worked.conclusion
    assert "free" not in worked.conclusion


def test_the_last_step_is_the_inverse_bit_for_bit():
    for rng in generators(50):
        m = Matrix(floats(rng, 3, 3)) + 3 * Matrix.identity(3)
        assert explain.inverse(m)[-1].matrix[:, 3:] == m.inverse()


def test_decimal_steps_show_plain_zeros():
    assert "E-" not in str(explain.inverse(Matrix(make_decimals(next(generators(1)), 3, 3))))


def test_conclusions_state_the_result():
    singular = Matrix([[1, 2], [2, 4]])
    assert "Column 2 has no pivot" in explain.inverse(singular).conclusion
    assert "not square" in explain.inverse(singular[:1]).conclusion
    assert "Row 2 reads 0 = -1" in explain.solve(singular, [1, 1]).conclusion
    assert "x2 is free" in explain.solve(singular, [1, 2]).conclusion
    assert (
        "with 1 swap the sign changes" in explain.determinant(Matrix([[0, 1], [1, 0]])).conclusion
    )


def test_floats_show_scaling_and_the_choice_of_pivot():
    text = str(explain.inverse(Matrix([[1e-9, 2e-9], [3.0, 1.0]])))
    assert "scale each" in text
    assert "largest entry" in text
    assert "rounding error" in str(explain.inverse(Matrix.parse("1 2 3; 4 5 6; 7 8 9.0") * 0.1))
    worked = explain.inverse(Matrix(hilbert(9)))
    assert worked[-1].matrix[:, 9:].is_close(worked.result, rel_tol=1e-14)


def test_finite_field_steps_give_the_result():
    m = Matrix([[0, 2], [3, 4]]).map(Mod7)
    worked = explain.inverse(m)
    assert worked[-1].matrix[:, 2:] == worked.result == m.inverse()


def test_steps_display_as_text_latex_and_html():
    worked = explain.solve(Matrix([[2, 1], [1, 3]]), [1, 0])
    assert "[ 2  1 | 1 ]" in str(worked)
    assert r"\begin{array}{rr|r}" in worked.latex()
    assert r"R_{1} \leftarrow R_{1} - \frac{1}{2}\,R_{2}" in worked.latex()
    assert "&larr;" in worked._repr_html_()
    m = Matrix([[2, 1], [1, 3]])
    for result in (m.lu(), m.qr(), m.svd(), m.eigen(), m.ldlt(), m.rref(), m.solutions([1, 2])):
        assert "[ " in str(result)
        assert r"\left[" in result.latex()
        assert "<table" in result._repr_html_()


def test_large_matrices_are_elided_or_refused():
    assert "..." in str(explain.inverse(Matrix.identity(20)))
    with pytest.raises(LimitError, match="20 x 20"):
        explain.inverse(Matrix.identity(21))
