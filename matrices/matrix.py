"""``Matrix``. Each method validates its arguments, and delegates to a solver in ``solvers/``."""

import itertools
import math
import operator
import sys
from collections.abc import Callable, Iterable, Sized
from fractions import Fraction
from typing import Any, Literal, NoReturn, Self, cast, overload

from matrices import elementwise, inputs
from matrices.algorithms.product import multiply_flat
from matrices.display import is_too_long_for_repr
from matrices.errors import DomainError, OperandError, ShapeError
from matrices.factorizations import (
    LDLT,
    LU,
    QR,
    SVD,
    Diagonalization,
    Eigen,
    Eigenspace,
    JordanForm,
    ReducedRowEchelon,
    Solutions,
)
from matrices.grid import ArrayLike, Grid, convert_to_grid
from matrices.kernels import get_diagonal, split_rows, transpose
from matrices.limits import check_size
from matrices.parameter import Parameter
from matrices.parsing import parse_rows
from matrices.protocols import Columns, Operand, Vector
from matrices.results import Basis, Listing
from matrices.scalars.conversion import (
    CONSTANT_DOMAINS,
    convert_to_entry,
    convert_to_printed_value,
    promote_pair,
    require_entry,
)
from matrices.scalars.exceptions import TranslatedExceptions, raise_translated, require_no_overflow
from matrices.scalars.float32_adapter import preserve_format
from matrices.scalars.floats import FLOAT
from matrices.scalars.modular import Modular
from matrices.solvers import spectra
from matrices.solvers.generic import Solver
from matrices.solvers.selection import create_solver
from matrices.summaries import compute_covariances
from matrices.text import wrap_html_block


