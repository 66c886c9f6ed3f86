"""Where tables and compiled code are kept."""

import os
from functools import cache
from pathlib import Path


def cache_folder() -> Path:
    """Return `NSEARCH_CACHE_DIR` or the user's cache folder, which may not exist yet."""
    if chosen := os.environ.get("NSEARCH_CACHE_DIR"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("nsearch", appauthor=False)


def writable_folder(name: str) -> Path:
    """Return a folder of the cache, or one that lasts for this process if that is read-only."""
    from tempfile import TemporaryFile

    folder = cache_folder() / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError:
        return _scratch_folder()
    return folder


@cache
def _scratch_folder() -> Path:
    import atexit
    import shutil
    import tempfile

    folder = tempfile.mkdtemp(prefix="nsearch-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
