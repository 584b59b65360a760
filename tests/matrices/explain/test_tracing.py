"""A trace reports what really ran."""

import linecache
import pkgutil
import sys
from fractions import Fraction

import pytest

from matrices import Matrix, OperandError, explain, textbook
from matrices.explain.trace_labels import ALGORITHMS, REASONS
from tests.support import ROOT

HILBERT = Matrix.from_fn((8, 8), lambda row, column: 1 / (row + column + 1))
BUILDING_BLOCKS = {
    "deflation",
    "echelon",
    "givens",
    "householder",
    "pivoting",
    "arithmetic",
    "hensel",
}


def list_runs(function):
    return [(entry.algorithm, entry.number_type) for entry in explain.trace_call(function)]


def test_trace_follows_the_number_type():
    m = Matrix([[2, 1], [1, 3]])
    assert list_runs(m.inverse) == [("fraction-free Gauss-Jordan elimination", "int")]
    assert list_runs((m * 0.1).inverse) == [("Gauss-Jordan elimination", "float")]
    assert list_runs(m.mod(7).inverse) == [("Gauss-Jordan elimination", "Modular")]
    assert list_runs(lambda: textbook.factor_lu(m)) == [("LU factorization", "Fraction")]
    assert list_runs(m.transpose) == []


def test_trace_shows_the_escalation_of_precision():
    trace = explain.trace_call(HILBERT.inverse)
    first, second = (entry for entry in trace if entry.algorithm == "LU factorization")
    assert (first.number_type, second.number_type) == ("float", "Decimal (38 digits)")
    assert "error bound" in second.reason
    assert linecache.getline(first.path, first.line).startswith("def factor_lu")
    assert trace.result == HILBERT.map(Fraction).inverse().map(float)
    assert "matrices/algorithms/lu.py:" in str(trace) and "lu.py:" in trace._repr_html_()


def test_recursive_call_is_no_second_run():
    trace = explain.trace_call(HILBERT[:2, :].svd)
    assert [(entry.count, "part of" in entry.reason) for entry in trace] == [(1, False), (1, True)]


def test_generator_counts_as_one_run():
    [entry] = explain.trace_call(lambda: textbook.solve_jacobi(Matrix([[2, 1], [1, 2]]), [1, 2]))
    assert (entry.algorithm, entry.count) == ("Jacobi iteration", 1)


def test_hook_is_restored_after_an_error_and_traces_nest():
    hook = sys.getprofile()
    with pytest.raises(ZeroDivisionError):
        explain.trace_call(lambda: 1 / 0)
    assert sys.getprofile() is hook
    outer = explain.trace_call(lambda: explain.trace_call(HILBERT.qr))
    assert outer.entries == outer.result.entries != []
    with pytest.raises(OperandError, match="takes a function"):
        explain.trace_call(HILBERT)


@pytest.mark.parametrize("name", [*ALGORITHMS, *REASONS])
def test_label_names_an_existing_function(name):
    assert pkgutil.resolve_name(f"matrices.{name}")


def test_every_algorithm_has_a_label():
    paths = (ROOT / "matrices" / "algorithms").rglob("[!_]*.py")
    labelled = {part for name in ALGORITHMS for part in name.split(".")}
    assert {path.stem for path in paths} - labelled == BUILDING_BLOCKS
