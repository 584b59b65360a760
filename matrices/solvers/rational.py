"""The solver for ints and Fractions: clear the denominators, eliminate in integers, then divide.

>>> from matrices.scalars.rationals import RATIONAL
>>> RationalSolver([[Fraction(1, 2), 1], [3, 4]], RATIONAL).compute_determinant()
Fraction(-1, 1)
"""

from fractions import Fraction
from functools import cached_property
from itertools import repeat
from math import prod
from operator import mul
from typing import Any, Self, cast

from matrices.accuracy.rank import Basis
from matrices.algorithms import bareiss, berkowitz, ldlt
from matrices.algorithms.echelon import EchelonForm, find_free_columns, read_echelon_form
from matrices.algorithms.gauss_jordan import (
    MAX_GAUSS_JORDAN_SIZE,
    augment_rows,
    reduce_fraction_free,
)
from matrices.algorithms.leibniz import compute_leibniz_terms
from matrices.algorithms.lu import LUFactors, is_odd_permutation
from matrices.algorithms.power import generate_powers
from matrices.errors import LimitError
from matrices.exact_sums import clear_denominators
from matrices.kernels import copy_rows, flatten, get_diagonal, split_rows, transpose
from matrices.limits import MAX_POWER_BITS
from matrices.protocols import Columns, Rows, Scalar, Vector
from matrices.scalars.complex_pair import ComplexPair
from matrices.scalars.conversion import promote_rows
from matrices.scalars.rationals import INTEGER, convert_to_fraction, simplify_fraction
from matrices.scalars.surd import IMAGINARY_UNIT
from matrices.solvers.generic import Solver


