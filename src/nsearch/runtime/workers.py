"""Threads and executors, used so that Ctrl-C is heard and leaves nothing running."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from threading import Event
from typing import TYPE_CHECKING, Any, TypeVar

from nsearch.runtime.interrupts import uninterrupted
from nsearch.runtime.meter import SLICE_SECONDS, Meter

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
    from nsearch.runtime.pool import Pool

    pool = Pool(threads)
    try:
        yield pool, pool.ended
    finally:
        with uninterrupted():
            pool.shutdown()


def submit(executor: "Executor", function: Callable[..., T], *arguments: Any) -> "Future[T]":
    """Run a task that an executor cannot take for another.

    Dask merges equal tasks, so one search, in cancelling its own, would cancel another's.
    """
    return executor.submit(_run, _Task(partial(function, *arguments)))


class _Task:
    def __init__(self, call: Callable[[], Any]) -> None:
        self.call, self.token = call, os.urandom(16)

    def __dask_tokenize__(self) -> bytes:
        return self.token


def _run(task: _Task) -> Any:
    return task.call()


def first_done(futures: Collection["Future[T]"]) -> set["Future[T]"]:
    """Wait for a short spell, since on some systems an endless wait is deaf to Ctrl-C."""
    from concurrent.futures import FIRST_COMPLETED, wait

    with uninterrupted():  # `wait` would leave the futures locked, and their threads stuck.
        return wait(futures, SLICE_SECONDS, FIRST_COMPLETED).done


def result_of(future: "Future[T]") -> T:
    while not future.done():
        first_done([future])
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
