"""How much memory this process holds, and how much more it may take."""

from contextlib import suppress
from pathlib import Path

# psutil reports the host's memory even inside a container.
CONTAINER_LIMITS = [
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
]


def used_memory() -> int:
    import psutil

    return int(psutil.Process().memory_info().rss)


def available_memory() -> int:
    import psutil

    process = psutil.Process()
    held = process.memory_info()
    free = [psutil.virtual_memory().available]
    for limit in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            free.append(int(limit.read_text()) - held.rss)
    if hasattr(psutil, "RLIMIT_AS") and (cap := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        free.append(cap - held.vms)
    return int(min(free))


def format_bytes(size: int) -> str:
    for power, unit in enumerate(["bytes", "kB", "MB", "GB", "TB", "PB"]):
        if size < 1000 ** (power + 1):
            return f"{size / 1000**power:.{1 if power else 0}f} {unit}"
    return f"about 10^{round(size.bit_length() * 0.30103)} bytes"
