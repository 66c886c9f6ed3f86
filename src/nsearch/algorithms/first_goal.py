"""What the algorithms that promise nothing about cost have in common."""

from math import inf

from nsearch.algorithms.a_star import begin
from nsearch.engine.assembly import BestFirst
from nsearch.engine.task import Events


def first_goal(search: BestFirst) -> Events:
    """Yield the route to the first goal that leaves the frontier."""
    begin(search, weight=inf)
    goal = yield from search.next_goal()
    if goal is None:
        raise search.failure()
    search.report_goal(goal)
    yield search.task.solution(search.route_to(goal), ratio=None)
