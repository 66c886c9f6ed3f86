"""IDA*: depth-first search within a bound on g + h, which rises until a goal lies within it."""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any, ClassVar, TypeAlias

from attrs import field, frozen

from nsearch.algorithms.bound_schedule import BoundSchedule
from nsearch.algorithms.checks import read_whole
from nsearch.algorithms.shared_iteration import shared_next_goal
from nsearch.engine.assembly import DepthFirstSearch, depth_first
from nsearch.engine.numbers import at_most_true, exactly_addable
from nsearch.engine.task import Events, LoopAlgorithm, Pausing, Task
from nsearch.engine.traversal import Traversal
from nsearch.protocols import Node

NextGoal: TypeAlias = Callable[[DepthFirstSearch, float], Pausing[Node | None]]


@frozen
class IDAStar(LoopAlgorithm):
    """Finds a cheapest route in almost no memory, if the heuristic never overestimates.

    Args:
        best_child_first: Try the children of a node by g + h, and not in the order they come.

    >>> from nsearch import solve
    >>> solve("283104765", "123804765", IDAStar()).moves
    ('U', 'L', 'D', 'R')
    """

    best_child_first: bool = False

    memory_advice: ClassVar[str] = ""

    def search(self, task: Task) -> Events:
        route = yield from deepen(self.assemble(task), partial(shared_next_goal, self.assemble))
        yield task.solution(route, ratio=1)

    def assemble(self, task: Task) -> DepthFirstSearch:
        return depth_first(task, self, best_child_first=self.best_child_first)


@frozen
class UniformCostDeepening(IDAStar):
    """IDA* with no heuristic, which `"dijkstra"` becomes with a deepening frontier."""

    informed: ClassVar[bool] = False


def _read_size(size: int) -> int:
    return read_whole("table_size", size)


@frozen
class EnhancedIDAStar(LoopAlgorithm):
    """IDA* that tries the best child first, and remembers states, for routes that often meet.

    Args:
        table_size: The most states that it remembers at a time.

    >>> from nsearch import solve
    >>> solve("165420738", algorithm=EnhancedIDAStar(table_size=1000)).cost
    13
    """

    table_size: int = field(default=1_000_000, converter=_read_size)

    def search(self, task: Task) -> Events:
        search = depth_first(task, self, best_child_first=True, table_size=self.table_size)
        yield task.solution((yield from deepen(search)), ratio=1)


def deepen(
    search: DepthFirstSearch, next_goal: NextGoal = Traversal.next_goal
) -> Pausing[list[Any]]:
    """Run iterations until no route can cost less than the best one found, and return that."""
    loop, meter, as_cost = search.loop, search.task.meter, search.backend.unpack_cost
    schedule = BoundSchedule(proved=exactly_addable(search.lowest_estimate(), 0))
    meter.lower_bound = lambda: at_most_true(search.least_cost_of(schedule.proved))
    route = None
    while schedule.proved < loop.ceiling:
        _begin_iteration(search, schedule.bound)
        began = loop.expanded
        while goal := (yield from next_goal(search, began + schedule.budget - loop.expanded)):
            if goal[1] < loop.ceiling:
                route, loop.ceiling = search.route_to(goal), goal[1]
                search.report_goal(goal)
                if loop.ceiling <= schedule.proved:
                    return route
        if search.is_finished:
            schedule.advance(as_cost(loop.next_bound), loop.expanded - began)
        else:
            schedule.retreat()
    if route is None:
        loop.dead_ends += search.lowest_estimate() == inf  # Then no iteration was begun.
        raise search.failure()
    return route


def _begin_iteration(search: DepthFirstSearch, bound: float) -> None:
    search.task.meter.iterations += 1
    search.loop.bound, search.loop.next_bound = bound, inf
    for part in search.loop.paused, search.frontier, search.visited:
        if part is not None:
            part.clear()
    search.begin()
    if search.reporter is not None:
        search.reporter.report_bound(bound)
