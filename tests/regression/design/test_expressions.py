"""Arithmetic from text: what it means, and what it refuses."""

import math

import numpy as np
import pytest

from regression import FormulaError
from regression.data.vectors import FUNCTION_NAMES, Vector
from regression.design.derivatives import Dual, differentiate
from regression.design.expressions import Expression
from regression.design.parser import parse_syntax_tree


def evaluate_text(text, values, container=list):
    """Return the value, and the derivative by x."""
    bindings = {name: Dual(Vector(container([float(x)])), {}) for name, x in values.items()}
    bindings["x"].derivatives[0] = Vector([1.0])
    result = differentiate(Expression(parse_syntax_tree(text)), bindings)
    return result.values.to_list()[0], result.derivatives.get(0, Vector([0.0])).to_list()[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * x^2", 19),
        ("-x**2", -9),
        ("2^x^2", 512),
        ("x / 2 / 3 - -1", 1.5),
        ("cos(2 * pi * x)", 1),
        ("yield + Sepal.Length * `a ``b`` (c)` + `pi`", 1 + 2 * 5 + 7),
        ("I(007 + .5e1)", 12),
    ],
)
def test_expression_follows_operator_precedence(text, expected):
    values = {"x": 3, "yield": 1, "Sepal.Length": 2, "a `b` (c)": 5, "pi": 7}
    for spelling in text, Expression(parse_syntax_tree(text)).text:
        assert evaluate_text(spelling, values)[0] == expected


@pytest.mark.parametrize("container", [list, np.array])
@pytest.mark.parametrize("name", FUNCTION_NAMES)
def test_each_function_has_its_value_and_its_derivative(name, container):
    function = {"abs": abs, "ln": math.log}.get(name) or getattr(math, name)
    slope = (function(0.300001) ** 2 - function(0.299999) ** 2) / 2e-6
    actual = evaluate_text(f"{name}(x)^2", {"x": 0.3}, container)
    assert actual == pytest.approx((function(0.3) ** 2, slope))


@pytest.mark.parametrize(
    ("text", "problem", "place"),
    [
        ("a * exq(t)", "did you mean 'exp'", 4),
        ("a * (t + 1", "never closed", 4),
        ("a t", "operator is missing", 2),
        ("a + * t", r"unexpected '\*'", 4),
        ("a +", "expected a name", 3),
        ("2(t)", "to multiply", 1),
        ("log(t, 2)", "one argument", 0),
        ("log(*t)", "expected a name", 4),
        ("t[0]", r"unexpected '\['", 1),
        ("__import__(os)", "no function", 0),
        ("1e999", "limit", 0),
    ],
)
def test_error_marks_its_position(text, problem, place):
    with pytest.raises(FormulaError, match=problem) as caught:
        Expression(parse_syntax_tree(text))
    assert str(caught.value).splitlines()[-2:] == ["    " + text, " " * (4 + place) + "^"]


def test_expression_past_a_limit_is_refused():
    for text in ("(" * 40 + "x" + ")" * 40, "-" * 499 + "x", "x+" * 9000 + "x", "x" * 10**6):
        with pytest.raises(FormulaError, match="limit"):
            Expression(parse_syntax_tree(text))


@pytest.mark.parametrize("container", [list, np.array])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("log(x)", math.nan),
        ("log(x + 1)", math.nan),
        ("x^0.5", math.nan),
        ("1 / (x + 1)", math.nan),
        ("9^9^9^9", math.inf),
        ("sinh(1000 * x)", -math.inf),
        ("(1e200 * x)^3", -math.inf),
        ("1 / (1 + exp(-1000 * x))", 0),
    ],
)
def test_undefined_result_is_nan_and_overflow_is_infinite(text, expected, container):
    assert evaluate_text(text, {"x": -1}, container)[0] == pytest.approx(expected, nan_ok=True)
