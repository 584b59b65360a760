"""Type II tests depend on the terms of a model, and not on their coding."""

import numpy as np
import pytest

import regression
from tests.support import generators


def test_anova_table_states_sum_of_squares_type():
    data = {"a": [1, 2, 3, 4, 5, 6], "b": [1, 3, 2, 5, 4, 7], "y": [2, 5, 5, 9, 10, 13]}
    assert "type ii" in str(regression.fit("y ~ a + b", data).anova().summary()).lower()


@pytest.mark.parametrize("levels", ["ab", "ba"])
def test_anova_does_not_depend_on_level_names(levels):
    """The type II test of poly(x, 2) excludes x:g, which contains its monomial x."""
    data = {
        "x": [1, 2, 3, 4, 5, 6] * 2,
        "g": [levels[0]] * 6 + [levels[1]] * 6,
        "y": [1, 2, 4, 4, 5, 7, 3, 2, 3, 3, 2, 3],
    }
    test = regression.fit("y ~ poly(x, 2) + g + x:g", data).anova()["poly(x, 2)"]
    assert test.p_value == pytest.approx(0.0024, abs=1e-4)


@pytest.mark.parametrize(
    "terms", ["g + h - 1", "g:h + g:k", "poly(x, 2) * g - poly(x, 2):g + x:g + h", "x:g + x:h"]
)
def test_anova_is_invariant_under_relabeling(terms):
    for rng in generators(3):
        data = {name: [rng.choice("abc") for _ in range(120)] for name in "ghk"}
        data |= {name: [rng.random() for _ in range(120)] for name in "xy"}
        relabeled = {
            **data,
            **{name: [level.replace("a", "z") for level in data[name]] for name in "ghk"},
        }
        first, second = (regression.fit(f"y ~ {terms}", own).anova() for own in (data, relabeled))
        assert np.array(list(first.values())) == pytest.approx(np.array(list(second.values())))
