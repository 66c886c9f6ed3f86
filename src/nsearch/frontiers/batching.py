"""A frontier for heuristics that estimate many states in one call."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from math import inf
from typing import Any

from attrs import Factory, define

from nsearch.frontiers.queues import Heap
from nsearch.protocols import Node


@define
class Batching:
    """Holds nodes back until there are enough to estimate together, and then queues them.

    Meanwhile nodes leave the heap that a waiting one should have preceded. A goal never does, so
    A* stays optimal.
    """

    priorities: Callable[[Sequence[Node]], Sequence[float]]
    size: int
    is_goal: Callable[[Any], bool]
    heap: Heap = Factory(Heap)
    waiting: list[Node] = Factory(list)
    best: Node | None = None  # The last node to leave while none was waiting.

    def push(self, priority: float, node: Node) -> None:
        self.waiting.append(node)

    def pop(self) -> Node | None:
        if len(self.waiting) >= self.size or not self.heap:
            self._estimate_waiting()
        node = self.heap.pop()
        if self.waiting and node is not None and self.is_goal(node[0]):
            self.waiting.append(node)
            self._estimate_waiting()
            node = self.heap.pop()
        if not self.waiting:
            self.best = node
        return node

    def clear(self) -> None:
        self.heap.clear()
        self.waiting.clear()

    def _estimate_waiting(self) -> None:
        if self.waiting:
            for priority, node in zip(self.priorities(self.waiting), self.waiting, strict=True):
                if priority < inf:
                    self.heap.push(priority, node)
            self.waiting.clear()

    def __len__(self) -> int:
        return len(self.heap) + len(self.waiting)

    def __iter__(self) -> Iterator[Node]:
        return chain(self.heap, self.waiting)
