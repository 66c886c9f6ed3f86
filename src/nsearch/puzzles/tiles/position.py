"""A board as its heuristics, fast paths and pictures see it. `Board` is built on those."""

from typing import Protocol, Self

from nsearch.puzzles.tiles.geometry import Shape, Tiles


class Position(Protocol):
    @property
    def tiles(self) -> Tiles: ...

    @property
    def shape(self) -> Shape: ...

    @property
    def blank(self) -> int: ...

    def with_tiles(self, tiles: Tiles) -> Self: ...

    def __hash__(self) -> int: ...
