"""The labels of a trace: the name of each loop, and why each of its callers runs it."""

# By function within ``matrices.algorithms``
_ALGORITHM_NAMES = {
    "adjugate.apply_cayley_hamilton": "Cayley-Hamilton formula",
    "adjugate.expand_cofactors": "matrix of cofactors",
    "bareiss.factor_bareiss": "Bareiss elimination",
    "bareiss.eliminate_target": "fraction-free forward elimination",
    "berkowitz.compute_characteristic_polynomial": "Berkowitz's algorithm",
    "bidiagonal.reduce_to_bidiagonal": "Golub-Kahan bidiagonalization",
    "cholesky.factor_cholesky": "Cholesky factorization",
    "cramer.compute_numerators": "Cramer's rule",
    "eigen.balancing.balance_matrix": "Parlett-Reinsch balancing",
    "eigen.conjugate_eigenvectors.find_conjugate_eigenvectors": "conjugate eigenvectors",
    "eigen.francis_qr.SchurForm.__init__": "Francis's QR iteration",
    "eigen.hessenberg.reduce_to_hessenberg": "Hessenberg reduction",
    "eigen.jordan_chains.find_jordan_chains": "Jordan chains",
    "eigen.symmetric_qr.run_qr_sweeps": "symmetric QR iteration",
    "eigen.triangular_eigenvectors.find_right_eigenvector": "back substitution for eigenvectors",
    "eigen.tridiagonal.reduce_to_tridiagonal": "Householder tridiagonalization",
    "euclid.create_pivot": "Euclid's algorithm on rows",
    "exponential.scale_and_square": "scaling and squaring",
    "gauss_jordan.reduce_fraction_free": "fraction-free Gauss-Jordan elimination",
    "gauss_jordan.reduce_rows": "Gauss-Jordan elimination",
    "givens_qr.factor_givens": "Givens QR factorization",
    "gram_schmidt.orthogonalize_columns": "Gram-Schmidt orthogonalization",
    "householder_qr.triangularize_columns": "Householder QR factorization",
    "integer_reduction.create_integer_pivot": "integer pivoting",
    "integer_reduction.reduce_downwards": "forward elimination in integers",
    "integer_reduction.reduce_upwards": "upward elimination in integers",
    "iterative.arnoldi.iterate_arnoldi": "Arnoldi's iteration",
    "iterative.arnoldi.iterate_lanczos": "Lanczos iteration",
    "iterative.conjugate_gradient.iterate_conjugate_gradient": "conjugate gradients",
    "iterative.gmres.iterate_gmres": "GMRES",
    "iterative.power_iteration.iterate_inverse": "inverse iteration",
    "iterative.power_iteration.iterate_power": "power iteration",
    "iterative.power_iteration.iterate_rayleigh": "Rayleigh quotient iteration",
    "iterative.refinement.generate_corrections": "iterative refinement",
    "iterative.stationary.iterate_gauss_seidel": "Gauss-Seidel iteration",
    "iterative.stationary.iterate_jacobi": "Jacobi iteration",
    "laplace.expand_determinant": "Laplace expansion",
    "ldlt.factor_ldlt": "LDL^T factorization",
    "least_squares.solve_by_svd": "least squares by the SVD",
    "least_squares.solve_normal_equations": "normal equations",
    "leibniz.compute_leibniz_terms": "Leibniz formula",
    "lu.factor_lu": "LU factorization",
    "polynomials.factorization.factor_polynomial": "polynomial factorization",
    "power.generate_powers": "exponentiation by squaring",
    "product.multiply_flat": "matrix product",
    "substitution.substitute_back": "back substitution",
    "substitution.substitute_forward": "forward substitution",
    "substitution.substitute_rows": "substitution by rows",
    "svd.factor_svd": "Golub-Kahan-Reinsch SVD",
}
ALGORITHMS = {f"algorithms.{function}": name for function, name in _ALGORITHM_NAMES.items()}

EXTRA_DIGITS_REASON = "The extra digits keep rounding errors out of the result."
_EXACT_ENTRIES_CLAUSE = "The entries are taken as exact"

