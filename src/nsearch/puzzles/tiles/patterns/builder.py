"""Builds a table: a breadth-first search back from the goal, over sets of orders as bit arrays."""

from collections.abc import Callable
from itertools import count
from math import factorial
from typing import Any

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from nsearch.compiled.containers.columns import Column, tuple_of
from nsearch.compiled.kernels.loader import load
from nsearch.primitives.bits import lowest_bit
from nsearch.puzzles.tiles.geometry import Shape, neighbours
from nsearch.puzzles.tiles.patterns.layouts import Layouts, dark_cells, layouts
from nsearch.puzzles.tiles.patterns.orders import MOST_TILES, block_size
from nsearch.puzzles.tiles.patterns.partitions import Pattern
from nsearch.runtime.meter import Meter
from nsearch.runtime.workers import count_cores, result_of, thread_pool

ACTIVITY = "building tables"
SAME_ORDER = 0
TASK_ENTRIES = 1 << 24  # Work for about a hundredth of a second.


@frozen
class BackwardSearch:
    """The search's state. A bit array has a row of words for each block.

    Blocks alternate between odd and even distances. A step reads only blocks of one kind and
    writes only blocks of the other, so threads can share it.
    """

    first_move: Column  # Where each block's incoming moves start in `moves`.
    moves: Column  # (source block, row of `reorders`)
    reorders: Column
    odd: Column
    live: Column  # Whether a block has anything in `frontier`.
    frontier: Column
    seen: Column
    twos: Column  # The bit of value 2 of each distance.
    distances: Column  # Whole distances, or empty if they are not wanted.
    arrivals: Column  # One row, private to the thread.

    def step(self, block: int, distance: int) -> None:
        self.live[block] = 0
        reached = False
        for source, reorder in self.moves[self.first_move[block] : self.first_move[block + 1]]:
            if self.live[source]:
                reached = True
                self.gather(source, reorder)
        if reached:
            self.settle(block, distance)

    def gather(self, source: int, reorder: int) -> None:
        arrivals, frontier = self.arrivals, self.frontier
        if reorder == SAME_ORDER:
            for word in range(len(arrivals)):
                arrivals[word] |= frontier[source, word]
            return
        for word in range(len(arrivals)):
            orders = frontier[source, word]
            while orders:
                order = self.reorders[reorder, word * 64 + lowest_bit(orders)]
                arrivals[order >> 6] |= 1 << (order & 63)
                orders &= orders - 1

    def settle(self, block: int, distance: int) -> None:
        two, any_new = -(distance >> 1 & 1), 0
        for word in range(len(self.arrivals)):
            new = self.arrivals[word] & ~self.seen[block, word]
            self.arrivals[word] = 0
            self.frontier[block, word] = new
            self.seen[block, word] |= new
            self.twos[block, word] |= new & two
            any_new |= new
        self.live[block] = any_new != 0
        if len(self.distances):
            for word in range(len(self.arrivals)):
                new = self.frontier[block, word]
                while new:
                    self.distances[block, word * 64 + lowest_bit(new)] = distance
                    new &= new - 1


def expand_blocks(search: BackwardSearch, first: int, end: int, distance: int) -> None:
    for block in range(first, end):
        if search.odd[block] == distance & 1:
            search.step(block, distance)


