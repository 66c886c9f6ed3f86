"""The table of whole states near the goals: a Bloom filter for each distance, as far as it pays.

A filter may hold a state that is not at its distance, which only costs time. It never lacks one
that is. States that a symmetry takes to one another hash alike, and so share their bits.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from math import inf
from threading import Lock
from typing import Any

import numpy as np
from attrs import Factory, define, field, frozen
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from nsearch.compiled.containers.columns import Records, point
from nsearch.compiled.kernels.loader import load
from nsearch.puzzles.permutations.goals import Goals
from nsearch.puzzles.permutations.solver.depth_first import FILTER, WORD_BYTES, DepthFirst, advance
from nsearch.puzzles.permutations.solver.move_tables import MoveTables, move_tables
from nsearch.runtime.meter import Meter
from nsearch.runtime.table_files import Arrays, is_stored, load_or_build

WORD_BITS = 64
ROOMY_BITS, LEAST_BITS = 16, 2.5  # For each state. One in 130, or one in 3, then gets through.
LAYER_SHARE = 0.85  # Of the memory that is left, so that there may be room for another.
FEWEST_WORDS, MOST_WORDS = 64, 1 << 30
SLICE_WORK = 8_000_000  # Cells times moves times nodes: a few thousandths of a second.


@frozen
class Layer:
    words: NDArray[np.int64]
    states: int  # About how many were added.
    growth: float  # How many times as many the next may have.
    work: int  # The nodes that were generated for it,
    total_work: int  # and for all so far.
    room: int  # The words of memory that are left after it.

    @property
    def next_words(self) -> int:
        wanted = max(FEWEST_WORDS, self.states * self.growth * ROOMY_BITS / WORD_BITS)
        return int(min(wanted, self.room * LAYER_SHARE, MOST_WORDS))

    @property
    def next_bytes(self) -> int:
        return self.next_words * WORD_BYTES

    @property
    def next_total_work(self) -> float:
        """Infinite if the next layer would not fit."""
        fits = self.next_words * WORD_BITS >= self.states * self.growth * LEAST_BITS > 0
        return self.total_work + self.work * self.growth if fits else inf

    def followed_by(self, words: NDArray[np.int64], states: int, work: int) -> "Layer":
        growth = max(1, states / self.states)
        return Layer(words, states, growth, work, self.total_work + work, self.room - len(words))


@define(eq=False)
class Perimeter:
    goals: Goals
    name: str
    numbers: list[int]  # Among the puzzle's moves, of those that repeat no earlier one.
    forward: MoveTables
    backward: MoveTables
    slots: int  # Of a transposition table. A search has one, and so has the filling of a layer.
    layers: list[Layer]
    advance: Callable[[DepthFirst, int], None] = field(init=False)
    _filters: Records = field(init=False)
    _idle: list[DepthFirst] = Factory(list)
    _fillings: dict[int, Iterator[Arrays | None]] = Factory(dict)  # Those that a limit stopped.
    _lock: Lock = Factory(Lock)

    @classmethod
    def of(cls, goals: Goals, memory: int, meter: Meter, *, optional: bool) -> "Perimeter":
        """Lay out the moves, and load the compiled search."""
        moves = list(dict.fromkeys(goals.group.moves))
        # Routes to a state meet far more often where pieces are alike.
        table_bytes, count = memory // (64 if goals.are_distinct else 8), len(goals.states)
        slots = min(MOST_WORDS, 1 + table_bytes // (goals.group.size + 2 * WORD_BYTES))
        room = (memory - 2 * table_bytes) // WORD_BYTES
        everything = Layer(np.full(1, -1, "i8"), count, len(moves), count, 0, room)
        forward, backward = move_tables(goals, moves)
        # A layer is of no use under other keys, so its name covers those too.
        facts = repr((moves, goals.states, memory)).encode() + forward.keys.array.tobytes()
        name = f"perimeter-{goals.group.size}-{xxh3_64_hexdigest(facts)}"
        numbers = list(map(goals.group.moves.index, moves))
        perimeter = cls(goals, name, numbers, forward, backward, slots, [everything])
        perimeter._filters = _filters_of(everything.words)
        [perimeter.advance] = load(meter, (advance, perimeter.take_search(), 0), optional=optional)
        return perimeter

    @property
    def slice_nodes(self) -> int:
        return 1 + SLICE_WORK // (self.forward.size * self.forward.count)

    def filters(self, count: int) -> Records:
        filters = self._filters
        return filters if count == len(filters) else Records(filters.array[:count])

    def take_search(self) -> DepthFirst:
        """Return a search that no other thread is using."""
        with suppress(IndexError):
            return self._idle.pop()
        return DepthFirst.blank(self.forward, self._filters, self.goals.states, self.slots)

    def give_back(self, search: DepthFirst) -> None:
        if len(self._idle) < 2:
            self._idle.append(search)

    def is_stored(self, depth: int, meter: Meter) -> bool:
        return depth < len(self.layers) or is_stored(f"{self.name}-{depth}", meter)

    def reach(self, depth: int, meter: Meter) -> None:
        """Load or build the layer at this depth, unless it is here. Those before it must be."""
        if depth < len(self.layers):
            return
        arrays = load_or_build(f"{self.name}-{depth}", partial(self._build, depth, meter), meter)
        with self._lock:
            if depth == len(self.layers):
                layer = self.layers[-1].followed_by(arrays["words"], *arrays["counts"].tolist())
                self._filters = _filters_of(*(each.words for each in self.layers), layer.words)
                self.layers.append(layer)
                self._fillings.clear()

    def _build(self, depth: int, meter: Meter) -> Arrays:
        while True:
            meter.check("building tables")
            filling = self._fillings.pop(depth, None) or self._fill(depth)
            if arrays := next(filling):
                return arrays
            self._fillings[depth] = filling

    def _fill(self, depth: int) -> Iterator[Arrays | None]:
        search, words = self.take_search(), np.zeros(self.layers[depth - 1].next_words, "i8")
        search.begin(self.backward, self.goals.states, depth, is_filling=True)
        # Shallower passes come first, so that the transposition table knows the shortest routes.
        shallow = [n for n in range(1, depth - 1) if self.layers[n - 1].states < self.slots]
        for bound, target in [*((n, np.zeros(1, "i8")) for n in shallow), (depth, words)]:
            search.filters, search.added = _filters_of(target), 0
            search.bound = search.last_bound = bound
            while not search.is_over():
                self.advance(search, self.slice_nodes)
                yield None
        counts = np.array([search.added, search.generated], "i8")
        self.give_back(search)
        yield {"words": words, "counts": counts}


def _filters_of(*arrays: NDArray[Any]) -> Records:
    filters = np.zeros(len(arrays), FILTER)
    for record, words in zip(filters, arrays, strict=True):
        point(record["words"], words)
    return Records(filters)
