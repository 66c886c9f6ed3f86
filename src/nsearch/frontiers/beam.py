"""The frontier of beam search."""

from collections.abc import Iterator
from itertools import chain

from attrs import Factory, define

from nsearch.frontiers.batching import Batching
from nsearch.frontiers.queues import Fifo, Heap
from nsearch.protocols import Node


@define
class Beam:
    """Goes layer by layer, and keeps only the `width` best nodes of each.

    Args:
        width: How many nodes of a layer to keep.

    >>> frontier = Beam(2)
    >>> for state, priority in ("a", 2), ("b", 3), ("c", 1):
    ...     frontier.push(priority, (state, 0, None))
    >>> [state for state, _, _ in iter(frontier.pop, None)]
    ['c', 'a']
    """

    width: int
    layer: Fifo = Factory(Fifo)
    candidates: Heap | Batching = Factory(Heap)
    dropped: int = 0

    def push(self, priority: float, node: Node) -> None:
        self.candidates.push(priority, node)

    def pop(self) -> Node | None:
        if len(self.layer) == 0:
            while len(self.layer) < self.width:
                node = self.candidates.pop()
                if node is None:
                    break
                self.layer.push(0, node)
            self.dropped += len(self.candidates)
            self.candidates.clear()
        return self.layer.pop()

    def __len__(self) -> int:
        return len(self.layer) + len(self.candidates)

    def __iter__(self) -> Iterator[Node]:
        return chain(self.layer, self.candidates)
