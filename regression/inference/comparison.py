"""The test of a model against a larger one, which must fit the same rows and contain it."""

from collections.abc import Iterable
from fractions import Fraction

from regression.data.levels import parse_level_number
from regression.design.terms import INTERCEPT, RESPONSE, Feature
from regression.errors import DataError, RegressionError, UndefinedError
from regression.inference.anova import FTest, run_f_test
from regression.inference.deviance import LikelihoodRatioTest, run_likelihood_ratio_test
from regression.inference.linear_result import LinearResult
from regression.inference.logistic_result import LogisticResult
from regression.inference.report import Reportable, Summary, create_report, format_p_value
from regression.inference.result import Result
from regression.solvers.moments import Moments
from regression.solvers.rounding import round_fraction

_ROUNDING_TOLERANCE = Fraction(1, 10**15)  # an iterative fit may have floats in place of Decimals
_LOSS_TOLERANCE = Fraction(1, 10**9)
_CURVE_NOTE = (
    "Nesting cannot be proved for a nonlinear curve. The test is approximate, and holds only if "
    "the smaller model is a special case of the larger."
)


class _Comparison(Reportable):
    _report: Summary

    def summary(self) -> Summary:
        """Return a table of both models, and the test."""
        return self._report


class FComparison(_Comparison, FTest):
    """The F test of two least-squares fits.

    It has ``sum_of_squares``, ``degrees_of_freedom``, ``f_statistic`` and ``p_value``.
    """


class LikelihoodRatioComparison(_Comparison, LikelihoodRatioTest):
    """The likelihood-ratio test of two logistic fits.

    It has ``chi_squared``, ``degrees_of_freedom`` and ``p_value``.
    """


def compare_results(
    smaller_result: Result, larger_result: Result
) -> FComparison | LikelihoodRatioComparison:
    if smaller_result.has_observation_error != larger_result.has_observation_error:
        raise RegressionError("a logistic fit can only be compared with another logistic fit")
    smaller_result.require_no_ridge()
    larger_result.require_no_ridge()
    _require_same_rows(smaller_result, larger_result)
    counts = len(smaller_result.parameter_names), len(larger_result.parameter_names)
    if (rank := counts[1] - counts[0]) <= 0:
        raise RegressionError("the second model must have more parameters than the first")
    _require_nested(smaller_result, larger_result)
    test: FComparison | LikelihoodRatioComparison
    if isinstance(smaller_result, LogisticResult) and isinstance(larger_result, LogisticResult):
        losses = [
            Fraction(result.likelihood.deviance) for result in (smaller_result, larger_result)
        ]
        test = LikelihoodRatioComparison(*run_likelihood_ratio_test(losses[0] - losses[1], rank))
        title, loss_name = "Likelihood-ratio test", "deviance"
        statistic_text = f"chi-squared: {test.chi_squared:.6g} on {rank}"
    else:
        losses = [
            smaller_result.exact_residual_sum_of_squares,
            larger_result.exact_residual_sum_of_squares,
        ]
        test = FComparison(*run_f_test(losses[0] - losses[1], rank, larger_result))
        title, loss_name = "F test", "residual sum of squares"
        statistic_text = (
            f"F: {test.f_statistic:.6g} on {rank} and {larger_result.residual_degrees_of_freedom}"
        )
    # A deviance has no unit, so it also gets an absolute tolerance.
    loss_scale = losses[0] if smaller_result.has_observation_error else losses[0] + 1
    if losses[1] - losses[0] > _LOSS_TOLERANCE * loss_scale:
        raise UndefinedError(
            f"the larger model has the larger {loss_name}. So it does not contain the smaller one "
            "or, for a curve, it ended at a local minimum: start it at the smaller fit"
        )
    table = [["", "parameters", loss_name]]
    for name, count, loss in zip(("smaller", "larger"), counts, losses):
        table.append([name, str(count), f"{round_fraction(loss):.6g}"])
    notes = [f"{statistic_text} degrees of freedom, p: {format_p_value(test.p_value)}"]
    if not (isinstance(smaller_result, LinearResult) and isinstance(larger_result, LinearResult)):
        notes.append(_CURVE_NOTE)
    test._report = create_report([f"{title} of nested models:"], table, notes)
    return test


