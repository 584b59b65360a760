"""Tensors: arrays of any number of dimensions, each of which has a name.

Two tensors are matched by their names, never by position, so a transposed operand cannot give a
wrong answer. Read ``layout`` for how the entries are stored, and ``contraction`` for ``einsum``.

>>> prices = Tensor([2, 5], ("fruit",))
>>> orders = Tensor([[1, 0], [3, 2], [0, 4]], ("customer", "fruit"))
>>> einsum(prices, orders, to=("customer",))
Tensor([2, 16, 20], ('customer',))
"""

from matrices.tensors.contraction import einsum
from matrices.tensors.joining import concat, stack
from matrices.tensors.tensor import Tensor

__all__ = ["Tensor", "concat", "einsum", "stack"]
