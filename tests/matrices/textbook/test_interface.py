"""Arguments, number types, steps and plots."""

import inspect
import pickle
import re
import sys
from decimal import Decimal, localcontext
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from matrices import (
    DivisionByZeroError,
    DomainError,
    LimitError,
    Matrix,
    MissingExtraError,
    OperandError,
    RangeError,
    ShapeError,
    textbook,
)
from tests.matrices.textbook.support import assert_close, create_second_difference
from tests.support import collect_calls

M, B = Matrix([[4, 1, 2], [1, 5, 1], [2, 1, 7]]), [1, 2, 3]
WIDE, SINGULAR, ASYMMETRIC = M[:2, :], Matrix([[1, 0], [0, 0]]), Matrix([[2, 1], [0, 2]])
CALLS = [
    *((textbook.factor_lu, rule) for rule in ("partial", "none", "scaled", "complete")),
    *((textbook.factor_qr, name) for name in ("householder", "givens", "classical", "modified")),
    *((textbook.solve_least_squares, B, method) for method in ("qr", "normal", "svd")),
    *((textbook.run_qr_iteration, shift) for shift in ("wilkinson", "none", "rayleigh")),
    (textbook.factor_cholesky,),
    (textbook.reduce_to_hessenberg,),
    (textbook.compute_schur,),
    (textbook.reduce_to_bidiagonal,),
    (textbook.refine_solution, B, textbook.factor_lu(M.map(float))),
    (textbook.run_power_iteration, B),
    (textbook.run_inverse_iteration, B, 3),
    (textbook.run_rayleigh_iteration, B),
    (textbook.run_arnoldi, B, 2),
    (textbook.run_lanczos, B, 2),
    (textbook.solve_jacobi, B),
    (textbook.solve_gauss_seidel, B),
    (textbook.solve_conjugate_gradient, B),
    (textbook.solve_gmres, B),
]
every_call = pytest.mark.parametrize("call", CALLS, ids=lambda call: call[0].__name__)


def list_matrices(result):
    return [part for part in result if isinstance(part, Matrix)] or [Matrix.row(result.values)]


@every_call
@pytest.mark.parametrize("convert", [int, Fraction, Decimal, np.float32, mpmath.mpf])
def test_every_number_type_gives_the_float_result(call, convert):
    function, *arguments = call
    result, expected = (function(M.map(f), *arguments) for f in (convert, float))
    for actual_part, expected_part in zip(
        list_matrices(result), list_matrices(expected), strict=True
    ):
        assert_close(abs(actual_part.map(float)), abs(np.array(expected_part)), 1e-9)
    if convert is Decimal:
        assert type(list_matrices(result)[-1][0, 0]) is Decimal


@every_call
def test_four_digit_decimals_stay_in_four_digits(call):
    function, *arguments = call
    with localcontext(prec=4):
        result = function(M.map(Decimal), *arguments)
    matrices = [*list_matrices(result), *(step.matrix for step in result.steps)]
    entries = [Decimal(entry) for matrix in matrices for row in matrix for entry in row]
    assert max(len(entry.normalize().as_tuple().digits) for entry in entries) <= 4


@every_call
def test_steps_render_and_ignore_later_edits_of_the_matrix(call):
    function, *arguments = call
    m = M.map(float)
    result, expected = function(m, *arguments), str(function(m, *arguments).steps)
    m[0, 0] = 100.0
    assert str(result.steps) == expected
    assert len(result.steps) > 0
    assert r"\begin{array}" in result.steps.latex()
    assert "<table" in result.steps._repr_html_() and "<table" in result._repr_html_()
    copy = pickle.loads(pickle.dumps(result))
    assert (copy, str(copy.steps[-1])) == (result, str(result.steps[-1]))


def test_no_step_is_built_until_one_is_read():
    calls = collect_calls(lambda: textbook.factor_qr(M))
    assert not [path for path, _ in calls if "explain" in path]


def test_long_sequence_is_read_in_parts_and_printed_in_brief(monkeypatch):
    m = create_second_difference(12)
    expected = [
        step.matrix for step in textbook.run_qr_iteration(m, "none", max_iterations=50).steps
    ]
    monkeypatch.setattr("matrices.textbook.steps._MAX_CACHED_ENTRIES", 7000)
    steps = textbook.run_qr_iteration(m, "none", max_iterations=50).steps
    assert [step.matrix for step in steps] == expected
    assert [steps[index].matrix for index in (3, -1, 20)] == [expected[i] for i in (3, -1, 20)]
    assert [step.matrix for step in steps[40:2:-9]] == expected[40:2:-9]
    assert len(steps._recording.cached_steps) <= 7
    assert (str(steps).count("Sweep"), "41 more steps" in str(steps)) == (9, True)


