"""The frontiers that keep every node they are given."""

from collections import deque
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import chain

from attrs import Factory, define

from nsearch.protocols import Node


@define
class Heap:
    """Lowest priority first. Ties go to the deeper node, then to the newer, never to the state.

    >>> frontier = Heap()
    >>> for state, priority in ("a", 2), ("b", 3), ("c", 1):
    ...     frontier.push(priority, (state, 0, None))
    >>> [state for state, _, _ in iter(frontier.pop, None)]
    ['c', 'a', 'b']
    """

    entries: list[tuple[float, float, int, Node]] = Factory(list)
    age: int = 0

    def push(self, priority: float, node: Node) -> None:
        self.age = age = self.age - 1
        heappush(self.entries, (priority, -node[1], age, node))

    def pop(self) -> Node | None:
        return heappop(self.entries)[3] if self.entries else None

    def clear(self) -> None:
        self.entries.clear()

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Node]:
        return (entry[3] for entry in sorted(self.entries))


@define
class Buckets:
    """The order of `Heap`, with one stack for each priority and depth.

    It is smaller and faster where costs are small integers, so that many nodes share a bucket.

    >>> frontier = Buckets()
    >>> for state, priority in ("a", 2), ("b", 3), ("c", 1):
    ...     frontier.push(priority, (state, 0, None))
    >>> [state for state, _, _ in iter(frontier.pop, None)]
    ['c', 'a', 'b']
    """

    stacks: dict[tuple[float, float], list[Node]] = Factory(dict)
    labels: list[tuple[float, float]] = Factory(list)

    def push(self, priority: float, node: Node) -> None:
        label = priority, -node[1]
        stack = self.stacks.get(label)
        if stack is None:
            self.stacks[label] = [node]
            heappush(self.labels, label)
        else:
            stack.append(node)

    def pop(self) -> Node | None:
        if not self.labels:
            return None
        stack = self.stacks[self.labels[0]]
        if len(stack) == 1:
            del self.stacks[heappop(self.labels)]
        return stack.pop()

    def __len__(self) -> int:
        return sum(map(len, self.stacks.values()))

    def __iter__(self) -> Iterator[Node]:
        return chain.from_iterable(reversed(self.stacks[label]) for label in sorted(self.labels))


@define
class Fifo:
    """First in, first out, whatever the priority.

    >>> frontier = Fifo()
    >>> for state, priority in ("a", 2), ("b", 3), ("c", 1):
    ...     frontier.push(priority, (state, 0, None))
    >>> [state for state, _, _ in iter(frontier.pop, None)]
    ['a', 'b', 'c']
    """

    nodes: deque[Node] = Factory(deque)

    def push(self, priority: float, node: Node) -> None:
        self.nodes.append(node)

    def pop(self) -> Node | None:
        return self.nodes.popleft() if self.nodes else None

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes)
