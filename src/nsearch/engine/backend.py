"""The containers that a loop is built from: Python's own here, packed ones when compiled."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from math import inf
from operator import methodcaller
from typing import Any, Literal, Protocol

from attrs import Factory, define, frozen

from nsearch.engine.loops.base import Goal, Loop, Space
from nsearch.engine.parents import BreadthFirstParts, InVisitedSet, Parents, QueuedNodes
from nsearch.engine.problem import Problem, never
from nsearch.engine.search_tree import CurrentPath, SearchTree
from nsearch.frontiers import Buckets, Deepening, Heap
from nsearch.protocols import Frontier, Heuristic, Node, Successors, Visited
from nsearch.runtime.meter import Meter
from nsearch.visited import CantorSet, HashChain

NO_LIMIT = 1 << 29


@frozen
class Needs:
    """What a loop will keep in its nodes. Packed containers are made no wider than that."""

    costs: Literal["moves", "in-order", "any"]  # "in-order": no g passes the optimum by much.
    links: bool


@define
class Functions:
    """A `Space` made of the user's functions, so that the loop calls them directly."""

    successors: Successors
    estimate: Heuristic


@define
class GoalTest:
    accepts: Callable[[Any], bool]


class Origins(Protocol):
    """An index of the expanded states by their children."""

    def extend(self, first: int, meter: Meter) -> None:
        """Take in the tree's states from this place on."""

    def of(self, state: Any) -> Iterable[Any]:
        """Return at least those with a move to this state, in the order they were expanded."""


@define
class ListedOrigins:
    space: Space
    states: list[Any]
    by_child: defaultdict[Any, list[Any]] = Factory(lambda: defaultdict(list))

    def extend(self, first: int, meter: Meter) -> None:
        for state in self.states[first:]:
            meter.check()
            for _, child, _ in self.space.successors(state):
                self.by_child[child].append(state)

    def of(self, state: Any) -> Iterable[Any]:
        return self.by_child.get(state, ())


def no_estimate(state: object) -> int:
    return 0


@define
class Backend:
    """Makes the parts of one interpreted loop, and runs it."""

    problem: Problem
    meter: Meter
    needs: Needs

    @property
    def first_slice(self) -> int:
        return 1 if self.meter.timeout < inf else 64

    def space(self, heuristic: Heuristic | None, *, backward: bool = False) -> Space:
        return Functions(self.problem.moves(backward=backward), heuristic or no_estimate)

    def goal(self, *, endless: bool) -> Goal:
        return GoalTest(never if endless else self.problem.goal_test())

    def pack(self, state: Any) -> Any:
        return state

    def unpack(self, packed: Any) -> Any:
        return packed

    def cost_in(self, visited: Visited, state: Any) -> float | None:
        """Return the cost that a visited set holds for a state, or None."""
        return visited.get(state)

    def look_up(self, visited: Visited, value: Any) -> float | None:
        """The same for a value that a user gave, which may be no state at all."""
        return visited.get(value)

    def unpack_cost(self, g: float) -> float:
        return g

    def heap(self) -> Any:
        return Heap()

    def buckets(self) -> Frontier:
        return Buckets()

    def queue(self) -> Any:
        return deque()

    def stack(self, *, ordered: bool) -> Deepening:
        return Deepening(ordered)

    def node_list(self) -> Any:
        """Return a list for the one node that a loop may pause at."""
        return []

    def child_list(self) -> Any:
        """Return a list for the successors of one state."""
        return []

    def table(self) -> Any:
        return {}

    def small_table(self) -> Any:
        """Return a table that is often cleared."""
        return {}

    def path(self, start: Any) -> Any:
        return CurrentPath({}, start, start)

    def hash_chain(self) -> Visited:
        return HashChain()

    def cantor(self, count: int, *, keep_costs: bool) -> Visited:
        return CantorSet.over(methodcaller("rank"), count)

    def tree(self) -> SearchTree:
        return SearchTree()

    def breadth_first_parts(self, visited: Visited | None, *, routes: bool) -> BreadthFirstParts:
        """Return the parts of a breadth-first search, with a visited set if one was chosen."""
        queue, tree = self.queue(), Parents()
        if visited is None:
            return BreadthFirstParts(queue, tree.of, QueuedNodes(queue, tree), tree, tree)
        parents = InVisitedSet(visited, tree.of if routes else None)
        return BreadthFirstParts(queue, parents, QueuedNodes(queue, visited), visited, tree)

    def states_in(self, first: Iterable[Node], queued: Any) -> Sequence[Any]:
        """Return a copy of the packed states of some nodes, and of a breadth-first frontier."""
        return [*(state for state, _, _ in first), *queued.states]

    def origins(self, loop: Loop, tree: SearchTree) -> Origins:
        return ListedOrigins(loop.space, tree.states)

    def tune(self, loop: Loop, visited: Visited | None) -> None:
        """Swap in parts that search just the same, but faster."""

    def expect_lookups(self, loop: Loop, table: Visited) -> None:
        """Hear that each child will be looked up in another table too."""

    def reserve(self, nodes: int) -> None:
        """Make room for so many more nodes."""

    def begun(self) -> None:
        """Hear that the starts have been queued."""

    def run(self, loop: Loop, budget: int) -> Node | None:
        return loop.run(budget, NO_LIMIT)
