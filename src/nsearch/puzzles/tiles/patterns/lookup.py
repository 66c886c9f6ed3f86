"""Finds a board's entries in the tables.

A *look-up* is one group of tiles in one view, with the table and the symmetry that serve it.
"""

from collections.abc import Callable, Sequence
from math import factorial
from typing import Any

import numpy as np
from attrs import Factory, frozen
from numpy.typing import NDArray

from nsearch.compiled.containers.columns import Column, Records, point, reference_to, tuple_of
from nsearch.compiled.kernels.loader import load
from nsearch.primitives.bits import popcount, prefetch
from nsearch.primitives.markers import compilable
from nsearch.puzzles.tiles.geometry import BLANK, Shape, Tiles
from nsearch.puzzles.tiles.patterns.builder import build, goal_block
from nsearch.puzzles.tiles.patterns.layouts import LOW_BITS, LOW_MASK, dark_cells, layouts
from nsearch.puzzles.tiles.patterns.orders import MOST_TILES, inversion_weight
from nsearch.puzzles.tiles.patterns.partitions import Partition, Pattern, partitions, pattern_of
from nsearch.runtime.meter import Meter
from nsearch.runtime.table_files import load_or_build

CELLS = 32  # Room for the largest board that has tables.

LOOKUP = np.dtype(
    [
        ("table", reference_to("u1")),
        ("row_length", "i8"),
        ("goal_index", "i8"),
        ("goal_mask", "u4"),
        ("dark_cells", "u4"),
        ("in_view", "u2"),
        ("count", "u1"),
        ("members", "u1", (MOST_TILES,)),  # Its tiles, in the order of their homes in the table.
        ("weights", "u2", (MOST_TILES,)),
        ("cell_of", "u1", (CELLS,)),  # Where each cell of the board lies in the table.
    ],
    align=True,
)

_loaded: dict[str, NDArray[np.uint8]] = {}


def table_name(pattern: Pattern, whole_distances: bool) -> str:
    return f"{pattern.name}-by-order-{'bytes' if whole_distances else 'bits'}"


@frozen
class Lookups:
    """The look-ups of every view, and the numbering that their tables share."""

    each: Records
    layouts: Records
    low: Column
    high: Column
    region_of: Column
    reorders: Column

    @classmethod
    def of(
        cls, goal: Tiles, shape: Shape, views: Sequence[Partition], meter: Meter, *, whole: bool
    ) -> "Lookups":
        """Load or build the tables, which hold `whole` distances or else one bit of each."""
        groups = [(view, group) for view, partition in enumerate(views) for group in partition]
        numbering = layouts(table_shape(shape), max(len(group) for _, group in groups), meter)
        lookups = np.zeros(len(groups), LOOKUP)
        for lookup, (view, group) in zip(lookups, groups, strict=True):
            pattern, cell_of = pattern_of(group, shape, goal.index(BLANK))
            count, table = len(group), _table(pattern, meter, whole)
            point(lookup["table"], table)
            lookup["row_length"] = len(table) * (1 if whole else 8) // factorial(count)
            lookup["goal_index"] = goal_block(pattern, numbering)
            lookup["goal_mask"] = sum(1 << home for home in pattern.homes)
            lookup["dark_cells"] = dark_cells(pattern.shape)
            lookup["in_view"], lookup["count"] = view, count
            homes = sorted(group, key=cell_of.__getitem__)
            lookup["members"][:count] = [goal[home] for home in homes]
            lookup["weights"][:count] = [inversion_weight(member) for member in range(count)]
            lookup["cell_of"][: len(goal)] = cell_of
        columns = numbering.low, numbering.high, numbering.region_of, numbering.reorders
        return cls(Records(lookups), Records(numbering.records), *map(Column, columns))

    def layout_number(self, mask: int) -> Any:
        return self.low[mask & LOW_MASK] + self.high[mask >> LOW_BITS]

    def index(self, lookup: Any, layout_number: int, order: int, blank: int) -> Any:
        """`blank` is a cell of the table, not of the board."""
        layout = self.layouts[layout_number]
        block = layout.first_block + self.region_of[layout.regions + blank]
        return order * lookup.row_length + block


