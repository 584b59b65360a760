"""The JSON document of a model file: its header, its checksum, and errors that name the file."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from matrices.files import FilePath, replace_atomically
from regression.errors import ModelFileError
from regression.storage.migrations import MIGRATIONS
from regression.storage.values import Record, require_valid

FORMAT = "plainmatrix regression model"
VERSION = 3
MAX_FILE_BYTES = 100_000_000


def write_document(record: Record, path: FilePath) -> None:
    document = {"format": FORMAT, "version": VERSION, **record}
    text = json.dumps({**document, "checksum": compute_checksum(document)}, indent=1) + "\n"
    if len(text) > MAX_FILE_BYTES:
        raise ModelFileError(f"the model exceeds the limit of {MAX_FILE_BYTES:,} bytes for a file")
    with (
        replace_atomically(path) as temporary_path,
        open(temporary_path, "w", encoding="utf-8") as file,
    ):
        file.write(text)


def compute_checksum(document: Record) -> int:
    """A changed digit in a sum would give a plausible, wrong model. Layout does not count."""
    # Other JSON tools write 1.0 as 1, so every number counts as a float.
    canonical_document = json.loads(json.dumps(document), parse_int=float)
    canonical_document.pop("checksum", None)
    return zlib.crc32(json.dumps(canonical_document, sort_keys=True).encode())


@contextmanager
def open_document(path: FilePath) -> Iterator[Record]:
    """Yield the record in the newest format. An error while it is decoded names the file."""
    record = _read_json(path)
    try:
        require_valid((version := record["version"]) in range(1, VERSION + 1), "version")
        require_valid(record["checksum"] == compute_checksum(record), "checksum")
        for migrate in MIGRATIONS[int(version) - 1 :]:
            record = migrate(record)
        yield record
    except ModelFileError as error:
        raise ModelFileError(f"cannot load {path}: {error}") from None
    except KeyError as error:
        raise ModelFileError(f"{path} is damaged: {error} is missing") from None
    except (
        ValueError,
        TypeError,
        IndexError,
        AttributeError,
        ArithmeticError,
        RecursionError,
    ) as error:
        raise ModelFileError(f"{path} is damaged: {error}") from None


def _read_json(path: FilePath) -> Record:
    with open(path, "rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise ModelFileError(f"{path} exceeds the limit of {MAX_FILE_BYTES:,} bytes for a model")
    try:
        document = json.loads(data)
    except ValueError, RecursionError:
        problem = "is damaged or is no model file: it is not valid JSON"
        raise ModelFileError(f"{path} {problem}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ModelFileError(f"{path} is not a plainmatrix model file")
    if type(version := document.get("version")) is int and version > VERSION:
        raise ModelFileError(
            f"{path} has format version {version}, newer than {VERSION}; upgrade plainmatrix"
        )
    return document
