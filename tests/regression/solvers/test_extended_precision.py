"""The extended-precision solver of the normal equations, against exact arithmetic."""

import pytest
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from regression import fit
from regression.solvers import least_squares
from regression.solvers.extended_precision import ExtendedPrecisionSolver
from tests.regression.support import generate_table
from tests.support import generators, integers


@pytest.mark.parametrize("condition", [1, 10**4, 10**12, 10**40])
def test_extended_precision_solution_matches_exact_arithmetic(condition):
    for rng in generators(3):
        size = rng.choice([5, 33])
        rows = integers(rng, size, size, 99)
        rows[0] = [condition * a + b for a, b in zip(rows[1], rows[0])]
        expected = DomainMatrix.from_list(rows, QQ).inv().transpose().to_list()
        system, largest = (
            ExtendedPrecisionSolver(rows),
            max(abs(x) for column in expected for x in column),
        )
        actual_value = system.solve(None, 30) + system.solve([[1] + [0] * (size - 1)], 30)
        for (numerators, denominator), column in zip(actual_value, expected + expected[:1]):
            errors = (abs(QQ(a, denominator) - b) for a, b in zip(numerators, column))
            assert max(errors) * 10**30 <= largest


@pytest.mark.parametrize(
    ("terms", "ridge"), [("x + g + z", 0), ("g + x - 1", 0), ("g - 1", 0), ("x + g", 0.5)]
)
def test_absorbed_levels_give_the_results_of_the_whole_system(terms, ridge, monkeypatch):
    def collect_results():
        model = fit(f"y ~ {terms}", data, ridge=ridge)
        return model.parameters, ridge or (model.parameter_covariance, model.p_values)

    data = generate_table(333, [f"n{level}" for level in range(70)])
    with monkeypatch.context() as patch:
        patch.delattr(least_squares, "solve_wide_system")
        actual = collect_results()
    monkeypatch.setattr(least_squares, "absorb_dummies", lambda _: None)
    assert actual == collect_results()
