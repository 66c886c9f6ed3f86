"""The containers that a search is built from: Python's own here, packed ones when compiled."""

from collections import deque
from collections.abc import Sequence
from operator import methodcaller
from typing import Any

from attrs import define, frozen

from nsearch.engine.best_first import best_first
from nsearch.engine.problem import Problem
from nsearch.engine.trails import Links
from nsearch.frontiers import Buckets, Deepening, Heap
from nsearch.meter import Meter
from nsearch.protocols import Heuristic, Node, Successors
from nsearch.visited import CantorSet, HashChain

UNLIMITED = (1 << 30) - 1  # The largest integer that CPython compares on its fast path.


@frozen
class Functions:
    """A `Space` made of the user's functions, so that the loop calls them directly."""

    successors: Successors
    is_goal: Any
    estimate: Heuristic | None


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
        return 1 if self.meter.timeout < UNLIMITED else 64

    def space(self, *, backward: bool, endless: bool) -> Any:
        problem = self.problem
        is_goal = never if endless else problem.accepts or (problem.goal,).__contains__
        return Functions(problem.moves(backward=backward), is_goal, self.heuristic)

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

    def ordered_table(self) -> Any:
        """Return a table that has `popitem`."""
        return {}

    def hash_chain(self) -> Any:
        return HashChain()

    def cantor(self, count: int, keep_costs: bool) -> Any:
        return CantorSet.over(methodcaller("rank"), count)

    def trail(self) -> Any:
        return Links()

    def snapshot(self, frontier: Any) -> Sequence[Any]:
        """Return the packed states in a FIFO frontier."""
        return [node[0] for node in frontier]

    def make_room(self, parts: tuple[Any, ...], budget: int) -> int:
        """Let the parts take the children of about `budget` nodes; return how many fit."""
        return UNLIMITED

    def run(self, parts: tuple[Any, ...], budget: int) -> Node | None:
        return best_first(*parts, budget, UNLIMITED)  # type: ignore[call-arg]
