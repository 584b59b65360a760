"""Every lesson runs, and gets its result. So does every Python block and command of the docs."""

import doctest
import importlib
import inspect
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from matrices.__main__ import main as matrices_command
from regression.__main__ import main as command
from tests.support import ROOT

CHECKS = {
    "quadratic_plus_sine": lambda errors, text: (
        errors == pytest.approx((0.415664, 0.998524), abs=1e-6)
        and text.count("0.415664") == text.count("0.998524") == 2
    ),
    "simple_linear_regression": lambda _, text: all(
        line in text
        for line in (
            "b1 = 0.8, b0 = 0.4",
            "coefficient: 0.8\n",
            "intercept: 0.4\n",
            "0.692820",
            "predict(4): 3.6\n",
        )
    ),
    "operation_counts": lambda ratios, _: all(0.95 < ratio < 1.1 for ratio in ratios.values()),
    "overfitting": lambda errors, _: all(
        errors[0][0] < seen and errors[0][1] > 5 * unseen for seen, unseen in errors[1:]
    ),
    "dask_cluster": lambda models, _: (
        models[0].parameters == models[1].parameters == pytest.approx([1, 3, -1, 1], abs=0.01)
    ),
    "formula_to_report": lambda found, text: (
        found[0] == 17 and found[1].parameters[1] == pytest.approx(3, abs=0.1) and "HC3" in text
    ),
    "dose_response": lambda result, text: (
        result[0].parameters == pytest.approx([0.08, 2.4, 12, 1.3], rel=0.06, abs=0.03)
        and result[1][0] < 20 < result[1][1] < 1.3 * result[1][0]
        and "unbounded" in text
        and result[2]["inhibitor"].p_value < 1e-6 < 0.05 < result[2]["second plate"].p_value
    ),
    "gradient_descent": lambda weights, _: weights[0].is_close(weights[1], rel_tol=1e-6),
    "bayesian_regression": lambda beliefs, _: (
        list(beliefs[50].mean.T[0]) == pytest.approx([-0.3, 0.5], abs=0.06)
        and beliefs[50].covariance.trace() < beliefs[2].covariance.trace() / 10
    ),
    "logistic_regression": lambda score, _: score > 0.93,
    "k_means": lambda centres, _: sum(centres, ()) == pytest.approx((-4, 0, 0, 4, 4, -1), abs=0.3),
    "naive_bayes": lambda score, _: score > 0.96,
    "xor_network": lambda outputs, _: list(outputs.T[0]) == pytest.approx([0, 1, 1, 0], abs=0.01),
    "attention": lambda errors, _: errors[0] > 0.3 and errors[1] < 0.02,
    # Counted on the map: 2 up, 7 across and 2 down, as the row above the pit has a wall in it.
    "q_learning": lambda route, _: len(route) - 1 == 11 and route[-1] == (3, 7),
    # The first row of InvMixColumns, as the AES standard gives it.
    "custom_number_type": lambda found, _: found == (b"rows and columns", bytes([14, 11, 13, 9])),
    "pagerank": lambda found, _: (
        list(found[0].T[0]) == pytest.approx([5 / 6, 1 / 6]) and found[1].is_close(found[2])
    ),
    "principal_components": lambda found, _: (
        found[0] == pytest.approx([9, 1], rel=0.1) and found[1] == pytest.approx(found[2])
    ),
    # For this rod, Jacobi's rate is cos(pi / 11), and Gauss-Seidel's is the square of that.
    "iterative_solvers": lambda found, _: (
        found[1] == pytest.approx(0.959493, abs=1e-4)
        and found[0]["Jacobi"] == pytest.approx(2 * found[0]["Gauss-Seidel"], rel=0.05)
        and found[0]["conjugate gradients"] == 10
    ),
    "handout": lambda document, _: (
        document.count("subsubsection") == 24 and r"\frac{1 + \sqrt{5}}{2}" in document
    ),
}
LESSONS = sorted(
    {path.stem for path in (ROOT / "examples").glob("*.py")} - {"__init__", "clusters", "plotting"}
)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("name", LESSONS)
def test_lesson(name, tmp_path, capsys):
    main = importlib.import_module(f"examples.{name}").main
    options = (
        {"plot": tmp_path / "picture.svg"} if "plot" in inspect.signature(main).parameters else {}
    )
    assert CHECKS[name](main(**options), capsys.readouterr().out)
    assert all(path.stat().st_size for path in options.values())


def test_the_first_lesson_needs_nothing_installed():
    done = subprocess.run(
        [sys.executable, "-S", "-m", "examples.quadratic_plus_sine"],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert "0.415664" in done.stdout


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    examples = blocks(page, "python")
    assert all(example.startswith(">>> ") for example in examples)
    test = doctest.DocTestParser().get_doctest("\n".join(examples), {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0
    for package, arguments, expected in re.findall(
        r"^\$ python -m (regression|matrices) (.*)\n([^$]*)", "".join(blocks(page, "console")), re.M
    ):
        run = command if package == "regression" else matrices_command
        assert run(shlex.split(arguments)) == 0
        assert doctest.OutputChecker().check_output(
            expected, capsys.readouterr().out, doctest.ELLIPSIS
        )
    for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text()):
        assert (page.parent / link).exists()
