"""Each matrix operation as each library does it, on the same lists. Conversion is not timed.

A peer competes in a cell only if it gives the same kind of answer: an exact one for exact input.
"""

import operator
import os
import random
from functools import partial

os.environ["SYMPY_GROUND_TYPES"] = "python"

import mpmath
import numpy as np
import pymatrix
import sympy
from sympy.polys.matrices import DomainMatrix

from matrices import Matrix
from tests import support

FP = mpmath.fp  # mpmath on plain floats, which is several times as fast as its default
BASIC = ["build", "add", "transpose", "product", "inverse", "determinant", "solve"]
SPECTRAL = ["QR", "SVD", "symmetric eigen", "eigen"]
OTHERS = [
    "rref",
    "rank",
    "null space",
    "LU",
    "Cholesky",
    "LDLT",
    "least squares",
    "pseudo-inverse",
    "condition number",
    "characteristic",
    "norm",
]
ENTRIES = {
    "float": support.floats,
    "int": partial(support.integers, largest=99),
    "Fraction": support.fractions,
}


def generate_inputs(operation, entries, size):
    rng, factory = (
        random.Random(f"{operation} {size} {os.environ.get('SEED', '')}"),
        ENTRIES[entries],
    )
    while True:
        a = factory(rng, size, size)
        if Matrix(a).rank() == size:
            break
    if operation in ("symmetric eigen", "Cholesky", "LDLT"):
        a = (Matrix(a) @ Matrix(a).T).to_list()
    elif operation in ("least squares", "pseudo-inverse"):
        a += factory(rng, size, size)
    elif operation in ("rref", "null space"):
        a = [row + extra_columns for row, extra_columns in zip(a, factory(rng, size, size // 2))]
    return a, factory(rng, len(a), size if operation in ("add", "product") else 1)


def ours(rows, other, entries):
    a, b = Matrix(rows), Matrix(other)
    return {
        "build": partial(Matrix, rows),
        "add": partial(operator.add, a, b),
        "transpose": a.transpose,
        "product": partial(operator.mul, a, b),
        "scalar product": partial(operator.mul, a, 2.5),
        "inverse": a.inverse,
        "determinant": a.determinant,
        "solve": partial(a.solve, b),
        "QR": a.qr,
        "SVD": a.svd,
        "symmetric eigen": a.eigen,
        "eigen": a.eigen,
        "rref": a.rref,
        "rank": a.rank,
        "null space": a.null_space,
        "LU": a.lu,
        "Cholesky": a.cholesky,
        "LDLT": a.ldlt,
        "least squares": partial(a.least_squares, b),
        "pseudo-inverse": a.pseudo_inverse,
        "condition number": a.condition_number,
        "characteristic": a.characteristic_polynomial,
        "norm": a.norm,
    }


def create_pymatrix_calls(rows, other, entries):
    build = pymatrix.Matrix.from_list
    a, b = build(rows), build(other)
    calls = {
        "build": partial(build, rows),
        "add": partial(operator.add, a, b),
        "transpose": a.trans,
        "product": partial(operator.mul, a, b),
        "scalar product": partial(operator.mul, a, 2.5),
    }
    if entries != "int":  # it divides ints into floats
        augmented = build([row + extra for row, extra in zip(rows, other)])
        calls |= {
            "inverse": a.inv,
            "determinant": a.det,
            "solve": augmented.rref,
            "rref": a.rref,
            "rank": a.rank,
        }
    return calls


def create_domain_matrix_calls(rows, other, entries):
    domain = {"float": sympy.RR, "int": sympy.ZZ, "Fraction": sympy.QQ}[entries]
    if entries == "Fraction":
        rows, other = (
            [[x.as_integer_ratio() for x in row] for row in part] for part in (rows, other)
        )
    a, b = DomainMatrix.from_list(rows, domain), DomainMatrix.from_list(other, domain)
    field, target = a.to_field(), b.to_field()
    return {
        "build": partial(DomainMatrix.from_list, rows, domain),
        "add": partial(operator.add, a, b),
        "transpose": a.transpose,
        "product": partial(operator.mul, a, b),
        "inverse": field.inv,
        "determinant": a.det,
        "solve": partial(field.lu_solve, target),
        "rref": a.rref,
        "rank": a.rank,
        "null space": a.nullspace,
        "LU": field.lu,
        "characteristic": a.charpoly,
    }


def create_fraction_free_calls(rows, other, entries):
    """SymPy's other route. Dividing out its denominator, to reach the same answer, is timed."""
    if entries == "float":
        return {}
    a, b = (DomainMatrix.from_Matrix(sympy.Matrix(part)).to_dense() for part in (rows, other))
    a, b = a.unify(b)

    def divide_by_denominator(numerators, denominator):
        return numerators.to_field() / denominator

    return {
        "inverse": lambda: divide_by_denominator(*a.inv_den()),
        "solve": lambda: divide_by_denominator(*a.solve_den(b)),
    }


def create_sympy_matrix_calls(rows, other, entries):
    a, b = sympy.Matrix(rows), sympy.Matrix(other)
    if len(rows) > 16 * (1 + (not a.is_square)):  # it takes minutes
        return {}
    calls = {"LDLT": partial(a.LDLdecomposition, hermitian=False)}
    if entries != "float":
        calls |= {
            "least squares": partial(a.solve_least_squares, b, "LDL"),
            "pseudo-inverse": a.pinv,
        }
    return calls


def create_mpmath_calls(rows, other, entries):
    a, b = (FP.matrix([list(map(float, row)) for row in part]) for part in (rows, other))
    mp_matrix = mpmath.matrix(a.tolist())  # on plain floats, these four fail
    calls = {
        "QR": partial(mpmath.qr, mp_matrix),
        "SVD": partial(mpmath.svd, mp_matrix),
        "symmetric eigen": partial(mpmath.eigsy, mp_matrix),
        "eigen": partial(mpmath.eig, mp_matrix),
        "Cholesky": partial(FP.cholesky, a),
        "condition number": lambda: mpmath.svd(mp_matrix, compute_uv=False),
        "norm": partial(FP.mnorm, a, "f"),
    }
    if entries == "float":
        calls |= {
            "build": partial(FP.matrix, rows),
            "add": partial(operator.add, a, b),
            "transpose": a.transpose,
            "product": partial(operator.mul, a, b),
            "inverse": partial(FP.inverse, a),
            "determinant": partial(FP.det, a),
            "solve": partial(FP.lu_solve, a, b),
            "LU": lambda: FP.lu(a.copy()),  # it caches the factors on the matrix
            "least squares": partial(FP.lu_solve, a, b),
            "pseudo-inverse": lambda: FP.inverse(a.T * a) * a.T,
        }
    return calls


def create_numpy_calls(rows, other, entries):
    if entries != "float":
        return {}
    a, b = np.array(rows), np.array(other)
    return {
        "build": partial(np.array, rows),
        "add": partial(operator.add, a, b),
        "transpose": lambda: a.T.copy(),
        "product": partial(operator.matmul, a, b),
        "inverse": partial(np.linalg.inv, a),
        "determinant": partial(np.linalg.det, a),
        "solve": partial(np.linalg.solve, a, b),
        "QR": partial(np.linalg.qr, a),
        "SVD": partial(np.linalg.svd, a),
        "symmetric eigen": partial(np.linalg.eigh, a),
        "eigen": partial(np.linalg.eig, a),
    }


LIBRARIES = {
    "ours": ours,
    "pymatrix": create_pymatrix_calls,
    "DomainMatrix": create_domain_matrix_calls,
    "DomainMatrix, fraction-free": create_fraction_free_calls,
    "sympy.Matrix": create_sympy_matrix_calls,
    "mpmath": create_mpmath_calls,
    "NumPy": create_numpy_calls,
}


def create_library_calls(operation, entries, size):
    """The call of each library that has this operation."""
    rows, other = generate_inputs(operation, entries, size)
    calls = {
        name: factory(rows, other, entries).get(operation) for name, factory in LIBRARIES.items()
    }
    return {name: call for name, call in calls.items() if call}
