"""A curve as a linear model near some parameters.

While J is well conditioned, its normal equations give the steps. Otherwise, and to examine a
minimum, the decomposition J = U S V^T does.
"""

import sys
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import cast

from matrices import Matrix, RangeError
from matrices.algorithms.cholesky import factor_cholesky
from matrices.algorithms.substitution import substitute_back, substitute_forward
from matrices.exact_sums import mirror_triangle
from matrices.kernels import shift_diagonal, transpose
from matrices.protocols import Rows, Scalar
from matrices.scalars.floats import FLOAT
from regression.data.vectors import Vector
from regression.design.column_matrix import ColumnMatrix, convert_columns

_MIN_SQUARED_SINGULAR_VALUE = 1e-6  # the normal equations then give about ten digits
_RANK_TOLERANCE = 1e-20  # far below rounding, so that the singular values decide the rank


class Linearization(ABC):
    """Each column of ``J`` is first divided by its scale, so that units do not matter."""

    def __init__(self, J: ColumnMatrix, scales: list[float] | None = None) -> None:
        self.J = J
        scales = [s if s > sys.float_info.min else 1.0 for s in scales or J.compute_norms()]
        self.scales = Vector(scales)

    @abstractmethod
    def solve(self, r: Vector, damping: float) -> Vector:
        """Return the solution of (J^T J + damping I) step = J^T r."""

    def measure_step(self, step: Vector) -> float:
        return (self.scales * step).compute_norm()


def linearize_curve(J: ColumnMatrix, scales: list[float] | None = None) -> Linearization:
    with suppress(RangeError):
        if (equations := NormalEquations(J, scales)).is_well_conditioned():
            return equations
    return Decomposition(J, scales)


class NormalEquations(Linearization):
    def __init__(self, J: ColumnMatrix, scales: list[float] | None = None) -> None:
        super().__init__(J, scales)
        pairs = list(zip(J.columns, self.scales))
        self._JtJ: Rows = mirror_triangle(
            [[a @ b / s / t for b, t in pairs[: index + 1]] for index, (a, s) in enumerate(pairs)]
        )

    def is_well_conditioned(self) -> bool:
        """The shifted matrix is positive definite only if no singular value is small."""
        is_in_range = all(map(FLOAT.is_in_safe_range, self.scales))
        return is_in_range and self._factor_shifted(-_MIN_SQUARED_SINGULAR_VALUE) is not None

    def _factor_shifted(self, shift: float) -> Rows | None:
        return factor_cholesky(shift_diagonal(self._JtJ, -shift), FLOAT)

    def solve(self, r: Vector, damping: float) -> Vector:
        lower = cast(Rows, self._factor_shifted(damping))
        Jtr = self.J.multiply_transposed(r) / self.scales
        y = substitute_forward(lower, list[Scalar](Jtr), FLOAT)
        return Vector(substitute_back(transpose(lower), y, FLOAT)) / self.scales


class Decomposition(Linearization):
    def __init__(self, J: ColumnMatrix, scales: list[float] | None = None) -> None:
        super().__init__(J, scales)
        self._Q, R = J.factor_qr(_RANK_TOLERANCE)  # the small R has a cheaper SVD than the tall J
        U, values, Vt = (R @ Matrix.from_diagonal(1 / self.scales)).svd()
        self._U, self.V = convert_columns(U), convert_columns(Vt.T)
        self.singular_values = Vector(list(values))

    def project(self, r: Vector) -> Vector:
        """Return U^T r: the coordinates of the part of ``r`` that some step could fit."""
        return self._U.multiply_transposed(self._Q.multiply_transposed(r))

    def solve(self, r: Vector, damping: float) -> Vector:
        s = self.singular_values
        return self.V @ (s / (s * s + damping) * self.project(r)) / self.scales

    def compute_inverse_root(self) -> ColumnMatrix:
        """Return T, with J T = U. Its columns change the curve by orthonormal vectors.

        It follows that T T^T is the inverse of J^T J.
        """
        pairs = zip(self.V.columns, self.singular_values)
        return ColumnMatrix([column / value / self.scales for column, value in pairs])
