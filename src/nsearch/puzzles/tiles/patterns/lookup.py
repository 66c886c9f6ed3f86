"""Finds a board's entries in the tables.

A *look-up* is one group of tiles in one view, with the table and the symmetry that serve it.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from attrs import Factory, frozen
from numpy.typing import NDArray

from nsearch.compiled.containers.columns import Column, Records, point, reference_to, tuple_of
from nsearch.compiled.kernels.loader import load
from nsearch.primitives.bits import popcount, prefetch
from nsearch.primitives.markers import compilable
from nsearch.puzzles.tiles.geometry import BLANK, Shape, Tiles
from nsearch.puzzles.tiles.patterns.builder import build, goal_block, inversion_weight
from nsearch.puzzles.tiles.patterns.layouts import (
    LAYOUT,
    LOW_BITS,
    LOW_MASK,
    block_size,
    dark_cells,
    layouts,
)
from nsearch.puzzles.tiles.patterns.partitions import (
    MOST_TILES,
    Partition,
    Pattern,
    partitions,
    pattern_of,
)
from nsearch.runtime.meter import Meter
from nsearch.runtime.table_files import load_or_build

CELLS = 32  # Room for the largest board that has tables.

LOOKUP = np.dtype(
    [
        ("table", reference_to("u1")),
        ("low", reference_to("u2")),
        ("high", reference_to("u4")),
        ("layouts", reference_to(LAYOUT)),
        ("block_size", "i8"),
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
    return f"{pattern.name}-{'bytes' if whole_distances else 'bits'}"


def make_lookups(
    goal: Tiles, shape: Shape, views: Sequence[Partition], meter: Meter, *, whole_distances: bool
) -> Records:
    """Return the look-ups of every view, loading or building their tables."""
    blank = goal.index(BLANK)
    groups = [(view, group) for view, partition in enumerate(views) for group in partition]
    lookups = np.zeros(len(groups), LOOKUP)
    for lookup, (view, group) in zip(lookups, groups, strict=True):
        pattern, cell_of = pattern_of(group, shape, blank)
        count = len(group)
        numbering = layouts(pattern.shape, count, meter)
        point(lookup["table"], _table(pattern, meter, whole_distances))
        point(lookup["low"], numbering.low)
        point(lookup["high"], numbering.high)
        point(lookup["layouts"], numbering.records)
        lookup["block_size"] = block_size(count)
        lookup["goal_index"] = goal_block(pattern, numbering) * block_size(count)
        lookup["goal_mask"] = sum(1 << home for home in pattern.homes)
        lookup["dark_cells"] = dark_cells(pattern.shape)
        lookup["in_view"], lookup["count"] = view, count
        lookup["members"][:count] = [goal[home] for home in sorted(group, key=cell_of.__getitem__)]
        lookup["weights"][:count] = [inversion_weight(member) for member in range(count)]
        lookup["cell_of"][: len(goal)] = cell_of
    return Records(lookups)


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
def layout_number(lookup: Any, mask: int) -> Any:
    return lookup.low[mask & LOW_MASK] + lookup.high[mask >> LOW_BITS]


@compilable
def index_in(lookup: Any, number: int, order: int, blank: int) -> Any:
    """`blank` is a cell of the table, not of the board."""
    layout = lookup.layouts[number]
    return (layout.first_block + layout.region_of[blank]) * lookup.block_size + order


@compilable
def index_of(lookup: Any, mask: int, order: int, blank: int) -> Any:
    return index_in(lookup, layout_number(lookup, mask), order, blank)


@compilable
def invert(tiles: Sequence[int], cells: Any) -> None:
    for cell in range(len(tiles)):
        cells[tiles[cell]] = cell


@frozen
class PatternSum:
    """The estimator over tables of whole distances. It runs only compiled."""

    lookups: Records
    cells: Column = Factory(lambda: Column.zeros(CELLS, "u1"))
    notes: Column = Factory(lambda: Column.zeros(CELLS, tuple_of("i8", "i8")))

    def estimate(self, tiles: Sequence[int]) -> int:
        """It takes three passes, so that the look-ups wait for memory together."""
        lookups, cells, notes = self.lookups, self.cells, self.notes
        invert(tiles, cells)
        for each, lookup in enumerate(lookups):
            mask, order = place(lookup, cells)  # type: ignore[arg-type]
            number = layout_number(lookup, mask)
            prefetch(lookup.layouts, number)
            notes[each] = (number, order)
        for each, lookup in enumerate(lookups):
            number, order = notes[each]
            index = index_in(lookup, number, order, lookup.cell_of[cells[BLANK]])
            prefetch(lookup.table, index)
            notes[each] = (index, 0)
        best = total = view = 0
        for each, lookup in enumerate(lookups):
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

    lookups: Records
    kernel: Callable[[PatternSum, bytes], int]
    _idle: list[PatternSum]

    @classmethod
    def of(cls, goal: Tiles, shape: Shape, meter: Meter) -> "PatternDatabase":
        small = partitions(shape, goal.index(BLANK), "small")
        lookups = make_lookups(goal, shape, small, meter, whole_distances=True)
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
