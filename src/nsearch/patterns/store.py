"""Keeps tables on disk, where processes share them through the page cache.

A file is one line of JSON (the format, the table's name, and each array's type, shape and
offset), padding, the arrays, and an XXH3 checksum of all that came before. A file that fails any
check is built again.
"""

import json
import mmap
from collections.abc import Callable
from contextlib import suppress
from math import prod
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64

from nsearch import tables
from nsearch.cache import writable_folder
from nsearch.meter import Meter
from nsearch.workers import holding

Arrays: TypeAlias = dict[str, NDArray[Any]]

FORMAT = 1  # Raise it whenever a table of the same name would come out differently.
HEADER_SIZE = 4096
ALIGNMENT = 64
CHECKSUM_SIZE = 8


def is_stored(name: str) -> bool:
    return _path(tables.folder(), name).exists()


def load_or_build(name: str, build: Callable[[], Arrays], meter: Meter) -> Arrays:
    """Return read-only arrays. `name` is a file name that says everything they depend on."""
    arrays = _read(_path(tables.folder(), name), name)
    if arrays is None:
        from filelock import FileLock

        path = _path(writable_folder(tables.folder().name), name)
        with holding(FileLock(f"{path}.lock"), meter, "waiting for tables"):
            arrays = _read(path, name)
            if arrays is None:
                arrays = build()
                _write(path, name, arrays)
                arrays = _read(path, name) or arrays
    meter.discount_memory()
    return arrays


def _path(folder: Path, name: str) -> Path:
    return folder / f"{name}{tables.SUFFIX}"


def _read(path: Path, name: str) -> Arrays | None:
    try:
        with path.open("rb") as file:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError):
        return None
    with suppress(AttributeError, OSError):
        mapped.madvise(mmap.MADV_HUGEPAGE)  # Look-ups land all over, and would miss the TLB.
    if xxh3_64(memoryview(mapped)[:-CHECKSUM_SIZE]).digest() != mapped[-CHECKSUM_SIZE:]:
        return None
    header = json.loads(mapped.readline())
    if (header["format"], header["name"]) != (FORMAT, name):
        return None
    return {
        key: np.frombuffer(mapped, item, prod(shape), offset).reshape(shape)
        for key, (item, shape, offset) in header["arrays"].items()
    }


def _write(path: Path, name: str, arrays: Arrays) -> None:
    """Where the disk is full, this process goes on with the arrays it holds."""
    layout, pieces = {}, list[Any]()
    offset = HEADER_SIZE
    for key, array in arrays.items():
        layout[key] = array.dtype.str, array.shape, offset
        padding = bytes(-array.nbytes % ALIGNMENT)
        pieces += np.ascontiguousarray(array).ravel().view(np.uint8), padding
        offset += array.nbytes + len(padding)
    header = json.dumps({"format": FORMAT, "name": name, "arrays": layout}).encode() + b"\n"
    pieces.insert(0, header + bytes(HEADER_SIZE - len(header)))

    partial, checksum = Path(f"{path}.part"), xxh3_64()
    try:
        with suppress(OSError):
            with partial.open("wb") as file:
                for piece in pieces:
                    checksum.update(piece)
                    file.write(piece)
                file.write(checksum.digest())
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
