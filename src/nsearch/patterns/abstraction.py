"""Pattern databases for any puzzle, from a function that simplifies its states."""

from collections.abc import Callable
from math import inf
from threading import Lock
from typing import Any

from attrs import Factory, define, field, frozen

from nsearch.api.arguments import AnyOf, make_task, states_in
from nsearch.api.explore import ReachAll, Reached
from nsearch.api.streams import results_of
from nsearch.compiled.user_code.faithful import faithful
from nsearch.engine.abilities import has_moves, offers
from nsearch.engine.assembly import BestFirstSearch
from nsearch.engine.backend import Backend
from nsearch.engine.numbers import costs_no_more, plain
from nsearch.engine.problem import MISSING, nearby_states, never
from nsearch.engine.route_graph import RouteGraph
from nsearch.primitives.markers import CannotCompile
from nsearch.protocols import Reversible, Successors
from nsearch.runtime.meter import Meter
from nsearch.runtime.workers import holding

CHECKED_STATES = 300
_ANOTHER_KIND = (
    "the abstraction must give a state of the same puzzle, not {!r}; "
    "for states of another kind, pass their {}=function"
)


def pattern_database(
    abstraction: Callable[[Any], Any],
    goal: Any,
    predecessors: Successors | None = None,
    *,
    start: Any = MISSING,
    successors: Successors | None = None,
) -> "AbstractionDatabase":
    """Return a heuristic: the exact cost from `abstraction(state)` to `abstraction(goal)`.

    Args:
        abstraction: Turns a state into a simpler state of the same puzzle, so that every move is
            still a move, at no more cost, or changes nothing.
        goal: A state, or `AnyOf(...)`. The heuristic serves no other.
        predecessors: The moves into a state; by default the states' own. Where every move can be
            undone at its cost, pass the successors.
        start: For a puzzle with no predecessors: a state, or `AnyOf(...)`, from which to list the
            simpler states forward. Others are given an estimate of 0.
        successors: The moves to list them by; by default the states' own.

    >>> def steps(cell):
    ...     x, y = cell
    ...     near = (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)
    ...     return [(to, to, 1) for to in near if 0 <= min(to) and max(to) < 9]
    >>> pattern_database(lambda cell: (cell[0], 0), (8, 8), steps)((3, 5))
    5
    """
    goals = states_in(goal)
    if not callable(abstraction):
        raise TypeError(f"the abstraction must be a function of a state, not {abstraction!r}")
    if callable(goal) and not has_moves(goal):
        raise TypeError("a pattern database needs a goal state, or AnyOf(...), not a predicate")
    if start is not MISSING:
        starts = states_in(start)
        return AbstractionDatabase(abstraction, goals, successors or _own_successors, starts)
    if predecessors is None and not offers(goals[0], Reversible):
        raise TypeError(
            "a pattern database is built back from the goal, so it needs `predecessors()` on the "
            "states, or predecessors=function; pass the successors if every move can be undone. "
            "Or pass start=..., to list the simpler states forward from there"
        )
    return AbstractionDatabase(abstraction, goals, predecessors or _own_predecessors)


def _own_predecessors(state: Any) -> Any:
    if not hasattr(state, "predecessors"):
        raise TypeError(_ANOTHER_KIND.format(state, "predecessors"))
    return state.predecessors()


def _own_successors(state: Any) -> Any:
    if not has_moves(state):
        raise TypeError(_ANOTHER_KIND.format(state, "successors"))
    return state.successors()