# By function within ``matrices``. The nearest caller that is listed gives the reason.
REASONS = {
    "accuracy.certificates.certify_full_rank": (
        "The factors give a condition estimate, which can prove the rank, and serve later steps."
    ),
    "accuracy.certificates.certify_low_rank": (
        "The rank may be deficient, so a residual tests whether columns depend on others."
    ),
    "accuracy.condition.estimate_condition": "It estimates the condition number from the factors.",
    "accuracy.condition.EquilibratedLU.invert": "The matrix is nonsingular, so it has an inverse.",
    "accuracy.elimination.invert_small_matrix": (
        "For a small matrix, the norm of the inverse shows whether floats are accurate enough."
    ),
    "accuracy.elimination.solve_refined": (
        "A residual in extended precision corrects the rounding errors of a float solution."
    ),
    "accuracy.elimination.LinearSystem.select_factors": (
        "The factors are accepted in the first precision whose error bound is small enough."
    ),
    "accuracy.elimination.LinearSystem.solve": "It solves the system with the triangular factors.",
    "accuracy.error_discs.GeneralSpectrum.__init__": (
        "The eigenvalues of a general matrix, and their error bounds, come from its Schur form."
    ),
    "accuracy.error_discs.GeneralSpectrum.compute_vectors": (
        "The Schur form is triangular, so substitution gives its eigenvectors."
    ),
    "accuracy.error_discs.HermitianSpectrum.__init__": (
        "The matrix is symmetric or Hermitian, so orthogonal transformations diagonalize it."
    ),
    "accuracy.factorizations.factor_cholesky": (
        "A symmetric positive definite matrix needs no pivoting, so the plain loop is stable."
    ),
    "accuracy.factorizations.factor_lu": "Partial pivoting keeps every multiplier at most 1.",
    "accuracy.factorizations.factor_qr": "Reflections keep Q orthogonal at any condition number.",
    "accuracy.matrix_functions.compute_exponential": (
        "The series converges quickly for a small multiple of the matrix, and squaring undoes that."
    ),
    "accuracy.singular_values.try_compute_svd": (
        "It finds the singular values without forming A^T A, which would lose the small ones."
    ),
    "explain.recording.EliminationRecorder.run_gauss_jordan": "Its row operations are the working.",
    "explain.recording.EliminationRecorder.run_lu": "Its row operations are the working.",
    "accuracy.least_squares.factor_full_rank": (
        "The matrix is not square, and QR factorization does not square its condition number."
    ),
    "accuracy.least_squares.AugmentedSystem.solve_refined": (
        "The solution and its residual are refined together, with the QR factors."
    ),
    "accuracy.least_squares.solve_by_svd": (
        "The rank is deficient, and the SVD gives the solution of least norm."
    ),
    "accuracy.least_squares.solve_extended": "No float method reached the required accuracy.",
    "accuracy.rank.find_basis": (
        "No cheap test proved the rank, so pivots are compared with the uncertainty of the input."
    ),
    "solvers.exact_spectrum.ExactSpectrum.find_factors": (
        "Exact eigenvalues are the roots of the factors of the characteristic polynomial."
    ),
    "solvers.floating.FloatingSolver.compute_characteristic_polynomial": (
        "The coefficients cancel heavily, so they are computed exactly and rounded once."
    ),
    "solvers.generic.Solver.factors": "One elimination gives the rank, determinant and solutions.",
    "solvers.generic.Solver.solve_normal_equations": (
        "Exact arithmetic loses nothing by squaring the condition number."
    ),
    "solvers.rational.RationalSolver.compute_characteristic_polynomial": (
        f"{_EXACT_ENTRIES_CLAUSE}, and this algorithm needs no division."
    ),
    **dict.fromkeys(
        [
            f"solvers.rational.RationalSolver.{name}"
            for name in (
                "compute_echelon_form",
                "find_solutions",
                "integer_factors",
                "invert_in_integers",
            )
        ],
        f"{_EXACT_ENTRIES_CLAUSE}, so elimination stays in the integers and divides at the end.",
    ),
    **dict.fromkeys(
        [
            "solvers.floating.FloatingSolver.compute_determinant",
            "solvers.rational.RationalSolver.compute_determinant",
        ],
        "The determinant of at most 3 rows has few terms.",
    ),
    "textbook.steps.create_result": "matrices.textbook runs it as it is, with no safeguard.",
}