def table_shape(shape: Shape) -> Shape:
    return max(shape), min(shape)


def _table(pattern: Pattern, meter: Meter, whole_distances: bool) -> NDArray[np.uint8]:
    """Tables stay mapped for the life of the process, since look-ups point into them."""
    name = table_name(pattern, whole_distances)

    def build_entries() -> dict[str, NDArray[Any]]:
        entries = build(pattern, meter, whole_distances=whole_distances)
        return {"entries": entries.astype(entries.dtype.newbyteorder("<"), copy=False).view("u1")}

    if name not in _loaded:
        _loaded.setdefault(
            name, load_or_build(name, build_entries, meter, even_if_tiny=True)["entries"]
        )
    return _loaded[name]


@compilable
def place(lookup: Any, cells: Sequence[int]) -> tuple[int, int]:
    """Return the mask and the order of a look-up's tiles, given the cell of every tile."""
    mask = order = 0
    for member in range(lookup.count):
        cell = lookup.cell_of[cells[lookup.members[member]]]
        order += lookup.weights[member] * popcount(mask >> cell)
        mask |= 1 << cell
    return mask, order


@compilable
def invert(tiles: Sequence[int], cells: Any) -> None:
    for cell in range(len(tiles)):
        cells[tiles[cell]] = cell


@frozen
class PatternSum:
    """The estimator over tables of whole distances. It runs only compiled."""

    lookups: Lookups
    cells: Column = Factory(lambda: Column.zeros(CELLS, "u1"))
    notes: Column = Factory(lambda: Column.zeros(CELLS, tuple_of("i8", "i8")))

    def estimate(self, tiles: Sequence[int]) -> int:
        """It takes three passes, so that the look-ups wait for memory together."""
        lookups, cells, notes = self.lookups, self.cells, self.notes
        invert(tiles, cells)
        for each, lookup in enumerate(lookups.each):
            mask, order = place(lookup, cells)  # type: ignore[arg-type]
            number = lookups.layout_number(mask)
            prefetch(lookups.layouts, number)
            notes[each] = (number, order)
        for each, lookup in enumerate(lookups.each):
            number, order = notes[each]
            index = lookups.index(lookup, number, order, lookup.cell_of[cells[BLANK]])
            prefetch(lookup.table, index)
            notes[each] = (index, 0)
        best = total = view = 0
        for each, lookup in enumerate(lookups.each):
            if lookup.in_view != view:
                best, total, view = max(best, total), 0, lookup.in_view
            index, _ = notes[each]
            total += lookup.table[index]
        return max(best, total)


def estimate(estimator: PatternSum, tiles: Sequence[int]) -> int:
    return estimator.estimate(tiles)


@frozen
class PatternDatabase:
    """Lets Python call a `PatternSum`, from any thread."""

    lookups: Lookups
    kernel: Callable[[PatternSum, bytes], int]
    _idle: list[PatternSum]

    @classmethod
    def of(cls, goal: Tiles, shape: Shape, meter: Meter) -> "PatternDatabase":
        small = partitions(shape, goal.index(BLANK), "small")
        lookups = Lookups.of(goal, shape, small, meter, whole=True)
        part = PatternSum(lookups)
        return cls(lookups, load(meter, (estimate, part, bytes(goal)))[0], [part])

    def new_part(self) -> PatternSum:
        return PatternSum(self.lookups)

    def estimate(self, tiles: Tiles) -> int:
        try:
            part = self._idle.pop()
        except IndexError:
            part = self.new_part()
        h = self.kernel(part, bytes(tiles))
        self._idle.append(part)
        return h
