"""Lists routes in order of cost: A* finds their states, and Lawler's method the routes.

Every route that costs less than the lowest g + h still open lies among the expanded states. So the
search runs in rounds, and after each it lists the routes that have newly come below that bound.
"""

from collections.abc import Iterator
from fractions import Fraction
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Any, ClassVar, NamedTuple

from attrs import Factory, define, frozen

from nsearch.algorithms.bounds import report_bounds
from nsearch.algorithms.subproblems import cheapest_route
from nsearch.engine.assembly import BestFirstSearch, best_first
from nsearch.engine.numbers import (
    at_most_true,
    costs_no_more,
    exactly_addable,
    just_above,
    ratio_of,
)
from nsearch.engine.problem import Problem
from nsearch.engine.replay import Route
from nsearch.engine.route_graph import Arrival, RouteGraph
from nsearch.engine.task import Events, LoopAlgorithm, Pausing, Task


@frozen
class BestRoutes(LoopAlgorithm):
    slack: float = 0

    memory_advice: ClassVar[str] = ""

    def search(self, task: Task) -> Events:
        search = best_first(task, self, keep_tree=True)
        report_bounds(search, weight=1)
        search.begin()
        if (goal := (yield from search.next_goal())) is None:
            raise search.failure()
        state, best = search.unpack(goal)
        moves, ends, graph = (
            len(search.route_to(goal)) - 1,
            {state: None},
            RouteGraph(search, task.meter),
        )
        task.meter.lower_bound = lambda: at_most_true(best)
        is_exact = not isinstance(best, float) and self.slack < inf
        most = best + (Fraction(self.slack) if is_exact else self.slack)
        search.loop.ceiling = just_above(most)
        listed_below = -inf
        while listed_below < inf:
            bound = yield from _next_round(search, ends, max(best, listed_below))
            for route in Routes(graph, list(ends), min(bound, search.loop.ceiling)):
                cost, added = sum(route.costs), max(moves, len(route.costs))
                if listed_below <= cost < bound and costs_no_more(cost, most, added):
                    is_best = costs_no_more(cost, best, added)
                    ratio = 1 if is_best else ratio_of(cost, at_most_true(best)) if best else None
                    yield task.priced(*route, ratio)
            listed_below = bound


def _next_round(search: BestFirstSearch, ends: dict[Any, None], passed: float) -> Pausing[float]:
    """Search until some cost above `passed` bounds every open route, and return that bound."""
    loop = search.loop
    while True:
        until = loop.expanded + 1 + loop.expanded // 4
        while (goal := (yield from search.next_goal(until - loop.expanded))) is not None:
            ends[search.unpack(goal)[0]] = None
        if search.is_finished:
            return inf
        state, g = search.unpack(loop.paused[0])
        bound = at_most_true(g + exactly_addable(search.estimate(state), g))
        if bound >= loop.ceiling:
            return inf
        if bound > passed:
            return bound
        yield None


class Ending(NamedTuple):
    """The last moves of a route, as a linked list from the earliest."""

    state: Any
    move: Any  # From this state to the next.
    cost: float
    total: float  # From this state to the goal.
    rest: "Ending | None"

    def before(self, arrival: Arrival) -> "Ending":
        return Ending(arrival.origin, arrival.move, arrival.cost, arrival.cost + self.total, self)

    def steps(self) -> Iterator["Ending"]:
        ending: Ending | None = self
        while ending is not None:
            yield ending
            ending = ending.rest


@define
class Routes:
    """Yields the routes with no repeated state that cost less than a bound, cheapest first.

    The heap divides the routes not yet listed into sets, each of all those with one ending. A set
    is first given the cost of the best way to its ending, even if that crosses the ending. When
    its turn comes, its best route is found and queued. Listing that route splits the rest of the
    set by the last move in which they differ from it.
    """

    graph: RouteGraph
    ends: list[Any]
    bound: float
    _heap: list[tuple[float, int, Ending | None, Ending | None]] = Factory(list)
    _ages: Iterator[int] = Factory(lambda: count(0, -1))  # Of equal sets, the newest comes first.

    def __iter__(self) -> Iterator[Route]:
        for end in self.ends:
            self._add(Ending(end, None, 0, 0, None))
        while self._heap:
            self.graph.meter.check()
            _, _, ending, whole = heappop(self._heap)
            if whole is not None:
                states, moves, costs, _, _ = zip(*whole.steps(), strict=True)
                yield Route(list(states), list(moves[:-1]), list(costs[:-1]))
                self._split(whole, ending)
            elif ending is not None and (whole := self._best_with(ending)) is not None:
                self._push(whole.total, ending, whole)

    def _add(self, ending: Ending) -> None:
        self._push(self.graph.search.cost_of(ending.state) + ending.total, ending, None)

    def _push(self, cost: float, ending: Ending | None, whole: Ending | None) -> None:
        if at_most_true(cost) < self.bound:
            heappush(self._heap, (cost, next(self._ages), ending, whole))

    def _split(self, whole: Ending, fixed: Ending | None) -> None:
        """Queue the other routes of a set. One with no `fixed` ending held only this route."""
        steps = list(whole.steps())
        free = next((place + 1 for place, step in enumerate(steps) if step is fixed), 0)
        later = {step.state for step in steps[free:]}
        for place in reversed(range(free)):
            step = steps[place]
            later.add(step.state)
            others = [each for each in self.graph.arrivals(step.state) if each.origin not in later]
            if place > 0:
                del others[_cheapest_from(steps[place - 1].state, others)]
                if step.state in self.graph.search.roots:
                    self._push(step.total, None, step)
            for arrival in others:
                self._add(step.before(arrival))

    def _best_with(self, ending: Ending) -> Ending | None:
        """Search back to a start, avoiding the ending, and guided by the costs from the start."""
        graph, search = self.graph, self.graph.search
        taken = {step.state for step in ending.steps()}

        def back(state: Any) -> list[Arrival]:
            return [arrival for arrival in graph.arrivals(state) if arrival.origin not in taken]

        problem = Problem((ending.state,), search.roots, None, back, None, False, search.cost_of)
        if (states := cheapest_route(problem, graph.meter)) is None:
            return None
        for origin in states[1:]:
            arrivals = graph.arrivals(ending.state)
            ending = ending.before(arrivals[_cheapest_from(origin, arrivals)])
        return ending


def _cheapest_from(origin: Any, arrivals: list[Arrival]) -> int:
    places = (place for place, arrival in enumerate(arrivals) if arrival.origin == origin)
    return min(places, key=lambda place: arrivals[place].cost)
