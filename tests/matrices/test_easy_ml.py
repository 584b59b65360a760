"""Our side of each row of docs/easy_ml.md. Values beside "as there" came from running the crate."""

import math
import pickle
import random
from fractions import Fraction

import pytest

from matrices import Matrix, MatrixError, f1_score, mean, softmax
from matrices.differentiation import Record, Trace, WengertList, derivative, primitive, sqrt
from matrices.distributions import Gaussian, MultivariateGaussian
from matrices.tensors import Tensor

T = Tensor.from_flat({"r": 2, "c": 3}, range(1, 7))


def test_matrix_recipes_give_documented_results():
    m = Matrix.from_fn((3, 3), lambda r, c: 3 * r + c)
    assert m[[0, -1], :] == m[[0, 2], :] == Matrix([[0, 1, 2], [6, 7, 8]])
    assert m[:, [0, -1]][::-1, ::-1] == Matrix([[8, 6], [5, 3], [2, 0]])
    m[:2, :2] = m[1:3, :2]
    assert m == pickle.loads(pickle.dumps(m)) == Matrix([[3, 4, 2], [6, 7, 5], [6, 7, 8]])


def test_tensor_recipes_give_documented_results():
    transposed = T.reorder("c", "r").rename(c="r", r="c")
    assert transposed == Tensor.from_flat({"r": 3, "c": 2}, [1, 4, 2, 5, 3, 6])  # as there
    assert T.select(c=slice(1, 9)).to_list() == [[2, 3], [5, 6]]  # as there
    assert T.drop(c=slice(1, 2)).to_list() == [[1, 3], [4, 6]]  # as there
    assert T.drop(c=slice(1, -1)) == T.drop(c=1) and T.drop(r=slice(1, -1)) == T
    assert T.covariance("r") == Tensor([[Fraction(2, 3)] * 2] * 2, ("i", "j"))  # as there
    assert T.map_with_index(lambda x, *at: x - T[at]) == Tensor.from_fn(T.sizes, lambda *_: 0)
    diagonal = Tensor.from_fn({"r": 2, "c": 2}, lambda *at: 5 if len(set(at)) == 1 else 0)
    assert diagonal.to_matrix().determinant() == 25
    row = T.select(r=0)
    assert (row @ row).scalar() == 14 and row.to_matrix().euclidean_length() == math.sqrt(14)
    assert Tensor(7, ()).scalar() == 7 and next(T.entries()) == 1
    assert T + T.reorder("c", "r") == 2 * T and T.reverse()[0, 0] == 6


def test_derivative_recipes_give_documented_results():
    tape = WengertList()
    m = Matrix([[2, 3]]).map(tape.variable)
    products = m.hadamard(m + Matrix([[1, 1]]))
    assert products[0, 1].derivatives()[m] == Matrix([[0, 7]])
    assert products[0, 1].derivatives()[m[0, 1]] == 7
    assert Record.constant(1).derivatives()[m[0, 0]] == 0
    assert primitive(math.sin, math.cos)(Trace.variable(0.0)).derivative == 1
    assert derivative(lambda x: x ** Trace.constant(2.0), -3.0) == -6


def test_arithmetic_differs_as_documented():
    a = old = Matrix([[1]])
    a += Matrix([[0.5]])
    assert (a[0, 0], old[-1, -1]) == (1.5, 1)
    assert (old / 2)[0, 0] == Fraction(1, 2) and repr(mean([1, 2])) == "1.5"
    assert Matrix([[1, 2], [3, 4]]).inverse() == Matrix.parse("-2 1; 3/2 -1/2")
    assert Matrix([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]]).inverse() is None
    assert f1_score(0, 0) == 0


def test_factorizations_differ_as_documented():
    assert Matrix([[3, 1], [4, 2]]).qr().r.is_close(Matrix([[5, 2.2], [0, 0.4]]))
    tall = Matrix.column([3, 4])
    assert (tall.qr().q.shape, tall.qr(full=True).q.shape) == ((2, 1), (2, 2))
    for rows in ([[3, 1]], [[3]], [[0, 1], [0, 2]]):
        q, r = Matrix(rows).qr()
        assert (q @ r).is_close(Matrix(rows))
    factors = Matrix([[1, 1], [1, 1]]).ldlt()
    assert (factors.lower, factors.diagonal) == (Matrix([[1, 0], [1, 1]]), Matrix([[1, 0], [0, 0]]))
    asymmetric = Matrix([[2, 9], [1, 2]])
    assert asymmetric.ldlt() is asymmetric.cholesky() is Matrix([[0, 1], [1, 0]]).ldlt() is None


def test_distributions_differ_as_documented():
    gaussian = Gaussian(0, 4)
    assert (gaussian.mean, gaussian.variance, round(gaussian.probability(2), 5)) == (0, 4, 0.12099)
    flat = MultivariateGaussian([0, 0], [[1, 1], [1, 1]])
    assert (flat.mean, flat.covariance) == (Matrix.column([0, 0]), Matrix([[1, 1], [1, 1]]))
    samples = Tensor(flat.draw(random.Random(1), 3), ("sample", "feature"))
    assert samples.select(feature=0).is_close(samples.select(feature=1))


@pytest.mark.parametrize(
    "call",
    [
        lambda m: m.insert_row_with(0, iter([7, 8, 9])),
        lambda m: m.insert_column_with(0, iter([7, 8, 9])),
        lambda m: m.remove_row(5),
        lambda m: m.remove_column(5),
        lambda m: (m * math.nan).inverse(),
        lambda m: (m * 1e200) @ (m * 1e200),
        lambda m: mean([]),
        lambda m: softmax([]),
        lambda m: f1_score(2, 2),
        lambda m: Gaussian(1, 0),
        lambda m: T @ Tensor([[1], [1], [1]], ("p", "q")),
        lambda m: derivative(sqrt, 0.0),
    ],
)
def test_documented_refusals_raise_matrix_error(call):
    m = Matrix([[1, 2], [3, 4]])
    with pytest.raises(MatrixError):
        call(m)
    assert m == Matrix([[1, 2], [3, 4]])
