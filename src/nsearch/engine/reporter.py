"""Tells an observer what a loop does, by standing between the loop and its space."""

from collections.abc import Iterator, Mapping
from math import inf
from types import MappingProxyType
from typing import Any, Protocol

from attrs import Factory, define

from nsearch.engine.loops.base import Space
from nsearch.engine.numbers import plain
from nsearch.engine.observers import Kind, Observer, Step
from nsearch.engine.priorities import Order
from nsearch.protocols import Node


class Observed(Protocol):
    """What a reporter reads of a `Traversal`."""

    roots: tuple[Any, ...]
    order: Order
    backward: bool
    counts_moves: bool

    def estimate(self, state: Any) -> float: ...
    def cost_of(self, state: Any) -> float | None: ...
    def last_expanded(self) -> tuple[Any, float]: ...
    def is_on_path(self, state: Any) -> bool: ...
    def open_nodes(self) -> Iterator[Node]: ...


@define
class Reporter:
    search: Observed
    space: Space
    observer: Observer
    closed: dict[Any, float] = Factory(dict)

    def successors(self, state: Any) -> Iterator[tuple[Any, Any, float]]:
        search = self.search
        _, g = search.last_expanded()
        self.closed[state] = g
        self.report("expanded", state, g)
        for move, child, cost in self.space.successors(state):
            before = search.cost_of(child)
            yield move, child, cost  # The loop deals with the child, and then this goes on.
            if cost == inf:
                continue
            kind: Kind = "already-closed" if child in self.closed else "already-open"
            if not search.is_on_path(child) and (before is None or search.cost_of(child) != before):
                kind = "generated" if before is None else "cheaper-route"
                self.closed.pop(child, None)
            step = 1 if search.counts_moves else plain(cost)
            self.report(kind, child, g + step, parent=state, move=move)

    def estimate(self, state: Any) -> float:
        return self.space.estimate(state)

    def report(self, kind: Kind, state: Any, g: float, **edge: Any) -> None:
        h = self.search.estimate(state)
        f = self.search.order.priority(g, h)
        self.observer(Step(kind, state, g, h, f, **edge, backward=self.search.backward, lists=self))

    def report_bound(self, bound: float) -> None:
        self.closed.clear()
        root = self.search.roots[0]
        self.observer(Step("new-bound", root, 0, self.search.estimate(root), bound, lists=self))

    def open_states(self) -> Mapping[Any, float]:
        states: dict[Any, float] = {}
        for state, g, _ in self.search.open_nodes():
            states.setdefault(state, g)
        return states

    def closed_states(self) -> Mapping[Any, float]:
        return MappingProxyType(self.closed)
