"""Linear regression on exact sums, with logistic and nonlinear regression beside it.

>>> from regression import LinearRegression
>>> LinearRegression().fit([1, 2, 3, 4, 5], [1, 3, 2, 3, 5]).parameters
[0.4, 0.8]
"""

from matrices import __version__ as __version__
from matrices import covariance, mean, variance
from regression.errors import (
    DataError,
    FormulaError,
    MissingExtraError,
    MissingWeightError,
    ModelFileError,
    NoIntervalError,
    NotFittedError,
    NotNumericError,
    RegressionError,
    RowError,
    TableError,
    UndefinedError,
    UndeterminedError,
)
from regression.inference.calibration import Reading
from regression.models.base import Model
from regression.models.linear import (
    BasisRegression,
    LinearModel,
    LinearRegression,
    PolynomialRegression,
)
from regression.models.loading import load
lazy from regression import plot
lazy from regression.models.comparison import compare
lazy from regression.models.formula import FormulaRegression, LogisticFormulaRegression, fit
lazy from regression.models.logistic import LogisticRegression
lazy from regression.models.nonlinear import NonlinearRegression
lazy from regression.selection.cross_validation import CrossValidation, cross_validate
lazy from regression.selection.search import Choice, choose_degree, choose_ridge
lazy from regression.selection.splitting import train_test_split
lazy from regression.tables.reader import Table, TableReader, read_table

__all__ = [
    "BasisRegression",
    "Choice",
    "CrossValidation",
    "DataError",
    "FormulaError",
    "FormulaRegression",
    "LinearModel",
    "LinearRegression",
    "LogisticFormulaRegression",
    "LogisticRegression",
    "MissingExtraError",
    "MissingWeightError",
    "Model",
    "ModelFileError",
    "NoIntervalError",
    "NonlinearRegression",
    "NotFittedError",
    "NotNumericError",
    "PolynomialRegression",
    "Reading",
    "RegressionError",
    "RowError",
    "Table",
    "TableError",
    "TableReader",
    "UndefinedError",
    "UndeterminedError",
    "choose_degree",
    "choose_ridge",
    "compare",
    "covariance",
    "cross_validate",
    "fit",
    "load",
    "mean",
    "plot",
    "read_table",
    "train_test_split",
    "variance",
]
