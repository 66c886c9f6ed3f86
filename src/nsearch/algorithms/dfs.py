"""Depth-first search, plain or best child first. Neither visits a state twice."""

from typing import ClassVar

from attrs import frozen

from nsearch.algorithms.first_goal import first_goal
from nsearch.engine.assembly import best_first
from nsearch.engine.backend import Backend
from nsearch.engine.task import Events, LoopAlgorithm, Task
from nsearch.frontiers import Deepening


@frozen
class DFS(LoopAlgorithm):
    """Takes the first move to a state not reached before, and backtracks when there is none.

    It finds some route in any finite space. In an endless one it may never turn back.

    >>> from nsearch import solve
    >>> def steps(number):
    ...     return [(f"add {n}", number + n, 1) for n in (1, 3) if number + n < 9]
    >>> solve(0, 4, DFS(), successors=steps).states
    (0, 1, 4)
    """

    informed: ClassVar[bool] = False

    def search(self, task: Task) -> Events:
        return first_goal(best_first(task, self, frontier=self._stack, reopen=False))

    def _stack(self, backend: Backend) -> Deepening:
        return backend.stack(ordered=self.informed)


@frozen
class LocalBestFirst(DFS):
    """Depth-first search that tries the child with the lowest g + h first.

    >>> from nsearch import solve
    >>> solve("123405786", algorithm=LocalBestFirst()).moves
    ('R', 'D')
    """

    informed: ClassVar[bool] = True
