"""The functions that a formula may call, and their other names in R and NumPy."""

import re

from regression.data.names import suggest_name
from regression.data.vectors import FUNCTION_NAMES
from regression.design.tokens import Token

_KNOWN_NAMES = ("C", "I", "poly", *FUNCTION_NAMES)
_ALIASES = {
    **dict.fromkeys(["factor", "as.factor", "relevel"], "C"),
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan")},
    **dict.fromkeys(["absolute", "fabs"], "abs"),
    "Treatment": "Treatment",
}
_MODULE_PREFIX = re.compile(r"^(np|numpy|math)\.")
# Functions of R and statsmodels that we lack, each with what to write in its place.
_REPLACEMENTS = {
    **dict.fromkeys(["scale", "center", "standardize"], "give the constants, as in I((x - 5) / 2)"),
    **dict.fromkeys(["bs", "ns", "cr", "cc", "s", "te"], "for a smooth curve, use poly(x, 3)"),
    **dict.fromkeys(["power", "pow", "square"], "write a power as x^2"),
    "c": 'to choose the reference level, write C(g, reference="b")',
    "cbind": "fit the proportion, with the counts as weights",
    "cut": "use comparisons, as in I(x > 10) + I(x > 20)",
    "ifelse": "a comparison counts as 0 or 1, as in I((x > 5) * x)",
    "offset": "in a linear fit, subtract it on the left side",
}


def normalize_function(token: Token) -> Token:
    """Return ``token`` with our name for its function, or raise a FormulaError if we have none."""
    name = _MODULE_PREFIX.sub("", token.text)
    if name in _KNOWN_NAMES or name in _ALIASES:
        return token._replace(text=_ALIASES.get(name, name))
    hint = f"; {_REPLACEMENTS[name]}" if name in _REPLACEMENTS else ""
    hint = hint or suggest_name(name, _KNOWN_NAMES, 0.65) or f"; use {', '.join(_KNOWN_NAMES)}"
    raise token.create_error(f"there is no function {token.text!r}{hint}")


def normalize_constant(token: Token) -> Token:
    return token._replace(text="pi") if _MODULE_PREFIX.sub("", token.text) == "pi" else token
