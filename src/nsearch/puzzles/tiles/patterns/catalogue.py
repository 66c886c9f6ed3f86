"""A catalogue: many tables, and every partition that they serve between them.

Which partitions prune best differs widely from board to board, so a long search picks its own.
"""

from collections.abc import Iterator
from functools import lru_cache

from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.patterns.partitions import (
    Cells,
    Partition,
    Pattern,
    pattern_of,
    ranked_partitions,
    symmetries,
)

CATALOGUE_CELLS = range(22, 26)  # Fewer cells have seven tiles a table, and few such tables fit.
CATALOGUE_BYTES = 640_000_000
CATALOGUE_GROUPS = 4  # In each partition.
CHOSEN_VIEWS = 4  # More would prune more nodes, but not enough to pay for reading them.


@lru_cache(maxsize=32)
def catalogue(shape: Shape, blank: int) -> tuple[Partition, ...]:
    """A table also serves its group turned or mirrored, so few tables give many partitions."""
    patterns = _affordable_patterns(shape, blank)
    images = {
        tuple(sorted(to[home] for home in pattern.homes))
        for pattern in patterns
        for turned, to in symmetries(pattern.shape)
        if turned == shape
    }
    groups = [g for g in sorted(images) if blank not in g]
    groups = [g for g in groups if pattern_of(g, shape, blank)[0] in patterns]
    covers = _covers(set(range(shape[0] * shape[1])) - {blank}, groups)
    return tuple(cover for cover in covers if len(cover) == CATALOGUE_GROUPS)


def _affordable_patterns(shape: Shape, blank: int) -> set[Pattern]:
    patterns: set[Pattern] = set()
    for partition in ranked_partitions(shape, blank, "large"):
        more = patterns | {pattern_of(group, shape, blank)[0] for group in partition}
        if sum(pattern.entries for pattern in more) // 8 <= CATALOGUE_BYTES:
            patterns = more
    return patterns


def _covers(cells: set[int], groups: list[Cells]) -> Iterator[Partition]:
    """Yield each way to split the cells among some of the groups."""
    if not cells:
        yield ()
        return
    fitting, first = [group for group in groups if cells.issuperset(group)], min(cells)
    for group in fitting:
        if first in group:
            for rest in _covers(cells.difference(group), fitting):
                yield group, *rest
