"""A tall float matrix as a list of ``Vector`` columns, for the iterative solvers."""

from collections.abc import Iterable
from typing import NamedTuple

from matrices import Matrix
from regression.data.vectors import Vector, combine_vectors


class ColumnMatrix(NamedTuple):
    columns: list[Vector]

    def __matmul__(self, coefficients: Iterable[float]) -> Vector:
        return combine_vectors(self.columns, list(coefficients))

    def multiply_transposed(self, vector: Vector) -> Vector:
        return Vector([column @ vector for column in self.columns])

    def compute_norms(self) -> list[float]:
        return [column.compute_norm() for column in self.columns]

    def factor_qr(self, tolerance: float) -> tuple[ColumnMatrix, Matrix[float]]:
        """Gram-Schmidt, with a second pass that restores the orthogonality lost to rounding.

        A column within ``tolerance`` of the span of the earlier ones gives a zero column of Q.

        >>> Q, R = ColumnMatrix([Vector([2.0, 0.0]), Vector([3.0, 4.0])]).factor_qr(1e-10)
        >>> R.to_list()
        [[2.0, 3.0], [0.0, 4.0]]
        """
        Q, R = ColumnMatrix([]), Matrix.from_diagonal([0.0] * len(self.columns))
        for j, (column, norm) in enumerate(zip(self.columns, self.compute_norms())):
            remainder = column / (norm or 1.0)
            for _ in range(2 if j else 0):
                coefficients = Q.multiply_transposed(remainder)
                remainder -= Q @ coefficients
                for i, coefficient in enumerate(coefficients):
                    R[i, j] += coefficient * norm
            length = remainder.compute_norm()
            is_independent = length > tolerance
            Q.columns.append(remainder / length if is_independent else remainder * 0.0)
            R[j, j] = length * norm * is_independent
        return Q, R


def convert_columns(matrix: Matrix[float]) -> ColumnMatrix:
    return ColumnMatrix(list(map(Vector, matrix.transpose().to_list())))
