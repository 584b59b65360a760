"""The design of a linear model: its terms, and the columns of X that each of them adds.

A variable is a column of the frame, the values of a function, or the dummy of a level. It counts as
exact from there on. A feature is a product of powers of variables, and so is exact too. In floats,
a high power would cost most of the digits of a fit.

>>> list(Design([create_power_term("t", 3)], has_intercept=True).labels.values())
['intercept', 't', 't^2', 't^3']
"""

import copy
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple, Self

from regression.data.columns import Column
from regression.data.frame import ModelFrame

MAX_DEGREE = 50


class Variable(NamedTuple):
    """The key of one column of numbers. Model files store these three strings."""

    kind: str  # "column", "expression", "function", "level" or "response"
    name: str
    level: str = ""


type Feature = tuple[tuple[Variable, int], ...]  # its factors, each with its power
type Evaluator = Callable[[ModelFrame], Column]
type ProductSum = Callable[[Feature, Feature], Fraction]

RESPONSE_VARIABLE = Variable("response", "y")
RESPONSE: Feature = ((RESPONSE_VARIABLE, 1),)
INTERCEPT: Feature = ()  # the empty product, which is 1


class Term(NamedTuple):
    name: str
    labels: dict[Feature, str]  # the features that get a parameter, each with its name
    span: Collection[Feature]  # the features of the term alone, with a dummy for every level
    monomials: list[frozenset[tuple[Variable, int]]]  # its products, with a category as one factor


class Design:
    """``evaluators`` compute the variables that are not columns of the frame."""

    levels: Mapping[str, list[str]] = {}  # of each category, with the reference level first
    error_message = ""  # why these rows cannot be solved, even with a ridge

    def __init__(
        self,
        terms: list[Term],
        has_intercept: bool,
        evaluators: Mapping[Variable, Evaluator] | None = None,
    ) -> None:
        self.terms, self.has_intercept, self.evaluators = terms, has_intercept, evaluators or {}
        self.labels = {INTERCEPT: "intercept"} if has_intercept else {}
        for term in terms:
            self.labels |= term.labels
        self.features = list(self.labels)
        self.magnitudes: dict[Variable, float] = {}  # the largest of each column in an interaction
        self.variables = dict.fromkeys(key for feature in self.features for key, _ in feature)

    def evaluate_variables(self, frame: ModelFrame) -> dict[Variable, Column]:
        """Return the column of each variable. One that is left out is 0 in every row."""
        return {
            key: frame.columns[key.name] if key.kind == "column" else self.evaluators[key](frame)
            for key in self.variables
            if key.kind != "level"
        }

    def list_summed_features(self, variables: Collection[Variable]) -> Iterable[Feature]:
        """Return the features of ``variables`` that may get a parameter after the last chunk."""
        return filter(None, self.features)

    def select_features(self, features: Iterable[Feature]) -> Self:
        """Return a design with only these ``features``, to fit a submodel."""
        design = copy.copy(self)
        design.labels = {feature: self.labels.get(feature, "a level") for feature in features}
        design.features = list(design.labels)
        return design

    def require_contrasts(self) -> None:
        """Raise an error if a term has no column because a category has a single level."""

    def explain_singularity(self, row_count: int, get_product_sum: ProductSum) -> None:
        """Raise an error if there is a more specific cause than collinear columns."""

    def list_notes(self) -> list[str]:
        """Return sentences for a summary, on how to read the parameters."""
        return []

    def spans_feature(self, feature: Feature) -> bool:
        """Return whether some term can fit ``feature``."""
        return feature in self.labels


def create_power_term(name: str, degree: int) -> Term:
    variable = Variable("column", name)
    labels: dict[Feature, str] = {
        ((variable, power),): name if power == 1 else format_power(name, power)
        for power in range(1, degree + 1)
    }
    return Term(" + ".join(labels.values()), labels, list(labels), list(map(frozenset, labels)))


def format_power(base: str, power: int) -> str:
    """Return base^power, with brackets if ``base`` has an operator outside its own brackets.

    >>> format_power("x^0.5", 2), format_power("log(x^2)", 2), format_power("x", 1)
    ('(x^0.5)^2', 'log(x^2)^2', 'x')
    """
    if power == 1:
        return base
    operator_prefixes = (base[: match.start()] for match in re.finditer(r"\^| [-+*/] ", base))
    needs_brackets = any(prefix.count("(") == prefix.count(")") for prefix in operator_prefixes)
    return f"({base})^{power}" if needs_brackets else f"{base}^{power}"
