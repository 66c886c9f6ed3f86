"""Checks that there is the memory to compile."""

from nsearch.runtime.meter import Meter, shortage


def require_room(size: int, free: int, meter: Meter) -> None:
    """LLVM aborts the process when memory runs out, so ask first."""
    if size > free:
        raise meter.decline_compiling(shortage(size, free, "for the compiler"))
