"""The files that nsearch keeps between runs. All are a cache, and safe to delete at any time."""

from pathlib import Path

from nsearch.runtime import cache

SUFFIX = cache.TABLE_SUFFIX


def folder() -> Path:
    """Return the folder of table files, under `NSEARCH_CACHE_DIR` if that is set.

    >>> folder().name
    'tables'
    """
    return cache.cache_folder() / "tables"


def stored() -> list[Path]:
    """Return the table files, in order of name.

    >>> all(file.parent == folder() for file in stored())
    True
    """
    return sorted(folder().glob(f"*{SUFFIX}"))


def size_limit() -> int:
    """Return the most bytes that tables and compiled code may take together on disk.

    The environment variable `NSEARCH_CACHE_SIZE` sets it, with a value such as `500MB`.

    >>> size_limit()
    4000000000
    """
    return cache.size_limit()


def clear() -> list[Path]:
    """Delete the tables and the compiled code, and nothing else. Return the tables deleted.

    Searches that are under way are not disturbed. A file that cannot be deleted stays, as on
    Windows does a table that some process is using.

    >>> deleted = clear()  # doctest: +SKIP
    """
    return sorted(file for file in cache.shrink_to(0) if file.suffix == SUFFIX)
