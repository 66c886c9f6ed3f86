"""Pattern databases for any puzzle, from a function that simplifies its states."""

from collections.abc import Callable
from contextlib import suppress
from math import inf, isclose
from threading import Lock
from typing import Any

from attrs import Factory, define, field, frozen

from nsearch.api.arguments import AnyOf, pose
from nsearch.compiled.user_code import njit_form as jitted
from nsearch.engine.assembly import assemble
from nsearch.engine.faults import require_hashable
from nsearch.engine.kit import never
from nsearch.engine.search import Search
from nsearch.primitives.markers import CannotCompile, StartOver
from nsearch.protocols import Successors
from nsearch.runtime.meter import Meter
from nsearch.runtime.workers import holding

CHECKED_STATES = 300


def pattern_database(
    abstraction: Callable[[Any], Any], goal: Any, predecessors: Successors | None = None
) -> "AbstractionDatabase":
    """Return a heuristic: the exact cost from `abstraction(state)` to `abstraction(goal)`.

    `abstraction` must turn a state into a simpler state of the same puzzle, so that every move is
    still a move, at no more cost, or changes nothing. `goal` may be `AnyOf(...)`. `predecessors`
    defaults to the states' own; where every move can be undone at its cost, pass the successors.

    >>> def steps(cell):
    ...     x, y = cell
    ...     near = (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)
    ...     return [(to, to, 1) for to in near if 0 <= min(to) and max(to) < 9]
    >>> pattern_database(lambda cell: (cell[0], 0), (8, 8), steps)((3, 5))
    5
    """
    goals = goal.states if isinstance(goal, AnyOf) else (goal,)
    if not callable(abstraction):
        raise TypeError(f"the abstraction must be a function of a state, not {abstraction!r}")
    if callable(goal) and not hasattr(goal, "successors"):
        raise TypeError("a pattern database needs a goal state, or AnyOf(...), not a predicate")
    if predecessors is None and not hasattr(goals[0], "predecessors"):
        raise TypeError(
            "a pattern database is built back from the goal, so it needs `predecessors()` on the "
            "states, or predecessors=function; pass the successors if every move can be undone"
        )
    return AbstractionDatabase(abstraction, goals, predecessors or _own_predecessors)


def _own_predecessors(state: Any) -> Any:
    if not hasattr(state, "predecessors"):
        raise TypeError(
            f"the abstraction must give a state of the same puzzle, not {state!r}; "
            "for states of another kind, pass their predecessors=function"
        )
    return state.predecessors()


@define(eq=False)
class AbstractionDatabase:
    """The table is the visited set of a finished search. It is built on first use."""

    abstraction: Callable[[Any], Any]
    goals: tuple[Any, ...]
    predecessors: Successors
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
        return self.abstraction, self.predecessors

    def load_tables(self, meter: Meter) -> None:
        if self._cost_of is not None:
            return
        with holding(self._lock, meter, "waiting for tables"):
            if self._cost_of is None:
                self._simplify = jitted.runnable(self.abstraction, self.goals[0])
                search = self._explore(meter)
                if packing := getattr(search.kit, "packing", None):
                    self._packed = PackedCosts(search.visited, packing.layout)
                cost_of = self._packed.get if packing else search.visited.get
                self._check(lambda state: cost_of(self._simplify(state), inf))
                self._cost_of = cost_of
        meter.discount_memory()

    def packed(self, estimator_of: Callable[[Any], Any], layout: Any) -> Any:
        from nsearch.compiled.user_code.adapters import LookUp, abstracter

        if self._packed is None:
            raise CannotCompile("the pattern database was built by the interpreter")
        table, abstract = self._packed.table, self._packed.layout
        example = abstract.pack(self._simplify(self.goals[0]))
        return LookUp(abstracter(self.abstraction, layout, abstract), example, table)

    def _explore(self, outer: Meter) -> Search:
        """Run Dijkstra's algorithm to its end, within all the outer limits but that on nodes."""
        roots = [self._simplify(goal) for goal in self.goals]
        for root in roots:
            require_hashable(root)
        request = pose(AnyOf(*roots), never, "dijkstra", {"successors": self.predecessors})
        request.meter = Meter(inf, outer.timeout, outer.max_memory, outer.cancelled, outer.began)
        with request.meter:
            fast = jitted.offer(request)
            while True:
                with suppress(StartOver):
                    kit = fast.kit() if fast and fast.kit else request.interpreted_kit()
                    search = assemble(kit, request.plan, endless=True, routes=False)
                    search.begin()
                    search.run()
                    return search

    def _check(self, estimate: Callable[[Any], float]) -> None:
        """Most wrong abstractions already overestimate a move or two from the goal."""
        states = list(self.goals)
        seen, predecessors = set(states), jitted.runnable(self.predecessors, states[0])
        for state in states:
            for move, earlier, cost in predecessors(state):
                before, allowed = estimate(earlier), cost + estimate(state)
                if before > allowed and not isclose(before, allowed):
                    raise ValueError(
                        f"the abstraction loses the move {move!r} from {earlier!r} to {state!r}: "
                        f"it costs {cost}, but the estimate falls from {before} to "
                        f"{estimate(state)}. A move must stay a move, or change nothing"
                    )
                if earlier not in seen and len(states) < CHECKED_STATES:
                    seen.add(earlier)
                    states.append(earlier)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.abstraction, self.goals, self.predecessors)


@frozen
class PackedCosts:
    """Reads a compiled search's visited set as if it were a `dict`."""

    table: Any
    layout: Any

    def get(self, state: Any, default: float) -> float:
        packed = self.layout.pack(state)
        cost = None if packed is None else self.table.get(packed)
        return default if cost is None else cost
