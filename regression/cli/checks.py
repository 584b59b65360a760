"""What the commands check before their work starts, so that an error shows at once."""

import os
import sys
from typing import TextIO

from matrices.files import require_writable
from regression.errors import RegressionError


def get_standard_output() -> TextIO:
    if sys.stdout is None:
        raise RegressionError("standard output is closed")
    return sys.stdout


def check_level(level: float) -> None:
    if not 0 < level < 1:
        raise RegressionError(f"--level must be between 0 and 1, such as 0.95, not {level:g}")


def check_paths(inputs: dict[str, str | None], outputs: dict[str, str | None]) -> None:
    """Each mapping is from the name of an argument to its path, or to None if it was not given."""
    used_identities = []
    for name, path in (inputs | outputs).items():
        if path is None:
            continue
        if not path:
            raise RegressionError(f"the path for {name} is empty")
        if os.path.isdir(path):
            raise RegressionError(f"{path} is a directory, and {name} needs a file")
        if name in outputs:
            if path == "-":
                raise RegressionError(f"{name} needs a file; it cannot write to standard output")
            require_writable(path)
            if _get_file_identity(path) in used_identities:
                raise RegressionError(
                    f"writing {path} would overwrite another file of this command"
                )
        used_identities.append(_get_file_identity(path))


def _get_file_identity(path: str) -> object:
    try:
        status = os.fstat(0) if path == "-" else os.stat(path)
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino
