"""The frontier of depth-first search."""

from collections.abc import Iterator
from math import inf

from attrs import Factory, define

from nsearch.inlining import inlinable
from nsearch.protocols import Node


@define
class Deepening:
    """A stack that turns away nodes above a bound, and notes the lowest that it turned away.

    A node's children come out in the order they were pushed, or best first if `ordered`.
    """

    ordered: bool = False
    stack: list[Node] = Factory(list)
    children: list[Node] = Factory(list)
    priorities: list[float] = Factory(list)  # Of the children, if they are ordered.
    bound: float = inf
    next_bound: float = inf

    @inlinable
    def push(self, priority: float, node: Node) -> None:
        if priority > self.bound:
            if priority < self.next_bound:
                self.next_bound = priority
        else:
            self.children.append(node)
            if self.ordered:
                self.sort_newest(priority)

    def sort_newest(self, priority: float) -> None:
        children, priorities = self.children, self.priorities
        place = len(children) - 1
        if place == 0:
            priorities.clear()
        priorities.append(priority)
        while place > 0 and priorities[place - 1] > priority:
            children[place - 1], children[place] = children[place], children[place - 1]
            priorities[place - 1], priorities[place] = priority, priorities[place - 1]
            place -= 1

    @inlinable
    def pop(self) -> Node | None:
        while self.children:
            self.stack.append(self.children.pop())
        return self.stack.pop() if self.stack else None

    def restart(self, bound: float) -> None:
        self.stack.clear()
        self.children.clear()
        self.bound, self.next_bound = bound, inf

    def __len__(self) -> int:
        return len(self.stack) + len(self.children)

    def __iter__(self) -> Iterator[Node]:
        yield from self.children
        yield from reversed(self.stack)
