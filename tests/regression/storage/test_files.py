"""Saved models: they come back whole, and damage is refused."""

import copy
import json
import math
import os
from datetime import date
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm

from matrices import MatrixError
from regression import (
    BasisRegression,
    LinearRegression,
    ModelFileError,
    PolynomialRegression,
    load,
)
from regression.storage.document import compute_checksum
from tests.regression.support import FIXTURES
from tests.support import generators

FORMAT_1 = FIXTURES / "format_1" / "linear.json"
FORMAT_2 = FIXTURES / "format_2" / "basis_rule.json"
FORMAT_3 = FIXTURES / "format_3" / "basis.json"
FUNCTIONS = [math.log, math.sqrt]
X, Y = [1.5, 2.5, 4.0, 7.0, 9.0], [1.0, 3.1, 2.2, 3.3, 5.4]


@pytest.mark.parametrize(
    "make",
    [
        LinearRegression,
        lambda: PolynomialRegression(2, fit_intercept=False),
        lambda: BasisRegression([math.log]),
    ],
)
def test_a_loaded_model_is_the_same_and_goes_on_fitting(make, tmp_path):
    model = make().fit({"dose": X}, {"signal": Y}, [1, 2, 0.3, 1, Fraction(1, 3)])
    model.save(tmp_path / "model.json")
    loaded = load(
        tmp_path / "model.json", functions=[math.log] if type(model) is BasisRegression else None
    )
    for _ in range(2):
        assert (loaded.summary(), loaded.prediction_interval(3, weight=2), loaded.x_range) == (
            model.summary(),
            model.prediction_interval(3, weight=2),
            model.x_range,
        )
        model.partial_fit([11], [6], [1])
        loaded.partial_fit([11], [6], [1])


def test_ridge_and_undetermined_models_are_saved_too(tmp_path):
    LinearRegression(ridge=0.1).partial_fit([1], [2]).save(tmp_path / "model.json")
    assert load(tmp_path / "model.json").ridge == 0.1


def test_basis_functions_must_be_given_again(tmp_path):
    BasisRegression([math.log]).fit(X, Y).save(tmp_path / "model.json")
    for functions, words in ((None, "needs functions"), ([math.sqrt], "not the functions")):
        with pytest.raises(ModelFileError, match=words):
            load(tmp_path / "model.json", functions=functions)


def test_format_1_still_opens():
    model = load(FORMAT_1)  # x = 1 to 5 and y = 1, 3, 2, 3, 5
    assert (model.parameters, model.rows, model.x_range) == ([0.4, 0.8], 5, {"dose": (1, 5)})
    assert model.standard_errors == pytest.approx([0.88**0.5, 0.08**0.5])


@pytest.mark.parametrize(
    ("name", "design", "weights", "new_weight", "labels"),
    [
        ("1/polynomial", lambda x: [x, x * x], [0.1] * 5, 0.1, ["day", "day^2"]),
        ("1/basis", lambda x: [1, math.log(x), x**0.5], [1, 2, 0.3, 1, 5], 2, ["ln", "root"]),
        (
            "2/basis_rule",
            lambda x: [1, math.log(x), x**0.5],
            [x**-2 for x in X],
            1 / 9,
            ["log", "sqrt"],
        ),
    ],
)
def test_saved_files_open_whole(name, design, weights, new_weight, labels, tmp_path):
    functions = None if "polynomial" in name else FUNCTIONS
    model = load(FIXTURES / f"format_{name}.json", functions=functions)
    peer = sm.WLS(Y, np.array(list(map(design, X))), weights).fit()
    expected = peer.get_prediction([design(3)], weights=new_weight).conf_int(obs=True)[0]
    for _ in range(2):  # and again, after saving it in the newest format
        assert model.parameter_names[-2:] == labels
        assert [*model.parameters, *model.standard_errors, model.aic] == pytest.approx(
            [*peer.params, *peer.bse, peer.aic], rel=1e-9
        )
        assert model.needs_weight == (name == "1/basis")
        weight = new_weight if model.needs_weight else None
        x = date(1970, 1, 4) if model.date_columns else 3
        assert model.prediction_interval(x, weight=weight) == pytest.approx(expected, rel=1e-9)
        assert model.date_columns == (["day"] if "polynomial" in name else [])
        assert copy.copy(model).partial_fit([x], [2], model.weight_rule or [1]).rows == 6
        model.save(tmp_path / "model.json")
        model = load(tmp_path / "model.json", functions=functions)


def test_other_json_layouts_open(tmp_path):
    text = json.dumps(json.loads(FORMAT_1.read_text()), sort_keys=True).replace(".0]", "]")
    (tmp_path / "model.json").write_text(text, encoding="utf-8-sig")
    assert load(tmp_path / "model.json").parameters == [0.4, 0.8]


def test_a_failed_save_leaves_the_earlier_file(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError("disk full")

    path = tmp_path / "model.json"
    path.write_text("earlier")
    path.chmod(0o600)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="disk full"):
        patch.setattr(os, "fsync", fail)
        load(FORMAT_1).save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
    load(FORMAT_1).save(path)
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: text[:200], "not valid JSON"),
        (lambda text: "[" * 100_000, "not valid JSON"),
        (lambda text: "[]", "not a plainmatrix model"),
        (lambda text: text.replace('"version": 1', '"version": 4'), "version 4, newer"),
        (lambda text: text.replace('"0x37"', '"0x38"'), "checksum"),
    ],
)
def test_damage_is_named(change, words, tmp_path):
    (tmp_path / "model.json").write_text(change(FORMAT_1.read_text()))
    with pytest.raises(ModelFileError, match=words):
        load(tmp_path / "model.json")


@pytest.mark.parametrize("source", [FORMAT_1, FORMAT_2, FORMAT_3], ids=["1", "2", "3"])
def test_a_forged_file_raises_only_our_errors(source, tmp_path):
    junk = [
        None,
        True,
        -1,
        0,
        3,
        10**6,
        10**30,
        1e308,
        math.nan,
        "",
        "0x0",
        "-0x5",
        "0x1",
        "0x" + "f" * 300,
        "polynomial",
        "basis",
        [],
        [[]],
        ["0x1"],
        {},
    ]
    outcomes = set()
    for rng in generators(500):
        document = json.loads(source.read_text())
        holder, key = document, rng.choice([*document, *["moments"] * 10, *list(document)[-5:] * 2])
        while isinstance(holder[key], (list, dict)) and holder[key] and rng.random() < 0.85:
            holder = holder[key]
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = rng.choice(junk)
        document["checksum"] = compute_checksum(document)
        (tmp_path / "model.json").write_text(json.dumps(document))
        try:
            model = load(
                tmp_path / "model.json", functions=None if source == FORMAT_1 else FUNCTIONS
            )
            model.summary(), model.prediction_interval(2), model.partial_fit([1], [1])
            outcomes.add("opened")
        except MatrixError:
            outcomes.add("refused")
    assert outcomes == {"opened", "refused"}
