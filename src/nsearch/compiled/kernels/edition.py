"""Names the folder of compiled code for everything that the code depends on.

The first half of the name stands for an installation, and the second for its present sources. So
two folders whose names begin alike cannot both be in use.
"""

import os
import sys
from functools import cache
from pathlib import Path
from time import time

import numba
from numba.core.registry import cpu_target
from xxhash import xxh3_64, xxh3_64_hexdigest

from nsearch.runtime import IMPORTED_AT
from nsearch.runtime.cache import CODE_FOLDERS, cache_folder, delete

PACKAGE = Path(__file__).parents[2]
HALF = 8


@cache
def edition() -> tuple[str, str]:
    """Return digests of the installation and of its sources. Unlike machines may share a cache."""
    processor = cpu_target.target_context.codegen().magic_tuple()
    flags = sys.flags.optimize, numba.config.BOUNDSCHECK, numba.config.OPT
    installation = PACKAGE, sys.prefix, sys.version, flags, processor
    sources = xxh3_64(numba.__version__.encode())
    for file in _source_files():
        sources.update(file.read_bytes())
    return xxh3_64_hexdigest(os.fsencode(str(installation))), sources.hexdigest()


def code_folder() -> Path:
    """Raise `OSError` unless the source files are known to hold the code that is running."""
    statuses = [file.stat() for file in _source_files()]
    changes = [moment for each in statuses for moment in (each.st_mtime, each.st_ctime)]
    if not changes or any(IMPORTED_AT < moment <= time() for moment in changes):
        raise OSError("nsearch's sources are missing, or have changed since their import")
    installation, sources = edition()
    return cache_folder() / "code" / f"nsearch-{installation[:HALF]}{sources[:HALF]}"


def delete_older_code(folder: Path) -> None:
    for other in cache_folder().glob(CODE_FOLDERS):
        if other != folder and other.name[:-HALF] == folder.name[:-HALF]:
            delete(other.iterdir())


@cache
def _source_files() -> list[Path]:
    """If nsearch was imported from a zip file, that is the one source."""
    return sorted(PACKAGE.rglob("*.py")) or [each for each in PACKAGE.parents if each.is_file()]
