"""F tests of terms. They need only the moments of a fit, and not its rows.

To test some columns, fit with and without them. If they have no effect, then

    F = (the drop in the residual sum of squares / their rank) / s^2

has an F distribution, where s^2 is the dispersion of the full model.
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

from regression.design.terms import INTERCEPT, Feature
from regression.inference.distributions import compute_f_tail
from regression.inference.linear_result import LinearResult
from regression.inference.parameters import require_residual_variance
from regression.inference.report import Reportable, Summary, create_report, format_p_value
from regression.inference.result import Result
from regression.solvers.rounding import round_fraction
from regression.solvers.subspaces import compute_residual_sum_of_squares, select_basis


class FTest(NamedTuple):
    """An F test of some columns.

    They explain the ``sum_of_squares`` with their ``degrees_of_freedom``, which gives the
    ``f_statistic`` and its ``p_value``.
    """

    sum_of_squares: float  # that the tested columns explain
    degrees_of_freedom: int
    f_statistic: float
    p_value: float


def run_f_test(explained_sum_of_squares: Fraction, rank: int, full_result: Result) -> FTest:
    # Rounding can make an exact 0 slightly negative.
    explained_sum_of_squares = max(explained_sum_of_squares, Fraction(0))
    statistic = explained_sum_of_squares / rank / require_residual_variance(full_result.dispersion)
    p_value = compute_f_tail(statistic, rank, full_result.residual_degrees_of_freedom)
    return FTest(round_fraction(explained_sum_of_squares), rank, round_fraction(statistic), p_value)


class TermTests[T](Reportable, Mapping[str, T]):
    """A mapping from the name of each term to its type II test.

    A term is added to all other terms but those that contain it. The models are defined by the span
    of their terms, with a dummy for every level, so that no test depends on a reference level.
    """

    def __init__(
        self,
        result: LinearResult,
        full_loss: Fraction,
        compute_loss: Callable[[list[Feature]], Fraction],
        run_test: Callable[[Fraction, int], T],
    ) -> None:
        """A loss is a residual sum of squares or a deviance. A test takes its drop, and a rank."""
        terms = [term for term in result.design.terms if term.labels]

        @cache
        def fit_terms(indices: frozenset[int]) -> tuple[Fraction, int]:
            """Return the loss and the rank."""
            if len(indices) == len(terms):
                return full_loss, len(result.parameter_names)
            features = [INTERCEPT] * result.design.has_intercept
            features += [feature for index in sorted(indices) for feature in terms[index].span]
            basis = list(dict.fromkeys(features))
            basis = select_basis(result.moments, basis) if result.design.levels else basis
            return compute_loss(basis), len(basis)

        self._tests = {}
        monomials = [term.monomials for term in terms]
        for index, term in enumerate(terms):
            included_indices = frozenset(
                other
                for other, other_monomials in enumerate(monomials)
                if other == index
                or not any(a < b for a in monomials[index] for b in other_monomials)
            )
            (loss, rank), (reduced_loss, reduced_rank) = map(
                fit_terms, [included_indices, included_indices - {index}]
            )
            if rank > reduced_rank:
                self._tests[term.name] = run_test(reduced_loss - loss, rank - reduced_rank)

    def __getitem__(self, name: str) -> T:
        return self._tests[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tests)

    def __len__(self) -> int:
        return len(self._tests)


class Anova(TermTests[FTest]):
    """The analysis of variance: a mapping from the name of each term to its type II F test."""

    def __init__(self, result: LinearResult) -> None:
        self.residual_degrees_of_freedom = result.residual_degrees_of_freedom
        self.residual_sum_of_squares = round_fraction(result.exact_residual_sum_of_squares)
        compute_loss = partial(compute_residual_sum_of_squares, result.moments)
        super().__init__(
            result,
            result.exact_residual_sum_of_squares,
            compute_loss,
            partial(run_f_test, full_result=result),
        )

    def summary(self) -> Summary:
        """Return the table of the tests."""
        table = [["", "sum of squares", "df", "F", "p"]]
        for name, (squares, rank, statistic, p) in self.items():
            table.append([name, f"{squares:.6g}", str(rank), f"{statistic:.6g}", format_p_value(p)])
        squares, count = self.residual_sum_of_squares, self.residual_degrees_of_freedom
        table.append(["residual", f"{squares:.6g}", str(count), "", ""])
        return create_report(["Analysis of variance, with type II sums of squares:"], table, [])
