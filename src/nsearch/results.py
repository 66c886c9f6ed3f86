"""What a search returns."""

import os
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from typing import Any, Generic, Literal, Protocol, TypeAlias, TypeVar, runtime_checkable

from attrs import field, frozen

S = TypeVar("S")
M = TypeVar("M")

MOST_MOVES_IN_A_NOTEBOOK = 1_000

Guarantee: TypeAlias = Literal[
    "optimal", "optimal-if-admissible", "optimal-if-consistent", "bounded", "none"
]
Notation: TypeAlias = Literal["blank", "tile", "number", "compact"]


@frozen
class Stats:
    """The work that a search did.

    Attributes:
        expanded: How many states had their moves listed.
        generated: How many moves that gave.
        stored: The most states held at once.
        iterations: How often a deepening search began anew.
        seconds: The time taken, with compiling and building tables.
        compiled: Whether the search ran as machine code.

    >>> from nsearch import solve
    >>> solve(0, 3, successors=lambda n: [("add one", n + 1, 1)]).stats.expanded
    3
    """

    expanded: int
    generated: int
    stored: int
    iterations: int
    seconds: float = field(repr=lambda seconds: f"{seconds:.3g}")
    compiled: bool


@frozen
class Solution(Generic[S, M]):
    """A route from the start to the goal, and what is proved about its cost.

    Attributes:
        cost: The sum of the moves' costs.
        moves: The moves, in order.
        guarantee: "optimal", "optimal-if-admissible", "optimal-if-consistent", "bounded" or "none".
        ratio: The cost is at most this many times the optimum, if the heuristic never
            overestimates. It is 1 for an optimal solution, and None where nothing is proved.
        stats: The work that the search did.
        start: The state that the route begins at.

    >>> from nsearch import solve
    >>> solution = solve("123405786")
    >>> solution.cost, solution.moves, solution.states[-1]
    (2, ('R', 'D'), Board('1 2 3/4 5 6/7 8 0'))
    """

    cost: float
    moves: tuple[M, ...]
    guarantee: Guarantee
    ratio: float | None
    stats: Stats = field(eq=False)
    start: S = field(repr=False)
    _states: tuple[S, ...] | None = field(default=None, repr=False, eq=False)

    @cached_property
    def states(self) -> tuple[S, ...]:
        """Every state on the route, the start first."""
        if self._states is not None:
            return self._states
        # A puzzle's own solver returns only moves, since states can cost more than its search.
        return tuple(accumulate(self.moves, _after, initial=self.start))

    def notation(self, notation: Notation = "blank") -> str:
        """Write a board's moves as "blank" or "tile" directions, by "number", or "compact"."""
        if not isinstance(self.start, _HasNotation):
            raise TypeError("only a `Board`'s moves have notations; read `moves` instead")
        return self.start._notation_(self.moves, notation)

    def svg(self, seconds_per_move: float = 0.4) -> str:
        """Return the solution as a self-contained, animated picture."""
        from nsearch.svg.routes import solution_svg

        return solution_svg(self, seconds_per_move)

    def save_svg(self, path: str | os.PathLike[str], seconds_per_move: float = 0.4) -> None:
        """Write `svg()` to a file."""
        picture = self.svg(seconds_per_move)
        with open(path, "w", encoding="utf-8") as file:
            file.write(picture)

    def _repr_svg_(self) -> str | None:
        return self.svg() if len(self.moves) <= MOST_MOVES_IN_A_NOTEBOOK else None


@runtime_checkable
class _HasNotation(Protocol):
    def _notation_(self, moves: Iterable[object], notation: Notation) -> str: ...


def _after(state: Any, move: Any) -> Any:
    return state.after(move)
