"""Row-major layout: one flat list, with the last dimension changing fastest.

In the shape (2, 3, 4), entry (i, j, k) is at 12 i + 4 j + k. The factors 12, 4 and 1 are the
strides. So each dimension adds one offset from a list of its own: (0, 12), (0, 4, 8) and
(0, 1, 2, 3). To reorder dimensions is to reorder those lists, and to select or reverse along one
is to slice its list. ``gather_entries`` then fetches the entries.

>>> rows, columns = compute_offsets({"row": 2, "column": 3}).values()
>>> gather_entries(list("abcdef"), [columns, rows])
['a', 'd', 'b', 'e', 'c', 'f']
>>> gather_entries(list("abcdef"), [rows[::-1], columns[1:]])
['e', 'f', 'b', 'c']

Cost: one copy of each entry, a whole line at a time.
"""

from collections.abc import Sequence
from math import prod
from typing import Any

from matrices import containers, inputs
from matrices.errors import OperandError, ShapeError
from matrices.kernels import flatten, split_rows
from matrices.protocols import Vector
from matrices.scalars.conversion import convert_to_entry
from matrices.tensors.dimensions import NamedDimensions, Names, Sizes, create_sizes, format_shape

type Offsets = Sequence[int]


def compute_offsets(sizes: Sizes) -> dict[str, range]:
    """What each index of each dimension adds to the position in the flat list."""
    return dict(zip(sizes, _compute_axes(list(sizes.values()))))


def _compute_axes(lengths: list[int]) -> list[range]:
    axes, axis_span = [], prod(lengths)
    for length in lengths:
        axes.append(range(0, axis_span, axis_span // length))
        axis_span //= length
    return axes


def reorder_entries[T](entries: list[T], sizes: Sizes, order: Names) -> list[T]:
    """The flat list for another order of the dimensions."""
    if order == tuple(sizes):
        return entries
    axes = compute_offsets(sizes)
    return gather_entries(entries, [axes[name] for name in order])


def gather_entries[T](entries: list[T], axes: Sequence[Offsets]) -> list[T]:
    """The entry at each sum of one offset from every axis, with the last changing fastest."""
    sources = _merge_axes(axes)
    lengths = list(map(len, sources))
    targets = _compute_axes(lengths)
    # Copy along the longest axis, so that there are as few lines as can be.
    longest_axis_index = lengths.index(max(lengths))
    line, target_line = sources.pop(longest_axis_index), targets.pop(longest_axis_index)
    result = entries[:1] * prod(lengths)
    for source, target in zip(sum_offsets(sources), sum_offsets(targets)):
        result[target : target + target_line.stop : target_line.step] = _read_line(
            entries, source, line
        )
    return result


def _read_line[T](entries: list[T], start: int, line: Offsets) -> list[T]:
    if not isinstance(line, range):
        return [entries[start + offset] for offset in line]
    stop = start + line.stop  # a reversed line may stop before the list begins
    return entries[start + line.start : stop if stop >= 0 else None : line.step]


def _merge_axes(axes: Sequence[Offsets]) -> list[Offsets]:
    """Join adjacent axes that share a stride: (0, 3) and (0, 1, 2) are (0, 1, ..., 5)."""
    merged_axes: list[Offsets] = [range(1)]
    for inner_axis in axes:
        outer_axis = merged_axes[-1]
        if isinstance(outer_axis, range) and isinstance(inner_axis, range):
            axis_span = inner_axis.step * len(inner_axis)
            if outer_axis.step == axis_span or len(outer_axis) == 1:
                start = outer_axis.start + inner_axis.start
                merged_axes[-1] = range(start, start + axis_span * len(outer_axis), inner_axis.step)
                continue
        merged_axes.append(inner_axis)
    return merged_axes


def sum_offsets(axes: Sequence[Offsets]) -> list[int]:
    """Every sum of one offset from each axis."""
    totals = [0]
    for axis in axes:
        totals = [total + offset for total in totals for offset in axis]
    return totals


def format_position(position: int, sizes: Sizes) -> str:
    """The indices of a position in the flat list.

    >>> format_position(5, {"row": 2, "column": 3})
    '(row: 1, column: 2)'
    """
    axes = compute_offsets(sizes)
    return format_shape({name: position // axis.step % len(axis) for name, axis in axes.items()})


def nest_entries(entries: list[object], shape: Sequence[int]) -> object:
    """Lists of lists, or the one entry if there are no dimensions."""
    for length in reversed(shape):
        entries = [*split_rows(entries, length)]
    return entries[0]


def flatten_nested(nested_entries: Any, names: Names) -> tuple[Vector, Sizes]:
    """The reverse of ``nest_entries``, one dimension at a time. The entries are not yet checked."""
    if containers.is_frame(nested_entries):
        nested_entries = split_rows(*inputs.read_rows(nested_entries))
    elif containers.is_array(nested_entries) and hasattr(nested_entries, "shape"):
        if len(nested_entries.shape) != len(names):
            raise ShapeError(
                f"the shape {nested_entries.shape} needs one name per dimension, not {names}"
            )
        create_sizes(names, nested_entries.shape)
        nested_entries = containers.read_array(nested_entries, "the array")
    parts = [nested_entries]
    sizes: Sizes = {}
    for depth, name in enumerate(names):
        if convert_to_entry(parts[0]) is not None:
            raise ShapeError(f"the data has the shape {format_shape(sizes)}, too few for {names}")
        if any(issubclass(part_type, NamedDimensions) for part_type in set(map(type, parts))):
            raise OperandError("the data holds tensors; join them by their names with stack")
        first = parts[0] = inputs.read_sequence(parts[0], f"the data along {name!r}")
        outer_sizes, sizes = sizes, create_sizes(names[: depth + 1], [*sizes.values(), len(first)])
        for index, part in enumerate(parts):
            if type(part) is not list:
                description = f"the data at {format_position(index, outer_sizes)}"
                part = parts[index] = inputs.read_sequence(part, description, len(first))
            if len(part) != len(first):
                raise ShapeError(
                    f"{name!r} has the length {len(first)} at "
                    f"{format_position(0, outer_sizes)}, but is "
                    f"{'longer' if len(part) > len(first) else 'shorter'} "
                    f"at {format_position(index, outer_sizes)}"
                )
        parts = flatten(parts)
    if isinstance(parts[0], (list, tuple)):
        raise ShapeError(f"the data has more dimensions than {format_shape(sizes)}; name each one")
    return parts, sizes
