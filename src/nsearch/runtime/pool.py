"""A pool of threads that neither holds up the end of a program nor fails because of it."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from typing import Any, TypeVar
from weakref import WeakSet

from nsearch.runtime.interrupts import uninterrupted

T = TypeVar("T")

_opened_by_main: WeakSet[threading.Event] = WeakSet()
_exiting = threading.Event()


def _on_exit() -> None:
    """An unfinished `solve_many` has searches under way that nobody will read."""
    _exiting.set()
    for ended in list(_opened_by_main):
        ended.set()


try:
    from concurrent.futures import ThreadPoolExecutor

    # `atexit` runs only after every pool has finished its queue. This hook runs before.
    with suppress(AttributeError):
        threading._register_atexit(_on_exit)  # type: ignore[attr-defined]
except RuntimeError:
    _exiting.set()


class Pool(Executor):
    """Once the main thread has ended, Python's pools take no tasks, so the caller runs them."""

    def __init__(self, threads: int) -> None:
        self.ended = threading.Event()
        self._threads = None if _exiting.is_set() else ThreadPoolExecutor(threads, "nsearch")
        if threading.current_thread() is threading.main_thread():
            _opened_by_main.add(self.ended)

    def submit(self, function: Callable[..., T], /, *arguments: Any, **named: Any) -> Future[T]:
        try:
            if self._threads is not None:
                with uninterrupted():  # Else a thread may start that the pool never joins.
                    return self._threads.submit(function, *arguments, **named)
        except RuntimeError:
            if not _exiting.is_set():
                raise
        future = Future[T]()
        future.set_result(function(*arguments, **named))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        self.ended.set()
        if self._threads is not None:
            self._threads.shutdown(wait, cancel_futures=cancel_futures)
