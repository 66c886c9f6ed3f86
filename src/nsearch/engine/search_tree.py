"""Ways to recover the route to a node. Each search uses the smallest that will do."""

from array import array
from collections.abc import Callable, Collection, MutableSequence
from typing import Any

from attrs import Factory, define

from nsearch.engine.numbers import plain
from nsearch.protocols import Node, Successors

ROOT = 0  # The link of a start,
NO_PARENT = object()  # and its parent, where those are states.


@define
class NoTree:
    """Keeps nothing, where `retrace` can find the route from the costs in the visited set."""

    def add(self, state: Any, parent: int) -> int:
        """Note an expansion, and return the link to it that its children keep."""
        return ROOT

    def route(self, node: Node) -> list[Any] | None:
        """Return the states from a start to the node, if they were kept."""
        return None


@define
class SearchTree(NoTree):
    """Lists the expanded states, and the parent of each. A link is a place in the list, from 1."""

    states: list[Any] = Factory(list)
    parents: MutableSequence[int] = Factory(lambda: array("I"))

    def add(self, state: Any, parent: int) -> int:
        self.states.append(state)
        self.parents.append(parent)
        return len(self.states)

    def route(self, node: Node) -> list[Any]:
        states, link = [node[0]], node[2]
        while link != ROOT:
            states.append(self.states[link - 1])
            link = self.parents[link - 1]
        return states[::-1]


@define
class CurrentPath(NoTree):
    """Holds only the route being explored, for depth-first search. A link is a depth.

    Hashing every child would cost a tenth of the search. So a step straight back is caught by
    comparing with `previous`, and a longer cycle when its node's turn comes.
    """

    parents: dict[Any, Any]  # Of each state on the route, in order. The first is its own.
    last: Any  # The last state on the route,
    previous: Any  # and the one before it.

    def extend(self, state: Any, depth: int) -> bool:
        """Go back to a depth and add a state there, unless it is on the route already."""
        parents, parent = self.parents, self.last
        while len(parents) > depth:
            _, parent = parents.popitem()
        parent = parent if depth else state
        parents.setdefault(state, parent)
        is_new = len(parents) > depth
        self.previous, self.last = parent, state if is_new else parent
        return is_new

    def route(self, node: Node) -> list[Any]:
        return [*list(self.parents)[: node[2]], node[0]]

    def __len__(self) -> int:
        return len(self.parents)


def retrace(
    end: Any, roots: Collection[Any], cost_of: Callable[[Any], Any], predecessors: Successors
) -> list[Any] | None:
    """Return a route from a root to `end` that costs no more than `cost_of(end)`.

    There is one, unless the predecessors do not mirror the successors.
    """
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
                if earlier_g is not None and earlier_g + plain(cost) <= g:
                    leads_to[earlier] = state
                    pending.append(earlier)
    return None
