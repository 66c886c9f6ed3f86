"""Pattern databases at one bit an entry, followed move by move."""

from functools import lru_cache
from typing import Any

import numpy as np
from attrs import frozen

from nsearch.compiled.containers.columns import Column, Records
from nsearch.primitives.bits import lowest_bit, popcount, prefetch
from nsearch.primitives.markers import compilable
from nsearch.puzzles.tiles.batched.pruning import WAYS, destinations
from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.heuristics import MAX_TABLE_CELLS
from nsearch.puzzles.tiles.patterns.lookup import CELLS, Lookups, invert, place, table_shape
from nsearch.puzzles.tiles.patterns.orders import reorder_index

EDGES = MAX_TABLE_CELLS * WAYS

# A move along one edge of the board, in the cells of one look-up's table.
SLIDE = np.dtype(
    [
        ("toggle", "u4"),  # The two cells that change.
        ("before_origin", "u4"),  # The cells that are read before the one that the tile leaves,
        ("before_end", "u4"),  # and before the one that it enters.
        ("origin", "u4"),
    ]
)


@frozen
class IncrementalPatterns:
    """Follows the `IncrementalHeuristic` protocol."""

    lookups: Lookups
    slides: Records  # At look-up * EDGES + edge.
    lookup_of: Column  # At view * CELLS + tile.
    destinations: Column  # In the tables' shape.
    view_count: int
    cells: Column  # Scratch for `read`.

    @classmethod
    def of(cls, lookups: Lookups, shape: Shape) -> "IncrementalPatterns":
        each, cells = lookups.each.array, shape[0] * shape[1]
        view_count = int(each["in_view"].max()) + 1
        lookup_of = np.zeros((view_count, CELLS), "u1")
        for number, lookup in enumerate(each):
            lookup_of[lookup["in_view"], lookup["members"][: lookup["count"]]] = number
        slides = [_slides(lookup["cell_of"].tobytes(), shape) for lookup in each]
        return cls(
            lookups,
            Records(np.concatenate(slides)),
            Column(lookup_of.ravel()),
            Column(destinations(table_shape(shape))),
            view_count,
            Column.zeros(cells, "u1"),
        )

    def views(self) -> int:
        return self.view_count

    def follow(self, child: Any, view: int, note: Any) -> None:
        number = self.lookup_of[view * CELLS + child.tile]
        entry, slide = child.entries[number], self.slides[number * EDGES + child.last.edge]
        mask, blank = entry.mask ^ slide.toggle, slide.origin
        reorder = reorder_index(
            entry.order, entry.mask & slide.before_origin, mask & slide.before_end
        )
        prefetch(self.lookups.reorders, reorder)
        entry.mask = mask
        note.index, note.order, note.lookup, note.blank = mask, reorder, number, blank

    def locate(self, note: Any) -> None:
        lookups = self.lookups
        layout, order = lookups.layout_number(note.index), lookups.reorders[note.order]
        prefetch(lookups.layouts, layout)
        note.index, note.order = layout, order

    def fetch(self, note: Any) -> None:
        lookup = self.lookups.each[note.lookup]
        index = self.lookups.index(lookup, note.index, note.order, note.blank)
        prefetch(lookup.table, index >> 3)
        note.index = index

    def change(self, child: Any, note: Any) -> int:
        entry = child.entries[note.lookup]
        change = _change(self.lookups.each[note.lookup], note.index, entry.distance)
        entry.order, entry.distance = note.order, entry.distance + change
        return change

    def start(self, root: Any, view: int) -> int:
        total = 0
        for number, lookup in enumerate(self.lookups.each):
            if lookup.in_view == view:
                entry = root.entries[number]
                entry.mask, entry.order, entry.distance = self.read(root, lookup)
                total += entry.distance
        return total

    def read(self, node: Any, lookup: Any) -> tuple[int, int, int]:
        """Return a look-up's mask, order and distance, from the node's tiles alone."""
        invert(node.tiles[: len(self.cells)], self.cells)
        mask, order = place(lookup, self.cells)  # type: ignore[arg-type]
        return mask, order, self.walk_home(lookup, mask, order, lookup.cell_of[node.last.blank])

    def walk_home(self, lookup: Any, mask: int, order: int, blank: int) -> int:
        """Find a whole distance from single bits, by taking steps that lower it until it is 0."""
        index = self.lookups.index(lookup, self.lookups.layout_number(mask), order, blank)
        odd = popcount((mask ^ lookup.goal_mask) & lookup.dark_cells) & 1
        low_bits, steps = 2 * _bit(lookup, index) + odd, 0
        while index != lookup.goal_index:
            mask, order, blank, index = self.step_home(lookup, mask, order, blank, low_bits - steps)
            steps += 1
        return steps

    def step_home(self, lookup: Any, mask: int, order: int, blank: int, distance: int) -> Any:
        lookups, region_of, untried = self.lookups, self.lookups.region_of, mask
        regions = lookups.layouts[lookups.layout_number(mask)].regions
        region = region_of[regions + blank]
        while untried:
            origin = lowest_bit(untried)
            untried &= untried - 1
            for way in range(WAYS):
                end = self.destinations[origin, way]
                if end < 0 or mask >> end & 1 or region_of[regions + end] != region:
                    continue
                moved = mask ^ 1 << origin ^ 1 << end
                reorder = reorder_index(order, mask & (1 << origin) - 1, moved & (1 << end) - 1)
                reordered = lookups.reorders[reorder]
                index = lookups.index(lookup, lookups.layout_number(moved), reordered, origin)
                if _change(lookup, index, distance) < 0:
                    return moved, reordered, origin, index
        raise AssertionError("a pattern table has no way home")


def read_distances(heuristic: IncrementalPatterns, nodes: Records, distances: Column) -> None:
    for number, lookup in enumerate(heuristic.lookups.each):
        for row in range(len(nodes)):
            distances[number, row] = heuristic.read(nodes[row], lookup)[2]


@compilable
def _bit(lookup: Any, index: int) -> int:
    return lookup.table[index >> 3] >> (index & 7) & 1  # type: ignore[no-any-return]


@compilable
def _change(lookup: Any, index: int, distance: int) -> int:
    """Of `distance + 1` and `distance - 1`, only one has the stored bit."""
    return 1 - ((2 * _bit(lookup, index) ^ distance + 1) & 2)


@lru_cache(maxsize=64)
def _slides(cell_of: bytes, shape: Shape) -> Any:
    slides = np.zeros(EDGES, SLIDE)
    for edge, cell in enumerate(destinations(shape).ravel().tolist()):
        if cell >= 0:
            origin, end = cell_of[cell], cell_of[edge // WAYS]
            slides[edge] = 1 << origin | 1 << end, (1 << origin) - 1, (1 << end) - 1, origin
    return slides
