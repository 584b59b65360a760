"""Storage, indexing and editing: the part of a matrix that involves no arithmetic.

The entries are in one flat list, in row-major order, as in easy_ml. Entry (r, c) is at index
``r * column_count + c``. A row is then a contiguous slice and a column a strided one, and Python
copies a slice without interpreting a loop.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from itertools import product
from typing import Any, NoReturn, Self, cast, overload

from matrices import inputs
from matrices.containers import is_frame
from matrices.display import MatrixFormatter
from matrices.errors import OperandError, ShapeError
from matrices.kernels import flatten, split_columns, split_rows
from matrices.limits import check_size
from matrices.protocols import Columns, Rows, Vector, Vectors
from matrices.scalars.conversion import (
    BUILT_IN_TYPES,
    CONSTANT_DOMAINS,
    convert_to_entry,
    promote,
    promote_pair,
    promote_system,
    require_entry,
)
from matrices.scalars.domain import Domain
from matrices.scalars.exceptions import TranslatedExceptions

type Selector = slice | Sequence[int]
type ArrayLike = Iterable[object] | Sized  # a matrix, a sequence, an array or a data frame


class Row[E](tuple[E, ...]):
    """The entries of one row. For a plain tuple, + would concatenate and * would repeat."""

    __slots__ = ()

    def _reject_operation(self, *_: object) -> NoReturn:
        raise OperandError(
            "m[r] is a row, as a tuple; use m[r, c] for a number, or m[r, :] for a matrix"
        )

    __add__ = __mul__ = __rmul__ = __setitem__ = _reject_operation


class Grid[E = Any]:
    """The base class of ``Matrix``."""

    __slots__ = ("_column_count", "_domain", "_entries", "_row_count", "_separator")
    _entries: list[Any]
    _row_count: int
    _column_count: int
    _domain: Domain | None  # cached while all entries are in one constant domain
    _separator: int  # the number of columns left of the bar in [A | b], or 0

    # Construction

    def _initialize(self, values: list[Any], column_count: int, separator: int = 0) -> None:
        """Validate ``values``, and take ownership of the list."""
        types = set(map(type, values))
        domain = CONSTANT_DOMAINS.get(types.pop()) if len(types) == 1 else None
        if domain is None:
            values = inputs.convert_entries(
                values,
                lambda index: "the entry at row {}, column {}".format(*divmod(index, column_count)),
            )
        self._entries, self._domain, self._separator = values, domain, separator
        self._row_count, self._column_count = len(values) // column_count, column_count

    @classmethod
    def _from_values(cls, values: list[Any], column_count: int, separator: int = 0) -> Self:
        grid = object.__new__(cls)
        grid._initialize(values, column_count, separator)
        return grid

    @classmethod
    def _from_entries(
        cls, entries: Vector, column_count: int, domain: Domain | None = None, separator: int = 0
    ) -> Self:
        """Take ownership of valid ``entries``, with no copy and no check."""
        grid = object.__new__(cls)
        grid._entries = entries
        grid._row_count = len(entries) // column_count
        grid._column_count = column_count
        grid._domain = domain
        grid._separator = separator
        return grid

    @classmethod
    def _from_row_lists(cls, rows: Rows) -> Self:
        return cls._from_entries(flatten(rows), len(rows[0]))

    @classmethod
    def _from_column_lists(cls, columns: Columns) -> Self:
        return cls._from_entries(flatten(zip(*columns)), len(columns))

    # Conversion to the input of an algorithm

    def _promote_entries(self) -> tuple[Domain, Vector]:
        if self._domain:
            return self._domain, self._entries
        with TranslatedExceptions(self._entries):
            domain, entries = promote(self._entries)
        if entries is self._entries and domain.is_constant:
            self._domain = domain
        return domain, entries

    def _promote_with(self, other: Grid) -> tuple[Domain, Vector, Vector]:
        if self._domain and self._domain is other._domain:
            return self._domain, self._entries, other._entries
        return promote_pair(self._entries, other._entries)

    def _get_finite_rows(self) -> tuple[Rows, Domain]:
        # In a small matrix, even the call of _promote_entries is measurable.
        domain, entries = (self._domain, self._entries) if self._domain else self._promote_entries()
        domain.require_finite(entries, self._column_count)
        return split_rows(entries, self._column_count), domain

    def _convert_right_hand_side(self, b: object) -> Grid:
        targets = convert_to_grid(b, "the right-hand side")
        if targets._row_count != self._row_count:
            raise ShapeError(
                f"a {self._format_shape()} matrix needs a right-hand side with {self._row_count} "
                f"rows, not {targets._format_shape()}"
            )
        check_size(self._column_count, targets._column_count)
        return targets

    def _get_system(self, b: object) -> tuple[Rows, Columns, Domain]:
        """Return the rows of this matrix and the columns of ``b``, promoted together."""
        right_hand_side = self._convert_right_hand_side(b)
        domain, entries, targets = self._domain, self._entries, right_hand_side._entries
        row_domain = domain
        if domain is None or row_domain is not right_hand_side._domain:
            with TranslatedExceptions(entries, targets):
                domain, entries, targets = promote_system(entries, targets)
            # Rational rows stay exact even if the right-hand side is floating-point.
            row_domain = self._promote_entries()[0] if entries is self._entries else domain
        (row_domain or domain).require_finite(entries, self._column_count)
        domain.require_finite(targets, right_hand_side._column_count, " of the right-hand side")
        rows = split_rows(entries, self._column_count)
        return rows, split_columns(targets, right_hand_side._column_count), domain

    def _require_square(self, result_name: str) -> None:
        if self._row_count != self._column_count:
            raise ShapeError(
                f"only a square matrix has {result_name}, and this is {self._format_shape()}"
            )

    def _format_shape(self) -> str:
        return f"{self._row_count} x {self._column_count}"

    def _create_formatter(self, spec: str = "") -> MatrixFormatter:
        return MatrixFormatter(self._entries, self._column_count, spec, self._separator)

    # Shape

    def rows(self) -> int:
        """Return the number of rows.

        >>> from matrices import Matrix
        >>> Matrix([[1, 2, 3]]).rows()
        1
        """
        return self._row_count

    def columns(self) -> int:
        """Return the number of columns.

        >>> from matrices import Matrix
        >>> Matrix([[1, 2, 3]]).columns()
        3
        """
        return self._column_count

    def size(self) -> tuple[int, int]:
        """Return the numbers of rows and of columns.

        >>> from matrices import Matrix
        >>> Matrix([[1, 2, 3]]).size()
        (1, 3)
        """
        return self._row_count, self._column_count

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns, under NumPy's name.

        >>> from matrices import Matrix
        >>> Matrix([[1, 2, 3]]).shape
        (1, 3)
        """
        return self._row_count, self._column_count

    def __len__(self) -> int:
        return self._row_count

    # Reading

    def _compute_offset(self, row: int, column: int) -> int:
        if type(row) is not int or not 0 <= row < self._row_count:
            row = inputs.validate_index(row, self._row_count, "row")
        if type(column) is not int or not 0 <= column < self._column_count:
            column = inputs.validate_index(column, self._column_count, "column")
        return row * self._column_count + column

    def get(self, row: int, column: int) -> E:
        """Return the entry at ``row`` and ``column``. A negative index counts from the end.

        Raises PositionError if an index is out of range.

        >>> from matrices import Matrix
        >>> Matrix([[1, 2], [3, 4]]).get(1, 0)
        3
        """
        entry: E = self._entries[self._compute_offset(row, column)]
        return entry

    def scalar(self) -> E:
        """Return the only entry. Raises ShapeError unless the matrix is 1 x 1.

        >>> from matrices import Matrix
        >>> Matrix([[7]]).scalar()
        7
        """
        if len(self._entries) != 1:
            raise ShapeError(f"only a 1 x 1 matrix is a scalar, not {self._format_shape()}")
        return self.get(0, 0)

    def _select_offsets(self, key: object) -> tuple[list[int], int]:
        """Return the offsets of the entries that ``key`` selects, and their column count."""
        selectors = key if type(key) is tuple else (key, slice(None))
        if len(selectors) != 2:
            raise OperandError(f"a matrix takes one or two indices, not {len(selectors)}")
        rows = inputs.select_indices(selectors[0], self._row_count, "row")
        columns = inputs.select_indices(selectors[1], self._column_count, "column")
        check_size(len(rows), len(columns))
        row_offsets = [row * self._column_count for row in rows]
        return [start + column for start in row_offsets for column in columns], len(columns)

    @overload
    def __getitem__(self, key: tuple[int, int]) -> E: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, key: int) -> tuple[E, ...]: ...
    @overload
    def __getitem__(self, key: Selector | tuple[int | Selector, int | Selector]) -> Self: ...

    def __getitem__(self, key: Any) -> object:
        """``m[r, c]`` is an entry and ``m[r]`` a tuple. Slices and lists give a copied matrix.

        Raises PositionError if an index in ``key`` is out of range.

        >>> from matrices import Matrix
        >>> m = Matrix([[1, 2], [3, 4]])
        >>> m[1, 0], m[1], m[:, 0]
        (3, (3, 4), Matrix([[1], [3]]))
        """
        if _is_entry_key(key):
            return self._entries[self._compute_offset(*key)]
        if _is_single_index(key):
            return Row(self.row_iter(key))
        offsets, column_count = self._select_offsets(key)
        return self._from_entries(list(map(self._entries.__getitem__, offsets)), column_count)

    def __iter__(self) -> Iterator[tuple[E, ...]]:
        return map(Row, self.to_list())

    def __contains__(self, value: object) -> bool:
        """Return whether a number is one of the entries, or a tuple or a list one of the rows."""
        if isinstance(value, (tuple, list)):
            return list(value) in self.to_list()
        return value in self._entries

    def row_iter(self, row: int) -> Iterator[E]:
        """Iterate over the entries of ``row``. Later edits do not affect any of the iterators.

        Raises PositionError if ``row`` is out of range.

        >>> from matrices import Matrix
        >>> list(Matrix([[1, 2], [3, 4]]).row_iter(1))
        [3, 4]
        """
        start = self._compute_offset(row, 0)
        return iter(self._entries[start : start + self._column_count])

    def column_iter(self, column: int) -> Iterator[E]:
        """Iterate over the entries of ``column``. Raises PositionError if it is out of range.

        >>> from matrices import Matrix
        >>> list(Matrix([[1, 2], [3, 4]]).column_iter(1))
        [2, 4]
        """
        return iter(self._entries[self._compute_offset(0, column) :: self._column_count])

    def diagonal_iter(self) -> Iterator[E]:
        """Iterate over the entries (0, 0), (1, 1) and so on.

        >>> from matrices import Matrix
        >>> list(Matrix([[1, 2], [3, 4]]).diagonal_iter())
        [1, 4]
        """
        return iter(self._entries[: self._column_count**2 : self._column_count + 1])

    def row_major_iter(self) -> Iterator[E]:
        """Iterate over all entries, row by row.

        >>> from matrices import Matrix
        >>> list(Matrix([[1, 2], [3, 4]]).row_major_iter())
        [1, 2, 3, 4]
        """
        return iter(self._entries[:])

    def column_major_iter(self) -> Iterator[E]:
        """Iterate over all entries, column by column.

        >>> from matrices import Matrix
        >>> list(Matrix([[1, 2], [3, 4]]).column_major_iter())
        [1, 3, 2, 4]
        """
        return self.transpose().row_major_iter()

    def to_list(self) -> Vectors[E]:
        """Return the rows, as new lists.

        >>> from matrices import Matrix
        >>> Matrix.identity(2).to_list()
        [[1, 0], [0, 1]]
        """
        return split_rows(self._entries, self._column_count)

    # Editing in place. Each method validates everything before it changes anything.

    def set(self, row: int, column: int, value: E) -> None:
        """Replace the entry at ``row`` and ``column`` by ``value``.

        Raises PositionError if an index is out of range, and OperandError for a non-number.

        >>> from matrices import Matrix
        >>> m = Matrix([[1, 2]])
        >>> m.set(0, 1, 5)
        >>> m
        Matrix([[1, 5]])
        """
        offset = self._compute_offset(row, column)
        if type(value) not in CONSTANT_DOMAINS:
            value = require_entry(value, f"the value for row {row}, column {column}")
        self._entries[offset] = value
        self._domain = None

    def __setitem__(self, key: Any, value: object) -> None:
        """Set the entry or the block at ``key`` to ``value``: a number, a table or a sequence.

        Raises ShapeError if ``value`` does not have the shape of the block.

        >>> from matrices import Matrix
        >>> m = Matrix.zeros((2, 2))
        >>> m[:, 1] = [5, 6]
        >>> m
        Matrix([[0, 5], [0, 6]])
        """
        if _is_entry_key(key):
            return self.set(key[0], key[1], cast(E, value))
        offsets, column_count = self._select_offsets(key)
        row_count = len(offsets) // column_count
        if (entry := convert_to_entry(value)) is not None:
            values = [entry] * len(offsets)
        else:
            block = _convert_to_block(value, row_count, column_count)
            if block.shape != (row_count, column_count):
                raise ShapeError(
                    f"cannot assign {block._format_shape()} to a {row_count} x {column_count} block"
                )
            values = block._entries[:]
        self._domain = None
        # One call that runs in C, so that an interrupt cannot leave it half done.
        deque(map(self._entries.__setitem__, offsets, values), maxlen=0)

    def insert_row(self, row: int, value: E) -> None:
        """Insert a row filled with ``value``, so that it has the index ``row``.

        Raises PositionError if ``row`` is out of range, and OperandError for a non-number.

        >>> from matrices import Matrix
        >>> m = Matrix([[1, 2]])
        >>> m.insert_row(0, 9)
        >>> m
        Matrix([[9, 9], [1, 2]])
        """
        self.insert_row_with(row, [value] * self._column_count)

    def insert_column(self, column: int, value: E) -> None:
        """Insert a column filled with ``value``, so that it has the index ``column``.

        Raises PositionError if ``column`` is out of range, and OperandError for a non-number.

        >>> from matrices import Matrix
        >>> m = Matrix([[1, 2]])
        >>> m.insert_column(0, 9)
        >>> m
        Matrix([[9, 1, 2]])
        """
        self.insert_column_with(column, [value] * self._row_count)

    def insert_row_with(self, row: int, values: Iterable[E]) -> None:
        """Insert ``values`` as a row, so that it has the index ``row``.

        Raises PositionError if ``row`` is out of range, and ShapeError for a wrong value count.

        >>> from matrices import Matrix
        >>> m = Matrix([[1, 2]])
        >>> m.insert_row_with(1, [3, 4])
        >>> m
        Matrix([[1, 2], [3, 4]])
        """
        row = inputs.validate_index(row, self._row_count, "row", allow_end=True)
        check_size(self._row_count + 1, self._column_count)
        start = row * self._column_count
        self._entries[start:start] = inputs.read_entries(values, self._column_count, "the new row")
        self._row_count += 1
        self._domain = None

    def insert_column_with(self, column: int, values: Iterable[E]) -> None:
        """Insert ``values`` as a column, so that it has the index ``column``.

        Raises PositionError if ``column`` is out of range, and ShapeError for a wrong value count.

        >>> from matrices import Matrix
        >>> m = Matrix([[1], [3]])
        >>> m.insert_column_with(1, [2, 4])
        >>> m
        Matrix([[1, 2], [3, 4]])
        """
        column = inputs.validate_index(column, self._column_count, "column", allow_end=True)
        check_size(self._row_count, self._column_count + 1)
        entries = inputs.read_entries(values, self._row_count, "the new column")
        rows = split_rows(self._entries, self._column_count)
        for row, entry in zip(rows, entries):
            row.insert(column, entry)
        self._entries, self._column_count = flatten(rows), self._column_count + 1
        self._domain, self._separator = None, 0

    def remove_row(self, row: int) -> None:
        """Remove ``row``.

        Raises PositionError if it is out of range, and ShapeError if it is the only row.

        >>> from matrices import Matrix
        >>> m = Matrix([[1, 2], [3, 4]])
        >>> m.remove_row(0)
        >>> m
        Matrix([[3, 4]])
        """
        start = self._compute_offset(row, 0)
        check_size(self._row_count - 1, self._column_count)
        del self._entries[start : start + self._column_count]
        self._row_count -= 1
        self._domain = None

    def remove_column(self, column: int) -> None:
        """Remove ``column``.

        Raises PositionError if it is out of range, and ShapeError if it is the only column.

        >>> from matrices import Matrix
        >>> m = Matrix([[1, 2], [3, 4]])
        >>> m.remove_column(0)
        >>> m
        Matrix([[2], [4]])
        """
        start = self._compute_offset(0, column)
        check_size(self._row_count, self._column_count - 1)
        del self._entries[start :: self._column_count]
        self._column_count -= 1
        self._domain, self._separator = None, 0

    def map_mut(self, function: Callable[[E], E]) -> None:
        """Replace each entry by ``function(entry)``. Raises OperandError for a non-number.

        >>> from matrices import Matrix
        >>> m = Matrix([[-1, 2]])
        >>> m.map_mut(abs)
        >>> m
        Matrix([[1, 2]])
        """
        self._initialize(list(map(function, self._entries)), self._column_count, self._separator)

    def map_mut_with_index(self, function: Callable[[E, int, int], E]) -> None:
        """Replace each entry by ``function(entry, row, column)``.

        Raises OperandError if a result is not a number.

        >>> from matrices import Matrix
        >>> m = Matrix([[5, 5]])
        >>> m.map_mut_with_index(lambda entry, row, column: entry + column)
        >>> m
        Matrix([[5, 6]])
        """
        self._initialize(self._map_with_index(function), self._column_count, self._separator)

    def _map_with_index[F](self, function: Callable[[E, int, int], F]) -> list[F]:
        indices = product(range(self._row_count), range(self._column_count))
        return [function(entry, *index) for entry, index in zip(self._entries, indices)]

    def transpose_mut(self) -> None:
        """Transpose the matrix in place.

        >>> from matrices import Matrix
        >>> m = Matrix([[1, 2]])
        >>> m.transpose_mut()
        >>> m
        Matrix([[1], [2]])
        """
        self._entries, self._separator = self.transpose()._entries, 0
        self._row_count, self._column_count = self._column_count, self._row_count

    # Copies

    def clone(self) -> Self:
        """Return a copy that can be edited independently.

        >>> from matrices import Matrix
        >>> Matrix([[1, 2]]).clone()
        Matrix([[1, 2]])
        """
        entries = self._entries[:]
        return self._from_entries(entries, self._column_count, self._domain, self._separator)

    __copy__ = clone

    def __getstate__(self) -> object:
        return (self.to_list(), self._separator) if self._separator else self.to_list()

    def __setstate__(self, state: Rows | tuple[Rows, int]) -> None:
        rows, separator = state if isinstance(state, tuple) else (state, 0)
        self._initialize(flatten(rows), len(rows[0]), separator)

    def transpose(self) -> Self:
        """Return the matrix whose rows are the columns of this one.

        >>> from matrices import Matrix
        >>> Matrix([[1, 2]]).transpose()
        Matrix([[1], [2]])
        """
        entries, column_count = self._entries, self._column_count
        transposed_entries: Vector = []
        for column in range(column_count):
            transposed_entries += entries[column::column_count]
        return self._from_entries(transposed_entries, self._row_count, self._domain)

    @property
    def T(self) -> Self:
        """The transpose.

        >>> from matrices import Matrix
        >>> Matrix([[1, 2]]).T
        Matrix([[1], [2]])
        """
        return self.transpose()

    def hstack(self, *others: Grid) -> Self:
        """Return this matrix with ``others`` to its right. Raises ShapeError if row counts differ.

        >>> from matrices import Matrix
        >>> Matrix([[1]]).hstack(Matrix([[2, 3]]))
        Matrix([[1, 2, 3]])
        """
        blocks = self._validate_blocks(others, 0)
        rows = zip(*(block.to_list() for block in blocks))
        return self._from_entries(flatten(flatten(rows)), sum(map(Grid.columns, blocks)))

    def vstack(self, *others: Grid) -> Self:
        """Return this matrix with ``others`` below it. Raises ShapeError if column counts differ.

        >>> from matrices import Matrix
        >>> Matrix([[1, 2]]).vstack(Matrix([[3, 4]]))
        Matrix([[1, 2], [3, 4]])
        """
        entries = flatten(block._entries for block in self._validate_blocks(others, 1))
        return self._from_entries(entries, self._column_count)

    def _validate_blocks(self, others: Sequence[Grid], axis: int) -> list[Grid]:
        blocks = [self, *others]
        for block in blocks:
            if not isinstance(block, Grid):
                raise OperandError(f"only matrices can be stacked, not a {type(block).__name__}")
            if block.shape[axis] != self.shape[axis]:
                raise ShapeError(
                    f"cannot stack {self._format_shape()} and {block._format_shape()}: "
                    f"the numbers of {('rows', 'columns')[axis]} differ"
                )
        length = sum(block.shape[1 - axis] for block in blocks)
        check_size(*((length, self._column_count) if axis else (self._row_count, length)))
        return blocks


