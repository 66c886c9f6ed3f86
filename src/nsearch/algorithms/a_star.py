"""A*, and weighted A*: expand the node with the lowest g + weight * h."""

from math import inf
from typing import Any

from attrs import field, frozen

from nsearch.algorithms.checks import read_weight
from nsearch.engine.assembly import BestFirst, best_first, estimate_in_batches
from nsearch.engine.loops.base import Loop
from nsearch.engine.numbers import at_most_true, exactly_addable
from nsearch.engine.priorities import weighted_sum
from nsearch.engine.problem import Problem
from nsearch.engine.task import Events, LoopAlgorithm, Task, to_the_end
from nsearch.engine.traversal import Traversal
from nsearch.frontiers.audited import Audited
from nsearch.frontiers.batching import Batching
from nsearch.runtime.meter import Meter


@frozen
class AStar(LoopAlgorithm):
    """Finds a cheapest route, if the heuristic never overestimates. It need not be consistent.

    Args:
        weight: Above 1, the search is quicker, and the route costs at most this many times the
            optimum.

    >>> from nsearch import solve
    >>> found = solve("867254301", algorithm=AStar(weight=2))
    >>> found.guarantee, found.ratio
    ('bounded', 2)
    """

    weight: float = field(default=1, converter=read_weight)

    def search(self, task: Task) -> Events:
        return a_star(task, self, self.weight)


@frozen
class WeightedAStar(AStar):
    """`AStar` with a weight of 2, unless given another.

    >>> WeightedAStar()
    WeightedAStar(weight=2)
    """

    weight: float = field(default=2, converter=read_weight)


def a_star(task: Task, algorithm: LoopAlgorithm, weight: float) -> Events:
    search = best_first(task, algorithm, weighted_sum(weight))
    estimate_in_batches(search)
    begin(search, weight)
    goal = yield from search.next_goal()
    if goal is None:
        raise search.failure()
    search.report_goal(goal)
    ratio = weight if was_in_order(search, goal[1]) else None
    yield task.solution(search.route_to(goal), ratio)


def begin(search: BestFirst, weight: float) -> None:
    """Queue the starts, and have the meter report what the search proves as it goes."""
    first = search.lowest_estimate()
    search.task.meter.lower_bound = lambda: at_most_true(max(first, _proved(search, weight)))
    search.begin()


def was_in_order(search: Traversal[Loop], cost: float) -> bool:
    """Tell whether no node was passed over that could lead to a cheaper goal."""
    return not isinstance(search.frontier, Audited) or search.frontier.lowest_priority() >= cost


def _proved(search: BestFirst, weight: float) -> float:
    """The node that was expanded last had the lowest priority, so it bounds every open route."""
    if search.loop.expanded == 0 or weight == inf or isinstance(search.frontier, Audited):
        return 0
    state, g = search.last_expanded()
    if isinstance(search.frontier, Batching):
        state, g, _ = search.frontier.best or (state, 0, None)
    g = search.least_cost_of(g) if weight == 1 else g / weight
    best_known = search.backend.unpack_cost(search.loop.ceiling)
    return min(best_known, g + exactly_addable(search.estimate(state), g))


def cheapest_route(problem: Problem, meter: Meter) -> list[Any] | None:
    """Solve a small problem on the way to another, within that one's time and memory."""
    task = Task(problem, algorithm := AStar(), meter.for_subtask(), {})
    search = best_first(task, algorithm)
    search.begin()
    goal = to_the_end(search.next_goal())
    task.closest = None
    return None if goal is None else search.route_to(goal)
