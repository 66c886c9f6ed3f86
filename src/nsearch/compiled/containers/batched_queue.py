"""Breadth-first search's queue and visited set as one part, which meets them in batches.

Whether a child is new is a branch that no processor can predict, and it waits for memory. So the
loop queues every child, and this queue drops the known ones a batch at a time, in tight
passes. The nodes that stay, and their order, are the same.
"""

from typing import Any

from attrs import define, frozen

from nsearch.compiled.containers.columns import Column
from nsearch.compiled.containers.vectors import Queue
from nsearch.protocols import Node

BATCH = 64


@define
class BatchedQueue:
    queue: Queue
    table: Any
    nodes: Column
    states: Column  # Apart from the nodes too, so that vector instructions can read them.
    keys: Column  # Where the table will look for each.
    size: int = 0

    @classmethod
    def of(cls, queue: Queue, table: Any) -> "BatchedQueue":
        node = queue.waiting().dtype
        nodes, states, keys = (Column.zeros(BATCH, item) for item in (node, node[0], "i8"))
        return cls(queue, table, nodes, states, keys)

    def append(self, node: Node) -> None:
        state, _, _ = node
        self.nodes[self.size], self.states[self.size] = node, state
        self.size += 1
        if self.size == BATCH:
            self.flush()

    def __bool__(self) -> bool:
        if not self.queue:
            self.flush()
        return bool(self.queue)

    def popleft(self) -> Any:
        return self.queue.popleft()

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
class NothingReached:
    """The visited set that the loop is given in its place."""

    def get(self, state: Any) -> None:
        return None

    def __setitem__(self, state: Any, cost: float) -> None:
        pass


def flush(queue: BatchedQueue) -> None:
    """Called after each slice, so that Python sees the queue and the table up to date."""
    queue.flush()