def build(pattern: Pattern, meter: Meter, *, whole_distances: bool) -> NDArray[Any]:
    """Return a byte an entry, or else the words of one bit an entry."""
    search = _search_from_goal(pattern, meter, whole_distances)
    [kernel] = load(meter, (expand_blocks, search, 0, 0, 0))
    blocks, words = len(search.live), len(search.arrivals)
    cores = count_cores()
    stride = 1 + min(TASK_ENTRIES // (words * 64), blocks // cores)
    with thread_pool(cores) as (pool, _):
        for distance in count(1):
            tasks = [
                pool.submit(
                    _expand_on_thread, kernel, search, first, min(first + stride, blocks), distance
                )
                for first in range(0, blocks, stride)
            ]
            for task in tasks:
                result_of(task)
                meter.check(ACTIVITY)
            if not search.live.array[search.odd.array == distance & 1].any():
                break
    table = search.distances.array.T if whole_distances else _bits_by_order(search, meter)
    return table[: factorial(len(pattern.homes))].ravel()


def _bits_by_order(search: BackwardSearch, meter: Meter) -> NDArray[Any]:
    """Transpose the bits, into memory that the search has done with."""
    words = len(search.arrivals)
    by_order = Column(search.frontier.array.reshape(64 * words, -1))
    by_order.clear()
    [kernel] = load(meter, (transpose_word, search.twos, by_order, 0))
    for word in range(words):
        meter.check(ACTIVITY)
        kernel(search.twos, by_order, word)
    return by_order.array


def transpose_word(by_block: Column, by_order: Column, word: int) -> None:
    for block in range(len(by_block)):
        orders = by_block[block, word]
        while orders:
            by_order[word * 64 + lowest_bit(orders), block >> 6] |= 1 << (block & 63)
            orders &= orders - 1


def _expand_on_thread(kernel: Callable[..., None], search: BackwardSearch, *where: int) -> None:
    # The padding keeps two threads' rows out of one cache line.
    arrivals = Column(np.zeros(len(search.arrivals) + 32, np.int64)[16:-16])
    kernel(evolve(search, arrivals=arrivals), *where)


def goal_block(pattern: Pattern, numbering: Layouts) -> int:
    return int(numbering.block_of(sum(1 << home for home in pattern.homes), pattern.blank))


def _search_from_goal(pattern: Pattern, meter: Meter, whole_distances: bool) -> BackwardSearch:
    tiles = len(pattern.homes)
    numbering = layouts(pattern.shape, tiles, meter)
    blocks, size = -(-len(numbering.occupied) // 64) * 64, block_size(tiles)
    goal = goal_block(pattern, numbering)
    strayed = numbering.occupied ^ numbering.occupied[goal]
    search = BackwardSearch(
        *_moves_between_blocks(pattern.shape, numbering, meter),
        reorders=Column(numbering.reorders.reshape(-1, MOST_TILES**2).T),
        odd=Column(np.bitwise_count(strayed & dark_cells(pattern.shape)) & 1),
        live=Column.zeros(len(strayed), "u1"),
        frontier=Column.zeros((blocks, size // 64), "i8"),
        seen=Column.zeros((blocks, size // 64), "i8"),
        twos=Column.zeros((blocks, size // 64), "i8"),
        distances=Column.zeros((blocks * whole_distances, size), "u1"),
        arrivals=Column.zeros(size // 64, "i8"),
    )
    # At home, the order is 0.
    search.live[goal] = search.frontier[goal, 0] = search.seen[goal, 0] = 1
    return search


def _moves_between_blocks(shape: Shape, numbering: Layouts, meter: Meter) -> tuple[Column, Column]:
    targets, sources, reorders = [], [], []
    for blank, exits in enumerate(neighbours(shape)):
        meter.check(ACTIVITY)
        here = np.flatnonzero(numbering.region >> blank & 1)
        for cell in exits.values():
            source = here[numbering.occupied[here] >> cell & 1 == 1]
            before = numbering.occupied[source]
            after = before ^ (1 << cell | 1 << blank)
            old_place = np.bitwise_count(before & (1 << cell) - 1)
            new_place = np.bitwise_count(after & (1 << blank) - 1)
            sources.append(source)
            targets.append(numbering.block_of(after, cell))
            reorders.append(
                np.where(old_place == new_place, SAME_ORDER, old_place * MOST_TILES + new_place)
            )
    target = np.concatenate(targets)
    by_target = np.argsort(target, kind="stable")
    meter.check(ACTIVITY)
    moves = np.zeros(len(target), tuple_of("u4", "u4"))
    moves["f0"], moves["f1"] = (
        np.concatenate(sources)[by_target],
        np.concatenate(reorders)[by_target],
    )
    counts = np.bincount(target, minlength=len(numbering.occupied))
    return Column(np.concatenate([[0], np.cumsum(counts)])), Column(moves)
