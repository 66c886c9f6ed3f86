"""Sliding tiles where each tile has its own cost to move."""

from collections.abc import Callable, Iterator, Mapping
from math import inf
from numbers import Integral, Real
from typing import Any

from attrs import field, frozen

from nsearch.compiled.forms import packed_form
from nsearch.compiled.user_code.njit_form import needs_no_user_code, njit_form
from nsearch.engine.switch import CompiledForm
from nsearch.engine.task import Task
from nsearch.errors import unknown_name
from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.estimators import TileCosts
from nsearch.puzzles.tiles.geometry import OPPOSITE, steps_between
from nsearch.puzzles.tiles.start_and_goal import read_pair

MOST_CELLS_FOR_A_STAR = 12
LARGEST_COMPILED_COST = 1 << 22  # Any route that fits in memory then has an exact float cost.


@frozen(init=False)
class WeightedBoard:
    """A board and the cost of moving each tile: a function or a mapping, by default its number.

    >>> from nsearch import solve
    >>> solve(WeightedBoard("1 2 3/4 5 6/0 7 8")).cost
    15
    """

    board: Board
    costs: tuple[float, ...]  # By tile, with 0 for the blank.

    undirected = True

    def __init__(
        self, board: object, cost: Callable[[int], float] | Mapping[int, float] = int
    ) -> None:
        board = Board(board)
        price = cost.get if isinstance(cost, Mapping) else cost
        if not callable(price):
            raise TypeError(f"cost must be a function of a tile or a mapping, not {cost!r}")
        costs = (_checked(tile, price(tile)) for tile in range(1, len(board.tiles)))
        self.__attrs_init__(board, (0, *costs))

    @property
    def default_algorithm(self) -> str:
        return "a*" if len(self.costs) <= MOST_CELLS_FOR_A_STAR else "ida*"

    def successors(self) -> Iterator[tuple[str, "WeightedBoard", float]]:
        blank = self.board.blank
        for move, board, _ in self.board.successors():
            yield move, self.with_board(board), self.costs[board.tiles[blank]]

    def predecessors(self) -> Iterator[tuple[str, "WeightedBoard", float]]:
        for move, earlier, cost in self.successors():
            yield OPPOSITE[move], earlier, cost

    def goal(self, board: object) -> "WeightedBoard":
        """Return a goal with these costs, from a board or a name such as "blank-first"."""
        return self.with_board(read_pair(self.board, board)[1])

    def default_goal(self) -> "WeightedBoard":
        return self.with_board(self.board.default_goal())

    def why_unreachable(self, goal: "WeightedBoard") -> str | None:
        if not isinstance(goal, WeightedBoard) or goal.costs != self.costs:
            raise ValueError(f"the goal must have the start's costs; pass start.goal({goal!r})")
        return self.board.why_unreachable(goal.board)

    def heuristic(self, goal: "WeightedBoard", name: str | None = None) -> "WeightedManhattan":
        if name not in (None, "manhattan"):
            raise ValueError(unknown_name("heuristic", name, ["manhattan"]))
        tiles, columns = goal.board.tiles, goal.board.shape[1]

        def cost(cell: int, home: int) -> Any:
            return goal.costs[tiles[home]] * steps_between(cell, home, columns)

        return WeightedManhattan(goal, TileCosts.of(tiles, cost))

    def compiled_form(self, task: Task) -> CompiledForm | None:
        if not needs_no_user_code(task):
            return njit_form(task)
        if max(self.costs) > LARGEST_COMPILED_COST or len({s.costs for s in task.starts}) > 1:
            return None

        def packing() -> Any:
            from nsearch.puzzles.tiles.weighted_packed import WeightedPacking

            return WeightedPacking(self.board, self.costs, self.with_board)

        return packed_form(task, packing, (WeightedBoard, self.board.shape), at_once=False)

    def with_board(self, board: Board) -> "WeightedBoard":
        weighted = object.__new__(WeightedBoard)
        weighted.__attrs_init__(board, self.costs)
        return weighted

    def __hash__(self) -> int:
        return hash(self.board)


@frozen
class WeightedManhattan:
    """Each tile's distance from home, times its cost."""

    admissible_for: WeightedBoard
    estimator: TileCosts = field(repr=False, eq=False)

    def __call__(self, state: WeightedBoard) -> float:
        return self.estimator.estimate(state.board.tiles)


def _checked(tile: int, cost: Any) -> float:
    if not (isinstance(cost, Real) and 0 <= float(cost) < inf):
        raise ValueError(f"tile {tile} costs {cost!r}; a cost must be a finite number, 0 or more")
    return int(cost) if isinstance(cost, Integral) else float(cost)
