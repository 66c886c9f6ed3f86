"""A*, and weighted A*: expand the node with the lowest g + weight * h."""

from attrs import field, frozen

from nsearch.algorithms.bounds import report_bounds, was_in_order
from nsearch.algorithms.checks import read_weight
from nsearch.engine.assembly import best_first, estimate_in_batches
from nsearch.engine.priorities import weighted_sum
from nsearch.engine.task import Events, LoopAlgorithm, Task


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
    report_bounds(search, weight)
    search.begin()
    goal = yield from search.next_goal()
    if goal is None:
        raise search.failure()
    search.report_goal(goal)
    _, cost = search.unpack(goal)
    yield task.solution(search.route_to(goal), weight if was_in_order(search, cost) else None)
