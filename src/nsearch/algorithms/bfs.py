"""Breadth-first search: every state one move away, then every state two moves away, and so on."""

from math import inf
from typing import Any, ClassVar

from attrs import frozen

from nsearch.algorithms.bounds import was_in_order
from nsearch.engine.assembly import best_first, breadth_first
from nsearch.engine.loops.base import Loop
from nsearch.engine.numbers import at_most_true
from nsearch.engine.replay import replay
from nsearch.engine.task import Events, LoopAlgorithm, Pausing, Task
from nsearch.engine.traversal import Traversal
from nsearch.frontiers.audited import Audited
from nsearch.protocols import Node
from nsearch.results import Solution

LOOK_AFTER = 1 << 12  # Expansions, for each goal.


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
        stops_early = self.frontier is None and self.visited is None and task.problem.goals
        goal = yield from _queued_goal(search) if stops_early else search.next_goal()
        if goal is None:
            raise search.failure()
        search.report_goal(goal)
        yield with_fewest_moves(search, search.route_to(goal), was_in_order(search, goal[1]))


def _queued_goal(search: Traversal[Loop]) -> Pausing[Node | None]:
    """Look now and then for a goal in the queue, so as not to expand the rest of its layer.

    The layer before it is still expanded, since the guarantee rests on the costs of its moves.
    """
    loop, goals = search.loop, search.task.problem.goals
    while True:
        goal = yield from search.next_goal(LOOK_AFTER * len(goals) + loop.expanded // 8)
        if goal is not None or search.is_finished:
            return goal
        loop.ceiling = min((g for g in map(search.cost_of, goals) if g is not None), default=inf)


def with_fewest_moves(
    search: Traversal[Loop], route: list[Any], is_shortest: bool = True
) -> Solution[Any, Any]:
    """The fewest moves are the cheapest only if no move seen cost less than one on the route."""
    route, moves, costs = replay(route, search.task.problem.successors)
    is_cheapest = is_shortest and max(costs, default=0) <= search.least_cost_of(1)
    return search.task.priced(route, moves, costs, 1 if is_cheapest else None)
