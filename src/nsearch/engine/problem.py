"""One question for the engine: where to start, how to move and when to stop."""

from collections.abc import Callable
from typing import Any

from attrs import define

from nsearch.protocols import Heuristic, Successors


class _Missing:
    def __repr__(self) -> str:
        return "..."

    def __reduce__(self) -> str:
        return "MISSING"


MISSING: Any = _Missing()
"""Stands for "no goal", since None can be a state."""


@define
class Problem:
    starts: tuple[Any, ...]
    goal: Any  # MISSING where `accepts` decides.
    accepts: Callable[[Any], bool] | None
    successors: Successors
    predecessors: Successors | None
    own_moves: bool  # The states move by their own `successors`, so their abilities hold.
    heuristic: Heuristic | str | None  # As the caller gave it.

    def ability(self, name: str) -> Any:
        """Return an optional attribute of the puzzle's states, or None."""
        return getattr(self.starts[0], name, None) if self.own_moves else None

    def require(self, name: str, user: str, remedy: str) -> Any:
        if (found := self.ability(name)) is None:
            raise TypeError(f"{user} needs states that have `{name}()`; {remedy}")
        return found

    def moves(self, *, backward: bool) -> Successors:
        if not backward:
            return self.successors
        if self.predecessors is None:
            raise TypeError(
                "searching back from the goal needs `predecessors()` on the states, or "
                "predecessors=function, yielding (move, previous_state, cost)"
            )
        return self.predecessors

    def is_goal(self, state: Any) -> bool:
        return bool(state == self.goal if self.accepts is None else self.accepts(state))

    def find_heuristic(self) -> Heuristic | None:
        """Return the caller's heuristic, the one the caller named, or the puzzle's default."""
        if self.heuristic is None:
            offer = self.ability("heuristic")
            return _offered(offer, self.goal) if callable(offer) and self.accepts is None else None
        if not isinstance(self.heuristic, str):
            return self.heuristic
        remedy = "pass a function h(state) instead"
        offer = self.require("heuristic", f"heuristic={self.heuristic!r}", remedy)
        if self.accepts is not None:
            raise ValueError(f"a named heuristic needs a goal state, not a predicate; {remedy}")
        return _offered(offer, self.goal, self.heuristic)

    def trusts(self, heuristic: Heuristic | None) -> bool:
        """Tell whether the heuristic is known never to overestimate on this problem."""
        if heuristic is None:
            return True
        made_for = getattr(heuristic, "admissible_for", MISSING)
        return self.own_moves and made_for is not MISSING and bool(made_for == self.goal)


def _offered(method: Callable[..., Heuristic | None], *arguments: Any) -> Heuristic | None:
    """Call a state's `heuristic` method, which is easily mistaken for `h` itself."""
    try:
        heuristic = method(*arguments)
        if heuristic is None or callable(heuristic):
            return heuristic
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:  # It came from within the method.
            raise
    raise TypeError(
        "a state's `heuristic(self, goal, name=None)` must return a function h(state); "
        "write it so, or pass such a function to `solve` as heuristic="
    )
