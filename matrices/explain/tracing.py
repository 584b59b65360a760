"""Trace which algorithms a call runs. It uses a profile hook, so they need no tracing code."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from traceback import walk_stack
from types import FrameType
from typing import Any, overload

from matrices.errors import OperandError
from matrices.explain.layout import Item
from matrices.explain.prose import format_sentence, join_texts, make_bold
from matrices.explain.trace_labels import ALGORITHMS, EXTRA_DIGITS_REASON, REASONS
from matrices.explain.worked import Renderable
from matrices.scalars.decimals import DecimalDomain, ExtendedDomain
from matrices.scalars.domain import Domain


@dataclass
class TraceEntry:
    """An ``algorithm`` that ran ``count`` times. It starts at ``line`` of the file ``path``."""

    algorithm: str
    path: str
    line: int
    number_type: str
    reason: str
    count: int = 1


class Trace[R](Renderable, Sequence[TraceEntry]):
    """The algorithms in the order of their first run, and the ``result`` of the call."""

    def __init__(self, entries: list[TraceEntry], result: R) -> None:
        self.entries, self.result = entries, result

    @overload
    def __getitem__(self, index: int) -> TraceEntry: ...
    @overload
    def __getitem__(self, index: slice) -> list[TraceEntry]: ...
    def __getitem__(self, index: int | slice) -> TraceEntry | list[TraceEntry]:
        return self.entries[index]

    def __len__(self) -> int:
        return len(self.entries)

    def _list_lines(self) -> Iterator[tuple[str, str, str]]:
        for number, entry in enumerate(self.entries, 1):
            count_suffix = f", {entry.count:,} times" * (entry.count > 1)
            path = "matrices/" + entry.path.replace(os.sep, "/").rpartition("/matrices/")[2]
            heading = f"{number}. {entry.algorithm} in {entry.number_type}{count_suffix}"
            yield heading, f"{path}:{entry.line}", entry.reason

    def __str__(self) -> str:
        return "\n".join("\n   ".join(lines) for lines in self._list_lines()) or "No algorithm ran."

    def _list_items(self) -> list[Item]:
        return [
            join_texts(
                [
                    make_bold(format_sentence("%", heading)),
                    format_sentence(" (%). %", *detail_lines),
                ]
            )
            for heading, *detail_lines in self._list_lines()
        ] or [format_sentence(str(self))]

    __repr__ = __str__


def trace_call[R](function: Callable[[], R]) -> Trace[R]:
    """Call ``function`` with no arguments, and list the algorithms that it runs in this thread.

    >>> from matrices import Matrix
    >>> [entry.algorithm for entry in trace_call(Matrix([[2.5, 1.0], [1.0, 3.0]]).inverse)]
    ['Gauss-Jordan elimination']
    """
    if not callable(function):
        raise OperandError(
            "trace_call takes a function, such as lambda: m.solve(b), "
            f"not a {type(function).__name__}"
        )
    entries: dict[tuple[str, str, str], TraceEntry] = {}
    previous_hook: Any = sys.getprofile()

    def record_call(frame: FrameType, event: str, argument: object) -> None:
        if callable(previous_hook):
            previous_hook(frame, event, argument)
        code = frame.f_code
        # The resumption of a generator is also a "call" event, but at a later line.
        is_function_entry = event == "call" and frame.f_lineno == code.co_firstlineno
        if is_function_entry and (algorithm := ALGORITHMS.get(_get_qualified_name(frame))):
            if any(caller.f_code is code for caller, _ in walk_stack(frame.f_back)):
                return  # a recursive call is a part of the same run
            key = algorithm, *_describe_call(frame)
            entry = TraceEntry(algorithm, code.co_filename, code.co_firstlineno, *key[1:], count=0)
            entries.setdefault(key, entry).count += 1

    sys.setprofile(record_call)
    try:
        result = function()
    finally:
        sys.setprofile(previous_hook)
    return Trace(list(entries.values()), result)


def _get_qualified_name(frame: FrameType) -> str:
    """Return the name of the frame's function within this library, or else an empty string."""
    package, _, module = str(frame.f_globals.get("__name__")).partition(".")
    return f"{module}.{frame.f_code.co_qualname}" if package in ("matrices", "regression") else ""


def _find_reason(caller: FrameType | None) -> str:
    """Return the reason of the nearest caller that has one, or else name the outermost."""
    reason = "It was called directly."
    while caller is not None and caller.f_code is not trace_call.__code__:
        name = _get_qualified_name(caller).partition(".<locals>")[0]
        if algorithm := ALGORITHMS.get(name):
            return f"It is a part of {algorithm}."
        if name in REASONS:
            return REASONS[name]
        if name and "<" not in (function := caller.f_code.co_qualname):
            prefix = "explain." if name.startswith("explain.") else ""
            reason = f"{prefix}{function} runs it."
        caller = caller.f_back
    return reason


def _describe_call(frame: FrameType) -> tuple[str, str]:
    """Return the number type of the arguments, and the reason for the call."""
    arguments, reason = list(frame.f_locals.values()), _find_reason(frame.f_back)
    domain = next((value for value in arguments if isinstance(value, Domain)), None)
    if isinstance(domain, DecimalDomain):
        reason += f" {EXTRA_DIGITS_REASON}" * (
            type(domain) is ExtendedDomain and "part of" not in reason
        )
        return f"{'complex ' * domain.is_complex}Decimal ({domain.digits} digits)", reason
    if domain is not None and domain.is_rounded:
        return type(domain.zero).__name__, reason
    names = {entry_type.__name__ for entry_type in _list_types(arguments)}
    return min(names - {"int", "Fraction"} or names, default="int"), reason


def _list_types(values: Sequence[object]) -> Iterator[type]:
    """Yield the type of each entry of the nested lists among ``values``."""
    for value in values:
        if isinstance(value, (list, tuple)):
            yield from (type(x) for x in value if not isinstance(x, (list, tuple)))
            yield from _list_types(value)
