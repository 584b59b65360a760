"""What the factorizations share: ``solve``, by substitution in the arithmetic of the factors."""

from matrices.errors import OperandError, ShapeError
from matrices.grid import ArrayLike, convert_to_grid
from matrices.kernels import flatten, split_columns, transpose
from matrices.matrix import Matrix
from matrices.protocols import Rows, Vector
from matrices.scalars.decimals import DecimalDomain
from matrices.scalars.domain import Domain
from matrices.textbook.problem import Problem
from matrices.textbook.steps import Result


class Factors[*Ts](Result[*Ts]):
    _factor_names: tuple[str, ...]  # of the parts that ``_substitute`` takes

    def _substitute(self, factors: list[Rows], b: Vector, domain: Domain) -> Vector:
        raise NotImplementedError

    def solve(self, b: ArrayLike) -> Matrix:
        """Solve for each column of ``b`` by substitution in these factors, with no correction.

        Decimal factors keep the context that made them, and ``b`` is rounded to it.
        Raises ShapeError if the shapes do not match, and DivisionByZeroError for a zero pivot.
        """
        matrices: list[Matrix] = [getattr(self, name) for name in self._factor_names]
        grid, problem = convert_to_grid(b, "b"), self._problem
        if grid.rows() != problem.row_count:
            raise ShapeError(f"b must have {problem.row_count} rows, not {grid.rows()}")
        rows, domain = grid._get_finite_rows()
        domain.require_numeric()
        if not isinstance(problem.domain, DecimalDomain):  # b may be of a wider type
            problem = Problem(matrices[-1], flatten(rows))
            [entries] = problem.operands
        elif domain.is_complex:
            raise OperandError("b must be real, because the factors are Decimals")
        else:
            entries = problem.convert_vector(flatten(rows))
        with problem.use_arithmetic():
            factors = [list(map(problem.convert_vector, matrix.to_list())) for matrix in matrices]
            columns = split_columns(entries, grid.columns())
            solutions = [self._substitute(factors, column, problem.domain) for column in columns]
        return problem.create_matrix(transpose(solutions))
