"""The frontier of depth-first search."""

from collections.abc import Iterator

from attrs import Factory, define

from nsearch.protocols import Node


@define
class Deepening:
    """The stack of a depth-first search. As `frontier=`, it makes a search deepen.

    A node's children come out in the order they were pushed, or best first if `ordered`.

    >>> frontier = Deepening(ordered=True)
    >>> for state, priority in ("a", 2), ("b", 3), ("c", 1):
    ...     frontier.push(priority, (state, 0, None))
    >>> [state for state, _, _ in iter(frontier.pop, None)]
    ['c', 'a', 'b']
    """

    ordered: bool = False
    stack: list[Node] = Factory(list)
    children: list[Node] = Factory(list)
    priorities: list[float] = Factory(list)  # Of the children, if they are ordered.

    def push(self, priority: float, node: Node) -> None:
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

    def pop(self) -> Node | None:
        stack, children = self.stack, self.children
        while children:
            node = children.pop()
            if not children:
                return node
            stack.append(node)
        return stack.pop() if stack else None

    def clear(self) -> None:
        self.stack.clear()
        self.children.clear()

    def __len__(self) -> int:
        return len(self.stack) + len(self.children)

    def __iter__(self) -> Iterator[Node]:
        yield from self.children
        yield from reversed(self.stack)
