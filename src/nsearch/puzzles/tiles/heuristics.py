"""The named heuristics for boards. All are admissible and consistent."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from attrs import define, field, frozen

from nsearch.compiled.kernels.loader import import_compiler
from nsearch.errors import unknown_name
from nsearch.puzzles.tiles import estimators
from nsearch.puzzles.tiles.geometry import Tiles
from nsearch.puzzles.tiles.position import Position
from nsearch.runtime.meter import Meter

MAX_TABLE_CELLS = 25
MAX_TUNED_CELLS = 169
PATTERNS = "pattern-database"
CLASSIC = {
    "misplaced": estimators.misplaced,
    "manhattan": estimators.manhattan,
    "linear-conflict": estimators.linear_conflict,
}
NAMES = (*CLASSIC, PATTERNS)
EASY = 26  # A board of ten cells or more with a higher linear-conflict estimate earns tables.


@define(eq=False)
class TileHeuristic:
    """`h(board)`, bound to a goal."""

    name: str
    admissible_for: Position
    _estimator: Any = field(default=None, repr=False)
    _part: Any = field(default=None, repr=False)

    def __call__(self, board: Position) -> int:
        if board.shape != self.admissible_for.shape:
            raise ValueError(f"{board!r} has not the shape of the goal, {self.admissible_for!r}")
        return (self._estimator or self.estimator).estimate(board.tiles)  # type: ignore[no-any-return]

    @property
    def estimator(self) -> Any:
        if self._estimator is None:
            with Meter() as meter:
                self.load_tables(meter)
        return self._estimator

    def load_tables(self, meter: Meter) -> None:
        if self._estimator is not None:
            return
        goal = self.admissible_for
        if self.name in CLASSIC:
            self._estimator = CLASSIC[self.name](goal.tiles, goal.shape)
        else:
            import_compiler(meter)
            from nsearch.puzzles.tiles.patterns.lookup import PatternDatabase

            self._estimator = PatternDatabase.of(goal.tiles, goal.shape, meter)

    def part(self) -> Any:
        """Return an estimator for one compiled search to use."""
        if self.name == PATTERNS:
            return self.estimator.new_part()
        if self._part is None:
            from nsearch.compiled.containers.columns import with_columns

            self._part = with_columns(self.estimator)
        return self._part

    def __reduce__(self) -> tuple[Any, ...]:
        return named, (self.name, self.admissible_for)


@frozen
class OverTiles:
    """A user's `njit` heuristic, which takes `board.tiles` since it cannot take a board."""

    function: Callable[[Tiles], float]

    def __call__(self, board: Position) -> float:
        return self.function(board.tiles)

    @property
    def functions(self) -> tuple[Any, ...]:
        return (self.function,)


@lru_cache(maxsize=64)
def named(name: str, goal: Position) -> TileHeuristic:
    """Return the heuristic of that name for a goal."""
    plain = "-".join(name.lower().replace("_", " ").split())
    if plain not in NAMES:
        raise ValueError(unknown_name("heuristic", name, NAMES))
    if plain == PATTERNS and len(goal.tiles) > MAX_TABLE_CELLS:
        raise ValueError(f"pattern databases serve boards of up to {MAX_TABLE_CELLS} cells")
    return TileHeuristic(plain, goal)


def choose(start: Position, goal: Position, name: str | None) -> TileHeuristic:
    """The default depends on the boards alone, never on what is cached, so neither do the moves."""
    if name is None:
        name = PATTERNS if is_hard(start, goal) else "linear-conflict"
    return named(name, goal)


def is_hard(start: Position, goal: Position) -> bool:
    cells = len(goal.tiles)
    return 9 < cells <= MAX_TABLE_CELLS and named("linear-conflict", goal)(start) > EASY
