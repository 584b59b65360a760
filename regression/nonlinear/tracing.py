"""A Python function as the text of a curve, which is far faster, since it runs by column.

The function is called once with symbols that record its arithmetic. That fails if it branches on
a value, or passes one to ``math``.

>>> trace_function(lambda x, a: 2 * a / (1 + x), ["x", "a"])
'(((2.0) * a) / ((1.0) + x))'
"""

import math
from collections.abc import Callable, Sequence
from functools import partialmethod
from typing import Any, NoReturn

from regression.data.names import quote_name
from regression.design.tokens import MAX_CHARACTERS

_UFUNC_TEMPLATES = {
    "add": "({} + {})", "subtract": "({} - {})", "multiply": "({} * {})", "divide": "({} / {})",
    "power": "({} ^ {})", "negative": "(-{})", "positive": "{}", "square": "({} ^ 2)",
}  # fmt: skip


def trace_function(function: Callable[..., object], names: Sequence[str]) -> str:
    """Return the text of ``function(*names)``. Any exception means that it has none."""
    return _format_operand(function(*(_Symbol(quote_name(name)) for name in names)))


class _Symbol:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise OverflowError("the text of the function is too long")
        self.text = text

    def _apply_operation(self, name: str, *others: object) -> _Symbol:
        return _create_symbol(name, [self, *others])

    def _apply_reflected(self, name: str, other: object) -> _Symbol:
        return _create_symbol(name, [other, self])

    __add__ = partialmethod(_apply_operation, "add")
    __radd__ = partialmethod(_apply_reflected, "add")
    __sub__ = partialmethod(_apply_operation, "subtract")
    __rsub__ = partialmethod(_apply_reflected, "subtract")
    __mul__ = partialmethod(_apply_operation, "multiply")
    __rmul__ = partialmethod(_apply_reflected, "multiply")
    __truediv__ = partialmethod(_apply_operation, "divide")
    __rtruediv__ = partialmethod(_apply_reflected, "divide")
    __pow__ = partialmethod(_apply_operation, "power")
    __rpow__ = partialmethod(_apply_reflected, "power")
    __neg__ = partialmethod(_apply_operation, "negative")
    __abs__ = partialmethod(_apply_operation, "absolute")

    def __array_ufunc__(self, ufunc: Any, method: str, *operands: object) -> _Symbol:
        if method != "__call__":
            raise TypeError("a reduction has no text")
        return _create_symbol(ufunc.__name__, operands)

    def _reject_comparison(self, *_: object) -> NoReturn:
        raise TypeError("a symbol has no value to compare or branch on")

    __bool__ = __eq__ = __ne__ = __hash__ = _reject_comparison


def _create_symbol(name: str, operands: Sequence[object]) -> _Symbol:
    """``name`` is NumPy's. The parser knows its functions, and rejects any that we lack."""
    template = _UFUNC_TEMPLATES.get(name, f"np.{name}({{}})")
    return _Symbol(template.format(*map(_format_operand, operands)))


def _format_operand(operand: object) -> str:
    if isinstance(operand, _Symbol):
        return operand.text
    if not (isinstance(operand, (int, float)) and math.isfinite(operand)):
        raise TypeError("only finite ints and floats have a text")
    return f"({float(operand)!r})"
