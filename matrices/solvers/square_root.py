"""The base of solvers whose number type has its own square root, and never becomes a float."""

from matrices.algorithms import householder_qr
from matrices.kernels import flatten, transpose
from matrices.protocols import Columns, Scalar, Vector
from matrices.solvers.generic import Solver


class SquareRootSolver(Solver):
    def normalize_vector(self, vector: Vector) -> Vector:
        return self.domain.normalize(vector)

    def compute_frobenius_norm(self) -> Scalar:
        return self.domain.compute_norm(flatten(self.rows))

    def factor_qr(self, count: int) -> tuple[Columns, Columns]:
        factors = householder_qr.triangularize_columns(transpose(self.rows), self.domain)
        return householder_qr.build_qr(factors, count, self.domain)
