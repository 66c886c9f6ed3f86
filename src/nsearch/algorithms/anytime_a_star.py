"""Anytime A*: weighted A* that goes on after each goal, looking only for cheaper ones."""

from attrs import field, frozen

from nsearch.algorithms.bounds import report_bounds
from nsearch.algorithms.checks import read_weight
from nsearch.engine.assembly import best_first
from nsearch.engine.priorities import weighted_sum
from nsearch.engine.task import Events, LoopAlgorithm, Task
from nsearch.frontiers.audited import Audited


@frozen
class AnytimeAStar(LoopAlgorithm):
    """Finds a route soon, and then better ones. A limit returns the best so far, not an error.

    Args:
        weight: The first route costs at most this many times the optimum.

    >>> from nsearch import Search
    >>> costs = [found.cost for found in Search("867254301", None, AnytimeAStar(5)).solutions()]
    >>> costs[0] > costs[-1] == 31
    True
    """

    weight: float = field(default=2, converter=read_weight)

    def search(self, task: Task) -> Events:
        search = best_first(task, self, weighted_sum(self.weight))
        ratio = None if isinstance(search.frontier, Audited) else self.weight
        report_bounds(search, self.weight)
        search.begin()
        route = None
        while (goal := (yield from search.next_goal())) is not None:
            if goal[1] < search.loop.ceiling:
                route, search.loop.ceiling = search.route_to(goal), goal[1]
                search.report_goal(goal)
                yield task.solution(route, ratio)
        if route is None:
            raise search.failure()
        yield task.solution(route, None if search.dropped_nodes else 1)
