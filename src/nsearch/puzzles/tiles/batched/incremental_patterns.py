"""Pattern databases at one bit an entry, followed move by move."""

from functools import lru_cache
from typing import Any

import numpy as np
from attrs import frozen

from nsearch.compiled.containers.columns import Column, Records
from nsearch.primitives.bits import popcount, prefetch
from nsearch.primitives.markers import compilable
from nsearch.puzzles.tiles.batched.pruning import WAYS, destinations
from nsearch.puzzles.tiles.geometry import BLANK, Shape
from nsearch.puzzles.tiles.patterns.lookup import (
    CELLS,
    index_in,
    index_of,
    invert,
    layout_number,
    place,
)

EDGES = CELLS * WAYS
MOST_PASSED = 4  # Tables are at most five cells wide.

# What a move along one edge of the board does in one look-up's table.
SLIDE = np.dtype(
    [
        ("toggle", "u4"),  # The two cells that change.
        ("passed", "u1", (MOST_PASSED,)),  # Board cells read between the two; the rest, its own.
        ("sign", "i8"),  # +1 if the tile moves later in the reading, -1 if earlier.
    ]
)
# How the order changes when one tile moves later in the reading than each other tile.
SWAPS = np.dtype([("order", "i2", (CELLS,))])


@frozen
class IncrementalPatterns:
    """Follows the `IncrementalHeuristic` protocol."""

    lookups: Records
    slides: Records  # At look-up * EDGES + edge.
    lookup_of: Column  # At view * CELLS + tile.
    swaps: Records  # At view * CELLS + tile.
    destinations: Column
    view_count: int
    tiles: Column  # Scratch for `walk_home`.
    cells: Column

    @classmethod
    def of(cls, lookups: Records, shape: Shape) -> "IncrementalPatterns":
        view_count = int(lookups.array["in_view"].max()) + 1
        lookup_of = np.zeros((view_count, CELLS), "u1")
        swaps = np.zeros((view_count, CELLS, CELLS), "i2")
        for number, lookup in enumerate(lookups.array):
            members, weights = (lookup[name][: lookup["count"]] for name in ("members", "weights"))
            lookup_of[lookup["in_view"], members] = number
            passing_higher = np.triu(np.tile(weights.astype("i2"), (len(weights), 1)), 1)
            swaps[lookup["in_view"]][np.ix_(members, members)] = passing_higher - passing_higher.T
        cells = shape[0] * shape[1]
        slides = [_slides(lookup["cell_of"][:cells].tobytes(), shape) for lookup in lookups.array]
        return cls(
            lookups,
            Records(np.concatenate(slides)),
            Column(lookup_of.ravel()),
            Records(swaps.ravel().view(SWAPS)),
            Column(destinations(shape).ravel()),
            view_count,
            Column.zeros(cells, "u1"),
            Column.zeros(cells, "u1"),
        )

    def views(self) -> int:
        return self.view_count

    def follow(self, child: Any, view: int) -> None:
        number = self.lookup_of[view * CELLS + child.tile]
        entry, slide = child.entries[number], self.slides[number * EDGES + child.last.edge]
        mask = entry.mask ^ slide.toggle
        entry.order += self.reorder(slide, view, child.tile, child.tiles)
        layout = layout_number(self.lookups[number], mask)
        entry.mask, child.lookup, child.index = mask, number, layout
        prefetch(self.lookups[number].layouts, layout)

    def reorder(self, slide: Any, view: int, tile: int, tiles: Any) -> Any:
        swaps, total = self.swaps[view * CELLS + tile], 0
        for cell in slide.passed:
            total += swaps.order[tiles[cell]]
        return slide.sign * total

    def fetch(self, child: Any) -> None:
        lookup = self.lookups[child.lookup]
        blank, order = lookup.cell_of[child.last.blank], child.entries[child.lookup].order
        index = child.index = index_in(lookup, child.index, order, blank)
        prefetch(lookup.table, index >> 3)

    def change(self, child: Any) -> int:
        entry = child.entries[child.lookup]
        change = _change(self.lookups[child.lookup], child.index, entry.distance)
        entry.distance += change
        return change

    def start(self, root: Any, view: int) -> int:
        total = 0
        for number in range(len(self.lookups)):
            if self.lookups[number].in_view == view:
                entry = root.entries[number]
                entry.mask, entry.order, entry.distance = self.read(root, number)
                total += entry.distance
        return total

    def read(self, node: Any, number: int) -> tuple[int, int, int]:
        """Return a look-up's mask, order and distance, from the node's tiles alone."""
        for cell in range(len(self.tiles)):
            self.tiles[cell] = node.tiles[cell]
        invert(self.tiles, self.cells)  # type: ignore[arg-type]
        mask, order = place(self.lookups[number], self.cells)  # type: ignore[arg-type]
        return mask, order, self.walk_home(number, mask, order, node.last.blank)

    def walk_home(self, number: int, mask: int, order: int, blank: int) -> int:
        """Find a whole distance from single bits, by taking steps that lower it until it is 0."""
        lookup = self.lookups[number]
        index = index_of(lookup, mask, order, lookup.cell_of[blank])
        odd = popcount((mask ^ lookup.goal_mask) & lookup.dark_cells) & 1
        low_bits, steps = 2 * _bit(lookup, index) + odd, 0
        while index != lookup.goal_index:
            mask, order, blank, index = self.step_home(number, mask, order, blank, low_bits - steps)
            steps += 1
        return steps

    def step_home(self, number: int, mask: int, order: int, blank: int, distance: int) -> Any:
        lookup = self.lookups[number]
        regions = lookup.layouts[layout_number(lookup, mask)].region_of
        for tile in lookup.members[: lookup.count]:
            cell = self.cells[tile]
            for way in range(WAYS):
                hole = self.destinations[cell * WAYS + way]
                if hole < 0 or mask >> lookup.cell_of[hole] & 1:
                    continue
                if regions[lookup.cell_of[hole]] != regions[lookup.cell_of[blank]]:
                    continue
                slide = self.slides[number * EDGES + hole * WAYS + WAYS - 1 - way]
                next_order = order + self.reorder(slide, lookup.in_view, tile, self.tiles)
                index = index_of(lookup, mask ^ slide.toggle, next_order, lookup.cell_of[cell])
                if _change(lookup, index, distance) < 0:
                    self.tiles[hole], self.tiles[cell], self.cells[tile] = tile, BLANK, hole
                    return mask ^ slide.toggle, next_order, cell, index
        raise AssertionError("a pattern table has no way home")


