"""The transposition table of enhanced IDA*."""

from typing import Any

from attrs import Factory, define

from nsearch.protocols import Visited


@define
class Bounded:
    """Holds at most `capacity` states, and starts afresh when full.

    A depth-first search mostly meets again the states that it met last, so little is lost.

    Args:
        capacity: The most states to hold.

    >>> visited = Bounded(1000)
    >>> visited[3] = 7
    >>> visited.get(3), visited.get(4), len(visited)
    (7, None, 1)
    """

    capacity: int
    costs: Visited = Factory(dict[Any, float])

    def get(self, state: Any) -> float | None:
        return self.costs.get(state)

    def __setitem__(self, state: Any, cost: float) -> None:
        if len(self.costs) >= self.capacity:
            self.costs.clear()
        self.costs[state] = cost

    def clear(self) -> None:
        self.costs.clear()

    def __len__(self) -> int:
        return len(self.costs)
