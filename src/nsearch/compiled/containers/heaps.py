"""Packed priority queues. Both give exactly the order of `frontiers.Heap`."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from attrs import Factory, define

from nsearch.compiled.containers.columns import Column, Item, tuple_of
from nsearch.compiled.containers.vectors import LINK, Vector
from nsearch.engine.search_tree import ROOT
from nsearch.primitives.bits import is_less, prefetch
from nsearch.protocols import Node

NONE = 0  # Places in a pool count from 1.
COST_LIMIT = 256
BUCKETS = 2 * COST_LIMIT * COST_LIMIT  # A priority of BAE* may be twice as high as a cost.
CACHED_KEYS = 1 << 14  # A heap of up to so many stays in the cache.
KEY = tuple_of("f8", "f8", "i8", "i8")


@define
class Pool:
    """Items, each with a link to another. The places given back are linked too, for reuse."""

    entries: Vector
    vacant: int = NONE

    @classmethod
    def of(cls, item: Item) -> "Pool":
        return cls(Vector.of(tuple_of(item, LINK)))

    def put(self, item: Any, link: int) -> int:
        place = self.vacant
        if place == NONE:
            self.entries.append((item, link))
            return len(self.entries)
        _, self.vacant = self.entries[place - 1]
        self.entries[place - 1] = (item, link)
        return place

    def take(self, place: int) -> Any:
        item, link = self.entries[place - 1]
        self.entries[place - 1] = (item, self.vacant)
        self.vacant = place
        return item, link

    def clear(self) -> None:
        self.entries.clear()
        self.vacant = NONE


@define
class PackedHeap:
    """A binary heap of `(priority, g, age, place in the pool)`.

    A key that precedes all others, as a child often does, waits on the `front` stack instead.
    """

    pool: Pool
    keys: Vector = Factory(lambda: Vector.of(KEY))
    front: Vector = Factory(lambda: Vector.of(KEY))
    age: int = 0

    def reserve(self, extra: int) -> None:
        self.pool.entries.reserve(extra)
        self.keys.reserve(extra)
        self.front.reserve(extra)

    def push(self, priority: float, node: Node) -> None:
        self.age += 1
        _, g, _ = node
        key = (float(priority), float(g), self.age, self.pool.put(node, NONE))
        if self.leads(key):
            self.front.append(key)
        else:
            self.keys.append(key)
            self.sift_up(len(self.keys) - 1, key)

    def leads(self, key: Any) -> Any:
        if self.front:
            return self.precedes(key, self.front[len(self.front) - 1])
        return len(self.keys) == 0 or self.precedes(key, self.keys[0])

    def pop(self) -> Node | None:
        keys, front = self.keys, self.front
        if front and (len(keys) == 0 or self.precedes(front[len(front) - 1], keys[0])):
            return self.take(front.pop())
        if len(keys) == 0:
            return None
        first, last = keys[0], keys.pop()
        # The last key nearly always belongs near the bottom, so sink the hole and then raise it.
        hole, child = 0, 1
        while child < len(keys):
            if len(keys) > CACHED_KEYS:
                self.expect_grandchildren(child)
            if child + 1 < len(keys):
                child += self.precedes(keys[child + 1], keys[child])
            keys[hole] = keys[child]
            hole, child = child, 2 * child + 1
        self.sift_up(hole, last)
        return self.take(first)

    def expect_grandchildren(self, sibling: int) -> None:
        """Start fetching the eight keys that lie two levels below a pair. Two fill a cache line."""
        first = 4 * sibling + 3
        if first + 8 <= len(self.keys):
            for offset in range(1, 8, 2):
                prefetch(self.keys.items, first + offset)

    def upcoming(self, otherwise: Any) -> Any:
        """Return the state that is next, unless a child goes ahead of it."""
        if self.front or len(self.keys) == 0:
            return otherwise
        _, _, _, place = self.keys[0]
        (state, _, _), _ = self.pool.entries[place - 1]
        return state

    def take(self, key: Any) -> Node:
        _, _, _, place = key
        node, _ = self.pool.take(place)
        return node  # type: ignore[no-any-return]

    def sift_up(self, hole: int, key: Any) -> None:
        keys = self.keys
        while hole > 0 and self.precedes(key, keys[(hole - 1) >> 1]):
            keys[hole] = keys[(hole - 1) >> 1]
            hole = (hole - 1) >> 1
        keys[hole] = key

    def precedes(self, a: Any, b: Any) -> bool:
        """Lower priority comes first, then the higher g, then the newer."""
        priority, g, age, _ = a
        other_priority, other_g, other_age, _ = b
        return is_less((priority, other_g, other_age), (other_priority, g, age))

    def clear(self) -> None:
        self.keys.clear()
        self.front.clear()
        self.pool.clear()

    def __len__(self) -> int:
        return len(self.keys) + len(self.front)

    def __iter__(self) -> Iterator[Node]:
        return (self.pool.entries[place - 1][0] for *_, place in chain(self.front, self.keys))


@define
class PackedBuckets:
    """A linked stack for each priority and depth, both small and whole.

    It keeps only states, so it is for searches whose nodes have no links.
    """

    pool: Pool
    tops: Column = Factory(lambda: Column.zeros(BUCKETS, LINK))
    lowest: int = BUCKETS
    size: int = 0

    def reserve(self, extra: int) -> None:
        self.pool.entries.reserve(extra)

    def push(self, priority: float, node: Node) -> None:
        state, g, _ = node
        bucket = int(priority) * COST_LIMIT + COST_LIMIT - 1 - int(g)
        self.tops[bucket] = self.pool.put(state, self.tops[bucket])
        self.lowest = min(self.lowest, bucket)
        self.size += 1

    def pop(self) -> Node | None:
        if self.size == 0:
            return None
        while self.tops[self.lowest] == NONE:
            self.lowest += 1
        state, self.tops[self.lowest] = self.pool.take(self.tops[self.lowest])
        self.size -= 1
        return state, COST_LIMIT - 1 - self.lowest % COST_LIMIT, ROOT

    def upcoming(self, otherwise: Any) -> Any:
        """Return the next state in the current bucket, and start fetching the one after it."""
        place = self.tops[self.lowest]
        if place == NONE:
            return otherwise
        state, link = self.pool.entries[place - 1]
        prefetch(self.pool.entries.items, max(link, 1) - 1)
        return state

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[Node]:
        for bucket in self.tops.array.nonzero()[0].tolist():
            place = self.tops[bucket]
            while place != NONE:
                state, place = self.pool.entries[place - 1]
                yield state, COST_LIMIT - 1 - bucket % COST_LIMIT, ROOT
