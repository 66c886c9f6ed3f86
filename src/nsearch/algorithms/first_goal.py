"""What the algorithms that promise nothing about cost have in common."""

from math import inf

from nsearch.algorithms.bounds import report_bounds
from nsearch.engine.assembly import BestFirstSearch
from nsearch.engine.task import Events


def first_goal(search: BestFirstSearch) -> Events:
    """Yield the route to the first goal that leaves the frontier."""
    report_bounds(search, weight=inf)
    search.begin()
    goal = yield from search.next_goal()
    if goal is None:
        raise search.failure()
    search.report_goal(goal)
    yield search.task.solution(search.route_to(goal), ratio=None)
