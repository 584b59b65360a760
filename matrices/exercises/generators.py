"""Random exercises with small integer answers. Each is built from its answer."""

from collections.abc import Callable
from random import Random

from matrices import inputs
from matrices.errors import DomainError, LimitError
from matrices.kernels import dot
from matrices.matrix import Matrix

type Seed = int | str

MAX_GENERATED_SIZE = 8
_MAX_SMALL_ENTRY = 99  # of an exercise with up to 5 rows or up to 5 columns


def generate_system(
    size: int | tuple[int, int], rank: int, *, consistent: bool = True, seed: Seed
) -> Matrix:
    """Return an augmented matrix whose coefficients have this ``size`` and ``rank``.

    Its reduced form has only integers. Unless ``consistent``, it has no solution. The same ``seed``
    gives the same matrix. Raises DomainError if no such system exists.

    >>> generate_system((3, 4), 2, seed=1)[:, :-1].rank()
    2
    """
    row_count, column_count = map(
        _require_size,
        inputs.validate_size(size if isinstance(size, (tuple, list)) else (size, size)),
    )
    if not 0 <= (rank := inputs.require_integer(rank, "rank")) <= min(row_count, column_count):
        raise DomainError(
            f"the rank of a {row_count} x {column_count} matrix is from 0 to "
            f"{min(row_count, column_count)}, not {rank}"
        )
    if not consistent and rank == row_count:
        raise DomainError(f"a system of rank {rank} needs more than {rank} rows to be inconsistent")

    def draw_system(rng: Random) -> list[Matrix]:
        pivots = sorted([0, *rng.sample(range(1, column_count), max(rank - 1, 0))])[:rank]
        rows = [[0] * (column_count + 1) for _ in range(row_count)]
        for row, pivot in zip(rows, pivots):
            row[pivot:] = [
                0 if j in pivots else rng.randint(-4, 4) for j in range(pivot, column_count + 1)
            ]
            row[pivot] = 1
        if not consistent:
            rows[rank][-1] = rng.choice([-2, -1, 1, 2])
        system = _draw_unimodular_matrix(rng, row_count) @ Matrix(rows)
        system._separator = column_count
        return [system]

    def is_suitable_system(system: Matrix) -> bool:
        """Every equation and every unknown occurs, and no equation is repeated."""
        a = system[:, :column_count]
        has_distinct_rows = len(set(system)) == row_count or rank < 2
        return not rank or (all(map(any, [*a, *a.T])) and has_distinct_rows)

    return _draw_small_matrix(draw_system, is_suitable_system, seed)


def generate_invertible(n: int, *, seed: Seed) -> Matrix:
    """Return an ``n`` x ``n`` matrix with an integer inverse, the same for the same ``seed``.

    >>> abs(generate_invertible(3, seed=1).determinant())
    1
    """
    size = _require_size(n, "n")

    def draw_matrix_and_inverse(rng: Random) -> list[Matrix]:
        matrix = _draw_unimodular_matrix(rng, size)
        return [matrix, matrix**-1]

    return _draw_small_matrix(
        draw_matrix_and_inverse, lambda matrix: size == 1 or not _is_triangular(matrix), seed
    )


def generate_diagonalizable(n: int, *, symmetric: bool = False, seed: Seed) -> Matrix:
    """Return an ``n`` x ``n`` matrix with integer eigenvalues, which is not triangular.

    It is ``symmetric`` on request, and the same for the same ``seed``.

    >>> generate_diagonalizable(3, seed=1).diagonalize() is not None
    True
    """
    if (size := _require_size(n, "n")) == 1:
        raise DomainError("n must be at least 2, because a 1 x 1 matrix is triangular")

    def draw_similar_matrix(rng: Random) -> list[Matrix]:
        p, values = _draw_unimodular_matrix(rng, size), rng.choices(range(-4, 6), k=size)
        return [(p @ Matrix.from_diagonal(values) @ p**-1).map(int), p]

    def draw_symmetric_matrix(rng: Random) -> list[Matrix]:
        """For orthogonal vectors v, the sum c I + k v v^T + ... has the eigenvalues c + k v . v."""
        matrix, vectors = rng.randint(-4, 4) * Matrix.identity(size), list[list[int]]()
        for _ in range(40):
            v = rng.choices([-2, -1, 0, 1, 2], [1, 3, 2, 3, 1], k=size)
            if any(v) and len(vectors) < size - 1 and not any(dot(v, other) for other in vectors):
                vectors.append(v)
                matrix += rng.choice([-2, -1, 1, 2]) * Matrix.column(v) @ Matrix.row(v)
        return [matrix]

    draw_matrices = draw_symmetric_matrix if symmetric else draw_similar_matrix
    return _draw_small_matrix(draw_matrices, lambda matrix: not _is_triangular(matrix), seed)


def _require_size(value: object, name: str = "size") -> int:
    if (size := inputs.require_integer(value, name)) < 1:
        raise DomainError(f"{name} must be at least 1, not {size}")
    if size > MAX_GENERATED_SIZE:
        raise LimitError(f"{name} = {size} exceeds the limit of {MAX_GENERATED_SIZE}")
    return size


def _draw_small_matrix(
    draw_matrices: Callable[[Random], list[Matrix]],
    is_suitable: Callable[[Matrix], bool],
    seed: Seed,
) -> Matrix:
    """Sample until the entries are small and few are zero. Each attempt relaxes both limits."""
    rng = Random(seed if isinstance(seed, str) else str(inputs.require_integer(seed, "seed")))
    attempt = 0
    while True:
        matrix, *_ = matrices = draw_matrices(rng)
        attempt += 1
        max_entry, entries = 9 * 1.02**attempt, list(matrix.row_major_iter())
        if min(matrix.shape) <= 5:
            max_entry = min(max_entry, _MAX_SMALL_ENTRY)
        has_small_entries = all(
            abs(entry) <= max_entry for m in matrices for entry in m.row_major_iter()
        )
        if (
            has_small_entries
            and entries.count(0) <= len(entries) * (0.25 + attempt / 200)
            and is_suitable(matrix)
        ):
            return matrix


def _draw_unimodular_matrix(rng: Random, size: int) -> Matrix:
    """Return L U with shuffled rows. The diagonals hold 1 and -1, so the inverse is integral."""
    entries = [-3, -2, -1, 0, 1, 2, 3] if size <= 3 else [-2, -1, -1, 0, 0, 1, 1, 2]

    def draw_entry(row: int, column: int) -> int:
        return rng.choice([1, 1, -1] if row == column else entries if row > column else [0])

    lower, other = (Matrix.from_fn((size, size), draw_entry) for _ in range(2))
    return (lower @ other.T)[rng.sample(range(size), size), :]


def _is_triangular(matrix: Matrix) -> bool:
    return any(not any(any(row[:i]) for i, row in enumerate(m)) for m in (matrix, matrix.T))
