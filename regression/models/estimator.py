"""The estimator protocol of scikit-learn, so that the models work in its pipelines and searches."""

import sys
from importlib import import_module
from typing import ClassVar, Self

from matrices import containers
from regression.data.adapters import is_sparse
from regression.data.arrays import Array
from regression.errors import NotFittedError, RegressionError
from regression.storage.values import Record


class NotFittedAttributeError(NotFittedError, AttributeError):
    """scikit-learn expects that a fitted attribute does not exist before the fit."""


class Estimator:
    """Each parameter of ``__init__`` must be an attribute of the same name."""

    _estimator_type: ClassVar[str] = "regressor"

    def get_params(self, deep: bool = True) -> Record:
        """Return the settings, as the constructor takes them. ``deep`` has no effect."""
        code = type(self).__init__.__code__
        names = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]
        return {name: getattr(self, name) for name in names}

    def set_params(self, **settings: object) -> Self:
        """Change the ``settings`` that are given by name. This discards the fitted state."""
        if unknown_names := settings.keys() - (known_settings := self.get_params()).keys():
            raise RegressionError(
                f"{type(self).__name__} has no setting {min(unknown_names)!r}; "
                f"it has {', '.join(known_settings)}"
            )
        if settings:
            self.__dict__ = vars(self._clone(**settings))
        return self

    def _clone(self, **settings: object) -> Self:
        return type(self)(**self.get_params() | settings)

    def __sklearn_clone__(self) -> Self:
        return self._clone()

    def __sklearn_is_fitted__(self) -> bool:
        return getattr(self, "_result", None) is not None

    def __sklearn_tags__(self) -> object:
        """Only scikit-learn calls this, so the import succeeds."""
        utils, is_regressor = import_module("sklearn.utils"), self._estimator_type == "regressor"
        return utils.Tags(
            estimator_type=self._estimator_type,
            input_tags=utils.InputTags(sparse=True),
            target_tags=utils.TargetTags(required=True),
            regressor_tags=utils.RegressorTags() if is_regressor else None,
            classifier_tags=None if is_regressor else utils.ClassifierTags(multi_class=False),
        )


def create_array(values: object) -> Array:
    """The attributes that only scikit-learn defines are NumPy arrays, as it documents them."""
    return import_module("numpy").array(values)


def match_container[T](values: list[T], x: object) -> list[T] | Array:
    """Return an array if ``x`` is a NumPy array, a sparse matrix or a pandas object."""
    numpy = sys.modules.get("numpy")
    is_pandas = containers.is_series(x) or hasattr(type(x), "itertuples")
    if not (numpy and (isinstance(x, numpy.ndarray) or is_pandas or is_sparse(x))):
        return values
    return numpy.array(values, object if len(set(map(type, values))) > 1 else None)
