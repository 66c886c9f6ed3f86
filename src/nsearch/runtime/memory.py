"""How much memory this process holds, and how much more it may take."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

# psutil reports the host's memory even inside a container, so control groups are read as well.
MEMBERSHIP = Path("/proc/self/cgroup")
CONTROL_GROUPS = Path("/sys/fs/cgroup")
# For each version's controller: the file of its limit, and its name for memory that must stay.
CONTROLLERS = {"": ("memory.max", "anon"), "memory": ("memory.limit_in_bytes", "total_rss")}
TRIFLE = 1 << 20  # Bytes that are not worth asking the system about.


def used_memory() -> int:
    import psutil

    return int(psutil.Process().memory_info().rss)


def available_memory() -> int:
    import psutil

    free = psutil.virtual_memory().available
    return max(0, int(min(free, available_address_space(), *_room_in_control_groups())))


def available_address_space() -> int:
    """Return what `ulimit -v` and `ulimit -d` leave. They count memory that is only reserved."""
    import psutil

    process, room = psutil.Process(), [sys.maxsize]
    for limit, field in ("RLIMIT_AS", "vms"), ("RLIMIT_DATA", "data"):
        if hasattr(psutil, limit) and (cap := process.rlimit(getattr(psutil, limit))[0]) > 0:
            room.append(cap - getattr(process.memory_info(), field))
    return min(room)


def _room_in_control_groups() -> Iterator[int]:
    """A limit may be set on any group above this process, and is shared with its other members."""
    for controller, group in _memberships():
        limit, held = CONTROLLERS[controller]
        for each in group, *group.parents:
            folder = CONTROL_GROUPS / controller / each
            with suppress(OSError, ValueError):
                yield int((folder / limit).read_text()) - _held_by_group(folder, held)


def _memberships() -> Iterator[tuple[str, PurePosixPath]]:
    with suppress(OSError, ValueError):
        for line in MEMBERSHIP.read_text().splitlines():
            _, controller, group = line.split(":", 2)
            if controller in CONTROLLERS:
                yield controller, PurePosixPath(group.lstrip("/"))


def _held_by_group(folder: Path, name: str) -> int:
    with suppress(OSError, ValueError, KeyError):
        return int(dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))[name])
    return used_memory()


@contextmanager
def collection_paused() -> Iterator[None]:
    """Pause the garbage collector, for work that makes many objects and no garbage."""
    collecting = gc.isenabled()
    try:
        gc.disable()
        yield
    finally:
        if collecting:
            gc.enable()


def format_bytes(size: int) -> str:
    for power, unit in enumerate(["bytes", "kB", "MB", "GB", "TB", "PB"]):
        if size < 1000 ** (power + 1):
            return f"{size / 1000**power:.{1 if power else 0}f} {unit}"
    return f"about 10^{round(size.bit_length() * 0.30103)} bytes"
