"""Packed visited sets.

A table that must move its entries to grow does so in `settle`, a few at a time, so that limits
and Ctrl-C are heard meanwhile. `reserve` tells whether that is needed.

A look-up can be made in stages, so that several wait for memory together: `key_of(state)` says
where to look, `fetch(key)` starts fetching that, and `admit(state, cost, key)` adds a new state.
"""

from typing import Any

from attrs import define

from nsearch.compiled.containers.columns import Column, Item, tuple_of
from nsearch.compiled.containers.vectors import LINK, MOST_ITEMS, Vector
from nsearch.primitives.bits import fingerprint, prefetch
from nsearch.primitives.markers import compilable
from nsearch.visited import CantorSet, HashChain
from nsearch.visited.hash_chain import END, prime_from

STATE, COST = 0, 1  # The fields of a slot.
VACANT = 0
NEXT_KEY = 1 << 32  # States with one fingerprint take keys this far apart, and none takes 0.
PROBES = 7  # Slots in a cache line.
SMALL = 1 << 20  # Slots. Up to here a table is kept sparse, for speed.
STRIDE, WIDE_STRIDE = 12, 6  # How many times a small table grows. Wider slots touch more pages.


def _larger_size(needed: int, growth: float, stride: int = STRIDE) -> int:
    """A small table grows in long strides, since moving its entries costs more than its memory."""
    return max(min(stride * needed, SMALL), int(growth * needed))


@compilable
def fill_if_vacant(slots: Column, place: int, state: int, cost: float) -> bool:
    """The slot is vacant or the state's own. Which it is would be hard to predict."""
    stored, known = slots[place]
    is_vacant: bool = stored == VACANT
    slots[place] = (state, known + is_vacant * cost)  # A vacant slot's cost is 0.
    return is_vacant


@define
class ProbedTable:
    """Open addressing, for states that are one word and never 0. A slot is `(state, cost)`.

    Slots are in the order of their fingerprints, whatever the size. So growing fills the new
    array from the end as fast as the old one shrinks, and the two never take memory together.
    """

    slots: Column
    old: Column
    unmoved: int = 0
    size: int = 0

    @classmethod
    def of(cls, cost: Item) -> "ProbedTable":
        slot = tuple_of("i8", cost)
        return cls(Column.zeros(0, slot), Column.zeros(0, slot))

    def reserve(self, extra: int) -> bool:
        capacity = self.capacity_for(self.size + extra)
        if self.unmoved == 0 and capacity > len(self.slots):
            if capacity > MOST_ITEMS:
                raise MemoryError
            self.old, self.slots = self.slots, Column.zeros(capacity, self.slots.array.dtype)
            self.unmoved = len(self.old)
        if len(self.old) > self.unmoved:
            self.old.resize(self.unmoved)
        return self.unmoved > 0

    def capacity_for(self, needed: int) -> int:
        """Costs of one byte mark a search whose limit is memory; the others prefer speed."""
        capacity, is_frugal = len(self.slots), self.slots.array.dtype[COST].itemsize == 1
        fullest, growth = (0.8, 1.8) if is_frugal else (0.6, 3.3)
        if needed < capacity * (0.5 if capacity < SMALL else fullest):
            return capacity
        return _larger_size(needed, growth, STRIDE if is_frugal else WIDE_STRIDE)

    def settle(self, budget: int) -> None:
        for _ in range(min(budget, self.unmoved)):
            self.unmoved -= 1
            entry = self.old[self.unmoved]
            self.slots[self.find(entry[STATE])] = entry  # A vacant one lands on a vacant slot.

    def key_of(self, state: int) -> int:
        return fingerprint(state) * len(self.slots) >> 32

    def fetch(self, home: int) -> None:
        prefetch(self.slots, home)
        if len(self.slots) > SMALL:
            prefetch(self.slots, min(home + PROBES, len(self.slots) - 1))

    def find(self, state: int) -> int:
        return self.find_from(self.key_of(state), state)

    def find_from(self, place: int, state: int) -> int:
        slots = self.slots
        while (slots[place][STATE] != state) & (slots[place][STATE] != VACANT):
            place = place + 1 if place + 1 < len(slots) else 0
        return place

    def get(self, state: int) -> Any:
        stored, cost = self.slots[self.find(state)]
        return None if stored == VACANT else cost

    def __setitem__(self, state: int, cost: float) -> None:
        place = self.find(state)
        self.size += self.slots[place][STATE] == VACANT
        self.slots[place] = (state, cost)

    def admit(self, state: int, cost: float, home: int) -> bool:
        is_new = fill_if_vacant(self.slots, self.find_from(home, state), state, cost)
        self.size += is_new
        return is_new

    def clear(self) -> None:
        self.slots.clear()
        self.size = 0

    def __len__(self) -> int:
        return self.size


