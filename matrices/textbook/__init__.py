"""Numerical linear algebra with no safeguards: run it, break it, and watch its ``steps``.

Each function runs a loop of ``matrices.algorithms`` in the arithmetic of the entries: floats,
Fractions, or Decimals of the current context. Ints become Fractions, and both become floats where
a square root is needed. **A result has all the error that its algorithm causes.** For a reliable
answer, call the methods of ``Matrix``.

>>> from matrices import Matrix, textbook
>>> m = Matrix([[1e-20, 1.0], [1.0, 1.0]])
>>> for pivoting in "none", "partial":
...     print(textbook.factor_lu(m, pivoting).solve([1, 2]).T)
[ 0  1 ]
[ 1  1 ]
"""

from matrices.textbook.eigenvalues import (
    run_inverse_iteration,
    run_power_iteration,
    run_qr_iteration,
    run_rayleigh_iteration,
)
from matrices.textbook.elimination import factor_cholesky, factor_lu
from matrices.textbook.krylov import run_arnoldi, run_lanczos
from matrices.textbook.linear_systems import (
    refine_solution,
    solve_conjugate_gradient,
    solve_gauss_seidel,
    solve_gmres,
    solve_jacobi,
)
from matrices.textbook.orthogonal import factor_qr, solve_least_squares
from matrices.textbook.plots import plot_convergence, plot_steps
from matrices.textbook.reductions import compute_schur, reduce_to_bidiagonal, reduce_to_hessenberg

__all__ = [
    "compute_schur",
    "factor_cholesky",
    "factor_lu",
    "factor_qr",
    "plot_convergence",
    "plot_steps",
    "reduce_to_bidiagonal",
    "reduce_to_hessenberg",
    "refine_solution",
    "run_arnoldi",
    "run_inverse_iteration",
    "run_lanczos",
    "run_power_iteration",
    "run_qr_iteration",
    "run_rayleigh_iteration",
    "solve_conjugate_gradient",
    "solve_gauss_seidel",
    "solve_gmres",
    "solve_jacobi",
    "solve_least_squares",
]
