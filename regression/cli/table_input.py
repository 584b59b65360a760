"""How the commands open their table, which may be standard input."""

import os
import shutil
import sys
from argparse import Namespace
from collections.abc import Mapping
from contextlib import ExitStack
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from regression.data.columns import ColumnType
from regression.errors import RegressionError
from regression.tables.options import Options
from regression.tables.reader import TableReader


def open_table(options: Namespace, types: Mapping[str, ColumnType | None]) -> TableReader:
    """Open the columns of ``types``. Where a type is None, the cells decide it."""
    source = _get_source(options.file)
    numbers = [name for name in types if types[name] is ColumnType.NUMBER]
    categories = [name for name in types if types[name] is ColumnType.CATEGORY]
    settings = get_table_options(options)
    return TableReader(source, list(types), categories=categories, numbers=numbers, **settings)


def read_column_names(options: Namespace, names: list[str] | None, files: ExitStack) -> list[str]:
    """Return the ``names``, or for None all of the table's. It can be opened again afterwards."""
    options.file = make_rereadable(options.file, files)
    return TableReader(options.file, names, **get_table_options(options)).read_column_names()


def _get_source(path: str) -> str | BinaryIO:
    if path == "-" and sys.stdin is None:
        raise RegressionError("standard input is closed")
    return sys.stdin.buffer if path == "-" else path


def make_rereadable(path: str, files: ExitStack) -> str:
    """Return ``path``, or a temporary copy if it is a pipe, which can be read only once."""
    if (source := _get_source(path)) == path and os.path.isfile(path):
        return path
    copy_path = os.path.join(files.enter_context(TemporaryDirectory()), "table")
    with ExitStack() as stack:
        stream = stack.enter_context(open(source, "rb")) if isinstance(source, str) else source
        shutil.copyfileobj(stream, stack.enter_context(open(copy_path, "wb")))
    return copy_path


def get_table_options(options: Namespace) -> dict[str, Any]:
    return {name: vars(options)[name] for name in Options._fields}
