"""A pool of threads that neither holds up the end of a program nor fails because of it.

Python's own pool would first finish the searches of an abandoned `solve_many`, and takes no task
once the main thread has ended.
"""

import queue
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from threading import Event, Thread, current_thread
from time import monotonic
from typing import Any, TypeAlias, TypeVar
from weakref import finalize

T = TypeVar("T")
Task: TypeAlias = tuple[Future[Any], Callable[[], Any]]

# Tasks end within a slice. The wait is bounded since Ctrl-C can leave a future locked for ever.
CLOSING_SECONDS = 2


class Pool(Executor):
    def __init__(self, size: int) -> None:
        self.ended = Event()  # Long tasks watch it.
        self._size = size
        self._threads: list[Thread] = []
        self._tasks: queue.SimpleQueue[Task | None] = queue.SimpleQueue()
        self._close = finalize(self, _close, self._threads, self._tasks, self.ended)  # Or at exit.

    def submit(self, function: Callable[..., T], /, *arguments: Any, **named: Any) -> Future[T]:
        if len(self._threads) < self._size:
            thread = Thread(None, _work, "nsearch", (self._tasks, self.ended), daemon=True)
            with suppress(RuntimeError):  # The program is ending, or may have no more threads.
                thread.start()
                self._threads.append(thread)
        future = Future[T]()
        deliver = self._tasks.put if self._threads else _run
        deliver((future, partial(function, *arguments, **named)))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        self._close()


def _work(tasks: "queue.SimpleQueue[Task | None]", ended: Event) -> None:
    for task in iter(tasks.get, None):
        if ended.is_set():
            task[0].cancel()
        _run(task)
    tasks.put(None)  # For the next thread.


def _run(task: Task) -> None:
    future, call = task
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)


def _close(threads: list[Thread], tasks: "queue.SimpleQueue[Task | None]", ended: Event) -> None:
    ended.set()
    tasks.put(None)
    deadline = monotonic() + CLOSING_SECONDS
    for thread in threads:
        if thread is not current_thread():  # The collector may close a pool on any thread.
            thread.join(max(0, deadline - monotonic()))
