"""Atomic file replacement: a failed write leaves the existing file unchanged."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

type FilePath = str | os.PathLike[str]


def require_writable(path: FilePath) -> None:
    """Raise an OSError unless ``path`` is a regular file that may be written, or could be one."""
    name = os.fspath(path)
    if not name:
        raise OSError(errno.ENOENT, "The path is empty")
    if os.path.isdir(name) or not os.path.basename(name):
        raise OSError(errno.EISDIR, "Is a directory, not a file", name)
    if not os.path.exists(name):
        if not os.path.isdir(os.path.dirname(os.path.realpath(name))):
            raise OSError(errno.ENOENT, "No such directory", name)
    elif not os.path.isfile(name):
        raise OSError(errno.EINVAL, "Not a regular file", name)
    elif not os.access(name, os.W_OK):
        raise OSError(errno.EACCES, "Permission denied", name)


@contextmanager
def replace_atomically(path: FilePath) -> Iterator[str]:
    """Yield a temporary path with the same extension, which replaces ``path`` on success.

    No file is held open meanwhile, because Windows will not rename or replace one that is.
    """
    require_writable(path)
    target = os.path.realpath(path)
    name = f".{os.urandom(6).hex()}{os.path.splitext(path)[1]}"
    temporary_path = os.path.join(os.path.dirname(target), name)
    try:
        mode = os.stat(target).st_mode if os.path.exists(target) else None
        os.close(os.open(temporary_path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode or 0o666))
        if mode:  # preserve the permissions of the existing file
            os.chmod(temporary_path, mode)
        yield temporary_path
        with open(temporary_path, "ab") as file:
            os.fsync(file.fileno())
        os.replace(temporary_path, target)
    except OSError as error:
        if error.filename != temporary_path:
            raise
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):
            os.remove(temporary_path)
