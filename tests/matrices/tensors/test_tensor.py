"""Tensors against NumPy's indexing and einsum, on up to five dimensions."""

import copy
import itertools
import math
import operator
import pickle
import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import special

from matrices import (
    DivisionByZeroError,
    LimitError,
    Matrix,
    Modular,
    OperandError,
    PositionError,
    RangeError,
    ShapeError,
    Surd,
)
from matrices.differentiation import WengertList, derivative, gradient, hessian, jacobian
from matrices.tensors import Tensor, concat, einsum, stack
from tests.support import assert_near, generators

T = Tensor([[1, 2, 3], [4, 5, 6]], ("row", "column"))


def make_random_sizes(rng, min_count=0):
    return {name: rng.randint(1, 4) for name in rng.sample("abcde", rng.randint(min_count, 5))}


def make_random_pair(rng, sizes):
    """A tensor of ints, and the same as an array."""
    values = [rng.randint(-9, 9) for _ in range(math.prod(sizes.values()))]
    return Tensor.from_flat(sizes, values), np.reshape(values, list(sizes.values()))


def shuffle_dimensions(rng, tensor):
    return tensor.reorder(*rng.sample(tensor.names, len(tensor.names)))


def sample_names(rng, names, min_count=0):
    return rng.sample(list(names), rng.randint(min_count, len(names)))


def assert_same(tensor, array, names):
    assert (tensor.names, tensor.shape) == (tuple(names), np.shape(array))
    assert repr(tensor.to_list()) == repr(np.asarray(array).tolist())  # and so of the same type


def ones(**sizes):
    return Tensor.from_flat(sizes, [1] * math.prod(sizes.values()))


def test_constructed_entries_are_read_back():
    for rng in generators(100):
        sizes = make_random_sizes(rng)
        t, array = make_random_pair(rng, sizes)
        assert t == Tensor(array, list(sizes)) == Tensor(array.tolist(), iter(sizes))
        assert t == Tensor.from_fn(sizes, lambda *at, array=array: array[at])
        assert t == pickle.loads(pickle.dumps(t))
        assert array.size > 400 or t == eval(repr(t))
        assert t.sizes == sizes and list(t.entries()) == array.ravel().tolist()
        assert_same(t, np.asarray(t), sizes)
        assert t.map_with_index(lambda entry, *at, array=array: entry - array[at]) == t * 0
        at = {name: rng.randrange(-length, length) for name, length in sizes.items()}
        key = tuple(at.values())
        assert t[key] == t.get(**dict(reversed(at.items()))) == array[key]
        t[key] = array[key] = np.int64(77)
        assert_same(t, array, sizes)


def test_arrays_and_frames_are_accepted():
    rows, names = T.to_list(), T.names
    for source in (Matrix(rows), pd.DataFrame(rows), map(iter, rows), list(np.int8(rows))):
        assert Tensor(source, names) == T
    assert Tensor.from_matrix(Matrix(rows), names).to_matrix() == Matrix(rows)
    assert Tensor(range(3), "x").to_matrix() == Matrix.column([0, 1, 2])
    assert list(Tensor(pd.Series([1, 2]), "x")) == [1, 2]
    assert (Tensor(np.array([2**62]), "x") * np.int64(4)).scalar() == 2**64
    assert np.float64(2) * T == T + T
    difficult = T.rename(row="self", column="two words")
    assert difficult.get(**{"self": 1, "two words": 2}) == difficult.select(self=1)[2] == 6


def make_random_selector(rng, length):
    while True:
        ends = [rng.choice([None, rng.randint(-length - 1, length + 1)]) for _ in range(2)]
        selector = rng.choice(
            [
                rng.randrange(-length, length),
                slice(*ends, rng.choice([None, 2, 3, -1, -2])),
                [rng.randrange(-length, length) for _ in range(rng.randint(1, 6))],
            ]
        )
        if np.arange(length)[selector].size:
            return selector


def test_select_and_drop_agree_with_numpy():
    for rng in generators(600):
        sizes = make_random_sizes(rng)
        t, selected = make_random_pair(rng, sizes)
        selectors = {
            name: make_random_selector(rng, sizes[name]) for name in sample_names(rng, sizes)
        }
        rest = selected
        for axis, name in reversed(list(enumerate(sizes))):
            if name in selectors:
                selected = np.take(selected, np.arange(sizes[name])[selectors[name]], axis)
                rest = np.delete(rest, selectors[name], axis)
        names = [name for name in sizes if type(selectors.get(name)) is not int]
        assert_same(t.select(**selectors), selected, names)
        if rest.size:
            assert_same(t.drop(**selectors), rest, sizes)
        else:
            with pytest.raises(ShapeError, match="no entries"):
                t.drop(**selectors)


def test_rearranging_and_joining_agree_with_numpy():
    for rng in generators(200):
        sizes = make_random_sizes(rng, 1)
        (t, array), names = make_random_pair(rng, sizes), list(sizes)
        other = shuffle_dimensions(rng, t)
        assert_same(other, array.transpose(list(map(names.index, other.names))), other.names)
        assert t.similar(other) and (t == other) == (t.names == other.names)
        assert not t.similar(other + 1) and not t.similar(t.rename(**{names[0]: "z"}))
        chosen = sample_names(rng, names, 1)
        assert_same(t.reverse(*chosen), np.flip(array, list(map(names.index, chosen))), names)
        assert_same(t.reverse(), np.flip(array), names)
        assert_same(t.flatten("z"), array.ravel(), "z")
        assert_same(t.reshape(other.sizes), array.reshape(other.shape), other.names)

        at = rng.randint(-len(names) - 1, len(names))
        longer = names[:]
        longer.insert(at % (len(names) + 1), "z")
        assert_same(t.expand("z", at), np.expand_dims(array, at), longer)
        assert_same(stack([t, -other], "z", at), np.stack([array, -array], at), longer)
        more, extra = make_random_pair(rng, sizes | {chosen[0]: rng.randint(1, 3)})
        expected = np.concatenate([array, extra, array], names.index(chosen[0]))
        assert_same(concat([t, shuffle_dimensions(rng, more), other], chosen[0]), expected, names)


def test_arithmetic_matches_by_name():
    for rng in generators(150):
        sizes = make_random_sizes(rng, 1)
        (t, a), (u, b) = make_random_pair(rng, sizes), make_random_pair(rng, sizes)
        u = shuffle_dimensions(rng, u)
        assert_same(1 + 2 * t - u * 3 + (4 - abs(t)) - 1, 2 * a - b * 3 + 4 - abs(a), sizes)
        assert_same(t.elementwise(u, max), np.maximum(a, b), sizes)
        assert t / 3 == t.map(lambda entry: Fraction(entry, 3))
        assert (t * 0.1).is_close(shuffle_dimensions(rng, t) / 10) and not t.is_close(t + 1)
        summed = sample_names(rng, sizes, 1)
        axes = tuple(map(t.names.index, summed))
        assert_same(t.sum(*summed), a.sum(axes), [name for name in sizes if name not in summed])
        assert t.mean(*summed).map(float).to_list() == a.mean(axes).tolist()
        assert t.sum() == a.sum() and t.mean() == Fraction(int(a.sum()), a.size)
        assert_near(t.softmax(summed[0]), special.softmax(a, axes[0]), 1e-14)


def test_covariance_agrees_with_numpy():
    for rng in generators(10):
        t, array = make_random_pair(rng, {"sample": 6, "feature": 3})
        actual_value = shuffle_dimensions(rng, t).covariance("feature")
        assert actual_value.names == ("i", "j")
        assert_near(actual_value, np.cov(array.T, bias=True), 1e-14)
        assert_near(t.covariance("sample", sample=True), np.cov(array), 1e-14)


def make_random_problem(rng):
    lengths = {name: rng.randint(1, 4) for name in "abcdef"}
    shapes = [rng.sample("abcdef", rng.randint(0, 5)) for _ in range(rng.randint(1, 4))]
    pairs = [make_random_pair(rng, {name: lengths[name] for name in shape}) for shape in shapes]
    to = sample_names(rng, sorted(set().union(*shapes)))[:5]
    subscripts = ",".join(map("".join, shapes)) + "->" + "".join(to)
    return [tensor for tensor, _ in pairs], to, np.einsum(subscripts, *(a for _, a in pairs))


def test_integer_einsum_agrees_with_numpy():
    for rng in generators(1000):
        tensors, to, expected = make_random_problem(rng)
        assert_same(einsum(*tensors, to=to), expected, to)


@dataclass(frozen=True)
class Mod26:
    """A ring: it has no division, and does not mix with ints."""

    value: int

    def __add__(self, other):
        return Mod26((self.value + other.value) % 26)

    def __sub__(self, other):
        return Mod26((self.value - other.value) % 26)

    def __mul__(self, other):
        return Mod26(self.value * other.value % 26)


@pytest.mark.parametrize(
    "convert", [float, complex, Decimal, Fraction, lambda value: Mod26(value % 26)]
)
def test_einsum_is_correct_in_each_type(convert):
    for rng in generators(60):
        tensors, to, expected = make_random_problem(rng)
        actual_value = einsum(*(tensor.map(convert) for tensor in tensors), to=to)
        assert actual_value == Tensor(expected, to).map(convert)
        assert set(map(type, actual_value.entries())) == {type(convert(0))}
        assert actual_value + actual_value - actual_value == actual_value


def test_einsum_accepts_mixed_types_and_long_numbers():
    for rng in generators(40):
        (first, *others), to, expected = make_random_problem(rng)
        for factor in (Fraction(1, 3), 10**30, 0.5):
            assert einsum(first * factor, *others, to=to) == Tensor(expected, to) * factor


def test_derivatives_pass_through_einsum():
    for rng in generators(60):
        (first, *others), to, expected = make_random_problem(rng)

        def total(t, others=others, to=to):
            return einsum(t, *others, to=to).sum()

        # The total is linear in its first operand.
        slopes = gradient(total, first)
        assert slopes == einsum(first * 0 + 1, *others, to=first.names)
        variables = first.map(WengertList().variable)
        assert total(variables).scalar().derivatives()[variables] == slopes
        scaled = derivative(lambda x, t=first, rest=others, to=to: einsum(x * t, *rest, to=to), 2)
        assert scaled == Tensor(expected, to)
    v = Tensor([1, 0, 2], "column")
    assert jacobian(lambda x: T @ x, v) == T.to_matrix()
    second = hessian(lambda x: einsum(T @ x, T @ x, to=()), v)
    assert second == 2 * T.to_matrix().T @ T.to_matrix()


def test_the_product_is_tensordot():
    for rng in generators(100):
        left = make_random_sizes(rng) | {"inner": rng.randint(1, 4)}
        right = {"inner": left["inner"]} | dict.fromkeys("xyz"[: rng.randint(0, 3)], 2)
        (t, a), (u, b) = make_random_pair(rng, left), make_random_pair(rng, right)
        assert_same(t @ u, np.tensordot(a, b, 1), [*left][:-1] + [*right][1:])


@pytest.mark.parametrize(
    ("shapes", "to", "lengths", "expected"),
    [
        ("ij jk kl", "il", {"i": 6, "j": 6, "k": 6, "l": 6}, 2 * 6**3),
        ("ij kl jk", "il", {"i": 6, "j": 6, "k": 6, "l": 6}, 2 * 6**3),
        ("ij jk k", "i", {"i": 6, "j": 6, "k": 6}, 2 * 6**2),
        ("i j ik kj", "", {"i": 3, "j": 3, "k": 20}, 60 + 60 + 3),
        ("ij kl", "", {"i": 6, "j": 6, "k": 6, "l": 6}, 1),
    ],
)
def test_einsum_takes_the_cheap_order(shapes, to, lengths, expected):
    products = []

    class Counted(Mod26):
        def __add__(self, other):
            return self

        __sub__ = __add__

        def __mul__(self, other):
            products.append(1)
            return self

    sizes = [{name: lengths[name] for name in shape} for shape in shapes.split()]
    einsum(*(Tensor.from_fn(each, lambda *_: Counted(1)) for each in sizes), to=tuple(to))
    assert len(products) == expected


