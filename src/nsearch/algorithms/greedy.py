"""Greedy best-first search: expand the node that looks nearest to the goal."""

from typing import ClassVar

from attrs import frozen

from nsearch.algorithms.first_goal import first_goal
from nsearch.engine.assembly import best_first
from nsearch.engine.priorities import Order, Weighted
from nsearch.engine.task import Events, LoopAlgorithm, Task


@frozen
class Greedy(LoopAlgorithm):
    """Expands the node with the lowest h. It is often quick, and its route may be long.

    >>> from nsearch import solve
    >>> solve("867254301", algorithm=Greedy()).guarantee
    'none'
    """

    order: ClassVar[Order] = Weighted(g_weight=0, h_weight=1)

    def search(self, task: Task) -> Events:
        return first_goal(best_first(task, self, self.order, reopen=False))
