"""Normal equations with many columns, solved to enough digits that each result rounds correctly."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from matrices import Matrix
from regression.data.columns import Ratios
from regression.errors import UndeterminedError
from regression.solvers.extended_precision import ExactVector, ExtendedPrecisionSolver
from regression.solvers.moments import Equations
from regression.solvers.rounding import require_consistent_sums

_RESULT_BITS = 80  # with these, a result nearly always rounds to the nearest float
_INITIAL_BITS = 130
_MAX_BITS = 2400  # more than the whole range of floats


type IntegerInverse = tuple[Matrix[int], int]  # integers over one denominator


class RawSolution(NamedTuple):
    parameters: Ratios
    is_perfect_fit: bool
    get_inverse: Callable[[], IntegerInverse]  # a wide system computes it only on request
    condition_bits: int  # about log2 of the condition number, with columns of equal norm


def solve_wide_system(equations: Equations, is_collinear: Callable[[], bool]) -> RawSolution | None:
    """Return None for collinear columns. ``is_collinear`` provides the exact test.

    Digits count from the largest entry of a solution. So first equilibrate: multiply each column
    of X by a power of two, to make all norms about 2^norm_bits.
    """
    column_norm_bits = [row[index].bit_length() // 2 for index, row in enumerate(equations.XtX)]
    norm_bits = max(column_norm_bits)
    shifts = [norm_bits - bits for bits in column_norm_bits]
    Xty = [entry << shift for entry, shift in zip(equations.Xty, shifts)]
    scaled = Equations(_scale_symmetrically(equations.XtX, shifts), Xty, equations.yty)
    system = ExtendedPrecisionSolver(scaled.XtX)
    if not system.factors and is_collinear():
        return None

    # The solution for a pseudorandom right-hand side is about as large as the inverse.
    probe = [(pow(3, 11 + index, 65537) - 32768) << 2 * norm_bits for index in range(len(Xty))]
    (w, denominator), probe_solution = _solve_to_bits(system, [Xty, probe], _INITIAL_BITS)
    condition_bits = int(max(probe_solution.get_exponent() - 12, 0))

    # A small parameter or a small residual needs more digits, and a zero never has enough.
    for bits in (_INITIAL_BITS, _INITIAL_BITS + condition_bits + 50, _MAX_BITS + condition_bits):
        if bits > _INITIAL_BITS:
            [(w, denominator)] = _solve_to_bits(system, [Xty], bits)
        threshold = max(map(abs, w)) >> (bits - _RESULT_BITS)
        residual_sum_of_squares = scaled.compute_residual_sum_of_squares((w, denominator))
        is_perfect_fit = abs(residual_sum_of_squares) <= (threshold << norm_bits) ** 2
        if not is_perfect_fit and min(map(abs, w)) > threshold:
            break
    numerators = [x << shift if abs(x) > threshold else 0 for x, shift in zip(w, shifts)]

    @cache
    def get_inverse() -> IntegerInverse:
        columns, denominators = zip(*_solve_to_bits(system, None, _RESULT_BITS + condition_bits))
        require_consistent_sums(all(column[index] > 0 for index, column in enumerate(columns)))
        return Matrix(_scale_symmetrically(list(columns), shifts)), denominators[0]

    return RawSolution((numerators, denominator), is_perfect_fit, get_inverse, condition_bits)


def _solve_to_bits(
    system: ExtendedPrecisionSolver, targets: list[list[int]] | None, bits: int
) -> list[ExactVector]:
    if (solutions := system.solve(targets, digits=bits * 302 // 1000 + 1)) is None:
        raise UndeterminedError(
            "the columns are collinear to 3,200 digits; rescale x, or use fewer columns or a "
            "lower degree"
        )
    return solutions


def _scale_symmetrically(rows: list[list[int]], shifts: list[int]) -> list[list[int]]:
    """Multiply row i and column i by 2^shifts[i]."""
    return [
        [entry << (row_shift + column_shift) for entry, column_shift in zip(row, shifts)]
        for row, row_shift in zip(rows, shifts)
    ]
