"""Building, reading, editing, operators and display."""

import copy
import itertools
import math
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matrices import (
    DomainError,
    LimitError,
    Matrix,
    MatrixError,
    OperandError,
    ParseError,
    PositionError,
    ShapeError,
    Surd,
    covariance,
    f1_score,
    mean,
    softmax,
    variance,
)
from tests.support import Mod7, generators, integers

ROWS = [[1, 2, 3], [4, 5, 6]]


@pytest.fixture
def m():
    return Matrix(ROWS)


@pytest.mark.parametrize(
    "build",
    [
        lambda: Matrix(tuple(map(tuple, ROWS))),
        lambda: Matrix(iter(row) for row in ROWS),
        lambda: Matrix(np.array(ROWS)),
        lambda: Matrix(list(map(list, np.array(ROWS)))),
        lambda: Matrix(pd.DataFrame(ROWS)),
        lambda: Matrix(pl.DataFrame(ROWS, orient="row")),
        lambda: Matrix(Matrix(ROWS)),
        lambda: Matrix.from_flat_row_major((2, 3), range(1, 7)),
        lambda: Matrix.from_fn((2, 3), lambda row, column: 3 * row + column + 1),
        lambda: Matrix.parse("1 2 3; 4 5 6"),
        lambda: Matrix.parse("\ufeff1, 2, 3\r\n4,5,6,\r\n"),
        lambda: Matrix.parse(str(ROWS)),
        lambda: Matrix.parse(str(Matrix(ROWS))),
        lambda: Matrix.row([1, 2, 3]).vstack(Matrix.row([4, 5, 6])),
        lambda: Matrix.column([1, 4]).hstack(Matrix.column([2, 5]), Matrix.column([3, 6])),
    ],
)
def test_constructors_give_equal_matrices(build):
    assert build().to_list() == ROWS
    assert set(map(type, build().row_major_iter())) == {int}


def test_special_constructors_give_expected_entries():
    assert Matrix.empty(7, (1, 2)).to_list() == [[7, 7]]
    assert Matrix.zeros((2, 1)).to_list() == [[0], [0]]
    assert Matrix.diagonal(3, (2, 2)) == 3 * Matrix.identity(2) == Matrix([[3, 0], [0, 3]])
    assert Matrix.from_diagonal([1, 2]).to_list() == [[1, 0], [0, 2]]
    assert Matrix.from_scalar(5).scalar() == 5
    assert Matrix([[0.1, Decimal("0.25")]]).exact() == Matrix.parse("1/10 2.5e-1")


