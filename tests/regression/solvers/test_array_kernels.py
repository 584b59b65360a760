"""Long arrays add up their own sums, and give the very bits that lists do."""

import subprocess
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from regression import DataError, LinearRegression, UndeterminedError, cross_validate, fit
from regression.data import frame
from regression.models.base import get_result
from regression.solvers import accumulation, array_kernels, row_products
from tests.support import ROOT, generators


def generate_column(random, rows):
    normal = random.normal(size=rows)
    makers = [
        lambda: normal,
        lambda: normal * 10.0 ** random.integers(-200, 200),
        lambda: 1.7e9 + 1e4 * normal,
        lambda: normal * (random.random(rows) < 0.1),
        lambda: np.exp(random.choice([3, 30]) * normal),
        lambda: np.sign(normal) * (2 - 2.0**-52),  # every limb is as large as it can be
        lambda: normal.astype("float32"),
        lambda: (normal * 2.0 ** random.choice([3, 50, 60])).astype("int64"),
    ]
    return makers[random.integers(len(makers))]()


def test_arrays_give_the_sums_predictions_and_intervals_of_lists():
    for rng in generators(40):
        random = np.random.default_rng(rng.getrandbits(32))
        rows = rng.choice([256, 300, 700, 1500])
        x = {f"x{index}": generate_column(random, rows) for index in range(rng.randint(1, 4))}
        y = sum(values / abs(values).max() for values in x.values()) + random.normal(size=rows)
        lists = {name: list(values) for name, values in x.items()}
        model = LinearRegression(fit_intercept=rng.random() < 0.7)
        expected = get_result(model.fit(lists, list(y))).statistics
        assert get_result(model.fit(x, y)).statistics == expected
        assert model.predict(x) == model.predict(lists)
        assert model.confidence_intervals(x) == model.confidence_intervals(lists)
        assert model.prediction_intervals(x) == model.prediction_intervals(lists)


def test_sums_over_several_chunks_match_lists(monkeypatch):
    monkeypatch.setattr(frame, "ARRAY_CHUNK_ROWS", 2 * array_kernels.BLOCK_ROWS)
    x, y = np.random.default_rng(1).normal(size=(2, 40_000))
    x = np.sign(x) * (1 + 2.0**-11 + 2.0**-32)  # limbs at their largest
    from_arrays, from_lists = LinearRegression().fit(x, y), LinearRegression().fit(list(x), list(y))
    assert get_result(from_arrays).statistics == get_result(from_lists).statistics


@pytest.mark.parametrize(
    "form", [np.asfortranarray, np.array, pd.DataFrame, pl.DataFrame, pa.table]
)
def test_each_kind_of_table_is_summed_by_the_array(form, monkeypatch):
    *columns, y = np.random.default_rng(2).normal(size=(4, 1000))
    table = np.transpose(columns) if "array" in form.__name__ else dict(zip("abc", columns))
    expected = LinearRegression().fit(np.transpose(columns).tolist(), y.tolist()).standard_errors
    monkeypatch.delattr(accumulation, "gram")
    assert LinearRegression().fit(form(table), y).standard_errors == expected


def test_few_rows_fall_back_to_exact_arithmetic():
    x = np.random.default_rng(3).normal(size=(5000, 10))
    result = get_result(LinearRegression().fit(x[:, 1:], x[:, 0] + x[:, 1]))
    variables = result.design.evaluate_variables(result.read_samples(x[:, 1:]))
    products = row_products.create_array_products(result.design.features, variables)
    _, undecided = products.compute_quadratic_root(result.compute_inverse().to_list())
    assert len(undecided) < 100


@pytest.mark.parametrize(
    "terms", ["a + b", "poly(a, 5)", "a * b * g", "log(abs(a) + 1) + b:g + I(a > b)", "a + C(many)"]
)
def test_every_design_gives_the_bits_of_exact_arithmetic(terms, monkeypatch):
    def collect_results(data):
        model = fit(f"y ~ {terms}", data, weights="w" if "w" in data else None)
        weights = data.get("w")
        return [
            (model.parameters, model.standard_errors, model.aic),
            (list(model.predict(data)), model.confidence_intervals(data)),
            vars(model.diagnostics(data, weights=weights)),
            model.robust(data, kind="HC1", weights=weights).standard_errors,
        ]

    for rng in generators(1 if "many" in terms else 6):
        random = np.random.default_rng(rng.getrandbits(32))
        data = {name: generate_column(random, 700) for name in "ab"}
        data = {name: x / 2.0 ** np.frexp(float(abs(x).max()))[1] for name, x in data.items()}
        data["y"] = data["a"] + random.normal(size=700) * rng.choice([1, 1e-9])
        data |= {"g": random.choice(["u", "v"], 700), "many": (np.arange(700) % 66).astype(str)}
        if rng.random() < 0.5:
            data["w"] = np.exp(rng.choice([1, 30]) * random.random(700))
        lists = {name: x.tolist() if x.dtype.kind == "U" else list(x) for name, x in data.items()}
        try:
            from_arrays = collect_results(data)
        except UndeterminedError:  # as for the powers of a column with two values
            with pytest.raises(UndeterminedError):
                collect_results(lists)
            continue
        assert collect_results(lists) == from_arrays
        with monkeypatch.context() as patch:
            patch.setattr(row_products, "_MIN_KERNEL_ROWS", 10**9)
            assert collect_results(lists) == from_arrays


def test_ties_and_zeros_round_as_exact_numbers_do():
    """With the slope 1/3, many predictions lie halfway between two floats."""
    model = LinearRegression().fit([[0, 0], [3, 0], [0, 3]], [0, 1, 1])
    x = np.random.default_rng(6).uniform(1, 2, size=(600, 2)) * [1, 4]
    x[::7, 1] = -x[::7, 0]
    expected = [float((Fraction(a) + Fraction(b)) / 3) for a, b in x.tolist()]
    assert model.predict(x.tolist()) == list(model.predict(x)) == expected


def test_rules_and_folds_give_the_bits_of_lists():
    x, y, weights = np.random.default_rng(4).random((3, 600))
    weights[5] = 0
    for call in (
        lambda x, y, w: LinearRegression().fit(x, y, w).aic,
        lambda x, y, w: LinearRegression().fit(x, y, "1/x").prediction_intervals(x),
        lambda x, y, w: cross_validate(LinearRegression(), x, y, 2),
    ):
        assert call(x, y, weights) == call(x.tolist(), y.tolist(), weights.tolist())


def test_missing_value_in_long_array_names_its_row():
    x, y = np.random.default_rng(5).normal(size=(2, 600))
    gap = np.where(np.arange(600) == 300, np.nan, x)
    for values in gap, np.ma.masked_array(x, gap != gap), pl.Series(gap).fill_nan(None):
        with pytest.raises((DataError, TypeError), match="row 300"):
            LinearRegression().fit(values, y)


def test_numpy_is_not_loaded_for_lists():
    script = "import sys, regression as r; r.LinearRegression().fit(range(999), range(999)); "
    subprocess.run(
        [sys.executable, "-c", script + "assert 'numpy' not in sys.modules"], cwd=ROOT, check=True
    )
