"""The arguments of a call, validated and converted to the lists and the domain of its loop."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from matrices.accuracy.symmetry import find_symmetric_part
from matrices.errors import DomainError, OperandError, RangeError, ShapeError
from matrices.grid import convert_to_grid
from matrices.kernels import flatten
from matrices.matrix import Matrix
from matrices.protocols import Rows, Scalar, Vector
from matrices.scalars.conversion import promote
from matrices.scalars.decimals import DecimalDomain
from matrices.scalars.domain import Domain
from matrices.scalars.exceptions import TranslatedExceptions
from matrices.scalars.floats import get_native_domain
from matrices.scalars.rationals import convert_to_fraction


class Problem:
    """The ``rows`` of a matrix, and other ``operands``, in their common ``domain``."""

    def __init__(self, m: Matrix, *operands: Vector, needs_root: bool = False) -> None:
        rows, domain = require_matrix(m)._get_finite_rows()
        self.row_count, self.column_count = m.shape
        self._entries = rows, domain  # in their own format, which decides the symmetry
        with TranslatedExceptions(m._entries, *operands):
            if operands:
                common_domain = promote([domain.zero, *flatten(operands)])[0]
                common_domain.require_numeric()
                if not isinstance(domain, DecimalDomain):  # a Decimal matrix keeps its precision
                    domain = common_domain
                elif common_domain.is_complex:
                    raise OperandError("the matrix holds Decimals, so its operands must be real")
            domain.require_numeric()
            if domain.is_native or (needs_root and not domain.is_rounded):
                domain = get_native_domain(domain)
            self.domain: Domain = domain.field
            self.operands = list(map(self.convert_vector, operands))
            self.rows = list(map(self.convert_vector, rows))

    def convert_vector(self, values: Vector) -> Vector:
        domain = self.domain
        if domain.is_rational:
            return list(map(convert_to_fraction, values))
        if isinstance(domain, DecimalDomain):  # round to the context, but keep 591400 as typed
            pairs = zip(values, domain.round_vector(values))
            return [domain.convert(old) if old == new else new for old, new in pairs]
        has_domain_type = set(map(type, values)) == {type(domain.zero)}
        return values if has_domain_type else list(map(domain.convert, values))

    def require_square(self, algorithm: str) -> None:
        if self.row_count != self.column_count:
            raise ShapeError(
                f"{algorithm} needs a square matrix, not {self.row_count} x {self.column_count}"
            )

    def require_tall(self, algorithm: str) -> None:
        if self.row_count < self.column_count:
            raise ShapeError(
                f"{algorithm} needs at least as many rows as columns, "
                f"not {self.row_count} x {self.column_count}"
            )

    def require_symmetric(self, algorithm: str) -> None:
        """Replace a matrix that is symmetric up to rounding by its symmetric part."""
        self.require_square(algorithm)
        with self.use_arithmetic():
            rows = find_symmetric_part(*self._entries)
        if rows is None:
            symmetry_name = "Hermitian" if self.domain.is_complex else "symmetric"
            raise DomainError(f"{algorithm} needs a {symmetry_name} matrix, and this one is not")
        self.rows = list(map(self.convert_vector, rows))

    @contextmanager
    def use_arithmetic(self) -> Iterator[None]:
        """Compute in the Decimal context of the call, and raise only this library's errors."""
        with TranslatedExceptions([self.domain.zero]), self.domain.use_precision():
            yield

    def create_matrix(self, rows: Rows) -> Matrix:
        entries = flatten(rows)
        if not self.domain.are_finite(entries):
            raise RangeError(f"the algorithm overflows the range of {self.domain.name}")
        return Matrix._from_entries(entries, len(rows[0]))


def require_matrix(m: object) -> Matrix:
    if not isinstance(m, Matrix):
        raise OperandError(f"m must be a Matrix, not a {type(m).__name__}")
    return m


def read_vector(m: Matrix, vector: object, name: str) -> Vector:
    """Return the entries of a sequence or a column, with one for each row of ``m``."""
    grid = convert_to_grid(vector, name)
    if grid.shape != (require_matrix(m).rows(), 1):
        raise ShapeError(
            f"{name} must be a sequence or a column of {m.rows()} numbers, "
            f"not {grid._format_shape()}"
        )
    domain, entries = grid._promote_entries()
    domain.require_finite(entries, 1, f" of {name}")
    return list(entries)


def read_start(m: Matrix, start: object) -> Vector[Scalar]:
    if not any(vector := read_vector(m, start, "start")):
        raise DomainError("start must not be the zero vector, which has no direction")
    return vector


def select_option[V](options: Mapping[str, V], choice: object, name: str) -> V:
    if not isinstance(choice, str) or choice not in options:
        names = ", ".join(f'"{option}"' for option in options)
        raise DomainError(f"{name} must be one of {names}, not {choice!r:.60}")
    return options[choice]
