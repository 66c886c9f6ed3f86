"""The containers that a search is built from: Python's own here, packed ones when compiled."""

from collections import deque
from collections.abc import Sequence
from math import inf
from operator import itemgetter, methodcaller
from typing import Any

from attrs import define, frozen

from nsearch.engine.problem import Problem
from nsearch.engine.tailoring import loop_for
from nsearch.engine.trails import Log
from nsearch.frontiers import Buckets, Deepening, Heap
from nsearch.inlining import inlinable
from nsearch.protocols import Heuristic, Node, Successors
from nsearch.runtime.meter import Meter
from nsearch.visited import CantorSet, HashChain

_STATE = itemgetter(0)


@frozen
class Functions:
    """A `Space` made of the user's functions, so that the loop calls them directly."""

    successors: Successors
    is_goal: Any
    estimate: Heuristic | None


@frozen
class Towards:
    """The same, where the goal is a state."""

    successors: Successors
    goal: Any
    estimate: Heuristic | None

    @inlinable
    def is_goal(self, state: Any) -> Any:
        return state == self.goal


def never(state: Any) -> bool:
    return False


@define
class Kit:
    """Makes the parts of an interpreted search, and runs the loop on them."""

    problem: Problem
    heuristic: Heuristic | None
    meter: Meter

    def __attrs_post_init__(self) -> None:
        # A heuristic with tables builds them now, within the search's limits.
        if load := getattr(self.heuristic, "load_tables", None):
            load(self.meter)

    @property
    def first_slice(self) -> int:
        return 1 if self.meter.timeout < inf else 64

    def space(self, *, backward: bool, endless: bool) -> Any:
        moves = self.problem.moves(backward=backward)
        accepts = never if endless else self.problem.accepts
        if accepts is not None:
            return Functions(moves, accepts, self.heuristic)
        return Towards(moves, self.problem.goal, self.heuristic)

    def pack(self, state: Any) -> Any:
        return state

    def unpack(self, packed: Any) -> Any:
        return packed

    def heap(self) -> Any:
        return Heap()

    def buckets(self) -> Any:
        return Buckets()

    def queue(self) -> Any:
        return deque()

    def stack(self, ordered: bool) -> Deepening:
        return Deepening(ordered)

    def table(self) -> Any:
        return {}

    def small_table(self) -> Any:
        """Return a table that is often cleared."""
        return {}

    def path_table(self) -> Any:
        """Return a table of states for states, which has `popitem` and `setdefault`."""
        return {}

    def hash_chain(self) -> Any:
        return HashChain()

    def cantor(self, count: int, keep_costs: bool) -> Any:
        return CantorSet.over(methodcaller("rank"), count)

    def trail(self) -> Log:
        return Log()

    def snapshot(self, frontier: Any) -> Sequence[Any]:
        """Return the packed states in a FIFO frontier."""
        return tuple(map(_STATE, frontier.nodes))

    def make_room(self, parts: tuple[Any, ...], budget: int) -> int | None:
        """Let the parts take the children of about `budget` nodes; return how many fit."""
        return None

    def run(self, parts: tuple[Any, ...], budget: int) -> Node | None:
        return loop_for(parts, budget)(*parts, budget, None)
