"""Weighted boards for the compiled loop: packed boards, with a price put on each move."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from attrs import define, frozen

from nsearch.compiled.containers.columns import Column, tuple_of
from nsearch.puzzles.tiles.estimators import TileCosts
from nsearch.puzzles.tiles.packed import BoardPacking


@frozen
class PricedBoards:
    """The `Space` of packed, weighted boards."""

    boards: Any
    costs: Column
    children: Column

    def successors(self, board: Any) -> Any:
        fields = self.boards.fields
        blank, count = fields.blank(board), 0
        for move, child, _ in self.boards.successors(board):
            self.children[count] = (move, child, self.costs[fields.tile(child, blank)])
            count += 1
        return self.children[:count]

    def estimate(self, board: Any) -> Any:
        return self.boards.estimate(board)


@define
class WeightedPacking(BoardPacking):
    costs: Sequence[float]
    weighted: Callable[[Any], Any]  # Puts the costs back on a board.

    @property
    def stores_floats(self) -> bool:
        return True

    @property
    def whole_costs(self) -> bool:
        return all(isinstance(cost, int) for cost in self.costs)

    def part_for(self, heuristic: Any) -> TileCosts:
        distances: Any = Column(np.array(heuristic.estimator.costs, "f8"))
        return TileCosts(distances)

    def pack(self, state: Any) -> Any:
        return super().pack(getattr(state, "board", state))

    def unpack(self, packed: Any) -> Any:
        return self.weighted(super().unpack(packed))

    def space(self, heuristic: Any, *, backward: bool) -> Any:
        return PricedBoards(
            super().space(heuristic, backward=backward),
            Column(np.array(self.costs, "f8")),
            Column.zeros(self.branching, tuple_of("i8", self.state_type, "f8")),
        )
