"""How much memory this process holds, and how much more it may take."""

import os
import sys
from functools import lru_cache
from typing import TYPE_CHECKING

from nsearch.runtime.control_groups import memory_limits

if TYPE_CHECKING:
    from psutil import Process

TRIFLE = 1 << 20  # Bytes that are not worth asking the system about.


def used_memory() -> int:
    """It takes as long as a few expansions; `available_memory` takes twenty times that."""
    return int(_process(os.getpid()).memory_info().rss)


def available_memory() -> int:
    import psutil

    in_groups = [limit - (held or used_memory()) for limit, held in memory_limits()]
    return max(0, min(psutil.virtual_memory().available, available_address_space(), *in_groups))


def available_address_space() -> int:
    """Return what `ulimit -v` and `ulimit -d` leave. They count memory that is only reserved."""
    import psutil

    process, room = _process(os.getpid()), [sys.maxsize]
    for limit, field in ("RLIMIT_AS", "vms"), ("RLIMIT_DATA", "data"):
        if hasattr(psutil, limit) and (cap := process.rlimit(getattr(psutil, limit))[0]) > 0:
            room.append(cap - getattr(process.memory_info(), field))
    return min(room)


@lru_cache(maxsize=1)
def _process(identifier: int) -> "Process":
    import psutil

    return psutil.Process(identifier)


def format_bytes(size: int) -> str:
    for power, unit in enumerate(["bytes", "kB", "MB", "GB", "TB", "PB"]):
        if size < 1000 ** (power + 1):
            return f"{size / 1000**power:.{1 if power else 0}f} {unit}"
    return f"about 10^{round(size.bit_length() * 0.30103)} bytes"
