"""`explore`: the cheapest cost to every state, and the routes that have it."""

from bisect import bisect_left, bisect_right
from collections.abc import ItemsView, Iterator, Mapping
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from math import inf
from typing import Any, ClassVar

from attrs import evolve, frozen
from typing_extensions import Unpack

from nsearch.algorithms.checks import read_number
from nsearch.api.arguments import make_task, states_in
from nsearch.api.goals import is_predicate, why_goal_is_odd
from nsearch.api.options import Options, checked, refuse_except
from nsearch.api.streams import results_of
from nsearch.engine.abilities import has_moves
from nsearch.engine.assembly import BestFirstSearch, best_first
from nsearch.engine.numbers import costs_no_more, just_above
from nsearch.engine.problem import never
from nsearch.engine.replay import replay
from nsearch.engine.route_graph import RouteGraph
from nsearch.engine.task import LoopAlgorithm, Pause, Task
from nsearch.errors import Unsolvable
from nsearch.protocols import Successors
from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.start_and_goal import read_pair
from nsearch.results import Solution, Stats
from nsearch.runtime.meter import Meter

CHANGED = "the moves or their costs have changed since they were explored; explore again"


def explore(
    start: Any,
    *,
    successors: Successors | None = None,
    max_cost: float | None = None,
    backward: bool = False,
    **options: Unpack[Options],
) -> "Reached":
    """Find the cheapest cost from the start to every state that it reaches.

    Args:
        start: As for `solve`. With `AnyOf(...)`, each cost is from the nearest.
        successors: As for `solve`.
        max_cost: Leave out the states that cost more. An endless space needs this.
        backward: Follow the predecessors, to find each state's cost *to* the one given.
        **options: `predecessors`, `args`, `visited`, `progress` and the limits, as for `solve`.

    >>> def steps(number):
    ...     return [("add one", number + 1, 1), ("double", number * 2, 1)]
    >>> reached = explore(1, successors=steps, max_cost=2)
    >>> dict(reached), reached.count(4)
    ({1: 0, 2: 1, 4: 2, 3: 2}, 2)
    """
    given = checked({**options, "successors": successors})
    refuse_except(given, ("predecessors", "visited"), "explore")
    if backward and "predecessors" in given and not _has_own_moves(start):
        given.setdefault("successors", _no_moves)
    limit = inf if max_cost is None else read_number("max_cost", max_cost, 0)
    task = make_task(start, never, ReachAll(limit), given)
    if backward:
        problem = task.problem
        problem.successors, problem.predecessors = problem.moves(backward=True), problem.successors
        if not problem.is_undirected or "predecessors" in given:
            problem.own_moves = False  # A puzzle's own compiled code moves forward.
    [search] = results_of(task)
    return Reached(search, limit, backward)


@frozen
class ReachAll(LoopAlgorithm):
    """Dijkstra's algorithm, run to its end. It yields the finished search."""

    max_cost: float = inf

    informed: ClassVar[bool] = False
    memory_advice: ClassVar[str] = ". Give max_cost= to explore a part of the space"

    def search(self, task: Task) -> Iterator[BestFirstSearch | Pause]:
        search = best_first(task, self, keep_tree=True)
        search.loop.ceiling = just_above(self.max_cost)
        search.begin()
        yield from search.next_goal()
        yield search


