"""Threads and executors, used so that Ctrl-C is heard and leaves nothing running."""

import os
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, partial
from math import ceil
from threading import Event
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakMethod

from nsearch.runtime.control_groups import processor_quotas
from nsearch.runtime.meter import SLICE_SECONDS, Meter

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")

EXECUTOR_WIDTH = 16  # An executor does not say how many workers it has.


def count_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _cores_in_quota())


@cache
def _cores_in_quota() -> int:
    return ceil(min(processor_quotas(), default=sys.maxsize))


def count_threads(options: Mapping[str, Any]) -> int:
    """Return how many tasks to keep running at once."""
    return int(
        options.get("threads") or (EXECUTOR_WIDTH if "executor" in options else count_cores())
    )


@contextmanager
def thread_pool(threads: int) -> Iterator[tuple["Executor", Event]]:
    """Yield a pool, and an event that tells its tasks when the block has ended."""
    from nsearch.runtime.pool import Pool

    with Pool(threads) as pool:
        yield pool, pool.ended


def submit(executor: "Executor", function: Callable[..., T], *arguments: Any) -> "Future[T]":
    """Run a task whose future is safe to cancel, even on Dask.

    Dask merges equal tasks, so one search, in cancelling its own, would cancel another's. And it
    lets a task be cancelled as its result arrives, then logs an error on delivering that result.
    """
    future = executor.submit(_run, _Task(partial(function, *arguments)))
    for name in "set_result", "set_exception":
        setattr(future, name, partial(_deliver, WeakMethod(getattr(future, name))))
    return future


def _deliver(setter: Callable[[], Any], outcome: object) -> None:
    from concurrent.futures import InvalidStateError

    with suppress(InvalidStateError):
        setter()(outcome)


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
