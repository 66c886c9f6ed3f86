"""A search in progress: the loop's parts, run a slice at a time under the meter."""

from math import inf
from time import perf_counter
from typing import Any

from attrs import define, field

from nsearch.engine.best_first import Rules
from nsearch.engine.faults import checked_estimate, diagnose, raised_by_engine
from nsearch.engine.kit import Kit
from nsearch.engine.trails import ROOT, NoTrail, retrace
from nsearch.primitives.markers import NeedsInterpreter
from nsearch.protocols import Node
from nsearch.runtime.meter import next_slice


@define
class Search:
    """Its methods take and return the puzzle's own states; only nodes and parts are packed."""

    kit: Kit
    roots: tuple[Any, ...]
    backward: bool
    endless: bool
    space: Any
    frontier: Any
    visited: Any
    trail: NoTrail
    order: Any
    rules: Rules
    watcher: Any = None
    _slice: int = 0
    _seeds: list[tuple[Any, float]] = field(init=False)  # Each root, packed, and its estimate.

    def __attrs_post_init__(self) -> None:
        self._seeds = [(self.kit.pack(root), self.estimate(root)) for root in self.roots]

    @property
    def parts(self) -> tuple[Any, ...]:
        return (
            self.space,
            self.frontier,
            self.visited,
            self.trail,
            self.order,
            self.watcher,
            self.rules,
        )

    def begin(self) -> None:
        """Queue the roots."""
        self.kit.make_room(self.parts, len(self.roots))
        for packed, h in self._seeds:
            if self.visited is not None:
                self.visited[packed] = 0
            if h < self.rules.ceiling:
                self.frontier.push(self.priority(0, h), (packed, 0, ROOT))

    def run(self, expansions: float = inf) -> Node | None:
        """Return the next goal, or None after that many expansions or when nothing is left."""
        meter, rules = self.kit.meter, self.rules
        self._slice = self._slice or self.kit.first_slice
        until = rules.expanded + expansions
        while rules.expanded < until and len(self.frontier):
            if meter.expanded >= meter.max_nodes and not self.endless:
                # Taking a goal from the frontier is not an expansion, so it is still allowed.
                node = self._next_live_node()
                if node is None or self.kit.problem.is_goal(self.kit.unpack(node[0])):
                    return node
            began, before = perf_counter(), rules.expanded
            budget = meter.allow(min(self._slice, until - before))
            found = self._run_slice(budget)
            if found is not None:
                return found
            if budget == self._slice and len(self.frontier):
                self._slice = next_slice(rules.expanded - before, perf_counter() - began)
        return None

    def estimate(self, state: Any) -> float:
        return 0 if self.kit.heuristic is None else checked_estimate(self.kit.heuristic, state)

    def priority(self, g: float, h: float) -> float:
        return g + h if self.order is None else self.order.priority(g, h)

    def cost_of(self, state: Any) -> Any:
        return self.visited.get(self.kit.pack(state))

    def is_stale(self, node: Node) -> bool:
        """Tell whether a cheaper route to a queued node's state has been found since."""
        known = (
            self.visited.get(node[0]) if self.visited is not None and self.rules.reopen else None
        )
        return known is not None and known < node[1]

    def lowest_estimate(self) -> float:
        return min(h for _, h in self._seeds)

    def stored(self) -> int:
        if self.visited is not None:
            return len(self.visited)
        return len(self.frontier) + len(self.trail.current_route())

    def route_to(self, node: Node) -> list[Any]:
        route = self.trail.route(node)
        if route is None:
            return self.retrace(self.kit.unpack(node[0]))
        return list(map(self.kit.unpack, route))

    def retrace(self, state: Any) -> list[Any]:
        step_back = self.kit.problem.moves(backward=not self.backward)
        return retrace(state, set(self.roots), self.cost_of, step_back)

    def _run_slice(self, budget: int) -> Node | None:
        meter, rules = self.kit.meter, self.rules
        expanded, generated = rules.expanded, rules.generated
        try:
            found = self.kit.run(self.parts, budget)
        except (TypeError, ValueError, ArithmeticError, NeedsInterpreter) as error:
            if raised_by_engine(error):
                self._explain()
            raise
        meter.expanded += rules.expanded - expanded
        meter.generated += rules.generated - generated
        if (stored := self.stored()) > meter.stored:
            meter.stored = stored
        return found

    def _explain(self) -> None:
        """If the puzzle made a mistake at the current state, raise that in place of its symptom."""
        state, backward = self.kit.unpack(self.rules.current), self.backward
        moves = self.kit.problem.moves(backward=backward)
        try:
            diagnose(state, moves, self.kit.heuristic, backward=backward)
        except (TypeError, ValueError) as mistake:
            raise mistake from None

    def _closes_cycle(self, node: Node) -> bool:
        state, _, link = node
        return self.rules.avoid_cycles and bool(self.trail.add(state, link) == link)

    def _next_live_node(self) -> Node | None:
        self.kit.make_room(self.parts, 1)
        node: Node | None = self.frontier.pop()
        while node is not None and (self.is_stale(node) or self._closes_cycle(node)):
            node = self.frontier.pop()
        return node