def test_every_result_is_a_copy():
    t = T.clone()
    results = [t.reorder(*t.names), t.rename(), t.select(), t.drop(), t.reshape(t.sizes), +t]
    results += [einsum(t, to=t.names), concat([t], "row"), copy.copy(t), t.to_matrix()]
    for result in results:
        result[0, 0] = 0
    t.sizes["row"] = 9
    matrix = t.to_matrix()
    Tensor.from_matrix(matrix, t.names)[0, 0] = 0
    assert t == T and matrix[0, 0] == 1 and t.shape == (2, 3)


@pytest.mark.parametrize("huge", [1.5e308, 1.5e308j, Decimal("9e999999")])
def test_overflow_from_finite_entries_is_refused(huge):
    t = Tensor.from_fn({"b": 20, "i": 2}, lambda *_: huge)
    wide = t.reshape({"b": 2, "i": 20})
    for call in (
        lambda: t + t,
        lambda: -t - t,
        lambda: huge + t,
        lambda: t * 2,
        lambda: t / Fraction(1, 2),
        lambda: t.sum("i"),
        lambda: t @ t.select(b=0),
        lambda: einsum(wide, wide, to="b"),
        lambda: einsum(t, t, to=("b", "i")),
        lambda: einsum(t, t * 0 + 1, to="b"),
    ):
        with pytest.raises(RangeError):
            call()


def test_extreme_sums_are_accurate_or_refused():
    assert Tensor([1e16, 1, -1e16], "x").sum() == 1
    assert Tensor([1e308, 1e308, -1e308], "x").sum() == 1e308
    assert Tensor([1e308, 1e308], "x").mean() == 1e308
    stored = Tensor([[math.inf, 1], [math.inf, -math.inf], [1, 2]], ("x", "y"))
    assert repr((stored + 1).sum("y").to_list()) == "[inf, nan, 5.0]"
    with pytest.raises(RangeError):
        Tensor([[math.inf, 1], [1e308, 1e308]], ("x", "y")).sum("y")
    with pytest.raises(RangeError):
        Tensor([1e308, 1e308], "x").map(WengertList().variable).sum()


def test_a_tensor_of_no_dimensions_acts_as_its_entry():
    total = T.sum()
    assert (total.names, total.scalar(), total[()], float(total)) == ((), 21, 21, 21.0)
    assert total and not total - 21 and f"{total / 2:.2f}" == "10.50"
    assert Tensor([21], "x") != 21


def test_tensors_display_as_expected():
    cube = Tensor.from_flat({"batch": 2, "row": 1, "column": 2}, [1, 0.5, Fraction(1, 3), -4])
    assert str(cube).splitlines() == [
        "(batch: 2, row: 1, column: 2)",
        *["", "at (batch: 0)", "[ 1  0.5 ]"],
        *["", "at (batch: 1)", "[ 1/3  -4 ]"],
    ]
    large = ones(a=10, b=10, c=30, d=30)
    assert len(repr(large).splitlines()) < 60 and "at (a: 9, b: 9)" in large._repr_html_()
    assert len(repr(Tensor([10**5000], "x"))) < 60
    marked = cube.rename(batch="<b>\x1b[2J")
    assert "<b>" not in marked._repr_html_() and "\x1b" not in str(marked)