def test_numpy_integers_do_not_wrap():
    big = Matrix([[np.int64(2**62)]])
    assert (big * big).scalar() == 2**124
    assert (np.int64(4) * big).scalar() == (big * np.int64(4)).scalar() == 2**64


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Matrix([[1, 2], [3]]), ShapeError, "row 1 has 1"),
        (lambda: Matrix([]), ShapeError, "at least one"),
        (lambda: Matrix([[]]), ShapeError, "at least one"),
        (lambda: Matrix([1, 2]), OperandError, "row 0"),
        (lambda: Matrix("12"), OperandError, "parse"),
        (lambda: Matrix(["12"]), OperandError, "text"),
        (lambda: Matrix([[1, "2"]]), OperandError, "row 0, column 1 is text"),
        (lambda: Matrix([[1, None]]), OperandError, "None"),
        (lambda: Matrix([[[1]]]), OperandError, "list"),
        (lambda: Matrix([{1, 2}]), OperandError, "set"),
        (lambda: Matrix(pd.DataFrame({"a": pd.array([1, None])})), OperandError, "row 1"),
        (lambda: Matrix.from_flat_row_major((1, 2), itertools.count()), ShapeError, "more"),
        (lambda: Matrix.diagonal(1, (2, 3)), ShapeError, "square"),
        (lambda: Matrix.zeros((10**6, 10**6)), LimitError, "25,000,000"),
        (lambda: Matrix.identity(10**6), LimitError, "25,000,000"),
        (lambda: Matrix([[0] * 10**5] * 10**5), LimitError, "25,000,000"),
        (lambda: Matrix.column(range(10**12)), LimitError, "25,000,000"),
        (lambda: Matrix.zeros((10**5, 1)) @ Matrix.zeros((1, 10**5)), LimitError, "25,000,000"),
        (lambda: Matrix([[2]]) ** 10**12, LimitError, "bits"),
        (lambda: Matrix.parse("1e999999999"), LimitError, "4000"),
        (lambda: Matrix.parse("1e" + "9" * 30), LimitError, "4000"),
        (lambda: Matrix([[Decimal("1e999999999")]]).exact(), LimitError, "4000"),
        (lambda: Matrix.parse("1 x"), ParseError, "row 0, column 1"),
        (lambda: Matrix.parse("1/0"), ParseError, "zero"),
        (lambda: Matrix.parse("1,5 2,5"), ParseError, "commas and spaces"),
    ],
)
def test_invalid_constructor_input_is_refused(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_indexing_returns_expected_entries(m):
    assert (m.rows(), m.columns(), m.size(), m.shape, len(m)) == (2, 3, (2, 3), (2, 3), 2)
    assert m.get(1, 0) == m[1, 0] == m[-1, -3] == m[1][0] == m[np.int64(1), 0] == 4
    assert list(m) == [(1, 2, 3), (4, 5, 6)]
    assert list(m.row_iter(1)) == [4, 5, 6]
    assert list(m.column_iter(-1)) == [3, 6]
    assert list(m.diagonal_iter()) == list(m.T.diagonal_iter()) == [1, 5]
    assert list(Matrix.column(range(5)).diagonal_iter()) == [0]
    assert list(m.column_major_iter()) == [1, 4, 2, 5, 3, 6]
    assert m[1:, ::-1] == Matrix([[6, 5, 4]])
    assert m[[1, 0], [0, 2]] == Matrix([[4, 6], [1, 3]])
    assert m[:, 1] == Matrix.column([2, 5])
    assert m.map_with_index(lambda value, row, column: value * row + column) == Matrix(
        [[0, 1, 2], [4, 6, 8]]
    )


def test_results_share_no_storage(m):
    source = [[1, 2]]
    built = Matrix(source)
    source[0][0] = 9
    assert built[0, 0] == 1
    for other in (
        m.clone(),
        m[:, :],
        m.T,
        +m,
        m + 0,
        copy.copy(m),
        copy.deepcopy(m),
        pickle.loads(pickle.dumps(m)),
    ):
        other[0, 0] = 9
    m.to_list()[0][0] = 9
    alias = m
    alias += m
    assert m.to_list() == ROWS


def test_edits_follow_numpy():
    for rng in generators(100):
        array = np.array(integers(rng, 3, 3))
        m = Matrix(array)
        for _ in range(12):
            m.rank()  # so that an edit has a cached domain to invalidate
            axis, action = rng.randrange(2), rng.randrange(4)
            name, index = ["row", "column"][axis], rng.randrange(array.shape[axis])
            if action == 0:
                values = [rng.random() for _ in range(array.shape[1 - axis])]
                getattr(m, f"insert_{name}_with")(index + 1, iter(values))
                array = np.insert(array * 1.0, index + 1, values, axis)
            elif action == 1 and array.shape[axis] > 1:
                getattr(m, f"remove_{name}")(index)
                array = np.delete(array, index, axis)
            elif action == 2:
                m.transpose_mut()
                array = array.T
            else:
                m[::-1, :] = m
                array = array[::-1]
            assert m.to_list() == array.tolist()
            assert m.rank() == np.linalg.matrix_rank(array)


def test_edits_change_expected_entries(m):
    m.insert_column_with(1, m.column_iter(0))
    m.insert_row(0, 0)
    m[0] = [9, 8, 7, 6]
    m[:, 3] = range(3)
    m[1:, :2] = -1
    m.map_mut(abs)
    m.map_mut_with_index(lambda value, row, column: value + row)
    assert m.to_list() == [[9, 8, 7, 0], [2, 2, 3, 2], [3, 3, 7, 4]]


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda m: m.get(2, 0), PositionError),
        (lambda m: m[0, -4], PositionError),
        (lambda m: m[0.0, 0], OperandError),
        (lambda m: m[[True, False], :], OperandError),
        (lambda m: m[2:], ShapeError),
        (lambda m: m.scalar(), ShapeError),
        (lambda m: m.set(0, 0, "1"), OperandError),
        (lambda m: m.__setitem__(0, [1, 2]), ShapeError),
        (lambda m: m.__setitem__(0, [7, 8, "9"]), OperandError),
        (lambda m: m.insert_row(3, 0), PositionError),
        (lambda m: m.insert_row_with(0, [1, 2]), ShapeError),
        (lambda m: m.insert_column_with(0, itertools.count()), ShapeError),
        (lambda m: m.remove_row(2), PositionError),
        (lambda m: m.map_mut(lambda value: value if value < 5 else None), OperandError),
        (lambda m: m + m.T, ShapeError),
        (lambda m: m + m[:1], ShapeError),
        (lambda m: m * m, ShapeError),
        (lambda m: m @ 2, OperandError),
        (lambda m: m * [1, 2, 3], OperandError),
        (lambda m: np.ones((2, 3)) * m, OperandError),
        (lambda m: m / m, OperandError),
        (lambda m: m / 0, DomainError),
        (lambda m: m**2, ShapeError),
        (lambda m: (m.T @ m) ** -1, DomainError),
        (lambda m: (m.T @ m) ** 0.5, OperandError),
        (lambda m: m.hstack(m.T), ShapeError),
    ],
)
def test_failed_call_leaves_the_matrix_unchanged(m, call, error):
    with pytest.raises(error):
        call(m)
    assert m.to_list() == ROWS