def _is_single_index(index: object) -> bool:
    return type(index) is int or not isinstance(index, (slice, Iterable))


def _is_entry_key(key: object) -> bool:
    return (
        type(key) is tuple
        and len(key) == 2
        and _is_single_index(key[0])
        and _is_single_index(key[1])
    )


def convert_to_grid(value: object, description: str) -> Grid:
    """Convert a matrix, a table, or a sequence of numbers that stands for a column."""
    if isinstance(value, Grid):
        return value
    if type(value) is list and value and type(value[0]) in BUILT_IN_TYPES:
        return Grid._from_values(value.copy(), 1)
    if not is_frame(value):
        value = items = inputs.read_sequence(value, description)
        if items and convert_to_entry(items[0]) is not None:
            return Grid._from_values(items, 1)
    return Grid._from_values(*inputs.read_rows(value))


def _convert_to_block(value: object, row_count: int, column_count: int) -> Grid:
    """A sequence of numbers fills a block of one column, and is otherwise a row."""
    if not (isinstance(value, Grid) or is_frame(value)):
        value = items = inputs.read_sequence(value, "the assigned value", row_count * column_count)
        if column_count > 1 and items and convert_to_entry(items[0]) is not None:
            value = [items]
    return convert_to_grid(value, "the assigned value")
