"""Chooses which tiles share a table, for any shape and goal."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, pairwise, product
from math import comb, perm
from typing import Literal, TypeAlias

from attrs import frozen

from nsearch.puzzles.tiles.geometry import Shape, neighbours
from nsearch.puzzles.tiles.patterns.orders import MOST_TILES, block_size

Size: TypeAlias = Literal["small", "large"]
Cells: TypeAlias = tuple[int, ...]
Partition: TypeAlias = tuple[Cells, ...]

MOST_PLACEMENTS = {"small": 7_000_000, "large": 600_000_000}
VIEWS = 2  # A search takes the higher sum of this many partitions.

# Drawn with the blank in group "a", which has a cell to spare. The first large 5x5 one is Korf
# and Felner's (2002). Each after it added the most to a catalogue, on random boards.
KNOWN: dict[tuple[Shape, Size], list[str]] = {
    ((4, 4), "small"): ["aabb aabb aabb accc"],
    ((4, 4), "large"): ["aaaa aaaa bbbb bbbb"],
    ((5, 5), "small"): ["aaabb aaabb cceeb cceed cdddd"],
    ((5, 5), "large"): [
        "aaabb aaabb ccabb ccddd ccddd",
        "aabbb aabbb acddd acddd acccc",
        "aaabb aaabb accbb ccddd ccddd",
        "aabbc aabbc aaabc dddbc dddcc",
        "aabcc aabcc abbcc abddd abddd",
        "aaabb aaacb adccb ddccb dddcb",
        "aabcc aabcc abbcc abbdd adddd",
        "aabbb aabbc aaabc dddcc dddcc",
        "aaabb aacbb accbb acddd ccddd",
        "aaabb aaabb acccb dcccb ddddd",
        "aabbb aabbb aaccc daccc ddddd",
        "aaabb aaabc abbbc dddcc dddcc",
        "aabbc aabbc aabbc dadcc ddddc",
        "aaabc aabbc abbbc adccc ddddd",
        "aabbb aabbb aaccc adccc ddddd",
        "aabbb aabbb acccc acddd acddd",
    ],
}


@frozen(order=True)
class Pattern:
    """What a table depends on. Symmetric groups share one, on a board no wider than tall."""

    shape: Shape
    homes: Cells
    blank: int  # The first cell of the region that holds the blank's home.

    @property
    def name(self) -> str:
        cells = "-".join(map(str, self.homes))
        return f"tiles-{self.shape[0]}x{self.shape[1]}-cells-{cells}-blank-{self.blank}"

    @property
    def blocks(self) -> int:
        """An estimate from above. Crowded and narrow boards fall into more regions."""
        cells, tiles = self.shape[0] * self.shape[1], len(self.homes)
        regions = 1 + 3.7 * tiles**2 / (cells * self.shape[1] ** 1.5)
        return int(comb(cells, tiles) * regions)

    @property
    def entries(self) -> int:
        return self.blocks * block_size(len(self.homes))


@cache
def partitions(shape: Shape, blank: int, size: Size) -> tuple[Partition, ...]:
    """Partition the cells other than the blank's home in a few ways, such as two reflections."""
    return tuple(dict.fromkeys(ranked_partitions(shape, blank, size)))[:VIEWS]


def ranked_partitions(shape: Shape, blank: int, size: Size) -> Iterator[Partition]:
    """Yield partitions, the most promising first, some of them more than once."""
    for drawing in KNOWN.get((shape, size), ()):
        yield from _drawn(drawing.replace(" ", ""), shape, blank)
    yield from sorted(_cut(shape, blank, size), key=lambda each: -_adjacent(each, shape))


@cache
def pattern_of(group: Cells, shape: Shape, blank: int) -> tuple[Pattern, Cells]:
    """Return the table that serves a group, and where each cell of the board lies in it."""
    region = _region(blank, group, shape)
    return min(
        (Pattern(turned, tuple(sorted(to[c] for c in group)), min(to[c] for c in region)), to)
        for turned, to in symmetries(shape)
        if turned[0] >= turned[1]
    )


def symmetries(shape: Shape) -> Iterator[tuple[Shape, Cells]]:
    """Yield each way to flip or turn the board: its new shape, and where each cell goes."""
    rows, columns = shape
    for down, across in product(*((range(side), range(side)[::-1]) for side in shape)):
        yield shape, tuple(row * columns + column for row in down for column in across)
        yield (columns, rows), tuple(column * rows + row for row in down for column in across)


def _drawn(labels: str, shape: Shape, blank: int) -> Iterator[Partition]:
    for _, to in symmetries(shape):
        if labels[to[blank]] == "a":
            cells = [cell for cell in range(len(to)) if cell != blank]
            groups = ([c for c in cells if labels[to[c]] == label] for label in set(labels))
            yield _in_order(groups)


def _cut(shape: Shape, blank: int, size: Size) -> Iterator[Partition]:
    """Read the board in strips of every width and direction, and cut each reading into groups."""
    cells = shape[0] * shape[1]
    tiles = max(k for k in range(1, MOST_TILES + 1) if perm(cells, k) <= MOST_PLACEMENTS[size])
    whole, rest = divmod(cells - 1, tiles)
    cuts = list(accumulate([0, *[tiles] * whole, *[rest] * (rest > 0)]))
    for (_, columns), to in symmetries(shape):
        for width in range(1, columns + 1):
            reading = sorted(range(cells), key=lambda c: _along_strips(to[c], columns, width))
            reading.remove(blank)
            yield _in_order(reading[a:b] for a, b in pairwise(cuts))


def _in_order(groups: Iterable[list[int]]) -> Partition:
    return tuple(sorted(tuple(sorted(group)) for group in groups))


def _along_strips(cell: int, columns: int, width: int) -> tuple[int, int, int]:
    row, column = divmod(cell, columns)
    strip = column // width
    return strip, -row if strip % 2 else row, column


def _adjacent(partition: Partition, shape: Shape) -> int:
    """Tiles that are neighbours at home get in each other's way most, so keep them together."""
    exits = neighbours(shape)
    return sum(to in group for group in partition for cell in group for to in exits[cell].values())


def _region(blank: int, group: Cells, shape: Shape) -> list[int]:
    region = [blank]
    for cell in region:
        region += [to for to in neighbours(shape)[cell].values() if to not in (*group, *region)]
    return region