def _require_same_rows(first: Result, second: Result) -> None:
    if first.schema.row_count != second.schema.row_count:
        raise DataError(
            f"the models fit {first.schema.row_count:,} and {second.schema.row_count:,} rows, "
            "but must fit the same ones. Leave out the rows with a missing value before both fits"
        )
    if not all(_are_same_columns(first, f, second, f) for f in (INTERCEPT, RESPONSE)):
        raise DataError("the models must fit the same rows, with the same y and the same weights")


def _require_nested(smaller_result: Result, larger_result: Result) -> None:
    """Each column of the smaller model is in the larger, or is a function of a category there."""
    if not (isinstance(smaller_result, LinearResult) and isinstance(larger_result, LinearResult)):
        features = _get_moments(larger_result).scales
        for feature in _get_moments(smaller_result).scales:
            if feature in features and not _has_column(
                larger_result, smaller_result, feature, features
            ):
                raise _create_changed_column_error(feature[0][0].name)
        return
    for feature, label in smaller_result.design.labels.items():
        if _has_column(larger_result, smaller_result, feature, larger_result.design.features):
            continue
        is_shared = feature in _get_moments(larger_result).scales
        if is_shared and not _are_same_columns(smaller_result, feature, larger_result, feature):
            raise _create_changed_column_error(label)
        is_spanned = (
            larger_result.design.spans_feature(feature) if feature else larger_result.has_constant
        )
        if not is_spanned:
            raise RegressionError(
                f"the models are not nested term by term: the larger lacks {label!r}. If its "
                "columns do add up to that one, write it with that term in place of one of them"
            )
        _require_same_levels(smaller_result, larger_result, feature, label)


def _require_same_levels(
    smaller_result: Result, larger_result: LinearResult, feature: Feature, label: str
) -> None:
    """For a power of x against C(x), the sums of the levels must add up to that of the power."""
    if len(feature) != 1 or feature[0][0].kind != "column":
        return
    [((_, name, _), power)], moments = feature, _get_moments(larger_result)
    dummies = {
        f: parse_level_number(f[0][0].level)
        for f in moments.scales
        if len(f) == 1 and f[0][0][:2] == ("level", name)
    }
    if dummies and None not in dummies.values():
        parts = [
            Fraction(x or 0) ** power * moments.get_product_sum(f, RESPONSE)
            for f, x in dummies.items()
        ]
        difference = sum(parts) - _get_moments(smaller_result).get_product_sum(feature, RESPONSE)
        if (
            abs(difference) > sum(map(abs, parts)) * power / 10**6
        ):  # the level of a float32 has 7 digits
            raise _create_changed_column_error(label)


def _create_changed_column_error(label: str) -> DataError:
    return DataError(
        f"{label!r} has other values in the larger model, so the models do not fit the same rows, "
        "or are not nested"
    )


def _has_column(
    result: Result, other: Result, feature: Feature, features: Iterable[Feature]
) -> bool:
    """Return whether the ``feature`` of ``other`` is among the ``features`` of ``result``."""
    ordered_features = sorted(features, key=feature.__ne__)
    return any(
        _are_same_columns(other, feature, result, candidate) for candidate in ordered_features
    )


def _are_same_columns(first: Result, feature: Feature, second: Result, other: Feature) -> bool:
    """Sums of products show that two columns are the same, whatever their names."""
    left, right = _get_moments(first).get_product_sum, _get_moments(second).get_product_sum
    tolerance = 0 if type(first) is type(second) is LinearResult else _ROUNDING_TOLERANCE
    return all(
        (left(feature, a) - right(other, b)) ** 2
        <= tolerance**2 * left(feature, feature) * left(a, a)
        for a, b in ((feature, other), (INTERCEPT, INTERCEPT), (RESPONSE, RESPONSE))
    )


def _get_moments(result: Result) -> Moments:
    if result.data_moments is None:
        raise UndefinedError(
            "this model comes from a file of format 2, which cannot show whether the rows are the "
            "same; fit it again"
        )
    return result.data_moments
