"""Runs a long iteration of a compiled IDA* on all cores, or on an executor.

A worker builds a search of its own, and loads a piece of the stack into it. Its outcome is where
a single search would stand after that work. So moves and counts are those of a single search, and
the main loop can take over from any outcome: it does so to accept a goal or to raise an error.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import ceil, inf
from threading import Event
from time import perf_counter
from typing import Any, TypeAlias

from attrs import Factory, evolve, frozen

from nsearch.engine.assembly import DepthFirstSearch
from nsearch.engine.problem import Problem
from nsearch.engine.sharing import SharedStack, is_shared, workers_for
from nsearch.engine.task import LoopAlgorithm, Pausing, Task, to_the_end
from nsearch.errors import LimitReached
from nsearch.protocols import Node
from nsearch.runtime.meter import Meter

Assemble: TypeAlias = Callable[[Task], DepthFirstSearch]

FIRST_EXPANSIONS = 1 << 12
PIECE_SECONDS = 0.04  # A search runs alone for so long, and no piece is given less.
RUN_PER_UNPACKING = 100  # How many times longer a piece runs than its stack takes to unpack.
DEEPEST_PATH = 2000  # Each piece carries the path with it.


@frozen
class Job:
    """What a worker needs to build the search."""

    problem: Problem
    algorithm: LoopAlgorithm
    assemble: Assemble
    form_of: Any
    bound: float
    ceiling: float
    ended: Event | None  # Threads have this, and so stop at once and reuse their searches.
    idle: list[DepthFirstSearch] = Factory(list)

    def idle_search(self) -> DepthFirstSearch:
        with suppress(IndexError):
            return self.idle.pop()
        meter = Meter(cancelled=self.ended, shows_progress=False)
        task = Task(evolve(self.problem), self.algorithm, meter, {})
        self.form_of(task).search()  # This gives the task its compiled backend, and runs nothing.
        return self.assemble(task)


@frozen
class Piece:
    """The nodes of a stack from `floor` up, and the route down to them. States are not packed."""

    path: list[Any]
    nodes: list[Node]  # Those below the floor belong to later pieces.
    floor: int = 0

    def __len__(self) -> int:
        return len(self.nodes) - self.floor

    def __getitem__(self, run: slice) -> "Piece":
        return Piece(self.path, self.nodes[: self.floor + run.stop], self.floor + run.start)


@frozen
class Progress:
    after: Piece
    is_final: bool  # The next node is a goal, or the worker has met an error.
    expanded: int = 0
    generated: int = 0
    dead_ends: int = 0
    next_bound: float = inf

    @property
    def left(self) -> Piece | None:
        return self.after or None


def shared_next_goal(
    assemble: Assemble, search: DepthFirstSearch, expansions: float
) -> Pausing[Node | None]:
    """Do as `search.next_goal` does, with the help of workers once that would pay."""
    loop, task = search.loop, search.task
    until, alone = loop.expanded + expansions, FIRST_EXPANSIONS
    while search.visited is None and is_shared(task):
        began = perf_counter()
        goal = yield from search.next_goal(min(alone, until - loop.expanded))
        if goal is not None or search.is_finished or loop.expanded >= until:
            return goal
        if not task.meter.compiled or search.stored() > DEEPEST_PATH:
            break
        rate = alone / (perf_counter() - began)
        so_far = loop.expanded / rate  # Earlier iterations count: this one will be longer.
        is_long = alone > FIRST_EXPANSIONS and so_far > PIECE_SECONDS  # The first may compile.
        if is_long and so_far > _piece_seconds(search):
            with suppress(LimitReached):  # The loop meets it too, and pauses there.
                _share(search, assemble, until, rate)
                break
        else:
            alone *= 2
    return (yield from search.next_goal(until - loop.expanded))


def _piece_seconds(search: DepthFirstSearch) -> float:
    began = perf_counter()
    _saved(search)
    return max(PIECE_SECONDS, RUN_PER_UNPACKING * (perf_counter() - began))


def _share(search: DepthFirstSearch, assemble: Assemble, until: float, rate: float) -> None:
    loop, task, meter = search.loop, search.task, search.task.meter
    problem = evolve(task.problem, heuristic=search.heuristic)
    reached, least = _saved(search), _piece_seconds(search)
    with workers_for(task) as workers:
        job = Job(
            problem, task.algorithm, assemble, task.form_of, loop.bound, loop.ceiling, workers.ended
        )
        stack = SharedStack(partial(_explore, job))
        stack.add(reached)
        outcomes = stack.outcomes(workers, meter, ceil(rate * least), inf)
        try:
            for progress in outcomes:
                if loop.expanded + progress.expanded > until:
                    break
                _count(progress, search)
                reached = progress.after
                if progress.is_final:
                    break
        finally:
            outcomes.close()
            _load(search, evolve(reached, floor=0))


def _count(progress: Progress, search: DepthFirstSearch) -> None:
    loop = search.loop
    for counter in loop, search.task.meter:
        counter.expanded += progress.expanded
        counter.generated += progress.generated
    loop.dead_ends += progress.dead_ends
    loop.next_bound = min(loop.next_bound, progress.next_bound)


def _explore(job: Job, piece: Piece, budget: int) -> Progress:
    try:
        search = job.idle_search()
        loop = search.loop
        loop.expanded = loop.generated = loop.dead_ends = 0
        loop.bound, loop.ceiling, loop.next_bound = job.bound, job.ceiling, inf
        _load(search, piece)
        goal = to_the_end(search.next_goal(budget))
    except Exception:  # The main loop repeats this work, and words the error or starts over.
        return Progress(piece, is_final=True)
    if goal is not None:
        loop.paused.append(goal)
    left = _saved(search) if loop.paused else Piece(piece.path, [])
    after = Piece(left.path, piece.nodes[: piece.floor] + left.nodes, piece.floor)
    counts = loop.expanded, loop.generated, loop.dead_ends, loop.next_bound
    if job.ended is not None:
        job.idle.append(search)
    return Progress(after, goal is not None, *counts)


def _saved(search: DepthFirstSearch) -> Piece:
    """Read the stack of a search that has paused."""
    nodes = [(search.backend.unpack(state), g, depth) for state, g, depth in search.open_nodes()]
    return Piece(search.route_to(search.loop.paused[0])[:-1], nodes[::-1])


def _load(search: DepthFirstSearch, piece: Piece) -> None:
    backend, loop, nodes = search.backend, search.loop, piece.nodes[piece.floor :]
    path = piece.path[: nodes[-1][2]] if nodes else []
    loop.paused.clear()
    search.frontier.clear()
    backend.reserve(len(path) + len(nodes))
    for depth, state in enumerate(path):
        loop.path.extend(backend.pack(state), depth)
    for state, g, depth in nodes:
        search.frontier.stack.append((backend.pack(state), g, depth))
