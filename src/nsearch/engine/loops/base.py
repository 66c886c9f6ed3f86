"""What the three loops share: their view of a puzzle, their counters, and two checks."""

from collections.abc import Iterable
from math import inf
from sys import float_info
from typing import Any, Protocol

from attrs import define

from nsearch.engine.diagnosis import bad_cost, bad_estimate
from nsearch.engine.numbers import exactly_addable, plain
from nsearch.primitives.markers import when_compiled
from nsearch.protocols import Node

HUGE = float_info.max  # LLVM makes a comparison with `inf` into a dozen tests of a float's bits.


class Space(Protocol):
    """A puzzle's moves in one direction, and the estimate of what is left."""

    def successors(self, state: Any, /) -> Iterable[tuple[Any, Any, float]]: ...
    def estimate(self, state: Any, /) -> float: ...


class Goal(Protocol):
    def accepts(self, state: Any, /) -> bool: ...


@when_compiled(lambda number: number)
def _plain(number: float) -> Any:
    return plain(number)


@when_compiled(lambda h, g: h if h > 0 else 0)
def addable_estimate(h: float, g: float) -> Any:
    """Below 0, an estimate could let a goal leave the frontier ahead of a cheaper route."""
    return exactly_addable(plain(h), g) if h > 0 else 0


@define(kw_only=True)
class Loop:
    """A loop keeps all that it knows in its fields, so running it again carries on."""

    space: Space
    goal: Goal
    paused: list[Node]  # The next node, if it was taken from the frontier as the budget ran out.
    state: Any  # The state that was expanded last,
    g: float = 0  # and the cost of reaching it.
    ceiling: float = inf  # Routes that cannot cost less than this are dropped.
    cheapest_move: float = inf  # Kept by the searches that count moves.
    dead_ends: int = 0  # States that the heuristic put infinitely far from the goal.
    expanded: int = 0
    generated: int = 0

    def run(self, max_expanded: int, max_generated: int) -> Node | None:
        """Return the next goal, or None when the frontier or the budget is used up."""
        raise NotImplementedError

    def add_start(self, node: Node, h: float) -> None:
        raise NotImplementedError

    # The loops let ordinary numbers pass, and call these two for the rest.

    def checked_cost(self, move: Any, cost: float) -> Any:
        if not cost >= 0:  # Negated, so that NaN fails too.
            bad_cost(self.state, move, cost)
        return _plain(cost)

    def checked_estimate(self, move: Any, child: Any, g: float, h: float) -> Any:
        if h != h:
            bad_estimate(self.state, move, child)
        if h == inf:
            self.dead_ends += 1
        return addable_estimate(h, g)
