"""Keeps tables on disk, where processes share them through the page cache.

A file is one line of JSON (the format, the table's name, and each array's type, shape and
offset), padding, the arrays, and an XXH3 checksum of all that came before. A file that fails any
check is built again.
"""

import json
import mmap
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from math import prod
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64

from nsearch import tables
from nsearch.runtime.cache import writable_folder
from nsearch.runtime.meter import Meter
from nsearch.runtime.workers import holding

Arrays: TypeAlias = dict[str, NDArray[Any]]

FORMAT = 1  # Raise it whenever a table of the same name would come out differently.
HEADER_SIZE = 4096
ALIGNMENT = 64
CHECKSUM_SIZE = 8
CHUNK_SIZE = 4 << 20  # Limits and Ctrl-C are heard between chunks, even on a slow disk.
LEAST_BUILD_BYTES = 96 << 20  # Enough for any small table. Large ones are reckoned beforehand.

_checked: dict[Path, Arrays] = {}


def is_stored(name: str, meter: Meter) -> bool:
    """Tell whether a table can be had without building it. A damaged file does not count."""
    return _load(tables.folder(), name, meter) is not None


def load_or_build(name: str, build: Callable[[], Arrays], meter: Meter) -> Arrays:
    """Return read-only arrays. `name` is a file name that says everything they depend on."""
    arrays = _load(tables.folder(), name, meter) or _build_once(name, build, meter)
    meter.discount_memory()
    return arrays


def _build_once(name: str, build: Callable[[], Arrays], meter: Meter) -> Arrays:
    """Where nothing can be written, this process goes on with the arrays it holds."""
    from filelock import FileLock

    meter.require_memory(LEAST_BUILD_BYTES, "for tables")
    if (folder := writable_folder(tables.folder().name)) is None:
        return build()
    path = _path(folder, name)
    with ExitStack() as stack:
        try:
            stack.enter_context(holding(FileLock(f"{path}.lock"), meter, "waiting for tables"))
        except (OSError, NotImplementedError):  # Another user's lock, or a disk that has none.
            return build()
        if arrays := _load(folder, name, meter):
            return arrays
        arrays = build()
        _write(path, name, arrays, meter)
        return _load(folder, name, meter) or arrays


def _path(folder: Path, name: str) -> Path:
    return folder / f"{name}{tables.SUFFIX}"


def _load(folder: Path, name: str, meter: Meter) -> Arrays | None:
    path = _path(folder, name)
    if path not in _checked:
        with suppress(OSError, ValueError, LookupError, TypeError):
            _checked[path] = _read(path, name, meter)
    return _checked.get(path)


def _read(path: Path, name: str, meter: Meter) -> Arrays:
    with path.open("rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    with suppress(AttributeError, OSError):
        mapped.madvise(mmap.MADV_HUGEPAGE)  # Look-ups land all over, and would miss the TLB.
    header = json.loads(mapped[:HEADER_SIZE].partition(b"\n")[0])
    if (header["format"], header["name"]) != (FORMAT, name):
        raise ValueError(f"{path} holds another table")
    checksum = xxh3_64()
    for chunk in _chunks(memoryview(mapped)[:-CHECKSUM_SIZE], meter, "loading tables"):
        checksum.update(chunk)
    if checksum.digest() != mapped[-CHECKSUM_SIZE:]:
        raise ValueError(f"{path} is damaged")
    return {
        key: np.frombuffer(mapped, item, prod(shape), offset).reshape(shape)
        for key, (item, shape, offset) in header["arrays"].items()
    }


def _chunks(data: Any, meter: Meter, activity: str) -> Iterator[Any]:
    for start in range(0, len(data), CHUNK_SIZE):
        if start:
            meter.check(activity)
        yield data[start : start + CHUNK_SIZE]


def _write(path: Path, name: str, arrays: Arrays, meter: Meter) -> None:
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
                    for chunk in _chunks(piece, meter, "saving tables"):
                        checksum.update(chunk)
                        file.write(chunk)
                file.write(checksum.digest())
            partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()