@pytest.mark.parametrize(
    "call", [operator.add, operator.sub, operator.matmul, lambda t, u: stack([t, u], "z")]
)
@pytest.mark.parametrize("sizes", [{"row": 2}, {"row": 2, "other": 3}, {"column": 4, "row": 2}])
def test_a_mismatch_shows_both_shapes(call, sizes):
    with pytest.raises(ShapeError) as error_info:
        call(T, ones(**sizes))
    assert "(row: 2, column: 3)" in str(error_info.value)
    assert str(sizes)[1:-1].replace("'", "") in str(error_info.value)


BOTH = "(row: 2, column: 3) and (column: 3)"
LONG = 6000  # its square is past the limit


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: einsum(T, ones(column=3), to="rows"), ShapeError, f"'rows' in {BOTH}"),
        (lambda: einsum(T, ones(column=3), to=("row", "row")), ShapeError, f"'row' of {BOTH}"),
        (lambda: einsum(T, ones(row=1), to=()), ShapeError, "column: 3), but 1 in (row: 1)"),
        (lambda: einsum("ij->", T, to=()), OperandError, "no subscripts"),
        (lambda: einsum(T, T.to_matrix(), to=()), OperandError, "not a Matrix"),
        (lambda: einsum(to=()), OperandError, "at least one"),
        (lambda: einsum(T, to={"row"}), OperandError, "not a set"),
        (lambda: einsum(*[T] * 65, to=()), LimitError, "64 tensors"),
        (lambda: einsum(ones(i=LONG), ones(j=LONG), to=("i", "j")), LimitError, "(i: 6000) and"),
        (
            lambda: einsum(
                *(ones(**{i: 80, j: 80}) for i, j in itertools.combinations("abcdef", 2)), to=()
            ),
            LimitError,
            "exceeds the limit",
        ),
        (lambda: ones(i=LONG, k=1) @ ones(k=1, j=LONG), LimitError, "(i: 6000, j: 6000)"),
        (lambda: stack([ones(i=LONG)] * LONG, "j"), LimitError, "exceeds the limit"),
        (lambda: concat([ones(i=LONG)] * LONG, "i"), LimitError, "exceeds the limit"),
        (lambda: T.select(row=[0] * LONG, column=[0] * LONG), LimitError, "exceeds the limit"),
        (lambda: ones(i=LONG, k=2).covariance("i"), LimitError, "exceeds the limit"),
        (lambda: Tensor([[0] * LONG] * LONG, T.names), LimitError, "exceeds the limit"),
        (
            lambda: Tensor(np.broadcast_to(0, (LONG, LONG)), T.names),
            LimitError,
            "exceeds the limit",
        ),
        (lambda: Tensor.from_fn({"i": 10**9}, int), LimitError, "exceeds the limit"),
        (lambda: Tensor([[1, 2], [3]], T.names), ShapeError, "shorter at (row: 1)"),
        (lambda: Tensor([[1], itertools.count()], T.names), ShapeError, "longer at (row: 1)"),
        (lambda: Tensor([[1], 2], T.names), OperandError, "at (row: 1)"),
        (lambda: Tensor([[1, "2"]], T.names), OperandError, "(row: 0, column: 1) is text"),
        (lambda: Tensor([1, 2], T.names), ShapeError, "(row: 2), too few"),
        (lambda: Tensor([[1, 2]], "row"), ShapeError, "more dimensions than (row: 1)"),
        (lambda: Tensor(np.eye(2), "ij"), ShapeError, "(2, 2) needs one name"),
        (lambda: Tensor([[1]], ("i", "i")), ShapeError, "repeats the name 'i'"),
        (lambda: Tensor([[]], T.names), ShapeError, "no entries"),
        (lambda: Tensor([1], (0,)), OperandError, "not 0"),
        (lambda: Tensor(T, ("column", "row")), OperandError, "reorder"),
        (lambda: Tensor([T, T], ("z", "column", "row")), OperandError, "stack"),
        (lambda: Tensor.from_flat({"i": 2}, [1]), ShapeError, "(i: 2) needs 2"),
        (lambda: Tensor.from_flat({"i": -1, "j": -1}, [1]), ShapeError, "at least 1"),
        (lambda: Tensor.from_flat((2,), [1, 2]), OperandError, "map names to lengths"),
        (lambda: Tensor.from_matrix(Matrix([[1]]), "i"), ShapeError, "two names"),
        (lambda: T[0], ShapeError, "use select"),
        (lambda: T[0, 1:], OperandError, "use select"),
        (lambda: T[0, 3], PositionError, "'column' has no index 3"),
        (lambda: T.__setitem__((0, 0), "1"), OperandError, "text"),
        (lambda: T.get(row=0), ShapeError, "lacks the name 'column'"),
        (lambda: T.reorder("row", "row"), ShapeError, "repeats the name 'row'"),
        (lambda: T.rename(row="column"), ShapeError, "(column: 2, column: 3), from (row: 2,"),
        (lambda: T.select(rows=0), ShapeError, "no dimension 'rows' in (row: 2, column: 3)"),
        (lambda: T.select(row=[True, False]), OperandError, "True and False"),
        (lambda: T.select(row=slice(0, 1, 0)), OperandError, "does not select"),
        (lambda: T.select(row=0.5), OperandError, "an integer"),
        (lambda: T.expand("row"), ShapeError, "repeats"),
        (lambda: T.expand("z", 3), PositionError, "no position 3"),
        (lambda: T.reshape({"i": 5}), ShapeError, "6 entries, but (i: 5) has 5"),
        (lambda: T.sum(0), OperandError, "not 0"),
        (lambda: T.scalar(), ShapeError, "only one entry"),
        (lambda: T.expand("z").to_matrix(), ShapeError, "too many"),
        (lambda: T.expand("z").covariance("row"), ShapeError, "samples and features"),
        (lambda: T @ T.reorder("column", "row"), ShapeError, "repeats the name 'row'"),
        (lambda: T * T, OperandError, "elementwise"),
        (lambda: T / 0, DivisionByZeroError, "zero"),
        (lambda: T + T.to_matrix(), OperandError, "not a Matrix"),
        (lambda: np.asarray(T) + T, OperandError, "ndarray"),
        (lambda: list(T), OperandError, "entries"),
        (lambda: T.transpose(), OperandError, "reorder"),
        (lambda: T.T, AttributeError, "reorder"),
        (lambda: concat([T, T], "z"), ShapeError, "no dimension 'z'"),
        (lambda: concat([T, ones(row=1, column=1)], "row"), ShapeError, "'column' has two"),
        (lambda: stack([], "z"), ShapeError, "no tensors"),
        (lambda: stack(T, "z"), OperandError, "list of tensors"),
    ],
)
def test_invalid_operations_raise_matrix_error(call, error, words):
    with pytest.raises(error, match=re.escape(words)):
        call()
    assert T.to_list() == [[1, 2, 3], [4, 5, 6]]


def test_built_in_functions_work_as_on_a_matrix():
    t = Tensor([[[1.26, -2]]], ("i", "j", "k"))
    assert round(t, 1) == Tensor([[[1.3, -2]]], t.names)
    assert (-2 in t, 2 in t) == (True, False)
    with pytest.raises(OperandError):
        abs(Tensor([Modular(1, 5)], "i"))
    with pytest.raises(OperandError):
        float(Tensor([1j], "i"))


@pytest.mark.parametrize("unit", [Modular(3, 26), 1 + Surd.sqrt(2)])
def test_modular_and_surd_entries_are_accepted(unit):
    for batch in 2, 9:  # one product after another, and all at once
        a = np.arange(batch * 4).reshape(batch, 2, 2)
        t = Tensor(a, ("b", "i", "j")) * unit
        actual_value = einsum(t, t.rename(i="j", j="k"), to=("b", "i", "k"))
        assert actual_value == Tensor(a @ a, actual_value.names) * unit**2
        assert t.sum("b") == Tensor(a.sum(0), ("i", "j")) * unit
