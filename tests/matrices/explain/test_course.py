"""The second half of a first course is exact, agrees with SymPy, and multiplies back with ==."""

import math
import pickle
import re

import numpy as np
import pytest
import sympy

from matrices import Matrix, ShapeError, Surd, exercises, explain
from tests.exact_support import with_blocks
from tests.support import floats, fractions, generators, integers, low_rank

FLOAT_NOTICE = "so the result is in floats"


def draw_matrix(rng):
    row_count, column_count = rng.randint(1, 4), rng.randint(1, 4)
    return Matrix(
        low_rank(
            rng, row_count, column_count, rng.randint(1, min(row_count, column_count)), integers
        )
    )


def to_sympy(matrix):
    return sympy.Matrix(matrix.to_list())


def test_product_shows_each_entry():
    for rng in generators(10):
        a, b = fractions(rng, 2, 3), integers(rng, 3, 2)
        worked, expected = explain.product(Matrix(a), b), sympy.Matrix(a) * sympy.Matrix(b)
        assert to_sympy(worked.result) == expected
        assert [sympy.sympify(str(step.operation).split(" = ")[1]) for step in worked] == list(
            expected
        )
    with pytest.raises(ShapeError):
        explain.product(Matrix(a), a)


def test_basis_decides_independence_and_span():
    for rng in generators(40):
        m = draw_matrix(rng)
        rank, result = to_sympy(m).rank(), explain.basis(m.T.to_list()).result
        assert (result.is_independent, result.is_spanning) == (
            rank == m.columns(),
            rank == m.rows(),
        )
        assert (result.relation is None) == result.is_independent
        if result.relation:
            assert any(result.relation) and not any((m @ result.relation).T[0])


def test_printed_conditions_span_the_left_null_space():
    for rng in generators(40):
        m = draw_matrix(rng)
        worked, b = explain.consistency(m), sympy.symbols(f"b1:{m.rows() + 1}")
        texts = re.findall(
            r"(?:if|,|and) ([^a,]*?b[^a,]*?) = 0", worked.conclusion.partition("only")[2]
        )
        conditions = [sympy.sympify(re.sub(r"(?<=\d) b", " * b", text)) for text in texts]
        assert len(conditions) == len(worked.result) == m.rows() - to_sympy(m).rank()
        if conditions:
            coefficients = sympy.Matrix(conditions).jacobian(b)
            assert (coefficients * to_sympy(m)).is_zero_matrix
            assert coefficients.rank() == len(conditions)


def test_qr_is_exact():
    for rng in generators(30):
        m = draw_matrix(rng)
        q, r = factors = explain.qr(m).result
        assert (q @ r, q.T @ q) == (m, Matrix.identity(min(m.shape)))
        assert to_sympy(r).is_upper
        if m.rank() == m.columns():
            assert to_sympy(r) == to_sympy(m).QRdecomposition()[1]
            assert factors.solve(m[:, 0]) == Matrix.identity(m.columns())[:, 0]
    assert pickle.loads(pickle.dumps(factors)) == factors
    m = Matrix.parse("1 i; i 2")
    q, r = explain.qr(m).result
    assert (q @ r, q.conjugate_transpose() @ q) == (m, Matrix.identity(2))


def test_cholesky_is_exact_or_none():
    outcomes = set()
    for rng in generators(30):
        m = Matrix(fractions(rng, 3, 3))
        m = m + m.T + rng.randint(0, 20) * Matrix.identity(3)
        lower = explain.cholesky(m).result
        assert (lower is not None) == to_sympy(m).is_positive_definite
        outcomes.add(lower is None)
        if lower:
            assert lower @ lower.T == m
            assert to_sympy(lower) == to_sympy(m).cholesky()
    assert outcomes == {True, False}
    assert "not symmetric" in explain.cholesky(Matrix([[2, 1], [0, 2]])).conclusion


def test_orthogonal_diagonalization_is_exact():
    for rng in generators(20):
        m = exercises.generate_diagonalizable(
            rng.randint(2, 5), symmetric=True, seed=rng.randrange(999)
        )
        p, d = explain.diagonalize(m, orthogonal=True).result
        assert (p @ d @ p.T, p.T @ p) == (m, Matrix.identity(len(m)))
        assert set(d.diagonal_iter()) == set(to_sympy(m).eigenvals())
    assert explain.diagonalize(Matrix([[1, 1], [0, 2]]), orthogonal=True).result is None


