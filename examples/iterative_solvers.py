"""Jacobi, Gauss-Seidel and conjugate gradients: solving A x = b by improving a guess.

Elimination fills the zeros of a large sparse matrix. These methods leave the matrix alone.
Their loops are in matrices/algorithms/iterative. Here they find the temperatures of a heated rod.
"""

from examples.plotting import parse_plot_path
from matrices import Matrix, textbook


def create_heated_rod(size):
    """Each point is as warm as the mean of its neighbours, plus what is put in there."""
    a = Matrix.from_fn((size, size), lambda row, column: {0: 2, 1: -1}.get(abs(row - column), 0))
    return a, Matrix.column(range(1, size + 1))


def main(plot=None):
    a, b = create_heated_rod(10)
    solvers = textbook.solve_jacobi, textbook.solve_gauss_seidel, textbook.solve_conjugate_gradient
    results = [solve(a.map(float), b, tolerance=1e-9) for solve in solvers]
    step_counts = {result.algorithm: len(result.history) for result in results}
    for name, count in step_counts.items():
        print(f"{name:20}{count:4} steps")
    exact = textbook.solve_conjugate_gradient(a, b, tolerance=0).history
    print(f"in fractions, conjugate gradients leaves a residual of 0 after {len(exact)} steps")

    # Jacobi multiplies the error by I - A / 2 at each step, so its largest eigenvalue is the rate.
    rate = (Matrix.identity(10) - a / 2).eigenvalues()[-1]
    measured = results[0].history[-1] / results[0].history[-2]
    print(f"Jacobi's residual shrinks by {measured:.4f} a step, and that eigenvalue is {rate:.4f}")

    if plot:
        textbook.plot_convergence(*results, path=plot)
    return step_counts, measured


if __name__ == "__main__":
    main(parse_plot_path(__doc__))
