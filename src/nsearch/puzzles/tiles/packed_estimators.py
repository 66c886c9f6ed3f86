"""Ways to bring a heuristic, which reads a sequence of tiles, to packed boards."""

from typing import Any

import numpy as np
from attrs import define, frozen

from nsearch.compiled.containers.columns import Column
from nsearch.puzzles.tiles.estimators import TileCosts
from nsearch.puzzles.tiles.geometry import BLANK


@frozen
class NoEstimate:
    def estimate(self, board: Any) -> int:
        return 0


@frozen
class Smaller:
    """The lower of the estimates for two goals."""

    first: Any
    second: Any

    def estimate(self, tiles: Any) -> Any:
        return min(self.first.estimate(tiles), self.second.estimate(tiles))


@frozen
class Spreading:
    """Gives a packed board to an estimator as a sequence of tiles."""

    estimator: Any
    fields: Any
    tiles: Column

    def estimate(self, board: Any) -> Any:
        self.fields.spread(board, self.tiles)
        return self.estimator.estimate(self.tiles)


@frozen
class ByteCosts:
    """`TileCosts` for a board of one word, looked up two cells at a time."""

    costs: Column  # At the byte's place * 256 + its value.

    @classmethod
    def of(cls, estimator: TileCosts, cells: int) -> "ByteCosts":
        given = np.asarray(estimator.costs.array).reshape(cells, cells)  # type: ignore[attr-defined]
        costs = np.zeros((16, 16), given.dtype)
        costs[:cells, :cells] = given
        return cls(Column((costs[1::2, :, None] + costs[::2, None, :]).ravel()))

    def estimate(self, board: int) -> Any:
        total = 0
        for place in range(8):
            total += self.costs[256 * place + (board >> 8 * place & 255)]
        return total


@define
class Stepping:
    """Wraps a `Space`, and estimates a child by what one move changes in its parent.

    So `estimate` takes only children of the board that was expanded last, as the loop does.
    """

    space: Any
    parent: Spreading
    exits: Column  # As in `PackedBoards`.
    blank: int = 0
    h: int = 0

    def successors(self, board: Any) -> Any:
        children = self.space.successors(board)  # First, since it may start fetching memory.
        self.blank, self.h = self.parent.fields.blank(board), self.parent.estimate(board)
        return children

    def estimate(self, child: Any) -> Any:
        tiles, now, way = self.parent.tiles, self.blank, 1
        while self.parent.fields.tile(child, self.exits[now, way]) != BLANK:
            way += 1
        before = self.exits[now, way]
        tiles[now], tiles[before] = tiles[before], BLANK
        change = self.parent.estimator.change(tiles, before, now)
        tiles[now], tiles[before] = BLANK, tiles[now]
        return self.h + change
