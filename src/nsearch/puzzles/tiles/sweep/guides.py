"""The classic heuristics, updated move by move. Each follows the `Guide` protocol."""

from typing import Any

from attrs import frozen

from nsearch.puzzles.tiles.estimators import LinearConflict, TileCosts
from nsearch.puzzles.tiles.geometry import BLANK
from nsearch.puzzles.tiles.sweep.pruning import WAYS


@frozen
class CostGuide:
    """Misplaced tiles, or Manhattan distance."""

    estimator: Any
    cells: int

    def views(self) -> int:
        return 1

    def start(self, root: Any, view: int) -> int:
        return self.estimator.estimate(root.tiles[: self.cells])  # type: ignore[no-any-return]

    def follow(self, child: Any, view: int) -> None:
        pass

    def fetch(self, child: Any) -> None:
        pass

    def change(self, child: Any) -> Any:
        return self.cost_change(self.estimator, child)

    def cost_change(self, estimator: TileCosts, child: Any) -> Any:
        now, before = child.last.edge // WAYS * self.cells, child.last.blank * self.cells
        return estimator.costs[now + child.tile] - estimator.costs[before + child.tile]


@frozen
class ConflictGuide(CostGuide):
    """Linear conflict. Only a tile that enters or leaves its home line changes the conflicts."""

    estimator: LinearConflict
    cells: int
    row_of: Any

    def change(self, child: Any) -> Any:
        estimator, now, before = self.estimator, child.last.edge // WAYS, child.last.blank
        change = self.cost_change(estimator.distance, child)
        entered, left = self.row_of[now], self.row_of[before]
        if entered == left:
            first_column = estimator.rows - left * estimator.columns
            entered, left = first_column + now, first_column + before
        line = entered if change < 0 else left
        if estimator.marks[line * self.cells + child.tile]:
            tiles = child.tiles[: self.cells]
            tiles[now], tiles[before] = BLANK, child.tile
            change -= 2 * estimator.leavers(tiles, line)
            tiles[now], tiles[before] = child.tile, BLANK
            change += 2 * estimator.leavers(tiles, line)
        return change
