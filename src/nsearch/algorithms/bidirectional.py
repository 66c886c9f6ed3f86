"""Search from the start and from the goal at once, until no better meeting is possible."""

from collections.abc import Callable
from math import inf
from typing import Any, ClassVar

from attrs import define, frozen

from nsearch.algorithms.subproblems import cheapest_route
from nsearch.engine.assembly import BestFirstSearch, best_first
from nsearch.engine.diagnosis import require_mirrored
from nsearch.engine.problem import Problem
from nsearch.engine.task import Events, LoopAlgorithm, Task
from nsearch.protocols import Frontier, Node, Visited

TURNS = 8  # In its turn, a side expands this share of all that it has so far.


@frozen
class BidirectionalBFS(LoopAlgorithm):
    """Runs Dijkstra's algorithm from both ends, so it is optimal with unequal costs too.

    It needs predecessors, and goal states in place of a predicate.

    >>> from nsearch import solve
    >>> solve("165420738", algorithm=BidirectionalBFS()).cost
    13
    """

    informed: ClassVar[bool] = False
    bidirectional: ClassVar[bool] = True

    def search(self, task: Task) -> Events:
        forward, backward = both_sides(task, self)
        least_move = 1 if task.problem.has_unit_moves else 0

        def unmet_bound(onward: Node, back: Node) -> float:
            """A route that has not met yet passes an open node of each side."""
            return forward.backend.unpack_cost(onward[1] + back[1] + least_move)

        return meet(forward, backward, unmet_bound)


@define
class Meeting:
    """A frontier that notes the cheapest route through a state that the other side has reached."""

    frontier: Frontier
    other_side: Visited
    state: Any
    cost: float = inf

    def push(self, priority: float, node: Node) -> None:
        state, g, _ = node
        rest = self.other_side.get(state)
        if rest is not None and g + rest < self.cost:
            self.state, self.cost = state, g + rest
        self.frontier.push(priority, node)

    def pop(self) -> Node | None:
        return self.frontier.pop()

    def __len__(self) -> int:
        return len(self.frontier)


def both_sides(task: Task, algorithm: LoopAlgorithm) -> tuple[BestFirstSearch, BestFirstSearch]:
    if not task.problem.goals:
        raise ValueError("a search from both ends needs a goal state, not a predicate")
    sides = best_first(task, algorithm), best_first(task, algorithm, backward=True)
    for side in sides:
        side.begin()
    return sides


def meet(
    forward: BestFirstSearch, backward: BestFirstSearch, unmet_bound: Callable[[Node, Node], float]
) -> Events:
    """Let the sides take turns. `unmet_bound` bounds all other routes, given their next nodes."""
    task, sides = forward.task, (forward, backward)
    meetings = [_watch(forward, backward), _watch(backward, forward)]
    for side in sides:
        yield from side.next_goal(expansions=0)
    best = min(meetings, key=_cost)
    while not (forward.is_finished or backward.is_finished):
        bound = unmet_bound(forward.loop.paused[0], backward.loop.paused[0])
        if bound >= best.cost:
            break
        task.prove(bound)
        side = min(sides, key=_open_nodes)
        side.loop.ceiling = best.cost
        yield from side.next_goal(1 + side.loop.expanded // TURNS)
        yield None
        best = min(meetings, key=_cost)
        task.meter.stored = forward.stored() + backward.stored()
    if best.cost == inf:
        raise task.unsolvable(rests_on_heuristic=any(side.loop.dead_ends for side in sides))
    route = _route_through(forward.backend.unpack(best.state), forward, backward)
    forward.report_goal((route[-1], best.cost, None))
    yield task.solution(route, ratio=1)


def _watch(side: BestFirstSearch, other: BestFirstSearch) -> Meeting:
    side.loop.frontier = meeting = Meeting(side.loop.frontier, other.loop.reached, side.loop.state)
    side.backend.expect_lookups(side.loop, other.loop.reached)
    return meeting


def _cost(meeting: Meeting) -> float:
    return meeting.cost


def _open_nodes(side: BestFirstSearch) -> int:
    return len(side.frontier)


def _route_through(middle: Any, forward: BestFirstSearch, backward: BestFirstSearch) -> list[Any]:
    halves = []
    for side in forward, backward:
        if (half := side.retrace(middle)) is None:
            half = _route_by_one_side(side, middle)
        halves.append(half)
    route, problem = halves[0] + halves[1][-2::-1], forward.task.problem
    if not problem.has_unit_moves:
        require_mirrored(route, problem.successors, problem.moves(backward=True))
    return route


def _route_by_one_side(side: BestFirstSearch, end: Any) -> list[Any]:
    """The other side's moves do not lead back, so search again to find where they differ."""
    moves = side.task.problem.moves(backward=side.backward)
    problem = Problem(side.roots, (end,), None, moves, None, own_moves=False)
    return cheapest_route(problem, side.task.meter) or []