@pytest.mark.parametrize(
    ("call", "error_type", "message"),
    [
        (lambda: textbook.factor_lu([[1]]), OperandError, "must be a Matrix"),
        (lambda: textbook.factor_lu(M.mod(5)), OperandError, "real or complex"),
        (lambda: textbook.factor_lu(M, "rook"), DomainError, '"partial", "none"'),
        (lambda: textbook.factor_lu(M, lambda *_: 0), DomainError, "from 1 to 2, not 0"),
        (lambda: textbook.factor_lu(SINGULAR), DivisionByZeroError, "column 2"),
        (
            lambda: textbook.factor_lu(Matrix([[0, 1], [1, 0]]), "none"),
            DivisionByZeroError,
            "column 1",
        ),
        (lambda: textbook.factor_lu(Matrix([[float("nan")]])), DomainError, "finite"),
        (
            lambda: textbook.factor_lu(Matrix([[1e-300, 1e300], [1e300, 1]]), "none"),
            RangeError,
            "overflows",
        ),
        (lambda: textbook.factor_lu(WIDE).solve([1, 2]), ShapeError, "square"),
        (lambda: textbook.factor_lu(M).solve([1, 2]), ShapeError, "3 rows"),
        (lambda: textbook.factor_cholesky(ASYMMETRIC), DomainError, "symmetric"),
        (lambda: textbook.factor_cholesky(-M), DomainError, "not positive definite"),
        (lambda: textbook.factor_cholesky(SINGULAR), DivisionByZeroError, "row 2"),
        (lambda: textbook.factor_qr(WIDE, "classical"), ShapeError, "as many rows"),
        (lambda: textbook.factor_qr(SINGULAR, "modified"), DivisionByZeroError, "column 2"),
        (lambda: textbook.factor_qr(SINGULAR).solve([1, 1]), DivisionByZeroError, "entry 2"),
        (
            lambda: textbook.solve_least_squares(SINGULAR, [1, 1], "svd"),
            DivisionByZeroError,
            "value 2",
        ),
        (lambda: textbook.compute_schur(WIDE), ShapeError, "square"),
        (lambda: textbook.run_qr_iteration(ASYMMETRIC), DomainError, "symmetric"),
        (lambda: textbook.run_power_iteration(M, [0, 0, 0]), DomainError, "zero vector"),
        (lambda: textbook.run_power_iteration(M, [1, 2]), ShapeError, "start must"),
        (lambda: textbook.run_inverse_iteration(SINGULAR, [1, 1], 1), DivisionByZeroError, "shift"),
        (lambda: textbook.run_lanczos(ASYMMETRIC, [1, 1], 1), DomainError, "symmetric"),
        (lambda: textbook.run_arnoldi(M, B, 0), DomainError, "step_count"),
        (lambda: textbook.solve_conjugate_gradient(ASYMMETRIC, [1, 1]), DomainError, "symmetric"),
        (lambda: textbook.solve_jacobi(SINGULAR, [1, 1]), DivisionByZeroError, "row 2"),
        (lambda: textbook.solve_jacobi(M, B, tolerance=-1), DomainError, "tolerance"),
        (lambda: textbook.solve_gmres(M, B, max_iterations=10**9), LimitError, "max_iterations"),
        (lambda: textbook.solve_gauss_seidel(M + Fraction(1, 3**999), B), LimitError, "float"),
        (lambda: textbook.refine_solution(M, B, M), OperandError, "factorization"),
        (lambda: textbook.plot_convergence(textbook.factor_lu(M)), OperandError, "history"),
        (lambda: textbook.plot_steps(textbook.factor_lu(M), "a.txt"), DomainError, ".svg"),
    ],
)
def test_invalid_call_raises_an_error_that_names_the_cause(call, error_type, message):
    with pytest.raises(error_type, match=message):
        call()


@pytest.mark.parametrize("name", textbook.__all__)
def test_function_documents_its_parameters(name):
    function = getattr(textbook, name)
    for parameter in inspect.signature(function).parameters:
        assert re.search(rf"``[^`\n]*\b{parameter}\b[^`\n]*``", function.__doc__), parameter


def test_convergence_plot_draws_each_history_and_keeps_labels_as_text(tmp_path):
    results = [textbook.solve_jacobi(M, B), textbook.solve_gmres(M, B)]
    ax = textbook.plot_convergence(*results, labels=["_a $x$", "b"], path=tmp_path / "plot.svg")
    assert [list(line.get_ydata()) for line in ax.lines] == [result.history for result in results]
    [text, _] = ax.get_legend().get_texts()
    assert (ax.get_yscale(), text.get_text(), text.get_parse_math()) == ("log", "_a $x$", False)
    assert (tmp_path / "plot.svg").stat().st_size


def test_convergence_plot_shows_a_divergence(tmp_path):
    result = textbook.solve_jacobi(Matrix([[1.0, 2], [2, 1]]), [1, 2])
    low, high = textbook.plot_convergence(result, path=tmp_path / "plot.png").get_ylim()
    assert low < result.history[0] < 1e100 < high


def test_operands_and_entries_are_rounded_to_the_decimal_context():
    with localcontext(prec=4):
        value = textbook.run_inverse_iteration(M.map(Decimal), B, 0.5).value
        assert type(value) is Decimal
        with pytest.raises(DivisionByZeroError):
            textbook.factor_lu(Matrix([[Decimal("1.23456"), 2], [Decimal("1.23457"), 2]]))


@pytest.mark.parametrize("method", ["householder", "givens"])
def test_last_step_of_qr_is_its_result(method):
    for m in M, Matrix([[-3, 1], [0, 2]]):
        factors = textbook.factor_qr(m, method)
        assert factors.steps[-1].matrix == factors.r


def test_step_plot_draws_the_logarithms_of_the_magnitudes(tmp_path):
    m = Matrix([[1, -100], [10, 0]])
    figure = textbook.plot_steps(textbook.factor_lu(m, "none"), path=tmp_path / "steps.png")
    images = [ax.images[0].get_array().tolist() for ax in figure.axes if ax.images]
    assert images == [[[0, 2], [1, None]], [[0, 2], [None, 3]]]
    figure = textbook.plot_steps(textbook.solve_jacobi(M, B, max_iterations=5), tmp_path / "x.png")
    assert figure.axes[0].images[0].get_array().shape == (3, 5)


def test_plot_without_matplotlib_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    with pytest.raises(MissingExtraError, match="plot"):
        textbook.plot_convergence(textbook.solve_jacobi(M, B))
