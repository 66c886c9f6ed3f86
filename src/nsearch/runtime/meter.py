"""Counts a search's work, holds it to its limits and shows its progress."""

from collections.abc import Callable
from math import inf
from threading import Event
from time import perf_counter

from attrs import Factory, define

from nsearch.errors import LimitReached
from nsearch.results import Stats
from nsearch.runtime.memory import available_memory, format_bytes, used_memory
from nsearch.runtime.progress import ProgressLine

SLICE_SECONDS = 0.02  # Limits are checked, and Ctrl-C is heard, between slices.
QUIET_SECONDS = 1.0  # No progress is shown before this.
MEMORY_SECONDS = 0.1  # How often the machine's free memory is checked.
MEMORY_MARGIN = 64 << 20


class Outgrown(Exception):
    """The interpreted search has taken longer than compiling it would."""


class CannotAffordCompiling(LimitReached):
    """There is not the memory or the time to compile, though an interpreted search may succeed."""


@define
class Meter:
    max_nodes: float = inf
    timeout: float = inf
    max_memory: float = inf
    cancelled: Event | None = None
    began: float = Factory(perf_counter)

    expanded: int = 0
    generated: int = 0
    stored: int = 0
    iterations: int = 0
    compiled: bool = False
    lower_bound: Callable[[], float] = int
    patience: float = inf  # Seconds after which to raise `Outgrown`.
    can_interpret: bool = False  # The search would rather do that than wait out its time.

    _memory_at_first: int | None = None
    _next_memory_check: float = MEMORY_SECONDS
    _progress: ProgressLine = Factory(ProgressLine)

    def __attrs_post_init__(self) -> None:
        if self.max_memory < inf:
            self._memory_at_first = used_memory()

    @property
    def seconds(self) -> float:
        return perf_counter() - self.began

    def stats(self) -> Stats:
        return Stats(
            self.expanded, self.generated, self.stored, self.iterations, self.seconds, self.compiled
        )

    def allow(self, wanted: float) -> int:
        """Return how many of the wanted expansions may be made now; raise if none may."""
        self.check()
        if self.expanded >= self.max_nodes:
            raise self.stop(f"reached max_nodes={self.max_nodes}")
        return int(min(wanted, self.max_nodes - self.expanded))

    def check(self, activity: str | None = None) -> None:
        """Raise if time or memory has run out. `activity` names work other than searching."""
        seconds = perf_counter() - self.began
        if seconds >= self.timeout:
            raise self.stop(
                f"reached timeout={self.timeout}" + f" while {activity}" * bool(activity)
            )
        if seconds >= self.patience:
            raise Outgrown
        if self.cancelled is not None and self.cancelled.is_set():
            raise self.stop("was cancelled")
        if self.max_memory < inf or seconds >= self._next_memory_check:
            self._next_memory_check = seconds + MEMORY_SECONDS
            if activity is None:
                self._check_memory()
        if seconds >= QUIET_SECONDS:
            self._show(activity, seconds)

    def start_over(self) -> None:
        """Forget the nodes of an attempt that another will repeat. The clock runs on."""
        self.expanded = self.generated = self.stored = self.iterations = 0
        bound = self.lower_bound()
        self.lower_bound = lambda: bound

    def can_hold(self, size: int) -> bool:
        return size <= min(self.max_memory, available_memory() - MEMORY_MARGIN)

    def require_memory(self, size: int, purpose: str) -> None:
        """Raise unless the machine has room for something that `max_memory` does not count."""
        if size > (free := available_memory()):
            raise self.stop(shortage(size, free, purpose))

    def decline_compiling(self, cause: str) -> CannotAffordCompiling:
        stop = self.stop(cause)
        return CannotAffordCompiling(str(stop), stop.stats, stop.lower_bound)

    def discount_memory(self) -> None:
        """Leave what has been loaded so far, such as numba, out of the search's account."""
        if self._memory_at_first is not None:
            self._memory_at_first = used_memory()

    def stop(self, cause: str, advice: str = "") -> LimitReached:
        bound = self.lower_bound()
        if isinstance(bound, float) and bound.is_integer():
            bound = int(bound)
        return LimitReached(
            f"the search {cause} after expanding {self.expanded:,} nodes; "
            f"no solution costs less than {bound}{advice}",
            self.stats(),
            bound,
        )

    def out_of_memory(self, cause: str) -> LimitReached:
        return self.stop(cause, '. algorithm="ida*" needs almost no memory')

    def __enter__(self) -> "Meter":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            if isinstance(error, MemoryError):
                raise self.out_of_memory("ran out of memory") from None
        finally:
            self.lower_bound = int  # It refers to the search, which would keep the states alive.
            self._progress.close()

    def _check_memory(self) -> None:
        used = used_memory()
        if self._memory_at_first is None:
            self._memory_at_first = used
        taken = used - self._memory_at_first
        if taken > self.max_memory:
            raise self.out_of_memory(f"reached max_memory={self.max_memory}")
        # A table that doubles needs about half as much again as the search already holds.
        if taken > MEMORY_MARGIN // 4 and available_memory() < taken // 2 + MEMORY_MARGIN:
            raise self.out_of_memory(f"would exhaust memory (it holds {format_bytes(taken)})")

    def _show(self, activity: str | None, seconds: float) -> None:
        if activity is None:
            rate = self.expanded / seconds
            activity = f"searching: bound {float(self.lower_bound()):g}, {rate:,.0f} nodes/s"
        self._progress.show(f"{activity}, {seconds:.0f} s")


def shortage(size: int, free: int, purpose: str) -> str:
    return f"lacked memory {purpose} ({format_bytes(size)} needed, {format_bytes(free)} free)"


def next_slice(size: int, seconds: float) -> int:
    """Return the size of slice that would last about `SLICE_SECONDS`, given the last one."""
    return max(1, int(size * min(4, SLICE_SECONDS / max(seconds, 1e-6))))
