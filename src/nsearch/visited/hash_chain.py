"""A hash table as the textbook has it: a prime modulus, and a chain for each remainder."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from math import isqrt
from typing import Any

from attrs import Factory, define

END = 0  # Entries are numbered from 1, so that zeroed memory is a table of empty chains.


@lru_cache
def prime_from(least: int) -> int:
    return next(n for n in count(least) if all(n % d for d in range(2, isqrt(n) + 1)))


@define
class HashChain:
    """A hash table of states and their costs, whose collisions are chained.

    Entries lie in the order they came. `heads` and `links` chain them, the newest first.

    >>> visited = HashChain()
    >>> visited[3] = 7
    >>> visited.get(3), visited.get(4), len(visited)
    (7, None, 1)
    """

    heads: list[int] = Factory(lambda: [END] * 11)
    links: list[int] = Factory(list)
    states: list[Any] = Factory(list)
    costs: list[float] = Factory(list)

    def chain_of(self, state: Any) -> int:
        return hash(state) % len(self.heads)

    def find(self, state: Any) -> int:
        return self.find_in(self.chain_of(state), state)

    def find_in(self, chain: int, state: Any) -> int:
        entry = self.heads[chain]
        while entry != END and self.states[entry - 1] != state:
            entry = self.links[entry - 1]
        return entry

    def get(self, state: Any) -> float | None:
        entry = self.find(state)
        return None if entry == END else self.costs[entry - 1]

    def __setitem__(self, state: Any, cost: float) -> None:
        chain = self.chain_of(state)
        entry = self.find_in(chain, state)
        if entry == END:
            self.add(chain, state, cost)
        else:
            self.costs[entry - 1] = cost

    def add(self, chain: int, state: Any, cost: Any) -> None:
        self.states.append(state)
        self.costs.append(cost)
        self.link_next(chain)
        self.grow_if_crowded()

    def link_next(self, chain: int) -> None:
        self.links.append(self.heads[chain])
        self.heads[chain] = len(self.links)

    def grow_if_crowded(self) -> None:
        if len(self.states) > len(self.heads):
            self.heads = [END] * prime_from(2 * len(self.heads))
            self.links.clear()
            for state in self.states:
                self.link_next(self.chain_of(state))

    def popitem(self) -> tuple[Any, Any]:
        """Remove the newest entry, which is at the head of its chain."""
        state = self.states.pop()
        self.heads[self.chain_of(state)] = self.links.pop()
        return state, self.costs.pop()

    def clear(self) -> None:
        while self.states:
            self.popitem()

    def __contains__(self, state: Any) -> bool:
        return self.find(state) != END

    def __iter__(self) -> Iterator[Any]:
        return iter(self.states)

    def __len__(self) -> int:
        return len(self.states)
