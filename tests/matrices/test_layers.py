"""Imports follow the layers, and small problems run the textbook loop in few calls."""

import inspect
import sys
from fractions import Fraction
from graphlib import TopologicalSorter

import pytest

from matrices import Matrix
from tests.support import build_import_graph, collect_calls, floats, generators, integers

LAYERS = [
    {"protocols", "errors", "limits", "kernels", "exact_sums", "files", "figures"},
    {"scalars"},
    {"algorithms"},
    {"accuracy"},
    {"parameter"},
    {"solvers"},
    {"containers", "inputs", "elementwise", "text", "display", "expressions", "parsing"},
    {"grid", "results", "factorizations", "summaries", "matrix"},
    {"explain", "tensors", "differentiation", "distributions", "pickles"},
    {"textbook", "exercises", "__main__", "__init__"},
]
GRAPH = build_import_graph("matrices")


def get_layer_index(module):
    return next(index for index, layer in enumerate(LAYERS) if module.split(".")[1] in layer)


def test_no_module_imports_a_higher_layer():
    for module, imports in GRAPH.items():
        for imported in imports & GRAPH.keys():
            assert get_layer_index(imported) <= get_layer_index(module), (module, imported)


def test_imports_have_no_cycle():
    graph = {module: imports & GRAPH.keys() for module, imports in GRAPH.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(GRAPH)


def test_package_needs_only_the_standard_library():
    for module, imports in GRAPH.items():
        packages = {name.split(".")[0] for name in imports}
        assert packages <= {"matrices", *sys.stdlib_module_names}, module


@pytest.mark.parametrize(
    ("make_rows", "convert", "loop"),
    [
        (floats, float, "reduce_rows"),
        (integers, float, "reduce_rows"),
        (integers, int, "reduce_fraction_free"),
        (integers, lambda entry: entry if entry < 20 else entry + 0.5, "reduce_rows"),
        (integers, lambda x: x if x < 20 else Fraction(x, 3), "reduce_fraction_free"),
    ],
)
@pytest.mark.parametrize("size", range(1, 6))
def test_small_inverse_runs_gauss_jordan(make_rows, convert, loop, size):
    matrix = Matrix(make_rows(next(generators(1)), size, size)) + 50 * Matrix.identity(size)
    calls = collect_calls(matrix.map(convert).inverse)
    assert ("matrices/algorithms/gauss_jordan.py", loop) in calls
    assert len(calls) <= 35, calls


def test_small_float_solve_starts_in_matrix_and_calls_at_most_35_functions():
    rows = [[2.5, 1.1, 0.3], [0.7, 3.2, 1.9], [1.3, 0.4, 4.6]]
    calls = collect_calls(lambda: Matrix(rows).solve([1.0, 2.0, 3.0]))
    assert ("matrices/algorithms/gauss_jordan.py", "reduce_rows") in calls
    assert len(calls) <= 35, calls
    matrix = Matrix(rows)
    assert collect_calls(lambda: matrix.solve([1, 2, 3]))[0] == (
        "matrices/matrix.py",
        "Matrix.solve",
    )


@pytest.mark.parametrize("name", [name for name in dir(Matrix([[1]])) if not name.startswith("_")])
def test_public_method_has_an_example(name):
    assert ">>>" in inspect.getdoc(getattr(Matrix, name))
