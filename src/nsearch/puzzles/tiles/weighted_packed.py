"""Weighted boards for the compiled loop: packed boards, with a price put on each move."""

from collections.abc import Callable, Sequence
from math import inf
from typing import Any

import numpy as np
from attrs import define, frozen

from nsearch.compiled.containers.columns import Column, tuple_of
from nsearch.puzzles.tiles.estimators import TileCosts
from nsearch.puzzles.tiles.packed import BoardPacking
from nsearch.puzzles.tiles.position import Position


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

    def is_goal(self, board: Any) -> Any:
        return self.boards.is_goal(board)

    def estimate(self, board: Any) -> Any:
        return self.boards.estimate(board)


@define
class WeightedPacking(BoardPacking):
    costs: Sequence[float]
    weighted: Callable[[Any], Any]  # Puts the costs back on a board.
    real_costs = True
    highest_f = inf

    @classmethod
    def of(
        cls,
        goal: Position,
        estimator: TileCosts,
        costs: Sequence[float],
        weighted: Callable[[Any], Any],
    ) -> "WeightedPacking":
        distances: Any = Column(np.array(estimator.costs, "f8"))
        return cls(goal, TileCosts(distances), costs, weighted)

    def pack(self, state: Any) -> Any:
        return super().pack(getattr(state, "board", state))

    def unpack(self, packed: Any) -> Any:
        return self.weighted(super().unpack(packed))

    def space(self, *, backward: bool, endless: bool) -> Any:
        return PricedBoards(
            super().space(backward=backward, endless=endless),
            Column(np.array(self.costs, "f8")),
            Column.zeros(self.branching, tuple_of("i8", self.state_type, "f8")),
        )
