"""Breadth-first search: every state one move away, then every state two moves away, and so on."""

from typing import Any, ClassVar

from attrs import frozen

from nsearch.algorithms.a_star import was_in_order
from nsearch.engine.assembly import best_first, breadth_first
from nsearch.engine.loops.base import Loop
from nsearch.engine.numbers import at_most_true
from nsearch.engine.task import Events, LoopAlgorithm, Task, price
from nsearch.engine.traversal import Traversal
from nsearch.frontiers.audited import Audited
from nsearch.results import Solution


@frozen
class BFS(LoopAlgorithm):
    """Finds a route with the fewest moves. That is a cheapest one where all moves cost the same.

    >>> from nsearch import solve
    >>> solve("123405786", algorithm=BFS()).guarantee
    'optimal'
    """

    informed: ClassVar[bool] = False

    def search(self, task: Task) -> Events:
        search: Traversal[Loop]
        if self.frontier is None:
            search = breadth_first(task, self)
        else:
            search = best_first(task, self, count_moves=True)
        if not isinstance(search.frontier, Audited):
            task.meter.lower_bound = lambda: at_most_true(search.least_cost_of(int(search.loop.g)))
        search.begin()
        goal = yield from search.next_goal()
        if goal is None:
            raise search.failure()
        search.report_goal(goal)
        yield with_fewest_moves(search, search.route_to(goal), was_in_order(search, goal[1]))


def with_fewest_moves(
    search: Traversal[Loop], route: list[Any], is_shortest: bool = True
) -> Solution[Any, Any]:
    """The fewest moves are the cheapest only if no move seen cost less than one on the route."""
    moves, costs = price(route, search.task.problem.successors)
    is_cheapest = is_shortest and max(costs, default=0) <= search.least_cost_of(1)
    return search.task.priced(route, moves, costs, 1 if is_cheapest else None)
