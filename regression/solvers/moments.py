"""All that a least-squares fit needs from its rows: exact sums of products.

Put a column of ones, the features and y side by side in a matrix Z. The moments are Z^T W Z, which
holds X^T X, X^T y and y^T y. They are integers, so that adding them in any order, in any chunks
and on any machines gives the same bits.

They are indexed by feature. A feature that some rows lack, such as the dummy of a level that first
occurs in a later chunk, was 0 in those rows.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from matrices.kernels import dot, multiply_vector
from regression.data.columns import Ratios
from regression.data.precision import Precision
from regression.design.design_matrix import check_sum_bits
from regression.design.terms import INTERCEPT, RESPONSE, Feature, Variable

type Point = tuple[float, float]  # a value of a variable, and the x at which it occurs


class Equations(NamedTuple):
    XtX: list[list[int]]
    Xty: list[int]
    yty: int

    def compute_residual_sum_of_squares(self, parameters: Ratios) -> int:
        """Return y^T y - 2 w^T X^T y + w^T X^T X w, times the square of the denominator of w."""
        w, denominator = parameters
        quadratic_form = dot(w, multiply_vector(self.XtX, w))
        return int(self.yty * denominator**2 - 2 * dot(w, self.Xty) * denominator + quadratic_form)


class Moments(NamedTuple):
    """Each feature times its scale is a column of integers, and ``sums`` are the moments of those.

    So the true sum for features i and j is ``sums[i][j] / (scale i * scale j * weight_scale)``.
    """

    sums: list[list[int]]
    scales: dict[Feature, int]  # in the order of the rows and columns of ``sums``
    weight_scale: int
    precisions: dict[Variable, Precision]  # of every variable that occurred
    extremes: dict[Variable, tuple[Point, Point]]  # of functions of one x, which may mark a peak

    def select_block(self, rows: Iterable[Feature], columns: Iterable[Feature]) -> list[list[int]]:
        indices = {feature: index for index, feature in enumerate(self.scales)}
        column_indices = [indices.get(feature, -1) for feature in columns]
        zeros = [0] * len(indices)
        padded_rows = ([*(self.sums[indices[f]] if f in indices else zeros), 0] for f in rows)
        return [list(map(row.__getitem__, column_indices)) for row in padded_rows]

    def list_scales(self, features: Iterable[Feature]) -> list[int]:
        return [self.scales.get(feature, 1) for feature in features]

    def get_equations(self, features: Sequence[Feature], y: Feature = RESPONSE) -> Equations:
        features = [*features, y]
        has_all_features = features == list(self.scales)
        *rows, (*Xty, yty) = (
            self.sums if has_all_features else self.select_block(features, features)
        )
        return Equations([row[:-1] for row in rows], Xty, yty)

    def get_product_sum(self, first: Feature, second: Feature) -> Fraction:
        """Return the weighted sum of the product of two features."""
        [[total]] = self.select_block([first], [second])
        scale = self.scales.get(first, 1) * self.scales.get(second, 1)
        return Fraction(total, scale * self.weight_scale)

    def compute_centered_sum_of_squares(self, feature: Feature) -> Fraction:
        """Return the weighted sum of squares of ``feature`` about its mean."""
        mean_part = self.get_product_sum(INTERCEPT, feature) ** 2 / self.total_weight
        return self.get_product_sum(feature, feature) - mean_part

    @property
    def total_weight(self) -> Fraction:
        return self.get_product_sum(INTERCEPT, INTERCEPT)

    def compute_residual_sum_of_squares(
        self, features: Sequence[Feature], parameters: Ratios
    ) -> Fraction:
        """Return the weighted sum of squared residuals of ``parameters`` in these rows."""
        numerators, denominator = parameters
        scales, y_scale = self.list_scales(features), self.scales[RESPONSE]
        common = math.lcm(*scales)
        w = [value * y_scale * (common // scale) for value, scale in zip(numerators, scales)]
        total = self.get_equations(features).compute_residual_sum_of_squares(
            (w, denominator * common)
        )
        return Fraction(total, (denominator * common * y_scale) ** 2 * self.weight_scale)

    def add(self, other: Moments, sign: int = 1) -> Moments:
        """Return the moments of both sets of rows or, for sign -1, of these without the others."""
        scales = {
            feature: math.lcm(self.scales.get(feature, 1), other.scales.get(feature, 1))
            for feature in self.scales | other.scales
        }
        weight_scale = math.lcm(self.weight_scale, other.weight_scale)
        check_sum_bits(2 * max(scales.values()).bit_length() + weight_scale.bit_length())
        left, right = self._rescale(scales, weight_scale), other._rescale(scales, weight_scale)
        precisions, extremes = dict(self.precisions), dict(self.extremes)
        for key, precision in other.precisions.items():
            precisions[key] = Precision._make(map(max, precision, precisions.get(key, precision)))
        for key, points in other.extremes.items():
            candidates = points + extremes.get(key, points)
            extremes[key] = min(candidates), max(candidates)
        sums = [[a + sign * b for a, b in zip(*rows)] for rows in zip(left, right)]
        return Moments(sums, scales, weight_scale, precisions, extremes)

    def _rescale(self, scales: dict[Feature, int], weight_scale: int) -> list[list[int]]:
        is_same_order = list(scales) == list(self.scales)
        sums = self.sums if is_same_order else self.select_block(scales, scales)
        if scales == self.scales and weight_scale == self.weight_scale:
            return sums
        factors = [scale // self.scales.get(feature, 1) for feature, scale in scales.items()]
        weight_factor = weight_scale // self.weight_scale
        return [
            [total * row_factor * column_factor for total, column_factor in zip(row, factors)]
            for row, row_factor in zip(sums, (factor * weight_factor for factor in factors))
        ]

    def select_features(self, features: Iterable[Feature]) -> Moments:
        scales = {f: self.scales.get(f, 1) for f in (INTERCEPT, *features, RESPONSE)}
        return self._replace(sums=self.select_block(scales, scales), scales=scales)

    def rename_columns(self, names: Mapping[str, str]) -> Moments:
        renamed_variables = {
            Variable("column", old): Variable("column", new) for old, new in names.items()
        }
        return self._replace(
            scales={
                tuple((renamed_variables.get(key, key), power) for key, power in feature): scale
                for feature, scale in self.scales.items()
            },
            precisions={
                renamed_variables.get(key, key): precision
                for key, precision in self.precisions.items()
            },
        )
