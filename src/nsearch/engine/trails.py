"""Ways to recover the route to a node. Each search uses the smallest that will do."""

from collections.abc import Callable, Collection
from typing import Any

from attrs import define

from nsearch.protocols import Node, Successors

ROOT = 0  # The parent of a start.


@define
class NoTrail:
    """Keeps nothing, where `retrace` can find the route from the visited set."""

    def add(self, node: Node) -> Any:
        return ROOT

    def holds(self, state: Any) -> bool:
        return False

    def route(self, node: Node) -> list[Any] | None:
        """Return the states from a start to the node, if they were kept."""
        return None

    def clear(self) -> None:
        pass


@define
class Links(NoTrail):
    """Each node points to its parent node, so Python frees the branches that die out."""

    def add(self, node: Node) -> Any:
        return node

    def route(self, node: Node) -> list[Any]:
        states = [node[0]]
        while node[2] is not ROOT:
            node = node[2]
            states.append(node[0])
        return states[::-1]


@define
class Log(NoTrail):
    """Lists the expanded nodes, for compiled code. A link is a place in the list, from 1."""

    nodes: list[Node]

    def add(self, node: Node) -> Any:
        self.nodes.append(node)
        return len(self.nodes)

    def route(self, node: Node) -> list[Any]:
        states = [node[0]]
        while node[2] != ROOT:
            node = self.nodes[node[2] - 1]
            states.append(node[0])
        return states[::-1]


@define
class CurrentPath(NoTrail):
    """Holds only the route being explored, for depth-first search. A link is a depth."""

    states: dict[Any, float]

    def add(self, node: Node) -> Any:
        state, g, depth = node
        while len(self.states) > depth:
            self.states.popitem()
        self.states[state] = g
        return depth + 1

    def holds(self, state: Any) -> bool:
        return state in self.states

    def route(self, node: Node) -> list[Any]:
        return [*list(self.states)[: node[2]], node[0]]

    def clear(self) -> None:
        self.states.clear()


def retrace(
    end: Any, roots: Collection[Any], cost_of: Callable[[Any], Any], predecessors: Successors
) -> list[Any]:
    """Return a route from a root to `end` that costs no more than `cost_of(end)`."""
    leads_to = {end: end}
    pending = [end]
    while pending:
        state = pending.pop()
        if state in roots:
            route = [state]
            while route[-1] != end:
                route.append(leads_to[route[-1]])
            return route
        g = cost_of(state)
        for _, earlier, cost in predecessors(state):
            if earlier not in leads_to:
                earlier_g = cost_of(earlier)
                if earlier_g is not None and earlier_g + cost <= g:
                    leads_to[earlier] = state
                    pending.append(earlier)
    raise ValueError(f"the predecessors do not mirror the successors on the way to {end!r}")
