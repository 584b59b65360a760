"""The names and lengths of dimensions, and the checks on them. Each error shows the shapes."""

from collections.abc import Iterable, Mapping
from math import prod

from matrices import inputs
from matrices.errors import LimitError, OperandError, PositionError, ShapeError
from matrices.limits import MAX_ENTRIES
from matrices.text import escape_unprintable

type Names = tuple[str, ...]
type Sizes = dict[str, int]  # the length of each dimension, in order


class NamedDimensions:
    """The marker base class of tensors, which must not be read as nested sequences."""

    __slots__ = ()


def format_shape(sizes: Sizes) -> str:
    """A shape as errors and headings show it.

    >>> format_shape({"row": 2, "column": 3})
    '(row: 2, column: 3)'
    """
    return format_pairs(sizes.items())


def format_pairs(pairs: Iterable[tuple[str, int]]) -> str:
    return "(" + ", ".join(f"{escape_unprintable(name)}: {length}" for name, length in pairs) + ")"


def validate_names(names: object) -> Names:
    """Return ``names`` as a tuple of nonempty strings. A single string is one name."""
    if type(names) is not tuple:
        names = (
            (names,) if isinstance(names, str) else tuple(inputs.read_sequence(names, "the names"))
        )
    for name in names:
        if not isinstance(name, str) or not name:
            raise OperandError(f"a dimension name must be a nonempty string, not {name!r:.60}")
    return names


def validate_sizes(sizes: object) -> Sizes:
    if not isinstance(sizes, Mapping):
        raise OperandError(
            f"sizes map names to lengths, as in {{'row': 2, 'column': 3}}, not {sizes!r:.60}"
        )
    lengths = [inputs.require_integer(length, "a length") for length in sizes.values()]
    return create_sizes(validate_names(tuple(sizes)), lengths)


def create_sizes(names: Names, lengths: Iterable[int], *operands: Sizes) -> Sizes:
    """Validate and pair ``names`` and ``lengths``. ``operands`` appear only in error messages."""
    pairs = list(zip(names, lengths))
    sizes = dict(pairs)
    if len(sizes) == len(pairs) and min(sizes.values(), default=1) > 0:
        if prod(sizes.values()) <= MAX_ENTRIES:
            return sizes
        error: type[Exception] = LimitError
        problem = f"exceeds the limit of {MAX_ENTRIES:,} entries"
    elif len(sizes) < len(pairs):
        error, problem = ShapeError, f"repeats the name {_find_repeated_name(names)!r}"
    else:
        error, problem = ShapeError, "has no entries; each length must be at least 1"
    operand_clause = f", from {_format_shapes(operands)}," if operands else ""
    raise error(f"the shape {format_pairs(pairs)}{operand_clause} {problem}")


def require_known_names(names: object, *operands: Sizes) -> Names:
    """Names that are each given once, and each belong to one of the operands."""
    validated_names = validate_names(names)
    for name in validated_names:
        if not any(name in sizes for sizes in operands):
            raise ShapeError(f"there is no dimension {name!r} in {_format_shapes(operands)}")
    if len(set(validated_names)) < len(validated_names):
        raise ShapeError(
            f"{validated_names} repeats the name {_find_repeated_name(validated_names)!r} "
            f"of {_format_shapes(operands)}"
        )
    return validated_names


def require_all_names(names: object, sizes: Sizes) -> Names:
    """All the names of one tensor, in any order."""
    validated_names = require_known_names(names, sizes)
    if missing_names := [name for name in sizes if name not in validated_names]:
        raise ShapeError(
            f"{validated_names} lacks the name {missing_names[0]!r} of {format_shape(sizes)}"
        )
    return validated_names


def merge_sizes(*operands: Sizes) -> Sizes:
    """The length of every name, which must be the same wherever that name occurs."""
    lengths: Sizes = {}
    for sizes in operands:
        for name, length in sizes.items():
            if lengths.setdefault(name, length) != length:
                first = next(earlier_sizes for earlier_sizes in operands if name in earlier_sizes)
                raise ShapeError(
                    f"{name!r} has the length {first[name]} in {format_shape(first)}, "
                    f"but {length} in {format_shape(sizes)}"
                )
    return lengths


def require_same_sizes(left: Sizes, right: Sizes, *, except_along: str | None = None) -> None:
    """The same names with the same lengths, in any order."""
    for name in left | right:
        if name not in left or name not in right:
            problem = f"only one has {name!r}, and nothing broadcasts"
        elif left[name] != right[name] and name != except_along:
            problem = f"{name!r} has two lengths"
        else:
            continue
        raise ShapeError(f"{format_shape(left)} and {format_shape(right)} do not match: {problem}")


def validate_index(index: object, name: str, sizes: Sizes) -> int:
    """An index along one dimension. A negative one counts from the end."""
    number = inputs.require_integer(index, f"the index of {name!r}")
    if not -sizes[name] <= number < sizes[name]:
        raise PositionError(f"{name!r} has no index {number} in {format_shape(sizes)}")
    return number % sizes[name]


def is_multiple_selector(selector: object) -> bool:
    return isinstance(selector, (slice, Iterable)) and getattr(selector, "shape", None) != ()


def select_indices(selector: object, name: str, sizes: Sizes) -> range | list[int]:
    """The indices that an index, a slice or a list of indices picks."""
    if not is_multiple_selector(selector):
        return [validate_index(selector, name, sizes)]
    if isinstance(selector, slice):
        try:
            return range(sizes[name])[selector]
        except TypeError, ValueError:
            raise OperandError(f"{selector} does not select along {name!r}") from None
    indices = inputs.read_sequence(selector, f"the indices of {name!r}")
    if bool in map(type, indices):  # True and False would silently pick 1 and 0
        raise OperandError(f"select along {name!r} by indices, not by True and False")
    return [validate_index(index, name, sizes) for index in indices]


def validate_insertion_index(at: object, sizes: Sizes) -> int:
    """Return the nonnegative index of a new dimension. -1 is last."""
    number = inputs.require_integer(at, "the position of a dimension")
    position_count = len(sizes) + 1
    if not -position_count <= number < position_count:
        raise PositionError(f"{format_shape(sizes)} has no position {number} for a new dimension")
    return number % position_count


def _find_repeated_name(names: Names) -> str:
    return next(name for index, name in enumerate(names) if name in names[:index])


def _format_shapes(operands: Iterable[Sizes]) -> str:
    return " and ".join(map(format_shape, operands))
