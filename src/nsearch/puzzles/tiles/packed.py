"""Boards as machine words, for the engine's compiled loop.

Each cell is a field of a word, the first cell in the lowest bits, and no field spans two words.
A board of up to 16 cells is one word; a larger one is a tuple of words.
"""

from functools import lru_cache, reduce
from math import inf
from typing import Any

import numpy as np
from attrs import define, evolve, frozen

from nsearch.compiled.containers.columns import Column, tuple_of
from nsearch.compiled.extensions.tuples import replaced
from nsearch.compiled.packing import Packing
from nsearch.engine.abilities import offers
from nsearch.engine.heuristics import NearestGoal
from nsearch.engine.loops.base import Space
from nsearch.primitives.bits import lowest_bit
from nsearch.primitives.markers import Size
from nsearch.protocols import HasPackedForm, Heuristic
from nsearch.puzzles.tiles.estimators import LinearConflict, TileCosts
from nsearch.puzzles.tiles.geometry import BLANK, MOVES, Shape, neighbours
from nsearch.puzzles.tiles.packed_estimators import (
    ByteCosts,
    NoEstimate,
    Smaller,
    Spreading,
    Stepping,
)
from nsearch.puzzles.tiles.position import Position
from nsearch.visited.cantor import with_digit

# No board of up to 16 cells is more than 140 moves from another (2x8 is the longest).
HIGHEST_F_IN_ONE_WORD = 142
MOST_EXITS = len(MOVES)


@frozen
class Fields:
    """Where each cell lies in a packed board."""

    width: int
    per_word: int
    words: Column
    shifts: Column

    def tile(self, board: Any, cell: int) -> int:
        return board[self.words[cell]] >> self.shifts[cell] & (1 << self.width) - 1  # type: ignore[no-any-return]

    def flipped(self, board: Any, cell: int, tile: int) -> Any:
        """Put a tile in an empty cell, or take it out again."""
        word = self.words[cell]
        return replaced(board, word, board[word] ^ tile << self.shifts[cell])

    def blank(self, board: Any) -> int:
        cell = 0
        while self.tile(board, cell) != BLANK:
            cell += 1
        return cell

    def spread(self, board: Any, tiles: Column) -> None:
        cell, width = 0, self.width
        for word in board:
            for place in range(min(self.per_word, len(tiles) - cell)):
                tiles[cell + place] = word >> width * place & (1 << width) - 1
            cell += self.per_word


@frozen
class Nibbles:
    """The same for one word with four bits a cell, where it takes fewer instructions."""

    def tile(self, board: int, cell: int) -> int:
        return board >> 4 * cell & 15

    def flipped(self, board: int, cell: int, tile: int) -> int:
        return board ^ tile << 4 * cell

    def blank(self, board: int) -> int:
        any_bit_set = board | board >> 1 | board >> 2 | board >> 3
        return lowest_bit(~any_bit_set & 0x1111111111111111) >> 2

    def without(self, board: int, cell: int) -> int:
        """Close the gap: the cells after this one each move up a place."""
        before = (1 << 4 * cell) - 1
        return board & before | board >> 4 & ~before

    def spread(self, board: int, tiles: Column) -> None:
        for cell in range(len(tiles)):
            tiles[cell] = self.tile(board, cell)


@frozen
class PackedBoards:
    """The `Space` of packed boards."""

    fields: Any
    estimator: Any
    exits: Column  # For each cell: how many neighbours it has, then those neighbours.
    children: Column

    def successors(self, board: Any) -> Any:
        blank = self.fields.blank(board)
        for move in range(MOST_EXITS):  # Making one or two too many is quicker than a branch.
            cell = self.exits[blank, 1 + move]
            tile = self.fields.tile(board, cell)
            child = self.fields.flipped(self.fields.flipped(board, cell, tile), blank, tile)
            self.children[move] = (move, child, 1)
        return self.children[: self.exits[blank, 0]]

    def estimate(self, board: Any) -> float:
        return self.estimator.estimate(board)  # type: ignore[no-any-return]

    def preview(self) -> "PackedBoards":
        return self

    def copy_if_cheap(self) -> "PackedBoards | None":
        """Return a space with its own children, if estimates are cheap enough to repeat."""
        if not isinstance(self.estimator, ByteCosts):
            return None
        return evolve(self, children=Column(self.children.array.copy()))


