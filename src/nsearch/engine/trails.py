"""Ways to recover the route to a node. Each search uses the smallest that will do."""

from array import array
from collections.abc import Callable, Collection, MutableSequence
from typing import Any

from attrs import Factory, define

from nsearch.engine.scalars import plain
from nsearch.inlining import inlinable
from nsearch.protocols import Node, Successors

ROOT = 0  # The parent of a start.


@define
class NoTrail:
    """Keeps nothing, where `retrace` can find the route from the visited set."""

    @inlinable
    def add(self, state: Any, link: Any) -> Any:
        return ROOT

    @inlinable
    def entry(self, g: float, parent: Any) -> Any:
        return g

    @inlinable
    def is_new(self, child: Any, visited: Any) -> bool:
        return visited.get(child) is None

    def steps_back(self, child: Any) -> Any:
        return False

    def current_route(self) -> Collection[Any]:
        """Return the states on the way to the node added last, if only those are kept."""
        return ()

    def route(self, node: Node) -> list[Any] | None:
        """Return the states from a start to the node, if they were kept."""
        return None


@define
class Parents(NoTrail):
    """Has the visited dict keep parents in place of costs, where no state is ever reopened."""

    parents: dict[Any, Any]
    roots: Collection[Any]

    @inlinable
    def add(self, state: Any, link: Any) -> Any:
        return state

    @inlinable
    def entry(self, g: float, parent: Any) -> Any:
        return parent

    @inlinable
    def is_new(self, child: Any, visited: Any) -> bool:
        return child not in visited

    def route(self, node: Node) -> list[Any]:
        states = [node[0]]
        while states[-1] not in self.roots:
            states.append(self.parents[states[-1]])
        return states[::-1]


@define
class Log(NoTrail):
    """Lists the expanded states, and the link to the parent of each. A link is a place, from 1."""

    states: list[Any] = Factory(list)
    parents: MutableSequence[int] = Factory(lambda: array("I"))

    @inlinable
    def add(self, state: Any, link: Any) -> Any:
        self.states.append(state)
        self.parents.append(link)
        return len(self.states)

    def route(self, node: Node) -> list[Any]:
        states, link = [node[0]], node[2]
        while link != ROOT:
            states.append(self.states[link - 1])
            link = self.parents[link - 1]
        return states[::-1]


@define
class CurrentPath(NoTrail):
    """Holds only the route being explored, for depth-first search. A link is a depth.

    Hashing every child would cost a tenth of the search. So a step straight back is caught by
    comparing, and a longer cycle when its node is added.
    """

    parents: dict[Any, Any]  # Of each state on the route, in order. For the first, any start.
    tip: Any  # The last state on the route,
    parent_of_tip: Any  # and the one before it.

    @inlinable
    def add(self, state: Any, depth: Any) -> Any:
        parents, parent = self.parents, self.tip
        while len(parents) > depth:
            _, parent = parents.popitem()
        parents.setdefault(state, parent)
        self.parent_of_tip = parent
        length = len(parents)  # Still `depth`, if the state was there already.
        self.tip = state if length > depth else parent
        return length

    @inlinable
    def steps_back(self, child: Any) -> Any:
        return child == self.parent_of_tip

    def current_route(self) -> Collection[Any]:
        return self.parents

    def route(self, node: Node) -> list[Any]:
        return [*list(self.parents)[: node[2]], node[0]]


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
                if earlier_g is not None and earlier_g + plain(cost) <= g:
                    leads_to[earlier] = state
                    pending.append(earlier)
    raise ValueError(f"the predecessors do not mirror the successors on the way to {end!r}")