def test_error_messages_name_the_cause(m):
    for call in (lambda: None * m, lambda: m * None, lambda: None @ m, lambda: m @ None):
        with pytest.raises(TypeError, match="singular"):
            call()
    with pytest.raises(TypeError, match=r"column_iter\(0\)"):
        m.column(0)
    with pytest.raises(TypeError):
        m[0][1] = 5
    with pytest.raises(TypeError):
        hash(m)


def test_operators_give_expected_results(m):
    array = np.array(ROWS)
    for formula in (
        lambda a: a + a,
        lambda a: 1 - a,
        lambda a: 2 * -a + 0.5,
        lambda a: a @ a.T,
        lambda a: a / 4,
    ):
        assert formula(m).to_list() == formula(array).tolist()
    assert m * m.T == m @ m.T
    assert m.hadamard(m).to_list() == (array * array).tolist()
    assert (m / 3)[0, 0] == Fraction(1, 3)
    square = Matrix([[1, 1], [1, 0]])
    assert (square**100)[0, 1] == 354224848179261915075
    assert square**-5 @ square**5 == square**0 == Matrix.identity(2)
    assert (Matrix([[1, 1], [0, 1]]) ** 10**30)[0, 1] == 10**30
    assert Matrix([[Decimal("0.5")]]) + 0.25 == Matrix([[0.75]])
    assert -Matrix([[Mod7(2)]]) * Mod7(3) / Mod7(2) == Matrix([[Mod7(4)]])
    assert (m == m.T, m == ROWS, m != m + 1) == (False, False, True)


def test_is_close_applies_both_tolerances():
    tiny = Matrix([[1e-20, 0.0]])
    assert tiny.is_close(Matrix([[1e-20, 1e-31]]))
    assert not tiny.is_close(2 * tiny)
    assert tiny.is_close(2 * tiny, abs_tol=1e-15)
    assert not tiny.is_close(tiny.T)
    assert not Matrix([[math.inf, 1]]).is_close(Matrix([[math.inf, 2]]))


def test_matrices_display_as_expected():
    m = Matrix([[Fraction(1, 3), 2.5], [-10, Decimal("1.50")]])
    assert eval(repr(m)) == m
    assert str(m) == "[ 1/3   2.5 ]\n[ -10  1.50 ]"
    assert f"{m:.2f}" == "[   0.33  2.50 ]\n[ -10.00  1.50 ]"
    assert f"{Matrix([[0, 1200]]):.2e}" == "[ 0.00e+00  1.20e+03 ]"
    assert r"\frac{1}{3} & 2.5" in m.latex()
    assert np.asarray(Matrix(ROWS)).tolist() == ROWS
    large = Matrix.identity(500)
    assert all(
        len(text) < 9000 for text in (str(large), repr(large), large.latex(), large._repr_html_())
    )
    assert large._repr_latex_() == f"${large.latex()}$"
    assert "500 x 500" in str(large)
    assert "1.00000e+5000" in repr(Matrix([[10**5000]]))


