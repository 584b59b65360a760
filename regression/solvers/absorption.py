"""Block elimination of the dummies of a category, which econometrics calls absorbing it.

No row has two levels, so the dummies give X^T X a diagonal block D. Put it first:

    X^T X = [ D    B ]        S = C - B^T D^-1 B        G = [ -D^-1 B ]
            [ B^T  C ]                                      [    I    ]

The other parameters solve a small system with the Schur complement S. The inverse of X^T X is
G S^-1 G^T, plus D^-1 in its first block.

Cost: levels x other columns^2 to solve, and levels^2 x other columns for the inverse.
"""

import math
from functools import cache

from matrices import Matrix
from matrices.kernels import dot
from regression.solvers.moments import Equations
from regression.solvers.wide_systems import IntegerInverse, RawSolution

_MAX_OTHER_COLUMNS = 12
_MAX_DETERMINANT_BITS = 6000  # that the denominators of D^-1 add


class Absorption:
    """``reduced_equations`` is the small system, times the least common multiple of D. So is G."""

    def __init__(self, equations: Equations, dummies: set[int], common_multiple: int) -> None:
        XtX, self._Xty, _ = equations
        self._common_multiple = common_multiple
        other_indices = [i for i in range(len(XtX)) if i not in dummies]
        self._XtX = XtX
        self._reciprocals = [
            common_multiple // row[i] if i in dummies else 0 for i, row in enumerate(XtX)
        ]
        self._G = Matrix(
            [
                [common_multiple if i == j else -reciprocal * row[j] for j in other_indices]
                for i, (row, reciprocal) in enumerate(zip(XtX, self._reciprocals))
            ]
        )
        S = Matrix([XtX[j] for j in other_indices]) @ self._G
        self.reduced_equations = Equations(S.to_list(), [dot(g, self._Xty) for g in self._G.T], 0)

    def expand_solution(self, reduced_solution: RawSolution) -> RawSolution:
        (w, w_scale), (N, scale) = reduced_solution.parameters, reduced_solution.get_inverse()
        G, GN, denominator = self._G, self._G @ N, self._common_multiple * scale
        parameters = [
            dot(g, w) + reciprocal * b * w_scale
            for g, reciprocal, b in zip(G, self._reciprocals, self._Xty)
        ]
        diagonal = [dot(a, g) + x * scale for a, g, x in zip(GN, G, self._reciprocals)]
        max_inflation = max(
            row[i] * entry for i, (row, entry) in enumerate(zip(self._XtX, diagonal))
        )

        @cache
        def get_inverse() -> IntegerInverse:
            inverse = GN @ G.T
            for index, entry in enumerate(diagonal):
                inverse[index, index] = entry
            return inverse, denominator

        condition_bits = max_inflation.bit_length() - denominator.bit_length() + 1
        return RawSolution(
            (parameters, self._common_multiple * w_scale), False, get_inverse, condition_bits
        )


def absorb_dummies(equations: Equations) -> Absorption | None:
    """Return None unless all but a few columns are orthogonal to each other."""
    XtX, dummies = equations.XtX, set[int]()
    for index in sorted(range(len(XtX)), key=lambda i: -XtX[i].count(0))[:-1]:
        if XtX[index][index] > 0 and not any(map(XtX[index].__getitem__, dummies)):
            dummies.add(index)
    if not len(XtX) - len(dummies) <= _MAX_OTHER_COLUMNS < len(dummies):
        return None
    common_multiple = math.lcm(*(XtX[index][index] for index in dummies))
    is_within_limit = (
        common_multiple.bit_length() * (len(XtX) - len(dummies)) <= _MAX_DETERMINANT_BITS
    )
    return Absorption(equations, dummies, common_multiple) if is_within_limit else None
