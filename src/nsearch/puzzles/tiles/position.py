"""A board as its heuristics, fast paths and pictures see it. `Board` is built on those."""

from collections.abc import Sequence
from typing import Protocol, Self

from nsearch.marks import compilable
from nsearch.puzzles.tiles.geometry import BLANK, Shape, Tiles
from nsearch.visited.cantor import rank_from


class Position(Protocol):
    @property
    def tiles(self) -> Tiles: ...

    @property
    def shape(self) -> Shape: ...

    @property
    def blank(self) -> int: ...

    def with_tiles(self, tiles: Tiles) -> Self: ...

    def rank_count(self) -> int: ...

    def __hash__(self) -> int: ...


@compilable
def rank_tiles(tiles: Sequence[int], blank: int, per_blank: int) -> int:
    # Ranks 2n and 2n + 1 differ by one swap, so exactly one of them can be reached.
    return blank * per_blank + (rank_from(tiles, BLANK + 1) >> 1)
