"""Creation and saving of matplotlib figures. Only a call of these functions needs matplotlib.

Each takes the type of its error, so that ``regression`` can raise its own.
"""

import os
from importlib import import_module
from typing import Any

from matrices.errors import DomainError, MatrixError, MissingExtraError
from matrices.files import FilePath, replace_atomically

IMAGE_EXTENSIONS = (".svg", ".png", ".pdf")
PLAIN_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}  # dollar signs stay text


def create_figure(
    path: FilePath | None,
    size: tuple[float, float] | None = None,
    error_type: type[MatrixError] = MissingExtraError,
) -> Any:
    try:
        if path is not None:  # a figure that is only saved needs no window, and is not kept open
            return import_module("matplotlib.figure").Figure(size, layout="constrained")
        return import_module("matplotlib.pyplot").figure(figsize=size, layout="constrained")
    except ImportError:
        raise error_type(
            'plots need matplotlib: run pip install matplotlib, or pip install ".[plot]" in a '
            "clone of plainmatrix"
        ) from None


def check_image_path(path: FilePath, error_type: type[MatrixError] = DomainError) -> str:
    """Return the format that the extension of ``path`` names."""
    if not isinstance(path, (str, os.PathLike)):
        raise error_type(f"path must be the name of a file, not {path!r:.60}")
    if (extension := os.path.splitext(path)[1].lower()) not in IMAGE_EXTENSIONS:
        raise error_type(f"the name of a plot must end in .svg, .png or .pdf: {path}")
    return extension[1:]


def save_figure(
    ax: Any, path: FilePath | None, error_type: type[MatrixError] = DomainError
) -> None:
    if path is not None:
        image_format = check_image_path(path, error_type)
        with replace_atomically(path) as temporary_path:
            try:
                ax.figure.figure.savefig(temporary_path, format=image_format, dpi=150)
            except (ValueError, OverflowError) as error:
                raise error_type(f"matplotlib cannot draw these values: {error}") from None
