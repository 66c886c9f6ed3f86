"""The queue and the parents of a breadth-first search, as the rest of the engine reads them."""

from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from attrs import Factory, define

from nsearch.engine.search_tree import NO_PARENT, ROOT, NoTree
from nsearch.protocols import Node, Visited


class BreadthFirstParts(NamedTuple):
    queue: Any  # These two are the loop's,
    parents: Any
    frontier: Any  # and these show them as nodes, depths and routes.
    visited: Any
    tree: NoTree


@define
class Parents(NoTree):
    """The parent of each state reached. Following them gives a route, and so a depth."""

    of: dict[Any, Any] = Factory(dict)

    def route(self, node: Node) -> list[Any]:
        states = [node[0]]
        while (parent := self.of[states[-1]]) is not NO_PARENT:
            states.append(parent)
        return states[::-1]

    def get(self, state: Any) -> int | None:
        return len(self.route((state, 0, ROOT))) - 1 if state in self.of else None

    def __len__(self) -> int:
        return len(self.of)


@define
class InVisitedSet:
    """Stands for the parents, where the caller has chosen a visited set to tell what is new."""

    depths: Visited
    parents: dict[Any, Any] | None

    def __contains__(self, state: Any) -> bool:
        return self.depths.get(state) is not None

    def __setitem__(self, state: Any, parent: Any) -> None:
        self.depths[state] = 0 if parent is NO_PARENT else (self.depths.get(parent) or 0) + 1
        if self.parents is not None:
            self.parents[state] = parent


@define
class QueuedNodes:
    states: deque[Any]
    depths: Visited | Parents

    def __iter__(self) -> Iterator[Node]:
        return ((state, self.depths.get(state) or 0, ROOT) for state in self.states)

    def __len__(self) -> int:
        return len(self.states)
