"""Several tensors as one. Along the first dimension, that is one flat list after the other."""

from collections.abc import Iterable

from matrices import inputs
from matrices.errors import OperandError, ShapeError
from matrices.kernels import flatten
from matrices.protocols import Vector
from matrices.tensors.dimensions import (
    Names,
    Sizes,
    create_sizes,
    require_known_names,
    require_same_sizes,
)
from matrices.tensors.layout import reorder_entries
from matrices.tensors.tensor import Tensor, require_tensor


def stack(tensors: Iterable[Tensor], name: str, at: int = 0) -> Tensor:
    """Stack ``tensors`` of equal sizes along a new dimension ``name``, at the index ``at``.

    >>> stack([Tensor([1, 2], ("x",)), Tensor([3, 4], ("x",))], "point")
    Tensor([[1, 2], [3, 4]], ('point', 'x'))
    """
    parts = _match_tensors(tensors, None)
    first = parts[0]
    order = first.expand(name, at).names
    sizes = create_sizes((name, *first.names), (len(parts), *first.shape), first.sizes)
    return _create_reordered_tensor(
        flatten(part._order_entries(first.names) for part in parts), sizes, order
    )


def concat(tensors: Iterable[Tensor], name: str) -> Tensor:
    """Concatenate ``tensors`` along the dimension ``name``, which they all have.

    >>> concat([Tensor([1, 2], ("x",)), Tensor([3], ("x",))], "x")
    Tensor([1, 2, 3], ('x',))
    """
    parts = _match_tensors(tensors, name)
    first = parts[0]
    lengths = {name: 0} | first.sizes  # so that it comes first
    lengths[name] = sum(part.sizes[name] for part in parts)
    sizes = create_sizes(tuple(lengths), lengths.values(), first.sizes)
    return _create_reordered_tensor(
        flatten(part._order_entries(tuple(sizes)) for part in parts), sizes, first.names
    )


def _create_reordered_tensor(entries: Vector, sizes: Sizes, order: Names) -> Tensor:
    return Tensor._from_entries(
        reorder_entries(entries, sizes, order), {name: sizes[name] for name in order}
    )


def _match_tensors(tensors: object, concat_dimension: str | None) -> list[Tensor]:
    if isinstance(tensors, Tensor):
        raise OperandError("expected a list of tensors, not one tensor")
    parts = list(map(require_tensor, inputs.read_sequence(tensors, "the tensors")))
    if not parts:
        raise ShapeError("there are no tensors to join")
    if concat_dimension is not None:
        require_known_names((concat_dimension,), *(part.sizes for part in parts[:2]))
    for part in parts[1:]:
        require_same_sizes(parts[0].sizes, part.sizes, except_along=concat_dimension)
    return parts
