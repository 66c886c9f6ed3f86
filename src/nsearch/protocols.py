"""What a puzzle or a part must offer. Nothing inherits from these: having the methods is enough."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Protocol, Self, TypeAlias, TypeVar

S_co = TypeVar("S_co", covariant=True)
M_co = TypeVar("M_co", covariant=True)

Successors: TypeAlias = Callable[[Any], Iterable[tuple[Any, Any, float]]]
Heuristic: TypeAlias = Callable[[Any], float]

Node: TypeAlias = tuple[Any, float, Any]
"""`(state, g, parent)`: a state, the cost of the route to it, and an opaque link back."""


class State(Hashable, Protocol[S_co, M_co]):
    """A hashable position in a puzzle. The other protocols are optional abilities."""

    def successors(self) -> Iterable[tuple[M_co, S_co, float]]:
        """Yield `(move, next_state, cost)` for each move from here."""


class Reversible(Protocol[S_co, M_co]):
    """Needed to search from both ends."""

    def predecessors(self) -> Iterable[tuple[M_co, S_co, float]]:
        """Yield `(move, previous_state, cost)` for each move that leads here."""


class Rankable(Protocol):
    """Needed by `visited="cantor"`."""

    def rank(self) -> int:
        """Return a number below `rank_count()` that no other reachable state has."""

    def rank_count(self) -> int:
        """Return how many ranks there are."""


class Listable(Protocol):
    """Needed by `visited="sorted-table"`, which also compares states with `<`."""

    def all_states(self) -> Iterable[Self]:
        """Yield at least every state that can be reached from here."""


class KnowsReachability(Protocol):
    """Lets `solve` raise `Unsolvable` without searching."""

    def why_unreachable(self, goal: Self) -> str | None:
        """Return the reason that `goal` cannot be reached, or None if it may be."""


class HasHeuristic(Protocol):
    """Gives `solve` a heuristic when the caller passes none, or passes a name."""

    def heuristic(self, goal: Self, name: str | None = None) -> Callable[[Self], float]:
        """Return `h(state)` for `goal`: the one named, or else the default."""


class HasGoal(Protocol):
    """Lets the caller leave the goal out."""

    def default_goal(self) -> Self:
        """Return the solved position."""


class Frontier(Protocol):
    """Decides which node is expanded next."""

    def push(self, priority: float, node: Node, /) -> None:
        """Queue a node. Lower priorities are meant to come out sooner."""

    def pop(self) -> Node | None:
        """Remove and return the next node, or return None if there is none."""

    def __len__(self) -> int: ...


class Visited(Protocol):
    """Remembers the cheapest known cost of each state reached. A `dict` is one."""

    def get(self, state: Any, /) -> float | None:
        """Return the cost stored for the state, or None."""

    def __setitem__(self, state: Any, cost: float, /) -> None: ...

    def __len__(self) -> int: ...

    def clear(self) -> None:
        """Forget everything; a deepening search does this between iterations."""
