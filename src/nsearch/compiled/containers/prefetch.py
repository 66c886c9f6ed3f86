"""Wrappers that ask for a table's memory early. A large search spends its time waiting for it."""

from typing import Any

from attrs import frozen

from nsearch.compiled.containers.hash_tables import IndexedTable, PackedChain, ProbedTable


@frozen
class Prefetching:
    """A `Space` that warns a table of all of a node's children, so that they wait together."""

    space: Any
    table: Any

    def successors(self, state: Any) -> Any:
        children = self.space.successors(state)
        for _, child, _ in children:
            self.table.fetch(self.table.key_of(child))
        return children

    def is_goal(self, state: Any) -> Any:
        return self.space.is_goal(state)

    def estimate(self, state: Any) -> Any:
        return self.space.estimate(state)


@frozen
class EarlyPrefetching(Prefetching):
    """Warns a step earlier, of the children of each child that A* is about to expand."""

    twin: Prefetching

    def successors(self, state: Any) -> Any:
        h, children = self.space.estimate(state), self.space.successors(state)
        for _, child, _ in children:
            if self.space.estimate(child) < h:
                self.twin.successors(child)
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
            upcoming = self.frontier.upcoming(state)
            self.space.table.fetch(self.space.table.key_of(upcoming))
            self.space.successors(upcoming)
        return node


def with_prefetching(parts: tuple[Any, ...]) -> tuple[Any, ...]:
    """Wrap the loop's parts. Looking ahead lists successors twice, so a space must ask for it.

    It may have a `scout()` whose successors are cheap and never raise, and a `twin()` if its
    estimates are cheap as well.
    """
    space, frontier, visited, *others = parts
    if not isinstance(visited, ProbedTable | IndexedTable | PackedChain):
        return parts
    warning = Prefetching(space, visited)
    can_look_ahead = hasattr(frontier, "upcoming") and hasattr(space, "scout")
    if can_look_ahead and isinstance(visited, ProbedTable):  # Wider states do not repay it.
        frontier = Foresight(frontier, Prefetching(space.scout(), visited))
        if twin := hasattr(space, "twin") and space.twin():
            warning = EarlyPrefetching(space, visited, Prefetching(twin, visited))
    return warning, frontier, visited, *others
