"""A visited set for states that are a few small integers, such as the cells of a grid.

It starts as a hash table. Once the states fill enough of the box that holds them, each gets the
slot that the low bits of its fields name. Then no look-up probes, and neighbours lie together in
memory. A state whose slot is taken goes to the hash table, until the box is measured again.
"""

from itertools import pairwise
from typing import Any

import numpy as np
from attrs import define

from nsearch.compiled.containers.columns import Column, Item
from nsearch.compiled.containers.hash_tables import COST, STATE, VACANT, ProbedTable, fill_if_vacant
from nsearch.primitives.bits import prefetch

MOST_FIELDS = 4
MOST_SLOTS = 1 << 22
SLOTS_PER_STATE = 16  # At most. Those that no state comes near are never touched.
FIRST_LOOK = 1 << 12  # States in the hash table.
SAMPLE_SIZE = 1 << 12
MOST_MOVED = 1 << 14  # At a time. The hash table must have room for them all.


@define
class DirectTable:
    hashed: ProbedTable
    slots: Column  # Empty while all states are hashed.
    old: Column  # Its first `unmoved` slots have yet to be moved by `settle`,
    old_hashed: Column  # and so have these, which are numbered after them.
    edges: Column  # The bit at which each field starts, and then 64.
    salt: int  # Every state has been mixed with it.
    shifts: tuple[int, ...] = (0,) * MOST_FIELDS
    masks: tuple[int, ...] = (0,) * MOST_FIELDS
    size: int = 0  # Of the states in `slots`.
    unmoved: int = 0
    next_look: int = FIRST_LOOK

    @classmethod
    def of(cls, cost: Item, starts: list[int], salt: int) -> "DirectTable":
        hashed = ProbedTable.of(cost)
        empty = Column.zeros(0, hashed.slots.array.dtype)
        return cls(hashed, empty, empty, empty, Column(np.array([*starts, 64])), salt)

    def reserve(self, extra: int) -> bool:
        if len(self.hashed) >= self.next_look and self.unmoved == self.hashed.unmoved == 0:
            self._choose_slots()
        if self.unmoved == 0 and len(self.old_hashed):
            self.old = self.old_hashed = Column.zeros(0, self.slots.array.dtype)
        return self.hashed.reserve(MOST_MOVED if self.unmoved else extra) or self.unmoved > 0

    def _choose_slots(self) -> None:
        widths = self._widths()
        count = 1 << sum(widths)
        count *= count <= min(MOST_SLOTS, SLOTS_PER_STATE * len(self))
        starts, offsets = self.edges[: len(widths)], np.cumsum([0, *widths]).tolist()
        masks = [(1 << width) - 1 << offset for width, offset in zip(widths, offsets, strict=False)]
        if count == len(self.slots) and (count == 0 or _padded(masks) == self.masks):
            self.next_look *= 2
            return
        self.shifts = _padded([start - at for start, at in zip(starts, offsets, strict=False)])
        self.masks, self.next_look = _padded(masks), max(FIRST_LOOK, len(self) // 16)
        self.old, self.old_hashed = self.slots, self.hashed.slots
        slot, states = self.slots.array.dtype, len(self)
        self.unmoved, self.size = len(self.old) + len(self.old_hashed), 0
        self.slots, self.hashed = Column.zeros(count, slot), ProbedTable.of(slot[COST])
        self.hashed.reserve(0 if count else states)

    def _widths(self) -> list[int]:
        """Return how many bits tell apart the values of each field, judging by a sample."""
        arrays = self.slots.array["f0"], self.hashed.slots.array["f0"]
        sample = np.concatenate([each[:: len(each) // SAMPLE_SIZE | 1] for each in arrays])
        states = (sample[sample != VACANT] ^ self.salt).view(np.uint64)
        fields = (states << 64 - end >> 64 - end + start for start, end in pairwise(self.edges))
        return [int(np.ptp(field)).bit_length() for field in fields]

    def settle(self, budget: int) -> None:
        if self.hashed.unmoved:
            self.hashed.settle(budget)
            return
        for _ in range(min(budget, self.unmoved, MOST_MOVED)):
            self.unmoved -= 1
            place = self.unmoved - len(self.old)
            state, cost = self.old[self.unmoved] if place < 0 else self.old_hashed[place]
            if state != VACANT:
                self[state] = cost

    def key_of(self, state: int) -> int:
        """With a branch here, numba 0.61 fails to compile the loop over a batch."""
        place = 0
        for field in range(MOST_FIELDS):
            place |= state >> self.shifts[field] & self.masks[field]
        is_direct = len(self.slots) > 0
        return is_direct * place + (not is_direct) * self.hashed.key_of(state)

    def fetch(self, key: int) -> None:
        prefetch(self.slots if len(self.slots) else self.hashed.slots, key)

    def is_hashed(self, state: int, key: int) -> Any:
        if len(self.slots) == 0:
            return True
        return (self.slots[key][STATE] != state) & (self.slots[key][STATE] != VACANT)

    def get(self, state: int) -> Any:
        key = self.key_of(state)
        if self.is_hashed(state, key):
            return self.hashed.get(state)
        stored, cost = self.slots[key]
        return None if stored == VACANT else cost

    def __setitem__(self, state: int, cost: float) -> None:
        key = self.key_of(state)
        if self.is_hashed(state, key):
            self.hashed[state] = cost
        else:
            self.size += self.slots[key][STATE] == VACANT
            self.slots[key] = (state, cost)

    def admit(self, state: int, cost: float, key: int) -> bool:
        if self.is_hashed(state, key):
            return self.hashed.admit(state, cost, self.hashed.key_of(state))
        is_new = fill_if_vacant(self.slots, key, state, cost)
        self.size += is_new
        return is_new

    def clear(self) -> None:
        self.hashed.clear()
        self.slots.clear()
        self.size = 0

    def __len__(self) -> int:
        return self.size + len(self.hashed)


def _padded(numbers: list[int]) -> tuple[int, ...]:
    return (*numbers, *[0] * (MOST_FIELDS - len(numbers)))
