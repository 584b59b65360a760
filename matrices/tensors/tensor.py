"""``Tensor``: arithmetic, sums and display. Operations on entries delegate to ``Matrix``."""

from collections.abc import Callable
from itertools import product
from math import prod
from typing import Any, NoReturn

from matrices import summaries
from matrices.display import is_too_long_for_repr
from matrices.errors import OperandError, RangeError, ShapeError
from matrices.kernels import flatten, split_rows
from matrices.matrix import Matrix
from matrices.scalars.conversion import convert_to_entry
from matrices.tensors import dimensions, display
from matrices.tensors.arrangement import TensorStorage
from matrices.tensors.dimensions import (
    Names,
    Sizes,
    create_sizes,
    format_shape,
    require_known_names,
)
from matrices.tensors.sums import sum_batches


class Tensor[E = Any](TensorStorage[E]):
    """An array with named dimensions, whose entries are those that a ``Matrix`` may hold.

    ``nested`` is nested sequences or an array, and ``names`` has a name for each dimension. Two
    tensors are matched by name, and the result has the left operand's dimension order. Every result
    is a copy.

    >>> t = Tensor([[1, 2, 3], [4, 5, 6]], ("row", "column"))
    >>> print(t + t.reorder("column", "row"))
    (row: 2, column: 3)
    [ 2   4   6 ]
    [ 8  10  12 ]
    >>> t.sum("row")
    Tensor([5, 7, 9], ('column',))
    """

    __slots__ = ()
    __array_priority__ = 100  # a NumPy scalar on the left defers to the reflected operator

    # Entry by entry

    def map[F](self, function: Callable[[E], F]) -> Tensor[F]:
        """Return the tensor of ``function(entry)``. Raises OperandError unless it gives numbers.

        >>> Tensor([1, 2], "x").map(lambda entry: entry * 10)
        Tensor([10, 20], ('x',))
        """
        return Tensor._from_entries(list(map(function, self.entries())), self._sizes)

    def map_with_index[F](self, function: Callable[..., F]) -> Tensor[F]:
        """Return the tensor of ``function(entry, *indices)``, with the errors of ``map``.

        >>> Tensor([1, 2], "x").map_with_index(lambda entry, index: entry + index)
        Tensor([1, 3], ('x',))
        """
        indexed_entries = zip(self.entries(), product(*map(range, self.shape)))
        return Tensor._from_entries(
            [function(entry, *indices) for entry, indices in indexed_entries], self._sizes
        )

    def elementwise[F](self, other: Tensor, function: Callable[[E, Any], F]) -> Tensor[F]:
        """Return ``function`` of each pair of entries. Raises ShapeError unless ``other`` matches.

        >>> Tensor([1, 2], "x").elementwise(Tensor([5, 0], "x"), max)
        Tensor([5, 2], ('x',))
        """
        others = self._align_entries(other).row_major_iter()
        return Tensor._from_entries(list(map(function, self.entries(), others)), self._sizes)

    def _align_entries(self, other: object) -> Matrix:
        """The entries of another tensor, reordered to this tensor's dimensions."""
        dimensions.require_same_sizes(self._sizes, require_tensor(other)._sizes)
        return require_tensor(other)._unfold_entries(self.names, self._matrix.columns())

    def _convert_operand(self, other: object) -> Any:
        if isinstance(other, Tensor):
            return self._align_entries(other)
        number = convert_to_entry(other)
        if number is None:
            raise OperandError(
                f"the other operand must be a Tensor or a number, not a {type(other).__name__}"
            )
        return number

    def _convert_factor(self, other: object) -> Any:
        if isinstance(other, Tensor):
            raise OperandError(
                "* and / take a number, such as t.scalar(). For two tensors, use @, einsum or "
                "elementwise"
            )
        return self._convert_operand(other)

    def __add__(self, other: object) -> Tensor:
        return self._wrap_matrix(self._matrix + self._convert_operand(other), self._sizes)

    def __radd__(self, other: object) -> Tensor:
        return self._wrap_matrix(self._convert_operand(other) + self._matrix, self._sizes)

    def __sub__(self, other: object) -> Tensor:
        return self._wrap_matrix(self._matrix - self._convert_operand(other), self._sizes)

    def __rsub__(self, other: object) -> Tensor:
        return self._wrap_matrix(self._convert_operand(other) - self._matrix, self._sizes)

    def __mul__(self, other: object) -> Tensor:
        return self._wrap_matrix(self._matrix * self._convert_factor(other), self._sizes)

    def __rmul__(self, other: object) -> Tensor:
        return self._wrap_matrix(self._convert_factor(other) * self._matrix, self._sizes)

    def __truediv__(self, other: object) -> Tensor:
        return self._wrap_matrix(self._matrix / self._convert_factor(other), self._sizes)

    def __neg__(self) -> Tensor[E]:
        return self._wrap_matrix(-self._matrix, self._sizes)

    def __pos__(self) -> Tensor[E]:
        return self.clone()

    def __abs__(self) -> Tensor:
        return self._wrap_matrix(abs(self._matrix), self._sizes)

    def __round__(self, digits: int | None = None) -> Tensor:
        return self._wrap_matrix(self._matrix.__round__(digits), self._sizes)

    # Along dimensions

    def __matmul__(self, other: Tensor) -> Tensor:
        """The sum of products over the last dimension of self and the first of ``other``."""
        left, right = self._sizes, require_tensor(other)._sizes
        if not left or self.names[-1:] != other.names[:1]:
            raise ShapeError(
                f"@ needs the last name of {format_shape(left)} to be the first of "
                f"{format_shape(right)}; use reorder, rename or einsum"
            )
        if self.shape[-1] != other.shape[0]:
            raise ShapeError(
                f"{self.names[-1]!r} has two lengths in "
                f"{format_shape(left)} and {format_shape(right)}"
            )
        names, lengths = self.names[:-1] + other.names[1:], self.shape[:-1] + other.shape[1:]
        sizes = create_sizes(names, lengths, left, right)
        matrix = self._matrix @ other._unfold_entries(other.names, prod(other.shape[1:]))
        return Tensor._wrap_matrix(matrix, sizes)

    def __rmatmul__(self, other: object) -> Tensor:
        return require_tensor(other) @ self

    def _group_entries(self, names: Names) -> tuple[list[Any], int, Sizes]:
        """Return the entries grouped along ``names``, the group length, and the other sizes."""
        reduced_names = require_known_names(names, self._sizes) or self.names
        remaining_sizes = {
            name: length for name, length in self._sizes.items() if name not in reduced_names
        }
        inner_names = [name for name in self._sizes if name in reduced_names]
        return (
            self._order_entries((*remaining_sizes, *inner_names)),
            prod(self._sizes[name] for name in inner_names),
            remaining_sizes,
        )

    def sum(self, *names: str) -> Tensor:
        """Return the sums over ``names``, or over all dimensions. A float sum is rounded once.

        Raises ShapeError for an unknown name.

        >>> Tensor([[1, 2], [3, 4]], ("x", "y")).sum("y")
        Tensor([3, 7], ('x',))
        """
        entries, count, remaining_sizes = self._group_entries(names)
        return Tensor._from_entries(sum_batches(entries, count), remaining_sizes)

    def mean(self, *names: str) -> Tensor:
        """Return the means over ``names``, or over all dimensions. Exact entries stay exact.

        Raises ShapeError for an unknown name.

        >>> Tensor([1.0, 2.0], "x").mean().scalar()
        1.5
        """
        entries, count, remaining_sizes = self._group_entries(names)
        try:
            return Tensor._from_entries(sum_batches(entries, count), remaining_sizes) / count
        except RangeError:  # the sum may overflow although the mean does not
            return Tensor._from_entries(
                list(map(summaries.mean, split_rows(entries, count))), remaining_sizes
            )

    def softmax(self, name: str) -> Tensor:
        """Return the exponentials, scaled to sum to 1 along the dimension ``name``.

        Raises ShapeError for an unknown name.

        >>> Tensor([3.0, 3.0], "x").softmax("x")
        Tensor([0.5, 0.5], ('x',))
        """
        entries, count, remaining_sizes = self._group_entries((name,))
        weights = flatten(map(summaries.softmax, split_rows(entries, count)))
        return Tensor._from_entries(weights, remaining_sizes | {name: count}).reorder(*self.names)

    def covariance(self, feature: str, *, sample: bool = False) -> Tensor:
        """Return the covariances along the dimension ``feature``, with the names "i" and "j".

        The other dimension counts the samples, and ``sample`` divides by n - 1. Raises ShapeError
        unless there are two dimensions.

        >>> Tensor([[1.0, 3.0]], ("x", "sample")).covariance("x")
        Tensor([[1.0]], ('i', 'j'))
        """
        require_known_names((feature,), self._sizes)
        if len(self._sizes) != 2:
            raise ShapeError(
                f"a covariance needs samples and features, not {format_shape(self._sizes)}"
            )
        sizes = create_sizes(("i", "j"), [self._sizes[feature]] * 2, self._sizes)
        data = self._matrix if feature == self.names[1] else self._matrix.transpose()
        return Tensor._wrap_matrix(data.covariance_column_features(sample=sample), sizes)

    # Comparing

    def __eq__(self, other: object) -> bool:
        """The same names in the same order, and equal entries. With no names, it is its entry."""
        if isinstance(other, Tensor):
            return self.names == other.names and self.similar(other)
        if not self._sizes and convert_to_entry(other) is not None:
            return bool(self.scalar() == other)
        return NotImplemented

    def __contains__(self, value: object) -> bool:
        return value in self._matrix

    def similar(self, other: Tensor) -> bool:
        """Return whether ``other`` is equal once its dimensions are in the same order.

        >>> t = Tensor([[1, 2], [3, 4]], ("x", "y"))
        >>> t.similar(t.reorder("y", "x"))
        True
        """
        return self._sizes == require_tensor(other)._sizes and self._matrix == self._align_entries(
            other
        )

    def is_close(self, other: Tensor, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
        """Like ``similar`` for ``other``, within ``abs_tol`` or ``rel_tol`` of the largest entry.

        >>> Tensor([0.1 + 0.2], "x").is_close(Tensor([0.3], "x"))
        True
        """
        return self._sizes == require_tensor(other)._sizes and self._matrix.is_close(
            self._align_entries(other), rel_tol=rel_tol, abs_tol=abs_tol
        )

    # Showing and converting

    def __repr__(self) -> str:
        if is_too_long_for_repr(self._matrix._entries):
            return f"<Tensor {self}>"
        return f"Tensor({self.to_list()!r}, {self.names!r})"

    def __str__(self) -> str:
        return format(self)

    def __format__(self, spec: str) -> str:
        return display.format_text(self._matrix, self._sizes, spec)

    def _repr_html_(self) -> str:
        return display.format_html(self._matrix, self._sizes)

    def __float__(self) -> float:
        return float(Matrix.from_scalar(self.scalar()))

    def __bool__(self) -> bool:
        return bool(self.scalar())

    def __array__(self, dtype: object = None, copy: bool | None = None) -> Any:
        if copy is False:
            raise ValueError("a Tensor cannot become an array without a copy")
        return self._matrix.__array__(dtype).reshape(self.shape)

    @property
    def transpose(self) -> NoReturn:
        """There is none: in some libraries it moves the names, and in others it leaves them."""
        raise _NoTransposeError(
            "a tensor has no transpose. Use reorder to move dimensions along with their names, "
            "or rename to swap the names alone"
        )

    T = transpose


class _NoTransposeError(OperandError, AttributeError):
    """As an AttributeError, it lets ``hasattr`` and a notebook's completion skip it."""


def require_tensor(value: object) -> Tensor:
    if not isinstance(value, Tensor):
        raise OperandError(
            f"expected a Tensor, not a {type(value).__name__}; "
            "name its dimensions with Tensor(data, names)"
        )
    return value
