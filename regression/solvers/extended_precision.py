"""Solutions of an exact system to any number of digits, without the long exact fractions.

Iterative refinement solves in floats, computes the residual b - A x exactly, and solves for the
error. The residual is exact, so nothing limits the number of digits. A matrix that is too
ill-conditioned for floats is factored in Decimals instead.

>>> [([numerator], denominator)] = ExtendedPrecisionSolver([[3]]).solve([[1]], 40)
>>> abs(3 * numerator - denominator) * 10**40 < denominator
True
"""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from matrices.accuracy.condition import EquilibratedLU, factor_equilibrated, proves_full_rank
from matrices.algorithms.product import multiply_flat
from matrices.exact_sums import as_integers
from matrices.kernels import flatten, multiply_vector, split_rows, transpose
from matrices.protocols import Columns, Rows, Vector
from matrices.scalars.decimals import get_extended_domain
from matrices.scalars.floats import FLOAT
from matrices.scalars.rationals import INTEGER

_GUARD_DIGITS = (19, 76, 304, 1216, 3200)
_MAX_INVERSE_STEPS = 5  # of refinement for a whole inverse; beyond this, Decimals are faster
_SHORT_BITS = 60  # two 30-bit digits of a Python int
_MAX_TARGET_RANGE_BITS = 700  # between entries of a right-hand side; floats lose the smaller ones


class ExactVector(NamedTuple):
    numerators: list[int]
    denominator: int

    def add_vector(self, other: ExactVector, sign: int = 1) -> ExactVector:
        common = math.lcm(self.denominator, other.denominator)
        left, right = common // self.denominator, sign * common // other.denominator
        numerators = [a * left + b * right for a, b in zip(self.numerators, other.numerators)]
        return ExactVector(numerators, common)

    def get_exponent(self) -> float:
        """Return the power of two that is near the largest entry."""
        max_numerator = max(map(abs, self.numerators))
        return (
            max_numerator.bit_length() - self.denominator.bit_length()
            if max_numerator
            else -math.inf
        )

    def convert_to_floats(self) -> Vector:
        return [numerator / self.denominator for numerator in self.numerators]

    def split_columns(self, size: int) -> list[ExactVector]:
        return [ExactVector(part, self.denominator) for part in split_rows(self.numerators, size)]


