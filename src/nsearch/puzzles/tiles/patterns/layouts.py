"""Numbers the layouts and blocks of `count` tiles on a board."""

from math import factorial
from typing import Any, TypeAlias

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from nsearch.puzzles.tiles.geometry import Shape
from nsearch.runtime.meter import Meter
from nsearch.runtime.table_files import Arrays, load_or_build

Masks: TypeAlias = NDArray[np.int64]

LOW_BITS = 13  # A layout's number is a sum of two look-ups, one for each half of its mask.
LOW_MASK = (1 << LOW_BITS) - 1
LAYOUT = np.dtype([("first_block", "u4"), ("region_of", "u1", (28,))])


@frozen(eq=False)
class Layouts:
    low: NDArray[Any]
    high: NDArray[Any]
    records: NDArray[Any]  # One LAYOUT for each mask, in increasing order.
    occupied: Masks  # For each block,
    region: Masks  # and the cells where its blank can be.

    def block_of(self, occupied: Any, blank: int) -> Any:
        layout = self.low[occupied & LOW_MASK] + self.high[occupied >> LOW_BITS]
        return self.records["first_block"][layout] + self.records["region_of"][layout, blank]


def block_size(count: int) -> int:
    """Blocks are whole 64-bit words."""
    return -(-factorial(count) // 64) * 64


def dark_cells(shape: Shape) -> int:
    """Return the mask of a chessboard. Every move takes a tile to the other colour."""
    rows, columns = shape
    return sum(1 << cell for cell in range(rows * columns) if sum(divmod(cell, columns)) % 2)


_loaded: dict[tuple[Shape, int], Layouts] = {}


def layouts(shape: Shape, count: int, meter: Meter) -> Layouts:
    if (shape, count) not in _loaded:
        name = f"layouts-{shape[0]}x{shape[1]}-of-{count}"
        arrays = load_or_build(name, lambda: _number(shape, count, meter), meter, even_if_tiny=True)
        _loaded[shape, count] = Layouts(**{**arrays, "records": arrays["records"].view(LAYOUT)})
    return _loaded[shape, count]


def _number(shape: Shape, count: int, meter: Meter) -> Arrays:
    cells = shape[0] * shape[1]
    masks = _subsets(cells, count)
    records = np.zeros(len(masks), LAYOUT)
    regions = []
    unassigned = ~masks & (1 << cells) - 1
    while len(left := np.flatnonzero(unassigned)):
        meter.check("building tables")
        regions.append(np.zeros_like(masks))
        regions[-1][left] = _first_region(unassigned[left], shape)
        unassigned ^= regions[-1]
        records["region_of"][left, :cells] += unassigned[left, None] >> np.arange(cells) & 1 > 0
    by_layout = np.transpose(regions)
    counts = np.count_nonzero(by_layout, axis=1)
    records["first_block"] = np.cumsum(counts) - counts

    low = np.zeros(1 << LOW_BITS, "u4")
    for bits in range(count + 1):
        low[_subsets(LOW_BITS, bits)] = np.arange(len(_subsets(LOW_BITS, bits)))
    high = np.searchsorted(masks, np.arange(1 << max(0, cells - LOW_BITS)) << LOW_BITS)
    return {
        "low": low.astype("u2"),
        "high": high.astype("u4"),
        "records": records.view("u1"),
        "occupied": np.repeat(masks, counts),
        "region": by_layout[by_layout != 0],
    }


def _subsets(cells: int, count: int) -> Masks:
    """Return the masks with `count` of `cells` bits set, in increasing order."""
    by_count = [np.zeros(1 if bits == 0 else 0, np.int64) for bits in range(count + 1)]
    for cell in range(cells):
        for bits in range(count, 0, -1):
            by_count[bits] = np.concatenate([by_count[bits], by_count[bits - 1] | 1 << cell])
    return by_count[count]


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
