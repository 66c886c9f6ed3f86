"""Wrappers that ask for a table's memory early. A large search spends its time waiting for it."""

from typing import Any, Protocol

from attrs import frozen

from nsearch.compiled.containers.direct_table import DirectTable
from nsearch.compiled.containers.hash_tables import IndexedTable, PackedChain, ProbedTable
from nsearch.compiled.containers.heaps import PackedBuckets, PackedHeap
from nsearch.engine.abilities import offers
from nsearch.engine.loops.base import Loop, Space
from nsearch.engine.loops.best_first import BestFirstLoop
from nsearch.protocols import Node, Visited


class CheapSuccessors(Protocol):
    """A space whose successors are worth listing twice."""

    def preview(self) -> Space:
        """Return a space with the same successors, which never raises."""


class CheapEstimates(Protocol):
    """A space whose estimates may be worth making twice as well."""

    def copy_if_cheap(self) -> Space | None:
        """Return a copy that lists children in a buffer of its own."""


@frozen
class Prefetching:
    """A `Space` that warns a table of all of a node's children, so that they wait together."""

    space: Space
    table: Any

    def successors(self, state: Any) -> Any:
        children = self.space.successors(state)
        for _, child, _ in children:
            self.table.fetch(self.table.key_of(child))
        return children

    def estimate(self, state: Any) -> float:
        return self.space.estimate(state)


@frozen
class EarlyPrefetching(Prefetching):
    """Warns a step earlier, of the children of each child that A* is about to expand."""

    grandchildren: Prefetching

    def successors(self, state: Any) -> Any:
        h, children = self.space.estimate(state), self.space.successors(state)
        for _, child, _ in children:
            if self.space.estimate(child) < h:
                self.grandchildren.successors(child)
        return children


@frozen
class PrefetchingFrontier:
    """A frontier that has the same done for a node that will be expanded soon."""

    frontier: PackedHeap | PackedBuckets
    space: Prefetching

    def push(self, priority: float, node: Node) -> None:
        self.frontier.push(priority, node)

    def pop(self) -> Node | None:
        node = self.frontier.pop()
        if node is not None:
            state, _, _ = node
            upcoming = self.frontier.upcoming(state)
            self.space.table.fetch(self.space.table.key_of(upcoming))
            self.space.successors(upcoming)
        return node

    def __len__(self) -> int:
        return len(self.frontier)


def add_prefetching(loop: Loop, table: Visited | None) -> None:
    if not isinstance(table, ProbedTable | DirectTable | IndexedTable | PackedChain):
        return
    space: object = (plain := loop.space)
    loop.space = Prefetching(plain, table)
    if (
        isinstance(loop, BestFirstLoop)
        and isinstance(loop.frontier, PackedHeap | PackedBuckets)
        and isinstance(table, ProbedTable | DirectTable)  # Wider states do not repay it.
        and offers(space, CheapSuccessors)
    ):
        loop.frontier = PrefetchingFrontier(loop.frontier, Prefetching(space.preview(), table))
        if offers(space, CheapEstimates) and (copy := space.copy_if_cheap()) is not None:
            loop.space = EarlyPrefetching(plain, table, Prefetching(copy, table))
