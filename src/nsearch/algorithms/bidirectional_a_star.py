"""BAE*: A* from both ends, where each side also counts the error of the other's heuristic.

After Sadhukhan (2013). On reaching a state at cost g, a side knows by how much the opposite
heuristic falls short there. With consistent heuristics that error can only grow along a route, so
the mean of the two sides' lowest priorities bounds every route that has not met yet.
"""

from fractions import Fraction
from typing import Any, ClassVar

from attrs import frozen

from nsearch.algorithms.bidirectional import both_sides, meet
from nsearch.engine.assembly import BestFirstSearch
from nsearch.engine.loops.base import Space, addable_estimate
from nsearch.engine.task import Events, LoopAlgorithm, Task
from nsearch.protocols import Frontier, Heuristic, Node


@frozen
class BidirectionalAStar(LoopAlgorithm):
    """Finds a cheapest route if both heuristics are consistent. It gains most on weak heuristics.

    It needs predecessors, and goal states in place of a predicate.

    Args:
        backward_heuristic: A function that estimates the cost from the start to a state. A puzzle
            whose moves can be undone at the same cost supplies its own; otherwise it is 0.

    >>> from nsearch import solve
    >>> found = solve("867254301", algorithm=BidirectionalAStar())
    >>> found.cost, found.guarantee
    (31, 'optimal')
    """

    backward_heuristic: Heuristic | str | None = None

    bidirectional: ClassVar[bool] = True

    def search(self, task: Task) -> Events:
        if task.problem.backward_heuristic is None:  # Another algorithm is calling this one.
            task.problem.backward_heuristic = self.backward_heuristic
        forward, backward = both_sides(task, self)
        for side, other in (forward, backward), (backward, forward):
            opposite = side.backend.space(other.heuristic, backward=other.backward)
            side.loop.frontier = AddingError(side.loop.frontier, opposite)
        is_whole = task.problem.has_unit_moves

        def unmet_bound(onward: Node, back: Node) -> Any:
            both = _priority(onward, forward, backward) + _priority(back, backward, forward)
            if is_whole and isinstance(both, int):
                return (both + 1) // 2
            return both / 2 if isinstance(both, float) else Fraction(both, 2)

        return meet(forward, backward, unmet_bound)


@frozen
class AddingError:
    """A frontier that adds to g + h what the opposite heuristic falls short of g by."""

    frontier: Frontier
    opposite: Space

    def push(self, priority: float, node: Node) -> None:
        state, g, _ = node
        error = g - addable_estimate(self.opposite.estimate(state), g)
        self.frontier.push(priority + max(error, 0), node)

    def pop(self) -> Node | None:
        return self.frontier.pop()

    def __len__(self) -> int:
        return len(self.frontier)


def _priority(node: Node, side: BestFirstSearch, other: BestFirstSearch) -> Any:
    state, g = side.unpack(node)
    h, opposite = (addable_estimate(each.estimate(state), g) for each in (side, other))
    return g + h + max(g - opposite, 0)
