"""Where tables and compiled code are kept."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path


def cache_folder() -> Path:
    """Return `NSEARCH_CACHE_DIR` or the user's cache folder, which may not exist yet."""
    if chosen := os.environ.get("NSEARCH_CACHE_DIR"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_cache_path("nsearch", appauthor=False)


def writable_folder(name: str) -> Path | None:
    """Return a folder of the cache, or else one that lasts for this process, or else None."""
    for root in cache_folder, _scratch_folder:
        with suppress(OSError):
            return _tried(root() / name)
    return None


def _tried(folder: Path) -> Path:
    from tempfile import TemporaryFile

    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryFile(dir=folder, buffering=0) as file:
        file.write(b"?")  # A full disk may still take an empty file.
    return folder


@cache
def _scratch_folder() -> Path:
    import atexit
    import shutil
    import tempfile

    folder = tempfile.mkdtemp(prefix="nsearch-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
