"""The Householder reflector: the reflection that maps a vector onto the first axis.

For a unit vector u, reflection in the hyperplane with normal v = u + e1 maps u to -e1. It maps any
x to x - v (2 v . x / v . v), and v . v = 2 (1 + u[0]). If u[0] is negative, v = u - e1 avoids
cancellation. Reflections preserve norms, so they never amplify an error.

>>> from matrices.scalars.floats import FLOAT
>>> reflector = Reflector([3.0, 4.0], FLOAT)
>>> vector = [3.0, 4.0]
>>> reflector.apply(vector)
>>> reflector.image, [round(entry, 12) + 0 for entry in vector]
(-5.0, [-5.0, 0.0])

Cost: 2 n multiplications for each reflected vector.
"""

from matrices.kernels import add_multiple
from matrices.protocols import Columns, Scalar, Vector
from matrices.scalars.domain import Domain


class Reflector[T: Scalar = Scalar]:
    """The reflection that maps ``vector`` to (image, 0, 0, ...)."""

    def __init__(self, vector: Vector[T], domain: Domain[T]) -> None:
        self.domain, self.image = domain, vector[0]
        self.normal: Vector[T] = []  # empty if the reflection is the identity
        if all(map(domain.is_zero, vector[1:])):
            return
        norm = domain.compute_norm(vector)
        self.normal = domain.normalize(vector, norm)
        phase = domain.compute_phase(self.normal[0])
        self.normal[0] = self.normal[0] + phase
        self.image = domain.zero - phase * norm
        self.factor = domain.get_real_part(domain.zero - phase / self.normal[0])  # -2 / v . v
        self.conjugate_normal = domain.conjugate(self.normal)

    def apply(self, vector: Vector[T]) -> None:
        """Reflect the last entries of ``vector``, in place."""
        if self.normal:
            start = len(vector) - len(self.normal)
            tail = vector[start:]
            multiple = self.factor * self.domain.dot(self.conjugate_normal, tail)
            vector[start:] = add_multiple(tail, multiple, self.normal)


def accumulate_reflectors[T: Scalar](
    reflectors: list[Reflector[T]], size: int, count: int, domain: Domain[T]
) -> Columns[T]:
    """Return the first ``count`` columns of the product of ``reflectors``."""
    columns = domain.create_identity(size, count)
    for reflector in reversed(reflectors):
        # Earlier columns are still zero in the entries that this reflector changes.
        for column in columns[size - len(reflector.normal) :]:
            reflector.apply(column)
    return columns


def apply_phase[T: Scalar](vector: Vector[T], phase: T, domain: Domain[T]) -> Vector[T]:
    """Multiply ``vector`` by a number of magnitude 1. Adding zero turns -0.0 into 0.0."""
    return vector if phase == domain.one else [entry * phase + domain.zero for entry in vector]