class RationalSolver(Solver):
    def create_solver(self, rows: Rows) -> Self:
        return type(self)(*promote_rows(rows))

    @cached_property
    def scaled_rows(self) -> tuple[Rows[Any], list[int]]:
        """The rows as integers, and the factor by which each was multiplied."""
        if self.domain is INTEGER:
            return self.rows, [1] * self.row_count
        rows, scales = zip(*map(clear_denominators, self.rows))
        return list(rows), list(scales)

    @cached_property
    def integer_factors(self) -> LUFactors[int]:
        return bareiss.factor_bareiss(copy_rows(self.scaled_rows[0]))

    @cached_property
    def pivot_block(self) -> Rows[int]:
        """The pivot rows and columns of the integer U."""
        return self.integer_factors.select_pivot_block().upper

    @cached_property
    def basis(self) -> Basis:
        order, _, _, pivots = self.integer_factors
        return Basis(order[: len(pivots)], pivots, pivots)

    def substitute_back(self, b: list[int], scale: int = 1) -> Vector:
        if not self.pivot_block:
            return []
        return divide_all(
            bareiss.solve_scaled(self.pivot_block, b), self.pivot_block[-1][-1] * scale
        )

    def compute_echelon_form(self) -> EchelonForm:
        if self.row_count <= MAX_GAUSS_JORDAN_SIZE:
            rows = list(self.scaled_rows[0])
            pivots, denominator = reduce_fraction_free(rows, range(self.column_count))
            _, numerators = read_echelon_form(rows, pivots)
            return EchelonForm(pivots, [divide_all(column, denominator) for column in numerators])
        _, _, upper, pivots = self.integer_factors
        free_columns = find_free_columns(pivots, self.column_count)
        targets = ([row[column] for row in upper] for column in free_columns)
        return EchelonForm(pivots, list(map(self.substitute_back, targets)))

    def find_solutions(self, targets: Columns) -> Columns | None:
        solutions = []
        for b in targets:
            integers, scale = clear_denominators(list(map(mul, b, self.scaled_rows[1])))
            integers = bareiss.eliminate_target(self.integer_factors, integers)
            if any(integers[self.rank :]):  # a row reads 0 = c
                return None
            solutions.append(self.substitute_back(integers, scale))
        return self.expand_solutions(solutions)

    def invert_in_integers(self) -> tuple[Rows[int], int] | None:
        """Return the inverse as integers over one denominator."""
        (rows, scales), size = self.scaled_rows, self.row_count
        scaled_identity = INTEGER.create_identity(size)
        for index, scale in enumerate(scales):
            scaled_identity[index][index] = scale
        if size <= MAX_GAUSS_JORDAN_SIZE:
            rows = augment_rows(rows, scaled_identity)
            pivots, denominator = reduce_fraction_free(rows, range(size))
            return ([row[size:] for row in rows], denominator) if len(pivots) == size else None
        if self.rank < size:
            return None
        columns = [
            bareiss.solve_scaled(
                self.pivot_block, bareiss.eliminate_target(self.integer_factors, b)
            )
            for b in scaled_identity
        ]
        return transpose(columns), self.pivot_block[-1][-1]

    def invert(self) -> Rows | None:
        inverse = self.invert_in_integers()
        return inverse and [divide_all(row, inverse[1]) for row in inverse[0]]

    def compute_determinant(self) -> Scalar:
        if self.domain is INTEGER and 2 <= self.row_count <= 3:
            return self.domain.add_all(compute_leibniz_terms(self.rows))
        order, _, upper, _ = self.integer_factors
        determinant = -upper[-1][-1] if is_odd_permutation(order) else upper[-1][-1]
        if self.domain is INTEGER:
            return determinant
        return Fraction(determinant, prod(self.scaled_rows[1]))

    def compute_adjugate(self) -> Rows:
        if self.domain is not INTEGER:
            return super().compute_adjugate()
        if inverse := self.invert_in_integers():  # its denominator is the determinant, up to sign
            sign = 1 if self.compute_determinant() == inverse[1] else -1
            return [[sign * entry for entry in row] for row in inverse[0]]
        return [list(map(simplify_fraction, row)) for row in super().compute_adjugate()]

    def factor_lu(self) -> LUFactors:
        """Divide out the pivots and the scales that kept the entries integers."""
        order, eliminated_entries, upper, pivots = self.integer_factors
        size = min(self.row_count, self.column_count)
        scales = [self.scaled_rows[1][row] for row in order]
        diagonal = [row[column] for row, column in zip(upper, pivots)]
        lower = transpose(INTEGER.create_identity(self.row_count, size))
        for row, entries, scale in zip(lower, eliminated_entries, scales):
            row[: len(entries)] = [
                Fraction(entry * pivot_scale, pivot * scale)
                for entry, pivot, pivot_scale in zip(entries, diagonal, scales)
            ]
        previous_pivots = [1, *diagonal] + [1] * size
        rows: Rows = [
            [Fraction(entry, pivot * scale) if entry else 0 for entry in row]
            for row, pivot, scale in zip(upper[:size], previous_pivots, scales)
        ]
        return LUFactors(order, lower, rows, pivots)

    def factor_ldlt(self) -> ldlt.LDLTFactors | None:
        """Without swaps or zero pivots, U is D L^T, and LU runs in integers."""
        if self.rows == transpose(self.rows):
            order, lower, upper, _ = self.factor_lu()
            if order == sorted(order) and all(diagonal := get_diagonal(upper)):
                return lower, diagonal
        return super().factor_ldlt()

    def compute_characteristic_polynomial(self) -> Vector:
        if self.domain is INTEGER:
            return super().compute_characteristic_polynomial()
        entries, scale = clear_denominators(flatten(self.rows))
        rows = split_rows(entries, self.column_count)
        coefficients = [1, *berkowitz.compute_characteristic_polynomial(rows, INTEGER)]
        return [Fraction(value, scale**power) for power, value in enumerate(coefficients)]

    def compute_positive_power(self, exponent: int) -> Rows:
        """Raise LimitError as soon as the growth rate of the entries predicts too many bits."""
        max_bits = min(MAX_POWER_BITS, 10 * MAX_POWER_BITS // self.row_count**2)
        previous, previous_bits = 0, 0
        for current_exponent, power in generate_powers(self.rows, exponent, self.domain):
            entries = cast(list[Fraction], flatten(power))
            bits = max((abs(z.numerator) | z.denominator).bit_length() for z in entries)
            # Extrapolate the bit length linearly, once a squaring adds over 500 bits.
            if previous and current_exponent == 2 * previous and bits - previous_bits > 500:
                final_bits = (
                    bits + (bits - previous_bits) * (exponent - current_exponent) // previous
                )
                if final_bits > max_bits and current_exponent < exponent:
                    raise LimitError(
                        f"the entries of this power would exceed {max_bits:,} bits, the limit at "
                        "this size"
                    )
            previous, previous_bits = current_exponent, bits
        return power


def divide_all(numerators: list[int], denominator: int) -> Vector:
    return list(map(Fraction, numerators, repeat(denominator)))


def create_exact_solver(rows: Rows) -> Solver:
    """Return the solver for ints, Fractions, Surds, or residues modulo a prime."""
    rows, domain = promote_rows(rows)
    return (RationalSolver if domain.is_rational else Solver)(rows, domain)


def compute_complex_characteristic_polynomial(rows: Rows) -> Vector:
    """Return the exact coefficients for rounded complex entries, by way of Gaussian integers."""
    parts = [convert_to_fraction(part) for z in flatten(rows) for part in (z.real, z.imag)]
    integers, scale = clear_denominators(parts)
    entries = list(map(cast(type, ComplexPair), integers[::2], integers[1::2]))
    coefficients = berkowitz.compute_characteristic_polynomial(
        split_rows(entries, len(rows)), INTEGER
    )
    return [
        (z.real + z.imag * IMAGINARY_UNIT) * Fraction(1, scale**power)
        for power, z in enumerate([1, *coefficients])
    ]
