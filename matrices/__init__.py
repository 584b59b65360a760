"""Readable linear algebra in pure Python. Every answer is right, or a clear refusal.

>>> from matrices import Matrix
>>> Matrix([[1, 2], [3, 4]]).determinant()
-2

These modules load on first use:

- ``explain``: worked solutions
- ``exercises``: generated problems, and a checker
- ``textbook``: algorithms with no safeguard
- ``differentiation``: automatic differentiation
- ``tensors``: arrays with named dimensions
- ``distributions``: Gaussians
"""

from matrices.errors import (
    ConvergenceError,
    DivisionByZeroError,
    DomainError,
    LimitError,
    MatrixError,
    MissingExtraError,
    OperandError,
    ParseError,
    PositionError,
    RangeError,
    ShapeError,
)
from matrices.factorizations import (
    LDLT,
    LU,
    QR,
    SVD,
    Diagonalization,
    Eigen,
    Eigenspace,
    JordanForm,
    ReducedRowEchelon,
    Solutions,
    Subspaces,
)
from matrices.matrix import Matrix
from matrices.parameter import Parameter
from matrices.pickles import register_moved_modules
from matrices.scalars.modular import Modular
from matrices.scalars.surd import Surd
from matrices.summaries import covariance, f1_score, mean, softmax, variance
lazy from matrices import differentiation, distributions, exercises, explain, tensors, textbook

__version__ = "0.3.0"
__all__ = [
    "LDLT",
    "LU",
    "QR",
    "SVD",
    "ConvergenceError",
    "Diagonalization",
    "DivisionByZeroError",
    "DomainError",
    "Eigen",
    "Eigenspace",
    "JordanForm",
    "LimitError",
    "Matrix",
    "MatrixError",
    "MissingExtraError",
    "Modular",
    "OperandError",
    "Parameter",
    "ParseError",
    "PositionError",
    "RangeError",
    "ReducedRowEchelon",
    "ShapeError",
    "Solutions",
    "Subspaces",
    "Surd",
    "covariance",
    "differentiation",
    "distributions",
    "exercises",
    "explain",
    "f1_score",
    "mean",
    "softmax",
    "tensors",
    "textbook",
    "variance",
]

register_moved_modules()