def test_entry_text_is_escaped():
    class Hostile(Mod7):
        def __str__(self):
            return r"<script>\input{x}$&"

    m = Matrix([[Hostile(1)]])
    assert "<script>" not in m._repr_html_()
    assert r"\textless{}script\textgreater{}\textbackslash{}input\{x\}\$\&" in m.latex()


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.text("0123456789 .,;/eE+-[]\n\t_x\u0663\u2212", max_size=30))
def test_parse_raises_only_matrix_error(text):
    try:
        m = Matrix.parse(text)
    except MatrixError:
        return
    assert m == m.exact()


def test_summaries_agree_with_exact_arithmetic():
    for rng in generators(100):
        x = [rng.choice([0, 1e9]) + rng.random() for _ in range(rng.randint(2, 9))]
        y = [rng.randint(-5, 5) for _ in x]
        exact = list(map(Fraction, x))
        centre = sum(exact) / len(x)
        assert mean(iter(x)) == float(centre)
        assert variance(Matrix.column(x)) == float(sum((a - centre) ** 2 for a in exact) / len(x))
        expected = sum((a - centre) * b for a, b in zip(exact, y)) / (len(x) - 1)
        assert covariance(x, y, sample=True) == float(expected)
        assert covariance(exact, y, sample=True) == expected
    assert mean([Decimal("0.1"), Decimal("0.2")]) == Decimal("0.15")
    assert Matrix(ROWS).covariance_column_features() == Matrix.empty(Fraction(9, 4), (3, 3))
    assert softmax([0, math.log(3)]) == pytest.approx([0.25, 0.75])
    assert softmax([-1e308, 1e308]) == [0, 1]
    assert f1_score(0, 0) == 0
    assert f1_score(Fraction(1, 2), 1) == Fraction(2, 3)


@pytest.mark.parametrize(
    "call",
    [
        lambda: mean([]),
        lambda: mean(["1"]),
        lambda: mean([1, math.nan]),
        lambda: mean([Decimal("1e999999999")]),
        lambda: variance([1], sample=True),
        lambda: covariance([1, 2], [1]),
        lambda: softmax([]),
        lambda: softmax([Decimal("1e999999999"), 1]),
        lambda: f1_score(2, 1),
    ],
)
def test_summaries_reject_invalid_input(call):
    with pytest.raises(MatrixError):
        call()


@pytest.mark.parametrize(
    "frame", [pd.DataFrame([[7, 8], [9, 10]]), pl.DataFrame([[7, 8], [9, 10]], orient="row")]
)
def test_a_frame_is_never_read_as_its_labels(frame):
    m = Matrix.identity(2)
    assert m.solve(frame).to_list() == [[7, 8], [9, 10]]
    m[:, :] = frame
    assert m.to_list() == [[7, 8], [9, 10]]
    for call in (mean, Matrix.column):
        with pytest.raises(OperandError, match="data frame"):
            call(frame)


def test_a_sequence_is_a_block_and_a_single_entry_is_a_number():
    assert Matrix.block([[Matrix.identity(2), [5, 6]]]) == Matrix([[1, 0, 5], [0, 1, 6]])
    assert (int(Matrix([[2]])), complex(Matrix([[1j]]))) == (2, 1j)
    assert softmax([Surd.sqrt(2), 0]) == pytest.approx(softmax([2**0.5, 0]))


def test_assignment_through_row_index_reports_supported_syntax():
    matrix = Matrix([[1, 2], [3, 4]])
    with pytest.raises(TypeError, match=r"\[r, c\]"):
        matrix[0][1] = 5


def test_trace_is_correctly_rounded():
    assert Matrix.from_diagonal([1e16, 1.0, -1e16]).trace() == 1.0
