"""Numbers the layouts and blocks of up to `count` tiles on a board."""

from typing import Any, TypeAlias

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.patterns.orders import reorders
from nsearch.runtime.meter import Meter
from nsearch.runtime.table_files import Arrays, load_or_build

Masks: TypeAlias = NDArray[np.int64]

LOW_BITS = 13  # A layout's number is a sum of two look-ups, one for each half of its mask.
LOW_MASK = (1 << LOW_BITS) - 1
LAYOUT = np.dtype([("first_block", "u4"), ("regions", "u4")])


@frozen(eq=False)
class Layouts:
    low: NDArray[Any]
    high: NDArray[Any]
    records: NDArray[Any]  # One LAYOUT for each mask. Each count of tiles has its own block 0.
    region_of: NDArray[Any]  # At a layout's `regions` + cell. Many layouts share a run of it.
    reorders: NDArray[np.uint16]
    occupied: Masks  # For each block of the full count,
    region: Masks  # and the cells where its blank can be.

    def block_of(self, occupied: Any, blank: int) -> Any:
        layout = self.records[self.low[occupied & LOW_MASK] + self.high[occupied >> LOW_BITS]]
        return layout["first_block"] + self.region_of[layout["regions"] + blank]


def dark_cells(shape: Shape) -> int:
    """Return the mask of a chessboard. Every move takes a tile to the other colour."""
    rows, columns = shape
    return sum(1 << cell for cell in range(rows * columns) if sum(divmod(cell, columns)) % 2)


_loaded: dict[tuple[Shape, int], Layouts] = {}


def layouts(shape: Shape, count: int, meter: Meter) -> Layouts:
    if (shape, count) not in _loaded:
        name = f"layouts-{shape[0]}x{shape[1]}-up-to-{count}"
        arrays = load_or_build(name, lambda: _number(shape, count, meter), meter, even_if_tiny=True)
        _loaded[shape, count] = Layouts(**{**arrays, "records": arrays["records"].view(LAYOUT)})
    return _loaded[shape, count]


def _number(shape: Shape, count: int, meter: Meter) -> Arrays:
    cells = shape[0] * shape[1]
    masks = _subsets(cells, count)
    masks = masks[np.argsort(masks >> LOW_BITS, kind="stable")]
    records, region_of = np.zeros(len(masks), LAYOUT), np.zeros((len(masks), cells), "u1")
    regions = []
    unassigned = ~masks & (1 << cells) - 1
    while len(left := np.flatnonzero(unassigned)):
        meter.check("building tables")
        regions.append(np.zeros_like(masks))
        regions[-1][left] = _first_region(unassigned[left], shape)
        unassigned ^= regions[-1]
        region_of[left] += unassigned[left, None] >> np.arange(cells) & 1 > 0
    runs, run_of = np.unique(region_of.view(f"V{cells}").ravel(), return_inverse=True)
    records["regions"] = run_of * cells
    by_layout = np.transpose(regions)
    counts = np.count_nonzero(by_layout, axis=1)
    for tiles in range(count + 1):
        alike = np.bitwise_count(masks) == tiles
        records["first_block"][alike] = np.cumsum(counts[alike]) - counts[alike]
    full = np.bitwise_count(masks) == count

    # Every high half goes with the same low halves in the same order, as far as tiles are left.
    low, lows = np.zeros(1 << LOW_BITS, "u2"), masks[masks <= LOW_MASK]
    low[lows] = np.arange(len(lows))
    high = np.searchsorted(masks >> LOW_BITS, np.arange(1 << max(0, cells - LOW_BITS)))
    return {
        "low": low,
        "high": high.astype("u4"),
        "records": records.view("u1"),
        "region_of": runs.view("u1"),
        "reorders": reorders(count),
        "occupied": np.repeat(masks[full], counts[full]),
        "region": by_layout[full][by_layout[full] != 0],
    }


def _subsets(cells: int, count: int) -> Masks:
    """Return the masks with up to `count` of `cells` bits set, by that number and then by value."""
    by_count = [np.zeros(1 if bits == 0 else 0, np.int64) for bits in range(count + 1)]
    for cell in range(cells):
        for bits in range(count, 0, -1):
            by_count[bits] = np.concatenate([by_count[bits], by_count[bits - 1] | 1 << cell])
    return np.concatenate(by_count)


def _first_region(free: Masks, shape: Shape) -> Masks:
    """Flood each mask of free cells from its lowest."""
    rows, columns = shape
    has_right = sum(1 << cell for cell in range(rows * columns) if (cell + 1) % columns)
    region = free & -free
    while True:
        around = region << columns | region >> columns
        around |= (region & has_right) << 1 | region >> 1 & has_right
        grown = region | around & free
        if np.array_equal(grown, region):
            return region
        region = grown
