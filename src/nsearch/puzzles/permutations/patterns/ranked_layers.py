"""Breadth-first search over the ranks of a pattern, with sets of states as arrays of bits."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
from attrs import define, frozen
from numpy.typing import NDArray

from nsearch.compiled.containers.columns import Column, with_columns
from nsearch.compiled.kernels.loader import load
from nsearch.primitives.bits import lowest_bit, popcount
from nsearch.puzzles.permutations.group import Group
from nsearch.puzzles.permutations.patterns.choosing import Pattern
from nsearch.puzzles.permutations.patterns.ranking import Mover
from nsearch.runtime.meter import Meter

MOST_INTERPRETED = 40_000  # Ranks times moves. More than this takes longer than loading numba.
MOVES_IN_A_SLICE = 1 << 21
WORD = "<u4"
WORD_BITS, WORD_SHIFT, FULL_WORD = 32, 5, (1 << 32) - 1
CHUNK_WORDS = 1 << 12


@frozen
class RankSet(Collection[int]):
    count: int
    words: NDArray[Any]
    places: NDArray[Any] | None = None  # Those of the words, if only some are kept.

    @classmethod
    def of(cls, count: int, words: NDArray[Any]) -> "RankSet":
        places = np.flatnonzero(words) if count < len(words) // 8 else None
        return cls(count, words if places is None else words[places], places)

    def in_chunks(self) -> Iterator[NDArray[Any]]:
        for first in range(0, len(self.words), CHUNK_WORDS):
            chunk = self.words[first : first + CHUNK_WORDS].view("u1")
            bits = np.flatnonzero(np.unpackbits(chunk, bitorder="little")) + first * WORD_BITS
            if self.places is None:
                yield bits
            else:
                yield self.places[bits // WORD_BITS] * WORD_BITS + bits % WORD_BITS

    def __iter__(self) -> Iterator[int]:
        return (rank for chunk in self.in_chunks() for rank in chunk.tolist())

    def __len__(self) -> int:
        return self.count

    def __contains__(self, rank: object) -> bool:
        return any(rank == member for member in self)


@define
class LayerSearch:
    ranker: Any
    onward: Any
    back: Any
    cells: Any
    moved: Any
    seen: Column
    layer: Column
    following: Column

    def neighbour(self, mover: Any, move: int) -> Any:
        mover.apply(move, self.cells, self.moved)
        return self.ranker.rank(self.moved)

    def add(self, rank: int) -> None:
        self.following[rank >> WORD_SHIFT] |= 1 << (rank & WORD_BITS - 1)

    def add_children(self) -> None:
        for move in range(self.onward.moves):
            self.add(self.neighbour(self.onward, move))

    def has_parent(self) -> bool:
        move, is_found = 0, False
        while move < self.back.moves and not is_found:
            rank = self.neighbour(self.back, move)
            is_found = self.layer[rank >> WORD_SHIFT] >> (rank & WORD_BITS - 1) & 1 == 1
            move += 1
        return is_found


def expand(search: LayerSearch, bottom_up: bool, first: int, last: int) -> None:
    """Either the layer's states add their children, or the unseen look for a parent (Beamer)."""
    for word in range(first, last):
        bits = search.seen[word] ^ FULL_WORD if bottom_up else search.layer[word]
        while bits:
            rank = word * WORD_BITS + lowest_bit(bits)
            bits &= bits - 1
            search.ranker.unrank(rank, search.cells)
            if not bottom_up:
                search.add_children()
            elif search.has_parent():
                search.add(rank)


def keep_unseen(seen: Column, following: Column) -> int:
    count = 0
    for word in range(len(seen)):
        following[word] &= ~seen[word]
        seen[word] |= following[word]
        count += popcount(following[word])
    return count


def ranked_layers(
    group: Group, pattern: Pattern, meter: Meter, activity: str | None, *, backward: bool
) -> Iterator[RankSet]:
    """Yield the ranks at each distance from the pattern's home, or to it."""
    ranker, pieces = pattern.ranker, pattern.pieces
    words = ranker.count // WORD_BITS + 1
    onward, back = (Mover.of(group, pattern.kinds, way) for way in (backward, not backward))
    sets = (Column.zeros(words, WORD) for _ in range(3))
    search = LayerSearch(ranker, onward, back, list(pieces), list(pieces), *sets)
    search.seen[words - 1] = FULL_WORD << ranker.count % WORD_BITS & FULL_WORD
    search.add(ranker.rank(pieces))
    step: Any = expand
    settle: Any = keep_unseen
    if ranker.count * len(group.moves) > MOST_INTERPRETED:
        search = with_columns(search)
        step, settle = load(
            meter, (expand, search, False, 0, 0), (settle, search.seen, search.seen)
        )
    stride, unseen = MOVES_IN_A_SLICE // (WORD_BITS * len(group.moves)) + 1, ranker.count
    while count := settle(search.seen, search.following):
        search.layer, search.following = search.following, Column.zeros(words, WORD)
        yield RankSet.of(count, search.layer.array)
        unseen -= count
        for first in range(0, words, stride):
            meter.check(activity)
            step(search, unseen < 2 * count, first, min(first + stride, words))
