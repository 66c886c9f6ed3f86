"""Compares what adapters give with the users' Python source, for a sample of states.

Checked arithmetic catches an overflow in a user's own `njit` functions. This is for all else that
numba may do otherwise than Python, such as in `sum` or in an overload.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from time import perf_counter
from typing import Any

from attrs import Factory, define

from nsearch.compiled.containers.columns import Column
from nsearch.compiled.user_code.adapters import Adapters, Called, Closure, child_type
from nsearch.compiled.user_code.faithful import Faithful
from nsearch.engine.abilities import offers
from nsearch.engine.loops.base import Loop
from nsearch.primitives.markers import CannotCompile
from nsearch.protocols import HasPackedForm, Node

FIRST_STATES = 32
FIRST_EXPANSIONS = 1 << 13
SHARE_OF_TIME = 0.01


@define
class Audit:
    """Gives a search its adapters, and keeps each to check it later."""

    adapters: Adapters
    first_states: Callable[[int], Iterable[Any]]  # So many near the start, to try a new adapter on.
    _checks: list[tuple[Faithful, Callable[[Any], Any], Callable[[Any], Any]]] = Factory(list)
    _next_check: float = 0

    def expander(self, successors: Any, branching: int) -> Closure:
        expand, layout = self.adapters.expander(successors), self.adapters.layout

        def children(packed: Any) -> list[Any]:
            room = Column.zeros(branching, child_type(layout))
            return [(layout.unpack(to), cost) for _, to, cost in room[: expand.call(packed, room)]]

        self._add(successors, expand, children, lambda triples: [each[1:] for each in triples])
        return expand

    def tester(self, accepts: Any) -> Closure:
        is_goal = self.adapters.tester(accepts)
        self._add(accepts, is_goal, is_goal.call, bool)
        return is_goal

    def estimator(self, heuristic: Any) -> Any:
        """Return the part that estimates for an `njit` heuristic, or for one made from such."""
        if offers(heuristic, HasPackedForm):
            return heuristic.packed(self.estimator, self.adapters.abstracter)
        estimate = self.adapters.estimator(heuristic)
        self._add(heuristic, estimate, estimate.call, float)
        return Called(estimate)

    def is_due(self, loop: Loop, found: Node | None) -> bool:
        """A short search that finds a route is checked by replaying that."""
        has_run_out = found is None and not loop.paused
        is_worth_it = has_run_out or loop.expanded >= FIRST_EXPANSIONS
        return is_worth_it and perf_counter() >= self._next_check

    def check(self, state: Any) -> None:
        began = perf_counter()
        for check in self._checks:
            self._compare(state, *check)
        self._next_check = began + (perf_counter() - began) / SHARE_OF_TIME

    def _add(self, function: Any, closure: Closure, compiled: Any, read: Any) -> None:
        if isinstance(function, Faithful):  # The others are nsearch's own.
            self._checks.append((function, compiled, read))
            if closure.entry not in function.copies.kept:
                for state in self.first_states(FIRST_STATES):
                    self._compare(state, function, compiled, read)
                function.copies.keep(closure.entry, True)

    def _compare(self, state: Any, function: Faithful, compiled: Any, read: Any) -> None:
        with suppress(Exception):  # The search meets any error for itself, if it comes this way.
            function.difference(state, compiled(self.adapters.layout.pack(state)), read)
        if function.copies.difference:
            raise CannotCompile(function.copies.difference)
