"""Hensel lifting: the linear and quadratic factors of a monic, square-free integer polynomial.

A factor is still a factor modulo a small prime, where every candidate can be tested. A step of
Newton's method lifts a factor modulo m to one modulo m^2. Once the modulus exceeds twice any
possible coefficient, one division shows whether the candidate is a true factor.

>>> find_integer_roots([1, -3, -2, 6])  # (x - 3) (x^2 - 2)
[3]
>>> sorted(find_quadratic_factors([1, -1, -3, 2, 2]))  # (x^2 - x - 1) (x^2 - 2)
[[1, -1, -1], [1, 0, -2]]

Cost: p^2 divisions for the prime p, which is seldom above 50, and a few more for each candidate.
"""

from collections.abc import Iterator
from itertools import count, product
from math import isqrt

from matrices.algorithms.polynomials.arithmetic import (
    Polynomial,
    compute_gcd,
    differentiate_polynomial,
    divide_polynomials,
    evaluate_polynomial,
)


def find_integer_roots(polynomial: Polynomial) -> list[int]:
    derivative = differentiate_polynomial(polynomial)
    for prime in generate_primes():
        roots = [root for root in range(prime) if not evaluate_polynomial(polynomial, root, prime)]
        if all(evaluate_polynomial(derivative, root, prime) for root in roots):
            break  # Newton's method can divide by the derivative

    modulus, bound = prime, 1 + max(map(abs, polynomial))
    while modulus <= 2 * bound:
        modulus *= modulus
        for index, root in enumerate(roots):
            reciprocal = pow(evaluate_polynomial(derivative, root, modulus), -1, modulus)
            step = evaluate_polynomial(polynomial, root, modulus) * reciprocal
            roots[index] = (root - step) % modulus
    candidates = [center_residue(root, modulus) for root in roots]
    return [x for x in candidates if abs(x) <= bound and evaluate_polynomial(polynomial, x) == 0]


def find_quadratic_factors(polynomial: Polynomial) -> list[Polynomial]:
    """Return each factor x^2 + a x + b of a polynomial that has no rational root."""
    if len(polynomial) <= 4:  # a cubic with a quadratic factor would also have a linear one
        return [polynomial] if len(polynomial) == 3 else []
    derivative = differentiate_polynomial(polynomial)
    # Newton's method needs a prime modulo which the polynomial is still square-free.
    prime = next(p for p in generate_primes() if len(compute_gcd(polynomial, derivative, p)) == 1)
    residues, bound = [value % prime for value in polynomial], 2 + 2 * max(map(abs, polynomial))

    factors = []
    for a, b in product(range(prime), repeat=2):
        if _is_modular_factor(residues, a, b, prime):
            modulus = prime
            while modulus <= 2 * bound:
                modulus *= modulus
                a, b = _lift_quadratic(polynomial, a, b, modulus)
            factor = [1, center_residue(a, modulus), center_residue(b, modulus)]
            if max(map(abs, factor)) <= bound and not any(
                divide_polynomials(polynomial, factor)[1]
            ):
                factors.append(factor)
    return factors


def _is_modular_factor(polynomial: Polynomial, a: int, b: int, prime: int) -> bool:
    """Apply Horner's rule to the remainder r1 x + r0, in which x^2 equals -a x - b."""
    r1 = r0 = 0
    for coefficient in polynomial:
        r1, r0 = (r0 - a * r1) % prime, (coefficient - b * r1) % prime
    return r1 == r0 == 0


def _lift_quadratic(polynomial: Polynomial, a: int, b: int, modulus: int) -> tuple[int, int]:
    """If f = q g + r, then q + d is a better factor, where g d = r modulo q."""
    cofactor, (r1, r0) = divide_polynomials(polynomial, [1, a, b])
    _, (g1, g0) = divide_polynomials(cofactor, [1, a, b])
    # These are two equations for d = d1 x + d0, and Cramer's rule solves them.
    reciprocal = pow(g0 * (g0 - a * g1) + b * g1 * g1, -1, modulus)
    d1, d0 = r1 * g0 - g1 * r0, (g0 - a * g1) * r0 + b * g1 * r1
    return (a + d1 * reciprocal) % modulus, (b + d0 * reciprocal) % modulus


def center_residue(residue: int, modulus: int) -> int:
    """Return the congruent integer of least magnitude."""
    return residue - modulus if 2 * residue > modulus else residue


def generate_primes() -> Iterator[int]:
    return (n for n in count(2) if all(n % factor for factor in range(2, isqrt(n) + 1)))
