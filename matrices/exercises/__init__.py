"""Exercises with small integer answers, and a checker for a student's row reduction.

>>> from matrices import exercises
>>> print(exercises.check_reduction(["1 2 | 5; 3 4 | 11", "1 2 | 5; 0 -2 | -5"]).message)
Step 1 is wrong in row 2: with R2 <- R2 - 3 R1, its entry in column 3 should be -4, not -5.
"""

from matrices.exercises.checking import ReductionReport, check_reduction
from matrices.exercises.generators import (
    generate_diagonalizable,
    generate_invertible,
    generate_system,
)

__all__ = [
    "ReductionReport",
    "check_reduction",
    "generate_diagonalizable",
    "generate_invertible",
    "generate_system",
]
