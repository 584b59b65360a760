"""Square-free factorization, and the exact roots of linear and quadratic factors.

Rounding splits a root of multiplicity k into k values about epsilon^(1/k) apart. Exact arithmetic
does not: a repeated root of p is also a root of p', so greatest common divisors separate the roots
by multiplicity. Hensel lifting then finds the linear and quadratic factors of each part.

>>> factor_polynomial([1, -3, 1, 2])
[([1, -2], 1), ([1, -1, -1], 1)]
>>> find_exact_roots([1, -1, -1])
[(1 - sqrt(5))/2, (1 + sqrt(5))/2]
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from matrices.algorithms.polynomials.arithmetic import (
    Polynomial,
    compute_gcd,
    differentiate_polynomial,
    divide_exactly,
    divide_polynomials,
    evaluate_polynomial,
)
from matrices.algorithms.polynomials.hensel import find_integer_roots, find_quadratic_factors
from matrices.protocols import Scalar, Vector
from matrices.scalars.rationals import divide, simplify_fraction
from matrices.scalars.surd import Surd

type Factors = list[tuple[Vector, int]]  # monic polynomials, with their multiplicities


def factor_polynomial(coefficients: Vector[Any], *, with_quadratics: bool = True) -> Factors:
    """Return the linear and quadratic factors of a rational polynomial, and its other parts."""
    polynomial, scale = scale_to_monic_integers(coefficients)
    linear_factors, other_factors = [], []
    for multiplicity, part in enumerate(factor_square_free(polynomial), 1):
        for root in find_integer_roots(part):
            linear_factors.append(([1, -root], multiplicity))
            part = divide_exactly(part, [1, -root])
        for factor in find_quadratic_factors(part) if with_quadratics else []:
            other_factors.append((factor, multiplicity))
            part = divide_exactly(part, factor)
        if len(part) > 1:
            other_factors.append((part, multiplicity))
    return [
        ([simplify_fraction(Fraction(c, scale**k)) for k, c in enumerate(factor)], multiplicity)
        for factor, multiplicity in sorted(linear_factors, reverse=True) + other_factors
    ]


def factor_square_free(polynomial: Polynomial) -> list[Polynomial]:
    """Return a list whose item k has, once each, the roots of multiplicity k + 1.

    >>> factor_square_free([1, -4, 5, -2])  # (x - 2) (x - 1)^2
    [[1, -2], [1, -1]]
    """
    radicals = []  # item k has the roots of multiplicity at least k + 1
    while len(polynomial) > 1:
        repeated_part = compute_gcd(polynomial, differentiate_polynomial(polynomial))
        radicals.append(divide_exactly(polynomial, repeated_part))
        polynomial = repeated_part
    return list(map(divide_exactly, radicals, [*radicals[1:], [1]]))


def scale_to_monic_integers(coefficients: Vector[int | Fraction]) -> tuple[Polynomial, int]:
    """Return a monic integer polynomial, and the factor by which its roots are larger."""
    monic_coefficients, scale = [Fraction(value, coefficients[0]) for value in coefficients], 1
    for power, value in enumerate(monic_coefficients):
        scale *= (value * scale**power).denominator
    return [int(value * scale**power) for power, value in enumerate(monic_coefficients)], scale


def factor_by_trial(coefficients: Vector[Any], candidates: Iterable[Scalar]) -> Factors:
    """Divide out each of the ``candidates`` that is a root. This serves any field."""
    factors: Factors = []
    for candidate in candidates:
        multiplicity = 0
        while not evaluate_polynomial(coefficients, candidate):
            coefficients, _ = divide_polynomials(coefficients, [1, -candidate])
            multiplicity += 1
        if multiplicity:
            factors.append(([1, -candidate], multiplicity))
    return [*factors, (coefficients, 1)] if len(coefficients) > 1 else factors


def find_exact_roots(factor: Vector) -> Vector:
    """Return the roots of a monic linear or quadratic ``factor``, and none for any other."""
    if len(factor) == 2:
        return [-factor[1]]
    if len(factor) == 3:
        center = divide(-factor[1], 2)
        if isinstance(discriminant := center * center - factor[2], Fraction):
            root = Surd.sqrt(discriminant)
            return [center - root, center + root]
    return []


def get_sort_key(value: Any) -> tuple[object, ...]:
    """Order roots by real and then imaginary part, and residues by their least representative."""
    return (value.real, value.imag) if hasattr(value, "real") else (int(value),)