def read_distances(heuristic: IncrementalPatterns, nodes: Records, distances: Column) -> None:
    for number in range(len(heuristic.lookups)):
        for row in range(len(nodes)):
            distances[number, row] = heuristic.read(nodes[row], number)[2]


@compilable
def _bit(lookup: Any, index: int) -> int:
    return lookup.table[index >> 3] >> (index & 7) & 1  # type: ignore[no-any-return]


@compilable
def _change(lookup: Any, index: int, distance: int) -> int:
    """Of `distance + 1` and `distance - 1`, only one has the stored bit."""
    return 1 - 2 * (_bit(lookup, index) ^ (distance + 1) >> 1 & 1)


@lru_cache(maxsize=64)
def _slides(cell_of: bytes, shape: Shape) -> Any:
    slides = np.zeros(EDGES, SLIDE)
    board_cell = {in_table: cell for cell, in_table in enumerate(cell_of)}
    for edge, cell in enumerate(destinations(shape).ravel().tolist()):
        if cell >= 0:
            origin, end = cell_of[cell], cell_of[edge // WAYS]
            passed = [board_cell[each] for each in range(min(origin, end) + 1, max(origin, end))]
            passed += [cell] * (MOST_PASSED - len(passed))
            slides[edge] = 1 << origin | 1 << end, passed, 1 if end > origin else -1
    return slides
