"""Cantor ranks of permutations, and the visited set that keeps one bit for each rank."""

from collections.abc import Callable, Sequence
from math import factorial
from operator import index
from typing import Any

from attrs import define

from nsearch.primitives.bits import popcount
from nsearch.primitives.markers import compilable
from nsearch.runtime.memory import TRIFLE, available_memory, format_bytes


def rank(permutation: Sequence[int]) -> int:
    """Return the place of a permutation of 0..n-1 in dictionary order.

    Args:
        permutation: The numbers from 0 to n - 1, in any order.

    >>> rank((0, 1, 2)), rank((1, 2, 0))
    (0, 3)
    """
    items = list(map(index, permutation))
    if sorted(items) != list(range(len(items))):
        raise ValueError(f"{permutation!r} is not a permutation of 0 to {len(items) - 1}")
    number, unused = 0, (1 << len(items)) - 1
    for item in items:
        number, unused = with_digit(number, unused, item)
    return number


@compilable
def with_digit(number: int, unused: int, item: int) -> tuple[int, int]:
    """Extend a rank by the item's place among the unused ones, which are the bits of a mask."""
    return number * popcount(unused) + popcount(unused & (1 << item) - 1), unused ^ 1 << item


def unrank(number: int, size: int) -> tuple[int, ...]:
    """Return the permutation of 0..size-1 that has this rank.

    Args:
        number: A rank, below the factorial of the size.
        size: How many items the permutation has.

    >>> unrank(3, 3)
    (1, 2, 0)
    """
    if not 0 <= number < factorial(size):
        raise ValueError(f"{size} items have ranks 0 to {factorial(size) - 1}, not {number}")
    unused = list(range(size))
    items = []
    while unused:
        place, number = divmod(number, factorial(len(unused) - 1))
        items.append(unused.pop(place))
    return tuple(items)


@define
class CantorSet:
    """One bit for each state that could be reached, with the costs kept beside the bits.

    >>> visited = CantorSet.over(int, 10)
    >>> visited[3] = 7
    >>> visited.get(3), visited.get(4), len(visited)
    (7, None, 1)
    """

    rank: Callable[[Any], int]
    count: int
    bits: Any
    costs: Any
    size: int = 0

    @classmethod
    def over(cls, rank: Callable[[Any], int], count: int) -> "CantorSet":
        """Return an empty set for states whose `rank(state)` runs from 0 to `count - 1`."""
        return cls(rank, count, bytearray(bytes_for_bits(count)), {})

    def get(self, state: Any) -> float | None:
        number = self.rank_of(state)
        return self.cost_at(number) if self.has(number) else None

    def __setitem__(self, state: Any, cost: float) -> None:
        number = self.rank_of(state)
        self.mark(number)
        self.keep_cost(number, cost)

    def mark(self, number: int) -> bool:
        """Set a rank's bit, and tell whether it was clear."""
        is_new = not self.has(number)
        self.bits[number >> 3] |= 1 << (number & 7)
        self.size += is_new
        return is_new

    def has(self, number: int) -> bool:
        return bool(self.bits[number >> 3] >> (number & 7) & 1)

    def cost_at(self, number: int) -> Any:
        return self.costs[number]

    def keep_cost(self, number: int, cost: float) -> None:
        self.costs[number] = cost

    def rank_of(self, state: Any) -> int:
        number = self.rank(state)
        if not 0 <= number < self.count:
            raise ValueError(f"{state!r} has rank {number}, outside 0 to {self.count - 1}")
        return number

    def clear(self) -> None:
        self.bits = bytearray(len(self.bits))
        self.size = 0

    def __len__(self) -> int:
        return self.size


def bytes_for_bits(count: int) -> int:
    """Return the size of a bit array, or refuse one that cannot be held."""
    size = (count + 7) // 8
    if size > TRIFLE and size > available_memory():
        raise ValueError(
            f"a bit for each state takes {format_bytes(size)}, more memory than is free; "
            "use visited='dict' or 'hash-chain'"
        )
    return size
