"""Beam search: go layer by layer, and keep only the best few nodes of each."""

from attrs import field, frozen

from nsearch.algorithms.checks import read_whole
from nsearch.algorithms.first_goal import first_goal
from nsearch.engine.assembly import best_first, estimate_in_batches
from nsearch.engine.backend import Backend
from nsearch.engine.task import Events, LoopAlgorithm, Task
from nsearch.frontiers import Beam, Fifo


def _read_width(width: int) -> int:
    return read_whole("beam_width", width)


@frozen
class BeamSearch(LoopAlgorithm):
    """Does little work for each move of the route. It may miss a goal that can be reached.

    Args:
        width: How many nodes of each layer are kept: those with the lowest g + h.

    >>> from nsearch import solve
    >>> solve("123405786", algorithm=BeamSearch(width=10)).moves
    ('R', 'D')
    """

    width: int = field(default=1000, converter=_read_width)

    def search(self, task: Task) -> Events:
        search = best_first(task, self, frontier=self._beam, reopen=False)
        estimate_in_batches(search)
        return first_goal(search)

    def _beam(self, backend: Backend) -> Beam:
        return Beam(self.width, Fifo(backend.queue()), backend.heap())
