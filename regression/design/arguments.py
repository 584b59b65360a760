"""The arguments of C() and poly() in a formula, in the spellings of R and statsmodels."""

from regression.design.parser import Node
from regression.design.terms import MAX_DEGREE
from regression.design.tokens import Token, format_tokens

_BOOLEANS = {"TRUE": "True", "T": "True", "FALSE": "False", "F": "False"}
_BOOLEANS |= {"True": "True", "False": "False"}


def read_category_call(call: Node) -> tuple[Token, str | None]:
    """Return the column of C(...), and its reference level if that is given."""
    column, *options = call.operands
    if column.kind == "call" and column.token.text == "C" and len(column.operands) == 1:
        [column] = column.operands  # as in R's relevel(factor(g), ref="b")
    values = (value for node in options if node.token.text == "ref" for value in node.operands)
    if any(node.kind == "number" for node in (*values, *options)):  # in R, that is an index
        raise call.token.create_error('put the reference level in quotes, as in ref="2"')
    if len(options) == 1 and options[0].token[:2] == ("name", "Treatment"):
        options = list(options[0].operands)
    if len(options) == 1 and options[0].token.text in ("reference", "ref"):
        options = list(options[0].operands or options)
    levels = list(map(_read_level, options))
    if column.kind != "name" or len(levels) > 1 or None in levels:
        raise call.token.create_error(
            'C takes the name of one column, as in C(year) or C(group, reference="b")'
        )
    return column.token, levels[0] if levels else None


def read_poly_call(call: Node) -> tuple[Node, int]:
    """Return the variable and the degree of poly(...)."""
    variable, *options = call.operands
    degrees = []
    for option in options:
        keyword = option.token.text if option.kind == "keyword" else None
        value = option.operands[0] if keyword else option
        if keyword != "raw":
            degrees.append(read_degree(value) if keyword in (None, "degree") else None)
        elif _read_level(value) != "True":
            raise option.token.create_error("poly gives only raw powers, so raw must be TRUE")
    if len(degrees) != 1 or not (degree := degrees[0]):
        raise call.token.create_error(f"write poly(x, 3), with a degree from 1 to {MAX_DEGREE}")
    return variable, degree


def read_degree(node: Node) -> int | None:
    degree = float(node.token.text) if node.kind == "number" and node.token.text.isdigit() else 0
    return int(degree) if 0 < degree <= MAX_DEGREE else None


def _read_level(node: Node) -> str | None:
    if node.kind == "text":
        return node.token.text[1:-1]
    if (node.operands[0] if node.kind == "negative" else node).kind == "number":
        return format_tokens(node.tokens)
    return _BOOLEANS.get(node.token.text) if node.kind == "name" else None
