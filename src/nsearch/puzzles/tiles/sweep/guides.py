"""The classic heuristics, updated move by move. Each follows the `Guide` protocol."""

from typing import Any

from attrs import frozen

from nsearch.puzzles.tiles.estimators import LinearConflict, TileCosts
from nsearch.puzzles.tiles.geometry import BLANK


@frozen
class CostGuide:
    """Misplaced tiles, or Manhattan distance."""

    estimator: Any
    cells: int

    def views(self) -> int:
        return 1

    def start(self, root: Any, view: int) -> int:
        return self.estimator.estimate(root.tiles[: self.cells])  # type: ignore[no-any-return]

    def locate(self, node: Any, move: Any, view: int) -> None:
        pass

    def change(self, node: Any, move: Any, view: int) -> int:
        return self.cost_change(self.estimator, node, move)

    def cost_change(self, estimator: TileCosts, node: Any, move: Any) -> int:
        after, before = node.blank * self.cells + move.tile, move.cell * self.cells + move.tile
        return estimator.costs[after] - estimator.costs[before]  # type: ignore[no-any-return]

    def commit(self, child: Any, move: Any, view: int) -> None:
        pass


@frozen
class ConflictGuide(CostGuide):
    """Linear conflict. Only a tile that enters or leaves its home line changes the conflicts."""

    estimator: LinearConflict
    cells: int
    row_of: Any

    def change(self, node: Any, move: Any, view: int) -> int:
        estimator = self.estimator
        change = self.cost_change(estimator.distance, node, move)
        entered, left = self.row_of[node.blank], self.row_of[move.cell]
        if entered == left:
            first_column = estimator.rows - left * estimator.columns
            entered, left = first_column + node.blank, first_column + move.cell
        line = entered if change < 0 else left
        if estimator.marks[line * self.cells + move.tile]:
            tiles = node.tiles[: self.cells]
            change -= 2 * estimator.leavers(tiles, line)
            tiles[node.blank], tiles[move.cell] = move.tile, BLANK
            change += 2 * estimator.leavers(tiles, line)
            tiles[node.blank], tiles[move.cell] = BLANK, move.tile
        return change