class Matrix[E = Any](Grid[E]):
    """A dense matrix of ints, Fractions, floats, complex numbers, Decimals or a type of your own.

    ``rows`` is any iterable of rows, an array or a data frame.

    >>> m = Matrix([[1, 2], [3, 4]])
    >>> print(m.inverse())
    [  -2     1 ]
    [ 3/2  -1/2 ]

    A method returns None where the mathematical object does not exist. It raises a MatrixError
    where the call is invalid, and then changes nothing. Besides the errors that it names, any
    method of linear algebra raises DomainError for a NaN or infinite entry, RangeError for a
    result outside the range of its type, and OperandError if the entries lack an operation.

    Where a method takes ``tolerance``, None uses the rounding error of each entry, and 0 takes each
    as exact. A positive value treats singular values up to ``tolerance`` times the largest as zero.
    """

    __slots__ = ()
    __array_priority__ = 100  # a NumPy scalar on the left defers to our operators

    # Construction

    @overload
    def __init__(self, rows: Iterable[Iterable[E]]) -> None: ...
    @overload
    def __init__(self: Matrix[float], rows: Iterable[Iterable[float]]) -> None: ...
    @overload
    def __init__(self: Matrix, rows: ArrayLike) -> None: ...

    def __init__(self, rows: object) -> None:
        """Copy ``rows``: any iterable of rows, a 2-D array or a data frame.

        Raises ShapeError if the rows are empty or differ in length, and OperandError for an entry
        that is not a number.
        """
        self._initialize(*inputs.read_rows(rows))

    @classmethod
    def column[F](cls, values: Iterable[F]) -> Matrix[F]:
        """Return a matrix with ``values`` as its only column. Raises ShapeError if there are none.

        >>> Matrix.column([1, 2])
        Matrix([[1], [2]])
        """
        entries = _read_vector(values, "column")
        return cls.from_flat_row_major((len(entries), 1), entries)

    @classmethod
    def row[F](cls, values: Iterable[F]) -> Matrix[F]:
        """Return a matrix with ``values`` as its only row. Raises ShapeError if there are none.

        >>> Matrix.row([1, 2])
        Matrix([[1, 2]])
        """
        entries = _read_vector(values, "row")
        return cls.from_flat_row_major((1, len(entries)), entries)

    @classmethod
    def from_columns(cls, columns: Iterable[ArrayLike]) -> Matrix:
        """Return the matrix with these ``columns``, each a sequence, a row or a column.

        Raises ShapeError if their lengths differ.

        >>> Matrix.from_columns([[1, 2], [3, 4]])
        Matrix([[1, 3], [2, 4]])
        """
        vectors = inputs.read_sequence(columns, "the columns")
        for index, vector in enumerate(vectors):
            if isinstance(vector, Grid) and 1 not in vector.shape:
                raise ShapeError(f"column {index} is {vector._format_shape()}, and not a vector")
            vector = inputs.read_sequence(getattr(vector, "_entries", vector), f"column {index}")
            vectors[index] = vector
            if len(vector) != len(vectors[0]):
                raise ShapeError(
                    f"column {index} has {len(vector)} entries, but column 0 has {len(vectors[0])}"
                )
            check_size(len(vector), len(vectors))
        return cls(zip(*vectors))

    @classmethod
    def block(cls, blocks: Iterable[Iterable[ArrayLike]]) -> Matrix:
        """Return the matrix assembled from ``blocks``, which are rows of matrices.

        Raises ShapeError if their sizes do not fit together.

        >>> Matrix.block([[Matrix.identity(2), Matrix.column([5, 6])]])
        Matrix([[1, 0, 5], [0, 1, 6]])
        """
        block_rows = []
        for row in inputs.read_sequence(blocks, "the blocks"):
            parts = [] if isinstance(row, Grid) else inputs.read_sequence(row, "a row of blocks")
            if not parts or not all(isinstance(part, Iterable) for part in parts):
                raise OperandError("block takes rows of matrices, such as [[a, b], [c, d]]")
            first, *others = (convert_to_grid(part, "a block") for part in parts)
            block_rows.append(first.hstack(*others))
        check_size(len(block_rows), 1)
        result = block_rows[0].vstack(*block_rows[1:])
        return cls._from_values(result._entries, result._column_count)

    @classmethod
    def from_scalar[F](cls, value: F) -> Matrix[F]:
        """Return the 1 x 1 matrix of ``value``. Raises OperandError if it is not a number.

        >>> Matrix.from_scalar(7)
        Matrix([[7]])
        """
        return cls.row([value])

    @classmethod
    def from_flat_row_major[F](
        cls: type[Matrix], size: tuple[int, int], values: Iterable[F]
    ) -> Matrix[F]:
        """Return a matrix of ``size`` (rows, columns), filled with ``values`` row by row.

        Raises ShapeError if the number of values does not match.

        >>> Matrix.from_flat_row_major((2, 2), [1, 2, 3, 4])
        Matrix([[1, 2], [3, 4]])
        """
        row_count, column_count = inputs.validate_size(size)
        description = f"a {row_count} x {column_count} matrix"
        entries = inputs.read_entries(values, row_count * column_count, description)
        return cls._from_values(entries, column_count)

    @classmethod
    def from_fn[F](
        cls: type[Matrix], size: tuple[int, int], function: Callable[[int, int], F]
    ) -> Matrix[F]:
        """Return a matrix of ``size`` whose entries are ``function(row, column)``.

        Raises ShapeError for an empty size, and OperandError if a result is not a number.

        >>> Matrix.from_fn((2, 2), lambda row, column: 10 * row + column)
        Matrix([[0, 1], [10, 11]])
        """
        row_count, column_count = inputs.validate_size(size)
        indices = itertools.product(range(row_count), range(column_count))
        return cls._from_values(list(itertools.starmap(function, indices)), column_count)

    @classmethod
    def empty[F](cls, value: F, size: tuple[int, int]) -> Matrix[F]:
        """Return a matrix of ``size`` filled with ``value``. The name is easy_ml's.

        Raises ShapeError for an empty size, and LimitError for one that is too large.

        >>> Matrix.empty(7, (1, 2))
        Matrix([[7, 7]])
        """
        (row_count, column_count), sample = inputs.validate_size(size), cls.from_scalar(value)
        entries = sample._entries * (row_count * column_count)
        return sample._from_entries(entries, column_count, sample._domain)

    @classmethod
    def zeros(cls, size: tuple[int, int], *extra: NoReturn) -> Matrix:
        """Return a matrix of ``size`` filled with the int 0.

        Raises OperandError if ``extra`` arguments follow: the size is one pair.

        >>> Matrix.zeros((1, 2))
        Matrix([[0, 0]])
        """
        if extra:
            raise OperandError(f"the size is one pair: write Matrix.zeros({(size, *extra)})")
        return cls.empty(0, size)

    @classmethod
    def diagonal[F](cls, value: F, size: tuple[int, int]) -> Matrix[F]:
        """Return a matrix of ``size`` with ``value`` on its diagonal, and zeros elsewhere.

        Raises ShapeError unless the size is square.

        >>> Matrix.diagonal(3, (2, 2))
        Matrix([[3, 0], [0, 3]])
        """
        row_count, column_count = inputs.validate_size(size)
        if row_count != column_count:
            raise ShapeError(f"a diagonal matrix is square, not {row_count} x {column_count}")
        return cls.from_diagonal([value] * row_count)

    @classmethod
    def from_diagonal[F](cls, values: Iterable[F]) -> Matrix[F]:
        """Return a square matrix with ``values`` on its diagonal, and zeros elsewhere.

        Raises ShapeError if there are no values.

        >>> Matrix.from_diagonal([1, 2])
        Matrix([[1, 0], [0, 2]])
        """
        diagonal = cls.row(values)
        size = diagonal._column_count
        check_size(size, size)
        entries = [diagonal._promote_entries()[0].zero] * (size * size)
        entries[:: size + 1] = diagonal._entries
        return diagonal._from_entries(entries, size)

    @classmethod
    def identity(cls, size: int) -> Matrix:
        """Return the identity matrix with ``size`` rows, in ints. Raises ShapeError if it is 0.

        >>> Matrix.identity(2)
        Matrix([[1, 0], [0, 1]])
        """
        return cls.diagonal(1, (size, size))

    @classmethod
    def parse(cls, text: str, parameter: str | None = None) -> Matrix:
        """Read exact numbers from ``text``. Rows end at ; or a line break.

        Spaces or commas separate the entries. An entry may be a formula in ``sqrt``, ``i`` and the
        name ``parameter``. A | in each row separates the two sides of a system.

        Raises ParseError for invalid or ambiguous text.

        >>> Matrix.parse("1 1/3; 0.1 2")
        Matrix([[1, Fraction(1, 3)], [Fraction(1, 10), 2]])
        """
        names = {} if parameter is None else {parameter: Parameter(parameter)}
        rows, separator = parse_rows(text, names)
        return cls._from_values(*inputs.read_rows(rows), separator)

    # Derived matrices

    def map[F](self, function: Callable[[E], F]) -> Matrix[F]:
        """Return the matrix of ``function(entry)``. Raises OperandError for a non-number.

        >>> Matrix([[1, 2]]).map(float)
        Matrix([[1.0, 2.0]])
        """
        values = list(map(function, self._entries))
        result: Matrix = self._from_values(values, self._column_count, self._separator)
        return result

    def map_with_index[F](self, function: Callable[[E, int, int], F]) -> Matrix[F]:
        """Return the matrix of ``function(entry, row, column)``.

        Raises OperandError if a result is not a number.

        >>> Matrix([[5, 5]]).map_with_index(lambda entry, row, column: entry + column)
        Matrix([[5, 6]])
        """
        result: Matrix = self._from_values(self._map_with_index(function), self._column_count)
        return result

    def exact(self) -> Matrix:
        """Return the ints and Fractions that the entries print as.

        Raises DomainError for NaN or infinity, and OperandError for a type with no fraction.

        >>> Matrix([[0.1, 2.0]]).exact()
        Matrix([[Fraction(1, 10), 2]])
        """
        self._get_finite_rows()
        return self.map(convert_to_printed_value)

    def mod(self: Matrix, n: int) -> Matrix[Modular]:
        """Return the matrix modulo ``n``.

        Raises OperandError unless the entries are ints or Fractions, and DomainError if ``n`` is
        below 2 or a denominator has no reciprocal.

        >>> print(Matrix([[7, -1]]).mod(5))
        [ 2  4 ]
        """
        return self.map(lambda entry: Modular(entry, n))

    def at(self, value: Operand) -> Matrix:
        """Return the matrix with ``value`` substituted for its parameter.

        Raises DivisionByZeroError at a pole of an entry.

        >>> Matrix.parse("k k^2", parameter="k").at(3)
        Matrix([[3, 9]])
        """
        value = require_entry(value, "the value of the parameter")
        self._promote_entries()  # rejects two different parameters
        with TranslatedExceptions([value]):
            return self.map(lambda z: z.at(value) if isinstance(z, Parameter) else z)

    def reshape(self, size: tuple[int, int]) -> Self:
        """Return the same entries, in row-major order, as a matrix of ``size``.

        Raises ShapeError if the number of entries differs.

        >>> Matrix([[1, 2, 3, 4]]).reshape((2, 2))
        Matrix([[1, 2], [3, 4]])
        """
        row_count, column_count = inputs.validate_size(size)
        if row_count * column_count != len(self._entries):
            raise ShapeError(
                f"cannot reshape {self._format_shape()} to {row_count} x {column_count}"
            )
        return self._from_entries(self._entries[:], column_count, self._domain)

    def kronecker(self, other: ArrayLike) -> Matrix:
        """Return the Kronecker product: the blocks ``self[r, c] * other``.

        Raises LimitError if the result is too large.

        >>> Matrix([[1, 2]]).kronecker(Matrix([[1, 10]]))
        Matrix([[1, 10, 2, 20]])
        """
        factor = convert_to_grid(other, "the other factor")
        column_count = self._column_count * factor._column_count
        check_size(self._row_count * factor._row_count, column_count)
        pairs = list(itertools.product(split_rows(self._entries, self.columns()), factor.to_list()))
        left = [a for first, second in pairs for a in first for _ in second]
        right = [b for first, second in pairs for b in second * len(first)]
        return self._from_entries(left, column_count).hadamard(
            self._from_entries(right, column_count)
        )

    def conjugate_transpose(self) -> Self:
        """Return the transpose with each complex entry conjugated.

        >>> Matrix([[1 + 2j, 3 - 1j]]).conjugate_transpose()
        Matrix([[(1-2j)], [(3+1j)]])
        """
        domain, entries = self.transpose()._promote_entries()
        return self._from_entries(domain.conjugate(entries), self._row_count)

    def hadamard(self, other: Operand) -> Matrix:
        """Return the entry-by-entry product with ``other``. Raises ShapeError if shapes differ.

        >>> Matrix([[1, 2]]).hadamard(Matrix([[3, 4]]))
        Matrix([[3, 8]])
        """
        return self._apply_elementwise(operator.mul, other)

    # Operators

    def _apply_elementwise(
        self, operation: elementwise.BinaryOperator, other: object, *, is_reflected: bool = False
    ) -> Matrix:
        """Apply ``operation`` entry by entry, with a matrix or a scalar."""
        if not isinstance(other, Grid):
            scalar = elementwise.require_scalar(other)
            operands, domain = [scalar] * len(self._entries), CONSTANT_DOMAINS.get(type(scalar))
            domain = self._domain if type(scalar) is int else domain
        elif self._column_count == other._column_count and self._row_count == other._row_count:
            operands, domain = other._entries, other._domain
        else:
            raise ShapeError(
                f"the shapes {self._format_shape()} and {other._format_shape()} differ"
            )
        left, right = (operands, self._entries) if is_reflected else (self._entries, operands)
        try:
            entries = elementwise.combine_entries(operation, left, right)
        except Exception as error:
            raise_translated(error, left + right)
            raise
        domain = domain if domain is self._domain else None
        if domain is None and operation is operator.mul:
            entries = preserve_format(preserve_format(entries, left), right)
        return self._from_entries(entries, self._column_count, domain)._check_range(left, right)

    def _check_range(self, *operands: Vector) -> Self:
        domain, entries = self._promote_entries()
        require_no_overflow(entries, domain, *operands)
        return self

    def __add__(self, other: Operand) -> Matrix:
        """Add the matrix or number ``other``. Raises ShapeError if the shapes differ.

        >>> Matrix([[1, 2]]) + Matrix([[10, 20]]) + 100
        Matrix([[111, 122]])
        """
        return self._apply_elementwise(operator.add, other)

    def __radd__(self, other: Operand) -> Matrix:
        return self._apply_elementwise(operator.add, other, is_reflected=True)

    def __sub__(self, other: Operand) -> Matrix:
        """Subtract the matrix or number ``other``. Raises ShapeError if the shapes differ.

        >>> Matrix([[10, 20]]) - Matrix([[1, 2]])
        Matrix([[9, 18]])
        """
        return self._apply_elementwise(operator.sub, other)

    def __rsub__(self, other: Operand) -> Matrix:
        return self._apply_elementwise(operator.sub, other, is_reflected=True)

    def __mul__(self, other: Operand) -> Matrix:
        """Multiply by the number ``other``. For a matrix this is ``@``, as in easy_ml.

        >>> Matrix([[1, 2]]) * 3
        Matrix([[3, 6]])
        """
        if self._domain is FLOAT and type(other) is float:  # the common case needs no promotion
            entries = [entry * other for entry in self._entries]
            if math.isfinite(sum(entries)):
                return self._from_entries(entries, self._column_count, FLOAT)
        return (
            self @ other
            if isinstance(other, Matrix)
            else self._apply_elementwise(operator.mul, other)
        )

    def __rmul__(self, other: Operand) -> Matrix:
        if self._domain is FLOAT and type(other) is float:
            return self * other
        return self._apply_elementwise(operator.mul, other, is_reflected=True)

    def __matmul__(self, other: ArrayLike) -> Matrix:
        """Return the matrix product with ``other``. A sequence of numbers stands for a column.

        Raises ShapeError if the inner sizes differ, and RangeError if finite entries overflow.

        >>> Matrix([[1, 2], [3, 4]]) @ [1, 1]
        Matrix([[3], [7]])
        """
        if not isinstance(other, Grid):
            if not isinstance(other, Iterable):
                self.__rmatmul__(other)
            other = convert_to_grid(other, "the right side of @")
        if self._column_count != other._row_count:
            raise ShapeError(
                f"cannot multiply {self._format_shape()} by {other._format_shape()}: "
                f"{self._column_count} columns do not match {other._row_count} rows"
            )
        check_size(self._row_count, other._column_count)
        try:
            domain, left, right = self._promote_with(other)
            entries = multiply_flat(left, right, self._column_count, domain)
        except Exception as error:
            raise_translated(error, self._entries + other._entries)
            raise
        require_no_overflow(entries, domain, left, right)
        return self._from_entries(
            entries, other._column_count, domain if domain.is_constant else None
        )

    def __rmatmul__(self, other: Sized) -> NoReturn:
        if isinstance(other, (list, tuple)):
            raise OperandError("on the left of @, write Matrix.row(values) or Matrix(rows)")
        elementwise.require_scalar(other)
        raise OperandError("@ multiplies two matrices; use * for a scalar")

    def __truediv__(self, other: Operand) -> Matrix:
        """Divide by the number ``other``. Raises DivisionByZeroError if it is zero.

        >>> print(Matrix([[1, 2]]) / 2)
        [ 1/2  1 ]
        """
        if isinstance(other, Grid):
            raise OperandError("cannot divide by a matrix; use solve() or inverse()")
        divisor = elementwise.require_scalar(other)
        with TranslatedExceptions(self._entries, [divisor]):
            entries = elementwise.divide_entries(self._entries, divisor)
        result = self._from_entries(preserve_format(entries, self._entries), self._column_count)
        return result._check_range(self._entries, [divisor])

    def __neg__(self) -> Self:
        negated_matrix = self._apply_elementwise(
            operator.sub, self._promote_entries()[0].zero, is_reflected=True
        )
        entries = preserve_format(negated_matrix._entries, self._entries)
        return self._from_entries(entries, self._column_count, self._domain)

    def __pos__(self) -> Self:
        return self.clone()

    def __abs__(self: Matrix) -> Matrix:
        """Return the magnitude of each entry. For the whole, see ``norm`` and ``determinant``.

        >>> abs(Matrix([[-1, 2]]))
        Matrix([[1, 2]])
        """
        with TranslatedExceptions(self._entries):
            return self.map(abs)

    def __round__(self, digits: int | None = None) -> Matrix:
        """Round each entry to ``digits`` decimal places, as Python does.

        >>> round(Matrix([[0.126, 2.5]]), 2)
        Matrix([[0.13, 2.5]])
        """
        if digits is None:
            self._get_finite_rows()
        else:
            digits = inputs.require_integer(digits, "the number of digits")
        with TranslatedExceptions(self._entries):
            return self.map(lambda entry: elementwise.round_entry(entry, digits))

    def __pow__(self, exponent: int) -> Matrix:
        """Raise to the integer ``exponent``. A negative one gives a power of the inverse.

        Raises ShapeError unless the matrix is square, DivisionByZeroError for a negative power of a
        singular matrix, and RangeError where rounding of the entries would determine the result.

        >>> Matrix([[1, 1], [1, 0]]) ** 10
        Matrix([[89, 55], [55, 34]])
        """
        exponent = inputs.require_integer(exponent, "the exponent of a matrix")
        self._require_square("a power")
        domain, entries = self._promote_entries()
        if exponent < 0:
            domain.require_finite(entries, self._column_count)
        with create_solver(split_rows(entries, self._column_count), domain) as solver:
            return self._from_row_lists(solver.compute_power(exponent))

    def __eq__(self, other: object) -> bool:
        """Compare shapes and entries. A 1 x 1 matrix also equals its entry."""
        if not isinstance(other, Grid):
            if len(self._entries) == 1 and (entry := convert_to_entry(other)) is not None:
                return bool(self._entries[0] == entry)
            return NotImplemented
        return self.shape == other.shape and all(map(operator.eq, self._entries, other._entries))

    def __xor__(self, other: NoReturn) -> NoReturn:
        raise OperandError("a power is written m ** 2, and the transpose m.T; ^ means neither")

    def is_close(self, other: Matrix, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
        """Return whether ``other`` has this shape, and no entry that differs by more than
        ``abs_tol``, or ``rel_tol`` times the largest entry.

        Raises OperandError if ``other`` is not a matrix.

        >>> Matrix([[0.1 + 0.2]]).is_close(Matrix([[0.3]]))
        True
        """
        if not isinstance(other, Grid):
            raise elementwise.create_operand_error(other, "a Matrix")
        with TranslatedExceptions(self._entries, other._entries):
            return self.shape == other.shape and elementwise.are_close(
                self._entries, other._entries, rel_tol, abs_tol
            )

    # Elimination

    def _create_solver(self, tolerance: float | None = None) -> Solver:
        return create_solver(*self._get_finite_rows(), tolerance)

    def _create_square_solver(self, result_name: str) -> Solver:
        self._require_square(result_name)
        return self._create_solver()

    def _create_basis(self, vectors: Columns) -> Basis[Matrix]:
        return Basis(self._from_entries(vector, 1) for vector in vectors)

    @overload
    def inverse(
        self: Matrix[int], *, tolerance: float | None = None
    ) -> Matrix[Fraction] | None: ...
    @overload
    def inverse(self, *, tolerance: float | None = None) -> Matrix[E] | None: ...

    def inverse(self, *, tolerance: float | None = None) -> Matrix | None:
        """Return the inverse, or None if the matrix is singular or not square.

        A float matrix is singular if the rounding of its entries could hide a zero determinant;
        ``tolerance`` changes that rule. Raises RangeError if the inverse is out of range.

        >>> Matrix([[2.0, 1.0], [1.0, 1.0]]).inverse()
        Matrix([[1.0, -1.0], [-1.0, 2.0]])
        >>> print(Matrix([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]]).inverse())
        None
        """
        with self._create_solver(tolerance) as solver:
            rows = solver.invert() if self._row_count == self._column_count else None
        return None if rows is None else self._from_row_lists(rows)

    def determinant(self) -> E | None:
        """Return the determinant, or None if the matrix is not square.

        It is 0 exactly when there is no inverse. Raises RangeError if it is out of range.

        >>> Matrix([[1, 2], [3, 4]]).determinant()
        -2
        """
        with self._create_solver() as solver:
            is_square = self._row_count == self._column_count
            return cast(E, solver.compute_determinant()) if is_square else None

    def adjugate(self) -> Self:
        """Return the transposed matrix of cofactors. Raises ShapeError unless it is square.

        >>> Matrix([[1, 2], [3, 4]]).adjugate()
        Matrix([[4, -2], [-3, 1]])
        """
        with self._create_square_solver("an adjugate") as solver:
            return self._from_row_lists(solver.compute_adjugate())

    def minor(self, row: int, column: int) -> E:
        """Return the determinant without ``row`` and ``column``, which count from 0.

        Raises ShapeError unless the matrix is square, and PositionError for an invalid index.

        >>> Matrix([[1, 2], [3, 4]]).minor(0, 1)
        3
        """
        with self._create_square_solver("a minor") as solver:
            indices = divmod(self._compute_offset(row, column), self._column_count)
            return cast(E, solver.compute_minor(*indices))

    def cofactor(self, row: int, column: int) -> E:
        """Return the minor of ``row`` and ``column``, negated if their sum is odd.

        Raises ShapeError unless the matrix is square, and PositionError for an invalid index.

        >>> Matrix([[1, 2], [3, 4]]).cofactor(0, 1)
        -3
        """
        with self._create_square_solver("a cofactor") as solver:
            indices = divmod(self._compute_offset(row, column), self._column_count)
            return cast(E, solver.compute_cofactor(*indices))

    def solve(self, b: ArrayLike, *, tolerance: float | None = None) -> Matrix | None:
        """Return the x with ``self @ x == b``, or None unless there is exactly one.

        ``b`` is a matrix, or a sequence that stands for a column. ``tolerance`` sets the rule for
        the rank. Raises ShapeError if ``b`` has the wrong number of rows.

        >>> print(Matrix([[2, 1], [1, 3]]).solve([3, 5]).T)
        [ 4/5  7/5 ]
        """
        rows, targets, domain = self._get_system(b)
        with create_solver(rows, domain, tolerance) as solver:
            solutions = solver.solve(targets)
        return None if solutions is None else self._from_column_lists(solutions)

    def solutions(
        self, b: ArrayLike, *, tolerance: float | None = None
    ) -> Solutions[Matrix] | None:
        """Return all solutions of ``self @ x == b``, or None if there are none.

        ``tolerance`` sets the rule for the rank. Raises ShapeError if ``b`` has the wrong number of
        rows.

        >>> particular, [direction] = Matrix([[1, 2]]).solutions([3])
        >>> print(particular.T, direction.T)
        [ 3  0 ] [ -2  1 ]
        """
        rows, targets, domain = self._get_system(b)
        with create_solver(rows, domain, tolerance) as solver:
            if (particular_solutions := solver.find_solutions(targets)) is None:
                return None
            directions = self._create_basis(solver.compute_null_space())
        return Solutions(self._from_column_lists(particular_solutions), directions)

    def rref(self, *, tolerance: float | None = None) -> ReducedRowEchelon[Matrix]:
        """Return the reduced row echelon form and its pivot columns.

        ``tolerance`` sets the rule for the rank. Raises DomainError where the rank is undefined or
        undecidable, as modulo a composite number.

        >>> reduced, pivots = Matrix([[2, 4], [1, 2]]).rref()
        >>> print(reduced, pivots)
        [ 1  2 ]
        [ 0  0 ] (0,)
        """
        with self._create_solver(tolerance) as solver:
            echelon_form = solver.compute_echelon_form()
            columns = echelon_form.build_columns(self._row_count, solver.domain)
        return ReducedRowEchelon(self._from_column_lists(columns), tuple(echelon_form.pivots))

    def rank(self, *, tolerance: float | None = None) -> int:
        """Return the number of independent columns, by the rule that ``tolerance`` sets.

        Raises DomainError where the rank is undefined or undecidable.

        >>> m = Matrix([[1.0, 0.0], [0.0, 1e-9]])
        >>> m.rank(), m.rank(tolerance=1e-6)
        (2, 1)
        """
        with self._create_solver(tolerance) as solver:
            return solver.rank

    def null_space(self, *, tolerance: float | None = None) -> Basis[Matrix]:
        """Return a basis of the x with ``self @ x == 0``: one column for each free variable.

        It has the ``tolerance`` and the DomainError of ``rank``.

        >>> [vector] = Matrix([[1, 2]]).null_space()
        >>> print(vector.T)
        [ -2  1 ]
        """
        with self._create_solver(tolerance) as solver:
            return self._create_basis(solver.compute_null_space())

    def column_space(self, *, tolerance: float | None = None) -> Basis[Matrix[E]]:
        """Return a basis of the span of the columns: those that hold a pivot.

        It has the ``tolerance`` and the DomainError of ``rank``.

        >>> Matrix([[1, 2], [3, 6]]).column_space()
        [Matrix([[1], [3]])]
        """
        with self._create_solver(tolerance) as solver:
            pivots = solver.basis.pivots
        return self._create_basis([self._entries[index :: self._column_count] for index in pivots])

    def row_space(self, *, tolerance: float | None = None) -> Basis[Matrix]:
        """Return a basis of the span of the rows, as columns: the nonzero rows of ``rref``.

        It has the ``tolerance`` and the DomainError of ``rank``.

        >>> [vector] = Matrix([[2, 4], [3, 6]]).row_space()
        >>> print(vector.T)
        [ 1  2 ]
        """
        reduced_matrix, pivots = self.rref(tolerance=tolerance)
        return self._create_basis(reduced_matrix.to_list()[: len(pivots)])

    def left_null_space(self, *, tolerance: float | None = None) -> Basis[Matrix]:
        """Return a basis of the y with ``y.T @ self == 0``.

        It has the ``tolerance`` and the DomainError of ``rank``.

        >>> [vector] = Matrix([[1], [3]]).left_null_space()
        >>> print(vector.T)
        [ -3  1 ]
        """
        self._get_finite_rows()  # so that an error reports its position in this matrix
        return self.transpose().null_space(tolerance=tolerance)

    def special_values(self) -> list[Any]:
        """Return the values of the parameter at which the rank drops, in ascending order.

        Raises LimitError if the matrix or its degree is too large.

        >>> Matrix.parse("1 k; k 2", parameter="k").special_values()
        [-sqrt(2), sqrt(2)]
        """
        with self._create_solver() as solver:
            return solver.find_special_values()

    # Factorizations

    def lu(self) -> LU[Matrix]:
        """Return the permutation, lower and upper factors, for any shape.

        They are exact for exact input. Raises RangeError if an entry of the factors overflows.

        >>> print(Matrix([[2, 1], [4, 5]]).lu().upper)
        [ 2  1 ]
        [ 0  3 ]
        """
        return LU(self)

    def qr(self, *, full: bool = False) -> QR[Matrix]:
        """Return an orthonormal q, and an upper triangular r with a nonnegative diagonal.

        The factors are thin unless ``full``. Raises OperandError for a type without square roots.

        >>> Matrix([[3.0], [4.0]]).qr().r
        Matrix([[5.0]])
        """
        return QR(self, full)

    def cholesky(self) -> Matrix | None:
        """Return the lower triangular L with L L^T = self.

        Returns None unless the matrix is symmetric (or Hermitian) and positive definite. Raises
        OperandError for a type without square roots.

        >>> Matrix([[4, 2], [2, 10]]).cholesky()
        Matrix([[2.0, 0.0], [1.0, 3.0]])
        """
        with self._create_solver() as solver:
            lower = solver.factor_cholesky()
        return None if lower is None else self._from_row_lists(lower)

    def ldlt(self) -> LDLT[Matrix] | None:
        """Return L and D with L D L^T = self, or None if it is asymmetric or needs a row swap.

        Raises RangeError if a tiny float pivot would leave the product fewer than ten digits.

        >>> print(Matrix([[4, 2], [2, -8]]).ldlt().diagonal)
        [ 4   0 ]
        [ 0  -9 ]
        """
        with self._create_solver() as solver:
            factors = solver.factor_ldlt()
        return factors and LDLT(self._from_row_lists(factors[0]), self.from_diagonal(factors[1]))

    def svd(self, *, full: bool = False) -> SVD[Matrix]:
        """Return the singular value decomposition, in floats. With ``full``, u and vt are square.

        Raises OperandError unless the entries are real or complex numbers.

        >>> u, values, vt = Matrix([[0, 2], [3, 0]]).svd()
        >>> values
        [3.0, 2.0]
        """
        if full:
            check_size(max(self.shape), max(self.shape))
        with self._create_solver() as solver:
            u, values, v = solver.compute_svd(with_vectors=True, full=full)
        vt = self._from_column_lists(v).conjugate_transpose()
        return SVD(self._from_column_lists(u), list(map(float, values)), vt)

    def singular_values(self) -> list[float]:
        """Return the singular values in descending order, without the cost of the vectors.

        Raises OperandError unless the entries are real or complex numbers.

        >>> Matrix([[0, 2], [3, 0]]).singular_values()
        [3.0, 2.0]
        """
        with self._create_solver() as solver:
            return list(map(float, solver.compute_svd(with_vectors=False).values))

    # Eigenvalues and eigenvectors

    def eigenvalues(self) -> list[Any]:
        """Return the eigenvalues, repeated by multiplicity, by real and then imaginary part.

        Raises ShapeError unless the matrix is square.

        >>> Matrix([[0, 1, 0], [0, 0, 1], [1, -3, 3]]).eigenvalues()
        [1, 1, 1]
        """
        with self._create_square_solver("an eigenvalue") as solver:
            groups = spectra.find_eigenvalue_groups(solver, with_vectors=False)
        return [group.value for group in groups for _ in range(group.multiplicity)]

    def eigen(self) -> Eigen[Matrix]:
        """Return the eigenvalues, and a unit eigenvector for each, as columns.

        The vectors are orthonormal for a symmetric or Hermitian matrix. For a defective eigenvalue,
        columns repeat. Raises ShapeError unless the matrix is square.

        >>> Matrix([[2, 0], [3, 6]]).eigen()
        Eigen(values=[2, 6], vectors=Matrix([[0.8, 0.0], [-0.6, 1.0]]))
        """
        with self._create_square_solver("an eigenvalue") as solver:
            groups = spectra.find_eigenvalue_groups(solver, with_vectors=True)
        values = [value for value, count, _, _ in groups for _ in range(count)]
        vectors = [*(basis + basis[-1:] * count)[:count] for _, count, basis, _ in groups]
        return Eigen(values, self._from_column_lists(vectors))

    def eigenspace(self, value: Operand) -> Basis[Matrix]:
        """Return a basis of the x with ``self @ x == value * x``.

        It is empty if ``value`` is no eigenvalue. Raises ShapeError unless the matrix is square.

        >>> Matrix([[2, 1], [1, 2]]).eigenspace(3)
        [Matrix([[1], [1]])]
        """
        with self._create_square_solver("an eigenspace") as solver:
            eigenvalue = require_entry(value, "the eigenvalue")
            with TranslatedExceptions([eigenvalue]):
                return self._create_basis(spectra.find_eigenspace(solver, eigenvalue))

    def eigenspaces(self) -> list[Eigenspace[Matrix]]:
        """Return each eigenvalue once, ascending, with its multiplicity and its eigenvectors.

        For exact input they are exact wherever square roots can express them. Raises ShapeError
        unless the matrix is square, and LimitError for an exact matrix of more than 32 rows.

        >>> [space.value for space in Matrix([[1, 1], [1, 0]]).eigenspaces()]
        [(1 - sqrt(5))/2, (1 + sqrt(5))/2]
        """
        with self._create_square_solver("an eigenspace") as solver:
            groups = spectra.find_eigenspaces(solver)
        return Listing(
            Eigenspace(value, count, self._create_basis(basis)) for value, count, basis, _ in groups
        )

    def diagonalize(self) -> Diagonalization[Matrix] | None:
        """Return p and a diagonal d with ``p @ d @ p.inverse() == self``, or None if defective.

        Raises the errors of ``eigenspaces``, and DomainError if float eigenvectors are too nearly
        dependent to reproduce the matrix.

        >>> Matrix([[2, 1], [1, 2]]).diagonalize()
        Diagonalization(p=Matrix([[-1, 1], [1, 1]]), d=Matrix([[1, 0], [0, 3]]))
        """
        with self._create_square_solver("a diagonal form") as solver:
            parts = spectra.diagonalize(solver)
        return parts and Diagonalization(
            self._from_column_lists(parts[0]), self.from_diagonal(parts[1])
        )

    def jordan_form(self) -> JordanForm[Matrix] | None:
        """Return p and j with ``p @ j @ p.inverse() == self``, for exact input.

        Eigenvalues ascend, and larger blocks come first. Returns None only modulo a prime, where
        eigenvalues may not exist. Raises ShapeError unless the matrix is square, OperandError for
        rounded entries, and LimitError where square roots cannot express an eigenvalue.

        >>> print(Matrix([[3, 1], [-1, 1]]).jordan_form().j)
        [ 2  1 ]
        [ 0  2 ]
        """
        with self._create_square_solver("a Jordan form") as solver:
            parts = spectra.compute_jordan_form(solver)
        return parts and JordanForm(
            self._from_column_lists(parts[0]), self._from_row_lists(parts[1])
        )

    def characteristic_polynomial(self) -> list[E]:
        """Return the coefficients of det(x I - self), from the highest power down.

        Raises ShapeError unless the matrix is square.

        >>> Matrix([[2, 1], [1, 3]]).characteristic_polynomial()
        [1, -5, 5]
        """
        with self._create_square_solver("a characteristic polynomial") as solver:
            return cast(list[E], solver.compute_characteristic_polynomial())

    def exp(self) -> Matrix:
        """Return the matrix exponential I + A + A^2 / 2 + ..., to ten digits of its largest entry.

        Raises ShapeError unless the matrix is square, and RangeError if the result overflows.

        >>> Matrix([[0, 3], [0, 0]]).exp()
        Matrix([[1.0, 3.0], [0.0, 1.0]])
        """
        with self._create_square_solver("an exponential") as solver:
            return self._from_row_lists(solver.compute_exponential())

    # Orthogonality and least squares

    def _validate_vector_pair(self, other: object, operation: str) -> tuple[Vector, Vector]:
        vector = convert_to_grid(other, "the other vector")
        if 1 not in self.shape or 1 not in vector.shape:
            raise ShapeError(
                f"{operation} takes two rows or columns, not {self._format_shape()} and "
                f"{vector._format_shape()}; the matrix product is @"
            )
        left, right = self._entries, vector._entries
        if len(left) != len(right):
            raise ShapeError(
                f"{operation} needs vectors of one length, not {len(left)} and {len(right)}"
            )
        return left, right

    def dot(self, other: ArrayLike) -> Any:
        """Return the dot product with the vector ``other``. Complex entries here are conjugated.

        Raises ShapeError unless both are rows or columns of one length.

        >>> Matrix.row([1, 2]).dot([3, 4])
        11
        """
        left, right = (self._from_entries(z, 1) for z in self._validate_vector_pair(other, "dot"))
        return (left.conjugate_transpose() @ right).scalar()

    def cross(self, other: ArrayLike) -> Matrix:
        """Return the cross product with the vector ``other``, in the shape of this matrix.

        Raises ShapeError unless both have three entries.

        >>> Matrix.row([1, 0, 0]).cross([0, 1, 0])
        Matrix([[0, 0, 1]])
        """
        left, right = self._validate_vector_pair(other, "cross")
        if len(left) != 3:
            raise ShapeError(f"cross needs vectors of 3 entries, not {len(left)}")
        with TranslatedExceptions(left, right):
            _, (a, b, c), (x, y, z) = promote_pair(left, right)
            entries = [b * z - c * y, c * x - a * z, a * y - b * x]
        return self._from_entries(entries, self._column_count)._check_range(left, right)

    def orthogonal_basis(self, normalize: bool = False) -> Basis[Matrix]:
        """Apply Gram-Schmidt to the columns, omitting each that depends on earlier ones.

        With ``normalize``, the vectors have length 1. Raises DomainError if a nonzero vector has
        length zero, as it can modulo n.

        >>> print(Matrix([[1, 1], [1, 0]]).orthogonal_basis(normalize=True))
        [ sqrt(2)/2 ]  [  sqrt(2)/2 ]
        [ sqrt(2)/2 ], [ -sqrt(2)/2 ]
        """
        with self._create_solver() as solver:
            return self._create_basis(solver.orthogonalize(normalize=normalize))

    def projection(self) -> Matrix:
        """Return the matrix of the orthogonal projection on the column space.

        Raises LimitError if that square matrix is too large.

        >>> print(Matrix.column([1, 1]).projection())
        [ 1/2  1/2 ]
        [ 1/2  1/2 ]
        """
        check_size(self._row_count, self._row_count)
        with self._create_solver() as solver:
            return self._from_row_lists(solver.compute_projection())

    def pseudo_inverse(self, *, tolerance: float | None = None) -> Matrix:
        """Return the Moore-Penrose inverse, which is exact for exact input.

        ``tolerance`` sets the rule for the rank. Without it, raises DomainError if the rank depends
        on rows that are as small as the rounding errors of the others.

        >>> print(Matrix([[1, 2]]).pseudo_inverse().T)
        [ 1/5  2/5 ]
        """
        with self._create_solver(tolerance) as solver:
            return self._from_column_lists(solver.solve_least_squares(None))

    def least_squares(self, b: ArrayLike, *, tolerance: float | None = None) -> Matrix:
        """Return the x that minimizes the norm of ``b - self @ x``, and among those the shortest.

        It has the ``tolerance`` and the DomainError of ``pseudo_inverse``. It also raises
        DomainError for an inconsistent system modulo n, where no residual is smallest, and
        ShapeError if ``b`` has the wrong number of rows.

        >>> print(Matrix([[1, 0], [1, 1], [1, 2]]).least_squares([1, 2, 4]).T)
        [ 5/6  3/2 ]
        """
        rows, targets, domain = self._get_system(b)
        with create_solver(rows, domain, tolerance) as solver:
            return self._from_column_lists(solver.solve_least_squares(targets))

    # Norms and statistics

    def trace(self) -> E:
        """Return the sum of the diagonal, rounded once. Raises ShapeError unless it is square.

        >>> Matrix([[1, 2], [3, 4]]).trace()
        5
        """
        self._require_square("a trace")
        rows, domain = self._get_finite_rows()
        with TranslatedExceptions(self._entries):
            total = domain.add_all(get_diagonal(rows))
        require_no_overflow([total], domain)
        return cast(E, total)

    def norm(self, order: float | Literal["frobenius", "fro"] = "frobenius") -> Any:
        """Return the Frobenius norm, or the operator norm of ``order`` 1, 2 or ``math.inf``.

        Raises DomainError for any other order.

        >>> m = Matrix([[3, 0], [-4, 0]])
        >>> m.norm(), m.norm(1), m.norm(math.inf)
        (5.0, 7, 4)
        """
        with self._create_solver() as solver:
            if order in ("frobenius", "fro"):
                return solver.compute_frobenius_norm()
            if order in (1, math.inf):
                return solver.compute_max_sum(transpose(solver.rows) if order == 1 else solver.rows)
        if order == 2:
            return self.singular_values()[0]
        raise DomainError(f'order must be "frobenius", 1, 2 or math.inf, not {order!r:.60}')

    def euclidean_length(self) -> Any:
        """Return the length of a single row or column. Raises ShapeError for any other shape.

        >>> Matrix.row([3, 4]).euclidean_length()
        5.0
        """
        if 1 not in self.shape:
            raise ShapeError(f"only a row or a column has a length, not {self._format_shape()}")
        return self.norm()

    def condition_number(self) -> float:
        """Return the largest singular value over the smallest, or infinity below full rank.

        Raises OperandError unless the entries are real or complex numbers.

        >>> Matrix([[4, 0], [0, 2]]).condition_number()
        2.0
        """
        with self._create_solver() as solver:
            return solver.compute_condition_number()

    def covariance_column_features(self, *, sample: bool = False) -> Matrix:
        """Return the covariance of every pair of columns. ``sample`` divides by n - 1, not n.

        Raises DomainError for ``sample`` with one row.

        >>> Matrix([[1.0, 2.0], [3.0, 6.0]]).covariance_column_features()
        Matrix([[1.0, 2.0], [2.0, 4.0]])
        """
        rows, domain = self._get_finite_rows()
        return self._from_row_lists(compute_covariances(transpose(rows), domain, sample))

    def covariance_row_features(self, *, sample: bool = False) -> Matrix:
        """Return the covariance of every pair of rows. ``sample`` divides by n - 1, not n.

        Raises DomainError for ``sample`` with one column.

        >>> Matrix([[1.0, 3.0], [2.0, 6.0]]).covariance_row_features()
        Matrix([[1.0, 2.0], [2.0, 4.0]])
        """
        return self._from_row_lists(compute_covariances(*self._get_finite_rows(), sample))

    # Display and conversion

    def __repr__(self) -> str:
        if is_too_long_for_repr(self._entries):
            return f"<{type(self).__name__} {self._format_shape()}\n{self}>"
        return f"{type(self).__name__}({self.to_list()!r})"

    def __str__(self) -> str:
        return format(self)

    def __format__(self, spec: str) -> str:
        return self._create_formatter(spec).format_text()

    def latex(self, spec: str = "") -> str:
        r"""Return the matrix in LaTeX's math mode, with the number format ``spec``, such as ".3f".

        Raises DomainError if the entries do not support that format.

        >>> print(Matrix([[1, 2]]).latex())
        \left[\begin{array}{rr} 1 & 2 \end{array}\right]
        """
        return self._create_formatter(spec).format_latex()

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"

    def _repr_html_(self) -> str:
        return wrap_html_block(self._create_formatter().format_html())

    def __float__(self: Matrix) -> float:
        if isinstance(entry := self.scalar(), complex):
            raise OperandError(f"{entry} is not real, so it cannot be converted to a float")
        with TranslatedExceptions([entry]):
            return float(entry)

    def __complex__(self: Matrix) -> complex:
        return complex(self.scalar())

    def __int__(self: Matrix) -> int:
        if isinstance(entry := self.scalar(), complex):
            raise OperandError(f"{entry} is not real, so it cannot be converted to an int")
        with TranslatedExceptions([entry]):
            return int(entry)

    def __array__(self, dtype: object = None, copy: bool | None = None) -> Any:
        if copy is False:
            raise ValueError("a Matrix cannot be converted to an array without a copy")
        # Only NumPy calls this, so it is already imported.
        return sys.modules["numpy"].array(self._entries, dtype).reshape(self.shape)

    def __dir__(self) -> list[str]:
        return [name for name in super().__dir__() if name not in _REPLACEMENTS]


class _MissingAttribute:
    """A name from another library. Access raises an AttributeError that gives our equivalent."""

    def __init__(self, name: str, replacement: str) -> None:
        self.message = f"Matrix has no {name}; use {replacement}"

    def __get__(self, matrix: object, owner: type) -> NoReturn:
        raise AttributeError(self.message)


_REPLACEMENTS = {
    "det": "m.determinant()",
    "inv": "m.inverse()",
    "pinv": "m.pseudo_inverse()",
    "eig": "m.eigenspaces(), or m.eigen() for unit vectors in floats",
    "eigenvects": "m.eigenspaces()",
    "eigvals": "m.eigenvalues()",
    "eigenvals": "m.eigenvalues()",
    "nullspace": "m.null_space()",
    "charpoly": "m.characteristic_polynomial()",
    "eye": "Matrix.identity(n)",
    "ones": "Matrix.empty(1, (rows, columns))",
}
# These are set dynamically, so that a type checker reports them as missing.
for _name, _replacement in _REPLACEMENTS.items():
    setattr(Matrix, _name, _MissingAttribute(_name, _replacement))


def _read_vector[F](values: Iterable[F], axis: str) -> list[F]:
    if isinstance(values, int):
        raise OperandError(
            f"Matrix.{axis} builds a matrix; to read a {axis}, use {axis}_iter({values})"
        )
    return inputs.read_sequence(values, f"a {axis}")