@frozen
class Ranker:
    """`Board.rank`, for a board of one word. No larger one has few enough ranks."""

    fields: Nibbles
    cells: Size

    def of(self, board: int) -> int:
        number = blank = self.fields.blank(board)
        tiles, unused = self.fields.without(board, blank), (1 << self.cells) - 2
        for place in range(self.cells - 3):
            number, unused = with_digit(number, unused, self.fields.tile(tiles, place))
        return number


@define
class BoardPacking(Packing):
    board: Position  # Any of the search's.

    @property
    def branching(self) -> int:
        return len(MOVES)

    @property
    def never_zero(self) -> bool:
        return True

    @property
    def width(self) -> int:
        return max(4, (len(self.board.tiles) - 1).bit_length())

    @property
    def words(self) -> int:
        return -(-len(self.board.tiles) // (64 // self.width))

    @property
    def state_type(self) -> np.dtype[Any]:
        return np.dtype("i8") if self.words == 1 else tuple_of(*["i8"] * self.words)

    @property
    def highest_f(self) -> float:
        return HIGHEST_F_IN_ONE_WORD if self.words == 1 and not self.stores_floats else inf

    def pack(self, board: Position) -> Any:
        width = self.width
        per_word = 64 // width
        words = []
        for first in range(0, len(board.tiles), per_word):
            word = 0
            for tile in reversed(board.tiles[first : first + per_word]):
                word = word << width | tile
            words.append(word - (word >> 63 << 64))
        return words[0] if len(words) == 1 else tuple(words)

    def unpack(self, packed: Any) -> Position:
        width = self.width
        words = packed if isinstance(packed, tuple) else (packed,)
        shifts, mask = range(0, 65 - width, width), (1 << width) - 1
        tiles = [word >> shift & mask for word in words for shift in shifts]
        return self.board.with_tiles(tuple(tiles[: len(self.board.tiles)]))

    def space(self, heuristic: Heuristic | None, *, backward: bool) -> PackedBoards:
        return PackedBoards(
            self._fields(),
            NoEstimate() if heuristic is None else self._estimator(heuristic),
            _exits(self.board.shape),
            Column.zeros(len(MOVES), tuple_of("i8", self.state_type, "i8")),
        )

    def ranker(self) -> Ranker:
        return Ranker(Nibbles(), len(self.board.tiles))

    def incremental(self, space: Space, plain: Space) -> Space:
        """Real estimates would gather rounding errors, so only whole ones go move by move."""
        if not isinstance(plain, PackedBoards) or not isinstance(plain.estimator, Spreading):
            return space
        if self.stores_floats or not isinstance(
            plain.estimator.estimator, LinearConflict | TileCosts
        ):
            return space
        return Stepping(space, self._spreading(plain.estimator.estimator), plain.exits)

    def part_for(self, heuristic: Any) -> Any:
        """Return the estimator of a column of tiles that a heuristic is."""
        if isinstance(heuristic, NearestGoal):
            return reduce(Smaller, map(self.part_for, heuristic.by_goal))
        if offers(heuristic, HasPackedForm):
            return heuristic.packed(self.part_for, None)
        return heuristic.part()

    def _fields(self) -> Fields | Nibbles:
        if self.words == 1:
            return Nibbles()
        words, places = np.divmod(np.arange(len(self.board.tiles)), 64 // self.width)
        return Fields(self.width, 64 // self.width, Column(words), Column(places * self.width))

    def _estimator(self, heuristic: Heuristic) -> ByteCosts | Spreading:
        part = self.part_for(heuristic)
        # Added in pairs, real costs would round otherwise than they do interpreted.
        if self.words == 1 and isinstance(part, TileCosts) and not self.stores_floats:
            return ByteCosts.of(part, len(self.board.tiles))
        return self._spreading(part)

    def _spreading(self, part: Any) -> Spreading:
        return Spreading(part, self._fields(), Column.zeros(len(self.board.tiles), "i8"))


@lru_cache
def _exits(shape: Shape) -> Column:
    rows = [[len(exits), *exits.values()] for exits in neighbours(shape)]
    return Column(np.array([row + [0] * (1 + len(MOVES) - len(row)) for row in rows], "i2"))
