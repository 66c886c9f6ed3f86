"""An index of a compiled search's expanded states, by the fingerprints of their children."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from attrs import Factory, define
from numpy.typing import NDArray

from nsearch.compiled.containers.vectors import Vector
from nsearch.compiled.kernels.loader import load
from nsearch.compiled.packing import Packing
from nsearch.primitives.bits import fingerprint
from nsearch.runtime.meter import Meter

PLACE_BITS = 31
MOVES_IN_A_SLICE = 1 << 17


def list_moves(space: Any, states: Vector, first: int, most: int, entries: Vector) -> int:
    """Add entries for the states from `first` on, up to `most` in all. Return the next place."""
    place = first
    while place < len(states) and len(entries) < most:
        for _, child, _ in space.successors(states[place]):
            entries.append(fingerprint(child) << PLACE_BITS | place)
        place += 1
    return place


@define
class PackedOrigins:
    """An entry is a child's fingerprint above its parent's place in the tree, so they sort well."""

    packing: Packing
    space: Any
    states: Any
    entries: Vector = Factory(lambda: Vector.of("i8"))

    def extend(self, first: int, meter: Meter) -> None:
        [kernel] = load(meter, (list_moves, self.space, self.states, 0, 0, self.entries))
        while first < len(self.states):
            meter.check()
            self.entries.reserve(MOVES_IN_A_SLICE + self.packing.branching)
            most = len(self.entries) + MOVES_IN_A_SLICE
            first = kernel(self.space, self.states, first, most, self.entries)
        self._sorted().sort()

    def of(self, state: Any) -> Iterable[Any]:
        key, entries = fingerprint(self.packing.pack(state)), self._sorted()
        lowest, highest = key << PLACE_BITS, (key + 1 << PLACE_BITS) - 1
        found = entries[entries.searchsorted(lowest) : entries.searchsorted(highest, "right")]
        return [self.packing.unpack(self.states[entry - lowest]) for entry in found.tolist()]

    def _sorted(self) -> NDArray[np.int64]:
        return self.entries.items.array[: len(self.entries)]
