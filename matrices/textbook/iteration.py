"""When an iteration stops, and what it reports."""

import math
from collections.abc import Iterator
from contextlib import suppress
from decimal import Overflow

from matrices import inputs
from matrices.errors import DomainError, LimitError, RangeError
from matrices.limits import MAX_ITERATIONS
from matrices.protocols import Real, StepLog
from matrices.solvers.selection import validate_tolerance
from matrices.textbook.steps import Result


class Iteration[*Ts](Result[*Ts]):
    """``history`` has one residual norm for each iteration, as a float."""

    history: list[float]
    converged: bool


class StoppingRule:
    """It stops at a residual of ``tolerance`` times a scale, or after ``max_iterations``."""

    def __init__(self, tolerance: float, max_iterations: int) -> None:
        self.tolerance = validate_tolerance(tolerance)
        self.max_iterations = require_count(max_iterations, "max_iterations")

    def run_iteration[S](
        self, iterates: Iterator[tuple[S, Real]], scale: Real, log: StepLog | None
    ) -> tuple[S, list[float], bool]:
        """Return the last finite state, the history, and whether the residual is small enough."""
        (state, residual), history = next(iterates), list[float]()
        threshold = self.tolerance * float(scale)
        if not math.isfinite(threshold + float(residual)) or (scale and not float(scale)):
            raise RangeError("a norm is outside the range of floats; rescale the problem")
        with suppress(StopIteration, OverflowError, Overflow):  # it ends, or diverges
            while residual > threshold and len(history) < self.max_iterations:
                new_state, new_residual = next(iterates)
                if not math.isfinite(new_residual):
                    break
                state, residual = new_state, new_residual
                history.append(float(residual))
                if log:
                    log(len(history), state, history[-1])
        return state, history, bool(residual <= threshold)


def require_count(value: object, name: str) -> int:
    if (count := inputs.require_integer(value, name)) < 1:
        raise DomainError(f"{name} must be at least 1, not {count}")
    if count > MAX_ITERATIONS:
        raise LimitError(f"{name} is {count:,}, which exceeds the limit of {MAX_ITERATIONS:,}")
    return count
