"""Treatment contrasts: from the terms of a formula to the columns of X.

A category has a dummy for each level, which is 1 in the rows of that level. The dummies add up to
1, so the reference level gets none where the model can already fit their sum.

>>> from regression.design.formula_spec import FormulaSpec
>>> def list_labels(text):
...     spec = FormulaSpec(text)
...     return list(FormulaDesign(spec.formula, spec.keys, {"g": list("abc")}).labels.values())
>>> list_labels("y ~ x * g")
['intercept', 'x', 'g[b]', 'g[c]', 'x:g[b]', 'x:g[c]']
>>> list_labels("y ~ x:g")
['intercept', 'x:g[a]', 'x:g[b]', 'x:g[c]']
"""

import math
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import combinations, product

from regression.data.arrays import create_dummy_arrays
from regression.data.columns import Column, Values
from regression.data.frame import MAX_COLUMNS, ModelFrame
from regression.data.levels import find_spellings
from regression.data.names import quote_name
from regression.design.expressions import Expression
from regression.design.formula import Factor, Formula, Interaction, format_term
from regression.design.parser import parse_syntax_tree
from regression.design.terms import Design, Feature, ProductSum, Term, Variable, format_power
from regression.design.transforms import evaluate_transform
from regression.errors import DataError, UndeterminedError

# A product of variables with their powers. A category maps to whether it keeps its reference level.
type Block = dict[tuple[Variable, int], bool]


