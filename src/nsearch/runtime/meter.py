"""Counts a search's work, holds it to its limits and shows its progress."""

from collections.abc import Callable, Mapping
from math import inf
from threading import Event
from time import perf_counter
from weakref import ref

from attrs import Factory, define

from nsearch.errors import LimitReached
from nsearch.results import Stats
from nsearch.runtime.memory import available_memory, format_bytes, used_memory
from nsearch.runtime.progress import ProgressLine

SLICE_SECONDS = 0.02  # Limits are checked, and Ctrl-C is heard, between slices.
QUIET_SECONDS = 1.0  # No progress is shown before this.
MEMORY_SECONDS = 0.1  # How often the machine's free memory is checked,
MAX_MEMORY_SECONDS = 0.002  # and the process's own, if that is limited.
MEMORY_MARGIN = 64 << 20


def _nothing_proved() -> float:
    return 0


def _no_advice() -> str:
    return ""


@define
class Meter:
    """`max_nodes` and `timeout` are readings of `expanded` and `seconds` at which to stop."""

    max_nodes: float = inf
    timeout: float = inf
    max_memory: float = inf
    cancelled: Event | None = None
    began: float = Factory(perf_counter)
    shows_progress: bool = True
    finishes_set_up: bool = False  # The timeout does not stop work other than searching.

    expanded: int = 0
    generated: int = 0
    stored: int = 0
    iterations: int = 0
    compiled: bool = False
    lower_bound: Callable[[], float] = _nothing_proved
    advice: Callable[[], str] = _no_advice  # For someone whose search is slow or was stopped.
    memory_advice: str = ""  # What to tell first, if memory ran out.

    _outer: "Meter | None" = None  # That of the search which this one's work is part of.
    _proved: float = 0  # By earlier attempts.
    _limits: Mapping[str, float] = Factory(dict)  # As the caller gave them.
    _memory_at_first: int | None = None
    _next_memory_check: float = MAX_MEMORY_SECONDS
    _progress: ProgressLine | None = None
    _last_stop: ref[LimitReached] | None = None

    @property
    def seconds(self) -> float:
        return perf_counter() - self.began

    def stats(self) -> Stats:
        return Stats(
            self.expanded, self.generated, self.stored, self.iterations, self.seconds, self.compiled
        )

    def set_limits(self, limits: Mapping[str, float], spent: float = 0) -> None:
        """Allow so many more nodes, so many seconds beyond those spent, and so much memory."""
        self._limits = limits
        self.max_nodes = self.expanded + limits["max_nodes"] if "max_nodes" in limits else inf
        self.timeout = spent + limits.get("timeout", inf)
        self.max_memory = limits.get("max_memory", inf)

    def for_subtask(self) -> "Meter":
        """Return a meter with these limits on time and memory, whose nodes do not count here."""
        timeout = inf if self.finishes_set_up else self.timeout
        limits = inf, timeout, self.max_memory, self.cancelled
        return Meter(*limits, self.began, self.shows_progress, outer=self, limits=self._limits)

    def allow(self, wanted: float) -> int:
        """Return how many of the wanted expansions may be made now; raise if none may."""
        self.check()
        if self.expanded >= self.max_nodes:
            raise self.stop(f"reached max_nodes={self._limits.get('max_nodes', self.max_nodes)}")
        return int(min(wanted, self.max_nodes - self.expanded))

    def check(self, activity: str | None = None) -> None:
        """Raise if time or memory has run out. `activity` names work other than searching."""
        seconds = perf_counter() - self.began
        if seconds >= self.timeout and not (activity and self.finishes_set_up):
            timeout = self._limits.get("timeout", self.timeout)
            raise self.stop(f"reached timeout={timeout}" + f" while {activity}" * bool(activity))
        if self.cancelled is not None and self.cancelled.is_set():
            raise self.stop("was cancelled")
        if seconds >= self._next_memory_check and activity is None:
            self._check_memory(seconds)
        if seconds >= QUIET_SECONDS and self.shows_progress:
            self._show(activity, seconds)

    def start_over(self) -> None:
        """Forget the nodes of an attempt that another will repeat. The clock runs on."""
        self.expanded = self.generated = self.stored = self.iterations = 0
        self.compiled = False
        self._proved = max(self._proved, self.lower_bound())
        self.lower_bound = _nothing_proved

    def forget_search(self) -> None:
        self.lower_bound, self.advice = _nothing_proved, _no_advice

    def can_hold(self, size: int) -> bool:
        return size <= min(self.max_memory, available_memory() - MEMORY_MARGIN)

    def require_memory(self, size: int, purpose: str) -> None:
        """Raise unless the machine has room for something that `max_memory` does not count."""
        if size > (free := available_memory()):
            raise self.stop(shortage(size, free, purpose))

    def discount_memory(self) -> None:
        """Leave what has been loaded so far, such as numba, out of the search's account."""
        if self._memory_at_first is not None:
            self._memory_at_first = used_memory()

    def stop(self, cause: str, advice: str = "") -> LimitReached:
        if self._outer is not None:
            return self._outer.stop(cause, advice)
        bound = max(self._proved, self.lower_bound())
        shown = f"{bound:.10g}" if isinstance(bound, float) else bound
        advice += f". {told}" if (told := self.advice()) else ""
        stop = LimitReached(
            f"the search {cause} after expanding {self.expanded:,} nodes; "
            f"no solution costs less than {shown}{advice}",
            self.stats(),
            bound,
        )
        self._last_stop = ref(stop)  # Keeping the error itself would keep its frames.
        return stop

    def raised(self, stop: LimitReached) -> bool:
        """Tell whether an error is the one that this meter made last."""
        return self._last_stop is not None and self._last_stop() is stop

    def out_of_memory(self, cause: str) -> LimitReached:
        return self.stop(cause, self.memory_advice)

    def hide_progress(self) -> None:
        if self._progress is not None:
            self._progress.close()
            self._progress = None

    def __enter__(self) -> "Meter":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.hide_progress()
        if isinstance(error, MemoryError):
            raise self.out_of_memory("ran out of memory") from None

    def _check_memory(self, seconds: float) -> None:
        """A search that is over in a moment never asks, since asking would take longer than it."""
        is_limited = self.max_memory < inf
        self._next_memory_check = seconds + (MAX_MEMORY_SECONDS if is_limited else MEMORY_SECONDS)
        if not is_limited and seconds < MEMORY_SECONDS:
            return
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
        text = f"{activity}, {seconds:.0f} s"
        if activity is None:
            bound, rate = float(self.lower_bound()), self.expanded / seconds
            text = f"searching: bound {bound:g}, {rate:,.0f} nodes/s, {seconds:.0f} s"
            text += f". {advice}" if (advice := self.advice()) else ""
        self._progress = self._progress or ProgressLine()
        self._progress.show(text)


def shortage(size: int, free: int, purpose: str) -> str:
    return f"lacked memory {purpose} ({format_bytes(size)} needed, {format_bytes(free)} free)"


def next_slice(size: int, seconds: float) -> int:
    """Return the size of slice that would last about `SLICE_SECONDS`, given the last one."""
    return max(1, int(size * min(4, SLICE_SECONDS / max(seconds, 1e-6))))
