"""Levels keep the derivatives of nested calls apart.

In ``derivative(lambda x: x * derivative(lambda y: x + y, 1), 1)`` the inner call must find the
slope by y alone. If it also counted that of x, the answer would be 2 where it is 1: the error
known as perturbation confusion. So each call has a level, one deeper than the call around it.
In a binary operation, the deeper level treats the other operand as a constant.

Invariant: the value and the slopes of a number are plain, or belong to shallower levels.
"""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Self

from matrices.errors import LimitError
from matrices.limits import MAX_DERIVATIVE_DEPTH


class Level:
    """The numbers of one call, of one tape, or the traces constructed directly within one call."""

    __slots__ = ("depth", "is_manual")

    def __init__(self, depth: int, *, is_manual: bool) -> None:
        self.depth, self.is_manual = depth, is_manual

    @classmethod
    def create_nested(cls) -> Self:
        """A level inside all those that are in use."""
        # Each call adds two levels: its own, and one for manually constructed traces.
        depth = get_current_level().depth + 1
        if depth > 2 * MAX_DERIVATIVE_DEPTH:
            raise LimitError(f"derivatives are limited to {MAX_DERIVATIVE_DEPTH} nested calls")
        return cls(depth, is_manual=False)

    def run[A, R](self, function: Callable[[A], R], argument: A) -> R:
        """Call the function. Any level that it creates is nested inside this one."""
        token = _CURRENT_LEVEL.set(Level(self.depth + 1, is_manual=True))
        try:
            return function(argument)
        finally:
            _CURRENT_LEVEL.reset(token)


class _OutermostLevel(Level):
    def __reduce__(self) -> str:
        """A copied or pickled trace keeps this singleton level."""
        return "_OUTERMOST"


_OUTERMOST: Level = _OutermostLevel(0, is_manual=True)
_CURRENT_LEVEL = ContextVar("level", default=_OUTERMOST)


def get_current_level() -> Level:
    """The level of a trace that is constructed directly, in the current call."""
    return _CURRENT_LEVEL.get()
