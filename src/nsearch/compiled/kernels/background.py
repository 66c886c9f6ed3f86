"""Runs the compiler on a thread, since it cannot be interrupted.

The search only waits, and so still hears Ctrl-C and keeps to its timeout. One job runs at a time.
A job that has begun is finished even if nobody waits any longer, so a later search finds it done.
"""

import atexit
import os
import queue
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from math import inf
from threading import RLock, Thread, current_thread
from types import FrameType
from typing import Any, TypeVar, cast

from nsearch.errors import LimitReached
from nsearch.primitives.markers import CannotCompile
from nsearch.runtime.meter import SLICE_SECONDS, Meter

T = TypeVar("T")

THREAD_NAME = "nsearch-compiler"

_turn = RLock()


class CompilerUnavailable(LimitReached, CannotCompile):
    """A search that can run interpreted does so. To any other, this is a limit."""

    @classmethod
    def because(cls, cause: str, meter: Meter) -> "CompilerUnavailable":
        stop = meter.stop(cause)
        return cls(str(stop), stop.stats, stop.lower_bound)


def in_background(
    meter: Meter, activity: str, function: Callable[[], T], *, optional: bool = False
) -> T:
    """Return `function()`, run on the compile thread, and check the meter while waiting.

    If the result is `optional`, wait for at most half of the time that the search has left, and
    then raise `CannotCompile`.
    """
    _guard_forks()
    if current_thread().name == THREAD_NAME or _is_importing():
        with _turn:
            return function()
    outcomes = queue.SimpleQueue[Any]()  # Unlike an event, Ctrl-C cannot leave it locked.
    patience = (meter.seconds + meter.timeout) / 2 if optional else inf
    is_wanted = True
    try:
        _start(lambda: outcomes.put(_in_turn(function, lambda: is_wanted)))
        while True:
            with suppress(queue.Empty):
                value, error = outcomes.get(timeout=SLICE_SECONDS)
                break
            meter.check(activity)
            if meter.seconds > patience:
                raise CompilerUnavailable.because("had too little time to compile", meter)
    finally:
        is_wanted = False
    if error is not None:
        raise error
    return cast(T, value)


def _start(job: Callable[[], None]) -> None:
    try:
        Thread(target=job, name=THREAD_NAME, daemon=True).start()
    except RuntimeError:  # The program is ending, or may have no more threads.
        job()


def _in_turn(
    function: Callable[[], T], is_wanted: Callable[[], bool]
) -> tuple[T | None, BaseException | None]:
    while not _turn.acquire(timeout=SLICE_SECONDS):
        if not is_wanted():
            return None, None
    try:
        return function(), None
    except BaseException as error:
        return None, error
    finally:
        _turn.release()


def _is_importing() -> bool:
    """Numba imports the module of what it compiles, and would wait for this thread to end that."""
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_code.co_name != "_find_and_load":
        frame = frame.f_back
    return frame is not None


@cache
def _guard_forks() -> None:
    """A fork waits for the job under way, or its child would find numba's locks taken for ever."""
    import logging  # noqa: F401  Its own guard must be the older, or it locks the job out.

    if hasattr(os, "register_at_fork"):
        os.register_at_fork(
            before=_turn.acquire, after_in_parent=_turn.release, after_in_child=_turn.release
        )


@atexit.register
def _keep_out_of_llvm() -> None:
    """A job under way is dropped at exit, but must not be inside LLVM as that is torn down."""
    if _turn.acquire(blocking=False):
        _turn.release()
    elif library := getattr(sys.modules.get("llvmlite.binding.ffi"), "lib", None):
        library._lock.__enter__()
