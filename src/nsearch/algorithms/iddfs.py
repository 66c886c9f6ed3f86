"""Iterative deepening: depth-first search within a number of moves that rises by one."""

from typing import ClassVar

from attrs import frozen

from nsearch.algorithms.bfs import with_fewest_moves
from nsearch.algorithms.ida_star import deepen
from nsearch.engine.assembly import depth_first
from nsearch.engine.task import Events, LoopAlgorithm, Task


@frozen
class IDDFS(LoopAlgorithm):
    """Finds a route with the fewest moves, as `BFS` does, in almost no memory.

    >>> from nsearch import solve
    >>> solve("123405786", algorithm=IDDFS()).moves
    ('R', 'D')
    """

    informed: ClassVar[bool] = False
    memory_advice: ClassVar[str] = ""

    def search(self, task: Task) -> Events:
        search = depth_first(task, self, count_moves=True)
        yield with_fewest_moves(search, (yield from deepen(search)))
