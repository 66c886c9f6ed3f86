"""Keeps the guarantee honest around a frontier that nsearch knows nothing about."""

from collections.abc import Iterator
from math import inf

from attrs import Factory, define

from nsearch.protocols import Frontier, Node


@define
class Audited:
    """Passes nodes through a user's frontier, and lists those that have not come out."""

    frontier: Frontier
    waiting: dict[int, tuple[float, Node]] = Factory(dict)

    def push(self, priority: float, node: Node) -> None:
        self.waiting[id(node)] = priority, node
        self.frontier.push(priority, node)

    def pop(self) -> Node | None:
        if len(self.frontier) == 0:
            return None
        node = self.frontier.pop()
        if node is None and len(self.frontier):
            raise TypeError("a frontier that is not empty must return a node from `pop`, not None")
        if node is not None and self.waiting.pop(id(node), None) is None:
            raise TypeError(f"a frontier must pop the very nodes it was given, not {node!r}")
        return node

    @property
    def dropped(self) -> int:
        return len(self.waiting) - len(self.frontier)

    def lowest_priority(self) -> float:
        return min((priority for priority, _ in self.waiting.values()), default=inf)

    def __len__(self) -> int:
        return len(self.frontier)

    def __iter__(self) -> Iterator[Node]:
        return (node for _, node in self.waiting.values())