class Reached(Mapping[Any, float]):
    """What `explore` returns: a mapping from each state to its cheapest cost, cheapest first.

    Each method takes a goal as `solve` does: a state, `AnyOf(...)` or a predicate. Of several
    goals, only the cheapest count.

    >>> def steps(cell):
    ...     row, column = cell
    ...     return [("down", (row + 1, column), 1), ("right", (row, column + 1), 1)]
    >>> reached = explore((0, 0), successors=steps, max_cost=60)
    >>> reached[2, 1], reached.route((2, 0)).moves, reached.count((30, 30))
    (3, ('down', 'down'), 118264581564861424)
    >>> sorted(reached.on_best_routes((1, 1)))
    [(0, 0), (0, 1), (1, 0), (1, 1)]
    """

    def __init__(self, search: BestFirstSearch, max_cost: float, backward: bool) -> None:
        self._search, self._max_cost, self._backward = search, max_cost, backward
        self._graph = RouteGraph(search, Meter(shows_progress=False))
        self.stats: Stats = search.task.meter.stats()
        # The tree lists each state once, by rising cost. Its last few may be past the limit.
        self._size = len(self._graph.tree.states)
        while self._size and not self._is_within_limit(self._size - 1):
            self._size -= 1
        self._highest = self._cost_at(self._size - 1)

    def __getitem__(self, state: Any) -> float:
        try:
            cost = self._search.backend.look_up(self._search.loop.reached, self._read(state))
        except ValueError:  # It is text that makes no board.
            cost = None
        if cost is None or cost > self._highest:
            raise KeyError(state)
        return cost

    def __iter__(self) -> Iterator[Any]:
        return map(self._state_at, range(self._size))

    def __len__(self) -> int:
        return self._size

    def items(self) -> ItemsView[Any, float]:
        """Return each state with its cost, cheapest first.

        >>> list(explore(0, successors=lambda n: [("up", n + 1, 2)], max_cost=2).items())
        [(0, 0), (1, 2)]
        """
        return _Costs(self)

    def __repr__(self) -> str:
        return f"<Reached: {len(self):,} states>"

    def route(self, goal: Any) -> Solution[Any, Any]:
        """Return a cheapest route to a goal, or from it if the exploring was backward."""
        ends = self._cheapest(goal)
        if not ends:
            where = "" if self._max_cost == inf else f" within max_cost={self._max_cost}"
            raise Unsolvable(f"{goal!r} was not reached{where}")
        task = self._search.task
        route, moves, costs = replay(self._route_to(ends[0]), task.problem.successors)
        if not costs_no_more(sum(costs), self[ends[0]], len(route)):
            raise ValueError(CHANGED)
        if self._backward:
            route, moves, costs = route[::-1], moves[::-1], costs[::-1]
        return evolve(task.priced(route, moves, costs, 1), stats=self.stats)

    def count(self, goal: Any) -> int:
        """Return how many cheapest routes there are to a goal, without listing them.

        Two moves between the same states make two routes. Raises `ValueError` if a cycle of
        moves that cost 0 makes the count endless.
        """
        ends = self._cheapest(goal)
        origins, counts = self._best_origins(ends), dict[Any, int]()
        try:
            for state in TopologicalSorter(origins).static_order():
                counts[state] = (state in self._starts) + sum(
                    map(counts.__getitem__, origins[state])
                )
        except CycleError as error:
            raise ValueError(
                f"there are endlessly many cheapest routes, since moves of cost 0 lead from "
                f"{error.args[1][0]!r} back to itself; `all_solutions` lists those with no repeat"
            ) from None
        return sum(counts[end] for end in ends)

    def on_best_routes(self, goal: Any) -> set[Any]:
        """Return the states that lie on any cheapest route to a goal, both ends included."""
        return set(self._best_origins(self._cheapest(goal)))

    @cached_property
    def _starts(self) -> frozenset[Any]:
        return frozenset(self._search.roots)

    def _best_origins(self, ends: list[Any]) -> dict[Any, list[Any]]:
        """Map each state on a cheapest route to those that come just before it on one."""
        origins: dict[Any, list[Any]] = {}
        pending = list(ends)
        moves = len(self._route_to(ends[0])) if ends else 0
        while pending:
            if (state := pending.pop()) not in origins:
                origins[state] = [each.origin for each in self._graph.best_arrivals(state, moves)]
                if not origins[state] and state not in self._starts:
                    raise ValueError(CHANGED)
                pending += origins[state]
        return origins

    def _cheapest(self, goal: Any) -> list[Any]:
        if callable(goal) and is_predicate(goal, self._search.roots[0]):
            args = self._search.task.problem.args
            ends = (state for state in self if goal(state, *args))
        else:
            ends = (state for state in self._read_goals(goal))
        found: list[Any] = []
        for end in ends:
            if not found:
                best, moves = self[end], len(self._route_to(end))
            elif not costs_no_more(self[end], best, moves):
                break
            found.append(end)
        return found

    def _route_to(self, state: Any) -> list[Any]:
        tree, cost, packed = self._graph.tree, self[state], self._search.backend.pack(state)
        places = range(self._size)
        first, end = (find(places, cost, key=self._cost_at) for find in (bisect_left, bisect_right))
        place = next(place for place in range(first, end) if tree.states[place] == packed)
        return self._route_at(place)

    def _state_at(self, place: int) -> Any:
        return self._search.backend.unpack(self._graph.tree.states[place])

    def _cost_at(self, place: int) -> float:
        search, packed = self._search, self._graph.tree.states[place]
        return search.backend.unpack_cost(search.loop.reached.get(packed))  # type: ignore[arg-type]

    def _is_within_limit(self, place: int) -> bool:
        cost = self._cost_at(place)
        return cost <= self._max_cost or costs_no_more(
            cost, self._max_cost, len(self._route_at(place))
        )

    def _route_at(self, place: int) -> list[Any]:
        tree = self._graph.tree
        return self._search.route_to((tree.states[place], 0, tree.parents[place]))

    def _read(self, state: Any) -> Any:
        """Let a board be given as text, as it may be anywhere else."""
        root = self._search.roots[0]
        if isinstance(root, Board) and not isinstance(state, Board):
            return root.with_tiles(read_pair(root, state)[1].tiles)
        return state

    def _read_goals(self, goal: Any) -> list[Any]:
        goals = list(map(self._read, states_in(goal)))
        reached = [each for each in dict.fromkeys(goals) if each in self]
        problem = evolve(self._search.task.problem, goals=tuple(goals))
        if not reached and (cause := why_goal_is_odd(problem)):
            raise TypeError(f"{cause}. For several goals, write AnyOf(*goals)")
        return sorted(reached, key=self.__getitem__)


def _has_own_moves(start: Any) -> bool:
    return has_moves(states_in(start)[0])


def _no_moves(state: Any, *args: Any) -> list[Any]:
    return []


class _Costs(ItemsView[Any, float]):
    """Reads each cost by its place, which spares packing the state again."""

    _mapping: Reached

    def __iter__(self) -> Iterator[tuple[Any, float]]:
        reached = self._mapping
        return zip(reached, map(reached._cost_at, range(len(reached))), strict=True)
