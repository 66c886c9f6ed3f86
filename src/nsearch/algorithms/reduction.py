"""Reduction: solve one part of a puzzle for good, and go on with the smaller one that is left."""

from collections.abc import Callable
from math import inf

from attrs import field, frozen

from nsearch.algorithms.checks import read_number
from nsearch.engine.task import Events, Task
from nsearch.protocols import Reducible

_REDUCIBLE: Callable[..., Reducible[Task, Events]] = Reducible


def _read_effort(effort: float) -> float:
    checked: float = read_number("effort", effort, 0)
    if checked in (0, inf):
        raise ValueError(f"effort must be above 0 and finite, not {effort!r}")
    return checked


@frozen
class Reduction:
    """Finds a short solution to a sliding-tile board of any size, in seconds.

    The solution's `ratio` says how many times longer than the shortest it can be at most.

    Args:
        effort: Time and memory grow in step with it, and on average the solutions get shorter.

    >>> from nsearch import scramble, solve
    >>> solution = solve(scramble((6, 6), seed=1), algorithm=Reduction(effort=0.5))
    >>> solution.guarantee, solution.ratio < 2
    ('bounded', True)
    """

    effort: float = field(default=1, converter=_read_effort)

    def search(self, task: Task) -> Events:
        puzzle, problem = task.problem.ability(_REDUCIBLE), task.problem
        if puzzle is None:
            raise TypeError("'reduction' solves sliding-tile boards with their usual moves")
        if not len(problem.starts) == len(problem.goals) == 1:
            raise TypeError("'reduction' needs one start and one goal board")
        return puzzle.reduction(task, self.effort)
