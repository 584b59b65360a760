"""Automatic differentiation: numbers that carry derivatives through ordinary code.

Forward mode gives the derivative by one input in each run. Reverse mode gives the derivatives by
all inputs in one run. Both kinds of number work as elements of a ``Matrix``, and calls nest.

>>> from matrices import Matrix
>>> derivative(lambda x: x**3, 2.0)
12.0
>>> gradient(Matrix.determinant, Matrix([[1, 2], [3, 4]])) == Matrix([[4, -3], [-2, 1]])
True
"""

from matrices.differentiation.forward import Trace, derivative
from matrices.differentiation.multivariate import gradient, hessian, jacobian
from matrices.differentiation.primitives import (
    acos,
    asin,
    atan,
    cos,
    cosh,
    exp,
    expm1,
    ln,
    log,
    log1p,
    log2,
    log10,
    primitive,
    sin,
    sinh,
    sqrt,
    tan,
    tanh,
)
from matrices.differentiation.reverse import Derivatives, Record, WengertList

__all__ = [
    "Derivatives",
    "Record",
    "Trace",
    "WengertList",
    "acos",
    "asin",
    "atan",
    "cos",
    "cosh",
    "derivative",
    "exp",
    "expm1",
    "gradient",
    "hessian",
    "jacobian",
    "ln",
    "log",
    "log1p",
    "log2",
    "log10",
    "primitive",
    "sin",
    "sinh",
    "sqrt",
    "tan",
    "tanh",
]
