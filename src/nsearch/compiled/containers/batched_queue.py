"""Breadth-first search's queue and parents as one part, which meets them in batches.

Whether a child is new is a branch that no processor can predict, and it waits for memory. So the
loop queues every child, and this queue drops the known ones a batch at a time, in tight
passes. The nodes that stay, and their order, are the same.
"""

from typing import Any

from attrs import define, frozen

from nsearch.compiled.containers.columns import Column
from nsearch.compiled.containers.vectors import Queue
from nsearch.engine.search_tree import ROOT, NoTree, SearchTree
from nsearch.protocols import Node

BATCH = 64


@define
class BatchedQueue:
    queue: Queue
    table: Any
    nodes: Column
    states: Column  # Apart from the nodes too, so that vector instructions can read them.
    keys: Column  # Where the table will look for each.
    tree: NoTree
    size: int = 0
    depth: int = 0  # Of the children that come now,
    parent: int = ROOT  # and the link to their parent.

    @classmethod
    def of(cls, queue: Queue, table: Any, tree: NoTree) -> "BatchedQueue":
        node = queue.waiting().dtype
        nodes, states, keys = (Column.zeros(BATCH, item) for item in (node, node[0], "i8"))
        return cls(queue, table, nodes, states, keys, tree)

    def append(self, state: Any) -> None:
        self.nodes[self.size], self.states[self.size] = (state, self.depth, self.parent), state
        self.size += 1
        if self.size == BATCH:
            self.flush()

    def __bool__(self) -> bool:
        if not self.queue:
            self.flush()
        return bool(self.queue)

    def __len__(self) -> int:
        self.flush()
        return len(self.queue)

    def popleft(self) -> Any:
        state, depth, parent = self.queue.popleft()
        self.depth, self.parent = depth + 1, self.tree.add(state, parent)
        return state

    def flush(self) -> None:
        table, nodes, states, keys = self.table, self.nodes, self.states, self.keys
        for place in range(self.size):
            keys[place] = table.key_of(states[place])
        for key in keys[: self.size]:
            table.fetch(key)
        for place in range(self.size):
            state, g, _ = node = nodes[place]
            self.queue.items.append_if(table.admit(state, g, keys[place]), node)
        self.size = 0


@frozen
class NoParents:
    """What the loop is given for parents, so that it queues every child."""

    def __contains__(self, state: Any) -> bool:
        return False

    def __setitem__(self, state: Any, parent: Any) -> None:
        pass


@define
class PoppedNodes(SearchTree):
    """The tree of a batched queue. The loop's own node has no link, but is always the last here."""

    def route(self, node: Node) -> list[Any]:
        last = len(self.states) - 1
        if last >= 0 and node[0] == self.states[last]:
            node = node[0], node[1], self.parents[last]
        return super().route(node)


def flush(queue: BatchedQueue) -> None:
    """Called after each slice, so that Python sees the queue and the table up to date."""
    queue.flush()
