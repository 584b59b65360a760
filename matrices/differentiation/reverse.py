"""Reverse mode: write each operation on a tape, and then apply the chain rule from the end back.

Each node of the tape lists the earlier nodes that a result came from, and its partial derivative
by each. The backward pass propagates the adjoint, the output's derivative by a node, to those.

>>> tape = WengertList()
>>> x, y = tape.variable(2.0), tape.variable(5.0)
>>> derivatives = (x * y + x).derivatives()
>>> derivatives[x], derivatives[y]
(6.0, 2.0)

Invariant: when the backward pass reaches a node, every use of that node has been counted.
Cost: a small multiple of the computation itself, for all inputs together.
"""

from collections.abc import Iterable, Sequence
from itertools import starmap
from operator import mul
from typing import Any

from matrices.differentiation.levels import Level, get_current_level
from matrices.differentiation.primitives import (
    MIXED_LEVELS_MESSAGE,
    Differentiable,
    Value,
    require_finite_derivative,
    validate_input,
)
from matrices.errors import DomainError, OperandError
from matrices.matrix import Matrix
from matrices.tensors import Tensor


class Tape(Level):
    """The nodes of a tape. Each holds its sources, and its slope by each of them."""

    __slots__ = ("nodes",)

    def __init__(self, depth: int, *, is_manual: bool) -> None:
        super().__init__(depth, is_manual=is_manual)
        # Node 0 stands for all constants. What is passed back to it is never read.
        self.nodes: list[tuple[Sequence[int], Sequence[Value]]] = [((), ())]

    def variable(self, number: Value) -> Record:
        return _create_record(validate_input(number, self), self, (), ())

    def run_backward(self, output_index: int, zero: Value) -> list[Value]:
        """The derivative of one node by each node up to it."""
        nodes, adjoints = self.nodes, [zero] * output_index + [zero + 1]
        for node in range(output_index, 0, -1):
            adjoint = adjoints[node]
            if adjoint or isinstance(adjoint, Differentiable):  # such a zero has derivatives
                for source, slope in zip(*nodes[node]):
                    adjoints[source] += adjoint * slope
        return adjoints

    def run_forward(self, variable: int, zero: Value) -> list[Value]:
        """The derivative of every node by one: forward mode, replayed from the tape."""
        tangents = [zero] * variable + [zero + 1]
        for sources, slopes in self.nodes[variable + 1 :]:
            tangent = zero
            for source, slope in zip(sources, slopes):
                if tangents[source] is not zero:  # else that source does not depend on the variable
                    tangent += tangents[source] * slope
            tangents.append(tangent)
        return tangents


class WengertList:
    """The tape. It grows with each operation, so clear it for each step of a long loop."""

    __slots__ = ("_tape",)

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        """Empty the tape. Using an earlier record with a later one raises DomainError.

        >>> tape = WengertList()
        >>> x = tape.variable(3)
        >>> tape.clear()
        >>> len(tape)
        0
        """
        self._tape = Tape(get_current_level().depth, is_manual=True)

    def variable(self, number: Value) -> Record:
        """Return ``number`` as a new input on this tape. Raises OperandError unless it is real.

        >>> WengertList().variable(3).number
        3
        """
        return self._tape.variable(number)

    def __len__(self) -> int:
        return len(self._tape.nodes) - 1


class Record(Differentiable):
    """A number with its index on a tape. Make one with ``WengertList.variable``."""

    __slots__ = ("_index",)
    _index: int
    _level: Tape | None

    @classmethod
    def _create_constant(cls, value: Value) -> Record:
        return _create_record(value, None, (), ())

    def _apply_chain_rule(
        self, value: Value, slope: Value, other: Record | None = None, other_slope: Value = 0
    ) -> Record:
        if other is None or other._level is None:
            return _create_record(value, self._level, (self._index,), (slope,))
        if self._level is None:
            return _create_record(value, other._level, (other._index,), (other_slope,))
        return _create_record(value, self._level, (self._index, other._index), (slope, other_slope))

    def _dot(self, left: Iterable[Record], right: Iterable[Record]) -> Any:
        """A whole dot product takes one node: its slope by each factor is the other factor."""
        pairs = list(zip(left, right))
        level, total = None, 0
        nodes: list[int] = []
        slopes: list[Value] = []
        for a, b in pairs:
            level = level or a._level or b._level
            if not (
                type(a) is type(b) is Record
                and (a._level is level or a._level is None)
                and (b._level is level or b._level is None)
            ):  # nested numbers, or two tapes
                return sum(starmap(mul, pairs), self._create_constant(0))
            total += a._value * b._value
            nodes += a._index, b._index
            slopes += b._value, a._value
        return _create_record(total, level, nodes, slopes)

    def derivatives(self) -> Derivatives:
        """Return the derivatives of this number by every earlier record on its tape.

        >>> x = WengertList().variable(3)
        >>> (x * x).derivatives()[x]
        6
        """
        zero = 0.0 if isinstance(self.number, float) else 0
        total_derivatives = self._level.run_backward(self._index, zero) if self._level else []
        return Derivatives(self._level, total_derivatives)

    def __repr__(self) -> str:
        return f"Record({self._value!r})"


def _create_record(
    value: Value, tape: Tape | None, sources: Sequence[int], slopes: Sequence[Value]
) -> Record:
    record = Record()
    record._value, record._level = value, tape
    if tape is None:
        record._index = 0
    else:
        record._index = len(tape.nodes)
        tape.nodes.append((sources, slopes))
    return record


class Derivatives:
    """``derivatives[x]`` is the derivative by the record x, or by each in a matrix or a tensor.

    ``total_derivatives`` has one value for each entry of the ``tape``. Call
    ``Record.derivatives`` to get them.
    """

    def __init__(self, tape: Tape | None, total_derivatives: list[Value]) -> None:
        self._tape, self._total_derivatives = tape, total_derivatives

    def __getitem__(self, record: object) -> Any:
        if type(record) is not Record or record._level is None:
            if isinstance(record, (Matrix, Tensor)):
                return record.map(self.__getitem__)
            raise OperandError(f"derivatives are by a record on the tape, not by {record!r:.60}")
        if record._level is not self._tape and self._tape is not None:
            raise DomainError(MIXED_LEVELS_MESSAGE)
        return (
            require_finite_derivative(self._total_derivatives[record._index])
            if record._index < len(self._total_derivatives)
            else 0
        )
