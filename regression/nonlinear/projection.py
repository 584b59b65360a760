"""Variable projection: solve for the linear parameters, and search only among the others.

In a exp(-k t) + c, the best a and c for any k are a linear least-squares fit. So only k needs a
start, and the narrow valley in which a and k compensate for each other is gone. The method is
Golub and Pereyra's, with Kaufman's simpler Jacobian.
"""

from regression.data.vectors import Vector
from regression.design.column_matrix import ColumnMatrix
from regression.nonlinear.levenberg_marquardt import EVALUATION_ERRORS, run_levenberg_marquardt
from regression.nonlinear.linearization import linearize_curve
from regression.nonlinear.problem import CurveProblem

_LARGE_VALUE = 2.0**100  # only a linear parameter acts linearly over such a distance
_MAGNITUDES = 1.0, 1e-4, 1e4, 1e-10, 1e10
_RIDGE = 1e-24  # keeps the linear parameters finite where their columns are dependent


class ProjectedProblem:
    """The same problem in the same parameters, with the linear ones always at their best values."""

    def __init__(self, problem: CurveProblem, p: Vector) -> None:
        self.problem, self.noise_floor = problem, problem.noise_floor
        # On a plateau a parameter may have no effect at all, so try other magnitudes too.
        points = (Vector([value or 1.0 for value in p]) * factor for factor in _MAGNITUDES)
        self.linear_indices = max(map(self._find_linear_indices, points), key=len)

    def _find_linear_indices(self, p: Vector) -> list[int]:
        indices: list[int] = []
        for index in range(len(p)):
            if self._are_linear([index], p) and self._are_linear([*indices, index], p):
                indices.append(index)
        return indices

    def _are_linear(self, indices: list[int], p: Vector) -> bool:
        trial_values = {index: -_LARGE_VALUE / (3 + index) for index in indices}
        try:
            offset, basis = self._split_curve(indices, p)
            change = self.problem.evaluate_curve(p.replace_entries(trial_values)) - offset
            error = (change - basis @ trial_values.values()).compute_norm()
            return all(basis.compute_norms()) and error <= 1e-12 * change.compute_norm()
        except EVALUATION_ERRORS:
            return False

    def _split_curve(self, indices: list[int], p: Vector) -> tuple[Vector, ColumnMatrix]:
        """Return the curve with these parameters at zero, and a column for what each one adds."""
        p, evaluate = p.replace_entries(dict.fromkeys(indices, 0.0)), self.problem.evaluate_curve
        offset = evaluate(p)
        changes = (evaluate(p.replace_entries({i: _LARGE_VALUE})) - offset for i in indices)
        return offset, ColumnMatrix([change / _LARGE_VALUE for change in changes])

    def solve_linear(self, p: Vector) -> Vector:
        """Return ``p`` with the best values for the linear parameters."""
        if not self.linear_indices:
            return p
        offset, basis = self._split_curve(self.linear_indices, p)
        values = linearize_curve(basis).solve(self.problem.y - offset, _RIDGE)
        return p.replace_entries(dict(zip(self.linear_indices, values)))

    def run_descent(self, p: Vector) -> Vector:
        return self.solve_linear(run_levenberg_marquardt(self, p))

    def compute_residuals(self, p: Vector) -> Vector:
        return self.problem.compute_residuals(self.solve_linear(p))

    def compute_jacobian(self, p: Vector) -> ColumnMatrix:
        """Remove from each column what the linear parameters would compensate for."""
        J = self.problem.compute_jacobian(self.solve_linear(p))
        if not self.linear_indices:
            return J
        basis = linearize_curve(ColumnMatrix([J.columns[index] for index in self.linear_indices]))
        return ColumnMatrix(
            [
                column * 0.0
                if index in self.linear_indices
                else column - basis.J @ basis.solve(column, _RIDGE)
                for index, column in enumerate(J.columns)
            ]
        )
