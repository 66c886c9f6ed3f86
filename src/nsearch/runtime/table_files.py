"""Keeps tables on disk, where processes share the large ones through the page cache.

A table's image is one line of JSON (the format, the table's name, and each array's type, shape
and offset), padding, and the arrays. The arrays handed out are views of the image, which is freed,
with its mapping and descriptor, when the last of them is. A file that fails a check is built again.
"""

import json
import mmap
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from math import prod
from pathlib import Path
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from nsearch import tables
from nsearch.runtime import cache
from nsearch.runtime.meter import Meter
from nsearch.runtime.workers import holding

Arrays: TypeAlias = dict[str, NDArray[Any]]
Bytes: TypeAlias = NDArray[np.uint8]

FORMAT = 1  # Raise it whenever a table of the same name would come out differently.
HEADER_SIZE = 4096
ALIGNMENT = 64
TINY_SIZE = 16 << 10  # A smaller table is not worth a file.
MAPPED_SIZE = 4 << 20  # A smaller file is read, since a mapping holds a descriptor.
CHUNK_SIZE = 4 << 20  # Limits and Ctrl-C are heard between chunks, even on a slow disk.
LEAST_BUILD_BYTES = 96 << 20  # Enough for any small table. Large ones are reckoned beforehand.

_in_use: WeakValueDictionary[Path, Bytes] = WeakValueDictionary()


def is_stored(name: str, meter: Meter) -> bool:
    """Tell whether a table can be had without building it. A damaged file does not count."""
    return _load(_path(name), meter) is not None


def load_or_build(
    name: str, build: Callable[[], Arrays], meter: Meter, *, even_if_tiny: bool = False
) -> Arrays:
    """Return read-only arrays. `name` is a file name that says everything they depend on.

    A tiny table is saved only with `even_if_tiny`, which suits those that large ones go with.
    """
    path = _path(name)
    if (arrays := _load(path, meter)) is None:
        meter.require_memory(LEAST_BUILD_BYTES, "for tables")
        with _sole_builder(path, meter):
            arrays = _load(path, meter) or _keep(path, build(), meter, even_if_tiny)
    meter.discount_memory()
    return arrays


def _path(name: str) -> Path:
    return tables.folder() / f"{name}{tables.SUFFIX}"


@contextmanager
def _sole_builder(path: Path, meter: Meter) -> Iterator[None]:
    """The lock only saves work, so it does no harm to go without it or to delete it."""
    from filelock import FileLock

    lock = Path(f"{path}.lock")
    with ExitStack() as stack:
        with suppress(OSError, NotImplementedError):
            stack.enter_context(holding(FileLock(lock), meter, "waiting for tables"))
            stack.callback(cache.delete, [lock])
        yield


def _load(path: Path, meter: Meter) -> Arrays | None:
    with suppress(OSError, ValueError, LookupError, TypeError):
        image = _in_use.get(path)
        return _arrays(path, _read(path, meter) if image is None else image)
    return None


def _read(path: Path, meter: Meter) -> Bytes:
    with path.open("rb") as file:
        if path.stat().st_size < MAPPED_SIZE:
            image = np.frombuffer(file.read(), np.uint8)
        else:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            with suppress(AttributeError, OSError):
                mapped.madvise(mmap.MADV_HUGEPAGE)  # Look-ups land all over, and miss the TLB.
            image = np.frombuffer(mapped, np.uint8)
    body, checksum = np.split(image, [-cache.CHECKSUM_SIZE])
    cache.accept(path, _chunks([body], meter, "loading tables"), checksum.tobytes())
    return image


def _arrays(path: Path, image: Bytes) -> Arrays:
    header = json.loads(image[:HEADER_SIZE].tobytes().partition(b"\n")[0])
    if (header["format"], header["name"]) != (FORMAT, path.stem):
        raise ValueError(f"{path} holds another table")
    arrays = {
        key: np.frombuffer(image, item, prod(shape), offset).reshape(shape)
        for key, (item, shape, offset) in header["arrays"].items()
    }
    _in_use[path] = image
    return arrays


def _keep(path: Path, arrays: Arrays, meter: Meter, even_if_tiny: bool) -> Arrays:
    """Save new arrays. If they are tiny, or the cache cannot take them, they stay in memory."""
    pieces = _pieces(path.stem, arrays)
    size = sum(map(len, pieces))
    if even_if_tiny or size - HEADER_SIZE >= TINY_SIZE:
        cache.save(path, _chunks(pieces, meter, "saving tables"), size)
        if saved := _load(path, meter):
            return saved
    image = np.concatenate(pieces)
    image.flags.writeable = False
    return _arrays(path, image)


def _pieces(name: str, arrays: Arrays) -> list[Bytes]:
    layout, pieces, offset = {}, list[Bytes](), HEADER_SIZE
    for key, array in arrays.items():
        layout[key] = array.dtype.str, array.shape, offset
        padding = np.zeros(-array.nbytes % ALIGNMENT, np.uint8)
        pieces += np.ascontiguousarray(array).ravel().view(np.uint8), padding
        offset += array.nbytes + len(padding)
    header = json.dumps({"format": FORMAT, "name": name, "arrays": layout}).encode() + b"\n"
    return [np.frombuffer(header + bytes(HEADER_SIZE - len(header)), np.uint8), *pieces]


def _chunks(pieces: list[Bytes], meter: Meter, activity: str) -> Iterator[Bytes]:
    for piece in pieces:
        for start in range(0, len(piece), CHUNK_SIZE):
            if start:
                meter.check(activity)
            yield piece[start : start + CHUNK_SIZE]
