"""A saved model of every kind opens whole, in each format that had that kind."""

import json
from pathlib import Path

import pytest

import regression
from tests.regression.storage.fixture_models import (
    DATA,
    FUNCTIONS,
    collect_results,
    fit_format_3_models,
    fit_models,
)

FIXTURES = Path(__file__).parent / "fixtures"
RELEASED_MODELS = fit_models()
MODELS = RELEASED_MODELS | fit_format_3_models()


def assert_same_results(model, expected):
    """Linear results have the same bits, and iterative ones agree to 1e-10."""
    actual = collect_results(model)
    assert actual.keys() == expected.keys()
    for name, value in expected.items():
        is_float = isinstance(value[0] if value and isinstance(value, list) else value, float)
        is_exact = isinstance(model, regression.LinearModel) or not is_float
        assert actual[name] == (value if is_exact else pytest.approx(value, rel=1e-10)), name


@pytest.mark.parametrize(
    ("name", "version"), [*((name, 2) for name in RELEASED_MODELS), *((name, 3) for name in MODELS)]
)
def test_saved_model_reproduces_its_results(name, version, tmp_path):
    directory = FIXTURES / f"format_{version}"
    expected = json.loads((directory / "results.json").read_text())[name]
    model = regression.load(directory / f"{name}.json", functions=FUNCTIONS.get(name))
    model.save(tmp_path / "model.json")
    resaved = regression.load(tmp_path / "model.json", functions=FUNCTIONS.get(name))
    for candidate in model, resaved, MODELS[name]:
        assert_same_results(candidate, expected)


def test_format_2_logistic_model_has_diagnostics_but_cannot_be_compared():
    loaded = regression.load(FIXTURES / "format_2" / "logistic_formula.json")
    expected = MODELS["logistic_formula"]
    assert loaded.diagnostics(DATA).leverage == pytest.approx(expected.diagnostics(DATA).leverage)
    assert loaded.anova(DATA)["site"] == pytest.approx(expected.anova()["site"])
    with pytest.raises(regression.UndefinedError, match="fit it again"):
        regression.compare(regression.fit("outcome ~ site", DATA, logistic=True), loaded)