@define(eq=False)
class AbstractionDatabase:
    """The table is the visited set of a finished search. It is built on first use."""

    abstraction: Callable[[Any], Any]
    goals: tuple[Any, ...]
    moves: Successors  # The successors if there are starts, and else the predecessors.
    starts: tuple[Any, ...] = ()
    _simplify: Any = field(default=None, init=False, repr=False)  # The abstraction, made runnable.
    _cost_of: Any = field(default=None, init=False, repr=False)
    _packed: Any = field(default=None, init=False, repr=False)
    _lock: Lock = field(default=Factory(Lock), init=False, repr=False)

    def __call__(self, state: Any) -> float:
        if self._cost_of is None:
            with Meter() as meter:
                self.load_tables(meter)
        return self._cost_of(self._simplify(state), inf)  # type: ignore[no-any-return]

    @property
    def functions(self) -> tuple[Any, ...]:
        return self.abstraction, self.moves

    def serves(self, goal: Any) -> bool:
        if goal in self.goals:
            return True
        simplify = faithful(self.abstraction)
        return simplify(goal) in map(simplify, self.goals)

    def load_tables(self, meter: Meter) -> None:
        if self._cost_of is not None:
            return
        with holding(self._lock, meter, "waiting for tables"):
            if self._cost_of is None:
                self._simplify = faithful(self.abstraction)
                cost_of = self._listed_forward(meter) if self.starts else self._listed_back(meter)
                self._check(lambda state: cost_of(self._simplify(state), inf))
                self._cost_of = cost_of
        meter.discount_memory()

    def packed(self, estimator_of: Callable[[Any], Any], abstracter_of: Any) -> Any:
        from nsearch.compiled.user_code.adapters import LookUp

        if self._packed is None:
            raise CannotCompile("the pattern database was built by the interpreter")
        table, abstract = self._packed.table, self._packed.layout
        example = abstract.pack(self._simplify(self.goals[0]))
        return LookUp(abstracter_of(self.abstraction, abstract), example, table)

    def _listed_back(self, meter: Meter) -> Callable[[Any, float], float]:
        search = _reach_all(list(map(self._simplify, self.goals)), self.moves, meter)
        if type(search.backend) is Backend:
            return search.visited.get  # type: ignore[union-attr, return-value]
        self._packed = PackedCosts(search.visited, search.backend.packing.layout)  # type: ignore[attr-defined]
        return self._packed.get  # type: ignore[no-any-return]

    def _listed_forward(self, meter: Meter) -> Callable[[Any, float], float]:
        """List the simpler states, and then search back along the moves that were seen."""
        onward = _reach_all(list(map(self._simplify, self.starts)), self.moves, meter)
        costs = dict.fromkeys(Reached(onward, inf, backward=False), inf)
        arrivals = RouteGraph(onward, meter.for_subtask()).arrivals
        back = _reach_all(list(map(self._simplify, self.goals)), arrivals, meter)
        costs.update(Reached(back, inf, backward=False))
        return lambda state, _: costs.get(state, 0)

    def _check(self, estimate: Callable[[Any], float]) -> None:
        """Most wrong abstractions already overestimate a move or two from where they are listed."""
        roots = self.starts or self.goals
        moves = faithful(self.moves)
        for state in nearby_states(roots, moves, CHECKED_STATES):
            for move, other, cost in moves(state):
                earlier, later = (state, other) if self.starts else (other, state)
                before, after = estimate(earlier), estimate(later)
                if not costs_no_more(before, plain(cost) + after, CHECKED_STATES):
                    raise ValueError(
                        f"the abstraction loses the move {move!r} from {earlier!r} to {later!r}: "
                        f"it costs {cost}, but the estimate falls from {before} to {after}. "
                        "A move must stay a move, or change nothing"
                    )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.abstraction, self.goals, self.moves, self.starts)


def _reach_all(roots: list[Any], moves: Successors, outer: Meter) -> BestFirstSearch:
    """Run Dijkstra's algorithm to its end, within all the outer limits but that on nodes."""
    task = make_task(AnyOf(*roots), never, ReachAll(), {"successors": moves})
    task.meter = outer.for_subtask()
    [search] = results_of(task)
    return search  # type: ignore[no-any-return]


@frozen
class PackedCosts:
    """Reads a compiled search's visited set as if it were a `dict`."""

    table: Any
    layout: Any

    def get(self, state: Any, default: float) -> float:
        packed = self.layout.pack(state)
        cost = None if packed is None else self.table.get(packed)
        return default if cost is None else cost