@define
class IndexedTable:
    """For any other state. Entries lie in the order they came, and `index` numbers them by key."""

    index: ProbedTable
    entries: Vector

    @classmethod
    def of(cls, state: Item, cost: Item) -> "IndexedTable":
        return cls(ProbedTable.of(LINK), Vector.of(tuple_of(state, cost)))

    def reserve(self, extra: int) -> bool:
        self.entries.reserve(extra)
        return self.index.reserve(extra)

    def settle(self, budget: int) -> None:
        self.index.settle(budget)

    def key_of(self, state: Any) -> int:
        return fingerprint(state) + NEXT_KEY

    def fetch(self, key: int) -> None:
        self.index.fetch(self.index.key_of(key))

    def find_from(self, key: int, state: Any) -> tuple[int, int, int]:
        """Return the state's key, its place in the index, and the number of its entry or `END`."""
        while True:
            place = self.index.find(key)
            _, entry = self.index.slots[place]
            if entry == END or self.entries[entry - 1][STATE] == state:
                break
            key += NEXT_KEY
        return key, place, entry

    def find(self, state: Any) -> tuple[int, int, int]:
        return self.find_from(self.key_of(state), state)

    def add(self, key: int, place: int, state: Any, cost: float) -> None:
        self.entries.append((state, cost))
        self.index.slots[place] = (key, len(self.entries))
        self.index.size += 1

    def admit(self, state: Any, cost: float, key: int) -> bool:
        key, place, entry = self.find_from(key, state)
        if entry == END:
            self.add(key, place, state, cost)
        return entry == END

    def get(self, state: Any) -> Any:
        _, _, entry = self.find(state)
        return None if entry == END else self.entries[entry - 1][COST]

    def __setitem__(self, state: Any, cost: float) -> None:
        key, place, entry = self.find(state)
        if entry == END:
            self.add(key, place, state, cost)
        else:
            self.entries[entry - 1] = (state, cost)

    def clear(self) -> None:
        self.index.clear()
        self.entries.clear()

    def __len__(self) -> int:
        return len(self.entries)


@define
class PackedChain(HashChain):
    heads: Any
    links: Any
    states: Any
    costs: Any

    @classmethod
    def of(cls, state: Item, cost: Item) -> "PackedChain":
        return cls(Column.zeros(1, LINK), Vector.of(LINK), Vector.of(state), Vector.of(cost))

    def reserve(self, extra: int) -> bool:
        # Chains can be any length, so a table that stays small need not plan for all of `extra`.
        expected = len(self.states) + min(extra, len(self.states) + 1024)
        if expected > len(self.heads) * (0.5 if len(self.heads) < SMALL else 1):
            self.heads = Column.zeros(prime_from(_larger_size(expected, 3)), LINK)
            self.links.clear()
        self.states.reserve(extra)
        self.costs.reserve(extra)
        self.links.reserve(len(self.states) - len(self.links) + extra)
        return len(self.links) < len(self.states)

    def settle(self, budget: int) -> None:
        for _ in range(min(budget, len(self.states) - len(self.links))):
            self.link_next(self.chain_of(self.states[len(self.links)]))

    def chain_of(self, state: Any) -> int:
        """The remainder, by a division of floats: exact for 32 bits, and a vector instruction."""
        number, prime = fingerprint(state), len(self.heads)
        return number - int(number / prime) * prime

    key_of = chain_of

    def fetch(self, chain: int) -> None:
        prefetch(self.heads, chain)

    def admit(self, state: Any, cost: float, chain: int) -> bool:
        is_new = self.find_in(chain, state) == END
        if is_new:
            self.add(chain, state, cost)
        return is_new

    def grow_if_crowded(self) -> None:
        """`reserve` has seen to it."""

    def clear(self) -> None:
        self.heads.clear()
        self.links.clear()
        self.states.clear()
        self.costs.clear()


@define
class PackedCantor(CantorSet):
    """`rank` is a part with a method `of`. With no room for costs, every cost reads as 0."""

    def rank_of(self, state: Any) -> int:
        return self.rank.of(state)  # type: ignore

    key_of = rank_of

    def fetch(self, number: int) -> None:
        prefetch(self.bits, number >> 3)

    def admit(self, state: Any, cost: float, number: int) -> bool:
        is_new = self.mark(number)
        known = self.cost_at(number)
        self.keep_cost(number, known + is_new * (cost - known))
        return is_new

    def cost_at(self, number: int) -> Any:
        return self.costs[number] if len(self.costs) else 0

    def keep_cost(self, number: int, cost: float) -> None:
        if len(self.costs):
            self.costs[number] = cost

    def clear(self) -> None:
        self.bits.clear()
        self.size = 0
