"""The whole graph of a small sliding-tile puzzle, a layer at a time in numpy.

It shares no code with the solver, so it is also an independent witness.
"""

from collections.abc import Iterator, Sequence
from struct import iter_unpack
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.geometry import MOVES, Shape, neighbours
from nsearch.testing.graph import Edges, Graph, Indices

MOST_CELLS = 15  # A board is a signed word, with four bits for each cell.


@frozen(eq=False, repr=False)
class BoardRows(Sequence[Board]):
    """Boards kept as the rows of an array, and made only as they are read."""

    goal: Board
    tiles: NDArray[np.uint8]

    def __len__(self) -> int:
        return len(self.tiles)

    def __getitem__(self, number: Any) -> Any:
        return self.goal.with_tiles(tuple(self.tiles[number].tolist()))

    def __iter__(self) -> Iterator[Board]:
        return map(self.goal.with_tiles, iter_unpack(f"{len(self.goal.tiles)}B", self.tiles.data))


def tile_graph(goal: Board) -> Graph:
    """Number the boards that can reach the goal, the nearest first."""
    shifts = 4 * np.arange(len(goal.tiles))
    layers = [np.array([np.sum(np.array(goal.tiles) << shifts)])]
    blanks: Indices = np.array([goal.blank])
    inner, outer, numbered = [], [], 0
    while len(layer := layers[-1]):
        parents, children, cells = _children(layer, blanks, goal.shape)
        # A move changes the colour of the blank's cell, so it never stays within a layer.
        onward = ~np.isin(children, layers[-2:][0])
        words, firsts, places = np.unique(children[onward], return_index=True, return_inverse=True)
        inner.append(numbered + parents[onward])
        numbered += len(layer)
        outer.append(numbered + places)
        layers.append(words)
        blanks = cells[onward][firsts]

    words = np.concatenate(layers)
    tiles = np.stack([(words >> shift & 15).astype(np.uint8) for shift in shifts], axis=1)
    sources, targets = np.concatenate(inner + outer), np.concatenate(outer + inner)
    edges = Edges(sources, targets, np.broadcast_to(1, len(sources)))
    distances = np.repeat(np.arange(len(layers)), list(map(len, layers)))
    return Graph(BoardRows(goal, tiles), edges, np.array([0]), distances, complete=True)


def _children(words: Indices, blanks: Indices, shape: Shape) -> tuple[Indices, Indices, Indices]:
    """For every legal move, return its parent's place, the child and the child's blank."""
    exits = np.array([[cells.get(move, -1) for move in MOVES] for cells in neighbours(shape)])
    parents, moves = np.nonzero(exits[blanks] >= 0)
    words, blanks = words[parents], blanks[parents]
    cells = exits[blanks, moves]
    tiles = words >> 4 * cells & 15
    return parents, words ^ tiles << 4 * cells ^ tiles << 4 * blanks, cells
