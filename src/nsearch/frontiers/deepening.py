"""The frontier of depth-first search."""

from collections.abc import Iterator
from math import inf

from attrs import Factory, define

from nsearch.protocols import Node


@define
class Deepening:
    """A stack that turns away nodes above a bound, and notes the lowest that it turned away.

    A node's children come out in the order they were pushed, or best first if `ordered`.
    """

    ordered: bool = False
    stack: list[Node] = Factory(list)
    children: list[tuple[float, Node]] = Factory(list)
    bound: float = inf
    next_bound: float = inf

    def push(self, priority: float, node: Node) -> None:
        if priority > self.bound:
            if priority < self.next_bound:
                self.next_bound = priority
            return
        children = self.children
        children.append((priority, node))
        if self.ordered:
            place = len(children) - 1
            while place > 0 and children[place - 1][0] > priority:
                children[place] = children[place - 1]
                place -= 1
            children[place] = (priority, node)

    def pop(self) -> Node | None:
        while self.children:
            self.stack.append(self.children.pop()[1])
        return self.stack.pop() if self.stack else None

    def restart(self, bound: float) -> None:
        self.stack.clear()
        self.children.clear()
        self.bound, self.next_bound = bound, inf

    def __len__(self) -> int:
        return len(self.stack) + len(self.children)

    def __iter__(self) -> Iterator[Node]:
        yield from (node for _, node in self.children)
        yield from reversed(self.stack)
