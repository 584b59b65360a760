"""When to stop iterative refinement with a residual in extended precision, and which entries are 0.

>>> from matrices.scalars.floats import FLOAT
>>> def compute_correction(x):  # 0.333 is a rough inverse of 3
...     return [0.333 * FLOAT.compute_residual([[3.0]], x, [1.0])[0]]
>>> refine_solution([0.333], compute_correction, 0.001, FLOAT)
[0.3333333333333333]
"""

from collections.abc import Callable
from itertools import islice

from matrices.algorithms.iterative.refinement import generate_corrections
from matrices.protocols import Real, Vector
from matrices.scalars.domain import Domain

MAX_REFINEMENT_STEPS = 10
MAX_SOLVER_ERROR = 0.01  # a less accurate solver converges too slowly, or not at all
_TARGET_ERROR = 2.0**-64  # a solution then nearly always rounds to the nearest float


def refine_solution(
    x: Vector, compute_correction: Callable[[Vector], Vector], error: Real, domain: Domain
) -> Vector | None:
    """Refine ``x``, given the relative ``error`` of a correction. Return None if that fails."""
    for refined_solution, correction in islice(
        generate_corrections(x, compute_correction), MAX_REFINEMENT_STEPS
    ):
        correction_norm = domain.compute_norm(correction)
        # An entry that cancels to within the error of its correction is zero. The loop continues
        # from the same list, so the assignment is in place.
        error_bound = error * correction_norm
        refined_solution[:] = [
            entry if abs(entry) > min(error_bound, 2 * abs(step)) else domain.zero
            for entry, step in zip(refined_solution, correction)
        ]
        norm = domain.compute_norm(refined_solution)
        if error_bound <= norm * _TARGET_ERROR or correction_norm <= norm * domain.epsilon:
            return refined_solution
    return None
