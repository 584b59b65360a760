"""Random differentiable functions of a row of three variables."""

import operator

from matrices.differentiation import cos, exp, ln, sin, sqrt, tanh

UNARY = [
    sin,
    cos,
    tanh,
    operator.neg,
    lambda a: exp(sin(a)),
    lambda a: ln(2 + a * a),
    lambda a: sqrt(1 + a**2),
    lambda a: abs(sin(a) - 3),
    lambda a: 2 ** cos(a),
    lambda a: 1 / (3 - sin(a)),
]


BINARY = [
    operator.add,
    operator.sub,
    operator.mul,
    lambda a, b: a / (2 + cos(b)),
    lambda a, b: (2 + sin(a)) ** sin(b),
]


def make_expression(rng, depth):
    if depth == 0:
        index = rng.randrange(3)
        return lambda m: m[0, index]
    function = rng.choice(rng.choice([UNARY, BINARY]))
    parts = [make_expression(rng, depth - 1) for _ in range(1 + (function in BINARY))]
    return lambda m: function(*(part(m) for part in parts))