class ExtendedPrecisionSolver:
    """A square integer matrix, which caches its float factors."""

    def __init__(self, rows: Rows[Any]) -> None:
        self.rows = rows

    @cached_property
    def factors(self) -> EquilibratedLU | None:
        """None unless floats can prove that the matrix is nonsingular."""
        factors = factor_equilibrated(self.rows, FLOAT)
        if factors and proves_full_rank(factors.condition, len(self.rows), FLOAT.uncertainty):
            return factors
        return None

    @cached_property
    def _min_row_bit_count(self) -> int:
        """The length of the largest entry, in the row where that is shortest."""
        return min(max(map(int.bit_length, row)) for row in self.rows)

    def solve(self, targets: Columns[Any] | None, digits: int) -> list[ExactVector] | None:
        """Return each solution to ``digits`` of its largest entry, or for None the inverse.

        Return None if the matrix is singular, as far as thousands of digits can show.
        """
        if self.factors and (solutions := self._refine_solution(self.factors, targets, digits)):
            return solutions
        for guard_digits in _GUARD_DIGITS:
            domain = get_extended_domain(digits + guard_digits)
            # Converting a long integer takes quadratic time, so drop the bits that would be lost.
            shift = max(self._min_row_bit_count - 4 * domain.digits, 0)
            with domain.use_precision():
                factors = factor_equilibrated([[x >> shift for x in r] for r in self.rows], domain)
                if factors and factors.error * 10 ** (digits + 2) < 1:
                    if targets is None:
                        inverse = _convert_decimals(flatten(factors.invert()), domain.digits, shift)
                        return inverse.split_columns(len(self.rows))
                    columns = map(factors.solve, domain.convert_all(targets))
                    return [_convert_decimals(x, domain.digits, shift) for x in columns]
        return None

    def _refine_solution(
        self, factors: EquilibratedLU, targets: Columns[int] | None, digits: int
    ) -> list[ExactVector] | None:
        bits, error = math.ceil((digits + 1) * math.log2(10)), min(10 * float(factors.error), 1)
        if targets is None:
            return self._refine_inverse(factors, error, bits)

        def multiply_system(x: ExactVector) -> ExactVector:
            return ExactVector(multiply_vector(self.rows, x.numerators), x.denominator)

        solutions = []
        for b in targets:
            lengths = [entry.bit_length() for entry in b if entry] or [0]
            if max(lengths) - min(lengths) > _MAX_TARGET_RANGE_BITS:
                return None
            if not (
                x := refine_exactly(multiply_system, ExactVector(b, 1), factors.solve, error, bits)
            ):
                return None
            solutions.append(x)
        return solutions

    def _refine_inverse(
        self, factors: EquilibratedLU, error: float, bits: int
    ) -> list[ExactVector] | None:
        """Refine all columns as one long vector, so that each step is two packed products."""
        if not error < 2.0 ** (-bits / _MAX_INVERSE_STEPS):
            return None
        size, estimate = len(self.rows), _quantize_floats(flatten(factors.invert()))
        matrix = ExactVector(flatten(transpose(self.rows)), 1)

        def multiply_exactly(left: ExactVector, right: ExactVector) -> ExactVector:
            # Column-major order is the row-major order of the transpose, so the factors swap.
            common = math.gcd(*right.numerators)
            reduced_numerators = [entry // common for entry in right.numerators]
            product = multiply_flat(reduced_numerators, left.numerators, size, INTEGER)
            denominator = left.denominator * right.denominator
            return ExactVector([common * entry for entry in product], denominator)

        def solve(residual: Vector) -> Vector:
            correction = multiply_exactly(estimate, _quantize_floats(residual))
            return _quantize_floats(correction.convert_to_floats()).convert_to_floats()

        identity = ExactVector(flatten(INTEGER.create_identity(size)), 1)
        initial_estimate = estimate.convert_to_floats()
        inverse = refine_exactly(
            lambda x: multiply_exactly(matrix, x), identity, solve, error, bits, initial_estimate
        )
        return inverse and inverse.split_columns(size)


def refine_exactly(
    multiply_system: Callable[[ExactVector], ExactVector],
    target: ExactVector,
    solve: Callable[[Vector], Vector],
    error: float,
    bits: int,
    initial_estimate: Vector | None = None,
) -> ExactVector | None:
    """Return the x with ``multiply_system(x) == target``, to ``bits`` bits of its largest entry.

    ``solve`` inverts ``multiply`` with at most the relative ``error``. Return None if the
    corrections do not shrink.
    """
    if not any(target.numerators):
        return target
    x = (
        ExactVector(*as_integers(initial_estimate))
        if initial_estimate
        else _compute_correction(solve, target)
    )
    residual, correction, exponents = target, x, [math.inf] * 3
    while True:
        residual = residual.add_vector(multiply_system(correction), -1)
        if not any(residual.numerators):
            return x
        correction = _compute_correction(solve, residual)
        x = x.add_vector(correction)
        exponents.append(correction.get_exponent())
        if exponents[-1] + math.log2(error) <= x.get_exponent() - bits:
            return _zero_negligible_entries(x, correction, bits)
        if exponents[-1] >= exponents[-4]:
            return None


def _compute_correction(solve: Callable[[Vector], Vector], residual: ExactVector) -> ExactVector:
    """Solve for a multiple of ``residual`` that is near 1, to avoid overflow and underflow."""
    scale = 1 << max(map(abs, residual.numerators)).bit_length()
    numerators, denominator = as_integers(solve([entry / scale for entry in residual.numerators]))
    denominator *= residual.denominator
    common = math.gcd(scale, denominator)
    return ExactVector([entry * (scale // common) for entry in numerators], denominator // common)


def _zero_negligible_entries(x: ExactVector, correction: ExactVector, bits: int) -> ExactVector:
    """An entry that is tiny, and still changing by as much as its magnitude, is zero."""
    threshold = max(map(abs, x.numerators)) >> bits
    unit = 2 * x.denominator // correction.denominator
    numerators = [
        0 if abs(entry) <= min(threshold, unit * abs(change)) else entry
        for entry, change in zip(x.numerators, correction.numerators)
    ]
    return ExactVector(numerators, x.denominator)


def _convert_decimals(values: Vector[Any], digits: int, exponent: int) -> ExactVector:
    """Return ``values`` over 2^``exponent``, down to the last digit of the largest."""
    shift = max(digits - max(map(abs, values)).adjusted(), 0)
    return ExactVector([round(value.scaleb(shift)) for value in values], 10**shift << exponent)


def _quantize_floats(values: Vector[Any]) -> ExactVector:
    """Convert floats to short integers: a small entry keeps only the bits that the largest has."""
    shift = max(_SHORT_BITS - math.frexp(max(map(abs, values)))[1], 0)
    return ExactVector([round(math.ldexp(value, shift)) for value in values], 1 << shift)
