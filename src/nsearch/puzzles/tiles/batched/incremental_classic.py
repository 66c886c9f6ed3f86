"""The `IncrementalHeuristic` for the heuristics that need no tables."""

from typing import Any

from attrs import frozen

from nsearch.puzzles.tiles.batched.pruning import WAYS


@frozen
class IncrementalClassic:
    estimator: Any
    cells: int

    def views(self) -> int:
        return 1

    def start(self, root: Any, view: int) -> int:
        return self.estimator.estimate(root.tiles[: self.cells])  # type: ignore[no-any-return]

    def follow(self, child: Any, view: int, note: Any) -> None:
        pass

    def locate(self, note: Any) -> None:
        pass

    def fetch(self, note: Any) -> None:
        pass

    def change(self, child: Any, note: Any) -> Any:
        came_from, now = child.last.blank, child.last.edge // WAYS
        return self.estimator.change(child.tiles[: self.cells], came_from, now)
