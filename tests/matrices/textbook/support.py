import numpy as np

from matrices import Matrix


def create_random(rng, row_count, column_count, is_complex=False):
    def draw_entry(*_):
        return complex(rng.gauss(), rng.gauss()) if is_complex else rng.gauss()

    return np.array([[draw_entry() for _ in range(column_count)] for _ in range(row_count)])


def create_hermitian(rng, values, is_complex=False):
    """Return a matrix with these eigenvalues and random eigenvectors."""
    q, _ = np.linalg.qr(create_random(rng, len(values), len(values), is_complex))
    a = q @ np.diag(values) @ q.conj().T
    return (a + a.conj().T) / 2


def create_second_difference(size):
    return Matrix.from_fn((size, size), lambda i, j: {0: 2.0, 1: -1.0}.get(abs(i - j), 0.0))


def assert_close(actual, expected, tolerance=1e-10):
    np.testing.assert_allclose(np.array(actual), expected, rtol=0, atol=tolerance)
