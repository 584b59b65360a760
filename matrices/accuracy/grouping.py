"""Grouping of computed eigenvalues into multiple eigenvalues.

Rounding splits an eigenvalue of multiplicity k into k values, as much as epsilon^(1/k) apart. Their
mean is still accurate. A group counts as one eigenvalue if it passes three tests.

1. The error discs of its members overlap. In a Hermitian matrix they also agree, as the rank does,
   on whether the eigenvalue is zero.
2. It is separated from the other eigenvalues. Otherwise its mean is as uncertain as its members.
3. The power sums of its offsets from the mean vanish, as they do for a perturbed (z - mean)^k. This
   is needed because the first-order disc of a defective eigenvalue can be arbitrarily large.

>>> group_eigenvalues([1.0, 2.0, 1.0 + 1e-15], [1e-15] * 3, 2.0, 1e-14)
[[0, 2], [1]]
"""

from itertools import combinations
from operator import mul

from matrices.protocols import Real, Rows, Scalar, Vector

_MIN_SEPARATION = 8  # in radii of the group


def group_eigenvalues(
    values: Vector,
    radii: list[Real],
    norm: Real,
    relative_error: Real,
    *,
    may_be_defective: bool = False,
) -> list[list[int]]:
    """Return the largest groups of indices. ``relative_error`` is that of the matrix."""
    distances = [[abs(value - other) for other in values] for value in values]

    def is_one_eigenvalue(group: list[int]) -> bool:
        # A perturbation that splits a Jordan block of size k is k times its first-order estimate.
        factor = len(group) if may_be_defective else 1
        if any(distances[i][j] > factor * (radii[i] + radii[j]) for i, j in combinations(group, 2)):
            return False
        may_be_zero = any(abs(values[index]) <= radii[index] for index in group)
        is_nonzero = any(abs(values[index]) > _MIN_SEPARATION * radii[index] for index in group)
        if may_be_zero and is_nonzero and not may_be_defective:
            return False
        mean = compute_mean([values[index] for index in group])
        offsets = [value - mean for value in values]
        radius = max(abs(offsets[index]) for index in group)
        if sum(abs(offset) <= _MIN_SEPARATION * radius for offset in offsets) > len(group):
            return False
        return not radius or has_vanishing_power_sums(
            [offsets[index] / (norm + abs(mean) + radius) for index in group], relative_error
        )

    groups, candidates = [], [list(range(len(values)))]
    while candidates:
        group = candidates.pop()
        if len(group) == 1 or is_one_eigenvalue(group):
            groups.append(sorted(group))
        else:
            candidates += split_at_widest_gap(group, distances)
    return sorted(groups)


def compute_mean(values: Vector) -> Scalar:
    mean: Scalar = (
        values[0]
        if values.count(values[0]) == len(values)
        else sum(values[1:], values[0]) / len(values)
    )
    return mean


def has_vanishing_power_sums(offsets: Vector, relative_error: Real) -> bool:
    powers = offsets
    for _ in offsets[1:]:
        powers = list(map(mul, powers, offsets))
        if abs(sum(powers[1:], powers[0])) > relative_error:
            return False
    return True


def split_at_widest_gap(group: list[int], distances: Rows[Real]) -> tuple[list[int], list[int]]:
    """Build the minimum spanning tree by Prim's algorithm, and cut its longest edge."""
    order, edge_lengths = [group[0]], []
    gaps = {index: distances[group[0]][index] for index in group[1:]}
    while gaps:
        order.append(nearest_index := min(gaps, key=gaps.__getitem__))
        edge_lengths.append(gaps.pop(nearest_index))
        gaps = {index: min(gap, distances[nearest_index][index]) for index, gap in gaps.items()}
    split_index = edge_lengths.index(max(edge_lengths)) + 1
    return sorted(order[:split_index]), sorted(order[split_index:])


def find_overlapping(values: Vector, radii: list[Real]) -> set[int]:
    """Return the indices whose discs intersect another disc."""
    return {
        index
        for i, j in combinations(range(len(values)), 2)
        if abs(values[i] - values[j]) <= radii[i] + radii[j]
        for index in (i, j)
    }
