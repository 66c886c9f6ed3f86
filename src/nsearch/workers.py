"""Threads and executors, used so that Ctrl-C is heard and leaves nothing running."""

import os
import signal
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from threading import Event, current_thread, main_thread
from typing import TYPE_CHECKING, Any, TypeVar

from nsearch.meter import SLICE_SECONDS, Meter

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")

EXECUTOR_WIDTH = 16  # An executor does not say how many workers it has.


def count_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def count_threads(options: Mapping[str, Any]) -> int:
    """Return how many tasks to keep running at once."""
    return int(
        options.get("threads") or (EXECUTOR_WIDTH if "executor" in options else count_cores())
    )


@contextmanager
def thread_pool(threads: int) -> Iterator[tuple["Executor", Event]]:
    """Yield a pool, and an event that tells its tasks when the block has ended."""
    from concurrent.futures import ThreadPoolExecutor

    pool, ended = ThreadPoolExecutor(threads, "nsearch"), Event()
    try:
        yield pool, ended
    finally:
        ended.set()
        pool.shutdown(cancel_futures=True)


def result_of(future: "Future[T]") -> T:
    """Wait in short spells, since on some systems an endless wait is deaf to Ctrl-C."""
    from concurrent.futures import wait

    while not future.done():
        wait([future], SLICE_SECONDS)
    return future.result()


@contextmanager
def holding(lock: Any, meter: Meter, activity: str) -> Iterator[None]:
    """Take a thread's or a file's lock, keeping to the meter's limits while waiting for it."""
    while True:
        with suppress(TimeoutError):
            if lock.acquire(timeout=SLICE_SECONDS):
                break
        meter.check(activity)
    try:
        yield
    finally:
        lock.release()


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C to the end of a short block. Numba cannot recover from half an import."""
    handler = signal.getsignal(signal.SIGINT)
    if current_thread() is not main_thread() or not callable(handler):
        yield
        return
    heard = []
    signal.signal(signal.SIGINT, lambda *details: heard.append(details))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if heard:
            handler(*heard[0])
