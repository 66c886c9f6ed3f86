"""One question for the engine: where to start, how to move and when to stop."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from operator import eq
from typing import Any, TypeVar

from attrs import define

from nsearch.engine.abilities import offers, overrides_moves
from nsearch.protocols import Heuristic, Successors, Undirected, UnitMoves

P = TypeVar("P")


class _Missing:
    def __repr__(self) -> str:
        return "..."

    def __reduce__(self) -> str:
        return "MISSING"


MISSING: Any = _Missing()
"""Stands for "no goal", since None can be a state."""


def never(state: object) -> bool:
    """The goal test of a search that is to reach every state."""
    return False


@define
class Problem:
    starts: tuple[Any, ...]
    goals: tuple[Any, ...]  # Empty where `accepts` decides.
    accepts: Callable[[Any], bool] | None
    successors: Successors
    predecessors: Successors | None
    own_moves: bool  # The states move by their own `successors`, so their abilities hold.
    heuristic: Heuristic | str | None = None  # As the caller gave it.
    backward_heuristic: Heuristic | str | None = None
    args: tuple[Any, ...] = ()  # Each function that the caller gave is a `WithArgs` of these.

    @property
    def goal(self) -> Any:
        """The goal state, or MISSING if there is not exactly one."""
        return self.goals[0] if len(self.goals) == 1 else MISSING

    @property
    def has_predicate(self) -> bool:
        return self.accepts is not None and self.accepts is not never

    @property
    def has_unit_moves(self) -> bool:
        puzzle = self.ability(UnitMoves)
        return puzzle is not None and puzzle.unit_moves

    @property
    def is_undirected(self) -> bool:
        puzzle = self.ability(Undirected)
        return self.has_unit_moves or (puzzle is not None and puzzle.undirected)

    def ability(self, protocol: Callable[..., P]) -> P | None:
        """Return a start, if the puzzle's states follow an optional protocol."""
        start = self.starts[0]
        if len(self.starts) > 1 and any(type(other) is not type(start) for other in self.starts):
            return None
        return start if self.own_moves and offers(start, protocol) else None

    @property
    def why_not_inherited(self) -> str:
        """An ending for the message about a missing ability."""
        if not (self.own_moves and overrides_moves(self.starts[0])):
            return ""
        return (
            f". {type(self.starts[0]).__name__} overrides `successors`, so it inherits nothing "
            "that rests on the moves; if it still holds, write `name = Base.name` in the class"
        )

    def moves(self, *, backward: bool) -> Successors:
        if not backward:
            return self.successors
        if self.predecessors is None:
            raise TypeError(
                "searching backward needs `predecessors()` on the states, or "
                "predecessors=function, yielding (move, previous_state, cost)"
                + self.why_not_inherited
            )
        return self.predecessors

    def is_goal(self, state: Any) -> bool:
        return state in self.goals if self.accepts is None else bool(self.accepts(state))

    def goal_test(self) -> Callable[[Any], Any]:
        """Return `is_goal` in its quickest form."""
        if self.accepts is not None:
            return self.accepts
        return partial(eq, self.goals[0]) if len(self.goals) == 1 else set(self.goals).__contains__


def nearby_states(starts: Iterable[Any], moves: Successors, most: int) -> Iterator[Any]:
    """Yield up to so many states, breadth first. Each is expanded only after it is yielded."""
    states = list(dict.fromkeys(starts))[:most]
    seen = set(states)
    for state in states:
        yield state
        for _, child, _ in moves(state) if len(states) < most else ():
            if child not in seen:
                seen.add(child)
                states.append(child)
                if len(states) == most:
                    break
