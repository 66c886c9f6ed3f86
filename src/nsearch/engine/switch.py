"""The one place where a search turns from interpreted to compiled, and starts again.

Loading compiled code takes a while, so a search starts interpreted. Once the process has spent
that long on searches of its kind, the search starts over compiled. Both give the same moves.
"""

from collections.abc import Callable, Generator, Hashable, Iterator
from functools import lru_cache
from math import inf
from time import perf_counter
from typing import Any

from attrs import define

from nsearch.engine.task import Task
from nsearch.primitives.markers import CannotCompile, StartOver

LOADING_SECONDS = 0.3  # About what it costs to import numba and load a kernel.


@define
class CompiledForm:
    """A way to carry out a task as machine code.

    Its search may raise `StartOver` to be called again, or `CannotCompile` to leave the task to
    the interpreter.
    """

    key: Hashable  # Equal for tasks that share compiled code.
    at_once: bool  # It was asked for, or the problem is known to be too hard for the interpreter.
    search: Callable[[], Iterator[Any]]  # Yields what the task's algorithm would.
    refused: Callable[[CannotCompile], None] | None = None  # Told before the interpreter steps in.


@define
class _Usage:
    interpreted_seconds: float = 0


def run_task(task: Task, form: CompiledForm | None) -> Iterator[Any]:
    """Yield the events of one attempt after another, until one ends."""
    if form is not None:
        usage = _usage(form.key)
        if not form.at_once and usage.interpreted_seconds < LOADING_SECONDS:
            if (yield from _while_it_pays(task.algorithm.search(task), usage)):
                return
            task.start_over()
        while True:
            try:
                yield from form.search()
                return
            except StartOver:
                task.start_over()
            except CannotCompile as refusal:
                if form.refused is not None:
                    form.refused(refusal)
                break
        task.start_over()
    events = task.algorithm.search(task)
    if not isinstance(events, Iterator):
        raise TypeError("an algorithm's `search` must yield its solution, and not return it")
    yield from events


def is_loaded(key: Hashable) -> bool:
    return _usage(key).interpreted_seconds == inf


def mark_loaded(key: Hashable) -> None:
    _usage(key).interpreted_seconds = inf


def _while_it_pays(events: Iterator[Any], usage: _Usage) -> Generator[Any, None, bool]:
    """Tell whether the events came to an end before it was time to compile."""
    began = perf_counter()
    for event in events:
        usage.interpreted_seconds += perf_counter() - began
        yield event
        if event is None and usage.interpreted_seconds >= LOADING_SECONDS:
            return False
        began = perf_counter()
    return True


@lru_cache(maxsize=256)
def _usage(key: Hashable) -> _Usage:
    return _Usage()
