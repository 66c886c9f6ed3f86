"""Fills a table with the distance of each placing of a pattern, one depth at a time."""

from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from nsearch.compiled.containers.columns import Column, with_columns
from nsearch.compiled.kernels.loader import load
from nsearch.primitives.bits import prefetch
from nsearch.puzzles.permutations.group import Group
from nsearch.puzzles.permutations.patterns.choosing import Pattern
from nsearch.puzzles.permutations.patterns.lookup import FAR, UNSEEN
from nsearch.puzzles.permutations.patterns.ranking import Mover
from nsearch.runtime.memory import format_bytes
from nsearch.runtime.meter import Meter

MOST_INTERPRETED = 40_000  # Entries times moves. More than this takes longer than loading numba.
MOVES_IN_A_SLICE = 1 << 20


@frozen
class Flood:
    ranker: Any
    mover: Any
    distances: Any
    cells: Any
    moved: Any
    neighbours: Any

    def find_neighbours(self, entry: int) -> None:
        self.ranker.unrank(entry, self.cells)
        for move in range(len(self.neighbours)):
            self.mover.apply(move, self.cells, self.moved)
            self.neighbours[move] = self.ranker.rank(self.moved)
            prefetch(self.distances, self.neighbours[move])

    def push(self, depth: int) -> int:
        reached = 0
        for neighbour in self.neighbours:
            known = self.distances[neighbour]
            self.distances[neighbour] = min(known, depth + 1)
            reached += known == UNSEEN
        return reached

    def pull(self, entry: int, depth: int) -> int:
        nearest = UNSEEN
        for neighbour in self.neighbours:
            nearest = min(nearest, self.distances[neighbour])
        self.distances[entry] = depth + 1 if nearest == depth else UNSEEN
        return int(nearest == depth)


def advance(flood: Flood, depth: int, pulling: bool, first: int, last: int) -> int:
    """Reach the next depth from some entries, and count those reached.

    Either those at this depth mark their neighbours, or those unseen look at theirs.
    """
    reached, wanted = 0, UNSEEN if pulling else depth
    for entry in range(first, last):
        if flood.distances[entry] == wanted:
            flood.find_neighbours(entry)
            reached += flood.pull(entry, depth) if pulling else flood.push(depth)
    return reached


def is_quick(group: Group, pattern: Pattern) -> bool:
    return pattern.ranker.count * len(group.moves) <= MOST_INTERPRETED


def build(group: Group, pattern: Pattern, meter: Meter) -> NDArray[np.uint8]:
    count = pattern.ranker.count
    if not meter.can_hold(count):
        advice = ". Declare the puzzle with a smaller memory="
        raise meter.stop(f"would need {format_bytes(count)} for a table", advice)
    distances = np.full(count, UNSEEN, "u1")
    distances[pattern.ranker.rank(pattern.pieces)] = 0
    flood, kernel = _prepare(group, pattern, distances, meter)
    step = MOVES_IN_A_SLICE // len(group.moves) + 1
    reached, unseen = 1, count - 1
    for depth in range(FAR):
        pulling, reached = unseen < reached, 0
        for first in range(0, count, step):
            meter.check("building tables")
            reached += kernel(flood, depth, pulling, first, min(first + step, count))
        unseen -= reached
        if reached == 0 or unseen == 0:
            return distances
    np.minimum(distances, FAR, out=distances)
    return distances


def _prepare(group: Group, pattern: Pattern, distances: Any, meter: Meter) -> tuple[Flood, Any]:
    mover, neighbours = Mover.of(group, pattern.kinds), [0] * len(group.moves)
    flood = Flood(
        pattern.ranker, mover, Column(distances), pattern.pieces, pattern.pieces, neighbours
    )
    if is_quick(group, pattern):
        return flood, advance
    flood = with_columns(flood)
    return flood, load(meter, (advance, flood, 0, False, 0, 0))[0]
