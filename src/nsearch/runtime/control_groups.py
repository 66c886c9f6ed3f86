"""The limits of a Linux container, of which psutil and the count of cores know nothing.

A limit may be set on any group above this process. Version 2 has one tree of groups, and version 1
has a tree for each controller.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

MEMBERSHIP = Path("/proc/self/cgroup")
CONTROL_GROUPS = Path("/sys/fs/cgroup")
# For each version: the file of the limit, and the kinds of memory that cannot be reclaimed.
MEMORY_FILES = {
    "memory.max": ("anon", "shmem"),
    "memory.limit_in_bytes": ("total_rss", "total_shmem"),
}
QUOTA_FILES = ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]


def memory_limits() -> Iterator[tuple[int, int]]:
    """Yield each limit in bytes, and how much of it the group holds (0 if it does not say)."""
    for folder in _folders("memory"):
        for limit, kinds in MEMORY_FILES.items():
            with suppress(ValueError):
                [size] = map(int, _words(folder / limit))
                words = _words(folder / "memory.stat")
                held = dict(zip(words[::2], words[1::2], strict=True))
                yield size, sum(int(held.get(kind, 0)) for kind in kinds)


def processor_quotas() -> Iterator[float]:
    """Yield each limit on processor time, in cores."""
    for folder in _folders("cpu"):
        for names in QUOTA_FILES:
            with suppress(ValueError):
                quota, period = (int(word) for name in names for word in _words(folder / name))
                if quota > 0:
                    yield quota / period


def _folders(controller: str) -> Iterator[Path]:
    with suppress(OSError, ValueError):
        for line in MEMBERSHIP.read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                group = PurePosixPath(name.lstrip("/"))
                yield from (CONTROL_GROUPS / controllers / each for each in (group, *group.parents))


def _words(file: Path) -> list[str]:
    with suppress(OSError):
        return file.read_text().split()
    return []
