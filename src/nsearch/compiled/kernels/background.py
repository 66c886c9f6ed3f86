"""Runs the compiler on a thread, since it cannot be interrupted.

The search only waits, and so still hears Ctrl-C and keeps to its timeout. One job runs at a time.
A job that has begun is finished even if nobody waits any longer, so a later search finds it done.
"""

import logging  # noqa: F401  Its hook for forks must be the older, or it locks the compiler out.
import os
import traceback
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import RLock, Thread, local
from typing import Generic, TypeVar

from nsearch.runtime.meter import SLICE_SECONDS, Meter

T = TypeVar("T")

_turn = RLock()
_this_thread = local()

if hasattr(os, "register_at_fork"):  # A child would wait for ever on a lock of the compiler's.
    os.register_at_fork(
        before=_turn.acquire, after_in_parent=_turn.release, after_in_child=_turn.release
    )


def in_background(meter: Meter, activity: str, function: Callable[[], T]) -> T:
    """Return `function()`, run on the compile thread, and check the meter while waiting."""
    if hasattr(_this_thread, "compiles") or _is_importing():
        with _turn:
            return function()
    job = _Job(function)
    try:
        try:
            Thread(target=job.run, name="nsearch-compiler", daemon=True).start()
        except RuntimeError:  # The program is ending, or may have no more threads.
            return function()
        while not job.wait():
            meter.check(activity)
    finally:
        job.is_wanted = False
    return job.result()


class _Job(Generic[T]):
    def __init__(self, function: Callable[[], T]) -> None:
        self.is_wanted = True
        self._function = function
        self._error: BaseException | None = None
        self._ended = SimpleQueue[None]()  # Unlike an event, Ctrl-C cannot leave it locked.

    def run(self) -> None:
        _this_thread.compiles = True
        while not _turn.acquire(timeout=SLICE_SECONDS):
            if not self.is_wanted:
                return
        try:
            self._value = self._function()
        except BaseException as error:
            self._error = error
        finally:
            _turn.release()
            self._ended.put(None)

    def wait(self) -> bool:
        with suppress(Empty):
            self._ended.get(timeout=SLICE_SECONDS)
            return True
        return False

    def result(self) -> T:
        if self._error is not None:
            raise self._error
        return self._value


def _is_importing() -> bool:
    """Numba imports the module of what it compiles, and would wait for this thread to end that."""
    frames = traceback.walk_stack(None)
    return any(frame.f_code.co_name == "_find_and_load" for frame, _ in frames)
