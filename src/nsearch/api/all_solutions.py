"""`all_solutions`: every cheapest route, one at a time."""

from collections import defaultdict
from collections.abc import Iterator
from math import inf, nextafter
from typing import Any, TypeAlias

from typing_extensions import Unpack

from nsearch.api.arguments import pose
from nsearch.api.options import Options, checked, refuse_except
from nsearch.engine.problem import MISSING
from nsearch.engine.request import Request
from nsearch.engine.scalars import plain
from nsearch.engine.search import Search
from nsearch.engine.strategies import exhausted, start_search
from nsearch.protocols import Successors
from nsearch.results import Solution

Edge: TypeAlias = tuple[Any, Any, float]

ROUNDING = 1e-12  # Real costs added in another order differ by about this share at most.


def all_solutions(
    start: Any,
    goal: Any = MISSING,
    *,
    successors: Successors | None = None,
    **options: Unpack[Options],
) -> Iterator[Solution[Any, Any]]:
    """Search once, then yield each cheapest route that repeats no state and passes no goal.

    >>> sorted("".join(solution.moves) for solution in all_solutions("0 3/2 1"))
    ['DRULDR', 'RDLURD']
    """
    given = checked({**options, "successors": successors})
    request = pose(
        start, goal, "a*", refuse_except(given, ("heuristic", "visited"), "all_solutions")
    )
    starts = request.problem.starts
    if all(request.problem.is_goal(state) for state in starts):
        return (request.solution([state], [], [], 1, None) for state in starts)
    with request.meter:
        search, _ = start_search(request.interpreted_kit(), request.plan, None)
        search.watcher = expanded = _Expanded()
        goals = _cheapest_goals(search)
        edges = _cheapest_edges(search, expanded)
    return (solution for end in goals for solution in _routes_to(end, edges, search, request))


class _Expanded(dict[Any, float]):
    """A watcher that lists the expanded states."""

    expanded = dict.__setitem__

    def generated(self, move: Any, state: Any, g: float, wanted: bool) -> None:
        pass


def _cheapest_goals(search: Search) -> list[Any]:
    """Expand every node that could lie on a cheapest route."""
    goals: dict[Any, float] = {}
    while (node := search.run()) is not None:
        goals[node[0]] = node[1]
        best = min(goals.values())
        search.rules.ceiling = nextafter(float(best) * (1 + ROUNDING), inf)
    if not goals:
        raise exhausted(search)
    return [state for state, cost in goals.items() if _at_most(cost, best)]


def _cheapest_edges(search: Search, expanded: dict[Any, float]) -> dict[Any, list[Edge]]:
    """For each state, list the moves into it that lie on a cheapest route to it."""
    edges = defaultdict(list)
    for state, g in expanded.items():
        search.kit.meter.check()
        for move, child, given in search.kit.problem.successors(state):
            cost = plain(given)
            if cost < inf and _at_most(g + cost, search.cost_of(child)):
                edges[child].append((move, state, cost))
    return edges


def _routes_to(
    end: Any, edges: dict[Any, list[Edge]], search: Search, request: Request
) -> Iterator[Solution[Any, Any]]:
    """Walk back along the edges, depth first and without recursion."""
    route: dict[Any, Edge] = {}
    choices: list[Iterator[Edge]] = [iter([(None, end, 0)])]
    while choices:
        edge = next(choices[-1], None)
        if edge is None:
            choices.pop()
            if route:
                route.popitem()
        elif (state := edge[1]) not in route:
            route[state] = edge
            choices.append(iter(edges[state]))
            if state in search.roots:
                moves, states, costs = map(list, zip(*reversed(route.values()), strict=True))
                yield request.solution(states, moves[:-1], costs[:-1], 1, search.kit.heuristic)


def _at_most(cost: float, best: float) -> bool:
    rounded = isinstance(cost, float) or isinstance(best, float)
    return cost <= (best * (1 + ROUNDING) if rounded else best)
