"""The transposition table of enhanced IDA*."""

from typing import Any

from attrs import Factory, define

from nsearch.protocols import Visited


@define
class Bounded:
    """Holds at most `capacity` states, and starts afresh when full.

    A depth-first search mostly meets again the states that it met last, so little is lost.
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
