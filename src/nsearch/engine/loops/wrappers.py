"""Parts that wrap other parts, so that a loop needs no switch for what they add."""

from math import inf, nan
from typing import Any

from attrs import define, frozen

from nsearch.engine.diagnosis import bad_cost
from nsearch.engine.loops.base import Space
from nsearch.protocols import Frontier, Node, Visited


@define
class CountingMoves:
    """A space in which every move costs 1. It notes the cheapest that any really cost."""

    space: Space
    children: list[tuple[Any, Any, float]]
    cheapest_move: float = inf

    def successors(self, state: Any) -> Any:
        self.children.clear()
        for move, child, cost in self.space.successors(state):
            if not cost >= 0:
                bad_cost(state, move, cost)
            if cost < inf:
                self.cheapest_move = min(self.cheapest_move, cost)
                self.children.append((move, child, 1))
        return self.children[0 : len(self.children)]

    def estimate(self, state: Any) -> float:
        return 0


@frozen
class NoReopening:
    """A visited set for which the first route to a state is the only one."""

    costs: Visited

    def get(self, state: Any) -> float | None:
        """NaN is neither above nor below any cost, so no later route replaces the first."""
        return None if self.costs.get(state) is None else nan

    def __setitem__(self, state: Any, cost: float) -> None:
        if cost < inf:  # Else it would shut out a real way in.
            self.costs[state] = cost

    def __len__(self) -> int:
        return len(self.costs)

    def clear(self) -> None:
        self.costs.clear()


@frozen
class Transpositions:
    """A stack that drops each node whose state is reached at least as cheaply by another."""

    stack: Frontier
    costs: Visited

    def push(self, priority: float, node: Node) -> None:
        state, g, _ = node
        known = self.costs.get(state)
        if known is None or g < known:
            self.costs[state] = g
            self.stack.push(priority, node)

    def pop(self) -> Node | None:
        while True:
            node = self.stack.pop()
            if node is None:
                return None
            state, g, _ = node
            known = self.costs.get(state)
            if known is None or g <= known:
                return node

    def __len__(self) -> int:
        return len(self.stack)
