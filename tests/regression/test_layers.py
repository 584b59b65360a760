"""Imports follow the layers, and a model exposes only its documented names."""

import re
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

import regression
from tests.support import ROOT, build_import_graph, collect_calls

LAYERS = [
    {"errors"}, {"data"}, {"design", "tables"}, {"solvers", "nonlinear"}, {"inference"},
    {"storage"}, {"models"}, {"selection"}, {"plot"}, {"cli"}, {"__init__", "__main__"},
]  # fmt: skip
MODELS = [
    regression.LinearRegression,
    regression.PolynomialRegression,
    regression.BasisRegression,
    regression.FormulaRegression,
    regression.LogisticRegression,
    regression.LogisticFormulaRegression,
    regression.NonlinearRegression,
]
GRAPH = build_import_graph("regression")
MANUAL = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))


def get_layer_index(module):
    return next(index for index, layer in enumerate(LAYERS) if module.split(".")[1] in layer)


def test_module_imports_only_its_own_package_and_lower_layers():
    for module, imports in GRAPH.items():
        for imported in imports & GRAPH.keys():
            is_sibling = imported.split(".")[1] == module.split(".")[1]
            assert is_sibling or get_layer_index(imported) < get_layer_index(module), (
                module,
                imported,
            )


def test_imports_have_no_cycle():
    graph = {module: imports & GRAPH.keys() for module, imports in GRAPH.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(GRAPH)


def test_small_fits_invert_the_normal_equations_in_few_calls():
    data = {"x": [1, 2, 3, 4, 5], "y": [1, 3, 2, 3, 5]}
    for fit, max_count in (
        (lambda: regression.LinearRegression().fit(data["x"], data["y"]).parameters, 75),
        (lambda: regression.fit("y ~ x", data).parameters, 115),
    ):
        fit()
        calls = collect_calls(fit)
        assert ("regression/solvers/least_squares.py", "solve_normal_equations") in calls
        assert ("matrices/matrix.py", "Matrix.inverse") in calls
        assert len(calls) <= max_count, calls


@pytest.mark.parametrize("model_type", MODELS)
def test_public_name_is_in_the_manual(model_type):
    names = [name for name in dir(model_type) if not name.startswith("_")]
    assert [name for name in names if not re.search(rf"`[^`\n]*\b{name}\b", MANUAL)] == []


def test_type_checker_rejects_misspelled_name(tmp_path):
    program = "import regression; regression.LinearRegression(); regression.LinearRegresion()"
    options = [
        "--follow-imports=silent",
        f"--cache-dir={tmp_path}",
        "--config-file=",
        "-c",
        program,
    ]
    done = subprocess.run(
        [sys.executable, "-m", "mypy", *options], cwd=ROOT, capture_output=True, text=True
    )
    assert 'no attribute "LinearRegresion"' in done.stdout
    assert "Found 1 error" in done.stdout
