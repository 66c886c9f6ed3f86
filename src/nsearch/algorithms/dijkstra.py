"""Dijkstra's algorithm, or uniform-cost search: A* with no heuristic."""

from typing import ClassVar

from attrs import frozen

from nsearch.algorithms.a_star import a_star
from nsearch.engine.task import Events, LoopAlgorithm, Task


@frozen
class Dijkstra(LoopAlgorithm):
    """Expands the node with the lowest cost so far, and so finds a cheapest route.

    >>> from nsearch import solve
    >>> solve("123405786", algorithm=Dijkstra()).cost
    2
    """

    informed: ClassVar[bool] = False

    def search(self, task: Task) -> Events:
        return a_star(task, self, weight=1)
