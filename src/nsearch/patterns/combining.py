"""The largest of several heuristics."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from attrs import frozen

from nsearch.compiled.user_code.functions import is_jitted
from nsearch.primitives.markers import compilable
from nsearch.protocols import Heuristic
from nsearch.puzzles.tiles.board import Board


def maximum(*heuristics: Heuristic) -> "Maximum":
    """Return the heuristic that takes the highest estimate. It is admissible if they all are.

    Args:
        *heuristics: Functions of a state, pattern databases, or a puzzle's own heuristics.

    >>> maximum(abs, lambda n: n * n)(-3)
    9
    """
    if not heuristics:
        raise ValueError("maximum needs at least one heuristic")
    for heuristic in heuristics:
        if not callable(heuristic):
            hint = "; `start.heuristic(goal, name)` gives one" * isinstance(heuristic, str)
            raise TypeError(f"a heuristic must be a function h(state), not {heuristic!r}{hint}")
    return Maximum(heuristics, tuple(map(is_jitted, heuristics)))


@frozen
class Maximum:
    heuristics: tuple[Any, ...]
    over_tiles: tuple[bool, ...]  # For each: was it written for a board's tiles, not the board?

    def __call__(self, state: Any) -> float:
        tiles = state.tiles if isinstance(state, Board) else state
        pairs = zip(self.heuristics, self.over_tiles, strict=True)
        estimates: list[float] = [h(tiles if over_tiles else state) for h, over_tiles in pairs]
        return reduce(_larger, estimates)

    def with_heuristics(self, heuristics: Sequence[Heuristic]) -> "Maximum":
        return Maximum(tuple(heuristics), self.over_tiles)

    def packed(self, estimator_of: Callable[[Any], Any], abstracter_of: Any) -> Any:
        return reduce(Larger, map(estimator_of, self.heuristics))


@frozen
class Larger:
    """The same for two estimators of a compiled search."""

    first: Any
    second: Any

    def estimate(self, state: Any) -> float:
        return _larger(self.first.estimate(state), self.second.estimate(state))


@compilable
def _larger(one: float, other: float) -> float:
    """Unlike `max`, never hides a NaN."""
    return one if one >= other or one != one else other