class FormulaDesign(Design):
    """``keys`` has the key in the frame of each factor, and ``levels`` those of each category.

    A comparison is a category with the levels False and True.
    """

    levels: dict[str, list[str]]

    def __init__(
        self, formula: Formula, keys: Mapping[Factor, str], levels: Mapping[str, list[str]]
    ) -> None:
        self.formula, self.levels = formula, {}
        self._comparisons = {f.name for f in keys if f.kind == "comparison"}
        self._variables = {}
        for factor, key in keys.items():
            if factor.kind == "comparison":
                self.levels[key] = ["False", "True"]
            elif key in levels and not factor.is_computed:
                self.levels[key] = levels[key]
                if factor.kind == "column":
                    _require_distinct_levels(key, levels[key])
                elif (reference := formula.references.get(factor.name)) is not None:
                    self._set_reference(key, reference)
            for column, level, _ in (
                formula.expressions[key].level_tests if factor.is_computed else ()
            ):
                self._require_level(column, level, levels.get(column, [level]))
            is_category = key in self.levels and factor.kind != "expression"
            self._variables[factor] = Variable("level" if is_category else factor.kind, key)
        self._blocks = self._choose_blocks()
        terms, previous_features = [], set[Feature]()
        for term, blocks in self._blocks.items():
            labels = {
                f: label for f, label in self._expand_blocks(blocks) if f not in previous_features
            }
            monomials = [
                m for m in self._list_monomials(term) if any(b.keys() == set(m) for b in blocks)
            ]
            span = dict(
                self._expand_blocks(dict.fromkeys(monomial, True) for monomial in monomials)
            )
            terms.append(Term(format_term(term), labels, span, list(map(frozenset, monomials))))
            previous_features.update(labels)
        evaluators = {
            key: partial(evaluate_transform, formula.expressions[key.name])
            for key in self._variables.values()
            if key.kind == "expression"
        }
        super().__init__(terms, formula.has_intercept, evaluators)
        self.variables = dict.fromkeys(self._variables.values())

    def _set_reference(self, key: str, reference: str) -> None:
        levels = self.levels[key]
        if reference not in levels and len(spellings := find_spellings(reference, levels)) == 1:
            [reference] = spellings
        self._require_level(key, reference, levels)
        self.levels[key] = sorted(levels, key=lambda level: level != reference)

    def _require_level(self, name: str, level: str, levels: list[str]) -> None:
        """Defer the error for a missing ``level`` until the solve: a later chunk may have it."""
        if level not in levels:
            self.error_message = (
                f"the formula names the level {level!r:.60}, which is in no row of {name}. "
                f"Its levels are {', '.join(map(repr, levels)):.300}"
            )

    def _list_monomials(self, term: Interaction) -> Iterator[Feature]:
        """poly(x, 2):g has the monomials x:g and x^2:g."""
        return product(*([(self._variables[f], power) for power in f.powers] for f in term))

    def _choose_blocks(self) -> dict[Interaction, list[Block]]:
        """Return blocks for each term, such that no block spans what an earlier one does.

        The dummies of a:b span four subspaces: a constant, the contrasts of a, those of b, and the
        products of both. A term takes those that no earlier term has taken.
        """
        spanned_subspaces = (
            {frozenset[tuple[Variable, int]]()} if self.formula.has_intercept else set()
        )
        blocks_by_term: dict[Interaction, list[Block]] = {term: [] for term in self.formula.terms}
        column_count = 0
        for term in blocks_by_term:
            for monomial in self._list_monomials(term):
                categories, blocks = [f for f in monomial if f[0].kind == "level"], []
                for size in range(len(categories) + 1):
                    for subset in combinations(categories, size):
                        factors = [f for f in monomial if f in subset or f not in categories]
                        if frozenset(factors) not in spanned_subspaces:
                            spanned_subspaces.add(frozenset(factors))
                            blocks.append(dict.fromkeys(factors, False))
                for block in _merge_blocks(blocks):
                    blocks_by_term[term].append(block)
                    column_count += math.prod(len(self.levels.get(v.name, "1")) for v, _ in block)
                if column_count > MAX_COLUMNS:
                    raise DataError(
                        f"with the term {format_term(term)}, the formula exceeds the limit of "
                        f"{MAX_COLUMNS:,} columns"
                    )
        return blocks_by_term

    def _expand_blocks(
        self, blocks: Iterable[Block], present_dummies: Collection[Variable] | None = None
    ) -> Iterator[tuple[Feature, str]]:
        """Yield features and labels. Any ``present_dummies`` are used, reference or not."""
        for block in blocks:
            factor_choices = []
            for (variable, power), keeps_reference in block.items():
                if variable.kind != "level":
                    factor_choices.append([(variable, power, format_power(variable.name, power))])
                    continue
                dummies = [variable._replace(level=level) for level in self.levels[variable.name]]
                if present_dummies is not None:
                    dummies = [dummy for dummy in dummies if dummy in present_dummies]
                elif not keeps_reference:
                    del dummies[0]
                factor_choices.append(
                    [(dummy, 1, f"{dummy.name}[{dummy.level}]") for dummy in dummies]
                )
            for factors in product(*factor_choices):
                powers: Counter[Variable] = Counter()
                for variable, power, _ in factors:
                    powers[variable] += power
                yield tuple(sorted(powers.items())), ":".join(label for *_, label in factors)

    def evaluate_variables(self, frame: ModelFrame) -> dict[Variable, Column]:
        columns = super().evaluate_variables(frame)
        for name in self.levels:
            if name in self._comparisons:
                flags = evaluate_transform(self.formula.expressions[name], frame).values
                values: Values = [str(bool(flag)) for flag in flags]
            else:
                values = frame.columns[name].values
            levels = self.levels[name] if name in self._comparisons else list(dict.fromkeys(values))
            dummies: Iterable[Values] = (
                [1 if value == level else 0 for value in values] for level in levels
            )
            if frame.has_arrays:
                dummies = create_dummy_arrays(values, levels)
            for level, dummy in zip(levels, dummies):
                columns[Variable("level", name, level)] = Column(dummy, {int})
        return columns

    def list_summed_features(self, variables: Collection[Variable]) -> Iterable[Feature]:
        """The reference level is summed too, because a later row may bring another one."""
        blocks = (block for blocks_of_term in self._blocks.values() for block in blocks_of_term)
        return dict.fromkeys(feature for feature, _ in self._expand_blocks(blocks, variables))

    def spans_feature(self, feature: Feature) -> bool:
        """C(x) can fit any function of x."""
        for term in self.formula.terms:
            grouping_names = {f.name for f in term if self._variables[f].kind == "level"}
            remaining_factors = tuple(
                f for f in feature if not grouping_names.issuperset(_list_columns(f[0]))
            )
            numeric = tuple(f for f in term if self._variables[f].kind != "level")
            blocks = [dict.fromkeys(monomial, False) for monomial in self._list_monomials(numeric)]
            if remaining_factors in dict(self._expand_blocks(blocks)):
                return True
        return False

    def list_notes(self) -> list[str]:
        notes = [
            f"The levels of {name} are compared with {first}."
            for name, (first, *others) in self.levels.items()
            if others
            and name not in self._comparisons
            and not any((Variable("level", name, first), 1) in f for f in self.features)
        ]
        if any(len(factor.powers) > 1 for factor in self._variables):
            notes.append("poly() gives raw powers, not orthogonal polynomials.")
        if (response := self.formula.response).kind == "expression":
            columns = " or ".join(self.formula.list_columns([response]))
            notes.append(f"Predictions are of {response.name}, not of {columns}.")
        return notes

    def require_contrasts(self) -> None:
        for term, blocks in self._blocks.items():
            for (variable, _), keeps_reference in (item for b in blocks for item in b.items()):
                if len(levels := self.levels.get(variable.name, [])) == 1 and not keeps_reference:
                    raise UndeterminedError(
                        f"{variable.name} is {levels[0]!r:.60} in every row, so the term "
                        f"{format_term(term)} has no contrast; leave it out of the formula"
                    )

    def explain_singularity(self, row_count: int, get_product_sum: ProductSum) -> None:
        for name, levels in self.levels.items():
            if len(levels) > 0.75 * row_count and len(self.features) > row_count:
                raise UndeterminedError(
                    f"{name} has {len(levels)} levels in {row_count} rows, which are too few to "
                    "fit. If it only identifies the rows, leave it out of the formula"
                )
        dummies = {
            Variable("level", n, level) for n, levels in self.levels.items() for level in levels
        }
        features = dict.fromkeys(self.list_summed_features(dummies))
        for feature in features:
            cell = tuple(factor for factor in feature if factor[0].kind == "level")
            condition = " and ".join(f"{key.name} = {key.level!r:.60}" for key, _ in cell)
            squares = get_product_sum(feature, feature)
            if cell and not (get_product_sum(cell, cell) if cell in features else squares):
                condition += "" if cell in features else " with a value other than 0"
                raise UndeterminedError(
                    f"no row has {condition}, so that cell cannot be fitted. "
                    "Leave out the term, or merge some levels"
                )
            # Equality in the Cauchy-Schwarz inequality means that the feature is constant.
            is_constant = (
                get_product_sum(cell, feature) ** 2 == get_product_sum(cell, cell) * squares
            )
            if cell in features and feature != cell and is_constant:
                numeric = " * ".join(key.name for key, _ in feature if key.kind != "level")
                raise UndeterminedError(
                    f"{numeric} has a single value where {condition}, so it has no slope there. "
                    "Leave out the interaction, or those rows"
                )


