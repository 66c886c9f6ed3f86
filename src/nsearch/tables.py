"""The files that nsearch keeps between runs. All are a cache, and safe to delete at any time."""

import re
import shutil
from pathlib import Path

from nsearch.runtime.cache import cache_folder

SUFFIX = ".nstable"


def folder() -> Path:
    """Return the folder of table files, under `NSEARCH_CACHE_DIR` if that is set."""
    return cache_folder() / "tables"


def stored() -> list[Path]:
    return sorted(folder().glob(f"*{SUFFIX}"))


def clear() -> list[Path]:
    """Delete the tables and the compiled code, and nothing else. Return the tables deleted."""
    tables = stored()
    for file in [*tables, *folder().glob(f"*{SUFFIX}.part")]:
        file.unlink(missing_ok=True)
    for edition in (cache_folder() / "code").glob("*"):
        if re.fullmatch("nsearch-[0-9a-f]{16}", edition.name):
            shutil.rmtree(edition, ignore_errors=True)
    return tables
