"""Sliding tiles where each tile has its own cost to move."""

from collections.abc import Callable, Iterator, Mapping
from math import inf
from numbers import Integral, Real
from typing import Any

from attrs import field, frozen

from nsearch.compiled.native.decorator import native
from nsearch.errors import unknown_name
from nsearch.primitives.records import updated
from nsearch.primitives.tuples import swapped
from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.geometry import BLANK, OPPOSITE, Shape, Tiles, neighbours, steps_between
from nsearch.puzzles.tiles.start_and_goal import read_pair

MOST_CELLS_FOR_A_STAR = 12


@frozen
class Tray:
    """All that no move changes."""

    shape: Shape
    costs: tuple[float, ...]  # By tile, with 0 for the blank.
    # For each cell of the blank: a move, the move that undoes it, and the cell that it goes to.
    slides: list[list[tuple[str, str, int]]] = field(eq=False)


@native
@frozen(init=False, repr=False)
class WeightedBoard:
    """A board on which each tile has its own cost to move.

    Args:
        board: Anything that `Board` takes.
        cost: A function of a tile, or a mapping from tiles. By default a tile costs its number.

    >>> from nsearch import solve
    >>> solve(WeightedBoard("1 2 3/4 5 6/0 7 8")).cost
    15
    """

    tiles: Tiles
    tray: Tray = field(hash=False)

    undirected = True

    def __init__(
        self, board: object, cost: Callable[[int], float] | Mapping[int, float] = int
    ) -> None:
        board = Board(board)
        price = cost.get if isinstance(cost, Mapping) else cost
        if not callable(price):
            raise TypeError(f"cost must be a function of a tile or a mapping, not {cost!r}")
        costs = (_checked(tile, price(tile)) for tile in range(1, len(board.tiles)))
        slides = [
            [(move, OPPOSITE[move], cell) for move, cell in cells.items()]
            for cells in neighbours(board.shape)
        ]
        self.__attrs_init__(board.tiles, Tray(board.shape, (0, *costs), slides))

    @property
    def board(self) -> Board:
        """The board without its costs."""
        return Board.goal("blank-last", self.tray.shape).with_tiles(self.tiles)

    @property
    def costs(self) -> tuple[float, ...]:
        """The cost of each tile, with 0 for the blank."""
        return self.tray.costs

    @property
    def default_algorithm(self) -> str:
        return "a*" if len(self.tiles) <= MOST_CELLS_FOR_A_STAR else "ida*"

    def successors(self) -> Iterator[tuple[str, "WeightedBoard", float]]:
        tiles, blank = self.tiles, self.tiles.index(BLANK)
        for move, _, cell in self.tray.slides[blank]:
            yield move, updated(self, tiles=swapped(tiles, blank, cell)), self.costs[tiles[cell]]

    def predecessors(self) -> Iterator[tuple[str, "WeightedBoard", float]]:
        tiles, blank = self.tiles, self.tiles.index(BLANK)
        for _, move, cell in self.tray.slides[blank]:
            yield move, updated(self, tiles=swapped(tiles, blank, cell)), self.costs[tiles[cell]]

    def goal(self, board: object) -> "WeightedBoard":
        """Return a goal with these costs, from a board or a name such as "blank-first"."""
        return updated(self, tiles=read_pair(self.board, board)[1].tiles)

    def default_goal(self) -> "WeightedBoard":
        return updated(self, tiles=self.board.default_goal().tiles)

    def why_unreachable(self, goal: "WeightedBoard") -> str | None:
        if not isinstance(goal, WeightedBoard) or goal.costs != self.costs:
            raise ValueError(f"the goal must have the start's costs; pass start.goal({goal!r})")
        return self.board.why_unreachable(goal.board)

    def heuristic(self, goal: "WeightedBoard", name: str | None = None) -> "WeightedManhattan":
        if name not in (None, "manhattan"):
            raise ValueError(unknown_name("heuristic", name, ["manhattan"]))
        cells, columns = range(len(goal.tiles)), goal.tray.shape[1]
        homes = list(map(goal.tiles.index, cells))
        costs = [
            goal.costs[tile] * steps_between(cell, home, columns)
            for cell in cells
            for tile, home in enumerate(homes)
        ]
        return WeightedManhattan(goal, costs)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(board={self.board!r}, costs={self.costs})"


@frozen
class WeightedManhattan:
    """Each tile's distance from home, times its cost."""

    admissible_for: WeightedBoard
    costs: list[float] = field(repr=False, eq=False)  # At cell * cells + tile.

    def __call__(self, state: WeightedBoard) -> float:
        costs, cells = self.costs, len(state.tiles)
        total: float = 0
        for cell, tile in enumerate(state.tiles):
            total += costs[cell * cells + tile]
        return total


def _checked(tile: int, cost: Any) -> float:
    if not (isinstance(cost, Real) and 0 <= float(cost) < inf):
        raise ValueError(f"tile {tile} costs {cost!r}; a cost must be a finite number, 0 or more")
    return int(cost) if isinstance(cost, Integral) else float(cost)