def _merge_blocks(blocks: list[Block]) -> list[Block]:
    """Merge each block into the first later one with an extra category, which keeps all levels."""
    remaining_blocks = []
    for index, smaller_block in enumerate(blocks):
        for larger_block in blocks[index + 1 :]:
            if (
                len(larger_block) == len(smaller_block) + 1
                and smaller_block.items() <= larger_block.items()
            ):
                [extra] = larger_block.keys() - smaller_block.keys()
                larger_block[extra] = True
                break
        else:
            remaining_blocks.append(smaller_block)
    return remaining_blocks


def _list_columns(variable: Variable) -> Iterable[str]:
    if variable.kind != "expression" and not variable.name.startswith("I("):  # a comparison
        return [variable.name]
    return Expression(parse_syntax_tree(variable.name), allows_comparisons=True).names


def _require_distinct_levels(name: str, levels: list[str]) -> None:
    """Male and male may be one level that was typed in two ways, or two, as AA and Aa are."""
    first_spellings: dict[str, str] = {}
    for level in levels:
        printable_characters = filter(
            str.isprintable, unicodedata.normalize("NFKC", level).casefold()
        )
        key = "".join("".join(printable_characters).split()).rstrip(".")
        if (other := first_spellings.setdefault(key, level)) != level:
            raise DataError(
                f"the column {name!r} has both {other!r:.60} and {level!r:.60}. If they are one "
                f"level, use one spelling. If they are two, write C({quote_name(name)})"
            )
