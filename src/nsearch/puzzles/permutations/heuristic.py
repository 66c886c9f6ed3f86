"""The heuristic that every permutation puzzle gets. It is admissible and consistent."""

from math import inf
from typing import Any

from attrs import define, field

from nsearch.puzzles.permutations.goals import Relabelling
from nsearch.puzzles.permutations.patterns.database import Database
from nsearch.puzzles.permutations.position import Position
from nsearch.runtime.meter import Meter


@define(eq=False)
class PatternHeuristic:
    admissible_for: Position
    memory: int = field(repr=False)
    relabelling: Relabelling = field(init=False, repr=False)
    database: Database = field(init=False, repr=False)

    def __attrs_post_init__(self) -> None:
        self.relabelling = self.admissible_for.relabelling
        self.database = Database.of(self.relabelling.goals, self.memory)

    def __call__(self, state: Position) -> float:
        if not self.database.is_loaded:
            with Meter() as meter:
                self.load_tables(meter)
        if self.relabelling.why_unreachable(state.colours, at_any_cost=True):
            return inf  # The tables have no place for it.
        return self.database.estimate(self.relabelling.locate(state.colours))

    def load_tables(self, meter: Meter) -> None:
        self.database.load(meter)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.admissible_for, self.memory)
