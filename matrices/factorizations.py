"""The results of factorizations and eliminations. Each unpacks like a tuple, and displays."""

from functools import cached_property
from typing import Any

from matrices.grid import ArrayLike, Grid
from matrices.limits import check_size
from matrices.protocols import Columns, Vector
from matrices.results import CompoundResult
from matrices.scalars.rationals import INTEGER
from matrices.solvers.generic import Solver
from matrices.solvers.selection import create_solver


class SolverCache:
    """A copy of a matrix, with one solver for each number type of right-hand side."""

    def __init__(self, matrix: Grid) -> None:
        self.matrix, self.solvers = matrix.clone(), dict[object, Solver]()

    def get_system(self, b: object, tolerance: float | None = None) -> tuple[Solver, Columns]:
        rows, targets, domain = self.matrix._get_system(b)
        is_same_domain = domain.is_numeric or type(domain) is type(
            self.matrix._promote_entries()[0]
        )
        if tolerance is not None or not is_same_domain:  # b may have a modulus or a parameter
            return create_solver(rows, domain, tolerance), targets
        key = type(domain), domain.is_complex, domain.digits, domain.uncertainty
        if key not in self.solvers:
            self.solvers[key] = create_solver(rows, domain)
        return self.solvers[key], targets


class LU[M: Grid](CompoundResult[M, M, M]):
    """``permutation @ m == lower @ upper``. Row i of that product is row ``order[i]`` of m."""

    _fields = ("permutation", "lower", "upper")

    def __init__(self, matrix: M) -> None:
        self._cache = SolverCache(matrix)
        with create_solver(*matrix._get_finite_rows()) as solver:
            self.order, lower, upper, _ = solver.factor_lu()
        self._domain = solver.domain
        self.lower = matrix._from_row_lists(lower)
        self.upper = matrix._from_row_lists(upper[: len(lower[0])])

    def __reduce__(self) -> tuple[object, ...]:
        return LU, (self._cache.matrix,)

    @cached_property
    def permutation(self) -> M:
        """The permutation matrix. It is built on first use, as it is large for a tall matrix."""
        size = len(self.order)
        check_size(size, size)
        identity = (INTEGER if self._domain.is_rounded else self._domain).create_identity(size)
        return self.lower._from_row_lists([identity[row] for row in self.order])

    def solve(self, b: ArrayLike) -> M | None:
        """Return ``m.solve(b)``. After the first ``b`` of each number type, a call costs n^2.

        Raises ShapeError if ``b`` has the wrong number of rows.

        >>> from matrices import Matrix
        >>> Matrix([[2.0, 1.0], [1.0, 3.0]]).lu().solve([3, 4])
        Matrix([[1.0], [1.0]])
        """
        solver, targets = self._cache.get_system(b)
        with solver:
            solutions = solver.solve(targets)
        return None if solutions is None else self.lower._from_column_lists(solutions)


class QR[M: Grid](CompoundResult[M, M]):
    """``q @ r == m``. The columns of q are orthonormal, and r is upper triangular."""

    _fields = ("q", "r")

    def __init__(self, matrix: M, full: bool) -> None:
        count = matrix.rows() if full else min(matrix.shape)
        check_size(matrix.rows(), count)
        self._cache, self._is_full = SolverCache(matrix), full
        with create_solver(*matrix._get_finite_rows()) as solver:
            q, r = solver.factor_qr(count)
        self.q, self.r = matrix._from_column_lists(q), matrix._from_column_lists(r)

    def __reduce__(self) -> tuple[object, ...]:
        return QR, (self._cache.matrix, self._is_full)

    def solve(self, b: ArrayLike, *, tolerance: float | None = None) -> M | None:
        """Return the least-squares solution for ``b``, or None if the columns are dependent.

        ``tolerance`` and the errors are those of ``Matrix.least_squares``.

        >>> from matrices import Matrix
        >>> Matrix([[1.0], [1.0]]).qr().solve([1, 2])
        Matrix([[1.5]])
        """
        solver, targets = self._cache.get_system(b, tolerance)
        with solver:
            is_overdetermined = solver.row_count > solver.column_count == solver.rank
            solutions = (solver.solve_least_squares if is_overdetermined else solver.solve)(targets)
        return None if solutions is None else self.q._from_column_lists(solutions)


class LDLT[M: Grid](CompoundResult[M, M]):
    """``lower @ diagonal @ lower.T == m``, with a conjugate transpose for complex input."""

    _fields = ("lower", "diagonal")
    lower: M
    diagonal: M


class SVD[M: Grid](CompoundResult[M, list[float], M]):
    """The singular value decomposition, ``u @ sigma @ vt == m``.

    sigma has the ``singular_values`` on its diagonal.
    """

    _fields = ("u", "singular_values", "vt")
    u: M
    singular_values: list[float]
    vt: M

    @property
    def sigma(self) -> M:
        """The diagonal matrix of the singular values, in the shape that the product needs."""
        column_count = self.vt.rows()
        zero = 0.0 if isinstance(self.singular_values[0], float) else 0
        entries: Vector = [zero] * (self.u.columns() * column_count)
        for index, value in enumerate(self.singular_values):
            entries[index * (column_count + 1)] = value
        return self.u._from_entries(entries, column_count)


class Eigen[M: Grid](CompoundResult[list[Any], M]):
    """``m @ vectors == vectors @ Matrix.from_diagonal(values)``."""

    _fields = ("values", "vectors")
    values: list[Any]
    vectors: M


class Eigenspace[M: Grid](CompoundResult[Any, int, list[M]]):
    """An eigenvalue ``value``, its algebraic ``multiplicity``, and a ``basis`` of eigenvectors."""

    _fields = ("value", "multiplicity", "basis")
    value: Any
    multiplicity: int
    basis: list[M]


class Diagonalization[M: Grid](CompoundResult[M, M]):
    """``p @ d @ p.inverse() == m``. The columns of p are eigenvectors, and d is diagonal."""

    _fields = ("p", "d")
    p: M
    d: M


class JordanForm[M: Grid](CompoundResult[M, M]):
    """``p @ j @ p.inverse() == m``. Each block of j has one eigenvalue, with ones above it."""

    _fields = ("p", "j")
    p: M
    j: M


class Subspaces[M: Grid](CompoundResult[list[M], list[M], list[M], list[M]]):
    """Bases of ``column_space``, ``row_space``, ``null_space`` and ``left_null_space``."""

    _fields = ("column_space", "row_space", "null_space", "left_null_space")
    column_space: list[M]
    row_space: list[M]
    null_space: list[M]
    left_null_space: list[M]


class ReducedRowEchelon[M: Grid](CompoundResult[M, tuple[int, ...]]):
    """The reduced row echelon form ``matrix``, and the column indices of its ``pivots``."""

    _fields = ("matrix", "pivots")
    matrix: M
    pivots: tuple[int, ...]


class Solutions[M: Grid](CompoundResult[M, list[M]]):
    """Every solution is ``particular`` plus a combination of the columns in ``directions``."""

    _fields = ("particular", "directions")
    particular: M
    directions: list[M]
