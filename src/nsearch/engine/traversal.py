"""A loop in progress, run a slice at a time so that limits and Ctrl-C are heard in between."""

from collections.abc import Iterator, Sized
from functools import partial
from itertools import chain
from math import inf
from time import perf_counter
from typing import Any, Generic, TypeVar

from attrs import define, field

from nsearch.engine.backend import Backend
from nsearch.engine.diagnosis import checked_estimate, diagnose, raised_by_engine
from nsearch.engine.heuristics import find_heuristic
from nsearch.engine.loops.base import Loop
from nsearch.engine.loops.wrappers import CountingMoves
from nsearch.engine.numbers import exactly_addable, plain
from nsearch.engine.priorities import SUM, Order
from nsearch.engine.reporter import Reporter
from nsearch.engine.search_tree import ROOT, CurrentPath, NoTree, retrace
from nsearch.engine.task import Pausing, Task
from nsearch.errors import SearchError
from nsearch.frontiers import Beam
from nsearch.frontiers.audited import Audited
from nsearch.primitives.markers import NeedsInterpreter
from nsearch.protocols import Heuristic, Node, Visited
from nsearch.runtime.meter import next_slice

L = TypeVar("L", bound=Loop, covariant=True)


@define(kw_only=True)
class Traversal(Generic[L]):
    """Its methods take and return the puzzle's own states; only nodes and parts are packed."""

    task: Task
    backend: Backend
    loop: L
    roots: tuple[Any, ...]
    frontier: Any  # The loop's own may be wrapped. These are the containers themselves.
    visited: Visited | None
    tree: NoTree
    heuristic: Heuristic | None = None
    order: Order = SUM
    backward: bool = False
    counts_moves: bool = False
    reporter: Reporter | None = field(default=None, init=False)
    _counter: Loop | CountingMoves = field(init=False)  # Whichever sees the real costs.
    _slice: int = field(init=False)

    def __attrs_post_init__(self) -> None:
        space = self.loop.space
        self._counter = space if isinstance(space, CountingMoves) else self.loop
        self._slice = self.backend.first_slice
        self.backend.tune(self.loop, self.visited)
        if not self.backward:
            self.task.closest = self.closest_route
        if self.task.observer is not None:
            self.loop.space = self.reporter = Reporter(self, space, self.task.observer)

    def begin(self) -> None:
        """Queue the roots."""
        self.backend.reserve(len(self.roots))
        for root in self.roots:
            h = exactly_addable(self.estimate(root), 0)
            self.loop.dead_ends += h == inf
            if h < self.loop.ceiling:
                self.loop.add_start((self.backend.pack(root), 0, ROOT), h)
        self.backend.begun()

    def next_goal(self, expansions: float = inf) -> Pausing[Node | None]:
        """Return the next goal, or None after so many expansions or when no node is left."""
        loop = self.loop
        until = loop.expanded + expansions
        while True:
            found = yield from self.task.within_limits(partial(self._run_slice, until))
            if found is not None or self.is_finished or loop.expanded >= until:
                return found
            yield None

    @property
    def is_finished(self) -> bool:
        """Whether the last run ended for want of nodes, and not at its budget."""
        return not self.loop.paused

    def estimate(self, state: Any) -> float:
        return 0 if self.heuristic is None else checked_estimate(self.heuristic, state)

    def lowest_estimate(self) -> float:
        return min([self.estimate(root) for root in self.roots])

    def cost_of(self, state: Any) -> Any:
        """Return the cheapest known cost of reaching a state, or None."""
        return None if self.visited is None else self.backend.cost_in(self.visited, state)

    def unpack(self, node: Node) -> tuple[Any, float]:
        return self.backend.unpack(node[0]), self.backend.unpack_cost(node[1])

    def last_expanded(self) -> tuple[Any, float]:
        return self.unpack((self.loop.state, self.loop.g, ROOT))

    def least_cost_of(self, moves: float) -> float:
        """Turn a bound on g into a bound on cost, which differs where g counts moves."""
        if not self.counts_moves or not moves or self.task.problem.has_unit_moves:
            return moves
        return moves * self.backend.unpack_cost(plain(self._counter.cheapest_move))

    def is_on_path(self, state: Any) -> bool:
        return isinstance(self.tree, CurrentPath) and state in self.tree.parents

    def open_nodes(self) -> Iterator[Node]:
        for node in chain(self.loop.paused, self.frontier):
            known = None if self.visited is None else self.visited.get(node[0])
            if known is None or known >= node[1]:
                yield node

    def closest_route(self) -> list[Any] | None:
        heuristic = self.heuristic or find_heuristic(self.task.problem)

        def distance(node: Node) -> tuple[float, float]:
            state, g = self.unpack(node)
            return 0 if heuristic is None else checked_estimate(heuristic, state), g

        node = min(self.open_nodes(), key=distance, default=None)
        return None if node is None else self.route_to(node)

    def route_to(self, node: Node) -> list[Any]:
        if (packed := self.tree.route(node)) is not None:
            first, *others = map(self.backend.unpack, packed)
            return [self.roots[self.roots.index(first)], *others]  # The caller's own object.
        if (route := self.retrace(self.backend.unpack(node[0]))) is None:
            raise ValueError("the predecessors must mirror the successors; see `check_state`")
        return route

    def retrace(self, state: Any) -> list[Any] | None:
        step_back = self.task.problem.moves(backward=not self.backward)
        return retrace(state, set(self.roots), self.cost_of, step_back)

    def report_goal(self, node: Node) -> None:
        if self.reporter is not None:
            self.reporter.report("goal", node[0], node[1])

    @property
    def dropped_nodes(self) -> bool:
        return isinstance(self.frontier, Beam | Audited) and self.frontier.dropped > 0

    def failure(self) -> SearchError:
        """Return the error for a search that ran out of nodes."""
        if self.dropped_nodes:
            cause = "ran out of nodes, since its frontier dropped some,"
            return self.task.meter.stop(cause, ". Try a wider beam or frontier")
        return self.task.unsolvable(rests_on_heuristic=self.loop.dead_ends > 0)

    def _run_slice(self, until: float) -> Node | None:
        meter, loop = self.task.meter, self.loop
        wanted = min(self._slice if self.reporter is None else 1, until - loop.expanded)
        if loop.paused and wanted:
            budget = meter.allow(wanted)
        else:  # Taking a goal from the frontier is no expansion, so it needs none to be left.
            meter.check()
            budget = int(min(wanted, meter.max_nodes - meter.expanded))
        began, expanded, generated = perf_counter(), loop.expanded, loop.generated
        try:
            found = self.backend.run(loop, budget)
        except (TypeError, ValueError, ArithmeticError, NeedsInterpreter) as error:
            if raised_by_engine(error):
                self._explain()
            raise
        meter.expanded += loop.expanded - expanded
        meter.generated += loop.generated - generated
        meter.stored = max(meter.stored, self.stored())
        if budget == self._slice and loop.paused:
            self._slice = next_slice(loop.expanded - expanded, perf_counter() - began)
        return found

    def stored(self) -> int:
        if self.visited is not None:
            return len(self.visited)
        path = len(self.tree) if isinstance(self.tree, Sized) else 0
        return len(self.frontier) + path

    def _explain(self) -> None:
        """If the puzzle made a mistake at the current state, raise that in place of its symptom."""
        state, _ = self.last_expanded()
        moves = self.task.problem.moves(backward=self.backward)
        try:
            diagnose(state, moves, self.heuristic, backward=self.backward)
        except (TypeError, ValueError) as mistake:
            raise mistake from None
