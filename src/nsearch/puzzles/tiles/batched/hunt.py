"""Drives a sweep to its end, sharing a long one among threads or an executor's workers.

A piece is a run of the stack. What is left of a piece when its budget runs out is cut up and
queued again. Pieces are labelled so that they sort in move order, workers take the earliest, and
a solution counts only when every earlier piece has come up empty. So the moves never depend on
who ran what.
"""

from collections.abc import Iterator, Mapping
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from functools import partial
from heapq import heappop, heappush
from math import inf
from typing import Any, TypeAlias

import numpy as np
from attrs import Factory, define

from nsearch.engine.task import Pausing, Task
from nsearch.puzzles.tiles.batched.explorer import Outcome, explore
from nsearch.puzzles.tiles.batched.loop import deepest_bound, node_type
from nsearch.puzzles.tiles.batched.setups import Account, Setup, account
from nsearch.puzzles.tiles.geometry import steps_between
from nsearch.puzzles.tiles.position import Position
from nsearch.runtime.meter import Meter
from nsearch.runtime.workers import count_threads, first_done, submit, thread_pool

Label: TypeAlias = tuple[int, ...]

FIRST_BUDGET = 100_000  # Expansions. Most searches end here, before any thread is started.
THREAD_BUDGET = 600_000
EXECUTOR_BUDGET = 20_000_000
ANY_BOUND = 1 << 16
SECONDS_PER_EXPANSION = 30e-9  # Roughly; it decides only when large tables are earned.


def shortest_moves(task: Task, heuristic: str) -> Pausing[str]:
    meter, start, goal = task.meter, task.starts[0], task.problem.goal
    funds = account(goal, heuristic)
    if meter.max_nodes < inf:  # The nodes needed may not depend on which tables are at hand.
        funds = Account(Setup(goal, heuristic, "small"))
    funds.spend(0, meter)
    setup = funds.setup
    bound = steps_between(start.blank, goal.blank, goal.shape[1])
    budget = meter.allow(FIRST_BUDGET)
    outcome = explore(setup, start.tiles, None, bound, ANY_BOUND, budget, meter=meter)
    meter.compiled = True
    _count(outcome, meter)
    if outcome.moves is not None:
        funds.spend(outcome.expanded * SECONDS_PER_EXPANSION, meter)
        return outcome.moves
    hunt = Hunt(start, funds, setup, meter, outcome.bound)
    meter.lower_bound = lambda: hunt.bound
    if outcome.left is not None:
        hunt.waiting.append(((), outcome.left))
    return (yield from task.within_limits(partial(hunt.finish, task.options)))


@contextmanager
def _workers(
    options: Mapping[str, Any], meter: Meter
) -> Iterator[tuple[Executor | None, int, int]]:
    """With `max_nodes` one thread does it all, so that the outcome does not depend on timing."""
    threads = count_threads(options)
    if meter.max_nodes < inf or (threads == 1 and "executor" not in options):
        yield None, 1, THREAD_BUDGET
    elif "executor" in options:
        yield options["executor"], threads + 1, EXECUTOR_BUDGET
    else:
        with thread_pool(threads) as (pool, _):
            yield pool, threads + 1, THREAD_BUDGET


@define
class Hunt:
    start: Position
    funds: Account
    setup: Setup
    meter: Meter
    bound: int
    executor: Executor | None = None
    width: int = 1  # How many pieces are out at once.
    most_budget: int = THREAD_BUDGET
    waiting: list[tuple[Label, Any]] = Factory(list)
    running: dict[Future[Outcome], tuple[Label, Any]] = Factory(dict)
    found: tuple[Label, str] | None = None

    def finish(self, options: Mapping[str, Any]) -> str:
        """If a limit stops this, the pieces that were out wait again for the next call."""
        with _workers(options, self.meter) as (self.executor, self.width, self.most_budget):
            try:
                while True:
                    self._iterate()
                    if self.found is not None:
                        return self.found[1]
                    self._restart(self.bound if self._unsettled() else self.bound + 2)
            finally:
                self._recall()

    def _iterate(self) -> None:
        """Run the iteration under way to its end, or until better tables are to be had."""
        if self.bound > deepest_bound(node_type(len(self.start.tiles), False)):
            raise self.meter.stop("passed the longest solution that it can hold")
        while self._unsettled():
            self._hand_out()
            self._collect()
            if self.funds.setup != self.setup and self.found is None:
                return

    def _restart(self, bound: int) -> None:
        """The root is planted here, where loading new tables can be watched and interrupted."""
        self._recall()
        root = explore(self.funds.setup, self.start.tiles, None, bound, bound, 0, meter=self.meter)
        self.setup, self.waiting = self.funds.setup, []
        _count(root, self.meter)
        self.bound = root.bound
        self._queue((), root.left)

    def _unsettled(self) -> bool:
        return any(self._matters(label) for label, _ in (*self.running.values(), *self.waiting[:1]))

    def _matters(self, label: Label) -> bool:
        return self.found is None or label < self.found[0]

    def _hand_out(self) -> None:
        while self.waiting and len(self.running) < self.width and self._matters(self.waiting[0][0]):
            budget = self.meter.allow(self._share())
            label, nodes = heappop(self.waiting)
            piece = self.setup, self.start.tiles, nodes, self.bound, self.bound, budget
            if self.executor is None:
                future = Future[Outcome]()
                future.set_result(explore(*piece))
            else:
                future = submit(self.executor, explore, *piece)
            self.running[future] = label, nodes

    def _share(self) -> int:
        """Budgets grow with the search, but stay small while workers would lack pieces."""
        share = min(self.most_budget, 2 * FIRST_BUDGET + self.meter.expanded // (32 * self.width))
        return share if len(self.waiting) + len(self.running) >= self.width - 1 else 1 + share // 8

    def _collect(self) -> None:
        for future in first_done(self.running):
            (label, _), outcome = self.running.pop(future), future.result()
            _count(outcome, self.meter)
            if outcome.moves is not None and self._matters(label):
                self.found = label, outcome.moves
            self._queue(label, outcome.left)
            self.funds.spend(outcome.expanded * SECONDS_PER_EXPANSION, self.meter)
        if self._unsettled():
            self.meter.check()

    def _queue(self, label: Label, nodes: Any) -> None:
        if nodes is None:
            return
        if self.executor is None:
            heappush(self.waiting, (label, nodes))
            return
        # The nodes near the top are deep, and too little work to be worth cutting apart.
        shallow, deep = np.split(nodes, [len(nodes) * 3 // 5])
        pieces = filter(len, [deep, *np.array_split(shallow, self.width + 1)[::-1]])
        for place, piece in enumerate(pieces):
            heappush(self.waiting, ((*label, place), piece))

    def _recall(self) -> None:
        for future, piece in self.running.items():
            future.cancel()
            heappush(self.waiting, piece)
        self.running.clear()


def _count(outcome: Outcome, meter: Meter) -> None:
    meter.expanded += outcome.expanded
    meter.generated += outcome.generated
    meter.iterations += outcome.iterations
    meter.stored = max(meter.stored, outcome.peak)
