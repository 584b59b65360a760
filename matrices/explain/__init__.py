"""Worked solutions, as a textbook would set them out.

>>> from matrices import Matrix, explain
>>> print(explain.determinant(Matrix([[1, 2], [4, 5]])))
[ 1  2 ]
[ 4  5 ]
<BLANKLINE>
R2 <- R2 - 4 R1
[ 1   2 ]
[ 0  -3 ]
<BLANKLINE>
The determinant is the product of the pivots: 1 * (-3) = -3. No rows were swapped, so the
sign stays.

The steps come from the code in ``algorithms/``: ``recording.py`` records its loops as they run.
"""

from matrices.explain.determinants import cofactor_expansion, cramer
from matrices.explain.eigenvectors import diagonalize, eigen
from matrices.explain.eliminations import determinant, echelon, inverse, lu, rref
from matrices.explain.factorizations import cholesky, qr
from matrices.explain.jordan import jordan_form
from matrices.explain.normal_equations import least_squares
from matrices.explain.operations import Discard, Divide, Operation, Scale, Statement, Subtract, Swap
from matrices.explain.orthogonal import svd
from matrices.explain.projections import gram_schmidt
from matrices.explain.spaces import subspaces
from matrices.explain.systems import solve
from matrices.explain.vectors import basis, consistency, product
from matrices.explain.worked import Case, Step, WorkedSolution
lazy from matrices.explain.tracing import trace_call

__all__ = [
    "Case",
    "Discard",
    "Divide",
    "Operation",
    "Scale",
    "Statement",
    "Step",
    "Subtract",
    "Swap",
    "WorkedSolution",
    "basis",
    "cholesky",
    "cofactor_expansion",
    "consistency",
    "cramer",
    "determinant",
    "diagonalize",
    "echelon",
    "eigen",
    "gram_schmidt",
    "inverse",
    "jordan_form",
    "least_squares",
    "lu",
    "product",
    "qr",
    "rref",
    "solve",
    "subspaces",
    "svd",
    "trace_call",
]
