"""Objects that an earlier release pickled load with their values and entry types."""

import base64
import json
import pickle
from decimal import Decimal
from pathlib import Path

import pytest

from matrices import Matrix
from matrices.distributions import Gaussian
from matrices.tensors import Tensor
from tests.matrices.builders import make_float32_matrix

PICKLES = json.loads(Path(__file__).with_name("released_pickles.json").read_text())
EXACT, ROUNDED = Matrix([[2, 1], [1, 3]]), Matrix([[2.5, 1.0], [1.0, 3.0]])


def load_pickle(name):
    return pickle.loads(base64.b64decode(PICKLES[name]))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("fractions", Matrix.parse("1 1/3 | 2; 0.1 2 | 5")),
        ("decimals", EXACT.map(Decimal)),
        ("surds", Matrix.parse("sqrt(2) i; 1 (1+sqrt(5))/2")),
        ("modular", EXACT.mod(7)),
        ("parameter", Matrix.parse("k 1/(k+1); 2 k^2", parameter="k")),
        ("float32", make_float32_matrix([[0.1, 0.2], [0.3, 0.6]])),
        ("tensor", Tensor([[1, 2], [3, 4]], ("row", "column"))),
    ],
)
def test_stored_object_equals_a_new_one(name, expected):
    actual = load_pickle(name)
    assert (actual, actual + actual, str(actual)) == (expected, expected + expected, str(expected))


def test_stored_factorizations_still_solve():
    for name in "lu", "qr":
        assert load_pickle(name).solve([3.5, 4.0]).is_close(Matrix.column([1.0, 1.0]))
    u, values, vt = load_pickle("svd")
    assert (u @ Matrix.from_diagonal(values) @ vt).is_close(ROUNDED)


def test_stored_distribution_has_its_density():
    assert load_pickle("gaussian").probability(0) == Gaussian(1, 4).probability(0)


@pytest.mark.parametrize("name", PICKLES)
def test_stored_object_can_be_stored_again(name):
    value = load_pickle(name)
    assert repr(pickle.loads(pickle.dumps(value))) == repr(value)
