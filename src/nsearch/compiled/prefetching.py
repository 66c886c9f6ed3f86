"""Wrappers that ask for a table's memory early. A large search spends its time waiting for it."""

from typing import Any

from attrs import frozen

from nsearch.compiled.heaps import PackedBuckets
from nsearch.compiled.tables import PackedChain, ProbedTable


@frozen
class Prefetching:
    """A `Space` that warns a table of all of a node's children, so that they wait together."""

    space: Any
    table: Any

    def successors(self, state: Any) -> Any:
        children = self.space.successors(state)
        for _, child, _ in children:
            self.table.expect(child)
        return children

    def is_goal(self, state: Any) -> Any:
        return self.space.is_goal(state)

    def estimate(self, state: Any) -> Any:
        return self.space.estimate(state)


@frozen
class Scouting(Prefetching):
    """Warns a step earlier, of the children of each child that A* is about to expand."""

    scout: Prefetching

    def successors(self, state: Any) -> Any:
        h, children = self.space.estimate(state), self.space.successors(state)
        for _, child, _ in children:
            if self.space.estimate(child) < h:
                self.scout.successors(child)
        return children


@frozen
class Foresight:
    """A frontier that has the same done for a node that will be expanded soon."""

    frontier: Any
    space: Prefetching

    def push(self, priority: float, node: Any) -> None:
        self.frontier.push(priority, node)

    def pop(self) -> Any:
        node = self.frontier.pop()
        if node is not None:
            state, _, _ = node
            self.foresee(state)
        return node

    def foresee(self, popped: Any) -> None:
        state = self.frontier.upcoming(popped)
        self.space.table.expect(state)
        self.space.successors(state)


def with_prefetching(parts: tuple[Any, ...]) -> tuple[Any, ...]:
    """Wrap the loop's parts. Foresight lists successors twice, which only boards repay."""
    space, frontier, visited, *others = parts
    if not isinstance(visited, ProbedTable | PackedChain):
        return parts
    warning = Prefetching(space, visited)
    if isinstance(frontier, PackedBuckets):
        frontier = Foresight(frontier, warning)
        if scout := hasattr(space, "scout") and space.scout():
            warning = Scouting(space, visited, Prefetching(scout, visited))
    return warning, frontier, visited, *others
