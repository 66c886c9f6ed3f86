"""Breadth-first search's queue and visited set as one frontier, which meets them in batches.

Whether a child is new is a branch that no processor can predict, and it waits for memory. So the
loop queues every child, and the sieve drops the known ones a batch at a time, without branching.
The nodes that stay, and their order, are the same.
"""

from typing import Any

from attrs import define

from nsearch.compiled.columns import Column, tuple_of
from nsearch.compiled.containers import Queue
from nsearch.protocols import Node

BATCH = 64


@define
class Sieve:
    queue: Queue
    table: Any
    batch: Column  # Of `(node, where the table will look for its state)`.
    size: int = 0

    @classmethod
    def of(cls, queue: Queue, table: Any) -> "Sieve":
        return cls(queue, table, Column.zeros(BATCH, tuple_of(queue.waiting().dtype, "i8")))

    def push(self, priority: float, node: Node) -> None:
        state, _, _ = node
        self.batch[self.size] = (node, self.table.expect(state))
        self.size += 1
        if self.size == BATCH:
            self.sift()

    def pop(self) -> Node | None:
        if not self.queue:
            self.sift()
        return self.queue.popleft() if self.queue else None

    def sift(self) -> None:
        for node, home in self.batch[: self.size]:
            state, g, _ = node
            self.queue.items.append_if(self.table.admit(state, g, home), node)
        self.size = 0


def sift(sieve: Sieve) -> None:
    """Called after each slice, so that Python sees the queue and the table up to date."""
    sieve.sift()
