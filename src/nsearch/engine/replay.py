"""Walks a route with the puzzle's own successors, to name its moves and to check it."""

from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

from nsearch.engine.numbers import plain
from nsearch.protocols import Successors


class Route(NamedTuple):
    states: list[Any]
    moves: list[Any]
    costs: list[float]


def replay(states: Sequence[Any], successors: Successors) -> Route:
    """Take the cheapest move for each step.

    The states returned are those that the moves gave. A search's own are only equal to them: a
    compiled one has 0 where Python has False, and the name of the next move might show that.
    """
    route = Route(list(states[:1]), [], [])
    for following in states[1:]:
        state = route.states[-1]
        ways = [(move, to, plain(cost)) for move, to, cost in successors(state) if to == following]
        move, child, cost = min(ways, key=lambda way: way[2], default=(None, None, inf))
        if cost == inf:
            raise ValueError(
                f"the route steps from {state!r} to {following!r}, which is not among its "
                "successors when they are listed again; successors must be repeatable, "
                "and compiled ones must not overflow"
            )
        route.states.append(child)
        route.moves.append(move)
        route.costs.append(cost)
    return route
