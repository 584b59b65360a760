"""Collinear columns: exactly, or to within the rounding of the input.

Columns such as a, b and their sum in floats differ from collinear ones only by rounding. If each
variable has the relative error e, that alone adds a matrix N to X^T X. The trace of
(X^T X)^-1 N reaches 1 when, in some direction, X consists only of this noise.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from matrices.kernels import dot
from regression.data.names import join_names
from regression.data.precision import Precision
from regression.design.terms import INTERCEPT, Design, Feature, Variable
from regression.errors import UndeterminedError
from regression.solvers.moments import Moments
from regression.solvers.rounding import require_consistent_sums
from regression.solvers.wide_systems import RawSolution

_PRIME = 2**61 - 31
_CONDITION_MARGIN_BITS = 20  # by which an estimate of the condition number may be too low


class NoiseSource(NamedTuple):
    """The rounding of one variable."""

    relative_error: float
    powers: list[tuple[int, int]]  # the index of each feature that has it, and its power there

    def multiply_noise(self, XtX: list[list[int]], matrix: Sequence[Sequence[int]]) -> Fraction:
        """Return the trace of ``matrix`` N. A power k multiplies a relative error by k."""
        pairs = ((i, j, a * b) for i, a in self.powers for j, b in self.powers)
        total = sum(matrix[i][j] * factor * XtX[i][j] for i, j, factor in pairs)
        return Fraction(self.relative_error) ** 2 * total


def list_noise_sources(
    features: Iterable[Feature], precisions: Mapping[Variable, Precision]
) -> list[NoiseSource]:
    powers: dict[Variable, list[tuple[int, int]]] = {}
    for index, feature in enumerate(features):
        for variable, power in feature:
            powers.setdefault(variable, []).append((index, power))
    errors = (precisions[variable].relative_error for variable in powers)
    return [NoiseSource(error, pairs) for error, pairs in zip(errors, powers.values()) if error]


def reject_noise_features(design: Design, moments: Moments) -> None:
    """Raise an error for a feature that is no larger than the rounding error of a factor."""
    precisions, names = moments.precisions, []
    magnitudes = design.magnitudes | {key: p.magnitude for key, p in precisions.items() if p.error}
    for feature, label in design.labels.items():
        relative_error = max(
            (precisions[key].relative_error * bool(precisions[key].error) for key, _ in feature),
            default=0,
        )
        is_noise = relative_error >= 1
        if relative_error and len(feature) > 1:  # the other factors may select the noisy rows
            bound = math.prod(Fraction(magnitudes.get(key, 1)) ** power for key, power in feature)
            mean_square = moments.get_product_sum(feature, feature) / moments.total_weight
            is_noise = 0 < mean_square <= (Fraction(relative_error) * bound) ** 2
        if is_noise:
            names.append(repr(label))
    if names:
        raise UndeterminedError(
            f"{join_names(names)} must be left out: at every row, the value is 0 to within "
            "the rounding of the input, as sin(pi * t) is at integer t"
        )


def check_rounding(
    labels: Mapping[Feature, str],
    precisions: Mapping[Variable, Precision],
    XtX: list[list[int]],
    solution: RawSolution,
) -> None:
    """Raise an error if a combination of columns is only rounding error."""
    sources = list_noise_sources(labels, precisions)
    total = sum((error * power) ** 2 for error, powers in sources for _, power in powers)
    if not sources or (
        total and math.log2(total) + solution.condition_bits < -_CONDITION_MARGIN_BITS
    ):
        return
    matrix, denominator = solution.get_inverse()
    inverse = matrix.to_list()
    traces = [source.multiply_noise(XtX, inverse) for source in sources]
    if sum(traces) >= denominator:
        # The row of the inverse for the noisiest column has the coefficients of the dependency.
        noisiest_index, _ = sources[traces.index(max(traces))].powers[-1]
        contributions = [value**2 * XtX[i][i] for i, value in enumerate(inverse[noisiest_index])]
        threshold = max(contributions) // 10**10
        indices = [
            index for index, contribution in enumerate(contributions) if contribution > threshold
        ]
        raise create_collinearity_error(labels, indices, ", to within the rounding of the input")


def find_dependencies(XtX: list[list[int]]) -> Iterator[list[int]]:
    """For each column that is a combination of earlier ones, yield their indices and then its own.

    This is the factorization L D L^T, in which such a column has the pivot 0. Only zeros matter,
    so it runs modulo a large prime, which keeps its numbers short.

    >>> from matrices import Matrix
    >>> X = Matrix([[1, 5, 2], [2, 0, 4], [3, 1, 6]])
    >>> list(find_dependencies((X.T @ X).to_list()))
    [[0, 2]]
    """
    basis: list[int] = []
    lower: list[list[int]] = []
    pivot_inverses: list[int] = []
    for index, row in enumerate(XtX):
        reduced_row: list[int] = []
        for basis_index, multipliers in zip(basis, lower):  # forward substitution
            reduced_row.append((row[basis_index] - dot(multipliers, reduced_row)) % _PRIME)
        new_row = [entry * inverse % _PRIME for entry, inverse in zip(reduced_row, pivot_inverses)]
        if pivot := (row[index] - dot(new_row, reduced_row)) % _PRIME:
            basis.append(index)
            lower.append(new_row)
            pivot_inverses.append(pow(pivot, -1, _PRIME))
            continue
        for k in reversed(range(len(basis))):  # back substitution gives the combination
            new_row[k] %= _PRIME
            new_row[:k] = [a - new_row[k] * b for a, b in zip(new_row, lower[k])]
        yield [basis_index for basis_index, coefficient in zip(basis, new_row) if coefficient] + [
            index
        ]


def create_collinearity_error(
    labels: Mapping[Feature, str], indices: list[int], qualifier: str = ""
) -> UndeterminedError:
    """Return the error for a dependency among the features at ``indices``."""
    features = list(labels)
    collinear_features = [features[index] for index in indices if features[index] != INTERCEPT]
    require_consistent_sums(bool(collinear_features))
    names = [repr(labels[feature]) for feature in collinear_features]
    variables = {variable for feature in collinear_features for variable, _ in feature}
    powers = [power for feature in collinear_features for _, power in feature]
    if len(variables) == 1 and max(powers) > 1 and len(indices) > 1:
        [variable] = variables
        degree = max(power for feature in features for key, power in feature if key == variable)
        return UndeterminedError(
            f"{variable.name!r} has too few distinct values for degree {degree}{qualifier}, "
            "so its powers are collinear; lower the degree"
        )
    if len(names) == 1:
        return UndeterminedError(
            f"{names[0]} is constant{qualifier}, so its coefficient is not determined"
        )
    if len(collinear_features) < len(indices):
        names.insert(0, "the intercept")
    return UndeterminedError(
        f"{join_names(names)} are collinear{qualifier}, so their coefficients are not "
        "determined; drop one of them, or use ridge"
    )
