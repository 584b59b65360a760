"""What floating-point formats share: the uncertainty of an entry, and the range check.

An entry may be the result of several operations, so its uncertainty is 32 epsilon.

>>> estimate_uncertainty(0.1, 2**-52) == 32 * 2**-52, estimate_uncertainty(12.0, 2**-52)
(True, 0)
"""

from abc import ABC, abstractmethod

from matrices.errors import RangeError
from matrices.protocols import Real, Scalar, Vectors
from matrices.scalars.domain import Domain

ROUNDING_COUNT = 32
LOW_PRECISION_THRESHOLD = 1e-6  # above this epsilon, the uncertainty is 1 epsilon and not 32


class RoundedDomain(Domain):
    """Floating-point numbers of any format."""

    is_rounded = is_numeric = True

    def create_range_error(self) -> RangeError:
        return RangeError(
            f"the result is outside the range of {self.name}; "
            "rescale the matrix or, where an exact result exists, use its .exact() form"
        )


class WorkingDomain(RoundedDomain, ABC):
    """A precision in which the accuracy layer runs algorithms: hardware floats or Decimals."""

    def try_convert(self, vectors: Vectors) -> Vectors | None:
        """Convert ``vectors``. Return None if an entry overflows, or underflows to zero."""
        return self.convert_all(vectors)

    @abstractmethod
    def is_in_safe_range(self, magnitude: Real, degree: int = 4) -> bool:
        """Return whether a product of ``degree`` such numbers cannot overflow or underflow."""

    @abstractmethod
    def compute_scale(self, magnitude: Real) -> Real:
        """Return a power of the radix near 1 / magnitude. Multiplication by it is exact."""

    @abstractmethod
    def extend_to_complex(self) -> WorkingDomain:
        """Return the complex domain of the same precision."""

    @abstractmethod
    def create_complex(self, real: Scalar, imaginary: Scalar) -> Scalar: ...


def get_max_uncertainty(epsilon: Real) -> Real:
    return epsilon if float(epsilon) > LOW_PRECISION_THRESHOLD else epsilon * ROUNDING_COUNT


def estimate_uncertainty(value: Scalar, epsilon: Real) -> Real:
    """Return the relative uncertainty of ``value`` in a binary format with this ``epsilon``."""
    uncertainty, magnitude = get_max_uncertainty(epsilon), max(abs(value.real), abs(value.imag))
    if value.real % 1 or value.imag % 1 or magnitude * float(epsilon) >= 2:
        return uncertainty
    # An integer value is exact. A large one may be an integer by chance, after one rounding.
    half_epsilon: Real = epsilon / 2
    return 0 if magnitude * float(uncertainty) < 1 else half_epsilon