def test_svd_is_exact_or_says_that_it_is_not():
    exact_count = 0
    for rng in generators(60):
        m = draw_matrix(rng) if rng.random() < 0.7 else Matrix(integers(rng, 2, 2, 2))
        worked = explain.svd(m)
        u, values, vt = result = worked.result
        np.testing.assert_allclose(
            list(map(float, values)), np.linalg.svdvals(m.map(float)), atol=1e-10
        )
        if FLOAT_NOTICE not in " ".join(str(worked).split()):
            exact_count += 1
            assert u @ result.sigma @ vt == m
            assert u.T @ u == vt @ vt.T == Matrix.identity(min(m.shape))
    assert exact_count > 20


def test_nested_root_is_exact_where_it_denests():
    golden = Matrix([[1, 1], [1, 0]])  # the length of an eigenvector has no form as a Surd
    assert FLOAT_NOTICE in " ".join(str(explain.diagonalize(golden, orthogonal=True)).split())
    m = Matrix([[0, 1], [1, 2 * Surd.sqrt(3)]])  # a length is the root of 8 + 4 sqrt(3)
    p, d = explain.diagonalize(m, orthogonal=True).result
    assert p @ d @ p.T == m


def test_jordan_form_shows_true_chains():
    for rng in generators(15):
        rows, _ = with_blocks(rng, rng.randint(2, 5), quadratic=rng.random() < 0.3, defective=True)
        m = Matrix(rows)
        worked = explain.jordan_form(m)
        p, j = worked.result
        assert m @ p == p @ j and p.determinant()
        for step in worked:
            if match := re.search(r"N\^\d has dimension (\d)", step.reason):
                assert len(step.matrix.null_space()) == int(match[1])
    worked = explain.jordan_form(Matrix([[0, 0, 2], [1, 0, 0], [0, 1, 0]]))
    assert "in floats" in str(worked)
    assert [x**3 for x in worked.result.j.diagonal_iter()] == pytest.approx([2] * 3)


def test_float_input_gives_float_factors():
    for rng in generators(5):
        m = Matrix(floats(rng, 3, 3))
        symmetric = m.T @ m + Matrix.identity(3)
        (q, r), lower = explain.qr(m).result, explain.cholesky(symmetric).result
        (p, d), svd = explain.diagonalize(symmetric, orthogonal=True).result, explain.svd(m).result
        assert (q @ r).is_close(m) and (svd.u @ svd.sigma @ svd.vt).is_close(m)
        assert (lower @ lower.T).is_close(symmetric) and (p @ d @ p.T).is_close(symmetric)


def test_characteristic_matrix_is_written_as_in_a_textbook():
    text = str(explain.eigen(Matrix.parse("4/5 3/10; 1/5 7/10")))
    parts = [
        "[ lambda - 4/5",
        "= (lambda - 4/5) (lambda - 7/10) -",
        "= lambda^2",
        "= (lambda - 1/2)",
    ]
    positions = [text.index(part) for part in parts]
    assert positions == sorted(positions)


def test_printed_expansion_equals_the_characteristic_polynomial():
    for rng in generators(15):
        size = rng.choice([2, 4])
        rows = rng.choice([integers, fractions])(rng, size, size)
        display = explain.eigen(Matrix(rows))[0].operation.display
        text = " ".join(display[2:]).removeprefix("= ").split(" = ")[0]
        text = re.sub(r"(?<=[\da)]) (?=[\dl(])", " * ", text).replace("lambda", "x")
        assert sympy.expand(sympy.sympify(text)) == sympy.Matrix(rows).charpoly("x").as_expr()


@pytest.mark.parametrize("rows", [[[0.0, 1], [0, 1]], [[1.0, 2, 3], [2, 4, 7], [1, 2, 0]]])
def test_float_qr_of_dependent_columns_matches_its_working(rows):
    matrix = Matrix(rows)
    q, r = explain.qr(matrix).result
    assert list((q @ r).row_major_iter()) == pytest.approx(list(matrix.row_major_iter()))
    assert not any(r[i, j] for i in range(len(r)) for j in range(i))
    for index, vector in enumerate(matrix.orthogonal_basis()):
        unit = [entry / math.hypot(*vector.column_iter(0)) for entry in vector.column_iter(0)]
        assert list(q.column_iter(index)) == pytest.approx(unit)


def test_radicand_over_the_limit_gives_floats():
    solution = explain.svd(Matrix([[100000, 1], [2, 3]]))
    assert "the result is in floats" in str(solution)
    assert math.prod(solution.result.singular_values) == pytest.approx(299998)
    d = explain.diagonalize(Matrix([[10**10 + 1, 1], [1, 3]]), orthogonal=True).result.d
    assert d.trace() == pytest.approx(10**10 + 4)
