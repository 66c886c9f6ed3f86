"""The files kept between runs: where they lie, and how their size is bounded.

Each file ends with an XXH3 checksum, and appears whole or not at all. Its time of change is set
whenever it is used. A cache that cannot be written is no error: the process keeps what it made.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from stat import S_ISREG
from time import time
from typing import Any

from xxhash import xxh3_64

DEFAULT_SIZE = "4 GB"
MOST_FILES = 1000  # Each save lists them all.
CHECKSUM_SIZE = 8
TABLE_SUFFIX = ".nstable"
STALE_SECONDS = 30 * 24 * 3600  # Anything but a table is deleted after so long without use.
# The folder may hold the user's own files too, so these are strict.
CODE_FOLDERS = "code/nsearch-" + "[0-9a-f]" * 16
OWN_FILES = f"tables/*{TABLE_SUFFIX}", f"tables/*{TABLE_SUFFIX}.*", f"{CODE_FOLDERS}/**/*"


def cache_folder() -> Path:
    """Return `NSEARCH_CACHE_DIR` or the user's cache folder, which may not exist yet."""
    if chosen := os.environ.get("NSEARCH_CACHE_DIR"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_cache_path("nsearch", appauthor=False)


def size_limit() -> int:
    text = os.environ.get("NSEARCH_CACHE_SIZE") or DEFAULT_SIZE
    if not (found := re.fullmatch(r"(\d+(?:\.\d+)?) *(?:([kmgt])(i?))?b?", text.strip().lower())):
        raise ValueError(f"NSEARCH_CACHE_SIZE is {text!r}; write a size such as 500MB, 2GB or 0")
    number, prefix, is_binary = found.groups()
    return int(float(number) * (1024 if is_binary else 1000) ** " kmgt".index(prefix or " "))


def save(path: Path, chunks: Iterable[Any], size: int) -> None:
    """Write `size` bytes and their checksum, if they can be made to fit."""
    if (room := size_limit() - size - CHECKSUM_SIZE) < 0:
        return
    delete(path.parent.glob(f"{path.name}.*part"))  # What a killed process left.
    shrink_to(room)
    partial, checksum = Path(f"{path}.{os.urandom(4).hex()}.part"), xxh3_64()
    try:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with partial.open("wb") as file:
                for chunk in chunks:
                    checksum.update(chunk)
                    file.write(chunk)
                file.write(checksum.digest())
            partial.replace(path)
    finally:
        delete([partial])


def accept(path: Path, chunks: Iterable[Any], checksum: bytes) -> None:
    """Note that a file has been used, or raise `ValueError` if it is damaged."""
    found = xxh3_64()
    for chunk in chunks:
        found.update(chunk)
    if found.digest() != checksum:
        raise ValueError(f"{path} is damaged")
    with suppress(OSError):
        os.utime(path)


def shrink_to(size: int) -> list[Path]:
    """Delete what is stale, then what was used longest ago. Return the files deleted."""
    files = sorted(_own_files())
    excess, deleted = sum(length for _, length, _ in files) - size, list[Path]()
    for used, length, path in files:
        is_stale = path.suffix != TABLE_SUFFIX and used < time() - STALE_SECONDS
        is_full = excess > 0 or size == 0 or len(files) - len(deleted) >= MOST_FILES
        if (is_full or is_stale) and delete([path]):
            excess -= length
            deleted.append(path)
    for folder in sorted(_matching(f"{CODE_FOLDERS}/**/"), reverse=True):
        with suppress(OSError):
            folder.rmdir()  # It fails unless the folder is empty.
    return deleted


def delete(files: Iterable[Path]) -> bool:
    """Tell whether all were deleted. Windows refuses to delete a file that is in use."""
    with suppress(OSError):
        for file in files:
            file.unlink()
        return True
    return False


def _own_files() -> Iterator[tuple[float, int, Path]]:
    for path in chain.from_iterable(map(_matching, OWN_FILES)):
        with suppress(OSError):
            if S_ISREG((status := path.stat()).st_mode):
                yield status.st_mtime, status.st_size, path


def _matching(pattern: str) -> Iterator[Path]:
    with suppress(OSError):  # Another process may be deleting them too.
        yield from cache_folder().glob(pattern)
