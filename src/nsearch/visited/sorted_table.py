"""A visited set for spaces small enough to list beforehand."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import islice
from typing import Any

MAX_STATES = 2_000_000


def require_listable(count: int) -> None:
    if count > MAX_STATES:
        raise ValueError(
            f"a sorted table lists at most {MAX_STATES:,} states; "
            "use visited='dict' or 'hash-chain'"
        )


class SortedTable:
    """Every state in order, found by binary search, with its cost beside it.

    Args:
        states: Every state that the search can reach. They must have an order.

    >>> visited = SortedTable(range(10))
    >>> visited[3] = 7
    >>> visited.get(3), visited.get(4), len(visited)
    (7, None, 1)
    """

    def __init__(self, states: Iterable[Any]) -> None:
        self.states = list(islice(states, MAX_STATES + 1))
        require_listable(len(self.states))
        try:
            self.states.sort()
        except TypeError as error:
            raise TypeError(f"a sorted table needs states with a `__lt__`: {error}") from None
        self.clear()

    def place_of(self, state: Any) -> int:
        place = bisect_left(self.states, state)
        if place == len(self.states) or self.states[place] != state:
            raise ValueError(f"{state!r} was reached, but is not listed in the sorted table")
        return place

    def get(self, state: Any) -> float | None:
        return self.costs[self.place_of(state)]

    def __setitem__(self, state: Any, cost: float) -> None:
        place = self.place_of(state)
        self.size += self.costs[place] is None
        self.costs[place] = cost

    def clear(self) -> None:
        self.costs: list[float | None] = [None] * len(self.states)
        self.size = 0

    def __len__(self) -> int:
        return self.size
