"""Building, reading and rearranging: the part of a tensor that involves no arithmetic.

The flat list of entries is kept in a ``Matrix`` with one column for each index of the last
dimension. So a tensor holds just what a matrix can, and one of two dimensions is its own matrix.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product, starmap
from math import prod
from typing import Any, Self

from matrices import inputs
from matrices.errors import OperandError, ShapeError
from matrices.matrix import Matrix
from matrices.scalars.conversion import require_entry
from matrices.tensors import dimensions, layout
from matrices.tensors.dimensions import (
    Names,
    Sizes,
    create_sizes,
    format_shape,
    require_known_names,
)

_MIN_COPY_RATIO = 50  # below 1 entry in this many, indexing is faster than copying the list


class TensorStorage[E](dimensions.NamedDimensions):
    """The base class of ``Tensor``."""

    __slots__ = ("_matrix", "_sizes")
    _matrix: Matrix[E]
    _sizes: Sizes  # never changed, so tensors may share it

    # Building

    def __init__(self, nested: object, names: Iterable[str]) -> None:
        """Copy nested sequences or an array, with a name for each dimension, outermost first."""
        if isinstance(nested, dimensions.NamedDimensions):
            raise OperandError("this is a tensor already; use clone, rename or reorder")
        entries, self._sizes = layout.flatten_nested(nested, dimensions.validate_names(names))
        self._matrix = _fold_entries(entries, self._sizes)

    @classmethod
    def from_flat(cls, sizes: Mapping[str, int], values: Iterable[E]) -> Self:
        """Return a tensor of these ``sizes``, with ``values`` in row-major order.

        Raises ShapeError for the wrong number of values.

        >>> from matrices.tensors import Tensor
        >>> Tensor.from_flat({"x": 2, "y": 1}, [5, 6])
        Tensor([[5], [6]], ('x', 'y'))
        """
        validated_sizes = dimensions.validate_sizes(sizes)
        entries = inputs.read_entries(
            values, prod(validated_sizes.values()), f"the shape {format_shape(validated_sizes)}"
        )
        return cls._from_entries(entries, validated_sizes)

    @classmethod
    def from_fn(cls, sizes: Mapping[str, int], function: Callable[..., E]) -> Self:
        """Return a tensor of these ``sizes``, whose entries are ``function(*indices)``.

        >>> from matrices.tensors import Tensor
        >>> Tensor.from_fn({"x": 3}, lambda index: index**2)
        Tensor([0, 1, 4], ('x',))
        """
        validated_sizes = dimensions.validate_sizes(sizes)
        indices = product(*map(range, validated_sizes.values()))
        return cls._from_entries(list(starmap(function, indices)), validated_sizes)

    @classmethod
    def from_matrix(cls, matrix: Matrix[E], names: Iterable[str]) -> Self:
        """Name the dimensions of ``matrix``. Raises ShapeError unless there are two ``names``.

        >>> from matrices.tensors import Tensor
        >>> Tensor.from_matrix(Matrix([[1, 2]]), ("x", "y"))
        Tensor([[1, 2]], ('x', 'y'))
        """
        if not isinstance(matrix, Matrix):
            raise OperandError(f"from_matrix takes a Matrix, not a {type(matrix).__name__}")
        validated_names = dimensions.validate_names(names)
        if len(validated_names) != 2:
            raise ShapeError(
                f"a matrix of shape {matrix.shape} needs two names, not {validated_names}"
            )
        return cls._wrap_matrix(matrix.clone(), create_sizes(validated_names, matrix.shape))

    @classmethod
    def _from_entries(cls, entries: Sequence[object], sizes: Sizes) -> Self:
        return cls._wrap_matrix(_fold_entries(entries, sizes), sizes)

    @classmethod
    def _wrap_matrix(cls, matrix: Matrix, sizes: Sizes) -> Self:
        """Return a tensor that owns ``matrix``, whose entries are in row-major order."""
        if matrix.columns() != _get_last_length(sizes):
            matrix = _fold_entries(list(matrix.row_major_iter()), sizes)
        tensor = object.__new__(cls)
        tensor._matrix, tensor._sizes = matrix, sizes
        return tensor

    def clone(self) -> Self:
        """Return a copy that shares no storage.

        >>> from matrices.tensors import Tensor
        >>> Tensor([1, 2], "x").clone()
        Tensor([1, 2], ('x',))
        """
        return self._wrap_matrix(self._matrix.clone(), self._sizes)

    __copy__ = clone

    # Reading and editing

    @property
    def names(self) -> Names:
        """The names of the dimensions, in order."""
        return tuple(self._sizes)

    @property
    def shape(self) -> tuple[int, ...]:
        """The lengths of the dimensions, in order."""
        return tuple(self._sizes.values())

    @property
    def sizes(self) -> Sizes:
        """The length of each dimension by its name."""
        return dict(self._sizes)

    def _locate_entry(self, key: object) -> tuple[int, int]:
        """Return the row and the column of the entry at ``key`` in the underlying matrix."""
        indices = key if type(key) is tuple else (key,)
        if len(indices) != len(self._sizes):
            raise ShapeError(
                f"an entry of {format_shape(self._sizes)} needs one index per dimension, not "
                f"{indices!r:.60}; for a part of it, use select"
            )
        position = 0
        for index, (name, length) in zip(indices, self._sizes.items()):
            if type(index) is not int or not 0 <= index < length:
                if dimensions.is_multiple_selector(index):
                    raise OperandError(f"[] takes integers, not {index!r:.60}; use select")
                index = dimensions.validate_index(index, name, self._sizes)
            position = position * length + index
        return divmod(position, self._matrix.columns())

    def __getitem__(self, key: int | tuple[int, ...]) -> E:
        return self._matrix.get(*self._locate_entry(key))

    def __setitem__(self, key: int | tuple[int, ...], value: E) -> None:
        self._matrix.set(*self._locate_entry(key), require_entry(value, "the assigned value"))

    def get(self, /, **indices: int) -> E:
        """Return the entry with these ``indices``, one for each dimension by its name.

        Raises PositionError for an index out of range.

        >>> from matrices.tensors import Tensor
        >>> Tensor([[1, 2], [3, 4]], ("x", "y")).get(x=1, y=0)
        3
        """
        dimensions.require_all_names(tuple(indices), self._sizes)
        return self[tuple(indices[name] for name in self._sizes)]

    def scalar(self) -> E:
        """Return the only entry. Raises ShapeError if there are several.

        >>> from matrices.tensors import Tensor
        >>> Tensor([1, 2], "x").sum().scalar()
        3
        """
        if self._matrix.shape != (1, 1):
            raise ShapeError(f"only one entry makes a scalar, not {format_shape(self._sizes)}")
        return self._matrix.scalar()

    def entries(self) -> Iterator[E]:
        """Iterate over the entries in row-major order.

        >>> from matrices.tensors import Tensor
        >>> list(Tensor([[1, 2], [3, 4]], ("x", "y")).entries())
        [1, 2, 3, 4]
        """
        return self._matrix.row_major_iter()

    def __iter__(self) -> Iterator[E]:
        if len(self._sizes) != 1:
            raise OperandError(
                f"iteration over {format_shape(self._sizes)} is ambiguous; use entries or select"
            )
        return self.entries()

    def to_list(self) -> Any:
        """Return the entries as nested lists.

        >>> from matrices.tensors import Tensor
        >>> Tensor([[1, 2], [3, 4]], ("x", "y")).to_list()
        [[1, 2], [3, 4]]
        """
        return layout.nest_entries(list(self.entries()), self.shape)

    def to_matrix(self) -> Matrix[E]:
        """Return the matrix of two dimensions, or the column of one. Otherwise raise ShapeError.

        >>> from matrices.tensors import Tensor
        >>> Tensor([1, 2], "x").to_matrix()
        Matrix([[1], [2]])
        """
        if len(self._sizes) > 2:
            raise ShapeError(
                f"{format_shape(self._sizes)} has too many dimensions for a matrix; "
                "use select or reshape first"
            )
        return self._matrix.clone() if len(self._sizes) == 2 else self._matrix.transpose()

    # Rearranging

    def _order_entries(self, names: Names) -> list[E]:
        """Return the flat list of entries for the dimension order ``names``."""
        return layout.reorder_entries(list(self.entries()), self._sizes, names)

    def _unfold_entries(self, names: Names, width: int) -> Matrix[E]:
        """``_order_entries`` as a matrix of this width. It may share storage, so do not keep it."""
        matrix, current_names = self._matrix, tuple(self._sizes)
        if names == current_names and width == matrix.columns():
            return matrix
        rows, columns = matrix.shape
        if names == current_names[-1:] + current_names[:-1] and width == rows:
            return matrix.transpose()
        return Matrix.from_flat_row_major(
            (rows * columns // width, width), self._order_entries(names)
        )

    def reorder(self, *names: str) -> Self:
        """Return a copy with its dimensions in the order ``names``.

        Raises ShapeError unless each is listed once.

        >>> from matrices.tensors import Tensor
        >>> Tensor([[1, 2], [3, 4]], ("x", "y")).reorder("y", "x")
        Tensor([[1, 3], [2, 4]], ('y', 'x'))
        """
        order = dimensions.require_all_names(names, self._sizes)
        sizes = {name: self._sizes[name] for name in order}
        matrix = self._unfold_entries(order, _get_last_length(sizes))
        return self._wrap_matrix(matrix.clone() if matrix is self._matrix else matrix, sizes)

    def rename(self, /, **new_names: str) -> Self:
        """Give dimensions ``new_names``, as old="new". Raises ShapeError for an unknown name.

        >>> from matrices.tensors import Tensor
        >>> Tensor([1, 2], "x").rename(x="sample")
        Tensor([1, 2], ('sample',))
        """
        require_known_names(tuple(new_names), self._sizes)
        names = dimensions.validate_names(tuple(new_names.get(name, name) for name in self._sizes))
        return self._wrap_matrix(self._matrix.clone(), create_sizes(names, self.shape, self._sizes))

    def select(self, /, **selectors: int | slice | Iterable[int]) -> Self:
        """Return the part that the ``selectors`` give, by the name of a dimension.

        An index removes its dimension, and a slice or a list keeps it. Raises PositionError for an
        index out of range.

        >>> from matrices.tensors import Tensor
        >>> Tensor([[1, 2], [3, 4]], ("x", "y")).select(y=1)
        Tensor([2, 4], ('x',))
        """
        require_known_names(tuple(selectors), self._sizes)
        axes: dict[str, layout.Offsets] = dict(layout.compute_offsets(self._sizes))
        result_sizes = dict(self._sizes)
        for name, selector in selectors.items():
            indices = dimensions.select_indices(selector, name, self._sizes)
            axis = axes[name]
            axes[name] = axis[selector] if type(selector) is slice else [axis[i] for i in indices]
            result_sizes[name] = len(indices)
            if not dimensions.is_multiple_selector(selector):
                del result_sizes[name]
        sizes = create_sizes(tuple(result_sizes), result_sizes.values(), self._sizes)
        return self._from_entries(self._gather_entries(list(axes.values())), sizes)

    def _gather_entries(self, axes: list[layout.Offsets]) -> list[E]:
        rows, columns = self._matrix.shape
        if _MIN_COPY_RATIO * prod(map(len, axes)) > rows * columns:
            return layout.gather_entries(list(self.entries()), axes)
        return [
            self._matrix.get(*divmod(position, columns)) for position in layout.sum_offsets(axes)
        ]

    def drop(self, /, **selectors: int | slice | Iterable[int]) -> Self:
        """Return all but the ``selectors``: an index, a slice or a list for each named dimension.

        Raises PositionError for an index out of range.

        >>> from matrices.tensors import Tensor
        >>> Tensor([[1, 2], [3, 4]], ("x", "y")).drop(y=1)
        Tensor([[1], [3]], ('x', 'y'))
        """
        remaining_indices = {}
        for name in require_known_names(tuple(selectors), self._sizes):
            dropped_indices = set(dimensions.select_indices(selectors[name], name, self._sizes))
            remaining_indices[name] = [
                index for index in range(self._sizes[name]) if index not in dropped_indices
            ]
        return self.select(**remaining_indices)

    def reverse(self, *names: str) -> Self:
        """Reverse the entries along ``names``, or along all dimensions.

        Raises ShapeError for an unknown name.

        >>> from matrices.tensors import Tensor
        >>> Tensor([[1, 2], [3, 4]], ("x", "y")).reverse("y")
        Tensor([[2, 1], [4, 3]], ('x', 'y'))
        """
        reversed_names = require_known_names(names, self._sizes) or self.names
        return self.select(**dict.fromkeys(reversed_names, slice(None, None, -1)))

    def expand(self, name: str, at: int = 0) -> Self:
        """Insert a dimension ``name`` of length 1 at index ``at``. Raises ShapeError if it exists.

        >>> from matrices.tensors import Tensor
        >>> Tensor([1, 2], "x").expand("batch")
        Tensor([[1, 2]], ('batch', 'x'))
        """
        position = dimensions.validate_insertion_index(at, self._sizes)
        names, lengths = list(self.names), list(self.shape)
        names.insert(position, name)
        lengths.insert(position, 1)
        return self.reshape(create_sizes(dimensions.validate_names(names), lengths, self._sizes))

    def reshape(self, sizes: Mapping[str, int]) -> Self:
        """Return the same entries with other ``sizes``. Raises ShapeError if the count differs.

        >>> from matrices.tensors import Tensor
        >>> Tensor([1, 2], "x").reshape({"a": 2, "b": 1})
        Tensor([[1], [2]], ('a', 'b'))
        """
        validated_sizes = dimensions.validate_sizes(sizes)
        if prod(validated_sizes.values()) != prod(self.shape):
            raise ShapeError(
                f"{format_shape(self._sizes)} has {prod(self.shape)} entries, "
                f"but {format_shape(validated_sizes)} has {prod(validated_sizes.values())}"
            )
        return self._wrap_matrix(self._matrix.clone(), validated_sizes)

    def flatten(self, name: str) -> Self:
        """Return all entries along one dimension ``name``.

        >>> from matrices.tensors import Tensor
        >>> Tensor([[1, 2], [3, 4]], ("x", "y")).flatten("z")
        Tensor([1, 2, 3, 4], ('z',))
        """
        return self.reshape(create_sizes(dimensions.validate_names((name,)), [prod(self.shape)]))


def _get_last_length(sizes: Sizes) -> int:
    return next(reversed(sizes.values()), 1)


def _fold_entries(entries: Sequence[object], sizes: Sizes) -> Matrix:
    width = _get_last_length(sizes)
    try:
        return Matrix.from_flat_row_major((len(entries) // width, width), entries)
    except OperandError as error:
        operand_error = error
    # Check again, to report the index of the entry in the tensor.
    inputs.convert_entries(
        list(entries), lambda index: f"the entry at {layout.format_position(index, sizes)}"
    )
    raise operand_error
