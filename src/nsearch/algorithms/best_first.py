"""Best-first search in an order of the user's own."""

from collections.abc import Callable

from attrs import field, frozen, validators

from nsearch.algorithms.first_goal import first_goal
from nsearch.engine.assembly import best_first
from nsearch.engine.priorities import ByFunction
from nsearch.engine.task import Events, LoopAlgorithm, Task


@frozen
class BestFirst(LoopAlgorithm):
    """Expands the node with the lowest priority. Nothing is proved about the route's cost.

    Args:
        priority: A function of g, the cost so far, and h, the estimate of the rest.

    >>> from nsearch import solve
    >>> solve("123405786", algorithm=BestFirst(lambda g, h: g + 3 * h)).moves
    ('R', 'D')
    """

    priority: Callable[[float, float], float] = field(validator=validators.is_callable())

    def search(self, task: Task) -> Events:
        return first_goal(best_first(task, self, ByFunction(self.priority)))

    def why_interpreted(self) -> str:
        return "priority= is a Python function"
