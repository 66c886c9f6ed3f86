"""Shares a depth-first search among threads or an executor's workers.

A piece is a run of the stack. What is left of a piece when its budget runs out is cut up and
queued again. Pieces are labelled so that they sort in move order, workers take the earliest, and
an outcome is passed on only after all earlier ones. So the moves never depend on who ran what.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from functools import partial
from heapq import heappop, heappush
from itertools import pairwise
from math import inf
from threading import Event
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

from attrs import Factory, define, frozen

from nsearch.engine.task import Task
from nsearch.runtime.meter import Meter
from nsearch.runtime.workers import count_threads, first_done, submit, thread_pool

Label: TypeAlias = tuple[int, ...]


class Outcome(Protocol):
    @property
    def left(self) -> Any:
        """The piece that is left, which has a length and can be sliced; or None."""

    @property
    def is_final(self) -> bool:
        """No later piece will be wanted."""


O = TypeVar("O", bound=Outcome)  # noqa: E741


@frozen
class Workers:
    executor: Executor | None  # With none, pieces are explored on the caller's thread, and not cut.
    width: int  # How many pieces are out at once.
    are_remote: bool = False
    ended: Event | None = None  # Tells threads that their work is no longer wanted.


def is_shared(task: Task) -> bool:
    """With `max_nodes` one thread does it all, so that the outcome does not depend on timing."""
    has_workers = "executor" in task.options or count_threads(task.options) > 1
    return has_workers and task.meter.max_nodes == inf


@contextmanager
def workers_for(task: Task) -> Iterator[Workers]:
    """One piece more than there are workers is out, so that none of them has to wait for it."""
    threads = count_threads(task.options)
    if not is_shared(task):
        yield Workers(None, 1)
    elif "executor" in task.options:
        yield Workers(task.options["executor"], threads + 1, are_remote=True)
    else:
        with thread_pool(threads) as (pool, ended):
            yield Workers(pool, threads + 1, ended=ended)


@define
class SharedStack(Generic[O]):
    """`explore(piece, budget=...)` searches a piece for so many expansions."""

    explore: Callable[..., O]
    _waiting: list[tuple[Label, Any]] = Factory(list)
    _running: dict[Future[O], tuple[Label, Any]] = Factory(dict)
    _finished: list[tuple[Label, O]] = Factory(list)
    _last: Label | None = None  # Of the earliest final outcome.

    def add(self, piece: Any) -> None:
        if piece is not None:
            heappush(self._waiting, ((), piece))

    @property
    def is_empty(self) -> bool:
        return not (self._waiting or self._running or self._finished)

    def outcomes(
        self, workers: Workers, meter: Meter, least: int, most: float
    ) -> Generator[O, None, None]:
        """Yield outcomes in move order. Budgets grow with the search, from `least` to `most`.

        If this is closed or raises, the pieces that were out wait again for the next call.
        """
        try:
            while True:
                while self._finished and self._finished[0][0] < self._first_unfinished():
                    yield heappop(self._finished)[1]
                if self.is_empty:
                    return
                budget = min(most, least + meter.expanded // (32 * workers.width))
                self._hand_out(workers, meter.allow(budget))
                self._collect(workers)
        finally:
            for future, piece in self._running.items():
                future.cancel()
                heappush(self._waiting, piece)
            self._running.clear()

    def _first_unfinished(self) -> tuple[float, ...]:
        pieces = *self._running.values(), *self._waiting[:1]
        return min((label for label, _ in pieces), default=(inf,))

    def _hand_out(self, workers: Workers, budget: int) -> None:
        waiting, running = self._waiting, self._running
        while waiting and len(running) < workers.width:
            if self._last is not None and waiting[0][0] > self._last:
                break
            # The last pieces may hold nearly all the work, and should soon be cut up again.
            is_scarce = workers.executor is not None and 2 * len(waiting) <= workers.width + 1
            piece_budget = 1 + budget // 8 if is_scarce else budget
            work = partial(self.explore, waiting[0][1], budget=piece_budget)
            if workers.executor is None:
                future = Future[O]()
                future.set_result(work())
            else:
                future = submit(workers.executor, work)
            running[future] = heappop(waiting)

    def _collect(self, workers: Workers) -> None:
        for future in first_done(self._running):
            outcome, (label, _) = future.result(), self._running.pop(future)
            heappush(self._finished, (label, outcome))
            if outcome.is_final:
                self._last = label if self._last is None else min(label, self._last)
            elif (left := outcome.left) is not None:
                pieces = [left] if workers.executor is None else _cut(left, workers.width + 2)
                for place, piece in enumerate(pieces):
                    heappush(self._waiting, ((*label, place), piece))


def _cut(stack: Sequence[Any], count: int) -> list[Sequence[Any]]:
    """Nodes near the bottom are shallow and hold most of the work, so pieces are shortest there."""
    shallow = len(stack) * 3 // 5
    ends = sorted({len(stack), *(shallow * place**2 // count**2 for place in range(count + 1))})
    return [stack[begin:end] for begin, end in pairwise(ends)][::-1]
